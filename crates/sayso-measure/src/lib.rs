//! Compares answers with labels: those of a [`judge`] with labelled claims, and the verdicts of saved runs with known
//! outcomes ([`score`]).
//!
//! This crate is internal to sayso and has no stable interface.

pub mod judge;
pub mod score;
mod statistics;
mod table;
mod text;
