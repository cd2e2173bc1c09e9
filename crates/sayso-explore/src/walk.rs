//! One browser session, in which steps are taken one after another. A [`Walk`] is a trial whose script keeps growing.

use std::rc::Rc;
use std::sync::atomic::Ordering::Relaxed;

use sayso_core::driver::{Driver, Guard, Sessions};
use sayso_core::outcome::{ScenarioOutcome, Status, Verdict};
use sayso_core::scenario::{Sentence, Span};
use sayso_core::script::{Author, CitedStep, Reading, Script};
use sayso_core::snapshot::Handle;
use sayso_core::step::{Filter, Name, Set, Step, Value};
use sayso_oracle::View;
use sayso_runner::{Settings, Site, Trial};

pub(crate) struct Walk<'a, D> {
    pub trial: Trial<'a, D>,
    /// The name and the text of each value that was made up.
    pub made: Vec<(String, String)>,
    pub length: usize,
    /// Why a step was not carried out.
    pub refused: Option<String>,
}

fn reading(text: String, step: Step) -> Reading {
    let steps = vec![CitedStep { step, words: Span::default(), author: Author::Exploration }];
    Reading { sentence: Sentence { text, ..Sentence::default() }, steps, ..Reading::default() }
}

/// Opens a trial and carries out its first sentence. Only a sign-in may write through the guard.
async fn begin<'a, S: Sessions>(
    sessions: &mut S,
    mut script: Script,
    settings: &'a Settings,
    guard: &Guard,
) -> Result<Trial<'a, S::Driver>, Box<ScenarioOutcome>> {
    script.readings.iter_mut().skip(1).for_each(|reading| reading.steps.clear());
    guard.is_lifted.store(matches!(script.steps().next(), Some(Step::ActAs(_))), Relaxed);
    let mut trial = Trial::open(sessions, script, settings).await;
    if let Ok(trial) = &mut trial {
        trial.proceed(&mut |_| {}).await;
    }
    guard.is_lifted.store(false, Relaxed);
    trial
}

/// Runs a script to its verdict in a fresh session.
pub(crate) async fn replay(
    sessions: &mut impl Sessions,
    script: Script,
    settings: &Settings,
    guard: &Guard,
) -> ScenarioOutcome {
    let is_signing_in = matches!(script.steps().next(), Some(Step::ActAs(_)));
    let opened = match is_signing_in {
        true => begin(sessions, script.clone(), settings, guard).await,
        false => Trial::open(sessions, script.clone(), settings).await,
    };
    let mut trial = match opened {
        Ok(trial) => trial,
        Err(outcome) => return *outcome,
    };
    if !matches!(trial.halt(), Some((Site::Step(_), _))) {
        trial.revise(script);
        trial.proceed(&mut |_| {}).await;
    }
    let outcome = trial.outcome().await;
    trial.close().await;
    outcome
}

impl<'a, D: Driver> Walk<'a, D> {
    /// Opens the first page. Walks with different numbers make up different values.
    pub async fn open(
        sessions: &mut impl Sessions<Driver = D>,
        settings: &'a Settings,
        guard: &Guard,
        user: Option<&str>,
        number: usize,
    ) -> Result<Self, String> {
        let first = user.map_or(Step::Mark("start".into()), |user| Step::ActAs(user.into()));
        let script = Script {
            name: "exploration".into(),
            readings: vec![reading(number.to_string(), first)],
            ..Script::default()
        };
        let trial = begin(sessions, script, settings, guard).await;
        let trial = trial.map_err(|outcome| outcome.cause.map(|cause| cause.message).unwrap_or_default())?;
        let walk = Self { trial, made: Vec::new(), length: 0, refused: None };
        match walk.trouble() {
            Some(trouble) => {
                walk.close().await;
                Err(trouble)
            }
            None => Ok(walk),
        }
    }

    /// Why the latest step did not pass.
    fn trouble(&self) -> Option<String> {
        let place = (self.trial.script().readings.len() - 1, 0);
        let (site, why) = self.trial.halt()?;
        let has_run = self.trial.step_outcome(place).is_some_and(|outcome| outcome.status == Status::Pass);
        (site != Site::Scenario || !has_run).then(|| match &why.help {
            Some(help) => format!("{}; {help}", why.message),
            None => why.message.clone(),
        })
    }

    /// Whether the step was carried out. One that was not is forgotten.
    pub async fn take(&mut self, step: &Step) -> bool {
        let before = self.trial.script().clone();
        let mut script = before.clone();
        script.readings.push(reading(String::new(), step.clone()));
        self.trial.revise(script);
        self.trial.proceed(&mut |_| {}).await;
        self.length += 1;
        if let Some(trouble) = self.trouble() {
            self.refused = Some(format!("could not {step}: {trouble}"));
            self.trial.revise(before);
            return false;
        }
        if let Step::Let { name, .. } = step {
            let text = self.trial.oracle().value(&Value::Noted(name.clone())).ok().and_then(|datum| datum.as_text());
            self.made.extend(text.map(|text| (name.clone(), text)));
        }
        true
    }

    pub fn view(&self) -> Rc<View> {
        Rc::clone(self.trial.view())
    }

    /// A text as a step would give it. What was made up is another text in the next session.
    pub fn value(&self, text: &str) -> Value {
        let made = self.made.iter().find(|(_, made)| made == text);
        made.map_or_else(|| Value::Text(text.into()), |(name, _)| Value::Noted(name.clone()))
    }

    pub fn naming(&self, handle: Handle) -> Option<Set> {
        self.trial.oracle().naming(handle).map(|set| self.with_made_names(set))
    }

    fn with_made_names(&self, set: Set) -> Set {
        let inner = |set: Box<Set>| Box::new(self.with_made_names(*set));
        match set {
            Set::Kind(kind, Some(Name::Exact(text))) => match self.value(&text) {
                Value::Noted(name) => Set::Kind(kind, Some(Name::Noted(name))),
                _ => Set::named(kind, text),
            },
            Set::Related(set, relation, scope) => Set::Related(inner(set), relation, inner(scope)),
            Set::Filtered(set, filter) => match *filter {
                Filter::Containing(Value::Text(text)) => set.filtered(Filter::Containing(self.value(&text))),
                filter => set.filtered(filter),
            },
            Set::Nth(ordinal, set) => Set::Nth(ordinal, inner(set)),
            set => set,
        }
    }

    /// The project's teardown is run as after a scenario that passed.
    pub async fn close(mut self) {
        self.trial.tear_down(ScenarioOutcome { verdict: Verdict::Pass, ..ScenarioOutcome::default() }).await;
        self.trial.close().await;
    }
}
