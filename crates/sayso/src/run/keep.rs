//! What a run leaves on disk: its reports, its journal, and the record that `--last-failed` reads.

use std::fs;
use std::io::{self, Write};
use std::path::PathBuf;

use sayso_core::run::Run;
use sayso_core::secret::Secret;
use sayso_project::Project;
use sayso_report::journal::Journal;

use crate::output::warn;
use crate::suite::{Loaded, STATE, refusal};

pub fn record(project: &Project) -> PathBuf {
    project.root.join(STATE).join("last-run.json")
}

pub fn journal_path(project: &Project) -> PathBuf {
    project.root.join(STATE).join("live.jsonl")
}

pub fn journal(project: &Project, secrets: &[Secret]) -> Journal {
    let journal = Journal::start(&journal_path(project), project.config.run.output.as_deref(), secrets.to_vec());
    keep_out_of_git(project);
    journal
}

/// This fails where nothing has been kept.
fn keep_out_of_git(project: &Project) {
    let _ = fs::write(project.root.join(STATE).join(".gitignore"), "*\n");
}

pub fn last_run(project: &Project) -> Loaded<Run> {
    match record(project) {
        path if path.exists() => Ok(sayso_report::load(&path)?),
        _ => Err(refusal("no earlier run is recorded in this project\nrun the specs first")),
    }
}

/// If this run is killed, an earlier one's reports must not be taken for its own.
pub fn clear(project: &Project) {
    if let Some(folder) = &project.config.run.output {
        sayso_report::clear(&project.config.run.reporters, folder);
    }
}

pub fn save(run: &Run, project: &Project, is_remembered: bool) -> io::Result<()> {
    let path = record(project);
    let write = |file: &mut dyn Write| Ok(serde_json::to_writer(file, run)?);
    if is_remembered && sayso_disk::put_with(&path, write).is_err() && path.exists() {
        warn(&format!("cannot write {}, so `--last-failed` would read an earlier run", path.display()));
    }
    let saved = save_reports(run, project);
    keep_out_of_git(project);
    saved
}

fn save_reports(run: &Run, project: &Project) -> io::Result<()> {
    let Some(folder) = &project.config.run.output else { return Ok(()) };
    for path in sayso_report::save(run, &project.config.run.reporters, folder)? {
        let _ = writeln!(io::stderr(), "wrote {}", path.display());
    }
    Ok(())
}
