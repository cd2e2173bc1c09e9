//! Clauses that steer other steps: conditions, waiting, repeating, and noting a value for later.

use std::time::Duration;

use sayso_core::scenario::Role;
use sayso_core::step::{Action, Check, Gesture, Part, Step, Value};

use crate::english::Scene;
use crate::english::build::{all, around, around_class, cuts, each, past, past_any, trim};
use crate::english::clause::Meaning;
use crate::english::discourse::{Discourse, Fact, agree, label_of};
use crate::english::nouns::name::cardinal;
use crate::english::nouns::{Article, Noun, step_number};
use crate::lexicon::{after, before, is, longest, skip};
use crate::token::Token;

/// A repetition is written out step by step, so it must stay readable.
const MAX_TIMES: usize = 20;
const MAX_SECONDS: u64 = 3600;

/// What stands before "twice" or "3 times", and how often that is.
pub fn times(tokens: &[Token]) -> Option<(&[Token], usize)> {
    let counted = || {
        let (count, rest) = before("every-time", tokens)?.split_last()?;
        Some((rest, cardinal(count)? as usize))
    };
    let named = [("multiple 2", 2), ("multiple 3", 3)]
        .into_iter()
        .find_map(|(class, times)| Some((before(class, tokens)?, times)));
    named.or_else(counted).filter(|(_, times)| (1..=MAX_TIMES).contains(times))
}

/// "30 seconds", "a minute"
pub fn duration(tokens: &[Token]) -> Option<Duration> {
    let [count, unit] = past_any(&["about", "around"], tokens) else { return None };
    let length = match unit.lower.trim_end_matches('s') {
        "second" | "sec" | "" => 1,
        "minute" | "min" => 60,
        _ => return None,
    };
    let seconds = u64::from(cardinal(count).or(count.is("a").then_some(1))?) * length;
    (1..=MAX_SECONDS).contains(&seconds).then(|| Duration::from_secs(seconds))
}

fn checks_of(meaning: &Meaning) -> Option<Check> {
    let check = |step: &Step| match step {
        // By the time it is looked for, what appeared is there or it is too late.
        Step::Expect { check: Check::Appears(set), .. } => Some(Some(Check::Visible(set.clone()))),
        Step::Expect { check: Check::Not(inner), .. } if matches!(**inner, Check::Appears(_)) => Some(None),
        Step::Expect { check, .. } => Some(Some(check.clone())),
        _ => None,
    };
    all(meaning.steps.iter().map(check).collect::<Option<Vec<_>>>()?.into_iter().flatten().collect())
}

impl<'t> Scene<'_, 't> {
    pub(super) fn flow(&self, tokens: &'t [Token]) -> Option<Meaning<'t>> {
        let left = || self.infinitive_after(past("let", tokens)?);
        self.condition(tokens)
            .or_else(left)
            .or_else(|| self.ensure(tokens))
            .or_else(|| self.once_it_holds(tokens))
            .or_else(|| self.likewise(tokens))
            .or_else(|| self.workplace(tokens))
    }

    /// "Everything below goes in the Billing form, not the Delivery form"
    fn workplace(&self, tokens: &'t [Token]) -> Option<Meaning<'t>> {
        let rest = after("what-follows", tokens)?;
        let (own, other) = around_class("instead-of", rest).next().unwrap_or((rest, &[]));
        let is_form = |noun: &Noun| noun.is(sayso_core::step::Kind::Form) && noun.label().is_some();
        let form = self.noun(own).filter(is_form)?;
        let other = around_class("near", other).next().map_or(other, |(other, _)| other);
        (other.is_empty() || self.noun(past_any(&["in"], other)).is_some_and(|other| is_form(&other)))
            .then_some(Meaning { workplace: Some(self.holder(&form)?), ..Meaning::note() })
    }

    /// "let the notice go away"
    fn infinitive_after(&self, tokens: &'t [Token]) -> Option<Meaning<'t>> {
        let meaning = cuts(tokens).find_map(|(subject, verb)| self.infinitive(self.noun(subject)?, verb))?;
        Some(Meaning {
            focus: crate::english::clause::Focus::Action(super::Frame::Wait),
            ..Meaning::of([Step::Wait { check: checks_of(&meaning)?, within: None }])
        })
    }

    /// "if a banner appears, close it", "click Accept if it is shown"
    fn condition(&self, tokens: &'t [Token]) -> Option<Meaning<'t>> {
        // What follows might or might not depend on the condition.
        if !self.following.is_empty() {
            return None;
        }
        let join = |condition: Meaning<'t>, action: Meaning<'t>| match &action.steps[..] {
            [Step::Act(action)] => {
                Some(Meaning::of([Step::If { check: checks_of(&condition)?, action: action.clone() }]))
            }
            _ => None,
        };
        if let Some(rest) = past("if", tokens) {
            return cuts(rest).find_map(|(condition, action)| {
                let condition = self.check(trim(condition))?;
                let action = self.knowing(&condition, |scene| scene.verb_phrase(past_any(&["then"], trim(action))))?;
                join(condition, action)
            });
        }
        around(&["if"], tokens).find_map(|(action, condition)| {
            let action = self.verb_phrase(trim(action))?;
            let as_found = Meaning {
                about: action
                    .about
                    .iter()
                    .map(|noun| Noun {
                        opened: false,
                        head: noun.head.or(Some(crate::english::nouns::Head::Plain(sayso_core::step::Kind::Control))),
                        ..noun.clone()
                    })
                    .collect(),
                ..Meaning::default()
            };
            join(
                self.knowing(&as_found, |scene| {
                    scene.check(condition).or_else(|| scene.complement(as_found.about.last()?, condition, false))
                })?,
                action,
            )
        })
    }

    /// Reads on as if a clause had been taken in, so that "it" can stand for what that is about.
    pub(in crate::english) fn knowing(
        &self,
        earlier: &Meaning<'t>,
        read: impl FnOnce(Scene<'_, 't>) -> Option<Meaning<'t>>,
    ) -> Option<Meaning<'t>> {
        let mut discourse = Discourse { facts: self.discourse.facts.clone(), now: self.discourse.now };
        earlier.steps.iter().for_each(|step| discourse.learn(step));
        earlier.about.iter().for_each(|noun| discourse.mention(noun, true));
        read(Scene { discourse: &discourse, ..*self })
    }

    /// "Make sure News is on" sets it, when that is how the scenario first comes to speak of it and a check is still to
    /// come. Otherwise it is a check: setting it then could hide that the app lost it.
    fn ensure(&self, tokens: &'t [Token]) -> Option<Meaning<'t>> {
        let (subject, state) = around(&["is"], after("ensure", tokens)?).next()?;
        let (on, []) = longest(&[("on", true), ("off", false)], state)? else { return None };
        let noun = self.noun(subject).filter(|noun| {
            !noun.is(sayso_core::step::Kind::Button) && !noun.is(sayso_core::step::Kind::Tab) && !noun.is_field()
        })?;
        let checkbox = self.checkbox(&noun)?;
        let touches = |step: &Step| {
            step.parts().iter().any(|part| matches!(part, Part::Set(set) if agree(label_of(set), label_of(&checkbox))))
        };
        let has_worked = |step: &Step| {
            touches(step)
                || matches!(
                    step,
                    Step::Act(
                        Action::Fill { .. }
                            | Action::Submit(_)
                            | Action::Reload
                            | Action::Gesture(Gesture::Tick | Gesture::Untick, _)
                    )
                )
        };
        let is_set_up = !self.discourse.steps().any(|(step, _)| has_worked(step))
            && self.later.iter().any(|versions| super::frame(skip("actor", &versions[0].tokens)).is_some());
        is_set_up.then(|| {
            Meaning::act(Action::Gesture(if on { Gesture::Tick } else { Gesture::Untick }, checkbox)).about(noun)
        })
    }

    /// "Once the dialog has closed, …"
    fn once_it_holds(&self, tokens: &'t [Token]) -> Option<Meaning<'t>> {
        let rest = after("whenever", tokens).filter(|_| !self.following.is_empty())?;
        let waited = || {
            self.check(rest).and_then(|meaning| {
                Some(Meaning {
                    steps: vec![Step::Wait { check: checks_of(&meaning)?, within: None }],
                    about: meaning.about,
                    ..Meaning::default()
                })
            })
        };
        self.active(rest).filter(|_| after("actor", rest).is_some()).or_else(waited)
    }

    pub(super) fn wait(&self, tokens: &'t [Token]) -> Option<Meaning<'t>> {
        if tokens.is_empty() || is("page-load", tokens) {
            return Some(Meaning::act(Action::Pause(Duration::from_secs(1))));
        }
        if let Some(time) = duration(past_any(&["for"], tokens)) {
            return Some(Meaning::act(Action::Pause(time)));
        }
        let limit = cuts(tokens)
            .find_map(|(time, rest)| Some((duration(after("bound at most", past_any(&["for"], time))?)?, rest)));
        let rest = limit.map_or(tokens, |(_, rest)| rest);
        let meaning = match past("for", rest) {
            Some(rest) => around(&["to"], rest)
                .find_map(|(subject, verb)| self.infinitive(self.noun(subject)?, verb))
                .or_else(|| self.complement(&self.noun(rest)?, &[], false))?,
            None => self.check(past("until", rest).or(past("till", rest))?)?,
        };
        let within =
            meaning.steps.iter().find_map(|step| if let Step::Expect { within, .. } = step { *within } else { None });
        Some(Meaning {
            about: meaning.about.clone(),
            ..Meaning::of([Step::Wait { check: checks_of(&meaning)?, within: limit.map(|(time, _)| time).or(within) }])
        })
    }

    /// "repeat 3 times" does the latest step 3 more times, and "repeat steps 2 to 4" those once more.
    pub(super) fn repeat(&self, tokens: &'t [Token]) -> Option<Meaning<'t>> {
        let (what, times) = times(tokens).unwrap_or((tokens, 1));
        let sentences = &self.scenario.sentences[..self.discourse.now.sentence];
        let numbered = |number: &str| {
            sentences
                .iter()
                .rposition(|sentence| sentence.role == Role::Step && sentence.number.as_deref() == Some(number))
        };
        let range = match after("reference", what) {
            Some([first, to, last]) if ["to", "-", "–", "through"].iter().any(|word| to.is(word)) => {
                numbered(&first.lower)?..=numbered(&last.lower)?
            }
            Some(number) => {
                let number = step_number(number)?;
                let (first, last) = number.split_once(['-', '–']).unwrap_or((number, number));
                numbered(first)?..=numbered(last)?
            }
            None if what.len() < tokens.len() && (what.is_empty() || is("the-last-step", what)) => {
                let (_, moment) = self.discourse.steps().find(|(step, _)| matches!(step, Step::Act(_)))?;
                moment.sentence..=moment.sentence
            }
            None => return None,
        };
        let facts = self.discourse.facts.iter().filter(|(_, moment)| range.contains(&moment.sentence));
        // What was expected the first time need not hold the second.
        let steps = facts.filter_map(|(fact, _)| match fact {
            Fact::Gap => Some(None),
            Fact::Step(step) if step.is_deed() => Some(Some(step.clone())),
            _ => None,
        });
        let steps = steps
            .collect::<Option<Vec<Step>>>()
            .filter(|steps| !steps.is_empty() && steps.len() * times <= MAX_TIMES * 5)?;
        Some(Meaning::of(std::iter::repeat_n(steps, times).flatten()))
    }

    /// "note the price of Dune", "write down how many rows there are"
    pub(super) fn note(&self, tokens: &'t [Token]) -> Option<Meaning<'t>> {
        let noted = |label: &str, value: Value| Step::Let { name: self.discourse.fresh_name(label), value };
        if let Some(things) = after("how-many", tokens) {
            let noun = self.noun(before("there-are", things).unwrap_or(things)).filter(|noun| noun.plural)?;
            return Some(Meaning::of([noted(&noun.wording(), Value::Count(self.rows(&noun)?))]));
        }
        let noun = self.unresolved(tokens).filter(|noun| noun.article != Article::A && noun.count.is_none())?;
        if noun.plural && noun.article == Article::Its {
            // "noting their amounts", after several records were acted on
            let label = noun.words.last()?.root();
            let records = self.discourse.facts.iter().filter_map(|(fact, moment)| match fact {
                Fact::Mention { noun, .. } if moment.sentence == self.discourse.now.sentence && noun.head.is_none() => {
                    self.record(noun)
                }
                _ => None,
            });
            let name = self.discourse.fresh_name(label);
            let note = |(at, record)| Step::Let {
                name: format!("{name}_{}", at + 1),
                value: Value::Described(label.to_owned(), record),
            };
            return Some(Meaning::of(records.enumerate().map(note))).filter(|meaning| meaning.steps.len() > 1);
        }
        let noun = if noun.article == Article::Its { self.resolved(noun)? } else { noun };
        let value = match noun.is_list() && noun.name.is_none() && !noun.words.first().is_some_and(|word| word.named) {
            true => each(Value::NameOf(sayso_core::step::Set::It), self.rows(&noun)?),
            false => self.measure(&noun)?,
        };
        Some(Meaning::of([noted(&noun.wording(), value)]).about(Noun { is_label: true, ..noun }))
    }
}
