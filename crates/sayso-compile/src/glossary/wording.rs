//! Rewrites steps so that what `says` a paraphrase is also whatever has a wording that a person approved for it.
//!
//! The paraphrase is replaced where it stands by "this or an approved wording", so every negation around it keeps its
//! meaning. An approved wording is matched word for word: it is not paraphrased in its turn.

use std::collections::HashMap;

use sayso_core::script::{Author, CitedStep};
use sayso_core::step::{Check, Comparison, Filter, Set, Step, Value};
use sayso_core::words::tokens;

use super::clause::WORDS;

/// Bounds the size of a rewritten step.
const MAX_WORDINGS: usize = 20;

/// The approved wordings of each paraphrase.
#[derive(Clone, Debug, Default)]
pub struct Wordings(HashMap<Vec<String>, Vec<String>>);

fn key(paraphrase: &str) -> Vec<String> {
    tokens(paraphrase).into_iter().filter(|word| !WORDS.has("article", word)).collect()
}

impl Wordings {
    pub fn add(&mut self, paraphrase: &str, approved: &[String]) -> Result<(), String> {
        let known = self.0.entry(key(paraphrase)).or_default();
        known.extend_from_slice(approved);
        if known.len() > MAX_WORDINGS {
            Err(format!("a message may have at most {MAX_WORDINGS} wordings"))
        } else {
            Ok(())
        }
    }

    pub fn of(&self, paraphrase: &str) -> &[String] {
        self.0.get(&key(paraphrase)).map_or(&[], Vec::as_slice)
    }

    /// Rewrites the steps of one sentence, and adds a note for each wording that they now accept.
    pub fn apply(&self, steps: &mut Vec<CitedStep>) {
        if self.0.is_empty() {
            return;
        }
        for mut cited in std::mem::take(steps) {
            let mut rewriter = Rewriter { wordings: self, notes: Vec::new() };
            match &mut cited.step {
                Step::Expect { check, .. }
                | Step::Wait { check, .. }
                | Step::If { check, .. }
                | Step::Require(check) => rewriter.check(check),
                Step::Let { value, .. } => rewriter.value(value),
                Step::Act(_)
                | Step::Mark(_)
                | Step::Note(_)
                | Step::Judge { .. }
                | Step::Verify { .. }
                | Step::Fixture(_)
                | Step::ActAs(_) => {}
            }
            let words = cited.words;
            steps.push(cited);
            let note = |text| CitedStep { step: Step::Note(Some(text)), words, author: Author::Glossary };
            steps.extend(rewriter.notes.into_iter().map(note));
        }
    }
}

struct Rewriter<'a> {
    wordings: &'a Wordings,
    notes: Vec<String>,
}

impl Rewriter<'_> {
    fn approved(&mut self, paraphrase: &Value) -> Vec<Value> {
        let Value::Text(paraphrase) = paraphrase else { return Vec::new() };
        let wordings = self.wordings.of(paraphrase);
        for wording in wordings {
            let note = format!("the glossary approves `{wording}` as a wording of `{paraphrase}`");
            if !self.notes.contains(&note) {
                self.notes.push(note);
            }
        }
        wordings.iter().cloned().map(Value::Text).collect()
    }

    /// `subject says paraphrase`, or has one of its wordings.
    fn says(&mut self, subject: &Value, paraphrase: &Value) -> Check {
        let has = |wording| Check::Compare(subject.clone(), Comparison::Contains, wording);
        let says = Check::Compare(subject.clone(), Comparison::Says, paraphrase.clone());
        self.approved(paraphrase).into_iter().map(has).fold(says, or)
    }

    fn check(&mut self, check: &mut Check) {
        match check {
            Check::Compare(subject, comparison, expected) => {
                self.value(subject);
                self.value(expected);
                if *comparison == Comparison::Says {
                    *check = self.says(subject, expected);
                }
            }
            Check::Visible(set) => *check = self.sighting(set, Check::Visible, or),
            Check::Appears(set) => *check = self.sighting(set, Check::Appears, or),
            Check::Absent(set) => *check = self.sighting(set, Check::Absent, and),
            Check::Sorted(list, _) => self.value(list),
            Check::Is(set, _) => self.set(set),
            Check::Shows(set, value, _) => {
                self.set(set);
                self.value(value);
            }
            Check::Quantified(_, set, inner) => {
                self.set(set);
                self.check(inner);
            }
            Check::Not(inner) => match &mut **inner {
                // The oracle reads this as an absence, which is matched more loosely than a presence.
                Check::Visible(set) => {
                    *check = self.sighting(set, |set| Check::Not(Box::new(Check::Visible(set))), and);
                }
                inner => self.check(inner),
            },
            Check::And(left, right) | Check::Or(left, right) => {
                self.check(left);
                self.check(right);
            }
        }
    }

    /// One check for each wording, so that the oracle still tells a near miss of the paraphrase from no message.
    fn sighting(&mut self, set: &Set, check: fn(Set) -> Check, join: fn(Check, Check) -> Check) -> Check {
        let (first, others) = self.variants(set.clone());
        others.into_iter().map(check).fold(check(first), join)
    }

    /// The set with its paraphrase, and the same set with each approved wording.
    fn variants(&mut self, mut set: Set) -> (Set, Vec<Set>) {
        match set {
            Set::Filtered(mut inner, filter) if matches!(*filter, Filter::Saying(_)) => {
                self.set(&mut inner);
                let wordings = if let Filter::Saying(text) = &*filter { self.approved(text) } else { Vec::new() };
                let others = wordings.into_iter().map(|wording| inner.clone().filtered(Filter::Containing(wording)));
                let others = others.collect();
                (Set::Filtered(inner, filter), others)
            }
            Set::Related(inner, relation, mut anchor) => {
                self.set(&mut anchor);
                let (first, others) = self.variants(*inner);
                let placed = |set: Set| set.related(relation, (*anchor).clone());
                (placed(first), others.into_iter().map(placed).collect())
            }
            _ => {
                self.set(&mut set);
                (set, Vec::new())
            }
        }
    }

    fn set(&mut self, set: &mut Set) {
        match set {
            Set::Kind(..) | Set::It => {}
            Set::Filtered(inner, filter) => {
                self.set(inner);
                match &mut **filter {
                    Filter::Saying(paraphrase) => {
                        if let either @ Check::Or(..) = self.says(&Value::Content(Set::It), paraphrase) {
                            **filter = Filter::Where(either);
                        }
                    }
                    Filter::Containing(value) | Filter::NotContaining(value) => self.value(value),
                    Filter::Where(check) => self.check(check),
                }
            }
            Set::Related(inner, _, anchor) => {
                self.set(inner);
                self.set(anchor);
            }
            Set::Nth(_, inner) => self.set(inner),
        }
    }

    fn value(&mut self, value: &mut Value) {
        match value {
            Value::Text(_)
            | Value::Number(_)
            | Value::Noted(_)
            | Value::Password(_)
            | Value::Unique(_)
            | Value::Clipboard
            | Value::OneTimeCode(_)
            | Value::Today => {}
            Value::List(items) | Value::Joined(items) => items.iter_mut().for_each(|item| self.value(item)),
            Value::Content(set)
            | Value::NameOf(set)
            | Value::AddressOf(set)
            | Value::Labelled(_, set)
            | Value::Described(_, set)
            | Value::Count(set) => self.set(set),
            Value::Amount { source: inner, .. }
            | Value::Sum(inner)
            | Value::Reverse(inner)
            | Value::Absolute(inner)
            | Value::Before(inner)
            | Value::At(inner, _) => self.value(inner),
            Value::Each(inner, set) => {
                self.value(inner);
                self.set(set);
            }
            Value::Arithmetic(left, _, right) => {
                self.value(left);
                self.value(right);
            }
        }
    }
}

fn or(left: Check, right: Check) -> Check {
    Check::Or(Box::new(left), Box::new(right))
}

fn and(left: Check, right: Check) -> Check {
    Check::And(Box::new(left), Box::new(right))
}
