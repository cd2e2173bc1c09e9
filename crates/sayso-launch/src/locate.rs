//! Finds an installed browser by looking at files, without running any.

use std::cmp::Reverse;
use std::fs::{self, File};
use std::io::Read;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use crate::LaunchError;
use crate::machine::{Machine, is_program};

/// The places where one kind of browser may be.
struct Places {
    on_path: &'static [&'static str],
    /// Relative to the top of the file system.
    installed: &'static [&'static str],
    /// Relative to an `Applications` folder.
    applications: &'static [&'static str],
    /// Relative to the folder that a downloaded archive unpacks to.
    unpacked: &'static [&'static str],
}

const HEADLESS_SHELL: Places = Places {
    on_path: &["chrome-headless-shell", "chromium-headless-shell", "headless_shell", "headless-shell"],
    installed: &["usr/bin/chromium-headless-shell", "usr/lib64/chromium-browser/headless_shell"],
    applications: &[],
    unpacked: &["chrome-headless-shell", "headless_shell"],
};

const FULL_BROWSER: Places = Places {
    on_path: &[
        "google-chrome-stable",
        "google-chrome",
        "chrome",
        "chromium",
        "chromium-browser",
        "microsoft-edge-stable",
        "microsoft-edge",
    ],
    installed: &[
        "opt/google/chrome/chrome",
        "usr/bin/chromium",
        "usr/bin/chromium-browser",
        "opt/microsoft/msedge/msedge",
    ],
    applications: &[
        "Google Chrome.app/Contents/MacOS/Google Chrome",
        "Chromium.app/Contents/MacOS/Chromium",
        "Microsoft Edge.app/Contents/MacOS/Microsoft Edge",
    ],
    unpacked: &[
        "chrome",
        "Google Chrome for Testing.app/Contents/MacOS/Google Chrome for Testing",
        "Chromium.app/Contents/MacOS/Chromium",
    ],
};

/// The browser that `SAYSO_BROWSER` names, else a headless shell, else Chrome, Chromium or Edge.
pub fn locate() -> Result<PathBuf, LaunchError> {
    locate_on(&Machine::this())
}

pub(crate) fn locate_on(machine: &Machine) -> Result<PathBuf, LaunchError> {
    if let Some(setting) = &machine.setting {
        return named(machine, setting);
    }
    HEADLESS_SHELL.first(machine).or_else(|| FULL_BROWSER.first(machine)).ok_or(LaunchError::NotFound)
}

/// Like [`locate`], for a browser that can show a window on this machine.
pub fn locate_headed() -> Result<PathBuf, LaunchError> {
    locate_headed_on(&Machine::this())
}

pub(crate) fn locate_headed_on(machine: &Machine) -> Result<PathBuf, LaunchError> {
    if !machine.has_display {
        return Err(LaunchError::NoDisplay);
    }
    match &machine.setting {
        Some(setting) if HEADLESS_SHELL.on_path.iter().any(|name| setting.ends_with(name)) => {
            Err(LaunchError::WrongSetting { value: setting.clone(), problem: "has no window for a headed run" })
        }
        Some(setting) => named(machine, setting),
        None => FULL_BROWSER.first(machine).ok_or(LaunchError::NoFullBrowser),
    }
}

fn named(machine: &Machine, setting: &Path) -> Result<PathBuf, LaunchError> {
    let wrong = |problem| LaunchError::WrongSetting { value: setting.into(), problem };
    if !setting.as_os_str().as_bytes().contains(&b'/') {
        machine.program(setting).ok_or_else(|| wrong("is not a program on PATH"))
    } else if is_program(setting) {
        std::path::absolute(setting).map_err(LaunchError::io("resolve", setting))
    } else if setting.is_dir() {
        Err(wrong("is a folder, not the program in it"))
    } else if setting.exists() {
        Err(wrong("is not executable"))
    } else {
        Err(wrong("does not exist"))
    }
}

impl Places {
    fn first(&self, machine: &Machine) -> Option<PathBuf> {
        self.candidates(machine).into_iter().find(|path| is_program(path) && !is_snap(path))
    }

    fn candidates(&self, machine: &Machine) -> Vec<PathBuf> {
        let mut paths = Vec::new();
        for name in self.on_path {
            paths.extend(machine.path.iter().map(|folder| folder.join(name)));
        }
        paths.extend(self.installed.iter().map(|path| machine.top.join(path)));
        for owner in [Some(&machine.top), machine.home.as_ref()].into_iter().flatten() {
            paths.extend(self.applications.iter().map(|path| owner.join("Applications").join(path)));
        }
        for archive in caches(machine).flat_map(folders).flat_map(folders) {
            paths.extend(self.unpacked.iter().map(|path| archive.join(path)));
        }
        paths
    }
}

/// The folders whose layout is `VERSION/ARCHIVE/PROGRAM`: sayso's own, Playwright's and Puppeteer's.
fn caches(machine: &Machine) -> impl Iterator<Item = PathBuf> {
    let playwright = machine.playwright.clone().or_else(|| Some(machine.cache.as_ref()?.join("ms-playwright")));
    let puppeteer = machine.puppeteer.clone().or_else(|| Some(machine.home.as_ref()?.join(".cache/puppeteer")));
    let of_puppeteer = |product| Some(puppeteer.as_ref()?.join(product));
    [machine.own_cache(), playwright, of_puppeteer("chrome-headless-shell"), of_puppeteer("chrome")]
        .into_iter()
        .flatten()
}

/// What a folder holds, highest version first. Hidden entries are unfinished downloads.
fn folders(parent: PathBuf) -> Vec<PathBuf> {
    let entries = fs::read_dir(&parent).into_iter().flatten().flatten();
    let mut names: Vec<_> =
        entries.map(|entry| entry.file_name()).filter(|name| !name.as_bytes().starts_with(b".")).collect();
    names.sort_by_cached_key(|name| {
        let numbers = name.to_string_lossy().split(['.', '-']).filter_map(|part| part.parse().ok()).collect();
        Reverse::<Vec<u64>>(numbers)
    });
    names.into_iter().map(|name| parent.join(name)).collect()
}

/// Ubuntu's `chromium-browser` is a script that runs a snap, or only asks for one. A snap has a `/tmp` of its own,
/// where sayso could neither read downloads nor remove the profile.
fn is_snap(path: &Path) -> bool {
    let mut start = Vec::new();
    let _ = File::open(path).and_then(|file| file.take(4096).read_to_end(&mut start));
    let runs_snap = start.starts_with(b"#!") && String::from_utf8_lossy(&start).contains("/snap/bin/");
    runs_snap || fs::canonicalize(path).is_ok_and(|real| real.ends_with("snap"))
}
