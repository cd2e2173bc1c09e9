//! A [`Review`] as one JSON document. `docs/check.md` lists its fields.

use std::io::{self, Write};

use sayso_core::review::{Case, Findings, OpenPhrase, Review, StaleEntry, Understanding};
use sayso_core::run::VERSION;
use sayso_core::scenario::{Role, Span};
use sayso_core::script::{Author, Reading};
use serde::{Serialize, Serializer};

use crate::json::escape_controls;

#[derive(Serialize)]
struct Document<'a> {
    version: u32,
    sentences: usize,
    understood: usize,
    notes: usize,
    can_run: usize,
    #[serde(serialize_with = "scenarios")]
    scenarios: &'a [Case],
    stale_entries: &'a [StaleEntry],
    open_phrases: &'a [OpenPhrase],
}

#[derive(Serialize)]
struct Scenario<'a> {
    file: &'a str,
    line: u32,
    name: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    id: Option<&'a str>,
    can_run: bool,
    has_check: bool,
    sentences: Vec<Sentence<'a>>,
}

#[derive(Serialize)]
struct Sentence<'a> {
    file: &'a str,
    line: u32,
    cell: Option<&'a str>,
    text: &'a str,
    role: &'static str,
    status: Understanding,
    steps: Vec<Step>,
    #[serde(skip_serializing_if = "Option::is_none")]
    open: Option<Open<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    vague: Option<Span>,
    #[serde(skip_serializing_if = "Option::is_none")]
    plan_line: Option<u32>,
}

#[derive(Serialize)]
struct Step {
    step: String,
    author: Author,
    words: Span,
}

#[derive(Serialize)]
struct Open<'a> {
    words: Span,
    unread: &'a str,
    reason: &'a str,
    help: &'a str,
}

pub fn write_review_json(review: &Review, mut out: impl Write) -> io::Result<()> {
    let understood = review.count(Understanding::Understood);
    let document = Document {
        version: VERSION,
        sentences: understood + review.count(Understanding::Open),
        understood,
        notes: review.count(Understanding::Note),
        can_run: review.cases.iter().filter(|case| case.can_run()).count(),
        scenarios: &review.cases,
        stale_entries: &review.stale,
        open_phrases: &review.open_phrases,
    };
    writeln!(out, "{}", escape_controls(&serde_json::to_string_pretty(&document)?))?;
    out.flush()
}

fn scenarios<S: Serializer>(cases: &[Case], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(cases.iter().map(|case| {
        let script = &case.script;
        let sentences = script.readings.iter().zip(&case.findings);
        Scenario {
            file: &script.file,
            line: script.line,
            name: &script.name,
            id: script.id.as_deref(),
            can_run: case.can_run(),
            has_check: case.has_check(),
            sentences: sentences.map(|(reading, findings)| sentence(&script.file, reading, findings)).collect(),
        }
    }))
}

fn sentence<'a>(file: &'a str, reading: &'a Reading, findings: &Findings) -> Sentence<'a> {
    let Reading { sentence, steps, open, .. } = reading;
    Sentence {
        file,
        line: sentence.line,
        cell: sentence.cell.as_deref(),
        text: &sentence.text,
        role: match sentence.role {
            Role::Step => "step",
            Role::Expectation => "expectation",
            Role::Context => "context",
        },
        status: Understanding::of(reading),
        steps: steps
            .iter()
            .map(|cited| Step { step: cited.step.to_string(), author: cited.author, words: cited.words })
            .collect(),
        open: open.as_ref().map(|open| Open {
            words: open.words,
            unread: open.words.slice(&sentence.text),
            reason: &open.reason,
            help: &open.help,
        }),
        vague: findings.vague,
        plan_line: findings.plan_line,
    }
}
