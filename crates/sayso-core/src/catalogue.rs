//! The names that a project gives to steps. A [`Catalogue`] lists its fixtures and users, and holds no secret.

use std::collections::{BTreeMap, BTreeSet};

use crate::step::FixtureCall;

/// Who acts in a session that nobody has signed in to.
pub const VISITOR: &str = "visitor";

#[derive(Clone, Debug, Default)]
pub struct Catalogue {
    pub fixtures: BTreeMap<String, Signature>,
    pub users: BTreeMap<String, Person>,
}

/// The arguments of a fixture.
#[derive(Clone, Debug, Default)]
pub struct Signature {
    pub needs: BTreeSet<String>,
    /// Any other argument reaches it too.
    pub takes_others: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Person {
    /// What sentences may call the user, besides their name in the project.
    pub aliases: Vec<String>,
    pub has_one_time_codes: bool,
}

/// A name without its article, letter case and joining signs.
fn plain(name: &str) -> Vec<String> {
    let words = name.split([' ', '-', '_']).filter(|word| !word.is_empty()).map(str::to_lowercase);
    let mut words: Vec<String> =
        words.map(|word| if word == "administrator" { "admin".into() } else { word }).collect();
    if words.len() > 1 && ["a", "an", "the"].contains(&words[0].as_str()) {
        words.remove(0);
    }
    words
}

fn unknown<'a>(sort: &str, name: &str, known: impl Iterator<Item = &'a String>) -> String {
    const MOST: usize = 8;
    let known: Vec<&str> = known.map(String::as_str).collect();
    let hint = match crate::words::nearest(name, &known) {
        Some(nearest) => format!("did you mean \"{nearest}\"?"),
        None if (1..=MOST).contains(&known.len()) => format!("it has {}", known.join(", ")),
        _ => format!("add a table [{sort}s.NAME]"),
    };
    format!("sayso.toml has no {sort} \"{name}\"; {hint}")
}

impl Catalogue {
    /// The user whom the words name. A name in the project beats an alias, and words that fit two users name none.
    pub fn user(&self, words: &str) -> Option<&str> {
        let wanted = plain(words);
        let the_one = |fits: &dyn Fn(&String, &Person) -> bool| {
            let mut found = self.users.iter().filter(|(name, person)| fits(name, person));
            found.next().filter(|_| found.next().is_none()).map(|(name, _)| name.as_str())
        };
        the_one(&|name, _| name == words)
            .or_else(|| the_one(&|name, _| plain(name) == wanted))
            .or_else(|| the_one(&|_, person| person.aliases.iter().any(|alias| plain(alias) == wanted)))
    }

    /// The user whom a step names; nothing for the visitor.
    pub fn actor(&self, words: &str) -> Result<Option<&str>, String> {
        match self.user(words) {
            None if plain(words) != [VISITOR] => Err(unknown("user", words, self.users.keys())),
            user => Ok(user),
        }
    }

    pub fn no_fixture(&self, name: &str) -> String {
        unknown("fixture", name, self.fixtures.keys())
    }

    /// Whether the fixture exists, gets what it needs, and uses all that it gets.
    pub fn check_call(&self, call: &FixtureCall) -> Result<(), String> {
        let name = &call.name;
        let signature = self.fixtures.get(name).ok_or_else(|| self.no_fixture(name))?;
        let given = || call.arguments.iter().map(|(argument, _)| argument);
        if let Some(missing) = signature.needs.iter().find(|need| given().all(|argument| argument != *need)) {
            return Err(format!("the fixture \"{name}\" needs the argument `{missing}`"));
        }
        match given().find(|argument| !signature.takes_others && !signature.needs.contains(*argument)) {
            Some(spare) => Err(format!("the fixture \"{name}\" does not use the argument `{spare}`")),
            None => Ok(()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_user_is_known_by_name_or_by_an_alias_that_only_they_have() {
        let person = |aliases: &[&str]| Person {
            aliases: aliases.iter().map(|alias| alias.to_string()).collect(),
            has_one_time_codes: false,
        };
        let users = [("admin", person(&["staff"])), ("gds_editor", person(&["staff", "Ida", "admin"]))];
        let catalogue = Catalogue { users: users.map(|(name, one)| (name.into(), one)).into(), ..Catalogue::default() };
        assert_eq!(catalogue.user("an Administrator"), Some("admin"));
        assert_eq!(catalogue.user("a GDS editor"), Some("gds_editor"));
        assert_eq!(catalogue.user("ida"), Some("gds_editor"));
        assert_eq!((catalogue.user("staff"), catalogue.user("editor")), (None, None));
        assert_eq!(catalogue.actor("a visitor"), Ok(None));
        assert_eq!(catalogue.actor("amdin").unwrap_err(), "sayso.toml has no user \"amdin\"; did you mean \"admin\"?");
    }
}
