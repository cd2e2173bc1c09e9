//! Explores an app with no spec. [`explore`] works its pages through ordinary steps, and gives an [`Exploration`]: a map
//! of its states, a [`Manual`] of what can be done there, and the defects that came back in a fresh session.
//!
//! This crate is internal to sayso and has no stable interface.

mod adviser;
mod budget;
mod chart;
mod confirmation;
mod consultation;
mod crawl;
mod directions;
mod entries;
mod exploration;
mod form;
mod frontier;
mod lists;
mod manual;
mod page;
mod probe;
mod proposal;
mod registration;
mod risk;
mod signature;
mod spec;
mod task;
mod trail;
mod travel;
mod walk;

use std::sync::LazyLock;

pub use crawl::{Brief, explore};
pub use exploration::{Advice, Edge, Ending, Exploration, Finding, Function, Map, State};
pub use manual::{Field, Manual, ManualError, Operation, OperationKind, Place};
use sayso_law::Phrases;

static WORDS: LazyLock<Phrases> = LazyLock::new(|| Phrases::new(include_str!("../data/phrases.txt")));
