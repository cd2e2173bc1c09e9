//! The report for people: a line for each scenario, what a reader should know about it, the grounds of any verdict
//! other than pass, and a summary.

use std::io::{self, Write};

use annotate_snippets::renderer::{AnsiColor, Style};
use sayso_core::outcome::{Attempt, Event, ScenarioOutcome, SentenceOutcome, Status, StepOutcome, Verdict, WaiverKind};
use sayso_core::script::Author;
use sayso_core::step::{self, Step};

use crate::causes::Sorter;
use crate::wording::{self, duration};
use crate::{Reporter, clean, closing, grounds, testimony};

pub(crate) const DIM: Style = Style::new().dimmed();
pub(crate) const WARNING: Style = AnsiColor::Yellow.on_default();

/// Prints each scenario as it finishes.
pub struct Terminal {
    out: Box<dyn Write>,
    colour: bool,
    verbose: bool,
    ends_in_blank_line: bool,
    sorter: Sorter,
    /// For each cause, the scenario whose diagnostic showed it.
    shown: Vec<String>,
}

impl Terminal {
    pub fn new(out: impl Write + 'static, colour: bool) -> Self {
        let (sorter, shown) = Default::default();
        Self { out: Box::new(out), colour, verbose: false, ends_in_blank_line: true, sorter, shown }
    }

    /// Whether to show every sentence and its steps.
    #[must_use]
    pub fn verbose(self, verbose: bool) -> Self {
        Self { verbose, ..self }
    }

    fn paint(&self, style: Style, text: &str) -> String {
        paint(self.colour, style, text)
    }

    fn scenario(&mut self, outcome: &ScenarioOutcome) -> Vec<String> {
        // The closing lines sum these up.
        if outcome.not_run && outcome.waiver.is_none() && outcome.manual.is_empty() && !self.verbose {
            return Vec::new();
        }
        let (word, style) = heading(outcome);
        let title = clean::line(&wording::title(outcome));
        let time = if outcome.not_run { String::new() } else { format!(", {}", duration(outcome.duration_ms)) };
        let source = format!("({}{time})", wording::location(outcome));
        let mut lines = vec![format!("{} {title} {}", self.paint(style, word), self.paint(DIM, &source))];
        if let Some(waiver) = &outcome.waiver {
            let style = if outcome.is_waived() { DIM } else { WARNING };
            lines.push(format!("  {} {}", self.paint(style, "baseline:"), clean::line(&wording::waiver(waiver))));
        }
        let label = self.paint(WARNING, "rule:");
        lines.extend(wording::proposals(outcome).map(|rule| format!("  {label} {}", clean::line(&rule))));
        let said = |(label, text): (_, String)| format!("  {} {}", self.paint(WARNING, label), clean::line(&text));
        lines.extend(testimony::lines(outcome).map(said));
        if !outcome.not_run {
            lines.extend(self.course(outcome));
            lines.extend(self.grounds(outcome));
        }
        lines
    }

    /// The diagnostic, or a line in its place where the cause is known or has been shown.
    fn grounds(&mut self, outcome: &ScenarioOutcome) -> Vec<String> {
        let Some(cause) = &outcome.cause else { return self.reproduction(outcome).into_iter().collect() };
        if !self.verbose {
            let brief = format!("  {}", clean::line(&wording::finding(outcome.verdict, cause)));
            if outcome.is_waived() {
                return vec![brief];
            }
            if let Some(first) = self.shown.get(self.sorter.group_of(outcome, None)) {
                let same = format!("  {} {}", self.paint(DIM, "same cause as:"), clean::line(first));
                return [brief, same].into_iter().chain(self.reproduction(outcome)).collect();
            }
            self.shown.push(format!("{} ({})", wording::title(outcome), wording::location(outcome)));
        }
        vec![String::new(), grounds::diagnostic(outcome, outcome.verdict, cause).render(self.colour), String::new()]
    }

    fn reproduction(&self, outcome: &ScenarioOutcome) -> Option<String> {
        let command = outcome.command.as_ref().filter(|_| outcome.flaky || outcome.verdict != Verdict::Pass)?;
        Some(format!("  {} {}", self.paint(DIM, "reproduce:"), clean::line(command)))
    }

    /// What a reader should know of the scenario's sentences, and of its other attempts.
    fn course(&self, outcome: &ScenarioOutcome) -> Vec<String> {
        let mut lines = Vec::new();
        for sentence in &outcome.sentences {
            lines.extend(if self.verbose { self.sentence(sentence) } else { self.notices(sentence) });
        }
        let has_run = |sentence: &&SentenceOutcome| sentence.unreviewed && sentence.status != Status::NotRun;
        let unreviewed: Vec<String> = outcome
            .sentences
            .iter()
            .filter(has_run)
            .map(|sentence| place(sentence.line, sentence.cell.as_deref()))
            .collect();
        if !unreviewed.is_empty() {
            let label = self.paint(WARNING, "unreviewed,");
            lines
                .push(format!("  {label} {}: a model wrote the steps; `sayso plan` shows them", unreviewed.join(", ")));
        }
        for Attempt { verdict, cause, .. } in &outcome.attempts {
            let label = self.paint(WARNING, if outcome.flaky { "earlier attempt:" } else { "other attempt:" });
            lines.push(format!("  {label} {}", clean::line(&wording::finding(*verdict, cause))));
        }
        lines
    }

    /// What must not go unseen even in a pass: words that were not run, remarks and incidents.
    fn notices(&self, sentence: &SentenceOutcome) -> Vec<String> {
        let mut notices = Vec::new();
        let mut add = |style, kind, text: &str| {
            let notice = format!(
                "  {} {}: {}",
                self.paint(style, kind),
                place(sentence.line, sentence.cell.as_deref()),
                clean::line(text)
            );
            if !notices.contains(&notice) {
                notices.push(notice);
            }
        };
        if sentence.status == Status::Note {
            add(DIM, "note,", &sentence.text);
        }
        for step in &sentence.steps {
            if step.status == Status::Note && sentence.status != Status::Note {
                let words = step.words.slice(&sentence.text);
                match step::parse(&step.step) {
                    // The glossary's notes tell of approved wordings, which the sentence does not have.
                    Ok(Step::Note(Some(text))) if step.author == Author::Glossary => add(DIM, "note,", &text),
                    _ => add(DIM, "note,", if words.is_empty() { &sentence.text } else { words }),
                }
            }
            if step.judged && step.status == Status::Pass {
                add(WARNING, "judged,", &judgement(step));
            }
            step.remarks.iter().for_each(|remark| add(DIM, "remark,", remark));
            step.incidents.iter().for_each(|incident| add(WARNING, "incident,", &incident.to_string()));
        }
        notices
    }

    fn sentence(&self, sentence: &SentenceOutcome) -> Vec<String> {
        let (word, style) = status(sentence.status);
        let text = clean::line(&sentence.text);
        let mut lines = vec![format!(
            "  {} {}: {text}",
            self.paint(style, &format!("{word},")),
            place(sentence.line, sentence.cell.as_deref())
        )];
        for step in &sentence.steps {
            let (word, style) = status(step.status);
            let author = self.paint(DIM, &format!("({})", author(step.author)));
            lines.push(format!("      {}: {} {author}", self.paint(style, word), clean::line(&step.step)));
            let mut add = |style, name, text: &str| {
                lines.push(format!("          {}: {}", self.paint(style, name), clean::line(text)));
            };
            if step.judged {
                add(WARNING, "judged", &judgement(step));
            }
            step.expansion.iter().for_each(|done| add(DIM, "ran", done));
            step.expected.iter().for_each(|expected| add(DIM, "expected", expected));
            step.observed.iter().for_each(|observed| add(DIM, "observed", observed));
            step.remarks.iter().for_each(|remark| add(DIM, "remark", remark));
            step.incidents.iter().for_each(|incident| add(WARNING, "incident", &incident.to_string()));
        }
        lines
    }
}

impl Reporter for Terminal {
    fn event(&mut self, event: &Event) -> io::Result<()> {
        let lines = match event {
            Event::ScenarioFinished(outcome) => self.scenario(outcome),
            Event::RunFinished(run) => closing::lines(run, self.colour, self.ends_in_blank_line),
            Event::RunStarted { .. } | Event::ScenarioStarted { .. } | Event::SentenceStarted { .. } => return Ok(()),
        };
        let Some(last) = lines.last() else { return Ok(()) };
        self.ends_in_blank_line = last.is_empty();
        writeln!(self.out, "{}", clean::for_log(&lines.join("\n")))?;
        self.out.flush()
    }
}

fn judgement(step: &StepOutcome) -> String {
    format!("a model's opinion, resting on {}", step::quote(step.observed.as_deref().unwrap_or_default()))
}

/// Where a sentence stands: its cell, or else its line.
pub(crate) fn place(line: u32, cell: Option<&str>) -> String {
    cell.map_or_else(|| format!("line {line}"), clean::line)
}

/// Cleans and styles text.
pub(crate) fn paint(colour: bool, style: Style, text: &str) -> String {
    let text = clean::line(text);
    if colour { format!("{style}{text}{style:#}") } else { text }
}

fn heading(outcome: &ScenarioOutcome) -> (&'static str, Style) {
    match (outcome.waiver.as_ref().filter(|_| outcome.is_waived()).map(|waiver| waiver.kind), outcome.verdict) {
        (Some(WaiverKind::Known), _) => ("KNOWN", WARNING),
        (Some(WaiverKind::Manual), _) => ("MANUAL", WARNING),
        (None, _) if outcome.not_run => ("NOT RUN", WARNING.bold()),
        (None, _) if outcome.flaky => ("FLAKY", WARNING.bold()),
        (None, Verdict::Pass) => ("PASS", verdict(Verdict::Pass).1),
        (None, Verdict::Fail) if outcome.is_proposed() => ("FAIL (PROPOSED)", WARNING.bold()),
        (None, Verdict::Fail) => ("FAIL", verdict(Verdict::Fail).1),
        (None, Verdict::Inconclusive) => ("INCONCLUSIVE", verdict(Verdict::Inconclusive).1),
    }
}

pub(crate) fn verdict(verdict: Verdict) -> (&'static str, Style) {
    match verdict {
        Verdict::Pass => ("pass", AnsiColor::Green.on_default().bold()),
        Verdict::Fail => ("fail", AnsiColor::Red.on_default().bold()),
        Verdict::Inconclusive => ("inconclusive", WARNING.bold()),
    }
}

pub(crate) fn status(status: Status) -> (&'static str, Style) {
    match status {
        Status::Pass => verdict(Verdict::Pass),
        Status::Fail => verdict(Verdict::Fail),
        Status::Inconclusive => verdict(Verdict::Inconclusive),
        Status::Note => ("note", DIM),
        Status::NotRun => ("not run", DIM),
    }
}

pub(crate) fn author(author: Author) -> &'static str {
    match author {
        Author::Grammar => "the grammar",
        Author::Glossary => "the glossary",
        Author::Person => "a person",
        Author::Model => "a model",
        Author::Exploration => "exploration",
    }
}
