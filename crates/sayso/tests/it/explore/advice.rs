//! Exploration with a model. A scripted server stands in for it, and only slip 4471 opens the dialog of `returns.html`.

use sayso_model::scripted::{Fault, Reply, Server};
use serde_json::{Value, json};

use super::{HASTY, each, serve};
use crate::command::{Finished, Project};

const REDEEM: [&str; 2] = [r#"fill field "Slip" with "4471""#, r#"click button "Redeem""#];

fn proposing(functions: &[&[&str]]) -> Value {
    let function = |steps| json!({ "name": "redeem a slip", "place": 0, "steps": steps });
    json!({ "functions": functions.iter().map(function).collect::<Vec<_>>() })
}

/// Gives these replies, and then knows nothing more.
fn model(replies: Vec<Value>) -> Server {
    let mut replies = replies.into_iter();
    Server::start(move |_| Reply::content(replies.next().unwrap_or(proposing(&[]))))
}

fn project() -> Project {
    Project::with(&[HASTY, (".env", "CARD_TOKEN=oak-bench-17\n")])
}

async fn explore(project: &Project, site: &str, model: &Server, flags: &[&str]) -> Finished {
    let (url, model) = (format!("{site}/returns"), model.url());
    let words = ["explore", "--url", &url, "--max-actions=60", "--json", "--model=large", "--model-url", &model];
    project.sayso(&[&words, flags].concat()).await
}

#[tokio::test]
async fn the_crawl_goes_on_from_where_a_model_has_led_it() {
    let ((site, _), project, model) = (serve().await, project(), model(vec![proposing(&[&REDEEM])]));
    let found = explore(&project, &site, &model, &["--allow-writes"]).await.exited_with(1).json();
    assert_eq!(found["model"]["functions"], json!([{ "name": "redeem a slip", "steps": REDEEM, "new_states": 1 }]));
    assert_eq!(each(&found["findings"], "/law"), ["no exception"]);
    let manual = sayso_explore::Manual::load(&project.path("sayso-explore/manual.json")).unwrap().to_string();
    assert!(manual.contains("form \"Redeem\" (writes) -> #1\n#1 \"Refund\""), "{manual}");
    assert!(project.read("sayso-explore/map.json").contains(r#""by": "Redeem""#));
    project.sayso(&["run", "sayso-explore/findings", "--url", &format!("{site}/returns")]).await.exited_with(1);

    let [first, second] = &model.seen().iter().map(|seen| seen.last_user()).collect::<Vec<_>>()[..] else {
        panic!("the model is asked until it knows nothing more");
    };
    assert!(first.contains(r#"form "Redeem" (writes): text "Slip""#) && first.contains("4471"), "{first}");
    assert!(!first.contains("oak-bench") && first.matches("</page>").count() == 1, "{first}");
    assert!(second.contains(r#""redeem a slip": 2 steps done, 1 new places"#), "{second}");
}

#[tokio::test]
async fn a_model_keeps_to_the_limits_and_cannot_make_a_finding_up() {
    let ((site, requests), project) = (serve().await, project());
    let functions: [&[&str]; 4] = [
        &[r#"click link "Leave""#],
        &[r#"click header"#],
        &[r#"hover heading "Returns""#, "verify effect"],
        &[r#"fill field "Slip" with "undefined""#, r#"press "Enter""#],
    ];
    let stops = async |reply, flags: &[&str]| {
        let found = explore(&project, &site, &model(vec![reply]), flags).await.exited_with(0).json();
        let functions = found["model"]["functions"].as_array().unwrap().iter();
        functions.map(|one| one["stopped"].as_str().unwrap_or("done").to_owned()).collect::<Vec<_>>()
    };
    let expected = [
        r#"`link "Leave"` is left alone"#,
        "`header` is no control that can be used now",
        "step 2 is refused: give only actions",
        "done",
    ];
    assert_eq!(stops(proposing(&functions), &["--allow-writes"]).await, expected);
    assert_eq!(stops(proposing(&[&REDEEM]), &[]).await, [r#"`field "Slip"` may change data"#]);
    assert!(!requests.lock().unwrap().iter().any(|one| one.contains("logout") || one.contains("refund")));
}

#[tokio::test]
async fn a_broken_model_or_a_spent_budget_leaves_the_crawl_as_it_was() {
    let ((site, _), project) = (serve().await, project());
    let broken = Server::start(|_| Reply::fault(Fault::Truncated, false, proposing(&[&REDEEM])));
    let sound = model(vec![proposing(&[&REDEEM])]);
    for (model, limit, problem) in [(&broken, "1000000", "cut off"), (&sound, "100", "budget for model tokens")] {
        let finished = explore(&project, &site, model, &["--allow-writes", "--max-model-tokens", limit]).await;
        let finished = finished.exited_with(0);
        assert!(finished.stderr.contains("went on without the model") && finished.stderr.contains(problem));
        assert_eq!((&finished.json()["states"], &finished.json()["ending"]), (&1.into(), &"complete".into()));
    }
    assert_eq!((broken.seen().len(), sound.seen().len()), (3, 0));
}
