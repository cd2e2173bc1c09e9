//! Passwords and the like. A [`Secret`] cannot be printed; sentences and steps refer to it by number.

mod hiding;
mod variables;

pub use hiding::hide;
use secrecy::{ExposeSecret, SecretString};
pub use variables::{expand, variable_at, variables};

use crate::words::data_lines;

/// A run of letters and digits as long as this is no word and no order number.
const KEY_LENGTH: usize = 20;
const SHORTEST_SECRET: usize = 6;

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

pub fn deduplicate(secrets: &mut Vec<Secret>) {
    secrets.sort_by(|one, other| one.expose().cmp(other.expose()));
    secrets.dedup_by(|one, other| one.expose() == other.expose());
}

/// What stands in a sentence in place of its scenario's `number`th password, counted from 1.
pub fn placeholder(number: usize) -> String {
    format!("[password {number}]")
}

/// Whether a label or a variable's name, such as `API key` or `DB_PASSWORD`, says that its value is a secret.
pub fn is_secret_name(name: &str) -> bool {
    let name = name.to_lowercase();
    let is_label = |word: &str| {
        let mut labels = data_lines(include_str!("../../data/secrets.txt")).flat_map(str::split_whitespace);
        labels.any(|label| word == label || label.len() > 4 && word.ends_with(label))
    };
    name.split(|letter: char| !letter.is_alphabetic()).any(is_label)
}

/// The values of the variables that are named like secrets.
pub fn of_environment(variables: impl IntoIterator<Item = (String, String)>) -> Vec<Secret> {
    let is_secret = |(name, value): &(String, String)| is_secret_name(name) && value.len() >= SHORTEST_SECRET;
    variables.into_iter().filter(is_secret).map(|(_, value)| Secret::new(value)).collect()
}

/// What looks like a secret in a text that nobody has vouched for: a long key, or the value after a secret's name.
pub fn suspects(text: &str) -> Vec<Secret> {
    let is_mixed = |word: &str| word.contains(char::is_numeric) && word.contains(char::is_alphabetic);
    let is_key = |word: &str| {
        word.split(|letter: char| !letter.is_ascii_alphanumeric()).any(|run| run.len() >= KEY_LENGTH && is_mixed(run))
    };
    let mut found = Vec::new();
    let mut after_name = false;
    for line in text.lines() {
        let pieces = line.split(|letter: char| letter.is_whitespace() || "\"“”`|=?".contains(letter));
        let pieces = pieces.map(|piece| piece.trim_matches(['.', ',', ':', '(', ')', '\'', '[', ']']));
        for word in pieces.filter(|word| !["", "is", "of", "page"].contains(word)) {
            // In an address, `&` joins one value to the next name.
            let (value, name) = word.rsplit_once('&').filter(|_| line.contains("://")).unwrap_or((word, word));
            let is_last_after_colon = || line.strip_suffix(value).is_some_and(|rest| rest.trim_end().ends_with(':'));
            let is_odd = || value.contains(char::is_numeric) || is_last_after_colon();
            let is_secret = is_key(value) || after_name && value.len() >= SHORTEST_SECRET && is_odd();
            if is_secret && !value.contains("://") {
                found.push(Secret::new(value));
            } else if is_secret {
                found.extend(value.split('/').filter(|part| is_key(part)).map(Secret::new));
            }
            after_name = name.rsplit(['_', '-']).next().is_some_and(is_secret_name) && !name.contains('/');
        }
    }
    found
}

#[cfg(test)]
mod tests {
    use super::*;

    fn exposed(secrets: &[Secret]) -> Vec<&str> {
        secrets.iter().map(Secret::expose).collect()
    }

    #[test]
    fn a_secret_is_hidden_plain_and_encoded() {
        let mut text = "p&ss word at /in?pw=p%26ss+word, ab in cab".to_owned();
        hide(&mut text, &[Secret::new("p&ss word"), Secret::new("ab")]);
        assert_eq!(text, "********* at /in?pw=***********, ** in cab");
    }

    #[test]
    fn a_secret_is_known_by_its_label_or_its_looks() {
        let text = "API key\nk-77-acorn\nYour PIN is 440912.\nPassword: swordfish\n\
            at http://a.test/in?reset_token=x81-22a&to=home and http://a.test/k/9f86d081884c7d659a2feaa0c55ad015";
        let found = ["k-77-acorn", "440912", "swordfish", "x81-22a", "9f86d081884c7d659a2feaa0c55ad015"];
        assert_eq!(exposed(&suspects(text)), found);
    }

    #[test]
    fn ordinary_words_near_a_secrets_name_are_kept() {
        let text = "fill field \"Password\" with password 1\nPassword changed\nOrder 10004212, Turkey 250grams";
        assert!(suspects(text).is_empty());
    }

    #[test]
    fn only_variables_that_are_named_like_secrets_count() {
        let variables =
            [("DB_PASSWORD", "oak-bench"), ("PWD", "/home/ida"), ("ACME_API_KEY", "k-77-acorn"), ("KEY", "1")];
        let secrets = of_environment(variables.map(|(name, value)| (name.into(), value.into())));
        assert_eq!(exposed(&secrets), ["oak-bench", "k-77-acorn"]);
    }
}
