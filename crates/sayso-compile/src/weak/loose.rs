//! Finds checks that compare more loosely than their sentence.

use std::ops::Range;

use sayso_core::script::{Author, CitedStep};
use sayso_core::step::{Check, Comparison, Decimal, Kind, Name, Order, Part, Set, Step, Value};

use super::Finding;
use super::claim::Claim;
use super::fact::{Fact, expected, phrase};
use crate::parts::{is_bound, number};
use crate::token::Shape;

const EXACTLY: &str = "compare exactly, with `=`";

pub fn find(claim: &Claim) -> Vec<Finding> {
    let rules = [bound, partial, approximate, alternative, lenient_order];
    claim.facts.iter().flat_map(|fact| rules.iter().filter_map(move |rule| rule(claim, fact))).collect()
}

/// Whether the words say by how much something changes, as "one more" and "up by the fee" do.
fn is_exact_change(claim: &Claim, within: &Range<usize>) -> bool {
    within.clone().any(|at| {
        let is_by = claim.tokens[at].is("by") && at > 0 && claim.is_within("difference", at - 1);
        let is_measure =
            claim.is_amount(at) && !["than", "the", "each", "every"].iter().any(|word| claim.follows(at, word));
        is_by || is_measure && claim.has_cue("difference", &(at + 1..within.end.min(at + 4)))
    })
}

/// `>=` or `!=` where the sentence gives an exact amount.
fn bound(claim: &Claim, fact: &Fact) -> Option<Finding> {
    let check @ Check::Compare(subject, comparison, limit) = fact.core() else { return None };
    let stated = claim.stated(fact);
    let segment = stated.as_ref().and_then(|words| claim.segment_at(words.start)).filter(|_| !fact.relates());
    let within = segment.map_or_else(|| claim.clause(fact), |segment| segment.tokens.clone());
    let has = |class| claim.has_cue(class, &within);
    let is_equation = has("same") || has("arithmetic") || within.clone().any(|at| claim.tokens[at].is("="));
    let is_limit =
        |at: usize| claim.cue("limit", at).is_some() && (at + 1..within.end.min(at + 3)).any(|at| claim.is_amount(at));
    let is_existence = number(Part::Value(limit)).is_some_and(|least| least <= Decimal::ONE)
        && !within.clone().any(|at| claim.is_amount(at));
    let is_allowed = match comparison {
        _ if claim.has_cue("bound", &claim.clause(fact)) => true,
        _ if is_exact_change(claim, &within) => false,
        Comparison::Unequal => {
            has("denial") || has("change") || has("difference") || *limit == Value::Text(String::new())
        }
        _ if has("difference") || has("comparison") || !fact.relates() && within.clone().any(is_limit) => true,
        _ => !is_equation && (is_existence || has("denial") || has("some")),
    };
    let pins = |other: &Fact| matches!(other.core(), Check::Compare(same, Comparison::Equal, _) if same == subject);
    let is_loose = is_bound(&Part::Check(check)) || *comparison == Comparison::Unequal;
    let flaw = format!("`{comparison}` allows other values too");
    (is_loose && !is_allowed && !claim.facts.iter().any(pins))
        .then(|| claim.loose(stated.unwrap_or(within), Some(fact), &flaw, EXACTLY))
}

/// `contains` and its like on a single value that the sentence gives in full.
fn partial(claim: &Claim, fact: &Fact) -> Option<Finding> {
    use Comparison::*;
    let Check::Compare(subject, comparison @ (Contains | HasLetters | StartsWith | EndsWith | Says), wanted) =
        fact.core()
    else {
        return None;
    };
    let (mut within, stated) = (claim.clause(fact), claim.stated(fact));
    let value = stated.as_ref().map(|words| words.start);
    within.end = value.and_then(|at| claim.segment_at(at)).map_or(within.end, |segment| segment.tokens.end);
    let has = |class| claim.has_cue(class, &within);
    let link = claim.tokens[..value.unwrap_or(0)].iter().rev().find(|token| !token.is_in("adverb"));
    let is_equated = has("verbatim") || link.is_some_and(|token| token.is_in("says be") || token.is("="));
    let is_single = match subject {
        Value::Labelled(label, _) | Value::Described(label, _) => {
            // Several items of one cell may be looked for one by one.
            let reads_it = |other: &&Fact| matches!(other.core(), Check::Compare(same, ..) if same == subject);
            let is_said = stated.is_some() || !claim.places(&phrase(label)).is_empty() || fact.relates();
            is_said && claim.facts.iter().filter(reads_it).count() == 1
        }
        Value::NameOf(set) => !matches!(set.head(), Some((Kind::Page, _))) || is_equated,
        Value::Amount { .. } | Value::Count(_) | Value::Sum(_) => true,
        Value::Each(..) => !matches!(wanted, Value::Text(_)),
        Value::Content(set) => match set.head() {
            Some((Kind::Field, Some(Name::Exact(_)))) => true,
            Some((Kind::Heading | Kind::Tooltip | Kind::Field | Kind::Cell | Kind::Button | Kind::Link, _)) => {
                is_equated
            }
            _ => false,
        },
        _ => false,
    };
    let is_loose = match comparison {
        HasLetters => !has("letters") && !matches!(subject, Value::AddressOf(_)),
        _ if has("containment") => false,
        // A name is often followed by a remark in brackets.
        StartsWith | EndsWith => is_single && (is_equated || value.is_some_and(|at| claim.is_amount(at))),
        Says => is_single || value.is_some_and(|at| claim.tokens[at].shape == Shape::Quoted),
        _ => is_single,
    };
    let help = if is_single { EXACTLY } else { "look for the very words, with `contains`" };
    let flaw = format!("`{comparison}` allows other values too");
    is_loose.then(|| claim.loose(stated.unwrap_or(within), Some(fact), &flaw, help))
}

/// `like` for a record, a heading or a control whose very name the sentence gives.
fn approximate(claim: &Claim, fact: &Fact) -> Option<Finding> {
    let words = fact.parts().into_iter().filter(|_| !fact.only_denies()).find_map(|part| {
        let Part::Set(Set::Kind(kind, Some(Name::Like(name)))) = part else { return None };
        let is_given = |words: &Range<usize>| match &claim.tokens[words.end - 1] {
            token if token.shape == Shape::Quoted => {
                token.text == *name && !matches!(kind, Kind::Page | Kind::Part | Kind::Section | Kind::List)
            }
            token => token.named && matches!(kind, Kind::Row | Kind::Heading | Kind::Link | Kind::Text),
        };
        claim.places(&phrase(name)).into_iter().find(is_given)
    })?;
    Some(claim.loose(words, Some(fact), "`like` also finds other names", "give the name without `like`"))
}

/// `or` where the sentence gives no choice. The grammar and the glossary use it for two ways of showing one thing, and
/// so does whoever expects the same on both sides.
fn alternative(claim: &Claim, fact: &Fact) -> Option<Finding> {
    let Check::Or(left, right) = fact.core() else { return None };
    let is_idiom = |cited: &CitedStep| match cited.step {
        Step::Note(_) => cited.author == Author::Glossary,
        _ => matches!(cited.author, Author::Grammar | Author::Glossary),
    };
    let is_loose = expected(left) != expected(right)
        && !claim.reading.steps.iter().any(is_idiom)
        && !claim.has_cue("alternative", &(0..claim.tokens.len()));
    let flaw = "`or` lets something else pass too";
    is_loose.then(|| claim.loose(claim.clause(fact), Some(fact), flaw, "expect only what it says"))
}

/// An order that allows ties, where each must differ from its neighbour.
fn lenient_order(claim: &Claim, fact: &Fact) -> Option<Finding> {
    let Check::Sorted(_, Order::Ascending | Order::Descending) = fact.check else { return None };
    let words = claim.claimed().find_map(|at| claim.cue("neighbour", at))?;
    let segment = claim.segment_at(words.start)?;
    let is_strict = !claim.denies(segment) && !claim.has_cue("alternative", &segment.tokens);
    is_strict.then(|| claim.loose(words, Some(fact), "the check allows equal values", "say `strictly`"))
}
