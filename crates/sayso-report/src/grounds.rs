//! The grounds of a verdict other than pass, as the terminal and the reports for other tools all show them.

use annotate_snippets::Level;
use sayso_core::outcome::{Authority, Cause, ScenarioOutcome, Status, StepOutcome, Verdict};

use crate::diagnostic::Diagnostic;
use crate::terminal::author;
use crate::{clean, wording};

/// The diagnostic of a scenario that stands in a file, was started and did not pass, without colour.
pub(crate) fn text(outcome: &ScenarioOutcome) -> Option<String> {
    let cause = outcome.cause.as_ref().filter(|_| !outcome.not_run && outcome.line > 0)?;
    Some(diagnostic(outcome, outcome.verdict, cause).render(false))
}

/// The verdict and the cause may be those of another attempt.
pub(crate) fn diagnostic<'a>(outcome: &'a ScenarioOutcome, verdict: Verdict, cause: &'a Cause) -> Diagnostic<'a> {
    let step = cause.step.as_ref().map(|step| match cause.author {
        Some(writer) => format!("{step} (written by {})", author(writer)),
        None => step.clone(),
    });
    let expansion = step_at_fault(outcome, cause).map(|step| step.expansion.iter().map(|done| clean::line(done)));
    let authority = match cause.authority {
        Authority::Spec => None,
        Authority::Proposed => Some("proposed: a drafted rule that waits for approval".to_owned()),
        Authority::Implicit => Some("implicit: no app should do this, whatever the spec says".to_owned()),
        Authority::Relation => Some("relation: two views of the app must agree, whatever its data".to_owned()),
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
        ("reproduce", outcome.command.clone()),
        ("page", cause.outline.clone()),
    ];
    let level = if verdict == Verdict::Fail { Level::ERROR } else { Level::WARNING };
    Diagnostic {
        level: level.with_name(wording::verdict(verdict)),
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
