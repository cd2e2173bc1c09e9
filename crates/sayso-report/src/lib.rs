//! Turns a run into output: progress and a report for the terminal as it goes, and files when it has ended. It reads,
//! merges and compares saved runs, and prints audits and the review of specs that are not run.
//!
//! This crate is internal to sayso and has no stable interface.

pub mod audit;
mod bad_input;
mod causes;
mod clean;
mod closing;
mod compare;
mod diagnostic;
mod export;
mod format;
mod grounds;
pub mod html;
mod images;
pub mod journal;
mod json;
mod load;
mod merge;
mod progress;
mod review;
mod save;
mod terminal;
mod testimony;
pub mod trace;
mod wording;

use std::io;

use sayso_core::outcome::Event;

pub use crate::bad_input::BadInput;
pub use crate::causes::{CauseGroup, causes};
pub use crate::clean::printable;
pub use crate::compare::Comparison;
pub use crate::export::github::annotations;
pub use crate::export::summary::job_summary;
pub use crate::format::Format;
pub use crate::images::{Pictures, copy_recordings};
pub use crate::json::{Json, document as json_document};
pub use crate::load::{find, folder_of, load, load_with_pictures_in};
pub use crate::merge::merge;
pub use crate::progress::Progress;
pub use crate::review::{ReviewStyle, write_review_json};
pub use crate::save::{clear, save, save_beside};
pub use crate::terminal::Terminal;

/// One form of output. It is given every event of a run, in order.
pub trait Reporter {
    fn event(&mut self, event: &Event) -> io::Result<()>;
}
