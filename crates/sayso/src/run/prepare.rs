//! Reads the project, the specs and the baseline, and selects what is to run.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use sayso_core::outcome::Verdict;
use sayso_core::run::About;
use sayso_core::secret::deduplicate;
use sayso_core::words::nearest;
use sayso_draft::Trace;
use sayso_explore::Manual;
use sayso_model::Client;
use sayso_project::{Baseline, FILE_NAME, Keep, Project, Reviews, RunTable};
use sayso_report::Format;
use sayso_runner::Recording;
use sayso_schedule::Job;
use sayso_suite::{Case, Location, Selection, Spec};

use super::keep::last_run;
use super::round::Round;
use super::worker::Crew;
use super::{RunArgs, SelectionArgs};
use crate::draft::saved_manual;
use crate::output::warn;
use crate::report::FOLDER;
use crate::suite::{self, Loaded, bad_file, refusal};

pub fn locations(args: &RunArgs) -> Vec<Location> {
    args.paths.iter().map(|path| Location::of(path)).collect()
}

pub fn round(args: &RunArgs) -> Loaded<Round> {
    Round::with_model(args, args.model.client().map_err(|error| bad_file("--model".as_ref(), None, error))?, None)
}

impl Round {
    /// A round that writes plans if it has a model, and is remembered. Without a `manual`, it takes the project's.
    pub fn with_model(args: &RunArgs, client: Option<Client>, manual: Option<Manual>) -> Loaded<Self> {
        let (mut round, specs) = Self::arranged(args, |table, _| table)?;
        if let Some(client) = client {
            let manual = if manual.is_some() { manual } else { saved_manual(&round.project, None)? };
            round.crew = round.crew.with_model(client, manual.unwrap_or_default(), specs, &mut round.jobs);
        }
        Ok(Self { is_remembered: true, ..round })
    }

    /// A round with no model, and its specs. `arrange` has the last word on the `[run]` table, given the project's folder.
    pub fn arranged(args: &RunArgs, arrange: impl FnOnce(RunTable, &Path) -> RunTable) -> Loaded<(Self, Vec<Spec>)> {
        let locations = locations(args);
        let paths: Vec<PathBuf> = locations.iter().map(|location| location.path.clone()).collect();
        let mut project = args.project.load(paths.first().map(PathBuf::as_path))?;
        project.require(|key| key.starts_with("run.") || key.starts_with("app.") || key == "baseline")?;
        let run = &mut project.config.run;
        *run = arrange(args.over(std::mem::take(run)), &project.root);
        if !run.reporters.is_empty() || run.recording.is_some_and(|keep| keep != Keep::None) {
            run.output.get_or_insert_with(|| project.root.join(FOLDER));
        }
        let stage = args.stage.resolve(&project)?;
        let no_url = || refusal(format!("the app's address is not known\ngive `--url`, or set `url` in {FILE_NAME}"));
        let mut settings = stage.settings(stage.url.clone().ok_or_else(no_url)?, &project);

        let specs = suite::specs(&project, &paths)?;
        let cases = sayso_suite::cases(&specs, &project.root, &settings.secrets);
        // One case's page may show another's password.
        let passwords = cases.iter().flat_map(|case| &case.script.secrets);
        settings
            .secrets
            .extend(passwords.filter(|secret| sayso_compile::looks_like_password(secret.expose())).cloned());
        settings.secrets.extend(cases.iter().flat_map(|case| settings.setup.secrets_of(&case.script)));
        deduplicate(&mut settings.secrets);
        settings.seed = args.seed.unwrap_or(settings.seed);
        settings.recording = recording(&project);

        let baseline = if args.no_baseline { Baseline::default() } else { baseline(args, &project, &specs, &cases)? };
        let trace = Trace::of(&specs, &project.root, &settings.secrets)?;
        let mut selected = selection(args, &project, locations)?.apply(&specs, cases)?;
        leave_out_rejected(&mut selected.cases, &trace);
        let about = About {
            environment: args.project.environment.clone().filter(|name| !name.is_empty()),
            build: args.build.clone().or(project.config.build.clone()).filter(|name| !name.is_empty()),
            commit: project.config.run.output.as_ref().and_then(|_| commit(&project.root)),
            selected: selected.cases.len(),
            selection: selected.digest(),
            shard: args.shard,
            filters: selected.filters,
            unselected: selected.unselected,
            requirements: trace.requirements.clone(),
            ..About::default()
        };
        let job = |case: Case| {
            let locks = settings.setup.locks(&case.script);
            Job::new(case, locks)
        };
        let mut jobs: Vec<Job> = selected.cases.into_iter().map(job).collect();
        if let Some(shard) = args.shard {
            jobs = sayso_schedule::shard(jobs, shard, &times(project.config.run.times.as_deref())?);
        }
        let flags = args.stage.all_flags(&args.project);
        let flags = flags.flag("expect-timeout", args.expect_timeout).flag("settle-timeout", args.settle_timeout);
        let mut crew = Crew { baseline, trace, flags: Some(flags), ..Crew::new(settings, stage) };
        let (build, environment) = (about.build.as_deref().map(|build| crew.hidden(build)), about.environment.clone());
        crew.reviews = (Reviews::load(&project.root)?, About { build, environment, ..About::default() });
        Ok((Round { project, about, jobs, crew, is_remembered: false }, specs))
    }
}

fn leave_out_rejected(cases: &mut Vec<Case>, trace: &Trace) {
    let rejected = cases.extract_if(.., |case| trace.rejects(&case.script.tags)).count();
    if rejected > 0 {
        warn(&format!("scenarios that are not run, as their rules are rejected: {rejected}"));
        cases.iter_mut().enumerate().for_each(|(index, case)| case.index = index);
    }
}

fn recording(project: &Project) -> Option<Recording> {
    let run = &project.config.run;
    let keep = run.recording.or(run.reporters.contains(&Format::Html).then_some(Keep::All))?;
    (keep != Keep::None).then_some(Recording { folder: run.output.clone()?, keeps_passes: keep == Keep::All })
}

fn selection(args: &RunArgs, project: &Project, locations: Vec<Location>) -> Loaded<Selection> {
    let last_failed = args.last_failed.then(|| last_run(project)).transpose()?.map(|run| {
        let is_news = |one: &sayso_core::outcome::ScenarioOutcome| one.verdict != Verdict::Pass && !one.is_waived();
        run.scenarios.into_iter().filter(is_news).map(|one| one.key).collect()
    });
    // A scenario that is named by its line is wanted, whatever the project usually leaves out.
    let usual = project.config.run.tags.iter().filter(|_| locations.iter().all(|location| location.lines.is_empty()));
    let SelectionArgs { grep, grep_invert, tags } = &args.selection;
    let tags = tags.iter().chain(usual).cloned().collect();
    Ok(Selection { locations, grep: grep.clone(), grep_invert: grep_invert.clone(), tags, last_failed })
}

/// Warns of entries that name no scenario, as far as these specs tell.
fn baseline(args: &RunArgs, project: &Project, specs: &[Spec], cases: &[Case]) -> Loaded<Baseline> {
    let (path, is_named) = crate::baseline::path(args.baseline.as_deref(), project);
    let baseline = Baseline::load(&path, is_named)?;
    let mut entries: Vec<_> = baseline.entries().collect();
    if entries.is_empty() {
        return Ok(baseline);
    }
    entries.sort_by_key(|(line, _)| *line);
    let keys: HashSet<&str> = cases.iter().map(|case| case.key.as_str()).collect();
    let files: HashSet<String> = specs.iter().map(|spec| sayso_suite::name_in(&project.root, &spec.path)).collect();
    for (line, entry) in entries.into_iter().filter(|(_, entry)| !keys.contains(entry.scenario.as_str())) {
        let file = entry.scenario.split("::").next().unwrap_or_default();
        if files.contains(file) || !project.root.join(file).exists() {
            let help =
                nearest(&entry.scenario, &keys).map(|key| format!("; did you mean {key:?}?")).unwrap_or_default();
            warn(&format!("{}:{line}: there is no scenario {:?}{help}", path.display(), entry.scenario));
        }
    }
    Ok(baseline)
}

fn times(path: Option<&Path>) -> Loaded<HashMap<String, u64>> {
    let mut times = HashMap::new();
    match path {
        // The first run of a pipeline has none yet.
        Some(path) if !path.exists() => {
            warn(&format!("{} is not there, so the shards are balanced by steps", path.display()))
        }
        Some(path) => {
            for path in sayso_report::find(path) {
                let scenarios = sayso_report::load(&path)?.scenarios.into_iter();
                times.extend(scenarios.filter(|one| !one.not_run).map(|one| (one.key, one.duration_ms)));
            }
        }
        None => {}
    }
    Ok(times)
}

fn commit(root: &Path) -> Option<String> {
    let mut git = Command::new("git");
    git.args(["rev-parse", "--verify", "HEAD"]).current_dir(Path::new(".").join(root)).stdin(Stdio::null());
    let said = git.output().ok().filter(|said| said.status.success())?;
    Some(String::from_utf8(said.stdout).ok()?.trim().to_owned())
}
