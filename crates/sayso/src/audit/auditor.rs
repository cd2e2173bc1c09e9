//! What the workers of an audit share: the time that is left, and what is weak in each plan.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::atomic::{AtomicU32, Ordering};
use std::time::{Duration, Instant};

use sayso_audit::Limits;
use sayso_core::audit::{Audit, Weakness};
use sayso_core::outcome::ScenarioOutcome;
use sayso_suite::Spec;

use crate::run::Round;

pub struct Auditor {
    /// None if no browser is to be used.
    faults: Option<usize>,
    deadline: Option<Instant>,
    folder: PathBuf,
    workers: u32,
    /// How many scenarios have not been started.
    waiting: AtomicU32,
    /// By the scenario's key.
    weaknesses: HashMap<String, Vec<Weakness>>,
}

impl Auditor {
    pub fn new(
        specs: &[Spec],
        round: &Round,
        faults: Option<usize>,
        budget: Option<Duration>,
        folder: PathBuf,
    ) -> Self {
        let cases =
            round.cases().map(|case| (case.key.clone(), sayso_suite::weaknesses(&specs[case.spec], case.scenario)));
        let (weaknesses, count): (HashMap<_, _>, _) =
            (cases.collect(), |count| u32::try_from(count).unwrap_or(u32::MAX));
        let (workers, waiting) = (count(round.workers()), count(weaknesses.len()).into());
        Self { faults, deadline: budget.map(|budget| Instant::now() + budget), folder, workers, waiting, weaknesses }
    }

    pub fn uses_browser(&self) -> bool {
        self.faults.is_some()
    }

    /// The limits of the next scenario, with its fair share of the time. Nothing if there is none left.
    pub fn take_turn(&self) -> Option<Limits<'_>> {
        let fewer = |waiting: u32| waiting.checked_sub(1);
        let waiting = self.waiting.fetch_update(Ordering::Relaxed, Ordering::Relaxed, fewer).unwrap_or_default();
        let (turns, now) = (waiting.div_ceil(self.workers.max(1)).max(1), Instant::now());
        let deadline = match self.deadline {
            Some(end) => Some(now + end.checked_duration_since(now)? / turns),
            None => None,
        };
        Some(Limits { faults: self.faults?, deadline, folder: &self.folder })
    }

    /// Adds the weaknesses of its plan.
    pub fn complete(&self, outcome: &mut ScenarioOutcome, hidden: impl Fn(&str) -> String) {
        let unstarted = || Audit { skipped: outcome.cause.as_ref().map(|it| it.message.clone()), ..Audit::default() };
        let mut audit = outcome.audit.take().unwrap_or_else(unstarted);
        audit.weaknesses = self.weaknesses.get(&outcome.key).cloned().unwrap_or_default();
        for Weakness { step, message, help, .. } in &mut audit.weaknesses {
            step.iter_mut().chain([message, help]).for_each(|text| *text = hidden(text));
        }
        outcome.audit = Some(audit);
    }
}
