//! `sayso export playwright`: a run in which each scenario that passes is written out as a test.

mod summary;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use clap::{Args, Subcommand};
use sayso_browser::Browser;
use sayso_core::audit::Weakness;
use sayso_core::outcome::{Event, ScenarioOutcome, Verdict};
use sayso_core::run::Run;
use sayso_core::secret::{Secret, is_secret_name, variables};
use sayso_export::{HELPER, TestFile, is_generated, variable_name};
use sayso_project::{Keep, RunTable};
use sayso_report::Progress;
use sayso_runner::{Settings, Trial};
use sayso_suite::{Case, Location, Spec, name_in};
use summary::Summary;

use crate::exit_code::ExitCode;
use crate::output::{Output, complain, say, warn};
use crate::run::{Round, RunArgs, SelectionArgs};
use crate::signals::Signals;
use crate::stage::StageArgs;
use crate::suite::{Inputs, Loaded, bad_file};

#[derive(Subcommand)]
pub enum ExportCommand {
    /// Run each scenario once, and write it as a test for Playwright Test
    Playwright(PlaywrightArgs),
}

#[derive(Args)]
#[command(after_help = "Exit status: 0 all is exported, 1 a scenario fails, 2 bad input, 3 something is not exported.")]
pub struct PlaywrightArgs {
    #[command(flatten)]
    inputs: Inputs,
    /// The folder for the tests and their helper file
    #[arg(long = "output", short = 'o', alias = "out", value_name = "DIR", default_value = "playwright-tests")]
    folder: PathBuf,
    /// Print one JSON document instead of the report
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    stage: StageArgs,
}

impl ExportCommand {
    pub fn output(&self) -> Output {
        let Self::Playwright(args) = self;
        Output { json: args.json, verbose: false }
    }
}

/// The tests of one spec, and where they go.
struct Target {
    path: PathBuf,
    tests: TestFile,
    /// The key of each scenario that has a test, and what was found in it.
    findings: Vec<(String, Vec<Weakness>)>,
}

pub struct Exporter {
    /// One for each spec.
    targets: Mutex<Vec<Target>>,
    variables: Vec<(String, Secret)>,
}

impl Exporter {
    /// Runs a case, and keeps its test. One that does not pass gets a test that says so.
    pub async fn attempt(
        &self,
        browser: &mut Browser,
        case: &Case,
        settings: &Settings,
        emit: &mut dyn FnMut(Event),
    ) -> ScenarioOutcome {
        let mut trial = match Trial::open(browser, case.script.clone(), settings).await {
            Ok(trial) => trial,
            Err(outcome) => return *outcome,
        };
        trial.keep_trail();
        trial.proceed(emit).await;
        let outcome = trial.outcome().await;
        let user = |words: &str| match settings.setup.account(words) {
            Ok(Some(account)) => account.name.to_owned(),
            _ => sayso_core::catalogue::VISITOR.to_owned(),
        };
        let (named, url) = (self.named(case, settings), &settings.url);
        let start = if url.path() == "/" && url.query().is_none() && url.fragment().is_none() { "/" } else { "" };
        let project =
            sayso_export::Project { start, named: &named, expands: settings.setup.is_of_a_project(), user: &user };
        {
            let target = &mut self.targets.lock().unwrap_or_else(PoisonError::into_inner)[case.spec];
            let findings = match &outcome.cause {
                None => target.tests.add(&case.script, trial.trail(), trial.secrets(), &project),
                Some(cause) => target.tests.add_unbound(&case.script, cause, trial.secrets()),
            };
            target.findings.push((case.key.clone(), findings.to_vec()));
        }
        trial.close().await;
        outcome
    }

    /// The variables that a case may type, and a name for each user's password.
    fn named(&self, case: &Case, settings: &Settings) -> Vec<(String, Secret)> {
        let passwords = case.script.secrets.iter().map(|secret| secret.expose().to_owned());
        let written: String = case.script.steps().map(ToString::to_string).chain(passwords).collect();
        let is_meant = |name: &str| is_secret_name(name) || variables(&written).any(|own| own == name);
        let of_users = settings.setup.accounts().filter_map(|account| {
            Some((format!("{}_PASSWORD", variable_name(account.name)), account.password().ok()??))
        });
        self.variables.iter().filter(|(name, _)| is_meant(name)).cloned().chain(of_users).collect()
    }
}

pub async fn command(ExportCommand::Playwright(args): ExportCommand) -> Loaded<ExitCode> {
    let PlaywrightArgs { inputs: Inputs { paths, project }, folder, json, stage } = args;
    if let Some(path) = paths.iter().find(|path| !Location::of(path).lines.is_empty()) {
        return Err(bad_file(path, None, "a spec is exported whole\nleave out the line"));
    }
    // What the project says of a run's reports and limits is not meant for an export.
    let arrange = |table: RunTable, _: &Path| RunTable {
        tags: table.tags,
        timeout: table.timeout,
        expect_timeout: table.expect_timeout,
        settle_timeout: table.settle_timeout,
        recording: Some(Keep::None),
        ..RunTable::default()
    };
    let (round, specs) = Round::arranged(&RunArgs::of(paths, project, stage, SelectionArgs::default(), None), arrange)?;
    let targets = targets(&specs, &folder)?;
    let variables = round.project().variables.clone().into_iter().collect();
    let exporter = Arc::new(Exporter { targets: Mutex::new(targets), variables });
    let has_hooks = !round.project().config.setup().hooks.is_empty();
    let finish = |run: &Run| {
        let targets = exporter.targets.lock().unwrap_or_else(PoisonError::into_inner);
        if has_hooks || run.about.emulation.is_some() {
            warn("the tests do not have the project's hooks or browser settings; give Playwright its own");
        }
        finish(run, &targets, &folder, json)
    };
    let round = round.exported_by(Arc::clone(&exporter));
    Ok(round.play_to(&mut None, &mut Signals::listen(), vec![Box::new(Progress::new())], finish).await)
}

/// Gives each spec a file that is new, or that an export wrote for the same spec.
fn targets(specs: &[Spec], folder: &Path) -> Loaded<Vec<Target>> {
    let replaced = |path: &Path| match std::fs::read(path).map(|bytes| String::from_utf8_lossy(&bytes).into_owned()) {
        Ok(source) if is_generated(&source) => Ok(Some(source)),
        Ok(_) => Err(bad_file(path, None, "sayso did not write this file\nmove it, or choose another `--output`")),
        Err(error) if error.kind() == std::io::ErrorKind::NotFound => Ok(None),
        Err(error) => Err(bad_file(path, None, format!("cannot read the file: {error}"))),
    };
    replaced(&folder.join(HELPER))?;
    // The folder may not be there yet, and the way to it may lead through a link.
    let real =
        |outer: &Path| Some(Path::new(".").join(outer).canonicalize().ok()?.join(folder.strip_prefix(outer).ok()?));
    let whole = folder.ancestors().find_map(real).unwrap_or_else(|| folder.to_owned());
    let mut targets: Vec<Target> = Vec::new();
    for spec in specs {
        let (way, stem) = (name_in(&whole, &spec.path), spec.path.file_stem().unwrap_or_default().to_string_lossy());
        for number in 1.. {
            let name = if number == 1 { stem.to_string() } else { format!("{stem}-{number}") };
            let path = folder.join(format!("{name}.spec.ts"));
            let is_anothers = |source: String| {
                sayso_export::spec_of(&source).is_some_and(|other| other != way && folder.join(other).exists())
            };
            if targets.iter().all(|target| target.path != path) && !replaced(&path)?.is_some_and(is_anothers) {
                targets.push(Target { path, tests: TestFile::new(way, name), findings: Vec::new() });
                break;
            }
        }
    }
    Ok(targets)
}

/// The helper file also serves the tests that earlier exports left in the folder.
fn write(targets: &[&Target], folder: &Path) -> std::io::Result<()> {
    for target in targets {
        sayso_disk::replace(&target.path, target.tests.source().as_bytes())?;
    }
    let files = std::fs::read_dir(folder)?.flatten().filter(|entry| entry.file_name() != HELPER);
    let sources = files.filter_map(|entry| std::fs::read_to_string(entry.path()).ok());
    let imported: BTreeSet<String> = sources.flat_map(|source| sayso_export::used_by(&source)).collect();
    sayso_disk::replace(&folder.join(HELPER), sayso_export::helper_source(&imported).as_bytes())
}

fn finish(run: &Run, targets: &[Target], folder: &Path, is_json: bool) -> ExitCode {
    // After a run that broke down, the tests that are there are worth more than ones that only fail.
    let is_sound = run.about.problems.is_empty() && run.scenarios.iter().any(|one| one.verdict == Verdict::Pass);
    let written: Vec<&Target> = targets.iter().filter(|target| is_sound && !target.findings.is_empty()).collect();
    if let Some(Err(error)) = is_sound.then(|| write(&written, folder)) {
        return complain(&format!("cannot write to {}: {error}", folder.display()), ExitCode::Inconclusive);
    }
    run.about.problems.iter().for_each(|problem| warn(problem));
    let summary = Summary::new(run, &written, folder);
    say(if is_json { summary.json() } else { summary.text() }.trim_end());
    match run.scenarios.iter().any(|one| one.verdict == Verdict::Fail) {
        true => ExitCode::Fail,
        false if summary.is_whole() => ExitCode::Success,
        false => ExitCode::Inconclusive,
    }
}
