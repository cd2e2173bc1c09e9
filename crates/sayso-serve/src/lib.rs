//! The [`Server`] behind `sayso report --serve`. It shows the HTML report with the scripts of `page/` added, follows and
//! starts runs, and saves a person's decisions in the project's files.
//!
//! Whatever can be decided on has an id, which is a digest of all that the person is shown and of the file that would
//! change. A request names only such an id, so it cannot reach a path, nor anything that has changed since.
//!
//! This crate is internal to sayso and has no stable interface. Neither have its routes.

mod desk;
mod findings;
mod guard;
mod plans;
mod rerun;
mod rules;
mod server;
mod setting;
mod shown;
mod wordings;

use std::path::Path;

use sayso_core::evidence::digest;
use sayso_report::BadInput;
use serde::Serialize;

pub use desk::Desk;
pub use server::Server;
pub use setting::Setting;

fn id_of(parts: impl Serialize) -> String {
    digest(serde_json::to_vec(&parts).unwrap_or_default())
}

/// Stands for a file's content, or for its absence.
fn state_of(path: &Path) -> Option<String> {
    std::fs::read(path).ok().map(digest)
}

/// A request that cannot be met, for which no file is at fault.
fn refusal(message: impl std::fmt::Display) -> Box<BadInput> {
    sayso_suite::bad_file(Path::new(""), None, message)
}

fn changed() -> Box<BadInput> {
    refusal("nothing was saved, as this has changed since it was shown\nread it again, and decide on what it says now")
}
