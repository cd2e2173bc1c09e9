//! Works out what a [`Value`] comes to.

use rust_decimal::Decimal;
use sayso_core::step::{Kind, Operator, Ordinal, Set, Side, Unit, Value};
use sayso_core::words::{stem, tokens};

use crate::amount::{self, Amount, Found};
use crate::check::Truth;
use crate::datum::Datum;
use crate::find::Purpose;
use crate::oracle::{Oracle, Trouble, excerpt};
use crate::perceive::{Thing, tag};

type Outcome = Result<Datum, Trouble>;

fn unsure<T>(why: impl Into<String>) -> Result<T, Trouble> {
    Err(Trouble::Unsure(why.into()))
}

impl Oracle<'_> {
    pub fn value(&self, value: &Value) -> Outcome {
        let view = self.view;
        match value {
            Value::Text(text) => Ok(Datum::Text(text.clone())),
            Value::Number(number) => Ok(Datum::Amount(Amount::new(Unit::Number, *number))),
            Value::Noted(name) => self.noted(name),
            Value::Password(_) => unsure("a password can only be typed"),
            Value::OneTimeCode(_) => unsure("a one-time code can only be typed"),
            Value::Clipboard => self
                .memory
                .clipboard
                .clone()
                .map_or_else(|| unsure("the clipboard cannot be read"), |text| Ok(Datum::Text(text))),
            Value::Joined(items) => {
                let piece = |item| {
                    self.value(item)?.as_text().map_or_else(|| unsure(format!("`{item}` is not one piece of text")), Ok)
                };
                items.iter().map(piece).collect::<Result<_, _>>().map(Datum::Text)
            }
            Value::List(items) => items.iter().map(|item| self.value(item)).collect::<Result<_, _>>().map(Datum::List),
            Value::Content(set) => self.read(set, |thing| self.content(thing)),
            Value::NameOf(set) => self.read(set, |thing| Ok(Datum::Text(self.name_of(thing)))),
            Value::AddressOf(set) => self.read(set, |thing| match view.node(thing.node).attributes.get("href") {
                _ if thing == view.page() => Ok(Datum::Text(view.snapshot().url.clone())),
                Some(address) => Ok(Datum::Text(address.clone())),
                None => unsure(format!("{} has no address", self.describe(thing))),
            }),
            Value::Labelled(label, set) => self.labelled(label, set),
            Value::Described(label, set) => self.described(label, set),
            Value::Unique(sort) => self.unique(sort).map(Datum::Text),
            Value::Today => Ok(Datum::Amount(Amount::new(Unit::Date, self.memory.today * amount::DAY))),
            Value::Count(set) => self.count(set),
            Value::Amount { which, unit, cue, source } => {
                self.amount_in(self.value(source)?, *unit, *which, cue.as_ref())
            }
            Value::Sum(list) => {
                let mut amounts = self.items(list)?.into_iter().map(|item| self.as_amount(&item, None));
                let first = amounts
                    .next()
                    .unwrap_or_else(|| unsure(format!("`{list}` is empty, so there is nothing to add up")))?;
                amounts.try_fold(first, |sum, next| calculate(&sum, Operator::Add, &next?)).map(Datum::Amount)
            }
            Value::Reverse(list) => Ok(Datum::List(self.items(list)?.into_iter().rev().collect())),
            Value::Absolute(inner) => {
                let amount = self.as_amount(&self.value(inner)?, None)?;
                Ok(Datum::Amount(Amount { size: amount.size.abs(), ..amount }))
            }
            Value::Each(inner, set) => {
                let members = self.members(set, Purpose::Survey)?.into_iter();
                members.map(|thing| self.about(thing).value(inner)).collect::<Result<_, _>>().map(Datum::List)
            }
            Value::Arithmetic(left, operator, right) => {
                self.arithmetic(self.value(left)?, *operator, self.value(right)?)
            }
            Value::Before(inner) | Value::At(inner, _) if **inner == Value::Clipboard => {
                unsure("what the clipboard held earlier is not kept; note it with `let`")
            }
            Value::Before(inner) => {
                let mut sightings = self.memory.history.iter().rev().filter(|earlier| earlier.is_same_page(view));
                let found = sightings.find_map(|earlier| self.looking_at(earlier).value(inner).ok());
                found
                    .map_or_else(|| unsure(format!("`{inner}` was not seen on this page before the latest action")), Ok)
            }
            Value::At(inner, mark) => match self.memory.marks.get(mark) {
                Some(earlier) => self
                    .looking_at(earlier)
                    .value(inner)
                    .or_else(|trouble| unsure(format!("at @{mark}, {}", trouble.message()))),
                None => unsure(format!("@{mark} has not been marked")),
            },
        }
    }

    pub(crate) fn noted(&self, name: &str) -> Outcome {
        self.memory.noted.get(name).cloned().map_or_else(|| unsure(format!("@{name} has not been noted")), Ok)
    }

    fn content(&self, thing: Thing) -> Outcome {
        let node = self.view.node(thing.node);
        if node.tag == tag::DOWNLOAD && !node.has(":value") {
            return unsure(format!("the download {} is not text that can be read", self.describe(thing)));
        }
        Ok(Datum::Text(self.view.content(thing)))
    }

    pub(crate) fn name_of(&self, thing: Thing) -> String {
        let view = self.view;
        match view.record_around(thing) {
            _ if thing == view.page() => view.snapshot().title.clone(),
            Some((_, record)) if record == thing => view.title_of(thing),
            _ => view.name(thing.node),
        }
    }

    /// Reads each member. The pieces of one region, such as two bars that make up the header, are read as one.
    fn read(&self, set: &Set, read: impl Fn(Thing) -> Outcome) -> Outcome {
        let answers = self.some_members(set)?.into_iter().map(read).collect::<Result<Vec<_>, _>>()?;
        if matches!(set, Set::Kind(Kind::Header | Kind::Footer | Kind::Sidebar | Kind::Main | Kind::Navigation, None)) {
            return Ok(Datum::Text(answers.iter().filter_map(Datum::as_text).collect::<Vec<_>>().join("\n")));
        }
        Datum::either(answers).ok_or_else(|| self.why_missing(set))
    }

    /// Nothing is counted as zero only where it is sure that nothing is there.
    fn count(&self, set: &Set) -> Outcome {
        let members = self.members(set, Purpose::Survey)?;
        match set.head() {
            Some((kind, _)) if members.is_empty() && crate::missing::is_elusive(kind) && kind != Kind::Css => {
                Err(self.why_missing(set))
            }
            _ => Ok(Datum::Amount(Amount::new(Unit::Number, members.len()))),
        }
    }

    fn amount_in(&self, source: Datum, unit: Unit, which: Option<Ordinal>, cue: Option<&(Side, String)>) -> Outcome {
        let mut answers = Vec::new();
        for datum in source.clone().alternatives() {
            if let Datum::List(items) = datum {
                return items
                    .into_iter()
                    .map(|item| self.amount_in(item, unit, which, cue))
                    .collect::<Result<_, _>>()
                    .map(Datum::List);
            }
            let text = datum.as_text().unwrap_or_default();
            let mut found = amount::of_unit(&text, unit, self.lang());
            if let Some((side, cue)) = cue {
                found.retain(|found| is_cued(&text, found, *side, cue));
            }
            let found = plainest(found, unit, which.is_none());
            let picked = match which {
                None => &found[..],
                Some(Ordinal::Nth(number)) => found.get(number.saturating_sub(1)..number).unwrap_or_default(),
                Some(Ordinal::Any) => found
                    .get((self.draw() % found.len().max(1) as u64) as usize..)
                    .map_or(&[][..], |rest| &rest[..rest.len().min(1)]),
                Some(Ordinal::Last) => &found[found.len().saturating_sub(1)..],
            };
            answers.extend(picked.iter().map(|amount| {
                Datum::Amount(if unit == Unit::Number { Amount::new(unit, amount.size) } else { amount.clone() })
            }));
        }
        Datum::either(answers).ok_or_else(|| {
            let place = cue.map(|(side, cue)| format!(" {side} {}", excerpt(cue))).unwrap_or_default();
            let message = format!("there is no {unit}{place} in {source}");
            if cue.is_some_and(|(_, cue)| !self.memory.spec_names(cue)) {
                Trouble::Unsure(message)
            } else {
                Trouble::Missing(message)
            }
        })
    }

    pub(crate) fn items(&self, list: &Value) -> Result<Vec<Datum>, Trouble> {
        match self.value(list)? {
            Datum::List(items) => Ok(items),
            _ => unsure(format!("`{list}` is not a list; `each` makes one")),
        }
    }

    /// The amounts that a datum could be read as, given the unit of what it goes with.
    pub(crate) fn amounts(&self, datum: &Datum, unit: Option<Unit>) -> Vec<Amount> {
        match datum {
            Datum::Amount(amount) => vec![amount.clone()],
            Datum::Either(answers) => answers.iter().flat_map(|answer| self.amounts(answer, unit)).collect(),
            Datum::List(_) => Vec::new(),
            Datum::Text(text) => amount::whole(text, self.lang()).map(|amount| vec![amount]).unwrap_or_else(|| {
                let units = unit.map_or(vec![Unit::Money, Unit::Duration, Unit::Number], |unit| vec![unit]);
                let mut readings =
                    units.into_iter().map(|unit| plainest(amount::of_unit(text, unit, self.lang()), unit, true));
                readings.find(|amounts| !amounts.is_empty()).unwrap_or_default()
            }),
        }
    }

    pub fn as_amount(&self, datum: &Datum, unit: Option<Unit>) -> Result<Amount, Trouble> {
        let mut amounts = self.amounts(datum, unit);
        amounts.dedup();
        match &amounts[..] {
            [one] => Ok(one.clone()),
            [] => Err(Trouble::Missing(format!("{datum} is not an amount"))),
            _ => unsure(format!("{datum} has several amounts; say which, as in `first money in …`")),
        }
    }

    fn arithmetic(&self, left: Datum, operator: Operator, right: Datum) -> Outcome {
        let Datum::List(mut items) = left else {
            return calculate(&self.as_amount(&left, None)?, operator, &self.as_amount(&right, None)?)
                .map(Datum::Amount);
        };
        let others = if let Datum::List(others) = right { others } else { vec![right] };
        for other in others {
            let position = items.iter().position(|item| self.equal(item, &other) == Truth::True);
            match (operator, position) {
                (Operator::Add, _) => items.push(other),
                (Operator::Subtract, Some(position)) => drop(items.remove(position)),
                (Operator::Subtract, None) => {
                    return unsure(format!("{other} cannot be taken from {}, which lacks it", Datum::List(items)));
                }
                _ => return unsure("a list can only be added to or taken from"),
            }
        }
        Ok(Datum::List(items))
    }
}

/// A figure inside a word counts only when there is no other, and so does money when a mere number is wanted.
fn plainest(found: Vec<Found>, unit: Unit, prefer_unit: bool) -> Vec<Amount> {
    let oddness = |found: &Found| (found.in_word, prefer_unit && found.amount.unit != unit);
    let least = found.iter().map(oddness).min();
    found.into_iter().filter(|found| Some(oddness(found)) == least).map(|found| found.amount).collect()
}

fn is_cued(text: &str, found: &Found, side: Side, cue: &str) -> bool {
    let stems = |text: &str| tokens(text).iter().map(|word| stem(word)).collect::<Vec<_>>();
    let cue = stems(cue);
    let nearby = |range: std::ops::Range<usize>| {
        let on_boundary = |offset: usize| {
            (0..=offset.min(text.len())).rev().find(|offset| text.is_char_boundary(*offset)).unwrap_or(0)
        };
        stems(&text[on_boundary(range.start)..on_boundary(range.end)])
    };
    let reach = cue.iter().map(String::len).sum::<usize>() + 80;
    side != Side::After && nearby(found.span.end..found.span.end + reach).starts_with(&cue)
        || side != Side::Before && nearby(found.span.start.saturating_sub(reach)..found.span.start).ends_with(&cue)
}

fn calculate(left: &Amount, operator: Operator, right: &Amount) -> Result<Amount, Trouble> {
    use Unit::*;
    let share = |amount: &Amount| if amount.unit == Percent { amount.size / Decimal::ONE_HUNDRED } else { amount.size };
    let mixes_currencies = left.unit == Money && right.unit == Money && left.currency != right.currency;
    let result = match (left.unit, operator, right.unit) {
        _ if mixes_currencies => None,
        (Date, Operator::Subtract, Date) => Some((Duration, left.size.checked_sub(right.size))),
        (_, Operator::Add | Operator::Subtract, _)
            if left.unit == right.unit && left.unit != Date
                || matches!(
                    (left.unit, right.unit),
                    (Date, Duration) | (Money | Percent, Number) | (Number, Money)
                ) =>
        {
            let size = if operator == Operator::Add {
                left.size.checked_add(right.size)
            } else {
                left.size.checked_sub(right.size)
            };
            Some((if left.unit == Number { right.unit } else { left.unit }, size))
        }
        (Number | Money | Duration, Operator::Multiply, Number | Percent) => {
            Some((left.unit, left.size.checked_mul(share(right))))
        }
        (Number | Percent, Operator::Multiply, Number | Money | Duration) => {
            Some((right.unit, share(left).checked_mul(right.size)))
        }
        (Number | Money | Duration | Percent, Operator::Divide, Number) => {
            Some((left.unit, left.size.checked_div(right.size)))
        }
        (Money, Operator::Divide, Money) | (Duration, Operator::Divide, Duration) => {
            Some((Number, left.size.checked_div(right.size)))
        }
        _ => None,
    };
    match result {
        Some((unit, Some(size))) => {
            let currency = [left, right]
                .into_iter()
                .find(|amount| unit == Money && amount.unit == Money)
                .map(|amount| amount.currency.clone());
            Ok(Amount { unit, size, currency: currency.unwrap_or_default() })
        }
        _ => unsure(format!("{left} {operator} {right} cannot be worked out")),
    }
}
