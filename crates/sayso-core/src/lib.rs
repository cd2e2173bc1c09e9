//! The vocabulary that sayso's crates share: scenarios, steps, snapshots, verdicts and events. It does no I/O.
//!
//! This crate is internal to sayso and has no stable interface.

mod attributes;
pub mod audit;
pub mod catalogue;
pub mod driver;
pub mod evidence;
pub mod outcome;
pub mod review;
pub mod run;
pub mod scenario;
pub mod script;
pub mod secret;
pub mod snapshot;
pub mod step;
pub mod storage;
pub mod testimony;
pub mod time;
pub mod trace;
pub mod words;
