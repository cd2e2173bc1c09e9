//! The word lists in `data/`, ready for look-up.

use std::collections::{HashMap, HashSet};
use std::sync::LazyLock;

use sayso_core::words::{data_lines, find_phrase, stem, tokens};

type Table = HashMap<&'static str, Vec<&'static str>>;

fn table(data: &'static str) -> Table {
    let rows = data_lines(data).filter_map(|line| line.split_once(": "));
    rows.map(|(head, words)| (head, words.split(' ').collect())).collect()
}

/// The words that hint at a kind of element.
pub fn hints(kind: &str) -> &'static [&'static str] {
    static HINTS: LazyLock<Table> = LazyLock::new(|| table(include_str!("../data/hints.txt")));
    &HINTS[kind]
}

pub fn is_hint(word: &str, kind: &str) -> bool {
    hints(kind).contains(&word)
}

/// Each name of an icon, with what it means.
pub static ICON_MEANINGS: LazyLock<HashMap<&str, &str>> = LazyLock::new(|| {
    let rows = table(include_str!("../data/icons.txt")).into_iter();
    rows.flat_map(|(meaning, words)| words.into_iter().chain([meaning]).map(move |word| (word, meaning))).collect()
});

/// What an icon with this name means.
pub fn icon_meaning(word: &str) -> Option<&'static str> {
    ICON_MEANINGS.get(word).copied()
}

pub fn is_filler(token: &str) -> bool {
    static FILLERS: LazyLock<Vec<&str>> =
        LazyLock::new(|| data_lines(include_str!("../data/fillers.txt")).flat_map(str::split_whitespace).collect());
    FILLERS.contains(&token)
}

/// Replaces each phrase that has synonyms by the first of them, as one token.
fn fold(words: &[String], synonyms: &[(Vec<String>, String)]) -> Vec<String> {
    let mut folded = Vec::new();
    let mut rest = words;
    while let Some(first) = rest.first() {
        let known =
            synonyms.iter().filter(|(phrase, _)| rest.starts_with(phrase)).max_by_key(|(phrase, _)| phrase.len());
        folded.push(known.map_or(first, |(_, head)| head).clone());
        rest = &rest[known.map_or(1, |(phrase, _)| phrase.len())..];
    }
    folded
}

fn synonyms(form: fn(&str) -> String) -> Vec<(Vec<String>, String)> {
    let phrase = |text: &str| tokens(text).iter().map(|token| form(token)).collect::<Vec<_>>();
    let group = |line: &'static str| {
        let head = phrase(line.split(',').next().unwrap_or(line)).join(" ");
        line.split(',').map(move |member| (phrase(member), head.clone()))
    };
    data_lines(include_str!("../data/synonyms.txt")).flat_map(group).collect()
}

/// A name with its synonyms folded. Inflection counts: "Enrolled" is not "Enrol".
pub fn plain_name(words: &[String]) -> Vec<String> {
    static SYNONYMS: LazyLock<Vec<(Vec<String>, String)>> = LazyLock::new(|| synonyms(str::to_owned));
    fold(words, &SYNONYMS).into_iter().filter(|word| !is_filler(word)).map(|word| american(&word)).collect()
}

/// The one spelling of a word that is spelt in two ways on the two sides of the Atlantic.
fn american(word: &str) -> String {
    static ENDINGS: LazyLock<Vec<(&str, &str)>> = LazyLock::new(|| {
        data_lines(include_str!("../data/spellings.txt")).filter_map(|line| line.split_once(' ')).collect()
    });
    let (stem, plural) = word.strip_suffix('s').map_or((word, ""), |stem| (stem, "s"));
    let respelt = ENDINGS.iter().find_map(|(british, american)| {
        Some([stem.strip_suffix(british).filter(|start| start.len() >= 3)?, american, plural].concat())
    });
    respelt.unwrap_or_else(|| word.to_owned())
}

/// Other ways to word a control's plain name, each with one phrase exchanged.
pub fn rewordings(name: &[String]) -> Vec<Vec<String>> {
    static GROUPS: LazyLock<Vec<Vec<Vec<String>>>> = LazyLock::new(|| {
        let group = |line: &str| line.split(',').map(|phrase| plain_name(&tokens(phrase))).collect();
        data_lines(include_str!("../data/rewordings.txt")).map(group).collect()
    });
    let mut found = Vec::new();
    for group in GROUPS.iter() {
        for (phrase, at) in group.iter().filter_map(|phrase| Some((phrase, find_phrase(name, phrase)?))) {
            found.extend(group.iter().map(|other| [&name[..at], other, &name[at + phrase.len()..]].concat()));
        }
    }
    found
}

/// The stems of a message's words, with synonyms folded.
pub fn concepts(words: &[String]) -> Vec<String> {
    static SYNONYMS: LazyLock<Vec<(Vec<String>, String)>> = LazyLock::new(|| synonyms(|word| stem(&american(word))));
    fold(&words.iter().map(|word| stem(&american(word))).collect::<Vec<_>>(), &SYNONYMS)
}

/// For a stem that negates: the stem that it negates, or an empty one when it is a bare negation.
pub fn negation(stemmed: &str) -> Option<&'static str> {
    static NEGATIONS: LazyLock<HashMap<String, String>> = LazyLock::new(|| {
        let rows =
            data_lines(include_str!("../data/negations.txt")).map(|line| line.split_once(' ').unwrap_or((line, "")));
        rows.map(|(negative, base)| (stem(negative), stem(base))).collect()
    });
    if stemmed.ends_with("n't") { Some("") } else { NEGATIONS.get(stemmed).map(String::as_str) }
}

/// Whether a stem tells of success or of refusal, if of either.
pub fn tells_of_success(stemmed: &str) -> Option<bool> {
    static OUTCOMES: LazyLock<HashMap<String, bool>> = LazyLock::new(|| {
        let rows = table(include_str!("../data/outcomes.txt")).into_iter();
        rows.flat_map(|(outcome, words)| {
            concepts(&tokens(&words.join(" "))).into_iter().map(move |word| (word, outcome == "done"))
        })
        .collect()
    });
    OUTCOMES.get(stemmed).copied()
}

pub fn are_opposites(one: &str, other: &str) -> bool {
    static PAIRS: LazyLock<HashSet<Vec<String>>> = LazyLock::new(|| {
        data_lines(include_str!("../data/opposites.txt")).map(|line| concepts(&tokens(line))).collect()
    });
    [[one, other], [other, one]].iter().any(|pair| PAIRS.contains(&pair.map(str::to_owned)[..]))
}

pub fn seconds_in(unit: &str) -> Option<u32> {
    let mut rows = data_lines(include_str!("../data/units.txt")).filter_map(|line| line.split_once(' '));
    rows.find(|(_, names)| names.split(' ').any(|name| name.eq_ignore_ascii_case(unit)))?.0.parse().ok()
}

/// The words of an identifier such as `MuiButton-textPrimary` or `fa_trash`, in lower case.
pub fn identifier_words(identifier: &str) -> Vec<String> {
    let mut spaced = String::with_capacity(identifier.len() + 8);
    let mut after_lower = false;
    for letter in identifier.chars() {
        if !letter.is_alphabetic() || after_lower && letter.is_uppercase() {
            spaced.push(' ');
        }
        spaced.extend(letter.to_lowercase().filter(|letter| letter.is_alphabetic()));
        after_lower = letter.is_lowercase();
    }
    spaced.split_whitespace().map(str::to_owned).collect()
}

/// Whether one of [`identifier_words`] is among `words`. It is asked of most elements, so it builds no strings.
pub fn has_identifier_word(identifier: &str, words: &[&str]) -> bool {
    if !identifier.is_ascii() {
        return identifier_words(identifier).iter().any(|word| words.contains(&word.as_str()));
    }
    let goes_on = |last: &u8, next: &u8| {
        last.is_ascii_alphabetic()
            && next.is_ascii_alphabetic()
            && !(last.is_ascii_lowercase() && next.is_ascii_uppercase())
    };
    let mut own = identifier.as_bytes().chunk_by(goes_on).filter(|own| own[0].is_ascii_alphabetic());
    own.any(|own| {
        words.iter().any(|word| word.len() == own.len() && word.bytes().eq(own.iter().map(u8::to_ascii_lowercase)))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    proptest::proptest! {
        #[test]
        fn an_identifier_has_exactly_its_words(identifier in "[abAB1_é-]{0,9}", word in "[ab1-]{1,3}") {
            let is_listed = identifier_words(&identifier).contains(&word);
            proptest::prop_assert_eq!(has_identifier_word(&identifier, &[&word]), is_listed);
        }
    }
}
