//! Test cases as their authors wrote them. A [`Scenario`] is a list of [`Sentence`]s that know where they stand.

use std::ops::Range;

use serde::{Deserialize, Serialize};

/// A range of bytes in a sentence's text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Span {
    pub start: usize,
    pub end: usize,
}

impl Span {
    /// The span that covers all of `text`.
    pub fn all_of(text: &str) -> Self {
        Self { start: 0, end: text.len() }
    }

    /// The words that this span covers, or nothing when it does not fit `text`.
    pub fn slice(self, text: &str) -> &str {
        text.get(self.start..self.end).unwrap_or_default()
    }
}

impl From<Range<usize>> for Span {
    fn from(range: Range<usize>) -> Self {
        Self { start: range.start, end: range.end }
    }
}

/// One test case.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Scenario {
    /// For a row of an outline, the outline's own name, placeholders included.
    pub name: String,
    /// The author's case id, such as `TC-12`.
    pub id: Option<String>,
    /// In Gherkin, the name of its feature.
    pub feature: String,
    pub line: u32,
    pub tags: Vec<String>,
    /// For a row of an outline, each placeholder's name and value.
    pub example: Vec<(String, String)>,
    pub sentences: Vec<Sentence>,
}

/// What the layout of the file says about a sentence.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Role {
    /// A step with no further marking: it may act, check or do both.
    #[default]
    Step,
    /// It stands after `Then` or `Expected:`, or in a column of expected results.
    Expectation,
    /// Prose around the steps: a description, test data or preconditions.
    Context,
}

/// One step, cell or expected result. It may hold several clauses or grammatical sentences.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Sentence {
    /// The words on one line, without numbering, keyword or emphasis. Quotes and backticks are kept.
    pub text: String,
    pub role: Role,
    /// The line, counted from 1, on which the text starts.
    pub line: u32,
    /// The column, counted in characters from 1, at which the text starts.
    pub column: u32,
    /// In a workbook, the sheet and the cell, such as `Cases!C4`. `line` is then the row.
    pub cell: Option<String>,
    /// Where the text continues on a later line: the byte offset in `text`, and that line.
    pub continuations: Vec<(usize, u32)>,
    /// In Gherkin, the keyword as it is written, such as `Given`.
    pub keyword: Option<String>,
    /// The author's own number for the step.
    pub number: Option<String>,
    /// In an outline, the text before its placeholders were filled in.
    pub template: Option<String>,
    pub argument: Option<Argument>,
}

impl Sentence {
    /// What a report puts before the text: its keyword, `Expected:` however the file marks a result, or its number.
    pub fn lead(&self) -> String {
        match (&self.keyword, self.role, &self.number) {
            (Some(keyword), ..) => keyword.clone(),
            (None, Role::Expectation, _) => "Expected:".into(),
            (None, _, Some(number)) => format!("{}.", number.trim_end_matches('.')),
            (None, _, None) => String::new(),
        }
    }

    /// The line on which the byte at `offset` of the text stands.
    pub fn line_at(&self, offset: usize) -> u32 {
        self.continuations.iter().rev().find(|(start, _)| *start <= offset).map_or(self.line, |(_, line)| *line)
    }
}

/// Data attached to a sentence.
#[derive(Clone, Debug, PartialEq)]
pub enum Argument {
    Table(Vec<Vec<String>>),
    Text(String),
}
