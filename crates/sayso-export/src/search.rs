//! Looks for the plainest locator that finds just the wanted elements: by role if it can, and by class if it must.

use sayso_core::words::tokens;
use sayso_oracle::{Oracle, icon_names};

use crate::aria;
use crate::locator::{Hop, Label, Locator, Phrase, Selector, Words, between_figures};
use crate::matching::{Case, fits};
use crate::scene::Scene;

/// A way to pick elements out, and what it costs a reader.
pub type Way = (usize, Vec<Hop>);

const BY_ATTRIBUTE: usize = 3;
const BY_CSS: usize = 6;
/// How many ancestors are tried as the place to look in.
const MOST_HOLDERS: usize = 14;
const MEANINGFUL_TAGS: &[&str] = &[
    "article", "aside", "dd", "dl", "footer", "form", "h1", "h2", "h3", "h4", "h5", "h6", "header", "iframe", "input",
    "label", "li", "main", "mark", "nav", "section", "select", "summary", "table", "tbody", "textarea", "tfoot", "tr",
];
/// Class names that tell a state, a position or a look, and not what an element is.
const FLEETING: &[&str] = &[
    "active",
    "animating",
    "checked",
    "clearfix",
    "current",
    "disabled",
    "even",
    "expanded",
    "fade",
    "first",
    "focus",
    "focused",
    "hover",
    "in",
    "last",
    "odd",
    "open",
    "selected",
    "show",
    "transition",
    "ui",
    "visible",
];
const GENERATED: &[&str] =
    &["css-", "sc-", "tw-", "col-", "d-", "text-", "bg-", "is-", "has-", "Mui-", "ng-", "align-", "justify-", "float-"];

/// Whether an id or a class is likely to stay as it is.
fn is_steady(name: &str) -> bool {
    name.starts_with(|first: char| first.is_ascii_alphabetic())
        && name.chars().all(|letter| letter.is_ascii_alphabetic() || "-_".contains(letter))
        && !FLEETING.contains(&name)
        && !GENERATED.iter().any(|start| name.starts_with(start))
}

fn css(tag: &str, attribute: &'static str, value: &str) -> Vec<Hop> {
    vec![Hop::Css(Selector { is_child: false, tag: tag.to_owned(), attribute: Some((attribute, value.to_owned())) })]
}

/// The ways, each with these hops after it.
pub fn ending(ways: Vec<Way>, hops: &[Hop]) -> Vec<Way> {
    ways.into_iter().map(|(cost, own)| (cost, [&own[..], hops].concat())).collect()
}

/// The ways as tests of the elements that have been found, the plainest first.
fn among(mut ways: Vec<Way>) -> Vec<Way> {
    ways.retain(|(_, hops)| !matches!(&hops[0], Hop::Css(selector) if selector.is_child));
    ways.sort_by_key(|(cost, _)| *cost);
    ways.into_iter().map(|(cost, hops)| (cost + BY_CSS, vec![Hop::And(Locator::default().then(hops))])).collect()
}

impl Case<'_> {
    /// The ways that do not depend on what the element says.
    pub fn nameless(&self, index: usize) -> Vec<Way> {
        let (view, node) = (self.view, self.view.node(index));
        let mut ways = Vec::new();
        if let Some(role) = aria::role(view, index) {
            let level = aria::level(view, index).filter(|_| role == "heading");
            ways.push((0, vec![Hop::Role { role, name: None, level }]));
        }
        // The row of headings may stand among the others.
        if aria::role(view, index) == Some("row") {
            let cells = ["cell", "gridcell"].map(|role| Hop::Has(Locator::default().then([Hop::role(role)])));
            ways.extend(cells.map(|has| (BY_ATTRIBUTE, vec![Hop::role("row"), has])));
        }
        if is_steady(node.attribute("data-testid")) {
            ways.push((
                BY_ATTRIBUTE,
                vec![Hop::Attribute("getByTestId", "data-testid", node.attribute("data-testid").into())],
            ));
        }
        if MEANINGFUL_TAGS.contains(&node.tag.as_str()) {
            ways.push((BY_ATTRIBUTE, vec![Hop::tag(&node.tag)]));
        }
        let own =
            [("", "id"), (node.tag.as_str(), "name")].into_iter().filter(|(_, name)| is_steady(node.attribute(name)));
        ways.extend(own.map(|(tag, name)| (BY_CSS - 1, css(tag, name, node.attribute(name)))));
        let classes = node.attribute("class").split_whitespace().filter(|class| is_steady(class));
        ways.extend(classes.take(4).map(|class| (BY_CSS, css("", "class", class))));
        let child = Selector { is_child: true, tag: node.tag.clone(), attribute: None };
        ways.push((BY_CSS - 1, vec![Hop::Css(child)]));
        ways.push((BY_CSS * 2, vec![Hop::tag(&node.tag)]));
        ways
    }

    /// The ways to a control whose label is not tied to it: by the box that they share, or by its `id` or `name`.
    pub fn by_loose_label(&self, index: usize, label: &Phrase) -> Vec<Way> {
        let (own, labelled) = (self.nameless(index), Hop::Named(label.clone()));
        let boxes = self.view.lineage(index).skip(1).take(3).find(|outer| self.passes(*outer, &labelled));
        let boxes =
            ending(boxes.map(|outer| self.nameless(outer)).unwrap_or_default(), std::slice::from_ref(&labelled));
        let in_box = ending(boxes, &own[0].1).into_iter().map(|(cost, hops)| (cost + 1, hops));
        let is_identity =
            |(_, hops): &Way| matches!(&hops[..], [Hop::Css(Selector { attribute: Some(("id" | "name", _)), .. })]);
        let column =
            self.view.lineage(index).find_map(|row| self.oracle.column_and_cell(self.view.thing(row), &label.text));
        let in_column =
            column.map(|(heading, _)| (0, [&[Hop::Cell(self.view.text(heading).to_owned())], &own[0].1[..]].concat()));
        in_column.into_iter().chain(in_box).chain(own.iter().filter(|way| is_identity(way)).cloned()).collect()
    }

    /// The ways to a control by its picture. A name that is only a figure is what it shows, and not what it is.
    pub fn by_picture(&self, index: usize, picture: &str) -> Vec<Way> {
        let is_worded = aria::name(self.view, index).contains(char::is_alphabetic);
        let is_about_it = |hop: &Hop| match hop {
            Hop::Css(Selector { attribute: Some((_, value)), .. }) | Hop::Attribute(_, _, value) => {
                value.to_lowercase().contains(picture)
            }
            _ => false,
        };
        let marks =
            self.inside(index).flat_map(|inner| self.nameless(inner)).flat_map(|(_, hops)| hops).filter(is_about_it);
        let marks = marks.chain([Hop::Icon(icon_names(picture))]).map(|mark| Hop::Has(Locator::default().then([mark])));
        let pictured = marks.flat_map(|has| ending(self.nameless(index), &[has]));
        self.by_name(index, None).into_iter().filter(|_| is_worded).chain(pictured).collect()
    }

    /// The ways that find only an `error`, or only a `message`. With no sign of that in the markup, any way will do.
    pub fn marked_as(&self, index: usize, kind: &str) -> Vec<Way> {
        let classes = self.view.node(index).attribute("class").split_whitespace();
        let signs =
            classes.filter(|class| Oracle::is_hint_of(class, kind) && (is_steady(class) || *class == "Mui-error"));
        let marked: Vec<Way> = signs.map(|class| (BY_ATTRIBUTE, css("", "class", class))).collect();
        let others = self.nameless(index).into_iter();
        let is_enough = |hops: &[Hop]| kind == "message" && matches!(hops, [Hop::Role { .. }]);
        let penalty = if marked.is_empty() { 0 } else { BY_CSS * 3 };
        others.map(|(cost, hops)| (cost + if is_enough(&hops) { 0 } else { penalty }, hops)).chain(marked).collect()
    }

    /// The ways that go by the element's name. `given` is what the spec calls it, and figures beside that may vary.
    pub fn by_name(&self, index: usize, given: Option<&Phrase>) -> Vec<Way> {
        let (view, node) = (self.view, self.view.node(index));
        let (name, shown) = (aria::name(view, index), aria::folded(self.text(index)));
        let is_given = |text: &str| given.is_some_and(|given| tokens(&given.text) == tokens(text));
        let phrase = |text: &str| given.filter(|given| given.text == text).cloned().unwrap_or_else(|| Phrase::of(text));
        let is_noted = given.is_some_and(|given| *given != Phrase::of(&given.text));
        let has_figure = |text: &str| text.contains(|letter: char| letter.is_ascii_digit());
        let mut ways = Vec::new();
        if let Some(role) = aria::role(view, index).filter(|_| !name.is_empty()) {
            let is_counted = has_figure(&name) && given.is_some_and(|given| !has_figure(&given.text));
            let label = match aria::has_glyph(view, index) || is_counted {
                _ if aria::names_itself(view, index) => Label::Start(name.clone()),
                true => Label::Loose { name: name.clone(), is_counted },
                false => Label::Exact(phrase(&name)),
            };
            let is_fixed = !matches!(&label, Label::Exact(own) if Some(own) == given);
            let named = |label| Hop::Role { role, name: Some(label), level: None };
            // The name may be another than the written one, or go on with data, as in "Remove Dune".
            let is_written = given.is_some_and(|given| {
                let words = Words::Within(given.clone());
                let is_all = is_given(&name) || is_given(&between_figures(&name).join(" "));
                !is_all && self.passes(index, &Hop::Named(given.clone()))
                    || fits(&shown, &words) && !fits(&name, &words)
            });
            if !(is_written || is_noted && is_fixed) && name.contains(char::is_alphanumeric) {
                ways.push((0, vec![named(label)]));
            }
        }
        for (method, attribute) in [("getByPlaceholder", "placeholder"), ("getByTitle", "title")] {
            if node.has(attribute) && !is_noted {
                ways.push((BY_ATTRIBUTE, vec![Hop::Attribute(method, attribute, node.attribute(attribute).into())]));
            }
        }
        let whole = match given {
            Some(given) if is_given(&shown) => Some(given.clone()),
            _ => (!is_noted && (1..=80).contains(&shown.len())).then(|| Phrase::of(&shown)),
        };
        let part = given.filter(|_| !is_given(&shown)).map(|given| Hop::Named(given.clone()));
        let tests = part.into_iter().chain(whole.clone().map(|whole| Hop::Containing(Words::Is(whole))));
        for test in tests.filter(|test| self.passes(index, test)) {
            ways.extend(
                ending(self.nameless(index), &[test]).into_iter().map(|(cost, hops)| (cost + BY_ATTRIBUTE, hops)),
            );
        }
        ways.extend(whole.map(|whole| (BY_CSS, vec![Hop::Text(whole)])));
        ways
    }

    /// The ways to an element that holds what is wanted.
    fn holding(&self, index: usize) -> Vec<Way> {
        let view = self.view;
        let mut ways: Vec<Way> = self.nameless(index).into_iter().filter(|(cost, _)| *cost <= BY_CSS).collect();
        ways.retain(|(_, hops)| !matches!(&hops[..], [Hop::Css(selector)] if selector.is_child));
        let label = Some(view.node(index).attribute("aria-label")).filter(|label| !label.is_empty());
        if let Some((role, label)) = aria::role(view, index).zip(label) {
            ways.push((1, vec![Hop::Role { role, name: Some(Label::Exact(Phrase::of(label))), level: None }]));
        }
        ways.into_iter().map(|(cost, hops)| (cost / 2 + 1, hops)).collect()
    }
}

/// How a locator must stand to what is wanted.
#[derive(Clone, Copy, PartialEq)]
pub enum Fit {
    /// It finds those and no others.
    Exactly,
    /// The same for one element, which may be told from its likes by its position.
    OrByPosition,
    /// It finds some of them and no others.
    Partly,
}

impl Scene<'_> {
    /// Goes from `scope` into the frames around an element.
    pub fn entered(&self, scope: &Locator, node: usize) -> Option<Locator> {
        let case = self.first();
        let start = case.matches(scope).into_iter().find(|start| case.view.thing(*start).has(node))?;
        let between = case.view.lineage(node).skip(1).take_while(|outer| *outer >= start);
        let Some(frame) = between.filter(|outer| case.view.node(*outer).tag == "iframe").last() else {
            return Some(scope.clone());
        };
        let way = match frame == start {
            true => scope.clone(),
            false => {
                self.search(scope, &vec![vec![frame]; self.cases.len()], case.nameless(frame), Fit::OrByPosition)?
            }
        };
        self.entered(&way.unfiltered().then([Hop::Frame]), node)
    }

    /// A locator that starts with `scope`, ends in one of the `ways`, and finds what is `wanted` in each case.
    pub fn search(&self, scope: &Locator, wanted: &[Vec<usize>], ways: Vec<Way>, fit: Fit) -> Option<Locator> {
        let (case, own) = self.cases.iter().zip(wanted).find(|(_, own)| !own.is_empty())?;
        let (view, first) = (case.view, own[0]);
        let scope = if wanted[0].is_empty() { scope.clone() } else { self.entered(&scope.unfiltered(), first)? };
        let starts = case.matches(&scope);
        // In a scope of several elements, one of them may be what is wanted, or be the place to look in.
        let start = view.lineage(first).find(|outer| starts.len() > 1 && starts.contains(outer));
        if start == Some(first) {
            return among(ways).into_iter().find_map(|(_, hops)| self.verified(scope.then(hops), wanted, fit));
        }
        let holders = view.lineage(first).skip(1).take_while(|outer| !starts.contains(outer));
        let holders =
            holders.filter(|outer| fit == Fit::Partly || own.iter().all(|node| view.thing(*outer).has(*node)));
        let holders: Vec<Vec<Way>> = holders.map(|outer| case.holding(outer)).filter(|ways| !ways.is_empty()).collect();
        let nearest = || holders.iter().take(MOST_HOLDERS).enumerate();
        let singles = nearest().flat_map(|(_, ways)| ways.iter().cloned());
        let pairs = nearest().take(3).flat_map(|(at, inner)| {
            let outer = holders[at + 1..].iter().take(MOST_HOLDERS).flatten();
            outer.flat_map(|outer| {
                inner.iter().take(2).map(|inner| (outer.0 + inner.0 + 2, [&outer.1[..], &inner.1].concat()))
            })
        });
        let own_part = among(start.map(|start| case.holding(start)).unwrap_or_default());
        let places: Vec<Way> = [(0, Vec::new())].into_iter().chain(singles).chain(pairs).chain(own_part).collect();
        let mut options: Vec<(usize, &Way, &Way)> =
            ways.iter().flat_map(|way| places.iter().map(move |place| (way.0 + place.0, place, way))).collect();
        options.sort_by_key(|(cost, ..)| *cost);
        let is_rootless = |locator: &Locator| {
            locator.member.is_none() && matches!(locator.hops.first(), Some(Hop::Css(selector)) if selector.is_child)
        };
        let locators = || {
            let all = options.iter().map(|(_, place, way)| scope.then(place.1.iter().chain(&way.1).cloned()));
            all.filter(|locator| !is_rootless(locator))
        };
        let by_position = || {
            let placed = |locator: Locator| {
                let locator = if view.is_seen(first) { locator.shown() } else { locator };
                let all = case.matches(&locator);
                let placed = locator.then([Hop::Nth(all.iter().position(|node| *node == first)?)]);
                Some((all.len(), self.verified(placed, wanted, fit)?))
            };
            locators().take(60).filter_map(placed).min_by_key(|(rivals, _)| *rivals).map(|(_, locator)| locator)
        };
        let found = locators().find_map(|locator| self.verified(locator, wanted, fit));
        found.or_else(|| (fit == Fit::OrByPosition).then(by_position)?)
    }

    /// The locator, if it finds what is wanted. Unless it goes by role or id, it must pass over what is hidden, of which
    /// a snapshot knows nothing.
    pub fn verified(&self, locator: Locator, wanted: &[Vec<usize>], fit: Fit) -> Option<Locator> {
        let is_right = |locator: &Locator| {
            self.cases.iter().zip(wanted).all(|(case, wanted)| match case.matches(locator) {
                found if fit == Fit::Partly => !found.is_empty() && found.iter().all(|node| wanted.contains(node)),
                found => found == *wanted,
            })
        };
        let is_sure = match locator.hops.last() {
            Some(Hop::Css(Selector { attribute: Some((name, _)), .. })) => *name == "id",
            Some(Hop::Css(_) | Hop::Attribute(..) | Hop::Given(_) | Hop::Or(_)) => false,
            _ => true,
        };
        let shown = locator.shown();
        [locator.clone()].into_iter().filter(|_| is_sure).chain([shown, locator]).find(is_right)
    }
}
