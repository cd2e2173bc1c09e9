//! Holds the checks that cite some words to those words: to their values, names, denials and comparisons.
//!
//! These rules refuse a check that plainly tests something else, or less. They cannot prove that one is right.

use std::collections::HashSet;

use sayso_core::scenario::Span;
use sayso_core::script::{CitedStep, Open};
use sayso_core::step::{Check, Comparison, Decimal, Kind, Name, Part, Quantifier, Set, Step, Value};
use sayso_core::words::{number_word, stem};

use super::claims::is_name;
use super::refuse;
use crate::lexicon::{after, has, within};
use crate::literal::literals;
use crate::parts::{content, is_bound, is_negative, is_notice, number, relates, with_sources};
use crate::token::{Shape, Token, tokenize};
use crate::validate::coverage::{self, covers};

/// The checks that cite the same words.
struct Claim<'a> {
    /// All of the scenario's words.
    scenario: &'a str,
    text: &'a str,
    words: Span,
    /// The sentence's tokens, and the indexes of those that the checks answer for.
    tokens: Vec<Token>,
    own: Vec<usize>,
    checks: Vec<&'a CitedStep>,
    /// The checks, and the steps that noted the values they use.
    steps: Vec<CitedStep>,
}

/// `earlier` are the scenario's steps before this sentence, and `steps` the sentence's own.
pub(super) fn check(
    scenario: &str,
    text: &str,
    words: Span,
    steps: &[CitedStep],
    earlier: &[CitedStep],
) -> Result<(), Open> {
    let is_check = |cited: &&CitedStep| cited.step.is_check() || matches!(cited.step, Step::Require(_));
    let checks: Vec<&CitedStep> = steps.iter().filter(is_check).filter(|cited| cited.words == words).collect();
    if checks.is_empty() {
        return refuse(words, "no step checks these words", "add an `expect` step");
    }
    if checks.iter().any(|cited| matches!(cited.step, Step::Judge { .. })) {
        return Ok(());
    }
    // Words that another step cites for itself are that step's to answer for.
    let is_elsewhere = |span: Span| {
        let has_own_words = |cited: &&CitedStep| !covers(cited.words, words) && !matches!(cited.step, Step::Note(_));
        steps.iter().filter(has_own_words).any(|cited| covers(cited.words, span))
    };
    let tokens = tokenize(text);
    let own = (0..tokens.len()).filter(|at| covers(words, tokens[*at].inner) && !is_elsewhere(tokens[*at].inner));
    let claim = Claim {
        scenario,
        text,
        words,
        own: own.collect(),
        tokens,
        steps: with_sources(checks.iter().copied().cloned().collect(), earlier.iter().chain(steps)),
        checks,
    };
    let actions: Vec<CitedStep> =
        earlier.iter().chain(steps).filter(|cited| matches!(cited.step, Step::Act(_))).cloned().collect();
    claim.has_only_entered_values(&with_sources(actions.clone(), earlier.iter().chain(steps)))?;
    let is_own = |datum: &Span| covers(words, *datum) && !is_elsewhere(*datum);
    let is_value = |datum: &Span| {
        let acts = |cited: &&CitedStep| matches!(cited.step, Step::Act(_)) && covers(cited.words, *datum);
        let is_input = claim.parts().any(|part| is_notice(&part))
            && !coverage::unused(text, &steps.iter().filter(acts).cloned().collect::<Vec<_>>()).contains(datum);
        let is_refusal = claim.cue("claim-refusal").is_some() && claim.parts().any(|part| is_notice(&part));
        let is_input = is_input || is_refusal && coverage::uses(&actions, datum.slice(text));
        // What was typed need not be repeated by the message that refuses it.
        !is_input && !datum.slice(text).starts_with("[password")
    };
    if let Some(datum) = coverage::unused(text, &claim.steps).into_iter().filter(is_own).find(is_value) {
        return refuse(
            datum,
            format!("no check uses `{}`", datum.slice(text)),
            "check every value that the words give",
        );
    }
    let ways: Vec<&CitedStep> = steps.iter().filter(|cited| cited.words == words).collect();
    claim.has_names(&ways)?;
    claim.has_place()?;
    claim.has_counts()?;
    claim.has_relation()?;
    claim.has_polarity()?;
    claim.has_substance()
}

fn stems<'a>(steps: impl IntoIterator<Item = &'a CitedStep>) -> HashSet<String> {
    steps.into_iter().flat_map(|cited| literals(&cited.step)).flat_map(|text| content(&text)).collect()
}

impl Claim<'_> {
    fn parts(&self) -> impl Iterator<Item = Part<'_>> {
        self.checks.iter().flat_map(|cited| cited.step.parts())
    }

    /// Where a phrase of the class stands among the claim's own words, other than in a name.
    fn cue(&self, class: &str) -> Option<usize> {
        self.cues(class).next()
    }

    fn cues(&self, class: &str) -> impl Iterator<Item = usize> {
        self.own
            .iter()
            .copied()
            .filter(move |at| !is_name(&self.tokens, *at) && after(class, &self.tokens[*at..]).is_some())
    }

    fn following(&self, at: usize) -> &[Token] {
        &self.tokens[at + 1..(at + 4).min(self.tokens.len())]
    }

    fn refuse(&self, at: usize, flaw: &str, help: &str) -> Result<(), Open> {
        let token = &self.tokens[at];
        refuse(token.span, format!("the words say `{}`, but {flaw}", token.text), help)
    }

    /// A made-up value that no action has used is on no page, so that its absence proves nothing.
    fn has_only_entered_values(&self, actions: &[CitedStep]) -> Result<(), Open> {
        // It is another value under each name.
        let made_up = |steps: &[CitedStep]| -> Vec<(Option<String>, String)> {
            let of = |step: &Step| -> Vec<_> {
                let name = if let Step::Let { name, .. } = step { Some(name.clone()) } else { None };
                let sort = |part| if let Part::Value(Value::Unique(sort)) = part { Some(sort.clone()) } else { None };
                step.parts().into_iter().filter_map(sort).map(|sort| (name.clone(), sort)).collect()
            };
            steps.iter().flat_map(|cited| of(&cited.step)).collect()
        };
        let entered = made_up(actions);
        match made_up(&self.steps).iter().all(|value| entered.contains(value)) {
            true => Ok(()),
            false => refuse(
                self.words,
                "a check uses a unique value that no action has entered",
                "write it just as the action has it, as in `row containing unique \"name\"`",
            ),
        }
    }

    /// A name may be what a check reads, or the place that the `ways` lead to.
    fn has_names(&self, ways: &[&CitedStep]) -> Result<(), Open> {
        let used = stems(self.steps.iter().chain(ways.iter().copied()));
        let names: Vec<usize> = self.own.iter().copied().filter(|at| is_name(&self.tokens, *at)).collect();
        let is_used = |at: &usize| content(&self.tokens[*at].text).iter().all(|word| used.contains(word));
        match names.chunk_by(|one, next| one + 1 == *next).find(|name| !name.iter().any(is_used)) {
            Some([at, ..]) => self.refuse(*at, "no check uses that name", "check what the words say of it"),
            _ => Ok(()),
        }
    }

    /// What is said of a row or of the header is not shown by finding it somewhere on the page.
    fn has_place(&self) -> Result<(), Open> {
        let is_anywhere = |part: Part| match part {
            Part::Check(Check::Compare(Value::Content(set), ..) | Check::Shows(set, ..)) => {
                matches!(set, Set::Kind(Kind::Page | Kind::Main, _))
            }
            Part::Check(Check::Visible(set)) => matches!(set, Set::Kind(Kind::Text, _)),
            _ => false,
        };
        match self.cue("claim-place") {
            Some(at) if self.parts().any(is_anywhere) => {
                self.refuse(at, "a check looks anywhere on the page", "look only there")
            }
            _ => Ok(()),
        }
    }

    /// "Five results" and "one more" give a number; "the two totals" and "the one before" do not.
    fn has_counts(&self) -> Result<(), Open> {
        let numbers: Vec<Decimal> = self.steps.iter().flat_map(|cited| cited.step.parts()).filter_map(number).collect();
        let said = stems(&self.steps);
        for &at in &self.own {
            let token = &self.tokens[at];
            let Some(count) = number_word(&token.lower).filter(|count| *count > 0 && token.shape == Shape::Word) else {
                continue;
            };
            let before = at.checked_sub(1).map_or("", |before| &self.tokens[before].lower);
            let is_change = has("claim-change", before) || within("claim-difference", self.following(at));
            let is_count = !has("claim-definite", before)
                && !has("claim-definite", &token.lower)
                && !has("claim-ordinal", &token.lower)
                && (count > 1 || is_change)
                && !token.text.contains(char::is_numeric);
            if is_count && !numbers.contains(&count.into()) && !said.contains(&stem(&token.lower)) {
                return self.refuse(at, "no check uses that number", "compare exactly, with `=`");
            }
            if is_count
                && before != "than"
                && self.cue("claim-bound").is_none()
                && self.parts().any(|part| is_bound(&part))
            {
                return self.refuse(at, "a check allows other numbers too", "compare exactly, with `=`");
            }
        }
        Ok(())
    }

    fn has_relation(&self) -> Result<(), Open> {
        let gives_bound = |at: &usize| {
            let is_value = |token: &Token| token.shape == Shape::Quoted || token.text.contains(char::is_numeric);
            let is_bound = |pair: &[Token]| pair[0].is("than") && number_word(&pair[1].lower).is_some();
            self.following(*at).iter().any(is_value) || self.following(*at).windows(2).any(is_bound)
        };
        let is_listed = self.parts().any(|part| matches!(part, Part::Value(Value::List(_))));
        match self
            .cues("claim-relation")
            .find(|at| !gives_bound(at) && after("claim-no-relation", &self.tokens[at.saturating_sub(1)..]).is_none())
        {
            Some(at) if !self.parts().any(|part| relates(&part)) && !is_listed => self.refuse(
                at,
                "no check compares two values of the app",
                "compare with a noted value or another on the page",
            ),
            _ => Ok(()),
        }
    }

    fn has_polarity(&self) -> Result<(), Open> {
        let pins = |part: Part| {
            let is_exact = matches!(
                part,
                Part::Check(
                    Check::Compare(_, Comparison::Equal | Comparison::SameItems, _) | Check::Is(..) | Check::Sorted(..)
                )
            );
            let is_for_all = matches!(part, Part::Check(Check::Quantified(Quantifier::All, ..)));
            let is_limit = is_bound(&part) && self.cue("claim-limit").is_some();
            is_exact
                || is_limit
                || is_for_all && part.all().iter().any(is_bound)
                || is_negative(&part)
                || is_notice(&part)
                || relates(&part)
        };
        let quotes_denial = || {
            self.steps
                .iter()
                .flat_map(|cited| literals(&cited.step))
                .any(|text| within("claim-denial", &tokenize(&text)))
        };
        let only_denies = self.checks.iter().all(|cited| cited.step.parts().first().is_some_and(is_negative));
        match self.cue("claim-denial") {
            Some(at) if !self.parts().any(pins) && !quotes_denial() => {
                self.refuse(at, "no check denies anything", "use `no` or `=`")
            }
            None if only_denies && self.cue("claim-negative").is_none() => refuse(
                self.words,
                "the checks only say what is absent, but the words say what is there",
                "check for that",
            ),
            _ => Ok(()),
        }
    }

    /// The checks must expect something that the scenario speaks of.
    fn has_substance(&self) -> Result<(), Open> {
        let said: HashSet<String> = content(self.words.slice(self.text)).into_iter().collect();
        let used = stems(&self.steps);
        let is_telling = |part: Part| match part {
            Part::Check(Check::Is(..)) => true,
            Part::Check(Check::Compare(_, comparison, Value::Number(number))) => {
                *comparison == Comparison::Equal
                    || *number > Decimal::ONE
                    || self.cue("claim-bound").or(self.cue("claim-listing")).is_some()
            }
            Part::Value(Value::Unique(_) | Value::Noted(_)) | Part::Set(Set::Kind(_, Some(Name::Noted(_)))) => true,
            _ => relates(&part) || is_notice(&part) && self.cue("claim-notice").is_some(),
        };
        let is_presence = |part: Part| match part {
            Part::Check(Check::Visible(Set::Kind(kind, _)) | Check::Absent(Set::Kind(kind, _))) => {
                said.contains(&stem(kind.spellings()[0]))
            }
            _ => false,
        };
        // The words may only point at a value that another sentence gives.
        let has_value = !used.is_disjoint(&content(self.scenario).into_iter().collect());
        if has_value || self.parts().any(|part| is_telling(part) || is_presence(part)) {
            return Ok(());
        }
        refuse(
            self.words,
            "the checks expect nothing that the words speak of",
            "expect the values that they give or refer to",
        )
    }
}
