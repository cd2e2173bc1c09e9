//! Internal to sayso, with no stable interface.
//!
//! Finds a browser ([`locate`]), gets one if there is none ([`ensure`]), and starts it ([`launch`]) so that nothing
//! of it outlives sayso. What is said to the browser is the business of `sayso-browser`.

#[cfg(not(unix))]
compile_error!(
    "sayso runs on Linux and macOS; on Windows, build and run it in WSL: https://learn.microsoft.com/windows/wsl/install"
);

#[cfg(unix)]
mod error;
#[cfg(unix)]
mod flags;
#[cfg(unix)]
mod locate;
#[cfg(unix)]
mod machine;
#[cfg(unix)]
mod process;
#[cfg(unix)]
mod stderr;

#[cfg(unix)]
pub use {
    error::LaunchError,
    locate::locate,
    locate::locate as ensure,
    process::{Launched, Process, launch},
};
