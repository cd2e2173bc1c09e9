//! Finds `sayso.toml`, lays the chosen environment over it, and fills in its variables.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use sayso_core::secret::{Secret, expand, hide, of_environment};
use sayso_report::BadInput;
use sayso_suite::{Loaded, bad_file, name_in};
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use crate::config::Config;
use crate::document::{Document, overlay, suggestion};
use crate::dotenv;

pub const FILE_NAME: &str = "sayso.toml";
const KIND: &str = "project's file";
const DOTENV: &str = ".env";
/// Their variables are filled in when they are used, or by the shell.
const LEFT_AS_WRITTEN: [&str; 4] = ["fixtures", "hooks", "users", "app.command"];

type Variables = BTreeMap<String, Secret>;

#[derive(Debug, Default)]
pub struct Project {
    /// Without a file, every setting has its default.
    pub file: Option<PathBuf>,
    /// The file's folder, as a path from the current one. The paths in `config` start with it.
    pub root: PathBuf,
    pub config: Config,
    /// Those of the process over those of the dotenv file.
    pub variables: Variables,
    /// The keys that were left out, because a variable in them is not set.
    unset: Vec<(String, BadInput)>,
}

impl Project {
    /// The nearest file in or above the path, or else in or above the current folder.
    pub fn find(near: Option<&Path>) -> Option<PathBuf> {
        let starts = near.into_iter().chain([Path::new(".")]).filter_map(|start| start.canonicalize().ok());
        let files = starts.flat_map(|start| start.ancestors().map(|folder| folder.join(FILE_NAME)).collect::<Vec<_>>());
        files.into_iter().find(|file| file.symlink_metadata().is_ok()).map(|file| name_in(Path::new(""), &file).into())
    }

    /// `variables` are those of the process.
    pub fn load(file: Option<&Path>, environment: Option<&str>, mut variables: Variables) -> Loaded<Self> {
        let Some(file) = file else {
            return match environment {
                Some(name) => {
                    Err(bad_file("".as_ref(), None, format!("there is no {FILE_NAME} to define `{name}` in")))
                }
                None => Ok(Self { variables, ..Self::default() }),
            };
        };
        let document = Document::require(file, KIND)?;
        let root = file.parent().unwrap_or(file).to_owned();
        let mut table = choose(&document, environment)?;
        let dotenv = match table.get("dotenv").map(|path| (path.get_ref().as_str(), path.span())) {
            Some((None, at)) => return Err(document.error(at, "expected a file's path".into())),
            Some((Some(""), _)) => None,
            // The file is seldom committed, so CI has the variables without it.
            path => Document::read(&root.join(path.and_then(|(path, _)| path).unwrap_or(DOTENV)), "dotenv file")?,
        };
        for (name, value) in dotenv.as_ref().map(dotenv::variables).transpose()?.into_iter().flatten() {
            variables.entry(name).or_insert(value);
        }
        let unset = fill(&document, &mut table, "", &variables);
        let mut project = Self { file: Some(file.to_owned()), root, variables, unset, config: Config::default() };
        project.config = document.decode(table).map_err(|mut error| {
            hide(&mut error.message, &project.secrets());
            error
        })?;
        project.config.paths().for_each(|path| *path = project.root.join(&*path));
        Ok(project)
    }

    /// Fails if a variable is not set in a key that is needed, such as `url` or `browser.headers`.
    pub fn require(&self, is_needed: impl Fn(&str) -> bool) -> Loaded<()> {
        self.unset.iter().find(|(key, _)| is_needed(key)).map_or(Ok(()), |(_, error)| Err(Box::new(error.clone())))
    }

    /// The values of the variables that are named like secrets.
    pub fn secrets(&self) -> Vec<Secret> {
        of_environment(self.variables.iter().map(|(name, value)| (name.clone(), value.expose().to_owned())))
    }
}

/// The file's table with one environment laid over it. The others are checked for unknown keys.
fn choose<'a>(document: &'a Document, name: Option<&str>) -> Loaded<DeTable<'a>> {
    let mut base = document.table()?;
    let table_of = |value: Spanned<DeValue<'a>>| match (value.span(), value.into_inner()) {
        (_, DeValue::Table(table)) => Ok(table),
        (at, _) => Err(document.error(at, "expected a table, such as [environments.staging]".into())),
    };
    let (mut chosen, mut names) = (None, Vec::new());
    for (key, over) in base.remove("environments").map(table_of).transpose()?.into_iter().flatten() {
        let (mut whole, over) = (base.clone(), table_of(over)?);
        if let Some(inner) = over.get("environments") {
            return Err(document.error(inner.span(), "an environment has none of its own".into()));
        }
        overlay(&mut whole, over, 2);
        if Some(key.get_ref().as_ref()) == name {
            chosen = Some(whole);
        } else {
            fill(document, &mut whole, "", &Variables::new());
            let error = document.decode::<Config>(whole).err();
            error.filter(|error| error.message.starts_with("unknown key")).map_or(Ok(()), Err)?;
        }
        names.push(key.into_inner());
    }
    let Some(name) = name else { return Ok(base) };
    chosen.ok_or_else(|| {
        let names: Vec<&str> = names.iter().map(AsRef::as_ref).collect();
        let help = match names[..] {
            [] => format!("add a table [environments.{name}]"),
            _ => suggestion(name, &names, "the environments are"),
        };
        bad_file(&document.path, None, format!("there is no environment `{name}`\n{help}"))
    })
}

/// Replaces each `${NAME}`. A key with one that is not set is taken out, and returned with the error that it would be.
fn fill(document: &Document, table: &mut DeTable<'_>, prefix: &str, variables: &Variables) -> Vec<(String, BadInput)> {
    let mut unset = Vec::new();
    for (key, mut value) in std::mem::take(table) {
        let name = format!("{prefix}{}", key.get_ref());
        let filled = match value.get_mut() {
            _ if LEFT_AS_WRITTEN.contains(&name.as_str()) => Ok(()),
            DeValue::Table(inner) if prefix.is_empty() => {
                unset.extend(fill(document, inner, &format!("{name}."), variables));
                Ok(())
            }
            _ => fill_value(document, &mut value, variables),
        };
        match filled {
            Ok(()) => drop(table.insert(key, value)),
            Err(error) => unset.push((name, *error)),
        }
    }
    unset
}

fn fill_value(document: &Document, value: &mut Spanned<DeValue<'_>>, variables: &Variables) -> Loaded<()> {
    let at = value.span();
    let look_up = |name: &str| {
        let message = || format!("the variable {name} is not set\nset it in the environment or in the dotenv file");
        variables.get(name).map(|value| value.expose().to_owned()).ok_or_else(|| document.error(at.clone(), message()))
    };
    match value.get_mut() {
        DeValue::String(text) => expand(text, look_up).map(|filled| *text = filled.into()),
        DeValue::Array(items) => items.iter_mut().try_for_each(|item| fill_value(document, item, variables)),
        DeValue::Table(table) => table.iter_mut().try_for_each(|(_, item)| fill_value(document, item, variables)),
        _ => Ok(()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn load(text: &str, environment: Option<&str>) -> Loaded<Project> {
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join(FILE_NAME), text).unwrap();
        std::fs::write(folder.path().join(DOTENV), "HOST=file.test\nCOUNT=3\nAPI_TOKEN=oak-bench").unwrap();
        let variables = [("HOST".to_owned(), Secret::new("process.test"))].into();
        Project::load(Some(&folder.path().join(FILE_NAME)), environment, variables)
    }

    #[test]
    fn an_environment_is_laid_over_the_rest_and_the_process_over_the_dotenv_file() {
        let text = "url = 'http://a.test'\nspecs = ['specs']\n[run]\nretries = 1\nworkers = 2\n\
            [environments.staging]\nurl = 'https://${HOST}'\nrun.workers = '${COUNT}'";
        let facts = |environment| {
            let Project { config, root, .. } = load(text, environment).unwrap();
            assert_eq!(config.specs, [root.join("specs")]);
            format!("{} {:?} {:?}", config.url.unwrap(), config.run.retries.unwrap(), config.run.workers.unwrap().0)
        };
        assert_eq!(facts(None), "http://a.test/ 1 2");
        assert_eq!(facts(Some("staging")), "https://process.test/ 1 3");
        assert!(load(text, Some("stagign")).unwrap_err().message.ends_with("did you mean `staging`?"));
    }

    #[test]
    fn a_variable_that_is_not_set_matters_only_where_it_is_needed() {
        let project = load("build = '$${A}'\n[browser]\nheaders.X = '${NONE}'\nheaded = true", None).unwrap();
        assert!(project.config.browser.headed && project.require(|key| key == "url").is_ok());
        let error = project.require(|key| key == "browser.headers").unwrap_err();
        assert!(error.line == Some(3) && error.message.starts_with("the variable NONE is not set"));
        assert_eq!(project.config.build.as_deref(), Some("${A}"));
    }

    #[test]
    fn a_mistake_has_its_line_and_advice_and_no_secret() {
        for (text, advice) in [
            ("\nulr = 1", "did you mean `url`?"),
            ("[run]\nmax-failures = 1", "did you mean `max_failures`?"),
            ("[run]\nspeed = 1", "the keys here are workers, retries"),
            ("[environments.other.browser]\nviewprot = '1x1'", "did you mean `viewport`?"),
            ("[users.ida]\npasword = 'oak-bench'", "did you mean `password`?"),
            ("[run]\nworkers = 0", "from 1 to"),
            ("[judge]\nmin_kappa = 70", "from 0 to 1"),
            ("[run]\ntimeout = 'soon'", "such as \"30s\""),
            ("[run]\nreporters = ['junt']", "did you mean `junit`?"),
            ("[run]\ntags = '@a @b'", "`and` or `or`"),
            ("[browser]\nlocale = '${API_TOKEN}!'", "not a language tag"),
            ("[browser]\nheaded = '${API_TOKEN}'", "expected a boolean"),
            ("\nspecs = 'specs'", "expected a list"),
            ("\nurl = 'ida:oak-bench@a.test'", "starts with http"),
            ("\nversion = 2", "upgrade"),
            ("\nurl = 'http://a.test", "string"),
        ] {
            let error = load(text, None).unwrap_err();
            let shown = error.render(false);
            assert!(error.line == Some(2) && shown.contains(advice) && !shown.contains("oak"), "{shown}");
        }
    }
}
