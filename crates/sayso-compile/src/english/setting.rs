//! What stands before a clause and says where or when it holds: "In the dialog, …", "Once logged in, …".

use sayso_core::scenario::Role;
use sayso_core::step::{Action, Set, Step};

use super::Scene;
use super::actions::{Frame, frame};
use super::build::{past, past_any, trim};
use super::clause::{Focus, Meaning, is_pause};
use super::discourse::agree;
use super::nouns::{self, Noun};
use crate::lexicon::{after, is, skip};
use crate::token::{Inflection, Token};

impl<'t> Scene<'_, 't> {
    /// "In the dialog, …", "After step 2: …" and the like, which come before a clause.
    pub(super) fn setting(&self, tokens: &'t [Token]) -> Option<Meaning<'t>> {
        if is("precondition", tokens) && self.following.first().is_some_and(|next| next.is(":")) {
            return Some(Meaning::default());
        }
        if is("anonymously", skip("stay", tokens)) {
            let is_signed_in = self.discourse.steps().any(|(step, _)| step.signs_in());
            let is_a_start = self.discourse.now.actions == 0 && (tokens.len() > 2 || !self.following.is_empty());
            return (!is_signed_in && is_a_start && self.sentence.role != Role::Expectation).then(Meaning::note);
        }
        if !self.following.first().is_some_and(is_pause) {
            return None;
        }
        // "As the manager, sign in …" says whose account it is.
        let signs_in = matches!(frame(trim(self.following)), Some((Frame::SignIn, _)));
        if signs_in
            && past("as", tokens)
                .is_some_and(|role| self.noun(role).is_some_and(|role| role.name.is_none() && role.is_simple()))
        {
            return Some(Meaning::note());
        }
        if let Some(meaning) =
            self.once_signed_in(tokens).or_else(|| self.after_doing(tokens)).or_else(|| self.back_in(tokens))
        {
            return Some(meaning);
        }
        // "After adding a product, …" recalls what has just been done.
        if past("after", tokens).is_some_and(|rest| {
            rest.len() <= 4
                && rest.first().is_some_and(|verb| verb.inflection == Inflection::Ing)
                && rest.iter().all(|word| {
                    !nouns::name::starts_name(word)
                        && !word.is_in("verb reload")
                        && word.root() != "reload"
                        && word.root() != "refresh"
                })
        }) {
            return (self.sentence.role == Role::Expectation).then(Meaning::note);
        }
        if let Some(number) = after("at-step", tokens).or(after("after-step", tokens)).and_then(nouns::step_number) {
            let latest = self.scenario.sentences[..self.discourse.now.sentence]
                .iter()
                .rfind(|sentence| sentence.role == Role::Step)?;
            return (latest.number.as_deref() == Some(number)).then(Meaning::default);
        }
        let (scope, place) = self.scope_phrase(tokens)?;
        Some(Meaning { scope: Some(scope), about: place.into_iter().collect(), ..Meaning::default() })
    }

    /// "in the dialog", "under Owner", "at the bottom of the page"
    pub(super) fn scope_phrase(&self, tokens: &'t [Token]) -> Option<(Set, Option<Noun<'t>>)> {
        use sayso_core::step::{Kind, Relation};
        if let Some((area, [])) = nouns::area(tokens).filter(|_| !tokens[0].is("the")) {
            return Some((Set::named(Kind::Area, area), None));
        }
        let (relation, rest) = crate::lexicon::longest(
            &[
                ("inside", Relation::In),
                ("below", Relation::Below),
                ("above", Relation::Above),
                ("near", Relation::Near),
            ],
            tokens,
        )?;
        if ["after", "by", "over", "through", "against"].iter().any(|word| tokens[0].is(word)) {
            return None;
        }
        if is("home", rest) && self.discourse.now.actions == 0 {
            return Some((super::build::page(), None));
        }
        let place = self.noun(rest).filter(|place| !place.is_lettered())?;
        // "In the filter panel, under Genre, …"
        Some((self.scope_of(relation, &place)?, Some(place)))
    }

    /// "Once logged in, …" signs in with the scenario's account, unless that has been done.
    fn once_signed_in(&self, tokens: &'t [Token]) -> Option<Meaning<'t>> {
        let rest = after("whenever", tokens).or(past("while", tokens)).unwrap_or(tokens);
        let rest = after("actor", rest).map_or(rest, |rest| past_any(&["are", "am", "is", "have"], rest));
        let account = after("being-signed-in", rest).filter(|_| self.sentence.role != Role::Expectation)?;
        let latest = self.discourse.steps().find(|(step, _)| step.signs_in() || **step == Step::Act(Action::SignOut));
        match latest {
            Some((step, _)) if step.signs_in() => account.is_empty().then(Meaning::note),
            _ => self.sign_in(account),
        }
    }

    /// "After reloading the page, …" asks for that, unless it is what has just been done.
    fn after_doing(&self, tokens: &'t [Token]) -> Option<Meaning<'t>> {
        let rest = past("after", tokens).filter(|_| self.sentence.role == Role::Step)?;
        let verb = rest.first().filter(|verb| verb.inflection == Inflection::Ing)?;
        let meaning = self.verb_phrase(rest)?;
        let Some(latest) = self.discourse.last_action() else { return Some(meaning) };
        let latest = Step::Act(latest.clone());
        let is_done = meaning.steps.contains(&latest)
            || crate::literal::literals(&latest).iter().any(|name| agree(name, &verb.lower));
        // "After saving" may recall a click on a button of any name.
        let may_be_done =
            matches!(latest, Step::Act(Action::Gesture(..) | Action::Submit(_) | Action::Do { .. } | Action::Press(_)))
                && matches!(
                    frame(rest),
                    Some((Frame::Command | Frame::Submit | Frame::Add | Frame::Post | Frame::Accept, _))
                );
        if is_done { Some(Meaning::note()) } else { (!may_be_done).then_some(meaning) }
    }

    /// "Back in Loans, …". Before an action it leads there again; before a check it says where the app has led.
    fn back_in(&self, tokens: &'t [Token]) -> Option<Meaning<'t>> {
        let place = after("inside", past("back", tokens)?)?;
        let noun = self.noun(place)?;
        let acts = frame(skip("actor", trim(self.following))).is_some() && self.sentence.role != Role::Expectation;
        if acts {
            self.last_place(|earlier| noun.name.is_some() && earlier.name == noun.name)?;
            return self.open(place);
        }
        let meaning = self.being_on(&noun, false)?;
        Some(Meaning { focus: Focus::None, ..meaning })
    }
}
