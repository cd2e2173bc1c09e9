//! `sayso audit` on a lending desk that shows a new loan without asking the server again.

use std::sync::{Arc, Mutex};

use axum::extract::State;
use axum::http::StatusCode;
use axum::response::Html;
use axum::routing::{get, post};
use axum::{Json, Router};
use serde_json::Value;
use tokio::net::TcpListener;

use crate::command::Project;

type Loans = Arc<Mutex<Vec<String>>>;

const RESET: &str = "[hooks]\nreset = { http = \"POST /reset\" }\n";
const LENDING: &str = "# Lending\n\n1. Enter Dune in the Title field\n2. Click Lend\n3. \"Dune\" is listed\n";

async fn desk(spec: &str, more: &str) -> Project {
    let stock = || vec!["Acorn".to_owned(), "Emma".to_owned()];
    let lend = async |State(loans): State<Loans>, title: String| {
        let mut loans = loans.lock().unwrap();
        let status = if loans.contains(&title) { StatusCode::CONFLICT } else { StatusCode::CREATED };
        loans.push(title);
        status
    };
    let router = Router::new()
        .route("/", get(Html(include_str!("desk.html"))))
        .route("/loans", get(async |State(loans): State<Loans>| Json(loans.lock().unwrap().clone())).post(lend))
        .route("/reset", post(async move |State(loans): State<Loans>| *loans.lock().unwrap() = stock()))
        .with_state(Arc::new(Mutex::new(stock())));
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let url = listener.local_addr().unwrap();
    tokio::spawn(axum::serve(listener, router).into_future());
    let config = format!("url = \"http://{url}\"\nspecs = [\"a.md\"]\n[run]\nexpect_timeout = \"200ms\"\n{more}");
    Project::with(&[("sayso.toml", &config), ("a.md", spec)])
}

fn faults(audit: &Value) -> Vec<&Value> {
    let sentences = audit["scenarios"][0]["sentences"].as_array().unwrap();
    sentences.iter().flat_map(|sentence| sentence["faults"].as_array().into_iter().flatten()).collect()
}

fn told(audit: &Value) -> Vec<String> {
    let tell =
        |fault: &Value| format!("{}: {}", fault["fate"].as_str().unwrap(), fault["description"].as_str().unwrap());
    faults(audit).into_iter().map(tell).collect()
}

#[tokio::test]
async fn survivors_come_with_a_picture_and_a_sentence_that_catches_them() {
    let project = desk(LENDING, RESET).await;
    let arguments = ["audit", "--json", "--seed", "1", "--min-score", "100%"];
    let weak = project.sayso(&arguments).await.exited_with(1).json();
    let expected = [
        r#"caught: `fill field "Title" with "Dune"` does nothing"#,
        r#"survived: "Loan recorded" is missing"#,
        r#"caught: "Dune" reads "Qhar""#,
        r#"survived: "3 on loan" stays "2 on loan""#,
        r#"caught: row "Dune" is dropped"#,
        r#"survived: row "Dune" is there twice"#,
        r#"caught: `click control "Lend"` does nothing"#,
        "survived: POST /loans reports success, and is never sent",
        "caught: POST /loans is answered with HTTP 500",
    ];
    assert_eq!(told(&weak), expected);
    assert_eq!((&weak["injected"], &weak["caught"]), (&9.into(), &5.into()));

    let mut spec = LENDING.to_owned();
    for (number, fault) in (4..).zip(faults(&weak).into_iter().filter(|fault| fault["fate"] == "survived")) {
        assert!(std::fs::read(project.path(fault["screenshot"].as_str().unwrap())).unwrap().starts_with(b"\xff\xd8"));
        assert_eq!(fault["suggestion"]["after_line"], 5, "{fault}");
        spec += &format!("{number}. {}\n", fault["suggestion"]["sentence"].as_str().unwrap());
    }
    std::fs::write(project.path("a.md"), &spec).unwrap();
    let strong = told(&project.sayso(&arguments).await.exited_with(0).json());
    assert!(strong.contains(&"caught: POST /loans reports success, and is never sent".into()), "{spec}{strong:#?}");
}

#[tokio::test]
async fn each_kind_of_check_is_seen_to_fail() {
    let checks = [
        (r#"no link "Staff" in header"#, vec![r#"link "Staff" is there"#]),
        (r#"no row "Dune""#, vec![r#"row "Dune" is listed"#]),
        (r#"checkbox "Remind me" is checked"#, vec![r#"checkbox "Remind me" is not checked"#]),
        (r#"button "Archive" is disabled"#, vec![r#"button "Archive" is enabled"#]),
        ("count of rows = 2", vec![r#"row "Emma" is dropped"#, r#"row "Emma" is there twice"#]),
        (r#""Fee" of each row is ascending"#, vec![r#"row "Acorn" and row "Emma" change places"#]),
        (r#""Fee" of row "Acorn" = "$1.50""#, vec![r#""$1.50" after "Acorn" reads "$1.51""#]),
    ];
    let (mut spec, mut plan) = ("# Desk\n\n".to_owned(), "sayso plan 1\n\nscenario: Desk\n".to_owned());
    for (number, (check, _)) in (1..).zip(&checks) {
        spec += &format!("{number}. See that {check}\n");
        plan += &format!("\n> See that {check}\n  expect {check}\n");
    }
    let project = desk(&spec, "").await;
    std::fs::write(project.path("a.md.plan"), plan).unwrap();
    let audit = project.sayso(&["audit", "--json"]).await.exited_with(0).json();
    let expected = checks.iter().flat_map(|(_, faults)| faults).map(|fault| format!("caught: {fault}"));
    assert_eq!(told(&audit), expected.collect::<Vec<_>>());
    assert!(faults(&audit).iter().all(|fault| fault["stopped_at"] == fault["line"]), "{audit}");
}

#[tokio::test]
async fn a_scenario_that_fails_or_passes_only_once_catches_nothing() {
    let spec = "# Lending\n\n1. Enter Dune in the Title field\n2. Click Lend\n3. I should see \"Loan recorded\"\n\n\
                # Wishing\n\n1. \"Ulysses\" is listed\n";
    let audit = desk(spec, "").await.sayso(&["audit", "--json"]).await.exited_with(3).json();
    assert_eq!((&audit["injected"], &audit["caught"]), (&0.into(), &0.into()));
    assert!(audit["scenarios"][0]["skipped"].as_str().unwrap().contains("`reset` hook"), "{audit}");
    assert_eq!(audit["scenarios"][1]["skipped"], "it does not pass");
}

#[tokio::test]
async fn nothing_is_run_without_time_or_without_a_browser() {
    let project = desk("# Lending\n\n1. \"Emma\" is listed\n2. Click Lend\n", "").await;
    let late = project.sayso(&["audit", "--json", "--budget", "0.001ms"]).await.exited_with(3).json();
    assert_eq!(late["scenarios"][0]["skipped"], "the time ran out");
    project.sayso(&["audit", "--no-browser"]).await.exited_with(0);
    let weak = project.sayso(&["audit", "--no-browser", "--fail-on-weak", "--json"]).await.exited_with(1).json();
    assert_eq!(weak["scenarios"][0]["sentences"][1]["weaknesses"][0]["kind"], "unchecked_action", "{weak}");
}
