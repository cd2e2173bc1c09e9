//! Retries. A scenario that passes on one is flaky, and a failure is never given up for an inconclusive.

use sayso_core::outcome::{Attempt, ScenarioOutcome, Verdict};

/// Whether another attempt could end otherwise. A sentence that is not understood stays so.
pub(crate) fn may_change(outcome: &ScenarioOutcome) -> bool {
    let is_open = outcome.cause.as_ref().is_some_and(|cause| cause.step.is_none() && !cause.sentence.is_empty());
    outcome.verdict != Verdict::Pass && !is_open && !outcome.not_run && !outcome.is_waived()
}

/// Makes one outcome of the attempts so far and the next.
pub(crate) fn combine(mut earlier: ScenarioOutcome, later: ScenarioOutcome) -> ScenarioOutcome {
    let mut attempts = std::mem::take(&mut earlier.attempts);
    let keeps_earlier = earlier.verdict == Verdict::Fail && later.verdict == Verdict::Inconclusive;
    let (kept, other) = if keeps_earlier { (earlier, later) } else { (later, earlier) };
    let ScenarioOutcome { verdict, cause, duration_ms, .. } = other;
    attempts.push(Attempt { verdict, cause: cause.unwrap_or_default(), duration_ms });
    ScenarioOutcome { flaky: kept.verdict == Verdict::Pass, attempts, ..kept }
}
