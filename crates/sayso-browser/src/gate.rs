//! Stops requests on their way out: to add headers and credentials for the allowed origins, or to answer them with an
//! empty page. Each hop of a redirect is stopped by itself, so what is added to one never reaches the next.

use std::collections::HashSet;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde_json::{Value, json};
use url::Url;

use crate::cdp::{Connection, Event, text};
use crate::options::{BasicAuth, Headers, Options};

const MAX_CHALLENGES: usize = 10_000;

#[derive(Default)]
pub(crate) struct Gate {
    pub origins: Vec<String>,
    headers: Headers,
    basic_auth: Option<BasicAuth>,
    /// The requests that have been given the credentials. A second challenge means that they are wrong.
    challenged: HashSet<String>,
    /// The protocol sessions from which no request gets out.
    sealed: HashSet<String>,
}

impl Gate {
    pub fn new(options: &Options, origins: &[Url]) -> Self {
        let origins = origins.iter().map(Url::origin).filter(url::Origin::is_tuple);
        Self {
            origins: origins.map(|origin| origin.ascii_serialization()).collect(),
            headers: options.headers.clone(),
            basic_auth: options.basic_auth.clone(),
            ..Self::default()
        }
    }

    pub fn allows(&self, url: &str) -> bool {
        Url::parse(url).is_ok_and(|url| self.origins.contains(&url.origin().ascii_serialization()))
    }

    /// Starts to stop a session's requests, if there is anything to add to them.
    pub fn watch(&self, connection: &Connection, session: &str) {
        if !self.origins.is_empty() && (self.basic_auth.is_some() || self.headers.iter().next().is_some()) {
            let patterns: Value =
                self.origins.iter().map(|origin| json!({ "urlPattern": format!("{origin}/*") })).collect();
            let params = json!({ "patterns": patterns, "handleAuthRequests": self.basic_auth.is_some() });
            connection.post(session, "Fetch.enable", params);
        }
    }

    /// From now on every address is an empty page to this session.
    pub fn seal(&mut self, connection: &Connection, session: &str) {
        self.sealed.insert(session.into());
        connection.post(session, "Fetch.enable", json!({}));
    }

    pub fn unseal(&mut self, connection: &Connection, session: &str) {
        self.sealed.remove(session);
        connection.post(session, "Fetch.disable", json!({}));
        self.watch(connection, session);
    }

    pub fn apply(&mut self, connection: &Connection, event: &Event) {
        let (id, request) = (text(&event.params["requestId"]), &event.params["request"]);
        let (method, mut params) = if event.method == "Fetch.authRequired" {
            let response = self.credentials(id, &event.params["authChallenge"]);
            ("Fetch.continueWithAuth", json!({ "authChallengeResponse": response }))
        } else if self.sealed.contains(&event.session) {
            let headers = json!([{ "name": "Content-Type", "value": "text/html" }]);
            let body = STANDARD.encode(include_str!("../page/blank.html"));
            ("Fetch.fulfillRequest", json!({ "responseCode": 200, "responseHeaders": headers, "body": body }))
        } else if self.allows(text(&request["url"])) && self.headers.iter().next().is_some() {
            ("Fetch.continueRequest", json!({ "headers": self.with_headers(&request["headers"]) }))
        } else {
            ("Fetch.continueRequest", json!({}))
        };
        params["requestId"] = id.into();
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
