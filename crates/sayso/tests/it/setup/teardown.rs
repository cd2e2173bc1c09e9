//! Teardowns run in reverse order however a scenario ends, and one that fails is never green.

use sayso_model::scripted::{Reply, Server};
use serde_json::json;

use super::{Club, assert_as_named, project, run, scenarios};
use crate::agent::client::{Agent, assert_says};
use crate::command::Project;

const TABLES: &str = r#"
[hooks]
before_run = { http = "POST /api/before" }
after_run = { http = "POST /api/after" }
reset = { http = "POST /api/reset" }
teardown = { http = "DELETE /api/all/{sayso.verdict}" }
[fixtures]
note = { http = "POST /api/notes", teardown = { http = "DELETE /api/notes/{result.id}" } }
sticky = { http = "POST /api/sticky", teardown = { http = "DELETE /api/broken" } }
half = { http = "POST /api/broken", teardown = { http = "DELETE /api/half" } }
"#;

const PHRASES: &str = r#"
phrase: there is a note {text}
  fixture "note" with text = "{text}"
phrase: something sticks
  fixture "sticky"
phrase: half is done
  fixture "half"
"#;

const ENDLESS: &str = r#"
Scenario: inconclusive
  Given there is a note "Picnic"
  When I open /waiting
  Then "Ready" is shown within 60 seconds
"#;

fn endless(club: &Club) -> Project {
    project(club, TABLES, PHRASES, ENDLESS)
}

#[track_caller]
fn assert_torn_down(club: &Club) {
    assert_eq!(club.log("DELETE"), ["DELETE /api/notes/1", "DELETE /api/all/inconclusive"]);
}

#[tokio::test]
async fn they_run_latest_first_after_a_pass_a_failure_and_failed_set_up() {
    let club = Club::serve().await;
    let scenarios = r#"
Scenario: pass
  Given there is a note "A"
  And there is a note "B"
  Then I should see "Board"
Scenario: fail
  Given there is a note "A"
  Then I should not see "Board"
Scenario: inconclusive
  Given half is done
  Then I should see "Board"
"#;
    assert_as_named(&run(&project(&club, TABLES, PHRASES, scenarios)).await.exited_with(1));
    let calls: Vec<String> =
        club.log("").iter().map(|call| call.split(' ').nth(1).unwrap().replace("/api/", "")).collect();
    let expected = "before reset notes notes notes/2 notes/1 all/pass reset notes notes/1 all/fail \
        reset broken half all/inconclusive after";
    assert_eq!(calls.join(" "), expected);
}

#[tokio::test]
async fn one_that_fails_spoils_a_pass_is_told_beside_a_failure_and_stops_no_other() {
    let club = Club::serve().await;
    let scenarios = r#"
Scenario: inconclusive: the teardown of the fixture "sticky" failed
  Given there is a note "A"
  And something sticks
  Then I should see "Board"
Scenario: fail: also, the teardown of the fixture "sticky" failed
  Given something sticks
  Then I should not see "Board"
"#;
    assert_as_named(&run(&project(&club, TABLES, PHRASES, scenarios)).await.exited_with(1));
    assert_eq!((club.log("DELETE /api/notes/1").len(), club.log("DELETE /api/all").len()), (1, 2));
}

#[tokio::test]
async fn they_run_after_a_time_out() {
    let club = Club::serve().await;
    let finished = endless(&club).sayso(&["run", "--json", "--timeout", "3s"]).await.exited_with(3);
    assert!(scenarios(&finished)[0]["cause"]["message"].as_str().unwrap().contains("did not end within"));
    assert_torn_down(&club);
}

const OPEN: &str = "Scenario: open\n  Given there is a note \"Picnic\"\n  And something sticks\n  Then the board bears \"Picnic\" aloft";

#[tokio::test]
async fn they_run_after_a_model_has_given_up() {
    let (club, model) = (Club::serve().await, Server::start(|_| Reply::text("no idea")));
    let flags = ["run", "--json", "--model", "large", "--model-url", &model.url()];
    let finished = project(&club, TABLES, PHRASES, OPEN).sayso(&flags).await.exited_with(3);
    assert!(!model.seen().is_empty());
    assert_says(&scenarios(&finished)[0]["cause"]["help"], "the teardown of the fixture \"sticky\" failed");
    assert_eq!(club.log("DELETE")[1..], ["DELETE /api/notes/1", "DELETE /api/all/inconclusive"]);
}

#[tokio::test]
async fn they_run_for_a_coding_agent_at_a_verdict_and_when_it_leaves() {
    let club = Club::serve().await;
    let project = project(&club, TABLES, PHRASES, OPEN);
    let mut agent = Agent::start(&project, &club.url).await;
    agent.call("reset", json!({ "spec": "club.feature" })).await;
    assert!(club.log("DELETE").is_empty());
    agent.call("reset", json!({ "spec": "club.feature" })).await;
    assert_eq!(club.log("DELETE /api/notes").len(), 1);

    let state = agent.fills("the board bears \"Picnic\" aloft", &["expect main contains \"Picnic\""]).await;
    assert_eq!(state["verdict"], "inconclusive", "{state:#}");
    assert!(state["finding"].to_string().contains("the teardown of the fixture"), "{state:#}");
    assert_eq!(agent.call("run", json!({ "paths": ["club.feature"] })).await["verdict"], "inconclusive");
    assert_eq!(club.log("DELETE /api/notes").len(), 3);

    agent.call("reset", json!({})).await;
    agent.leave().await;
    assert_eq!(club.log("DELETE /api/all").len(), 4);
}

#[cfg(target_os = "linux")]
mod cut_off {
    use rustix::process::Signal;

    use super::*;
    use crate::agent::client::request;
    use crate::command::{DEADLINE, Finished};
    use crate::processes::{browser_of, send};

    async fn end_midway(club: &Club, end: impl FnOnce(i32)) -> Finished {
        let project = endless(club);
        let sayso = project.start(&["run", "--json"]);
        tokio::time::timeout(DEADLINE, club.waiting.notified()).await.expect("the browser opens the page");
        end(sayso.id().unwrap().try_into().unwrap());
        Finished::wait_for(sayso).await
    }

    #[tokio::test]
    async fn they_run_after_ctrl_c() {
        let club = Club::serve().await;
        end_midway(&club, |sayso| send(Signal::INT, sayso)).await.exited_with(130);
        assert_torn_down(&club);
        assert_eq!(club.log("POST /api/after").len(), 1);
    }

    #[tokio::test]
    async fn they_run_when_an_agents_server_is_asked_to_end_in_mid_call() {
        let club = Club::serve().await;
        let project = endless(&club);
        let Agent { client, server, .. } = Agent::start(&project, &club.url).await;
        let ending = async {
            tokio::time::timeout(DEADLINE, club.waiting.notified()).await.expect("the browser opens the page");
            send(Signal::TERM, server.id().unwrap().try_into().unwrap());
            Finished::wait_for(server).await
        };
        let call = client.call_tool(request("run", json!({ "paths": ["club.feature"] })));
        tokio::join!(ending, call).0.exited_with(143);
        assert_torn_down(&club);
    }

    #[tokio::test]
    async fn they_run_after_the_browser_has_died() {
        let club = Club::serve().await;
        end_midway(&club, |sayso| send(Signal::KILL, browser_of(sayso))).await.exited_with(3);
        assert_torn_down(&club);
    }
}
