//! Word lists that are looked up by class. A line reads `class: phrase, phrase, …`.

use std::collections::HashMap;
use std::sync::LazyLock;

use sayso_core::words::{data_lines, find_phrase, tokens};

pub static PHRASES: LazyLock<Phrases> = LazyLock::new(|| Phrases::new(include_str!("../data/phrases.txt")));

pub struct Phrases(HashMap<&'static str, Vec<Vec<String>>>);

/// The words of a label or an address, in lower case, with compounds taken apart.
pub fn words(text: &str) -> Vec<String> {
    tokens(&text.replace(['-', '_', '/'], " "))
}

impl Phrases {
    pub fn new(data: &'static str) -> Self {
        let mut classes: HashMap<_, Vec<_>> = HashMap::new();
        for (class, list) in data_lines(data).filter_map(|line| line.split_once(':')) {
            classes.entry(class).or_default().extend(list.split(',').map(words));
        }
        Self(classes)
    }

    /// The index of the word at which a phrase of the class first stands.
    pub fn find(&self, class: &str, text: &str) -> Option<usize> {
        let words = words(text);
        self.0[class].iter().filter_map(|phrase| find_phrase(&words, phrase)).min()
    }

    pub fn has(&self, class: &str, text: &str) -> bool {
        self.find(class, text).is_some()
    }

    pub fn starts(&self, class: &str, text: &str) -> bool {
        self.find(class, text) == Some(0)
    }

    pub fn is(&self, class: &str, text: &str) -> bool {
        self.0[class].contains(&words(text))
    }
}
