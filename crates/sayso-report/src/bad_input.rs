//! Reports input that stops a run before it starts, such as a missing file or a syntax error in a plan.

use annotate_snippets::Level;
use sayso_core::run;
use sayso_core::scenario::Span;
use serde_json::Value;

use crate::diagnostic::Diagnostic;
use crate::json;

#[derive(Clone, Debug, Default)]
pub struct BadInput {
    /// Empty when no file is at fault.
    pub file: String,
    pub line: Option<u32>,
    /// In a workbook, the sheet and the cell.
    pub cell: Option<String>,
    pub message: String,
    /// The text of the line, and the bytes of it that are at fault.
    pub source: Option<(String, Span)>,
}

impl BadInput {
    /// The error as a compiler would show it, without a final line feed. Lines of the message after the first are
    /// shown as help.
    pub fn render(&self, colour: bool) -> String {
        let source = self.source.as_ref().map(|(text, words)| (text.as_str(), *words));
        let column = source.and_then(|(text, words)| u32::try_from(text.get(..words.start)?.chars().count() + 1).ok());
        let (title, help) = self.message.trim_end().split_once('\n').unwrap_or((&self.message, ""));
        let details = if help.is_empty() { Vec::new() } else { vec![("help", help.to_owned())] };
        let cell = self.cell.as_deref();
        Diagnostic { level: Level::ERROR, title, file: &self.file, line: self.line, column, cell, source, details }
            .render(colour)
    }

    /// The error as a JSON document on one line, without a final line feed.
    pub fn to_json(&self) -> String {
        let (file, line, message) = (Value::from(&*self.file), Value::from(self.line), Value::from(&*self.message));
        let cell = self.cell.as_deref().map(|cell| format!(r#""cell":{},"#, Value::from(cell))).unwrap_or_default();
        let error = format!(r#"{{"file":{file},"line":{line},{cell}"message":{message}}}"#);
        json::escape_controls(&format!(r#"{{"version":{},"error":{error},"scenarios":[]}}"#, run::VERSION))
    }
}
