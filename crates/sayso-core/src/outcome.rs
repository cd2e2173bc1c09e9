//! What a run found. The runner emits [`Event`]s and reports consume them. No text in here holds a secret.
//!
//! These types are what `--json` prints, so a field may be added but never renamed or removed.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::audit::Audit;
use crate::evidence::{ConsoleError, Frame, Request};
use crate::run::Run;
use crate::scenario::Span;
use crate::script::{Author, Script};
use crate::testimony::{ManualResult, Triage};
use crate::trace::Basis;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    /// Every sentence was carried out, and every check ran and held.
    Pass,
    /// The app contradicts a sentence.
    Fail,
    /// sayso could not tell.
    #[default]
    Inconclusive,
}

/// What a verdict rests on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Authority {
    /// A sentence of the spec.
    #[default]
    Spec,
    /// A drafted rule that waits for a person's approval.
    Proposed,
    /// Something that no app should do, such as answering with HTTP 500.
    Implicit,
    /// Two views of the app that must agree, such as a list before and after sorting.
    Relation,
    /// A model's opinion.
    Judged,
}

/// With several workers, the events of different scenarios interleave, and scenarios finish in any order.
#[derive(Clone, Debug)]
pub enum Event {
    RunStarted { scenarios: usize },
    ScenarioStarted { file: String, name: String, sentences: usize },
    SentenceStarted { index: usize, line: u32, text: String },
    ScenarioFinished(Box<ScenarioOutcome>),
    RunFinished(Box<Run>),
}

impl Event {
    pub fn starting(script: &Script) -> Self {
        Self::ScenarioStarted { file: script.file.clone(), name: script.name.clone(), sentences: script.readings.len() }
    }
}

/// What a run spent on models.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct ModelUse {
    pub calls: u32,
    pub input_tokens: u64,
    pub output_tokens: u64,
    pub duration_ms: u64,
    /// The plans that were written.
    pub plans: Vec<String>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct ScenarioOutcome {
    pub file: String,
    pub name: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub id: Option<String>,
    pub line: u32,
    /// Its place among the selected scenarios of all shards, counted from 0.
    #[serde(default)]
    pub index: usize,
    /// What it is known by from run to run, wherever it moves in its file. No two scenarios of a run have the same.
    #[serde(default)]
    pub key: String,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub tags: Vec<String>,
    /// In Gherkin, the name of its feature.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub feature: String,
    /// For a row of an outline, each placeholder's name and value. The rows of an outline have one `name`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub example: Vec<(String, String)>,
    pub verdict: Verdict,
    /// Present unless the verdict is a pass.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cause: Option<Cause>,
    pub sentences: Vec<SentenceOutcome>,
    pub duration_ms: u64,
    /// When it started, in milliseconds since 1970.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub started_ms: Option<u64>,
    /// It was never started. It is then inconclusive, and the cause says why.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub not_run: bool,
    /// It passed only on a retry.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub flaky: bool,
    /// Its other attempts, oldest first. None of them passed.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub attempts: Vec<Attempt>,
    /// The baseline's entry for it, whether or not that excuses this result.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub waiver: Option<Waiver>,
    /// The shell command that runs it again, with the same generated values.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub command: Option<String>,
    /// What the page looked like, in order. Steps refer to these by index.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub recording: Vec<Frame>,
    /// What `sayso audit` found.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub audit: Option<Audit>,
    /// The drafted rules that it tests.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub rules: Vec<Basis>,
    /// What people who carried it out by hand say, newest first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub manual: Vec<ManualResult>,
    /// The reviewers' votes on its failure.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub triage: Option<Triage>,
}

/// A try at a scenario other than the one that its outcome describes.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Attempt {
    pub verdict: Verdict,
    pub cause: Cause,
    pub duration_ms: u64,
}

/// An entry of the baseline.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Waiver {
    pub kind: WaiverKind,
    pub reason: String,
    /// The last day on which it holds, such as `2027-03-31`.
    pub expires: String,
    pub standing: Standing,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum WaiverKind {
    /// The scenario is run, and is known not to pass.
    Known,
    /// A person carries the scenario out, so sayso does not.
    Manual,
}

/// How an entry of the baseline bears on a result.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Standing {
    /// The result is the one listed, so it does not turn the run red.
    Applies,
    Expired,
    /// The scenario went wrong in another way than the one listed.
    Differs,
    /// The scenario passes, so the entry can go.
    Fixed,
}

impl ScenarioOutcome {
    /// Whether the baseline excuses the result.
    pub fn is_waived(&self) -> bool {
        self.waiver.as_ref().is_some_and(|waiver| waiver.standing == Standing::Applies)
    }

    /// Whether the verdict rests on a rule that does not bind the app. What no app should do needs no rule.
    pub fn is_proposed(&self) -> bool {
        let needs_no_rule = |cause: &Cause| matches!(cause.authority, Authority::Implicit | Authority::Relation);
        !self.rules.iter().all(Basis::is_binding) && !self.cause.as_ref().is_some_and(needs_no_rule)
    }

    /// Whether a model's opinion is among the grounds of the verdict.
    pub fn is_judged(&self) -> bool {
        self.sentences.iter().flat_map(|sentence| &sentence.steps).any(|step| step.judged)
    }
}

/// The grounds of a verdict other than pass.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Cause {
    pub line: u32,
    pub column: u32,
    /// In a workbook, the sheet and the cell, such as `Cases!C4`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cell: Option<String>,
    pub message: String,
    /// The sentence at fault; empty when the cause lies outside any sentence, as when the app does not answer.
    pub sentence: String,
    /// The words at fault, as bytes of `sentence`.
    pub words: Span,
    pub authority: Authority,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub step: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub author: Option<Author>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub expected: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub observed: Option<String>,
    /// What would help.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub help: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub screenshot: Option<PathBuf>,
    /// The page in the terms of the step language, over several lines.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub outline: Option<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    Pass,
    Fail,
    Inconclusive,
    /// An aside, which neither acts nor checks.
    Note,
    /// The run stopped before it.
    #[default]
    NotRun,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct SentenceOutcome {
    pub line: u32,
    /// In a workbook, the sheet and the cell, such as `Cases!C4`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cell: Option<String>,
    /// What stands before the text, such as `Given`, `3.` or `Expected:`.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub lead: String,
    pub text: String,
    /// The rows of its data table.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub table: Vec<Vec<String>>,
    /// Its doc string.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub block: Option<String>,
    pub status: Status,
    /// A model wrote its steps, and no person has approved them.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub unreviewed: bool,
    pub steps: Vec<StepOutcome>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct StepOutcome {
    /// The step in its canonical spelling.
    pub step: String,
    /// The words that it carries out, as bytes of the sentence.
    pub words: Span,
    pub author: Author,
    pub status: Status,
    /// Its status is a model's opinion, and `observed` is what the model quoted.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub judged: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub expected: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub observed: Option<String>,
    /// What a recipe did, step by step.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub expansion: Vec<String>,
    /// What a reader should know, such as that the target was found under an equivalent name.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub remarks: Vec<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub incidents: Vec<Incident>,
    /// When it started, in milliseconds since the scenario did.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub at_ms: Option<u64>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub duration_ms: Option<u64>,
    /// The frame of the recording that shows the page before an action, with the target.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub before: Option<usize>,
    /// The frame that shows the page after an action, or the page that a check read.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub after: Option<usize>,
    /// The requests that it set off. They are kept only with a recording.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub requests: Vec<Request>,
    /// What the page wrote to the console as an error. It is kept only with a recording.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub console: Vec<ConsoleError>,
}

/// Something that went wrong in the app while a step ran.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Incident {
    /// An uncaught exception or rejected promise.
    Exception { message: String },
    /// An answer with a status of 500 or more.
    ServerError { method: String, url: String, status: u16 },
    /// A request for a page or for data that got no answer.
    NoAnswer { method: String, url: String, error: String },
}

impl std::fmt::Display for Incident {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Exception { message } => write!(f, "uncaught exception: {message}"),
            Self::ServerError { method, url, status } => write!(f, "HTTP {status} from {method} {url}"),
            Self::NoAnswer { method, url, error } => write!(f, "no answer to {method} {url} ({error})"),
        }
    }
}
