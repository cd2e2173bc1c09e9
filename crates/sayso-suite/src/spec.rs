//! Reads specs with their plans and glossaries, and writes files without ever leaving half of one.

use std::fmt::Display;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use sayso_compile::proposal::Draft;
use sayso_compile::{Glossary, Plan, SyntaxError};
use sayso_core::catalogue::Catalogue;
use sayso_core::scenario::Scenario;
use sayso_core::script::Script;
use sayso_report::BadInput;
use sayso_spec::SpecError;

use crate::glossary::Glossaries;
use crate::parallel;

pub type Loaded<T> = Result<T, Box<BadInput>>;

pub struct Spec {
    pub path: PathBuf,
    pub scenarios: Vec<Scenario>,
    pub plan: Plan,
    /// The plan's file as it was read, if there was one.
    pub plan_bytes: Option<Vec<u8>>,
    pub glossary: Arc<Glossary>,
}

pub fn bad_file(path: &Path, line: Option<u32>, message: impl Display) -> Box<BadInput> {
    Box::new(BadInput { file: path.display().to_string(), line, message: message.to_string(), ..BadInput::default() })
}

pub fn bad_spec(error: SpecError) -> Box<BadInput> {
    Box::new(BadInput { cell: error.cell.clone(), ..*bad_file(&error.path, error.line, error.message()) })
}

/// `checkout.md.plan` for `checkout.md`.
pub fn plan_path(spec: &Path) -> PathBuf {
    let mut name = spec.as_os_str().to_owned();
    name.push(".plan");
    name.into()
}

/// Reads every file before anything runs, so that bad input is found at once.
pub fn load(paths: &[PathBuf], glossary: Option<&Path>, catalogue: &Arc<Catalogue>) -> Loaded<Vec<Spec>> {
    let paths = sayso_spec::discover(paths).map_err(bad_spec)?;
    let mut glossaries = Glossaries::new(glossary, catalogue)?;
    let read = |path: &PathBuf| Loaded::Ok((sayso_spec::read(path).map_err(bad_spec)?, read_plan(&plan_path(path))?));
    let contents = parallel::map(&paths, read);
    let spec = |(content, path): (Loaded<_>, PathBuf)| {
        let (scenarios, (plan, plan_bytes)) = content?;
        Ok(Spec { scenarios, plan, plan_bytes, glossary: glossaries.of(&path)?, path })
    };
    let specs: Vec<Spec> = contents.into_iter().zip(paths).map(spec).collect::<Loaded<_>>()?;
    // A feature may be empty, but a run of nothing must not pass.
    match specs.first() {
        Some(first) if specs.iter().all(|spec| spec.scenarios.is_empty()) => {
            Err(bad_file(&first.path, Some(1), "no scenarios found, so there is nothing to run"))
        }
        _ => Ok(specs),
    }
}

fn read_plan(path: &Path) -> Loaded<(Plan, Option<Vec<u8>>)> {
    match std::fs::read(path) {
        Ok(bytes) => Ok((parse_file(path, "plan", &bytes, Plan::parse)?, Some(bytes))),
        Err(error) if error.kind() == ErrorKind::NotFound => Ok((Plan::default(), None)),
        Err(error) => Err(bad_file(path, None, format!("cannot read the plan: {error}"))),
    }
}

/// The content of a file of the kind that `kind` names.
pub fn text_of<'a>(path: &Path, kind: &str, bytes: &'a [u8]) -> Loaded<&'a str> {
    str::from_utf8(bytes).map_err(|error| {
        let line = bytes[..error.valid_up_to()].split(|byte| *byte == b'\n').count();
        bad_file(path, u32::try_from(line).ok(), format!("the {kind} is not UTF-8 text; save it as UTF-8"))
    })
}

/// Reads the content of a plan or glossary, which `kind` names.
pub fn parse_file<T>(
    path: &Path,
    kind: &str,
    bytes: &[u8],
    parse: impl FnOnce(&str) -> Result<T, SyntaxError>,
) -> Loaded<T> {
    let text = text_of(path, kind, bytes)?;
    parse(text).map_err(|error| {
        Box::new(BadInput { source: error.source, ..*bad_file(path, Some(error.line), error.message) })
    })
}

impl Spec {
    pub fn script(&self, scenario: usize) -> Script {
        sayso_compile::compile(&self.path.to_string_lossy(), &self.scenarios[scenario], &self.plan, &self.glossary)
    }

    pub fn scripts(&self) -> impl Iterator<Item = Script> {
        (0..self.scenarios.len()).map(|scenario| self.script(scenario))
    }

    pub fn draft(&self, scenario: usize) -> Draft {
        Draft::new(
            &self.path.display().to_string(),
            &self.scenarios,
            scenario,
            self.plan.clone(),
            Arc::clone(&self.glossary),
        )
    }

    /// Writes the plan, and says where. If someone has changed the file meanwhile, it is written beside it instead.
    pub fn save(&mut self, plan: Plan) -> Loaded<PathBuf> {
        let text = sayso_compile::skeleton(&self.scenarios, &plan, &self.glossary).text;
        let path = plan_path(&self.path);
        self.plan = parse_file(&path, "plan", text.as_bytes(), Plan::parse)?;
        if std::fs::read(&path).ok() != self.plan_bytes {
            let beside = path.with_extension("plan.new");
            return write_atomically(&beside, &text).map(|()| beside);
        }
        write_atomically(&path, &text)?;
        self.plan_bytes = Some(text.into_bytes());
        Ok(path)
    }
}

/// Replaces a file in one step, through a link if it is one, and keeps its permissions.
pub fn write_atomically(path: &Path, text: &str) -> Loaded<()> {
    sayso_disk::replace(path, text.as_bytes())
        .map_err(|error| bad_file(path, None, format!("cannot write the file: {error}")))
}
