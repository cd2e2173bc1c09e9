//! The browser. It starts when the first session is opened, and again if it has died.

use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use jiff::Timestamp;
use sayso_core::driver::{Breakdown, Guard, Sessions};
use sayso_launch::{LaunchError, Process};
use serde_json::{Value, json};
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::sync::watch;
use tokio::task::JoinHandle;
use url::Url;

use crate::cdp::{Connection, lock, text};
use crate::emulation::Emulation;
use crate::files::downloads_in;
use crate::gate::Gate;
use crate::options::Options;
use crate::remote::{self, Keepers, Line, Remote};
use crate::session::Session;
use crate::state::{State, auto_attach};

/// Dropping it ends the process and removes its temporary folder, or lets go of a remote browser. It then waits until
/// a Grid has its session back.
pub struct Browser {
    options: Options,
    origins: Vec<Url>,
    guard: Option<Arc<Guard>>,
    /// Looked for when it is first needed.
    executable: Option<Result<PathBuf, LaunchError>>,
    /// Whether the next session is made while one is in use, and that session.
    prepares: bool,
    spare: Option<JoinHandle<Result<Session, Breakdown>>>,
    running: Option<(Host, Link)>,
    version: Option<String>,
    /// Dropped after `running`, whose release it waits for.
    keepers: Keepers,
}

enum Host {
    Local(Process),
    Remote(Line),
}

/// A session's way to the browser, and to what its events have said.
#[derive(Clone)]
pub(crate) struct Link {
    pub connection: Connection,
    pub state: Arc<Mutex<State>>,
    /// Signals every change of `state`.
    pub changes: watch::Receiver<()>,
    /// A folder on the browser's machine.
    pub downloads: String,
    /// Whether the browser may have another disk than sayso.
    pub is_remote: bool,
}

impl Link {
    fn over(
        commands: impl AsyncWrite + Unpin + Send + 'static,
        replies: impl AsyncRead + Unpin + Send + 'static,
    ) -> Self {
        let state = Arc::new(Mutex::new(State::default()));
        let (changed, changes) = watch::channel(());
        let shared = Arc::clone(&state);
        let connection = Connection::open(commands, replies, move |connection, event| {
            match event {
                Some(event) => lock(&shared).apply(connection, &event),
                None => lock(&shared).gone = true,
            }
            changed.send_replace(());
        });
        Self { connection, state, changes, downloads: String::new(), is_remote: false }
    }

    pub async fn about(&self) -> Result<Value, Breakdown> {
        self.connection.call("", "Browser.getVersion", json!({})).await
    }

    async fn open_first(&self) -> Result<Session, Breakdown> {
        lock(&self.state).emulation.started = Timestamp::now();
        Session::open(self.clone()).await
    }
}

impl Browser {
    /// With no executable, every session fails to open and says why.
    pub fn new(executable: Result<PathBuf, LaunchError>) -> Self {
        Self { executable: Some(executable), ..Self::with(Options::default(), Vec::new()) }
    }

    /// Only `origins` are sent the options' headers and credentials, so the app's own must be among them.
    pub fn with(options: Options, origins: Vec<Url>) -> Self {
        let (executable, spare, running, version, keepers) = Default::default();
        Self { options, origins, guard: None, executable, prepares: false, spare, running, version, keepers }
    }

    /// Every page and frame from another origin is then an empty page.
    pub fn guarded(self, guard: Arc<Guard>) -> Self {
        Self { guard: Some(guard), ..self }
    }

    /// Says that session will follow session, so that each is made during the one before. That is not done where
    /// somebody would see it, where others share the clipboard, or where a clock starts with the session.
    pub fn expecting_many(self) -> Self {
        let Options { headed, cdp, clock_runs, .. } = &self.options;
        Self { prepares: !headed && cdp.is_none() && !clock_runs, ..self }
    }

    async fn take_spare(&mut self) -> Option<Session> {
        let session = self.spare.take()?.await.ok()?.ok()?;
        session.get_ready().await.ok().map(|()| session)
    }

    /// A browser that has died or hangs is replaced, also when this call is the first to find that out.
    async fn open_anew(&mut self) -> Result<Session, Breakdown> {
        if let Some((_, link)) = &self.running
            && let Ok(session) = link.open_first().await
        {
            return Ok(session);
        }
        self.running = None;
        self.start().await
    }

    /// The id of the browser's process, while it runs on this machine.
    pub fn process_id(&self) -> Option<u32> {
        if let Some((Host::Local(process), _)) = &self.running { Some(process.id()) } else { None }
    }

    /// Its name and number, such as `Chrome 140.0.7339.80`, once a session has been opened.
    pub fn version(&self) -> Option<String> {
        self.version.clone()
    }

    /// Ends the browser, or lets go of a remote one. Unlike a drop, it lets the runtime go on meanwhile.
    pub async fn close(self) {
        let Self { running, keepers, .. } = self;
        if let Some((Host::Remote(line), _)) = running {
            line.close().await;
        }
        let _ = tokio::task::spawn_blocking(move || drop(keepers)).await;
    }

    /// The browser, and what it says of itself.
    async fn launch(&mut self) -> Result<(Host, Link, Value), Breakdown> {
        let headed = self.options.headed;
        let locate = if headed { sayso_launch::locate_headed } else { sayso_launch::locate };
        let no_start = |error: &LaunchError| Breakdown::NoStart(error.to_string());
        let executable = self.executable.get_or_insert_with(locate).as_ref().map_err(no_start)?;
        let launched = sayso_launch::launch(executable, headed).await.map_err(|error| no_start(&error))?;
        let downloads = launched.process.scratch().join("downloads").to_string_lossy().into();
        let link = Link { downloads, ..Link::over(launched.commands, launched.replies) };
        let about = link.about().await.map_err(|error| {
            let said = launched.process.last_words();
            let why = if said.trim().is_empty() { error.to_string() } else { said };
            Breakdown::NoStart(format!("{}: {}", executable.display(), why.trim()))
        })?;
        Ok((Host::Local(launched.process), link, about))
    }

    async fn join(remote: Remote) -> Result<(Host, Link, Value), Breakdown> {
        let (replies, commands) = tokio::io::split(remote.messages);
        let link = Link::over(commands, replies);
        let about = link.about().await?;
        let downloads = downloads_in(remote.scratch, text(&about["userAgent"]));
        Ok((Host::Remote(remote.line), Link { downloads, is_remote: true, ..link }, about))
    }

    async fn start(&mut self) -> Result<Session, Breakdown> {
        let (host, link, about) = match remote::connect(&self.options, &self.keepers).await? {
            Some(remote) => Self::join(remote).await?,
            None => self.launch().await?,
        };
        let (name, number) = text(&about["product"]).split_once('/').unwrap_or_default();
        self.version = Some(format!("{} {number}", name.trim_start_matches("Headless")));
        {
            let mut state = lock(&link.state);
            state.emulation = Emulation::new(&self.options, number);
            state.gate = Gate::new(&self.options, &self.origins, self.guard.clone());
            state.shares_clipboard = self.options.headed || self.options.cdp.is_some();
        }
        link.connection.call("", "Target.setAutoAttach", auto_attach()).await?;
        let session = link.open_first().await?;
        self.running = Some((host, link));
        Ok(session)
    }
}

impl Sessions for Browser {
    type Driver = Session;

    async fn open(&mut self) -> Result<Session, Breakdown> {
        let session = match self.take_spare().await {
            Some(session) => session,
            None => self.open_anew().await?,
        };
        self.spare = self.prepares.then(|| tokio::spawn(Session::open(session.link.clone())));
        Ok(session)
    }
}
