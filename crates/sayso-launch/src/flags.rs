//! The browser's command line.

use std::ffi::OsString;
use std::path::Path;

const ALWAYS: &[&str] = &[
    "--lang=en-US",
    "--accept-lang=en-US,en",
    // Errors only. Below that, the log repeats what pages write to their consoles, which may be secret.
    // The headless shell heeds the level only when logging is asked for.
    "--enable-logging=stderr",
    "--log-level=2",
    // No traffic but the page's own.
    "--disable-background-networking",
    "--disable-breakpad",
    "--disable-client-side-phishing-detection",
    "--disable-component-extensions-with-background-pages",
    "--disable-component-update",
    "--disable-default-apps",
    "--disable-domain-reliability",
    "--disable-extensions",
    "--disable-field-trial-config",
    "--disable-quic",
    "--disable-sync",
    "--metrics-recording-only",
    "--no-pings",
    // No questions.
    "--disable-hang-monitor",
    "--disable-popup-blocking",
    "--disable-prompt-on-repost",
    "--disable-search-engine-choice-screen",
    "--no-default-browser-check",
    "--no-first-run",
    "--password-store=basic",
    "--use-mock-keychain",
    // Every tab runs at full speed, and going back loads the page again.
    "--disable-back-forward-cache",
    "--disable-background-timer-throttling",
    "--disable-backgrounding-occluded-windows",
    "--disable-ipc-flooding-protection",
    "--disable-renderer-backgrounding",
    "--disable-smooth-scrolling",
    // The same picture on every machine: a desktop with a mouse, even where there is none.
    "--blink-settings=primaryHoverType=2,availableHoverTypes=2,primaryPointerType=4,availablePointerTypes=4",
    "--disable-gpu",
    "--force-color-profile=srgb",
    "--hide-scrollbars",
    "--mute-audio",
    // Frames from other sites get their own process. The headless shell does this only when asked.
    "--site-per-process",
];

const DISABLED_FEATURES: &[&str] = &[
    "AutofillServerCommunication",
    "BackForwardCache",
    "DialMediaRouteProvider",
    "HttpsUpgrades",
    "MediaRouter",
    "NetworkTimeServiceQuerying",
    "OptimizationHints",
    // It drops input until a new page has painted.
    "PaintHolding",
    "PasswordLeakDetection",
    // With it, each page that is loaded builds its frame and compositor anew.
    "RenderDocument",
    // The spare process belongs to one session, and would be thrown away with it.
    "SpareRendererForSitePerProcess",
    "Translate",
];

/// Containers often have 64 MB of shared memory, and a page crashes when that runs out.
const ENOUGH_SHARED_MEMORY: u64 = 1 << 30;

fn anywhere(headed: bool) -> Vec<String> {
    let mut flags: Vec<String> = ALWAYS.iter().map(|flag| (*flag).to_owned()).collect();
    flags.push(format!("--disable-features={}", DISABLED_FEATURES.join(",")));
    flags.extend((!headed).then(|| "--headless".into()));
    flags
}

/// For a browser that another machine starts, so that it behaves as one here would. Its shared memory is unknown.
pub fn remote_flags(headed: bool) -> Vec<String> {
    [anywhere(headed), vec!["--disable-dev-shm-usage".into()]].concat()
}

pub(crate) fn flags(profile: &Path, is_root: bool, headed: bool) -> Vec<OsString> {
    let mut flags: Vec<OsString> = anywhere(headed).into_iter().map(OsString::from).collect();
    flags.extend(["--remote-debugging-pipe".into(), "--no-startup-window".into()]);
    // Each process that the browser need not start saves time. The network's has no sandbox on Linux to lose.
    if cfg!(target_os = "linux") {
        flags.push("--enable-features=NetworkServiceInProcess2".into());
    }
    let mut user_data = OsString::from("--user-data-dir=");
    user_data.push(profile);
    flags.push(user_data);
    let shared_memory = rustix::fs::statvfs("/dev/shm").map_or(0, |disk| disk.f_bavail.saturating_mul(disk.f_frsize));
    if shared_memory < ENOUGH_SHARED_MEMORY {
        flags.push("--disable-dev-shm-usage".into());
    }
    // Chromium refuses to start its sandbox as root, and then a process for drawing would protect nothing.
    if is_root {
        flags.push("--no-sandbox".into());
        flags.extend(
            ["--in-process-gpu", "--no-unsandboxed-zygote"].map(OsString::from).into_iter().filter(|_| !headed),
        );
    }
    flags
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_root_goes_without_the_sandbox() {
        let mentions = |is_root| {
            flags(Path::new("/profile"), is_root, false).iter().any(|flag| flag.to_string_lossy().contains("sandbox"))
        };
        assert!(mentions(true));
        assert!(!mentions(false));
    }
}
