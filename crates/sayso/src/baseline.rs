//! `sayso baseline`: adds results of the last run to the baseline.

use std::path::{Path, PathBuf};

use clap::Args;
use clap::builder::NonEmptyStringValueParser;
use jiff::civil::Date;
use sayso_core::outcome::{ScenarioOutcome, Verdict};
use sayso_project::{Baseline, Entry, Project, today};
use sayso_suite::{Location, Selection};

use crate::exit_code::ExitCode;
use crate::output::{say, warn};
use crate::run::last_run;
use crate::suite::{self, Loaded, ProjectArgs, refusal};

const FILE_NAME: &str = "sayso.baseline";

#[derive(Args)]
pub struct BaselineArgs {
    /// Specs, folders of them, or FILE:LINE for one scenario
    #[arg(value_name = "PATH", required = true)]
    paths: Vec<PathBuf>,
    /// Why this is accepted, such as a ticket
    #[arg(long, value_name = "TEXT", value_parser = NonEmptyStringValueParser::new())]
    reason: String,
    /// The last day on which it is accepted, such as 2030-03-31
    #[arg(long, value_name = "DATE")]
    expires: Date,
    /// A person carries these scenarios out, so sayso does not run them
    #[arg(long)]
    manual: bool,
    /// The file to add to [default: the project's sayso.baseline]
    #[arg(long, value_name = "FILE")]
    baseline: Option<PathBuf>,
    #[command(flatten)]
    project: ProjectArgs,
}

/// Where the baseline is, and whether somebody has said so.
pub fn path(given: Option<&Path>, project: &Project) -> (PathBuf, bool) {
    let named = given.or(project.config.baseline.as_deref());
    (named.map_or_else(|| project.root.join(FILE_NAME), Path::to_owned), named.is_some())
}

pub fn command(args: &BaselineArgs) -> Loaded<ExitCode> {
    if args.expires < today() {
        return Err(refusal(format!("{} is over, so the entries would excuse nothing", args.expires)));
    }
    let locations: Vec<Location> = args.paths.iter().map(|path| Location::of(path)).collect();
    let paths: Vec<PathBuf> = locations.iter().map(|location| location.path.clone()).collect();
    let project = args.project.load(paths.first().map(PathBuf::as_path))?;
    let specs = suite::specs(&project, &paths)?;
    let cases = sayso_suite::cases(&specs, &project.root, &project.secrets());
    let cases = Selection { locations, ..Selection::default() }.apply(&specs, cases)?.cases;
    let outcomes = if args.manual { Vec::new() } else { last_run(&project)?.scenarios };
    let (path, _) = path(args.baseline.as_deref(), &project);
    let baseline = Baseline::load(&path, false)?;

    let mut entries = Vec::new();
    for case in cases {
        let known = outcomes.iter().find(|outcome| outcome.key == case.key).and_then(ending);
        match baseline.entry(&case.key) {
            Some((line, _)) => {
                warn(&format!("{}:{line}: {:?} has an entry; change it there", path.display(), case.key))
            }
            None if known.is_some() || args.manual => {
                entries.push(Entry { scenario: case.key, known, reason: args.reason.clone(), expires: args.expires });
            }
            None => {}
        }
    }
    if entries.is_empty() {
        return Err(refusal(
            "there is nothing to add\nonly a scenario that stopped at a sentence in the last run can be known",
        ));
    }
    baseline.append(&path, &entries)?;
    for entry in &entries {
        say(&format!("added {:?} to {}", entry.scenario, path.display()));
    }
    Ok(ExitCode::Success)
}

fn ending(outcome: &ScenarioOutcome) -> Option<(Verdict, String)> {
    let cause = outcome.cause.as_ref().filter(|cause| !cause.sentence.is_empty())?;
    Some((outcome.verdict, cause.sentence.clone()))
}
