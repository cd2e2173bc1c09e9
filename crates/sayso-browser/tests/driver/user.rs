//! Short ways to start a browser and to work a page.

use std::time::{Duration, Instant};

use rustix::process::{Pid, Signal, kill_process_group};
use sayso_browser::{Browser, Options, Session};
use sayso_core::driver::{Delivery, Driver, Input};
use sayso_core::snapshot::{Handle, Snapshot};
use serde_json::Value;

use crate::site::Site;

/// Far more than anything takes, and less than the time after which a call is given up.
pub const DEADLINE: Duration = Duration::from_secs(40);

pub fn options(table: Value) -> Options {
    serde_json::from_value(table).unwrap()
}

pub fn browser(table: Value, site: &Site) -> Browser {
    sayso_launch::ensure().expect("the tests need a browser");
    Browser::with(options(table), site.allowed())
}

pub fn signal_group(id: u32, signal: Signal) {
    kill_process_group(Pid::from_raw(id.try_into().unwrap()).unwrap(), signal).unwrap();
}

pub async fn until(what: &str, mut holds: impl FnMut() -> bool) {
    let deadline = Instant::now() + DEADLINE;
    while !holds() {
        assert!(Instant::now() < deadline, "waited in vain for {what}");
        tokio::time::sleep(Duration::from_millis(20)).await;
    }
}

pub fn words(snapshot: &Snapshot) -> String {
    snapshot.nodes.iter().map(|node| node.text.as_str()).collect()
}

/// The element with this text or id.
pub fn element(snapshot: &Snapshot, name: &str) -> Handle {
    let by_text = snapshot.nodes.iter().find(|node| node.text.trim() == name).map(|text| &snapshot.nodes[text.parent]);
    let found = by_text.or(snapshot.nodes.iter().find(|node| node.attribute("id") == name));
    found.unwrap_or_else(|| panic!("no {name} in {}", words(snapshot))).handle
}

pub trait User {
    async fn act(&mut self, input: Input);
    async fn go(&mut self, url: String);
    async fn find(&mut self, name: &str) -> Handle;
    async fn click_on(&mut self, name: &str);
    async fn wait_for(&mut self, holds: impl Fn(&Snapshot) -> bool) -> Snapshot;
    /// Waits until the page has all of these texts.
    async fn sees(&mut self, texts: &[&str]) -> Snapshot;
}

impl User for Session {
    async fn act(&mut self, input: Input) {
        assert_eq!(self.send(&input).await.unwrap(), Delivery::Done, "{input:?}");
        self.settle(DEADLINE, false).await.unwrap();
    }

    async fn go(&mut self, url: String) {
        self.act(Input::Open(url)).await;
    }

    async fn find(&mut self, name: &str) -> Handle {
        element(&self.snapshot(&[]).await.unwrap(), name)
    }

    async fn click_on(&mut self, name: &str) {
        let target = self.find(name).await;
        self.act(Input::Click(target)).await;
    }

    async fn wait_for(&mut self, holds: impl Fn(&Snapshot) -> bool) -> Snapshot {
        let deadline = Instant::now() + DEADLINE;
        loop {
            let snapshot = self.snapshot(&[]).await.unwrap();
            if holds(&snapshot) {
                return snapshot;
            }
            let Snapshot { url, tabs, downloads, .. } = &snapshot;
            assert!(Instant::now() < deadline, "{url:.99} has {:?}, {tabs:?} and {downloads:?}", words(&snapshot));
            tokio::time::sleep(Duration::from_millis(20)).await;
        }
    }

    async fn sees(&mut self, texts: &[&str]) -> Snapshot {
        self.wait_for(|snapshot| texts.iter().all(|text| words(snapshot).contains(text))).await
    }
}
