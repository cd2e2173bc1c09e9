//! Values that come from outside the page: the clipboard and one-time codes.

use sayso_core::scenario::Role;
use sayso_core::secret::variable_at;
use sayso_core::step::{Action, Check, Comparison, Kind, Set, Step, Value};

use super::Scene;
use super::actions::{Frame, frame};
use super::build::{around, cuts, expect, like, not, past, past_any};
use super::clause::Meaning;
use crate::lexicon::after;
use crate::token::{Shape, Token};
use crate::wordlist::SETUP;

/// What follows "should not have been" and the like, and whether that denies it.
fn past_auxiliaries(tokens: &[Token]) -> (&[Token], bool) {
    let is_denial = |word: &Token| word.is("not") || word.lower.ends_with("n't");
    let count =
        tokens.iter().take_while(|word| is_denial(word) || SETUP.has("clipboard-auxiliary", &word.lower)).count();
    (&tokens[count..], tokens[..count].iter().any(is_denial))
}

impl<'t> Scene<'_, 't> {
    pub(super) fn transfer(&self, tokens: &'t [Token]) -> Option<Meaning<'t>> {
        let is_cue = |word: &Token| word.is("clipboard") || SETUP.has("code-word", &word.lower);
        tokens.iter().any(is_cue).then_some(())?;
        let acts = self.sentence.role != Role::Expectation;
        let deed = after("actor", tokens).unwrap_or(tokens);
        if !tokens.iter().any(|word| word.is("clipboard")) {
            return acts.then(|| self.code_entry(deed))?;
        }
        let asked = after("verify-that", tokens).or(after("ensure", tokens)).or(after("verify", tokens));
        if acts && let Some(meaning) = self.clipboard_action(deed) {
            return Some(meaning);
        }
        let check = self.clipboard_check(asked.unwrap_or(tokens))?;
        // Before anything has been done that could copy, it says what the scenario starts with.
        let only_moves =
            |step: &Step| !matches!(step, Step::Act(action) if !matches!(action, Action::Go(_))) || step.signs_in();
        let is_given = acts && asked.is_none() && self.discourse.steps().all(|(step, _)| only_moves(step));
        match check {
            Check::Compare(_, _, value) if is_given => Some(Meaning::act(Action::SetClipboard(value))),
            _ if is_given => None,
            check => Some(Meaning::of([expect(check)])),
        }
    }

    /// Only a quotation or an address is sure to be the text itself, and no description of it.
    fn copied(&self, tokens: &'t [Token]) -> Option<Value> {
        let word =
            tokens.last().filter(|_| tokens.len() == 1 || SETUP.is("clipboard-noun", &tokens[..tokens.len() - 1]))?;
        let is_literal = word.shape == Shape::Quoted || super::nouns::name::is_address(word);
        is_literal.then(|| Value::Text(word.text.clone()))
    }

    /// "copy "x" to the clipboard", "set the clipboard to "x"", "paste from the clipboard into the Notes field"
    fn clipboard_action(&self, tokens: &'t [Token]) -> Option<Meaning<'t>> {
        let (verb, rest) = tokens.split_first()?;
        let value = match verb.lower.as_str() {
            "copy" | "copies" | "put" | "puts" => self.copied(SETUP.before("to-clipboard", rest)?)?,
            "set" | "sets" => self.copied(past("to", SETUP.after("the-clipboard", rest)?)?)?,
            "clear" | "clears" | "empty" | "empties" => {
                SETUP.is("the-clipboard", rest).then(|| Value::Text(String::new()))?
            }
            "paste" | "pastes" => {
                let place = SETUP.after("the-clipboard", past_any(&["from"], SETUP.skip("clipboard-content", rest)));
                let place = place.map(|rest| SETUP.skip("clipboard-content", rest));
                return match place.or_else(|| SETUP.before("from-clipboard", rest))? {
                    [] => Some(Meaning::act(Action::Paste(None))),
                    place => Some(Meaning::act(Action::Paste(Some(self.field(&self.field_after(place)?)?)))),
                };
            }
            _ => return None,
        };
        Some(Meaning::act(Action::SetClipboard(value)))
    }

    /// "the clipboard should contain "x"", ""x" has been copied to the clipboard", "the clipboard is empty"
    fn clipboard_check(&self, tokens: &'t [Token]) -> Option<Check> {
        let compare = |comparison, value, is_denied: bool| {
            let check = Check::Compare(Value::Clipboard, comparison, value);
            if is_denied { not(check) } else { check }
        };
        if let Some(said) = SETUP.after("the-clipboard", tokens).map(|rest| SETUP.skip("clipboard-content", rest)) {
            let (rest, is_denied) = past_auxiliaries(said);
            if matches!(rest, [empty] if empty.is("empty")) {
                return Some(compare(Comparison::Equal, Value::Text(String::new()), is_denied));
            }
            let is_having = rest.len() < said.len() && said[said.len() - rest.len() - 1].root() == "have";
            let (comparison, rest) = match SETUP.after("clipboard-contains", rest) {
                Some(rest) => (Comparison::Contains, rest),
                None if is_having => (Comparison::Contains, rest),
                None => (Comparison::Equal, SETUP.skip("clipboard-equals", rest)),
            };
            return Some(compare(comparison, self.copied(rest)?, is_denied));
        }
        cuts(tokens).find_map(|(subject, said)| {
            let (rest, is_denied) = past_auxiliaries(said);
            (rest.len() < said.len() && SETUP.is("to-clipboard", past("copied", rest).unwrap_or(rest))).then_some(())?;
            Some(compare(Comparison::Contains, self.copied(subject)?, is_denied))
        })
    }

    /// "enter the one-time code", "type the authenticator code from ${KEY} into the Code field"
    fn code_entry(&self, tokens: &'t [Token]) -> Option<Meaning<'t>> {
        let (how, rest) = frame(tokens)?;
        let (value, field) = match how {
            Frame::Enter | Frame::Type => match self.code(rest) {
                Some(code) => (code, like(Kind::Field, "code")),
                None => cuts(rest).find_map(|(code, place)| Some((self.code(code)?, self.code_field(place)?)))?,
            },
            Frame::Fill => around(&["with"], rest)
                .find_map(|(place, code)| Some((self.code(code)?, self.field(&self.noun(place)?)?)))?,
            _ => return None,
        };
        Some(Meaning::act(Action::Fill { field, value }))
    }

    fn code_field(&self, tokens: &'t [Token]) -> Option<Set> {
        self.field(&self.field_after(tokens)?)
    }

    /// With no key given, the code is a named user's, so the project must have one who has codes.
    fn code(&self, tokens: &'t [Token]) -> Option<Value> {
        let tokens = SETUP.skip("code-adjective", tokens);
        let is_code = |words: &[Token]| {
            SETUP.after("one-time", words).is_some_and(|rest| SETUP.skip("code-noun", rest).is_empty())
        };
        let keyed = around(&["from", "for"], tokens).find_map(|(code, key)| match key {
            [Token { shape: Shape::Password(number), .. }] if is_code(code) => Some(Value::Password(*number)),
            [key] if is_code(code) && variable_at(&key.text).is_some() => Some(Value::Text(key.text.clone())),
            _ => None,
        });
        let has_codes =
            self.glossary.catalogue().is_some_and(|known| known.users.values().any(|one| one.has_one_time_codes));
        (keyed.is_some() || has_codes && is_code(tokens)).then(|| Value::OneTimeCode(keyed.map(Box::new)))
    }
}
