//! Compares data. Texts are compared by their words and amounts by their size; a near miss is neither equal nor not.

use std::cmp::Ordering;

use rust_decimal::Decimal;
use sayso_core::step::{Comparison, Order, Unit};
use sayso_core::words::{find_phrase, tokens};

use crate::amount::{self, Amount, DAY};
use crate::check::Truth;
use crate::datum::Datum;
use crate::naming::{is_near, telling};
use crate::oracle::Oracle;
use crate::paraphrase::{mentions, says, says_of_its_subject};

/// How two amounts compare; nothing if they are not of a kind.
fn order(left: &Amount, right: &Amount) -> Option<Ordering> {
    let is_plain =
        |one: &Amount, other: &Amount| one.unit == Unit::Number && matches!(other.unit, Unit::Money | Unit::Percent);
    if !(left.unit == right.unit && left.currency == right.currency || is_plain(left, right) || is_plain(right, left)) {
        return None;
    }
    // 0.25 may be meant as 25%, or as a quarter of one.
    let is_share = |one: &Amount, other: &Amount| {
        (one.unit, other.unit) == (Unit::Number, Unit::Percent)
            && !one.size.is_zero()
            && one.size.checked_mul(Decimal::ONE_HUNDRED).is_some_and(|share| share.round() == other.size.round())
            && one.size != other.size
    };
    if is_share(left, right) || is_share(right, left) {
        return None;
    }
    let day = Decimal::from(DAY);
    let (a, b) = (left.size, right.size);
    Some(match left.unit {
        // A day with no time stands for the whole day.
        Unit::Date if (a % day).is_zero() || (b % day).is_zero() => (a / day).floor().cmp(&(b / day).floor()),
        // A share of money can come to a fraction of a cent, which the app must round one way or the other.
        Unit::Money if a.scale().min(b.scale()) <= 2 && a.checked_sub(b)?.abs() <= Decimal::new(5, 3) => {
            Ordering::Equal
        }
        _ => a.cmp(&b),
    })
}

impl Oracle<'_> {
    pub fn compare(&self, subject: &Datum, comparison: Comparison, expected: &Datum) -> Truth {
        if let Datum::Either(subjects) = subject {
            return Truth::agreed(subjects.iter().map(|subject| self.compare(subject, comparison, expected)));
        }
        if let Datum::Either(answers) = expected {
            return Truth::agreed(answers.iter().map(|expected| self.compare(subject, comparison, expected)));
        }
        match (subject, comparison, expected) {
            (_, Comparison::Equal, _) => self.equal(subject, expected),
            (_, Comparison::Unequal, _) => self.equal(subject, expected).negated(),
            (_, Comparison::Less, _) => self.ordered(subject, expected, Ordering::is_lt),
            (_, Comparison::AtMost, _) => self.ordered(subject, expected, Ordering::is_le),
            (_, Comparison::Greater, _) => self.ordered(subject, expected, Ordering::is_gt),
            (_, Comparison::AtLeast, _) => self.ordered(subject, expected, Ordering::is_ge),
            (Datum::List(items), Comparison::SameItems, Datum::List(others)) => self.same_items(items, others),
            (_, Comparison::Contains, Datum::List(parts)) if !parts.is_empty() => {
                Truth::all(parts.iter().map(|part| self.compare(subject, comparison, part)))
            }
            (Datum::List(items), Comparison::Contains, _) => {
                Truth::any(items.iter().map(|item| self.equal(item, expected)))
            }
            _ => match (subject.as_text(), expected.as_text()) {
                (Some(text), Some(part)) if !part.trim().is_empty() => {
                    self.compare_text(&text, comparison, &part, expected)
                }
                _ => Truth::Unknown,
            },
        }
    }

    fn compare_text(&self, text: &str, comparison: Comparison, part: &str, expected: &Datum) -> Truth {
        let (words, phrase) = (tokens(text), tokens(part));
        match comparison {
            Comparison::Says => match says(text, part) {
                Truth::Unknown if says_of_its_subject(text, part, &self.subjects()) => Truth::True,
                truth => truth,
            },
            Comparison::HasLetters => text.to_lowercase().contains(&part.to_lowercase()).into(),
            Comparison::StartsWith => words.starts_with(&phrase).into(),
            Comparison::EndsWith => words.ends_with(&phrase).into(),
            Comparison::Contains => match self
                .typed(expected)
                .filter(|amount| amount.unit != Unit::Number || matches!(expected, Datum::Amount(_)))
            {
                // "2 hours" is not in "2 hours 45 minutes", though its words are.
                Some(wanted) => {
                    let found = amount::of_unit(text, wanted.unit, self.lang());
                    let is_there = found
                        .iter()
                        .any(|found| !found.in_word && order(&found.amount, &wanted) == Some(Ordering::Equal));
                    (is_there || wanted.unit != Unit::Duration && find_phrase(&words, &phrase).is_some()).into()
                }
                None if find_phrase(&words, &phrase).is_some() => mentions(text, &phrase),
                None => self.nearly(words.windows(phrase.len().max(1)).any(|window| is_near(window, &phrase)), &phrase),
            },
            _ => Truth::Unknown,
        }
    }

    /// The words for what the page is about.
    fn subjects(&self) -> Vec<String> {
        let headings = self.view.main_headings().into_iter().map(|heading| self.view.text(heading));
        headings.chain([self.tab_name()]).flat_map(telling).collect()
    }

    /// A near miss may be the spec's own slip, unless the scenario has seen the words spelt as the spec spells them.
    fn nearly(&self, is_near: bool, expected: &[String]) -> Truth {
        if is_near && !self.was_seen(expected) { Truth::Unknown } else { Truth::False }
    }

    /// The datum as an amount, if all of it is one.
    fn typed(&self, datum: &Datum) -> Option<Amount> {
        match datum {
            Datum::Amount(amount) => Some(amount.clone()),
            Datum::Text(text) => amount::whole(text, self.lang()),
            Datum::List(_) | Datum::Either(_) => None,
        }
    }

    pub(crate) fn equal(&self, subject: &Datum, expected: &Datum) -> Truth {
        match (subject, expected) {
            (Datum::Either(_), _) | (_, Datum::Either(_)) => self.compare(subject, Comparison::Equal, expected),
            (Datum::List(items), Datum::List(others)) if items.len() != others.len() => Truth::False,
            (Datum::List(items), Datum::List(others)) => {
                Truth::all(items.iter().zip(others).map(|(item, other)| self.equal(item, other)))
            }
            (Datum::List(_), _) | (_, Datum::List(_)) => Truth::Unknown,
            (Datum::Text(text), Datum::Text(other)) if tokens(text) == tokens(other) => Truth::True,
            (Datum::Text(text), Datum::Text(other)) => match (self.typed(subject), self.typed(expected)) {
                (Some(left), Some(right)) => (order(&left, &right) == Some(Ordering::Equal)).into(),
                (None, Some(right)) if right.unit != Unit::Number => self.ordered(subject, expected, Ordering::is_eq),
                _ => self.nearly(is_near(&tokens(text), &tokens(other)), &tokens(other)),
            },
            _ => self.ordered(subject, expected, Ordering::is_eq),
        }
    }

    /// Text that should hold an amount and holds none, such as "NaN", contradicts any comparison.
    fn ordered(&self, subject: &Datum, expected: &Datum, holds: fn(Ordering) -> bool) -> Truth {
        let unit = self.typed(expected).or(self.typed(subject)).map(|amount| amount.unit);
        let (lefts, rights) = (self.amounts(subject, unit), self.amounts(expected, unit));
        if lefts.is_empty() || rights.is_empty() {
            return if unit.is_some() { Truth::False } else { Truth::Unknown };
        }
        let pairs = lefts.iter().flat_map(|left| rights.iter().map(move |right| (left, right)));
        Truth::agreed(pairs.map(|(left, right)| match order(left, right) {
            Some(ordering) => holds(ordering).into(),
            None if left.unit == right.unit => Truth::False,
            None => Truth::Unknown,
        }))
    }

    fn same_items(&self, items: &[Datum], others: &[Datum]) -> Truth {
        let mut unmatched: Vec<&Datum> = items.iter().collect();
        let mut left_over = Vec::new();
        for other in others {
            match unmatched.iter().position(|item| *item == other || self.equal(item, other) == Truth::True) {
                Some(position) => drop(unmatched.remove(position)),
                None => left_over.push(other),
            }
        }
        let near_one = |other: &&Datum| Truth::any(unmatched.iter().map(|item| self.equal(item, other)));
        if items.len() == others.len() { Truth::all(left_over.iter().map(near_one)) } else { Truth::False }
    }

    /// One item is in no order. Amounts are ordered by size and other texts by the alphabet.
    pub(crate) fn sorted(&self, items: &[Datum], wanted: Order) -> Truth {
        let holds = match wanted {
            Order::Ascending => Ordering::is_le,
            Order::Descending => Ordering::is_ge,
            Order::StrictlyAscending => Ordering::is_lt,
            Order::StrictlyDescending => Ordering::is_gt,
        };
        let by_size = items.iter().all(|item| self.typed(item).is_some() || matches!(item, Datum::Either(_)));
        let in_order = |pair: &[Datum]| match (pair[0].as_text(), pair[1].as_text()) {
            (Some(a), Some(b)) if !by_size => alphabetical(&a, &b, holds),
            _ if by_size => self.ordered(&pair[0], &pair[1], holds),
            _ => Truth::Unknown,
        };
        if items.len() < 2 { Truth::Unknown } else { Truth::all(items.windows(2).map(in_order)) }
    }
}

/// Apps differ on where accents, signs and figures go, so a pair that differs first in one of those decides nothing.
pub fn alphabetical(one: &str, other: &str, holds: fn(Ordering) -> bool) -> Truth {
    let (one, other) = (one.to_lowercase(), other.to_lowercase());
    let is_plain = |letter: char| letter.is_ascii_lowercase() || letter == ' ';
    match one.chars().zip(other.chars()).find(|(a, b)| a != b) {
        Some((a, b)) if !(is_plain(a) && is_plain(b) || holds(a.cmp(&b))) => Truth::Unknown,
        _ => holds(one.cmp(&other)).into(),
    }
}
