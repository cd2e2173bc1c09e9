//! Drives Chromium over the DevTools protocol: takes snapshots, sends real input, and knows when a page has settled.
//!
//! [`Browser`] is a process here or elsewhere, and each [`Session`] a fresh browsing context in it. The scripts that run inside
//! pages are in `page/`. This crate is internal to sayso and has no stable interface.

mod alteration;
mod aside;
mod browser;
mod cdp;
mod clipboard;
mod emulation;
mod files;
mod gate;
mod keyboard;
mod log;
mod options;
mod picture;
mod pointer;
mod remote;
mod session;
mod settle;
mod snapshot;
mod state;
mod storage;
mod traffic;
mod trap;
mod wire;

pub use alteration::{Alteration, NewElement, Renaming};
pub use browser::Browser;
pub use options::{BasicAuth, Clock, ColorScheme, Device, Endpoint, Headers, Locale, Options, Timezone, Viewport};
pub use session::Session;
pub use trap::{Answer, Catch, Sent, Trap};
