//! Writes a run to a folder that is complete by itself: `run.json`, its pictures, and the reports asked for.

use std::io;
use std::path::{Path, PathBuf};

use sayso_core::run::Run;

use crate::export::{ctrf, cucumber, github, junit};
use crate::{Format, html, images, json};

/// Writes `run.json` and then each format, and returns their paths. A report that cannot be written does not cost
/// the others: the error comes after all have been tried, and names each file that is missing.
///
/// [`Format::Github`] also prints its annotations on standard error, and adds to the job's summary.
pub fn save(run: &Run, formats: &[Format], folder: &Path) -> io::Result<Vec<PathBuf>> {
    write_all(run, &[&[Format::Json], formats].concat(), folder)
}

/// The same for the folder that the run was loaded from, whose `run.json` stays as it is.
pub fn save_beside(run: &Run, formats: &[Format], folder: &Path) -> io::Result<Vec<PathBuf>> {
    write_all(run, &formats.iter().copied().filter(|format| *format != Format::Json).collect::<Vec<_>>(), folder)
}

/// Removes the run that is saved in a folder, with its pictures and the reports that are about to be replaced. Files
/// under the names of other reports may be somebody's own.
pub fn clear(formats: &[Format], folder: &Path) {
    if crate::load(folder).is_ok() {
        for format in formats.iter().chain([&Format::Json]) {
            let _ = std::fs::remove_file(folder.join(format.file_name()));
        }
        images::clear(folder);
    }
}

fn write_all(run: &Run, formats: &[Format], folder: &Path) -> io::Result<Vec<PathBuf>> {
    let mut run = run.clone();
    images::gather(&mut run, folder);
    let (mut written, mut errors) = (Vec::new(), Vec::new());
    for (at, format) in formats.iter().enumerate() {
        if formats[..at].contains(format) {
            continue;
        }
        let path = folder.join(format.file_name());
        match write(&run, *format, folder, &path) {
            Ok(()) => written.push(path),
            Err(error) => errors.push(format!("{}: {error}", path.display())),
        }
    }
    if errors.is_empty() { Ok(written) } else { Err(io::Error::other(errors.join("; "))) }
}

fn write(run: &Run, format: Format, folder: &Path, path: &Path) -> io::Result<()> {
    let bytes = match format {
        Format::Json => json::document(run)?.into_bytes(),
        Format::Junit | Format::JunitProperties => junit::document(run, folder, format == Format::JunitProperties)?,
        Format::Ctrf => json::document(&ctrf::document(run))?.into_bytes(),
        Format::Cucumber => json::document(&cucumber::document(run, folder))?.into_bytes(),
        Format::Github => return github::publish(run, path),
        Format::Html => return html::write(run, folder),
    };
    sayso_disk::put(path, &bytes)
}
