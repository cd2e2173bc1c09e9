//! The project's named users: "I am logged in as an administrator", "As Ida, …", "Bo sees …".

use sayso_core::catalogue::VISITOR;
use sayso_core::scenario::Role;
use sayso_core::step::{Action, Step};

use super::Scene;
use super::actions::{Frame, frame};
use super::build::{cuts, past, past_any};
use super::clause::{Meaning, is_pause};
use super::discourse::Fact;
use crate::lexicon::{after, is, skip};
use crate::token::{Inflection, Shape, Token, placeholders};
use crate::wordlist::SETUP;

const LONGEST_NAME: usize = 5;

/// What follows "am", "is" or "are".
fn past_being(tokens: &[Token]) -> Option<&[Token]> {
    ["am", "is", "are"].iter().find_map(|verb| past(verb, tokens)).map(|rest| SETUP.skip("user-adverb", rest))
}

impl<'t> Scene<'_, 't> {
    /// A clause about a named user. It is tried before the grammar's own rules, or after them once the scenario has
    /// given an account of its own. A sentence with a password is left to those rules.
    pub(super) fn about_user(&self, tokens: &'t [Token], is_last_try: bool) -> Option<Meaning<'t>> {
        self.glossary.catalogue().filter(|catalogue| !catalogue.users.is_empty())?;
        let has_account = self.discourse.recent().any(|(fact, _)| matches!(fact, Fact::Account { .. }));
        if has_account != is_last_try || placeholders(&self.sentence.text).next().is_some() {
            return None;
        }
        let become_ = |user: &str| Meaning { moves: true, ..Meaning::of([Step::ActAs(user.to_owned())]) };
        if self.following.first().is_some_and(is_pause)
            && let Some(user) = past("as", tokens).and_then(|name| self.user_or_visitor(name))
        {
            // "As the admin, sign in" asks for more than a session.
            let signs_in = matches!(frame(skip("actor", &self.following[1..])), Some((Frame::SignIn, _)));
            return (!signs_in).then(|| become_(user));
        }
        if self.sentence.role != Role::Expectation {
            if let Some(user) = self.user_in_a_state(tokens) {
                return Some(become_(user));
            }
            if let Some(user) = self.user_signing_in(tokens) {
                return Some(Meaning { moves: true, ..Meaning::act(Action::SignInAs(user.to_owned())) });
            }
        }
        let (user, deed) = self.user_as_subject(tokens)?;
        Some(if self.acting_user() == Some(user) {
            deed
        } else {
            Meaning { moves: deed.moves, ..become_(user).then(deed) }
        })
    }

    /// The named user whose session the scenario is in.
    fn acting_user(&self) -> Option<&str> {
        self.discourse.steps().find_map(|(step, _)| step.user())
    }

    /// "Ida", "an editor", "the user Ida"
    fn user(&self, tokens: &[Token]) -> Option<&'t str> {
        let catalogue = self.glossary.catalogue().filter(|_| tokens.len() <= LONGEST_NAME)?;
        let named = |tokens: &[Token]| {
            catalogue.user(&tokens.iter().map(|token| token.text.as_str()).collect::<Vec<_>>().join(" "))
        };
        let bare = past_any(&["the", "a", "an"], tokens);
        named(tokens).or_else(|| named(past("user", bare)?)).or_else(|| named(SETUP.before("user-noun", bare)?))
    }

    /// A visitor needs a session of their own only where somebody else has one.
    fn user_or_visitor(&self, tokens: &[Token]) -> Option<&'t str> {
        let is_visitor = is("visitor", tokens) || SETUP.is("the-visitor", tokens);
        self.user(tokens).or((is_visitor && self.acting_user().is_some()).then_some(VISITOR))
    }

    /// "I am logged in as Ida", "I am an editor", "I am a logged in customer", "Ida is signed in", "I switch to Bo"
    fn user_in_a_state(&self, tokens: &'t [Token]) -> Option<&'t str> {
        let own = after("actor", tokens);
        let state = own.and_then(past_being);
        let signed_in_as = |rest: &[Token]| self.user(past("as", after("being-signed-in", rest)?)?);
        let switched = SETUP.after("becoming", own.unwrap_or(tokens)).and_then(|name| self.user_or_visitor(name));
        let described = || {
            let role = past_any(&["a", "an", "the"], state?);
            let role = after("being-signed-in", role).or(SETUP.after("signed-in-adjective", role)).unwrap_or(role);
            self.user(role).or_else(|| self.user_or_visitor(state?))
        };
        let is_signed_in =
            |(name, rest): (&[Token], &[Token])| is("being-signed-in", past_being(rest)?).then(|| self.user(name))?;
        let has_signed_in = || {
            let (have, rest) = own?.split_first()?;
            (have.root() == "have").then(|| signed_in_as(rest))?
        };
        // "Switch to Admin" may as well mean a tab.
        let is_explicit = tokens.iter().any(|word| word.is("user") || word.is("as") || word.root() == "become");
        switched
            .filter(|_| is_explicit)
            .or_else(|| signed_in_as(state.unwrap_or(tokens)))
            .or_else(has_signed_in)
            .or_else(described)
            .or_else(|| cuts(tokens).find_map(is_signed_in))
    }

    /// "log in as Ida", "I sign in again as the admin", "Ida signs in"
    fn user_signing_in(&self, tokens: &'t [Token]) -> Option<&'t str> {
        let signs_in = |tokens: &'t [Token]| match frame(tokens) {
            Some((Frame::SignIn, rest)) => Some(rest),
            _ => None,
        };
        let by_subject = |(name, rest)| signs_in(rest).filter(|rest| rest.is_empty()).and_then(|_| self.user(name));
        let account = signs_in(after("actor", tokens).unwrap_or(tokens));
        account.and_then(|rest| self.user(past("as", rest)?)).or_else(|| cuts(tokens).find_map(by_subject))
    }

    /// "Ida clicks Save", "the editor should not see Publish"
    fn user_as_subject(&self, tokens: &'t [Token]) -> Option<(&'t str, Meaning<'t>)> {
        cuts(tokens).take(LONGEST_NAME).find_map(|(name, rest)| {
            // Until somebody is signed in, "the customer" is whoever uses the page, and "Admin" may be a part of it.
            let user = self.user(name).filter(|_| name.iter().all(|word| word.shape == Shape::Word))?;
            self.acting_user()?;
            let sees = rest.iter().take(4).take_while(|word| !word.named).any(|word| word.root() == "see");
            let acts = self.sentence.role != Role::Expectation && rest[0].inflection == Inflection::S && !rest[0].named;
            let deed = match (sees, is("actor", name)) {
                (_, true) if acts => self.action(tokens).or_else(|| self.check(tokens)),
                (_, true) => self.check(tokens),
                (true, false) => self.experience(rest),
                (false, false) => acts.then(|| self.verb_phrase(rest))?,
            };
            deed.filter(|deed| super::accounting::is_complete(rest, &deed.steps)).map(|deed| (user, deed))
        })
    }
}
