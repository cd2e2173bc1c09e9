//! Why a file cannot be read. Readers return a [`Fault`], which becomes a [`SpecError`] once the path is added.

use std::path::{Path, PathBuf};
use std::{fmt, io};

use crate::{limits, workbook};

/// A path that does not yield scenarios. It displays as `path:line: cause`.
#[derive(Debug)]
pub struct SpecError {
    pub path: PathBuf,
    /// Absent when the cause is not in the file's content.
    pub line: Option<u32>,
    /// In a workbook, the sheet and the cell. `line` is then the row.
    pub cell: Option<String>,
    cause: Cause,
}

impl SpecError {
    pub(crate) fn new(path: &Path, cause: Cause) -> Self {
        Self { path: path.to_owned(), line: None, cell: None, cause }
    }

    pub(crate) fn io(path: &Path, error: io::Error) -> Self {
        Self::new(path, if error.kind() == io::ErrorKind::NotFound { Cause::Missing } else { Cause::Io(error) })
    }

    /// The cause, without the path and the line.
    pub fn message(&self) -> String {
        self.cause.to_string()
    }
}

impl fmt::Display for SpecError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.cell.clone().or(self.line.map(|line| line.to_string())) {
            Some(line) => write!(f, "{}:{line}: {}", self.path.display(), self.cause),
            None => write!(f, "{}: {}", self.path.display(), self.cause),
        }
    }
}

impl std::error::Error for SpecError {
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        self.cause.source()
    }
}

const FORMATS: &str = "Markdown (.md, .markdown), plain text (.txt), CSV (.csv, .tsv), Excel (.xlsx), \
    Gherkin (.feature), YAML (.yaml, .yml) or XML (.xml)";

/// Messages quote at most a keyword of the file, because a whole line may hold a password.
#[derive(Debug, thiserror::Error)]
pub(crate) enum Cause {
    #[error("no such file or folder")]
    Missing,
    #[error("cannot read it: {0}")]
    Io(#[source] io::Error),
    #[error("unknown format; a spec is {FORMATS}")]
    UnknownFormat,
    #[error("unknown format; requirements are Markdown (.md, .markdown) or plain text (.txt)")]
    NoProse,
    #[error("the folder holds no spec; a spec is {FORMATS}")]
    NoSpecs,
    #[error("the file is empty")]
    Empty,
    #[error("the file is binary or holds the control character U+{0:04X}; save it as text")]
    Binary(u32),
    #[error("the file is not valid {0}; save it as UTF-8")]
    Encoding(&'static str),
    #[error("the file is larger than {} MiB; split it", limits::FILE_BYTES >> 20)]
    TooLarge,
    #[error("the file expands to too many steps; split it")]
    TooManySteps,
    #[error("the file has more than {0} {1}; split it")]
    TooMany(usize, &'static str),
    #[error("the file is nested more than {} levels deep", limits::DEPTH)]
    TooDeep,
    #[error("the file holds no test cases: found no `steps` that are written in words")]
    NotCases,
    #[error("the file is not valid YAML: {problem}\n{help}")]
    Yaml { problem: String, help: &'static str },
    #[error("YAML takes the words from `#` on for a comment; put quotes around the text, or a space after `#`")]
    YamlComment,
    #[error("the XML cannot be read: {0}")]
    Xml(&'static str),
    #[error("no steps found")]
    NoSteps,
    #[error("no header names a column of steps; add a header row with `Action` and `Expected result`")]
    NoHeader,
    #[error(
        "no header names a column of steps\nadd a header row with `Action` and `Expected result`, or hide a sheet that \
         holds no cases"
    )]
    NoSheetHeader,
    #[error("the workbook is damaged, has a password or is in another format; save it again as .xlsx")]
    Workbook,
    #[error("the formula has never been calculated; open the workbook in a spreadsheet program and save it")]
    Formula,
    #[error("the row and the header differ in their number of cells ({found} and {expected}); {help}")]
    CellCount { found: usize, expected: usize, help: &'static str },
    #[error("the {0} that starts here is never closed")]
    Unclosed(&'static str),
    #[error("the file ends too soon: line {0} {1}")]
    EarlyEnd(u32, &'static str),
    #[error("Gherkin has no language `{0}`")]
    Language(String),
    #[error("the keywords are not English; put `# language: {0}` on the first line")]
    UndeclaredLanguage(&'static str),
    #[error("`{found}` is not a keyword; did you mean `{meant}`?")]
    Mistyped { found: String, meant: &'static str },
    #[error("expected a step that starts with a keyword such as Given, When, Then, And or *")]
    NotAStep,
    #[error("{0}")]
    Gherkin(&'static str),
}

impl Cause {
    pub(crate) fn at(self, line: u32) -> Fault {
        Fault { line: Some(line), cell: None, cause: self }
    }

    /// A fault of a file that has no lines.
    pub(crate) fn in_whole(self) -> Fault {
        Fault { line: None, cell: None, cause: self }
    }
}

/// A cause and the place where it lies.
#[derive(Debug)]
pub(crate) struct Fault {
    line: Option<u32>,
    cell: Option<String>,
    cause: Cause,
}

impl Fault {
    /// The fault with its line taken for a row of `sheet`.
    pub(crate) fn on_sheet(self, sheet: &str) -> Self {
        self.in_cell(sheet, 1)
    }

    pub(crate) fn in_cell(self, sheet: &str, column: u32) -> Self {
        Self { cell: self.line.map(|row| workbook::reference(sheet, row, column)), ..self }
    }

    pub(crate) fn in_file(self, path: &Path) -> SpecError {
        SpecError { path: path.to_owned(), line: self.line, cell: self.cell, cause: self.cause }
    }
}
