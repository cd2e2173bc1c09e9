//! The word lists in `data/`. A line reads `class: phrase, phrase, …`, and a class may take several lines.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::sync::LazyLock;

use sayso_core::words::data_lines;

use crate::token::Token;

const FILES: &[&str] = &[
    include_str!("../data/passwords.txt"),
    include_str!("../data/validation.txt"),
    include_str!("../data/asides.txt"),
    include_str!("../data/verbs.txt"),
    include_str!("../data/nouns.txt"),
    include_str!("../data/predicates.txt"),
];

/// A phrase of a class.
#[derive(Clone, Debug)]
pub struct Sense {
    class: &'static str,
    words: Vec<&'static str>,
}

static SENSES: LazyLock<Vec<Sense>> = LazyLock::new(|| {
    let lines = FILES.iter().flat_map(|file| data_lines(file)).filter_map(|line| line.split_once(':'));
    let senses = lines.flat_map(|(class, list)| {
        list.split(',').map(move |phrase| Sense { class, words: phrase.split_whitespace().collect() })
    });
    senses.filter(|sense| !sense.words.is_empty()).collect()
});

/// The phrases that start with a word in lower case, longest first. Each token carries its own.
pub fn senses(word: &str) -> &'static [Sense] {
    static BY_WORD: LazyLock<HashMap<&str, Vec<Sense>>> = LazyLock::new(|| {
        let mut index: HashMap<_, Vec<Sense>> = HashMap::new();
        SENSES.iter().for_each(|sense| index.entry(sense.words[0]).or_default().push(sense.clone()));
        index.values_mut().for_each(|senses| senses.sort_by_key(|sense| Reverse(sense.words.len())));
        index
    });
    BY_WORD.get(word).map_or(&[], Vec::as_slice)
}

/// The phrases of a class, in the order of its list.
pub fn phrases(class: &str) -> &'static [&'static [&'static str]] {
    static BY_CLASS: LazyLock<HashMap<&str, Vec<&[&str]>>> = LazyLock::new(|| {
        let mut index: HashMap<_, Vec<&[&str]>> = HashMap::new();
        SENSES.iter().for_each(|sense| index.entry(sense.class).or_default().push(&sense.words));
        index
    });
    BY_CLASS.get(class).map_or(&[], Vec::as_slice)
}

/// Whether one of a word's senses puts it, by itself, in the class.
pub fn includes(senses: &[Sense], class: &str) -> bool {
    senses.iter().any(|sense| sense.class == class && sense.words.len() == 1)
}

/// Whether a word in lower case is, by itself, in the class.
pub fn has(class: &str, word: &str) -> bool {
    includes(senses(word), class)
}

/// The meaning of the longest phrase, in any class of the table, that `tokens` start with, and what follows it.
pub fn longest<'a, T: Copy>(table: &[(&str, T)], tokens: &'a [Token]) -> Option<(T, &'a [Token])> {
    tokens.first()?.senses.iter().find_map(|sense| {
        let (_, meaning) = table.iter().find(|(class, _)| *class == sense.class)?;
        let (start, rest) = tokens.split_at_checked(sense.words.len())?;
        start.iter().zip(&sense.words).all(|(token, word)| token.is(word)).then_some((*meaning, rest))
    })
}

/// What follows the longest phrase of the class that `tokens` start with.
pub fn after<'a>(class: &str, tokens: &'a [Token]) -> Option<&'a [Token]> {
    longest(&[(class, ())], tokens).map(|((), rest)| rest)
}

/// Whether a phrase of the class stands anywhere in `tokens`.
pub fn within(class: &str, tokens: &[Token]) -> bool {
    (0..tokens.len()).any(|at| after(class, &tokens[at..]).is_some())
}

/// Whether `tokens` are one phrase of the class and nothing more.
pub fn is(class: &str, tokens: &[Token]) -> bool {
    after(class, tokens).is_some_and(<[Token]>::is_empty)
}

/// `tokens` without the phrase of the class that they may start with.
pub fn skip<'a>(class: &str, tokens: &'a [Token]) -> &'a [Token] {
    after(class, tokens).unwrap_or(tokens)
}

/// What stands before the longest phrase of the class that `tokens` end with.
pub fn before<'a>(class: &str, tokens: &'a [Token]) -> Option<&'a [Token]> {
    (0..tokens.len()).find(|at| is(class, &tokens[*at..])).map(|at| &tokens[..at])
}
