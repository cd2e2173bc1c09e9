//! The [`Setting`] of a server: its project, where runs are kept, and how to start one.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use sayso_core::outcome::ScenarioOutcome;
use sayso_core::run::Run;
use sayso_core::secret::{Secret, hide};
use sayso_project::Project;
use sayso_report::BadInput;
use sayso_suite::{Loaded, Spec, name_in};

#[derive(Default)]
pub struct Setting {
    pub project: Project,
    pub secrets: Vec<Secret>,
    /// The saved runs to show. With none, the project's latest is followed.
    pub runs: Vec<PathBuf>,
    /// Where `sayso explore` saved its findings.
    pub exploration: PathBuf,
    /// The program and the arguments that start a run, but for its paths and its folder.
    pub command: Vec<OsString>,
    /// The address that such a run tests, to be shown.
    pub address: Option<String>,
    /// The files in which any run leaves its journal and its result.
    pub journal: PathBuf,
    pub last_run: PathBuf,
    /// The folder in which the project's runs are usually saved, and that for the outcome of reruns.
    pub usual_folder: PathBuf,
    pub rerun_folder: PathBuf,
}

impl Setting {
    /// The project's specs, and those of the run. A saved run may come from anywhere, so it leads to no file outside
    /// the project.
    pub(crate) fn paths(&self, run: &Run) -> Vec<PathBuf> {
        let real = |path: &Path| Path::new(".").join(path).canonicalize().ok();
        let root = real(&self.project.root);
        let is_inside =
            |path: &PathBuf| real(path).zip(root.as_ref()).is_some_and(|(path, root)| path.starts_with(root));
        let files: BTreeSet<&str> = run.scenarios.iter().filter_map(file_of).collect();
        let files = files.into_iter().map(|file| self.project.root.join(file));
        self.project
            .config
            .specs
            .iter()
            .cloned()
            .chain(files.filter(|path| path.is_file() && is_inside(path)))
            .collect()
    }

    /// As they are on disk now.
    pub(crate) fn specs(&self, run: &Run) -> Loaded<Vec<Spec>> {
        let config = &self.project.config;
        sayso_suite::load(&self.paths(run), config.glossary.as_deref(), &Arc::new(config.setup().catalogue()))
    }

    pub(crate) fn spec_of<'a>(&self, specs: &'a [Spec], scenario: &ScenarioOutcome) -> Option<&'a Spec> {
        let file = file_of(scenario)?;
        let likely = specs.iter().filter(|spec| spec.path.file_name() == Path::new(file).file_name());
        likely.into_iter().find(|spec| self.name_of(&spec.path) == file)
    }

    /// A path as it leads from the project's folder.
    pub(crate) fn name_of(&self, path: &Path) -> String {
        name_in(&self.project.root, path)
    }

    /// The project's secrets, and the passwords of a spec.
    pub(crate) fn secrets_with(&self, spec: Option<&Spec>) -> Vec<Secret> {
        let scripts = spec.into_iter().flat_map(Spec::scripts);
        scripts.flat_map(|script| [script.secrets, script.unmasked]).flatten().chain(self.secrets.clone()).collect()
    }

    /// An error in words for the page.
    pub(crate) fn told(&self, BadInput { file, line, message, .. }: &BadInput) -> String {
        let line = line.map(|line| format!(":{line}")).unwrap_or_default();
        let mut text = if file.is_empty() { message.clone() } else { format!("{file}{line}: {message}") };
        hide(&mut text, &self.secrets);
        text
    }
}

/// The spec's path from the project's folder, wherever the run was started.
fn file_of(scenario: &ScenarioOutcome) -> Option<&str> {
    scenario.key.split_once("::").map(|(file, _)| file)
}

#[cfg(test)]
pub(crate) mod tests {
    use sayso_core::run::About;
    use tempfile::TempDir;

    use super::*;

    /// A project of these files, whose specs are in `specs`.
    pub fn project(files: &[(&str, &str)]) -> (TempDir, Setting) {
        let folder = TempDir::new().unwrap();
        let root = folder.path().join("project");
        std::fs::create_dir_all(root.join("specs")).unwrap();
        files.iter().for_each(|(name, text)| sayso_suite::write_atomically(&root.join(name), text).unwrap());
        let mut setting = Setting {
            exploration: root.join("sayso-explore"),
            journal: root.join("live.jsonl"),
            last_run: root.join("last-run.json"),
            usual_folder: root.join("report"),
            rerun_folder: root.join("rerun"),
            ..Setting::default()
        };
        setting.project.config.specs = vec![root.join("specs")];
        setting.project.root = root;
        (folder, setting)
    }

    pub fn run_of(scenarios: Vec<ScenarioOutcome>) -> Run {
        Run::new(About::default(), scenarios, 0, None)
    }

    #[test]
    fn a_saved_run_leads_to_no_file_outside_the_project() {
        let (folder, setting) = project(&[("other/a.md", ""), ("../out.md", "")]);
        let (root, outside) = (&setting.project.root, folder.path().join("out.md"));
        std::os::unix::fs::symlink(&outside, root.join("link.md")).unwrap();
        let files = ["other/a.md", "../out.md", outside.to_str().unwrap(), "link.md", "other", "--headed"];
        let run = run_of(files.map(|file| ScenarioOutcome { key: format!("{file}::A"), ..Default::default() }).into());
        assert_eq!(setting.paths(&run), [root.join("specs"), root.join("other/a.md")]);
    }
}
