//! A scenario that is being run and written at once. Whoever proposes the steps, the [`Workbench`] validates them, tries
//! them on the page, and decides which may be taken back.

use std::rc::Rc;

use sayso_compile::Plan;
use sayso_compile::proposal::{Draft, is_kept};
use sayso_core::driver::{Driver, Sessions};
use sayso_core::outcome::{Event, ScenarioOutcome, Verdict};
use sayso_core::scenario::Span;
use sayso_core::script::Open;
use sayso_core::step::{self, Action, Check, Part, Set, Step, Value};
use sayso_oracle::{Lens, Trouble, Truth, without_figures};
use sayso_runner::{Place, Settings, Site, Trial};

use crate::planner::Directions;
use crate::{effect, page};

pub struct Workbench<'a, D> {
    pub(crate) trial: Trial<'a, D>,
    pub(crate) draft: Draft,
    emit: Box<dyn FnMut(Event) + 'a>,
    /// A check that was taken back undecided, which the next ones must match in strength.
    pub(crate) undecided: Option<Step>,
    pub(crate) directions: Option<Directions<'a>>,
}

/// What came of a proposed action.
#[derive(Debug)]
pub enum Acted {
    Done,
    /// It was carried out, and the page is as it was.
    NoEffect,
    /// It was not tried.
    Refused(String),
    /// It could not be done. The trial is halted there until it is [taken back](Workbench::take_back).
    Stopped(Verdict, String),
    /// The browser or the app broke down.
    Broken,
}

/// What came of proposed checks.
#[derive(Debug)]
pub enum Checked {
    Held,
    /// None was tried.
    Refused(String),
    /// The subject of this one could not be read. It was taken back with those after it; those before it stand.
    Undecided(Box<Step>, String),
    /// The trial is halted at one of them, which stays in the plan.
    Stopped,
}

pub(crate) fn explain(open: &Open) -> String {
    format!("{}; {}", open.reason, open.help)
}

impl<'a, D: Driver> Workbench<'a, D> {
    pub async fn open(
        sessions: &mut impl Sessions<Driver = D>,
        draft: Draft,
        settings: &'a Settings,
        emit: impl FnMut(Event) + 'a,
    ) -> Result<Self, Box<ScenarioOutcome>> {
        let mut trial = Trial::open(sessions, draft.script(), settings).await?;
        trial.attend();
        Ok(Self { trial, draft, emit: Box::new(emit), undecided: None, directions: None })
    }

    pub fn trial(&self) -> &Trial<'a, D> {
        &self.trial
    }

    pub fn draft(&self) -> &Draft {
        &self.draft
    }

    /// Carries out the steps that there are, up to the next open sentence.
    pub async fn advance(&mut self) {
        self.trial.revise(self.draft.script());
        self.proceed().await;
    }

    pub(crate) async fn proceed(&mut self) {
        self.trial.proceed(&mut self.emit).await;
    }

    /// The sentence at which the trial waits for steps, if proposals may fill it.
    pub fn open_sentence(&mut self) -> Option<usize> {
        match self.trial.halt() {
            Some((Site::OpenSentence(at), _)) => self.draft.reopen(at).then_some(at),
            _ => None,
        }
    }

    /// Lets proposals replace what the grammar makes of a sentence that has not been reached.
    pub fn take_over(&mut self, at: usize) -> bool {
        self.draft.reopen(at)
    }

    /// An outline of the page, without secrets. `masked` also leaves out the values that a check might test.
    pub fn page(&self, focus: &str, masked: bool, room: usize) -> String {
        let glimpses = self.trial.glimpses().iter().map(AsRef::as_ref);
        page::describe(self.trial.view(), glimpses, self.trial.secrets(), Lens { focus, masked, room })
    }

    /// The text without any secret that is known by now.
    pub fn conceal(&self, text: &str) -> String {
        let on_page = sayso_core::secret::suspects(self.trial.view().words());
        page::conceal(text, &[self.trial.secrets(), &on_page].concat())
    }

    /// A page could talk a model into posting a password as a comment.
    fn misplaces_password(&self, step: &Step) -> bool {
        let (Step::Act(action) | Step::If { action, .. }) = step else { return false };
        let oracle = self.trial.oracle();
        match action {
            Action::Fill { field, value: Value::Password(_) }
            | Action::Type { field: Some(field), value: Value::Password(_) } => {
                !oracle.target(field).is_ok_and(|target| target.is_password)
            }
            Action::Type { field: None, value: Value::Password(_) } => {
                !oracle.focused_textbox().is_some_and(|target| target.is_password)
            }
            _ => false,
        }
    }

    /// Tries an action or a wait for the words of the open sentence `at`.
    pub async fn act(&mut self, at: usize, step: &Step, words: Span) -> Acted {
        if !matches!(step, Step::Act(_) | Step::If { .. } | Step::Wait { .. }) {
            return Acted::Refused("this is not an action".into());
        }
        if self.undecided.is_some() {
            return Acted::Refused("the undecided check must be aimed again first".into());
        }
        if self.misplaces_password(step) {
            return Acted::Refused(
                "a password goes only into a password field, and this page has none of that name".into(),
            );
        }
        if let Err(open) = self.draft.add(at, std::slice::from_ref(step), words) {
            return Acted::Refused(explain(&open));
        }
        let before = Rc::clone(self.trial.view());
        let is_due = matches!(step, Step::Act(action) if effect::is_due(action, &self.trial.oracle(), &before));
        self.advance().await;
        let is_unchanged = || {
            self.trial.glimpses().iter().chain([self.trial.view()]).all(|view| view.looks_the_same_as(&before))
                && self.trial.view().is_styled_as(&before)
        };
        match self.trial.halt() {
            Some((Site::OpenSentence(_), _)) if is_due && is_unchanged() => Acted::NoEffect,
            Some((Site::OpenSentence(_), _)) => Acted::Done,
            Some((Site::Step(place), why)) if why.has_page => {
                // A refused sign-in before it may be the proposer's own mistake.
                let verdict = if place == self.latest(at) { why.verdict } else { Verdict::Inconclusive };
                let observed = why.observed.as_ref().map(|observed| format!(": {observed}")).unwrap_or_default();
                Acted::Stopped(verdict, format!("{}{observed}", why.message))
            }
            _ => Acted::Broken,
        }
    }

    /// The place of the sentence's latest step.
    pub(crate) fn latest(&self, at: usize) -> Place {
        (at, self.draft.steps(at).len().saturating_sub(1))
    }

    /// Takes back the action at which the trial is halted. What a recipe did before it stopped stays, step by step.
    pub async fn take_back(&mut self, at: usize) {
        let Some(stopped) = self.draft.steps(at).pop() else { return };
        let place = self.latest(at);
        let expansion = self.trial.step_outcome(place).map(|outcome| outcome.expansion.clone()).unwrap_or_default();
        let done: Vec<Step> = expansion.iter().filter_map(|line| step::parse(line).ok()).collect();
        self.draft.truncate(at, place.1);
        let count = if self.draft.add(at, &done, stopped.words).is_ok() { done.len() } else { 0 };
        self.trial.revise(self.draft.script());
        self.trial.take_as_done(count);
        self.proceed().await;
    }

    /// Ends the trial at the sentence's latest step, an action that had no effect.
    pub fn blame(&mut self, at: usize, verdict: Verdict) {
        self.trial.blame(self.latest(at), verdict, "the action had no effect");
    }

    /// Sets words of the open sentence aside.
    pub fn set_aside(&mut self, at: usize, words: Span) -> Result<(), String> {
        self.draft.add(at, &[Step::Note(None)], words).map_err(|open| explain(&open))
    }

    /// Tries checks, and steps that note values, for the words of the open sentence `at`. With `is_whole`, they and the
    /// earlier checks of these words must test all that the words say.
    pub async fn check(&mut self, at: usize, steps: &[Step], words: Span, is_whole: bool) -> Checked {
        let reads =
            |step: &Step| step.is_check() || matches!(step, Step::Require(_) | Step::Let { .. } | Step::Mark(_));
        if let Some(step) = steps.iter().find(|step| !reads(step)) {
            return Checked::Refused(format!("`{step}` is not a check"));
        }
        if let Some(old) = self.undecided.as_ref().filter(|old| !is_kept(old, steps)) {
            return Checked::Refused(format!(
                "this demands less than `{old}`; change its subject, and keep its comparison and expected value"
            ));
        }
        let before = self.draft.steps(at).len();
        let added = self.draft.add(at, steps, words);
        if let Err(open) = added.and_then(|()| if is_whole { self.draft.check_latest_claim(at) } else { Ok(()) }) {
            self.draft.truncate(at, before);
            return Checked::Refused(explain(&open));
        }
        self.undecided = None;
        self.resume(at).await
    }

    /// Goes on with the checks of the open sentence, as after a ruling.
    pub(crate) async fn resume(&mut self, at: usize) -> Checked {
        self.advance().await;
        let (index, why) = match self.trial.halt() {
            Some((Site::Step((sentence, index)), why)) if sentence == at && why.has_page => (index, why),
            Some((Site::OpenSentence(_), _)) => {
                self.draft.keep(at);
                return Checked::Held;
            }
            _ => return Checked::Stopped,
        };
        let step = self.trial.script().readings[at].steps[index].step.clone();
        let is_unread = match why.truth {
            Some(Truth::False) => matches!(step, Step::Let { .. }) || self.lacks_value(&step),
            Some(_) => why.question.is_none(),
            None => matches!(step, Step::Judge { .. }) && why.verdict != Verdict::Fail && why.question.is_none(),
        };
        if !is_unread {
            self.draft.keep(at);
            return Checked::Stopped;
        }
        let reason = without_figures(why.observed.as_ref().unwrap_or(&why.message));
        self.leave_undecided(at, index).await;
        Checked::Undecided(Box::new(step), reason)
    }

    /// Takes back the sentence's steps from the one at `index`, which could not be decided.
    pub(crate) async fn leave_undecided(&mut self, at: usize, index: usize) {
        let step = self.draft.steps(at).into_iter().nth(index).map(|cited| cited.step);
        self.undecided = step.filter(|step| matches!(step, Step::Expect { .. } | Step::Require(_)));
        self.draft.truncate(at, index);
        self.advance().await;
    }

    /// Whether the step reads a label or an amount from things that are there and have none, so that nothing was compared.
    fn lacks_value(&self, step: &Step) -> bool {
        let oracle = self.trial.oracle();
        let is_there = |part: Part| match part {
            Part::Set(set) if *set != Set::It => oracle.check(&Check::Visible(set.clone())).truth == Truth::True,
            _ => true,
        };
        let is_unreadable = |part: Part| match part {
            Part::Value(value) => {
                matches!(oracle.value(value), Err(Trouble::Missing(_))) && part.all().into_iter().all(is_there)
            }
            _ => false,
        };
        step.parts().into_iter().any(is_unreadable)
    }

    /// Runs the undecided check once more, and lets its verdict stand. It is saved, so no later run tries a weaker one.
    pub async fn insist(&mut self, at: usize, words: Span) {
        if let Some(step) = self.undecided.take()
            && self.draft.add(at, &[step], words).is_ok()
        {
            self.advance().await;
            self.draft.keep(at);
        }
    }

    /// The step that the trial is halted at will be saved, so that the next run comes to the same verdict.
    pub fn keep(&mut self, at: usize) {
        self.draft.keep(at);
    }

    /// Closes the open sentence if its steps carry out all of it. The trial does not go on by itself.
    pub fn finish(&mut self, at: usize) -> Result<(), String> {
        match &self.undecided {
            Some(step) => Err(format!("`{step}` is still undecided; aim it again")),
            None => self.draft.finish(at).map_err(|open| explain(&open)),
        }
    }

    pub async fn outcome(&mut self) -> ScenarioOutcome {
        self.trial.outcome().await
    }

    /// Ends the session, and gives the plan if it has changed.
    pub async fn close(self) -> Option<Plan> {
        self.trial.close().await;
        self.draft.changed_plan()
    }
}
