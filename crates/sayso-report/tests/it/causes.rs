//! Grouping: scenarios share a group only when one repair would mend them all.

use sayso_core::outcome::{Cause, Incident, ScenarioOutcome, Verdict};

use crate::samples::{run_of, scenario};

fn groups(scenarios: Vec<ScenarioOutcome>) -> Vec<Vec<usize>> {
    let in_order = (0..).zip(scenarios).map(|(index, scenario)| ScenarioOutcome { index, ..scenario });
    sayso_report::causes(&run_of(in_order.collect())).into_iter().map(|group| group.members).collect()
}

fn altered(key: &str, change: impl Fn(&mut Cause)) -> ScenarioOutcome {
    let mut scenario = scenario(key);
    change(scenario.cause.as_mut().unwrap());
    scenario
}

fn with_error(key: &str, url: &str) -> ScenarioOutcome {
    let mut scenario = scenario(key);
    let incident = Incident::ServerError { method: "POST".into(), url: url.into(), status: 500 };
    scenario.sentences[0].steps[0].incidents = vec![incident];
    scenario
}

#[test]
fn one_missing_control_is_one_cause_and_the_largest_group_comes_first() {
    let beside_others = altered("button-again", |cause| cause.message.push_str(r#", only "Buy""#));
    let scenarios = vec![scenario("fail"), scenario("button"), scenario("plain"), beside_others, scenario("unstarted")];
    assert_eq!(groups(scenarios), [vec![1, 3], vec![0]]);
}

#[test]
fn a_general_message_joins_only_one_sentence_or_one_finding() {
    let elsewhere = |cause: &mut Cause| cause.line += 50;
    let another_value = |cause: &mut Cause| cause.observed = Some("£1".into());
    let pair = |key, other| groups(vec![scenario(key), other]).len();
    assert_eq!(pair("fail", altered("fail", elsewhere)), 1);
    assert_eq!(pair("fail", altered("fail", another_value)), 1);
    assert_eq!(pair("fail", scenario("known")), 2);
    assert_eq!(pair("open", altered("open", elsewhere)), 1);
    assert_eq!(pair("open", altered("open", |cause| cause.sentence = "It feels right".into())), 2);
    assert_eq!(pair("button", ScenarioOutcome { verdict: Verdict::Inconclusive, ..scenario("button") }), 2);
}

#[test]
fn a_broken_endpoint_joins_what_follows_it_unless_a_pass_met_it_too() {
    let broken = || vec![with_error("fail", "/orders/12?a=1"), with_error("button", "/orders/345")];
    assert_eq!(sayso_report::causes(&run_of(broken()))[0].title, "HTTP 500 from POST /orders/*");
    assert_eq!(groups(broken()), [[0, 1]]);
    assert_eq!(groups([broken(), vec![with_error("plain", "/orders/6")]].concat()), [[0], [1]]);
}
