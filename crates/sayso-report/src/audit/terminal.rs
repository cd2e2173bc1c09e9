//! An audit for people: each scenario's faults by sentence, its weaknesses as diagnostics, and the score last.

use std::io::{self, Write};

use annotate_snippets::Level;
use annotate_snippets::renderer::Style;
use sayso_core::audit::{Fate, Injection, Weakness};
use sayso_core::outcome::{ScenarioOutcome, Verdict};

use super::{Counts, Findings, Report, Totals, by_sentence, faults, skipped};
use crate::clean;
use crate::diagnostic::Diagnostic;
use crate::terminal::{DIM, WARNING, paint, place, verdict};
use crate::wording::{self, count, duration};

/// With this many scenarios, the faults that were caught are only counted.
const LONG_AUDIT: usize = 10;

struct Printer<'a> {
    report: &'a Report<'a>,
    colour: bool,
    verbose: bool,
}

impl Report<'_> {
    /// With `verbose`, every fault is listed with the message that it led to.
    pub fn write_terminal(&self, mut out: impl Write, colour: bool, verbose: bool) -> io::Result<()> {
        let printer = Printer { report: self, colour, verbose };
        let mut lines: Vec<String> = self.run.scenarios.iter().flat_map(|one| printer.scenario(one)).collect();
        if lines.last().is_some_and(|line| !line.is_empty()) {
            lines.push(String::new());
        }
        lines.extend(printer.closing());
        writeln!(out, "{}", clean::for_log(&lines.join("\n")))?;
        out.flush()
    }
}

impl Printer<'_> {
    fn paint(&self, style: Style, text: &str) -> String {
        paint(self.colour, style, text)
    }

    fn labelled(&self, indent: usize, style: Style, label: &str, text: &str) -> String {
        format!("{:indent$}{} {}", "", self.paint(style, &format!("{label}:")), clean::line(text))
    }

    fn scenario(&self, outcome: &ScenarioOutcome) -> Vec<String> {
        let is_weak = outcome.audit.as_ref().is_some_and(|audit| !audit.weaknesses.is_empty());
        // The closing lines sum these up.
        if outcome.not_run && !is_weak && !self.verbose {
            return Vec::new();
        }
        let counts = Counts::of(outcome.audit.iter().flat_map(faults));
        let (word, style) = heading(outcome, counts, is_weak);
        let tally = (counts.injected > 0).then(|| format!(", {} of {} caught", counts.caught, counts.injected));
        let source = self.paint(DIM, &format!("({}{})", wording::location(outcome), tally.unwrap_or_default()));
        let mut lines = vec![format!("{} {} {source}", self.paint(style, word), clean::line(&wording::title(outcome)))];
        if let Some(reason) = skipped(outcome).filter(|_| !outcome.not_run) {
            lines.push(self.labelled(2, DIM, "reason", reason));
            let finding = outcome.cause.iter().map(|cause| wording::finding(outcome.verdict, cause));
            lines.extend(finding.map(|finding| format!("  {}", clean::line(&finding))));
        }
        let sentences = by_sentence(outcome);
        lines.extend(sentences.values().flat_map(|findings| self.sentence(findings)));
        if let Some(audit) = outcome.audit.as_ref().filter(|audit| audit.untried > 0 && !outcome.not_run) {
            lines.push(self.labelled(2, WARNING, "untried", &count(audit.untried, "fault")));
        }
        for findings in sentences.values() {
            for weakness in &findings.weaknesses {
                lines.extend([String::new(), diagnostic(outcome, findings, weakness).render(self.colour)]);
            }
        }
        lines.extend(is_weak.then(String::new));
        lines
    }

    fn sentence(&self, Findings { line, sentence, faults, .. }: &Findings) -> Vec<String> {
        if faults.is_empty() {
            return Vec::new();
        }
        let Counts { caught, injected, .. } = Counts::of(faults.iter().copied());
        let mut lines = vec![format!(
            "  {} {}: {}",
            self.paint(if caught == injected { DIM } else { WARNING }, &format!("{caught} of {injected} caught,")),
            place(*line, sentence.and_then(|sentence| sentence.cell.as_deref())),
            clean::line(sentence.map_or("", |sentence| &sentence.text))
        )];
        let lists_all = self.verbose || self.report.run.scenarios.len() < LONG_AUDIT;
        let listed = faults.iter().filter(|fault| lists_all || fault.fate != Fate::Caught);
        lines.extend(listed.flat_map(|fault| self.fault(fault)));
        lines
    }

    fn fault(&self, fault: &Injection) -> Vec<String> {
        let (word, style) = fate(fault.fate);
        let mut lines = vec![self.labelled(6, style, word, &fault.description)];
        let mut add = |label: &str, text: &str| lines.push(self.labelled(10, DIM, label, text));
        if let Some(message) = fault.message.as_ref().filter(|_| self.verbose || fault.fate == Fate::Undecided) {
            add(&fault.stopped_at.map_or("stopped".to_owned(), |line| format!("stopped at line {line}")), message);
        }
        if let Some(path) = self.report.screenshot(fault) {
            add("screenshot", &path.display().to_string());
        }
        if let Some(suggestion) = &fault.suggestion {
            add(&format!("add after line {}", suggestion.after_line), &suggestion.sentence);
        }
        lines
    }

    fn closing(&self) -> Vec<String> {
        let (run, totals) = (self.report.run, Totals::of(self.report.run));
        let is_started = run.scenarios.iter().any(|scenario| !scenario.not_run);
        let mut lines = Vec::new();
        let mut add = |style, label: &str, text: &str| lines.push(self.labelled(0, style, label, text));
        run.about.problems.iter().for_each(|problem| add(WARNING, "problem", problem));
        let reasons = wording::by_reason(run.scenarios.iter().filter_map(skipped).map(str::to_owned));
        reasons.iter().for_each(|reason| add(if is_started { WARNING } else { DIM }, "skipped", reason));
        if totals.untried > 0 {
            add(WARNING, "untried", &format!("the time budget left {} untried", count(totals.untried, "fault")));
        }
        if totals.misfired > 0 {
            add(DIM, "not counted", &format!("{} that did not fire", count(totals.misfired, "fault")));
        }
        let weak = run.scenarios.iter().flat_map(|one| &one.audit).filter(|audit| !audit.weaknesses.is_empty());
        let all = count(run.scenarios.len(), "scenario");
        match totals.weaknesses {
            0 => add(Style::new(), "weaknesses", &format!("none found in {all}")),
            found => add(WARNING, "weaknesses", &format!("{found}, in {} of {all}", weak.count())),
        }
        let Counts { injected, caught, undecided, survived, .. } = totals.faults;
        let score = match tenths(totals.faults) {
            Some(tenths) => format!(
                "{}% ({caught} of {} caught, {undecided} undecided, {survived} survived) in {}",
                tenths as f64 / 10.0,
                count(injected, "fault"),
                duration(run.duration_ms)
            ),
            None => "none, as no fault was injected".to_owned(),
        };
        if injected > 0 {
            add(DIM, "seed", &run.about.seed.to_string());
        }
        add(Style::new(), "score", &score);
        lines.extend(self.report.min_score.map(|least| self.gate(&totals, least)));
        lines
    }

    fn gate(&self, totals: &Totals, least: f64) -> String {
        let outcome = totals.gate(least);
        let reason = match (outcome, totals.faults.score) {
            (Verdict::Pass, _) => "met",
            (Verdict::Fail, _) => "missed",
            (_, Some(_)) => "not met, since the audit is incomplete",
            (_, None) => "not met, for lack of a score",
        };
        format!("minimum score: {}%, {}", (least * 1e4).round() / 100.0, self.paint(verdict(outcome).1, reason))
    }
}

/// The score in tenths of a percent, rounded down, so that only a full score reads as one.
fn tenths(Counts { caught, injected, .. }: Counts) -> Option<usize> {
    (caught * 1000).checked_div(injected)
}

fn heading(outcome: &ScenarioOutcome, counts: Counts, is_weak: bool) -> (&'static str, Style) {
    match counts {
        Counts { survived: 1.., .. } => ("SURVIVED", fate(Fate::Survived).1),
        Counts { undecided: 1.., .. } => ("UNDECIDED", fate(Fate::Undecided).1),
        _ if skipped(outcome).is_some() && !outcome.not_run => ("SKIPPED", WARNING.bold()),
        _ if is_weak => ("WEAK", WARNING.bold()),
        Counts { caught: 1.., .. } => ("CAUGHT", fate(Fate::Caught).1),
        _ if outcome.not_run => ("NOT RUN", DIM),
        _ => ("NO FAULT", WARNING.bold()),
    }
}

fn fate(fate: Fate) -> (&'static str, Style) {
    match fate {
        Fate::Caught => ("caught", verdict(Verdict::Pass).1),
        Fate::Undecided => ("undecided", verdict(Verdict::Inconclusive).1),
        Fate::Survived => ("survived", verdict(Verdict::Fail).1),
    }
}

fn diagnostic<'a>(outcome: &'a ScenarioOutcome, findings: &Findings<'a>, weakness: &'a Weakness) -> Diagnostic<'a> {
    let details = [("step", weakness.step.clone()), ("help", Some(weakness.help.clone()))];
    Diagnostic {
        level: Level::WARNING.with_name("weak"),
        title: &weakness.message,
        file: &outcome.file,
        line: Some(weakness.line),
        column: None,
        cell: findings.sentence.and_then(|sentence| sentence.cell.as_deref()),
        source: findings.sentence.map(|sentence| (sentence.text.as_str(), weakness.words)),
        details: details
            .into_iter()
            .filter_map(|(name, text)| Some((name, text.filter(|text| !text.is_empty())?)))
            .collect(),
    }
}
