//! The Gherkin file of one document. People edit it, so scenarios are only ever added to its end.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use sayso_core::scenario::Scenario;
use sayso_core::trace::RULE_TAG;
use sayso_suite::{Loaded, bad_file, bad_spec, text_of, write_atomically};

use crate::grounding::{Kind, NewScenario};
use crate::one_line;
use crate::rules::{Entry, number};

/// The ids of the rules that these tags name.
pub(crate) fn rules_in(tags: &[String]) -> impl Iterator<Item = &str> {
    tags.iter().filter_map(|tag| tag.strip_prefix(RULE_TAG)).filter(|id| number(id).is_some())
}

pub(crate) struct Feature {
    pub path: PathBuf,
    pub scenarios: Vec<Scenario>,
}

impl Feature {
    /// A file that is not there has no scenarios.
    pub fn load(path: PathBuf) -> Loaded<Self> {
        let scenarios = if path.exists() { sayso_spec::read(&path).map_err(bad_spec)? } else { Vec::new() };
        Ok(Self { path, scenarios })
    }

    pub fn testing(&self, rule: &str) -> impl Iterator<Item = &Scenario> {
        self.scenarios.iter().filter(move |scenario| rules_in(&scenario.tags).any(|id| id == rule))
    }

    /// Writes the scenario, and gives the name that it has there.
    pub fn add(&mut self, scenario: &NewScenario, rule: &Entry) -> Loaded<String> {
        let names =
            (1..).map(|count| if count == 1 { scenario.name.clone() } else { format!("{} ({count})", scenario.name) });
        let is_free = |name: &String| self.scenarios.iter().all(|known| known.name != *name);
        let name = names.into_iter().find(is_free).unwrap_or_default();
        let kind = match scenario.kind {
            Kind::Plain => "",
            Kind::Boundary => " @boundary",
            Kind::Refusal => " @refusal",
        };
        let steps: String = scenario.steps.iter().map(|step| format!("    {step}\n")).collect();
        let (before, id, about) = (self.text(&rule.document)?, &rule.id, one_line(&rule.text));
        let text =
            format!("{}\n\n  # {id}: {about}\n  @{RULE_TAG}{id}{kind}\n  Scenario: {name}\n{steps}", before.trim_end());
        let scenarios = sayso_spec::parse(&self.path, text.as_bytes()).map_err(bad_spec)?;
        if scenarios.len() != self.scenarios.len() + 1 {
            return Err(bad_file(&self.path, None, "a scenario that is added to this file would not be read back"));
        }
        write_atomically(&self.path, &text)?;
        self.scenarios = scenarios;
        Ok(name)
    }

    fn text(&self, document: &str) -> Loaded<String> {
        match std::fs::read(&self.path) {
            Ok(bytes) => text_of(&self.path, "feature", &bytes).map(String::from),
            Err(error) if error.kind() == ErrorKind::NotFound => {
                let title = one_line(&Path::new(document).file_stem().unwrap_or_default().to_string_lossy());
                let origin = one_line(document);
                Ok(format!("# Drafted from {origin}. Edit it freely: drafting only adds to its end.\nFeature: {title}"))
            }
            Err(error) => Err(bad_file(&self.path, None, format!("cannot read the feature: {error}"))),
        }
    }
}
