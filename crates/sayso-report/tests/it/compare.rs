//! Comparing two runs.

use sayso_core::outcome::ScenarioOutcome;
use sayso_report::Comparison;
use serde_json::Value;

use crate::samples::{assert_golden, ending_as, only, path, run_of, scenario};

fn document(comparison: &Comparison) -> Value {
    serde_json::from_str(&comparison.to_json().unwrap()).unwrap()
}

fn change(old: ScenarioOutcome, new: ScenarioOutcome) -> String {
    let document = document(&Comparison::new(run_of(vec![old]), run_of(vec![new])));
    document["changes"][0]["kind"].as_str().unwrap_or("none").to_owned()
}

#[test]
fn each_change_has_one_kind() {
    let kinds = [
        ("plain", "plain", "none"),
        ("plain", "fail", "newly_failing"),
        ("open", "fail", "newly_failing"),
        ("plain", "open", "newly_inconclusive"),
        ("unstarted", "open", "newly_inconclusive"),
        ("fail", "fail", "still_failing"),
        ("fail", "button", "changed_cause"),
        ("fail", "open", "changed_cause"),
        ("fail", "plain", "fixed"),
        ("fail", "flaky", "newly_flaky"),
        ("fail", "unstarted", "not_run"),
        ("manual", "manual", "none"),
    ];
    for (old, new, kind) in kinds {
        assert_eq!(change(ending_as("plain", old), ending_as("plain", new)), kind, "{old} to {new}");
    }
}

#[test]
fn a_pass_is_slower_at_twice_the_time_and_two_seconds_more() {
    let taking = |duration_ms| ScenarioOutcome { duration_ms, ..scenario("plain") };
    let kinds =
        [(1000, 3000), (100, 2000), (5000, 9000), (3000, 1000)].map(|(old, new)| change(taking(old), taking(new)));
    assert_eq!(kinds, ["slower", "none", "none", "none"]);
}

#[test]
fn the_report_lists_changes_by_kind_and_follows_a_scenario_that_moved() {
    let old = run_of(vec![
        ending_as("fail", "plain"),
        ending_as("plain", "open"),
        scenario("known"),
        scenario("judged"),
        scenario("fixed"),
    ]);
    let mut new = only(&["plain", "fail", "known", "judged", "markup"]);
    new.scenarios.iter_mut().for_each(|scenario| scenario.line += 1);
    assert_golden("compare.txt", &(Comparison::new(old, new).render(false) + "\n"));
}

#[test]
fn a_run_of_the_first_release_is_matched_by_file_and_name() {
    let old = sayso_report::load(&path("runs/first-release.json")).unwrap();
    let mut new = old.clone();
    new.scenarios.iter_mut().for_each(|scenario| scenario.key = scenario.line.to_string());
    let document = document(&Comparison::new(old, new));
    let kinds: Vec<_> = document["changes"].as_array().unwrap().iter().map(|change| &change["kind"]).collect();
    assert_eq!(kinds, ["still_failing"; 2]);
    assert_eq!(document["unchanged"], 1);
}
