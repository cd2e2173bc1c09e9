//! Keeps secrets out of results. Their texts are all [`Safe`], and only a [`Veil`] can make one.

use std::fmt;

use sayso_author::conceal;
use sayso_core::driver::Driver;
use sayso_core::secret::{Secret, hide, suspects};
use sayso_runner::Trial;
use schemars::JsonSchema;
use serde::Serialize;

#[derive(Clone, Debug, Serialize, JsonSchema)]
#[serde(transparent)]
#[schemars(description = "")]
pub(crate) struct Safe(String);

impl fmt::Display for Safe {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}

pub(crate) struct Veil {
    /// The scenario's passwords come first.
    secrets: Vec<Secret>,
    passwords: usize,
}

impl Veil {
    pub fn new(secrets: &[Secret]) -> Self {
        Self { secrets: secrets.to_vec(), passwords: 0 }
    }

    /// It also knows what was typed as a password, and what looks like a secret on the page.
    pub fn over<D: Driver>(trial: &Trial<'_, D>) -> Self {
        let secrets = [trial.secrets(), &suspects(trial.view().words())].concat();
        Self { secrets, passwords: trial.script().secrets.len() }
    }

    /// For anything that the page may have had a hand in.
    pub fn of_page(&self, text: &str) -> Safe {
        printable(&conceal(text, &self.secrets))
    }

    /// The spec's own words have their passwords masked by place, so a user with the password's name stays readable.
    pub fn of_spec(&self, text: &str) -> Safe {
        printable(&conceal(text, self.others()))
    }

    /// A folder's name may look like a key, so only what is known to be secret is taken out of paths and commands.
    pub fn of_path(&self, text: &str) -> Safe {
        let mut text = text.to_owned();
        hide(&mut text, self.others());
        Safe(text)
    }

    pub fn secrets(&self) -> &[Secret] {
        &self.secrets
    }

    fn others(&self) -> &[Secret] {
        self.secrets.get(self.passwords..).unwrap_or_default()
    }
}

/// Clients show results in terminals.
fn printable(text: &str) -> Safe {
    let steers =
        |letter: char| letter.is_control() || matches!(letter, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    Safe(text.replace(|letter| letter != '\n' && steers(letter), " "))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_plain_password_is_hidden_in_page_text_and_not_in_the_users_name() {
        let veil = Veil { secrets: vec![Secret::new("admin"), Secret::new("k-77-acorn")], passwords: 1 };
        assert_eq!(veil.of_page("admin\u{1b}k-77-acorn").0, "[secret] [secret]");
        assert_eq!(veil.of_spec("Sign in as admin, k-77-acorn").0, "Sign in as admin, [secret]");
    }

    #[test]
    fn a_path_that_looks_like_a_key_is_kept() {
        let path = "builds/9f86d081884c7d659a2feaa0c55ad015/a.md";
        assert_eq!(Veil::new(&[]).of_path(path).0, path);
    }
}
