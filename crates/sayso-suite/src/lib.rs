//! A project's files: each [`Spec`] with its plan and its glossary, the [`Case`]s in them, and which are selected.
//!
//! This crate is internal to sayso and has no stable interface.

mod case;
mod glossary;
mod location;
mod parallel;
mod reproduction;
mod review;
mod selection;
mod spec;
mod tags;

pub use case::{Case, cases, name_in};
pub use glossary::{FILE_NAME as GLOSSARY, nearest_glossary};
pub use location::Location;
pub use reproduction::Reproduction;
pub use review::{review, weaknesses};
pub use selection::{Pattern, Selected, Selection};
pub use spec::{Loaded, Spec, bad_file, bad_spec, load, parse_file, plan_path, text_of, write_atomically};
pub use tags::Tags;
