//! Drives Chromium over the DevTools protocol: takes snapshots, sends real input, and knows when a page has settled.
//!
//! [`Browser`] is the process, and each [`Session`] a fresh browsing context in it. The scripts that run inside
//! pages are in `page/`. This crate is internal to sayso and has no stable interface.

mod browser;
mod cdp;
mod keyboard;
mod pointer;
mod session;
mod settle;
mod snapshot;
mod state;
mod traffic;

pub use browser::Browser;
pub use session::Session;
