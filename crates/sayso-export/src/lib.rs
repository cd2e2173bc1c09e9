//! Writes scenarios that have passed as Playwright tests. A [`TestFile`] holds those of one spec.
//!
//! Steps are bound late, so the locators come from the trail of a run. Each is tried on the pages of that run, and a
//! step for which none is found is reported and never weakened. Nothing here does I/O.
//!
//! This crate is internal to sayso and has no stable interface.

mod absence;
mod actions;
mod aria;
mod arrangement;
mod checks;
mod claim;
mod comparisons;
mod file;
mod helper;
mod js;
mod layout;
mod locator;
mod matching;
mod naming;
mod reading;
mod scenario;
mod scene;
mod search;
mod secrets;
mod sets;
mod values;

pub use file::{Project, TestFile, is_generated, spec_of, unbound};
pub use helper::{NAME as HELPER, source as helper_source, used_by};
pub use secrets::{Variable, variable_name};
