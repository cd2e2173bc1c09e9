//! The [`Oracle`], which answers questions about one view, and the [`Memory`] of a scenario that it draws on.

use std::cell::RefCell;
use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use sayso_core::scenario::Span;
use sayso_core::snapshot::Handle;
use sayso_core::words::{is_function_word, spanned_tokens, stem, tokens};

use crate::datum::Datum;
use crate::perceive::{Thing, View};

/// Why a question has no answer.
#[derive(Clone, Debug, PartialEq)]
pub enum Trouble {
    /// The page lacks something that the spec names. On a settled page, that is the app's fault.
    Missing(String),
    /// sayso cannot tell.
    Unsure(String),
}

impl Trouble {
    pub fn message(&self) -> &str {
        let (Self::Missing(message) | Self::Unsure(message)) = self;
        message
    }
}

/// What a scenario has said, seen and noted so far.
#[derive(Clone, Default)]
pub struct Memory {
    /// The page as it was just before each action, oldest first.
    pub history: Vec<Rc<View>>,
    /// The page as it was seen since the latest action, oldest first.
    pub glimpses: Vec<Rc<View>>,
    pub noted: HashMap<String, Datum>,
    pub marks: HashMap<String, Rc<View>>,
    /// What came up when a control was hovered over.
    pub tooltips: HashMap<Handle, String>,
    /// The field that was filled in since the latest click.
    pub filled: Option<Handle>,
    /// What the clipboard held when it was last read.
    pub clipboard: Option<String>,
    /// Decides the values that the spec leaves to the tester.
    pub seed: u64,
    /// Days since 1970.
    pub today: i64,
    spec: String,
    /// The stems of each sentence.
    sentences: Vec<HashSet<String>>,
}

impl Memory {
    /// `spec` has the scenario's sentences, one on each line.
    pub fn new(spec: &str) -> Self {
        Self {
            spec: spec.to_owned(),
            sentences: spec.lines().map(|sentence| tokens(sentence).iter().map(|word| stem(word)).collect()).collect(),
            ..Self::default()
        }
    }

    pub(crate) fn spec(&self) -> &str {
        &self.spec
    }

    pub(crate) fn spec_has_in_quotes(&self, words: &str) -> bool {
        self.spec.match_indices(words).any(|(at, _)| self.spec[..at].ends_with(['"', '“', '\'', '‘', '`']))
    }

    /// Whether the spec gives this as the very name of something: in quotes, or with its capital in mid-sentence.
    pub(crate) fn spec_quotes(&self, name: &str) -> bool {
        let (words, spans): (Vec<String>, Vec<Span>) = spanned_tokens(&self.spec).into_iter().unzip();
        let name = tokens(name);
        let places = words.windows(name.len().max(1)).zip(spans).filter(|(window, _)| *window == name);
        places.map(|(_, first)| self.spec.split_at(first.start)).any(|(before, rest)| {
            let starts_sentence =
                before.trim_end_matches(' ').chars().next_back().is_none_or(|mark| ".!?\n".contains(mark));
            before.ends_with(['"', '“', '\'', '‘', '`']) || rest.starts_with(char::is_uppercase) && !starts_sentence
        })
    }

    /// Whether a sentence of the spec uses this name, or at least half of its words.
    pub(crate) fn spec_names(&self, name: &str) -> bool {
        let words: Vec<String> = tokens(name).into_iter().filter(|word| !is_function_word(word)).collect();
        self.sentences
            .iter()
            .any(|sentence| words.iter().filter(|word| sentence.contains(&stem(word))).count() * 2 >= words.len())
    }
}

#[derive(Clone)]
pub struct Oracle<'a> {
    pub(crate) view: &'a View,
    pub(crate) memory: &'a Memory,
    /// What `it` stands for.
    pub(crate) it: Option<Thing>,
    /// The name under which the value in hand will be noted.
    pub(crate) noting: &'a str,
    remarks: Rc<RefCell<Vec<String>>>,
}

impl<'a> Oracle<'a> {
    pub fn new(view: &'a View, memory: &'a Memory) -> Self {
        Self { view, memory, it: None, noting: "", remarks: Rc::default() }
    }

    /// Values that are generated for different names differ.
    pub fn noting(&self, name: &'a str) -> Self {
        Self { noting: name, ..self.clone() }
    }

    /// What a reader should know about the answers so far, such as that a target went by another name.
    pub fn remarks(&self) -> Vec<String> {
        self.remarks.borrow().clone()
    }

    pub(crate) fn remark(&self, remark: String) {
        let mut remarks = self.remarks.borrow_mut();
        if !remarks.contains(&remark) {
            remarks.push(remark);
        }
    }

    pub fn about(&self, it: Thing) -> Self {
        Self { it: Some(it), ..self.clone() }
    }

    pub(crate) fn looking_at(&self, view: &'a View) -> Self {
        Self::new(view, self.memory)
    }

    pub(crate) fn lang(&self) -> &'a str {
        &self.view.snapshot().lang
    }
}

/// `text` on one line and of a readable length, in quotes.
pub fn excerpt(text: &str) -> String {
    const LONGEST: usize = 160;
    let line = text.split_whitespace().collect::<Vec<_>>().join(" ");
    match line.char_indices().nth(LONGEST) {
        // The cut falls between words, so that half a password never escapes its masking.
        Some((cut, _)) => format!("\"{}…\"", line[..cut].rsplit_once(' ').map_or("", |(kept, _)| kept)),
        None => format!("\"{line}\""),
    }
}

/// The first few items, and how many more there are.
pub(crate) fn listing(items: impl IntoIterator<Item = String>) -> String {
    const MOST: usize = 12;
    let items: Vec<String> = items.into_iter().collect();
    match items.len().checked_sub(MOST) {
        Some(more @ 1..) => format!("{} and {more} more", items[..MOST].join(", ")),
        _ => items.join(", "),
    }
}
