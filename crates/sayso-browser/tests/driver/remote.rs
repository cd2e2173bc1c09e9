//! A browser that was running before sayso came, and goes on afterwards.

use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};

use futures_util::{SinkExt, StreamExt};
use rustix::process::Signal;
use sayso_browser::Browser;
use sayso_core::driver::{Driver, Input, Sessions};
use serde_json::{Value, json};
use tempfile::TempDir;
use tokio_tungstenite::tungstenite::Message;

use crate::access::{access, assert_every_way_is_let_in};
use crate::breakdown::assert_every_call_breaks_down;
use crate::files::assert_files_travel;
use crate::site::Site;
use crate::user::{DEADLINE, User, browser, signal_group, until};

/// A browser with a debugging port and one tab, and none of sayso's flags.
pub struct Running {
    process: Child,
    pub port: u16,
    /// The path of its socket.
    pub path: String,
    _profile: TempDir,
}

impl Running {
    pub async fn start(first_page: &str) -> Self {
        let profile = tempfile::tempdir().unwrap();
        // The shell ends the browser if the test is killed.
        let process = Command::new("/bin/sh")
            .args(["-c", r#""$@" & read -r _; kill -KILL 0"#, "sh"])
            .arg(sayso_launch::ensure().unwrap())
            .args(["--headless", "--remote-debugging-port=0", "--disable-gpu", "--disable-background-networking"])
            .args(rustix::process::geteuid().is_root().then_some("--no-sandbox"))
            .args([&format!("--user-data-dir={}", profile.path().display()), first_page])
            .env("TMPDIR", profile.path())
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .process_group(0)
            .spawn()
            .unwrap();
        let file = profile.path().join("DevToolsActivePort");
        let mut running = Self { process, port: 0, path: String::new(), _profile: profile };
        let read = || std::fs::read_to_string(&file).unwrap_or_default();
        until("the debugging port", || read().lines().count() == 2).await;
        let (port, path) = read().split_once('\n').map(|(port, path)| (port.parse().unwrap(), path.into())).unwrap();
        (running.port, running.path) = (port, path);
        running
    }

    pub fn socket(&self) -> String {
        format!("ws://127.0.0.1:{}{}", self.port, self.path)
    }

    /// As another client would ask.
    async fn ask(&self, method: &str, params: Value) -> Value {
        let (mut socket, _) = tokio_tungstenite::connect_async(self.socket()).await.unwrap();
        socket.send(Message::text(json!({ "id": 1, "method": method, "params": params }).to_string())).await.unwrap();
        serde_json::from_slice::<Value>(&socket.next().await.unwrap().unwrap().into_data()).unwrap()["result"].take()
    }

    /// Waits until there are just so many contexts, and these tabs with nobody attached.
    async fn comes_to(&self, contexts: usize, tabs: &[String]) {
        let waiting = async {
            loop {
                let targets = self.ask("Target.getTargets", json!({})).await["targetInfos"].take();
                let is_free = |target: &&Value| target["type"] == "page" && target["attached"] == false;
                let mut urls: Vec<&str> = targets
                    .as_array()
                    .unwrap()
                    .iter()
                    .filter(is_free)
                    .map(|tab| tab["url"].as_str().unwrap())
                    .collect();
                urls.sort_unstable();
                let found = self.ask("Target.getBrowserContexts", json!({})).await["browserContextIds"].take();
                if urls == tabs && found.as_array().unwrap().len() == contexts {
                    return;
                }
                tokio::time::sleep(DEADLINE / 1000).await;
            }
        };
        tokio::time::timeout(DEADLINE, waiting).await.expect("the browser has other tabs or contexts");
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        self.process.wait().unwrap();
    }
}

fn attached(address: String, site: &Site) -> Browser {
    let mut table = access();
    table["cdp"] = address.into();
    browser(table, site)
}

#[tokio::test]
async fn other_peoples_tabs_are_left_alone_and_ours_are_disposed_of() {
    let site = Site::serve().await;
    let theirs = [site.url("seen/later"), site.url("store.html?as=owner")];
    let running = Running::start(&theirs[1]).await;
    let mut browser = attached(format!("http://127.0.0.1:{}", running.port), &site);
    let mut session = browser.open().await.unwrap();
    session.go(site.url("store.html")).await;
    running.ask("Target.createTarget", json!({ "url": theirs[0] })).await;
    assert_eq!(site.header("seen/later", "x-key").await, None);
    assert_eq!(session.sees(&["local=undefined; session=undefined; cookie=;"]).await.tabs.len(), 1);
    session.go(site.url("facts.html")).await;
    session.sees(&["size=1280x720;", "dark=false;", "language=en-US;"]).await;
    session.act(Input::Back).await;
    session.sees(&["local=undefined;"]).await;
    running.comes_to(1, &theirs).await;
    session.close().await;
    running.comes_to(0, &theirs).await;

    let _unclosed = browser.open().await.unwrap();
    browser.close().await;
    running.comes_to(0, &theirs).await;

    let mut browser = attached(running.socket(), &site);
    let _unclosed = browser.open().await.unwrap();
    drop(browser);
    running.comes_to(0, &theirs).await;
}

#[tokio::test]
async fn workers_on_their_own_threads_share_one_browser() {
    let running = Running::start("about:blank").await;
    let work = || async {
        let site = Site::serve().await;
        let mut browser = attached(running.socket(), &site);
        let mut session = browser.open().await.unwrap();
        assert_every_way_is_let_in(&mut session, &site).await;
        assert_files_travel(&mut session, &site).await;
        browser.close().await;
    };
    std::thread::scope(|scope| {
        for _ in 0..2 {
            scope
                .spawn(|| tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap().block_on(work()));
        }
    });
}

#[tokio::test]
async fn what_another_worker_copied_is_not_read_and_a_death_is_a_breakdown() {
    let (site, running) = (Site::serve().await, Running::start("about:blank").await);
    let (mut one, mut other) = (attached(running.socket(), &site), attached(running.socket(), &site));
    let (mut copier, mut bystander) = (one.open().await.unwrap(), other.open().await.unwrap());
    copier.go(site.url("copy.html")).await;
    copier.click_on("Copy").await;
    copier.sees(&["Copied"]).await;
    assert_eq!(
        (copier.clipboard().await.unwrap(), bystander.clipboard().await.unwrap()),
        ("FERN-10".into(), "".into())
    );
    assert_every_call_breaks_down(bystander, &site, || signal_group(running.process.id(), Signal::KILL)).await;
}
