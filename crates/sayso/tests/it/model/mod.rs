//! Runs with a model: a scripted server stands in for it, and `pages/loans.html` is the app.

mod faults;
mod judge;
mod measure;
mod planning;
mod secrets;

use std::sync::Arc;
use std::time::Duration;

use sayso_browser::Browser;
use sayso_compile::Plan;
use sayso_compile::proposal::Draft;
use sayso_core::outcome::ScenarioOutcome;
use sayso_core::scenario::Scenario;
use sayso_model::scripted::{Reply, Seen, Server};
use sayso_model::{Client, Provider};
use sayso_runner::Settings;
use serde_json::{Value, json};

use crate::command::{Finished, Project};
use crate::site::Site;

const SPEC: &str = "# Lending

The librarian (ida, password Oak-Bench-77) lends a Ladder to Bo Lind, so that he can paint. The list then has one loan more,
the new row shows that tool, and she is told that the loan was saved.
";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Job {
    Split,
    Navigate,
    Check,
    Judge,
    Repair,
}

fn job(seen: &Seen) -> Job {
    let openings = [
        ("You turn", Job::Split),
        ("You work", Job::Navigate),
        ("You write", Job::Check),
        ("You judge", Job::Judge),
        ("A step of", Job::Repair),
    ];
    openings.into_iter().find(|(opening, _)| seen.system().starts_with(opening)).expect("a known prompt").1
}

fn tasks() -> Vec<Value> {
    let task = |kind, words, goal| json!({ "sentence": 1, "kind": kind, "words": words, "goal": goal });
    vec![
        task("given", "The librarian (ida, password [password 1])", "Sign in as ida with [password 1]"),
        task("remember", "", "the number of loans"),
        task("do", "lends a Ladder to Bo Lind", "Lend a Ladder to Bo Lind"),
        task("aside", "so that he can paint", ""),
        task("expect", "The list then has one loan more", ""),
        json!({ "sentence": 1, "kind": "expect", "words": "the new row shows that tool", "values": ["Ladder"] }),
        task("expect", "she is told that the loan was saved", ""),
    ]
}

fn moves(steps: &[&str], status: &str) -> Value {
    json!({ "steps": steps.iter().map(|step| json!({ "goal": 1, "step": step })).collect::<Vec<_>>(), "status": status })
}

const LEND: [&str; 3] =
    [r#"fill field "Member" with "Bo Lind""#, r#"fill field "Tool" with "Ladder""#, r#"click button "Lend""#];
/// The check for the item that has these words.
const CHECKS: [(&str, &str); 4] = [
    ("number of loans", "let @loans = count of rows"),
    ("one loan more", "expect count of rows = @loans + 1"),
    ("that tool", r#"expect "Tool" of row "Bo Lind" = "Ladder""#),
    ("is told", r#"expect message says "the loan was saved""#),
];

fn items(seen: &Seen, checks: &[(&str, &str)]) -> Value {
    let text = seen.last_user();
    let lines = text.split_once("Items:\n").expect("a list of items").1.lines().take_while(|line| !line.is_empty());
    let step = |line: &str| checks.iter().find(|(words, _)| line.contains(words)).map(|(_, step)| *step);
    json!({ "items": (1..).zip(lines).map(|(item, line)| json!({ "item": item, "steps": [step(line)] })).collect::<Vec<_>>() })
}

/// What a good model answers for [`SPEC`].
fn sound(seen: &Seen) -> Value {
    match job(seen) {
        Job::Split => json!({ "tasks": tasks() }),
        Job::Navigate if seen.last_user().contains("1. Sign in") => {
            moves(&[r#"sign in as "ida" with password 1"#], "done")
        }
        Job::Navigate => moves(&LEND, "done"),
        Job::Check => items(seen, &CHECKS),
        Job::Judge | Job::Repair => panic!("nothing calls for this request:\n{}", seen.last_user()),
    }
}

fn sound_model() -> Server {
    Server::start(|seen| Reply::content(sound(seen)))
}

/// Runs `a.md` through the binary, with the page's query and further flags.
async fn run(project: &Project, site: &Site, model: &Server, query: &str, flags: &[&str]) -> Finished {
    let (url, model) = (site.url(&format!("loans.html?{query}")), model.url());
    project
        .sayso(&[&["run", "a.md", "--url", url.as_str(), "--model", "large", "--model-url", &model], flags].concat())
        .await
}

/// Runs a spec in this process, with little patience for the page.
struct Rig {
    site: Site,
    browser: Browser,
    scenarios: Vec<Scenario>,
    model_timeout: Duration,
}

impl Rig {
    async fn new(spec: &str) -> Self {
        let scenarios = sayso_spec::parse("a.md".as_ref(), spec.as_bytes()).unwrap();
        Self {
            site: Site::serve().await,
            browser: crate::engine::browser(),
            scenarios,
            model_timeout: crate::command::DEADLINE,
        }
    }

    fn settings(&self, query: &str) -> Settings {
        Settings { grace: Duration::from_millis(100), ..Settings::new(self.site.url(&format!("loans.html?{query}"))) }
    }

    /// The outcome, and the plan as it reads back from its text.
    async fn plan(&mut self, model: &Server, provider: Provider, query: &str) -> (ScenarioOutcome, Option<Plan>) {
        let settings = sayso_model::Settings {
            url: Some(model.url()),
            provider: Some(provider),
            timeout: self.model_timeout,
            ..sayso_model::Settings::new("large")
        };
        let client = Client::new(settings, |_| None).unwrap();
        let (draft, settings) =
            (Draft::new("a.md", &self.scenarios, 0, Plan::default(), Arc::default()), self.settings(query));
        let mut emit = |_| ();
        let work = sayso_author::run(&mut self.browser, draft, &settings, &client, &|_| String::new(), &mut emit);
        let (outcome, plan) = tokio::time::timeout(crate::command::DEADLINE, work).await.expect("the run ends");
        let text = plan.map(|plan| sayso_compile::skeleton(&self.scenarios, &plan, &Default::default()).text);
        (outcome, text.map(|text| Plan::parse(&text).unwrap_or_else(|error| panic!("{error}\n{text}"))))
    }

    async fn replay(&mut self, plan: &Plan, query: &str) -> ScenarioOutcome {
        let (script, settings) =
            (sayso_compile::compile("a.md", &self.scenarios[0], plan, &Default::default()), self.settings(query));
        crate::engine::run(&mut self.browser, &script, &settings).await
    }
}
