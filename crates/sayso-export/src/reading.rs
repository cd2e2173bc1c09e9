//! Finds the element that a value was read off: a thing's content, a record's title, or what stands by a label.

use sayso_core::step::{Kind, Name, Relation, Set, Side, Unit, Value};
use sayso_core::words::tokens;
use sayso_oracle::{Datum, Thing};

use crate::aria;
use crate::js::{call, page, text, word};
use crate::locator::{Hop, Locator, Phrase, Words};
use crate::matching::Case;
use crate::scene::{Bound, Scene, untold};
use crate::search::Fit;
use crate::sets::Need;
use crate::values::Term;

/// What the helper's `labelled` makes of a text.
fn after_label(shown: &str, label: &str) -> Option<String> {
    let (shown, label) = (shown.to_lowercase(), label.to_lowercase());
    let is_label = |at: &usize| {
        let lead = &shown[..*at];
        !lead.strip_suffix(' ').unwrap_or(lead).ends_with(char::is_alphanumeric)
            && !shown[at + label.len()..].starts_with(char::is_alphabetic)
    };
    let [at] = shown.match_indices(&label).map(|(at, _)| at).filter(is_label).collect::<Vec<_>>()[..] else {
        return None;
    };
    let rest =
        shown[at + label.len()..].trim_start_matches(|letter: char| letter.is_whitespace() || ")*:=".contains(letter));
    rest.split(['\n', '|', '·', '•']).next().map(str::to_owned)
}

impl Scene<'_> {
    pub fn content(&self, set: &Set) -> Bound<Term> {
        let case = self.first();
        if let Some(dialog) = &case.view.snapshot().dialog {
            return Ok(Term::new(word("dialog").awaited(), Datum::Text(dialog.message.clone())));
        }
        let locator = self.locate(set, Need::Subject)?;
        let nodes = case.matches(&locator);
        let is_toggle = |node: &usize| ["checkbox", "radio"].contains(&case.view.node(*node).attribute("type"));
        match nodes[..] {
            _ if nodes.iter().any(is_toggle) => Err("a box has no text; check whether it `is checked`".into()),
            [one] => Ok(Term::read(&locator, case.filled(one))),
            [first, ..] if nodes.iter().all(|node| case.filled(*node) == case.filled(first)) => {
                let term = Term::read(&locator.shown().then([Hop::Nth(0)]), case.filled(first));
                Ok(Term { source: Some(locator.unfiltered()), ..term })
            }
            _ => {
                let shown = nodes.iter().map(|node| case.filled(*node)).collect::<Vec<_>>().join("\n");
                let all = call("each", [locator.shown().js(), word("read")]).awaited();
                Ok(Term::new(all.method("join", [text("\n")]), Datum::Text(shown)))
            }
        }
    }

    pub fn name_of(&self, set: &Set) -> Bound<Term> {
        let scope = self.locate(set, Need::Subject)?;
        if scope == Locator::default() {
            return Ok(Term::new(
                page().method("title", []).awaited(),
                Datum::Text(self.first().view.snapshot().title.clone()),
            ));
        }
        let names = self.texts_of(&Value::NameOf(set.clone()))?;
        self.part_with(&scope, &names).ok_or_else(|| format!("the name of `{set}` is not the text of one element"))
    }

    /// What a value came to in each case.
    fn texts_of(&self, value: &Value) -> Bound<Vec<String>> {
        let of_case = |case: &Case| {
            let shown = case.oracle.value(value).map_err(untold)?.as_text();
            shown.ok_or_else(|| format!("`{value}` may be any of several things on the page"))
        };
        self.cases.iter().map(of_case).collect()
    }

    /// Reads the element in `scope` that has just this text in each case, but finds it by its markup alone.
    fn part_with(&self, scope: &Locator, texts: &[String]) -> Option<Term> {
        let alike = |(case, shown): (&Case, &String)| -> Vec<usize> {
            let own =
                case.matches(scope).into_iter().flat_map(|start| std::iter::once(start).chain(case.inside(start)));
            own.filter(|node| tokens(case.filled(*node)) == tokens(shown)).collect()
        };
        let all: Vec<Vec<usize>> = self.cases.iter().zip(texts).map(alike).collect();
        if self.cases.iter().zip(&all).all(|(case, all)| case.matches(scope).iter().all(|own| all.contains(own))) {
            return Some(Term::read(scope, &texts[0]));
        }
        // The text may be wrapped several times over, and one of the wrappers may have a role.
        let depths = 0..all.iter().map(Vec::len).min()?;
        let attempts =
            [Fit::Exactly, Fit::OrByPosition].into_iter().flat_map(|fit| depths.clone().map(move |depth| (fit, depth)));
        let mut attempts: Vec<(Fit, usize)> = attempts.collect();
        attempts.sort_by_key(|(_, depth)| aria::role(self.first().view, all[0][*depth]).is_none());
        let found = attempts.into_iter().find_map(|(fit, depth)| {
            let wanted: Vec<Vec<usize>> = all.iter().map(|all| vec![all[depth]]).collect();
            self.search(scope, &wanted, self.first().nameless(wanted[0][0]), fit)
        })?;
        Some(Term::read(&found, &texts[0]))
    }

    pub fn labelled(&self, value: &Value, label: &str, set: &Set) -> Bound<Term> {
        let (scope, things, texts) = (self.locate(set, Need::Subject)?, self.picked(set)?, self.texts_of(value)?);
        let case = self.first();
        let is_amount = matches!(case.oracle.value(value), Ok(Datum::Amount(_)));
        let labels = || {
            [label.to_owned()]
                .into_iter()
                .chain(self.labels_before(&things[0], &texts[0]).filter(|_| matches!(value, Value::Described(..))))
        };
        let term = (self.in_column(&scope, &things[0], label, &texts))
            .or_else(|| self.in_field(label, set, &texts))
            .or_else(|| labels().find_map(|label| self.beside_label(&scope, &label, &texts)))
            .or_else(|| labels().find_map(|label| self.on_line(&scope, &label, &texts)));
        let term = match term {
            Some(term) if is_amount => self.numeric(term, None).ok(),
            None if matches!(value, Value::Described(..)) => self.unlabelled(value, label, set, &texts),
            term => term,
        };
        term.ok_or_else(|| format!("no locator was found that leads from its label to `{value}`"))
    }

    /// With no label to go by, a description stands for a title, the one amount of its kind, or the number of rows.
    fn unlabelled(&self, value: &Value, label: &str, set: &Set, texts: &[String]) -> Option<Term> {
        let within = |kind| Set::any(kind).related(Relation::In, set.clone());
        let amount =
            |unit, cue| Value::Amount { which: None, unit, cue, source: Box::new(Value::Content(set.clone())) };
        let readings = match self.oracle().value(value).ok()? {
            Datum::Amount(found) if found.unit != Unit::Number => vec![amount(found.unit, None)],
            Datum::Amount(_) => {
                // A figure that the page gives must not be taken for a count that happens to agree with it.
                let is_written = self
                    .texts_of(&Value::Content(set.clone()))
                    .ok()?
                    .iter()
                    .zip(texts)
                    .any(|(all, own)| tokens(all).contains(own));
                let figure = amount(Unit::Number, Some((Side::Beside, tokens(label).pop()?)));
                vec![if is_written { figure } else { Value::Count(within(Kind::Row)) }]
            }
            _ => vec![Value::Content(within(Kind::Heading)), Value::NameOf(set.clone())],
        };
        let mut right = readings.into_iter().filter(|other| self.texts_of(other).is_ok_and(|own| own == texts));
        right.find_map(|other| self.term(&other).ok())
    }

    /// The locator's one match, if it has the right text in each case.
    fn reading(&self, locator: &Locator, texts: &[String]) -> Option<Term> {
        let is_right = |(case, shown): (&Case, &String)| matches!(case.matches(&locator.shown())[..], [only] if tokens(case.filled(only)) == tokens(shown));
        self.cases.iter().zip(texts).all(is_right).then(|| Term::read(locator, &texts[0]))
    }

    fn in_column(&self, scope: &Locator, things: &[Thing], label: &str, texts: &[String]) -> Option<Term> {
        let (case, view) = (self.first(), self.first().view);
        let in_record = |record: Thing, row: &Locator| {
            let (heading, _) = case.oracle.column_and_cell(record, label)?;
            self.reading(&row.unfiltered().then([Hop::Cell(view.text(heading).to_owned())]), texts)
        };
        let inner = things.iter().flat_map(|thing| thing.nodes()).filter(|node| aria::role(view, *node) == Some("row"));
        // A table of one row is a set of labels and values, laid across.
        let mut lone = inner.filter(|row| case.oracle.column_and_cell(view.thing(*row), label).is_some());
        in_record(*things.first()?, scope).or_else(|| {
            let row = lone.next()?;
            in_record(view.thing(row), &self.search(scope, &[vec![row]], case.nameless(row), Fit::OrByPosition)?)
        })
    }

    fn in_field(&self, label: &str, set: &Set, texts: &[String]) -> Option<Term> {
        let field = |name: Name| Set::Kind(Kind::Field, Some(name)).related(Relation::In, set.clone());
        let mut fields = [Name::Exact(label.into()), Name::Like(label.into())].into_iter().map(field);
        fields.find_map(|field| self.reading(&self.locate(&field, Need::Subject).ok()?, texts))
    }

    /// The texts that stand right before a value, or right after it.
    fn labels_before(&self, things: &[Thing], shown: &str) -> impl Iterator<Item = String> {
        let view = self.first().view;
        let pieces: Vec<&str> = things
            .iter()
            .flat_map(|thing| view.pieces(*thing))
            .map(|piece| view.filled_text(view.thing(piece)))
            .collect();
        let own = pieces
            .iter()
            .filter_map(|piece| Some(piece.split_once(':').filter(|(_, rest)| tokens(rest) == tokens(shown))?.0));
        let pairs =
            pieces.windows(2).filter(|pair| !tokens(pair[1]).is_empty() && tokens(shown).starts_with(&tokens(pair[1])));
        let labels: Vec<String> =
            own.chain(pairs.map(|pair| pair[0])).map(|label| label.trim_end_matches(':').to_owned()).collect();
        // With several, it is not known which of them was meant.
        let is_clear = labels.len() == 1;
        labels.into_iter().filter(move |_| is_clear)
    }

    fn beside_label(&self, scope: &Locator, label: &str, texts: &[String]) -> Option<Term> {
        [Hop::After(label.to_owned()), Hop::Before(label.to_owned())].into_iter().find_map(|hop| {
            let of_case = |(case, shown): (&Case, &String)| {
                let all = case.matches(&scope.then([hop.clone()])).into_iter();
                all.filter(|node| tokens(case.filled(*node)) == tokens(shown)).take(1).collect()
            };
            let wanted: Vec<Vec<usize>> = self.cases.iter().zip(texts).map(of_case).collect();
            self.reading(&self.search(scope, &wanted, vec![(0, vec![hop])], Fit::OrByPosition)?, texts)
        })
    }

    /// The label and its value run on in one line.
    fn on_line(&self, scope: &Locator, label: &str, texts: &[String]) -> Option<Term> {
        let has_both = |case: &Case, node: usize, shown: &str| {
            case.is_element(node)
                && after_label(case.filled(node), label).is_some_and(|rest| tokens(&rest) == tokens(shown))
        };
        let is_enough =
            |(case, shown): (&Case, &String)| matches!(case.matches(scope)[..], [only] if has_both(case, only, shown));
        let holder = |(case, shown): (&Case, &String)| {
            let all = case.matches(scope).into_iter().flat_map(|start| case.view.thing(start).nodes());
            let holders = all.filter(|node| has_both(case, *node, shown));
            holders.min_by_key(|node| case.view.thing(*node).nodes().len()).into_iter().collect()
        };
        let line = if self.cases.iter().zip(texts).all(is_enough) {
            scope.clone()
        } else {
            let wanted: Vec<Vec<usize>> = self.cases.iter().zip(texts).map(holder).collect();
            let labelled = Hop::Containing(Words::Within(Phrase::of(label)));
            let ways = self.first().nameless(*wanted[0].first()?).into_iter();
            let ways = ways.map(|(cost, hops)| (cost + 1, [hops, vec![labelled.clone()]].concat()));
            self.search(
                scope,
                &wanted,
                ways.chain([(0, vec![Hop::Text(Phrase::of(label))])]).collect(),
                Fit::OrByPosition,
            )?
        };
        let js = call("labelled", [line.unfiltered().element().js(), text(label)]).awaited();
        Some(Term::new(js, Datum::Text(texts[0].clone())))
    }
}
