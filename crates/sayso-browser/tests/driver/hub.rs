//! [`Hub`] plays a Selenium Grid in a container: it advertises a port that refuses, and relays sockets to a browser.
//! It has threads of its own, since dropping a `Browser` blocks until the hub has answered.

use std::io::{BufRead, BufReader, Read, Write, copy};
use std::net::{Shutdown, TcpListener, TcpStream};
use std::sync::{Arc, Mutex, MutexGuard};
use std::thread;
use std::time::Duration;

use serde_json::{Value, json};
use tokio::net::TcpSocket;

use crate::remote::Running;

#[derive(Default)]
pub struct Books {
    /// The port and path of the browser's socket. With none, sockets are refused.
    pub browser: Option<(u16, String)>,
    /// The statuses and bodies with which the next requests are answered instead.
    pub troubles: Vec<(u16, String)>,
    /// While this is set, requests for sessions wait.
    pub is_full: bool,
    pub omits_cdp: bool,
    /// The first line and the credentials of each request.
    pub requests: Vec<(String, String)>,
    pub asked_for: Vec<Value>,
    pub created: usize,
    pub live: Vec<String>,
    pub sockets: Vec<TcpStream>,
    closed_port: u16,
}

pub struct Hub {
    pub port: u16,
    books: Arc<Mutex<Books>>,
    _closed: TcpSocket,
}

/// A port that is taken, so that nothing else can answer there, and on which nothing listens.
pub fn closed_port() -> (TcpSocket, u16) {
    let socket = TcpSocket::new_v4().unwrap();
    socket.bind(([127, 0, 0, 1], 0).into()).unwrap();
    let port = socket.local_addr().unwrap().port();
    (socket, port)
}

impl Hub {
    pub fn start(running: Option<&Running>) -> Self {
        let (listener, (closed, closed_port)) = (TcpListener::bind("127.0.0.1:0").unwrap(), closed_port());
        let browser = running.map(|running| (running.port, running.path.clone()));
        let books = Arc::new(Mutex::new(Books { browser, closed_port, ..Books::default() }));
        let hub = Self { port: listener.local_addr().unwrap().port(), books: books.clone(), _closed: closed };
        thread::spawn(move || {
            for (stream, books) in listener.incoming().flatten().zip(std::iter::repeat(books)) {
                thread::spawn(move || serve(stream, &books));
            }
        });
        hub
    }

    pub fn books(&self) -> MutexGuard<'_, Books> {
        self.books.lock().unwrap()
    }
}

fn serve(mut stream: TcpStream, books: &Mutex<Books>) -> Option<()> {
    let mut reader = BufReader::new(stream.try_clone().ok()?);
    // A greeting in TLS starts with this byte.
    reader.fill_buf().ok()?.first().filter(|first| **first != 0x16)?;
    let head: Vec<String> = reader.by_ref().lines().map_while(Result::ok).take_while(|line| !line.is_empty()).collect();
    let header = |name: &str| {
        let mut fields = head.iter().filter_map(|line| line.split_once(": "));
        fields.find(|(other, _)| other.eq_ignore_ascii_case(name)).map_or("", |(_, value)| value)
    };
    let mut body = vec![0; header("content-length").parse().unwrap_or(0)];
    reader.read_exact(&mut body).ok()?;
    let line = head.first()?.trim_end_matches(" HTTP/1.1");
    // Whether a slow browser is asked after depends on timing.
    if !line.ends_with("/timeouts") {
        books.lock().unwrap().requests.push((line.into(), header("authorization").into()));
    }
    while line.starts_with("POST") && books.lock().unwrap().is_full {
        thread::sleep(Duration::from_millis(10));
    }

    let mut books = books.lock().unwrap();
    let (status, answer) = if let Some(trouble) = books.troubles.pop() {
        trouble
    } else if line.starts_with("POST") && header("content-type") == "application/json; charset=utf-8" {
        books.asked_for.push(serde_json::from_slice(&body).unwrap());
        books.created += 1;
        let id = format!("s{}", books.created);
        let cdp = (!books.omits_cdp).then(|| format!("ws://127.0.0.1:{}/session/{id}/se/cdp", books.closed_port));
        books.live.push(id.clone());
        (200, json!({ "value": { "sessionId": id, "capabilities": { "se:cdp": cdp } } }).to_string())
    } else if line.starts_with("DELETE") {
        books.live.retain(|id| !line.ends_with(&format!("/session/{id}")));
        (200, json!({ "value": null }).to_string())
    } else if line.contains("/json/version") {
        (200, json!({ "webSocketDebuggerUrl": format!("ws://127.0.0.1:{}/devtools", books.closed_port) }).to_string())
    } else if let Some((port, path)) = books.browser.clone().filter(|_| !header("upgrade").is_empty()) {
        books.sockets.push(stream.try_clone().ok()?);
        drop(books);
        let mut browser = TcpStream::connect(("127.0.0.1", port)).ok()?;
        browser.set_nodelay(true).and(stream.set_nodelay(true)).ok()?;
        write!(browser, "GET {path} HTTP/1.1\r\n{}\r\n\r\n", head[1..].join("\r\n")).ok()?;
        let mut back = browser.try_clone().ok()?;
        thread::spawn(move || (copy(&mut back, &mut stream), stream.shutdown(Shutdown::Both)));
        let _ = copy(&mut reader, &mut browser);
        return browser.shutdown(Shutdown::Both).ok();
    } else {
        (404, String::new())
    };
    write!(stream, "HTTP/1.1 {status} X\r\nconnection: close\r\ncontent-length: {}\r\n\r\n{answer}", answer.len()).ok()
}
