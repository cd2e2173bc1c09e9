//! A named user's [`Account`]: the one sign-in that all workers share, and the memory of failing to get one.

use std::path::PathBuf;
use std::sync::Arc;

use sayso_core::secret::{Secret, suspects};
use sayso_core::storage::StorageState;
use serde_json::{Map, Value};
use tokio::sync::{Mutex, MutexGuard};

use crate::call::Mishap;
use crate::config::{User, Way};
use crate::cookies::Jar;
use crate::scope::Scope;
use crate::setup::Setup;

/// Trouble that may pass, such as an app that did not answer, is tried this often. A refusal is not: it could lock
/// the account.
const ATTEMPTS: usize = 3;
const SHORTEST_CREDENTIAL: usize = 16;

#[derive(Clone, Copy)]
pub struct Account<'a> {
    pub name: &'a str,
    pub user: &'a User,
    pub(crate) slot: &'a Mutex<Slot>,
    pub(crate) setup: &'a Setup,
}

/// A sign-in that can be put into any browser session.
pub struct Pass {
    pub state: StorageState,
    /// Where signing in led, if the app's first page asks even a signed-in user to sign in.
    pub landing: Option<String>,
    /// The user's first page then showed a control to sign out.
    pub has_way_out: bool,
}

impl From<StorageState> for Pass {
    fn from(state: StorageState) -> Self {
        Self { state, landing: None, has_way_out: false }
    }
}

/// What is known of a user's sign-in. Whoever holds it keeps the other workers waiting.
#[derive(Default)]
pub struct Slot {
    pub pass: Option<Arc<Pass>>,
    /// Signing in has worked in this run.
    is_proven: bool,
    has_read_file: bool,
    failures: usize,
    failure: Option<Mishap>,
}

impl Slot {
    /// Forgets a pass that no longer works, unless another worker has already renewed it.
    pub fn discard(&mut self, spent: &Arc<Pass>) {
        self.pass.take_if(|pass| Arc::ptr_eq(pass, spent));
    }

    /// A refusal of a password that has worked may be one scenario's doing, so it counts like other trouble.
    pub fn record_failure(&mut self, mishap: Mishap, is_refusal: bool) {
        self.failures = if is_refusal && !self.is_proven { ATTEMPTS } else { self.failures + 1 };
        self.failure = Some(mishap);
    }

    pub fn record_success(&mut self) {
        (self.is_proven, self.failures) = (true, 0);
    }

    /// Why signing in is not to be tried again.
    pub fn refusal(&self) -> Option<Mishap> {
        self.failure.clone().filter(|_| self.failures >= ATTEMPTS)
    }
}

impl<'a> Account<'a> {
    pub async fn slot(&self) -> MutexGuard<'a, Slot> {
        self.slot.lock().await
    }

    /// Whether there is a way to get a new session.
    pub fn can_sign_in(&self) -> bool {
        self.user.way != Way::File
    }

    pub fn has_password(&self) -> bool {
        self.user.username.is_some() && self.user.password.is_some()
    }

    fn expanded(&self, text: Option<&str>) -> Result<Option<String>, String> {
        text.map(|text| self.setup.variables.expand(text)).transpose()
    }

    pub fn username(&self) -> Result<Option<String>, String> {
        self.expanded(self.user.username.as_deref())
    }

    pub fn password(&self) -> Result<Option<Secret>, String> {
        Ok(self.expanded(self.user.password.as_ref().map(Secret::expose))?.map(Secret::new))
    }

    /// The key for one-time codes.
    pub fn key(&self) -> Result<Option<Secret>, String> {
        Ok(self.expanded(self.user.totp.as_ref().map(Secret::expose))?.map(Secret::new))
    }

    /// The address of the sign-in form.
    pub fn form(&self) -> Result<Option<String>, String> {
        self.expanded(self.user.sign_in.as_deref())
    }

    pub fn home(&self) -> Result<Option<String>, String> {
        self.expanded(self.user.home.as_deref())
    }

    fn file(&self) -> Result<Option<PathBuf>, String> {
        Ok(self.expanded(self.user.storage_state.as_deref())?.map(|path| self.setup.root.join(path)))
    }

    /// Puts the user's file into the slot, the first time. It may be missing or damaged if it can be made anew.
    pub fn load(&self, slot: &mut Slot) -> Result<(), Mishap> {
        let Some(path) = self.file()?.filter(|_| !slot.has_read_file) else { return Ok(()) };
        let read = std::fs::read_to_string(&path).map_err(|error| error.to_string());
        match read.and_then(|text| state_of(text.trim_start_matches('\u{feff}').parse().unwrap_or_default())) {
            Ok(state) => slot.pass = Some(Arc::new(state.into())),
            Err(_) if self.can_sign_in() => {}
            Err(fault) => return Err(format!("cannot read the storage state {}: {fault}", path.display()).into()),
        }
        slot.has_read_file = true;
        Ok(())
    }

    /// Writes the user's file, if they have one, so that only its owner can read it.
    pub fn save(&self, state: &StorageState) -> Result<(), String> {
        let Some(path) = self.file()? else { return Ok(()) };
        let written = serde_json::to_vec_pretty(state).map_err(std::io::Error::other);
        let written = written.and_then(|bytes| sayso_disk::put_privately(&path, &bytes));
        written.map_err(|error| format!("the sign-in could not be saved to {}: {error}", path.display()))
    }

    /// The state that the user's fixture returns, or else the cookies that it sets. Nothing, if they have no fixture.
    pub async fn fetch(&self, scope: &Scope<'_>, secrets: &[Secret]) -> Option<Result<StorageState, Mishap>> {
        let Way::Fixture(name) = &self.user.way else { return None };
        let fetched = async {
            let mut arguments = Map::from_iter([("user".to_owned(), self.name.into())]);
            arguments.extend(self.username()?.map(|name| ("username".to_owned(), name.into())));
            arguments.extend(self.password()?.map(|secret| ("password".to_owned(), secret.expose().into())));
            if let Some(key) = &self.key()? {
                arguments.insert("code".into(), self.setup.one_time_code(key).await?.expose().into());
            }
            let (subject, mut jar) = (format!("the fixture \"{name}\""), Jar::default());
            let answer = scope.call_for_user(self.setup.fixture(name)?, arguments, &mut jar).await;
            match state_of(answer.map_err(|failure| failure.tell(&subject, secrets))?) {
                Err(_) if !jar.received.is_empty() => {
                    Ok(StorageState { cookies: jar.received, ..StorageState::default() })
                }
                state => state
                    .map_err(|fault| format!("{subject} set no cookie and returned no storage state: {fault}").into()),
            }
        };
        Some(fetched.await)
    }
}

/// Serde's own errors would quote the values.
fn state_of(json: Value) -> Result<StorageState, String> {
    let is_state = json.get("cookies").or(json.get("origins")).is_some();
    let state = is_state.then(|| serde_json::from_value(json).ok()).flatten();
    state.ok_or_else(|| "it is not JSON with `cookies` and `origins` in Playwright's format".into())
}

/// The values of a state that could let somebody in.
pub fn credentials(state: &StorageState) -> Vec<Secret> {
    fn values<'v>(json: &'v Value, found: &mut Vec<&'v str>) {
        match json {
            Value::Array(items) => items.iter().for_each(|item| values(item, found)),
            Value::Object(fields) => {
                found.extend(fields.get("value").and_then(Value::as_str));
                fields.values().for_each(|field| values(field, found));
            }
            _ => {}
        }
    }
    let (json, mut found) = (serde_json::to_value(state).unwrap_or_default(), Vec::new());
    values(&json, &mut found);
    let secrets = found.into_iter().filter(|value| value.len() >= SHORTEST_CREDENTIAL).flat_map(|value| {
        // An app may keep its token inside a larger object.
        match serde_json::from_str::<Value>(value) {
            Ok(inner @ Value::Object(_)) => {
                [crate::returned::secrets(&inner, &[]).unwrap_or_default(), suspects(value)].concat()
            }
            _ => {
                let decoded = percent_encoding::percent_decode_str(value.trim_matches('"')).decode_utf8_lossy();
                let is_word = value.len() < 2 * SHORTEST_CREDENTIAL
                    && decoded.contains([' ', '@', '/'])
                    && !decoded.contains(char::is_numeric);
                (!is_word).then(|| Secret::new(decoded)).into_iter().collect()
            }
        }
    });
    secrets.collect()
}
