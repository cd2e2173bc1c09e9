//! Writes files without ever leaving half of one. Missing folders are made.
//!
//! This crate is internal to sayso and has no stable interface.

use std::fs::{File, Permissions};
use std::io::{BufWriter, Result, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use tempfile::NamedTempFile;

/// Replaces a user's file in one step, through a link if it is one. It keeps its permissions, and survives a power cut.
pub fn replace(path: &Path, bytes: &[u8]) -> Result<()> {
    let path = path.canonicalize().unwrap_or(path.to_owned());
    let file = beside(&path, bytes, 0o666)?;
    if let Ok(old) = path.metadata() {
        file.as_file().set_permissions(old.permissions())?;
    }
    file.as_file().sync_all()?;
    persist(file, &path)
}

/// Writes a file that another run could make again, such as a picture, without waiting for the disk.
pub fn put(path: &Path, bytes: &[u8]) -> Result<()> {
    persist(beside(path, bytes, 0o666)?, path)
}

/// Like [`put`], for content that need not be held in memory.
pub fn put_with(path: &Path, write: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
    let mut file = BufWriter::new(beside(path, &[], 0o666)?);
    write(&mut file)?;
    persist(file.into_inner()?, path)
}

/// Like [`put`], for a file that only its owner may read.
pub fn put_privately(path: &Path, bytes: &[u8]) -> Result<()> {
    persist(beside(path, bytes, 0o600)?, path)
}

/// Puts an empty file in place, to be written as things happen. It is locked from the first, and until it is closed.
pub fn put_locked(path: &Path) -> Result<File> {
    let file = beside(path, &[], 0o666)?;
    file.as_file().lock()?;
    file.persist(path).map_err(|error| error.error)
}

fn beside(path: &Path, bytes: &[u8], mode: u32) -> Result<NamedTempFile> {
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    std::fs::create_dir_all(folder)?;
    let mut file = tempfile::Builder::new().permissions(Permissions::from_mode(mode)).tempfile_in(folder)?;
    file.write_all(bytes)?;
    Ok(file)
}

fn persist(file: NamedTempFile, path: &Path) -> Result<()> {
    file.persist(path).map(drop).map_err(|error| error.error)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_is_replaced_through_its_link_and_keeps_its_permissions() {
        let folder = tempfile::tempdir().unwrap();
        let (file, link) = (folder.path().join("new/file"), folder.path().join("link"));
        put_privately(&file, b"old").unwrap();
        std::os::unix::fs::symlink(&file, &link).unwrap();
        replace(&link, b"new").unwrap();
        assert_eq!(std::fs::read(&file).unwrap(), b"new");
        assert_eq!(file.metadata().unwrap().permissions().mode() & 0o777, 0o600);
        assert_eq!(std::fs::read_dir(folder.path().join("new")).unwrap().count(), 1);
    }
}
