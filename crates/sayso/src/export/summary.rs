//! What an export has come to, for people and for programs.

use std::collections::BTreeSet;
use std::path::Path;

use sayso_core::audit::Weakness;
use sayso_core::outcome::ScenarioOutcome;
use sayso_core::run::Run;
use sayso_export::{HELPER, Variable};
use serde_json::{Value, json};

use super::Target;

const VERSION: u32 = 1;

struct Entry<'a> {
    outcome: &'a ScenarioOutcome,
    /// The file that has its test.
    test: Option<String>,
    findings: Vec<Weakness>,
}

impl Entry<'_> {
    fn is_whole(&self) -> bool {
        self.test.is_some() && self.findings.is_empty()
    }
}

pub(super) struct Summary<'a> {
    entries: Vec<Entry<'a>>,
    written: &'a [&'a Target],
    folder: &'a Path,
}

impl<'a> Summary<'a> {
    /// Manual cases are left out.
    pub fn new(run: &'a Run, written: &'a [&'a Target], folder: &'a Path) -> Self {
        let entry = |outcome: &'a ScenarioOutcome| {
            let own = |target: &&Target| {
                let (_, findings) = target.findings.iter().find(|(key, _)| *key == outcome.key)?;
                Some((target.path.display().to_string(), findings.clone()))
            };
            let (test, findings) = written.iter().find_map(own).unzip();
            let stopped = || {
                outcome
                    .cause
                    .iter()
                    .map(|cause| sayso_export::unbound(outcome.sentences.iter().map(|one| one.line), cause))
                    .collect()
            };
            Entry { outcome, test, findings: findings.unwrap_or_else(stopped) }
        };
        let entries = run.scenarios.iter().filter(|one| !(one.not_run && one.is_waived())).map(entry).collect();
        Self { entries, written, folder }
    }

    pub fn is_whole(&self) -> bool {
        !self.written.is_empty() && self.entries.iter().all(Entry::is_whole)
    }

    fn exported(&self) -> usize {
        self.entries.iter().filter(|entry| entry.is_whole()).count()
    }

    fn variables(&self) -> impl Iterator<Item = (&Path, Variable)> {
        self.written.iter().flat_map(|target| target.tests.variables().into_iter().map(|one| (&*target.path, one)))
    }

    pub fn text(&self) -> String {
        let mut lines = Vec::new();
        for entry in &self.entries {
            for Weakness { line, step, message, help, .. } in &entry.findings {
                lines.push(format!("{}:{line}: {message}", entry.outcome.file));
                lines.extend(step.as_ref().map(|step| format!("  step: {step}")));
                lines.extend([format!("  help: {help}"), String::new()]);
            }
        }
        lines.push(match self.written {
            [] => "nothing was written, since the run broke off or no scenario passed".to_owned(),
            _ => format!(
                "{} of {} scenarios exported whole, to {}",
                self.exported(),
                self.entries.len(),
                self.folder.display()
            ),
        });
        let names = Vec::from_iter(self.variables().map(|(_, one)| one.name).collect::<BTreeSet<_>>()).join(", ");
        lines.extend((!names.is_empty()).then(|| format!("the tests need these variables: {names}")));
        sayso_report::printable(&lines)
    }

    pub fn json(&self) -> String {
        let helper = self.written.first().map(|_| self.folder.join(HELPER));
        let files = self.written.iter().map(|target| target.path.clone()).chain(helper);
        let variable = |(test, Variable { name, line, source, .. }): (&Path, Variable)| {
            let ((sentence, password), test) = (source.unzip(), test.display().to_string());
            json!({ "name": name, "test": test, "line": line, "sentence": sentence, "password": password })
        };
        let scenario = |entry: &Entry| {
            let ScenarioOutcome { file, line, name, verdict, .. } = entry.outcome;
            json!({
                "file": file, "line": line, "name": name, "verdict": verdict,
                "exported": entry.is_whole(), "test": entry.test, "weaknesses": entry.findings,
            })
        };
        let document = json!({
            "version": VERSION,
            "exported": self.exported(),
            "files": Value::from_iter(files.map(|path| path.display().to_string())),
            "variables": Value::from_iter(self.variables().map(variable)),
            "scenarios": Value::from_iter(self.entries.iter().map(scenario)),
        });
        sayso_report::json_document(&document).unwrap_or_default()
    }
}
