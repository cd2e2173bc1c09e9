//! Lays out a finding as a compiler would: a title, a place, the words underlined, and labelled details.

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};
use sayso_core::scenario::Span;

use crate::clean;

/// Wide enough that no sentence is shortened.
const WIDTH: usize = 4000;

/// Its text may come from anywhere: it is cleaned when rendered.
pub(crate) struct Diagnostic<'a> {
    pub(crate) level: Level<'a>,
    pub(crate) title: &'a str,
    pub(crate) file: &'a str,
    pub(crate) line: Option<u32>,
    pub(crate) column: Option<u32>,
    /// Shown in place of the line and the column.
    pub(crate) cell: Option<&'a str>,
    pub(crate) source: Option<(&'a str, Span)>,
    pub(crate) details: Vec<(&'static str, String)>,
}

impl Diagnostic<'_> {
    /// The text, without a final line feed.
    pub(crate) fn render(&self, colour: bool) -> String {
        let line = self.line.filter(|line| *line > 0).map(|line| line as usize);
        let mut group = Group::with_title(self.level.clone().primary_title(clean::line(self.title)));
        if let Some(cell) = self.cell {
            group = group.element(Origin::path(clean::line(&format!("{}:{cell}", self.file))));
        } else if !self.file.is_empty() {
            let mut origin = Origin::path(clean::line(self.file));
            if let Some(line) = line {
                origin = origin.line(line);
                if let Some(column) = self.column.filter(|column| *column > 0) {
                    origin = origin.char_column(column as usize);
                }
            }
            group = group.element(origin);
        }
        let source = self.source.filter(|(text, _)| !text.trim().is_empty());
        let has_snippet = source.is_some() && !self.file.is_empty();
        if let Some((text, words)) = source {
            let (text, words) = clean::line_with_span(text, words);
            let underline = AnnotationKind::Primary.span(words.start..words.end);
            group = group.element(Snippet::source(text).line_start(line.unwrap_or(1)).annotation(underline));
        }
        for (name, text) in &self.details {
            group = group.element(Level::NOTE.with_name(*name).message(clean::lines(text)));
        }
        let renderer = if colour { Renderer::styled() } else { Renderer::plain() };
        let rendered = renderer.term_width(WIDTH).render(&[group]);
        // The place is given apart from the snippet, whose columns are not the file's. The renderer then opens the
        // snippet with an empty place of its own, after the title, the place and a spacer.
        let lines =
            rendered.lines().enumerate().filter(|(index, line)| !(has_snippet && *index == 3 && line.contains(":::")));
        clean::for_log(&lines.map(|(_, line)| line).collect::<Vec<_>>().join("\n"))
    }
}
