//! The [`Variables`] of the environment and the dotenv file. `${NAME}` is replaced only when a text is used, so a run
//! needs just those that its own scenarios do.

use std::collections::BTreeMap;
use std::sync::Arc;

use sayso_core::secret::{Secret, expand};

#[derive(Clone, Default)]
pub struct Variables(Arc<BTreeMap<String, Secret>>);

impl Variables {
    pub(crate) fn new(values: BTreeMap<String, Secret>) -> Self {
        Self(Arc::new(values))
    }

    pub(crate) fn all(&self) -> impl Iterator<Item = (&str, &str)> {
        self.0.iter().map(|(name, value)| (name.as_str(), value.expose()))
    }

    /// An empty one counts as not set, since that is what a CI service makes of a secret that it lacks.
    pub fn get(&self, name: &str) -> Option<&Secret> {
        self.0.get(name).filter(|value| !value.expose().is_empty())
    }

    pub fn expand(&self, text: &str) -> Result<String, String> {
        let unset = |name: &str| format!("the variable {name} is not set in the environment or the dotenv file");
        expand(text, |name| self.get(name).map(|value| value.expose().to_owned()).ok_or_else(|| unset(name)))
    }
}
