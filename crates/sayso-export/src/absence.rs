//! Locators for what is not there. A locator that could never match would prove nothing, so each either goes by words
//! alone or has been seen to match in the same run.

use sayso_core::step::{Filter, Kind, Name, Relation, Set};
use sayso_oracle::icon_names;

use crate::locator::{Hop, Locator, Words};
use crate::scene::{Bound, Scene};
use crate::sets::{Need, Shape, is_control, unfiltered};

fn never_seen(set: &Set) -> String {
    format!("the scenario never sees any `{set}`, so there is no telling what one would look like")
}

impl Scene<'_> {
    /// A locator that finds nothing now, and would find a member of the set.
    pub fn trace_of(&self, set: &Set) -> Bound<Locator> {
        let shape = Shape::of(set);
        let scope = self.scope_of(&shape)?.unfiltered();
        let is_empty = |locator: &Locator| self.cases.iter().all(|case| case.matches(locator).is_empty());
        let filters = || self.filters(&shape, "").ok();
        let (kind, name) = set.head().ok_or("`it` is always there")?;
        let given = name.map(|name| self.name(name)).transpose()?.flatten();
        let given = given.filter(|given| given.text.contains(char::is_alphanumeric));
        let within = |hop: Hop| Some(scope.then([hop]).then(filters()?));
        let contained = shape.filters.iter().find_map(|filter| match filter {
            Filter::Containing(value) => self.phrase(value).ok(),
            _ => None,
        });
        // To leave out a relation only widens the search.
        let by_kind: Vec<Option<Locator>> = match (kind, name, given.clone()) {
            (Kind::Css, _, Some(selector)) => vec![within(Hop::Given(selector.text)).map(|found| found.shown())],
            (Kind::Text, _, Some(words)) if shape.filters.is_empty() => vec![within(Hop::Text(words))],
            (_, Some(Name::Icon(picture)), _) => vec![within(Hop::Icon(icon_names(&picture.to_lowercase())))],
            (_, _, Some(name)) if is_control(kind) => {
                [Words::Within(name.clone()), Words::Is(name)].map(|name| within(Hop::Control(name))).to_vec()
            }
            (Kind::Row, ..) if !shape.is_placed => vec![self.among_the_rows(set, &shape)],
            (Kind::Dialog, None, _) if shape.filters.is_empty() && self.seen_elsewhere(set).next().is_none() => {
                let others = Hop::Or(scope.then([Hop::role("alertdialog")]));
                vec![Some(scope.then([Hop::role("dialog"), others, Hop::Shown]))]
            }
            _ => Vec::new(),
        };
        let by_words = || {
            let is_literal = matches!(name, Some(Name::Exact(_) | Name::Noted(_)));
            // The name of a control or a picture need not be written anywhere.
            let is_written =
                !is_control(kind) && !matches!(kind, Kind::Image | Kind::Frame | Kind::BrowserTab | Kind::Page);
            let words = given.clone().filter(|_| is_literal).or(contained.clone()).filter(|_| is_written)?;
            Some(match kind {
                Kind::Row if is_literal => scope.element().then([Hop::Named(words)]),
                _ => scope.then([Hop::Text(words)]),
            })
        };
        let mut all = by_kind.into_iter().flatten().chain(self.seen_elsewhere(set)).chain(by_words());
        let found = all.find(is_empty).ok_or_else(|| never_seen(set))?;
        // A field may go by words that merely stand beside it.
        let is_field = matches!(kind, Kind::Field | Kind::Checkbox | Kind::Radio)
            && matches!(found.hops.last(), Some(Hop::Control(_)));
        match given.filter(|_| is_field) {
            None => Ok(found),
            Some(label) => {
                let mut others = self.seen_elsewhere(set).chain([scope.then([Hop::Text(label)])]);
                Ok(found.then([Hop::Or(others.find(is_empty).ok_or_else(|| never_seen(set))?)]))
            }
        }
    }

    /// A locator that finds nothing now, and would find nothing but a member of the set.
    pub fn likeness_of(&self, set: &Set) -> Bound<Locator> {
        let shape = Shape::of(set);
        let by_name = || {
            let (kind, name) = set.head().filter(|_| shape.anchors.is_empty() && !shape.is_placed)?;
            let hop = match (kind, name.map(|name| self.name(name)).transpose().ok()?.flatten()) {
                (Kind::Text, Some(words)) => Hop::Text(words),
                (Kind::Row, _) => return self.among_the_rows(set, &shape),
                (Kind::Dialog, None) => Hop::role("dialog"),
                (_, Some(name)) if is_control(kind) => Hop::Control(Words::Is(name)),
                _ => return None,
            };
            Some(self.scope_of(&shape).ok()?.then([hop]).then(self.filters(&shape, "").ok()?))
        };
        self.seen_elsewhere(set).next().or_else(by_name).ok_or_else(|| never_seen(set))
    }

    /// The rows of the list that is there, narrowed down to none.
    fn among_the_rows(&self, set: &Set, shape: &Shape) -> Option<Locator> {
        let all =
            shape.scope.into_iter().fold(Set::any(Kind::Row), |rows, scope| rows.related(Relation::In, scope.clone()));
        let has_rows = self.oracle().all_members(&all).is_ok_and(|rows| !rows.is_empty());
        if !has_rows || unfiltered(set, &|_| true) == all && shape.filters.is_empty() {
            return None;
        }
        let name = match set.head()?.1 {
            Some(name @ Name::Like(_)) => Some(Hop::Containing(Words::Within(self.name(name).ok()??))),
            Some(name) => Some(Hop::Named(self.name(name).ok()??)),
            None => None,
        };
        Some(self.locate(&all, Need::All).ok()?.shown().then(name).then(self.filters(shape, "").ok()?))
    }

    /// The locators of the set on those other pages of the run that had it.
    fn seen_elsewhere(&self, set: &Set) -> impl Iterator<Item = Locator> {
        let need = if matches!(set, Set::Kind(Kind::Row, None)) { Need::All } else { Need::Presence };
        let others = self.others().filter(move |other| {
            // Another page's rows are another list.
            let is_rows = matches!(set.head(), Some((Kind::Row, _)));
            let is_comparable =
                !is_rows || other.first().view.is_same_page(self.first().view) || self.has_same_path(other);
            self.first().members.is_empty() && is_comparable && other.oracle().some_members(set).is_ok()
        });
        others.filter_map(move |other| Some(other.locate(set, need).ok()?.shown()))
    }

    fn has_same_path(&self, other: &Scene) -> bool {
        let path = |scene: &Scene| scene.first().view.snapshot().url.split('?').next().map(str::to_owned);
        path(self) == path(other)
    }

    /// The same search in each frame of the scope, since a locator does not look into them.
    pub fn traces_in_frames(&self, set: &Set, trace: &Locator) -> Vec<Locator> {
        let case = self.first();
        let Ok(scope) = self.scope_of(&Shape::of(set)).map(|scope| scope.unfiltered()) else { return Vec::new() };
        let Some(rest) = trace.hops.strip_prefix(&scope.hops[..]) else { return Vec::new() };
        let frames = scope.then([Hop::tag("iframe"), Hop::Shown]);
        let count = case.matches(&frames).len();
        (0..count).map(|index| frames.then([Hop::Nth(index), Hop::Frame]).then(rest.iter().cloned())).collect()
    }
}
