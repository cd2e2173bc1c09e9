//! The report for people: a line for each scenario, what a reader should know about it, the grounds of any verdict
//! other than pass, and a summary.

use std::io::{self, Write};

use annotate_snippets::Level;
use annotate_snippets::renderer::{AnsiColor, Style};
use sayso_core::outcome::{
    Authority, Cause, Event, ModelUse, ScenarioOutcome, SentenceOutcome, Status, StepOutcome, Verdict,
};
use sayso_core::run::{Run, Summary};
use sayso_core::script::Author;
use sayso_core::step::{self, Step};

use crate::diagnostic::Diagnostic;
use crate::{Reporter, clean};

pub(crate) const DIM: Style = Style::new().dimmed();
pub(crate) const WARNING: Style = AnsiColor::Yellow.on_default();

/// Prints each scenario as it finishes.
pub struct Terminal {
    out: Box<dyn Write>,
    colour: bool,
    verbose: bool,
    ends_in_blank_line: bool,
}

impl Terminal {
    pub fn new(out: impl Write + 'static, colour: bool) -> Self {
        Self { out: Box::new(out), colour, verbose: false, ends_in_blank_line: true }
    }

    /// Whether to show every sentence and its steps.
    #[must_use]
    pub fn verbose(self, verbose: bool) -> Self {
        Self { verbose, ..self }
    }

    fn paint(&self, style: Style, text: &str) -> String {
        paint(self.colour, style, text)
    }

    fn scenario(&self, outcome: &ScenarioOutcome) -> Vec<String> {
        let (word, style) = verdict(outcome.verdict);
        let title = outcome.id.iter().filter(|id| **id != outcome.name).chain([&outcome.name]);
        let title = clean::line(&title.cloned().collect::<Vec<_>>().join(" "));
        let sheet = outcome.sentences.last().and_then(|sentence| sentence.cell.as_ref()?.rsplit_once('!'));
        let sheet = sheet.map(|(sheet, _)| format!("{sheet}!A")).unwrap_or_default();
        let source = format!("({}:{sheet}{}, {})", outcome.file, outcome.line, duration(outcome.duration_ms));
        let mut lines =
            vec![format!("{} {title} {}", self.paint(style, &word.to_uppercase()), self.paint(DIM, &source))];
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
        if let Some(cause) = &outcome.cause {
            lines.extend([String::new(), diagnostic(outcome, cause).render(self.colour), String::new()]);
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

    fn summary(&self, run: &Run) -> Vec<String> {
        let Summary { passed, failed, inconclusive, judged, not_run, .. } = run.summary;
        let (word, style) = verdict(run.verdict);
        let judged = if judged > 0 { format!(", {judged} of them judged") } else { String::new() };
        let mut counts = format!("{passed} passed{judged}, {failed} failed, {} inconclusive", inconclusive - not_run);
        if not_run > 0 {
            counts.push_str(&format!(", {not_run} not run"));
        }
        let mut lines = run.model.as_ref().map(model_use).unwrap_or_default();
        if !lines.is_empty() || !self.ends_in_blank_line {
            lines.push(String::new());
        }
        lines.push(format!("verdict: {} ({counts}) in {}", self.paint(style, word), duration(run.duration_ms)));
        lines
    }
}

impl Reporter for Terminal {
    fn event(&mut self, event: &Event) -> io::Result<()> {
        let lines = match event {
            Event::ScenarioFinished(outcome) => self.scenario(outcome),
            Event::RunFinished(run) => self.summary(run),
            Event::RunStarted { .. } | Event::ScenarioStarted { .. } | Event::SentenceStarted { .. } => return Ok(()),
        };
        self.ends_in_blank_line = lines.last().is_some_and(String::is_empty);
        writeln!(self.out, "{}", lines.join("\n"))?;
        self.out.flush()
    }
}

fn judgement(step: &StepOutcome) -> String {
    format!("a model's opinion, resting on {}", step::quote(step.observed.as_deref().unwrap_or_default()))
}

fn model_use(ModelUse { calls, input_tokens, output_tokens, duration_ms, plans }: &ModelUse) -> Vec<String> {
    let (plural, time) = (if *calls == 1 { "" } else { "s" }, duration(*duration_ms));
    let used = format!("model: {calls} call{plural}, {input_tokens} tokens in and {output_tokens} out, {time}");
    [used].into_iter().chain(plans.iter().map(|plan| format!("wrote {}", clean::line(plan)))).collect()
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

fn diagnostic<'a>(outcome: &'a ScenarioOutcome, cause: &'a Cause) -> Diagnostic<'a> {
    let step = cause.step.as_ref().map(|step| match cause.author {
        Some(writer) => format!("{step} (written by {})", author(writer)),
        None => step.clone(),
    });
    let expansion = step_at_fault(outcome, cause).map(|step| step.expansion.iter().map(|done| clean::line(done)));
    let authority = match cause.authority {
        Authority::Spec => None,
        Authority::Implicit => Some("implicit: no app should do this, whatever the spec says".to_owned()),
        Authority::Judged => Some("judged: a model's opinion".to_owned()),
    };
    let details = [
        ("step", step),
        ("ran", expansion.map(|steps| steps.collect::<Vec<_>>().join("\n"))),
        ("expected", cause.expected.clone()),
        ("observed", cause.observed.clone()),
        ("authority", authority),
        ("help", cause.help.clone()),
        ("screenshot", cause.screenshot.as_ref().map(|path| path.display().to_string())),
        ("page", cause.outline.clone()),
    ];
    let level = if outcome.verdict == Verdict::Fail { Level::ERROR } else { Level::WARNING };
    Diagnostic {
        level: level.with_name(verdict(outcome.verdict).0),
        title: &cause.message,
        file: &outcome.file,
        line: Some(cause.line),
        column: Some(cause.column),
        cell: cause.cell.as_deref(),
        source: Some((&cause.sentence, cause.words)),
        details: details
            .into_iter()
            .filter_map(|(name, text)| Some((name, text.filter(|text| !text.is_empty())?)))
            .collect(),
    }
}

fn step_at_fault<'a>(outcome: &'a ScenarioOutcome, cause: &Cause) -> Option<&'a StepOutcome> {
    let steps = outcome.sentences.iter().flat_map(|sentence| &sentence.steps);
    steps.rev().find(|step| step.status != Status::NotRun && Some(&step.step) == cause.step.as_ref())
}

fn verdict(verdict: Verdict) -> (&'static str, Style) {
    match verdict {
        Verdict::Pass => ("pass", AnsiColor::Green.on_default().bold()),
        Verdict::Fail => ("fail", AnsiColor::Red.on_default().bold()),
        Verdict::Inconclusive => ("inconclusive", WARNING.bold()),
    }
}

fn status(status: Status) -> (&'static str, Style) {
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
    }
}

fn duration(ms: u64) -> String {
    match ms {
        ..1000 => format!("{ms} ms"),
        1000..60_000 => format!("{}.{} s", ms / 1000, ms % 1000 / 100),
        _ => format!("{} min {} s", ms / 60_000, ms % 60_000 / 1000),
    }
}
