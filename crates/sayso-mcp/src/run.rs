//! The tool `run`: every case of some specs, with no model.

use sayso_core::driver::Sessions;
use sayso_core::outcome::Verdict;
use sayso_core::script::Script;
use sayso_draft::Trace;
use sayso_runner::{Settings, Trial};
use sayso_suite::{Reproduction, Spec};

use crate::draft;
use crate::error::ToolError;
use crate::finding::{self, Fault};
use crate::results::{Report, Summary};
use crate::server::Caller;
use crate::veil::Veil;

/// Clients cut long results short.
const MAX_FINDINGS: usize = 20;

pub(crate) async fn run(
    sessions: &mut impl Sessions,
    specs: &[Spec],
    trace: &Trace,
    settings: &Settings,
    flags: &Reproduction,
    caller: &mut Caller,
) -> Result<Report, ToolError> {
    let scripts: Vec<Script> =
        specs.iter().flat_map(Spec::scripts).filter(|script| !trace.rejects(&script.tags)).collect();
    let (mut traced, mut seen) = (Vec::new(), settings.secrets.clone());
    let (total, mut summary, mut verdicts, mut findings) = (scripts.len(), Summary::default(), Vec::new(), Vec::new());
    for script in scripts {
        let (mut outcome, fault, veil) = match Trial::open(sessions, script, settings).await {
            Ok(mut trial) => {
                let proceeded = caller.unless_gone(trial.proceed(&mut drop)).await;
                let ended = match proceeded {
                    Ok(()) => Ok((trial.outcome().await, Fault::of(&trial), Veil::over(&trial))),
                    Err(cancelled) => Err(cancelled),
                };
                trial.close().await;
                ended?
            }
            Err(outcome) => (*outcome, Fault::Breakdown, Veil::new(&settings.secrets)),
        };
        trace.mark(&mut outcome);
        summary.proposed += usize::from(outcome.verdict != Verdict::Inconclusive && outcome.is_proposed());
        match outcome.verdict {
            Verdict::Pass => {
                summary.passed += 1;
                summary.unreviewed += usize::from(outcome.sentences.iter().any(|sentence| sentence.unreviewed));
                summary.judged += usize::from(outcome.is_judged());
            }
            Verdict::Fail => summary.failed += 1,
            Verdict::Inconclusive => summary.inconclusive += 1,
        }
        let command = finding::command(&outcome, settings, flags, &veil);
        findings.extend(finding::of(&outcome, fault, Some(command), &veil));
        verdicts.push(outcome.verdict);
        caller.report_progress(verdicts.len(), total);
        if !outcome.rules.is_empty() {
            seen.extend_from_slice(veil.secrets());
            traced.push(outcome);
        }
    }
    findings.sort_by_key(|finding| finding.verdict != Verdict::Fail);
    let omitted = findings.len().saturating_sub(MAX_FINDINGS);
    findings.truncate(MAX_FINDINGS);
    let trace = draft::lines(trace, &traced, &Veil::new(&seen));
    Ok(Report { verdict: sayso_core::run::overall(verdicts), summary, findings, omitted, trace })
}
