//! Scores saved runs. [`Outcomes`] say how scenarios should end, and a [`Score`] how far the verdicts agree.

mod figures;
mod outcomes;
mod place;

pub use figures::Score;
pub use outcomes::Outcomes;
