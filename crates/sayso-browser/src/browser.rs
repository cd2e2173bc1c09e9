//! The browser process. It starts when the first session is opened, and again if it has died.

use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use sayso_core::driver::{Breakdown, Sessions};
use sayso_launch::{LaunchError, Process};
use serde_json::json;
use tokio::sync::watch;

use crate::cdp::{Connection, lock, text};
use crate::session::Session;
use crate::state::{State, auto_attach};

/// Dropping it ends the process and removes its temporary folder.
pub struct Browser {
    executable: Result<PathBuf, LaunchError>,
    running: Option<(Process, Link)>,
}

/// A session's way to the browser, and to what its events have said.
#[derive(Clone)]
pub(crate) struct Link {
    pub connection: Connection,
    pub state: Arc<Mutex<State>>,
    /// Signals every change of `state`.
    pub changes: watch::Receiver<()>,
}

impl Browser {
    /// With no executable, every session fails to open and says why.
    pub fn new(executable: Result<PathBuf, LaunchError>) -> Self {
        Self { executable, running: None }
    }

    /// The id of the browser's process, while it runs.
    pub fn process_id(&self) -> Option<u32> {
        self.running.as_ref().map(|(process, _)| process.id())
    }

    async fn start(&self) -> Result<(Process, Link), Breakdown> {
        let executable = self.executable.as_ref().map_err(|error| Breakdown::NoStart(error.to_string()))?;
        let launched = sayso_launch::launch(executable).await.map_err(|error| Breakdown::NoStart(error.to_string()))?;
        let state = Arc::new(Mutex::new(State::default()));
        let (changed, changes) = watch::channel(());
        let shared = Arc::clone(&state);
        let connection = Connection::open(launched.commands, launched.replies, move |connection, event| {
            match event {
                Some(event) => lock(&shared).apply(connection, &event),
                None => lock(&shared).gone = true,
            }
            changed.send_replace(());
        });
        if let Err(error) = connection.call("", "Target.setAutoAttach", auto_attach()).await {
            let said = launched.process.last_words();
            let why = if said.trim().is_empty() { error.to_string() } else { said };
            return Err(Breakdown::NoStart(format!("{}: {}", executable.display(), why.trim())));
        }
        Ok((launched.process, Link { connection, state, changes }))
    }
}

impl Sessions for Browser {
    type Driver = Session;

    async fn open(&mut self) -> Result<Session, Breakdown> {
        let running = match self.running.take() {
            Some(running) if !lock(&running.1.state).gone => running,
            _ => self.start().await?,
        };
        let (process, link) = self.running.insert(running);
        let created = link.connection.call("", "Target.createBrowserContext", json!({})).await?;
        let context = text(&created["browserContextId"]).to_owned();
        let downloads = process.scratch().join("downloads");
        let saving = json!({ "behavior": "allowAndName", "browserContextId": context, "downloadPath": downloads, "eventsEnabled": true });
        link.connection.post("", "Browser.setDownloadBehavior", saving);
        lock(&link.state).contexts.entry(context.clone()).or_default();
        link.connection
            .call("", "Target.createTarget", json!({ "url": "about:blank", "browserContextId": context }))
            .await?;
        let session = Session::new(link.clone(), context, downloads);
        // The browser would start a navigation before the tab has taken in its set-up. This answer comes after that.
        session.command("Runtime.getIsolateId", json!({}))?.await?;
        Ok(session)
    }
}
