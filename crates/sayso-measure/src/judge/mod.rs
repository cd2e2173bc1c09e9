//! Measures a judge. A [`Trial`] puts labelled [`Cases`] to it in several forms, and a [`Measurement`] sums up.

mod bias;
mod cases;
mod forms;
mod measurement;
mod report;
mod trial;

pub use cases::{Cases, STARTER};
pub use measurement::Measurement;
pub use trial::Trial;
