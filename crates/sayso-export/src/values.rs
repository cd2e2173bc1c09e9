//! Turns a value into an expression. A [`Term`] knows whether it is text, a number or a list.

use sayso_core::step::{Decimal, Kind, Operator, Ordinal, Set, Side, Unit, Value};
use sayso_oracle::{Amount, Datum, wording_of};

use crate::js::{Js, Statement, arrow, call, page, text, word};
use crate::locator::{Locator, Phrase, Words};
use crate::scene::{Bound, Scene, untold};
use crate::sets::Need;

#[derive(Clone, Debug)]
pub struct Term {
    pub js: Js,
    /// What it came to in the run. An amount is a number in the code.
    pub datum: Datum,
    /// The one element that it is read off, if it is just that.
    pub source: Option<Locator>,
}

impl Term {
    pub fn new(js: Js, datum: Datum) -> Self {
        Self { js, datum, source: None }
    }

    pub fn read(locator: &Locator, shown: &str) -> Self {
        let source = locator.unfiltered().element();
        Self { js: call("read", [source.js()]).awaited(), datum: Datum::Text(shown.to_owned()), source: Some(source) }
    }

    pub fn type_name(&self) -> String {
        fn of(datum: &Datum) -> String {
            match datum {
                Datum::Amount(_) => "number".into(),
                Datum::List(items) => format!("{}[]", items.first().map_or("string".into(), of)),
                Datum::Text(_) | Datum::Either(_) => "string".into(),
            }
        }
        of(&self.datum)
    }

    /// The term that applies `change` to each item of this list.
    pub fn mapped(self, change: impl Fn(Self) -> Bound<Self>) -> Bound<Self> {
        let Datum::List(items) = &self.datum else { return change(self) };
        let codes: Vec<Js> = match &self.js {
            Js::Array(codes) if codes.len() == items.len() => codes.clone(),
            _ => vec![word("one"); items.len()],
        };
        let changed = codes.into_iter().zip(items).map(|(js, item)| change(Self::new(js, item.clone())));
        let (codes, data): (Vec<Js>, Vec<Datum>) =
            changed.collect::<Bound<Vec<Self>>>()?.into_iter().map(|term| (term.js, term.datum)).unzip();
        let js = match (&self.js, codes.first()) {
            (Js::Array(own), _) if own.len() == codes.len() => Js::Array(codes),
            (_, Some(first)) if codes.iter().any(|other| other != first) => {
                return Err("the items of the list are not all of one kind".into());
            }
            (Js::Prefix("await ", each), Some(first))
                if let Js::Call(callee, given) = &**each
                    && let [all, Js::Arrow(member, body)] = &given[..]
                    && **callee == word("each")
                    && body.waits() =>
            {
                let mut inner = first.clone();
                inner.replace(&word("one"), body);
                call("each", [all.clone(), arrow(member, inner)]).awaited()
            }
            (_, Some(first)) if *first != word("one") => self.js.method("map", [arrow("one", first.clone())]),
            _ => self.js,
        };
        Ok(Self::new(js, Datum::List(data)))
    }
}

fn number(size: Decimal) -> Js {
    word(size.normalize())
}

impl Scene<'_> {
    pub fn term(&self, value: &Value) -> Bound<Term> {
        let datum = || match self.oracle().value(value).map_err(untold)? {
            Datum::Either(_) => Err(format!("`{value}` may be any of several things on the page")),
            datum => Ok(datum),
        };
        let computed = |js: Js| Ok(Term::new(js, datum()?));
        match value {
            Value::Text(words) => computed(text(words)),
            Value::Number(size) => computed(number(*size)),
            Value::Noted(name) => {
                self.book.noted.borrow().get(name).cloned().ok_or_else(|| format!("@{name} could not be noted"))
            }
            Value::List(items) => {
                let items = items.iter().map(|item| self.term(item)).collect::<Bound<Vec<_>>>()?;
                let (codes, data) = items.into_iter().map(|item| (item.js, item.datum)).unzip();
                Ok(Term::new(Js::Array(codes), Datum::List(data)))
            }
            Value::Joined(items) => {
                let pieces = items.iter().map(|item| Ok(self.phrase(item)?.js)).collect::<Bound<Vec<_>>>()?;
                computed(pieces.into_iter().reduce(|all, next| all.binary("+", next)).unwrap_or(text("")))
            }
            Value::Content(set) => self.content(set),
            Value::NameOf(set) => self.name_of(set),
            Value::AddressOf(set) => match self.locate(set, Need::Subject)? {
                whole if whole == Locator::default() => computed(page().method("url", [])),
                link => computed(call("address", [link.js()]).awaited()),
            },
            Value::Labelled(label, set) | Value::Described(label, set) => self.labelled(value, label, set),
            Value::Count(Set::Kind(Kind::BrowserTab, None)) => {
                computed(page().method("context", []).method("pages", []).member("length"))
            }
            Value::Count(set) => computed(self.locate(set, Need::All)?.shown().js().method("count", []).awaited()),
            Value::Amount { which, unit, cue, source } => {
                let found = datum()?;
                let sample = if let Datum::List(items) = &found { items.first().cloned() } else { Some(found.clone()) };
                let Some(Datum::Amount(sample)) = sample else { return Err(format!("`{value}` is not one amount")) };
                let read = |term: Term| {
                    Ok(Term::new(self.amount_in(term, &sample, *unit, *which, cue.as_ref())?, found.clone()))
                };
                computed(self.term(source)?.mapped(read)?.js)
            }
            Value::Sum(list) => computed(call("sum", [self.numeric(self.term(list)?, None)?.js])),
            Value::Reverse(list) => {
                computed(Js::Array(vec![self.term(list)?.js.prefixed("...")]).method("reverse", []))
            }
            Value::Absolute(inner) => computed(word("Math").method("abs", [self.numeric(self.term(inner)?, None)?.js])),
            Value::Each(inner, set) => {
                let (member, inside) = self.among(set)?;
                let (all, one) = (self.locate(set, Need::All)?.shown(), inside.term(inner)?);
                let js = if one.js.waits() { one.js } else { word("Promise").method("resolve", [one.js]) };
                computed(call("each", [all.js(), arrow(member, js)]).awaited())
            }
            Value::Arithmetic(left, operator, right) => {
                computed(self.arithmetic(self.term(left)?, *operator, self.term(right)?)?)
            }
            Value::Before(inner) => {
                let (trail, view) = (self.book.trail, self.first().view);
                let is_sighting = |at: &usize| {
                    let moment = &trail[*at].moment;
                    let was_acted_on = self.book.trail[self.at]
                        .moment
                        .memory
                        .history
                        .iter()
                        .any(|seen| std::rc::Rc::ptr_eq(seen, &moment.view));
                    was_acted_on
                        && !trail[*at].deeds.is_empty()
                        && moment.view.is_same_page(view)
                        && moment.oracle().value(inner).is_ok()
                };
                self.earlier(inner, (0..self.at).rfind(is_sighting), "earlier")
            }
            Value::At(inner, mark) => self.earlier(inner, self.book.marks.borrow().get(mark).copied(), "marked"),
            Value::Unique(sort) => {
                let (letters, around) = (call("unique", []), |start: &str, js: Js| text(start).binary("+", js));
                computed(match sort.as_str() {
                    "name" => around("Z", letters),
                    "text" => around("Test ", letters),
                    "email" => letters.binary("+", text("@example.com")),
                    "url" => around("https://example.com/", letters),
                    // Any of these will do, and they are too few to be unique.
                    _ => text(datum()?.as_text().unwrap_or_default()),
                })
            }
            Value::Password(_) | Value::OneTimeCode(_) | Value::Today | Value::Clipboard => {
                Err(format!("`{value}` has no equivalent"))
            }
        }
    }

    /// A value as text.
    pub fn phrase(&self, value: &Value) -> Bound<Phrase> {
        let term = self.term(value)?;
        let js = match (&term.datum, value) {
            (Datum::Text(_), _) => term.js,
            (_, Value::Number(size)) => text(size.to_string()),
            (Datum::Amount(amount), _) if amount.unit == Unit::Number && amount.size.scale() == 0 => {
                call("String", [term.js])
            }
            _ => return Err(format!("`{value}` is not plain text")),
        };
        Ok(Phrase { js, text: term.datum.as_text().unwrap_or_default() })
    }

    /// The words by which `shown` says a paraphrase.
    pub fn saying(&self, shown: &str, paraphrase: &Value) -> Bound<Words> {
        let Value::Text(paraphrase) = paraphrase else { return Err("only a literal can be paraphrased".into()) };
        let in_a_line = shown.lines().find_map(|line| wording_of(line, paraphrase)).map(|words| (words, false));
        let found = in_a_line.or_else(|| Some((wording_of(&shown.replace('\n', ". "), paraphrase)?, true)));
        let (words, across_lines) = found.ok_or("the page does not say it in words that can be looked for")?;
        Ok(Words::Says { words, across_lines })
    }

    /// Has the value noted before an earlier step.
    fn earlier(&self, value: &Value, at: Option<usize>, name: &str) -> Bound<Term> {
        let at =
            at.filter(|_| self.first().members.is_empty()).ok_or(format!("it is not known when to note `{value}`"))?;
        let term = Scene::of_footprint(self.book, at).term(value)?;
        let variable = self.book.declare(name, &term.type_name());
        self.book.preludes.borrow_mut().push((at, Statement::Assign(variable.clone(), term.js)));
        Ok(Term::new(word(variable), term.datum))
    }

    /// The options that tell the helper's `amounts` what to look for in a text.
    pub fn figure(&self, shown: &str, like: &Amount, cue: Option<&(Side, String)>) -> Bound<Option<Js>> {
        let unit = match like.unit {
            Unit::Number => None,
            Unit::Money if shown.contains(&like.currency) => Some(like.currency.as_str()),
            Unit::Percent => Some("%"),
            Unit::Duration if !shown.contains(':') || shown.contains(": ") => Some("s"),
            _ => return Err(format!("the test could not read an amount like {like}")),
        };
        let cue = cue.map(|(side, words)| {
            let is_before = |_: &Side| {
                let source = Box::new(Value::Text(shown.to_owned()));
                let cue = Some((Side::Before, words.clone()));
                self.oracle().value(&Value::Amount { which: None, unit: like.unit, cue, source }).is_ok()
            };
            (
                if *side == Side::Before || *side == Side::Beside && is_before(side) { "before" } else { "after" },
                text(words),
            )
        });
        let has_comma = |english: Decimal| shown.contains(&english.abs().fract().to_string().replace("0.", ","));
        let is_comma =
            self.oracle().has_decimal_comma() || like.size.scale() > 0 && !shown.contains('.') && has_comma(like.size);
        let comma = (is_comma && like.unit != Unit::Duration).then(|| ("decimalComma", word(true)));
        let fields: Vec<_> = unit.map(|unit| ("unit", text(unit))).into_iter().chain(cue).chain(comma).collect();
        Ok((!fields.is_empty()).then_some(Js::Object(fields)))
    }

    fn amount_in(
        &self,
        term: Term,
        like: &Amount,
        unit: Unit,
        which: Option<Ordinal>,
        cue: Option<&(Side, String)>,
    ) -> Bound<Js> {
        let Datum::Text(shown) = &term.datum else { return Ok(term.js) };
        let like = Amount { unit, ..like.clone() };
        let arguments = [term.js.clone()].into_iter().chain(self.figure(shown, &like, cue)?);
        let index = match which {
            None => return Ok(call("amount", arguments)),
            Some(Ordinal::Nth(number)) => word(number.saturating_sub(1)),
            Some(Ordinal::Last) => word(-1),
            Some(Ordinal::Any) => word(0),
        };
        Ok(call("at", [call("amounts", arguments), index]))
    }

    /// The term as a number, or as a list of them. `unit` is that of what it goes with.
    pub fn numeric(&self, term: Term, unit: Option<Unit>) -> Bound<Term> {
        term.mapped(|term| {
            let amount = self.oracle().as_amount(&term.datum, unit).map_err(untold)?;
            let js = match &term.js {
                Js::Text(_) if amount.unit != Unit::Date => number(amount.size),
                _ => self.amount_in(term, &amount, amount.unit, None, None)?,
            };
            Ok(Term::new(js, Datum::Amount(amount)))
        })
    }

    fn arithmetic(&self, left: Term, operator: Operator, right: Term) -> Bound<Js> {
        if matches!(left.datum, Datum::List(_)) {
            let is_list = matches!(right.datum, Datum::List(_));
            return Ok(match (operator, right.js) {
                (Operator::Add, right) => {
                    Js::Array(vec![left.js.prefixed("..."), if is_list { right.prefixed("...") } else { right }])
                }
                (_, Js::Array(items)) => items.into_iter().fold(left.js, |list, item| call("without", [list, item])),
                (_, list) if is_list => list.method("reduce", [word("without"), left.js]),
                (_, item) => call("without", [left.js, item]),
            });
        }
        let share = |term: Term| {
            let term = self.numeric(term, None)?;
            let is_share = matches!(&term.datum, Datum::Amount(amount) if amount.unit == Unit::Percent);
            Bound::Ok(if is_share && operator == Operator::Multiply { term.js.binary("/", word(100)) } else { term.js })
        };
        Ok(share(left)?.binary(operator.spellings()[0], share(right)?))
    }
}
