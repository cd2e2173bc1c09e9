//! Turns the events of a run into output: a report for the terminal, a JSON document, and progress. It also
//! prints the review of specs that are not run.
//!
//! This crate is internal to sayso and has no stable interface.

mod bad_input;
mod causes;
mod clean;
mod diagnostic;
mod format;
pub mod html;
mod images;
mod json;
mod load;
mod progress;
mod review;
mod save;
mod terminal;

use std::io;

use sayso_core::outcome::Event;

pub use crate::bad_input::BadInput;
pub use crate::causes::{CauseGroup, causes};
pub use crate::format::Format;
pub use crate::json::Json;
pub use crate::load::load;
pub use crate::progress::Progress;
pub use crate::review::{ReviewStyle, write_review_json};
pub use crate::save::save;
pub use crate::terminal::Terminal;

/// One form of output. It is given every event of a run, in order.
pub trait Reporter {
    fn event(&mut self, event: &Event) -> io::Result<()>;
}
