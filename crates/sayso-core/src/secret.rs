//! Passwords and the like. A [`Secret`] cannot be printed; sentences and steps refer to it by number.

use secrecy::{ExposeSecret, SecretString};

/// A value that is typed into the page and shown nowhere else.
#[derive(Clone, Debug)]
pub struct Secret(SecretString);

impl Secret {
    pub fn new(value: impl Into<String>) -> Self {
        Self(value.into().into())
    }

    /// The value itself, for typing it or for removing it from output.
    pub fn expose(&self) -> &str {
        self.0.expose_secret()
    }
}

/// What stands in a sentence in place of its scenario's `number`th password, counted from 1.
pub fn placeholder(number: usize) -> String {
    format!("[password {number}]")
}
