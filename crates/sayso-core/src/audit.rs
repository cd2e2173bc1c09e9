//! How far a scenario's pass can be trusted: the faults that it was tried against, and what is weak in its plan.
//!
//! These types are printed and saved, so a field may be added but never renamed or removed. No text holds a secret.

use serde::{Deserialize, Serialize};

use crate::scenario::Span;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Audit {
    /// The faults that fired.
    pub faults: Vec<Injection>,
    /// How many more were tried and did not fire. They count for nothing.
    pub misfired: usize,
    /// How many more were not tried, for lack of time.
    pub untried: usize,
    /// Why no fault was tried, or why those that were tried do not count.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub skipped: Option<String>,
    pub weaknesses: Vec<Weakness>,
}

/// A fault that fired, and what the scenario made of it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Injection {
    pub kind: FaultKind,
    /// What was done to the page, such as `the row "Dune" is dropped`.
    pub description: String,
    /// The index of the sentence that it was aimed at.
    pub sentence: usize,
    pub line: u32,
    pub fate: Fate,
    /// The line at which the scenario stopped, unless the fault survived.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub stopped_at: Option<u32>,
    /// Why it stopped there.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub message: Option<String>,
    /// The page with a survivor on it: a JPEG in the run's folder.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub screenshot: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub suggestion: Option<Suggestion>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum FaultKind {
    MissingElement,
    /// Something is there that should not be.
    ExtraElement,
    WrongValue,
    /// A value stays as it was before an action.
    StaleValue,
    /// A control is ticked, selected or disabled when it should not be, or the other way round.
    WrongState,
    RowDropped,
    RowDoubled,
    RowsReordered,
    /// An action does nothing.
    DeadAction,
    /// A write reports success, and is never sent.
    LostWrite,
    WrongDestination,
    ServerError,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Fate {
    /// The scenario failed.
    Caught,
    /// The scenario was inconclusive. It did not pass, but it did not blame the app either.
    Undecided,
    /// The scenario passed.
    Survived,
}

/// Words to add to the spec. They were seen to hold on the sound page and to fail on the faulty one.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Suggestion {
    pub sentence: String,
    /// They go after the sentence on this line.
    pub after_line: u32,
}

/// A place where the steps demand less than the words do. It is found without a browser.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Weakness {
    pub kind: WeaknessKind,
    /// The index of the sentence.
    pub sentence: usize,
    pub line: u32,
    /// The words concerned, as bytes of the sentence.
    pub words: Span,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub step: Option<String>,
    pub message: String,
    pub help: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum WeaknessKind {
    /// No check covers these words of an expectation.
    UncoveredWords,
    /// A check is looser than its sentence.
    LooseCheck,
    /// Nothing checks what an action did.
    UncheckedAction,
    /// A check demands less than the one that was approved.
    Weakened,
    /// A step has no faithful equivalent in an exported test.
    NotExportable,
}

impl Audit {
    pub fn count(&self, fate: Fate) -> usize {
        self.faults.iter().filter(|fault| fault.fate == fate).count()
    }
}
