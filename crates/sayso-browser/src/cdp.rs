//! A thin, lenient client for the DevTools protocol over Chromium's pipe. Messages stay JSON values, so an event
//! that a newer browser has changed or added never fails to decode.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use sayso_core::driver::Breakdown;
use serde_json::{Value, json};
use tokio::io::{AsyncBufReadExt, AsyncRead, AsyncWrite, AsyncWriteExt, BufReader};
use tokio::sync::{mpsc, oneshot};

pub(crate) const ANSWER_TIMEOUT: Duration = Duration::from_secs(45);

pub(crate) struct Event {
    /// Empty for an event of the browser itself.
    pub session: String,
    pub method: String,
    pub params: Value,
}

#[derive(Clone)]
pub(crate) struct Connection {
    outgoing: mpsc::UnboundedSender<Vec<u8>>,
    calls: Arc<Mutex<Calls>>,
}

#[derive(Default)]
struct Calls {
    last_id: u64,
    /// Each call that awaits its answer, with its session.
    waiting: HashMap<u64, (String, oneshot::Sender<Value>)>,
    closed: bool,
}

/// Locks a mutex whose data stays usable even if a holder panicked.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The string at `value`, or an empty one.
pub(crate) fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

impl Connection {
    /// Starts reading and writing. `listener` gets each event before any later answer is delivered, and `None`
    /// when the browser has gone.
    pub fn open(
        mut commands: impl AsyncWrite + Unpin + Send + 'static,
        replies: impl AsyncRead + Unpin + Send + 'static,
        listener: impl Fn(&Connection, Option<Event>) + Send + 'static,
    ) -> Self {
        let (outgoing, mut queue) = mpsc::unbounded_channel::<Vec<u8>>();
        let connection = Self { outgoing, calls: Arc::default() };
        tokio::spawn(async move {
            while let Some(message) = queue.recv().await
                && commands.write_all(&message).await.is_ok()
            {}
        });
        let reader = connection.clone();
        tokio::spawn(async move {
            let mut messages = BufReader::with_capacity(1 << 16, replies).split(0);
            while let Ok(Some(bytes)) = messages.next_segment().await {
                if let Some(event) = reader.receive(&bytes) {
                    listener(&reader, Some(event));
                }
            }
            *lock(&reader.calls) = Calls { closed: true, ..Calls::default() };
            listener(&reader, None);
        });
        connection
    }

    fn receive(&self, bytes: &[u8]) -> Option<Event> {
        let mut message: Value = serde_json::from_slice(bytes).ok()?;
        if let Some(id) = message["id"].as_u64() {
            let (_, caller) = lock(&self.calls).waiting.remove(&id)?;
            let _ = caller.send(message);
            return None;
        }
        let (session, method) = (text(&message["sessionId"]).to_owned(), text(&message["method"]).to_owned());
        Some(Event { session, method, params: message.get_mut("params").map(Value::take).unwrap_or_default() })
    }

    /// Sends a command at once, so commands go out in the order of these calls. The answer need not be awaited.
    pub fn call(
        &self,
        session: &str,
        method: &'static str,
        params: Value,
    ) -> impl Future<Output = Result<Value, Breakdown>> + use<> {
        let (caller, answer) = oneshot::channel();
        let mut calls = lock(&self.calls);
        if !calls.closed {
            calls.last_id += 1;
            let id = calls.last_id;
            calls.waiting.insert(id, (session.to_owned(), caller));
            let mut message = json!({ "id": id, "method": method, "params": params });
            if !session.is_empty() {
                message["sessionId"] = session.into();
            }
            let _ = self.outgoing.send(format!("{message}\0").into_bytes());
        }
        async move {
            let timed = tokio::time::timeout(ANSWER_TIMEOUT, answer).await;
            let mut message =
                timed.map_err(|_| Breakdown::Timeout(method.into()))?.map_err(|_| Breakdown::BrowserGone)?;
            match message.get("error") {
                Some(error) => {
                    Err(Breakdown::Refused { method: method.into(), message: text(&error["message"]).into() })
                }
                None => Ok(message["result"].take()),
            }
        }
    }

    /// Sends a command whose answer is of no interest.
    pub fn post(&self, session: &str, method: &'static str, params: Value) {
        drop(self.call(session, method, params));
    }

    /// Refuses the calls that a closed or crashed target will never answer.
    pub fn abandon(&self, session: &str) {
        for (_, (_, caller)) in lock(&self.calls).waiting.extract_if(|_, (owner, _)| owner == session) {
            let _ = caller.send(json!({ "error": { "message": "the target has closed" } }));
        }
    }
}
