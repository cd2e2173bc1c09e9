//! What the runner needs from a browser. A [`Driver`] is one fresh browsing session; it knows nothing of specs.

use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::time::Duration;

use crate::evidence::{ConsoleError, Request};
use crate::outcome::Incident;
use crate::secret::Secret;
use crate::snapshot::{Handle, Limit, Rect, Snapshot};
use crate::step::Keys;
use crate::storage::StorageState;

/// The browser or the connection to it broke down. This is never the app's fault.
#[derive(Clone, Debug, thiserror::Error)]
pub enum Breakdown {
    #[error("cannot start the browser: {0}")]
    NoStart(String),
    #[error("the browser closed unexpectedly")]
    BrowserGone,
    #[error("the page crashed")]
    PageCrashed,
    #[error("every tab has been closed")]
    NoTab,
    #[error("the browser did not answer `{0}` in time")]
    Timeout(String),
    #[error("the browser refused `{method}`: {message}")]
    Refused { method: String, message: String },
    #[error("the page has {0}, which is past the limit of what sayso reads")]
    TooLarge(Limit),
    #[error("`{0}` is not a valid CSS selector")]
    BadSelector(String),
}

/// One thing that a person does with mouse, keyboard or the browser's own controls.
#[derive(Clone, Debug)]
pub enum Input {
    Click(Handle),
    DoubleClick(Handle),
    RightClick(Handle),
    Hover(Handle),
    Drag {
        source: Handle,
        destination: Handle,
    },
    /// Brings an element into view.
    Reveal(Handle),
    /// Scrolls an element's content to a distance from its top.
    Scroll {
        scroller: Handle,
        top: f64,
    },
    /// Clicks a field, selects part of it and types. Any text may be a password, so none can be printed.
    Write {
        field: Handle,
        over: Selection,
        text: Secret,
    },
    /// Types into whatever has the focus.
    Type(Secret),
    Press(Keys),
    /// Picks an option of a native drop-down.
    Select {
        field: Handle,
        option: Handle,
    },
    /// Gives files to a file input, or to the chooser that a click on the target opens.
    Upload {
        target: Handle,
        files: Vec<PathBuf>,
    },
    Answer {
        accept: bool,
        text: Option<Secret>,
    },
    Open(String),
    Back,
    Forward,
    Reload,
    /// Counted from 0.
    SwitchTab(usize),
    CloseTab,
}

/// What typing replaces.
#[derive(Clone, Debug)]
pub enum Selection {
    All,
    /// Nothing: the text is added at the end.
    End,
    /// The one place where these words stand.
    Words(String),
}

/// Whether an input reached the page. Every variant but the first means that it provably did not.
#[derive(Clone, Debug, PartialEq)]
pub enum Delivery {
    Done,
    /// The target moved or was replaced; it may be looked for again.
    Stale,
    /// Something else, described here, lies over the target.
    Covered(String),
    /// The browser cannot do it, for this reason.
    Impossible(String),
}

/// Whether what the latest input set off is over.
#[derive(Clone, Debug, PartialEq)]
pub enum Settling {
    Settled,
    /// Still waiting for what is described here.
    Busy(String),
}

/// Keeps a browser that works an app unattended to the allowed origins, and perhaps from writing.
#[derive(Debug, Default)]
pub struct Guard {
    /// Requests other than GET, HEAD and OPTIONS are stopped.
    pub is_read_only: bool,
    /// They are let through for now, as when a user signs in.
    pub is_lifted: AtomicBool,
    /// How many requests for pages or data have been stopped because they might write.
    pub stopped: AtomicUsize,
}

/// The viewport at one moment, for a recording.
#[derive(Clone, Debug, PartialEq)]
pub struct Picture {
    pub jpeg: Vec<u8>,
    /// The size of the viewport in CSS pixels, and of the JPEG.
    pub width: u32,
    pub height: u32,
    /// Where the targets are in the picture. One that has left the page has no box.
    pub targets: Vec<Rect>,
}

#[expect(async_fn_in_trait, reason = "scenarios run on one thread, so the futures need not be `Send`")]
pub trait Driver: Sized {
    /// Another fresh session in the same browser. The two share nothing but the clipboard.
    async fn sibling(&self) -> Result<Self, Breakdown>;

    /// Takes a snapshot of the current tab, marking the elements that match `selectors`.
    async fn snapshot(&mut self, selectors: &[String]) -> Result<Snapshot, Breakdown>;

    async fn send(&mut self, input: &Input) -> Result<Delivery, Breakdown>;

    /// Waits until the requests, short timers and animations that the latest input caused are over. Time in which the
    /// page only waits may be skipped. One that `is_watched` is then busy until a snapshot has been taken of each state.
    async fn settle(&mut self, patience: Duration, is_watched: bool) -> Result<Settling, Breakdown>;

    /// How much time has been skipped since the latest input. The app is owed that much more patience.
    fn skipped(&self) -> Duration;

    /// Stops or restarts the page's long timers and animations, so that a toast waits while someone thinks.
    async fn hold(&mut self, held: bool) -> Result<(), Breakdown>;

    /// What went wrong in the app since the last call.
    fn take_incidents(&mut self) -> Vec<Incident>;

    /// A PNG of the viewport in which `secrets` are covered; none while the browser's own dialog is open.
    async fn screenshot(&mut self, secrets: &[Secret]) -> Result<Option<Vec<u8>>, Breakdown>;

    /// A cheap picture in which `secrets` are covered; none while a dialog is open or the page is being replaced.
    /// `snapshot` is the latest one taken. With `reveal`, the first target is scrolled to as input would do it.
    async fn picture(
        &mut self,
        snapshot: &Snapshot,
        targets: &[Handle],
        reveal: bool,
        secrets: &[Secret],
    ) -> Result<Option<Picture>, Breakdown>;

    /// The requests for pages and data, and the console's errors, since the last call. Secrets are still in them.
    fn take_log(&mut self) -> (Vec<Request>, Vec<ConsoleError>);

    /// The cookies, the local storage of each origin that was visited, and the current tab's session storage.
    async fn storage(&mut self) -> Result<StorageState, Breakdown>;

    /// Puts a saved state in place, once, without a request to the app. With more than cookies, the tab must be
    /// blank, and is so afterwards.
    async fn restore(&mut self, state: &StorageState) -> Result<(), Breakdown>;

    /// The clipboard's text, which is empty when a scenario starts.
    async fn clipboard(&mut self) -> Result<String, Breakdown>;

    async fn set_clipboard(&mut self, text: &Secret) -> Result<(), Breakdown>;

    /// Ends the session and forgets its cookies and storage.
    async fn close(self);
}

/// Opens sessions.
#[expect(async_fn_in_trait, reason = "scenarios run on one thread, so the futures need not be `Send`")]
pub trait Sessions {
    type Driver: Driver;

    async fn open(&mut self) -> Result<Self::Driver, Breakdown>;
}
