//! Reads cases from CSV. The separator and the header row are the ones under which most columns have a known name.

use csv_core::{ReadFieldResult, ReaderBuilder};
use sayso_core::scenario::{Role, Scenario};

use crate::columns::{self, Columns};
use crate::error::{Cause, Fault};
use crate::passage::Passage;
use crate::table::{self, Row};
use crate::{Budget, has_steps, title};

const SEPARATORS: [u8; 4] = *b",;\t|";

/// How many rows may stand above the header.
const PREAMBLE_ROWS: usize = 30;

pub(crate) fn scenarios(file: &Passage) -> Result<Vec<Scenario>, Fault> {
    let mut best = (0, b',', 0);
    for separator in SEPARATORS {
        for (index, row) in rows(file, separator).take(PREAMBLE_ROWS).map_while(Result::ok).enumerate() {
            let score = columns::score(&row);
            if score > best.0 && Columns::of(&row, &[]).is_some() {
                best = (score, separator, index);
            }
        }
    }
    let (_, separator, index) = best;
    let rows = rows(file, separator).collect::<Result<Vec<_>, _>>()?;
    let header = rows.get(index).ok_or(Cause::NoHeader.at(1))?;
    let (above, below) = (&rows[..index], &rows[index + 1..]);
    let columns = Columns::of(header, below).ok_or(Cause::NoHeader.at(header.line))?;
    let mut cases = table::cases(&columns, below, "put quotes around a cell that holds the separator")?;

    // Excel reads a first line of `sep=;` as the separator.
    let mut preamble = above.iter().map(|row| row.joined(" ")).filter(|text| !text.text().starts_with("sep="));
    let mut unnamed = cases.remove(0);
    if let Some(title) = preamble.next() {
        let titled = title::scenario(title.text().trim_start_matches('#'), title.line());
        unnamed = Scenario { sentences: unnamed.sentences, tags: unnamed.tags, ..titled };
    }
    let mut shared: Vec<_> =
        preamble.filter(|text| !text.text().starts_with('#')).map(|text| text.sentence(Role::Context)).collect();
    if cases.is_empty() || has_steps(&unnamed) {
        cases.insert(0, unnamed);
    } else {
        shared.extend(unnamed.sentences);
    }
    let mut budget = Budget::default();
    for case in &mut cases {
        case.sentences.splice(0..0, shared.iter().cloned());
        budget.spend(case)?;
    }
    Ok(cases)
}

/// The rows that are not blank. The parser only finds where each field ends, so that cells keep their places.
fn rows(file: &Passage, separator: u8) -> impl Iterator<Item = Result<Row, Fault>> {
    let bytes = file.text().as_bytes();
    let mut reader = ReaderBuilder::new().delimiter(separator).build();
    let mut offset = 0;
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
            if is_last {
                return Some(Ok(Row { line: cells[0].line(), cells }));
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
