//! Finds rows, cells and lists.

use std::cell::RefCell;
use std::collections::{HashMap, HashSet};

use sayso_core::step::Kind;
use sayso_core::words::{find_phrase, tokens};

use super::{by_name, ranked};
use crate::find::{Candidates, Purpose, Rank};
use crate::naming::{Fit, Style, Wanted, is_near};
use crate::oracle::{Oracle, Trouble, listing};
use crate::perceive::{List, Role, Thing, innermost, outermost};

impl Oracle<'_> {
    /// The list that each scope is about. A scope that is one record stands for itself.
    fn main_records(&self, scopes: &[Thing], strict: bool) -> Result<Vec<Thing>, Trouble> {
        let view = self.view;
        let mut records = Vec::new();
        let whole = [Thing {
            node: scopes.first().map_or(0, |scope| scope.node),
            end: scopes.last().map_or(0, |scope| scope.end),
        }];
        for scope in if scopes.len() > 1 && scopes == view.region(Kind::Main) { &whole } else { scopes } {
            match &view.main_lists(*scope)[..] {
                [] => records.extend(self.single_cards(*scope, strict)?),
                lists @ [_, _, ..] if strict => {
                    let first_of = |list: &&List| {
                        list.records.first().map_or("an empty one".into(), |record| {
                            format!("one that starts with {}", self.describe(*record))
                        })
                    };
                    return Err(Trouble::Unsure(format!(
                        "several lists could be meant: {}",
                        listing(lists.iter().map(first_of))
                    )));
                }
                lists => records.extend(lists.iter().flat_map(|list| &list.records)),
            }
        }
        Ok(records)
    }

    /// What stands alone in a scope that has no list. A box that may or may not be a record is never counted as none.
    fn single_cards(&self, scope: Thing, strict: bool) -> Result<Vec<Thing>, Trouble> {
        let view = self.view;
        let mut cards = view.familiar_cards(scope);
        cards.extend(
            view.lone_records(scope).into_iter().filter(|card| *card != scope && view.node(card.node).tag == "article"),
        );
        cards.retain(|card| view.furniture_around(*card).is_none_or(|(_, region)| region.holds(scope)));
        let first = view.pieces(scope).next();
        let could_be_record = |node: usize| {
            let thing = view.thing(node);
            let is_own_box = view.is_card(thing)
                && first.is_some_and(|first| !thing.has(first))
                && view.furniture_around(thing).is_none();
            is_own_box
                && !view.is_placeholder(thing)
                && view.headings().iter().any(|(heading, level)| *level > 1 && thing.holds(*heading))
                && view.controls(thing).all(|inner| !view.role(inner).is_field())
        };
        let is_doubted = cards.is_empty() && strict && scope != view.page();
        match view.elements(scope, |node| is_doubted && could_be_record(node)).first() {
            Some(card) => {
                Err(Trouble::Unsure(format!("there is no list, and {} may or may not be a row", self.describe(*card))))
            }
            _ => Ok(outermost(cards)),
        }
    }

    pub(super) fn records(
        &self,
        wanted: Option<&Wanted>,
        scopes: &[Thing],
        purpose: Purpose,
        narrowed: bool,
    ) -> Result<Candidates, Trouble> {
        let view = self.view;
        let widely = purpose != Purpose::Survey && (wanted.is_some() || narrowed);
        let mut found = ranked(self.main_records(scopes, !widely)?, 0);
        if widely {
            let has_main = !found.is_empty();
            for list in view
                .lists()
                .iter()
                .filter(|list| (scopes != [view.page()] || !view.is_menu_bar(list)) && !view.is_toast_stack(list))
            {
                let furniture = view
                    .furniture_around(list.whole)
                    .filter(|(_, region)| !scopes.iter().any(|scope| region.holds(*scope)));
                if furniture.is_none_or(|(kind, _)| kind == Kind::Sidebar) {
                    let inside = list
                        .records
                        .iter()
                        .copied()
                        .filter(|record| scopes.iter().any(|scope| scope.holds(*record) && scope != record));
                    found.extend(ranked(
                        inside,
                        if view.is_page_part(list) { 3 } else { 1 + u8::from(furniture.is_some()) },
                    ));
                }
            }
            let cards = scopes.iter().filter(|_| wanted.is_some()).flat_map(|scope| view.linked_cards(*scope));
            found.extend(ranked(cards, 4));
            found.extend(ranked(scopes.iter().filter(|_| !has_main).flat_map(|scope| view.lone_records(*scope)), 4));
        }
        // The records of the main list are there twice.
        let fits = RefCell::new(HashMap::new());
        let mut found = by_name(found, wanted, |wanted, record| {
            *fits.borrow_mut().entry(record).or_insert_with(|| self.is_record_called(wanted, record))
        });
        if wanted.is_some() {
            // The head of a card has the card's title too.
            let titled =
                found.iter().filter(|(_, rank)| rank.fit == Fit::Exact && rank.distance < 3).map(|(thing, _)| *thing);
            let cards: Vec<Thing> = titled.filter(|thing| view.is_card(*thing)).collect();
            found.retain(|(thing, _)| !cards.iter().any(|card| card != thing && card.holds(*thing)));
            let others =
                innermost(found.iter().filter(|(_, rank)| rank.distance > 0).map(|(thing, _)| *thing).collect());
            let others: HashSet<Thing> = others.into_iter().collect();
            found.retain(|(thing, rank)| rank.distance == 0 || others.contains(thing));
        }
        Ok(found)
    }

    /// A record goes by any of its parts, or by several that stand in a row, such as a first and a last name.
    fn is_record_called(&self, wanted: &Wanted, record: Thing) -> Option<Fit> {
        let view = self.view;
        let text = view.filled_text(record);
        if text != view.text(record) && self.is_for_entry(record) && self.has_words(wanted, view.text(record)).is_none()
        {
            return None;
        }
        if find_phrase(&tokens(text), &wanted.words).is_none() {
            if wanted.style != Style::Like {
                return None;
            }
            return self.has_words(wanted, text).filter(|_| {
                tokens(text).windows(wanted.words.len().max(1)).all(|words| !is_near(words, &wanted.words))
                    || wanted.words.len() == 1
            });
        }
        let pieces: Vec<&str> = view.pieces(record).map(|piece| view.filled_text(view.thing(piece))).collect();
        let is_run = |start: usize| {
            (start + 1..=pieces.len().min(start + wanted.words.len() + 2))
                .any(|end| wanted.is(&pieces[start..end].join(" ")))
        };
        let mut clauses = text
            .split(['\n', '|', '·', '•'])
            .flat_map(|line| [", ", ": ", " - ", " – ", " — "].into_iter().flat_map(move |mark| line.split(mark)));
        if wanted.is(&view.title_of(record)) {
            Some(Fit::Exact)
        } else if (0..pieces.len()).any(is_run) || clauses.any(|clause| wanted.is(clause)) {
            // In a table no column comes first: the "1" of a locker is no better than the "1" of a size.
            Some(if view.is_a(record.node, &["tr"], &["row"]) { Fit::Exact } else { Fit::Short })
        } else {
            (wanted.style == Style::Like).then_some(Fit::Loose)
        }
    }

    /// Whether what looks like a record is a search bar or a block of a form, and so lists nothing that is typed there.
    fn is_for_entry(&self, record: Thing) -> bool {
        let view = self.view;
        let is_block =
            |(list, own): (&List, Thing)| own == record && list.columns.is_empty() && view.are_blocks_of_a_form(list);
        view.records_around(record).any(is_block)
            || view.controls(record).any(|node| view.role(node) == Role::Textbox && self.is_about(node, "search"))
    }

    pub(super) fn cells(&self, wanted: Option<&Wanted>, scopes: &[Thing]) -> Result<Candidates, Trouble> {
        let view = self.view;
        let mut found = Candidates::new();
        for scope in scopes {
            let own = view.record_around(*scope).filter(|(_, record)| record == scope).map(|(_, record)| vec![record]);
            for record in own.map_or_else(|| self.main_records(&[*scope], true), Ok)? {
                found.extend(match wanted {
                    Some(wanted) => self
                        .cell_in(record, wanted)
                        .or_else(|| self.title_cell(record, wanted))
                        .map(|(cell, fit)| (cell, Rank { fit, distance: 0 }))
                        .into_iter()
                        .collect(),
                    None => ranked(view.cells(record), 0),
                });
            }
        }
        Ok(found)
    }

    /// A record with no columns still has a title.
    fn title_cell(&self, record: Thing, wanted: &Wanted) -> Option<(Thing, Fit)> {
        let title = tokens(&self.view.title_of(record));
        let place = self.view.wherever(record, title.len(), |words| words == title).into_iter().next();
        place
            .filter(|_| wanted.style == Style::Like && Self::is_title_label(&wanted.text))
            .map(|place| (place, Fit::Short))
    }

    pub(crate) fn cell_in(&self, record: Thing, column: &Wanted) -> Option<(Thing, Fit)> {
        let view = self.view;
        let (list, _) = view.record_around(record).filter(|(_, own)| *own == record)?;
        let fit = |heading: &Thing| {
            let names = view.names(heading.node);
            let equivalent = || names.iter().any(|name| column.is_equivalent(name, &[])).then_some(Fit::Equivalent);
            Some((column.fit(&names, || view.short_names(*heading)).or_else(equivalent)?, *heading))
        };
        let (fit, heading) = list.columns.iter().filter_map(fit).min()?;
        Some((view.cell_under(record, heading)?, fit))
    }

    pub(super) fn lists(
        &self,
        wanted: Option<&Wanted>,
        scopes: &[Thing],
        narrowed: bool,
    ) -> Result<Candidates, Trouble> {
        let view = self.view;
        let main = |scope: &Thing| view.main_lists(*scope).into_iter().map(|list| list.whole).collect::<Vec<_>>();
        let all =
            || view.lists().iter().map(|list| list.whole).filter(|list| scopes.iter().any(|scope| scope.holds(*list)));
        if wanted.is_none() {
            return Ok([ranked(scopes.iter().flat_map(main), 0), ranked(all().filter(|_| narrowed), 1)].concat());
        }
        if let Some(wanted) = wanted.filter(|wanted| wanted.style == Style::Like) {
            return Ok(self.described_lists(wanted, scopes));
        }
        let sections = self.sections(wanted, scopes).into_iter();
        Ok(sections.flat_map(|(section, rank)| main(&section).into_iter().map(move |list| (list, rank))).collect())
    }
}
