//! An audit in the terminal and as JSON, and what loading, merging and copying do to it.

use std::path::Path;

use sayso_core::audit::Audit;
use sayso_core::outcome::{Cause, ScenarioOutcome, Verdict};
use sayso_core::run::Run;
use sayso_report::audit::{Report, Totals};
use serde_json::{Value, json};

use crate::samples::{assert_golden, path, run_of};

fn audited() -> Run {
    sayso_report::load(&path("runs/audit.json")).unwrap()
}

/// The same scenarios as an audit without a browser gives them.
fn browserless() -> Run {
    let unstarted = |scenario: ScenarioOutcome| ScenarioOutcome {
        verdict: Verdict::Inconclusive,
        not_run: true,
        cause: Some(Cause { message: "no browser was started".into(), ..Cause::default() }),
        audit: Some(Audit { weaknesses: scenario.audit.clone().unwrap().weaknesses, ..Audit::default() }),
        ..scenario
    };
    run_of(audited().scenarios.into_iter().map(unstarted).collect())
}

fn terminal(run: &Run, min_score: Option<f64>) -> String {
    let mut out = Vec::new();
    Report { run, min_score, folders: &[Path::new("results")] }.write_terminal(&mut out, false, false).unwrap();
    String::from_utf8(out).unwrap()
}

fn document(run: &Run, min_score: Option<f64>) -> Value {
    let mut out = Vec::new();
    Report { run, min_score, folders: &[Path::new("results")] }.write_json(&mut out).unwrap();
    serde_json::from_slice(&out).unwrap()
}

#[test]
fn the_terminal_shows_faults_by_sentence_then_weaknesses_and_the_score() {
    assert_golden("audit.txt", &terminal(&audited(), Some(0.8)));
    assert_golden("audit-no-browser.txt", &terminal(&browserless(), None));
}

#[test]
fn only_a_failure_is_a_catch_and_a_skipped_scenario_counts_for_nothing() {
    let document = document(&audited(), Some(0.5));
    let totals = ["version", "injected", "caught", "undecided", "survived", "skipped", "untried", "weaknesses"];
    assert_eq!(totals.map(|name| document[name].as_u64().unwrap()), [1, 6, 3, 1, 2, 2, 2, 1]);
    assert_eq!((&document["score"], &document["min_score_met"]), (&json!(0.5), &json!(false)));
    assert_eq!(document["kinds"]["row_dropped"]["caught"], 2);
    assert_eq!(document["kinds"]["extra_element"], Value::Null);
    let sentences = &document["scenarios"][0]["sentences"];
    assert_eq!(sentences[1]["faults"][1]["screenshot"], "results/images/0a.jpg");
    assert_eq!(sentences[2]["weaknesses"][0]["kind"], "loose_check");
    let gates = [0.5, 0.501].map(|least| Totals::of(&audited()).gate(least));
    assert_eq!(gates, [Verdict::Inconclusive, Verdict::Fail], "some faults are untried");
}

#[test]
fn an_audit_that_injected_nothing_has_no_score_and_reaches_no_minimum() {
    let document = document(&browserless(), Some(0.0));
    assert_eq!((&document["score"], &document["min_score_met"]), (&Value::Null, &json!(false)));
    assert_eq!(document["scenarios"][0]["verdict"], Value::Null);
    assert!(terminal(&browserless(), Some(0.0)).ends_with("minimum score: 0%, not met, for lack of a score\n"));
}

#[test]
fn a_finding_at_a_sentence_that_the_run_lacks_is_still_shown() {
    let mut run = audited();
    run.scenarios[0].sentences.clear();
    let shown = terminal(&run, None);
    assert!(shown.contains("survived: POST /loans/7") && shown.contains("weak: the sentence gives"), "{shown}");
}

#[test]
fn a_survivors_screenshot_is_kept_to_its_folder_and_copied_with_the_run() {
    let run = audited();
    let faults = &run.scenarios[0].audit.as_ref().unwrap().faults;
    assert_eq!((faults[1].screenshot.as_deref(), faults[3].screenshot.as_deref()), (Some("images/0a.jpg"), None));
    let folder = tempfile::tempdir().unwrap();
    sayso_report::copy_recordings(&run, &path("runs"), folder.path()).unwrap();
    assert!(folder.path().join("images/0a.jpg").is_file());
}

#[test]
fn an_audit_outlives_a_later_pass_of_the_same_steps_only() {
    let injected_after = |change: fn(&mut ScenarioOutcome)| {
        let mut later = audited();
        later.about.started_ms += 1;
        later.scenarios.iter_mut().for_each(|scenario| scenario.audit = None);
        change(&mut later.scenarios[0]);
        Totals::of(&sayso_report::merge(vec![audited(), later])).faults.injected
    };
    assert_eq!(injected_after(|_| {}), 6);
    assert_eq!(injected_after(|scenario| scenario.sentences[2].steps.truncate(1)), 1);
}
