//! Groups the scenarios that went wrong for one reason, so that a broken sign-in reads as one finding and not as 200.
//!
//! A message alone is seldom enough: "the page contradicts this sentence" says nothing of what is wrong. Scenarios
//! share a group only if they share a [`Clue`].

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};

use sayso_core::outcome::{Cause, Incident, ScenarioOutcome, Status, StepOutcome, Verdict};
use sayso_core::run::Run;
use sayso_core::step;

/// Scenarios with one cause and one verdict.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CauseGroup {
    /// The cause in a line. It holds text of the spec and the page.
    pub title: String,
    pub verdict: Verdict,
    /// Positions in [`Run::scenarios`], in order. There is at least one.
    pub members: Vec<usize>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
enum Clue<'a> {
    /// The server's error in answer to the actions that led to the fault.
    Endpoint(String),
    /// A message that names its subject, such as a missing control or a fixture.
    Message(&'a str),
    /// A check of something named, with what it found.
    Finding { message: &'a str, expected: &'a str, observed: Option<&'a str> },
    /// A sentence that scenarios share, such as one of a Background.
    Place { file: &'a str, line: u32, cell: Option<&'a str>, message: &'a str, step: &'a str },
}

/// Every scenario that was started and did not pass, waived or not, in exactly one group. The largest comes first.
pub fn causes(run: &Run) -> Vec<CauseGroup> {
    // An endpoint that is also broken in a scenario that passes explains nothing.
    let passed = run.scenarios.iter().filter(|scenario| scenario.verdict == Verdict::Pass);
    let harmless: HashSet<String> = passed.flat_map(steps).flat_map(server_errors).collect();
    let (mut groups, mut known) = (Vec::<CauseGroup>::new(), HashMap::new());
    for (position, scenario) in run.scenarios.iter().enumerate() {
        if scenario.verdict == Verdict::Pass || scenario.not_run {
            continue;
        }
        let endpoint = lead_up(scenario).flat_map(server_errors).find(|error| !harmless.contains(error));
        let clues = match (&endpoint, &scenario.cause) {
            (Some(error), _) => vec![Clue::Endpoint(error.clone())],
            (None, Some(cause)) => clues(scenario, cause),
            (None, None) => Vec::new(),
        };
        let keys: Vec<_> = clues.into_iter().map(|clue| (scenario.verdict == Verdict::Fail, clue)).collect();
        let group = keys.iter().find_map(|key| known.get(key).copied()).unwrap_or_else(|| {
            let title = endpoint.or(scenario.cause.as_ref().map(headline)).unwrap_or("no cause is given".into());
            groups.push(CauseGroup { title, verdict: scenario.verdict, members: Vec::new() });
            groups.len() - 1
        });
        groups[group].members.push(position);
        for key in keys {
            known.entry(key).or_insert(group);
        }
    }
    groups.sort_by_key(|group| (Reverse(group.members.len()), group.verdict != Verdict::Fail));
    groups
}

/// A cause in a line: its message, with what was compared or else with the sentence, where the message is general.
pub(crate) fn headline(cause: &Cause) -> String {
    let message = &cause.message;
    match (&cause.expected, &cause.observed) {
        (Some(expected), Some(observed)) => format!("{message}: expected {expected}, observed {observed}"),
        _ if message.contains('"') || cause.sentence.is_empty() => message.clone(),
        _ => format!("{message}: {}", cause.sentence),
    }
}

fn clues<'a>(scenario: &'a ScenarioOutcome, cause: &'a Cause) -> Vec<Clue<'a>> {
    // What the page has instead of a missing control differs from scenario to scenario.
    let message = cause.message.split(", only ").next().unwrap_or_default();
    let is_outside = cause.sentence.is_empty();
    let never_began = is_outside && steps(scenario).next().is_none();
    let is_named = message.contains('"') || (message.contains('`') && scenario.verdict != Verdict::Fail);
    let content = match cause.expected.as_deref() {
        Some(expected) => {
            expected.contains('"').then_some(Clue::Finding { message, expected, observed: cause.observed.as_deref() })
        }
        None => (is_named || never_began).then_some(Clue::Message(message)),
    };
    let step = cause.step.as_deref().unwrap_or(&cause.sentence);
    let place = Clue::Place { file: &scenario.file, line: cause.line, cell: cause.cell.as_deref(), message, step };
    content.into_iter().chain((!is_outside).then_some(place)).collect()
}

/// The steps that were carried out or tried.
fn steps(scenario: &ScenarioOutcome) -> impl DoubleEndedIterator<Item = &StepOutcome> {
    let all = scenario.sentences.iter().flat_map(|sentence| &sentence.steps);
    all.filter(|step| !matches!(step.status, Status::NotRun | Status::Note))
}

/// The last checks and the actions before them, latest first. An earlier check that held clears what came before it.
fn lead_up(scenario: &ScenarioOutcome) -> impl Iterator<Item = &StepOutcome> {
    let mut has_acted = false;
    steps(scenario).rev().take_while(move |outcome| {
        let is_check = step::parse(&outcome.step).is_ok_and(|step| step.is_check());
        has_acted |= !is_check;
        !(is_check && has_acted)
    })
}

fn server_errors(step: &StepOutcome) -> impl Iterator<Item = String> {
    step.incidents.iter().filter_map(|incident| match incident {
        Incident::ServerError { method, url, status } => Some(format!("HTTP {status} from {method} {}", endpoint(url))),
        Incident::Exception { .. } | Incident::NoAnswer { .. } => None,
    })
}

/// An address without its query, and with `*` for what looks like the id of a record.
fn endpoint(url: &str) -> String {
    let is_id = |part: &str| {
        let is_hex = part.len() >= 8 && part.chars().all(|c| c.is_ascii_hexdigit() || c == '-');
        !part.is_empty() && (is_hex || part.chars().all(|c| c.is_ascii_digit()))
    };
    let parts = url.split(['?', '#']).next().unwrap_or_default().split('/');
    parts.map(|part| if is_id(part) { "*" } else { part }).collect::<Vec<_>>().join("/")
}
