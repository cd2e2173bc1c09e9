//! Internal to sayso, with no stable interface.
//!
//! Finds a browser ([`locate`]), gets one if there is none ([`ensure`]), and starts it ([`launch`]) so that nothing
//! of it outlives sayso. What is said to the browser is the business of `sayso-browser`.

#[cfg(not(unix))]
compile_error!("sayso runs on Linux and macOS; on Windows, build and run it in WSL (`wsl --install`)");

#[cfg(unix)]
mod download;
#[cfg(unix)]
mod error;
#[cfg(unix)]
mod flags;
#[cfg(unix)]
mod install;
#[cfg(unix)]
mod locate;
#[cfg(unix)]
mod machine;
#[cfg(unix)]
mod packages;
#[cfg(unix)]
mod probe;
#[cfg(unix)]
mod process;
#[cfg(unix)]
mod stderr;
#[cfg(all(test, unix))]
mod tests;

#[cfg(unix)]
pub use {
    error::LaunchError,
    flags::remote_flags,
    install::ensure,
    locate::{locate, locate_headed},
    process::{Launched, Process, launch},
};
