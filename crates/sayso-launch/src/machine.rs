//! [`Machine`]: what finding and installing a browser need to know of the computer.
//! It is plain data, so that tests can describe another computer in a temporary folder.

use std::env;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use rustix::fs::{Access, access};

#[derive(Clone, Debug, Default)]
pub(crate) struct Machine {
    /// `SAYSO_BROWSER`.
    pub setting: Option<PathBuf>,
    /// The folders of `PATH`.
    pub path: Vec<PathBuf>,
    /// The top of the file system.
    pub top: PathBuf,
    pub home: Option<PathBuf>,
    /// The user's cache folder, which all programs share.
    pub cache: Option<PathBuf>,
    /// `PLAYWRIGHT_BROWSERS_PATH`.
    pub playwright: Option<PathBuf>,
    /// `PUPPETEER_CACHE_DIR`.
    pub puppeteer: Option<PathBuf>,
    pub is_root: bool,
    /// Whether a window could be shown.
    pub has_display: bool,
}

impl Machine {
    pub fn this() -> Self {
        let variable = |name| env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from);
        let folder = |name| variable(name).filter(|path| path.is_absolute());
        let home = env::home_dir().filter(|path| path.is_absolute());
        let usual_cache = if cfg!(target_os = "macos") { "Library/Caches" } else { ".cache" };
        Self {
            setting: variable("SAYSO_BROWSER"),
            // A relative entry would let the project under test supply the browser.
            path: env::split_paths(&env::var_os("PATH").unwrap_or_default())
                .filter(|path| path.is_absolute())
                .collect(),
            top: "/".into(),
            cache: folder("XDG_CACHE_HOME").or_else(|| Some(home.as_ref()?.join(usual_cache))),
            home,
            playwright: folder("PLAYWRIGHT_BROWSERS_PATH"),
            puppeteer: folder("PUPPETEER_CACHE_DIR"),
            is_root: is_root(),
            has_display: cfg!(target_os = "macos") || variable("DISPLAY").or(variable("WAYLAND_DISPLAY")).is_some(),
        }
    }

    /// Where downloaded browsers are kept, one folder for each version.
    pub fn own_cache(&self) -> Option<PathBuf> {
        Some(self.cache.as_ref()?.join("sayso/browsers"))
    }

    /// The program of this name on `PATH`.
    pub fn program(&self, name: impl AsRef<OsStr>) -> Option<PathBuf> {
        self.path.iter().map(|folder| folder.join(name.as_ref())).find(|path| is_program(path))
    }
}

pub(crate) fn is_root() -> bool {
    rustix::process::geteuid().is_root()
}

pub(crate) fn is_program(path: &Path) -> bool {
    path.is_file() && access(path, Access::EXEC_OK).is_ok()
}
