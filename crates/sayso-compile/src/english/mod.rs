//! The English grammar.

use sayso_core::scenario::Sentence;
use sayso_core::script::{CitedStep, Open};

use crate::token::{span_of, tokenize};

pub fn read(sentence: &Sentence, _earlier: &[Sentence]) -> Result<Vec<CitedStep>, Open> {
    Err(Open {
        words: span_of(&tokenize(&sentence.text)),
        reason: "these words are not understood".into(),
        help: "write the sentence's steps in the plan".into(),
    })
}
