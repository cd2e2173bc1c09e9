//! One tab's navigations and requests, and which of them are worth waiting for. Polling is not.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use sayso_core::outcome::Incident;
use serde_json::Value;

use crate::cdp::text;

/// How long a navigation may take to begin, a body to go on arriving, or a long poll to answer.
const MOMENT: Duration = Duration::from_secs(1);
/// How long pictures and embedded pages may hold up a page that has otherwise arrived.
const LOAD_PATIENCE: Duration = Duration::from_secs(5);
/// A request that starts this soon after input answers it, even if the page also polls that address.
const REACTION: Duration = Duration::from_millis(100);
/// An address that takes longer than this to answer is taken for a long poll from the next input on.
const OVERDUE: Duration = Duration::from_secs(15);
/// How long after a write a page may still be giving the server time.
const AFTERMATH: Duration = Duration::from_secs(5);
/// A request that has followed itself this often with no input between is polling.
const POLL_ROUNDS: u32 = 2;
/// Parts of a path that name a channel which the server holds open.
const HELD_OPEN: &[&str] =
    &["longpoll", "long-poll", "longpolling", "polling", "socket.io", "sockjs", "signalr", "cometd", "message-bus"];

#[derive(Default)]
pub(crate) struct Traffic {
    /// The HTTP status of the tab's page.
    pub status: Option<u16>,
    /// When input was last sent, or something worth waiting for last ended.
    pub last_activity: Option<Instant>,
    /// The time that the page has skipped since the last input.
    pub skipped: Duration,
    last_input: Option<Instant>,
    /// When a request that may change data last began or ended.
    last_write: Option<Instant>,
    /// Frames that are about to load or are loading, and when to stop waiting for each.
    loading: HashMap<String, Instant>,
    requests: HashMap<String, Request>,
    /// How many times in a row each kind of request has been answered.
    rounds: HashMap<String, u32>,
    statuses: HashMap<String, u16>,
    held_open: Vec<String>,
}

struct Request {
    method: String,
    url: String,
    frame: String,
    loader: String,
    kind: String,
    round: u32,
    started: Instant,
    is_data: bool,
    is_answered: bool,
    /// When to stop waiting for it, if ever.
    expires: Option<Instant>,
}

impl Traffic {
    pub fn note_input(&mut self, now: Instant) {
        (self.last_input, self.last_activity) = (Some(now), Some(now));
        self.skipped = Duration::ZERO;
        let overdue = self
            .requests
            .extract_if(|_, request| request.method == "GET" && request.is_data && now > request.started + OVERDUE);
        self.held_open.extend(overdue.map(|(_, request)| path_of(&request.url).to_owned()));
        self.rounds.retain(|_, rounds| *rounds > POLL_ROUNDS);
    }

    pub fn expect_navigation(&mut self, frame: &str) {
        self.loading.entry(frame.into()).or_insert(Instant::now() + MOMENT);
    }

    /// Whether no request is open but those that the server holds, not even one that is not waited for.
    pub fn is_idle(&self, now: Instant) -> bool {
        self.requests.values().all(|request| now > request.started + MOMENT)
    }

    /// Whether the server may still be at work on something that it has answered.
    pub fn has_written(&self, now: Instant) -> bool {
        self.last_write.is_some_and(|write| now < write + AFTERMATH)
    }

    /// What the tab is waiting for, if anything.
    pub fn busy(&self, now: Instant) -> Option<String> {
        let pending = self.requests.values().find(|request| request.expires.is_none_or(|time| now < time));
        let request = pending.map(|request| format!("{} {}", request.method, request.url));
        request.or_else(|| self.loading.values().any(|time| now < *time).then(|| "the page to load".into()))
    }

    pub fn apply(&mut self, method: &str, params: &Value, main_frame: &str, now: Instant) -> Option<Incident> {
        let (frame, id) = (text(&params["frameId"]), text(&params["requestId"]));
        match method {
            "Page.frameRequestedNavigation" if params["disposition"] == "currentTab" => self.expect_navigation(frame),
            "Page.frameStartedLoading" => drop(self.loading.insert(frame.into(), now + LOAD_PATIENCE)),
            "Page.frameStoppedLoading" => {
                self.loading.remove(frame);
                self.requests
                    .retain(|id, request| request.frame != frame || *id != request.loader || !request.is_answered);
                self.last_activity = Some(now);
            }
            "Page.frameDetached" if params["reason"] != "swap" => {
                self.loading.remove(frame);
                self.requests.retain(|_, request| request.frame != frame);
            }
            "Page.frameNavigated" => self.commit(&params["frame"], main_frame, now),
            "Network.requestWillBeSent" => self.start(id, params, now),
            "Network.responseReceived" => return self.answer(id, params, now),
            "Network.loadingFinished" => drop(self.end(id, now)),
            "Network.loadingFailed" => {
                let request = self.end(id, now)?;
                let error = text(&params["errorText"]).to_owned();
                let unanswered =
                    request.is_data && params["canceled"] != true && error != "net::ERR_HTTP_RESPONSE_CODE_FAILURE";
                return unanswered.then_some(Incident::NoAnswer { method: request.method, url: request.url, error });
            }
            _ => {}
        }
        None
    }

    /// Chromium reports no end for the requests of a document that has been left.
    fn commit(&mut self, frame: &Value, main_frame: &str, now: Instant) {
        let (id, loader) = (text(&frame["id"]), text(&frame["loaderId"]));
        let is_main = id == main_frame;
        self.requests.retain(|_, request| request.loader == loader || !(is_main || request.frame == id));
        if is_main {
            self.status = self.statuses.drain().find(|(other, _)| other == loader).map(|(_, status)| status);
            self.rounds.clear();
            self.loading.clear();
        }
        self.loading.insert(id.into(), now + LOAD_PATIENCE);
    }

    fn start(&mut self, id: &str, params: &Value, now: Instant) {
        let (request, loader) = (&params["request"], text(&params["loaderId"]));
        let (method, url) = (text(&request["method"]), text(&request["url"]));
        let is_data = ["Document", "XHR", "Fetch"].contains(&text(&params["type"]));
        // A worker's script has no loader, and its end is reported to the worker.
        if !(is_data || ["Script", "Stylesheet"].contains(&text(&params["type"])))
            || loader.is_empty()
            || !url.starts_with("http")
        {
            return;
        }
        let kind = without_stamps(&format!("{method} {url} {}", text(&request["postData"])));
        let reacts = self.last_input.is_some_and(|input| now < input + REACTION);
        let round = self.rounds.get(&kind).copied().unwrap_or(0);
        let is_channel = url.split(['/', '?', '=', '&']).skip(3).any(|part| HELD_OPEN.contains(&part));
        let held_open =
            params["type"] != "Document" && (is_channel || self.held_open.iter().any(|path| path == path_of(url)));
        let expires = if round >= POLL_ROUNDS && !reacts && params["type"] != "Document" {
            Some(now)
        } else {
            held_open.then_some(now + MOMENT)
        };
        // After a redirect, the request that ends is a GET.
        self.note_write(method, now);
        let frame = text(&params["frameId"]).into();
        let request = Request {
            method: method.into(),
            url: url.into(),
            frame,
            loader: loader.into(),
            kind,
            round,
            started: now,
            is_data,
            is_answered: false,
            expires,
        };
        self.requests.insert(id.into(), request);
    }

    fn answer(&mut self, id: &str, params: &Value, now: Instant) -> Option<Incident> {
        let status = u16::try_from(params["response"]["status"].as_u64()?).ok()?;
        let mut method = "GET".to_owned();
        if let Some(request) = self.requests.get_mut(id) {
            method.clone_from(&request.method);
            request.is_answered = true;
            if params["type"] == "Document" {
                self.statuses.insert(request.loader.clone(), status);
            } else if request.is_data {
                // A stream has no end, and neither has a body that the page never reads.
                request.expires.get_or_insert(now + MOMENT);
            }
        }
        (status >= 500).then(|| Incident::ServerError { method, url: text(&params["response"]["url"]).into(), status })
    }

    fn note_write(&mut self, method: &str, now: Instant) {
        if !["GET", "HEAD", "OPTIONS"].contains(&method) {
            self.last_write = Some(now);
        }
    }

    fn end(&mut self, id: &str, now: Instant) -> Option<Request> {
        let request = self.requests.remove(id)?;
        if request.round < POLL_ROUNDS {
            self.last_activity = Some(now);
        }
        self.note_write(&request.method, now);
        self.rounds.insert(request.kind.clone(), request.round + 1);
        Some(request)
    }
}

fn path_of(url: &str) -> &str {
    url.split('?').next().unwrap_or(url)
}

/// Drops long runs of digits, which are time stamps or random numbers that defeat caches.
fn without_stamps(text: &str) -> String {
    let runs = text.as_bytes().chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit());
    let kept: Vec<u8> = runs.filter(|run| run.len() < 9 || !run[0].is_ascii_digit()).flatten().copied().collect();
    String::from_utf8_lossy(&kept).into_owned()
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn start(traffic: &mut Traffic, url: &str, now: Instant) {
        let request =
            json!({ "requestId": "1", "loaderId": "L", "type": "Fetch", "request": { "method": "GET", "url": url } });
        traffic.apply("Network.requestWillBeSent", &request, "main", now);
    }

    fn waits_for_each(urls: &[&str]) -> Vec<bool> {
        let (mut traffic, now) = (Traffic::default(), Instant::now());
        let waits = |url: &&str| {
            start(&mut traffic, url, now);
            let busy = traffic.busy(now).is_some();
            traffic.apply("Network.loadingFinished", &json!({ "requestId": "1" }), "main", now);
            busy
        };
        urls.iter().map(waits).collect()
    }

    #[test]
    fn a_request_that_keeps_following_itself_is_polling() {
        let urls = ["http://a/feed?t=1900000000001", "http://a/feed?t=1900000000002", "http://a/feed?t=1900000000003"];
        assert_eq!(waits_for_each(&urls), [true, true, false]);
    }

    #[test]
    fn loading_page_after_page_is_not_polling() {
        assert_eq!(waits_for_each(&["http://a/?page=1", "http://a/?page=2", "http://a/?page=3"]), [true; 3]);
    }

    #[test]
    fn only_a_channel_that_is_held_open_is_given_up_on() {
        for (url, waits) in [("http://a/socket.io/?transport=polling", false), ("http://a/report", true)] {
            let (mut traffic, now) = (Traffic::default(), Instant::now());
            start(&mut traffic, url, now);
            assert_eq!(traffic.busy(now + MOMENT * 8).is_some(), waits, "{url}");
        }
    }
}
