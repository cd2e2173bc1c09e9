//! The numbers of an audit. The score is the share of the injected faults that made their scenario fail.

use std::collections::BTreeMap;

use sayso_core::audit::{Fate, FaultKind, Injection};
use sayso_core::outcome::{ScenarioOutcome, Verdict};
use sayso_core::run::Run;
use serde::Serialize;

use super::{faults, skipped};

/// What became of some faults that fired.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Counts {
    pub injected: usize,
    pub caught: usize,
    pub undecided: usize,
    pub survived: usize,
    /// Caught over injected; none when nothing was injected.
    pub score: Option<f64>,
}

impl Counts {
    pub(super) fn of<'a>(faults: impl IntoIterator<Item = &'a Injection>) -> Self {
        faults.into_iter().fold(Self::default(), Self::with)
    }

    fn with(mut self, fault: &Injection) -> Self {
        self.injected += 1;
        *match fault.fate {
            Fate::Caught => &mut self.caught,
            Fate::Undecided => &mut self.undecided,
            Fate::Survived => &mut self.survived,
        } += 1;
        Self { score: Some(self.caught as f64 / self.injected as f64), ..self }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Totals {
    #[serde(flatten)]
    pub faults: Counts,
    pub misfired: usize,
    pub untried: usize,
    /// How many scenarios have no part in the score.
    pub skipped: usize,
    pub weaknesses: usize,
    pub kinds: BTreeMap<FaultKind, Counts>,
    /// A scenario that passes, or may pass, was skipped.
    #[serde(skip)]
    has_gaps: bool,
}

impl Totals {
    pub fn of(run: &Run) -> Self {
        let audits = || run.scenarios.iter().filter_map(|scenario| scenario.audit.as_ref());
        let may_pass = |one: &&ScenarioOutcome| one.verdict == Verdict::Pass || one.not_run && !one.is_waived();
        let mut kinds = BTreeMap::<_, Counts>::new();
        for fault in audits().flat_map(faults) {
            let counts = kinds.entry(fault.kind).or_default();
            *counts = counts.with(fault);
        }
        Self {
            faults: Counts::of(audits().flat_map(faults)),
            misfired: audits().map(|audit| audit.misfired).fold(0, usize::saturating_add),
            untried: audits().map(|audit| audit.untried).fold(0, usize::saturating_add),
            skipped: run.scenarios.iter().filter_map(skipped).count(),
            weaknesses: audits().map(|audit| audit.weaknesses.len()).sum(),
            kinds,
            has_gaps: run.scenarios.iter().filter(may_pass).any(|scenario| skipped(scenario).is_some()),
        }
    }

    /// Whether the score is at least this, from 0 to 1. The faults that are left untried are those that were not caught
    /// at once, so a part of an audit is no sample of the whole.
    pub fn gate(&self, min_score: f64) -> Verdict {
        // A minimum that was given in percent has been divided, and may be off in its last bit.
        let reaches = |faults: usize| self.faults.caught as f64 / faults as f64 >= min_score - f64::EPSILON;
        match self.faults.injected {
            0 => Verdict::Inconclusive,
            injected if !reaches(injected) => Verdict::Fail,
            injected if !reaches(injected.saturating_add(self.untried)) || self.has_gaps => Verdict::Inconclusive,
            _ => Verdict::Pass,
        }
    }
}
