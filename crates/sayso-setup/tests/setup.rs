//! Locks, secrets and commands, with no browser.

use std::path::Path;

use sayso_core::outcome::Verdict;
use sayso_core::scenario::Span;
use sayso_core::script::{Author, CitedStep, Reading, Script};
use sayso_core::secret::Secret;
use sayso_core::step::parse;
use sayso_setup::{Jar, Mishap, Scope, Setup, credentials};
use serde_json::{Value, json};

fn setup(config: Value, root: &Path) -> Setup {
    let variables = [("WORD", "tall-pine"), ("BEARER", "k-77-acorn"), ("EMPTY", ""), ("HOST", "north.test")];
    let variables = variables.map(|(name, value)| (name.to_owned(), Secret::new(value))).into();
    Setup::new(serde_json::from_value(config).unwrap(), root.into(), "http://shop.test".parse().unwrap(), variables)
}

fn exposed(secrets: &[Secret]) -> Vec<&str> {
    secrets.iter().map(Secret::expose).collect()
}

async fn call(fixture: Value, arguments: Value) -> Result<Value, Mishap> {
    let folder = tempfile::tempdir().unwrap();
    let setup = setup(json!({ "fixtures": { "one": fixture } }), folder.path());
    let (mut scope, mut jar) = (Scope::new(&setup, 2, "Lending"), Jar::default());
    let returned = scope.call("one", serde_json::from_value(arguments).unwrap(), &mut jar, &[]).await;
    returned.map(|returned| returned.value)
}

#[test]
fn a_scenario_holds_the_locks_of_what_it_uses() {
    let locks = |hooks: Value, steps: &[&str]| {
        let fixtures =
            json!({ "stock": { "http": "POST /a", "lock": ["stock", "mail"] }, "plain": { "http": "POST /b" } });
        let users = json!({ "ida": { "storage_state": "ida.json", "lock": "ida" } });
        let cited =
            |step: &&str| CitedStep { step: parse(step).unwrap(), words: Span::default(), author: Author::Person };
        let readings = vec![Reading { steps: steps.iter().map(cited).collect(), ..Reading::default() }];
        let setup = setup(json!({ "fixtures": fixtures, "users": users, "hooks": hooks }), Path::new("."));
        setup.locks(&Script { readings, ..Script::default() }).join(" ")
    };
    assert_eq!(locks(json!({}), &["fixture \"plain\"", "act as \"visitor\""]), "");
    assert_eq!(locks(json!({}), &["fixture \"stock\"", "act as \"Ida\"", "paste"]), "clipboard ida mail stock");
    assert_eq!(locks(json!({ "reset": { "http": "POST /c" } }), &["reload"]), "*");
    assert_eq!(locks(json!({ "reset": { "http": "POST /c", "parallel": true } }), &["reload"]), "");
}

#[test]
fn passwords_and_credentials_are_known_as_secrets_by_their_values() {
    let fixture = json!({ "http": "GET /a", "headers": { "Authorization": "Bearer ${BEARER}", "Host": "${HOST}" } });
    let user = |password| json!({ "username": "ida", "password": password });
    let config = json!({ "fixtures": { "one": fixture }, "users": { "ida": user("${WORD}"), "bo": user("${NONE}") } });
    assert_eq!(exposed(&setup(config, Path::new(".")).secrets()), ["k-77-acorn", "tall-pine"]);
}

#[test]
fn the_tokens_of_a_storage_state_are_secret_and_its_preferences_are_not() {
    let cookie = |value| json!({ "name": "a", "value": value, "domain": "shop.test" });
    let stored = [r#"{"accessToken":"acorn-77","theme":"dark"}"#, "Europe/Copenhagen"].map(cookie);
    let state = json!({
        "cookies": [cookie("s%3A9f86d081884c7d65"), cookie("en-GB")],
        "origins": [{ "origin": "http://shop.test", "localStorage": stored }],
    });
    let found = credentials(&serde_json::from_value(state).unwrap());
    let mut found = exposed(&found);
    found.dedup();
    assert_eq!(found, ["s:9f86d081884c7d65", "acorn-77"]);
}

#[tokio::test]
async fn a_command_is_told_of_the_run_and_gets_its_variables_when_it_is_called() {
    let script = r#"echo "$SAYSO_WORKER $SAYSO_SCENARIO $WORD $1""#;
    let told = call(json!({ "command": ["sh", "-c", script, "sh", "at ${HOST}"] }), json!({})).await;
    assert_eq!(told.unwrap(), "2 Lending tall-pine at north.test");
    let unset = call(json!({ "command": ["echo", "${EMPTY}"] }), json!({})).await;
    assert!(unset.unwrap_err().message.contains("the variable EMPTY is not set"));
}

#[tokio::test]
async fn a_value_is_never_taken_for_an_option() {
    let dashed = json!({ "name": "--version" });
    let refused = call(json!({ "command": ["basename", "{name}"] }), dashed.clone()).await;
    assert!(refused.unwrap_err().message.contains("starts with a dash"));
    assert_eq!(call(json!({ "command": ["basename", "--", "{name}"] }), dashed).await.unwrap(), "--version");
}

#[tokio::test]
async fn a_fixture_that_polls_is_called_until_it_has_something_or_its_time_is_up() {
    let second_time = json!(["sh", "-c", "test -e asked && echo '[7]' || echo '[]'; touch asked"]);
    assert_eq!(call(json!({ "command": second_time }), json!({})).await.unwrap(), json!([]));
    assert_eq!(call(json!({ "command": second_time, "poll": "1m" }), json!({})).await.unwrap(), json!([7]));
    assert_eq!(call(json!({ "command": ["echo", "[]"], "poll": "1ms" }), json!({})).await.unwrap(), json!([]));
}

#[tokio::test]
async fn a_reset_that_failed_is_never_taken_as_done_and_the_teardown_runs_once() {
    let folder = tempfile::tempdir().unwrap();
    let hooks = json!({ "reset": { "command": ["false"] }, "teardown": { "command": ["sh", "-c", "echo $SAYSO_VERDICT >> log"] } });
    let setup = setup(json!({ "hooks": hooks }), folder.path());
    let mut scope = Scope::new(&setup, 0, "");
    assert!(scope.begin(&[]).await.is_err() && scope.begin(&[]).await.is_err());
    for verdict in [Verdict::Fail, Verdict::Inconclusive] {
        assert!(scope.tear_down(verdict, &[]).await.is_empty());
    }
    assert_eq!(std::fs::read_to_string(folder.path().join("log")).unwrap(), "fail\n");
}
