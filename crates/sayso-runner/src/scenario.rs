//! Takes one script through its steps. A [`Run`] knows how far it has come, and can go on from there.

use std::rc::Rc;
use std::time::Duration;

use sayso_core::driver::Driver;
use sayso_core::outcome::{Event, SentenceOutcome, Status, StepOutcome, Verdict};
use sayso_core::scenario::Argument;
use sayso_core::script::{CitedStep, Reading, Script};
use sayso_core::step::{Law, Step};
use sayso_oracle::{Truth, View};

use crate::checks::{asks_what_appeared, is_immediate};
use crate::freshness::{Freshness, uses_page};
use crate::judges::Judges;
use crate::question::{Question, claim_of};
use crate::stage::Stage;
use crate::stop::Stop;

/// The index of a sentence, and of a step in it.
pub type Place = (usize, usize);

/// Where a run stopped.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Site {
    /// Before or after all sentences.
    Scenario,
    Step(Place),
    OpenSentence(usize),
}

pub(crate) type Halt = (Site, Stop);

fn not_run(reading: &Reading) -> SentenceOutcome {
    let step = |cited: &CitedStep| StepOutcome {
        step: cited.step.to_string(),
        words: cited.words,
        author: cited.author,
        status: if matches!(cited.step, Step::Note(_)) { Status::Note } else { Status::NotRun },
        ..StepOutcome::default()
    };
    let (line, cell, text) = (reading.sentence.line, reading.sentence.cell.clone(), reading.sentence.text.clone());
    let steps = reading.steps.iter().map(step).collect();
    let (table, block) = match reading.sentence.argument.clone() {
        Some(Argument::Table(rows)) => (rows, None),
        Some(Argument::Text(text)) => (Vec::new(), Some(text)),
        None => (Vec::new(), None),
    };
    let (lead, unreviewed) = (reading.sentence.lead(), reading.is_unreviewed);
    SentenceOutcome { line, cell, lead, text, table, block, unreviewed, steps, ..SentenceOutcome::default() }
}

/// The places of the steps that do something, in order.
fn places(readings: &[Reading]) -> impl Iterator<Item = (Place, &Step)> {
    let all = readings.iter().enumerate().flat_map(|(sentence, reading)| {
        reading.steps.iter().enumerate().map(move |(step, cited)| ((sentence, step), &cited.step))
    });
    all.filter(|(_, step)| !matches!(step, Step::Note(_)))
}

#[derive(Default)]
pub(crate) struct Run {
    pub script: Rc<Script>,
    pub sentences: Vec<SentenceOutcome>,
    /// Steps may be added, so any of them may come to ask what appeared.
    pub is_attended: bool,
    /// The run pauses before each action, and before each group of checks.
    pub is_stepping: bool,
    /// The steps before which it has paused.
    pub paused_before: Vec<Place>,
    /// Each step that has been carried out, other than marks, with the page as it was before.
    done: Vec<(Place, Rc<View>)>,
    /// The steps before this place have been carried out.
    next: Place,
    /// The latest question for a judge, how many steps were done before it, and what stands without a ruling.
    asked: Option<(usize, Question, Stop)>,
    /// How many sentences have been announced as started.
    announced: usize,
    last_action: Option<Place>,
}

impl Run {
    pub fn new(script: Script) -> Self {
        let sentences = script.readings.iter().map(not_run).collect();
        Self { script: Rc::new(script), sentences, ..Self::default() }
    }

    /// Takes another reading of the scenario, which starts with the steps that have been carried out. The grammar may
    /// have put marks among those, and they are made good from the pages that were seen.
    pub fn revise<D>(&mut self, script: Script, stage: &mut Stage<'_, D>) {
        let earlier = std::mem::replace(&mut self.sentences, script.readings.iter().map(not_run).collect());
        let (mut at, last_action) = (0, self.last_action.take());
        self.next = (0, 0);
        for (place, step) in places(&script.readings) {
            let Some((old, view)) = self.done.get_mut(at) else { break };
            if let Step::Mark(name) = step {
                stage.memory.marks.entry(name.clone()).or_insert_with(|| Rc::clone(view));
                self.sentences[place.0].steps[place.1].status = Status::Pass;
            } else {
                self.sentences[place.0].steps[place.1] = earlier[old.0].steps[old.1].clone();
                self.last_action = self.last_action.or(Some(place).filter(|_| last_action == Some(*old)));
                (*old, at) = (place, at + 1);
            }
            self.next = (place.0, place.1 + 1);
        }
        self.script = Rc::new(script);
    }

    pub fn take_as_done(&mut self, count: usize, view: &Rc<View>) {
        let (script, next) = (Rc::clone(&self.script), self.next);
        for (place, _) in places(&script.readings).filter(|(place, _)| *place >= next).take(count) {
            self.outcome(place).status = Status::Pass;
            self.pass(place, view);
        }
    }

    /// The step in hand, once the first has begun.
    pub fn site(&self) -> Site {
        let next = places(&self.script.readings).map(|(place, _)| place).find(|place| *place >= self.next);
        next.filter(|_| self.announced > 0).map_or(Site::Scenario, Site::Step)
    }

    fn step(&self, (sentence, step): Place) -> &Step {
        &self.script.readings[sentence].steps[step].step
    }

    fn outcome(&mut self, (sentence, step): Place) -> &mut StepOutcome {
        &mut self.sentences[sentence].steps[step]
    }

    fn pass(&mut self, place: Place, before: &Rc<View>) {
        self.next = (place.0, place.1 + 1);
        if !matches!(self.step(place), Step::Mark(_)) {
            self.done.push((place, Rc::clone(before)));
        }
    }

    /// Goes on to the end, or to what keeps the scenario from passing.
    pub async fn proceed<D: Driver>(
        &mut self,
        stage: &mut Stage<'_, D>,
        emit: &mut dyn FnMut(Event),
    ) -> Result<(), Halt> {
        let script = Rc::clone(&self.script);
        let readings = &script.readings;
        let open = readings.iter().position(|reading| reading.open.is_some() || reading.steps.is_empty());
        let runnable = &readings[..open.map_or(readings.len(), |open| open + 1)];
        let places: Vec<Place> = places(runnable).map(|(place, _)| place).collect();
        let step = |(sentence, step): Place| &readings[sentence].steps[step].step;
        stage.scope.begin(&stage.secrets).await.map_err(|mishap| (Site::Scenario, Stop::of_setup(mishap)))?;
        while let rest @ [place, later @ ..] = &places[places.partition_point(|place| *place < self.next)..] {
            // The app is opened as late as can be, so that its first page shows what fixtures have made.
            let is_setup = matches!(step(*place), Step::Fixture(_) | Step::ActAs(_));
            if !is_setup || uses_page(step(*place)) {
                self.arrive(stage, rest).await?;
            }
            let together = &rest[..rest.iter().take_while(|place| is_immediate(step(**place))).count().max(1)];
            if self.is_stepping && std::mem::take(&mut self.paused_before).is_empty() {
                self.paused_before = together.to_vec();
                return Err((Site::Step(*place), Stop::unsure("the scenario was not run to its end")));
            }
            let is_there = stage.has_just_opened(step(*place)) && !self.is_watched(later);
            if uses_page(step(*place)) {
                stage.touch();
            }
            self.announce(place.0, emit);
            let before = Rc::clone(&stage.view);
            let claim = claim_of(step(*place)).map(|(_, claim)| claim);
            let is_waiting = |(done, question, _): &mut (usize, Question, Stop)| {
                *done == self.done.len() && claim == Some(&question.claim)
            };
            // The page is not read again, as the ruling is about what it showed.
            if let Some((_, question, undecided)) = self.asked.take().take_if(is_waiting) {
                self.settle(*place, question, undecided, &stage.settings.judges, &before)?;
                continue;
            }
            match step(*place) {
                Step::Act(_) | Step::If { .. } | Step::Fixture(_) | Step::ActAs(_) => {
                    stage.watchful = self.is_watched(later);
                    stage.takes_any_order =
                        later.first().is_some_and(|next| matches!(step(*next), Step::Verify { law: Law::Sorting, .. }));
                    let refusal = self.refused_sign_in(stage, &places, *place);
                    self.act(stage, step(*place), *place, is_there).await.map_err(|stop| {
                        refusal.filter(|_| stop.0.verdict == Verdict::Fail).unwrap_or((Site::Step(*place), stop))
                    })?;
                    self.pass(*place, &before);
                }
                Step::Judge { .. } => {
                    let ready = stage.prepare(step(*place)).and_then(|()| stage.distrust_old_page(&[step(*place)]));
                    ready.map_err(|stop| (Site::Step(*place), stop))?;
                    let stop = Stop::unsure("no judge has ruled on what the page now shows")
                        .with_help("run with `--model` and without `--frozen`, or say in the plan what to check");
                    self.consult(stage, *place, stop, &before).await?;
                }
                first => {
                    if together.iter().any(|place| uses_page(step(*place))) {
                        stage.touch();
                    }
                    if let Err((place, stop)) = self.read(stage, together, stage.time_for(first)).await {
                        if stop.0.truth == Some(Truth::Unknown)
                            && step(place).is_check()
                            && readings[place.0].open.is_none()
                        {
                            self.look_past(stage, together, place).await?;
                        }
                        let seen = stage.doubted.take().unwrap_or_else(|| Rc::clone(&stage.view));
                        self.consult(stage, place, stop, &seen).await?;
                    }
                }
            }
        }
        if open.is_some() || places.is_empty() {
            self.arrive(stage, &[]).await?;
        }
        if let Some(open) = open {
            self.announce(open, emit);
            let stop = match &readings[open].open {
                Some(why) => Stop::unsure(&why.reason).with_help(&why.help),
                None => Stop::unsure("no step carries out this sentence"),
            };
            return Err((Site::OpenSentence(open), stop));
        }
        if !places.iter().any(|place| step(*place).is_check()) {
            return Err((
                Site::Scenario,
                Stop::unsure("the scenario checks nothing, so it cannot pass")
                    .with_help("add a sentence that says what should be seen"),
            ));
        }
        // The last action has no check to notice that the app gave it no answer.
        stage
            .outage()
            .map_or(Ok(()), |outage| Err((self.last_action.map_or(Site::Scenario, Site::Step), Stop::unsure(outage))))
    }

    async fn arrive<D: Driver>(&self, stage: &mut Stage<'_, D>, coming: &[Place]) -> Result<(), Halt> {
        if matches!(stage.freshness, Freshness::Due) {
            stage.watchful = self.is_watched(coming);
        }
        stage.arrive().await.map_err(|stop| (Site::Scenario, stop))
    }

    /// A refused sign-in may be what a test is about. But if the very next step is an action that cannot be done, the
    /// sign-in is at fault and not that action.
    fn refused_sign_in<D: Driver>(&self, stage: &Stage<'_, D>, places: &[Place], place: Place) -> Option<Halt> {
        let previous = *places.iter().take_while(|other| **other != place).last()?;
        let is_refused = stage.is_refused && self.last_action == Some(previous);
        is_refused
            .then(|| (Site::Step(previous), Stop::fail("signing in had no effect: the sign-in form is still showing")))
    }

    /// Whether a step before the next action asks what appeared.
    fn is_watched(&self, later: &[Place]) -> bool {
        let steps = later.iter().map(|place| self.step(*place));
        self.is_attended || steps.take_while(|step| !matches!(step, Step::Act(_))).any(asks_what_appeared)
    }

    fn announce(&mut self, sentence: usize, emit: &mut dyn FnMut(Event)) {
        if sentence >= self.announced {
            self.announced = sentence + 1;
            let SentenceOutcome { line, text, .. } = &self.sentences[sentence];
            emit(Event::SentenceStarted { index: sentence, line: *line, text: text.clone() });
        }
    }

    async fn act<D: Driver>(
        &mut self,
        stage: &mut Stage<'_, D>,
        step: &Step,
        place: Place,
        is_there: bool,
    ) -> Result<(), Stop> {
        let at_ms = stage.begin_step();
        let start = stage.begin_footprint();
        let attached = self.script.readings[place.0].sentence.argument.as_ref();
        stage.prepare(step)?;
        stage.read_clipboard(&[step]).await?;
        stage.has_skipped = false;
        let done = match step {
            Step::Fixture(call) => stage.call(call, attached, self.script.secrets.len()).await,
            Step::ActAs(user) => stage.act_as(user).await,
            Step::Act(_) if is_there => {
                stage.stay();
                Ok(())
            }
            Step::Act(action) => stage.take_turn(action).await,
            Step::If { action, .. } if stage.decide(step)? => stage.take_turn(action).await,
            _ => {
                stage.has_skipped = true;
                stage.notes.remark(["the condition did not hold, so nothing was done".to_owned()]);
                Ok(())
            }
        };
        self.last_action = Some(place);
        stage.leave_footprint(place, start);
        let outcome = self.outcome(place);
        outcome.status = Status::Pass;
        stage.notes.move_to(outcome);
        stage.record_action(at_ms, outcome);
        done
    }

    async fn read<D: Driver>(
        &mut self,
        stage: &mut Stage<'_, D>,
        places: &[Place],
        time: Duration,
    ) -> Result<(), (Place, Stop)> {
        let script = Rc::clone(&self.script);
        let steps: Vec<&Step> =
            places.iter().map(|(sentence, step)| &script.readings[*sentence].steps[*step].step).collect();
        let at_ms = stage.begin_step();
        stage.begin_footprint();
        let (readings, stop) = stage.read(&steps, time).await;
        places[..readings.len()].iter().for_each(|place| stage.leave_footprint(*place, None));
        let duration_ms = stage.recorder.elapsed_ms() - at_ms;
        let has_page = stop.as_ref().is_none_or(|stop| stop.0.has_page);
        let frames = if has_page { stage.record_checks(&steps[..readings.len()]).await } else { Vec::new() };
        for (place, frame) in places.iter().zip(frames) {
            let outcome = self.outcome(*place);
            (outcome.after, outcome.at_ms, outcome.duration_ms) = (frame, Some(at_ms), Some(duration_ms));
        }
        let reached = places[readings.len().saturating_sub(1)];
        for (place, reading) in places.iter().zip(readings) {
            let outcome = self.outcome(*place);
            outcome.status = Status::Pass;
            outcome.expected = Some(reading.finding.expected).filter(|text| !text.is_empty());
            outcome.observed = Some(reading.finding.observed).filter(|text| !text.is_empty());
            outcome.remarks = reading.remarks;
            if stop.is_none() || *place != reached {
                self.pass(*place, &stage.view);
            }
        }
        // What goes wrong while a check waits was set off by the action before it.
        stage.notes.move_incidents_to(self.outcome(self.last_action.unwrap_or(reached)));
        stage.record_log(self.outcome(self.last_action.unwrap_or(reached)));
        stage.notes.move_to(self.outcome(reached));
        if stop.is_none() && steps.iter().any(|step| matches!(step, Step::Expect { .. })) {
            stage.guess = None;
        }
        stop.map_or(Ok(()), |stop| Err((reached, stop)))
    }

    /// A sentence is contradicted by any of its checks, even one that follows a check which could not be decided.
    async fn look_past<D: Driver>(
        &mut self,
        stage: &mut Stage<'_, D>,
        together: &[Place],
        undecided: Place,
    ) -> Result<(), Halt> {
        let script = Rc::clone(&self.script);
        for place in together.iter().filter(|place| place.0 == undecided.0 && place.1 > undecided.1) {
            let step = &script.readings[place.0].steps[place.1].step;
            if !step.is_check() {
                break;
            }
            if let (_, Some(stop)) = stage.read(&[step], Duration::ZERO).await
                && stop.0.verdict == Verdict::Fail
            {
                self.outcome(undecided).status = Status::Inconclusive;
                return Err((Site::Step(*place), stop));
            }
        }
        Ok(())
    }

    /// Lets a ruling settle a claim that no check has decided. Otherwise `stop` stands.
    async fn consult<D: Driver>(
        &mut self,
        stage: &mut Stage<'_, D>,
        place: Place,
        stop: Stop,
        seen: &View,
    ) -> Result<(), Halt> {
        let script = Rc::clone(&self.script);
        let (reading, halt) = (&script.readings[place.0], |stop| (Site::Step(place), stop));
        let step = &reading.steps[place.1].step;
        let is_for_judge = matches!(step, Step::Judge { .. });
        let Some((subject, claim)) = claim_of(step).filter(|_| is_for_judge || stop.0.truth == Some(Truth::Unknown))
        else {
            return Err(halt(stop));
        };
        let question = match stage.question(subject, claim, seen).await {
            Ok(question) => question,
            Err(trouble) => return Err(halt(if is_for_judge { trouble } else { stop })),
        };
        self.settle(place, question, stop, &stage.settings.judges, &stage.view)
    }

    fn settle(
        &mut self,
        place: Place,
        question: Question,
        undecided: Stop,
        judges: &Judges,
        view: &Rc<View>,
    ) -> Result<(), Halt> {
        self.asked = Some((self.done.len(), question.clone(), undecided.clone()));
        let rulings = &self.script.readings[place.0].rulings;
        let (quotation, remark) =
            question.settle(rulings, judges, undecided).map_err(|stop| (Site::Step(place), stop))?;
        let outcome = self.outcome(place);
        (outcome.status, outcome.judged, outcome.observed) = (Status::Pass, true, Some(quotation));
        outcome.remarks.push(remark);
        self.pass(place, view);
        Ok(())
    }
}
