//! Turns a check into assertions that demand at least as much.

use std::time::Duration;

use sayso_core::driver::Input;
use sayso_core::snapshot::flag;
use sayso_core::step::{Check, Comparison, Kind, Quantifier, Relation, Set, State, Value};
use sayso_oracle::{Datum, Oracle, Truth};
use sayso_runner::{Deed, Moment};

use crate::claim::Claim;
use crate::js::{Js, Statement, arrow, call, escaped, page, text, word};
use crate::locator::{Hop, Locator, Phrase, Words};
use crate::matching::fits;
use crate::scene::{Bound, Scene};
use crate::sets::{Need, Shape, no_locator};

fn count(locator: &Locator) -> Js {
    locator.shown().js().method("count", []).awaited()
}

impl Scene<'_> {
    pub fn assertions(&self, check: &Check, within: Option<Duration>) -> Bound<Vec<Statement>> {
        Ok(match check {
            Check::And(left, right) if within.is_none() => {
                [self.assertions(left, None)?, self.assertions(right, None)?].concat()
            }
            Check::Quantified(quantifier @ (Quantifier::All | Quantifier::No), set, inner) => {
                let (member, inside) = self.among(set)?;
                let inner = if *quantifier == Quantifier::No { Check::Not(inner.clone()) } else { (**inner).clone() };
                let members = call("every", [self.locate(set, Need::All)?.shown().js()]).awaited();
                let all = vec![Statement::For(member, members, inside.assertions(&inner, None)?)];
                within.map_or(all.clone(), |time| vec![Statement::Retry(all, time.as_millis())])
            }
            _ => self.claims(check, false)?.into_iter().map(|claim| claim.statement(within)).collect(),
        })
    }

    /// An expression that is true when the check holds.
    pub fn condition(&self, check: &Check) -> Bound<Js> {
        let truths = |set: &Set, inner: &Check| {
            let (member, inside) = self.among(set)?;
            Bound::Ok(
                call("each", [self.locate(set, Need::All)?.shown().js(), arrow(member, inside.condition(inner)?)])
                    .awaited(),
            )
        };
        Ok(match check {
            Check::And(left, right) => self.condition(left)?.binary("&&", self.condition(right)?),
            Check::Or(left, right) => self.condition(left)?.binary("||", self.condition(right)?),
            Check::Quantified(Quantifier::Some, set, inner) => truths(set, inner)?.method("includes", [word(true)]),
            Check::Quantified(..) => return Err("`all` and `no` can only stand alone".into()),
            // It need not hold in the run, so there may have been nothing to see.
            Check::Visible(set) if self.picked(set).is_ok() => {
                count(&self.locate(set, Need::Presence)?).binary(">", word(0))
            }
            Check::Visible(set) => count(&self.likeness_of(set)?).binary(">", word(0)),
            Check::Absent(set) if self.picked(set).is_ok() => {
                let scope = self.scope_of(&Shape::of(set))?.element();
                let is_absent = count(&self.locate(set, Need::Presence)?).binary("===", word(0));
                count(&scope).binary(">", word(0)).binary("&&", is_absent)
            }
            _ => {
                let all = self.claims(check, false)?.into_iter().map(Claim::condition).collect::<Bound<Vec<_>>>()?;
                all.into_iter().reduce(|all, next| all.binary("&&", next)).ok_or("it checks nothing")?
            }
        })
    }

    fn claims(&self, check: &Check, is_negated: bool) -> Bound<Vec<Claim>> {
        let claim = match (check, is_negated) {
            (Check::Not(inner), _) => return self.claims(inner, !is_negated),
            (Check::Compare(subject, comparison, expected), _) => {
                return self.comparison(subject, *comparison, expected, is_negated);
            }
            (Check::Visible(set), false) | (Check::Absent(set), true) => return self.presence(set),
            (Check::Absent(set), false) | (Check::Visible(set), true) => return self.absence(set),
            (Check::Shows(set, value, label), _) => return self.showing(set, value, label.as_ref(), is_negated),
            (Check::Is(set, state), _) => self.state(set, *state)?,
            (Check::Appears(set), false) if self.first().view.snapshot().dialog.is_some() => return self.presence(set),
            (Check::Appears(set), false) => self.appearance(set)?,
            (Check::Sorted(list, order), false) => {
                let list = self.term(list)?;
                let is_amount =
                    |item: &Datum| item.as_text().is_some_and(|text| self.oracle().whole_amount(&text).is_some());
                let by_size = matches!(&list.datum, Datum::List(items) if items.iter().all(is_amount));
                Claim::of(
                    if by_size { self.numeric(list, None)? } else { list }.js,
                    "toBeInOrder",
                    [text(order.to_string())],
                )
            }
            (Check::Appears(_) | Check::Sorted(..), true) => {
                return Err("the opposite of this has no equivalent".into());
            }
            (Check::And(..) | Check::Or(..) | Check::Quantified(..), _) => {
                return Ok(vec![Claim::of(self.condition(check)?, "toBe", [word(!is_negated)])]);
            }
        };
        Ok(vec![claim.negated_if(is_negated)])
    }

    /// That the locator finds something to be seen.
    pub fn presence_of(&self, locator: &Locator) -> Bound<Claim> {
        let (case, shown) = (self.first(), locator.shown());
        let first = *case.matches(&shown).first().ok_or("the test could not see what sayso saw")?;
        let node = case.view.node(first);
        let matcher = if node.rect.area() > 0.0 && node.tag != "option" { "toBeVisible" } else { "toBeAttached" };
        let is_single = matches!(shown.hops.last(), Some(Hop::Nth(_) | Hop::Last));
        Ok(Claim::on(&shown.then((!is_single).then_some(Hop::Nth(0))), matcher, []))
    }

    fn presence(&self, set: &Set) -> Bound<Vec<Claim>> {
        let view = self.first().view;
        if let Some(dialog) = &view.snapshot().dialog {
            if !matches!(set.head(), Some((Kind::Dialog | Kind::BrowserDialog | Kind::Message | Kind::Text, _))) {
                return Err("only the message of the browser's dialog can be read".into());
            }
            let words = set
                .head()
                .and_then(|(_, name)| self.name(name?).ok()?)
                .map(|name| Hop::Containing(Words::Within(name)));
            let all = words.into_iter().chain(self.filters(&Shape::of(set), &dialog.message)?);
            let message = || word("dialog").awaited();
            let claims = all.map(|hop| match hop {
                Hop::Lacking(words) => Claim::of(message(), "toShow", [words.js()]).negated_if(true),
                Hop::Containing(words) => Claim::of(message(), "toShow", [words.js()]),
                _ => Claim::of(message(), "toBeDefined", []),
            });
            return Ok([Claim::of(message(), "toBeDefined", [])].into_iter().chain(claims).collect());
        }
        if let Some((_, Some(name))) =
            set.head().filter(|_| self.picked(set).is_ok_and(|found| found[0] == [view.page()]))
        {
            return Ok(vec![self.page_called(self.name(name)?.ok_or_else(|| no_locator(set))?)?]);
        }
        match set {
            Set::Related(
                inner,
                side @ (Relation::Above | Relation::Below | Relation::LeftOf | Relation::RightOf),
                anchor,
            ) => {
                let own = self.locate_members(inner, &self.picked(set)?, Need::Presence)?.shown();
                let anchor = self.locate(anchor, Need::Subject)?.shown().element();
                Ok(vec![Claim::on(&own, "toLie", [text(side.to_string()), anchor.js()])])
            }
            _ => Ok(vec![self.presence_of(&self.locate(set, Need::Presence)?)?]),
        }
    }

    /// A page goes by its heading, or else its title or its address.
    fn page_called(&self, name: Phrase) -> Bound<Claim> {
        let snapshot = self.first().view.snapshot();
        let heading =
            self.content(&Set::any(Kind::Heading)).ok().and_then(|term| Some((term.source?, term.datum.as_text()?)));
        let wordings = [Words::Is(name.clone()), Words::StartsWith(name.clone()), Words::Within(name)];
        let claim = |words: Words| match &heading {
            Some((source, shown)) if fits(shown, &words) => Some(Claim::on(source, "toShow", [words.js()])),
            _ if fits(&snapshot.title, &words) => {
                Some(Claim::of(page().method("title", []).awaited(), "toShow", [words.js()]))
            }
            _ => fits(&snapshot.url, &words).then(|| Claim::of(page().method("url", []), "toShow", [words.js()])),
        };
        wordings.into_iter().find_map(claim).ok_or("the page goes by this name only loosely".into())
    }

    fn absence(&self, set: &Set) -> Bound<Vec<Claim>> {
        let (shape, trace) = (Shape::of(set), self.trace_of(set)?);
        let mut claims = Vec::new();
        // What is to be searched must be there.
        let scope = self.scope_of(&shape)?;
        if !scope.hops.is_empty() {
            claims.push(self.presence_of(&scope.element())?);
        }
        let rows = Locator {
            hops: trace
                .hops
                .iter()
                .take_while(|hop| !matches!(hop, Hop::Named(_) | Hop::Containing(_)))
                .cloned()
                .collect(),
            ..trace.clone()
        };
        if matches!(set.head(), Some((Kind::Row, _))) && rows != trace && !rows.hops.is_empty() {
            claims.extend(self.presence_of(&rows).ok());
        }
        let all = [trace.clone()].into_iter().chain(self.traces_in_frames(set, &trace));
        claims.extend(all.map(|trace| Claim::on(&trace, "toHaveCount", [word(0)])));
        Ok(claims)
    }

    /// With a label, the value under it. Otherwise the value must be a part of its own.
    fn showing(&self, set: &Set, value: &Value, label: Option<&String>, is_negated: bool) -> Bound<Vec<Claim>> {
        let holds = |subject: &Value| {
            let check = Check::Compare(subject.clone(), Comparison::Equal, value.clone());
            self.cases.iter().all(|case| case.oracle.check(&check).truth == Truth::from(!is_negated))
        };
        if let Some(subject) = label.map(|label| Value::Described(label.clone(), set.clone())).filter(holds) {
            return self.comparison(&subject, Comparison::Equal, value, is_negated);
        }
        if is_negated {
            return self.comparison(&Value::Content(set.clone()), Comparison::Contains, value, true);
        }
        if label.is_some_and(|label| self.oracle().value(&Value::Described(label.clone(), set.clone())).is_ok()) {
            return Err("the value is only a part of what stands under its label".into());
        }
        let whole = self.locate(set, Need::Subject)?.unfiltered().element().then([Hop::Named(self.phrase(value)?)]);
        Ok(vec![self.presence_of(&whole).map_err(|_| "the value is not a part of its own on the page")?])
    }

    fn state(&self, set: &Set, state: State) -> Bound<Claim> {
        let (case, locator) = (self.first(), self.locate(set, Need::Subject)?);
        let [index] = case.matches(&locator)[..] else { return Err(no_locator(set)) };
        let node = case.view.node(index);
        let plain = |matcher| Ok(Claim::on(&locator, matcher, []));
        let stated = |name: &'static str| {
            let is_set = Js::Pattern("^(?!false$).".into());
            let value =
                if node.attribute(name) == "true" || node.attribute(name) == "false" { text("true") } else { is_set };
            node.has(name).then(|| Claim::on(&locator, "toHaveAttribute", [text(name), value]))
        };
        let property = |name: &str| Claim::on(&locator, "toHaveJSProperty", [text(name), word(true)]);
        let is_box = node.tag == "input" && ["checkbox", "radio"].contains(&node.attribute("type"));
        let is_field = node.has(":value");
        let is_greyed = node.attribute("class").split(' ').any(|class| class == "disabled") && !node.is(flag::DISABLED);
        let marked = || {
            let class = node.attribute("class").split(' ').find(|class| Oracle::is_hint_of(class, "selected"))?;
            Some(Claim::on(&locator, "toHaveClass", [Js::Pattern(format!(r"(^|\s){}(\s|$)", escaped(class)))]))
        };
        let claim = match state {
            State::Checked | State::Selected if is_box => return plain("toBeChecked"),
            State::Checked => stated("aria-checked").or(stated("aria-pressed")),
            State::Selected if node.tag == "option" => Some(property("selected")),
            State::Selected => {
                stated("aria-selected").or(stated("aria-current")).or(stated("aria-pressed")).or_else(marked)
            }
            State::Enabled | State::Disabled if is_greyed => None,
            State::Enabled => return plain("toBeEnabled"),
            State::Disabled => return plain("toBeDisabled"),
            State::Focused => return plain("toBeFocused"),
            State::Empty if is_field && node.tag != "select" => Some(Claim::on(&locator, "toHaveValue", [text("")])),
            State::Empty => Some(Claim::on(&locator, "toRead", [text("")])),
            State::ReadOnly => stated("aria-readonly").or(is_field.then(|| property("readOnly"))),
            State::Required => stated("aria-required")
                .or((node.has("required") || case.view.state(case.view.thing(index), state) == Some(false))
                    .then(|| property("required"))),
            State::Invalid => stated("aria-invalid"),
            State::Expanded => stated("aria-expanded"),
        };
        claim.ok_or_else(|| format!("only its looks say whether `{set}` is {state}"))
    }

    /// The page is watched from before the latest action.
    fn appearance(&self, set: &Set) -> Bound<Claim> {
        let (book, moment) = (self.book, &self.book.trail[self.at].moment);
        let is_input = |deed: &Deed| !deed.is_search && !matches!(deed.input, Input::Reveal(_));
        let action = (0..self.at)
            .rfind(|at| book.trail[*at].deeds.iter().any(is_input))
            .filter(|_| self.first().members.is_empty());
        let action = action.ok_or("no action comes before it")?;
        // A browser's dialog is answered in the step that opens it.
        let action = (0..=action).rfind(|at| book.trail[*at].moment.view.snapshot().dialog.is_none()).unwrap_or(action);
        let sights = [&moment.view].into_iter().chain(moment.memory.glimpses.iter().rev());
        let seen = sights.into_iter().find_map(|view| {
            let then = Moment { view: view.clone(), memory: moment.memory.clone() };
            Scene::new(book, self.at, &then).locate(set, Need::Presence).ok()
        });
        let variable = book.declare("appeared", "() => boolean");
        let watch = call("watch", [seen.ok_or_else(|| no_locator(set))?.shown().js()]).awaited();
        book.preludes.borrow_mut().push((action, Statement::Assign(variable.clone(), watch)));
        Ok(Claim::of(word(variable), "toAppear", []))
    }
}
