//! [`Site`] serves `tests/pages` on a free loopback port, and remembers what it was asked.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use axum::Router;
use axum::extract::{Query, State};
use axum::http::header::{CONTENT_DISPOSITION, CONTENT_TYPE, SET_COOKIE, WWW_AUTHENTICATE};
use axum::http::{HeaderMap, StatusCode, Uri};
use axum::response::{Html, IntoResponse, Redirect, Response};
use tokio::net::TcpListener;
use url::Url;

use crate::user::until;

/// For `ida` with the password `oak`.
pub const BASIC: &str = "Basic aWRhOm9haw==";

type Requests = Arc<Mutex<Vec<(String, HeaderMap)>>>;

/// It is served until the test's runtime ends.
pub struct Site {
    pub origin: String,
    requests: Requests,
}

impl Site {
    pub async fn serve() -> Self {
        Self::serve_as("127.0.0.1").await
    }

    /// What the browser takes for another site, and runs in another process.
    pub async fn other() -> Self {
        Self::serve_as("localhost").await
    }

    async fn serve_as(host: &str) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let origin = format!("http://{host}:{}", listener.local_addr().unwrap().port());
        let requests = Requests::default();
        tokio::spawn(axum::serve(listener, Router::new().fallback(answer).with_state(requests.clone())).into_future());
        Self { origin, requests }
    }

    pub fn url(&self, path: &str) -> String {
        format!("{}/{path}", self.origin)
    }

    pub fn allowed(&self) -> Vec<Url> {
        vec![self.origin.parse().unwrap()]
    }

    pub fn paths(&self) -> Vec<String> {
        self.requests.lock().unwrap().iter().map(|(path, _)| path.clone()).collect()
    }

    /// The values that a header had in any request.
    pub fn all(&self, header: &str) -> Vec<String> {
        let requests = self.requests.lock().unwrap();
        requests.iter().filter_map(|(_, headers)| Some(headers.get(header)?.to_str().unwrap().into())).collect()
    }

    /// Waits for a request, and gives a header of the latest one for that path.
    pub async fn header(&self, path: &str, name: &str) -> Option<String> {
        until(&format!("a request for {path}"), || self.paths().iter().any(|other| other == path)).await;
        let requests = self.requests.lock().unwrap();
        let (_, headers) = requests.iter().rfind(|(other, _)| other == path)?;
        Some(headers.get(name)?.to_str().unwrap().into())
    }
}

async fn answer(
    State(requests): State<Requests>,
    Query(query): Query<HashMap<String, String>>,
    uri: Uri,
    headers: HeaderMap,
) -> Response {
    let path = uri.path().trim_start_matches('/');
    let is_known = headers.get("authorization").is_some_and(|value| value == BASIC);
    requests.lock().unwrap().push((path.into(), headers));
    match path.split('/').next().unwrap() {
        "go" => Redirect::to(&query["to"]).into_response(),
        "locked" if !is_known => {
            (StatusCode::UNAUTHORIZED, [(WWW_AUTHENTICATE, "Basic realm=shop")], Html("Locked")).into_response()
        }
        "seen" | "locked" => Html("Welcome").into_response(),
        "enter" => ([(SET_COOKIE, "sid=s3; HttpOnly; SameSite=Strict")], Html("Welcome")).into_response(),
        "export" => {
            let headers = [(CONTENT_TYPE, "text/csv"), (CONTENT_DISPOSITION, "attachment; filename=orders.csv")];
            (headers, "order\n1042\n").into_response()
        }
        "never" => std::future::pending().await,
        page => match std::fs::read_to_string(format!("{}/tests/pages/{page}", env!("CARGO_MANIFEST_DIR"))) {
            Ok(html) => Html(html).into_response(),
            Err(_) => (StatusCode::NOT_FOUND, Html("Not found")).into_response(),
        },
    }
}
