//! `sayso report --serve` through the real binary: its page in a browser, its guards, and the runs that it follows.

use std::time::Duration;

use rustix::process::{Pid, Signal, kill_process};
use serde_json::{Value, json};
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::net::TcpStream;
use tokio::process::Child;
use url::Url;

use crate::command::{DEADLINE, Finished, Project};
use crate::html::work_through;
use crate::site::Site;

const FILES: [(&str, &str); 7] = [
    ("sayso.toml", "specs = ['specs']\n[run]\nexpect_timeout = '100ms'\n"),
    ("specs/orders.md", include_str!("project/specs/orders.md")),
    ("specs/orders.md.plan", include_str!("project/specs/orders.md.plan")),
    ("sayso.baseline", include_str!("project/sayso.baseline")),
    ("requirements.md", include_str!("project/requirements.md")),
    ("sayso.rules", include_str!("project/sayso.rules")),
    ("sayso-explore/exploration.json", include_str!("project/sayso-explore/exploration.json")),
];

struct Served {
    child: Child,
    url: Url,
}

impl Served {
    async fn start(project: &Project, arguments: &[&str]) -> Self {
        let mut child = project.start(&[&["report", "--serve"], arguments].concat());
        let mut lines = BufReader::new(child.stdout.take().unwrap()).lines();
        match tokio::time::timeout(DEADLINE, lines.next_line()).await.unwrap().unwrap() {
            Some(line) => Self { child, url: line.parse().unwrap() },
            None => panic!("{}", Finished::wait_for(child).await.all()),
        }
    }

    /// The request as the page would send it.
    fn request(&self, method: &str, path: &str, body: &str) -> String {
        let (host, start, length) = (self.url.authority(), self.url.path(), body.len());
        format!(
            "{method} {start}{path} HTTP/1.1\r\nHost: {host}\r\nOrigin: http://{host}\r\nConnection: close\r\n\
             Content-Length: {length}\r\n\r\n{body}"
        )
    }

    /// The status, and the whole answer.
    async fn send(&self, request: &str) -> (u16, String) {
        let (mut stream, mut answer) = (TcpStream::connect(self.url.authority()).await.unwrap(), String::new());
        stream.write_all(request.as_bytes()).await.unwrap();
        stream.read_to_string(&mut answer).await.unwrap();
        (answer[9..12].parse().unwrap(), answer)
    }

    async fn ask(&self, method: &str, path: &str, body: Value) -> Value {
        let (_, answer) = self.send(&self.request(method, path, &body.to_string())).await;
        serde_json::from_str(answer.split_once("\r\n\r\n").unwrap().1).unwrap()
    }

    async fn status_once(&self, holds: impl Fn(&Value) -> bool) -> Value {
        let polling = async {
            loop {
                match self.ask("GET", "status", Value::Null).await {
                    status if holds(&status) => return status,
                    _ => tokio::time::sleep(Duration::from_millis(50)).await,
                }
            }
        };
        tokio::time::timeout(DEADLINE, polling).await.expect("the status comes about")
    }
}

async fn interrupt(child: Child) {
    kill_process(Pid::from_raw(child.id().unwrap().try_into().unwrap()).unwrap(), Signal::INT).unwrap();
    Finished::wait_for(child).await.exited_with(130);
}

#[tokio::test]
async fn what_is_decided_on_the_page_is_saved_and_reported_and_opens_no_gate() {
    let (url, project) = (Site::serve().await.url("messages.html"), Project::with(&FILES));
    let served = Served::start(&project, &["--", "--url", url.as_str()]).await;
    work_through("serve/supervising.cases", served.url.clone()).await;
    interrupt(served.child).await;

    assert!(project.read("sayso.rules").contains("status = \"approved\""));
    assert!(project.read("specs/orders.md.plan").contains("# Ask Ida.\n> The customer"));
    assert!(project.read("specs/orders.md.plan").contains("by model, approved"));
    assert!(
        project.read("sayso.glossary").ends_with("message: order was cancelled in full\n  \"We have cancelled\"\n")
    );
    assert!(project.read("sayso-reviews/bo.toml").contains("note = \"typed ***********\""));

    let report = project.sayso(&["report", ".sayso/rerun", "--reporter", "junit"]).await.exited_with(1).stdout;
    for words in
        ["  triage: undecided, with 1 vote each", "  by hand: passed, said Bo on", "(2 passed, 1 failed, 0 inc"]
    {
        assert!(report.contains(words), "{report}");
    }
    assert!(project.read(".sayso/rerun/junit.xml").contains("by hand: passed, said Bo"));

    // A manual case needs no app.
    let manual = ["run", "--grep", "Printing", "--json", "--url", url.as_str()];
    let result = async || project.sayso(&manual).await.exited_with(0).json();
    assert_eq!(result().await["scenarios"][0]["manual"][0]["standing"], "applies");
    std::fs::write(project.path("specs/orders.md"), FILES[1].1.replace("receipt", "label")).unwrap();
    assert_eq!(result().await["scenarios"][0]["manual"][0]["standing"], "stale");
}

#[tokio::test]
async fn a_request_is_refused_unless_it_is_the_pages_own_and_about_what_was_shown() {
    let project = Project::with(&FILES);
    let served = Served::start(&project, &[]).await;
    assert_eq!(served.url.host_str(), Some("127.0.0.1"));
    let (code, page) = served.send(&served.request("GET", "", "")).await;
    assert!(code == 200 && page.contains("content-security-policy: default-src 'none'; script-src 'sha256-"), "{code}");
    assert!(page.contains("frame-ancestors 'none'") && !page.contains("unsafe-") && !page.contains("Tall-Pine"));

    let unread = served.ask("POST", "decide", json!({ "kind": "rule" })).await;
    assert!(unread["error"].as_str().unwrap().contains("cannot be read"));
    let approval = json!({ "kind": "rule", "id": unread["queue"]["rules"][0]["id"], "choice": true });
    let (own, host) = (served.request("POST", "decide", &approval.to_string()), served.url.authority());
    for (old, new) in [
        (served.url.path(), "/"),
        (served.url.path(), &format!("/{}/", "0".repeat(48))),
        (host, &host.replace("127.0.0.1", "shop.test")),
        ("Origin: http://127.0.0.1", "Origin: http://shop.test"),
        ("Origin:", "X-Origin:"),
    ] {
        assert_eq!(served.send(&own.replace(old, new)).await.0, 403, "{new}");
    }
    for path in ["sayso.toml", "../sayso.toml", "images/../sayso.toml", "images/%2e%2e/sayso.toml", "decide"] {
        assert_eq!(served.send(&served.request("GET", path, "")).await.0, 404, "{path}");
    }
    let edited = project.read("sayso.rules").replace("twice", "at all");
    std::fs::write(project.path("sayso.rules"), &edited).unwrap();
    let (code, answer) = served.send(&own).await;
    assert!(code == 409 && answer.contains("has changed since it was shown"), "{answer}");
    assert_eq!(project.read("sayso.rules"), edited);

    let flag = served.ask("POST", "rerun", json!({ "scope": "one", "key": "--headed" })).await;
    assert!(flag["error"].as_str().unwrap().contains("nothing to run"));
    served.ask("POST", "rerun", json!({ "scope": "all" })).await;
    let status = served.status_once(|status| status["trouble"].is_string()).await;
    assert!(status["trouble"].as_str().unwrap().contains("the app's address is not known"), "{status}");

    let port = served.url.port().unwrap().to_string();
    project.sayso(&["report", "--serve", "--port", &port]).await.exited_with(3);
    for arguments in [&["gone"][..], &["--", "--watch"], &["--", "--nonsense"], &["--json"], &["--exploration", "gone"]]
    {
        project.sayso(&[&["report", "--serve"], arguments].concat()).await.exited_with(2);
    }
}

#[tokio::test]
async fn a_run_in_a_terminal_is_followed_and_a_rerun_can_be_stopped() {
    let site = Site::serve().await;
    let settings = format!("url = '{}'\nspecs = ['a.md']\n", site.url("beacon"));
    let endless = "# Waiting\n\n1. A \"Ready\" toast appears within 600 seconds\n";
    let project = Project::with(&[("sayso.toml", &settings), ("a.md", endless)]);
    let served = Served::start(&project, &[]).await;
    let is_waiting = |status: &Value| status["live"]["running"][0]["sentence"] == json!([0, 3]);

    let terminal = project.start(&["run"]);
    let before = served.status_once(is_waiting).await["revision"].clone();
    let second = served.ask("POST", "rerun", json!({ "scope": "all" })).await;
    assert!(second["error"].as_str().unwrap().contains("a run is under way"), "{second}");
    interrupt(terminal).await;
    assert_ne!(served.status_once(|status| status["live"]["is_running"] == false).await["revision"], before);

    assert_eq!(served.ask("POST", "rerun", json!({ "scope": "failures" })).await["error"], Value::Null);
    served.status_once(is_waiting).await;
    served.ask("POST", "stop", Value::Null).await;
    let stopped = served.status_once(|status| status["is_stopping"].is_null()).await;
    assert!(stopped["trouble"].as_str().unwrap().contains("the run was interrupted"), "{stopped}");
    interrupt(served.child).await;
    assert_eq!(std::fs::read_dir(project.scratch.path()).unwrap().count(), 0);
}
