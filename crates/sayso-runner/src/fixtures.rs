//! Fixture steps: their arguments, the cookies that they share with the browser, and what they return.

use sayso_core::driver::Driver;
use sayso_core::scenario::Argument;
use sayso_core::secret::placeholder;
use sayso_core::step::{Attachment, FixtureCall, Given, Name, Part, Set, Step, Unit, Value};
use sayso_core::storage::StorageState;
use sayso_oracle::Datum;
use sayso_setup::{Jar, describe, pick};
use serde_json::{Map, Value as Json};

use crate::stage::Stage;
use crate::stop::Stop;

/// A blank is no datum: every page contains it.
fn datum_of(json: &Json) -> Option<Datum> {
    match json {
        Json::String(text) => Some(Datum::Text(text.clone())).filter(|_| !text.trim().is_empty()),
        Json::Number(_) | Json::Bool(_) => Some(Datum::Text(json.to_string())),
        Json::Array(items) if !items.is_empty() => items.iter().map(datum_of).collect::<Option<_>>().map(Datum::List),
        Json::Array(_) | Json::Object(_) | Json::Null => None,
    }
}

fn json_of(datum: &Datum) -> Option<Json> {
    match datum {
        Datum::Amount(amount) if amount.unit == Unit::Number => amount.size.to_string().parse().ok(),
        Datum::List(items) => items.iter().map(json_of).collect(),
        _ => datum.as_text().map(Json::from),
    }
}

impl<D: Driver> Stage<'_, D> {
    /// `attached` is the table or doc string of the step's sentence, in which `passwords` are masked.
    pub async fn call(
        &mut self,
        call: &FixtureCall,
        attached: Option<&Argument>,
        passwords: usize,
    ) -> Result<(), Stop> {
        let fixture = self.settings.setup.fixture(&call.name).map_err(Stop::of_setup)?;
        let mut arguments = Map::new();
        for (name, given) in &call.arguments {
            let json = match given {
                Given::Value(value) => self.argument(value).await,
                Given::Attached(form) => self.attachment(*form, attached, passwords),
            };
            arguments.insert(name.clone(), json.map_err(|stop| stop.in_doubt("a fixture needed that"))?);
        }
        let mut jar = if fixture.cookies { Jar::new(self.driver.storage().await?.cookies) } else { Jar::default() };
        if !fixture.read_only {
            self.outdate(&format!("the fixture \"{}\" ran", call.name));
        }
        let returned = self.scope.call(&call.name, arguments, &mut jar, &self.secrets).await.map_err(Stop::of_setup)?;
        self.keep_secret(returned.secrets);
        if !jar.received.is_empty() {
            let state = StorageState { cookies: jar.received, ..StorageState::default() };
            self.driver.restore(&state).await?;
            self.cast.share(state.cookies);
        }
        if let Some(name) = &call.result {
            self.notes.remark([format!("it returned {}", describe(&returned.value))]);
            self.returned.insert(name.clone(), returned.value);
        }
        self.catch_up().await
    }

    /// What a fixture returned keeps its type on its way to another.
    async fn argument(&mut self, value: &Value) -> Result<Json, Stop> {
        if let Value::Noted(name) = value
            && let Some(part) = self.part(name)
        {
            return part.map_err(Stop::of_setup);
        }
        match value {
            Value::List(items) => {
                let mut all = Vec::new();
                for item in items {
                    all.push(Box::pin(self.argument(item)).await?);
                }
                Ok(all.into())
            }
            _ => {
                self.recall(&Part::Value(value).all())?;
                if matches!(value, Value::Text(_) | Value::Password(_) | Value::OneTimeCode(_) | Value::Joined(_)) {
                    return Ok(self.typed(value).await?.text.expose().into());
                }
                let datum = self.oracle().value(value)?;
                json_of(&datum).ok_or_else(|| Stop::unsure(format!("`{value}` is {datum}, which is not one value")))
            }
        }
    }

    fn attachment(&mut self, form: Attachment, attached: Option<&Argument>, passwords: usize) -> Result<Json, Stop> {
        let mut unmask = |text: &String| {
            let numbered = self.secrets[..passwords].iter().zip(1..);
            let text =
                numbered.fold(text.clone(), |text, (secret, at)| text.replace(&placeholder(at), secret.expose()));
            Ok(self.expanded(&text)?.text.expose().to_owned())
        };
        let rows: Vec<Vec<String>> = match attached {
            Some(Argument::Text(text)) => return unmask(text).map(Json::from),
            Some(Argument::Table(rows)) => {
                rows.iter().map(|row| row.iter().map(&mut unmask).collect()).collect::<Result<_, Stop>>()?
            }
            None => return Err(Stop::unsure("nothing is attached to the sentence")),
        };
        let record = |row: &Vec<String>| rows[0].iter().cloned().zip(row.iter().cloned()).collect::<Json>();
        Ok(match form {
            Attachment::Table => rows.iter().skip(1).map(record).collect(),
            Attachment::Pairs => {
                rows.iter().filter_map(|row| Some((row.first()?.clone(), row.get(1)?.clone()))).collect()
            }
            Attachment::Rows | Attachment::Text => rows.into(),
        })
    }

    /// The part of a result that `@order.lines.1` names; nothing if no fixture returned `@order`.
    pub fn part(&self, name: &str) -> Option<Result<Json, String>> {
        let (root, path) = name.split_once('.').unwrap_or((name, ""));
        Some(pick(self.returned.get(root)?, path).map_err(|fault| format!("the fixture returned no @{name}: {fault}")))
    }

    fn recall(&mut self, parts: &[Part]) -> Result<(), Stop> {
        for part in parts {
            let (Part::Value(Value::Noted(name)) | Part::Set(Set::Kind(_, Some(Name::Noted(name))))) = part else {
                continue;
            };
            let Some(json) = self.part(name).transpose().map_err(Stop::of_setup)? else { continue };
            let datum = datum_of(&json).ok_or_else(|| {
                Stop::of_setup(format!("@{name} is {}, which a step cannot use", describe(&json)))
                    .with_help(format!("name a part that has a value, such as `@{name}.count` of a list"))
            })?;
            self.memory.noted.insert(name.clone(), datum);
        }
        Ok(())
    }

    /// Tells the oracle the returned values that the step uses, and refuses a variable that it would misread.
    pub fn prepare(&mut self, step: &Step) -> Result<(), Stop> {
        self.refuse_untyped_variables(step)?;
        if matches!(step, Step::Fixture(_)) { Ok(()) } else { self.recall(&step.parts()) }
    }
}
