//! What a step types. Passwords, `${VARIABLES}` and one-time codes become text only here, at the last moment.

use sayso_core::driver::{Driver, Input, Selection};
use sayso_core::secret::{Secret, variables};
use sayso_core::step::{Keys, Set, Step, Value};

use crate::stage::Stage;
use crate::stop::Stop;

/// Text to type, and whether it is a secret.
#[derive(Clone)]
pub(crate) struct Typed {
    pub text: Secret,
    pub is_secret: bool,
}

impl Typed {
    pub fn plain(text: impl Into<String>) -> Self {
        Self { text: Secret::new(text), is_secret: false }
    }

    pub fn secret(text: Secret) -> Self {
        Self { text, is_secret: true }
    }
}

impl<D: Driver> Stage<'_, D> {
    pub fn keep_secret(&mut self, secrets: impl IntoIterator<Item = Secret>) {
        for secret in secrets {
            if !self.is_secret(secret.expose()) {
                self.secrets.push(secret);
            }
        }
    }

    fn is_secret(&self, text: &str) -> bool {
        self.secrets.iter().any(|known| known.expose() == text)
    }

    pub async fn typed(&mut self, value: &Value) -> Result<Typed, Stop> {
        let Value::OneTimeCode(key) = value else { return self.spelled(value) };
        let key = match key {
            Some(key) => self.spelled(key)?.text,
            None => self.cast.key()?,
        };
        self.one_time_code(&key).await
    }

    pub async fn one_time_code(&mut self, key: &Secret) -> Result<Typed, Stop> {
        let code = self.settings.setup.one_time_code(key).await.map_err(Stop::of_setup)?;
        self.keep_secret([key.clone(), code.clone()]);
        Ok(Typed::secret(code))
    }

    /// Only what a person wrote is searched for variables, and never what a page or a fixture gave.
    pub fn spelled(&mut self, value: &Value) -> Result<Typed, Stop> {
        match value {
            Value::Text(text) => self.expanded(text),
            Value::Password(number) => {
                let secret = number.checked_sub(1).and_then(|index| self.secrets.get(index)).cloned();
                let secret = secret.ok_or_else(|| Stop::unsure(format!("the spec has no password {number}")))?;
                Ok(Typed::secret(self.expanded(secret.expose())?.text))
            }
            Value::Joined(items) => {
                let pieces = items.iter().map(|item| self.spelled(item)).collect::<Result<Vec<_>, _>>()?;
                let text = Secret::new(pieces.iter().map(|piece| piece.text.expose()).collect::<String>());
                Ok(Typed { text, is_secret: pieces.iter().any(|piece| piece.is_secret) })
            }
            _ => {
                let text = self.text(value)?;
                let is_returned = matches!(value, Value::Noted(name) if self.part(name).is_some());
                Ok(Typed { is_secret: is_returned && self.is_secret(&text), text: Secret::new(text) })
            }
        }
    }

    pub fn expanded(&mut self, text: &str) -> Result<Typed, Stop> {
        // Specs that came before projects may type such a text as it stands, to test for injection.
        if !self.settings.setup.is_of_a_project() {
            let remark = |name| format!("${{{name}}} is typed as it stands, since there is no sayso.toml");
            self.notes.remark(variables(text).map(remark));
            return Ok(Typed::plain(text));
        }
        let known = &self.settings.setup.variables;
        let expanded = known.expand(text).map_err(|fault| {
            Stop::of_setup(fault).with_help("set it; to type such a text as it stands, double its dollar sign")
        })?;
        self.keep_secret(variables(text).filter_map(|name| known.get(name)).cloned());
        Ok(Typed { text: Secret::new(expanded), is_secret: variables(text).next().is_some() })
    }

    /// Anywhere else a variable would be taken as its name, and a check that it is absent would always hold.
    pub fn refuse_untyped_variables(&self, step: &Step) -> Result<(), Stop> {
        let (all, entered) = (step.to_string(), step.entered().iter().map(ToString::to_string).collect::<String>());
        let uses = |text: &str, name: &str| variables(text).filter(|other| *other == name).count();
        let is_misplaced =
            |name: &&str| self.settings.setup.variables.get(name).is_some() && uses(&all, name) > uses(&entered, name);
        variables(&all).find(is_misplaced).map_or(Ok(()), |name| {
            Err(Stop::unsure(format!("the variable {name} can only be typed into a field or given to a fixture"))
                .with_help("write the value itself, or let a fixture return it"))
        })
    }

    /// Brings what the oracle knows of the clipboard up to date, if a step needs it.
    pub async fn read_clipboard(&mut self, steps: &[&Step]) -> Result<(), Stop> {
        if steps.iter().any(|step| step.uses_clipboard()) {
            self.memory.clipboard = Some(self.driver.clipboard().await?);
        }
        Ok(())
    }

    pub async fn paste(&mut self, field: Option<&Set>) -> Result<(), Stop> {
        if let Some(field) = field {
            self.write(Some(field), &|oracle| oracle.target(field), Selection::End, Typed::plain("")).await?;
        }
        self.send(Input::Press(Keys { modifiers: vec!["Control"], key: "v".into() })).await
    }
}
