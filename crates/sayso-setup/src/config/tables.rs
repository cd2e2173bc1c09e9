//! Fixtures and hooks as they are written, and the rules by which they become calls.

use std::collections::BTreeMap;
use std::time::Duration;

use sayso_core::time::Time;
use serde::Deserialize;
use serde_json::Value;

use super::{Fixture, PlainCall, ScenarioHook, arguments_of};
use crate::call::{Call, Means};
use crate::command::{Command, Line};
use crate::http::{Body, Http, Target};
use crate::template::Template;

const FIXTURE_TIMEOUT: Duration = Duration::from_secs(30);
const RUN_HOOK_TIMEOUT: Duration = Duration::from_secs(300);
const GIVEN: [&str; 5] = ["sayso.url", "sayso.worker", "sayso.attempt", "sayso.scenario", "sayso.verdict"];

/// Declares a table with the keys of a call and its own. Serde cannot refuse unknown keys of a flattened one.
macro_rules! table {
    ($name:ident { $($key:ident: $kind:ty),* }) => {
        #[derive(Default, Deserialize)]
        #[serde(default, deny_unknown_fields, expecting = "a table with `command` or `http`")]
        pub(crate) struct $name {
            command: Option<Line>,
            env: BTreeMap<String, Template>,
            cwd: Option<String>,
            http: Option<Target>,
            query: BTreeMap<String, Template>,
            headers: BTreeMap<String, Template>,
            json: Option<Value>,
            form: Option<BTreeMap<String, Template>>,
            status: Vec<u16>,
            timeout: Option<Time>,
            $($key: $kind,)*
        }

        impl $name {
            fn take_call(&mut self, timeout: Duration, body: Body) -> Result<Call, String> {
                use std::mem::take;
                let (env, cwd) = (take(&mut self.env), self.cwd.take());
                let (query, headers, statuses) = (take(&mut self.query), take(&mut self.headers), take(&mut self.status));
                let body = body_of(self.json.take(), self.form.take())?.ok_or(body);
                let is_for_http = !(query.is_empty() && headers.is_empty() && statuses.is_empty() && body.is_err());
                let means = match (self.command.take(), self.http.take()) {
                    (Some(_), None) if is_for_http => {
                        Err("`query`, `headers`, `json`, `form` and `status` go with `http`, not with `command`")
                    }
                    (Some(line), None) => Ok(Means::Command(Command { line, env, cwd })),
                    (None, Some(_)) if !env.is_empty() || cwd.is_some() => {
                        Err("`env` and `cwd` go with `command`, not with `http`")
                    }
                    (None, Some(target)) if body.is_ok() && !target.has_body() => {
                        Err("this method has no body; use `query`")
                    }
                    (None, Some(target)) => {
                        Ok(Means::Http(Http { target, query, headers, body: body.unwrap_or_else(|body| body), statuses }))
                    }
                    _ => Err("give either `command` or `http`"),
                }?;
                checked(Call { means, timeout: self.timeout.take().map_or(timeout, |time| time.0) })
            }
        }
    };
}

table!(CallTable {});
table!(HookTable { parallel: bool });
table!(FixtureTable {
    teardown: Option<CallTable>,
    cookies: bool,
    result: Option<String>,
    secret: Secrecy,
    poll: Option<Time>,
    read_only: Option<bool>,
    lock: Locks
});

fn body_of(json: Option<Value>, form: Option<BTreeMap<String, Template>>) -> Result<Option<Body>, &'static str> {
    match (json, form) {
        (Some(_), Some(_)) => Err("give either `json` or `form`"),
        (json, form) => Ok(json.map(Body::Json).or(form.map(Body::Form))),
    }
}

fn checked(call: Call) -> Result<Call, String> {
    let is_unknown = |path: &String| path.split('.').next() == Some("sayso") && !GIVEN.contains(&path.as_str());
    match call.parameters().into_iter().find(is_unknown) {
        Some(path) => Err(format!("there is no `{{{path}}}`; sayso gives {}", GIVEN.join(", "))),
        None => Ok(call),
    }
}

fn without_arguments(call: Call) -> Result<Call, String> {
    match call.parameters().into_iter().find(|path| !GIVEN.contains(&path.as_str())) {
        Some(path) => {
            Err(format!("a hook has no arguments, so there is no `{{{path}}}`; `{{{{{path}}}}}` is that text"))
        }
        None => Ok(call),
    }
}

impl TryFrom<CallTable> for PlainCall {
    type Error = String;

    fn try_from(mut table: CallTable) -> Result<Self, String> {
        without_arguments(table.take_call(RUN_HOOK_TIMEOUT, Body::None)?).map(Self)
    }
}

impl TryFrom<HookTable> for ScenarioHook {
    type Error = String;

    fn try_from(mut table: HookTable) -> Result<Self, String> {
        Ok(Self { call: without_arguments(table.take_call(FIXTURE_TIMEOUT, Body::None)?)?, parallel: table.parallel })
    }
}

impl TryFrom<FixtureTable> for Fixture {
    type Error = String;

    fn try_from(mut table: FixtureTable) -> Result<Self, String> {
        let call = table.take_call(FIXTURE_TIMEOUT, Body::Arguments)?;
        let teardown = table.teardown.map(|mut teardown| teardown.take_call(call.timeout, Body::None));
        let teardown = teardown.transpose().map_err(|fault| format!("in `teardown`: {fault}"))?;
        if call.parameters().iter().any(|path| path.split('.').next() == Some("result")) {
            return Err("only the fixture's `teardown` can use `{result}`".into());
        }
        if table.cookies && matches!(call.means, Means::Command(_)) {
            return Err("`cookies` goes with `http`, not with `command`".into());
        }
        if let Some(name) = arguments_of(&call).into_iter().find(|name| *name != name.to_lowercase()) {
            return Err(format!("write `{{{name}}}` in lower case"));
        }
        let FixtureTable { cookies, result, secret: Secrecy(secret), lock: Locks(locks), .. } = table;
        let poll = table.poll.map(|time| time.0);
        let is_get = matches!(&call.means, Means::Http(http) if http.target.only_reads());
        let read_only = table.read_only.unwrap_or(is_get || poll.is_some());
        Ok(Self { call, teardown, cookies, result, secret, poll, read_only, locks })
    }
}

fn texts(value: Value) -> Option<Vec<String>> {
    let texts: Vec<String> = serde_json::from_value(if value.is_array() { value } else { vec![value].into() }).ok()?;
    texts.iter().all(|text| !text.trim().is_empty()).then_some(texts)
}

#[derive(Default, Deserialize)]
#[serde(try_from = "Value")]
struct Secrecy(Vec<String>);

impl TryFrom<Value> for Secrecy {
    type Error = &'static str;

    fn try_from(value: Value) -> Result<Self, Self::Error> {
        let whole = value.as_bool().map(|is_secret| vec![String::new(); is_secret.into()]);
        whole.or_else(|| texts(value)).map(Self).ok_or(r#"write `true`, or the secret fields, such as ["token"]"#)
    }
}

#[derive(Default, Deserialize)]
#[serde(try_from = "Value")]
pub(super) struct Locks(pub Vec<String>);

impl TryFrom<Value> for Locks {
    type Error = &'static str;

    fn try_from(value: Value) -> Result<Self, Self::Error> {
        texts(value).map(Self).ok_or(r#"write the name of a lock, a list of names, or "*" to run alone"#)
    }
}
