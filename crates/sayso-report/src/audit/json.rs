//! What `sayso audit --json` prints. A field may be added but never renamed or removed.

use std::io::{self, Write};

use sayso_core::audit::{Injection, Weakness};
use sayso_core::outcome::{Cause, ScenarioOutcome, Verdict};
use sayso_core::run::About;
use serde::Serialize;

use super::{Counts, Findings, Report, Totals, by_sentence, faults, skipped};
use crate::json::document;

const VERSION: u32 = 1;

#[derive(Serialize)]
struct Document<'a> {
    version: u32,
    #[serde(flatten)]
    totals: &'a Totals,
    #[serde(skip_serializing_if = "Option::is_none")]
    min_score: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    min_score_met: Option<bool>,
    /// Not `duration_ms`, by which `sayso report` knows a run.
    elapsed_ms: u64,
    about: &'a About,
    scenarios: Vec<Scenario<'a>>,
}

#[derive(Serialize)]
struct Scenario<'a> {
    file: &'a str,
    line: u32,
    name: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    id: Option<&'a str>,
    key: &'a str,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    example: &'a [(String, String)],
    /// Without a fault. A scenario that was never started has none.
    verdict: Option<Verdict>,
    #[serde(skip_serializing_if = "Option::is_none")]
    cause: Option<&'a Cause>,
    #[serde(skip_serializing_if = "Option::is_none")]
    skipped: Option<&'a str>,
    #[serde(flatten)]
    counts: Counts,
    misfired: usize,
    untried: usize,
    weaknesses: usize,
    sentences: Vec<Sentence<'a>>,
}

#[derive(Serialize)]
struct Sentence<'a> {
    line: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    cell: Option<&'a str>,
    text: &'a str,
    faults: Vec<Injection>,
    weaknesses: Vec<&'a Weakness>,
}

impl Report<'_> {
    pub fn write_json(&self, mut out: impl Write) -> io::Result<()> {
        let totals = Totals::of(self.run);
        let text = document(&Document {
            version: VERSION,
            totals: &totals,
            min_score: self.min_score,
            min_score_met: self.min_score.map(|least| totals.gate(least) == Verdict::Pass),
            elapsed_ms: self.run.duration_ms,
            about: &self.run.about,
            scenarios: self.run.scenarios.iter().map(|scenario| self.scenario(scenario)).collect(),
        })?;
        out.write_all(text.as_bytes())?;
        out.flush()
    }

    fn scenario<'a>(&self, outcome: &'a ScenarioOutcome) -> Scenario<'a> {
        let audit = outcome.audit.as_ref();
        Scenario {
            file: &outcome.file,
            line: outcome.line,
            name: &outcome.name,
            id: outcome.id.as_deref(),
            key: &outcome.key,
            example: &outcome.example,
            verdict: (!outcome.not_run).then_some(outcome.verdict),
            cause: outcome.cause.as_ref().filter(|_| !outcome.not_run),
            skipped: skipped(outcome),
            counts: Counts::of(audit.into_iter().flat_map(faults)),
            misfired: audit.map_or(0, |audit| audit.misfired),
            untried: audit.map_or(0, |audit| audit.untried),
            weaknesses: audit.map_or(0, |audit| audit.weaknesses.len()),
            sentences: by_sentence(outcome).into_values().map(|findings| self.sentence(findings)).collect(),
        }
    }

    fn sentence<'a>(&self, Findings { line, sentence, faults, weaknesses }: Findings<'a>) -> Sentence<'a> {
        let located = |fault: &Injection| Injection {
            screenshot: self.screenshot(fault).map(|path| path.to_string_lossy().into_owned()),
            ..fault.clone()
        };
        Sentence {
            line,
            cell: sentence.and_then(|sentence| sentence.cell.as_deref()),
            text: sentence.map_or("", |sentence| &sentence.text),
            faults: faults.into_iter().map(located).collect(),
            weaknesses,
        }
    }
}
