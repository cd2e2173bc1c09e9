//! Which browser is found.

use super::*;
use crate::LaunchError;
use crate::locate::{locate_headed_on, locate_on};

#[test]
fn each_place_is_searched_in_order_of_preference() {
    let fake = Fake::new();
    let worst_first = [
        "home/.cache/puppeteer/chrome/linux-131.0.1.2/chrome-linux64/chrome",
        "home/.cache/ms-playwright/chromium-1200/chrome-linux/chrome",
        "home/Applications/Microsoft Edge.app/Contents/MacOS/Microsoft Edge",
        "Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
        "opt/google/chrome/chrome",
        "bin/microsoft-edge",
        "bin/chromium",
        "bin/google-chrome",
        "home/.cache/puppeteer/chrome-headless-shell/linux-131.0.1.2/chrome-headless-shell-linux64/chrome-headless-shell",
        "home/.cache/ms-playwright/chromium_headless_shell-999/chrome-linux/headless_shell",
        "home/.cache/ms-playwright/chromium_headless_shell-1200/chrome-linux/headless_shell",
        "home/.cache/sayso/browsers/99.0.1.2/chrome-headless-shell-linux64/chrome-headless-shell",
        "home/.cache/sayso/browsers/140.0.1.2/chrome-headless-shell-linux64/chrome-headless-shell",
        "usr/lib64/chromium-browser/headless_shell",
        "bin/chromium-headless-shell",
    ];
    for place in worst_first {
        let program = fake.program(place, BROWSER);
        assert_eq!(locate_on(&fake.machine).unwrap(), program);
    }
}

#[test]
fn snaps_unfinished_downloads_and_plain_files_are_passed_over() {
    let fake = Fake::new();
    fake.program("bin/chromium-browser", "#!/bin/sh\nexec /snap/bin/chromium \"$@\"\n");
    std::os::unix::fs::symlink(fake.program("usr/bin/snap", BROWSER), fake.path("bin/chromium")).unwrap();
    fake.program(&format!("home/.cache/sayso/browsers/.unfinished-1/{SHELL_IN_ARCHIVE}"), BROWSER);
    fs::write(fake.path("bin/google-chrome"), BROWSER).unwrap();
    let error = locate_on(&fake.machine).unwrap_err();
    assert!(matches!(error, LaunchError::NotFound));
    assert!(error.to_string().contains("`sayso install-browser`, or set SAYSO_BROWSER"));
}

#[test]
fn the_setting_is_a_path_or_a_name() {
    let mut fake = Fake::new();
    fake.program("bin/chromium-headless-shell", BROWSER);
    let (named, elsewhere) = (fake.program("bin/mine", BROWSER), fake.program("my browser/run", BROWSER));
    for (setting, expected) in [("mine".into(), named), (elsewhere.clone(), elsewhere)] {
        fake.machine.setting = Some(setting);
        assert_eq!(locate_on(&fake.machine).unwrap(), expected);
    }
}

#[test]
fn a_wrong_setting_is_an_error_though_there_is_another_browser() {
    let mut fake = Fake::new();
    fake.program("bin/chromium", BROWSER);
    fs::write(fake.path("notes"), "").unwrap();
    let site = Site::with_shell(BROWSER);
    for (setting, problem) in [
        ("chromuim".into(), "is not a program on PATH"),
        (fake.path("gone"), "does not exist"),
        (fake.path("bin"), "is a folder"),
        (fake.path("notes"), "is not executable"),
    ] {
        fake.machine.setting = Some(setting);
        let message = crate::install::ensure_on(&fake.machine, &site.source).unwrap_err().to_string();
        assert!(message.starts_with("SAYSO_BROWSER is") && message.contains(problem), "{message}");
    }
    assert!(site.requests().is_empty());
}

#[test]
fn a_headed_run_needs_a_display_and_a_full_browser() {
    let mut fake = Fake::new();
    let shell = fake.program("bin/chromium-headless-shell", BROWSER);
    assert!(matches!(locate_headed_on(&fake.machine), Err(LaunchError::NoDisplay)));
    fake.machine.has_display = true;
    assert!(matches!(locate_headed_on(&fake.machine), Err(LaunchError::NoFullBrowser)));
    let full = fake.program("bin/chromium", BROWSER);
    assert_eq!(locate_headed_on(&fake.machine).unwrap(), full);
    fake.machine.setting = Some(shell);
    assert!(locate_headed_on(&fake.machine).unwrap_err().to_string().contains("has no window"));
}
