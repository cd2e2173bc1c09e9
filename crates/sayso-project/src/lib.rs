//! A [`Project`]: its `sayso.toml`, its variables, its [`Baseline`], its [`Measurements`] of judges, its [`Reviews`],
//! and the [`App`] that it may start.
//!
//! This crate is internal to sayso and has no stable interface.

mod app;
mod baseline;
mod config;
mod document;
mod dotenv;
mod judges;
mod project;
mod reviews;
mod values;

pub use app::{App, answers};
pub use baseline::{Baseline, Entry, today};
pub use config::{AppTable, Config, RunTable};
pub use document::Document;
pub use judges::{JudgeTable, Measurements, Record, Threshold};
pub use project::{FILE_NAME, Project};
pub use reviews::{Reviews, Statement};
pub use values::{Keep, Workers, web_address};
