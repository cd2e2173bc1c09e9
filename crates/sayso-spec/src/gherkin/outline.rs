//! A scenario as written, and the scenarios that its rows of examples expand to.

use sayso_core::scenario::{Argument, Scenario, Sentence};

use crate::error::{Cause, Fault};
use crate::{Budget, has_steps};

pub(super) struct Outline {
    pub(super) scenario: Scenario,
    /// Whether it is headed `Scenario Outline:`. A plain scenario may have examples too.
    pub(super) needs_examples: bool,
    pub(super) examples: Vec<Examples>,
}

pub(super) struct Examples {
    pub(super) tags: Vec<String>,
    /// Each row and its line. The first names the placeholders.
    pub(super) rows: Vec<(u32, Vec<String>)>,
}

impl Outline {
    /// The scenarios to run, each opened by `background`.
    pub(super) fn expand(self, background: &[Sentence], budget: &mut Budget) -> Result<Vec<Scenario>, Fault> {
        // A scenario without steps must not pass on the strength of its background.
        let background = if has_steps(&self.scenario) { background } else { &[] };
        let mut scenarios = Vec::new();
        let mut add = |mut scenario: Scenario| {
            scenario.sentences.splice(0..0, background.iter().cloned());
            budget.spend(&scenario).map(|()| scenarios.push(scenario))
        };
        let has_placeholder = |sentence: &Sentence| sentence.text.contains('<');
        let is_template = self.needs_examples && self.scenario.sentences.iter().any(has_placeholder);
        if self.examples.is_empty() && !is_template {
            add(self.scenario.clone())?;
        }
        for examples in &self.examples {
            let Some(((_, names), rows)) = examples.rows.split_first() else { continue };
            for (line, values) in rows {
                let example: Vec<_> = names.iter().cloned().zip(values.iter().cloned()).collect();
                add(Scenario {
                    name: self.scenario.name.clone(),
                    id: self.scenario.id.clone(),
                    line: *line,
                    tags: [self.scenario.tags.as_slice(), &examples.tags].concat(),
                    sentences: self.scenario.sentences.iter().map(|sentence| instance(sentence, &example)).collect(),
                    example,
                })?;
            }
        }
        if scenarios.is_empty() {
            return Err(Cause::Gherkin("the outline has no rows under `Examples:`").at(self.scenario.line));
        }
        Ok(scenarios)
    }
}

fn instance(template: &Sentence, example: &[(String, String)]) -> Sentence {
    let fill_row = |row: &Vec<String>| row.iter().map(|cell| fill(cell, example)).collect();
    Sentence {
        text: fill(&template.text, example).replace('\n', " "),
        template: Some(template.text.clone()),
        argument: template.argument.as_ref().map(|argument| match argument {
            Argument::Table(rows) => Argument::Table(rows.iter().map(fill_row).collect()),
            Argument::Text(text) => Argument::Text(fill(text, example)),
        }),
        ..template.clone()
    }
}

/// Replaces each `<name>` in one pass, so that a value which looks like a placeholder stays as it is.
fn fill(template: &str, example: &[(String, String)]) -> String {
    let mut filled = String::new();
    let mut rest = template;
    while let Some((before, after)) = rest.split_once('<') {
        let found = example
            .iter()
            .find_map(|(name, value)| Some((value.as_str(), after.strip_prefix(name)?.strip_prefix('>')?)));
        let (value, after) = found.unwrap_or(("<", after));
        filled.extend([before, value]);
        rest = after;
    }
    filled + rest
}
