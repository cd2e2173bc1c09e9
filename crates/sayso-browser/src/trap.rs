//! Makes an action go wrong on purpose, for an audit. A [`Trap`] is set before the action and lifted after it.
//!
//! It touches only the app's own requests for pages and data, and it sends none.

use std::sync::{Arc, Mutex};

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use sayso_core::driver::{Breakdown, Input};
use sayso_core::snapshot::Handle;
use serde_json::{Value, json};

use crate::cdp::{Connection, Event, lock, text};
use crate::session::Session;

/// The kinds of request that a trap sees.
pub(crate) const KINDS: [&str; 3] = ["Document", "XHR", "Fetch"];
/// Headers that are not true of a repeated answer, or that belong to another session.
const UNREPEATED: [&str; 4] = ["content-encoding", "content-length", "transfer-encoding", "set-cookie"];

#[derive(Clone, Debug, PartialEq)]
pub enum Trap {
    /// Changes nothing, and keeps the answers to writes.
    Listen,
    /// The input of this number, counted from 1, does not reach the page.
    Deaf(usize),
    /// Writes, or else all requests, are answered with HTTP 500.
    ServerError { only_writes: bool },
    /// Writes are not sent. They get these answers in turn.
    Repeat(Vec<Answer>),
}

/// What happened while a trap was set.
#[derive(Clone, Debug, Default)]
pub struct Catch {
    /// How many inputs that work the page were sent.
    pub inputs: usize,
    pub requests: Vec<Sent>,
    /// The answers to writes, if it listened.
    pub answers: Vec<Answer>,
    /// It withheld an input or a request.
    pub is_sprung: bool,
    /// What was clicked first. A second click on it closes what the first opened.
    opener: Option<Handle>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Sent {
    pub method: String,
    pub url: String,
    /// It may change data.
    pub is_write: bool,
    pub is_document: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Answer {
    pub status: u16,
    headers: Vec<Value>,
    /// In base 64.
    body: String,
}

/// A trap that is set on a tab.
#[derive(Clone)]
pub(crate) struct Snare {
    /// The tab's protocol session.
    session: String,
    trap: Trap,
    catch: Arc<Mutex<Catch>>,
}

/// What becomes of a request.
pub(crate) enum Passage {
    Free,
    /// It goes out, and its answer is stopped too.
    Overheard,
    /// The snare has seen to it.
    Taken,
}

/// GraphQL posts its questions too.
fn is_write(request: &Value) -> bool {
    let is_question = |operation: &Value| {
        operation["query"]
            .as_str()
            .map(str::trim_start)
            .is_some_and(|it| it.starts_with("query") || it.starts_with('{'))
    };
    !["GET", "HEAD"].contains(&text(&request["method"]))
        && match serde_json::from_str(text(&request["postData"])) {
            Ok(Value::Array(batch)) => batch.is_empty() || !batch.iter().all(is_question),
            Ok(operation) => !is_question(&operation),
            Err(_) => true,
        }
}

fn server_error(request: &Value, is_document: bool) -> Answer {
    let (kind, body) = match is_document {
        true => ("text/html", "<!doctype html><title>Internal Server Error</title><h1>Internal Server Error</h1>"),
        false => ("application/json", r#"{"message":"Internal Server Error"}"#),
    };
    let origin = request["headers"]["Origin"].as_str().unwrap_or("*");
    let headers =
        [("Content-Type", kind), ("Access-Control-Allow-Origin", origin), ("Access-Control-Allow-Credentials", "true")];
    let headers = headers.map(|(name, value)| json!({ "name": name, "value": value })).into();
    Answer { status: 500, headers, body: STANDARD.encode(body) }
}

impl Snare {
    /// Sees a stopped request or answer. `is_own` says whether it is to the app.
    pub fn apply(&self, connection: &Connection, event: &Event, is_own: bool) -> Passage {
        let (params, request) = (&event.params, &event.params["request"]);
        let (kind, method) = (text(&params["resourceType"]), text(&request["method"]));
        if !params["responseStatusCode"].is_null() || !params["responseErrorReason"].is_null() {
            tokio::spawn(self.clone().overhear(connection.clone(), params.clone()));
            return Passage::Taken;
        }
        if !is_own || !KINDS.contains(&kind) || method == "OPTIONS" {
            return Passage::Free;
        }
        let (is_write, is_document, mut catch) = (is_write(request), kind == "Document", lock(&self.catch));
        let writes = catch.requests.iter().filter(|sent| sent.is_write).count();
        catch.requests.push(Sent { method: method.into(), url: text(&request["url"]).into(), is_write, is_document });
        let answer = match &self.trap {
            Trap::Listen if is_write => return Passage::Overheard,
            Trap::ServerError { only_writes } if is_write || !only_writes => Some(server_error(request, is_document)),
            Trap::Repeat(answers) if is_write => answers.get(writes).or(answers.last()).cloned(),
            _ => None,
        };
        let Some(Answer { status, headers, body }) = answer else { return Passage::Free };
        catch.is_sprung = true;
        let id = &params["requestId"];
        let answer = json!({ "requestId": id, "responseCode": status, "responseHeaders": headers, "body": body });
        connection.post(&self.session, "Fetch.fulfillRequest", answer);
        Passage::Taken
    }

    async fn overhear(self, connection: Connection, params: Value) {
        let id = json!({ "requestId": params["requestId"] });
        let mut headers = params["responseHeaders"].as_array().cloned().unwrap_or_default();
        headers.retain(|header| !UNREPEATED.contains(&text(&header["name"]).to_lowercase().as_str()));
        // A stream has no end to wait for.
        let is_stream = headers.iter().any(|header| text(&header["value"]).starts_with("text/event-stream"));
        let status = params["responseStatusCode"].as_u64().and_then(|status| u16::try_from(status).ok());
        if let Some(status) = status.filter(|_| !is_stream) {
            // A redirect has no body.
            let got = connection.call(&self.session, "Fetch.getResponseBody", id.clone()).await.unwrap_or_default();
            let body = text(&got["body"]);
            let body = if got["base64Encoded"] == true { body.to_owned() } else { STANDARD.encode(body) };
            lock(&self.catch).answers.push(Answer { status, headers, body });
        }
        connection.post(&self.session, "Fetch.continueRequest", id);
    }

    /// Counts the input, and says whether it is withheld. Looking about, and closing what was opened, do not count.
    pub fn withholds(&self, input: &Input) -> bool {
        let mut catch = lock(&self.catch);
        let counts = match input {
            Input::Click(target) if catch.inputs == 0 => {
                catch.opener = Some(*target);
                true
            }
            Input::Click(target) => catch.opener != Some(*target),
            Input::DoubleClick(_) | Input::RightClick(_) | Input::Drag { .. } => true,
            Input::Write { .. } | Input::Type(_) | Input::Select { .. } | Input::Upload { .. } => true,
            Input::Press(keys) => keys.key != "Escape",
            _ => false,
        };
        catch.inputs += usize::from(counts);
        let is_withheld = counts && self.trap == Trap::Deaf(catch.inputs);
        catch.is_sprung |= is_withheld;
        is_withheld
    }

    /// An input that did not arrive will be sent again.
    pub fn discount(&self, inputs: usize) {
        lock(&self.catch).inputs = inputs;
    }

    pub fn inputs(&self) -> usize {
        lock(&self.catch).inputs
    }
}

impl Session {
    /// Sets a trap on the current tab.
    pub async fn set_trap(&mut self, trap: Trap) -> Result<(), Breakdown> {
        let snare = Snare { session: self.tab(|tab| tab.session.clone())?, trap, catch: Arc::default() };
        let setting = lock(&self.link.state).gate.set(&self.link.connection, &snare.session, snare.clone());
        self.snare = Some(snare);
        self.answer(setting).await.map(drop)
    }

    pub fn lift_trap(&mut self) -> Catch {
        let Some(snare) = self.snare.take() else { return Catch::default() };
        lock(&self.link.state).gate.reopen(&self.link.connection, &snare.session);
        lock(&snare.catch).clone()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_posted_question_is_no_write() {
        let posts = |body: &str| is_write(&json!({ "method": "POST", "postData": body }));
        assert!(posts("title=Dune") && posts(r#"{"query":"mutation { lend }"}"#) && posts(r#"{"query":"Dune"}"#));
        assert!(!posts(r#"{"query":" query Loans { id }"}"#) && !posts(r#"[{"query":"{ loans }"}]"#));
        assert!(!is_write(&json!({ "method": "GET" })) && is_write(&json!({ "method": "DELETE" })));
    }
}
