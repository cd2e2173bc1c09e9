//! Reads a saved run. The file may come from an earlier release or another machine, so its totals are worked out
//! afresh and its pictures are kept to its own folder.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};

use sayso_core::outcome::{ModelUse, ScenarioOutcome, Standing, Verdict};
use sayso_core::run::{About, Run, VERSION};
use serde::Deserialize;
use serde::de::IgnoredAny;

use crate::{BadInput, Format, images, wording};

const EXPECTED: &str = "give a run.json, its folder, or what `sayso run --json` printed";
/// Opens a key that was made up for a scenario without one.
const MADE_KEY: &str = "by-name:";

/// What tells a run from other JSON, whatever its version.
#[derive(Deserialize)]
struct Heading {
    version: Option<u32>,
    error: Option<Refusal>,
    duration_ms: Option<IgnoredAny>,
}

#[derive(Deserialize)]
struct Refusal {
    message: String,
}

#[derive(Deserialize)]
struct Saved {
    verdict: Verdict,
    duration_ms: u64,
    #[serde(default)]
    about: About,
    model: Option<ModelUse>,
    scenarios: Vec<ScenarioOutcome>,
}

/// Reads a `run.json`, the folder that holds one, or the output of `--json`. A cause's `screenshot` is then relative
/// to the current folder. A frame's `image` is relative to the run's, and empty if it is not there.
pub fn load(path: &Path) -> Result<Run, BadInput> {
    load_with_pictures_in(path, folder_of(path))
}

/// The same for a run whose pictures are named from another folder than its own.
pub fn load_with_pictures_in(path: &Path, folder: &Path) -> Result<Run, BadInput> {
    let file = if path.is_dir() { path.join(Format::Json.file_name()) } else { path.to_owned() };
    let bad = |(line, message)| BadInput { file: file.display().to_string(), line, message, ..BadInput::default() };
    let bytes = fs::read(&file).map_err(|error| {
        bad((None, format!("cannot read the saved run: {error}\n`sayso run --output DIR` saves one in DIR")))
    })?;
    let mut run = parse(&bytes).map_err(bad)?;
    images::confine(&mut run, folder);
    Ok(run)
}

/// The saved runs at a path: the path itself, unless it is a folder without a `run.json` whose folders have them, as
/// when a CI system has downloaded the results of all shards.
pub fn find(path: &Path) -> Vec<PathBuf> {
    fn search(folder: &Path, depth: usize) -> Vec<PathBuf> {
        if folder.join(Format::Json.file_name()).exists() {
            return vec![folder.to_owned()];
        }
        let entries = (depth > 0).then(|| fs::read_dir(folder)).into_iter().flatten().flatten().flatten();
        entries.flat_map(|entry| search(&entry.path(), depth - 1)).collect()
    }
    let mut found = search(path, 2);
    found.sort();
    if found.is_empty() { vec![path.to_owned()] } else { found }
}

/// The folder of the run that [`load`] reads from this path.
pub fn folder_of(path: &Path) -> &Path {
    if path.is_dir() { path } else { path.parent().unwrap_or(path) }
}

fn parse(bytes: &[u8]) -> Result<Run, (Option<u32>, String)> {
    // PowerShell saves redirected output as UTF-16, or with a byte-order mark.
    let (text, ..) = encoding_rs::UTF_8.decode(bytes);
    let broken = |error: serde_json::Error| {
        let line = u32::try_from(error.line()).ok().filter(|line| *line > 0);
        (line, format!("this is not a saved run: {error}\n{EXPECTED}"))
    };
    let refuse = |message| Err((None, message));
    match serde_json::from_str(&text).map_err(broken)? {
        Heading { version: Some(version), .. } if version > VERSION => {
            return refuse(format!(
                "this run is saved in version {version} of the format, and this sayso reads version {VERSION}\n\
                 use the sayso that wrote it, or a later one"
            ));
        }
        Heading { version: Some(VERSION), error: Some(Refusal { message }), .. } => {
            return refuse(format!("this run never started: {message}"));
        }
        Heading { version: Some(VERSION), duration_ms: Some(_), .. } => {}
        Heading { .. } => return refuse(format!("this is not a saved run\n{EXPECTED}")),
    }
    Ok(recompute(serde_json::from_str(&text).map_err(broken)?))
}

fn recompute(Saved { verdict, duration_ms, mut about, model, mut scenarios }: Saved) -> Run {
    if scenarios.iter().any(|scenario| scenario.key.is_empty()) {
        identify(&mut scenarios);
        scenarios.iter_mut().enumerate().for_each(|(index, scenario)| scenario.index = index);
    }
    scenarios.iter_mut().for_each(reconcile);
    let held = scenarios.len();
    if about.shard.is_none() && held < about.selected && about.problems.is_empty() {
        about.problems.push(shortfall(about.selected, held));
    }
    let all_passed = held > 0 && scenarios.iter().all(|scenario| scenario.verdict == Verdict::Pass);
    if verdict != Verdict::Pass && all_passed && about.problems.is_empty() {
        about.problems.push("the run did not pass, though every scenario that it holds did".into());
    }
    Run::new(about, scenarios, duration_ms, model)
}

pub(crate) fn shortfall(selected: usize, held: usize) -> String {
    format!("the run selected {}, and has results for {held}", wording::count(selected, "scenario"))
}

/// Gives the runs keys of one kind, if one of them is from the first release and had none of its own.
pub(crate) fn align_keys(runs: &mut [Run]) {
    let has_made_keys = |run: &Run| run.scenarios.first().is_some_and(|scenario| scenario.key.starts_with(MADE_KEY));
    if runs.iter().any(has_made_keys) {
        runs.iter_mut().for_each(|run| identify(&mut run.scenarios));
    }
}

/// The first release knew a scenario only by its file, its name and its order.
fn identify(scenarios: &mut [ScenarioOutcome]) {
    let mut seen = HashMap::new();
    for scenario in scenarios {
        let key = format!("{MADE_KEY}{}:{}", scenario.file, scenario.id.as_ref().unwrap_or(&scenario.name));
        let count = *seen.entry(key.clone()).and_modify(|count| *count += 1).or_insert(1);
        scenario.key = format!("{key}:{count}");
    }
}

/// Where a scenario's fields contradict each other, it has not passed.
fn reconcile(scenario: &mut ScenarioOutcome) {
    if scenario.not_run || (scenario.verdict == Verdict::Pass && scenario.cause.is_some()) {
        scenario.verdict = Verdict::Inconclusive;
    }
    scenario.overrule();
    let has_passed = scenario.verdict == Verdict::Pass;
    scenario.flaky &= has_passed;
    if let Some(waiver) = scenario.waiver.as_mut().filter(|waiver| has_passed && waiver.standing == Standing::Applies) {
        waiver.standing = Standing::Fixed;
    }
}
