//! Finds words such as "same", "first" and "every" that demand a certain sort of check, where the sentence has none.

use std::ops::Range;

use sayso_core::step::{Check, Comparison, Decimal, Kind, Part, Quantifier, Relation, Set, Value};

use super::Finding;
use super::claim::{Claim, ROWS};
use super::fact::Fact;
use crate::parts::{is_bound, number};
use crate::token::{Shape, Token};

const NOTE_IT: &str = "note the first with `let`, and compare with it";

/// Gives the words at a token that make a demand which no fact meets.
type Rule = fn(&Claim, usize) -> Option<Range<usize>>;

/// Each with its flaw and its help.
const RULES: [(Rule, &str, &str); 8] = [
    (
        order,
        "no check looks at the order",
        "compare the list with `=`, or check that it is `ascending` or `descending`",
    ),
    (arithmetic, "no check does that arithmetic", "compare with the result, using `sum of`, `+`, `-` or `*`"),
    (sameness, "no check compares the two values", NOTE_IT),
    (difference, "no check compares the two values", NOTE_IT),
    (position, "no check looks at that position", "say which one, as in `first row`"),
    (universal, "no check looks at them all", "use `all SET: CHECK`"),
    (exclusive, "no check would fail if there were others", "compare the whole list, or its count"),
    (state, "no check looks at that state", "use `SET is STATE`"),
];

pub fn find(claim: &Claim) -> Vec<Finding> {
    let at_token =
        |at| RULES.iter().find_map(|(rule, flaw, help)| Some(claim.loose(rule(claim, at)?, None, flaw, help)));
    claim.claimed().filter_map(at_token).collect()
}

/// The facts that answer for the token's clause, and those that answer for none.
fn nearby<'a>(claim: &'a Claim, at: usize) -> impl Iterator<Item = &'a Fact> {
    let clause = claim.segment_at(at).map(|segment| segment.clause);
    claim.facts.iter().filter(move |fact| {
        let mut answered = claim.segments.iter().filter(|segment| claim.answers(fact, segment)).peekable();
        answered.peek().is_none() || answered.any(|segment| Some(segment.clause) == clause)
    })
}

fn is_ordered(fact: &Fact) -> bool {
    use Relation::*;
    let places = |part| matches!(part, Part::Set(Set::Nth(..) | Set::Related(_, Above | Below | LeftOf | RightOf, _)));
    fact.all_parts().any(places)
        || matches!(
            fact.core(),
            Check::Sorted(..) | Check::Compare(Value::Each(..), Comparison::Equal | Comparison::Unequal, _)
        )
}

fn is_universal(fact: &Fact) -> bool {
    let reads_all =
        |part| matches!(part, Part::Check(Check::Quantified(Quantifier::All, ..)) | Part::Value(Value::Each(..)));
    let seeks_one = matches!(fact.check, Check::Compare(Value::Each(..), Comparison::Contains, Value::Text(_)));
    fact.only_denies() || fact.all_parts().any(reads_all) && !seeks_one
}

fn has_state(fact: &Fact) -> bool {
    fact.has_kind(&[Kind::Highlight, Kind::Css])
        || fact.parts().iter().any(|part| matches!(part, Part::Check(Check::Is(..))))
}

/// A word of comparison, unless a value follows it, as in "equals 5" and "goes up to 5".
fn comparing(claim: &Claim, class: &str, at: usize) -> Option<Range<usize>> {
    let words = claim.cue(class, at).filter(|_| !claim.is_within("no-relation", at))?;
    let is_value = |token: &Token| token.shape == Shape::Quoted || token.named || token.text.contains(char::is_numeric);
    let is_limit = |at: usize| claim.is_amount(at) && (claim.follows(at, "than") || claim.follows(at, "to"));
    let is_given = claim.tokens.get(words.end).is_some_and(is_value)
        && !claim.follows(words.end, "step")
        && !claim.follows(words.end, "same");
    (!is_given && !(words.end..claim.tokens.len().min(words.end + 4)).any(is_limit)).then_some(words)
}

fn order(claim: &Claim, at: usize) -> Option<Range<usize>> {
    // "In the order history" is about a purchase.
    let is_noun = |next: usize| {
        claim.follows(next, "order")
            && (claim.tokens[next - 1].named
                || claim
                    .tokens
                    .get(next)
                    .is_some_and(|token| !token.named && token.shape == Shape::Word && claim.is_content(next)))
    };
    claim.cue("order", at).filter(|words| !is_noun(words.end) && !claim.facts.iter().any(is_ordered))
}

fn arithmetic(claim: &Claim, at: usize) -> Option<Range<usize>> {
    let computes =
        |fact: &Fact| fact.all_parts().any(|part| matches!(part, Part::Value(Value::Sum(_) | Value::Arithmetic(..))));
    let gives_result = claim.tokens[at..].iter().any(|token| token.text.contains(char::is_numeric));
    comparing(claim, "arithmetic", at).filter(|_| !gives_result && !claim.facts.iter().any(computes))
}

fn sameness(claim: &Claim, at: usize) -> Option<Range<usize>> {
    let compares = |fact: &Fact| {
        // The value that "the same title" points at may be written out.
        let is_repeated =
            |words: &Vec<String>| claim.places(words).is_empty() && words.concat().parse::<u32>().is_err();
        fact.relates() && !matches!(fact.check, Check::Sorted(..))
            || matches!(fact.core(), Check::Compare(_, _, Value::List(_)))
            || fact.expected().iter().any(is_repeated)
    };
    comparing(claim, "same", at).filter(|_| !claim.facts.iter().any(compares))
}

/// Each difference needs a comparison of its own.
fn difference(claim: &Claim, at: usize) -> Option<Range<usize>> {
    let words = comparing(claim, "difference", at)?;
    let compares = |fact: &&Fact| match fact.core() {
        check @ Check::Compare(_, _, limit) if is_bound(&Part::Check(check)) => {
            number(Part::Value(limit)).is_none_or(|limit| limit > Decimal::ONE)
        }
        _ => fact.relates(),
    };
    let differs = |own: &&Range<usize>| (own.start..own.end).any(|at| comparing(claim, "difference", at).is_some());
    let said = claim
        .segments
        .iter()
        .filter(|segment| !segment.is_aside)
        .map(|segment| &segment.tokens)
        .filter(differs)
        .count();
    let made = claim.facts.iter().filter(compares).count();
    let own = &claim.segment_at(at)?.tokens;
    let is_unused = |at: usize| claim.is_content(at) && !claim.is_used(at) && !claim.is_amount(at);
    let has_most_unused = claim.segments.iter().all(|other| {
        other.tokens.clone().filter(|at| is_unused(*at)).count() <= own.clone().filter(|at| is_unused(*at)).count()
            || !differs(&&other.tokens)
    });
    (made < said && (made == 0 || has_most_unused)).then_some(words)
}

/// "The first row", "the top one", "Dune comes first".
fn position(claim: &Claim, at: usize) -> Option<Range<usize>> {
    let words = claim.cue("position", at).or_else(|| claim.cue("end-of-list", at))?;
    let is_position = match claim
        .tokens
        .get(words.end)
        .filter(|_| words.end < claim.segment_at(at).map_or(0, |own| own.tokens.end))
    {
        Some(next) => {
            claim.noun(words.end).is_some_and(|(kinds, _)| kinds == ROWS)
                || next.is("one")
                || next.is_in("category") && !next.is("page")
        }
        None => at > 0 && (claim.tokens[at - 1].named || claim.is_within("placing", at - 1)),
    };
    ((words.len() > 1 || is_position) && !nearby(claim, at).any(is_ordered)).then_some(words)
}

/// "All", "each" and "every". Each of a few things may have a check of its own instead.
fn universal(claim: &Claim, at: usize) -> Option<Range<usize>> {
    let words = claim.cue("universal", at).filter(|_| !claim.is_within("not-universal", at))?;
    let is_counted = words.end < claim.tokens.len() && claim.is_amount(words.end);
    let one_by_one = nearby(claim, at)
        .filter(|fact| !matches!(fact.check, Check::Compare(Value::Count(_), ..) | Check::Quantified(..)));
    let has_some = claim.facts.iter().any(|fact| matches!(fact.check, Check::Quantified(Quantifier::Some, ..)));
    let is_met = nearby(claim, at).any(is_universal) || is_counted || one_by_one.count() > 1;
    (has_some || !is_met).then_some(words)
}

fn exclusive(claim: &Claim, at: usize) -> Option<Range<usize>> {
    let excludes = |fact: &Fact| fact.is_exhaustive() || is_universal(fact) || has_state(fact);
    let counts = |fact: &Fact| matches!(fact.check, Check::Compare(Value::Count(_), Comparison::Equal, _));
    claim.cue("exclusive", at).filter(|_| !nearby(claim, at).any(excludes) && !claim.facts.iter().any(counts))
}

fn state(claim: &Claim, at: usize) -> Option<Range<usize>> {
    claim.cue("state", at).filter(|_| !claim.facts.iter().any(has_state))
}
