//! Reads test cases from Markdown, plain text, Gherkin, YAML, tables and the exports of test managers. Every sentence
//! keeps its place, and no step is dropped: what cannot be read is an error.
//!
//! This crate is internal to sayso and has no stable interface.

mod block;
mod body;
mod caption;
mod case;
mod cell;
mod columns;
mod csv;
mod decode;
mod discover;
mod document;
mod error;
mod example;
mod export;
mod front_matter;
mod gherkin;
mod grid;
mod html;
mod inline;
mod limits;
mod marker;
mod pairing;
mod passage;
mod prose;
mod sheet;
mod table;
mod title;
mod tree;
mod wordlist;
mod workbook;
mod wrap;

use std::fs::File;
use std::io::Read;
use std::path::Path;

use sayso_core::scenario::{Role, Scenario};

pub use crate::discover::discover;
pub use crate::error::SpecError;
use crate::error::{Cause, Fault};
pub use crate::grid::{GridRow, parse_grid, read_grid};
use crate::passage::Passage;
pub use crate::prose::{Statement, read_prose};
use crate::tree::Notation;
use crate::wrap::Syntax;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Format {
    Document(Syntax),
    Csv,
    Workbook,
    Gherkin,
    Tree(Notation),
}

impl Format {
    fn of(path: &Path) -> Option<Self> {
        match path.extension()?.to_str()?.to_ascii_lowercase().as_str() {
            "md" | "markdown" => Some(Self::Document(Syntax::Markdown)),
            "txt" => Some(Self::Document(Syntax::Text)),
            "csv" | "tsv" => Some(Self::Csv),
            "xlsx" | "xlsm" => Some(Self::Workbook),
            "feature" => Some(Self::Gherkin),
            "yaml" | "yml" => Some(Self::Tree(Notation::Yaml)),
            "xml" => Some(Self::Tree(Notation::Xml)),
            _ => None,
        }
    }

    /// Whether a file that a folder holds is meant as a spec. Projects keep other things in some of the formats. A file
    /// that cannot be opened counts, so that it is reported.
    fn is_spec(self, path: &Path) -> bool {
        match self {
            Self::Document(_) | Self::Csv | Self::Gherkin => true,
            Self::Workbook => content(path).map_or(true, |bytes| workbook::holds_cases(&bytes)),
            Self::Tree(notation) => content(path)
                .map_or(true, |bytes| tree::holds_cases(&Passage::of_file(decode::lossy(&bytes)), notation)),
        }
    }
}

/// Reads the scenarios of one file. See [`parse`].
pub fn read(path: &Path) -> Result<Vec<Scenario>, SpecError> {
    parse(path, &content(path).map_err(|error| SpecError::io(path, error))?)
}

/// The file's bytes, up to one more than a file may have.
fn content(path: &Path) -> std::io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    File::open(path)?.take(limits::FILE_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// Reads scenarios from a file's content, in the format that the extension of `path` names.
///
/// At least one of the scenarios has a step, except in Gherkin, where a file may have none. A case that is only a title
/// is returned without steps, so that it shows in the report. A case without a title is named after the file.
pub fn parse(path: &Path, bytes: &[u8]) -> Result<Vec<Scenario>, SpecError> {
    let format = Format::of(path).ok_or_else(|| SpecError::new(path, Cause::UnknownFormat))?;
    let mut scenarios = scenarios(format, bytes).map_err(|fault| fault.in_file(path))?;
    for scenario in scenarios.iter_mut().filter(|scenario| scenario.name.is_empty()) {
        let stem = || path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        scenario.name = scenario.id.clone().unwrap_or_else(stem);
    }
    Ok(scenarios)
}

fn scenarios(format: Format, bytes: &[u8]) -> Result<Vec<Scenario>, Fault> {
    let text = || match Passage::of_file(decode::text(bytes)?) {
        file if file.is_blank() => Err(Cause::Empty.at(1)),
        file => Ok(file),
    };
    let scenarios = match format {
        Format::Document(syntax) => document::scenarios(&text()?, syntax)?,
        Format::Csv => csv::scenarios(&text()?)?,
        Format::Workbook => workbook::scenarios(bytes)?,
        Format::Tree(notation) => tree::scenarios(&text()?, notation)?,
        // Gherkin leaves no doubt about what is a step, so a file without any has not been misread.
        Format::Gherkin => return gherkin::scenarios(&Passage::of_file(decode::text(bytes)?)),
    };
    if !scenarios.iter().any(has_steps) {
        let line = scenarios.first().map_or(1, |scenario| scenario.line);
        return Err(if format == Format::Workbook { Cause::NoSteps.in_whole() } else { Cause::NoSteps.at(line) });
    }
    Ok(scenarios)
}

fn has_steps(scenario: &Scenario) -> bool {
    scenario.sentences.iter().any(|sentence| sentence.role != Role::Context)
}
