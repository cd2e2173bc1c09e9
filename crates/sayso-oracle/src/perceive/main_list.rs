//! Which of the lists in a page or a section is the one that it is about.

use std::collections::HashSet;

use sayso_core::snapshot::flag;
use sayso_core::step::Kind;

use super::records::{List, Origin};
use super::{Role, Thing, View, outermost};

/// A second list that weighs this much of the first leaves it in doubt which one is meant.
const RIVAL: f64 = 0.85;

impl View {
    /// Whether a list only offers ways to go or things to do, each in a word or two, side by side or in the furniture.
    pub(crate) fn is_menu_bar(&self, list: &List) -> bool {
        let is_one_control = |record: &Thing| {
            self.pieces(*record).count() <= 2
                && self.controls(*record).any(|node| self.text(self.thing(node)) == self.text(*record))
        };
        let side_by_side = list.records.len() >= 2
            && self.rect(list.records[0]).gap(self.rect(list.records[1])).1 == 0.0
            && self.rect(list.whole).height < self.rect(list.records[0]).height * 1.9;
        let is_flat = side_by_side && self.rect(list.whole).height < 70.0;
        list.origin != Origin::Table
            && (is_flat || self.hints_at(list.whole.node, "navigation") && list.records.iter().all(is_one_control))
    }

    /// Whether a list holds only the notices that float over the page.
    pub(crate) fn is_toast_stack(&self, list: &List) -> bool {
        let is_toast = |record: &Thing| {
            self.is_a(record.node, &[], &["status", "alert"])
                || self.is_fixed(record.node)
                    && self
                        .messages()
                        .iter()
                        .any(|message| message.holds(*record) || self.text(*message) == self.text(*record))
        };
        !list.records.is_empty() && list.records.iter().all(is_toast)
    }

    /// How much a list looks like what `scope` is about.
    fn weight(&self, list: &List, scope: Thing) -> f64 {
        let is_elsewhere = self.furniture_around(list.whole).is_some_and(|(_, region)| {
            !region.holds(scope) && !self.rect(region).area().gt(&(self.rect(scope).area() * 0.7))
        });
        let is_nested = |outer: &List| {
            scope.holds(outer.whole)
                && if matches!(outer.origin, Origin::Repeated | Origin::Groups) {
                    list.origin == Origin::Repeated && !self.is_page_part(outer)
                } else {
                    outer.records.len() >= 2
                }
        };
        let is_in_link = self.lineage(list.whole.node).any(|outer| self.role(outer) == Role::Link);
        if is_elsewhere
            || is_in_link && scope == self.page()
            || self.is_toast_stack(list)
            || scope == self.page() && self.is_menu_bar(list)
            || list.records.is_empty() && list.columns.is_empty() && list.origin == Origin::Table
        {
            return 0.0;
        }
        // Height counts for less than width, so that a list is not outweighed merely because it is short.
        let rect = list.records.iter().fold(self.rect(list.whole), |all, record| all.union(self.rect(*record)));
        let height: f64 =
            list.records.iter().map(|record| self.rect(*record).area()).sum::<f64>() / rect.width.max(1.0);
        let count = list.records.len() as f64;
        let kind = match list.origin {
            _ if !list.columns.is_empty() => 4.0,
            Origin::Declared if list.records.is_empty() => 0.3,
            Origin::Declared if self.is_a(list.whole.node, &[], &["listbox"]) => 0.6,
            Origin::Declared => (1.1 + 0.3 * count).min(2.0),
            Origin::Table => 2.0,
            Origin::Groups => 0.1,
            Origin::Repeated if self.is_page_part(list) => 0.1,
            Origin::Repeated => (0.6 + 0.3 * count).min(2.0),
        };
        let is_pair =
            |record: &Thing| self.cells(*record).first().is_some_and(|cell| self.is_a(cell.node, &["th"], &[]));
        let is_facts = list.origin == Origin::Table && list.columns.is_empty() && list.records.iter().all(is_pair);
        let is_labelled_field = |record: &Thing| {
            matches!(self.cells(*record)[..], [label, value] if self.controls(label).next().is_none()
                && self.controls(value).any(|node| self.role(node).is_field())
                && (self.text(label).ends_with(':') || label.nodes().any(|node| self.node(node).tag == "label")))
        };
        let is_form = list.records.len() > 1 && list.records.iter().all(is_labelled_field);
        let is_minor = is_facts
            || self.are_figures(list)
            || is_form
            || self.is_menu_bar(list)
            || self.records_around(list.whole).any(|(outer, _)| is_nested(outer));
        rect.width * (height + 20.0).sqrt() * kind * if is_minor { 0.2 } else { 1.0 }
    }

    /// Tiles side by side, each with a figure and its caption, sum a page up.
    fn are_figures(&self, list: &List) -> bool {
        let is_tile = |record: &Thing| {
            let is_figure = |line: &str| line.contains(char::is_numeric) && !line.contains(char::is_alphabetic);
            let text = self.text(*record);
            text.lines().count() == 2 && text.lines().any(is_figure) && self.controls(*record).next().is_none()
        };
        matches!(list.records[..], [first, second, _, ..] if (self.rect(first).y - self.rect(second).y).abs() < 1.0)
            && list.origin == Origin::Repeated
            && list.records.iter().all(is_tile)
    }

    /// The few large parts of a page can be built alike too. One of them then holds the real list, or a main heading.
    pub(crate) fn is_page_part(&self, list: &List) -> bool {
        list.origin == Origin::Groups
            || list.origin == Origin::Repeated && *list.is_page_part.get_or_init(|| self.looks_like_layout(list))
    }

    fn looks_like_layout(&self, list: &List) -> bool {
        let heights = list.records.iter().map(|record| self.rect(*record).height);
        let uneven = heights.clone().fold(0.0, f64::max) > heights.fold(f64::MAX, f64::min) * 2.5;
        let is_section =
            |record: &Thing| self.is_a(record.node, &["section", "fieldset"], &[]) && !self.is_card(*record);
        let are_sections = || {
            list.records.iter().all(is_section)
                && list.whole.nodes().any(|node| self.is_a(node, &["table", "ul", "ol"], &[]))
        };
        let has_structure = |record: &Thing| record.nodes().any(|node| self.is_a(node, &["h1", "table"], &[]));
        let is_mostly_list = |record: &&Thing| {
            record.nodes().any(|node| {
                self.is_a(node, &["ul", "ol"], &["list"]) && self.boxes[node].area() * 2.0 > self.rect(**record).area()
            })
        };
        let one_is_list = || list.records.len() > 1 && list.records.iter().filter(is_mostly_list).count() == 1;
        list.records.len() <= 3 && (uneven || one_is_list())
            || are_sections()
            || list.records.iter().any(has_structure)
            || self.are_blocks_of_a_form(list)
    }

    /// The records of a list have the same fields. The blocks of a form have few words in common.
    pub(crate) fn are_blocks_of_a_form(&self, list: &List) -> bool {
        if !self.lineage(list.whole.node).any(|outer| self.is_a(outer, &["form"], &["form"])) {
            return false;
        }
        let labels = |record: &Thing| {
            let fields = self
                .controls(*record)
                .filter(|node| matches!(self.role(*node), Role::Textbox | Role::Select | Role::Picker));
            fields.map(|node| self.name(node)).collect::<Vec<_>>()
        };
        let blocks: Vec<Vec<String>> = list.records.iter().map(labels).collect();
        let labels: Vec<&String> = blocks.iter().flatten().collect();
        let first_words: HashSet<_> = labels.iter().filter_map(|label| label.split_whitespace().next()).collect();
        // One field in each may be labelled with the name of its record.
        blocks.iter().filter(|labels| !labels.is_empty()).count() >= 2
            && first_words.len() * 3 > labels.len() * 2
            && blocks.iter().any(|labels| labels.len() != 1)
    }

    /// The list that `scope` is about; more than one if they weigh the same.
    pub(crate) fn main_lists(&self, scope: Thing) -> Vec<&List> {
        if let Some(own) = self
            .lists
            .iter()
            .find(|list| list.whole == scope && matches!(list.origin, Origin::Table | Origin::Declared))
        {
            return vec![own];
        }
        let is_inside = |list: &&List| {
            scope.holds(list.whole)
                || !list.records.is_empty()
                    && list.records.iter().all(|record| scope.holds(*record) && *record != scope)
        };
        // The lines of a card that stands alone are not the scope's list.
        let cards = self.familiar_cards(scope);
        let in_card = |whole: Thing| {
            cards[..cards.partition_point(|card| card.node <= whole.node)].last().is_some_and(|card| card.holds(whole))
        };
        let is_inside = |list: &&List| is_inside(list) && !(list.origin == Origin::Repeated && in_card(list.whole));
        let mut weighed: Vec<(f64, &List)> =
            self.lists.iter().filter(is_inside).map(|list| (self.weight(list, scope), list)).collect();
        weighed.sort_by(|a, b| b.0.total_cmp(&a.0));
        let Some((best, first)) = weighed.first().copied().filter(|(weight, _)| *weight > 0.0) else {
            return Vec::new();
        };
        let is_rival =
            |list: &List| std::ptr::eq(list, first) || !list.whole.holds(first.whole) && !first.whole.holds(list.whole);
        weighed
            .into_iter()
            .filter(|(weight, list)| *weight >= best * RIVAL && is_rival(list))
            .map(|(_, list)| list)
            .collect()
    }

    /// Links in no list that are whole cards, with a heading and more, as the one result of a search is.
    pub(crate) fn linked_cards(&self, scope: Thing) -> Vec<Thing> {
        let is_card = |card: &Thing| {
            *card != scope
                && self.pieces(*card).count() > 2
                && card.nodes().any(|node| self.is_a(node, &["h2", "h3", "h4", "h5", "h6"], &["heading"]))
                && self.furniture_around(*card).is_none()
                && self.records_around(*card).all(|(list, _)| self.is_page_part(list))
        };
        let links = self.controls(scope).filter(|node| self.role(*node) == Role::Link);
        links.map(|node| self.thing(node)).filter(is_card).collect()
    }

    /// Boxes that look like a record though they stand alone.
    pub(crate) fn lone_records(&self, scope: Thing) -> Vec<Thing> {
        let is_card = |node: usize| {
            !self.node(node).is(flag::INLINE)
                && self.role(node) == Role::Plain
                && (self.is_a(node, &["article"], &["article"]) || self.hints_at(node, "record"))
        };
        let is_free = |card: &Thing| {
            self.pieces(*card).count() >= 2
                && self.furniture_around(*card).is_none_or(|(kind, _)| kind == Kind::Sidebar)
        };
        outermost(self.elements(scope, is_card).into_iter().filter(is_free).collect())
    }
}
