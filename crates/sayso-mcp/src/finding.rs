//! Tells an agent of a case that did not pass: what to fix, and how to get there again.

use sayso_core::driver::Driver;
use sayso_core::outcome::{ScenarioOutcome, Status, StepOutcome, Verdict};
use sayso_core::step::Step;
use sayso_oracle::Truth;
use sayso_runner::{Settings, Site, Trial};
use sayso_suite::Reproduction;

use crate::results::{Finding, Fix};
use crate::veil::{Safe, Veil};

const MAX_INCIDENTS: usize = 10;

/// The kind of thing that a trial has stopped at.
#[derive(Clone, Copy)]
pub(crate) enum Fault {
    Contradiction,
    /// The app contradicts a rule that does not bind it.
    Proposal,
    OpenSentence,
    /// An open sentence whose entry only a person may change.
    RefusedEntry,
    NoCheck,
    UnmetCondition,
    NoRuling,
    /// A ruling by a judge that has not met the project's threshold.
    VoidRuling,
    Doubt,
    Breakdown,
}

impl Fault {
    pub fn of<D: Driver>(trial: &Trial<'_, D>) -> Self {
        let Some((site, why)) = trial.halt() else { return Self::Doubt };
        let readings = &trial.script().readings;
        let has_check = readings.iter().flat_map(|reading| &reading.steps).any(|cited| cited.step.is_check());
        match site {
            _ if why.verdict == Verdict::Fail => Self::Contradiction,
            _ if !why.has_page => Self::Breakdown,
            Site::OpenSentence(_) => Self::OpenSentence,
            Site::Scenario if !has_check && readings.iter().all(|reading| reading.open.is_none()) => Self::NoCheck,
            Site::Scenario => Self::Breakdown,
            Site::Step((at, index)) => match readings.get(at).and_then(|reading| reading.steps.get(index)) {
                _ if why.question.as_ref().is_some_and(|question| question.has_void_ruling) => Self::VoidRuling,
                _ if why.question.is_some() => Self::NoRuling,
                Some(cited) if matches!(cited.step, Step::Require(_)) && why.truth == Some(Truth::False) => {
                    Self::UnmetCondition
                }
                _ => Self::Doubt,
            },
        }
    }

    /// What to fix, and how. `help` is what a person would be told.
    fn remedy(self, help: Option<&str>, is_unreviewed: bool) -> (Fix, String) {
        let (fix, advice) = match self {
            Self::Contradiction => (Fix::App, "change the app so that it does what the sentence says, not the test"),
            Self::Proposal => (
                Fix::Spec,
                "this rests on a proposed or stale rule; ask the user to approve or reject it before you change the app",
            ),
            Self::OpenSentence => (Fix::Plan, "call `reset` with this spec and scenario, then `fill_sentence`"),
            Self::RefusedEntry => (Fix::Plan, "ask the user to mend this sentence's entry in the plan"),
            Self::NoCheck => (Fix::Spec, help.unwrap_or("add a sentence that says what should be seen")),
            Self::NoRuling => (Fix::Spec, "only a judge or the user can decide this; ask the user, and do not rule"),
            Self::VoidRuling => (
                Fix::Setup,
                "ask the user for a ruling by a judge that has met the threshold in `sayso audit judge`; \
                 change neither the threshold nor the measurements",
            ),
            Self::Doubt => (Fix::Plan, help.unwrap_or("say more exactly what is meant, in the spec or the plan")),
            Self::UnmetCondition | Self::Breakdown => {
                (Fix::Setup, help.unwrap_or("see that the app and the browser work, and run it again"))
            }
        };
        let is_locked = is_unreviewed && !matches!(self, Self::OpenSentence | Self::Breakdown);
        let reject = ". If the steps misread the sentence, the user can take them back with `sayso plan --reject`";
        (fix, format!("{advice}{}", if is_locked { reject } else { "" }))
    }
}

fn steps(outcome: &ScenarioOutcome) -> impl Iterator<Item = &StepOutcome> {
    outcome.sentences.iter().flat_map(|sentence| &sentence.steps)
}

/// There is none for a pass.
pub(crate) fn of(outcome: &ScenarioOutcome, fault: Fault, command: Option<Safe>, veil: &Veil) -> Option<Finding> {
    let cause = outcome.cause.as_ref()?;
    let is_unreviewed = outcome.sentences.iter().any(|sentence| sentence.unreviewed && sentence.text == cause.sentence);
    let fault = if outcome.verdict == Verdict::Fail && outcome.is_proposed() { Fault::Proposal } else { fault };
    let (fix, help) = fault.remedy(cause.help.as_deref(), is_unreviewed);
    let of_page = |text: &Option<String>| text.as_deref().map(|text| veil.of_page(text));
    let incidents = steps(outcome).flat_map(|step| &step.incidents);
    Some(Finding {
        verdict: outcome.verdict,
        file: veil.of_path(&outcome.file),
        line: cause.line,
        cell: cause.cell.as_deref().map(|cell| veil.of_spec(cell)),
        scenario: veil.of_spec(&outcome.name),
        sentence: (!cause.sentence.is_empty()).then(|| veil.of_spec(&cause.sentence)),
        message: veil.of_page(&cause.message),
        step: cause.step.as_deref().map(|step| veil.of_spec(step)),
        author: cause.author,
        expected: of_page(&cause.expected),
        observed: of_page(&cause.observed),
        fix,
        help: veil.of_page(&help),
        steps: steps(outcome).filter(|step| step.status == Status::Pass).map(|step| veil.of_spec(&step.step)).collect(),
        incidents: incidents.take(MAX_INCIDENTS).map(|incident| veil.of_page(&incident.to_string())).collect(),
        screenshot: cause.screenshot.as_ref().map(|path| veil.of_path(&path.to_string_lossy())),
        command,
    })
}

/// The command that runs the case as it was just run.
pub(crate) fn command(outcome: &ScenarioOutcome, settings: &Settings, flags: &Reproduction, veil: &Veil) -> Safe {
    let flags = flags.clone().url(Some(&settings.url)).origins(&settings.allowed_origins);
    veil.of_path(&flags.command(outcome, settings.seed, |word| veil.of_path(word).to_string()))
}
