//! `sayso explore`, and laws in specs, through the real binary.

mod advice;

use std::sync::{Arc, Mutex};

use axum::Router;
use axum::http::{Method, StatusCode, Uri};
use axum::response::Html;
use tokio::net::TcpListener;

use crate::command::Project;

/// Serves the pages on a free port, and notes each request.
async fn serve() -> (String, Arc<Mutex<Vec<String>>>) {
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let (port, requests) = (listener.local_addr().unwrap().port(), Arc::new(Mutex::new(Vec::new())));
    let noted = Arc::clone(&requests);
    let page = move |method: Method, uri: Uri| async move {
        let (request, mut noted) = (format!("{method} {}", uri.path()), noted.lock().unwrap());
        let is_new = !noted.contains(&request);
        noted.push(request);
        match uri.path() {
            "/sound" | "/faulty" => (StatusCode::OK, Html(include_str!("library.html").into())),
            "/returns" => (StatusCode::OK, Html(include_str!("returns.html").into())),
            "/club" => (StatusCode::OK, Html(include_str!("club.html").into())),
            // An address can be registered once.
            path if path.starts_with("/members/") && is_new => (StatusCode::CREATED, Html(String::new())),
            "/desk" => (
                StatusCode::OK,
                Html(include_str!("desk.html").replace("ELSEWHERE", &format!("http://localhost:{port}"))),
            ),
            _ => (StatusCode::NOT_FOUND, Html("<h1>Not found</h1>".into())),
        }
    };
    tokio::spawn(axum::serve(listener, Router::new().fallback(page)).into_future());
    (format!("http://127.0.0.1:{port}"), requests)
}

const HASTY: (&str, &str) = ("sayso.toml", "[run]\nexpect_timeout = \"200ms\"\n");

fn each<'j>(list: &'j serde_json::Value, pointer: &str) -> Vec<&'j str> {
    let mut texts: Vec<&str> =
        list.as_array().unwrap().iter().map(|one| one.pointer(pointer).unwrap().as_str().unwrap()).collect();
    texts.sort_unstable();
    texts
}

#[tokio::test]
async fn a_finding_is_a_spec_that_fails_on_the_faulty_app_and_passes_on_the_sound_one() {
    let ((site, _), project) = (serve().await, Project::with(&[HASTY]));
    let (faulty, sound) = (format!("{site}/faulty"), format!("{site}/sound"));
    let explore = async |url| {
        project.sayso(&["explore", "--url", url, "--allow-writes", "--max-actions=60", "--seed=1", "--json"]).await
    };

    let nothing = explore(&sound).await.exited_with(0).json();
    assert_eq!((&nothing["ending"], &nothing["states"]), (&"complete".into(), &2.into()));
    let manual = sayso_explore::Manual::load(&project.path("sayso-explore/manual.json")).unwrap().to_string();
    assert!(
        manual.contains(r#"form "Save" (writes): text "Title" required, number "Price" required -> #0"#),
        "{manual}"
    );

    let found = explore(&faulty).await.exited_with(1).json();
    assert_eq!(each(&found["findings"], "/law"), ["effect", "refusal", "refusal", "sorting"]);
    assert!(
        each(&found["findings"], "/title").iter().any(|title| title.ends_with(r#""Price" takes a negative number"#))
    );
    let run = async |url| project.sayso(&["run", "sayso-explore/findings", "--url", url, "--json"]).await;
    let failed = run(&faulty).await.exited_with(1).json();
    assert_eq!(each(&failed["scenarios"], "/cause/authority"), ["implicit", "implicit", "implicit", "relation"]);
    assert_eq!(each(&failed["scenarios"], "/cause/author"), ["exploration"; 4]);
    run(&sound).await.exited_with(0);
}

#[tokio::test]
async fn without_leave_to_write_nothing_is_changed_and_no_secret_is_saved() {
    let (site, requests) = serve().await;
    let project = Project::with(&[HASTY, (".env", "CARD_TOKEN=oak-bench-17\n")]);
    let said =
        project.sayso(&["explore", "--url", &format!("{site}/desk"), "--max-actions=30"]).await.exited_with(1).all();
    assert!(said.contains("A link is broken: /fines") && said.contains("1 request stopped"), "{said}");

    let mut requests = requests.lock().unwrap().clone();
    requests.retain(|request| !["GET /desk", "GET /fines", "GET /favicon.ico"].contains(&request.as_str()));
    assert_eq!(requests, [""; 0]);
    let page = project.read("sayso-explore/index.html");
    assert!(page.contains("Desk &#60;b&#62;") && page.contains("Show *"), "{page}");
    let saved =
        ["manual.json", "map.json", "exploration.json"].map(|name| project.read(&format!("sayso-explore/{name}")));
    assert!(!format!("{said}{page}{saved:?}").contains("oak-bench"));
}

#[tokio::test]
async fn what_lies_behind_a_sign_in_is_reached_with_a_throw_away_account() {
    let ((site, requests), project) = (serve().await, Project::with(&[HASTY]));
    let (faulty, sound) = (format!("{site}/club"), format!("{site}/club?sound"));
    let members =
        || requests.lock().unwrap().iter().filter(|one| one.contains("/members/")).cloned().collect::<Vec<_>>();
    let explore = ["explore", "--url", &faulty, "--max-actions=100", "--json"];
    assert_eq!(project.sayso(&explore).await.exited_with(0).json()["registered"], false);
    assert_eq!(members(), [""; 0]);

    let finished = project.sayso(&[&explore[..], &["--allow-writes", "--verbose"]].concat()).await.exited_with(1);
    let found = finished.json();
    assert_eq!((&found["registered"], &found["ending"]), (&true.into(), &"complete".into()));
    assert_eq!(each(&found["findings"], "/law"), ["no raw value"]);
    let member = members().pop().unwrap();
    let (address, password) = member.split_once("@example.com/").unwrap();
    assert!(!finished.all().contains(password) && address.starts_with("POST"), "{member}");
    assert!(!requests.lock().unwrap().contains(&"GET /left".into()));

    let run = async |url| project.sayso(&["run", "sayso-explore/findings", "--url", url, "--json"]).await;
    assert_eq!(each(&run(&faulty).await.exited_with(1).json()["scenarios"], "/cause/step"), ["verify no raw value"]);
    run(&sound).await.exited_with(0);
}

#[tokio::test]
async fn a_spec_can_ask_for_a_relation() {
    let ((site, _), project) = (serve().await, Project::with(&[HASTY, ("order.txt", "1. Sorting by price works.\n")]));
    let run = async |page| project.sayso(&["run", "order.txt", "--url", &format!("{site}/{page}")]).await;
    run("sound").await.exited_with(0);
    let said = run("faulty").await.exited_with(1).all();
    assert!(said.contains("relation: two views") && said.contains(r#""£100.00", "£12.00", "£9.00""#), "{said}");
}

#[tokio::test]
async fn an_unknown_user_is_bad_input() {
    let said = Project::with(&[])
        .sayso(&["explore", "--url", "http://127.0.0.1:1", "--user", "ida"])
        .await
        .exited_with(2)
        .all();
    assert!(said.contains("ida"), "{said}");
}
