//! The browser. It starts when the first session is opened, and again if it has died.

use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use jiff::Timestamp;
use sayso_core::driver::{Breakdown, Sessions};
use sayso_launch::{LaunchError, Process};
use serde_json::json;
use tokio::sync::watch;
use url::Url;

use crate::cdp::{Connection, lock, text};
use crate::emulation::Emulation;
use crate::gate::Gate;
use crate::options::Options;
use crate::session::Session;
use crate::state::{State, auto_attach};

/// Dropping it ends the process and removes its temporary folder.
pub struct Browser {
    options: Options,
    origins: Vec<Url>,
    /// Looked for when it is first needed.
    executable: Option<Result<PathBuf, LaunchError>>,
    running: Option<(Process, Link)>,
    version: Option<String>,
}

/// A session's way to the browser, and to what its events have said.
#[derive(Clone)]
pub(crate) struct Link {
    pub connection: Connection,
    pub state: Arc<Mutex<State>>,
    /// Signals every change of `state`.
    pub changes: watch::Receiver<()>,
    pub downloads: PathBuf,
}

impl Browser {
    /// With no executable, every session fails to open and says why.
    pub fn new(executable: Result<PathBuf, LaunchError>) -> Self {
        Self { executable: Some(executable), ..Self::with(Options::default(), Vec::new()) }
    }

    /// Only `origins` are sent the options' headers and credentials, so the app's own must be among them.
    pub fn with(options: Options, origins: Vec<Url>) -> Self {
        Self { options, origins, executable: None, running: None, version: None }
    }

    /// The id of the browser's process, while it runs on this machine.
    pub fn process_id(&self) -> Option<u32> {
        self.running.as_ref().map(|(process, _)| process.id())
    }

    /// Its name and number, such as `Chrome 140.0.7339.80`, once a session has been opened.
    pub fn version(&self) -> Option<String> {
        self.version.clone()
    }

    /// Ends the browser, or lets go of a remote one.
    pub async fn close(self) {}

    async fn start(&mut self) -> Result<(Process, Link), Breakdown> {
        if self.options.cdp.is_some() || self.options.grid.is_some() {
            return Err(Breakdown::NoStart("remote browsers are not supported yet".into()));
        }
        let headed = self.options.headed;
        let locate = if headed { sayso_launch::locate_headed } else { sayso_launch::locate };
        let no_start = |error: &LaunchError| Breakdown::NoStart(error.to_string());
        let executable = self.executable.get_or_insert_with(locate).as_ref().map_err(no_start)?;
        let launched = sayso_launch::launch(executable, headed).await.map_err(|error| no_start(&error))?;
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
        let about = connection.call("", "Browser.getVersion", json!({})).await.map_err(|error| {
            let said = launched.process.last_words();
            let why = if said.trim().is_empty() { error.to_string() } else { said };
            Breakdown::NoStart(format!("{}: {}", executable.display(), why.trim()))
        })?;
        let (name, number) = text(&about["product"]).split_once('/').unwrap_or_default();
        self.version = Some(format!("{} {number}", name.trim_start_matches("Headless")));
        {
            let mut state = lock(&state);
            state.emulation = Emulation::new(&self.options, number);
            state.gate = Gate::new(&self.options, &self.origins);
            state.copied = headed;
        }
        connection.call("", "Target.setAutoAttach", auto_attach()).await?;
        let downloads = launched.process.scratch().join("downloads");
        Ok((launched.process, Link { connection, state, changes, downloads }))
    }
}

impl Sessions for Browser {
    type Driver = Session;

    async fn open(&mut self) -> Result<Session, Breakdown> {
        let running = match self.running.take() {
            Some(running) if !lock(&running.1.state).gone => running,
            _ => self.start().await?,
        };
        let (_, link) = self.running.insert(running);
        lock(&link.state).emulation.started = Timestamp::now();
        Session::open(link.clone()).await
    }
}
