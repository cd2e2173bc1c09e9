//! Asks a model for functions that the crawl has not covered. An [`Adviser`] knows when to ask, and what to tell.

use std::fmt::Write;

use sayso_author::{Failure, Job, Talk, block, conceal, describe};
use sayso_core::secret::{Secret, deduplicate, suspects};
use sayso_core::step::quote;
use sayso_model::{Client, Size};
use sayso_oracle::{Lens, View};
use serde::Deserialize;

use crate::exploration::{Advice, Function};
use crate::manual::{Manual, Operation};

const JOB: Job = Job { system: include_str!("../prompts/advise.md"), schema: include_str!("../prompts/advise.json") };
/// After so many actions with no new state, the crawl has stalled.
const STALL: usize = 80;
/// How many replies in a row may lead to no new state: while tasks still wait, and in all.
const FRUITLESS_IN_A_STALL: usize = 2;
const FRUITLESS: usize = 4;
/// In bytes, of which about four make a token.
const PAGE_ROOM: usize = 8000;
const MANUAL_ROOM: usize = 20_000;
const FUNCTIONS_RECALLED: usize = 20;

#[derive(Deserialize)]
pub(crate) struct Reply {
    pub functions: Vec<Proposal>,
    /// The model wants to see where its functions end.
    #[serde(default)]
    pub more: Option<bool>,
}

#[derive(Deserialize)]
pub(crate) struct Proposal {
    pub name: String,
    #[serde(default)]
    pub place: Option<usize>,
    pub steps: Vec<String>,
}

pub(crate) struct Adviser<'a> {
    client: &'a Client,
    /// What has looked like a secret on any page, and so may be among the manual's names.
    suspects: Vec<Secret>,
    /// How many states were known, and how many actions had been taken, at the latest new state or reply.
    progress: (usize, usize),
    fruitless: usize,
    pub functions: Vec<Function>,
    pub problem: Option<String>,
}

/// The places share the room, and what has not been tried is left out last.
fn abridged(manual: &Manual) -> String {
    let places = manual
        .places
        .iter()
        .map(|one| (format!("#{} {} at {}", one.id, quote(&one.name), quote(&one.address)), &one.operations));
    let (mut text, mut left) = (String::new(), manual.places.len() + 1);
    for (title, operations) in [("everywhere".into(), &manual.everywhere)].into_iter().chain(places) {
        let end = text.len() + MANUAL_ROOM.saturating_sub(text.len()) / left;
        let mut operations: Vec<&Operation> = operations.iter().collect();
        operations.sort_by_key(|one| !one.steps.is_empty());
        let line = |one: &Operation| format!("  {one}{}", if one.steps.is_empty() { " (not tried)" } else { "" });
        if text.len() + title.len() < MANUAL_ROOM {
            let _ = writeln!(text, "{title}");
            for line in operations.into_iter().map(line) {
                text.extend((text.len() + line.len() < end).then(|| line + "\n"));
            }
        }
        left -= 1;
    }
    text.trim_end().into()
}

impl<'a> Adviser<'a> {
    pub fn new(client: &'a Client) -> Self {
        Self { client, suspects: Vec::new(), progress: (0, 0), fruitless: 0, functions: Vec::new(), problem: None }
    }

    /// Is shown each page at which the crawl arrives.
    pub fn watch(&mut self, view: &View, states: usize, actions: usize) {
        self.suspects.extend(suspects(view.words()));
        deduplicate(&mut self.suspects);
        if states > self.progress.0 {
            self.progress = (states, actions);
        }
    }

    pub fn is_due(&self, has_tasks: bool, actions: usize) -> bool {
        let has_stalled = actions >= self.progress.1 + STALL && self.fruitless < FRUITLESS_IN_A_STALL;
        self.problem.is_none() && if has_tasks { has_stalled } else { self.fruitless < FRUITLESS }
    }

    /// Notes that a reply has been followed, and says whether another may be asked for.
    pub fn has_advised(&mut self, is_fruitful: bool, actions: usize) -> bool {
        self.progress.1 = actions;
        self.fruitless = if is_fruitful { 0 } else { self.fruitless + 1 };
        self.fruitless < FRUITLESS
    }

    /// Neither the crawl nor the model knows of anything more.
    pub fn dismiss(&mut self) {
        self.fruitless = FRUITLESS;
    }

    pub fn request(&self, manual: &Manual, view: &View, may_write: bool, secrets: &[Secret]) -> String {
        let secrets = [secrets, &self.suspects].concat();
        let result = |Function { name, steps, stopped, new_states }: &Function| {
            let stop = stopped.as_ref().map(|why| format!("; stopped: {why}")).unwrap_or_default();
            format!("{}: {} steps done, {new_states} new places{stop}", quote(name), steps.len())
        };
        let recalled = &self.functions[self.functions.len().saturating_sub(FUNCTIONS_RECALLED)..];
        let results = recalled.iter().map(result).collect::<Vec<_>>().join("\n");
        let page = describe(view, [].iter(), &secrets, Lens { focus: "", masked: false, room: PAGE_ROOM });
        let parts = [("manual", abridged(manual)), ("result", results), ("page", page)];
        let blocks = parts.iter().filter(|(_, text)| !text.is_empty());
        let leave = match may_write {
            true => "Data may be added, changed and deleted.",
            false => "Only look: send no form, and change no data.",
        };
        blocks.fold(leave.into(), |all, (tag, text)| format!("{all}\n\n{}", block(tag, &conceal(text, &secrets))))
    }

    pub async fn ask(&self, request: &str, secrets: &[Secret]) -> Result<Reply, String> {
        let talk = Talk { client: self.client };
        let reply = talk.try_asking(&JOB, Size::Small, request, None, |text| conceal(text, secrets)).await;
        reply.map_err(|(Failure::Unusable(problem) | Failure::Breakdown(problem))| problem)
    }

    pub fn advice(&self) -> Advice {
        let usage = self.client.usage();
        Advice {
            calls: usage.calls,
            input_tokens: usage.input_tokens,
            output_tokens: usage.output_tokens,
            functions: self.functions.clone(),
            problem: self.problem.clone(),
        }
    }
}

#[cfg(test)]
mod tests {
    use sayso_core::snapshot::Snapshot;

    use super::*;
    use crate::Place;

    #[test]
    fn a_large_manual_keeps_each_place_and_what_was_not_tried_there() {
        let tried = Operation { name: "Renew".into(), steps: vec!["reload".into()], ..Operation::default() };
        let operations = [vec![tried; 100], vec![Operation { name: "Lend".into(), ..Operation::default() }]].concat();
        let places = (0..200).map(|id| Place { id, operations: operations.clone(), ..Place::default() }).collect();
        let text = abridged(&Manual { places, ..Manual::default() });
        assert!(text.len() <= MANUAL_ROOM && text.contains("#199"), "{text}");
        assert_eq!(text.matches("click \"Lend\" (not tried)").count(), 200);
    }

    #[test]
    fn a_crawl_with_tasks_left_is_advised_only_after_a_stall_and_not_for_ever() {
        let settings = sayso_model::Settings::new("ollama/any");
        let client = Client::new(settings, |_| None).unwrap();
        let (mut adviser, view) = (Adviser::new(&client), View::new(Snapshot::default(), None));
        adviser.watch(&view, 2, 10);
        adviser.watch(&view, 2, 50);
        assert_eq!([9, 10].map(|actions| adviser.is_due(true, STALL + actions)), [false, true]);
        adviser.has_advised(false, 100);
        assert_eq!([99, 100].map(|actions| adviser.is_due(true, STALL + actions)), [false, true]);
        adviser.has_advised(false, 200);
        assert_eq!([true, false].map(|has_tasks| adviser.is_due(has_tasks, 1000)), [false, true]);
    }
}
