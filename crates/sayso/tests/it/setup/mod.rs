//! Fixtures, hooks, named users and secrets, through the binary and a browser.

mod club;
mod example;
mod fixtures;
mod secrets;
mod teardown;
mod users;

use club::Club;
use serde_json::Value;

use crate::command::{Finished, Project};

/// A project for the club with one feature. Its `scenarios` need no heading, and its glossary no first line.
fn project(club: &Club, tables: &str, phrases: &str, scenarios: &str) -> Project {
    let mut project = Project::with(&[
        (
            "sayso.toml",
            &format!("url = \"{}\"\nspecs = [\"club.feature\"]\nrun.expect_timeout = \"500ms\"\n{tables}", club.url),
        ),
        ("sayso.glossary", &format!("sayso glossary 1\n{phrases}")),
        ("club.feature", &format!("Feature: Club\n{scenarios}")),
    ]);
    project.variables.push(("CLUB_WORD", club::PASSWORD.into()));
    project
}

/// Runs the scenarios in their order.
async fn run(project: &Project) -> Finished {
    project.sayso(&["run", "--json", "--workers", "1"]).await
}

fn scenarios(finished: &Finished) -> Vec<Value> {
    finished.json()["scenarios"].as_array().unwrap().clone()
}

/// Each scenario's name starts with its verdict, and perhaps goes on after a colon with words of its cause.
#[track_caller]
fn assert_as_named(finished: &Finished) {
    let scenarios = scenarios(finished);
    let is_as_named = |scenario: &&Value| {
        let name = scenario["name"].as_str().unwrap();
        let cause = ["message", "observed", "help"].map(|key| scenario["cause"][key].as_str().unwrap_or_default());
        name.starts_with(scenario["verdict"].as_str().unwrap())
            && name.split_once(": ").is_none_or(|(_, words)| cause.join("\n").contains(words))
    };
    let wrong = scenarios.iter().filter(|scenario| !is_as_named(scenario));
    let wrong: Vec<String> =
        wrong.map(|one| format!("{} is {}: {}", one["name"], one["verdict"], one["cause"])).collect();
    assert!(!scenarios.is_empty() && wrong.is_empty(), "{}", wrong.join("\n"));
}
