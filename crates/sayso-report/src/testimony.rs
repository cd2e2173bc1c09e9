//! The words for what people have said of a scenario. They always tell a person's word from a check.

use sayso_core::outcome::ScenarioOutcome;
use sayso_core::run::Run;
use sayso_core::testimony::{Bearing, ManualResult, Opinion, Said, Triage};

use crate::wording::{self, count};

/// A label and a text for each manual result, and for the votes.
pub(crate) fn lines(scenario: &ScenarioOutcome) -> impl Iterator<Item = (&'static str, String)> {
    let results = scenario.manual.iter().map(|result| ("by hand:", manual_result(result)));
    results.chain(scenario.triage.iter().map(|votes| ("triage:", triage(votes))))
}

fn said(said: Said) -> &'static str {
    match said {
        Said::Pass => "passed",
        Said::Fail => "failed",
        Said::Blocked => "blocked",
    }
}

fn manual_result(ManualResult { result, by, at_ms, note, standing }: &ManualResult) -> String {
    let day = wording::timestamp(*at_ms).and_then(|moment| Some(format!(" on {}", moment.split_once('T')?.0)));
    let standing = match standing {
        Bearing::Applies => "a person's word, not a check",
        Bearing::Stale => "stale: the scenario's words have changed",
        Bearing::OtherBuild => "does not count: it is for another build or environment",
        Bearing::Overruled => "does not count: a check has failed",
    };
    let note = if note.is_empty() { String::new() } else { format!(": {note}") };
    format!("{}, said {by}{} ({standing}){note}", said(*result), day.unwrap_or_default())
}

fn triage(triage: &Triage) -> String {
    let [ayes, noes] = [Opinion::Defect, Opinion::NoDefect].map(|opinion| triage.count(opinion));
    match triage.majority {
        Some(Opinion::Defect) => format!("a defect, by {} to {noes}", count(ayes, "vote")),
        Some(Opinion::NoDefect) => format!("no defect, by {} to {ayes}; the verdict stands", count(noes, "vote")),
        None if ayes > 0 => format!("undecided, with {} each", count(ayes, "vote")),
        None => "undecided: the votes were on another failure".to_owned(),
    }
}

/// How many scenarios people have passed, failed or found blocked, if any.
pub(crate) fn totals(run: &Run) -> Option<String> {
    let part = |result| {
        let number = run.scenarios.iter().filter(|scenario| scenario.by_hand() == Some(result)).count();
        (number > 0).then(|| format!("{number} {}", said(result)))
    };
    let parts: Vec<String> = [Said::Fail, Said::Blocked, Said::Pass].into_iter().filter_map(part).collect();
    (!parts.is_empty()).then(|| format!("{}, on people's word; neither verdict nor gate counts that", parts.join(", ")))
}
