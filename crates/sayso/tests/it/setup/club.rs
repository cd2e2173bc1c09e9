//! [`Club`]: a small app with accounts, one board of notes for all, and an API for fixtures that keeps a log.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::SystemTime;

use axum::Router;
use axum::extract::State;
use axum::http::header::{COOKIE, LOCATION, SET_COOKIE};
use axum::http::{HeaderMap, Method, StatusCode, Uri};
use axum::response::{Html, IntoResponse, Response};
use ring::hmac;
use serde_json::{Value, json};
use tokio::net::TcpListener;
use tokio::sync::Notify;

pub const PASSWORD: &str = "tall pine&9/é";
/// [`KEY_BYTES`] in Base32, with a short period so that no test waits for a code.
pub const KEY: &str = "otpauth://totp/club?secret=GEZDGNBVGY3TQOJQGEZDGNBVGY3TQOJQ&period=1";
const KEY_BYTES: &[u8] = b"12345678901234567890";

#[derive(Default)]
pub struct Data {
    /// Each sign-in and call of the API, such as `sign-in ida` or `DELETE /api/notes/1`.
    pub log: Vec<String>,
    pub notes: Vec<String>,
    /// Whose each token is.
    pub sessions: HashMap<String, String>,
    /// What the app has been sent or has issued that no report may show.
    pub secrets: Vec<String>,
}

#[derive(Clone, Default)]
pub struct Club {
    pub url: String,
    data: Arc<Mutex<Data>>,
    /// Notified when `/waiting` is opened.
    pub waiting: Arc<Notify>,
}

impl Club {
    /// It is served until the test's runtime ends.
    pub async fn serve() -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let club = Self { url: format!("http://{}", listener.local_addr().unwrap()), ..Self::default() };
        tokio::spawn(axum::serve(listener, Router::new().fallback(answer).with_state(club.clone())).into_future());
        club
    }

    pub fn data(&self) -> MutexGuard<'_, Data> {
        self.data.lock().unwrap()
    }

    /// The entries of the log that start so.
    pub fn log(&self, start: &str) -> Vec<String> {
        self.data().log.iter().filter(|entry| entry.starts_with(start)).cloned().collect()
    }
}

impl Data {
    pub fn admit(&mut self, user: &str) -> String {
        let token = format!("{user}7f3a9c1e5b7d2f4a6c{}", self.secrets.len());
        self.sessions.insert(token.clone(), user.into());
        self.secrets.push(token.clone());
        token
    }
}

fn is_recent_code(code: &str) -> bool {
    let now = SystemTime::UNIX_EPOCH.elapsed().unwrap().as_secs();
    (now - 100..=now + 1).any(|second| {
        let tag = hmac::sign(&hmac::Key::new(hmac::HMAC_SHA1_FOR_LEGACY_USE_ONLY, KEY_BYTES), &second.to_be_bytes());
        let word = tag.as_ref()[usize::from(tag.as_ref()[19] & 15)..][..4].try_into().unwrap();
        format!("{:06}", (u32::from_be_bytes(word) & 0x7fff_ffff) % 1_000_000) == code
    })
}

fn page(body: &str) -> Response {
    Html(format!("<!doctype html><meta charset=utf-8><title>Club</title><link rel=icon href=data:,>{body}"))
        .into_response()
}

fn sign_in_form(complaint: &str) -> Response {
    page(&format!(
        "<h1>Sign in</h1>{complaint}<form method=post action=/sign-in><label>Username <input name=user></label>\
         <label>Password <input name=password type=password></label><button>Sign in</button></form>"
    ))
}

fn code_form() -> Response {
    page(
        "<h1>One more step</h1><form method=post action=/code><label>Code <input name=code></label><button>Verify</button></form>",
    )
}

/// A session is a cookie and a mark in the tab's session storage, and is no good without either.
fn welcome(data: &mut Data, user: &str) -> Response {
    let cookie = [(SET_COOKIE, format!("session={}; Path=/; HttpOnly", data.admit(user)))];
    (cookie, page("<script>sessionStorage.tab = 'open'; location.replace('/')</script>")).into_response()
}

fn board(data: &Data, user: Option<&String>, room: &str) -> Response {
    let header = user.map_or("<a href=/sign-in>Sign in</a>".into(), |user| {
        format!(
            "<p>Hello, {user}</p><a href=/sign-out>Sign out</a>\
             <script>if (!sessionStorage.tab) document.querySelector('header').innerHTML = '<a href=/sign-in>Sign in</a>'</script>"
        )
    });
    let notes: String = data.notes.iter().map(|note| format!("<li>{}</li>", note.replace('<', "&lt;"))).collect();
    page(&format!(
        "<header>{header}</header><main><h1>Board {room}</h1><ul>{notes}</ul>\
         <form method=post action=/notes><label>Note <input name=note></label><button>Pin</button></form>\
         <button onclick=\"navigator.clipboard.writeText('A-17')\">Copy</button> <button>Share</button> \
         <button onclick=\"setInterval(async () => document.querySelector('ul').innerHTML = await (await fetch('/list')).text(), 200)\">Follow</button></main>"
    ))
}

async fn answer(State(club): State<Club>, method: Method, uri: Uri, headers: HeaderMap, body: String) -> Response {
    let mut data = club.data();
    let cookies = headers.get(COOKIE).map_or("", |header| header.to_str().unwrap());
    let cookie = |name: &str| cookies.split("; ").find_map(|pair| pair.strip_prefix(name)).unwrap_or_default();
    let user = data.sessions.get(cookie("session=")).cloned();
    let form: HashMap<String, String> = url::form_urlencoded::parse(body.as_bytes()).into_owned().collect();
    let home = || (StatusCode::SEE_OTHER, [(LOCATION, "/")]).into_response();
    match (method.as_str(), uri.path()) {
        (_, path) if path.starts_with("/api/") => {
            data.log.push(format!("{method} {uri} {body}").trim().to_owned());
            api(&mut data, &method, path, user, &serde_json::from_str(&body).unwrap_or_default())
        }
        ("GET", "/sign-in") => sign_in_form(""),
        ("POST", "/sign-in") => {
            data.log.push(format!("sign-in {}", form["user"]));
            match (form["user"].as_str(), form["password"] == PASSWORD) {
                (_, false) => sign_in_form("<p role=alert>Wrong password</p>"),
                ("root", true) => code_form(),
                (user, true) => welcome(&mut data, user),
            }
        }
        ("POST", "/code") => {
            data.secrets.push(form["code"].clone());
            if is_recent_code(&form["code"]) { welcome(&mut data, "root") } else { code_form() }
        }
        (_, "/sign-out") => {
            data.sessions.remove(cookie("session="));
            home()
        }
        (_, "/notes") => {
            data.notes.push(form["note"].clone());
            (StatusCode::SEE_OTHER, [(LOCATION, format!("/?{body}"))]).into_response()
        }
        (_, "/list") => data.notes.iter().map(|note| format!("<li>{note}</li>")).collect::<String>().into_response(),
        (_, "/waiting") => {
            club.waiting.notify_one();
            page("<h1>Waiting room</h1>")
        }
        _ => board(&data, user.as_ref(), cookie("room=")),
    }
}

fn api(data: &mut Data, method: &Method, path: &str, user: Option<String>, body: &Value) -> Response {
    let answer = match (method.as_str(), path) {
        (_, "/api/broken") => {
            return (StatusCode::INTERNAL_SERVER_ERROR, format!("the disk is full: {body}")).into_response();
        }
        (_, "/api/room") => return [(SET_COOKIE, "room=North; Path=/")].into_response(),
        (_, "/api/reset") => json!(std::mem::take(&mut data.notes).len()),
        (_, "/api/me") => json!({ "user": user }),
        (_, "/api/expire") => json!(std::mem::take(&mut data.sessions).len()),
        (_, "/api/session") => {
            json!(state(body["origin"].as_str().unwrap(), &data.admit(body["user"].as_str().unwrap())))
        }
        ("POST", "/api/notes") => {
            data.notes.push(body["text"].as_str().unwrap().into());
            json!({ "id": data.notes.len(), "text": body["text"], "author": "" })
        }
        ("GET", "/api/notes") => json!(data.notes),
        _ => json!({}),
    };
    axum::Json(answer).into_response()
}

/// A storage state as Playwright writes it, with session storage added.
pub fn state(url: &str, token: &str) -> Value {
    json!({
        "cookies": [{
            "name": "session", "value": token, "domain": "127.0.0.1", "path": "/",
            "expires": -1, "httpOnly": true, "secure": false, "sameSite": "Lax",
        }],
        "origins": [{ "origin": url, "localStorage": [], "sessionStorage": [{ "name": "tab", "value": "open" }] }],
    })
}
