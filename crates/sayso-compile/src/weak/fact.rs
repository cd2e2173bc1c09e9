//! A [`Fact`] is one thing that a sentence's checks demand.

use sayso_core::script::{CitedStep, Script};
use sayso_core::step::{Check, Comparison, Kind, Name, Operator, Part, Set, Step, Value};
use sayso_core::words::{stem, tokens};

use crate::literal::literals;
use crate::parts::{self, conjuncts, is_negative, is_notice, with_sources};

/// The stems of a text's words, in order.
pub type Phrase = Vec<String>;

pub fn phrase(text: &str) -> Phrase {
    tokens(text).iter().map(|word| stem(word.strip_suffix("'s").unwrap_or(word))).collect()
}

pub struct Fact {
    /// The step that it is a part of.
    pub step: Step,
    pub check: Check,
    /// The check, and the steps that noted the values it uses.
    pub with_sources: Vec<CitedStep>,
    /// Their literals, names and labels.
    pub phrases: Vec<Phrase>,
}

impl Fact {
    /// The facts of a sentence. A condition and a wait count, as the scenario cannot pass unless they hold.
    pub fn all_of(script: &Script, at: usize) -> Vec<Self> {
        let mut steps: Vec<&CitedStep> = script.readings[..at].iter().flat_map(|reading| &reading.steps).collect();
        let mut facts = Vec::new();
        for cited in &script.readings[at].steps {
            if let Step::Expect { check, .. } | Step::Wait { check, .. } | Step::Require(check) = &cited.step {
                for check in conjuncts(check) {
                    let within = match cited.step {
                        Step::Expect { within, .. } | Step::Wait { within, .. } => within,
                        _ => None,
                    };
                    let own = CitedStep { step: Step::Expect { check: check.clone(), within }, ..cited.clone() };
                    let with_sources = with_sources(vec![own], steps.iter().copied());
                    let texts = with_sources.iter().flat_map(|cited| literals(&cited.step));
                    let phrases = texts.map(|text| phrase(&text)).filter(|words| !words.is_empty()).collect();
                    facts.push(Self { step: cited.step.clone(), check, with_sources, phrases });
                }
            }
            steps.push(cited);
        }
        facts
    }

    pub fn parts(&self) -> Vec<Part<'_>> {
        Part::Check(&self.check).all()
    }

    /// Its parts, and those of the values that it uses.
    pub fn all_parts(&self) -> impl Iterator<Item = Part<'_>> {
        self.with_sources.iter().flat_map(|cited| cited.step.parts())
    }

    pub fn has_kind(&self, kinds: &[Kind]) -> bool {
        self.parts().iter().any(|part| is_of(part, kinds))
    }

    pub fn has_word(&self, stem: &str) -> bool {
        self.phrases.iter().flatten().any(|word| word == stem || word.split('-').any(|half| half == stem))
    }

    /// The check without the `all` or `some` around it.
    pub fn core(&self) -> &Check {
        std::iter::successors(Some(&self.check), |check| match check {
            Check::Quantified(_, _, inner) => Some(inner),
            _ => None,
        })
        .last()
        .unwrap_or(&self.check)
    }

    /// Whether it only says what is not so.
    pub fn only_denies(&self) -> bool {
        is_negative(&Part::Check(&self.check))
            && !matches!(&self.check, Check::Not(inner) if matches!(**inner, Check::Is(..)))
    }

    pub fn relates(&self) -> bool {
        self.parts().iter().any(parts::relates)
    }

    /// Whether it would fail on one thing too many.
    pub fn is_exhaustive(&self) -> bool {
        self.parts().iter().any(|part| {
            use Comparison::*;
            is_negative(part) || matches!(part, Part::Check(Check::Compare(_, Equal | SameItems | Less | AtMost, _)))
        })
    }

    /// Whether it can show that something is not so.
    pub fn can_deny(&self) -> bool {
        let is_telling = |part: &Part| is_notice(part) || matches!(part, Part::Check(Check::Is(..)));
        self.is_exhaustive() || self.relates() || self.parts().iter().any(is_telling)
    }

    /// Whether it compares a list with another that has one item more or less.
    pub fn differs_by_an_item(&self) -> bool {
        let is_list = matches!(self.check, Check::Compare(Value::Each(..), ..));
        let changes =
            |part: &Part| matches!(part, Part::Value(Value::Arithmetic(_, Operator::Add | Operator::Subtract, _)));
        is_list && self.parts().iter().any(changes)
    }

    pub fn expected(&self) -> Vec<Phrase> {
        expected(&self.check)
    }
}

/// The texts that a check expects, as opposed to the labels and places under which it looks for them.
pub fn expected(check: &Check) -> Vec<Phrase> {
    let text = |part: Part| match part {
        Part::Value(Value::Text(text)) => Some(phrase(text)),
        Part::Value(Value::Number(number)) => Some(phrase(&number.to_string())),
        Part::Check(Check::Visible(set) | Check::Appears(set)) => Some(phrase(name(set.head()?.1?)?)),
        _ => None,
    };
    Part::Check(check).all().into_iter().filter_map(text).filter(|words| !words.is_empty()).collect()
}

pub fn is_of(part: &Part, kinds: &[Kind]) -> bool {
    matches!(part, Part::Set(Set::Kind(kind, _)) if kinds.contains(kind))
}

fn name(name: &Name) -> Option<&str> {
    if let Name::Exact(text) | Name::Like(text) = name { Some(text) } else { None }
}
