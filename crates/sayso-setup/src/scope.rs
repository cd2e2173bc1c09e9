//! The set-up of one attempt at a scenario. A [`Scope`] calls its fixtures and remembers how to undo them.

use std::time::{Duration, Instant};

use sayso_core::outcome::Verdict;
use sayso_core::secret::Secret;
use serde_json::{Map, Value, json};

use crate::call::{Call, Failure, Mishap};
use crate::config::Fixture;
use crate::cookies::Jar;
use crate::returned;
use crate::setup::Setup;
use crate::template::Values;

const POLL: Duration = Duration::from_millis(250);

pub struct Scope<'a> {
    setup: &'a Setup,
    /// What every call is given.
    values: Values,
    /// The teardowns that are due, oldest first.
    undoings: Vec<Undoing<'a>>,
    /// The teardowns that failed.
    mishaps: Vec<Mishap>,
    has_begun: bool,
    is_reset: bool,
}

struct Undoing<'a> {
    subject: String,
    call: &'a Call,
    values: Values,
    /// The cookies as the fixture left them. The browser may be gone by the time they are needed.
    jar: Option<Jar>,
}

/// What a fixture returned.
pub struct Returned {
    pub value: Value,
    pub secrets: Vec<Secret>,
}

impl<'a> Scope<'a> {
    pub fn new(setup: &'a Setup, worker: usize, scenario: &str) -> Self {
        let mut values = setup.values();
        let attempt: String = std::iter::repeat_with(fastrand::lowercase).take(10).collect();
        for (name, value) in [("worker", json!(worker)), ("attempt", json!(attempt)), ("scenario", json!(scenario))] {
            values.give(name, value);
        }
        Self { setup, values, undoings: Vec::new(), mishaps: Vec::new(), has_begun: false, is_reset: false }
    }

    /// Runs the reset hook, unless it has already succeeded.
    pub async fn begin(&mut self, secrets: &[Secret]) -> Result<(), Mishap> {
        let (hooks, has_begun) = (&self.setup.config.hooks, std::mem::replace(&mut self.has_begun, true));
        if let Some(hook) = hooks.teardown.as_ref().filter(|_| !has_begun) {
            let (subject, values) = ("the teardown hook".into(), self.values.clone());
            self.undoings.push(Undoing { subject, call: &hook.call, values, jar: None });
        }
        let Some(hook) = hooks.reset.as_ref().filter(|_| !self.is_reset) else { return Ok(()) };
        let done = self.setup.perform(&hook.call, &self.values, None).await;
        self.is_reset = done.is_ok();
        done.map(drop).map_err(|failure| failure.tell("the reset hook", secrets))
    }

    /// Calls a fixture. It uses the jar only if it is declared to.
    pub async fn call(
        &mut self,
        name: &str,
        arguments: Map<String, Value>,
        jar: &mut Jar,
        secrets: &[Secret],
    ) -> Result<Returned, Mishap> {
        let fixture = self.setup.fixture(name)?;
        let values = Values { arguments, ..self.values.clone() };
        // It is due from now on: a fixture that fails or is interrupted may have done half of its work.
        if let Some(call) = &fixture.teardown {
            let (subject, jar) =
                (format!("the teardown of the fixture \"{name}\""), fixture.cookies.then(|| jar.clone()));
            self.undoings.push(Undoing { subject, call, values: values.clone(), jar });
        }
        let value = self.setup.result_of(fixture, &values, Some(&mut *jar).filter(|_| fixture.cookies)).await;
        if let (Some(_), Some(undoing)) = (&fixture.teardown, self.undoings.last_mut()) {
            undoing.jar = fixture.cookies.then(|| jar.clone());
            undoing.values.given.extend(value.as_ref().ok().map(|value| ("result".to_owned(), value.clone())));
        }
        let returned =
            value.and_then(|value| Ok(Returned { secrets: returned::secrets(&value, &fixture.secret)?, value }));
        returned.map_err(|failure| {
            let answer = if fixture.secret.is_empty() { failure.answer } else { String::new() };
            Failure { answer, ..failure }.tell(&format!("the fixture \"{name}\""), secrets)
        })
    }

    /// Calls the fixture that signs a user in. Its answer is never shown, and it is not undone.
    pub(crate) async fn call_for_user(
        &self,
        fixture: &Fixture,
        arguments: Map<String, Value>,
        jar: &mut Jar,
    ) -> Result<Value, Failure> {
        let value = self.setup.result_of(fixture, &Values { arguments, ..self.values.clone() }, Some(jar)).await;
        value.map_err(|failure| Failure { answer: String::new(), ..failure })
    }

    /// Undoes the fixtures, latest first, and then runs the teardown hook. One that fails does not stop the others.
    /// It can be cut off and called again, and gives all that has gone wrong so far.
    pub async fn tear_down(&mut self, verdict: Verdict, secrets: &[Secret]) -> &[Mishap] {
        while let Some(Undoing { subject, call, values, jar }) = self.undoings.last_mut() {
            let needs_result = call.parameters().iter().any(|path| path.split('.').next() == Some("result"));
            if !needs_result || values.given.contains_key("result") {
                values.give("verdict", json!(verdict));
                let done = self.setup.perform(call, values, jar.as_mut()).await;
                self.mishaps.extend(done.err().map(|failure| failure.tell(subject, secrets)));
            }
            self.undoings.pop();
        }
        &self.mishaps
    }
}

impl Setup {
    /// Calls the fixture, and again for as long as it polls and has nothing to return.
    async fn result_of(&self, fixture: &Fixture, values: &Values, mut jar: Option<&mut Jar>) -> Result<Value, Failure> {
        let started = Instant::now();
        loop {
            let answer = self.perform(&fixture.call, values, jar.as_deref_mut()).await?;
            let part = |whole| returned::pick(&whole, fixture.result.as_deref().unwrap_or_default());
            let value = returned::read(&answer).and_then(part).map_err(|reason| Failure { answer, ..reason.into() })?;
            if !returned::is_empty(&value) || fixture.poll.is_none_or(|time| started.elapsed() >= time) {
                return Ok(value);
            }
            tokio::time::sleep(POLL).await;
        }
    }
}
