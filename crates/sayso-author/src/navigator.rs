//! Lets a model reach goals by acting on the page. It is not told what will be checked, and decides no verdict.

use std::fmt::Write;
use std::rc::Rc;

use sayso_compile::proposal;
use sayso_core::driver::Driver;
use sayso_core::outcome::Verdict;
use sayso_core::scenario::Span;
use sayso_core::script::CitedStep;
use sayso_core::step::{self, Action, Kind as SetKind, Name, Step};
use sayso_core::words::{find_phrase, is_function_word, stem, tokens};
use sayso_model::Size;
use sayso_oracle::View;
use serde::Deserialize;

use crate::effect::{clicked, only_moves};
use crate::page::{ROOM, block, fenced};
use crate::planner::Flow;
use crate::split::{Kind, Task};
use crate::talk::{ATTEMPTS, GiveUp, Job, Talk, brief};
use crate::workbench::{Acted, Workbench};

const JOB: Job =
    Job { system: include_str!("../prompts/navigate.md"), schema: include_str!("../prompts/navigate.json") };
const TURNS_FOR_EACH_GOAL: usize = 8;
const MAX_STEPS_IN_REPLY: usize = 25;
/// How many of the actions before these goals are told.
const RECALLED: usize = 5;

#[derive(Deserialize)]
struct Reply {
    steps: Vec<Move>,
    status: Status,
    #[serde(default)]
    why: Option<String>,
}

#[derive(Deserialize)]
struct Move {
    goal: usize,
    step: String,
}

#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Status {
    More,
    Done,
    Blocked,
}

struct Navigator<'g> {
    at: usize,
    goals: &'g [Task],
    /// The latest actions before these goals.
    earlier: Vec<String>,
    /// Each step that was carried out, with its goal and the page that it was done on.
    trail: Vec<(usize, Step, Rc<View>)>,
}

/// What came of one reply.
enum Turn {
    Ended(Flow),
    More,
    /// What to tell the model.
    Setback(String),
}

/// Reaches the goals, which follow one another in one sentence.
pub(crate) async fn navigate<D: Driver>(
    talk: &Talk<'_>,
    bench: &mut Workbench<'_, D>,
    goals: &[Task],
) -> Result<Flow, GiveUp> {
    let Some(at) = goals.first().map(|goal| goal.sentence) else { return Ok(Flow::Going) };
    let mut earlier: Vec<String> = steps_so_far(bench, at)
        .iter()
        .filter(|cited| matches!(cited.step, Step::Act(_)))
        .map(|cited| cited.step.to_string())
        .collect();
    earlier.drain(..earlier.len().saturating_sub(RECALLED));
    let mut navigator = Navigator { at, goals, earlier, trail: Vec::new() };
    let (mut size, mut setback, mut fruitless) = (Size::Small, String::new(), 0);
    for _ in 0..TURNS_FOR_EACH_GOAL * (goals.len() + 1) {
        let text = navigator.request(bench, &setback);
        let mut reply: Reply = talk.ask(&JOB, size, &text, None, |text| bench.conceal(text)).await?;
        if reply.status == Status::Blocked && size == Size::Small && talk.client.has_small() {
            reply = talk.ask(&JOB, Size::Large, &text, None, |text| bench.conceal(text)).await?;
        }
        let before = navigator.trail.len();
        setback = match navigator.follow(bench, &reply).await? {
            Turn::Ended(flow) => return Ok(flow),
            Turn::More => String::new(),
            Turn::Setback(setback) => setback,
        };
        fruitless = if navigator.trail.len() > before { 0 } else { fruitless + 1 };
        size = if setback.is_empty() && fruitless == 0 { size } else { Size::Large };
        if fruitless == ATTEMPTS {
            break;
        }
    }
    let reason = if setback.is_empty() { String::new() } else { format!(": {}", brief(&setback)) };
    Err(GiveUp(format!("the model makes no progress towards `{}`{reason}", navigator.current().goal)))
}

/// The steps of the scenario up to and including the sentence.
pub(crate) fn steps_so_far<D: Driver>(bench: &Workbench<'_, D>, at: usize) -> Vec<CitedStep> {
    let steps = bench.draft.script().readings.into_iter().take(at + 1).flat_map(|reading| reading.steps);
    steps.filter(|cited| !matches!(cited.step, Step::Note(_))).collect()
}

impl Navigator<'_> {
    fn reached(&self) -> usize {
        self.trail.last().map_or(0, |(goal, ..)| *goal)
    }

    fn current(&self) -> &Task {
        &self.goals[self.reached()]
    }

    fn request<D: Driver>(&self, bench: &Workbench<'_, D>, setback: &str) -> String {
        let mut text = String::new();
        if !self.earlier.is_empty() {
            let _ = writeln!(text, "Earlier: {}\n", self.earlier.join("; "));
        }
        text += "Goals:\n";
        for (index, goal) in self.goals.iter().enumerate() {
            let _ =
                writeln!(text, "{}. {}{}", index + 1, if goal.kind == Kind::Look { "(look) " } else { "" }, goal.goal);
            for (_, step, _) in self.trail.iter().filter(|(own, ..)| *own == index) {
                let _ = writeln!(text, "   done: {step}");
            }
        }
        if !bench.draft.scenario().example.is_empty() {
            text += "Put every value in double quotes, numbers too.\n";
        }
        let focus: Vec<&str> = self.goals[self.reached()..].iter().map(|goal| goal.goal.as_str()).collect();
        let focus = focus.join(" ");
        let known = bench.directions.map(|directions| directions(&focus)).filter(|known| !known.is_empty());
        text.extend(known.map(|known| format!("\n{}", block("manual", known.trim_end()))));
        text + "\n" + &fenced(setback, &bench.page(&focus, false, ROOM))
    }

    async fn follow<D: Driver>(&mut self, bench: &mut Workbench<'_, D>, reply: &Reply) -> Result<Turn, GiveUp> {
        if reply.steps.len() > MAX_STEPS_IN_REPLY {
            return Ok(Turn::Setback(format!("give at most {MAX_STEPS_IN_REPLY} steps at once")));
        }
        for (index, proposed) in reply.steps.iter().enumerate() {
            let setback = |reason: &str| {
                Ok(Turn::Setback(format!("`{}` and what followed were not done: {reason}", brief(&proposed.step))))
            };
            let (goal, step) = match self.admit(bench, proposed) {
                Ok(admitted) => admitted,
                Err(reason) => return setback(&reason),
            };
            let (task, before) = (&self.goals[goal], Rc::clone(bench.trial.view()));
            let status = if index + 1 == reply.steps.len() { reply.status } else { Status::More };
            match bench.act(self.at, &step, task.words).await {
                Acted::Done => {}
                // What the last action should have done is for the checks to say.
                Acted::NoEffect if status == Status::Done => {}
                Acted::NoEffect => match finding(bench, task, &step) {
                    Some(verdict) => {
                        let place = bench.latest(self.at);
                        bench.trial.blame(place, verdict, "the action had no effect");
                        return Ok(Turn::Ended(Flow::Halted));
                    }
                    None => {
                        self.trail.push((goal, step, before));
                        return Ok(Turn::Setback(format!(
                            "`{}` had no effect, and what followed was not done",
                            brief(&proposed.step)
                        )));
                    }
                },
                Acted::Refused(reason) => return setback(&reason),
                Acted::Stopped(Verdict::Fail, _) if status == Status::Blocked && task.kind == Kind::Do => {
                    bench.keep(self.at);
                    return Ok(Turn::Ended(Flow::Halted));
                }
                Acted::Stopped(_, reason) => {
                    bench.take_back(self.at).await;
                    if status != Status::Blocked {
                        return setback(&reason);
                    }
                    return Err(blocked(task, &reason));
                }
                Acted::Broken => return Ok(Turn::Ended(Flow::Halted)),
            }
            self.trail.push((goal, step, before));
        }
        match reply.status {
            Status::Blocked if reply.steps.is_empty() => {
                Err(blocked(self.current(), &format!("the model says: {}", reply.why.as_deref().unwrap_or_default())))
            }
            Status::Done => Ok(self.conclude(bench).map_or_else(Turn::Setback, |()| Turn::Ended(Flow::Going))),
            _ => Ok(Turn::More),
        }
    }

    /// The goal and the step of a move, unless it goes back, goes round in a circle or does more than look.
    fn admit<D: Driver>(&self, bench: &Workbench<'_, D>, proposed: &Move) -> Result<(usize, Step), String> {
        let step = step::parse(proposed.step.trim()).map_err(|error| error.message)?;
        let goal = proposed.goal.checked_sub(1).filter(|goal| (self.reached()..self.goals.len()).contains(goal));
        let goal = goal.ok_or("goals are worked in their order, and one that is left is over")?;
        let has_steps = |index: usize| self.trail.iter().any(|(own, ..)| *own == index);
        if let Some(skipped) = (0..goal).find(|index| self.goals[*index].kind == Kind::Do && !has_steps(*index)) {
            return Err(format!("goal {} has no step yet", skipped + 1));
        }
        let view = bench.trial.view();
        if self.trail.iter().any(|(own, done, page)| *own == goal && *done == step && page.looks_the_same_as(view)) {
            return Err("it was done before on this very page, so this is no progress".into());
        }
        if self.goals[goal].kind == Kind::Look && !self.only_looks(bench, &step) {
            return Err("a look goal changes nothing, and repeats no earlier action".into());
        }
        Ok((goal, step))
    }

    fn only_looks<D: Driver>(&self, bench: &Workbench<'_, D>, step: &Step) -> bool {
        let Step::Act(action) = step else { return matches!(step, Step::Wait { .. }) };
        let oracle = bench.trial.oracle();
        match (clicked(action), action) {
            (Some(set), _) => {
                let is_button = matches!(set.head(), Some((SetKind::Button, _)));
                let is_repeated = self.earlier.last() == Some(&step.to_string()) && self.trail.is_empty();
                let sends = |target: sayso_oracle::Target| {
                    oracle.submit_button(None, None).is_ok_and(|button| button.handle == target.handle)
                };
                !(is_button && (is_repeated || oracle.click_target(set).is_ok_and(sends)))
            }
            (_, Action::Answer { text: None, .. }) => true,
            _ => only_moves(action),
        }
    }

    /// Accepts that the goals are reached, if each was worked on and the values that it gives were used.
    fn conclude<D: Driver>(&self, bench: &Workbench<'_, D>) -> Result<(), String> {
        let (text, steps) = (bench.draft.scenario().sentences[self.at].text.clone(), steps_so_far(bench, self.at));
        let is_worked = |index: usize| self.trail.iter().any(|(own, ..)| *own == index);
        for (index, goal) in self.goals.iter().enumerate().filter(|(_, goal)| goal.kind != Kind::Look) {
            if goal.kind == Kind::Do && !is_worked(index) {
                return Err(format!("goal {} has no step yet", index + 1));
            }
            let is_given = |datum: &&str| {
                find_phrase(&tokens(goal.words.slice(&text)), &tokens(datum)).is_some()
                    || datum.starts_with("[password")
            };
            let unused =
                proposal::unused(&goal.goal, &steps).into_iter().map(|datum| datum.slice(&goal.goal)).find(is_given);
            if let Some(datum) = unused {
                return Err(format!("no step has used `{datum}`, of goal {}", index + 1));
            }
        }
        Ok(())
    }
}

fn blocked(task: &Task, reason: &str) -> GiveUp {
    let what =
        if task.kind == Kind::Given { "a condition of the test cannot be met" } else { "the goal cannot be reached" };
    GiveUp(format!("{what} (`{}`): {}", task.goal, brief(reason)))
}

/// What it means that a step had no effect: a failure if the sentence asks for that very control, and nothing if the
/// model merely clicked on something that is no button.
fn finding<D: Driver>(bench: &Workbench<'_, D>, task: &Task, step: &Step) -> Option<Verdict> {
    let verdict = verdict_of_no_effect(bench, task.sentence, step, task.words)?;
    Some(if task.kind == Kind::Do { verdict } else { Verdict::Inconclusive })
}

/// The same for an action under test, done for these words of the sentence `at`.
pub fn verdict_of_no_effect<D: Driver>(
    bench: &Workbench<'_, D>,
    at: usize,
    step: &Step,
    words: Span,
) -> Option<Verdict> {
    let Step::Act(action) = step else { return None };
    let (kind, name) = clicked(action).and_then(|set| set.head()).unwrap_or((SetKind::Button, None));
    let stems = |text: &str| -> Vec<String> {
        tokens(text).iter().filter(|word| !is_function_word(word)).map(|word| stem(word)).collect()
    };
    let said = stems(words.slice(&bench.draft.scenario().sentences[at].text));
    let is_named =
        matches!(name, Some(Name::Exact(name)) if stems(name).first().is_some_and(|word| said.contains(word)));
    match kind {
        SetKind::Button | SetKind::Link if is_named => Some(Verdict::Fail),
        SetKind::Button | SetKind::Link => Some(Verdict::Inconclusive),
        _ => None,
    }
}
