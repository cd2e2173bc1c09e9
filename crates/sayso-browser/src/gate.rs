//! Stops requests on their way out: to add headers and credentials for the allowed origins, to answer them with an
//! empty page, to keep them from writing, or to show them to a trap. Each hop of a redirect is stopped by itself, so what is
//! added to one never reaches the next.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use sayso_core::driver::{Breakdown, Guard};
use serde_json::{Value, json};
use url::Url;

use crate::cdp::{Connection, Event, text};
use crate::options::{BasicAuth, Headers, Options};
use crate::trap::{KINDS, Passage, Snare};

const MAX_CHALLENGES: usize = 10_000;

#[derive(Default)]
pub(crate) struct Gate {
    pub origins: Vec<String>,
    headers: Headers,
    basic_auth: Option<BasicAuth>,
    guard: Option<Arc<Guard>>,
    /// The requests that have been given the credentials. A second challenge means that they are wrong.
    challenged: HashSet<String>,
    /// The protocol sessions from which no request gets out.
    sealed: HashSet<String>,
    /// By protocol session.
    snares: HashMap<String, Snare>,
}

impl Gate {
    pub fn new(options: &Options, origins: &[Url], guard: Option<Arc<Guard>>) -> Self {
        let origins = origins.iter().map(Url::origin).filter(url::Origin::is_tuple);
        Self {
            origins: origins.map(|origin| origin.ascii_serialization()).collect(),
            headers: options.headers.clone(),
            basic_auth: options.basic_auth.clone(),
            guard,
            ..Self::default()
        }
    }

    pub fn allows(&self, url: &str) -> bool {
        Url::parse(url).is_ok_and(|url| self.origins.contains(&url.origin().ascii_serialization()))
    }

    /// Whether the address is the app's, which may keep its data at another port.
    fn is_own(&self, url: &str) -> bool {
        let host = |url: &str| Url::parse(url).ok()?.host_str().map(String::from);
        self.origins.iter().any(|origin| host(origin) == host(url))
    }

    /// The requests to which there is anything to add, or which the guard must see.
    fn patterns(&self) -> Vec<Value> {
        let adds = self.basic_auth.is_some() || self.headers.iter().next().is_some();
        let own = self.origins.iter().filter(|_| adds).map(|origin| json!({ "urlPattern": format!("{origin}/*") }));
        let guarded = self.guard.iter().map(|guard| match guard.is_read_only {
            true => json!({ "urlPattern": "*" }),
            false => json!({ "urlPattern": "*", "resourceType": "Document" }),
        });
        own.chain(guarded).collect()
    }

    fn stopping(&self, patterns: &[Value]) -> Value {
        json!({ "patterns": patterns, "handleAuthRequests": self.basic_auth.is_some() })
    }

    /// Starts to stop a session's requests, if there is a reason to.
    pub fn watch(&self, connection: &Connection, session: &str) {
        if let patterns @ [_, ..] = &self.patterns()[..] {
            connection.post(session, "Fetch.enable", self.stopping(patterns));
        }
    }

    pub fn set(
        &mut self,
        connection: &Connection,
        session: &str,
        snare: Snare,
    ) -> impl Future<Output = Result<Value, Breakdown>> + use<> {
        self.snares.insert(session.into(), snare);
        let patterns = [self.patterns(), KINDS.map(|kind| json!({ "resourceType": kind })).into()].concat();
        connection.call(session, "Fetch.enable", self.stopping(&patterns))
    }

    fn is_forbidden_write(&self, params: &Value) -> bool {
        let is_armed = |guard: &&Arc<Guard>| guard.is_read_only && !guard.is_lifted.load(Relaxed);
        let writes = !["GET", "HEAD", "OPTIONS"].contains(&text(&params["request"]["method"]));
        let Some(guard) = self.guard.as_ref().filter(is_armed).filter(|_| writes) else { return false };
        guard.stopped.fetch_add(usize::from(params["resourceType"] != "Ping"), Relaxed);
        true
    }

    /// An allowed `http` origin may redirect to its `https` twin.
    fn is_forbidden_page(&self, params: &Value) -> bool {
        let url = text(&params["request"]["url"]);
        let is_own = || self.allows(url) || self.allows(&url.replacen("https:", "http:", 1));
        self.guard.is_some() && params["resourceType"] == "Document" && !is_own()
    }

    /// From now on every address is an empty page to this session.
    pub fn seal(&mut self, connection: &Connection, session: &str) {
        self.sealed.insert(session.into());
        connection.post(session, "Fetch.enable", json!({}));
    }

    /// Takes a seal or a snare off.
    pub fn reopen(&mut self, connection: &Connection, session: &str) {
        self.snares.remove(session);
        self.sealed.remove(session);
        connection.post(session, "Fetch.disable", json!({}));
        self.watch(connection, session);
    }

    pub fn apply(&mut self, connection: &Connection, event: &Event) {
        let (id, request) = (text(&event.params["requestId"]), &event.params["request"]);
        let snare = self.snares.get(&event.session).filter(|_| event.method == "Fetch.requestPaused");
        let passage = snare.map_or(Passage::Free, |it| it.apply(connection, event, self.is_own(text(&request["url"]))));
        let (method, mut params) = if matches!(passage, Passage::Taken) {
            return;
        } else if event.method == "Fetch.authRequired" {
            let response = self.credentials(id, &event.params["authChallenge"]);
            ("Fetch.continueWithAuth", json!({ "authChallengeResponse": response }))
        } else if self.is_forbidden_write(&event.params) {
            ("Fetch.failRequest", json!({ "errorReason": "BlockedByClient" }))
        } else if self.sealed.contains(&event.session) || self.is_forbidden_page(&event.params) {
            let headers = json!([{ "name": "Content-Type", "value": "text/html" }]);
            let body = STANDARD.encode(include_str!("../page/blank.html"));
            ("Fetch.fulfillRequest", json!({ "responseCode": 200, "responseHeaders": headers, "body": body }))
        } else if self.allows(text(&request["url"])) && self.headers.iter().next().is_some() {
            ("Fetch.continueRequest", json!({ "headers": self.with_headers(&request["headers"]) }))
        } else {
            ("Fetch.continueRequest", json!({}))
        };
        params["requestId"] = id.into();
        if matches!(passage, Passage::Overheard) {
            params["interceptResponse"] = true.into();
        }
        connection.post(&event.session, method, params);
    }

    fn with_headers(&self, own: &Value) -> Value {
        let own = own.as_object().into_iter().flatten().map(|(name, value)| (name.as_str(), text(value)));
        let kept = own.filter(|(name, _)| !self.headers.iter().any(|(other, _)| other.eq_ignore_ascii_case(name)));
        kept.chain(self.headers.iter()).map(|(name, value)| json!({ "name": name, "value": value })).collect()
    }

    fn credentials(&mut self, request: &str, challenge: &Value) -> Value {
        if self.challenged.len() > MAX_CHALLENGES {
            self.challenged.clear();
        }
        let is_due = challenge["source"] != "Proxy"
            && self.allows(text(&challenge["origin"]))
            && self.challenged.insert(request.into());
        match self.basic_auth.as_ref().filter(|_| is_due) {
            Some(BasicAuth { username, password }) => {
                json!({ "response": "ProvideCredentials", "username": username, "password": password.expose() })
            }
            None => json!({ "response": "CancelAuth" }),
        }
    }
}
