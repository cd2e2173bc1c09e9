//! Masks the passwords of a scenario. Everything else in the crate sees only the [`Masked`] scenario.

mod attached;
mod find;

use std::cmp::Reverse;

use sayso_core::scenario::{Argument, Role, Scenario, Sentence, Span};
use sayso_core::secret::{Secret, placeholder};

use crate::glossary::Glossary;
use crate::lexicon::has;
use crate::literal::substitute;
use crate::token::placeholders;
pub use attached::labelled;
use find::find;
pub use find::{is_password_label, looks_like_password};

/// A scenario with a placeholder wherever a password stood.
pub struct Masked {
    pub scenario: Scenario,
    pub secrets: Secrets,
}

/// The passwords of a scenario, in order of first appearance.
#[derive(Default)]
pub struct Secrets(pub Vec<Secret>);

impl Secrets {
    /// The number of the password with this value.
    pub fn number(&self, value: &str) -> Option<usize> {
        self.0.iter().position(|secret| secret.expose() == value).map(|index| index + 1)
    }

    /// `text` without the passwords that can be told by their looks.
    pub fn scrub(&self, text: &str) -> String {
        let spans = mentions(text, self.0.iter().map(Secret::expose));
        replace(text, &disjoint(spans), |value| self.number(value).unwrap_or_default()).0
    }

    /// Numbers the value, if it is new.
    pub fn add(&mut self, value: &str) -> usize {
        self.number(value).unwrap_or_else(|| {
            self.0.push(Secret::new(value));
            self.0.len()
        })
    }
}

pub fn mask(original: &Scenario, glossary: &Glossary) -> Masked {
    let slots = password_slots(original);
    let found: Vec<Vec<Vec<Span>>> =
        original.sentences.iter().map(|s| spans(s, &original.example, &slots, glossary)).collect();
    let mut values: Vec<&str> = Vec::new();
    for (sentence, found) in original.sentences.iter().zip(&found) {
        for (text, spans) in texts(sentence).into_iter().zip(found) {
            values.extend(spans.iter().map(|span| span.slice(text)));
        }
    }
    values.sort_unstable();
    values.dedup();

    let mut secrets = Secrets::default();
    let mut hide = |text: &mut String, mut spans: Vec<Span>| {
        spans.extend(mentions(text, values.iter().copied()));
        let (masked, moves) = replace(text, &disjoint(spans), |value| secrets.add(value));
        *text = masked;
        moves
    };
    let mut scenario = original.clone();
    for (sentence, found) in scenario.sentences.iter_mut().zip(found) {
        let mut found = found.into_iter();
        let moves = hide(&mut sentence.text, found.next().unwrap_or_default());
        for (offset, _) in &mut sentence.continuations {
            *offset = moved(*offset, &moves);
        }
        let cells = match &mut sentence.argument {
            Some(Argument::Table(rows)) => rows.iter_mut().flatten().collect(),
            Some(Argument::Text(text)) => vec![text],
            None => vec![],
        };
        for (cell, spans) in cells.into_iter().zip(found) {
            hide(cell, spans);
        }
        if let Some(template) = &mut sentence.template {
            let spans = find(template).into_iter().chain(glossary.passwords(template));
            let spans = spans.filter(|span| values.contains(&span.slice(template))).collect();
            hide(template, spans);
        }
    }
    for (name, value) in &mut scenario.example {
        *value = match secrets.number(value) {
            Some(number) if slots.contains(name) => placeholder(number),
            _ => secrets.scrub(value),
        };
    }
    scenario.name = secrets.scrub(&scenario.name);
    Masked { scenario, secrets }
}

/// Masks a sentence that belongs to no scenario.
pub fn mask_text(text: &str) -> (String, Secrets) {
    let sentence = Sentence { text: text.to_owned(), role: Role::Step, ..Sentence::default() };
    let Masked { mut scenario, secrets } =
        mask(&Scenario { sentences: vec![sentence], ..Scenario::default() }, &Glossary::default());
    (scenario.sentences.swap_remove(0).text, secrets)
}

/// The sentence's text, then each text of its argument.
pub fn texts(sentence: &Sentence) -> Vec<&str> {
    let cells = match &sentence.argument {
        Some(Argument::Table(rows)) => rows.iter().flatten().map(String::as_str).collect(),
        Some(Argument::Text(text)) => vec![text.as_str()],
        None => vec![],
    };
    [vec![sentence.text.as_str()], cells].concat()
}

/// The outline's placeholders that stand for a password.
fn password_slots(scenario: &Scenario) -> Vec<String> {
    let templates = || scenario.sentences.iter().filter_map(|sentence| sentence.template.as_deref());
    let in_slot = |name: &str| {
        templates().any(|template| find(template).iter().any(|span| span.slice(template) == format!("<{name}>")))
    };
    let names = scenario.example.iter().map(|(name, _)| name);
    names.filter(|name| is_password_label(name) || in_slot(name)).cloned().collect()
}

/// The passwords in each of the sentence's [`texts`].
fn spans(sentence: &Sentence, example: &[(String, String)], slots: &[String], glossary: &Glossary) -> Vec<Vec<Span>> {
    let mut spans: Vec<Vec<Span>> = texts(sentence).into_iter().map(find).collect();
    spans[0].extend(glossary.passwords(&sentence.text));
    if let Some(template) = &sentence.template {
        let (filled, places) = substitute(template, example);
        if filled == sentence.text {
            let secret = places.into_iter().filter(|(name, span)| slots.contains(name) && span.start < span.end);
            spans[0].extend(secret.map(|(_, span)| span));
        }
    }
    if let Some(Argument::Table(rows)) = &sentence.argument {
        let cells =
            rows.iter().enumerate().flat_map(|(y, row)| row.iter().enumerate().map(move |(x, cell)| (x, y, cell)));
        for ((x, y, cell), spans) in cells.zip(&mut spans[1..]) {
            let from_slot = || example.iter().any(|(name, value)| value == cell && slots.contains(name));
            if !cell.is_empty() && (is_password_cell(rows, x, y) || looks_like_password(cell) && from_slot()) {
                spans.push(Span::all_of(cell));
            }
        }
    }
    spans
}

/// Whether the cell stands under, or to the right of, a label that names a password.
fn is_password_cell(rows: &[Vec<String>], x: usize, y: usize) -> bool {
    let is_label = |cell: &String| is_password_label(cell) && !looks_like_password(cell);
    let is_heading = |cell: &String| is_label(cell) || has("ordinary", &cell.to_lowercase());
    let pairs = |row: &[String]| matches!(row, [label, value] if is_label(label) && (y > 0 || !is_heading(value)));
    let headed = rows[0].len() != 2 || x == 1 && !is_label(&rows[0][0]) || rows[0].iter().all(is_heading);
    x == 1 && pairs(&rows[y]) || y > 0 && headed && rows[0].get(x).is_some_and(is_label)
}

/// Where the password-looking ones among `values` stand in `text`, other than inside a longer word.
fn mentions<'a>(text: &str, values: impl Iterator<Item = &'a str>) -> Vec<Span> {
    let mut spans = Vec::new();
    for value in values.filter(|value| looks_like_password(value)) {
        let places = text.match_indices(value).map(|(at, _)| Span::from(at..at + value.len()));
        spans.extend(places.filter(|span| {
            !text[..span.start].ends_with(char::is_alphanumeric) && !text[span.end..].starts_with(char::is_alphanumeric)
        }));
    }
    // A placeholder is never masked again, even if a password is spelled like a part of it.
    spans.retain(|span| !placeholders(text).any(|(_, mask)| mask.start <= span.start && span.end <= mask.end));
    spans
}

/// The spans in order. Of two that overlap, the earlier or else the longer is kept.
fn disjoint(mut spans: Vec<Span>) -> Vec<Span> {
    spans.sort_by_key(|span| (span.start, Reverse(span.end)));
    spans.dedup_by(|next, kept| next.start < kept.end);
    spans
}

/// The masked text, and each password's span before and after.
fn replace(text: &str, spans: &[Span], mut number: impl FnMut(&str) -> usize) -> (String, Vec<(Span, Span)>) {
    let (mut masked, mut moves, mut at) = (String::new(), Vec::new(), 0);
    for span in spans {
        masked.push_str(&text[at..span.start]);
        let start = masked.len();
        masked.push_str(&placeholder(number(span.slice(text))));
        moves.push((*span, (start..masked.len()).into()));
        at = span.end;
    }
    (masked + &text[at..], moves)
}

fn moved(offset: usize, moves: &[(Span, Span)]) -> usize {
    let last = moves.iter().rev().find(|(old, _)| old.start < offset);
    last.map_or(offset, |(old, new)| new.end + offset.saturating_sub(old.end))
}
