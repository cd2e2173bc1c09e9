//! Runs scripts in a browser, decides whose fault a failure is, and emits events. The browser is behind a trait.
//!
//! This crate is internal to sayso and has no stable interface.

mod actions;
mod cast;
mod checks;
mod commands;
mod conclusion;
mod evidence;
mod fixtures;
mod freshness;
mod interrupt;
mod judges;
mod question;
mod recipes;
mod recording;
mod scenario;
mod search;
mod settings;
mod stage;
mod stop;
mod trail;
mod trial;
mod typing;
mod users;

use std::time::Instant;

pub use checks::holds_on_blank;
pub use interrupt::Interrupt;
pub use judges::{Judge, Judges, Merit, Objection};
pub use question::{LONGEST_EVIDENCE, Question, digest};
pub use recording::Recording;
use sayso_core::driver::Sessions;
use sayso_core::outcome::{Event, ScenarioOutcome};
use sayso_core::script::Script;
pub use scenario::{Place, Site};
pub use settings::Settings;
pub use stop::Grounds;
pub use trail::{Deed, Footprint, Moment};
pub use trial::{Trial, unstarted};

/// Runs a script in a fresh session.
pub async fn run_one(
    sessions: &mut impl Sessions,
    script: Script,
    settings: &Settings,
    emit: &mut dyn FnMut(Event),
) -> ScenarioOutcome {
    let mut trial = match Trial::open(sessions, script, settings).await {
        Ok(trial) => trial,
        Err(outcome) => return *outcome,
    };
    trial.proceed(emit).await;
    let outcome = trial.outcome().await;
    trial.close().await;
    outcome
}

pub fn milliseconds_since(start: Instant) -> u64 {
    u64::try_from(start.elapsed().as_millis()).unwrap_or(u64::MAX)
}
