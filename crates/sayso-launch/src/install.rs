//! Gets a browser where there is none: from the system's packages if that needs no password, else by download.

use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};

use crate::LaunchError;
use crate::download::{Download, Source};
use crate::locate::locate_on;
use crate::machine::Machine;
use crate::packages::PackageManager;
use crate::probe::probe;

/// The browser that [`locate`](crate::locate) finds, else a newly installed one that has been seen to start.
///
/// It blocks, perhaps for minutes, and says on standard error what it does. Any number of threads and processes may
/// call it at once: one installs, and the others wait.
pub fn ensure() -> Result<PathBuf, LaunchError> {
    ensure_on(&Machine::this(), &Source::google())
}

pub(crate) fn ensure_on(machine: &Machine, source: &Source) -> Result<PathBuf, LaunchError> {
    let found = locate_on(machine);
    let lock_file = machine.own_cache().map(|cache| cache.join(".lock"));
    // Where there is a lock file, the browser that was found may be only half installed.
    let is_settled = found.is_ok() && !lock_file.as_deref().is_some_and(Path::exists);
    if is_settled || machine.setting.is_some() {
        return found;
    }
    let _lock = lock_file.as_deref().and_then(lock);
    locate_on(machine).or_else(|_| install(machine, source))
}

/// Without a cache to write to there is no lock, but no download either, and package managers have their own.
fn lock(path: &Path) -> Option<File> {
    fs::create_dir_all(path.parent()?).ok()?;
    let file = File::create(path).ok()?;
    match file.try_lock() {
        Ok(()) => {}
        Err(TryLockError::WouldBlock) => {
            eprintln!("sayso: waiting for another process that is getting a browser");
            file.lock().ok()?;
        }
        Err(TryLockError::Error(_)) => return None,
    }
    Some(file)
}

fn install(machine: &Machine, source: &Source) -> Result<PathBuf, LaunchError> {
    eprintln!("sayso: no browser was found, so one is being installed");
    let manager = PackageManager::find(machine);
    let mut attempts = Vec::new();
    let mut noting = |attempt: Result<PathBuf, LaunchError>| attempt.map_err(|error| attempts.push(error)).ok();
    let installed = (manager.as_ref().and_then(|manager| noting(from_packages(machine, manager))))
        .or_else(|| noting(from_download(machine, source, manager.as_ref())));
    let executable = installed.ok_or(LaunchError::CannotInstall { attempts })?;
    eprintln!("sayso: installed {}", executable.display());
    Ok(executable)
}

fn from_packages(machine: &Machine, manager: &PackageManager) -> Result<PathBuf, LaunchError> {
    manager.install_browser()?;
    let executable = locate_on(machine).map_err(|_| LaunchError::NoPackage)?;
    probe(&executable)?;
    Ok(executable)
}

fn from_download(machine: &Machine, source: &Source, manager: Option<&PackageManager>) -> Result<PathBuf, LaunchError> {
    let cache = machine.own_cache().ok_or(LaunchError::NoDownload("there is no home folder to keep it in"))?;
    let download = Download::fetch(source, &cache)?;
    match (probe(&download.executable()), manager) {
        (Err(LaunchError::MissingLibraries { .. }), Some(manager)) if manager.install_libraries()? => {
            probe(&download.executable())?;
        }
        (outcome, _) => outcome?,
    }
    download.keep()
}
