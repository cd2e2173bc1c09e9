//! Writes the plan for a spec: every sentence, with the entries that exist and the steps that the grammar reads.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};

use sayso_core::scenario::{Scenario, Span};
use sayso_core::script::{Author, CitedStep, Reading, Ruling};
use sayso_core::step::{Part, Step, Value, quote};

use crate::entry::{self, key};
use crate::glossary::Glossary;
use crate::literal::{conceal, password_slots, substitute};
use crate::passwords::{Masked, Secrets, mask, mask_text};
use crate::plan::{APPROVAL, APPROVED, Entry, HEADER, Line, Plan, PlanStep, REMARK, Section, UNFINISHED};
use crate::script::read;
use crate::token::{fold, placeholder_at};

/// The text of a plan file, and what is left to do in it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Skeleton {
    pub text: String,
    /// The sentences that have no steps, or whose steps are refused.
    pub open: usize,
    /// The entries that matched no sentence and have now become comments.
    pub stale: usize,
}

/// Scenarios that share a section, such as the rows of an outline.
struct Group<'a> {
    original: &'a Scenario,
    rows: Vec<Masked>,
    section: Option<usize>,
}

/// The plan for `scenarios` that keeps all of `existing`. Written again from its own text, it does not change.
pub fn skeleton(scenarios: &[Scenario], existing: &Plan, glossary: &Glossary) -> Skeleton {
    let groups = groups(scenarios, existing, glossary);
    let mut writer = Writer::default();
    for secret in groups.iter().flat_map(|group| &group.rows).flat_map(|row| &row.secrets.0) {
        writer.secrets.add(secret.expose());
    }
    writer.comments(&existing.opening_comments);
    writer.line("", HEADER);
    let mut stale: Vec<(&Section, Vec<&Entry>)> = Vec::new();
    for group in &groups {
        let section = group.section.map(|index| &existing.sections[index]);
        let unused = writer.section(group, section, glossary);
        stale.extend(section.map(|section| (section, unused)));
    }
    if !existing.closing_comments.is_empty() {
        writer.text.push('\n');
        writer.comments(&existing.closing_comments);
    }
    let taken: HashSet<usize> = groups.iter().filter_map(|group| group.section).collect();
    for (index, section) in existing.sections.iter().enumerate() {
        if !taken.contains(&index) {
            if !section.comments.is_empty() {
                writer.open_closing_block(existing);
                writer.comments(&section.comments);
            }
            stale.push((section, section.entries.iter().collect()));
        }
    }
    let mut count = 0;
    for (section, entries) in stale {
        for entry in entries.into_iter().filter(|entry| !entry.body.is_empty() || !entry.comments.is_empty()) {
            count += usize::from(entry.has_steps());
            writer.open_closing_block(existing);
            writer.stale(section, entry);
        }
    }
    Skeleton { text: writer.text, open: writer.open, stale: count }
}

/// The section that a scenario has to itself, or shares with the other rows of its outline.
pub(crate) fn section_of(scenarios: &[Scenario], index: usize, plan: &Plan, glossary: &Glossary) -> Option<usize> {
    let own = identity(&mask(&scenarios[index], glossary));
    let namesakes: Vec<Scenario> =
        scenarios.iter().filter(|other| title(other) == title(&scenarios[index])).cloned().collect();
    groups(&namesakes, plan, glossary).into_iter().find(|group| identity(&group.rows[0]) == own)?.section
}

/// What the scenarios of a group have in common.
fn identity(masked: &Masked) -> (String, Vec<String>) {
    (fold(title(&masked.scenario)), masked.scenario.sentences.iter().map(key).collect())
}

fn groups<'a>(scenarios: &'a [Scenario], plan: &Plan, glossary: &Glossary) -> Vec<Group<'a>> {
    let mut groups: Vec<Group> = Vec::new();
    let mut indexes = HashMap::new();
    for scenario in scenarios {
        let masked = mask(scenario, glossary);
        let index = *indexes.entry(identity(&masked)).or_insert(groups.len());
        match groups.get_mut(index) {
            Some(group) => group.rows.push(masked),
            None => groups.push(Group { original: scenario, rows: vec![masked], section: None }),
        }
    }
    let mut pairs = Vec::new();
    for (at, group) in groups.iter().enumerate() {
        let fitting = entry::fitting(plan, group.original, &group.rows[0].scenario);
        pairs.extend(fitting.map(|(fit, index)| (Reverse(fit), at, index)));
    }
    pairs.sort();
    let mut taken = vec![false; plan.sections.len()];
    for (_, at, index) in pairs {
        if groups[at].section.is_none() && !std::mem::replace(&mut taken[index], true) {
            groups[at].section = Some(index);
        }
    }
    groups
}

pub(crate) fn title(scenario: &Scenario) -> &str {
    scenario.id.as_ref().unwrap_or(&scenario.name)
}

/// The outline that a row was made from, with only its passwords filled in.
fn template(row: &Masked) -> Masked {
    let mut scenario = row.scenario.clone();
    scenario.example.retain(|(_, value)| placeholder_at(value).is_some());
    for sentence in &mut scenario.sentences {
        sentence.text = substitute(&key(sentence), &scenario.example).0;
    }
    Masked { scenario, secrets: Secrets(row.secrets.0.clone()) }
}

/// Whether the reading owes something to the glossary, and so must follow it when it changes.
fn follows_glossary(reading: &Reading, glossary: &Glossary) -> bool {
    reading.steps.iter().any(|cited| cited.author == Author::Glossary)
        || !glossary.nouns_in(&reading.sentence.text).is_empty()
}

fn marks(body: &[Line]) -> impl Iterator<Item = &String> {
    body.iter().filter_map(|line| match line {
        Line::Step(planned) => {
            if let Step::Mark(name) = &planned.step {
                Some(name)
            } else {
                None
            }
        }
        _ => None,
    })
}

/// Whether the entry looks back to a mark that is neither its own nor `written`. The grammar places such a mark only
/// while it reads the sentence itself.
fn lacks_mark(entry: &Entry, written: &HashSet<String>) -> bool {
    let is_lacking = |mark: &String| !written.contains(mark) && marks(&entry.body).all(|own| own != mark);
    let mut parts = entry.steps().flat_map(|planned| planned.step.parts());
    parts.any(|part| matches!(part, Part::Value(Value::At(_, mark)) if is_lacking(mark)))
}

/// The grammar's reading of the template as an entry, if that entry gives every row the steps that the grammar gives it.
fn grammar_entry(model: &Reading, rows: &[Masked], readings: &[&Reading]) -> Option<Entry> {
    let Reading { sentence: template, steps, .. } = model;
    let whole = |words: Span| steps.len() == 1 || words == Span::all_of(&template.text);
    let line = |CitedStep { step, words, .. }: &CitedStep| {
        let citation = (!whole(*words)).then(|| fold(words.slice(&template.text)));
        Line::Step(Box::new(PlanStep::new(step.clone(), citation)))
    };
    let body = steps.iter().map(line).collect();
    let entry = Entry { author: Some(Author::Grammar), body, ..Entry::default() };
    let agrees = |(row, reading): (&Masked, &&Reading)| {
        entry::cited_steps(&entry, &reading.sentence, row)
            .is_ok_and(|steps| steps.iter().map(|cited| &cited.step).eq(reading.steps.iter().map(|cited| &cited.step)))
    };
    rows.iter().zip(readings).all(agrees).then_some(entry)
}

#[derive(Default)]
struct Writer {
    text: String,
    open: usize,
    /// The passwords of all scenarios, which no line may hold.
    secrets: Secrets,
    closing: bool,
}

impl Writer {
    fn line(&mut self, indent: &str, line: &str) {
        self.text.extend([indent, self.secrets.scrub(line).trim_end(), "\n"]);
    }

    fn comments(&mut self, comments: &[String]) {
        comments.iter().for_each(|comment| self.line("", comment));
    }

    /// The comments at the end form one block, as they do when they are read back.
    fn open_closing_block(&mut self, existing: &Plan) {
        if !std::mem::replace(&mut self.closing, true) && existing.closing_comments.is_empty() {
            self.text.push('\n');
        }
    }

    /// Writes one scenario, and returns the entries of its section that match no sentence.
    fn section<'a>(&mut self, group: &Group, section: Option<&'a Section>, glossary: &Glossary) -> Vec<&'a Entry> {
        let first = &group.rows[0];
        let all = section.map_or(&[][..], |section| &section.entries);
        let indexes =
            section.map(|section| entry::assign(section, group.original, &first.scenario)).unwrap_or_default();
        let entries: Vec<Option<&Entry>> = indexes.iter().map(|index| index.map(|index| &all[index])).collect();
        let rows: Vec<Vec<Reading>> = group.rows.iter().map(|row| read(row, &entries, glossary)).collect();
        let is_outline = first.scenario.sentences.iter().any(|sentence| sentence.template.is_some());
        let outline = is_outline.then(|| read(&template(first), &entries, glossary));
        let models = outline.as_ref().unwrap_or(&rows[0]);
        self.text.push('\n');
        self.comments(section.map_or(&[], |section| &section.comments));
        self.text += format!("scenario: {}", fold(title(&first.scenario))).trim_end();
        self.text.push('\n');
        let mut written = HashSet::new();
        for (at, sentence) in first.scenario.sentences.iter().enumerate() {
            let readings: Vec<&Reading> = rows.iter().map(|row| &row[at]).collect();
            let kept = entries.get(at).copied().flatten();
            self.text.push('\n');
            self.comments(kept.map_or(&[], |entry| &entry.comments));
            self.text += format!("> {}", key(sentence)).trim_end();
            self.text.push('\n');
            let mut body = kept.map(|entry| entry.body.clone()).unwrap_or_default();
            let mut byline = kept.and_then(Entry::byline);
            if let Some(open) = readings.iter().find_map(|reading| reading.open.as_ref()) {
                self.open += 1;
                self.line("  ", &fold(&format!("{REMARK} open: {}", open.reason)));
                self.line("  ", &fold(&format!("{REMARK} {}", open.help)));
            } else if !kept.is_some_and(Entry::has_steps) {
                match grammar_entry(&models[at], &group.rows, &readings) {
                    _ if readings.iter().any(|reading| follows_glossary(reading, glossary)) => {
                        self.line("  ", &format!("{REMARK} this is left to the glossary"));
                    }
                    Some(entry) if lacks_mark(&entry, &written) => {
                        self.line(
                            "  ",
                            &format!("{REMARK} this is left to the grammar, as it looks back to an earlier page"),
                        );
                    }
                    Some(entry) => {
                        byline = entry.byline();
                        body.extend(entry.body);
                    }
                    None => self.line("  ", &format!("{REMARK} the grammar reads this afresh for each example")),
                }
            }
            written.extend(marks(&body).cloned());
            self.body("  ", byline, &body, &first.secrets);
        }
        all.iter().enumerate().filter(|(index, _)| !indexes.contains(&Some(*index))).map(|(_, entry)| entry).collect()
    }

    fn body(&mut self, indent: &str, byline: Option<String>, body: &[Line], secrets: &Secrets) {
        if let Some(byline) = byline {
            self.line(indent, &byline);
        }
        for line in body {
            match line {
                Line::Comment(comment) => self.line(indent, &secrets.scrub(comment)),
                Line::Repair(step) => self.line(indent, &format!("repair {}", conceal(step, secrets))),
                Line::Ruling(Ruling { holds, evidence, quotation }) => {
                    self.line(indent, &format!("judged {holds} {evidence} {}", quote(quotation)));
                }
                Line::Approval(digest) => self.text.extend([indent, APPROVAL, digest, "\n"]),
                Line::Approved(step) => self.text.extend([indent, APPROVED, &conceal(step, secrets).to_string(), "\n"]),
                Line::Unfinished => self.line(indent, UNFINISHED),
                Line::Step(planned) => {
                    let concealed = conceal(&planned.step, secrets);
                    let step = if concealed == planned.step { planned.source.clone() } else { concealed.to_string() };
                    let citation = planned.citation.as_ref().map(|words| format!("  -- {}", secrets.scrub(words)));
                    self.text.extend([indent, &step, &citation.unwrap_or_default(), "\n"]);
                }
            }
        }
    }

    /// A stale entry may hold a password that the spec no longer has, so it is searched for its own.
    fn stale(&mut self, section: &Section, entry: &Entry) {
        let (sentence, mut secrets) = mask_text(&entry.sentence);
        for planned in entry.steps() {
            for value in password_slots(&mut planned.step.clone()) {
                if let Value::Text(text) = value
                    && !text.is_empty()
                    && !text.starts_with('<')
                {
                    secrets.add(text);
                }
            }
        }
        for secret in &self.secrets.0 {
            secrets.add(secret.expose());
        }
        self.line("", &format!("# Stale, from scenario: {}", section.name));
        self.comments(&entry.comments);
        self.line("", &format!("# > {sentence}"));
        self.body("#   ", entry.byline(), &entry.body, &secrets);
    }
}
