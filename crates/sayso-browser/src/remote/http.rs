//! The few HTTP requests that find or release a remote browser.

use std::time::Duration;

use serde_json::Value;
use tokio::sync::oneshot;
use ureq::Agent;
use url::Url;

use super::trust;
use crate::cdp::text;
use crate::log::shortened;
use crate::options::Endpoint;

const CONNECT_PATIENCE: Duration = Duration::from_secs(10);

#[derive(Clone)]
pub(super) struct Request {
    method: &'static str,
    server: Endpoint,
    url: Url,
    body: String,
    patience: Duration,
}

pub(super) struct Answer {
    pub status: u16,
    body: String,
}

/// An address below `base`, with the same query.
pub(super) fn below(base: &Url, path: &[&str]) -> Url {
    let mut url = base.clone();
    if let Ok(mut segments) = url.path_segments_mut() {
        segments.pop_if_empty().extend(path);
    }
    url
}

/// Credentials go in a header, where they are decoded and no error quotes them.
pub(super) fn without_credentials(url: &Url) -> Url {
    let mut url = url.clone();
    let _ = (url.set_username(""), url.set_password(None));
    url
}

impl Request {
    pub fn new(method: &'static str, server: &Endpoint, path: &[&str], patience: Duration) -> Self {
        let url = without_credentials(&below(&server.0, path));
        Self { method, server: server.clone(), url, body: String::new(), patience }
    }

    pub fn with_body(self, body: &Value) -> Self {
        Self { body: body.to_string(), ..self }
    }

    pub fn is_repeatable(&self) -> bool {
        self.method != "POST"
    }

    /// The blocking call has a thread of its own, so that a run which is interrupted need not wait for it.
    pub async fn send(self) -> Result<Answer, String> {
        let (sender, receiver) = oneshot::channel();
        std::thread::Builder::new().spawn(move || drop(sender.send(self.exchange()))).map_err(|e| e.to_string())?;
        receiver.await.map_err(|_| "the request was abandoned")?
    }

    /// It uses no proxy, since the socket that follows cannot, and follows no redirect, which would move credentials.
    pub fn exchange(&self) -> Result<Answer, String> {
        let agent: Agent = Agent::config_builder()
            .tls_config(trust::for_requests(&self.url)?)
            .proxy(None)
            .max_redirects(0)
            .http_status_as_error(false)
            .timeout_connect(Some(CONNECT_PATIENCE))
            .timeout_global(Some(self.patience))
            .build()
            .into();
        let mut request = ureq::http::Request::builder().method(self.method).uri(self.url.as_str());
        if let Some(credentials) = self.server.basic_auth() {
            request = request.header("authorization", credentials.header().expose());
        }
        let attempt = || {
            let mut response = if self.body.is_empty() {
                agent.run(request.body(())?)?
            } else {
                // The Grid refuses a type without the character set.
                agent.run(request.header("content-type", "application/json; charset=utf-8").body(&self.body)?)?
            };
            let body = String::from_utf8_lossy(&response.body_mut().read_to_vec()?).into_owned();
            Ok(Answer { status: response.status().as_u16(), body })
        };
        attempt().map_err(|error| match error {
            ureq::Error::Timeout(_) => "it did not answer in time".into(),
            error => error.to_string().trim_start_matches("io: ").into(),
        })
    }
}

impl Answer {
    /// Whether a Grid says that it cannot reach a session, or has none of that id.
    pub fn is_loss(&self) -> bool {
        self.status >= 500 || self.body.contains("invalid session id")
    }

    /// The JSON of a success, or what the server said is wrong.
    pub fn success(&self) -> Result<Value, String> {
        let json = serde_json::from_str::<Value>(&self.body);
        if (200..300).contains(&self.status) {
            return json.map_err(|_| "its answer is not JSON; check the address".into());
        }
        let said = json.as_ref().map_or(self.body.as_str(), |json| text(&json["value"]["message"]));
        // After its reason, Selenium lists its build and its host.
        let lines = said.lines().map(str::trim).take_while(|line| !line.starts_with('<') && !line.contains(" info: "));
        let reason = shortened(&lines.take(3).collect::<Vec<_>>().join(" "), &[' ']);
        Err(format!("HTTP {}{}{}", self.status, if reason.is_empty() { "" } else { ": " }, reason.trim_end()))
    }
}
