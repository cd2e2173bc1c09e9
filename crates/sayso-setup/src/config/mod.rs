//! The tables `[fixtures]`, `[hooks]` and `[users]` of a project's file. A bad value is refused while it is read, so
//! that the error has a line.

mod tables;
mod user;

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use sayso_core::catalogue::{Catalogue, Person, Signature};
use serde::Deserialize;
pub use user::User;
pub(crate) use user::Way;

use crate::call::{Call, Means};
use crate::http::Body;

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Config {
    pub fixtures: BTreeMap<String, Fixture>,
    pub hooks: Hooks,
    pub users: BTreeMap<String, User>,
}

impl Config {
    /// What sentences and steps may name. A glossary that knows it refuses any other fixture or user before a run.
    pub fn catalogue(&self) -> Catalogue {
        let signature = |fixture: &Fixture| Signature {
            needs: fixture.teardown.iter().chain([&fixture.call]).flat_map(arguments_of).collect(),
            takes_others: !matches!(&fixture.call.means, Means::Http(http) if !matches!(http.body, Body::Arguments)),
        };
        let person = |user: &User| Person {
            aliases: user.aliases.iter().chain(&user.username).cloned().collect(),
            has_one_time_codes: user.totp.is_some(),
        };
        Catalogue {
            fixtures: self.fixtures.iter().map(|(name, fixture)| (name.clone(), signature(fixture))).collect(),
            users: self.users.iter().map(|(name, user)| (name.clone(), person(user))).collect(),
        }
    }
}

/// Something that a person wrote to make or fetch data.
#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "tables::FixtureTable")]
pub struct Fixture {
    pub(crate) call: Call,
    pub(crate) teardown: Option<Call>,
    /// It shares cookies with the browser's session, and so does its teardown.
    pub cookies: bool,
    /// The path of the part of its answer that is the result.
    pub(crate) result: Option<String>,
    /// The paths of the secret parts of the result. An empty one is all of it.
    pub(crate) secret: Vec<String>,
    /// For how long it is called again while its result is empty.
    pub(crate) poll: Option<Duration>,
    /// It changes nothing that a page could show.
    pub read_only: bool,
    pub(crate) locks: Vec<String>,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Hooks {
    pub(crate) before_run: Option<PlainCall>,
    pub(crate) after_run: Option<PlainCall>,
    pub(crate) reset: Option<ScenarioHook>,
    pub(crate) teardown: Option<ScenarioHook>,
}

impl Hooks {
    pub fn is_empty(&self) -> bool {
        matches!(self, Self { before_run: None, after_run: None, reset: None, teardown: None })
    }
}

/// A call that is given no arguments.
#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "tables::CallTable")]
pub(crate) struct PlainCall(pub Call);

#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "tables::HookTable")]
pub(crate) struct ScenarioHook {
    pub call: Call,
    /// It leaves the data of other scenarios alone.
    pub parallel: bool,
}

/// The names of the arguments that a call's parameters stand for.
fn arguments_of(call: &Call) -> BTreeSet<String> {
    let roots = call.parameters().into_iter().filter_map(|path| path.split('.').next().map(str::to_owned));
    roots.filter(|name| name != "sayso" && name != "result").collect()
}
