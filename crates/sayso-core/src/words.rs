//! What counts as a word, and as the same word, in specs and on pages alike.
//!
//! Texts are compared as sequences of [`tokens`], so letter case, spacing and most punctuation never matter, and a
//! match never ends inside a word: "1" is not in "11", nor "Guinea" in "Guinea-Bissau".

use std::collections::{HashMap, HashSet};
use std::sync::LazyLock;

use rust_stemmers::{Algorithm, Stemmer};

use crate::scenario::Span;

/// The lines of a word list, without comments and blank lines.
pub fn data_lines(data: &str) -> impl Iterator<Item = &str> {
    data.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with('#'))
}

pub fn is_currency_sign(letter: char) -> bool {
    matches!(letter, '$' | '£' | '¥' | '¢' | '฿' | '\u{20a0}'..='\u{20bf}')
}

/// Scripts that put no spaces between words, where each character is a token.
fn is_unspaced(letter: char) -> bool {
    matches!(letter, '\u{0e00}'..='\u{0e7f}' | '\u{3040}'..='\u{30ff}' | '\u{3400}'..='\u{9fff}')
}

fn is_word_letter(letter: char) -> bool {
    if letter.is_ascii() {
        return letter.is_ascii_alphanumeric();
    }
    (letter.is_alphanumeric() || matches!(letter, '\u{0300}'..='\u{036f}')) && !is_unspaced(letter)
}

/// Signs that change what a text means, and so are tokens of their own.
fn is_telling_sign(letter: char) -> bool {
    is_currency_sign(letter) || is_unspaced(letter) || matches!(letter, '%' | '✓' | '✔' | '✗' | '✘' | '★' | '☆')
}

fn joins(before: char, sign: char, after: char) -> bool {
    match sign {
        '-' | '‐' | '‑' | '_' | '.' | '@' | '\'' | '’' | '\u{ad}' => is_word_letter(after),
        ',' | ':' => before.is_ascii_digit() && after.is_ascii_digit(),
        _ => false,
    }
}

/// The tokens of `text` in lower case, each with its place. A minus sign stays with its number.
pub fn spanned_tokens(text: &str) -> Vec<(String, Span)> {
    let mut letters: Vec<(usize, char)> = Vec::with_capacity(text.len());
    letters.extend(text.char_indices());
    let letter = |index: usize| letters.get(index).map_or(' ', |(_, letter)| *letter);
    let offset = |index: usize| letters.get(index).map_or(text.len(), |(offset, _)| *offset);
    let is_minus = |index: usize| matches!(letter(index), '-' | '−') && !is_word_letter(letter(index.wrapping_sub(1)));
    let mut tokens = Vec::with_capacity(text.len() / 5 + 1);
    let mut start = 0;
    while start < letters.len() {
        let mut end = start + 1;
        if is_word_letter(letter(start)) {
            while is_word_letter(letter(end)) || joins(letter(end - 1), letter(end), letter(end + 1)) {
                end += 1;
            }
            let before = start.wrapping_sub(1);
            let signed = is_minus(before) || is_currency_sign(letter(before)) && is_minus(start.wrapping_sub(2));
            let written = &text[offset(start)..offset(end)];
            let mut word = if written.is_ascii() {
                written.to_ascii_lowercase()
            } else {
                written.to_lowercase().replace('’', "'").replace(['‐', '‑'], "-").replace('\u{ad}', "")
            };
            if signed && letter(start).is_ascii_digit() {
                word.insert(0, '-');
            }
            tokens.push((word, (offset(start)..offset(end)).into()));
        } else if is_telling_sign(letter(start)) {
            tokens.push((letter(start).to_string(), (offset(start)..offset(end)).into()));
        }
        start = end;
    }
    tokens
}

/// The tokens of `text`. A text of signs alone, such as `+` or `×`, is one token.
pub fn tokens(text: &str) -> Vec<String> {
    let words: Vec<String> = spanned_tokens(text).into_iter().map(|(token, _)| token).collect();
    let signs = || text.chars().filter(|letter| !letter.is_whitespace() && *letter != '\u{200b}').collect::<String>();
    if words.is_empty() { Some(signs()).into_iter().filter(|signs| !signs.is_empty()).collect() } else { words }
}

/// Where `phrase` first stands in `words`. An empty phrase stands nowhere.
pub fn find_phrase(words: &[String], phrase: &[String]) -> Option<usize> {
    if phrase.is_empty() { None } else { words.windows(phrase.len()).position(|window| window == phrase) }
}

/// The form that a token shares with its inflections: "deleted" and "deleting" have one stem.
pub fn stem(token: &str) -> String {
    static ENGLISH: LazyLock<Stemmer> = LazyLock::new(|| Stemmer::create(Algorithm::English));
    let plain = token.chars().all(|letter| letter.is_alphabetic() || letter == '\'');
    match token {
        // The stemmer takes the second "d" for a doubled one, as in "padded".
        "added" | "adding" => "add".to_owned(),
        _ if plain => ENGLISH.stem(token).into_owned(),
        _ => token.to_owned(),
    }
}

/// Whether a token is an article, auxiliary, pronoun or the like. Negations are not.
pub fn is_function_word(token: &str) -> bool {
    static WORDS: LazyLock<HashSet<&str>> = LazyLock::new(|| {
        data_lines(include_str!("../data/function-words.txt")).flat_map(str::split_whitespace).collect()
    });
    WORDS.contains(token)
}

/// The number that a token such as "three", "both" or "twenty-one" stands for.
pub fn number_word(token: &str) -> Option<u32> {
    static NUMBERS: LazyLock<HashMap<&str, u32>> = LazyLock::new(|| {
        let rows = data_lines(include_str!("../data/numbers.txt")).filter_map(|line| line.split_once(' '));
        rows.filter_map(|(number, words)| Some((number.parse().ok()?, words)))
            .flat_map(|(number, words)| words.split(' ').map(move |word| (word, number)))
            .collect()
    });
    match token.split_once('-') {
        Some((tens, ones)) => Some(NUMBERS.get(tens).filter(|n| **n >= 20)? + NUMBERS.get(ones).filter(|n| **n < 10)?),
        None => NUMBERS.get(token).copied(),
    }
}

/// The one of `known` that `name` is most likely a slip for, if any is near enough.
pub fn nearest<T: AsRef<str>>(name: &str, known: impl IntoIterator<Item = T>) -> Option<T> {
    let (name, longest) = (name.to_lowercase(), name.chars().count().div_ceil(3));
    let distances = known.into_iter().map(|one| (strsim::osa_distance(&name, &one.as_ref().to_lowercase()), one));
    distances.filter(|(distance, _)| *distance <= longest).min_by_key(|(distance, _)| *distance).map(|(_, one)| one)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn has(text: &str, phrase: &str) -> bool {
        find_phrase(&tokens(text), &tokens(phrase)).is_some()
    }

    #[test]
    fn a_match_never_ends_inside_a_word() {
        for (text, phrase) in [
            ("seat 11", "seat 1"),
            ("Guinea-Bissau", "Guinea"),
            ("$1,200.50", "200.50"),
            ("4.50", "4"),
            ("ann@example.com.au", "ann@example.com"),
            ("at 10:30", "10"),
            ("balance -5", "5"),
            ("-£3.60", "£3.60"),
            ("£5", "$5"),
            ("anything", ""),
        ] {
            assert!(!has(text, phrase), "{phrase:?} in {text:?}");
        }
    }

    #[test]
    fn case_spacing_and_punctuation_do_not_matter() {
        for (text, phrase) in [
            ("Order  #17: SHIPPED!", "order 17 shipped"),
            ("Baker’s\u{a0}rack", "baker's rack"),
            ("ann / notes", "ann/notes"),
            ("5 - 7 days", "7 days"),
            ("保存しました", "保存"),
            ("+", " + "),
        ] {
            assert!(has(text, phrase), "{phrase:?} in {text:?}");
        }
    }

    #[test]
    fn numbers_are_read_from_words() {
        assert_eq!(["three", "twenty-one", "one-off", "tree"].map(number_word), [Some(3), Some(21), None, None]);
    }
}
