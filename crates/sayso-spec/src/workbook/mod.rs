//! Reads cases from the visible sheets of an Excel workbook. A sheet that is no table of steps, such as a cover, is
//! passed over.

mod cells;
mod merges;

use std::collections::HashSet;
use std::sync::LazyLock;

use sayso_core::scenario::Scenario;

use self::cells::Sheet;
use crate::columns::{Column, Columns};
use crate::error::{Cause, Fault};
use crate::limits::Budget;
use crate::passage::Passage;
use crate::table::Row;
use crate::wordlist::{self, WordList};
use crate::{marker, sheet};

static VERBS: LazyLock<WordList> = LazyLock::new(|| WordList::new(include_str!("../../data/verbs.txt")));

pub(crate) fn scenarios(bytes: &[u8]) -> Result<Vec<Scenario>, Fault> {
    let mut budget = Budget::default();
    let (mut tables, mut others) = (Vec::new(), Vec::new());
    for mut sheet in cells::sheets(bytes, usize::MAX)? {
        let Some(header) = header(&sheet.rows) else {
            others.push(sheet);
            continue;
        };
        let header = merges::resolve(&mut sheet, header);
        let cases = sheet::cases(sheet.rows, header, &mut budget).map_err(|fault| fault.on_sheet(&sheet.name))?;
        tables.push((sheet.name, cases));
    }
    let titles = tables.iter().flat_map(|(_, cases)| cases).map(|case| case.name.as_str()).collect();
    let unread = others.iter().find(|sheet| !sheet.rows.is_empty() && (tables.is_empty() || has_steps(sheet, &titles)));
    if let Some(Sheet { name, rows, .. }) = unread {
        return Err(Cause::NoSheetHeader.at(rows[0].line).on_sheet(name));
    }
    // A sheet that has only its header is a blank form.
    tables.retain(|(_, cases)| !matches!(&cases[..], [only] if only.sentences.is_empty() && only.name.is_empty()));
    let has_several = tables.len() > 1;
    let mut scenarios = Vec::new();
    for (sheet, cases) in tables {
        for mut case in cases {
            if has_several && case.name.is_empty() && case.id.is_none() {
                let titled = crate::title::scenario(&sheet, case.line);
                (case.name, case.id) = (titled.name, titled.id);
            }
            // Until here, a sentence's column has been that of its cell.
            for sentence in &mut case.sentences {
                sentence.cell = Some(reference(&sheet, sentence.line, sentence.column));
                (sentence.column, sentence.continuations) = (1, Vec::new());
            }
            scenarios.push(case);
        }
    }
    Ok(scenarios)
}

/// The rows of each visible sheet.
pub(crate) fn tables(bytes: &[u8]) -> Result<Vec<Vec<Row>>, Fault> {
    Ok(cells::sheets(bytes, usize::MAX)?.into_iter().map(|sheet| sheet.rows).collect())
}

/// Whether the workbook looks like test cases. One that is broken may be.
pub(crate) fn holds_cases(bytes: &[u8]) -> bool {
    let is_spec = |sheet: &Sheet| header(&sheet.rows).is_some() || has_steps(sheet, &HashSet::new());
    cells::sheets(bytes, 2 * sheet::PREAMBLE_ROWS).map_or(true, |sheets| sheets.iter().any(is_spec))
}

/// The index of the header, if the sheet is a table of steps and not, say, a list of cases with their last results.
fn header(rows: &[Row]) -> Option<usize> {
    let (_, index) = sheet::header(rows)?;
    Columns::of(&rows[index], &rows[index + 1..]).map(|_| index)
}

/// Whether a sheet without a header seems to hold steps all the same. An index of the cases' `titles` does not.
fn has_steps(sheet: &Sheet, titles: &HashSet<&str>) -> bool {
    let is_step = |cell: &Passage| {
        let text = cell.text().trim();
        let words = wordlist::words(marker::marker(text).map_or(text, |(_, words)| words));
        words.len() > 1 && VERBS.kind(&words[0]).is_some() && !titles.contains(text)
    };
    let names_steps = |row: &Row| {
        let is_known = |cell: &Passage| matches!(Column::named(cell.text()), Column::Expected | Column::Action);
        row.cells.iter().any(is_known)
    };
    let steps = sheet.rows.iter().filter(|row| row.cells.iter().any(is_step)).count();
    steps * 3 > sheet.rows.len() || (steps > 0 && sheet.rows.iter().take(sheet::PREAMBLE_ROWS).any(names_steps))
}

/// A cell as Excel names it, such as `Cases!C4` or `'Sign in'!AB2`. Rows and columns count from 1.
pub(crate) fn reference(sheet: &str, row: u32, column: u32) -> String {
    let numbers = std::iter::successors(column.checked_sub(1), |rest| (rest / 26).checked_sub(1));
    let letters: Vec<char> = numbers.map(|rest| char::from(b'A' + (rest % 26) as u8)).collect();
    let letters: String = letters.iter().rev().collect();
    if sheet.chars().all(|c| c.is_alphanumeric() || c == '_') {
        format!("{sheet}!{letters}{row}")
    } else {
        format!("'{}'!{letters}{row}", sheet.replace('\'', "''"))
    }
}
