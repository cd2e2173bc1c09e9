//! Groups the scenarios that went wrong for one reason, so that a broken sign-in reads as one finding and not as 200.
//!
//! A message alone is seldom enough: "the page contradicts this sentence" says nothing of what is wrong. Scenarios
//! share a group only if they share a [`Clue`].

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};

use sayso_core::outcome::{Cause, Incident, ScenarioOutcome, Status, StepOutcome, Verdict};
use sayso_core::run::Run;
use sayso_core::step;

use crate::wording;

/// Scenarios with one cause and one verdict.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CauseGroup {
    /// The cause in a line. It holds text of the spec and the page.
    pub title: String,
    pub verdict: Verdict,
    /// Positions in [`Run::scenarios`], in order. There is at least one.
    pub members: Vec<usize>,
}

#[derive(PartialEq, Eq, Hash)]
enum Clue {
    /// The server's error in answer to the actions that led to the fault.
    Endpoint(String),
    /// A message that names its subject, such as a missing control or a fixture.
    Message(String),
    /// A sentence that has no steps, wherever it stands.
    Unread { message: String, sentence: String },
    /// A check of something named, with what it found.
    Finding { message: String, expected: String, observed: Option<String> },
    /// A sentence that scenarios share, such as one of a Background.
    Place { file: String, line: u32, cell: Option<String>, message: String, step: String },
}

/// Sorts scenarios into groups as they come.
#[derive(Default)]
pub(crate) struct Sorter {
    /// The group of each clue, apart for failures and for inconclusive results.
    known: HashMap<(bool, Clue), usize>,
    groups: usize,
}

impl Sorter {
    /// The number of the scenario's group. Groups are numbered from 0 as they are found.
    pub(crate) fn group_of(&mut self, scenario: &ScenarioOutcome, endpoint: Option<String>) -> usize {
        let clues = endpoint.map_or_else(|| clues(scenario), |error| vec![Clue::Endpoint(error)]);
        let keys: Vec<_> = clues.into_iter().map(|clue| (scenario.verdict == Verdict::Fail, clue)).collect();
        let group = keys.iter().find_map(|key| self.known.get(key).copied()).unwrap_or(self.groups);
        self.groups = self.groups.max(group + 1);
        for key in keys {
            self.known.entry(key).or_insert(group);
        }
        group
    }
}

/// Every scenario that was started and did not pass, waived or not, in exactly one group. The largest comes first.
pub fn causes(run: &Run) -> Vec<CauseGroup> {
    among(run, |_| true)
}

/// The same without the scenarios that the baseline excuses.
pub(crate) fn new_causes(run: &Run) -> Vec<CauseGroup> {
    among(run, |scenario| !scenario.is_waived())
}

fn among(run: &Run, counts: fn(&ScenarioOutcome) -> bool) -> Vec<CauseGroup> {
    // An endpoint that is also broken in a scenario that passes explains nothing.
    let passed = run.scenarios.iter().filter(|scenario| scenario.verdict == Verdict::Pass);
    let harmless: HashSet<String> = passed.flat_map(steps).flat_map(server_errors).collect();
    let (mut groups, mut sorter) = (Vec::<CauseGroup>::new(), Sorter::default());
    for (position, scenario) in run.scenarios.iter().enumerate() {
        if scenario.verdict == Verdict::Pass || scenario.not_run || !counts(scenario) {
            continue;
        }
        let endpoint = lead_up(scenario).flat_map(server_errors).find(|error| !harmless.contains(error));
        let group = sorter.group_of(scenario, endpoint.clone());
        if group == groups.len() {
            let title = endpoint.unwrap_or_else(|| wording::reason(scenario));
            groups.push(CauseGroup { title, verdict: scenario.verdict, members: Vec::new() });
        }
        groups[group].members.push(position);
    }
    groups.sort_by_key(|group| (Reverse(group.members.len()), group.verdict != Verdict::Fail));
    groups
}

/// The message without what the page has instead of a missing control, which differs from one visit to the next.
pub(crate) fn gist(cause: &Cause) -> &str {
    cause.message.split(", only ").next().unwrap_or_default()
}

fn clues(scenario: &ScenarioOutcome) -> Vec<Clue> {
    let Some(cause) = &scenario.cause else { return Vec::new() };
    let message = gist(cause).to_owned();
    let is_outside = cause.sentence.is_empty();
    let never_began = is_outside && steps(scenario).next().is_none();
    let is_named = message.contains('"') || (is_outside && message.contains('`'));
    let content = match cause.expected.clone() {
        Some(expected) if expected.contains('"') => {
            Some(Clue::Finding { message: message.clone(), expected, observed: cause.observed.clone() })
        }
        None if is_named || never_began => Some(Clue::Message(message.clone())),
        None if cause.step.is_none() && scenario.verdict != Verdict::Fail && !is_outside => {
            Some(Clue::Unread { message: message.clone(), sentence: cause.sentence.clone() })
        }
        _ => None,
    };
    let step = cause.step.as_ref().unwrap_or(&cause.sentence).clone();
    let place = Clue::Place { file: scenario.file.clone(), line: cause.line, cell: cause.cell.clone(), message, step };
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
