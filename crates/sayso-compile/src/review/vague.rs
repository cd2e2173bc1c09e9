//! Finds words that name nothing observable, such as "works as expected".

use std::sync::LazyLock;

use sayso_core::review::Understanding;
use sayso_core::scenario::{Role, Span};
use sayso_core::script::Reading;
use sayso_core::step::Step;

use crate::token::tokenize;
use crate::wordlist::WordList;

static WORDS: LazyLock<WordList> = LazyLock::new(|| WordList::new(include_str!("../../data/vague.txt")));

/// The first run of vague words outside quotations and names. A note asks for nothing, so it may be as vague as it likes.
pub fn words(reading: &Reading) -> Option<Span> {
    let names_a_law = reading.steps.iter().any(|cited| matches!(cited.step, Step::Verify { .. }));
    if names_a_law || Understanding::of(reading) == Understanding::Note {
        return None;
    }
    let tokens = tokenize(&reading.sentence.text);
    let is_aside = |span: Span| {
        let mut notes = reading.steps.iter().filter(|cited| matches!(cited.step, Step::Note(_)));
        reading.sentence.role != Role::Expectation
            && notes.any(|note| note.words.start <= span.start && span.end <= note.words.end)
    };
    let length = |at: usize| {
        let token = tokens.get(at)?;
        let is_name = at > 0 && token.text.starts_with(char::is_uppercase) && !tokens[at - 1].is(".");
        WORDS.length("vague", &tokens[at..]).filter(|_| !is_name && !is_aside(token.span))
    };
    let start = (0..tokens.len()).find(|at| length(*at).is_some())?;
    let end = std::iter::successors(Some(start), |at| Some(at + length(*at)?)).last()?;
    Some(Span { start: tokens[start].span.start, end: tokens[end - 1].span.end })
}
