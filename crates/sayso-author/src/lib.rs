//! Fills the open sentences of a scenario while it runs. A [`Workbench`] tries proposed steps on the live page and keeps
//! those that pass validation; [`run`] lets a model make the proposals.
//!
//! This crate is internal to sayso and has no stable interface.

mod assignment;
mod checker;
mod effect;
pub mod judge;
mod navigator;
mod page;
mod planner;
mod repair;
mod split;
mod talk;
mod workbench;

pub use assignment::{hand_over, is_grammars};
pub use effect::only_moves;
pub use navigator::verdict_of_no_effect;
pub use page::{block, conceal, describe};
pub use planner::{Directions, run};
pub use talk::{Failure, Job, Talk};
pub use workbench::{Acted, Checked, Workbench};
