//! The Common Test Report Format. Its viewers take a run with no `failed` test for a good one, so an inconclusive
//! scenario is `failed` too, and `rawStatus` has the verdict.

use sayso_core::outcome::{Attempt, Cause, Status, Verdict, WaiverKind};
use sayso_core::run::Run;
use serde_json::{Map, Value, json};

use super::{Case, Mark};
use crate::{grounds, wording};

pub(crate) fn document(run: &Run) -> Value {
    let (files, about) = (super::files(run), &run.about);
    let cases = || files.iter().flatten();
    let count = |wanted| cases().filter(|case| status(case.mark) == wanted).count();
    let document = json!({
        "reportFormat": "CTRF",
        "specVersion": "0.0.0",
        "generatedBy": "sayso",
        "timestamp": wording::timestamp(about.started_ms),
        "results": {
            "tool": { "name": "sayso", "version": Some(&about.sayso).filter(|version| !version.is_empty()) },
            "summary": {
                "tests": cases().count(),
                "passed": count("passed"),
                "failed": count("failed"),
                "skipped": count("skipped"),
                "pending": count("pending"),
                "other": 0,
                "flaky": cases().filter(|case| is_flaky(case)).count(),
                "suites": files.len(),
                "start": about.started_ms,
                "stop": about.started_ms.saturating_add(run.duration_ms),
                "duration": run.duration_ms,
                "extra": { "sayso": { "verdict": run.verdict, "gate": run.gate, "summary": run.summary } },
            },
            "tests": cases().map(|case| test(case, run)).collect::<Vec<_>>(),
            "environment": {
                "appVersion": about.build,
                "commit": about.commit,
                "testEnvironment": about.environment,
                "shardId": about.shard.map(|shard| format!("{}/{}", shard.current, shard.total)),
            },
        },
    });
    super::trimmed(document, &["tests"])
}

fn status(mark: Mark) -> &'static str {
    match mark {
        Mark::Passed => "passed",
        Mark::Failed | Mark::Inconclusive => "failed",
        Mark::Waived(WaiverKind::Known) => "skipped",
        Mark::Waived(WaiverKind::Manual) => "pending",
    }
}

/// The format calls only a passed test flaky.
fn is_flaky(case: &Case) -> bool {
    case.scenario.flaky && case.mark == Mark::Passed
}

fn test(case: &Case, run: &Run) -> Value {
    let scenario = &*case.scenario;
    let at_fault = scenario.cause.as_ref().filter(|cause| !cause.sentence.is_empty());
    let attempt = |(number, Attempt { verdict, cause, duration_ms }): (usize, &Attempt)| {
        json!({
            "attempt": number,
            "status": "failed",
            "duration": duration_ms,
            "message": wording::finding(*verdict, cause),
            "trace": grounds::diagnostic(scenario, *verdict, cause).render(false),
            "attachments": attachments(cause),
        })
    };
    let steps = scenario.sentences.iter().map(|sentence| {
        let status = match sentence.status {
            Status::Pass => "passed",
            Status::Fail | Status::Inconclusive => "failed",
            Status::NotRun => "skipped",
            Status::Note => "other",
        };
        json!({ "name": wording::sentence(sentence), "status": status })
    });
    let parameters: Map<_, _> = scenario.example.iter().map(|(name, value)| (name.clone(), json!(value))).collect();
    json!({
        "name": case.title,
        "testId": Some(&scenario.key).filter(|key| !key.is_empty()),
        "status": status(case.mark),
        "rawStatus": match scenario.verdict {
            _ if scenario.not_run => "not_run",
            Verdict::Pass if scenario.flaky => "flaky",
            verdict => wording::verdict(verdict),
        },
        "duration": scenario.duration_ms,
        "start": scenario.started_ms,
        "stop": scenario.started_ms.map(|start| start.saturating_add(scenario.duration_ms)),
        "suite": ([&scenario.file, &scenario.feature].into_iter().filter(|name| !name.is_empty()).collect::<Vec<_>>()),
        "filePath": (scenario.line > 0).then_some(&scenario.file),
        "line": Some(at_fault.map_or(scenario.line, |cause| cause.line)).filter(|line| *line > 0),
        "message": case.message(),
        "trace": grounds::text(scenario),
        "snippet": at_fault.map(|cause| &cause.sentence),
        "tags": case.tags(),
        "labels": scenario.id.as_ref().map(|id| json!({ "id": id })),
        "type": "e2e",
        "browser": run.about.browser,
        "device": run.about.emulation,
        "parameters": (!parameters.is_empty()).then_some(parameters),
        "retries": scenario.attempts.len(),
        "retryAttempts": (1..).zip(&scenario.attempts).map(attempt).collect::<Vec<_>>(),
        "flaky": is_flaky(case),
        "attachments": scenario.cause.as_ref().map(attachments),
        "steps": steps.collect::<Vec<_>>(),
    })
}

fn attachments(cause: &Cause) -> Vec<Value> {
    let attachment = |path| json!({ "name": "screenshot", "contentType": "image/png", "path": path });
    cause.screenshot.iter().map(|path| attachment(path.to_string_lossy())).collect()
}
