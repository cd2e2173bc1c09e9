//! The [`Trace`]: each requirement with its rules and their scenarios, and how they bear on a verdict.

use std::path::Path;

use sayso_author::conceal;
use sayso_core::outcome::{Authority, ScenarioOutcome, Status, Verdict};
use sayso_core::run::Unselected;
use sayso_core::scenario::Scenario;
use sayso_core::secret::{Secret, hide};
use sayso_core::trace::{Basis, Requirement, Rule, RuleStatus};
use sayso_suite::{Loaded, Spec};

use crate::book::Book;
use crate::feature::rules_in;
use crate::rules::{Entry, FILE_NAME};

#[derive(Clone, Debug, Default)]
pub struct Trace {
    /// In the order of the documents, and then those that have changed or gone.
    pub requirements: Vec<Requirement>,
}

impl Trace {
    /// It is empty, and no file is read, unless one of the scenarios names a rule.
    pub fn of(specs: &[Spec], root: &Path, secrets: &[Secret]) -> Loaded<Self> {
        let mut scenarios = specs.iter().flat_map(|spec| &spec.scenarios);
        if scenarios.all(|scenario| rules_in(&scenario.tags).next().is_none()) {
            return Ok(Self::default());
        }
        Ok(Book::open(root, secrets)?.trace(specs))
    }

    /// A rule that is not there binds nobody.
    fn bases(&self, tags: &[String]) -> Vec<Basis> {
        let basis = |id: &str| {
            let mut rules = self.requirements.iter().flat_map(|requirement| &requirement.rules);
            rules.find(|rule| rule.basis.id == id).map_or_else(
                || {
                    let text = format!("{FILE_NAME} has no such rule");
                    Basis { id: id.into(), text, status: RuleStatus::Proposed, stale: true }
                },
                |rule| rule.basis.clone(),
            )
        };
        rules_in(tags).map(basis).collect()
    }

    /// Whether a scenario with these tags tests only rules that a person has rejected.
    pub fn rejects(&self, tags: &[String]) -> bool {
        let bases = self.bases(tags);
        !bases.is_empty() && bases.iter().all(|basis| basis.status == RuleStatus::Rejected)
    }

    /// Says in an outcome which rules it rests on.
    pub fn mark(&self, outcome: &mut ScenarioOutcome) {
        outcome.rules = self.bases(&outcome.tags);
        if !outcome.rules.is_empty() {
            excuse_set_up(outcome);
        }
        let is_proposed = outcome.is_proposed();
        if let Some(cause) = outcome.cause.as_mut().filter(|cause| is_proposed && cause.authority == Authority::Spec) {
            cause.authority = Authority::Proposed;
        }
    }
}

/// A scenario that fails in its Given steps has not come to its rule, so it says nothing of that.
fn excuse_set_up(outcome: &mut ScenarioOutcome) {
    let Some(at) = outcome.sentences.iter().position(|sentence| sentence.status == Status::Fail) else { return };
    let mut leads = outcome.sentences[..=at].iter().rev().map(|sentence| sentence.lead.trim());
    let is_given = leads.find(|lead| !["And", "But"].contains(lead)) == Some("Given");
    let Some(cause) = outcome.cause.as_mut().filter(|cause| is_given && cause.authority == Authority::Spec) else {
        return;
    };
    cause.message = format!("the scenario cannot be set up: {}", cause.message);
    let sentence = &mut outcome.sentences[at];
    (outcome.verdict, sentence.status) = (Verdict::Inconclusive, Status::Inconclusive);
    let failed = sentence.steps.iter_mut().filter(|step| step.status == Status::Fail);
    failed.for_each(|step| step.status = Status::Inconclusive);
}

impl Book {
    /// It has the drafted scenarios, and those of `specs` that name a rule.
    pub fn trace(&self, specs: &[Spec]) -> Trace {
        let real = |path: &Path| path.canonicalize().unwrap_or_else(|_| path.to_owned());
        let is_drafted = |spec: &&Spec| self.features.iter().any(|feature| real(&feature.path) == real(&spec.path));
        let drafted = self.features.iter().map(|feature| (feature.path.as_path(), &feature.scenarios[..]));
        let others =
            specs.iter().filter(|spec| !is_drafted(spec)).map(|spec| (spec.path.as_path(), &spec.scenarios[..]));
        let files: Vec<(&Path, &[Scenario])> = drafted.chain(others).collect();

        let mut requirements = Vec::new();
        for source in &self.sources {
            let rules: Vec<&Entry> = self.rules_of(source).collect();
            let binding = rules.iter().filter(|rule| matches!(rule.status, RuleStatus::Stated | RuleStatus::Approved));
            let quotes: Vec<&str> = binding.map(|rule| &*rule.quote).collect();
            let unquoted = if quotes.is_empty() { Vec::new() } else { source.unquoted(quotes.into_iter()) };
            requirements.push(Requirement {
                file: self.rules.documents[source.document].path.clone(),
                line: Some(source.line),
                text: self.hidden(&source.text),
                rules: rules.into_iter().map(|rule| self.traced(rule, false, &files)).collect(),
                unquoted: unquoted.iter().map(|words| self.hidden(words)).collect(),
            });
        }
        for rule in self.rules.entries.iter().filter(|rule| self.source_of(rule).is_none()) {
            let text = self.hidden(rule.requirement.as_ref().unwrap_or(&rule.quote));
            let traced = self.traced(rule, true, &files);
            match requirements.iter_mut().find(|known| known.line.is_none() && known.text == text) {
                Some(known) => known.rules.push(traced),
                None => {
                    let (file, rules) = (rule.document.clone(), vec![traced]);
                    requirements.push(Requirement { file, text, rules, ..Requirement::default() });
                }
            }
        }
        Trace { requirements }
    }

    fn hidden(&self, text: &str) -> String {
        let mut text = text.to_owned();
        hide(&mut text, &self.secrets);
        text
    }

    fn traced(&self, rule: &Entry, stale: bool, files: &[(&Path, &[Scenario])]) -> Rule {
        let mut scenarios = Vec::new();
        for (path, all) in files {
            scenarios.extend(all.iter().filter(|one| rules_in(&one.tags).any(|id| id == rule.id)).map(|one| {
                let name = conceal(&one.name, &self.secrets);
                Unselected { file: path.display().to_string(), line: one.line, name, id: one.id.clone() }
            }));
        }
        let basis = Basis { id: rule.id.clone(), text: self.hidden(&rule.text), status: rule.status, stale };
        Rule { basis, class: rule.class, quote: self.hidden(&rule.quote), scenarios }
    }
}
