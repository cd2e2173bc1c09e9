//! Finds checks that look all over the page for what their sentence puts in one place, or under one label.

use std::ops::Range;

use sayso_core::step::{Check, Comparison, Kind, Part, Set, Step, Value};

use super::claim::{Claim, FIELDS, NOTICES, ROWS};
use super::fact::{Fact, is_of};
use super::loose::stated;
use super::segments::is_verb;
use super::{Finding, WORDS};
use crate::lexicon::{after, before, inflected};
use crate::token::{Inflection, Shape, Token};

/// The parts of a page that hold other things.
const HOLDERS: &[Kind] = &[
    Kind::Row,
    Kind::List,
    Kind::Cell,
    Kind::Section,
    Kind::Part,
    Kind::Area,
    Kind::Dialog,
    Kind::BrowserDialog,
    Kind::Menu,
    Kind::Header,
    Kind::Footer,
    Kind::Sidebar,
    Kind::Breadcrumb,
    Kind::Navigation,
    Kind::Frame,
    Kind::Css,
];

/// How widely a fact looks.
#[derive(Clone, Copy, PartialEq)]
enum Reach {
    /// For words, anywhere.
    Words,
    /// For a control, a label or a figure, anywhere.
    Things,
    /// For a complaint, about whatever field.
    Errors,
    /// For words, anywhere in one part of the page.
    Part,
}

fn reach(fact: &Fact) -> Option<Reach> {
    let is_page = |set: &Set| matches!(set, Set::Kind(Kind::Page | Kind::Main, None));
    let is_free = |set: &Set| match set {
        Set::Related(_, _, anchor) => is_page(anchor),
        Set::Filtered(inner, _) => matches!(**inner, Set::Kind(..)),
        set => matches!(set, Set::Kind(..)),
    };
    let of_set = |set: &Set| match set.head()?.0 {
        _ if !is_free(set) => None,
        Kind::Text => Some(Reach::Words),
        Kind::Link | Kind::Button | Kind::Control | Kind::Image | Kind::Field => Some(Reach::Things),
        Kind::Error | Kind::Message => Some(Reach::Errors),
        _ => None,
    };
    match &fact.check {
        Check::Visible(set) | Check::Appears(set) | Check::Is(set, _) => of_set(set),
        Check::Shows(set, _, label) if is_page(set) => Some(if label.is_some() { Reach::Things } else { Reach::Words }),
        Check::Compare(_, Comparison::Unequal, _) => None,
        Check::Compare(Value::Content(set), ..) if is_page(set) => Some(Reach::Words),
        Check::Compare(Value::Content(set), Comparison::Contains | Comparison::Says, _)
            if set.head().is_some_and(|(kind, _)| HOLDERS.contains(&kind)) =>
        {
            Some(Reach::Part)
        }
        Check::Compare(Value::Content(set), ..) => of_set(set),
        Check::Compare(subject, ..) => {
            let sets: Vec<&Set> = Part::Value(subject)
                .all()
                .into_iter()
                .filter_map(|part| if let Part::Set(set) = part { Some(set) } else { None })
                .collect();
            let is_read = !matches!(subject, Value::AddressOf(_) | Value::NameOf(_));
            (is_read && !sets.is_empty() && sets.into_iter().all(is_page)).then_some(Reach::Things)
        }
        _ => None,
    }
}

pub fn find(claim: &Claim) -> Vec<Finding> {
    let finding = |fact| {
        let (reach, clause) = (reach(fact)?, claim.home(fact)?);
        if let Some(words) = place(claim, fact, reach, clause.clone()) {
            return Some(claim.loose(
                words,
                Some(fact),
                "the check looks anywhere on the page",
                "look only there, with `in` or `of`",
            ));
        }
        let words = label(claim, fact, reach, clause)?;
        Some(claim.loose(
            words,
            Some(fact),
            "the check takes the value wherever it stands",
            "read it by its label, as in `\"Status\" of row \"Dune\"`",
        ))
    };
    claim.facts.iter().filter_map(finding).collect()
}

/// The words of the clause that say where the fact should look.
fn place(claim: &Claim, fact: &Fact, reach: Reach, clause: Range<usize>) -> Option<Range<usize>> {
    let tokens = &claim.tokens;
    let is_own = |at: usize| claim.stems[at].iter().all(|stem| fact.has_word(stem));
    let named = clause.clone().find_map(|at| {
        let (kinds, words) = claim.noun(at).filter(|(_, words)| !words.clone().all(is_own))?;
        // "The text under the table" is not in it, but an error under a field belongs to that field.
        let lead = tokens[clause.start..at]
            .iter()
            .rev()
            .take(3)
            .find(|token| token.is_in("structure") && !token.is("the") && !token.is("a"));
        let is_beside = lead.is_some_and(|lead| {
            ["near", "above", "below", "belonging"].iter().any(|class| lead.is_in(class))
                || lead.is("as")
                || lead.is("to")
        });
        let is_wording = tokens[at].is("message") && tokens.get(at + 1).is_some_and(|next| next.shape == Shape::Quoted);
        let is_place = match reach {
            Reach::Words => !is_beside && !is_wording,
            Reach::Things => {
                !is_beside
                    && kinds.iter().any(|kind| HOLDERS.contains(kind))
                    && kinds != NOTICES
                    && !(kinds == ROWS && is_counted(fact))
            }
            Reach::Errors => kinds == FIELDS && !tokens[at].is("form"),
            Reach::Part => false,
        };
        (is_place && !fact.has_kind(kinds) && !(tokens[at].named && claim.is_used(at))).then_some(words)
    });
    named.or_else(|| match reach {
        Reach::Words | Reach::Things => {
            shared_place(claim, fact, clause.clone()).or_else(|| pronoun(claim, fact, clause.clone())).or_else(|| {
                (reach == Reach::Words)
                    .then(|| section(claim, fact, clause.clone()).or_else(|| speaker(claim, clause)))?
            })
        }
        Reach::Errors | Reach::Part => None,
    })
}

/// A figure about the rows, such as a total, stands outside them.
fn is_counted(fact: &Fact) -> bool {
    matches!(fact.check, Check::Compare(Value::Amount { .. } | Value::Described(..), ..)) || fact.relates()
}

/// The name of a record in which another fact of the same clause looks.
fn shared_place(claim: &Claim, fact: &Fact, clause: Range<usize>) -> Option<Range<usize>> {
    let is_sibling = |other: &&Fact| {
        other.check != fact.check
            && !matches!(other.check, Check::Visible(Set::Kind(..)))
            && claim.home(other) == Some(clause.clone())
    };
    let mut parts = claim.facts.iter().filter(is_sibling).filter(|other| !other.only_denies()).flat_map(Fact::parts);
    parts.find_map(|part| match part {
        Part::Set(Set::Kind(Kind::Row | Kind::Section, Some(sayso_core::step::Name::Exact(name)))) => claim
            .places(&super::fact::phrase(name))
            .into_iter()
            .find(|words| clause.contains(&words.start) && words.start <= clause.start + 3),
        _ => None,
    })
}

/// An "it" that starts the clause, just after a step about one part of the page.
fn pronoun(claim: &Claim, fact: &Fact, clause: Range<usize>) -> Option<Range<usize>> {
    let own = claim.reading.steps.iter().map(|cited| &cited.step).take_while(|step| **step != fact.step);
    let latest = claim.earlier.iter().copied().chain(own).filter(|step| !matches!(step, Step::Note(_))).last()?;
    let is_about_part = (latest.is_check()
        || matches!(latest, Step::Let { .. })
        || matches!(latest, Step::Act(sayso_core::step::Action::Gesture(sayso_core::step::Gesture::ScrollTo, _))))
        && latest.parts().iter().any(|part| is_of(part, HOLDERS));
    (claim.tokens[clause.start].is("it")
        && is_about_part
        && !matches!(fact.check, Check::Compare(Value::Amount { .. } | Value::Labelled(..) | Value::Described(..), ..)))
    .then(|| clause.start..clause.start + 1)
}

/// The title of a section that the scenario's other steps look in.
fn section(claim: &Claim, fact: &Fact, clause: Range<usize>) -> Option<Range<usize>> {
    let titles = claim.known.sections.iter().filter(|title| !title.iter().all(|stem| fact.has_word(stem)));
    titles.flat_map(|title| claim.places(title)).find(|words| clause.contains(&words.start))
}

/// Whether the word stands for the whole page, for whoever looks at it, or for a part that no step can name.
fn is_nowhere(token: &Token) -> bool {
    WORDS.has("everywhere", &token.lower)
        || ["site", "actor", "head part", "page-noun"].iter().any(|class| token.is_form_of(class))
}

/// The subject of "the preview shows".
fn speaker(claim: &Claim, clause: Range<usize>) -> Option<Range<usize>> {
    let tokens = &claim.tokens;
    let speaks = |at: &usize| {
        is_verb(tokens, *at)
            && inflected(&[("says show", ()), ("says say", ()), ("says read", ())], &tokens[*at..]).is_some()
    };
    let start = clause.clone().find(|at| tokens[*at].is("the") || tokens[*at].is("a"))?;
    let verb = (start + 2..clause.end).find(speaks)?;
    let subject = start + 1
        ..(start + 1..verb).find(|at| !claim.is_content(*at) || tokens[*at].is_in("structure")).unwrap_or(verb);
    let is_part = !subject.is_empty()
        && !subject.clone().any(|at| is_nowhere(&tokens[at]) || claim.is_used(at))
        && after("actor", &tokens[start..]).is_none();
    is_part.then_some(subject)
}

/// The word that says what the value is, as "status" does in "the status is Open" and in "with status Open".
fn label(claim: &Claim, fact: &Fact, reach: Reach, clause: Range<usize>) -> Option<Range<usize>> {
    let tokens = &claim.tokens;
    let is_unused = |words: &Range<usize>| clause.contains(&words.start) && !words.clone().all(|at| claim.is_used(at));
    let known = || claim.known.labels.iter().flat_map(|label| claim.places(label)).find(is_unused);
    let before_value = || {
        let value = stated(claim, fact)?;
        let is_link = |at: &usize| {
            let token = &tokens[*at];
            !claim.is_content(*at) || token.is_in("says be") || token.is_in("shown-there") || token.is("back")
        };
        let at = (clause.start..value.start).rev().find(|at| !is_link(at))?;
        let is_reported = tokens[clause.start..at].iter().any(|token| token.is("that"))
            && before("verify-that", &tokens[..clause.start + 2]).is_none();
        let token = &tokens[at];
        let is_noun = !is_verb(tokens, at)
            && !token.is_in("structure")
            && token.inflection != Inflection::Ing
            && !token.is_in("told")
            && !token.is_in("says see")
            && !token.is_in("verify");
        let is_label = token.is_form_of("says cost")
            || token.is_in("marked")
            || is_noun && !is_nowhere(token) && claim.noun(at).is_none();
        let is_figure = value.len() == 1
            && !tokens[value.start].text.contains(|letter: char| letter.is_alphabetic() || letter == '#');
        (is_label
            && !is_reported
            && !claim.is_used(at)
            && token.shape == Shape::Word
            && (reach == Reach::Words || is_figure))
            .then_some(at..value.end)
    };
    matches!(reach, Reach::Words | Reach::Part).then(|| known().or_else(before_value))?
}
