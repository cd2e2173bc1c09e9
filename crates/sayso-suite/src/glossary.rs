//! Finds and reads the glossary of each spec.

use std::collections::HashMap;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use sayso_compile::Glossary;
use sayso_core::catalogue::Catalogue;

use crate::spec::{Loaded, bad_file, parse_file};

pub const FILE_NAME: &str = "sayso.glossary";
const KIND: &str = "glossary";

/// The file of the nearest glossary in or above a spec's folder.
pub fn nearest_glossary(spec: &Path) -> Option<PathBuf> {
    let folder = Path::new(".").join(spec.parent()?).canonicalize().ok()?;
    folder.ancestors().map(|folder| folder.join(FILE_NAME)).find(|path| path.symlink_metadata().is_ok())
}

/// Reads each glossary once.
pub struct Glossaries {
    /// The one that the command line names.
    given: Option<Arc<Glossary>>,
    by_folder: HashMap<PathBuf, Arc<Glossary>>,
    catalogue: Arc<Catalogue>,
}

impl Glossaries {
    pub fn new(given: Option<&Path>, catalogue: &Arc<Catalogue>) -> Loaded<Self> {
        let given = given.map(|path| read(path, catalogue)).transpose()?;
        Ok(Self { given, by_folder: HashMap::new(), catalogue: Arc::clone(catalogue) })
    }

    /// The given glossary, else the nearest in or above the spec's folder, else an empty one.
    pub fn of(&mut self, spec: &Path) -> Loaded<Arc<Glossary>> {
        if let Some(given) = &self.given {
            return Ok(given.clone());
        }
        let folder = spec.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
        let folder = folder
            .canonicalize()
            .map_err(|error| bad_file(folder, None, format!("cannot read the folder: {error}")))?;
        self.nearest(&folder)
    }

    fn nearest(&mut self, folder: &Path) -> Loaded<Arc<Glossary>> {
        if let Some(known) = self.by_folder.get(folder) {
            return Ok(known.clone());
        }
        let path = folder.join(FILE_NAME);
        let glossary = match folder.parent() {
            _ if path.symlink_metadata().is_ok() => {
                let shown = std::env::current_dir().ok().and_then(|here| path.strip_prefix(here).ok());
                read(shown.unwrap_or(&path), &self.catalogue)?
            }
            Some(parent) => self.nearest(parent)?,
            None => {
                Arc::new(parse_file(&path, KIND, b"", |_| Glossary::default().knowing(Arc::clone(&self.catalogue)))?)
            }
        };
        self.by_folder.insert(folder.to_owned(), glossary.clone());
        Ok(glossary)
    }
}

fn read(path: &Path, catalogue: &Arc<Catalogue>) -> Loaded<Arc<Glossary>> {
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| file.take(Glossary::MAX_BYTES as u64 + 1).read_to_end(&mut bytes))
        .map_err(|error| bad_file(path, None, format!("cannot read the glossary: {error}")))?;
    if bytes.len() > Glossary::MAX_BYTES {
        return Err(bad_file(path, None, format!("a glossary may have at most {} MB", Glossary::MAX_BYTES >> 20)));
    }
    parse_file(path, KIND, &bytes, |text| Glossary::parse(text)?.knowing(Arc::clone(catalogue))).map(Arc::new)
}
