//! What a scenario needs before and around its sentences: fixtures, hooks, named users and secrets. One [`Setup`] is
//! shared by all workers of a run. It knows nothing of browsers; the runner brings it together with one.
//!
//! This crate is internal to sayso and has no stable interface.

mod call;
mod command;
mod config;
mod http;
mod setup;
mod template;
mod totp;

pub use config::{Config, Fixture, Hooks, User};
pub use setup::Setup;
