//! The project and the specs that the command line names.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use clap::Args;
use sayso_core::secret::Secret;
use sayso_project::{FILE_NAME, Project};
pub use sayso_suite::{Loaded, Spec, bad_file, parse_file, plan_path, write_atomically};

/// Where sayso keeps what is not to be committed, in the project's folder.
pub const STATE: &str = ".sayso";

#[derive(Args, Clone, Default)]
pub struct ProjectArgs {
    /// The project's file [default: the nearest sayso.toml in or above the first PATH, or the current folder]
    #[arg(long, short, env = "SAYSO_CONFIG", value_name = "FILE")]
    pub config: Option<PathBuf>,
    /// One of the project's environments
    #[arg(long = "env", env = "SAYSO_ENV", value_name = "NAME")]
    pub environment: Option<String>,
    /// The glossary for every spec [default: the nearest sayso.glossary in or above the spec's folder]
    #[arg(long, value_name = "FILE")]
    pub glossary: Option<PathBuf>,
}

/// The files that a command reads.
#[derive(Args)]
pub struct Inputs {
    /// Specs, or folders of them [default: the project's `specs`]
    #[arg(value_name = "PATH")]
    pub paths: Vec<PathBuf>,
    #[command(flatten)]
    pub project: ProjectArgs,
}

impl ProjectArgs {
    pub fn file(&self, near: Option<&Path>) -> Option<PathBuf> {
        self.config.clone().or_else(|| Project::find(near))
    }

    pub fn load(&self, near: Option<&Path>) -> Loaded<Project> {
        let variables = std::env::vars_os()
            .filter_map(|(name, value)| Some((name.into_string().ok()?, Secret::new(value.into_string().ok()?))));
        let environment = self.environment.as_deref().filter(|name| !name.is_empty());
        let mut project = Project::load(self.file(near).as_deref(), environment, variables.collect())?;
        project.require(|key| key == "specs" || key == "glossary")?;
        project.config.glossary = self.glossary.clone().or(project.config.glossary);
        Ok(project)
    }
}

/// The given paths, or else the project's.
pub fn paths<'a>(project: &'a Project, given: &'a [PathBuf]) -> Loaded<&'a [PathBuf]> {
    let found = [given, &project.config.specs].into_iter().find(|paths| !paths.is_empty());
    found.ok_or_else(|| refusal(format!("no spec is named\nname a file or a folder, or set `specs` in {FILE_NAME}")))
}

pub fn specs(project: &Project, given: &[PathBuf]) -> Loaded<Vec<Spec>> {
    let catalogue = Arc::new(project.config.setup().catalogue());
    sayso_suite::load(paths(project, given)?, project.config.glossary.as_deref(), &catalogue)
}

pub fn load(inputs: &Inputs) -> Loaded<Vec<Spec>> {
    specs(&inputs.project.load(inputs.paths.first().map(PathBuf::as_path))?, &inputs.paths)
}

/// Bad input for which no file is at fault.
pub fn refusal(message: impl std::fmt::Display) -> Box<sayso_report::BadInput> {
    bad_file(Path::new(""), None, message)
}
