//! Finds where a scenario's steps demand less than its words, without a browser. `docs/weak-plans.md` has the rules.
//!
//! A sentence is cut into [`segments`], and its checks into [`fact`]s. A [`claim`] has both, [`links`] pairs them, and
//! [`uncovered`], [`loose`], [`relations`] and [`scope`] look for words that are left without an answer. Unlike
//! validation, these rules refuse nothing: they go by the usual ways of saying things, and may be wrong.

mod actions;
mod claim;
mod fact;
mod known;
mod links;
mod loose;
mod relations;
mod scope;
mod segments;
mod uncovered;
mod weakened;

use std::cell::LazyCell;
use std::sync::LazyLock;

use sayso_core::audit::{Weakness, WeaknessKind};
use sayso_core::scenario::{Scenario, Span};
use sayso_core::secret::hide;
use sayso_core::step::Step;

use crate::glossary::Glossary;
use crate::plan::{Entry, Plan};
use crate::script::{Compiled, compile, compile_with_entries};
use crate::wordlist::WordList;
use claim::Claim;

static WORDS: LazyLock<WordList> = LazyLock::new(|| WordList::new(include_str!("../../data/weak.txt")));

/// A weakness of the sentence at hand.
struct Finding {
    kind: WeaknessKind,
    words: Span,
    step: Option<Step>,
    message: String,
    help: String,
}

/// The scenario's weaknesses, in the order of its sentences. They hold no secret.
pub fn weaknesses(scenario: &Scenario, plan: &Plan, glossary: &Glossary) -> Vec<Weakness> {
    let Compiled { script, entries, .. } = compile_with_entries("", scenario, plan, glossary);
    let known = known::Known::of(&script);
    let by_grammar = LazyCell::new(|| compile("", scenario, &Plan::default(), glossary));
    let unchecked = actions::unchecked(&script);
    let secrets = [&script.secrets[..], &script.unmasked].concat();
    let mut all = Vec::new();
    for (at, reading) in script.readings.iter().enumerate() {
        let entry = entries.get(at).copied().flatten();
        let is_planned = entry.is_some_and(Entry::has_steps);
        let mut findings = uncovered::whole_sentence(&script, at, is_planned);
        if let Some(claim) = Claim::of(&script, at, &known) {
            // Of several findings about the same words, the first says most.
            for finding in
                [uncovered::find, loose::find, relations::find, scope::find].iter().flat_map(|find| find(&claim))
            {
                if !findings.iter().any(|other| overlap(other.words, finding.words)) {
                    findings.push(finding);
                }
            }
        }
        findings.extend(entry.into_iter().flat_map(|entry| weakened::since_approval(entry, reading)));
        if findings.is_empty() && is_planned && entry.is_some_and(weakened::is_grammars) {
            findings.extend(weakened::since_the_grammar(&by_grammar.readings[at], reading));
        }
        findings.extend(unchecked.as_ref().filter(|(place, _)| *place == at).map(|(_, cited)| actions::finding(cited)));
        findings.sort_by_key(|finding| finding.words.start);
        all.extend(findings.into_iter().map(|Finding { kind, words, step, mut message, mut help }| {
            let mut step = step.map(|step| step.to_string());
            step.iter_mut().chain([&mut message, &mut help]).for_each(|text| hide(text, &secrets));
            Weakness { kind, sentence: at, line: reading.sentence.line_at(words.start), words, step, message, help }
        }));
    }
    all
}

fn overlap(one: Span, other: Span) -> bool {
    one.start < other.end && other.start < one.end
}
