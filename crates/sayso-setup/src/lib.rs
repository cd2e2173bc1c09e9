//! What a scenario needs before and around its sentences: fixtures, hooks, named users and secrets. One [`Setup`] is
//! shared by all workers of a run. It knows nothing of browsers; the runner brings it together with one.
//!
//! This crate is internal to sayso and has no stable interface.

mod account;
mod call;
mod command;
mod config;
mod cookies;
mod http;
mod returned;
mod scope;
mod setup;
mod template;
mod totp;
mod variables;

pub use account::{Account, Pass, Slot, credentials};
pub use call::Mishap;
pub use config::{Config, Fixture, Hooks, User};
pub use cookies::Jar;
pub use returned::{describe, pick};
pub use scope::{Returned, Scope};
pub use setup::Setup;
pub use variables::Variables;
