//! Reads cases from CSV. The separator and the header row are the ones under which most columns have a known name.

use csv_core::{ReadFieldResult, ReaderBuilder};
use sayso_core::scenario::Scenario;

use crate::error::{Cause, Fault};
use crate::limits::{self, Budget};
use crate::passage::Passage;
use crate::sheet;
use crate::table::Row;

const SEPARATORS: [u8; 4] = *b",;\t|";

pub(crate) fn scenarios(file: &Passage) -> Result<Vec<Scenario>, Fault> {
    let (rows, index) = table(file, sheet::header)?;
    sheet::cases(rows, index, &mut Budget::default())
}

/// The rows and the index of their header. `header` gives the score and the index of the best among the first rows.
pub(crate) fn table(
    file: &Passage,
    header: impl Fn(&[Row]) -> Option<(usize, usize)>,
) -> Result<(Vec<Row>, usize), Fault> {
    let (declared, start) = declared_separator(file.text());
    let mut best = (0, declared.unwrap_or(b','), 0);
    for separator in declared.into_iter().chain(SEPARATORS) {
        let top: Vec<Row> = rows(file, start, separator).take(sheet::PREAMBLE_ROWS).map_while(Result::ok).collect();
        if let Some((score, index)) = header(&top).filter(|(score, _)| *score > best.0) {
            best = (score, separator, index);
        }
    }
    let (_, separator, index) = best;
    Ok((rows(file, start, separator).collect::<Result<_, _>>()?, index))
}

/// The separator that a first line of `sep=;` names for Excel, and the offset of the line after it.
fn declared_separator(text: &str) -> (Option<u8>, usize) {
    let start = text.len() - text.trim_start().len();
    let line = text[start..].split_inclusive('\n').next().unwrap_or_default();
    match line.trim_start_matches('"').as_bytes().split_at_checked(4) {
        Some((key, [separator, ..])) if key.eq_ignore_ascii_case(b"sep=") => {
            (Some(*separator).filter(|byte| byte.is_ascii() && !b"\"\n ".contains(byte)), start + line.len())
        }
        _ => (None, 0),
    }
}

/// The rows that are not blank. The parser only finds where each field ends, so that cells keep their places.
fn rows(file: &Passage, mut offset: usize, separator: u8) -> impl Iterator<Item = Result<Row, Fault>> {
    let bytes = file.text().as_bytes();
    let mut reader = ReaderBuilder::new().delimiter(separator).build();
    let mut count = 0;
    let mut scratch = [0; 1024];
    let rows = std::iter::from_fn(move || {
        let mut cells = Vec::new();
        loop {
            // A space before the opening quote would hide it from the parser.
            let is_padding = |byte: &&u8| **byte == b' ' || (**byte == b'\n' && cells.is_empty());
            offset += bytes[offset..].iter().take_while(is_padding).count();
            let start = offset;
            let (is_last, terminator) = loop {
                let (result, read, _) = reader.read_field(&bytes[offset..], &mut scratch);
                offset += read;
                match result {
                    ReadFieldResult::InputEmpty | ReadFieldResult::OutputFull => {}
                    ReadFieldResult::Field { record_end } => break (record_end, read.min(1)),
                    ReadFieldResult::End => return None,
                }
            };
            match unquote(file.slice(start..offset - terminator).trim()) {
                Ok(cell) => cells.push(cell),
                Err(fault) => return Some(Err(fault)),
            }
            count += 1;
            let line = cells[0].line();
            if count > limits::CELLS {
                return Some(Err(Cause::TooMany(limits::CELLS, "cells").at(line)));
            }
            if is_last {
                let mut row = Row { line, cells };
                row.cells.truncate(row.width());
                let is_too_wide = row.cells.len() > limits::COLUMNS;
                return Some(if is_too_wide {
                    Err(Cause::TooMany(limits::COLUMNS, "columns").at(line))
                } else {
                    Ok(row)
                });
            }
        }
    });
    // A table pasted from a chat may still have its code fence.
    let is_fence = |row: &Row| row.cells.len() == 1 && matches!(row.text(0), "```" | "```csv" | "```tsv");
    rows.filter(move |row| !row.as_ref().is_ok_and(|row| row.is_blank() || is_fence(row)))
}

fn unquote(field: Passage) -> Result<Passage, Fault> {
    let Some(inner) = field.text().strip_prefix('"') else { return Ok(field) };
    match inner.strip_suffix('"').filter(|inner| !inner.replace("\"\"", "").contains('"')) {
        Some(inner) => Ok(field.slice(1..1 + inner.len()).replace("\"\"", "\"").trim()),
        // Written by hand: `"Saved" is shown`.
        None if inner.contains('"') && !inner.contains('\n') => Ok(field),
        None => Err(Cause::Unclosed("quoted cell").at(field.line())),
    }
}
