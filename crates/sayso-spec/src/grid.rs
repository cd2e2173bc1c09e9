//! Reads a table that is no spec, from CSV or a workbook, as plain cells under a header.

use std::path::Path;

use crate::error::{Cause, Fault, SpecError};
use crate::passage::Passage;
use crate::table::Row;
use crate::{Format, content, csv, decode, sheet, workbook};

/// A row that is not blank. In a workbook its line is its number.
#[derive(Clone, Debug)]
pub struct GridRow {
    pub line: u32,
    pub cells: Vec<String>,
}

/// See [`parse_grid`].
pub fn read_grid(path: &Path, score: impl Fn(&[String]) -> usize) -> Result<Vec<GridRow>, SpecError> {
    parse_grid(path, &content(path).map_err(|error| SpecError::io(path, error))?, score)
}

/// The header and the rows below it, none of which is wider. The header is the row near the top with the highest
/// `score`, under any separator and on any sheet. There are no rows if none scores.
pub fn parse_grid(path: &Path, bytes: &[u8], score: impl Fn(&[String]) -> usize) -> Result<Vec<GridRow>, SpecError> {
    let header = |rows: &[Row]| {
        let scores = rows.iter().take(sheet::PREAMBLE_ROWS).map(|row| score(&plain(row).cells));
        scores.zip(0..sheet::PREAMBLE_ROWS).rev().max_by_key(|(score, _)| *score).filter(|(score, _)| *score > 0)
    };
    let read = || -> Result<Vec<GridRow>, Fault> {
        let tables = match Format::of(path) {
            Some(Format::Workbook) => workbook::tables(bytes)?,
            _ => vec![csv::table(&Passage::of_file(decode::text(bytes)?), header)?.0],
        };
        let headed = tables.iter().filter_map(|rows| Some((header(rows)?, rows)));
        let Some(((_, index), rows)) = headed.rev().max_by_key(|((score, _), _)| *score) else { return Ok(Vec::new()) };
        let (header, help) = (&rows[index], "name every column, and put quotes around a cell that holds the separator");
        if let Some(row) = rows[index..].iter().find(|row| row.width() > header.width()) {
            return Err(Cause::CellCount { found: row.width(), expected: header.width(), help }.at(row.line));
        }
        Ok([header].into_iter().chain(rows[index..].iter().filter(|row| !row.repeats(header))).map(plain).collect())
    };
    read().map_err(|fault| fault.in_file(path))
}

fn plain(row: &Row) -> GridRow {
    GridRow { line: row.line, cells: (0..row.width()).map(|column| row.text(column).to_owned()).collect() }
}
