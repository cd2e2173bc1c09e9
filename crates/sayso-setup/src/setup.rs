//! The [`Setup`] of one run: the project's fixtures, hooks and users, and what its workers share.

use std::collections::BTreeMap;
use std::path::PathBuf;

use sayso_core::script::Script;
use sayso_core::secret::{Secret, of_environment};
use serde_json::json;
use url::Url;

use crate::call::{Call, Failure, Means};
use crate::config::{Config, PlainCall};
use crate::template::Values;
use crate::totp::Codes;

/// The lock of a scenario that must run alone.
const ALONE: &str = "*";

#[derive(Default)]
pub struct Setup {
    pub(crate) config: Config,
    /// The folder that commands run in, and that paths start from.
    pub(crate) root: PathBuf,
    url: Option<Url>,
    variables: BTreeMap<String, Secret>,
    codes: Codes,
}

impl std::fmt::Debug for Setup {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Setup").field("root", &self.root).finish_non_exhaustive()
    }
}

impl Setup {
    /// `variables` are those of the environment over those of the dotenv file.
    pub fn new(config: Config, root: PathBuf, url: Url, variables: BTreeMap<String, Secret>) -> Self {
        Self { config, root, url: Some(url), variables, ..Self::default() }
    }

    /// What is known to be secret before any scenario runs.
    pub fn secrets(&self) -> Vec<Secret> {
        let Config { fixtures, hooks, users } = &self.config;
        let of_fixtures = fixtures.values().flat_map(|fixture| fixture.teardown.iter().chain([&fixture.call]));
        let of_run = hooks.before_run.iter().chain(&hooks.after_run).map(|hook| &hook.0);
        let of_scenarios = hooks.reset.iter().chain(&hooks.teardown).map(|hook| &hook.call);
        let mut secrets =
            of_environment(self.variables.iter().map(|(name, value)| (name.clone(), value.expose().to_owned())));
        secrets.extend(of_fixtures.chain(of_run).chain(of_scenarios).flat_map(Call::secrets));
        secrets.extend(users.values().flat_map(|user| user.password.iter().chain(&user.totp)).cloned());
        secrets
    }

    /// The names that the scenario must hold alone while it runs. `*` means that nothing else may run.
    pub fn locks(&self, _script: &Script) -> Vec<String> {
        let hooks = &self.config.hooks;
        let is_alone = hooks.reset.iter().chain(&hooks.teardown).any(|hook| !hook.parallel);
        is_alone.then(|| ALONE.to_owned()).into_iter().collect()
    }

    pub async fn before_run(&self) -> Result<(), String> {
        self.run_hook("before_run", self.config.hooks.before_run.as_ref()).await
    }

    pub async fn after_run(&self) -> Result<(), String> {
        self.run_hook("after_run", self.config.hooks.after_run.as_ref()).await
    }

    async fn run_hook(&self, name: &str, hook: Option<&PlainCall>) -> Result<(), String> {
        let Some(PlainCall(call)) = hook else { return Ok(()) };
        let done = self.perform(call, &self.values()).await;
        done.map(drop).map_err(|failure| failure.tell(&format!("the {name} hook"), &self.secrets()).to_string())
    }

    /// What every call is given.
    pub(crate) fn values(&self) -> Values {
        let mut values = Values::default();
        values.given.insert("sayso".into(), json!({ "url": self.url.as_ref().map(Url::as_str) }));
        values
    }

    /// Makes the call, and gives its answer.
    pub(crate) async fn perform(&self, call: &Call, values: &Values) -> Result<String, Failure> {
        match &call.means {
            Means::Command(command) => command.run(values, &self.root, &self.variables, call.timeout).await,
            Means::Http(http) => {
                let request = http.request(values, self.url.as_ref().ok_or("the app has no address".to_owned())?)?;
                Ok(http.send(request, call.timeout).await?.body)
            }
        }
    }

    /// A one-time code for the key that has not been used and is not about to expire. It may have to be waited for.
    pub async fn one_time_code(&self, key: &Secret) -> Result<Secret, String> {
        self.codes.fresh(key).await
    }
}
