//! Statements with no real subject: "I see …", "you are taken to …", "there is …".

use sayso_core::step::{Action, Check, Comparison, Kind, Set, Step, Value};

use super::Manner;
use super::predicate::{Verb, verb_group};
use crate::english::Scene;
use crate::english::build::{around, drop_last, either, like, not, page, past, past_any, trim};
use crate::english::clause::Meaning;
use crate::english::nouns::name::{is_address, written};
use crate::english::nouns::{Head, Noun};
use crate::lexicon::{after, is, skip};
use crate::token::Token;

fn signed<'t>(check: Check, negated: bool) -> Meaning<'t> {
    Meaning::checks([if negated { not(check) } else { check }]).holding(Some(page()))
}

impl<'t> Scene<'_, 't> {
    /// What follows "I" or "the user".
    pub(in crate::english) fn experience(&self, tokens: &'t [Token]) -> Option<Meaning<'t>> {
        // "I should only see Emma"
        if let Some(names) =
            past("only", skip("modal", tokens)).and_then(|rest| past("see", rest)).and_then(|rest| self.names(rest))
        {
            let only = |name| Noun {
                name: Some(name),
                distinction: Some(crate::english::nouns::Trait::Only),
                ..Noun::default()
            };
            let subjects: Vec<Noun> = names.into_iter().map(only).collect();
            return self
                .predication_with(&subjects, |noun| self.complement(noun, &[], false))
                .filter(|_| !self.list_goes_on());
        }
        let group = verb_group(tokens)?;
        let (rest, negated) = (drop_last("afterword", group.rest), group.negated);
        let meaning = match group.verb {
            Verb::Read if after("modal", tokens).is_some() => self.saying(&self.the_page(), rest, negated),
            Verb::See => past("that", rest)
                .and_then(|rest| self.check(rest).filter(|_| !negated))
                .or_else(|| self.sight(rest, negated)),
            Verb::Show if after("modal", tokens).is_some() => self.sight(rest, negated),
            // "you have no lists yet"
            Verb::Have
                if rest
                    .first()
                    .is_some_and(|first| first.is("no") || crate::english::nouns::name::cardinal(first).is_some()) =>
            {
                self.sight(rest, negated)
            }
            Verb::Arrive => self.arrival(rest, negated),
            Verb::Be
                if group.words[0].root() == "get"
                    && after("told", rest).is_none()
                    && after("taken", rest).is_none() =>
            {
                self.sight(rest, negated)
            }
            Verb::Be => self.situation(rest, negated),
            _ => None,
        };
        Some(meaning?.with(|claim| (claim.predicate, claim.is_personal, claim.negated) = (tokens, true, negated)))
    }

    fn the_page(&self) -> Noun<'t> {
        Noun { head: Some(Head::Plain(Kind::Page)), set: Some(self.surroundings()), ..Noun::default() }
    }

    fn a_message(&self) -> Noun<'t> {
        Noun { head: Some(Head::Plain(Kind::Message)), ..Noun::default() }
    }

    /// What is seen: "a Help link", ""Dune" and "Emma" in the sidebar".
    pub(in crate::english) fn sight(&self, tokens: &'t [Token], negated: bool) -> Option<Meaning<'t>> {
        // In "A and B in the sidebar" the place is that of both.
        let next = past("and", self.following)
            .and_then(|rest| self.noun(rest.split(|token| token.is(",") || token.is("and")).next()?));
        if next.is_some_and(|next| next.name.is_some() && next.place.is_some())
            && self.noun(tokens).is_some_and(|own| own.place.is_none() && own.name.is_some())
        {
            return None;
        }
        let as_subject = || {
            let mut subjects = self.subjects(tokens).filter(|subjects| subjects.len() == 1 || !negated)?;
            // A place after the last of several names is the place of each.
            let place = subjects.last()?.place.clone();
            subjects
                .iter_mut()
                .filter(|noun| noun.place.is_none() && noun.name.is_some())
                .for_each(|noun| noun.place.clone_from(&place));
            let is_value = |noun: &Noun| {
                noun.name.is_some()
                    && noun.article != crate::english::nouns::Article::No
                    && noun.head.is_none()
                    && noun.words.last().is_some_and(|word| word.is_in("property"))
                    || noun.owner.as_ref().is_some_and(|owner| noun.head.is_none() && owner.name.is_some())
            };
            (!subjects.iter().any(is_value)).then(|| {
                self.predication_with(&subjects, |noun| {
                    if noun.is(Kind::Row) && noun.name.is_some() && noun.sort().is_some_and(|word| word.is("record")) {
                        self.opened(noun, negated)
                    } else {
                        self.complement(noun, &[], negated)
                    }
                })
            })?
        };
        as_subject().or_else(|| self.having(&self.the_page(), tokens, Manner::Have, negated))
    }

    pub(in crate::english) fn arrival(&self, tokens: &'t [Token], negated: bool) -> Option<Meaning<'t>> {
        let address = Value::AddressOf(page());
        match skip("address-label", tokens) {
            [only] if is_address(only) => {
                Some(signed(Check::Compare(address, Comparison::EndsWith, Value::Text(only.text.clone())), negated))
            }
            _ => {
                let place = self.noun(tokens)?;
                Some(
                    self.being_on(&place, negated)?
                        .with(|claim| claim.subjects = vec![Noun { opened: !place.is(Kind::List), ..place.clone() }])
                        .about(place),
                )
            }
        }
    }

    /// "told that …", "back on the list", "signed out", "asked to confirm"
    pub(super) fn situation(&self, tokens: &'t [Token], negated: bool) -> Option<Meaning<'t>> {
        let sign_in_form = Check::Visible(like(Kind::Form, "sign in"));
        if let Some(words) = after("told", tokens) {
            // A page may tell it in its heading.
            let heading = Noun { head: Some(Head::Plain(Kind::Heading)), ..Noun::default() };
            let meaning = self.saying(&self.a_message(), words, negated)?;
            let [in_message, in_heading] =
                [meaning.steps.first(), self.saying(&heading, words, negated)?.steps.first()].map(|step| match step {
                    Some(Step::Expect { check, .. }) => Some(check.clone()),
                    _ => None,
                });
            let check = if negated {
                crate::english::build::all(vec![in_message?, in_heading?])?
            } else {
                either(in_message?, in_heading?)
            };
            return Some(Meaning { steps: vec![crate::english::build::expect(check)], ..meaning });
        }
        if is("to-sign-in", tokens) {
            return Some(signed(sign_in_form, negated));
        }
        if is("being-signed-out", tokens) || is("being-signed-in", tokens) && negated {
            return Some(signed(
                either(sign_in_form, Check::Visible(like(Kind::Control, "sign in"))),
                negated && is("being-signed-out", tokens),
            ));
        }
        if let Some(user) = after("being-signed-in", tokens).filter(|_| !negated) {
            let has_signed_in = self.discourse.steps().any(|(step, _)| {
                step.signs_in() || matches!(step, Step::Act(Action::Fill { value: Value::Password(_), .. }))
            });
            let mut checks = vec![not(sign_in_form), Check::Absent(Set::named(Kind::Control, "sign in"))];
            if !user.is_empty() {
                checks.push(Check::Shows(page(), self.given(past("as", user)?)?, None));
            }
            return has_signed_in.then(|| Meaning::checks(checks));
        }
        if let Some(question) = past("asked", tokens).or(past("prompted", tokens)).filter(|_| !negated) {
            return self.asking(page(), question);
        }
        if tokens.first()?.is("thanked") && !negated {
            return Some(signed(
                Check::Compare(Value::Content(Set::any(Kind::Message)), Comparison::Says, Value::Text(written(tokens))),
                false,
            ));
        }
        if let Some(things) =
            past("shown", tokens)
                .or(past("offered", tokens))
                .or(past("given", tokens))
                .or(past("presented", tokens).and_then(|rest| past("with", rest)))
        {
            return self.sight(things, negated);
        }
        self.arrival(after("taken", past_any(&["kept", "left"], tokens))?, negated)
    }

    /// What follows "there".
    pub(super) fn existence(&self, tokens: &'t [Token]) -> Option<Meaning<'t>> {
        let group = verb_group(tokens).filter(|group| matches!(group.verb, Verb::Be | Verb::Exist))?;
        let rest = drop_last("afterword", trim(group.rest));
        let compared = || {
            self.count_change(&self.surroundings(), rest)
                .filter(|_| !group.negated)
                .map(|check| Meaning::checks([check]))
        };
        // "no Save button and no trash icon in any row", "three loans listed"
        let with_complement = || {
            around(&["that", "which"], rest).find_map(|(noun, predicate)| {
                let noun = self
                    .noun(noun)
                    .filter(|noun| noun.count.is_none() && noun.article != crate::english::nouns::Article::No)?;
                Some(self.complement(&noun, &[], group.negated)?.then(self.predication(&[noun], predicate)?))
            })
        };
        let meaning = compared().or_else(|| self.sight(rest, group.negated)).or_else(with_complement)?;
        Some(meaning.with(|claim| (claim.is_personal, claim.negated) = (true, group.negated)))
    }
}
