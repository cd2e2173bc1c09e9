//! What models and coding agents propose. It goes into a [`Draft`] of the plan, and must pass the validation of
//! every author and, as nobody has read it yet, some stricter rules.

mod claims;
mod draft;
mod faithful;
mod restraint;
mod template;

use sayso_core::scenario::Span;
use sayso_core::script::Open;

pub use claims::{check_aside, data_in, is_about_arrival, makes_claim, unchecked_claim};
pub(crate) use claims::{is_name, is_plain_aside};
pub use draft::Draft;

pub use crate::strength::is_kept;
pub use crate::validate::coverage::{uncited, unused, uses};

fn refuse<T>(words: Span, reason: impl Into<String>, help: &str) -> Result<T, Open> {
    Err(Open { words, reason: reason.into(), help: help.to_owned() })
}
