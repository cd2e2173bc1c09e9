//! Writes a run to a folder that is complete by itself: `run.json`, its pictures, and the reports asked for.

use std::io;
use std::path::{Path, PathBuf};

use sayso_core::run::Run;

use crate::{Format, images, json};

/// Writes `run.json` and then each format, and returns their paths. A report that cannot be written does not cost
/// the others: the error comes after all have been tried, and names each file that is missing.
pub fn save(run: &Run, formats: &[Format], folder: &Path) -> io::Result<Vec<PathBuf>> {
    let mut run = run.clone();
    images::gather(&mut run, folder);
    let others = Format::ALL.into_iter().filter(|format| *format != Format::Json && formats.contains(format));
    let (mut written, mut errors) = (Vec::new(), Vec::new());
    for format in [Format::Json].into_iter().chain(others) {
        let path = folder.join(format.file_name());
        match write(&run, format, folder) {
            Ok(()) => written.push(path),
            Err(error) => errors.push(format!("{}: {error}", path.display())),
        }
    }
    if errors.is_empty() { Ok(written) } else { Err(io::Error::other(errors.join("; "))) }
}

fn write(run: &Run, format: Format, folder: &Path) -> io::Result<()> {
    let put = |text: String| sayso_disk::put(&folder.join(format.file_name()), text.as_bytes());
    match format {
        Format::Json => put(json::document(run)?),
        Format::Junit | Format::Ctrf | Format::Cucumber | Format::Github => Err(io::ErrorKind::Unsupported.into()),

        Format::Html => crate::html::write(run, folder),
    }
}
