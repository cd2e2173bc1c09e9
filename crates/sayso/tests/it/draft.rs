//! `sayso draft` through the real binary, and its tools for agents. `pages/tools.html` is the app.

use sayso_model::scripted::{Reply, Server};
use serde_json::json;

use crate::agent::client::{Agent, assert_says};
use crate::command::Project;
use crate::site::Site;

const REQUIREMENTS: &str =
    "# Tools\n\nMembers can add a tool.\n\nTools can be sorted by fee.\n\nStaff print receipts.\n";
const HASTY: (&str, &str) = ("sayso.toml", "[run]\nexpect_timeout = \"100ms\"\n");

fn rules() -> serde_json::Value {
    json!({ "rules": [
        { "class": "function", "text": "Members can add a tool", "quote": "Members can add a tool", "stated": true },
        { "class": "constraint", "text": "A tool without a name is refused", "quote": "add a tool", "stated": false },
    ] })
}

fn scenarios(last: &str) -> serde_json::Value {
    let adding = ["When I enter \"Rake\" in the \"Name\" field", "And I click \"Add\"", last];
    json!({ "scenarios": [
        { "rule": "R1", "kind": "plain", "name": "Adding", "steps": adding },
        { "rule": "R2", "kind": "refusal", "name": "No name", "steps": ["When I clear the \"Name\" field", "Then clicking \"Add\" is refused"] },
    ] })
}

#[tokio::test]
async fn with_no_model_the_app_is_explored_and_a_relation_is_drafted_run_and_traced() {
    let (site, project) = (Site::serve().await, Project::with(&[("a.md", REQUIREMENTS), HASTY]));
    let drafted = project.sayso(&["draft", "a.md", "--url", site.url("tools.html").as_str()]).await.exited_with(0);
    for line in
        ["  R1 function, stated: Sorting by fee works\n    pass: Sorting", "  a.md:7: no rule: Staff print receipts."]
    {
        assert!(drafted.stdout.contains(line), "{}", drafted.all());
    }
    assert!(project.read("specs/a.feature.plan").contains("verify sorting for \"fee\""));
    for arguments in [&["draft", "gone.md"][..], &["draft", "sayso.toml"], &["draft", "--approve", "R9"]] {
        project.sayso(arguments).await.exited_with(2);
    }
}

#[tokio::test]
async fn a_proposed_rule_fails_no_gate_until_it_is_approved_and_a_rejected_one_is_not_run() {
    const OPEN: &str = "the shelf has gained the \"Rake\" from before";
    let manual = r#"{ "version": 1, "url": "", "everywhere": [{ "kind": "form", "name": "Add", "fields": [
        { "name": "Name", "kind": "text" }] }], "places": [] }"#;
    let project = Project::with(&[("a.md", REQUIREMENTS), HASTY, ("sayso-explore/manual.json", manual)]);
    let model = Server::start(|seen| {
        Reply::content(match seen.system() {
            system if system.starts_with("You turn the requirements") => rules(),
            system if system.starts_with("You draft") => scenarios(&format!("Then {OPEN}")),
            system if system.starts_with("You turn") => {
                json!({ "tasks": [{ "sentence": 3, "kind": "expect", "words": OPEN }] })
            }
            _ => json!({ "items": [{ "item": 1, "steps": ["expect row \"Rake\" is visible"] }] }),
        })
    });
    let site = Site::serve().await;
    let (url, model_url) = (site.url("tools.html").to_string(), model.url());
    let arguments = ["draft", "a.md", "--url", &url, "--model", "large", "--model-url", &model_url, "--json"];
    let drafted = project.sayso(&arguments).await.exited_with(3).json();
    let (run, failed) = (&drafted["run"], &drafted["run"]["scenarios"][1]);
    assert_eq!((&run["scenarios"][0]["verdict"], &failed["verdict"]), (&json!("pass"), &json!("fail")), "{run:#}");
    assert_eq!(
        (&failed["cause"]["authority"], &failed["rules"][0]["status"]),
        (&json!("proposed"), &json!("proposed"))
    );
    assert_eq!(run["about"]["requirements"][0]["rules"][1]["scenarios"][0]["name"], "No name");
    assert!(project.read("specs/a.feature.plan").contains("by model, unreviewed"));

    let saved = project.sayso(&["report", ".sayso/last-run.json"]).await.exited_with(3);
    assert!(
        saved.stdout.contains("FAIL (PROPOSED) No name") && saved.stdout.contains("rule: R2 is proposed"),
        "{}",
        saved.stdout
    );
    project.sayso(&["draft", "--approve", "R2"]).await.exited_with(0);
    project.sayso(&["run", "specs", "--url", &url, "--grep", "No name"]).await.exited_with(1);

    project.sayso(&["draft", "--reject", "R2"]).await.exited_with(0);
    std::fs::write(project.path("a.md"), REQUIREMENTS.replace("Members", "Only staff")).unwrap();
    let run = project.sayso(&["run", "specs", "--url", &url, "--json"]).await.exited_with(0).json();
    assert_eq!(
        (run["scenarios"].as_array().unwrap().len(), &run["scenarios"][0]["rules"][0]["stale"]),
        (1, &json!(true))
    );
}

#[tokio::test]
async fn a_model_looks_for_a_control_that_a_drafted_scenario_misses() {
    let feature = |tag| {
        format!(
            "Feature: Tools\n  {tag}\n  Scenario: Adding\n    When I enter \"Rake\" in the \"Name\" field\n    And I click \"Add\" in the first row\n    Then \"Rake\" is listed\n"
        )
    };
    let model = Server::start(|seen| {
        Reply::content(match seen.system().starts_with("You turn") {
            true => {
                json!({ "tasks": [{ "sentence": 2, "kind": "do", "words": "I click \"Add\" in the first row", "goal": "Add it" }] })
            }
            false => json!({ "steps": [{ "goal": 1, "step": "click button \"Add\"" }], "status": "done" }),
        })
    });
    let (site, model_url) = (Site::serve().await, model.url());
    let url = site.url("tools.html").to_string();
    for (tag, status) in [("@smoke", 1), ("@sayso:R1", 0)] {
        let project = Project::with(&[("a.feature", &feature(tag)), HASTY]);
        project
            .sayso(&["run", "a.feature", "--url", &url, "--model", "large", "--model-url", &model_url])
            .await
            .exited_with(status);
    }
}

#[tokio::test]
async fn an_agent_drafts_under_the_same_rules() {
    let (site, project) = (Site::serve().await, Project::with(&[("a.md", REQUIREMENTS), HASTY]));
    let mut agent = Agent::start(&project, site.url("tools.html").as_str()).await;
    assert_says(&agent.error("draft", json!({})).await, "`documents` needs");
    assert_says(&agent.call("draft", json!({ "documents": ["a.md"] })).await["trace"][1], "a.md:3: no rule: Members");
    let invented = json!({ "rules": [{ "class": "function", "text": "Vans", "quote": "hire a van" }] });
    assert_says(&agent.call("add_rules", invented).await["refused"][0], "not in the document");
    assert_says(&agent.call("add_rules", rules()).await["added_rules"][1], "R2 proposed");
    let added = agent.call("add_scenarios", scenarios("Then I should see \"Stored\"")).await;
    assert_says(&added["refused"][0], "it expects \"stored\"");

    let report = agent.call("run", json!({ "paths": added["specs"] })).await;
    assert_eq!((&report["summary"]["proposed"], &report["findings"][0]["fix"]), (&json!(1), &json!("spec")));
    assert_says(&report["trace"][3], "fail: No name");
    let state = agent.call("reset", json!({ "spec": added["specs"][0], "scenario": "No name" })).await;
    assert_says(&state["finding"]["help"], "ask the user to approve or reject it");
    agent.leave().await.exited_with(0);
}
