//! What `sayso audit` found, for people and for programs. A [`Report`] prints a run whose scenarios carry audits, and
//! [`Totals`] adds them up.

mod json;
mod terminal;
mod totals;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use sayso_core::audit::{Audit, Injection, Weakness};
use sayso_core::outcome::{ScenarioOutcome, SentenceOutcome};
use sayso_core::run::Run;

pub use totals::{Counts, Totals};

#[derive(Clone, Copy, Debug)]
pub struct Report<'a> {
    pub run: &'a Run,
    /// The least score that is accepted, from 0 to 1.
    pub min_score: Option<f64>,
    /// The run's folder, from which the screenshots' paths start. A merged run has several.
    pub folders: &'a [&'a Path],
}

impl Report<'_> {
    /// The path of a survivor's screenshot, from the current folder.
    fn screenshot(&self, fault: &Injection) -> Option<PathBuf> {
        let image = fault.screenshot.as_ref()?;
        let mut paths = self.folders.iter().map(|folder| folder.join(image));
        Some(paths.clone().find(|path| path.is_file()).or(paths.next()).unwrap_or(image.into()))
    }
}

/// The faults that count: none of a scenario that was skipped.
fn faults(audit: &Audit) -> &[Injection] {
    if audit.skipped.is_some() { &[] } else { &audit.faults }
}

/// Why a scenario has no part in the score.
fn skipped(scenario: &ScenarioOutcome) -> Option<&str> {
    let Some(audit) = &scenario.audit else { return Some("it was not audited") };
    let unstarted = scenario.cause.as_ref().map_or("it was not run", |cause| &cause.message);
    audit.skipped.as_deref().or(scenario.not_run.then_some(unstarted))
}

/// What was found at one sentence.
#[derive(Default)]
struct Findings<'a> {
    line: u32,
    /// A saved run may name a sentence that it does not have.
    sentence: Option<&'a SentenceOutcome>,
    faults: Vec<&'a Injection>,
    weaknesses: Vec<&'a Weakness>,
}

/// The findings of every sentence, by its index.
fn by_sentence(scenario: &ScenarioOutcome) -> BTreeMap<usize, Findings<'_>> {
    let blank = |sentence, line| Findings { line, sentence, ..Findings::default() };
    let mut all: BTreeMap<_, _> = scenario.sentences.iter().map(|one| blank(Some(one), one.line)).enumerate().collect();
    for fault in scenario.audit.iter().flat_map(faults) {
        all.entry(fault.sentence).or_insert(blank(None, fault.line)).faults.push(fault);
    }
    for weakness in scenario.audit.iter().flat_map(|audit| &audit.weaknesses) {
        all.entry(weakness.sentence).or_insert(blank(None, weakness.line)).weaknesses.push(weakness);
    }
    all
}
