//! How much a file may hold. Each limit lies far above what teams bring, and bounds the time and memory of reading.

use sayso_core::scenario::{Argument, Scenario, Sentence};

use crate::error::{Cause, Fault};

pub(crate) const FILE_BYTES: usize = 32 << 20;
pub(crate) const LINES: usize = 1_000_000;
/// Cells of a table or a workbook, blank ones between others included.
pub(crate) const CELLS: usize = 5_000_000;
pub(crate) const COLUMNS: usize = 1_000;
pub(crate) const SHEETS: usize = 2_000;
/// Elements of XML, or values of YAML with every alias written out.
pub(crate) const NODES: usize = 2_000_000;
pub(crate) const DEPTH: usize = 100;
/// Text once aliases, shared strings, backgrounds and outlines are written out.
pub(crate) const EXPANDED_BYTES: usize = 256 << 20;

/// Counts what a file expands to, since backgrounds, outlines and shared prose are copied into every scenario.
#[derive(Default)]
pub(crate) struct Budget {
    bytes: usize,
}

impl Budget {
    pub(crate) fn spend_bytes(&mut self, bytes: usize, line: u32) -> Result<(), Fault> {
        self.bytes = self.bytes.saturating_add(bytes);
        if self.bytes > EXPANDED_BYTES { Err(Cause::TooManySteps.at(line)) } else { Ok(()) }
    }

    pub(crate) fn spend(&mut self, scenario: &Scenario) -> Result<(), Fault> {
        let example = scenario.example.iter().flat_map(|(name, value)| [name, value]);
        let labels = scenario.tags.iter().chain(&scenario.id).chain([&scenario.name, &scenario.feature]).chain(example);
        let bytes = size_of_val(scenario) + labels.map(string_size).sum::<usize>() + size(&scenario.sentences);
        self.spend_bytes(bytes, scenario.line)
    }
}

fn string_size(text: &String) -> usize {
    size_of_val(text) + text.len()
}

pub(crate) fn size(sentences: &[Sentence]) -> usize {
    let size = |sentence: &Sentence| {
        let argument = match &sentence.argument {
            Some(Argument::Table(rows)) => {
                rows.iter().map(|row| size_of_val(row) + row.iter().map(string_size).sum::<usize>()).sum()
            }
            Some(Argument::Text(text)) => text.len(),
            None => 0,
        };
        size_of_val(sentence) + sentence.text.len() + sentence.template.as_ref().map_or(0, String::len) + argument
    };
    sentences.iter().map(size).sum()
}
