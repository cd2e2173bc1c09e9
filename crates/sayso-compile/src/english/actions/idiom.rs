//! Actions that are not a verb and its object: the means of doing one, trying again, and leaving undone.

use sayso_core::scenario::Role;
use sayso_core::step::{Action, Gesture, Kind, Set, Step, Value};

use super::{Frame, frame, is_wordy};
use crate::english::Scene;
use crate::english::build::{around, around_class, drop_last, inside, like, past, past_any, trim};
use crate::english::clause::{Focus, Meaning};
use crate::english::nouns::Noun;
use crate::lexicon::{after, inflected, is, skip};
use crate::token::{Inflection, Token};

impl<'t> Scene<'_, 't> {
    pub(super) fn idiom(&self, tokens: &'t [Token]) -> Option<Meaning<'t>> {
        if is("tab-away", tokens) {
            return Some(Meaning::act(Action::Press("Tab".parse().ok()?)));
        }
        if is("go-on", tokens) {
            return Some(Meaning::act(Action::Do { command: "continue".into(), subject: None }));
        }
        if let Some(rest) = after("try-again", tokens) {
            let sends = |step: &&Step| {
                matches!(step, Step::Act(Action::Submit(_) | Action::Do { .. } | Action::Gesture(Gesture::Click, _)))
            };
            let attempt = self.discourse.steps().map(|(step, _)| step).find(sends)?.clone();
            let Some(value) = past("with", rest) else {
                let is_entry = matches!(self.discourse.last_action()?, Action::Fill { .. } | Action::Choose { .. });
                return (is_entry && rest.is_empty()).then(|| Meaning::of([attempt]));
            };
            // The value takes the place of the one that was entered just before the attempt.
            let mut actions = self
                .discourse
                .steps()
                .filter_map(|(step, _)| if let Step::Act(action) = step { Some(action) } else { None });
            let (Action::Fill { field, .. }, other) = (actions.nth(1)?, actions.next()) else { return None };
            let fill = Action::Fill { field: field.clone(), value: self.literal(value)? };
            return (!matches!(other, Some(Action::Fill { .. }))).then(|| Meaning::of([Step::Act(fill), attempt]));
        }
        // What is not to be done takes no step.
        if let Some(rest) =
            after("refrain", tokens).filter(|_| self.sentence.role == Role::Step && self.following.is_empty())
        {
            let is_short =
                rest.len() <= 4 && rest.iter().all(|word| !word.is_in("structure") || word.is("the") || word.is("it"));
            let (frame, _) = frame(rest).filter(|_| is_short && is_wordy(rest))?;
            return (!self.may_do_anyway(frame, &rest[0])).then(Meaning::note);
        }
        self.taking_out(tokens).or_else(|| self.by_doing(tokens)).or_else(|| self.consequence(tokens))
    }

    /// Whether the steps may do this unasked: any step waits, scrolls and hovers, and a recipe sends and confirms.
    fn may_do_anyway(&self, frame: Frame, verb: &Token) -> bool {
        use Frame::*;
        let is_sending = matches!(frame, Press | Click | Use | Submit | Post | Search) || verb.is_in("saving");
        let latest = self.discourse.steps().find(|(step, _)| matches!(step, Step::Act(_) | Step::If { .. }));
        let has_sent = matches!(
            latest,
            Some((
                Step::If { .. }
                    | Step::Act(
                        Action::Search { .. }
                            | Action::Submit(_)
                            | Action::SignIn { .. }
                            | Action::SignInAs(_)
                            | Action::Do { .. }
                    ),
                _
            ))
        );
        matches!(frame, Wait | Scroll | Hover | Accept | Answer) || is_sending && has_sent
    }

    /// "take Dune out of the basket"
    fn taking_out(&self, tokens: &'t [Token]) -> Option<Meaning<'t>> {
        let (verb, rest) = tokens.split_first()?;
        let (thing, place) = around_class("take-out", rest).next().filter(|_| verb.root() == "take")?;
        let (thing, place) = (self.noun(thing)?, self.noun(place)?);
        let subject =
            self.record(&thing).filter(|_| place.is_list() || place.sort().is_some_and(|word| word.is_in("store")))?;
        let mut meaning = Meaning::act(Action::Do { command: "remove".into(), subject: Some(subject) }).about(thing);
        meaning.steps.extend(self.confirmation());
        Some(meaning)
    }

    /// "narrow the list by choosing Poetry": only the means can be carried out, and a check tells whether it served.
    fn by_doing(&self, tokens: &'t [Token]) -> Option<Meaning<'t>> {
        let (goal, means) = around(&["by"], tokens)
            .find(|(_, means)| means.first().is_some_and(|verb| verb.inflection == Inflection::Ing))?;
        let is_goal = is_wordy(goal)
            && goal.iter().all(|word| !word.named)
            && (frame(goal).is_some() || after("purpose", goal).is_some());
        let meaning = self
            .verb_phrase(means)
            .filter(|_| is_goal && frame(goal).is_none_or(|(frame, _)| frame != Frame::Check))?;
        Some(Meaning::note().then(meaning))
    }

    /// "save with the summary "Typo"", "close the panel with the X"
    pub(super) fn with_means(&self, frame: Frame, verb: &'t [Token], rest: &'t [Token]) -> Option<Meaning<'t>> {
        use Frame::*;
        matches!(frame, Command | Close | Post | Submit | Add | Clear | Dismiss).then_some(())?;
        let fronted = after("by-means", rest).map(|means| (&rest[..0], means));
        let mut ways = fronted.into_iter().chain(around_class("by-means", rest));
        ways.find_map(|(object, means)| {
            if rest.get(object.len())?.is("from") {
                return None;
            }
            let is_control = |noun: &Noun| noun.is_control() && noun.article == crate::english::nouns::Article::The;
            match self.noun(means).filter(is_control) {
                Some(control) => {
                    // The control of one record among many would have to be looked for in that record.
                    let is_plain = object.is_empty()
                        || is("changes", object)
                        || self.noun(object).is_some_and(|noun| noun.title().is_none() && noun.is_simple());
                    self.pointed(Gesture::Click, control).filter(|_| is_plain)
                }
                None if frame == Submit
                    || frame == Command
                        && verb.iter().any(|word| word.is_form_of("saving") || word.root() == "commit") =>
                {
                    let is_form = object.is_empty() || is("changes", object);
                    Some(self.entry(means).filter(|_| is_form)?.then(self.framed(frame, verb, object)?))
                }
                _ => None,
            }
        })
    }

    /// "add Emma", after something else was added to the basket.
    pub(super) fn added_too(&self, tokens: &'t [Token]) -> Option<Meaning<'t>> {
        let Action::Do { command, subject: Some(_) } = self.discourse.last_action()? else { return None };
        let noun = self
            .noun(tokens)
            .filter(|noun| noun.name.is_some() && noun.is_simple() && command.starts_with("add to "))?;
        Some(Meaning::act(Action::Do { command: command.clone(), subject: Some(self.holder(&noun)?) }).about(noun))
    }

    /// "accept the terms and conditions"
    pub(super) fn agreeing(&self, tokens: &'t [Token]) -> Option<Meaning<'t>> {
        let words = past("the", past_any(&["to"], tokens))?;
        let is_whole = !matches!(self.following, [and, more, ..] if and.is("and") && more.is_in("terms"));
        let terms = words.iter().find(|word| word.is_in("terms")).filter(|_| {
            is_whole
                && words.len() <= 3
                && words.iter().all(|word| word.is_in("terms") || word.is("and") || word.is("privacy"))
        })?;
        Some(Meaning::act(Action::Gesture(
            Gesture::Tick,
            inside(like(Kind::Checkbox, &terms.lower), self.surroundings()),
        )))
    }

    /// "narrow the list to Overdue using the Status filter"
    pub(super) fn filter_with(&self, tokens: &'t [Token]) -> Option<Meaning<'t>> {
        let (choice, field) = around_class("by-means", tokens).next()?;
        let (list, value) = around(&["to", "by", "on"], choice)
            .next()
            .or_else(|| Some((&choice[..0], past_any(&["to", "by", "on"], choice))))?;
        let list = drop_last("downward", list);
        (list.is_empty() || self.noun(list)?.is_list()).then_some(())?;
        let field: Set = self.field(&self.noun(field).filter(Noun::is_field)?)?;
        Some(Meaning::act(Action::Choose { value: self.given(value)?, field }))
    }

    /// All that follows a colon is the text to type, whatever its words: "search for: fern -pot".
    pub(super) fn verbatim(&self, tokens: &'t [Token]) -> Option<Value> {
        let is_announced = self.text_before(trim(tokens)).ends_with(':') && self.following.is_empty();
        let is_text = tokens.len() <= 6
            && trim(tokens).iter().all(|word| {
                word.shape == crate::token::Shape::Word && !word.is_in("structure") && !word.is_in("vague")
            });
        (is_announced && is_text).then(|| Value::Text(crate::english::nouns::name::written(trim(tokens))))
    }

    /// ", this time confirming", ", cancelling when asked"
    pub(super) fn answering(&self, tokens: &'t [Token]) -> Option<Meaning<'t>> {
        let (frame, _) = frame(tokens).filter(|(frame, _)| matches!(frame, Frame::Accept | Frame::Dismiss))?;
        Some(Meaning { focus: Focus::Action(frame), ..self.verb_phrase(tokens)? })
    }

    /// "Clicking Renew should show a message" is an action and its check.
    fn consequence(&self, tokens: &'t [Token]) -> Option<Meaning<'t>> {
        tokens.first().filter(|verb| verb.inflection == Inflection::Ing && self.sentence.role == Role::Step)?;
        crate::english::build::cuts(tokens).find_map(|(action, rest)| {
            let verb = skip("adverb", skip("modal", skip("adverb", rest)));
            let (leads, result) = inflected(&[("brings", false), ("brings-to", true)], verb)
                .filter(|_| verb.len() < rest.len() || verb.first().is_some_and(Token::is_plural))?;
            let action = self.verb_phrase(action)?;
            let result =
                self.knowing(
                    &action,
                    |scene| if leads { scene.arrival(result, false) } else { scene.sight(result, false) },
                )?;
            Some(action.then(result))
        })
    }
}
