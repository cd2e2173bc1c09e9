//! Turns a set into a locator. A name is used only where the spec gives one, so that the subject of a check is never
//! found by the value under test.

use sayso_core::step::{Filter, Kind, Name, Ordinal, Relation, Set, Value};
use sayso_core::words::tokens;
use sayso_oracle::Thing;

use crate::locator::{Hop, Locator, Phrase, Words};
use crate::matching::Case;
use crate::scene::{Bound, Scene, untold};
use crate::search::{Fit, Way, ending};

/// What a set is wanted for.
#[derive(Clone, Copy, PartialEq)]
pub enum Need {
    /// To be acted on.
    Target,
    /// To be read, or to be looked in.
    Subject,
    /// To see that there is one.
    Presence,
    /// To be counted or gone through.
    All,
}

/// A set taken apart.
#[derive(Default)]
pub struct Shape<'a> {
    pub filters: Vec<&'a Filter>,
    /// The innermost set that it lies in.
    pub scope: Option<&'a Set>,
    /// Its other relations.
    pub anchors: Vec<(Relation, &'a Set)>,
    /// An ordinal lies inside it.
    pub is_placed: bool,
}

impl<'a> Shape<'a> {
    pub fn of(set: &'a Set) -> Self {
        let (Set::Filtered(inner, _) | Set::Related(inner, ..) | Set::Nth(_, inner)) = set else {
            return Self::default();
        };
        let mut shape = Self::of(inner);
        match set {
            Set::Filtered(_, filter) => shape.filters.push(filter),
            Set::Related(_, Relation::In, scope) if shape.scope.is_none() => shape.scope = Some(scope),
            Set::Related(_, relation, anchor) => shape.anchors.push((*relation, anchor)),
            _ => shape.is_placed = true,
        }
        shape
    }
}

/// The set without the filters that `is_dropped` accepts.
pub fn unfiltered(set: &Set, is_dropped: &dyn Fn(&Filter) -> bool) -> Set {
    match set {
        Set::Filtered(inner, filter) if is_dropped(filter) => unfiltered(inner, is_dropped),
        Set::Filtered(inner, filter) => unfiltered(inner, is_dropped).filtered((**filter).clone()),
        Set::Related(inner, relation, anchor) => unfiltered(inner, is_dropped).related(*relation, (**anchor).clone()),
        _ => set.clone(),
    }
}

pub fn is_control(kind: Kind) -> bool {
    use Kind::*;
    matches!(kind, Control | Button | Link | Tab | Option | Field | Checkbox | Radio)
}

pub fn no_locator(set: &Set) -> String {
    format!("no locator was found that picks out just `{set}`")
}

impl Scene<'_> {
    pub fn locate(&self, set: &Set, need: Need) -> Bound<Locator> {
        let of_case = |case: &Case| match need {
            Need::All => case.oracle.all_members(set).map_err(untold),
            _ => case.oracle.some_members(set).map_err(untold),
        };
        self.locate_members(set, &self.cases.iter().map(of_case).collect::<Bound<Vec<_>>>()?, need)
    }

    /// Where the members of a set are looked for.
    pub fn scope_of(&self, shape: &Shape) -> Bound<Locator> {
        shape.scope.map_or(Ok(Locator::default()), |scope| self.locate(scope, Need::Subject))
    }

    /// A locator for those members of a set.
    pub fn locate_members(&self, set: &Set, things: &[Vec<Thing>], need: Need) -> Bound<Locator> {
        let (case, shape, mut wanted) = (self.first(), Shape::of(set), self.elements(things));
        if matches!(set.head(), Some((Kind::Heading, _))) {
            for (case, nodes) in self.cases.iter().zip(&mut wanted) {
                nodes.iter_mut().for_each(|node| *node = case.declared_heading(*node));
            }
        }
        let is_outside = |node: &usize| case.view.node(*node).handle.document == 0;
        if wanted[0].iter().any(|node| *node > 0 && is_outside(node)) {
            return Err(format!("`{set}` is part of the browser and not of the page"));
        }
        match set {
            Set::It => return Ok(Locator { member: case.members.len().checked_sub(1), hops: Vec::new() }),
            _ if wanted[0] == [0] => return Ok(Locator::default()),
            Set::Nth(ordinal, inner) => match self.by_ordinal(*ordinal, inner, &wanted) {
                // Of things that are not alike, a position is only a way to describe one.
                Err(_) if !matches!(set.head(), Some((Kind::Row, _))) => {}
                found => return found,
            },
            _ if shape.filters.iter().any(|filter| matches!(filter, Filter::Where(_))) => {
                return self.by_test(set, &shape, &wanted);
            }
            _ if wanted.iter().all(Vec::is_empty) => return self.trace_of(set),
            _ => {}
        }
        let scope = self.scope_of(&shape)?;
        let fit = match need {
            Need::Presence => Fit::Partly,
            // What the spec names is not known by its position, which another could take.
            Need::Subject if wanted[0].len() == 1 && matches!(set.head(), Some((kind, None)) if kind != Kind::Row) => {
                Fit::OrByPosition
            }
            Need::Target if !matches!(set.head(), Some((Kind::Row, _))) => Fit::OrByPosition,
            _ => Fit::Exactly,
        };
        let found = match &things[0][..] {
            [part] if wanted[0].len() > 1 => self.range(set, &scope, *part),
            _ => None,
        };
        let whole = || self.described(set, &shape, &scope, &wanted, fit);
        let piece_by_piece = || {
            let is_one = things[0].len() == 1 || matches!(set, Set::Kind(_, None));
            let is_region = is_one && need != Need::All && shape.anchors.is_empty() && self.cases.len() == 1;
            let pieces = wanted[0].iter().filter(|_| is_region && (2..=4).contains(&wanted[0].len()));
            let pieces =
                pieces.map(|node| self.described(set, &shape, &scope, &[vec![*node]], Fit::OrByPosition).ok()?);
            let pieces: Vec<Locator> = pieces.collect::<Option<_>>()?;
            pieces.iter().map(Locator::unfiltered).reduce(|all, next| all.then([Hop::Or(next)]))
        };
        let under_its_title = || {
            let Set::Kind(kind @ (Kind::List | Kind::Form), title @ Some(_)) = set else { return None };
            let within = Set::any(*kind).related(Relation::In, Set::Kind(Kind::Section, title.clone()));
            self.locate_members(&within, things, need).ok()
        };
        let found = match found {
            Some(found) => found,
            None => whole()?.or_else(piece_by_piece).or_else(under_its_title).ok_or_else(|| no_locator(set))?,
        };
        let is_frame = matches!(set.head(), Some((Kind::Frame, _))) && need == Need::Subject;
        Ok(if is_frame { found.unfiltered().then([Hop::Frame]) } else { found })
    }

    fn by_ordinal(&self, ordinal: Ordinal, inner: &Set, wanted: &[Vec<usize>]) -> Bound<Locator> {
        let all = self.locate(inner, Need::All)?.shown();
        let position = || self.first().matches(&all).iter().position(|node| wanted[0].contains(node));
        let hop = match ordinal {
            Ordinal::Nth(number) => Hop::Nth(number.saturating_sub(1)),
            Ordinal::Last => Hop::Last,
            Ordinal::Any => Hop::Nth(position().unwrap_or_default()),
        };
        self.verified(all.then([hop]), wanted, Fit::Exactly).ok_or_else(|| no_locator(inner))
    }

    fn by_test(&self, set: &Set, shape: &Shape, wanted: &[Vec<usize>]) -> Bound<Locator> {
        let all = unfiltered(set, &|filter| matches!(filter, Filter::Where(_)));
        let (member, inside) = self.among(&all)?;
        let mut locator = self.locate(&all, Need::All)?.shown();
        for filter in &shape.filters {
            if let Filter::Where(check) = filter {
                locator.hops.push(Hop::Where(member, inside.condition(check)?, wanted.concat()));
            }
        }
        self.verified(locator, wanted, Fit::Exactly).ok_or_else(|| no_locator(set))
    }

    /// A part of the page that is a title and what follows it.
    fn range(&self, set: &Set, scope: &Locator, part: Thing) -> Option<Locator> {
        let (case, view) = (self.first(), self.first().view);
        let first = view.pieces(part).next()?;
        let around = || view.lineage(first).skip(1).take_while(|outer| part.has(*outer));
        let title = around().find(|outer| crate::aria::role(view, *outer) == Some("heading")).or(around().next())?;
        let name = self.name(set.head()?.1?).ok()??;
        let found =
            self.search(scope, &[vec![title]], case.by_name(title, Some(&name)), Fit::Exactly)?.then([Hop::Section]);
        let words = case.matches(&found).into_iter().flat_map(|node| tokens(case.text(node)));
        words.eq(tokens(view.text(part))).then_some(found)
    }

    /// The words of a name; none for a picture.
    pub fn name(&self, name: &Name) -> Bound<Option<Phrase>> {
        Ok(match name {
            Name::Exact(text) | Name::Like(text) => Some(Phrase::of(text)),
            Name::Noted(name) => Some(self.phrase(&Value::Noted(name.clone()))?),
            Name::Icon(_) => None,
        })
    }

    /// The hops for a set's filters. `sample` is the text of a member.
    pub fn filters(&self, shape: &Shape, sample: &str) -> Bound<Vec<Hop>> {
        let hop = |filter: &&Filter| match filter {
            Filter::Containing(value) => Ok(Hop::Containing(Words::Within(self.phrase(value)?))),
            Filter::NotContaining(value) => Ok(Hop::Lacking(Words::Within(self.phrase(value)?))),
            Filter::Saying(value) => Ok(Hop::Containing(self.saying(sample, value)?)),
            Filter::Where(_) => Err("there was nothing to try the check after `where` on".to_owned()),
        };
        shape.filters.iter().map(hop).collect()
    }

    fn described(
        &self,
        set: &Set,
        shape: &Shape,
        scope: &Locator,
        wanted: &[Vec<usize>],
        fit: Fit,
    ) -> Bound<Option<Locator>> {
        let Some((case, own)) = self.cases.iter().zip(wanted).find(|(_, own)| !own.is_empty()) else { return Ok(None) };
        let (kind, name) = set.head().ok_or_else(|| no_locator(set))?;
        let (node, given) = (own[0], name.map(|name| self.name(name)).transpose()?.flatten());
        let nameless = match kind {
            Kind::Error => case.marked_as(node, "error"),
            Kind::Message => case.marked_as(node, "message"),
            _ => case.nameless(node),
        };
        let ways = match (kind, name, given) {
            (Kind::Css, _, Some(selector)) => vec![(0, vec![Hop::Given(selector.text)])],
            (_, Some(Name::Icon(picture)), _) => case.by_picture(node, &picture.to_lowercase()),
            (_, _, None) => nameless,
            (Kind::Text, _, Some(words)) => vec![(0, vec![Hop::Text(words)])],
            (Kind::Cell, _, Some(column)) => {
                let record = case
                    .view
                    .lineage(node)
                    .find_map(|outer| case.oracle.column_and_cell(case.view.thing(outer), &column.text));
                record
                    .map(|(heading, _)| (0, vec![Hop::Cell(case.view.text(heading).to_owned())]))
                    .into_iter()
                    .collect()
            }
            (Kind::Row, Some(Name::Like(_)), Some(words))
            | (Kind::Message | Kind::Error | Kind::Tooltip | Kind::Highlight, _, Some(words)) => {
                ending(nameless, &[Hop::Containing(Words::Within(words))])
            }
            (Kind::Row, _, Some(name)) => ending(nameless, &[Hop::Named(name)]),
            (_, _, Some(name)) if is_control(kind) || matches!(kind, Kind::Heading | Kind::Image) => {
                let named = case.by_name(node, Some(&name));
                // A field whose label is not tied to it is known by its markup.
                let is_unlabelled =
                    named.is_empty() || case.view.node(node).has(":value") && !case.view.node(node).has(":label");
                [named, if is_unlabelled { case.by_loose_label(node, &name) } else { Vec::new() }].concat()
            }
            (_, _, Some(title)) => {
                let by_role = case.by_name(node, Some(&title)).into_iter();
                let by_role = by_role.filter(|(_, hops)| matches!(hops[..], [Hop::Role { .. } | Hop::Attribute(..)]));
                let titles = [Hop::Named(title.clone()), Hop::Containing(Words::Within(title))];
                let own = titles.into_iter().find(|hop| case.passes(node, hop));
                by_role.chain(ending(nameless, own.as_slice())).collect()
            }
        };
        let ways = ending(ways, &self.filters(shape, case.filled(node))?);
        let beside = self.beside_anchor(shape, scope, wanted, &ways, fit);
        // A relation may only describe which element is meant. But that something stands so is itself a claim.
        match (fit, shape.anchors.len()) {
            (Fit::Partly, 1) => Ok(beside),
            (Fit::Partly, 2..) => Ok(None),
            _ => Ok(beside.or_else(|| self.search(scope, wanted, ways, fit))),
        }
    }

    /// What belongs to something, or stands near it, is looked for in the smallest box around both.
    fn beside_anchor(
        &self,
        shape: &Shape,
        scope: &Locator,
        wanted: &[Vec<usize>],
        ways: &[Way],
        fit: Fit,
    ) -> Option<Locator> {
        let (relation, anchor) =
            shape.anchors.iter().find(|(relation, _)| matches!(relation, Relation::Of | Relation::Near))?;
        let (case, view) = (self.first(), self.first().view);
        let (anchors, node) = (self.elements(&self.picked(anchor).ok()?), *wanted[0].first()?);
        let shared =
            view.lineage(node).find(|outer| anchors[0].iter().any(|anchor| view.thing(*outer).has(*anchor)))?;
        if anchors[0].contains(&shared) && *relation == Relation::Of {
            return self.search(&self.locate(anchor, Need::Subject).ok()?, wanted, ways.to_vec(), fit);
        }
        let outer = Shape::of(anchor);
        let scope = if outer.scope.is_some() { self.scope_of(&outer).ok()? } else { scope.clone() };
        if case.matches(&scope).contains(&shared) {
            return self.search(&scope, wanted, ways.to_vec(), fit);
        }
        let inner = *anchors[0].iter().find(|anchor| view.thing(shared).has(**anchor))?;
        let name = anchor.head().and_then(|(_, name)| self.name(name?).ok()?);
        let mut marks = name
            .map(|name| case.by_name(inner, Some(&name)))
            .filter(|ways| !ways.is_empty())
            .unwrap_or_else(|| case.nameless(inner));
        marks.sort_by_key(|(cost, _)| *cost);
        let has = Hop::Has(Locator::default().then(marks.into_iter().next()?.1));
        let boxes = view.lineage(shared).take(2).find_map(|holder| {
            let boxes = ending(case.nameless(holder), std::slice::from_ref(&has));
            self.search(&scope, &[vec![holder]], boxes, Fit::Exactly).filter(|_| self.cases.len() == 1)
        })?;
        self.search(&boxes, wanted, ways.to_vec(), fit)
    }
}
