//! What a run is told: where the app is, where else the browser may go, and how long to wait.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use sayso_core::secret::Secret;
use sayso_setup::Setup;
use url::Url;

use crate::{Interrupt, Judges, Recording};

#[derive(Clone, Debug)]
pub struct Settings {
    /// Where every scenario starts.
    pub url: Url,
    /// Origins besides the app's own at which the browser may be worked and given secrets.
    pub allowed_origins: Vec<Url>,
    /// The folder for screenshots; none are taken without one.
    pub screenshots: Option<PathBuf>,
    /// With one, the page is pictured at each step, and its requests and console errors are kept.
    pub recording: Option<Recording>,
    /// How long a scenario's steps may take in all.
    pub timeout: Option<Duration>,
    pub interrupt: Interrupt,
    /// The project's fixtures, hooks and users.
    pub setup: Arc<Setup>,
    /// The number of the worker that runs the scenario, from 0.
    pub worker: usize,
    /// What the page takes for now, where that is not this machine's time in this machine's zone.
    pub now: Option<jiff::Zoned>,
    /// How long a settled page is given to come right before it is blamed.
    pub grace: Duration,
    /// How long a page may take to settle, and how long `wait until` waits.
    pub patience: Duration,
    /// Decides the values that specs leave to the tester. By default it differs from run to run, so that a "unique
    /// name" is new to an app that has not been reset.
    pub seed: u64,
    /// Secrets that no spec types, which are hidden like those that one does.
    pub secrets: Vec<Secret>,
    pub judges: Judges,
}

impl Settings {
    pub fn new(url: Url) -> Self {
        Self {
            url,
            allowed_origins: Vec::new(),
            screenshots: None,
            recording: None,
            timeout: None,
            interrupt: Interrupt::default(),
            setup: Arc::default(),
            worker: 0,
            now: None,
            grace: Duration::from_secs(2),
            patience: Duration::from_secs(20),
            seed: jiff::Timestamp::now().as_millisecond().unsigned_abs() % 1_000_000_000,
            secrets: Vec::new(),
            judges: Judges::default(),
        }
    }

    /// Days since 1970, where the page is.
    pub(crate) fn today(&self) -> i64 {
        let now = self.now.clone().unwrap_or_else(jiff::Zoned::now);
        (now.timestamp().as_second() + i64::from(now.offset().seconds())).div_euclid(86_400)
    }

    /// An allowed `http` origin also allows the `https` one that it may redirect to.
    pub fn allows(&self, address: &str) -> bool {
        let Ok(address) = Url::parse(address) else { return false };
        let is_upgrade = |allowed: &Url| {
            address.scheme() == "https"
                && allowed.host() == address.host()
                && (allowed.port(), address.port()) == (None, None)
        };
        self.allowed_origins
            .iter()
            .chain([&self.url])
            .any(|allowed| allowed.origin() == address.origin() || is_upgrade(allowed))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_app_and_the_named_origins_are_allowed() {
        let mut settings = Settings::new("http://shop.test/start".parse().unwrap());
        settings.allowed_origins.push("https://pay.test".parse().unwrap());
        for address in ["http://shop.test/a?b", "https://shop.test/", "https://pay.test/card"] {
            assert!(settings.allows(address), "{address}");
        }
        for address in [
            "http://shop.test:81/",
            "http://shop.test.other.test/",
            "http://pay.test/",
            "file:///notes",
            "javascript:1",
            "://",
        ] {
            assert!(!settings.allows(address), "{address}");
        }
    }
}
