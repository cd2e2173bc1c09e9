//! Small word lists that are looked up by class. A line reads `class: phrase, phrase, …`.

use std::collections::HashMap;
use std::sync::LazyLock;

use sayso_core::words::data_lines;

use crate::token::Token;

pub static SETUP: LazyLock<WordList> = LazyLock::new(|| WordList::new(include_str!("../data/setup.txt")));

/// The classes and phrases of one file, by their first word.
pub struct WordList(HashMap<&'static str, Vec<(&'static str, Vec<&'static str>)>>);

impl WordList {
    pub fn new(data: &'static str) -> Self {
        let mut index: HashMap<_, Vec<_>> = HashMap::new();
        for (class, list) in data_lines(data).filter_map(|line| line.split_once(':')) {
            for words in list.split(',').map(|phrase| phrase.split_whitespace().collect::<Vec<_>>()) {
                if let Some(first) = words.first() {
                    index.entry(*first).or_default().push((class, words));
                }
            }
        }
        Self(index)
    }

    /// The phrases of the class that start with a word in lower case.
    pub fn starting(&self, class: &str, word: &str) -> impl Iterator<Item = &[&'static str]> {
        self.0.get(word).into_iter().flatten().filter(move |(other, _)| *other == class).map(|(_, words)| &words[..])
    }

    /// Whether a word in lower case is, by itself, in the class.
    pub fn has(&self, class: &str, word: &str) -> bool {
        self.starting(class, word).any(|words| words.len() == 1)
    }

    /// The length of the longest phrase of the class that `tokens` start with.
    pub fn length(&self, class: &str, tokens: &[Token]) -> Option<usize> {
        let stands = |words: &&[&str]| {
            words.len() <= tokens.len() && tokens.iter().zip(*words).all(|(token, word)| token.is(word))
        };
        self.starting(class, &tokens.first()?.lower).filter(stands).map(<[_]>::len).max()
    }

    /// What follows the longest phrase of the class that `tokens` start with.
    pub fn after<'t>(&self, class: &str, tokens: &'t [Token]) -> Option<&'t [Token]> {
        self.length(class, tokens).map(|length| &tokens[length..])
    }

    /// What stands before the longest phrase of the class that `tokens` end with.
    pub fn before<'t>(&self, class: &str, tokens: &'t [Token]) -> Option<&'t [Token]> {
        (0..tokens.len()).find(|at| self.is(class, &tokens[*at..])).map(|at| &tokens[..at])
    }

    pub fn is(&self, class: &str, tokens: &[Token]) -> bool {
        self.length(class, tokens) == Some(tokens.len())
    }

    /// `tokens` without the phrases of the class that they start with.
    pub fn skip<'t>(&self, class: &str, tokens: &'t [Token]) -> &'t [Token] {
        std::iter::successors(Some(tokens), |rest| self.after(class, rest)).last().unwrap_or(tokens)
    }
}
