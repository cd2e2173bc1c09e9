//! Turns requirements into tests. A [`Book`] holds a project's documents, its rules and their scenarios, and admits new
//! ones from any author: the grammar, a model or a coding agent. A [`Trace`] ties them to a run. Nothing here prints.
//!
//! This crate is internal to sayso and has no stable interface.

mod book;
mod drafter;
mod feature;
mod grounding;
mod plain;
mod rules;
mod source;
mod trace;

use std::sync::LazyLock;

pub use book::{Additions, Book, Decision, Refusal};
pub use drafter::{draft_with_model, guide};
pub use grounding::{Kind, NewRule, NewScenario};
pub use plain::draft_plainly;
use sayso_law::Phrases;
pub use trace::Trace;

static WORDS: LazyLock<Phrases> = LazyLock::new(|| Phrases::new(include_str!("../data/phrases.txt")));

/// The text on one line, with nothing in it that steers a terminal.
fn one_line(text: &str) -> String {
    let words = text.split(|letter: char| letter.is_whitespace() || letter.is_control());
    words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ")
}
