//! [`LaunchError`]: why there is no running browser, and what would help.

use std::io;
use std::path::PathBuf;

/// Each message is complete: it repeats its cause.
#[derive(Debug, thiserror::Error)]
pub enum LaunchError {
    #[error("no browser was found; run `sayso install-browser`, or set SAYSO_BROWSER to Chrome, Chromium or Edge")]
    NotFound,
    #[error("a headed run needs Chrome, Chromium or Edge, and none was found; install one, or set SAYSO_BROWSER to it")]
    NoFullBrowser,
    #[error("a headed run needs a display, and DISPLAY is not set; run it on a desktop or under `xvfb-run`")]
    NoDisplay,
    #[error("SAYSO_BROWSER is `{}`, which {problem}; correct it or unset it", value.display())]
    WrongSetting { value: PathBuf, problem: &'static str },
    #[error("cannot {action} {}: {cause}", path.display())]
    Io { action: &'static str, path: PathBuf, cause: io::Error },
    #[error("the browser {} does not start: {reason}", executable.display())]
    DoesNotStart { executable: PathBuf, reason: String },
    #[error(
        "the browser {} lacks shared libraries; install the packages that hold {}",
        executable.display(),
        libraries.join(", ")
    )]
    MissingLibraries { executable: PathBuf, libraries: Vec<String> },
    #[error("`{command}` failed: {reason}")]
    PackageManager { command: String, reason: String },
    #[error("the system's packages offer no Chromium, other than as a snap")]
    NoPackage,
    #[error("cannot download {url}: {reason}")]
    Download { url: String, reason: String },
    #[error("cannot download a browser: {0}")]
    NoDownload(&'static str),
    #[error(
        "cannot get a browser:\n{}install Chrome, Chromium or Edge yourself, and set SAYSO_BROWSER if it is not found",
        attempts.iter().map(|attempt| format!("  - {attempt}\n")).collect::<String>()
    )]
    CannotInstall { attempts: Vec<LaunchError> },
}

impl LaunchError {
    /// For `map_err`.
    pub(crate) fn io(action: &'static str, path: impl Into<PathBuf>) -> impl FnOnce(io::Error) -> Self {
        move |cause| Self::Io { action, path: path.into(), cause }
    }
}
