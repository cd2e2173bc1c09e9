//! The [`Setup`] of one run: the project's fixtures, hooks and users, and what its workers share.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use sayso_core::catalogue::Catalogue;
use sayso_core::scenario::Argument;
use sayso_core::script::Script;
use sayso_core::secret::{Secret, of_environment, variables};
use sayso_core::step::Step;
use serde_json::json;
use tokio::sync::Mutex;
use url::Url;

use crate::account::{Account, Slot};
use crate::call::{Call, Failure, Means};
use crate::config::{Config, Fixture, PlainCall};
use crate::cookies::Jar;
use crate::template::Values;
use crate::totp::Codes;
use crate::variables::Variables;

/// The lock of a scenario that must run alone.
const ALONE: &str = "*";

#[derive(Default)]
pub struct Setup {
    pub(crate) config: Config,
    /// The folder that commands run in, and that paths start from.
    pub(crate) root: PathBuf,
    url: Option<Url>,
    pub variables: Variables,
    catalogue: Catalogue,
    /// One for each user, in their order.
    slots: Vec<Mutex<Slot>>,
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
        let (catalogue, slots) = (config.catalogue(), config.users.keys().map(|_| Mutex::default()).collect());
        Self {
            config,
            root,
            url: Some(url),
            variables: Variables::new(variables),
            catalogue,
            slots,
            codes: Codes::default(),
        }
    }

    pub fn is_of_a_project(&self) -> bool {
        self.url.is_some()
    }

    /// What is known to be secret before any scenario runs.
    pub fn secrets(&self) -> Vec<Secret> {
        let Config { fixtures, hooks, users } = &self.config;
        let of_fixtures = fixtures.values().flat_map(|fixture| fixture.teardown.iter().chain([&fixture.call]));
        let of_run = hooks.before_run.iter().chain(&hooks.after_run).map(|hook| &hook.0);
        let of_scenarios = hooks.reset.iter().chain(&hooks.teardown).map(|hook| &hook.call);
        let mut secrets = of_environment(self.variables.all().map(|(name, value)| (name.to_owned(), value.to_owned())));
        secrets.extend(of_fixtures.chain(of_run).chain(of_scenarios).flat_map(|call| call.secrets(&self.variables)));
        let of_users = users.values().flat_map(|user| user.password.iter().chain(&user.totp));
        secrets.extend(of_users.filter_map(|secret| self.variables.expand(secret.expose()).ok()).map(Secret::new));
        secrets
    }

    /// The names that the scenario must hold alone while it runs. `*` means that nothing else may run.
    pub fn locks(&self, script: &Script) -> Vec<String> {
        let hooks = &self.config.hooks;
        let is_alone = hooks.reset.iter().chain(&hooks.teardown).any(|hook| !hook.parallel);
        let of_step = |step: &Step| match step {
            Step::Fixture(call) => Some(&self.fixture(&call.name).ok()?.locks),
            _ => Some(&self.account(step.user()?).ok()??.user.locks),
        };
        let mut locks: BTreeSet<&str> = script.steps().filter_map(of_step).flatten().map(String::as_str).collect();
        locks.extend(is_alone.then_some(ALONE));
        // Browsers with windows share the machine's clipboard.
        locks.extend(script.steps().any(Step::uses_clipboard).then_some("clipboard"));
        locks.into_iter().map(String::from).collect()
    }

    pub fn fixture(&self, name: &str) -> Result<&Fixture, String> {
        self.config.fixtures.get(name).ok_or_else(|| self.catalogue.no_fixture(name))
    }

    /// The user whom a step names; nothing for the visitor.
    pub fn account(&self, words: &str) -> Result<Option<Account<'_>>, String> {
        let name = self.catalogue.actor(words)?;
        Ok(self.accounts().find(|account| Some(account.name) == name))
    }

    pub fn accounts(&self) -> impl Iterator<Item = Account<'_>> {
        let users = self.config.users.iter().zip(&self.slots);
        users.map(|((name, user), slot)| Account { name, user, slot, setup: self })
    }

    /// The values of the variables that a scenario names.
    pub fn secrets_of(&self, script: &Script) -> Vec<Secret> {
        let mut texts: Vec<String> = script.steps().map(Step::to_string).collect();
        texts.extend(script.secrets.iter().map(|secret| secret.expose().to_owned()));
        texts.extend(script.readings.iter().filter_map(|reading| match reading.sentence.argument.as_ref()? {
            Argument::Table(rows) => Some(rows.concat().join("\n")),
            Argument::Text(text) => Some(text.clone()),
        }));
        texts.iter().flat_map(|text| variables(text)).filter_map(|name| self.variables.get(name)).cloned().collect()
    }

    /// Also forgets the sign-ins of an earlier run, and their failures.
    pub async fn before_run(&self) -> Result<(), String> {
        for slot in &self.slots {
            *slot.lock().await = Slot::default();
        }
        self.run_hook("before_run", self.config.hooks.before_run.as_ref()).await
    }

    pub async fn after_run(&self) -> Result<(), String> {
        self.run_hook("after_run", self.config.hooks.after_run.as_ref()).await
    }

    async fn run_hook(&self, name: &str, hook: Option<&PlainCall>) -> Result<(), String> {
        let Some(PlainCall(call)) = hook else { return Ok(()) };
        let done = self.perform(call, &self.values(), None).await;
        done.map(drop).map_err(|failure| failure.tell(&format!("the {name} hook"), &self.secrets()).to_string())
    }

    /// What every call is given.
    pub(crate) fn values(&self) -> Values {
        let mut values = Values { variables: self.variables.clone(), ..Values::default() };
        values.give("url", json!(self.url.as_ref().map(Url::as_str)));
        values
    }

    /// Makes the call, and gives its answer.
    pub(crate) async fn perform(&self, call: &Call, values: &Values, jar: Option<&mut Jar>) -> Result<String, Failure> {
        match &call.means {
            Means::Command(command) => command.run(values, &self.root, call.timeout).await,
            Means::Http(http) => {
                let mut request =
                    http.request(values, self.url.as_ref().ok_or("the app has no address".to_owned())?)?;
                let url = request.url.clone();
                if let Some(cookies) = jar.as_ref().and_then(|jar| jar.header(&url)) {
                    request.default_header("cookie", &cookies);
                }
                let response = http.send(request, call.timeout).await?;
                jar.into_iter().for_each(|jar| jar.receive(&url, &response.set_cookies));
                Ok(response.body)
            }
        }
    }

    /// A one-time code for the key that has not been used and is not about to expire. It may have to be waited for.
    pub async fn one_time_code(&self, key: &Secret) -> Result<Secret, String> {
        self.codes.fresh(key).await
    }
}
