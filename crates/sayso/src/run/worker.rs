//! Runs one case at a time in a browser of its own. The workers of a run share a [`Crew`].

use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use sayso_browser::Browser;
use sayso_core::outcome::{Event, ModelUse, ScenarioOutcome};
use sayso_core::run::About;
use sayso_core::secret::{hide, suspects};
use sayso_draft::Trace;
use sayso_explore::Manual;
use sayso_model::Client;
use sayso_project::{Baseline, Reviews, today};
use sayso_runner::Settings;
use sayso_schedule::Job;
use sayso_suite::{Reproduction, Spec};

use crate::audit::Auditor;
use crate::export::Exporter;
use crate::output::warn;
use crate::stage::Stage;

pub struct Crew {
    pub settings: Settings,
    pub stage: Stage,
    pub baseline: Baseline,
    pub trace: Trace,
    /// What people have said, and the build and environment that it must be about.
    pub reviews: (Reviews, About),
    /// Without them, no command would find the specs again.
    pub flags: Option<Reproduction>,
    pub planner: Option<Planner>,
    pub auditor: Option<Auditor>,
    pub exporter: Option<Arc<Exporter>>,
    /// The first browser that has started says what it is.
    pub browser: OnceLock<String>,
}

/// A model, what it is told of the app, and the specs whose plans it writes.
pub struct Planner {
    client: Client,
    manual: Manual,
    specs: Mutex<Vec<Spec>>,
    written: Mutex<Vec<String>>,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

pub fn now_ms() -> u64 {
    jiff::Timestamp::now().as_millisecond().unsigned_abs()
}

impl Crew {
    pub fn new(settings: Settings, stage: Stage) -> Self {
        let (baseline, trace, reviews, flags, planner, auditor, exporter, browser) = Default::default();
        Self { settings, stage, baseline, trace, reviews, flags, planner, auditor, exporter, browser }
    }

    /// The jobs of one spec then take turns, since each may write its plan.
    pub fn with_model(self, client: Client, manual: Manual, specs: Vec<Spec>, jobs: &mut [Job]) -> Self {
        jobs.iter_mut().for_each(|job| job.locks.push(format!("plan of {}", job.case.script.file)));
        Self { planner: Some(Planner { client, manual, specs: Mutex::new(specs), written: Mutex::default() }), ..self }
    }

    pub fn model_use(&self) -> Option<ModelUse> {
        let planner = self.planner.as_ref()?;
        let (usage, plans) = (planner.client.usage(), lock(&planner.written).clone());
        let duration_ms = u64::try_from(usage.time.as_millis()).unwrap_or(u64::MAX);
        let (calls, input_tokens, output_tokens) = (usage.calls, usage.input_tokens, usage.output_tokens);
        Some(ModelUse { calls, input_tokens, output_tokens, duration_ms, plans })
    }

    /// For what repeats the command line. The app's address may carry a key under any name.
    pub fn hidden(&self, text: &str) -> String {
        let mut text = text.to_owned();
        let keys = self.settings.url.query_pairs().flat_map(|(_, value)| suspects(&value));
        hide(&mut text, &self.settings.secrets);
        hide(&mut text, &keys.collect::<Vec<_>>());
        text
    }

    pub fn unstarted(&self, job: &Job, reason: &str) -> ScenarioOutcome {
        self.complete(job, sayso_runner::unstarted(job.case.script.clone(), &self.settings, reason), self.settings.seed)
    }

    /// Adds what the runner does not know.
    fn complete(&self, job: &Job, mut outcome: ScenarioOutcome, seed: u64) -> ScenarioOutcome {
        (outcome.index, outcome.key, outcome.name) = (job.case.index, job.case.key.clone(), self.hidden(&outcome.name));
        outcome.command = self.flags.as_ref().map(|flags| flags.command(&outcome, seed, |word| self.hidden(word)));
        self.trace.mark(&mut outcome);
        outcome.waiver = self.baseline.waiver(&outcome, today());
        self.reviews.0.mark(&mut outcome, &self.reviews.1);
        if let Some(auditor) = &self.auditor {
            auditor.complete(&mut outcome, |text| self.hidden(text));
        }
        outcome
    }
}

pub struct Worker {
    crew: Arc<Crew>,
    settings: Settings,
    browser: Browser,
}

impl Worker {
    pub fn new(crew: Arc<Crew>, worker: usize, has_many_jobs: bool) -> Self {
        let browser = if has_many_jobs || crew.auditor.is_some() {
            crew.stage.browser().expecting_many()
        } else {
            crew.stage.browser()
        };
        Self { settings: Settings { worker, ..crew.settings.clone() }, browser, crew }
    }
}

impl sayso_schedule::Worker for Worker {
    async fn attempt(&mut self, job: &Job, retry: u32, emit: &mut dyn FnMut(Event)) -> ScenarioOutcome {
        // A "unique" name of an earlier attempt may be taken by now.
        self.settings.seed = self.crew.settings.seed.wrapping_add(retry.into());
        self.settings.now = self.crew.stage.now();
        let (Self { crew, settings, browser }, case, started_ms) = (self, &job.case, Some(now_ms()));
        let outcome = match (&crew.planner, crew.auditor.as_ref().map(Auditor::take_turn)) {
            (_, Some(Some(limits))) => sayso_audit::audit(browser, &case.script, settings, limits, emit).await,
            (_, Some(None)) => return crew.unstarted(job, "the time ran out"),
            (None, None) if let Some(exporter) = &crew.exporter => {
                exporter.attempt(browser, case, settings, emit).await
            }
            (None, None) => sayso_runner::run_one(browser, case.script.clone(), settings, emit).await,
            (Some(Planner { client, manual, specs, written }), None) => {
                let draft = lock(specs)[case.spec].draft(case.scenario);
                let directions = |goals: &str| manual.directions(goals);
                let (outcome, plan) = sayso_author::run(browser, draft, settings, client, &directions, emit).await;
                match plan.map(|plan| lock(specs)[case.spec].save(plan).map(|path| path.display().to_string())) {
                    Some(Ok(path)) if !lock(written).contains(&path) => lock(written).push(path),
                    Some(Err(error)) => warn(&format!("{}: {}", error.file, error.message)),
                    _ => {}
                }
                outcome
            }
        };
        if let Some(version) = browser.version() {
            crew.browser.get_or_init(|| version);
        }
        crew.complete(job, ScenarioOutcome { started_ms, ..outcome }, settings.seed)
    }

    async fn retire(self) {
        self.browser.close().await;
    }
}
