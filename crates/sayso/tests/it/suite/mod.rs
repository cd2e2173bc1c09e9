//! A whole suite through the command line: the project's file, selection, workers, the baseline and what is left on disk.

mod baseline;
mod endings;
mod project;
mod running;

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use axum::Router;
use axum::extract::Path;
use axum::http::HeaderMap;
use axum::response::Html;
use axum::routing::get;
use serde_json::Value;
use tokio::sync::{Barrier, Notify};

use crate::command::Project;

/// A page at `/WORD` has the word as its heading, with a few that do more.
struct Desk {
    url: String,
    /// Notified when `/stall` is asked for, which never answers.
    stalled: Arc<Notify>,
}

impl Desk {
    async fn serve() -> Self {
        let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
        let desk = Self { url: format!("http://{}/", listener.local_addr().unwrap()), stalled: Arc::default() };
        let shared = (Arc::new(Mutex::new(HashMap::new())), Arc::new(Barrier::new(2)), Arc::clone(&desk.stalled));
        let page = move |Path(word): Path<String>, headers: HeaderMap| async move {
            let (visits, meeting, stalled) = shared;
            let visit = *visits.lock().unwrap().entry(word.clone()).and_modify(|count| *count += 1).or_insert(1);
            let heading = match word.as_str() {
                "moody" if visit == 1 => "Closed",
                "meet" => {
                    meeting.wait().await;
                    "meet"
                }
                "stall" => {
                    stalled.notify_one();
                    std::future::pending().await
                }
                "desk" => headers.get("x-desk").map_or("none", |value| value.to_str().unwrap()),
                word => word,
            };
            Html(format!("<h1>{heading}</h1>"))
        };
        let router = Router::new().route("/", get(Html("<h1>Loans</h1>")));
        tokio::spawn(axum::serve(listener, router.route("/{word}", get(page))).into_future());
        desk
    }

    /// A project whose `sayso.toml` has the address, the specs and `more`.
    fn project(&self, more: &str, scenarios: &[String]) -> Project {
        let settings = format!("url = '{}'\nspecs = ['specs']\nrun.expect_timeout = '100ms'\n{more}", self.url);
        Project::with(&[("sayso.toml", &settings), ("specs/a.feature", &feature(scenarios))])
    }
}

/// Each scenario takes four lines, so the first has its title on line 3 and the second on line 7.
fn feature(scenarios: &[String]) -> String {
    format!("Feature: Loans\n{}", scenarios.concat())
}

fn scenario(tags: &str, name: &str, path: &str, heading: &str) -> String {
    format!("{tags}\nScenario: {name}\n  When I go to \"/{path}\"\n  Then I see \"{heading}\"\n")
}

fn passing(name: &str) -> String {
    scenario("", name, "open", "open")
}

fn failing(name: &str) -> String {
    scenario("", name, "open", "Shut")
}

/// Each scenario's name and verdict, with the marks that it has.
fn results(run: &Value) -> Vec<String> {
    let describe = |one: &Value| {
        let marks = ["flaky", "not_run"].into_iter().filter(|mark| one[mark] == true);
        let words = [&one["name"], &one["verdict"], &one["waiver"]["standing"]].into_iter().filter_map(Value::as_str);
        words.chain(marks).collect::<Vec<_>>().join(" ")
    };
    run["scenarios"].as_array().unwrap().iter().map(describe).collect()
}

fn saved(project: &Project, folder: &str) -> Value {
    serde_json::from_str(&project.read(&format!("{folder}/run.json"))).unwrap()
}
