//! The words that the reports share for a scenario, its cause and its entry in the baseline. Nothing here is cleaned
//! or escaped: each report does that in its own way.

use sayso_core::outcome::{Cause, ScenarioOutcome, SentenceOutcome, Standing, Verdict, Waiver, WaiverKind};
use sayso_core::run::{About, Run, Summary};
use sayso_core::trace::Basis;

use crate::{clean, terminal};

/// As much of a value as fits a line.
pub(crate) const VALUE_LENGTH: usize = 160;

pub(crate) fn verdict(verdict: Verdict) -> &'static str {
    terminal::verdict(verdict).0
}

/// The case id and the name.
fn name(scenario: &ScenarioOutcome) -> String {
    match scenario.id.as_ref().filter(|id| **id != scenario.name) {
        Some(id) => format!("{id} {}", scenario.name),
        None => scenario.name.clone(),
    }
}

/// The [`name`], with the values that tell a row of an outline from the others.
pub(crate) fn title(scenario: &ScenarioOutcome) -> String {
    let value = |(name, value): &(String, String)| format!("{name}: {}", clean::shortened(value, 40));
    let values: Vec<String> = scenario.example.iter().map(value).collect();
    if values.is_empty() { name(scenario) } else { format!("{} ({})", name(scenario), values.join(", ")) }
}

/// The file and the line, or the file, the sheet and the row's first cell.
pub(crate) fn location(scenario: &ScenarioOutcome) -> String {
    let sheet = scenario.sentences.last().and_then(|sentence| sentence.cell.as_ref()?.rsplit_once('!'));
    let sheet = sheet.map(|(sheet, _)| format!("{sheet}!A")).unwrap_or_default();
    format!("{}:{sheet}{}", scenario.file, scenario.line)
}

pub(crate) fn sentence(sentence: &SentenceOutcome) -> String {
    format!("{} {}", sentence.lead, sentence.text).trim_start().to_owned()
}

/// A cause in a line: its message and, where that is general, what was compared or else the sentence.
pub(crate) fn headline(cause: &Cause) -> String {
    let (message, short) = (&cause.message, |text| clean::shortened(text, VALUE_LENGTH));
    match (&cause.expected, &cause.observed) {
        (Some(expected), Some(observed)) => {
            format!("{message}: expected {}, observed {}", short(expected), short(observed))
        }
        _ if message.contains('"') || message.contains(&cause.sentence) => message.clone(),
        _ => format!("{message}: {}", short(&cause.sentence)),
    }
}

/// The [`headline`] of a scenario that did not pass.
pub(crate) fn reason(scenario: &ScenarioOutcome) -> String {
    scenario.cause.as_ref().map_or_else(|| "no cause is given".to_owned(), headline)
}

/// The [`headline`] after the verdict and the place.
pub(crate) fn finding(outcome: Verdict, cause: &Cause) -> String {
    let place =
        (!cause.sentence.is_empty()).then(|| format!(", {}", terminal::place(cause.line, cause.cell.as_deref())));
    format!("{}{}: {}", verdict(outcome), place.unwrap_or_default(), headline(cause))
}

pub(crate) fn waiver(Waiver { kind, reason, expires, standing }: &Waiver) -> String {
    let kind = match kind {
        WaiverKind::Known => "known failure",
        WaiverKind::Manual => "manual case",
    };
    match standing {
        Standing::Applies => format!("{kind} until {expires}: {reason}"),
        Standing::Expired => format!("the entry as a {kind} expired after {expires}: {reason}"),
        Standing::Differs => format!("this is not the {kind} that is listed: {reason}"),
        Standing::Fixed => format!("it passes, so its entry as a {kind} can go: {reason}"),
    }
}

/// The rules of a scenario that do not bind the app.
pub(crate) fn proposals(scenario: &ScenarioOutcome) -> impl Iterator<Item = String> {
    scenario.rules.iter().filter(|rule| !rule.is_binding()).map(|Basis { id, text, status, stale }| match stale {
        true => format!("{id} is stale, as its requirement has changed or gone: {text}"),
        false => format!("{id} is {status}: {text}"),
    })
}

/// How many scenarios ended in each way.
pub(crate) fn counts(run: &Run) -> String {
    let Summary { passed, failed, inconclusive, judged, flaky, not_run, .. } = run.summary;
    let manual = run.scenarios.iter().filter(|scenario| scenario.not_run && scenario.is_waived()).count();
    let some = |count: usize, what: &str| if count > 0 { format!(", {count} {what}") } else { String::new() };
    let passes = some(judged, "of them judged") + &some(flaky, "of them flaky");
    let left = some(manual, "manual") + &some(not_run.saturating_sub(manual), "not run");
    format!("{passed} passed{passes}, {failed} failed, {} inconclusive{left}", inconclusive.saturating_sub(not_run))
}

/// Why the gate may differ from the verdict; nothing where it cannot.
pub(crate) fn gate(run: &Run) -> Option<String> {
    let Summary { waived, flaky, proposed, .. } = run.summary;
    let reasons = [
        (waived > 0).then(|| format!("not counting {} that the baseline excuses", count(waived, "scenario"))),
        (proposed > 0).then(|| format!("{} of a proposed or stale rule, as inconclusive", count(proposed, "failure"))),
        (flaky > 0 && run.about.fail_on_flaky).then(|| "a flaky scenario counts as a failure".to_owned()),
        (run.scenarios.is_empty() && run.gate != run.verdict).then(|| "no scenario falls to this shard".to_owned()),
    ];
    Some(reasons.into_iter().flatten().collect::<Vec<_>>().join("; ")).filter(|reasons| !reasons.is_empty())
}

/// What shuts the gate outside any scenario.
pub(crate) fn problems(run: &Run) -> Vec<String> {
    let is_unexplained = run.scenarios.is_empty() && run.about.problems.is_empty() && run.gate != Verdict::Pass;
    if is_unexplained { vec!["the run has no scenario".to_owned()] } else { run.about.problems.clone() }
}

/// Each reason for which scenarios that the baseline does not excuse were never started, with their number.
pub(crate) fn not_run(run: &Run) -> Vec<String> {
    by_reason(run.scenarios.iter().filter(|scenario| scenario.not_run && !scenario.is_waived()).map(reason))
}

/// Each of the scenarios' reasons once, after the number of those that have it.
pub(crate) fn by_reason(all: impl Iterator<Item = String>) -> Vec<String> {
    let mut reasons: Vec<(String, usize)> = Vec::new();
    for reason in all {
        match reasons.iter_mut().find(|(known, _)| *known == reason) {
            Some((_, number)) => *number += 1,
            None => reasons.push((reason, 1)),
        }
    }
    reasons.into_iter().map(|(reason, number)| format!("{}: {reason}", count(number, "scenario"))).collect()
}

/// The entries of the baseline that need attention, each with its scenario.
pub(crate) fn stale_waivers(run: &Run) -> impl Iterator<Item = (&ScenarioOutcome, String)> {
    let stale = run.scenarios.iter().filter(|scenario| !scenario.is_waived());
    stale.filter_map(|scenario| Some((scenario, waiver(scenario.waiver.as_ref()?))))
}

/// What was tested and where, as far as the run says.
pub(crate) fn facts(about: &About) -> Vec<(&'static str, String)> {
    let facts = [
        ("url", Some(about.url.clone())),
        ("environment", about.environment.clone()),
        ("build", about.build.clone()),
        ("commit", about.commit.clone()),
        ("browser", about.browser.clone()),
        ("emulation", about.emulation.clone()),
        ("shard", about.shard.map(|shard| format!("{}/{}", shard.current, shard.total))),
        ("filters", Some(about.filters.join(" "))),
    ];
    facts.into_iter().filter_map(|(name, value)| Some((name, value.filter(|value| !value.is_empty())?))).collect()
}

pub(crate) fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// A moment in UTC, such as `2027-03-31T09:30:00.000Z`; nothing for a run that does not know when it started.
pub(crate) fn timestamp(ms: u64) -> Option<String> {
    let moment = jiff::Timestamp::from_millisecond(i64::try_from(ms).ok().filter(|ms| *ms > 0)?).ok()?;
    Some(format!("{moment:.3}"))
}

pub(crate) fn duration(ms: u64) -> String {
    match ms {
        ..1000 => format!("{ms} ms"),
        1000..60_000 => format!("{}.{} s", ms / 1000, ms % 1000 / 100),
        _ => format!("{} min {} s", ms / 60_000, ms % 60_000 / 1000),
    }
}
