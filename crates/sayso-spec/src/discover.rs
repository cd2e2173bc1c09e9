//! Finds the spec files that a list of files and folders names.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use crate::Format;
use crate::error::{Cause, SpecError};

const SKIPPED_FOLDERS: &[&str] = &["node_modules", "target"];

/// A saved run, and those of its reports that could be taken for specs.
const REPORTS: &[&str] = &["run.json", "summary.md", "ctrf.json", "cucumber.json", "junit.xml", "junit-properties.xml"];

/// Files about a project, whatever their case.
const PROJECT_FILES: &[&str] = &["readme", "license", "licence", "changelog", "contributing", "code_of_conduct"];

/// Files about a project when written in capitals; `security.md` may well be a spec.
const CAPITAL_PROJECT_FILES: &[&str] =
    &["AGENTS", "AUTHORS", "CHANGES", "CLAUDE", "COPYING", "HISTORY", "NEWS", "NOTICE", "SECURITY", "TODO"];

/// The files to read, each once: a file as given, and a folder's specs in sorted order.
pub fn discover(paths: &[PathBuf]) -> Result<Vec<PathBuf>, SpecError> {
    let mut files = Vec::new();
    for path in paths {
        if path.metadata().map_err(|error| SpecError::io(path, error))?.is_dir() {
            files.extend(walk(path)?);
        } else if Format::of(path).is_some() {
            files.push(path.clone());
        } else {
            return Err(SpecError::new(path, Cause::UnknownFormat));
        }
    }
    let mut seen = HashSet::new();
    files.retain(|file| seen.insert(file.canonicalize().unwrap_or_else(|_| file.clone())));
    Ok(files)
}

fn walk(folder: &Path) -> Result<Vec<PathBuf>, SpecError> {
    let mut files = Vec::new();
    let entries = WalkDir::new(folder).follow_links(true).sort_by_file_name().into_iter();
    for entry in entries.filter_entry(|entry| entry.depth() == 0 || !is_skipped(entry)) {
        match entry {
            Ok(entry)
                if entry.file_type().is_file()
                    && Format::of(entry.path()).is_some_and(|format| format.is_spec(entry.path())) =>
            {
                files.push(entry.into_path());
            }
            Ok(_) => {}
            Err(error) if error.loop_ancestor().is_some() => {}
            Err(error) => {
                let path = error.path().unwrap_or(folder).to_owned();
                // A dangling link matters only where it stands for a spec.
                if path.exists() || Format::of(&path).is_some() {
                    return Err(SpecError::io(&path, error.into()));
                }
            }
        }
    }
    if files.is_empty() { Err(SpecError::new(folder, Cause::NoSpecs)) } else { Ok(files) }
}

fn is_skipped(entry: &DirEntry) -> bool {
    let name = entry.file_name().to_string_lossy();
    if name.starts_with('.') {
        return true;
    }
    if entry.file_type().is_dir() {
        return SKIPPED_FOLDERS.contains(&&*name);
    }
    if REPORTS.contains(&&*name) && entry.path().with_file_name(REPORTS[0]).exists() {
        return true;
    }
    let stem = name.split('.').next().unwrap_or_default();
    let capitals = stem.split('-').next().filter(|word| !word.contains(char::is_lowercase));
    // Office programs keep `~$name` beside an open file.
    name.starts_with("~$")
        || PROJECT_FILES.contains(&capitals.unwrap_or(stem).to_lowercase().as_str())
        || CAPITAL_PROJECT_FILES.contains(&stem)
}
