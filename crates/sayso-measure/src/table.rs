//! A [`Table`] of labels, as a team keeps it in CSV or a workbook. Columns are found by their names.

use std::fmt::Display;
use std::path::{Path, PathBuf};

use sayso_report::BadInput;
use sayso_spec::GridRow;
use sayso_suite::{Loaded, bad_file, bad_spec};

pub(crate) struct Table {
    pub path: PathBuf,
    pub header: GridRow,
    pub rows: Vec<GridRow>,
}

/// In lower case, with single spaces for whatever is no letter or digit.
pub(crate) fn plain(text: &str) -> String {
    let words = text.split(|letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty());
    words.collect::<Vec<_>>().join(" ").to_lowercase()
}

/// With single spaces.
pub(crate) fn folded(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// The row's text in the column, unless there is none.
pub(crate) fn cell(row: &GridRow, column: Option<usize>) -> Option<&str> {
    row.cells.get(column?).map(String::as_str).filter(|text| !text.is_empty())
}

impl Table {
    /// Reads the file, unless its `content` is given. The header is the row with most names that are known, and
    /// `usage` tells what it should be.
    pub fn read(path: &Path, content: Option<&str>, is_known: fn(&str) -> bool, usage: &str) -> Loaded<Self> {
        let score = |cells: &[String]| cells.iter().filter(|name| is_known(&plain(name))).count();
        let grid = match content {
            Some(text) => sayso_spec::parse_grid(path, text.as_bytes(), score),
            None => sayso_spec::read_grid(path, score),
        };
        let mut rows = grid.map_err(bad_spec)?.into_iter();
        let header = rows.next().ok_or_else(|| bad_file(path, Some(1), format!("found no header\n{usage}")))?;
        let table = Self { path: path.to_owned(), header, rows: rows.collect() };
        let names: Vec<String> = table.header.cells.iter().map(|name| plain(name)).collect();
        if let Some(at) = (0..names.len()).find(|at| is_known(&names[*at]) && names[..*at].contains(&names[*at])) {
            return Err(table.error(&table.header, format!("two columns are named `{}`\n{usage}", names[at])));
        }
        Ok(table)
    }

    /// The column with the earliest of these names.
    pub fn column(&self, names: &[&str]) -> Option<usize> {
        names.iter().find_map(|name| self.header.cells.iter().position(|own| plain(own) == *name))
    }

    /// The names of the other columns.
    pub fn unread(&self, read: &[Option<usize>]) -> Vec<String> {
        let names = self.header.cells.iter().enumerate();
        names
            .filter(|(at, name)| !name.is_empty() && !read.contains(&Some(*at)))
            .map(|(_, name)| name.clone())
            .collect()
    }

    pub fn error(&self, row: &GridRow, message: impl Display) -> Box<BadInput> {
        bad_file(&self.path, Some(row.line), message)
    }
}
