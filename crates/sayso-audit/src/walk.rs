//! One run of a scenario, taken from [`Moment`] to moment: before each action, before each group of checks, and at
//! the end. Runs of one script have the same moments for as far as they get.

use std::rc::Rc;

use sayso_browser::{Alteration, Browser, Catch, Session, Trap};
use sayso_core::outcome::{Event, ScenarioOutcome};
use sayso_core::script::Script;
use sayso_core::snapshot::{Handle, flag};
use sayso_core::step::{Action, Gesture, Step};
use sayso_oracle::View;
use sayso_runner::{Place, Settings, Trial};

use crate::fault::Fault;

pub(crate) struct Moment {
    pub view: Rc<View>,
    /// The steps that led here, and those that come next.
    pub last: Vec<Place>,
    pub next: Vec<Place>,
    /// What a trap on the last step caught.
    pub catch: Catch,
}

pub(crate) struct Walk<'a> {
    pub trial: Trial<'a, Session>,
    pub script: &'a Script,
    /// The present one is the last.
    pub moments: Vec<Moment>,
}

pub(crate) fn step_at(script: &Script, (sentence, step): Place) -> &Step {
    &script.readings[sentence].steps[step].step
}

/// The action among some steps. One that takes another user's session is none of the app's doing.
pub(crate) fn action_of<'a>(script: &'a Script, places: &[Place]) -> Option<(Place, &'a Action)> {
    let place = *places.first()?;
    match step_at(script, place) {
        step @ (Step::Act(action) | Step::If { action, .. }) if step.user().is_none() => Some((place, action)),
        _ => None,
    }
}

impl Moment {
    pub fn has_written(&self) -> bool {
        self.catch.requests.iter().any(|request| request.is_write)
    }

    /// Whether the next steps only read the page.
    pub fn is_before_reading(&self, script: &Script) -> bool {
        let reads = |step: &Step| matches!(step, Step::Wait { .. }) || !step.is_deed();
        self.next.first().map(|place| step_at(script, *place)).is_some_and(reads)
    }

    /// The same, or the next step only scrolls, points or waits.
    pub fn is_before_looking(&self, script: &Script) -> bool {
        let looks = |(_, action): (Place, &Action)| {
            matches!(
                action,
                Action::Gesture(Gesture::ScrollTo | Gesture::Hover, _) | Action::Scroll { .. } | Action::Pause(_)
            )
        };
        self.is_before_reading(script) || action_of(script, &self.next).is_some_and(looks)
    }

    /// Whether the next steps are checks that need no judge.
    pub fn is_before_checks(&self, script: &Script) -> bool {
        self.next.iter().any(|place| matches!(step_at(script, *place), Step::Expect { .. } | Step::Wait { .. }))
    }

    /// The sentence that ends here.
    pub fn ended(&self) -> Option<usize> {
        let (sentence, _) = *self.last.last()?;
        self.next.first().is_none_or(|(next, _)| *next > sentence).then_some(sentence)
    }
}

impl<'a> Walk<'a> {
    /// Goes to the first moment.
    pub async fn begin(
        browser: &mut Browser,
        script: &'a Script,
        settings: &'a Settings,
        emit: &mut dyn FnMut(Event),
    ) -> Result<Self, Box<ScenarioOutcome>> {
        let mut trial = Trial::open(browser, script.clone(), settings).await?;
        let next = trial.step(emit).await;
        let first = Moment { view: Rc::clone(trial.view()), last: Vec::new(), next, catch: Catch::default() };
        Ok(Self { trial, script, moments: vec![first] })
    }

    pub fn index(&self) -> usize {
        self.moments.len() - 1
    }

    pub fn now(&self) -> &Moment {
        &self.moments[self.index()]
    }

    pub fn is_over(&self) -> bool {
        self.now().next.is_empty()
    }

    /// Whether it has ended without a pass.
    pub fn has_stopped(&self) -> bool {
        self.is_over() && self.trial.halt().is_some()
    }

    /// Goes to the next moment. The trap is set only if that takes an action.
    pub async fn advance(&mut self, trap: Option<Trap>, emit: &mut dyn FnMut(Event)) {
        let last = self.now().next.clone();
        if let Some(trap) = trap.filter(|_| action_of(self.script, &last).is_some()) {
            // A browser that has broken down says so again at the step.
            let _ = self.trial.driver().set_trap(trap).await;
        }
        let next = self.trial.step(emit).await;
        let catch = self.trial.driver().lift_trap();
        self.moments.push(Moment { view: Rc::clone(self.trial.view()), last, next, catch });
    }

    /// Gives the page the time that the coming checks would give it, and says whether they hold.
    pub async fn get_ready(&mut self) -> bool {
        let is_ready = self.now().is_before_checks(self.script) && self.trial.rehearse(true).await.is_ok();
        self.note_view();
        is_ready
    }

    pub fn note_view(&mut self) {
        let index = self.index();
        self.moments[index].view = Rc::clone(self.trial.view());
    }

    /// Alters the page, and says whether it now shows the fault. The page is taken to have had it since the action.
    pub async fn alter(&mut self, fault: &Fault, alterations: &[Alteration]) -> bool {
        let read = |trial: &Trial<Session>| fault.witness.as_ref().map(|value| trial.oracle().value(value).ok());
        let (sound, witnessed) = (Rc::clone(self.trial.view()), read(&self.trial));
        let glimpses = self.trial.glimpses().iter().map(|glimpse| Rc::new(without(glimpse, alterations))).collect();
        matches!(self.trial.driver().alter(alterations).await, Ok(true))
            && self.trial.look_again(glimpses).await.is_ok()
            && (witnessed.is_none() || read(&self.trial) != witnessed)
            && (matches!(alterations, [Alteration::Flip(..)]) || !self.trial.view().looks_the_same_as(&sound))
    }

    /// Goes on to the end, and undoes the scenario's set-up.
    pub async fn finish(mut self, emit: &mut dyn FnMut(Event)) -> (ScenarioOutcome, Vec<Moment>) {
        while !self.is_over() {
            self.advance(None, emit).await;
        }
        let outcome = self.trial.outcome().await;
        self.trial.close().await;
        (outcome, self.moments)
    }
}

/// An earlier sight of the page, without what has since been hidden or reworded.
fn without(view: &View, alterations: &[Alteration]) -> View {
    let is_gone = |handle: Handle| {
        alterations
            .iter()
            .any(|it| matches!(it, Alteration::Hide(gone) | Alteration::Reword(gone, _) if *gone == handle))
    };
    let mut snapshot = view.snapshot().clone();
    snapshot.nodes.retain(|node| node.handle.document != 0);
    let mut gone: Vec<bool> = Vec::new();
    for node in &mut snapshot.nodes {
        let is_hidden = is_gone(node.handle) || gone.get(node.parent) == Some(&true);
        node.flags |= if is_hidden { flag::UNSEEN } else { 0 };
        gone.push(is_hidden);
    }
    View::new(snapshot, Some(view))
}
