//! Finds out whether a scenario that passes can fail, by making the app go wrong inside the browser.
//!
//! [`audit`] runs the scenario as it is. If that passes, a second run is a survey, which aims faults at what the
//! scenario does and sees. Each fault that the survey cannot settle gets a run of its own.
//!
//! This crate is internal to sayso and has no stable interface.

mod aim;
mod campaign;
mod fault;
mod rerun;
mod sample;
mod suggestion;
mod survey;
mod walk;

use std::path::Path;
use std::time::Instant;

use sayso_browser::Browser;
use sayso_core::audit::Audit;
use sayso_core::outcome::{Event, ScenarioOutcome, Verdict};
use sayso_core::script::Script;
use sayso_runner::Settings;

use crate::campaign::Campaign;
use crate::walk::Walk;

/// How far the audit of one scenario goes.
#[derive(Clone, Copy, Debug)]
pub struct Limits<'a> {
    /// How many faults are aimed at actions and their effects. Those aimed at checks come on top.
    pub faults: usize,
    /// No further run starts after it.
    pub deadline: Option<Instant>,
    /// Where pictures of survivors go.
    pub folder: &'a Path,
}

/// The outcome of the scenario on the sound app, with its audit.
pub async fn audit(
    browser: &mut Browser,
    script: &Script,
    settings: &Settings,
    limits: Limits<'_>,
    emit: &mut dyn FnMut(Event),
) -> ScenarioOutcome {
    let (mut outcome, moments) = match Walk::begin(browser, script, settings, emit).await {
        Ok(walk) => walk.finish(emit).await,
        Err(outcome) => (*outcome, Vec::new()),
    };
    let skipped = |why: &str| Audit { skipped: Some(why.into()), ..Audit::default() };
    outcome.audit = Some(match outcome.verdict {
        Verdict::Pass => Campaign::new(browser, script, settings, limits).wage(&moments).await.unwrap_or_else(skipped),
        _ => skipped("it does not pass"),
    });
    outcome
}
