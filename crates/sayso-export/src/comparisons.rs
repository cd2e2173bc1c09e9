//! Turns a comparison into claims. The expected side is always the step's own value, and never what the page showed.

use sayso_core::step::{Comparison, Filter, Kind, Set, Unit, Value};
use sayso_core::words::tokens;
use sayso_oracle::Datum;

use crate::claim::Claim;
use crate::js::{Js, call, word};
use crate::locator::{Hop, Locator, Phrase, Words};
use crate::matching::fits;
use crate::scene::{Bound, Scene, untold};
use crate::sets::Need;
use crate::values::Term;

fn unit_of(datum: &Datum) -> Option<Unit> {
    match datum {
        Datum::Amount(amount) => Some(amount.unit),
        Datum::List(items) => items.iter().find_map(unit_of),
        _ => None,
    }
}

impl Scene<'_> {
    pub fn comparison(
        &self,
        subject: &Value,
        comparison: Comparison,
        expected: &Value,
        is_negated: bool,
    ) -> Bound<Vec<Claim>> {
        use Comparison::*;
        if comparison == Unequal {
            return self.comparison(subject, Equal, expected, !is_negated);
        }
        if let (Contains, Value::List(parts), false) = (comparison, expected, is_negated) {
            let claims = parts.iter().map(|part| self.comparison(subject, Contains, part, false));
            return Ok(claims.collect::<Bound<Vec<_>>>()?.concat());
        }
        if comparison == Says && is_negated {
            return Err("there is no list of all the ways in which a page could say this".into());
        }
        let is_in_browser = self.first().view.snapshot().dialog.is_some();
        let claim = match subject {
            Value::Count(set) if comparison == Equal && !matches!(set.head(), Some((Kind::BrowserTab, _))) => {
                let count = self.numeric(self.term(expected)?, Some(Unit::Number))?;
                Claim::on(&self.locate(set, Need::All)?.shown(), "toHaveCount", [count.js])
            }
            Value::Content(set)
                if !is_in_browser && let Some(claim) = self.searched(set, comparison, expected, is_negated)? =>
            {
                return Ok(vec![claim]);
            }
            _ => self.compared(self.term(subject)?, comparison, expected, is_negated)?,
        };
        Ok(vec![claim.negated_if(is_negated)])
    }

    /// For words that may be in any of several elements, or that must be written and not merely typed in a field.
    fn searched(&self, set: &Set, comparison: Comparison, expected: &Value, is_negated: bool) -> Bound<Option<Claim>> {
        use Comparison::*;
        let case = self.first();
        let is_message = matches!(set.head(), Some((Kind::Message | Kind::Error, _))) && !matches!(set, Set::Nth(..));
        if is_message && matches!(comparison, Contains | Says | Equal) && !is_negated {
            let filter = if comparison == Says { Filter::Saying } else { Filter::Containing };
            let mut found = self.locate(&set.clone().filtered(filter(expected.clone())), Need::Presence)?;
            if let (Equal, Some(last @ Hop::Containing(_))) = (comparison, found.hops.last_mut()) {
                *last = Hop::Containing(Words::Is(self.phrase(expected)?));
            }
            return self.presence_of(&found).map(Some);
        }
        if !matches!(comparison, Contains | Says) || self.is_amount(expected)? {
            return Ok(None);
        }
        let scope = self.locate(set, Need::Subject)?.unfiltered();
        let nodes = case.matches(&scope);
        let is_own = |node: &usize| case.view.content(case.view.thing(*node)) == case.filled(*node);
        if comparison == Says {
            let shown = nodes.iter().map(|node| case.text(*node)).collect::<Vec<_>>().join("\n");
            let saying = scope.element().then([Hop::Containing(self.saying(&shown, expected)?)]);
            return if nodes.len() > 1 { self.presence_of(&saying).map(Some) } else { Ok(None) };
        }
        let is_spread =
            nodes.len() > 1 && self.picked(set)?[0].len() == 1 || matches!(set, Set::Kind(_, None)) && nodes.len() > 1;
        let is_region = !matches!(set.head(), Some((Kind::Row | Kind::Field | Kind::Cell | Kind::Heading, _)) | None);
        if !(is_spread || is_region || !nodes.iter().all(is_own)) {
            return Ok(None);
        }
        let words = Hop::Text(self.phrase(expected)?);
        match is_negated {
            true if nodes.iter().all(is_own) => Ok(None),
            true => Ok(Some(Claim::on(&scope.then([words]), "toHaveCount", [word(0)]))),
            false => {
                let wanted = Words::Within(self.phrase(expected)?);
                let inner = nodes
                    .iter()
                    .flat_map(|node| case.view.thing(*node).nodes())
                    .rfind(|node| fits(case.text(*node), &wanted));
                let scope = inner.and_then(|inner| self.entered(&scope, inner)).unwrap_or(scope);
                self.presence_of(&scope.then([words])).map(Some)
            }
        }
    }

    /// Whether a value is looked for as an amount, and not as its words.
    fn is_amount(&self, value: &Value) -> Bound<bool> {
        Ok(match self.oracle().value(value).map_err(untold)? {
            Datum::Amount(amount) => amount.unit != Unit::Number || amount.size.scale() > 0,
            Datum::Text(words) => {
                self.oracle().whole_amount(&words).is_some_and(|amount| amount.unit == Unit::Duration)
            }
            _ => false,
        })
    }

    fn compared(&self, own: Term, comparison: Comparison, expected: &Value, is_negated: bool) -> Bound<Claim> {
        use Comparison::*;
        let other = self.term(expected)?;
        let shown = own.datum.as_text().unwrap_or_default();
        let on_text = |matcher, argument: Js| match &own.source {
            Some(source) => Claim::on(source, matcher, [argument]),
            None => Claim::of(own.js.clone(), matcher, [argument]),
        };
        let is_text = matches!(own.datum, Datum::Text(_));
        let words = |wrap: fn(Phrase) -> Words| Bound::Ok(on_text("toShow", wrap(self.phrase(expected)?).js()));
        match (comparison, &own.datum, &other.datum) {
            (Equal | SameItems | Contains, Datum::List(_), _) => self.lists(own, comparison, other, is_negated),
            (Equal, Datum::Text(_), Datum::Text(wanted)) if self.is_by_words(&shown, wanted, is_negated) => {
                let is_value = |source: &&Locator| matches!(self.first().matches(source)[..], [node] if ["input", "textarea"].contains(&self.first().view.node(node).tag.as_str()) && self.first().view.node(node).attribute(":value") == wanted);
                Ok(match own.source.as_ref().filter(is_value).filter(|_| !is_negated) {
                    Some(field) => Claim::on(&field.shown(), "toHaveValue", [other.js]),
                    None => on_text("toRead", other.js),
                })
            }
            (Contains, ..)
                if is_text && (self.is_amount(expected)? || !is_negated && self.is_spelt_otherwise(&shown, &other)) =>
            {
                let wanted = self.numeric(other, None)?;
                let Datum::Amount(like) = &wanted.datum else { return Err("a text cannot contain a list".into()) };
                let arguments = [own.js.clone()].into_iter().chain(self.figure(&shown, like, None)?);
                Ok(Claim::of(call("amounts", arguments), "toContain", [wanted.js]))
            }
            (Contains, ..) if is_text => words(Words::Within),
            (StartsWith, ..) if is_text => words(Words::StartsWith),
            (EndsWith, ..) if is_text => words(Words::EndsWith),
            (Says, ..) if is_text => Ok(on_text("toShow", self.saying(&shown, expected)?.js())),
            (HasLetters, ..) if is_text => {
                let letters = match self.phrase(expected)?.js {
                    Js::Text(letters) => Js::Text(letters.to_lowercase()),
                    noted => noted.method("toLowerCase", []),
                };
                Ok(Claim::of(own.js.method("toLowerCase", []), "toContain", [letters]))
            }
            (Equal | Less | AtMost | Greater | AtLeast, ..) => self.sizes(own, comparison, other, expected),
            _ => Err(format!("`{comparison}` has no equivalent for these values")),
        }
    }

    /// Whether two texts are compared as words, and not as amounts.
    fn is_by_words(&self, shown: &str, wanted: &str, is_negated: bool) -> bool {
        let amount = self.oracle().whole_amount(wanted);
        amount.as_ref().is_none_or(|amount| amount.unit == Unit::Date)
            || tokens(shown) == tokens(wanted) && !is_negated && self.cases.len() == 1
    }

    fn is_spelt_otherwise(&self, shown: &str, wanted: &Term) -> bool {
        let words = wanted.datum.as_text().unwrap_or_default();
        self.cases.len() == 1
            && self.oracle().whole_amount(&words).is_some()
            && !fits(shown, &Words::Within(Phrase::of(&words)))
    }

    fn sizes(&self, own: Term, comparison: Comparison, other: Term, expected: &Value) -> Bound<Claim> {
        let typed = |term: &Term| {
            unit_of(&term.datum).or_else(|| Some(self.oracle().whole_amount(&term.datum.as_text()?)?.unit))
        };
        let unit = typed(&other).or(typed(&own));
        let (own, other) = (self.numeric(own, unit)?, self.numeric(other, unit)?);
        let is_whole = |term: &Term| matches!(&term.datum, Datum::Amount(amount) if amount.size.scale() == 0 && amount.unit != Unit::Money);
        let is_literal = matches!(expected, Value::Text(_) | Value::Number(_));
        let is_shared = other.js.all().iter().any(|part| matches!(part, Js::Binary(_, "/", _)));
        let (matcher, digits) = match comparison {
            Comparison::Less => ("toBeLessThan", None),
            Comparison::AtMost => ("toBeLessThanOrEqual", None),
            Comparison::Greater => ("toBeGreaterThan", None),
            Comparison::AtLeast => ("toBeGreaterThanOrEqual", None),
            _ if is_literal || is_whole(&own) && is_whole(&other) => ("toBe", None),
            // A share of money may be off by half a cent, and two digits would allow only less than that.
            _ if [&own, &other].iter().any(|term| unit_of(&term.datum) == Some(Unit::Money)) => {
                ("toBeCloseTo", is_shared.then(|| word("1.9999")))
            }
            _ => ("toBeCloseTo", Some(word(9))),
        };
        Ok(Claim::of(own.js, matcher, [other.js].into_iter().chain(digits)))
    }

    fn lists(&self, own: Term, comparison: Comparison, other: Term, is_negated: bool) -> Bound<Claim> {
        let items = |term: &Term| match &term.datum {
            Datum::List(items) => items.clone(),
            one => vec![one.clone()],
        };
        let unit = unit_of(&other.datum).or(unit_of(&own.datum));
        let is_verbatim = !is_negated && items(&other).iter().all(|item| items(&own).contains(item));
        let is_typed = |item: &Datum| item.as_text().is_some_and(|text| self.oracle().whole_amount(&text).is_some());
        let comparable = |term: Term| match unit {
            None if is_verbatim => Ok(term),
            None if !items(&term).iter().all(is_typed) => {
                term.mapped(|item| Ok(Term::new(call("plain", [item.js]), item.datum)))
            }
            _ => self.numeric(term, unit),
        };
        let is_list = matches!(other.datum, Datum::List(_));
        let (own, other) = (comparable(own)?.js, comparable(other)?.js);
        Ok(match comparison {
            Comparison::Contains if is_list => {
                Claim::of(own, "toEqual", [word("expect").method("arrayContaining", [other])])
            }
            Comparison::Contains => Claim::of(own, "toContain", [other]),
            Comparison::SameItems => Claim::of(call("sorted", [own]), "toEqual", [call("sorted", [other])]),
            _ => Claim::of(own, "toEqual", [other]),
        })
    }
}
