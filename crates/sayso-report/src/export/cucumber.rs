//! Cucumber's classic JSON, in the dialect of Cucumber-JVM: a feature for each file, and a step for each sentence.
//!
//! A scenario has no status of its own there. Importers work it out from the steps, so a scenario that did not pass
//! always has a step that says so. Test managers keep their own list of known defects, so a known failure is failed.

use std::fs;
use std::path::Path;

use base64::Engine;
use sayso_core::outcome::{SentenceOutcome, Status, Verdict};
use sayso_core::run::Run;
use serde_json::{Value, json};

use super::{Case, Mark};
use crate::{grounds, wording};

/// Pictures are part of the file, and importers limit its size.
const PICTURE_BYTES: usize = 20 << 20;

/// `folder` is where the run's pictures are.
pub(crate) fn document(run: &Run, folder: &Path) -> Value {
    let mut room = PICTURE_BYTES;
    let mut picture = |case: &Case| {
        let bytes = fs::read(folder.join(case.scenario.cause.as_ref()?.screenshot.as_ref()?)).ok()?;
        let data = base64::engine::general_purpose::STANDARD.encode(bytes);
        room = room.checked_sub(data.len())?;
        Some(json!([{ "mime_type": "image/png", "name": "screenshot", "data": data }]))
    };
    let features = super::files(run).into_iter().map(|cases| {
        let (file, feature) = (&cases[0].scenario.file, &cases[0].scenario.feature);
        json!({
            "uri": file,
            "id": slug(file),
            "keyword": "Feature",
            "name": if feature.is_empty() { file } else { feature },
            "description": "",
            "line": 1,
            "elements": cases.iter().map(|case| element(case, picture(case))).collect::<Vec<_>>(),
        })
    });
    super::trimmed(features.collect(), &["steps", "cells"])
}

fn slug(name: &str) -> String {
    name.to_lowercase().replace(|c: char| c.is_whitespace() || c == ';', "-")
}

fn element(case: &Case, picture: Option<Value>) -> Value {
    let scenario = &*case.scenario;
    let is_fault = |sentence: &SentenceOutcome| matches!(sentence.status, Status::Fail | Status::Inconclusive);
    let mut steps: Vec<Value> = scenario.sentences.iter().map(step).collect();
    if scenario.verdict != Verdict::Pass || case.mark != Mark::Passed {
        let at = scenario.sentences.iter().rposition(is_fault).unwrap_or_else(|| {
            // It goes where the scenario stopped: before the sentences that were not run.
            let at = scenario.sentences.iter().rposition(|one| one.status != Status::NotRun).map_or(0, |at| at + 1);
            steps.insert(at, json!({ "keyword": "* ", "name": case.message(), "line": scenario.line.max(1) }));
            at
        });
        let result = &mut steps[at]["result"];
        if result["status"] != "undefined" || scenario.verdict == Verdict::Fail {
            result["status"] = json!(if scenario.verdict == Verdict::Inconclusive { "pending" } else { "failed" });
        }
        result["error_message"] = json!(grounds::text(scenario).or(case.message()));
        steps[at]["embeddings"] = json!(picture);
    }
    let mut tags = case.tags();
    tags.splice(0..0, scenario.id.as_deref().filter(|id| !scenario.tags.iter().any(|tag| tag == id)));
    let tag = |name: &&str| json!({ "name": format!("@{}", name.replace(char::is_whitespace, "_")) });
    json!({
        "id": format!("{};{}", slug(&scenario.file), slug(&case.title)),
        "type": "scenario",
        "keyword": if scenario.example.is_empty() { "Scenario" } else { "Scenario Outline" },
        "name": case.title,
        "description": case.message().unwrap_or_default(),
        "line": scenario.line.max(1),
        "start_timestamp": scenario.started_ms.and_then(wording::timestamp),
        "tags": tags.iter().map(tag).collect::<Vec<_>>(),
        "steps": steps,
    })
}

fn step(sentence: &SentenceOutcome) -> Value {
    let status = match sentence.status {
        // Any other status for an aside would keep its scenario from passing.
        Status::Pass | Status::Note => "passed",
        Status::Fail => "failed",
        Status::Inconclusive if sentence.steps.is_empty() => "undefined",
        Status::Inconclusive => "pending",
        Status::NotRun => "skipped",
    };
    let ms = sentence.steps.iter().filter_map(|step| step.duration_ms).fold(0, u64::saturating_add);
    json!({
        "keyword": format!("{} ", if sentence.lead.is_empty() { "*" } else { &sentence.lead }),
        "name": sentence.text,
        "line": sentence.line,
        "rows": sentence.table.iter().map(|cells| json!({ "cells": cells })).collect::<Vec<_>>(),
        "doc_string": sentence.block.as_ref().map(|text| json!({ "value": text, "line": sentence.line.saturating_add(1) })),
        "match": {},
        "result": { "status": status, "duration": ms.saturating_mul(1_000_000) },
    })
}
