//! What changed between two runs. Scenarios are matched by their keys, so they may move within their files.

use std::collections::HashMap;
use std::io;

use annotate_snippets::renderer::Style;
use sayso_core::outcome::{Cause, ScenarioOutcome, Verdict};
use sayso_core::run::{Run, VERSION};
use serde::Serialize;

use crate::causes::gist;
use crate::load::align_keys;
use crate::terminal::{DIM, paint};
use crate::wording::{self, duration};
use crate::{clean, closing, json};

/// A pass is much slower when it takes twice as long, and this much longer. Less is noise on a shared machine.
const SLOWER_MS: u64 = 2000;

/// In the order in which they are shown.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
enum Kind {
    NewlyFailing,
    NewlyInconclusive,
    ChangedCause,
    StillFailing,
    NewlyFlaky,
    NotRun,
    Fixed,
    Added,
    Gone,
    Slower,
}

impl Kind {
    fn title(self) -> &'static str {
        match self {
            Self::NewlyFailing => "newly failing",
            Self::NewlyInconclusive => "newly inconclusive",
            Self::ChangedCause => "changed cause",
            Self::StillFailing => "still failing",
            Self::NewlyFlaky => "newly flaky",
            Self::NotRun => "no longer run",
            Self::Fixed => "fixed",
            Self::Added => "added",
            Self::Gone => "gone",
            Self::Slower => "much slower",
        }
    }

    fn of(old: &ScenarioOutcome, new: &ScenarioOutcome) -> Option<Self> {
        let is_slower = new.duration_ms / 2 >= old.duration_ms && new.duration_ms - old.duration_ms >= SLOWER_MS;
        // Observed values are left out, since generated ones differ on every run.
        let cause = |one: &ScenarioOutcome| {
            one.cause
                .as_ref()
                .map(|cause| (one.verdict, gist(cause).to_owned(), cause.sentence.clone(), cause.step.clone()))
        };
        let went_wrong = old.verdict != Verdict::Pass && !old.not_run;
        match new.verdict {
            _ if new.not_run => (!old.not_run).then_some(Self::NotRun),
            Verdict::Pass if new.flaky => (!old.flaky).then_some(Self::NewlyFlaky),
            Verdict::Pass if went_wrong => Some(Self::Fixed),
            Verdict::Pass => (is_slower && !old.not_run).then_some(Self::Slower),
            Verdict::Fail if old.verdict != Verdict::Fail => Some(Self::NewlyFailing),
            Verdict::Inconclusive if !went_wrong => Some(Self::NewlyInconclusive),
            _ if cause(old) == cause(new) => Some(Self::StillFailing),
            _ => Some(Self::ChangedCause),
        }
    }
}

/// A later run against an earlier one.
pub struct Comparison {
    runs: [Run; 2],
}

struct Change<'a> {
    kind: Kind,
    /// The later one, unless it is gone.
    scenario: &'a ScenarioOutcome,
    old: Option<&'a ScenarioOutcome>,
    new: Option<&'a ScenarioOutcome>,
}

impl Comparison {
    pub fn new(old: Run, new: Run) -> Self {
        let mut runs = [old, new];
        align_keys(&mut runs);
        Self { runs }
    }

    /// The changes by kind, and how many scenarios have none.
    fn changes(&self) -> (Vec<Change<'_>>, usize) {
        let [old, new] = &self.runs;
        let mut left: HashMap<_, _> = old.scenarios.iter().map(|scenario| (&scenario.key, scenario)).collect();
        let mut changes = Vec::new();
        for scenario in &new.scenarios {
            let old = left.remove(&scenario.key);
            let kind = old.map_or(Some(Kind::Added), |old| Kind::of(old, scenario));
            changes.extend(kind.map(|kind| Change { kind, scenario, old, new: Some(scenario) }));
        }
        let unchanged = new.scenarios.len() - changes.len();
        let gone = old.scenarios.iter().filter(|scenario| left.contains_key(&scenario.key));
        changes.extend(gone.map(|scenario| Change { kind: Kind::Gone, scenario, old: Some(scenario), new: None }));
        changes.sort_by_key(|change| change.kind);
        (changes, unchanged)
    }

    /// For people, without a final line feed. It ends as the later run's own report does.
    pub fn render(&self, colour: bool) -> String {
        let ((changes, unchanged), mut lines, mut counts) = (self.changes(), Vec::new(), Vec::new());
        for changes in changes.chunk_by(|one, other| one.kind == other.kind) {
            let title = changes[0].kind.title();
            counts.push(format!("{} {title}", changes.len()));
            lines.push(paint(colour, Style::new().bold(), &format!("{title} ({})", changes.len())));
            for Change { kind, scenario, old, new } in changes {
                let place = paint(colour, DIM, &format!("({})", wording::location(scenario)));
                lines.push(format!("  {} {place}", clean::line(&wording::title(scenario))));
                for (when, result) in [("was", old.filter(|_| *kind != Kind::StillFailing)), ("now", *new)] {
                    lines.extend(result.map(|result| format!("    {when}: {}", clean::line(&describe(result)))));
                }
            }
            lines.push(String::new());
        }
        counts.push(format!("{unchanged} unchanged"));
        lines.push(format!("compared: {}", counts.join(", ")));
        for (run, label) in self.runs.iter().zip(["problem in the earlier run:", "problem:"]) {
            lines.extend(run.about.problems.iter().map(|problem| format!("{label} {}", clean::line(problem))));
        }
        lines.extend(closing::verdict_lines(&self.runs[1], colour));
        clean::for_log(&lines.join("\n"))
    }

    /// For programs, without a final line feed. `docs/reports.md` lists the fields.
    pub fn to_json(&self) -> io::Result<String> {
        let (changes, unchanged) = self.changes();
        let side = |run: &Run| serde_json::json!({ "verdict": run.verdict, "gate": run.gate, "summary": run.summary, "about": run.about });
        let [old, new] = self.runs.each_ref().map(side);
        let changes = changes.iter().map(Entry::of).collect();
        Ok(json::document(&Document { version: VERSION, old, new, unchanged, changes })?.trim_end().to_owned())
    }
}

fn describe(result: &ScenarioOutcome) -> String {
    let waiver = result.waiver.as_ref().map(|waiver| format!(" ({})", wording::waiver(waiver))).unwrap_or_default();
    let word = if result.flaky { "flaky" } else { wording::verdict(result.verdict) };
    match &result.cause {
        _ if result.not_run => format!("not run: {}{waiver}", wording::reason(result)),
        Some(cause) => wording::finding(result.verdict, cause) + &waiver,
        None => format!("{word} in {}{waiver}", duration(result.duration_ms)),
    }
}

#[derive(Serialize)]
struct Document<'a> {
    version: u32,
    old: serde_json::Value,
    new: serde_json::Value,
    unchanged: usize,
    changes: Vec<Entry<'a>>,
}

#[derive(Serialize)]
struct Entry<'a> {
    kind: Kind,
    key: &'a str,
    file: &'a str,
    line: u32,
    name: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    id: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    old: Option<Side<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    new: Option<Side<'a>>,
}

#[derive(Serialize)]
struct Side<'a> {
    verdict: Verdict,
    duration_ms: u64,
    flaky: bool,
    not_run: bool,
    waived: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    cause: Option<&'a Cause>,
}

impl<'a> Entry<'a> {
    fn of(change: &Change<'a>) -> Self {
        let side = |result: &'a ScenarioOutcome| {
            let &ScenarioOutcome { verdict, duration_ms, flaky, not_run, ref cause, .. } = result;
            Side { verdict, duration_ms, flaky, not_run, waived: result.is_waived(), cause: cause.as_ref() }
        };
        let ScenarioOutcome { key, file, line, name, id, .. } = change.scenario;
        let (old, new) = (change.old.map(side), change.new.map(side));
        Self { kind: change.kind, key, file, line: *line, name, id: id.as_deref(), old, new }
    }
}
