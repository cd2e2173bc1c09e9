//! The word lists in `data/`. A line reads `class: phrase, phrase, …`, and a class may take several lines.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::sync::LazyLock;

use sayso_core::words::data_lines;

use crate::token::Token;

type Phrase = Vec<&'static str>;

const FILES: &[&str] = &[
    include_str!("../data/passwords.txt"),
    include_str!("../data/validation.txt"),
    include_str!("../data/asides.txt"),
];

/// The phrases of a class, longest first.
pub fn phrases(class: &str) -> &'static [Phrase] {
    static CLASSES: LazyLock<HashMap<&str, Vec<Phrase>>> = LazyLock::new(|| {
        let mut classes: HashMap<_, Vec<Phrase>> = HashMap::new();
        for (class, list) in FILES.iter().flat_map(|file| data_lines(file)).filter_map(|line| line.split_once(':')) {
            let phrases = list.split(',').map(|phrase| phrase.split_whitespace().collect::<Phrase>());
            classes.entry(class).or_default().extend(phrases.filter(|phrase| !phrase.is_empty()));
        }
        classes.values_mut().for_each(|phrases| phrases.sort_by_key(|phrase| Reverse(phrase.len())));
        classes
    });
    debug_assert!(CLASSES.contains_key(class), "no word list is called {class}");
    CLASSES.get(class).map_or(&[], Vec::as_slice)
}

/// Whether a word in lower case is, by itself, in the class.
pub fn has(class: &str, word: &str) -> bool {
    phrases(class).iter().any(|phrase| *phrase == [word])
}

/// What follows the longest phrase of the class that `tokens` start with.
pub fn after<'a>(class: &str, tokens: &'a [Token]) -> Option<&'a [Token]> {
    phrases(class).iter().find_map(|phrase| {
        let (start, rest) = tokens.split_at_checked(phrase.len())?;
        start.iter().zip(phrase).all(|(token, word)| token.is(word)).then_some(rest)
    })
}

/// Whether a phrase of the class stands anywhere in `tokens`.
pub fn within(class: &str, tokens: &[Token]) -> bool {
    (0..tokens.len()).any(|at| after(class, &tokens[at..]).is_some())
}
