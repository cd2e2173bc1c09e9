//! Cards that are cut into rows or sorted into groups, and are still one list.

use super::records::{List, Origin};
use super::{Thing, View};

impl View {
    /// A grid is often cut into rows of cards. The cards are the records.
    pub(super) fn flatten_grids(&mut self) {
        let mut lists = std::mem::take(&mut self.lists);
        for outer in (0..lists.len()).rev().filter(|_| lists.len() < 500).collect::<Vec<_>>() {
            let cards_in = |row: &Thing| {
                let inner = lists[outer + 1..]
                    .iter()
                    .find(|inner| row.holds(inner.whole) && self.filled_text(inner.whole) == self.filled_text(*row))?;
                let is_card = |card: &Thing| {
                    self.rect(*card).height >= 80.0 && self.rect(*card).width < self.rect(*row).width * 0.55
                };
                (inner.origin == Origin::Repeated && inner.records.iter().all(is_card)).then(|| inner.records.clone())
            };
            let rows: Vec<Option<Vec<Thing>>> = lists[outer].records.iter().map(cards_in).collect();
            // The last row may have one card, which is no list by itself.
            if lists[outer].origin == Origin::Repeated
                && rows.len() >= 2
                && rows[..rows.len() - 1].iter().all(Option::is_some)
            {
                let cards =
                    rows.into_iter().zip(&lists[outer].records).flat_map(|(cards, row)| cards.unwrap_or(vec![*row]));
                lists[outer].records = cards.collect();
            }
        }
        self.lists = lists;
    }

    /// Where cards stand in headed groups, the cards of all the groups are one list.
    pub(super) fn ungroup(&mut self) {
        let mut index = 0;
        while index < self.lists.len().min(500) {
            let outer = &self.lists[index];
            let fills = |inner: &List, group: &Thing| {
                group.holds(inner.whole)
                    && inner.records.iter().map(|card| self.filled_text(*card).len()).sum::<usize>() * 10
                        >= self.filled_text(*group).len() * 6
            };
            let is_cards = |inner: &&List| {
                inner.origin != Origin::Table
                    && inner.records.len() >= 2
                    && inner.records.iter().all(|card| self.is_card(*card))
            };
            let model = self.lists[index + 1..]
                .iter()
                .filter(is_cards)
                .find(|inner| outer.records.iter().any(|group| fills(inner, group)));
            if let Some(model) = model.filter(|_| outer.origin == Origin::Repeated && outer.records.len() >= 2) {
                let records =
                    outer.records.iter().flat_map(|group| self.cards_like(model.records[0].node, *group)).collect();
                let cards = List {
                    whole: outer.whole,
                    records,
                    columns: Vec::new(),
                    origin: Origin::Repeated,
                    is_page_part: Default::default(),
                };
                self.lists[index].origin = Origin::Groups;
                index += 1;
                self.lists.insert(index, cards);
            }
            index += 1;
        }
    }
}
