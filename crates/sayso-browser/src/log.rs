//! A session's requests for pages and data, and its console errors, kept until the runner takes them.

use sayso_core::evidence::{ConsoleError, Request};
use serde_json::Value;

use crate::cdp::text;

const MAX_REQUESTS: usize = 100;
const MAX_ERRORS: usize = 50;
const MAX_BYTES: usize = 2000;

#[derive(Default)]
pub(crate) struct Log {
    entries: Vec<Entry>,
    errors: Vec<ConsoleError>,
}

struct Entry {
    id: String,
    /// In seconds, by the browser's clock.
    started: f64,
    request: Request,
}

/// The first line of what an uncaught exception says.
pub(crate) fn thrown(params: &Value) -> &str {
    let details = &params["exceptionDetails"];
    let parts = [&details["exception"]["description"], &details["exception"]["value"], &details["text"]];
    parts.iter().find_map(|part| part.as_str()?.lines().next()).unwrap_or_default()
}

/// Cuts only at one of `breaks`, since the first half of a secret would not be recognized and hidden.
pub(crate) fn shortened(whole: &str, breaks: &[char]) -> String {
    if whole.len() <= MAX_BYTES {
        return whole.into();
    }
    let cuts = whole.match_indices(breaks).map(|(at, _)| at).take_while(|at| *at <= MAX_BYTES);
    format!("{}…", &whole[..cuts.last().unwrap_or(0)])
}

fn spelled(argument: &Value) -> String {
    match (&argument["value"], argument["description"].as_str()) {
        (Value::String(words), _) => words.clone(),
        (_, Some(description)) => description.into(),
        (_, None) if argument["type"] == "undefined" => "undefined".into(),
        (other, None) => other.to_string(),
    }
}

impl Log {
    pub fn apply(&mut self, method: &str, params: &Value) {
        match method {
            "Network.requestWillBeSent" => {
                if params["redirectResponse"].is_object() {
                    self.update(params, &params["redirectResponse"]);
                }
                self.start(params);
            }
            "Network.responseReceived" => self.update(params, &params["response"]),
            "Network.loadingFinished" | "Network.loadingFailed" => self.update(params, &Value::Null),
            "Runtime.consoleAPICalled" if params["type"] == "error" || params["type"] == "assert" => {
                let arguments: Vec<String> = params["args"].as_array().into_iter().flatten().map(spelled).collect();
                self.note(&arguments.join(" "));
            }
            "Runtime.exceptionThrown" => self.note(&format!("Uncaught {}", thrown(params))),
            _ => {}
        }
    }

    pub fn take(&mut self) -> (Vec<Request>, Vec<ConsoleError>) {
        let Self { entries, errors } = std::mem::take(self);
        (entries.into_iter().map(|entry| entry.request).collect(), errors)
    }

    fn start(&mut self, params: &Value) {
        let (method, url) = (text(&params["request"]["method"]), text(&params["request"]["url"]));
        let is_data = ["Document", "XHR", "Fetch"].contains(&text(&params["type"]));
        if is_data && url.starts_with("http") && self.entries.len() < MAX_REQUESTS {
            let (method, url) = (shortened(method, &[]), shortened(url, &['?', '&']));
            self.entries.push(Entry {
                id: text(&params["requestId"]).into(),
                started: params["timestamp"].as_f64().unwrap_or_default(),
                request: Request { method, url, status: None, error: None, duration_ms: None },
            });
        }
    }

    fn update(&mut self, params: &Value, response: &Value) {
        let Some(Entry { started, request, .. }) =
            self.entries.iter_mut().rfind(|entry| params["requestId"] == *entry.id)
        else {
            return;
        };
        request.status = response["status"].as_u64().and_then(|status| status.try_into().ok()).or(request.status);
        request.duration_ms = params["timestamp"].as_f64().map(|now| ((now - *started) * 1000.0).round() as u64);
        // A download, or an answer whose body is not read, is "aborted" although nothing is amiss.
        if request.status.is_none() || params["canceled"] == false {
            request.error = params["errorText"].as_str().map(Into::into);
        }
    }

    fn note(&mut self, message: &str) {
        let error = ConsoleError { message: shortened(message, &['\n', ' ']) };
        if self.errors.len() < MAX_ERRORS && !self.errors.contains(&error) {
            self.errors.push(error);
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_flood_is_bounded_and_no_value_is_cut_in_half() {
        let mut log = Log::default();
        let long = "é".repeat(MAX_BYTES);
        for number in 0..500 {
            let request = json!({ "method": "GET", "url": format!("http://a.test/?page=1&token={long}") });
            log.apply("Network.requestWillBeSent", &json!({ "type": "Fetch", "request": request }));
            let arguments = json!([{ "value": number, "description": number.to_string() }, { "value": long }]);
            log.apply("Runtime.consoleAPICalled", &json!({ "type": "error", "args": arguments }));
        }
        let (requests, errors) = log.take();
        assert_eq!((requests.len(), errors.len()), (MAX_REQUESTS, MAX_ERRORS));
        assert_eq!((requests[0].url.as_str(), errors[0].message.as_str()), ("http://a.test/?page=1…", "0…"));
        assert_eq!(log.take(), (vec![], vec![]));
    }
}
