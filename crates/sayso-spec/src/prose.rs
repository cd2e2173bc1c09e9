//! Reads a document that is no spec, such as requirements, as a list of [`Statement`]s.

use std::path::Path;

use crate::block::{self, Block, Kind};
use crate::error::{Cause, Fault, SpecError};
use crate::inline::Quotes;
use crate::passage::Passage;
use crate::table::Row;
use crate::wrap::Syntax;
use crate::{Format, content, decode, front_matter};

/// Words whose full stop ends no sentence.
const ABBREVIATIONS: &[&str] =
    &["e.g", "i.e", "vs", "cf", "approx", "incl", "max", "min", "no", "mr", "mrs", "ms", "dr"];

/// A sentence, or a row of a table. An item of a list starts with the words that lead into the list.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Statement {
    /// The nearest heading above it.
    pub heading: String,
    pub line: u32,
    /// On one line, and without markup.
    pub text: String,
}

/// The statements of a file of Markdown or plain text. Code blocks and front matter are left out.
pub fn read_prose(path: &Path) -> Result<Vec<Statement>, SpecError> {
    let Some(Format::Document(syntax)) = Format::of(path) else { return Err(SpecError::new(path, Cause::NoProse)) };
    let bytes = content(path).map_err(|error| SpecError::io(path, error))?;
    statements(&bytes, syntax).map_err(|fault| fault.in_file(path))
}

fn statements(bytes: &[u8], syntax: Syntax) -> Result<Vec<Statement>, Fault> {
    let lines = Passage::of_file(decode::text(bytes)?).lines();
    let blocks = block::blocks(&lines[front_matter::read(&lines).map_or(0, |(_, length)| length)..], syntax)?;
    let (mut statements, mut heading) = (Vec::new(), String::new());
    // A paragraph has no depth, and so leads into items of any indent.
    let depth = |block: &Block| matches!(block.kind, Kind::Item(_)).then_some(block.indent);
    let mut leads: Vec<(Option<usize>, String)> = Vec::new();
    for (at, block) in blocks.iter().enumerate() {
        leads.retain(|(own, _)| *own < depth(block));
        let mut parts = match &block.kind {
            Kind::Heading(_) => {
                heading = one_line(block.text.text());
                continue;
            }
            Kind::Table(table) => rows(table),
            Kind::Item(_) | Kind::Paragraph { .. } | Kind::Caption => sentences(&block.text),
            Kind::Code(_) | Kind::Gherkin(_) => continue,
        };
        if let Some((_, lead)) = leads.last() {
            parts.iter_mut().for_each(|(_, text)| *text = format!("{lead} {text}"));
        }
        let has_items = blocks.get(at + 1).is_some_and(|next| depth(next) > depth(block));
        leads.extend(parts.pop_if(|(_, text)| has_items && text.ends_with(':')).map(|(_, text)| (depth(block), text)));
        statements.extend(parts.into_iter().map(|(line, text)| Statement { heading: heading.clone(), line, text }));
    }
    Ok(statements)
}

fn one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// Each row below the first, with every cell after the name of its column.
fn rows(table: &[Row]) -> Vec<(u32, String)> {
    let Some((header, body)) = table.split_first() else { return Vec::new() };
    let spelled = |row: &Row| {
        let filled = (0..row.width()).filter(|column| !row.text(*column).is_empty());
        let cells = filled.map(|column| format!("{}: {}", header.text(column), row.text(column)));
        (row.line, one_line(&cells.collect::<Vec<_>>().join("; ")))
    };
    body.iter().filter(|row| !row.is_blank()).map(spelled).collect()
}

fn sentences(passage: &Passage) -> Vec<(u32, String)> {
    let (text, mut quotes, mut starts) = (passage.text(), Quotes::default(), vec![0]);
    for (at, space) in text.match_indices(char::is_whitespace) {
        let next = at + space.len();
        let word = text[..at].rsplit(char::is_whitespace).next().unwrap_or_default();
        let is_short = ABBREVIATIONS.contains(&word.trim_matches(['(', '.']).to_lowercase().as_str());
        let goes_on = text[next..].trim_start().starts_with(char::is_lowercase);
        if crate::wrap::ends_sentence(word) && !is_short && !goes_on && !quotes.are_open_at(text, at) {
            starts.push(next);
        }
    }
    let ends = starts.iter().skip(1).copied().chain([text.len()]);
    let parts = starts.iter().zip(ends).map(|(start, end)| (passage.line_at(*start), one_line(&text[*start..end])));
    parts.filter(|(_, text)| text.contains(char::is_alphanumeric)).collect()
}
