//! Wrong words and numbers in place of right ones.

use sayso_core::words::{is_function_word, spanned_tokens, tokens};

pub(super) fn has_digit(text: &str) -> bool {
    text.contains(|letter: char| letter.is_ascii_digit())
}

/// The words of a text, those that say most first: numbers, and then the longest.
pub(super) fn telling_words(text: &str) -> Vec<String> {
    let mut words = tokens(text);
    words.retain(|word| word.contains(char::is_alphanumeric) && (has_digit(word) || !is_function_word(word)));
    words.sort_by_key(|word| (!has_digit(word), std::cmp::Reverse(word.len())));
    words
}

/// A number is off by one in its last digit. A word becomes one that nobody would take for a misspelling of it.
fn wrong(word: &str) -> String {
    if let Some((at, digit)) = word.char_indices().rfind(|(_, letter)| letter.is_ascii_digit()) {
        let other = if digit == '9' { '8' } else { char::from(digit as u8 + 1) };
        return format!("{}{other}{}", &word[..at], &word[at + 1..]);
    }
    let turned = |letter: char, first: u8| char::from((letter as u8 - first + 13) % 26 + first);
    let other = |letter: char| match letter {
        'a'..='z' => turned(letter, b'a'),
        'A'..='Z' => turned(letter, b'A'),
        _ if letter.is_alphanumeric() => 'x',
        _ => letter,
    };
    word.chars().map(other).collect()
}

/// The text with a word wrong wherever it stands; nothing if it lacks the word.
pub(super) fn with_wrong(text: &str, word: &str) -> Option<String> {
    let mut changed = text.to_owned();
    for (_, span) in spanned_tokens(text).into_iter().rev().filter(|(token, _)| token == word) {
        changed.replace_range(span.start..span.end, &wrong(span.slice(text)));
    }
    (changed != text).then_some(changed)
}

/// Whether a text has a time of day or an age in it, which change by themselves.
pub(crate) fn tells_time(text: &str) -> bool {
    let is_clock = |three: &[u8]| three[0].is_ascii_digit() && three[1] == b':' && three[2].is_ascii_digit();
    text.as_bytes().windows(3).any(is_clock) || tokens(text).iter().any(|word| word == "ago" || word == "now")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_whole_word_is_made_wrong_wherever_it_stands() {
        assert_eq!(with_wrong("Dune, Dunes and DUNE", "dune").as_deref(), Some("Qhar, Dunes and QHAR"));
        assert_eq!(with_wrong("11 loans, 1 late", "1").as_deref(), Some("11 loans, 2 late"));
        assert_eq!(with_wrong("Total: £3.99", &telling_words("£3.99")[0]).as_deref(), Some("Total: £3.98"));
        assert_eq!(with_wrong("Köln", &telling_words("Köln")[0]).as_deref(), Some("Xxya"));
        assert_eq!(with_wrong("Emma", "dune"), None);
    }

    #[test]
    fn numbers_say_most_and_function_words_nothing() {
        assert_eq!(telling_words("the loan of 3 volumes"), ["3", "volumes", "loan"]);
    }

    #[test]
    fn clocks_and_ages_tell_the_time() {
        assert!(tells_time("saved at 9:41") && tells_time("2 minutes ago") && tells_time("just now"));
        assert!(!tells_time("Total: 41") && !tells_time("2 hours"));
    }
}
