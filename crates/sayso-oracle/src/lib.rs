//! Decides what a page shows, with no I/O. A [`View`] is a snapshot as a person would read it; an [`Oracle`] finds
//! targets in a view and evaluates checks against it.
//!
//! This crate is internal to sayso and has no stable interface.

mod amount;
mod check;
mod command;
mod compare;
mod datum;
mod fallback;
mod find;
mod generated;
mod glance;
mod highlight;
pub mod inventory;
mod kinds;
mod label;
mod lexicon;
mod missing;
mod naming;
mod oracle;
mod outline;
mod paraphrase;
mod perceive;
mod provenance;
mod recipe;
mod relation;
mod showing;
mod sight;
mod target;
mod value;

pub use amount::{Amount, of_unit as amounts_in, whole as amount_of};
pub use check::{Finding, Truth};
pub use command::Offer;
pub use compare::alphabetical;
pub use datum::Datum;
pub use oracle::{Memory, Oracle, Trouble, excerpt};
pub use outline::{Lens, outline, outline_through, without_figures};
pub use perceive::{Pane, Thing, View, join_sweep};
pub use provenance::{icon_names, wording_of};
pub use recipe::SignInForm;
pub use sight::Sight;
pub use target::{Target, Widget};
