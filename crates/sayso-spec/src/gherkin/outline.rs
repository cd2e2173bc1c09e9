//! A scenario as written, and the scenarios that its rows of examples expand to.

use sayso_core::scenario::{Scenario, Sentence};

use crate::error::{Cause, Fault};
use crate::example::Example;
use crate::has_steps;
use crate::limits::Budget;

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
        let mut add = |mut scenario: Scenario, budget: &mut Budget| {
            scenario.sentences.splice(0..0, background.iter().cloned());
            budget.spend(&scenario).map(|()| scenarios.push(scenario))
        };
        let has_placeholder = |sentence: &Sentence| sentence.text.contains('<');
        let is_template = self.needs_examples && self.scenario.sentences.iter().any(has_placeholder);
        if self.examples.is_empty() && !is_template {
            add(self.scenario.clone(), budget)?;
        }
        for examples in &self.examples {
            let Some(((_, names), rows)) = examples.rows.split_first() else { continue };
            for (line, values) in rows {
                let example =
                    Example { line: *line, values: names.iter().cloned().zip(values.iter().cloned()).collect() };
                let scenario = Scenario {
                    name: self.scenario.name.clone(),
                    id: self.scenario.id.clone(),
                    feature: self.scenario.feature.clone(),
                    line: *line,
                    tags: [self.scenario.tags.as_slice(), &examples.tags].concat(),
                    sentences: example.instances(&self.scenario.sentences, budget)?,
                    example: example.values,
                };
                add(scenario, budget)?;
            }
        }
        if scenarios.is_empty() && has_steps(&self.scenario) {
            return Err(Cause::Gherkin("the outline has no rows under `Examples:`").at(self.scenario.line));
        }
        Ok(scenarios)
    }
}
