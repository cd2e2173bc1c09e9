//! Runs one scenario with a model at hand: for its open sentences, for claims that need a judge, and for repairs.

use sayso_compile::Plan;
use sayso_compile::proposal::Draft;
use sayso_core::driver::{Driver, Sessions};
use sayso_core::outcome::{Event, ScenarioOutcome, Verdict};
use sayso_model::Client;
use sayso_runner::Settings;

use crate::assignment::{assign, hand_over, is_drafted};
use crate::split::{Kind, Task, split};
use crate::talk::{GiveUp, Talk};
use crate::workbench::Workbench;
use crate::{checker, judge, navigator, repair};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Flow {
    Going,
    /// The trial has come to a verdict.
    Halted,
}

/// Tells what is known of the way to some goals, in the app's words. It may be nothing.
pub type Directions<'a> = &'a dyn Fn(&str) -> String;

/// The outcome, and the plan if it has changed.
pub async fn run(
    sessions: &mut impl Sessions,
    draft: Draft,
    settings: &Settings,
    client: &Client,
    directions: Directions<'_>,
    emit: &mut dyn FnMut(Event),
) -> (ScenarioOutcome, Option<Plan>) {
    let mut bench = match Workbench::open(sessions, draft, settings, emit).await {
        Ok(bench) => bench,
        Err(outcome) => return (*outcome, None),
    };
    bench.directions = Some(directions);
    let talk = Talk { client };
    let worked = settings.interrupt.unless_raised(work(&talk, &mut bench)).await;
    let worked = worked.unwrap_or_else(|reason| Err(GiveUp(reason.into())));
    if let Err(GiveUp(reason)) = &worked {
        let help = "run it again, reword the sentence, or write its steps in the plan";
        let help = judge::objection(&talk, &bench).map_or(help, |objection| objection.help);
        bench.trial.give_up(&bench.conceal(reason), help);
    }
    // A repair is tried on the scenario's data, so that is torn down afterwards.
    let mut outcome = bench.trial.standing().await;
    if let Some(cause) = &mut outcome.cause {
        let is_unreviewed =
            outcome.sentences.iter().any(|sentence| sentence.unreviewed && sentence.text == cause.sentence);
        if matches!(worked, Ok(Flow::Going))
            && repair::is_called_for(&bench)
            && repair::offer(&talk, &mut bench).await > 0
        {
            cause.help = Some("the plan now offers a repair; `sayso plan` shows it, and `--approve` applies it".into());
        } else if cause.step.is_some()
            && is_unreviewed
            && worked.is_ok()
            && (cause.observed.is_some() || outcome.verdict == Verdict::Fail)
        {
            cause.help = Some("if the model misread the sentence, `sayso plan --reject` takes its steps back".into());
        }
    }
    (bench.trial.tear_down(outcome).await, bench.close().await)
}

/// Goes as far as it can. It is `Halted` when a step that the model has just written ends the trial.
async fn work<D: Driver>(talk: &Talk<'_>, bench: &mut Workbench<'_, D>) -> Result<Flow, GiveUp> {
    let mut tasks: Vec<Task> = Vec::new();
    let mut assigned = Vec::new();
    if is_drafted(bench) || bench.trial.script().readings.iter().any(|reading| reading.open.is_some()) {
        assign(bench, 0);
    }
    bench.advance().await;
    loop {
        if let Some(at) = bench.open_sentence() {
            if !assigned.contains(&at) {
                let mut open = assign(bench, at);
                open.retain(|at| !assigned.contains(at));
                tasks.extend(split(talk, bench, &open).await?);
                assigned.extend(open);
            }
            let own: Vec<Task> = tasks.extract_if(.., |task| task.sentence == at).collect();
            if carry_out(talk, bench, at, &own).await? == Flow::Halted {
                return Ok(Flow::Halted);
            }
        } else if !judge::rule(talk, bench).await? && !hand_over(bench).await {
            return Ok(Flow::Going);
        }
        bench.advance().await;
    }
}

async fn carry_out<D: Driver>(
    talk: &Talk<'_>,
    bench: &mut Workbench<'_, D>,
    at: usize,
    tasks: &[Task],
) -> Result<Flow, GiveUp> {
    let (asides, tasks): (Vec<Task>, Vec<Task>) = tasks.iter().cloned().partition(|task| task.kind == Kind::Aside);
    asides.iter().try_for_each(|aside| bench.set_aside(at, aside.words)).map_err(GiveUp)?;
    for phase in tasks.chunk_by(|one, next| one.kind.is_navigation() == next.kind.is_navigation()) {
        let flow = match phase[0].kind.is_navigation() {
            true => navigator::navigate(talk, bench, phase).await?,
            false => checker::check(talk, bench, phase).await?,
        };
        if flow == Flow::Halted {
            return Ok(flow);
        }
    }
    for task in tasks.iter().filter(|task| matches!(task.kind, Kind::Given | Kind::Look)) {
        bench.draft.note_as_met(at, task.words);
    }
    bench.finish(at).map_err(|reason| GiveUp(format!("the model's steps were refused: {reason}")))?;
    Ok(Flow::Going)
}
