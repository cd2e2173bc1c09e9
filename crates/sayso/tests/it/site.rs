//! [`Site`] serves `tests/pages` on a free loopback port, with a few endpoints that are slow, broken or downloads.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use axum::extract::Query;
use axum::http::header::{CONTENT_DISPOSITION, CONTENT_TYPE};
use axum::http::{StatusCode, Uri};
use axum::response::{Html, IntoResponse};
use axum::routing::{any, get};
use axum::{Json, Router};
use tokio::net::TcpListener;
use tokio::sync::Notify;
use url::Url;

pub fn pages() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/pages")
}

/// It is served until the test's runtime ends.
pub struct Site {
    port: u16,
    /// Notified when `/beacon` is opened, which tells a test that a run is under way.
    #[cfg_attr(not(target_os = "linux"), expect(dead_code, reason = "the tests of processes read /proc"))]
    pub beacon: Arc<Notify>,
}

impl Site {
    pub async fn serve() -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let site = Self { port: listener.local_addr().unwrap().port(), beacon: Arc::default() };
        let beacon = Arc::clone(&site.beacon);
        let signal = move || async move {
            beacon.notify_one();
            Html("<h1>Waiting room</h1>")
        };
        let router = Router::new()
            .route("/beacon", get(signal))
            .route("/api/plants", get(plants))
            .route("/api/time", any(async || Json(jiff::Timestamp::now().as_millisecond())))
            .route("/api/broken", any((StatusCode::INTERNAL_SERVER_ERROR, "{}")))
            .route("/broken", get((StatusCode::INTERNAL_SERVER_ERROR, Html("<h1>Sorry</h1><p>Come back later.</p>"))))
            .route("/export", get(export))
            .fallback(page);
        tokio::spawn(axum::serve(listener, router).into_future());
        site
    }

    pub fn url(&self, path: &str) -> Url {
        format!("http://127.0.0.1:{}/{path}", self.port).parse().unwrap()
    }

    /// The same pages at what the browser takes for another site.
    pub fn second_origin(&self) -> Url {
        format!("http://localhost:{}", self.port).parse().unwrap()
    }
}

/// The plants whose names contain `q`, after `ms` milliseconds.
async fn plants(Query(query): Query<HashMap<String, String>>) -> impl IntoResponse {
    tokio::time::sleep(Duration::from_millis(query.get("ms").map_or(0, |ms| ms.parse().unwrap()))).await;
    let letters = query.get("q").map(|letters| letters.to_lowercase()).unwrap_or_default();
    let names = ["Blue fern", "Tree fern", "Moss", "Ivy"];
    Json(names.into_iter().filter(|name| name.to_lowercase().contains(&letters)).collect::<Vec<_>>())
}

async fn export() -> impl IntoResponse {
    let headers = [(CONTENT_TYPE, "text/csv"), (CONTENT_DISPOSITION, "attachment; filename=orders.csv")];
    (headers, "order,customer\n1042,Ann\n1043,Bo\n")
}

async fn page(uri: Uri) -> impl IntoResponse {
    let path = uri.path().trim_start_matches('/');
    match std::fs::read_to_string(pages().join(path)) {
        Ok(html) if !path.contains("..") => (StatusCode::OK, Html(html)),
        _ => (StatusCode::NOT_FOUND, Html("<h1>Not found</h1>".to_owned())),
    }
}
