//! Finds checks that compare more loosely than their sentence, and comparisons that a sentence makes and no check does.

use std::ops::Range;

use sayso_core::step::{Check, Comparison, Decimal, Kind, Name, Order, Part, Quantifier, Relation, Set, Step, Value};
use sayso_core::words::number_word;

use super::Finding;
use super::claim::{Claim, FIELDS, ROWS};
use super::fact::{Fact, phrase};
use crate::parts::{is_bound, number};
use crate::token::{Shape, Token};

pub fn find(claim: &Claim) -> Vec<Finding> {
    let of_facts = claim.facts.iter().flat_map(|fact| {
        [bound, partial, approximate, alternative, lenient_order].into_iter().filter_map(move |rule| rule(claim, fact))
    });
    of_facts.chain(claim.claimed().filter_map(|at| unmet(claim, at))).collect()
}

/// The clause that the fact is about, or else the whole sentence.
fn clause(claim: &Claim, fact: &Fact) -> Range<usize> {
    claim.home(fact).unwrap_or(0..claim.tokens.len())
}

/// Where the sentence gives what the fact expects.
pub fn stated(claim: &Claim, fact: &Fact) -> Option<Range<usize>> {
    let within = clause(claim, fact);
    fact.expected().iter().rev().flat_map(|words| claim.places(words)).find(|place| within.contains(&place.start))
}

fn is_amount(token: &Token) -> bool {
    token.text.contains(char::is_numeric) || token.is_in("cardinal")
}

/// `>=` or `!=` where the sentence gives an exact amount.
fn bound(claim: &Claim, fact: &Fact) -> Option<Finding> {
    let check @ Check::Compare(_, comparison, expected) = fact.core() else { return None };
    let (within, tokens) = (clause(claim, fact), &claim.tokens);
    let has = |class| claim.find_cue(class, within.clone());
    let is_exact_change = within.clone().any(|at| {
        let is_measure = tokens[at].is_in("cardinal") || tokens[at].lower.parse::<Decimal>().is_ok();
        let is_by = tokens[at].is("by") && at > 0 && claim.is_within("difference", at - 1);
        let is_limit =
            at > 0 && (tokens[at - 1].is("than") || tokens[at - 1].is("the") || tokens[at - 1].is_in("article every"));
        is_by || is_measure && !is_limit && claim.find_cue("difference", at + 1..(at + 4).min(within.end)).is_some()
    });
    let is_approximate = within.clone().any(|at| claim.cue("bound", at).is_some_and(|words| words.len() > 1));
    let is_allowed = match comparison {
        _ if is_approximate => true,
        _ if is_exact_change => false,
        Comparison::Unequal => ["denial", "change", "difference"].into_iter().any(|class| has(class).is_some()),
        _ => {
            let gives_amount = within.clone().any(|at| is_amount(&tokens[at])) || has("same").is_some();
            let is_existence =
                number(Part::Value(expected)).is_some_and(|least| least <= Decimal::ONE) && !gives_amount;
            let is_limit = |at: usize| {
                claim.cue("bound", at).is_some()
                    && tokens[at + 1..].iter().take(2).any(|next| is_amount(next) || next.is("today"))
            };
            is_existence
                || has("difference").is_some()
                || has("denial").is_some() && has("same").is_none()
                || within.clone().any(is_limit)
                || within.clone().any(|at| {
                    tokens[at].is("than")
                        || ["several", "multiple", "many", "positive", "negative"].contains(&&*tokens[at].lower)
                            && has("same").is_none()
                })
        }
    };
    let is_loose =
        is_bound(&Part::Check(check)) || *comparison == Comparison::Unequal && *expected != Value::Text(String::new());
    let is_pinned = claim.facts.iter().any(|other| matches!((other.core(), check), (Check::Compare(one, Comparison::Equal, _), Check::Compare(same, ..)) if one == same));
    (is_loose && !is_allowed && !is_pinned).then(|| {
        let counted = within.clone().find(|at| {
            number_word(&tokens[*at].lower).map(Decimal::from) == number(Part::Value(expected))
                && is_amount(&tokens[*at])
        });
        let words = stated(claim, fact).or(counted.map(|at| at..at + 1)).unwrap_or(within);
        claim.loose(words, Some(fact), &format!("`{comparison}` allows other values too"), "compare exactly, with `=`")
    })
}

/// `contains` and its like on a single value that the sentence gives in full.
fn partial(claim: &Claim, fact: &Fact) -> Option<Finding> {
    use Comparison::*;
    let Check::Compare(subject, comparison @ (Contains | HasLetters | StartsWith | EndsWith | Says), expected) =
        fact.core()
    else {
        return None;
    };
    let (within, stated) = (clause(claim, fact), stated(claim, fact));
    let has = |class| claim.find_cue(class, within.clone()).is_some();
    let before_value = || claim.tokens[..stated.as_ref().map_or(0, |words| words.start)].iter().rev();
    let is_equated = has("verbatim")
        || before_value()
            .find(|token| !token.is_in("adverb"))
            .is_some_and(|token| token.is_in("says be") || token.is("="));
    let is_said = |label: &str| stated.is_some() || !claim.places(&phrase(label)).is_empty() || fact.relates();
    let is_single = match subject {
        Value::Labelled(label, _) | Value::Described(label, _) => is_said(label),
        Value::NameOf(set) => !matches!(set.head(), Some((Kind::Page, _))) || is_equated,
        Value::Amount { .. } | Value::Count(_) | Value::Sum(_) => true,
        Value::Each(..) => !matches!(expected, Value::Text(_)),
        Value::Content(set) => match set.head() {
            Some((Kind::Field | Kind::Cell, Some(Name::Exact(_)))) => true,
            Some((Kind::Heading | Kind::Tooltip | Kind::Field | Kind::Cell | Kind::Button | Kind::Link, _)) => {
                is_equated
            }
            _ => false,
        },
        _ => false,
    };
    let is_quoted = stated.clone().is_some_and(|words| claim.tokens[words.start].shape == Shape::Quoted);
    let is_figure = stated.clone().is_some_and(|words| is_amount(&claim.tokens[words.start]));
    let is_loose = match comparison {
        HasLetters => {
            !has("letters") && !matches!(subject, Value::AddressOf(_))
                || is_single && !has("containment") && !has("letters")
        }
        _ if has("containment") => false,
        // A name is often followed by a remark in brackets.
        StartsWith | EndsWith => is_single && (is_equated || is_figure),
        Says => is_single || is_quoted,
        _ => is_single,
    };
    is_loose.then(|| {
        let help = if is_single { "compare exactly, with `=`" } else { "look for the very words, with `contains`" };
        claim.loose(stated.unwrap_or(within), Some(fact), &format!("`{comparison}` allows other values too"), help)
    })
}

/// `like` for a record or a heading whose very name the sentence gives.
fn approximate(claim: &Claim, fact: &Fact) -> Option<Finding> {
    let words = fact.parts().into_iter().filter(|_| !fact.only_denies()).find_map(|part| {
        let Part::Set(Set::Kind(kind, Some(Name::Like(name)))) = part else { return None };
        let is_given = |words: &Range<usize>| match &claim.tokens[words.end - 1] {
            Token { shape: Shape::Quoted, .. } => !matches!(kind, Kind::Page | Kind::Part | Kind::Section | Kind::List),
            token => token.named && matches!(kind, Kind::Row | Kind::Heading | Kind::Link | Kind::Text),
        };
        claim.places(&phrase(name)).into_iter().find(is_given)
    })?;
    Some(claim.loose(words, Some(fact), "`like` also finds other names", "give the name without `like`"))
}

/// `or` where the sentence gives no choice. Two ways to be in order, and approved wordings, are none.
fn alternative(claim: &Claim, fact: &Fact) -> Option<Finding> {
    let has_wordings =
        claim.reading.steps.iter().any(|cited| {
            matches!(cited.step, Step::Note(Some(_))) && cited.author == sayso_core::script::Author::Glossary
        });
    let is_loose =
        matches!(fact.core(), Check::Or(..)) && !is_positional(fact) && !has_wordings && !claim.says("alternative");
    is_loose.then(|| {
        claim.loose(clause(claim, fact), Some(fact), "`or` lets something else pass too", "expect only what it says")
    })
}

/// An order that allows ties, where each must differ from its neighbour.
fn lenient_order(claim: &Claim, fact: &Fact) -> Option<Finding> {
    let Check::Sorted(_, Order::Ascending | Order::Descending) = fact.check else { return None };
    let segment =
        claim.segments.iter().find(|segment| claim.find_cue("neighbour", segment.tokens.clone()).is_some())?;
    let words = claim
        .find_cue("neighbour", segment.tokens.clone())
        .filter(|_| !claim.denies(segment) && !claim.says("alternative"))?;
    Some(claim.loose(words, Some(fact), "the check allows equal values", "say `strictly`"))
}

fn is_positional(fact: &Fact) -> bool {
    use Relation::*;
    fact.all_parts()
        .any(|part| matches!(part, Part::Set(Set::Nth(..) | Set::Related(_, Above | Below | LeftOf | RightOf, _))))
}

fn is_ordered(fact: &Fact) -> bool {
    is_positional(fact)
        || matches!(
            fact.core(),
            Check::Sorted(..) | Check::Compare(Value::Each(..), Comparison::Equal | Comparison::Unequal, _)
        )
}

/// A word at this token that demands a certain sort of check, if the sentence has none.
fn unmet(claim: &Claim, at: usize) -> Option<Finding> {
    let any = |fits: &dyn Fn(&Fact) -> bool| claim.facts.iter().any(fits);
    let tokens = &claim.tokens;
    let gives_value = |words: &Range<usize>| {
        let is_value =
            |token: &Token| token.shape == Shape::Quoted || token.text.contains(char::is_numeric) || token.named;
        let rest = &tokens[words.end..];
        let is_limit =
            rest.windows(2).take(3).any(|pair| (pair[0].is("than") || pair[0].is("to")) && is_amount(&pair[1]));
        is_limit
            || rest.first().is_some_and(is_value)
                && !tokens[words.end - 1].is("step")
                && !tokens[words.end - 1].is("same")
    };
    let relation =
        |class| claim.cue(class, at).filter(|words| !gives_value(words) && !claim.is_within("no-relation", at));
    // The value that "the same title" points at may be written out.
    let repeats_value = |fact: &Fact| {
        fact.expected()
            .iter()
            .any(|words| claim.places(words).is_empty() && words.iter().any(|word| word.parse::<u32>().is_err()))
    };
    let compares = |fact: &Fact| fact.relates() && !matches!(fact.check, Check::Sorted(..));
    let has_arithmetic =
        |fact: &Fact| fact.all_parts().any(|part| matches!(part, Part::Value(Value::Sum(_) | Value::Arithmetic(..))));
    let is_universal = |fact: &Fact| {
        fact.only_denies()
            || fact.all_parts().any(|part| {
                matches!(part, Part::Check(Check::Quantified(Quantifier::All, ..)) | Part::Value(Value::Each(..)))
            })
    };
    let has_state = |fact: &Fact| {
        fact.has_kind(&[Kind::Highlight, Kind::Css])
            || fact.parts().iter().any(|part| matches!(part, Part::Check(Check::Is(..))))
    };
    let clause = claim.segments.iter().find(|segment| segment.tokens.contains(&at))?.clause;
    let in_clause = |fact: &Fact| {
        let is_answered =
            |fact| claim.segments.iter().any(|segment| segment.clause == clause && claim.answers(fact, segment));
        is_answered(fact) || !claim.segments.iter().any(|segment| claim.answers(fact, segment))
    };

    let (words, flaw, help) = if let Some(words) = claim.cue("order", at).filter(|_| !any(&is_ordered)) {
        (
            words,
            "no check looks at the order",
            "compare the list with `=`, or check that it is `ascending` or `descending`",
        )
    } else if let Some(words) = relation("arithmetic")
        .filter(|_| !any(&has_arithmetic) && !tokens[at..].iter().any(|token| token.text.contains(char::is_numeric)))
    {
        (words, "no check does that arithmetic", "compare with the result, using `sum of`, `+`, `-` or `*`")
    } else if let Some(words) =
        relation("same").filter(|_| !any(&compares) && !any(&repeats_value) && !any(&is_ordered_list))
    {
        (words, "no check compares two values", "note the first with `let`, and compare with it")
    } else if let Some(words) = relation("difference")
        .filter(|_| !any(&|fact| fact.relates() || is_bound(&Part::Check(fact.core())) && number_is_telling(fact)))
    {
        (words, "no check compares two values", "note the first with `let`, and compare with it")
    } else if let Some(words) = position(claim, at).filter(|_| !any(&|fact| in_clause(fact) && is_ordered(fact))) {
        (words, "no check looks at that position", "say which one, as in `first row`")
    } else if let Some(words) = universal(claim, at).filter(|_| !any(&|fact| in_clause(fact) && is_universal(fact))) {
        (words, "no check looks at them all", "use `all SET: CHECK`")
    } else if let Some(words) = claim
        .cue("exclusive", at)
        .filter(|_| !any(&|fact| in_clause(fact) && (fact.is_exhaustive() || is_universal(fact) || has_state(fact))))
    {
        (words, "no check would fail if there were others", "compare the whole list, or its count")
    } else if let Some(words) = claim.cue("state", at).filter(|_| !any(&has_state)) {
        (words, "no check looks at that state", "use `SET is STATE`")
    } else {
        return None;
    };
    Some(claim.loose(words, None, flaw, help))
}

fn is_ordered_list(fact: &Fact) -> bool {
    matches!(fact.core(), Check::Compare(_, _, Value::List(_)))
}

/// Whether the fact's limit says more than that there is something.
fn number_is_telling(fact: &Fact) -> bool {
    !matches!(fact.core(), Check::Compare(_, _, limit) if number(Part::Value(limit)).is_some_and(|limit| limit <= Decimal::ONE))
}

/// "The first row", "the top one", "Dune comes first".
fn position(claim: &Claim, at: usize) -> Option<Range<usize>> {
    let words = claim.cue("position", at).or_else(|| claim.cue("end-of-list", at))?;
    let is_record = |at: usize| {
        claim.noun(at).is_some_and(|(kinds, _)| kinds == ROWS)
            || claim.tokens[at].is("one")
            || claim.tokens[at].is_in("category")
    };
    let is_last =
        !claim.segments.iter().any(|segment| segment.tokens.contains(&at) && segment.tokens.contains(&words.end));
    let is_placed = at > 0 && (claim.tokens[at - 1].named || claim.is_within("placing", at - 1));
    let is_position = if is_last { is_placed } else { is_record(words.end) && !claim.tokens[words.end].is("page") };
    (words.len() > 1 || is_position).then_some(words)
}

/// "All", "each" and "every", where they are said of the members of a list.
fn universal(claim: &Claim, at: usize) -> Option<Range<usize>> {
    let is_counted = claim.tokens.get(at + 1).is_some_and(is_amount);
    let is_about_list =
        claim.facts.iter().any(|fact| fact.has_kind(ROWS)) || !claim.facts.iter().any(|fact| fact.has_kind(FIELDS));
    claim.cue("universal", at).filter(|_| !is_counted && is_about_list && !claim.is_within("not-universal", at))
}
