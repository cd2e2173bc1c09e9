//! A filter or a search leaves just the rows that fit, and clearing it brings the others back.

use sayso_core::step::{Kind, quote};
use sayso_oracle::inventory::{Inventory, Row};

use crate::page::{Change, has_same_rows, has_words, is_partial, is_same, lacking, listed, rows_in, text_of, titles};
use crate::{Case, PHRASES, Ruling, broken, holds, main_list, path_of, undecided};

/// The one place in the rows at which the value stands, if every row has one value there.
struct Facet<'a> {
    slot: &'a str,
    nth: usize,
}

impl<'a> Facet<'a> {
    fn of(value: &str, rows: &'a [Row]) -> Option<Self> {
        // A control with a row's own name opens that row.
        if rows.iter().any(|row| is_same(&row.title, value)) {
            return None;
        }
        let mut places: Vec<(&str, usize)> = Vec::new();
        for row in rows {
            for (at, cell) in row.cells.iter().enumerate().filter(|(_, cell)| is_same(&cell.text, value)) {
                places.push((&cell.slot, row.cells[..at].iter().filter(|other| other.slot == cell.slot).count()));
            }
        }
        places.dedup();
        let [(slot, nth)] = places[..] else { return None };
        let count = |row: &Row| row.cells.iter().filter(|cell| cell.slot == slot).count();
        rows.iter().all(|row| count(row) == count(&rows[0])).then_some(Self { slot, nth })
    }

    fn value<'r>(&self, row: &'r Row) -> &'r str {
        row.cells.iter().filter(|cell| cell.slot == self.slot).nth(self.nth).map_or("", |cell| &cell.text)
    }
}

fn has_letters(text: &str, letters: &str) -> bool {
    text.to_lowercase().contains(&letters.to_lowercase())
}

fn open_tabs(page: &Inventory) -> Vec<bool> {
    page.controls.iter().filter(|one| one.kind == Kind::Tab).map(|tab| tab.is_selected).collect()
}

impl Case<'_> {
    /// Whether a drop-down has gone from "All" to the subject.
    fn was_unfiltered(&self, page: &Inventory) -> bool {
        let fields = |page: &'_ Inventory| {
            page.controls.iter().filter(|one| one.kind == Kind::Field).map(|one| one.value.clone()).collect::<Vec<_>>()
        };
        let (then, now) = (fields(page), fields(self.now));
        then.len() == now.len()
            && then.iter().zip(&now).any(|(then, now)| PHRASES.starts("everything", then) && is_same(now, self.subject))
    }

    /// Whether the value is offered in the same drop-down, or the same group of controls, as the subject.
    fn is_alternative(&self, value: &str) -> bool {
        let controls = || self.now.controls.iter().filter(|one| one.row.is_none());
        let offers = |options: &[String], wanted: &str| options.iter().any(|option| is_same(option, wanted));
        let group = controls().find(|one| is_same(&one.name, self.subject)).map(|one| one.group);
        controls().any(|one| {
            offers(&one.options, self.subject) && offers(&one.options, value)
                || Some(one.group) == group && is_same(&one.name, value)
        })
    }

    /// "Remote" may be a place in the rows, and a kind of work in the filter. The filter's last open menu tells which.
    fn could_be_offered(&self, facet: &Facet, rows: &[Row]) -> bool {
        let offers = |page: &Inventory, value: &str| {
            page.controls.iter().any(|one| one.kind == Kind::Option && is_same(&one.name, value))
        };
        let Some(menu) = self.earlier.iter().rev().find(|page| offers(page, self.subject)) else { return true };
        let others = || rows.iter().map(|row| facet.value(row)).filter(|value| !is_same(value, self.subject));
        others().next().is_none() || others().any(|value| offers(menu, value))
    }

    /// Those of the titles that the page does not show at all. A card that is left alone may be taken for no row.
    fn nowhere<'t>(&self, mut titles: Vec<&'t str>) -> Vec<&'t str> {
        titles.retain(|title| !self.now.lines.iter().any(|line| !line.is_passing && line.text == *title));
        titles
    }

    pub(crate) fn filtering(&self) -> Ruling {
        let change = self.change()?;
        let (Change { page, before, after, .. }, value) = (&change, self.subject);
        let strangers = lacking(after, before);
        if !strangers.is_empty()
            && !is_partial(page, before)
            && self.was_unfiltered(page)
            && strangers.len() < after.len()
        {
            return broken(format!("the whole list did not have {}", listed(strangers)));
        }
        let fits = |row: &Row| has_words(&text_of(row), value);
        // "4 stars" may mean four and more.
        let facet = Facet::of(value, before).filter(|_| !value.contains(char::is_numeric));
        if let Some(facet) = facet.filter(|facet| self.could_be_offered(facet, before)) {
            let own: Vec<Row> = before.iter().filter(|row| is_same(facet.value(row), value)).cloned().collect();
            let lost = lacking(&own, after);
            if !lost.is_empty() && !is_partial(self.now, after) {
                return match self.nowhere(lost) {
                    lost if lost.is_empty() => undecided("a row that fits is shown, but perhaps not in the list"),
                    lost => broken(format!("{} is missing", listed(lost))),
                };
            }
            let is_wrong = |row: &&Row| !fits(row) && (change.is_none() || self.is_alternative(facet.value(row)));
            // Rows that stay at the top while others go may be a section of their own, such as "Recently viewed".
            let kept = before.iter().zip(*after).take_while(|(then, now)| then == now).count();
            let filtered = &after[if change.is_none() { 0 } else { kept }..];
            if let Some(row) = filtered.iter().find(is_wrong).filter(|row| !facet.value(row).is_empty()) {
                return broken(format!("{} is listed, though it shows {}", quote(&row.title), quote(facet.value(row))));
            }
        }
        match () {
            () if change.is_none() => undecided("the list is the same, and its rows do not tell whether they all fit"),
            () if after.is_empty() => undecided("no row is left"),
            () if after.iter().all(fits) => holds(listed(titles(after))),
            () => undecided(format!("not every row shows {}", quote(value))),
        }
    }

    pub(crate) fn search(&self) -> Ruling {
        let (query, page) = (self.subject, self.before_choice()?);
        self.all_answered()?;
        let is_hit = |row: &Row| has_letters(&row.title, query);
        if path_of(&page.url) != path_of(&self.now.url) {
            let hit = main_list(self.now).and_then(|list| list.rows.iter().find(|row| is_hit(row)));
            return hit.map_or_else(
                || undecided("the search led to another page, which may be about other things"),
                |row| holds(quote(&row.title)),
            );
        }
        let change = self.change()?;
        let Change { before, after, .. } = change;
        let wanted: Vec<Row> = before.iter().filter(|row| is_hit(row)).cloned().collect();
        // A hit may be marked up, or shown in another way than the list's rows are.
        let is_shown =
            |title: &&str| self.now.lines.iter().any(|line| has_words(&line.text, title) && line.row.is_some());
        let lost: Vec<&str> = lacking(&wanted, after).into_iter().filter(|title| !is_shown(title)).collect();
        let misfits = after.iter().filter(|row| !has_letters(&text_of(row), query)).count();
        let is_page_unchanged =
            page.lines.iter().map(|line| &line.text).eq(self.now.lines.iter().map(|line| &line.text));
        let has_other_results =
            after.is_empty() && self.now.lines.iter().any(|line| line.row.is_some() && has_letters(&line.text, query));
        match () {
            () if !lost.is_empty() && !is_partial(self.now, after) && !has_other_results => {
                broken(format!("{} is not found", listed(lost)))
            }
            () if is_page_unchanged && misfits >= 3 && misfits * 2 > after.len() => {
                broken(format!("all {} rows are still listed", after.len()))
            }
            () if !after.iter().any(is_hit) => undecided("no row is known to have these words"),
            () if change.is_none() => undecided("the list is the same as before"),
            () => holds(listed(titles(after))),
        }
    }

    pub(crate) fn restoration(&self) -> Ruling {
        let narrowed = self.before_choice()?;
        let visit = self.earlier[..self.until_choice()]
            .iter()
            .rev()
            .take_while(|page| path_of(&page.url) == path_of(&self.now.url));
        let with_list = visit.filter(|page| page.overlay.is_none()).filter_map(|page| Some((*page, main_list(page)?)));
        let mut wider = with_list.filter_map(|(page, list)| {
            let left = rows_in(narrowed, list, page).ok()?;
            (left.len() < list.rows.len()).then_some((page, list, left))
        });
        let (page, list, left) = wider.next().ok_or("the list has not been narrowed")?;
        let now = rows_in(self.now, list, page)?;
        let lost = lacking(&list.rows, now);
        match () {
            () if self.now.overlay.is_some() => undecided("a dialog or a menu is open"),
            () if lost.is_empty()
                && wider.all(|(_, other, _)| other.shape != list.shape || other.rows.len() <= now.len()) =>
            {
                holds(listed(titles(now)))
            }
            () if lost.is_empty() => undecided("the list was longer still at first"),
            () if self.nowhere(lost.clone()).is_empty() => undecided("the rows are shown, but perhaps in another list"),
            () if open_tabs(page) != open_tabs(self.now) => undecided("another tab is open now"),
            () if has_same_rows(now, left) || !is_partial(self.now, now) => {
                broken(format!("{} did not come back", listed(lost)))
            }
            () => undecided("the list has several pages, and may be in another order"),
        }
    }
}
