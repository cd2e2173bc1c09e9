//! A [`Rerun`] is `sayso run` in a process of its own. A request only picks among scenarios: their paths and lines come
//! from the project's specs, and stand after `--`.

use std::collections::HashSet;
use std::ffi::OsString;
use std::fs::{self, File};
use std::io;
use std::path::Path;
use std::process::{Child, Command, Stdio};

use rustix::process::{Pid, Signal, kill_process};
use sayso_core::outcome::Verdict;
use sayso_core::run::Run;
use sayso_suite::Loaded;
use serde::Deserialize;
use tempfile::TempDir;

use crate::refusal;
use crate::setting::Setting;

const LOG: &str = "log";
const QUOTED_LINES: usize = 20;

#[derive(Deserialize, PartialEq)]
#[serde(tag = "scope", rename_all = "snake_case")]
pub enum Scope {
    All,
    /// Those that did not pass and are not excused, as with `--last-failed`.
    Failures,
    One {
        key: String,
    },
}

pub struct Rerun {
    child: Child,
    folder: TempDir,
    pub is_whole: bool,
    pub is_stopping: bool,
}

fn locations(setting: &Setting, run: &Run, scope: &Scope) -> Loaded<Vec<OsString>> {
    let wanted = run.scenarios.iter().filter(|one| match scope {
        Scope::One { key } => one.key == *key,
        _ => one.verdict != Verdict::Pass && !one.is_waived(),
    });
    let locations: Vec<OsString> = if *scope == Scope::All {
        setting.paths(run).into_iter().map(OsString::from).collect()
    } else {
        let keys: HashSet<&String> = wanted.map(|one| &one.key).collect();
        let specs = setting.specs(run)?;
        let cases = sayso_suite::cases(&specs, &setting.project.root, &setting.secrets);
        let location = |case: &sayso_suite::Case| {
            let mut location = OsString::from(&specs[case.spec].path);
            location.push(format!(":{}", case.script.line));
            location
        };
        cases.iter().filter(|case| keys.contains(&case.key)).map(location).collect()
    };
    if locations.is_empty() {
        return Err(refusal("there is nothing to run\nonly scenarios that the project's specs still have can be run"));
    }
    Ok(locations)
}

impl Rerun {
    pub fn start(setting: &Setting, run: &Run, scope: &Scope) -> Loaded<Self> {
        let locations = locations(setting, run, scope)?;
        let spawn = || {
            let (program, arguments) = setting.command.split_first().ok_or(io::ErrorKind::NotFound)?;
            let folder = tempfile::Builder::new().prefix("sayso-rerun").tempdir()?;
            let mut command = Command::new(program);
            command.args(arguments).arg("--output").arg(folder.path()).arg("--").args(locations);
            command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(File::create(folder.path().join(LOG))?);
            // The last run's progress is not to be taken for this one's.
            let _ = fs::remove_file(&setting.journal);
            io::Result::Ok(Self { child: command.spawn()?, folder, is_whole: *scope == Scope::All, is_stopping: false })
        };
        spawn().map_err(|error| refusal(format!("cannot start the run: {error}")))
    }

    /// It tears down and reports, as at Ctrl-C. Asked again, it leaves at once.
    pub fn stop(&mut self) {
        // Until it has been waited for, no other process can have its id.
        if !self.is_over() {
            let _ = kill_process(Pid::from_child(&self.child), Signal::TERM);
            self.is_stopping = true;
        }
    }

    pub fn is_over(&mut self) -> bool {
        !matches!(self.child.try_wait(), Ok(None))
    }

    pub fn folder(&self) -> &Path {
        self.folder.path()
    }

    /// The run that it saved, or else the last of what it said.
    pub fn outcome(&self) -> Loaded<Run> {
        sayso_report::load(self.folder()).map_err(|_| {
            let log = fs::read(self.folder().join(LOG)).unwrap_or_default();
            let log = String::from_utf8_lossy(&log);
            let lines: Vec<&str> = log.trim().lines().collect();
            let last = lines[lines.len().saturating_sub(QUOTED_LINES)..].join("\n");
            refusal(format!("the run ended without a result\n{last}"))
        })
    }
}

#[cfg(test)]
mod tests {
    use sayso_core::outcome::ScenarioOutcome;

    use super::*;
    use crate::setting::tests::{project, run_of};

    #[test]
    fn a_scenario_is_run_from_where_it_stands_now_and_a_request_names_no_path() {
        let spec = "# New\n\n1. Reload\n\n# A\n\n1. Reload\n\n# B\n\n1. Reload\n";
        let (_folder, setting) = project(&[("specs/a.md", spec)]);
        let scenario =
            |name, verdict| ScenarioOutcome { key: format!("specs/a.md::{name}"), verdict, ..Default::default() };
        let run =
            run_of(vec![scenario("A", Verdict::Pass), scenario("B", Verdict::Fail), scenario("Gone", Verdict::Fail)]);
        let located = |scope| locations(&setting, &run, &scope).ok();
        let only = |path: &str| Some(vec![setting.project.root.join(path).into_os_string()]);
        assert_eq!(located(Scope::One { key: "specs/a.md::A".into() }), only("specs/a.md:5"));
        assert_eq!(located(Scope::Failures), only("specs/a.md:9"));
        for key in ["specs/a.md::Gone", "specs/a.md", "--headed", "../a.md::A", ""] {
            assert_eq!(located(Scope::One { key: key.into() }), None, "{key}");
        }
    }
}
