//! What in a plan waits for a person: entries that a model wrote, repairs, and checks that have changed since they were
//! approved. An approval leaves a record of the entry's checks, to compare with later.

use sayso_core::evidence::digest;
use sayso_core::script::Author;
use sayso_core::step::Step;

use crate::plan::{Entry, Line, Plan, PlanStep, Review, UNFINISHED};

/// An entry as it was and as it would be.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Difference {
    /// The entry's line in the plan.
    pub line: u32,
    pub scenario: String,
    pub sentence: String,
    /// Each line of the entry, after `+`, `-` or a space.
    pub lines: Vec<(char, String)>,
    /// Somebody has changed its checks since they were approved, and there is nothing else to decide on.
    pub is_edit: bool,
}

/// How an entry's checks compare with the record of its approval.
pub(crate) enum Standing {
    Unrecorded,
    Unchanged,
    /// These were approved.
    Edited(Vec<Step>),
    /// The record was changed with them, as by a search and replace.
    Unknown,
}

fn digest_of(checks: &[Step]) -> String {
    digest(checks.iter().map(|step| format!("{step}\n")).collect::<String>())
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Decision {
    Approve,
    Reject,
}

fn spelled(planned: &PlanStep) -> String {
    format!("{}{}", planned.step, planned.citation.as_ref().map(|words| format!("  -- {words}")).unwrap_or_default())
}

impl Entry {
    fn is_unreviewed(&self) -> bool {
        self.review == Some(Review::Unreviewed) && self.has_steps()
    }

    fn is_proposed(&self) -> bool {
        self.is_unreviewed() || self.body.iter().any(|line| matches!(line, Line::Repair(_)))
    }

    fn is_pending(&self) -> bool {
        self.is_proposed() || self.has_steps() && matches!(self.standing(), Standing::Edited(_) | Standing::Unknown)
    }

    pub(crate) fn checks(&self) -> Vec<Step> {
        self.steps().map(|planned| planned.step.clone()).filter(Step::is_check).collect()
    }

    pub(crate) fn standing(&self) -> Standing {
        let approved = |line: &Line| if let Line::Approved(step) = line { Some((**step).clone()) } else { None };
        let approved: Vec<Step> = self.body.iter().filter_map(approved).collect();
        match self.body.iter().find_map(|line| if let Line::Approval(digest) = line { Some(digest) } else { None }) {
            None => Standing::Unrecorded,
            Some(digest) if *digest == digest_of(&self.checks()) => Standing::Unchanged,
            Some(digest) if *digest == digest_of(&approved) => Standing::Edited(approved),
            Some(_) => Standing::Unknown,
        }
    }

    fn record_checks(&mut self) {
        self.body.retain(|line| !matches!(line, Line::Approval(_) | Line::Approved(_)));
        let checks = self.checks();
        self.body.extend((!checks.is_empty()).then(|| Line::Approval(digest_of(&checks))));
        self.body.extend(checks.into_iter().map(|step| Line::Approved(Box::new(step))));
    }

    /// Puts each repair in the place of its step.
    pub(crate) fn take_repairs(&mut self) {
        for line in std::mem::take(&mut self.body) {
            let latest =
                self.body.iter_mut().rev().find_map(|line| if let Line::Step(step) = line { Some(step) } else { None });
            match (line, latest) {
                (Line::Repair(step), Some(planned)) => **planned = PlanStep::new(*step, planned.citation.take()),
                (line, _) => self.body.push(line),
            }
        }
    }

    fn lines(&self) -> Vec<(char, String)> {
        let sign = if self.is_unreviewed() { '+' } else { ' ' };
        let mut lines: Vec<(char, String)> = Vec::new();
        let approved = if let Standing::Edited(approved) = self.standing() { Some(approved) } else { None };
        let checks = self.checks();
        let is_new =
            |step: &Step| step.is_check() && approved.as_ref().is_some_and(|approved| !approved.contains(step));
        for line in &self.body {
            match line {
                Line::Step(planned) if is_new(&planned.step) => lines.push(('+', spelled(planned))),
                Line::Approved(step) if !checks.contains(step) => lines.push(('-', step.to_string())),
                Line::Step(planned) => lines.push((sign, spelled(planned))),
                Line::Repair(step) => {
                    lines.last_mut().into_iter().for_each(|(sign, _)| *sign = '-');
                    lines.push(('+', step.to_string()));
                }
                Line::Unfinished => lines.push((sign, UNFINISHED.into())),
                Line::Comment(_) | Line::Ruling(_) | Line::Approval(_) | Line::Approved(_) => {}
            }
        }
        lines
    }
}

impl Plan {
    pub fn differences(&self) -> Vec<Difference> {
        let all = self.sections.iter().flat_map(|section| section.entries.iter().map(move |entry| (section, entry)));
        let difference = |(section, entry): (&crate::plan::Section, &Entry)| Difference {
            line: entry.line,
            scenario: section.name.clone(),
            sentence: entry.sentence.clone(),
            lines: entry.lines(),
            is_edit: !entry.is_proposed(),
        };
        all.filter(|(_, entry)| entry.is_pending()).map(difference).collect()
    }

    /// Records the checks of the entries that wait for no review and have no record, such as people's own, and says
    /// how many there were. The grammar's need none, as it can read their sentences again.
    pub fn record_checks(&mut self) -> usize {
        let is_due = |entry: &&mut Entry| {
            let is_unrecorded = matches!(entry.standing(), Standing::Unrecorded) && !entry.checks().is_empty();
            is_unrecorded && !entry.is_pending() && entry.author != Some(Author::Grammar)
        };
        let mut due: Vec<_> =
            self.sections.iter_mut().flat_map(|section| &mut section.entries).filter(is_due).collect();
        due.iter_mut().for_each(|entry| entry.record_checks());
        due.len()
    }

    /// Decides on the entry that starts on this line. Rejecting takes back its repairs or, with none, a model's steps.
    /// It never undoes an edit.
    pub fn decide(&mut self, line: u32, decision: Decision) {
        let entries = self.sections.iter_mut().flat_map(|section| &mut section.entries);
        for entry in entries.filter(|entry| entry.line == line && entry.is_pending()) {
            let has_repairs = entry.body.iter().any(|line| matches!(line, Line::Repair(_)));
            match decision {
                Decision::Approve => {
                    entry.take_repairs();
                    entry.review = entry.review.map(|_| Review::Approved);
                    entry.record_checks();
                }
                Decision::Reject if !entry.is_proposed() => {}
                Decision::Reject if has_repairs => entry.body.retain(|line| !matches!(line, Line::Repair(_))),
                Decision::Reject => {
                    entry.body.retain(|line| matches!(line, Line::Comment(_)));
                    (entry.author, entry.review) = (None, None);
                }
            }
        }
    }
}
