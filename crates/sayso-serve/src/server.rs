//! The [`Server`]: HTTP on the loopback interface. Every request passes the guard, and then has the desk to itself.

use std::io;
use std::net::Ipv4Addr;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use axum::body::to_bytes;
use axum::extract::{Request, State};
use axum::http::header::{CONTENT_SECURITY_POLICY, CONTENT_TYPE};
use axum::http::{HeaderValue, Method, StatusCode};
use axum::response::{Html, IntoResponse, Response};
use axum::{Json, Router};
use sayso_suite::Loaded;
use serde::de::DeserializeOwned;
use serde_json::json;
use tokio::net::TcpListener;

use crate::desk::Desk;
use crate::guard::Guard;
use crate::refusal;

const LARGEST_REQUEST: usize = 64 << 10;
/// How often a rerun is looked after, whether or not a page is open.
const TICK: Duration = Duration::from_millis(200);
const HEADERS: [(&str, &str); 5] = [
    ("cache-control", "no-store"),
    ("cross-origin-resource-policy", "same-origin"),
    ("referrer-policy", "no-referrer"),
    ("x-content-type-options", "nosniff"),
    ("x-frame-options", "DENY"),
];

#[derive(Clone)]
pub struct Server {
    guard: Arc<Guard>,
    desk: Arc<Mutex<Desk>>,
}

impl Server {
    /// Serves until the runtime ends. Port 0 is any free one.
    pub async fn start(desk: Desk, port: u16) -> io::Result<Self> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port)).await?;
        let guard = Arc::new(Guard::new(listener.local_addr()?.port())?);
        let server = Self { guard, desk: Arc::new(Mutex::new(desk)) };
        tokio::spawn(axum::serve(listener, Router::new().fallback(respond).with_state(server.clone())).into_future());
        let ticking = server.clone();
        tokio::spawn(async move {
            while ticking.at_desk(Desk::settle).await.is_some() {
                tokio::time::sleep(TICK).await;
            }
        });
        Ok(server)
    }

    /// The page's address, with the token.
    pub fn address(&self) -> String {
        self.guard.address()
    }

    /// Stops a rerun that is under way, and waits for it to clean up.
    pub async fn close(&self) {
        self.at_desk(Desk::stop).await;
        while self.at_desk(Desk::settle).await == Some(true) {
            tokio::time::sleep(TICK).await;
        }
    }

    /// The desk reads and writes files, so it has a thread of its own.
    async fn at_desk<T: Send + 'static>(&self, work: impl FnOnce(&mut Desk) -> T + Send + 'static) -> Option<T> {
        let desk = Arc::clone(&self.desk);
        tokio::task::spawn_blocking(move || work(&mut desk.lock().unwrap_or_else(PoisonError::into_inner))).await.ok()
    }
}

async fn respond(State(server): State<Server>, request: Request) -> Response {
    let (head, body) = request.into_parts();
    let mut response = match server.guard.admit(&head.method, head.uri.path(), &head.headers).map(String::from) {
        Err(reason) => (StatusCode::FORBIDDEN, reason).into_response(),
        Ok(path) => match to_bytes(body, LARGEST_REQUEST).await {
            Err(_) => (StatusCode::PAYLOAD_TOO_LARGE, "the request is too long").into_response(),
            Ok(body) => {
                let routed = server.at_desk(move |desk| route(desk, &head.method, &path, &body)).await;
                routed.unwrap_or_else(|| StatusCode::INTERNAL_SERVER_ERROR.into_response())
            }
        },
    };
    let headers = response.headers_mut();
    headers.entry(CONTENT_SECURITY_POLICY).or_insert(HeaderValue::from_static("default-src 'none'; sandbox"));
    for (name, value) in HEADERS {
        headers.insert(name, HeaderValue::from_static(value));
    }
    response
}

fn route(desk: &mut Desk, method: &Method, path: &str, body: &[u8]) -> Response {
    match (method.as_str(), path) {
        ("GET", "") => match desk.page() {
            Ok(page) => {
                let policy = page.policy + "; frame-ancestors 'none'";
                ([(CONTENT_SECURITY_POLICY, policy)], Html(page.markup)).into_response()
            }
            Err(error) => (StatusCode::INTERNAL_SERVER_ERROR, format!("cannot make the page: {error}")).into_response(),
        },
        ("GET", "status") => Json(desk.status()).into_response(),
        ("GET", name) => match desk.picture(name) {
            Some((kind, bytes)) => ([(CONTENT_TYPE, kind)], bytes).into_response(),
            None => StatusCode::NOT_FOUND.into_response(),
        },
        ("POST", "decide") => {
            let saved = parsed(body).and_then(|decision| desk.decide(decision));
            let (code, file, error) = told(desk, saved);
            (code, Json(json!({ "file": file, "error": error, "queue": desk.queue() }))).into_response()
        }
        ("POST", "rerun") => {
            let started = parsed(body).and_then(|scope| desk.rerun(&scope));
            let (code, _, error) = told(desk, started);
            (code, Json(json!({ "error": error, "status": desk.status() }))).into_response()
        }
        ("POST", "stop") => {
            desk.stop();
            Json(json!({ "status": desk.status() })).into_response()
        }
        _ => StatusCode::NOT_FOUND.into_response(),
    }
}

/// The parser's own message would repeat the request.
fn parsed<T: DeserializeOwned>(body: &[u8]) -> Loaded<T> {
    serde_json::from_slice(body).map_err(|_| refusal("the request cannot be read\nreload the page"))
}

fn told<T>(desk: &Desk, outcome: Loaded<T>) -> (StatusCode, Option<T>, Option<String>) {
    match outcome {
        Ok(value) => (StatusCode::OK, Some(value), None),
        Err(error) => (StatusCode::CONFLICT, None, Some(desk.setting.told(&error))),
    }
}
