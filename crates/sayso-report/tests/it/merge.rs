//! Merging: shards give the run that one machine would, and nothing that does not add up can pass.

use sayso_core::outcome::ScenarioOutcome;
use sayso_core::outcome::Verdict::{Fail, Inconclusive, Pass};
use sayso_core::run::{About, Run, Shard};
use sayso_report::merge;
use serde_json::json;

use crate::samples::{ending_as, mixed, only, run_of, scenario};

fn shards(run: &Run, total: usize) -> Vec<Run> {
    let shard = |current: usize| {
        let started_ms = run.about.started_ms + (total - current) as u64;
        let about = About { shard: Some(Shard { current, total }), started_ms, ..run.about.clone() };
        Run::new(about, run.scenarios.iter().skip(current - 1).step_by(total).cloned().collect(), 100, None)
    };
    (1..=total).map(shard).collect()
}

fn passing_shards(total: usize) -> Vec<Run> {
    shards(&only(&["plain", "judged", "flaky"]), total)
}

fn later(mut run: Run) -> Run {
    run.about.started_ms += 60_000;
    run
}

#[test]
fn shards_in_any_order_give_the_whole_run() {
    let whole = run_of(mixed().scenarios);
    for total in [1, 4, 20] {
        let merged = merge(shards(&whole, total));
        assert_eq!(json!(merged.scenarios), json!(whole.scenarios));
        assert_eq!((merged.summary, merged.about.shard, merged.about.problems), (whole.summary, None, Vec::new()));
    }
    assert_eq!(merge(passing_shards(4)).gate, Pass);
    assert_eq!(json!(merge(vec![mixed()])), json!(mixed()));
}

#[test]
fn shards_that_do_not_add_up_never_pass() {
    type Change = fn(&mut Vec<Run>);
    let changes: [(Change, &str); 13] = [
        (|shards| drop(shards.remove(1)), "shard 2/4"),
        (|shards| drop(shards.pop()), "shard 4/4"),
        (|shards| shards.truncate(1), "shard 2/4, 3/4, 4/4"),
        (|shards| shards.push(shards[0].clone()), "shard 1/4 is given more than once"),
        (|shards| shards[1] = shards[0].clone(), "shard 2/4"),
        (|shards| shards[1].scenarios = shards[0].scenarios.clone(), "more than one result"),
        (|shards| shards[1].scenarios.clear(), "selected 3 scenarios, and has results for 2"),
        (|shards| shards[3].scenarios.push(scenario("fixed")), "selected 3 scenarios, and has results for 4"),
        (|shards| shards[1].about.selection = "other".into(), "the shards are of different runs"),
        (|shards| shards[1] = passing_shards(3).remove(1), "the shards are of different runs"),
        (|shards| shards[1].about.build = None, "different builds: (none), 2.14.0"),
        (|shards| shards[1].about.commit = Some("0000000".into()), "different commits"),
        (|shards| shards[1].about.problems.push("a hook failed".into()), "shard 2/4: a hook failed"),
    ];
    for (change, problem) in changes {
        let mut shards = passing_shards(4);
        change(&mut shards);
        let Run { verdict, gate, about, .. } = merge(shards);
        assert_eq!((verdict, gate), (Inconclusive, Inconclusive), "{problem}");
        assert!(about.problems.iter().any(|found| found.contains(problem)), "{problem}: {:?}", about.problems);
    }
    assert_eq!(merge(Vec::new()).gate, Inconclusive);
}

#[test]
fn a_missing_shard_is_still_missing_after_another_merge() {
    let partial = merge(passing_shards(3).split_off(1));
    assert_eq!(merge(vec![partial, later(only(&["fixed"]))]).gate, Inconclusive);
}

#[test]
fn of_two_results_in_one_run_the_graver_is_kept() {
    for at in [0, 1] {
        let mut shards = vec![passing_shards(1).remove(0); 2];
        shards[at].scenarios[0] = ending_as("plain", "fail");
        assert_eq!(merge(shards).gate, Fail);
    }
}

#[test]
fn a_rerun_counts_as_a_retry() {
    let rerun = |first, second| {
        let runs = vec![later(run_of(vec![ending_as("plain", second)])), run_of(vec![ending_as("plain", first)])];
        let [ScenarioOutcome { verdict, flaky, ref attempts, .. }] = merge(runs).scenarios[..] else { panic!() };
        (verdict, flaky, attempts.len())
    };
    assert_eq!(rerun("fail", "plain"), (Pass, true, 1));
    assert_eq!(rerun("open", "plain"), (Pass, true, 1));
    assert_eq!(rerun("flaky", "plain"), (Pass, true, 2));
    assert_eq!(rerun("unstarted", "plain"), (Pass, false, 0));
    assert_eq!(rerun("plain", "fail"), (Fail, false, 0));
    assert_eq!(rerun("fail", "open"), (Fail, false, 1));
    assert_eq!(rerun("fail", "unstarted"), (Fail, false, 0));
}

#[test]
fn a_pass_on_another_build_undoes_no_failure() {
    let mut other = later(run_of(vec![ending_as("fail", "plain")]));
    other.about.build = Some("2.15.0".into());
    assert_eq!(merge(vec![only(&["fail"]), other]).gate, Fail);
}

#[test]
fn runs_of_different_specs_are_put_side_by_side() {
    let merged = merge(vec![later(only(&["plain"])), only(&["judged", "fixed"])]);
    let keys: Vec<_> = merged.scenarios.iter().map(|scenario| scenario.key.as_str()).collect();
    assert_eq!((keys, merged.about.selected, merged.gate), (vec!["judged", "fixed", "plain"], 3, Pass));
}
