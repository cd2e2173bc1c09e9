//! Turns sentences into steps: from a [`Plan`] where it has an entry, else by the project's [`Glossary`], else by
//! the English grammar. Passwords are masked first, and the steps of every author go through the same validation.
//! It also finds the [`weaknesses`] of steps that are valid. It does no I/O.
//!
//! This crate is internal to sayso and has no stable interface.

mod approval;
mod aside;
mod english;
mod entry;
mod glossary;
mod law;
mod lexicon;
mod literal;
mod parts;
mod passwords;
mod plan;
pub mod proposal;
mod review;
mod script;
mod skeleton;
mod strength;
mod syntax;
mod token;
mod validate;
mod weak;
mod wordlist;

pub use approval::{Decision, Difference};
pub use glossary::Glossary;
pub use passwords::looks_like_password;
pub use plan::Plan;
pub use review::{open_phrases, review, stale_entries};
pub use script::compile;
pub use skeleton::{Skeleton, skeleton};
pub use syntax::SyntaxError;
pub use weak::weaknesses;
