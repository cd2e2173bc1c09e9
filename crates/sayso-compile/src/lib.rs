//! Turns sentences into steps: from a [`Plan`] where it has an entry, else by the English grammar. Passwords are
//! masked first, and the steps of every author go through the same validation. It does no I/O.
//!
//! This crate is internal to sayso and has no stable interface.

mod aside;
mod english;
mod entry;
mod lexicon;
mod literal;
mod passwords;
mod plan;
mod script;
mod skeleton;
mod token;
mod validate;

pub use plan::{Plan, PlanError};
pub use script::compile;
pub use skeleton::{Skeleton, skeleton};
