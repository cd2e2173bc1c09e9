//! Borrows a browser from a Selenium Grid, and always gives it back.
//!
//! Each session has a keeper: a thread that asks for it, waits until its [`Lease`] is dropped or its connection ends,
//! and then deletes it. So the release needs no runtime, and also happens when nobody waits for the session any more.

use std::sync::mpsc;
use std::thread;
use std::time::{Duration, Instant};

use futures_util::FutureExt;
use futures_util::future::BoxFuture;
use serde_json::{Value, json};
use tokio::sync::oneshot;
use url::Url;

use super::http::{Request, below};
use crate::cdp::text;
use crate::options::{Endpoint, Options};

/// A little more than the five minutes for which a Grid keeps a request in its queue.
const QUEUE_PATIENCE: Duration = Duration::from_secs(330);
const RELEASE_PATIENCE: Duration = Duration::from_secs(15);
const INQUIRY_PATIENCE: Duration = Duration::from_secs(2);
const ATTEMPTS: u32 = 4;
const RETRY_WITHIN: Duration = Duration::from_secs(30);
/// In a hub's complaint, this says that it could not reach a node.
const NODE_PATH: &str = "/se/grid/node/session";
const PAUSE: Duration = Duration::from_millis(250);

/// Dropping it waits for the keepers, so that the process does not end before their sessions do.
pub(crate) struct Keepers {
    /// Each keeper holds a copy. Nothing is ever sent.
    working: Option<mpsc::Sender<()>>,
    finished: mpsc::Receiver<()>,
}

impl Default for Keepers {
    fn default() -> Self {
        let (working, finished) = mpsc::channel();
        Self { working: Some(working), finished }
    }
}

impl Drop for Keepers {
    fn drop(&mut self) {
        self.working = None;
        let _ = self.finished.recv_timeout(RELEASE_PATIENCE);
    }
}

/// A session on the Grid, until it is dropped.
pub(super) struct Lease {
    id: String,
    pub capabilities: Value,
    release: mpsc::Sender<()>,
}

impl Lease {
    /// The session's DevTools socket as the hub relays it.
    pub fn socket_at(&self, hub: &Endpoint) -> Url {
        let mut base = hub.0.clone();
        base.set_path(hub.0.path().trim_end_matches('/').trim_end_matches("/wd/hub"));
        below(&base, &["session", &self.id, "se", "cdp"])
    }

    /// Asks whether the session is known to be lost. A hub does not close the socket when the node behind it dies.
    pub fn inquiry(&self, hub: &Endpoint) -> impl Fn() -> BoxFuture<'static, bool> + Send + Sync + use<> {
        // The driver answers this without touching the browser.
        let request = Request::new("GET", hub, &["session", &self.id, "timeouts"], INQUIRY_PATIENCE);
        move || request.clone().send().map(|answer| answer.is_ok_and(|answer| answer.is_loss())).boxed()
    }

    /// The driver removes this folder when the session ends.
    pub fn profile(&self) -> Option<String> {
        ["chrome", "msedge"].iter().find_map(|vendor| self.capabilities[vendor]["userDataDir"].as_str()).map(Into::into)
    }

    pub fn releaser(&self) -> impl FnOnce() + Send + use<> {
        let release = self.release.clone();
        move || _ = release.send(())
    }
}

impl Drop for Lease {
    fn drop(&mut self) {
        self.releaser()();
    }
}

pub(super) async fn lease(hub: &Endpoint, options: &Options, keepers: &Keepers) -> Result<Lease, String> {
    if hub.0.scheme().starts_with("ws") {
        return Err("a Grid's address starts with http:// or https://".into());
    }
    let body = json!({ "capabilities": { "alwaysMatch": capabilities(options) } });
    let (hub, working) = (hub.clone(), keepers.working.clone());
    let (sender, receiver) = oneshot::channel();
    let keeper = move || {
        keep(&hub, &body, sender);
        drop(working);
    };
    thread::Builder::new().name("grid session".into()).spawn(keeper).map_err(|error| error.to_string())?;
    receiver.await.map_err(|_| "the request for a session was abandoned")?
}

fn keep(hub: &Endpoint, body: &Value, borrower: oneshot::Sender<Result<Lease, String>>) {
    let request = Request::new("POST", hub, &["session"], QUEUE_PATIENCE).with_body(body);
    let started = Instant::now();
    let answer = loop {
        let answer = persist(&request, || !borrower.is_closed() && started.elapsed() < RETRY_WITHIN);
        // Until its next health check, minutes later, a hub sends requests to a dead node, which has the most free slots.
        let is_misled = answer.as_ref().is_err_and(|why| why.contains(NODE_PATH));
        if !is_misled || borrower.is_closed() || started.elapsed() > QUEUE_PATIENCE {
            break answer;
        }
        thread::sleep(PAUSE * ATTEMPTS);
    };
    let session = answer.and_then(|mut answer| match text(&answer["value"]["sessionId"]).to_owned() {
        id if id.is_empty() => Err("its answer names no session; check the address".into()),
        id => Ok((id, answer["value"]["capabilities"].take())),
    });
    match session {
        Err(why) => drop(borrower.send(Err(why))),
        Ok((id, capabilities)) => {
            let (release, released) = mpsc::channel();
            drop(borrower.send(Ok(Lease { id: id.clone(), capabilities, release })));
            let _ = released.recv();
            // If its node has died, this fails, and the Grid forgets the session together with the node.
            let _ = persist(&Request::new("DELETE", hub, &["session", &id], RELEASE_PATIENCE), || true);
        }
    }
}

/// Repeats a request that the server failed at. One to delete is also repeated if it got no answer; one to create is
/// not, since it may have made a session.
fn persist(request: &Request, is_wanted: impl Fn() -> bool) -> Result<Value, String> {
    let mut attempt = 1;
    loop {
        let answer = request.exchange();
        let may_help = answer.as_ref().map_or(request.is_repeatable(), |answer| answer.status >= 500);
        if !may_help || attempt == ATTEMPTS || !is_wanted() {
            return answer?.success();
        }
        thread::sleep(PAUSE * attempt);
        attempt += 1;
    }
}

fn capabilities(options: &Options) -> Value {
    let own = Value::Object(options.capabilities.0.clone());
    let vendor = if text(&own["browserName"]).to_lowercase().contains("edge") { "ms:edge" } else { "goog:chrome" };
    let mut all = json!({
        "browserName": "chrome",
        "unhandledPromptBehavior": "ignore",
        format!("{vendor}Options"): { "args": sayso_launch::remote_flags(options.headed) },
    });
    merge(&mut all, own);
    all
}

/// Tables are merged and lists joined. Any other value is replaced.
fn merge(into: &mut Value, more: Value) {
    match (into, more) {
        (Value::Object(into), Value::Object(more)) => {
            more.into_iter().for_each(|(name, value)| merge(into.entry(name).or_insert(Value::Null), value));
        }
        (Value::Array(into), Value::Array(more)) => into.extend(more),
        (into, more) => *into = more,
    }
}
