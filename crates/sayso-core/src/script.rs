//! A scenario that is ready to run. A [`Script`] pairs each sentence with the steps that carry it out.

use serde::{Deserialize, Serialize};

use crate::scenario::{Sentence, Span};
use crate::secret::Secret;
use crate::step::Step;

#[derive(Clone, Debug, Default)]
pub struct Script {
    /// The spec's path, as the user gave it. Files to upload are looked for beside it.
    pub file: String,
    pub name: String,
    pub id: Option<String>,
    pub line: u32,
    pub tags: Vec<String>,
    pub feature: String,
    /// For a row of an outline, each placeholder's name and value.
    pub example: Vec<(String, String)>,
    pub readings: Vec<Reading>,
    /// The scenario's passwords: `password 1` is the first.
    pub secrets: Vec<Secret>,
    /// Further secrets of its tables and doc strings. They have no number, and the readings still hold them.
    pub unmasked: Vec<Secret>,
}

impl Script {
    /// The steps of all its sentences, in order.
    pub fn steps(&self) -> impl Iterator<Item = &Step> {
        self.readings.iter().flat_map(|reading| &reading.steps).map(|cited| &cited.step)
    }
}

/// How one sentence was understood.
#[derive(Clone, Debug, Default)]
pub struct Reading {
    /// The sentence, with its passwords masked. Spans refer to this text.
    pub sentence: Sentence,
    pub steps: Vec<CitedStep>,
    /// Set when the steps do not carry out the whole sentence. The run does the steps, then stops as inconclusive.
    pub open: Option<Open>,
    /// A model wrote the steps, and no person has approved them.
    pub is_unreviewed: bool,
    /// What a judge has said of the sentence's claims.
    pub rulings: Vec<Ruling>,
}

/// A judge's answer. It stands for as long as the claim and the evidence stay the same.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Ruling {
    pub holds: bool,
    /// A digest of the claim and the evidence, and then perhaps `:MODEL@PROMPT` for the judge.
    pub evidence: String,
    /// The words of the evidence that the answer rests on.
    pub quotation: String,
}

/// A step and the words that it carries out.
#[derive(Clone, Debug)]
pub struct CitedStep {
    pub step: Step,
    pub words: Span,
    pub author: Author,
}

/// Who turned the words into a step.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Author {
    #[default]
    Grammar,
    /// An entry of the project's glossary.
    Glossary,
    Person,
    Model,
    /// `sayso explore`.
    Exploration,
}

/// Why a sentence cannot be carried out as it stands.
#[derive(Clone, Debug)]
pub struct Open {
    /// The words that no step covers.
    pub words: Span,
    pub reason: String,
    /// What would help.
    pub help: String,
}
