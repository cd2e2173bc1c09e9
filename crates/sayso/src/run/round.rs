//! One [`Round`] of a run: the app, the hooks, the scenarios and the reports. However it ends, the reports are written.

use std::io::{self, ErrorKind};
use std::pin::pin;
use std::sync::Arc;
use std::time::{Duration, Instant};

use sayso_core::outcome::{Event, ScenarioOutcome};
use sayso_core::run::{About, Run};
use sayso_project::{App, Project};
use sayso_report::Reporter;
use sayso_runner::{Interrupt, Settings, milliseconds_since};
use sayso_schedule::{Job, Policy};
use sayso_suite::{Case, Spec};

use super::keep;
use super::worker::{Crew, Worker, now_ms};
use crate::audit::Auditor;
use crate::exit_code::ExitCode;
use crate::export::Exporter;
use crate::model::is_ci;
use crate::output::{Output, complain, warn};
use crate::signals::Signals;
use crate::stage::Stage;

const INTERRUPTED: &str = "the run was interrupted";
const LATE: &str = "the run did not end within its global time-out";

pub struct Round {
    pub(super) project: Project,
    pub(super) about: About,
    pub(super) jobs: Vec<Job>,
    pub(super) crew: Crew,
    /// It is kept for `--last-failed`, and `sayso report --serve` can follow it.
    pub(super) is_remembered: bool,
}

/// Prints the events of a run, and collects its outcomes.
struct Audience {
    reporters: Vec<Box<dyn Reporter>>,
    outcomes: Vec<ScenarioOutcome>,
    unwritten: Option<io::Error>,
}

impl Audience {
    fn hear(&mut self, event: &Event) {
        for reporter in &mut self.reporters {
            let error = reporter.event(event).err().filter(|error| error.kind() != ErrorKind::BrokenPipe);
            self.unwritten = error.or(self.unwritten.take());
        }
    }

    fn take(&mut self, event: Event) {
        self.hear(&event);
        if let Event::ScenarioFinished(outcome) = event {
            self.outcomes.push(*outcome);
        }
    }
}

impl Round {
    /// All of some specs, with no project.
    pub fn plain(specs: &[Spec], url: url::Url) -> Self {
        let (project, stage) = (Project::default(), Stage::default());
        let cases = sayso_suite::cases(specs, &project.root, &[]);
        let jobs: Vec<Job> = cases.into_iter().map(|case| Job::new(case, Vec::new())).collect();
        let crew = Crew::new(stage.settings(url, &project), stage);
        Self { project, about: About { selected: jobs.len(), ..About::default() }, jobs, crew, is_remembered: false }
    }

    pub fn cases(&self) -> impl Iterator<Item = &Case> {
        self.jobs.iter().map(|job| &job.case)
    }

    pub fn workers(&self) -> usize {
        policy(&self.project, &self.crew.settings).workers
    }

    pub fn audited_by(self, auditor: Auditor) -> Self {
        Self { crew: Crew { auditor: Some(auditor), ..self.crew }, ..self }
    }

    pub fn exported_by(self, exporter: Arc<Exporter>) -> Self {
        Self { crew: Crew { exporter: Some(exporter), ..self.crew }, ..self }
    }

    pub fn project(&self) -> &Project {
        &self.project
    }

    /// Starts the app, unless `app` is one that an earlier round started.
    pub async fn play(self, app: &mut Option<App>, signals: &mut Signals, output: Output) -> ExitCode {
        self.play_to(app, signals, output.reporters(), |run| run.gate.into()).await
    }

    /// The same, with other reporters and another `gate`.
    pub async fn play_to(
        self,
        app: &mut Option<App>,
        signals: &mut Signals,
        reporters: Vec<Box<dyn Reporter>>,
        gate: impl FnOnce(&Run) -> ExitCode,
    ) -> ExitCode {
        let Self { project, about, jobs, crew, is_remembered } = self;
        let (crew, started_ms, started, total) = (Arc::new(crew), now_ms(), Instant::now(), jobs.len());
        let mut audience = Audience { reporters, outcomes: Vec::new(), unwritten: None };
        if is_remembered {
            audience.reporters.push(Box::new(keep::journal(&project, &crew.settings.secrets)));
        }
        keep::clear(&project);
        audience.hear(&Event::RunStarted { scenarios: total });

        let (interrupt, limit) = (&crew.settings.interrupt, project.config.run.global_timeout.map(|time| time.0));
        let mut emit = |event| audience.take(event);
        let (problems, signal) =
            supervise(work(&project, &crew, jobs, app, &mut emit), interrupt, limit, signals).await;
        let Some(mut problems) = problems else { return signal.unwrap_or(ExitCode::Interrupted) };
        problems.extend(interrupt.reason().map(String::from).filter(|reason| !problems.contains(reason)));

        let mut url = crew.settings.url.clone();
        let _ = url.set_password(None);
        let hidden = |texts: &[String]| texts.iter().map(|text| crew.hidden(text)).collect();
        let about = About {
            sayso: env!("CARGO_PKG_VERSION").into(),
            started_ms,
            url: crew.hidden(url.as_str()),
            build: about.build.as_deref().map(|build| crew.hidden(build)),
            browser: crew.browser.get().cloned(),
            emulation: crew.stage.options.emulation(),
            seed: crew.settings.seed,
            workers: policy(&project, &crew.settings).workers.min(total),
            fail_on_flaky: project.config.run.fail_on_flaky.unwrap_or_default(),
            filters: hidden(&about.filters),
            problems: hidden(&problems),
            ..about
        };
        let run =
            Run::new(about, std::mem::take(&mut audience.outcomes), milliseconds_since(started), crew.model_use());
        let (code, finished) = (signal.unwrap_or_else(|| gate(&run)), Event::RunFinished(Box::new(run)));
        audience.hear(&finished);
        if let Event::RunFinished(run) = &finished {
            audience.unwritten = keep::save(run, &project, is_remembered).err().or(audience.unwritten);
        }
        let unwritten = if code == ExitCode::Success { ExitCode::Inconclusive } else { code };
        audience.unwritten.map_or(code, |error| complain(&format!("cannot write the report: {error}"), unwritten))
    }
}

/// Raises the interrupt at a signal or at the time limit, and lets the work wind up. A second signal abandons it.
pub async fn supervise<T>(
    work: impl Future<Output = T>,
    interrupt: &Interrupt,
    limit: Option<Duration>,
    signals: &mut Signals,
) -> (Option<T>, Option<ExitCode>) {
    /// A wrapper such as `npm run` passes on the Ctrl-C that the terminal has already sent.
    const ECHO: Duration = Duration::from_secs(1);
    let (mut work, mut late) = (pin!(work), pin!(tokio::time::sleep(limit.unwrap_or_default())));
    let mut first: Option<(ExitCode, Instant)> = None;
    loop {
        tokio::select! {
            biased;
            code = signals.next() => match first {
                Some((_, at)) if at.elapsed() < ECHO => {}
                Some(_) => return (None, Some(code)),
                None => {
                    warn("stopping; interrupt again to leave without cleaning up or reporting");
                    interrupt.raise(INTERRUPTED);
                    first = Some((code, Instant::now()));
                }
            },
            done = &mut work => return (Some(done), first.map(|(code, _)| code)),
            () = &mut late, if limit.is_some() && !interrupt.is_raised() => interrupt.raise(LATE),
        }
    }
}

fn policy(project: &Project, settings: &Settings) -> Policy {
    let run = &project.config.run;
    Policy {
        workers: run.workers.map_or(1, |workers| workers.0),
        retries: run.retries.unwrap_or_default(),
        max_failures: run.max_failures.filter(|most| *most > 0),
        interrupt: settings.interrupt.clone(),
    }
}

/// Finishes every job, and returns what went wrong outside them.
async fn work(
    project: &Project,
    crew: &Arc<Crew>,
    jobs: Vec<Job>,
    app: &mut Option<App>,
    emit: &mut dyn FnMut(Event),
) -> Vec<String> {
    let Settings { url, secrets, setup, interrupt, .. } = &crew.settings;
    let mut skip = |jobs: &[Job], reason: &str| {
        jobs.iter().for_each(|job| emit(Event::ScenarioFinished(Box::new(crew.unstarted(job, reason)))));
    };
    let (manual, jobs): (Vec<Job>, Vec<Job>) = jobs.into_iter().partition(|job| crew.baseline.is_manual(&job.case.key));
    skip(&manual, "this is a manual case");
    if jobs.is_empty() || crew.auditor.as_ref().is_some_and(|auditor| !auditor.uses_browser()) {
        skip(&jobs, "no browser was used");
        return Vec::new();
    }
    if app.is_none() {
        let starting = App::start(&project.config.app, url, !is_ci(), &project.variables, secrets);
        match interrupt.unless_raised(starting).await.map_err(String::from).flatten() {
            Ok(started) => *app = started,
            Err(problem) => {
                skip(&jobs, interrupt.reason().unwrap_or("the app did not start"));
                return vec![problem];
            }
        }
    }
    let before = interrupt.unless_raised(setup.before_run()).await.map_err(String::from).flatten();
    if before.is_ok() {
        let (shared, policy) = (Arc::clone(crew), policy(project, &crew.settings));
        let has_many_jobs = jobs.len() > policy.workers;
        let hire = move |number| Worker::new(Arc::clone(&shared), number, has_many_jobs);
        let unstarted = |job: &Job, reason: &str| crew.unstarted(job, reason);
        sayso_schedule::run(jobs.into(), &policy, hire, unstarted, emit).await;
    } else {
        skip(&jobs, interrupt.reason().unwrap_or("the before_run hook failed"));
    }
    before.err().into_iter().chain(setup.after_run().await.err()).collect()
}
