//! Bad input is a tool error that says where, and the server goes on.

use rmcp::model::ProtocolVersion;
use rmcp::service::{ClientLifecycleMode, ClientServiceExt};
use serde_json::json;

use super::client::{Agent, assert_says, request, server, shop};
use crate::command::Project;

const SPEC: &str = "# Lamp\n\n1. Squirrel away a \"Red torch\"\n2. I should see \"Red torch\"\n";

#[tokio::test]
async fn bad_input_is_a_tool_error_with_its_place() {
    let broken = "sayso plan 1\n\nscenario: Lamp\n\n> I should see \"Red torch\"\n  expcet rows\n";
    let project = Project::with(&[("a.md", SPEC), ("b.md", SPEC), ("b.md.plan", broken), ("c.md", "")]);
    let (shop, other) = (shop(&[]).await, shop(&[]).await);
    let mut agent = Agent::start(&project, &shop.url()).await;
    let before_any_session = [
        ("observe", json!({}), "call `reset` first"),
        ("try_step", json!({ "step": "reload" }), "call `reset` first"),
        ("check", json!({}), "missing field `paths`"),
        ("check", json!({ "paths": "a.md" }), "cannot read the arguments"),
        ("check", json!({ "paths": [] }), "needs a spec"),
        ("check", json!({ "paths": ["gone.md"] }), "gone.md: "),
        ("check", json!({ "paths": ["c.md"] }), "c.md:1: "),
        ("check", json!({ "paths": ["/dev/stdin"] }), "neither a file nor a folder"),
        ("run", json!({ "paths": ["b.md"] }), "b.md.plan:6: "),
        ("run", json!({ "paths": ["a.md"], "url": other.url() }), "--allow-origin"),
        ("reset", json!({ "url": other.url() }), "--allow-origin"),
        ("reset", json!({ "url": "about:blank" }), "http://"),
        ("reset", json!({ "spec": "." }), "name one spec"),
        ("reset", json!({ "spec": "a.md", "scenario": "Atlas" }), "`Lamp` (line 1)"),
        ("reset", json!({ "scenario": "Lamp" }), "needs a `spec`"),
        ("reset", json!({ "file": "a.md" }), "unknown field `file`"),
    ];
    for (tool, arguments, words) in before_any_session {
        assert_says(&agent.error(tool, arguments).await, words);
    }
    assert!(agent.client.call_tool(request("approve", json!({}))).await.is_err());

    agent.call("reset", json!({ "spec": "a.md", "url": null })).await;
    agent.error("reset", json!({ "spec": "gone.md" })).await;
    let steps = json!({ "steps": [{ "step": "click link \"Basket\"" }, { "step": "clack" }] });
    assert_says(&agent.error("fill_sentence", steps).await, "a.md:3: nothing was done, because step 2");
    assert_says(&agent.error("try_step", json!({ "step": "reload", "words": "a lantern" })).await, "a.md:3: ");
    assert_says(&agent.call("observe", json!({})).await["page"], "Kit for clear nights");

    std::fs::write(project.path("a.md.plan"), "sayso plan 1\n").unwrap();
    assert_says(&agent.error("try_step", json!({ "step": "reload" })).await, "a.md.plan: the plan has changed");
}

#[tokio::test]
async fn without_a_browser_the_verdict_is_inconclusive() {
    let (project, shop) = (Project::with(&[("a.md", SPEC)]), shop(&[]).await);
    let mut command = server(&project, &["--url", &shop.url()]);
    command.env("SAYSO_BROWSER", project.path("no-browser"));
    let mut agent = Agent::connect(command).await;
    assert_says(&agent.error("reset", json!({ "spec": "a.md" })).await, "cannot start the browser");
    let report = agent.call("run", json!({ "paths": ["a.md"] })).await;
    assert_eq!((&report["verdict"], &report["findings"][0]["fix"]), (&json!("inconclusive"), &json!("setup")));
}

#[tokio::test]
async fn a_client_of_the_revision_without_a_handshake_is_served() {
    let project = Project::with(&[("a.md", SPEC)]);
    let mut server = server(&project, &[]).spawn().unwrap();
    let lifecycle = ClientLifecycleMode::Discover { preferred_versions: vec![ProtocolVersion::V_2026_07_28] };
    let pipes = (server.stdout.take().unwrap(), server.stdin.take().unwrap());
    let client = ().serve_with_lifecycle(pipes, lifecycle).await.unwrap();
    let mut agent = Agent { client, server, transcript: String::new() };
    assert_eq!(agent.client.list_all_tools().await.unwrap().len(), 9);
    assert_eq!(agent.call("check", json!({ "paths": ["a.md"] })).await["open_sentences"], 1);
    assert_says(&agent.error("reset", json!({})).await, "give `url`");
}
