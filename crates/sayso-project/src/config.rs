//! The keys of `sayso.toml`. Each is a promise to users' projects; `docs/project.md` describes them.

use std::collections::BTreeMap;
use std::path::PathBuf;

use sayso_core::time::Time;
use sayso_report::Format;
use sayso_setup::{Fixture, Hooks, User};
use sayso_suite::Tags;
use serde::Deserialize;
use serde::de::IgnoredAny;
use url::Url;

use crate::judges::JudgeTable;
use crate::values::{Keep, Workers, address, addresses, parsed};

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Config {
    #[serde(deserialize_with = "address")]
    pub url: Option<Url>,
    #[serde(deserialize_with = "addresses")]
    pub allowed_origins: Vec<Url>,
    pub specs: Vec<PathBuf>,
    pub glossary: Option<PathBuf>,
    pub baseline: Option<PathBuf>,
    /// What the project calls the version under test.
    #[serde(deserialize_with = "parsed")]
    pub build: Option<String>,
    pub app: AppTable,
    pub run: RunTable,
    pub judge: JudgeTable,
    pub browser: sayso_browser::Options,
    fixtures: BTreeMap<String, Fixture>,
    hooks: Hooks,
    users: BTreeMap<String, User>,
    // These three are read before the rest.
    #[serde(rename = "version")]
    _version: IgnoredAny,
    #[serde(rename = "dotenv")]
    _dotenv: IgnoredAny,
    #[serde(rename = "environments")]
    _environments: IgnoredAny,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct AppTable {
    /// A line for `sh`. An empty one starts nothing, so that an environment can switch it off.
    pub command: String,
    pub cwd: PathBuf,
    pub env: BTreeMap<String, String>,
    /// What answers once the app is up, as an address or a path on the app's.
    pub ready: String,
    pub timeout: Option<Time>,
    /// Whether an app that is already up is used.
    #[serde(deserialize_with = "parsed")]
    pub reuse: Option<bool>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct RunTable {
    #[serde(deserialize_with = "parsed")]
    pub workers: Option<Workers>,
    #[serde(deserialize_with = "parsed")]
    pub retries: Option<u32>,
    #[serde(deserialize_with = "parsed")]
    pub max_failures: Option<usize>,
    #[serde(deserialize_with = "parsed")]
    pub fail_on_flaky: Option<bool>,
    #[serde(deserialize_with = "parsed")]
    pub tags: Option<Tags>,
    pub timeout: Option<Time>,
    pub expect_timeout: Option<Time>,
    pub settle_timeout: Option<Time>,
    pub global_timeout: Option<Time>,
    pub reporters: Vec<Format>,
    pub output: Option<PathBuf>,
    #[serde(deserialize_with = "parsed")]
    pub recording: Option<Keep>,
    pub times: Option<PathBuf>,
}

impl Config {
    pub fn setup(&self) -> sayso_setup::Config {
        sayso_setup::Config { fixtures: self.fixtures.clone(), hooks: self.hooks.clone(), users: self.users.clone() }
    }

    /// No sign-in is shared between sessions, unless a new one would have to wait for a one-time code.
    pub fn sign_in_anew(&mut self) {
        let known = self.setup().catalogue().users;
        let has_codes = |name: &String| known.get(name).is_some_and(|user| user.has_one_time_codes);
        self.users.iter_mut().filter(|(name, _)| !has_codes(name)).for_each(|(_, user)| user.reuse = false);
    }

    pub(crate) fn paths(&mut self) -> impl Iterator<Item = &mut PathBuf> {
        let single =
            [&mut self.glossary, &mut self.baseline, &mut self.run.output, &mut self.run.times, &mut self.judge.cases];
        single.into_iter().flatten().chain(&mut self.specs).chain([&mut self.app.cwd])
    }
}
