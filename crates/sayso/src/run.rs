//! `sayso run`.

use std::io::{self, ErrorKind};
use std::path::PathBuf;
use std::time::Instant;

use sayso_browser::Browser;
use sayso_core::outcome::{Event, ModelUse, ScenarioOutcome};
use sayso_core::run::{About, Run, overall};
use sayso_core::script::Script;
use sayso_model::Client;
use sayso_report::Reporter;
use sayso_runner::{Settings, milliseconds_since};

use crate::cli::RunArgs;
use crate::exit_code::ExitCode;
use crate::model::secrets_of_environment;
use crate::output::{Output, complain, warn};
use crate::suite::{self, Loaded, Spec, bad_file};

pub const SCREENSHOTS: &str = ".sayso/screenshots";

pub async fn command(args: RunArgs, output: Output) -> Loaded<ExitCode> {
    let client = args.model.client().map_err(|error| bad_file("--model".as_ref(), None, error))?;
    let specs = suite::load(&args.inputs)?;
    let scripts: Vec<Script> = specs.iter().flat_map(Spec::scripts).collect();
    let mut settings = Settings {
        allowed_origins: args.allowed_origins,
        screenshots: Some(PathBuf::from(SCREENSHOTS)),
        ..Settings::new(args.url)
    };
    settings.seed = args.seed.unwrap_or(settings.seed);
    if args.model.is_frozen() {
        warn("the run is frozen, so no model is called; `--no-frozen` allows it");
    }
    let mut browser = Browser::new(sayso_launch::locate());
    let Some(client) = client else {
        return Ok(crate::interruptible(report(&mut browser, &scripts, &settings, output)).await);
    };
    // One case's page may show another's password.
    settings.secrets = secrets_of_environment();
    settings.secrets.extend(
        scripts
            .into_iter()
            .flat_map(|script| script.secrets)
            .filter(|secret| sayso_compile::looks_like_password(secret.expose())),
    );
    settings.secrets.sort_by(|one, other| one.expose().cmp(other.expose()));
    settings.secrets.dedup_by(|one, other| one.expose() == other.expose());
    Ok(crate::interruptible(report_with_model(&mut browser, specs, &settings, &client, output)).await)
}

/// Prints the events of a run, and adds up its verdicts.
struct Reports {
    reporters: Vec<Box<dyn Reporter>>,
    outcomes: Vec<ScenarioOutcome>,
    unwritten: Option<io::Error>,
}

impl Reports {
    fn new(output: Output) -> Self {
        Self { reporters: output.reporters(), outcomes: Vec::new(), unwritten: None }
    }

    fn event(&mut self, event: Event) {
        if let Event::ScenarioFinished(outcome) = &event {
            self.outcomes.push(ScenarioOutcome::clone(outcome));
        }
        for reporter in &mut self.reporters {
            let error = reporter.event(&event).err().filter(|error| error.kind() != ErrorKind::BrokenPipe);
            self.unwritten = error.or(self.unwritten.take());
        }
    }

    fn exit_code(self) -> ExitCode {
        match (ExitCode::from(overall(self.outcomes.iter().map(|one| one.verdict))), self.unwritten) {
            (ExitCode::Success, Some(error)) => {
                complain(&format!("cannot write the report: {error}"), ExitCode::Inconclusive)
            }
            (code, _) => code,
        }
    }
}

/// Runs the scripts and prints what happens.
pub async fn report(browser: &mut Browser, scripts: &[Script], settings: &Settings, output: Output) -> ExitCode {
    let mut reports = Reports::new(output);
    sayso_runner::run(browser, scripts, settings, &mut |event| reports.event(event)).await;
    reports.exit_code()
}

/// The same with a model at hand. A plan is saved after each scenario that changes it.
async fn report_with_model(
    browser: &mut Browser,
    specs: Vec<Spec>,
    settings: &Settings,
    client: &Client,
    output: Output,
) -> ExitCode {
    let (mut reports, started, mut plans) = (Reports::new(output), Instant::now(), Vec::new());
    reports.event(Event::RunStarted { scenarios: specs.iter().map(|spec| spec.scenarios.len()).sum() });
    for mut spec in specs {
        for index in 0..spec.scenarios.len() {
            let draft = spec.draft(index);
            reports.event(Event::starting(&draft.script()));
            let (outcome, plan) =
                sayso_author::run(browser, draft, settings, client, &mut |event| reports.event(event)).await;
            reports.event(Event::ScenarioFinished(Box::new(outcome)));
            match plan.map(|plan| spec.save(plan)) {
                Some(Ok(path)) => plans.push(path.display().to_string()),
                Some(Err(error)) => warn(&format!("{}: {}", error.file, error.message)),
                None => {}
            }
        }
    }
    plans.dedup();
    let usage = client.usage();
    let duration_ms = u64::try_from(usage.time.as_millis()).unwrap_or(u64::MAX);
    let (calls, input_tokens, output_tokens) = (usage.calls, usage.input_tokens, usage.output_tokens);
    let model = Some(ModelUse { calls, input_tokens, output_tokens, duration_ms, plans });
    let run = Run::new(About::default(), reports.outcomes.clone(), milliseconds_since(started), model);
    reports.event(Event::RunFinished(Box::new(run)));
    reports.exit_code()
}
