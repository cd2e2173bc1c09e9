//! One scenario in one session. A [`Trial`] stops where the scenario cannot go on, and can then be given more steps.

mod stepping;

use std::rc::Rc;
use std::time::{Duration, Instant};

use sayso_core::driver::{Driver, Sessions};
use sayso_core::outcome::{Event, ScenarioOutcome, StepOutcome, Verdict};
use sayso_core::script::Script;
use sayso_core::secret::Secret;
use sayso_core::step::{Law, Value};
use sayso_oracle::{Finding, Oracle, View};

use crate::judges::Judges;
use crate::scenario::{Halt, Place, Run, Site};
use crate::settings::Settings;
use crate::stage::Stage;
use crate::stop::{Grounds, Stop};
use crate::trail::{Footprint, Trail};
use crate::{conclusion, evidence};

/// A page that hangs must not hold up the report.
const EVIDENCE_PATIENCE: Duration = Duration::from_secs(15);

pub struct Trial<'a, D> {
    run: Run,
    stage: Stage<'a, D>,
    /// Only a scenario that has been run to its end has none.
    halt: Option<Halt>,
    is_held: bool,
    started: Instant,
    /// The time that its steps have taken, which leaves out a model's or an agent's.
    spent: Duration,
}

impl<'a, D: Driver> Trial<'a, D> {
    /// Opens a session. If the browser does not start, the outcome says so.
    pub async fn open(
        sessions: &mut impl Sessions<Driver = D>,
        script: Script,
        settings: &'a Settings,
    ) -> Result<Self, Box<ScenarioOutcome>> {
        let (run, started) = (Run::new(script), Instant::now());
        let opened = settings.interrupt.unless_raised(sessions.open()).await;
        match opened.map_err(Stop::unsure).and_then(|opened| Ok(opened?)) {
            Ok(driver) => {
                let stage = Stage::new(driver, &run.script, settings);
                Ok(Self { run, stage, halt: Some(not_run()), is_held: false, started, spent: Duration::ZERO })
            }
            Err(stop) => {
                let outcome = without_session(&run, stop, settings);
                Err(Box::new(ScenarioOutcome { duration_ms: crate::milliseconds_since(started), ..outcome }))
            }
        }
    }

    /// From now on the page is watched for what comes and goes, and its timers stand still while the trial is halted.
    pub fn attend(&mut self) {
        self.run.is_attended = true;
    }

    /// Carries out the steps that have not been, up to the first that does not pass or the first open sentence.
    pub async fn proceed(&mut self, emit: &mut dyn FnMut(Event)) {
        self.hold(false).await;
        let (settings, began) = (self.stage.settings, Instant::now());
        let left = settings.timeout.map_or(Duration::MAX, |timeout| timeout.saturating_sub(self.spent));
        let steps = tokio::time::timeout(left, self.run.proceed(&mut self.stage, emit));
        let halt = match settings.interrupt.unless_raised(steps).await {
            Ok(Ok(done)) => done.err(),
            Ok(Err(_)) => Some((self.run.site(), timed_out(settings.timeout.unwrap_or_default()))),
            Err(reason) => Some((self.run.site(), Stop::unsure(reason).without_page())),
        };
        if self.run.is_attended && matches!(halt, Some((Site::OpenSentence(_), _))) {
            self.await_content().await;
        }
        self.spent += began.elapsed();
        self.halt = halt.map(|(site, stop)| (site, self.stage.attribute(stop)));
        self.hold(self.run.is_attended && self.halt.is_some()).await;
    }

    /// A page that a script fades in is blank at first. A step would wait for its target, but its author sees it once.
    async fn await_content(&mut self) {
        const FADING_IN: Duration = Duration::from_secs(2);
        let began = Instant::now();
        while self.stage.view.is_blank() && began.elapsed() < FADING_IN && self.stage.pause().await.is_ok() {}
    }

    /// Stops or restarts the page's long timers. Going on restarts them.
    pub async fn hold(&mut self, held: bool) {
        if std::mem::replace(&mut self.is_held, held) != held {
            // A browser that has broken down says so again at the next step.
            let _ = self.stage.driver.hold(held).await;
        }
    }

    /// Where and why the trial stands; nothing once it has passed.
    pub fn halt(&self) -> Option<(Site, &Grounds)> {
        self.halt.as_ref().map(|(site, stop)| (*site, &*stop.0))
    }

    /// Replaces the steps that are still to come. `script` must start with those that have been carried out.
    pub fn revise(&mut self, script: Script) {
        self.run.revise(script, &mut self.stage);
        self.halt = Some(not_run());
    }

    /// Takes the next steps as done: they spell out what a recipe did before it stopped.
    pub fn take_as_done(&mut self, count: usize) {
        self.run.take_as_done(count, &self.stage.view);
    }

    /// Ends the trial as inconclusive where it is halted.
    pub fn give_up(&mut self, message: &str, help: &str) {
        let (site, Stop(earlier)) = self.halt.take().unwrap_or_else(not_run);
        let mut stop = Stop::unsure(message).with_help(help);
        (stop.0.expected, stop.0.observed) = (earlier.expected, earlier.observed);
        self.halt = Some((site, stop));
    }

    /// Ends the trial at an action that was carried out and changed nothing.
    pub fn blame(&mut self, place: Place, verdict: Verdict, message: &str) {
        let stop = if verdict == Verdict::Fail { Stop::fail(message) } else { Stop::unsure(message) };
        self.halt = Some((Site::Step(place), self.stage.attribute(stop)));
    }

    pub fn script(&self) -> &Script {
        &self.run.script
    }

    pub fn judges(&self) -> &Judges {
        &self.stage.settings.judges
    }

    pub fn step_outcome(&self, (sentence, step): Place) -> Option<&StepOutcome> {
        self.run.sentences.get(sentence)?.steps.get(step)
    }

    pub fn view(&self) -> &Rc<View> {
        &self.stage.view
    }

    /// The page as it was seen since the latest action, oldest first.
    pub fn glimpses(&self) -> &[Rc<View>] {
        &self.stage.memory.glimpses
    }

    pub fn oracle(&self) -> Oracle<'_> {
        self.stage.oracle()
    }

    /// From now on, what each step sees and does is kept. Each user signs in anew, so that the trail shows how.
    pub fn keep_trail(&mut self) {
        self.stage.trail = Some(Trail::default());
    }

    pub fn trail(&self) -> &[Footprint] {
        self.stage.trail.as_ref().map_or(&[], |trail| &trail.footprints)
    }

    /// What `verify` would come to on the page as it is, with no time to come right.
    pub fn verify(&self, law: Law, subject: Option<&Value>) -> Finding {
        self.stage.verify(law, subject)
    }

    /// All that is known to be secret by now.
    pub fn secrets(&self) -> &[Secret] {
        &self.stage.secrets
    }

    /// The final verdict, after which the scenario's data is gone.
    pub async fn outcome(&mut self) -> ScenarioOutcome {
        let outcome = self.standing().await;
        self.tear_down(outcome).await
    }

    /// Undoes the scenario's set-up. If that fails, a pass becomes inconclusive, and any other verdict tells of it.
    pub async fn tear_down(&mut self, mut outcome: ScenarioOutcome) -> ScenarioOutcome {
        let mishaps = self.stage.scope.tear_down(outcome.verdict, &self.stage.secrets).await;
        let Some((first, others)) = mishaps.split_first() else { return outcome };
        let told = if outcome.cause.is_some() { mishaps } else { others };
        if outcome.cause.is_none() {
            let stop =
                Stop::of_setup(first.clone()).with_help("every check held, but the data may have been left behind");
            self.halt = Some((Site::Scenario, stop));
            let ScenarioOutcome { verdict, cause, .. } = conclusion::outcome(&self.run, self.halt.clone());
            (outcome.verdict, outcome.cause) = (verdict, cause);
        }
        if let Some(cause) = &mut outcome.cause {
            let lines =
                cause.help.take().into_iter().chain(told.iter().map(|mishap| format!("also, {}", mishap.message)));
            cause.help = Some(lines.collect::<Vec<_>>().join("; "));
        }
        outcome
    }

    /// The verdict as things stand, with its evidence. It must go through [`Self::tear_down`] before it is reported.
    pub async fn standing(&mut self) -> ScenarioOutcome {
        let mut outcome = conclusion::outcome(&self.run, self.halt.clone());
        let has_page = self.halt().is_none_or(|(_, why)| why.has_page);
        let gathering = async {
            if let Some(cause) = outcome.cause.as_mut().filter(|_| has_page) {
                cause.outline =
                    (outcome.verdict == Verdict::Inconclusive).then(|| sayso_oracle::outline(&self.stage.view));
                cause.screenshot = evidence::screenshot(&mut self.stage, &self.run.script, cause.line).await;
            }
        };
        let is_answering = tokio::time::timeout(EVIDENCE_PATIENCE, gathering).await.is_ok();
        self.stage.finish_recording(&mut outcome, has_page && is_answering).await;
        outcome.duration_ms = crate::milliseconds_since(self.started);
        evidence::redact(&mut outcome, &self.stage.secrets, self.run.script.secrets.len());
        outcome
    }

    /// A trial that is abandoned without a verdict is still torn down.
    pub async fn close(mut self) {
        self.stage.scope.tear_down(Verdict::Inconclusive, &self.stage.secrets).await;
        self.stage.cast.dismiss().await;
        self.stage.driver.close().await;
    }
}

/// The outcome of a scenario that is not started, for a reason.
pub fn unstarted(script: Script, settings: &Settings, reason: &str) -> ScenarioOutcome {
    ScenarioOutcome { not_run: true, ..without_session(&Run::new(script), Stop::unsure(reason), settings) }
}

fn without_session(run: &Run, stop: Stop, settings: &Settings) -> ScenarioOutcome {
    let mut outcome = conclusion::outcome(run, Some((Site::Scenario, stop)));
    evidence::redact(&mut outcome, &evidence::secrets(&run.script, settings), run.script.secrets.len());
    outcome
}

fn not_run() -> Halt {
    (Site::Scenario, Stop::unsure("the scenario was not run to its end"))
}

fn timed_out(timeout: Duration) -> Stop {
    Stop::unsure(format!("the scenario did not end within {} s", timeout.as_secs_f64()))
        .with_help("if it needs longer, raise `--timeout`")
}
