//! Runs scripts in a real browser without going through the command line.

use sayso_browser::Browser;
use sayso_core::outcome::ScenarioOutcome;
use sayso_core::script::Script;
use sayso_runner::Settings;

pub fn browser() -> Browser {
    Browser::new(Ok(sayso_launch::ensure().expect("the tests need a browser")))
}

pub async fn run(browser: &mut Browser, script: &Script, settings: &Settings) -> ScenarioOutcome {
    sayso_runner::run_one(browser, script.clone(), settings, &mut drop).await
}

/// The verdict and its grounds, for the message of a failed test.
pub fn describe(outcome: &ScenarioOutcome) -> String {
    let Some(cause) = &outcome.cause else { return format!("{:?}", outcome.verdict) };
    let mut text = format!("{:?} at line {}: {}", outcome.verdict, cause.line, cause.message);
    for (label, value) in [("step", &cause.step), ("expected", &cause.expected), ("observed", &cause.observed)] {
        if let Some(value) = value {
            text += &format!("\n    {label}: {value}");
        }
    }
    text
}

/// Fails with all of the problems at once.
#[track_caller]
pub fn assert_none(problems: &[String]) {
    assert!(problems.is_empty(), "{} went wrong:\n\n{}\n", problems.len(), problems.join("\n"));
}
