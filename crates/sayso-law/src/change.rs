//! What is saved stays, what is removed goes, and what is cancelled leaves no trace.

use sayso_core::step::quote;
use sayso_oracle::Widget;
use sayso_oracle::inventory::{Inventory, Row};

use crate::figures::total;
use crate::page::{
    differ_in_rows, has_words, is_partial, is_same, lacking, listed, refuses, rows_in, setting, shows, text_of, titles,
};
use crate::{Case, PHRASES, Ruling, broken, holds, main_list, undecided};

/// The names of the controls outside the rows, without their counts.
fn surroundings(page: &Inventory) -> Vec<String> {
    let outside = page.controls.iter().filter(|one| one.row.is_none() && one.is_worded);
    outside.map(|one| one.name.replace(|letter: char| !letter.is_alphabetic(), "")).collect()
}

impl Case<'_> {
    /// A reload also forgets tabs, filters and what was typed, so the page must otherwise be the same.
    pub(crate) fn saving(&self) -> Ruling {
        let (page, now, value) = (self.before()?, self.now, self.subject);
        if !shows(page, value) {
            return undecided(format!("{} was not shown before", quote(value)));
        }
        if shows(now, value) {
            return holds(format!("the page shows {}", quote(value)));
        }
        if page.url != now.url || page.overlay.is_some() || now.overlay.is_some() {
            return undecided("the page is not the one that showed it");
        }
        if is_same(&page.heading, value) && PHRASES.has("not found", &now.heading) {
            return broken(format!("its page now says {}", quote(&now.heading)));
        }
        let has_it = |row: &Row| has_words(&text_of(row), value);
        let list = page.lists.iter().find(|list| list.rows.iter().any(has_it)).ok_or("it was not in a list")?;
        let left = rows_in(now, list, page)?;
        let is_typed_in = |page: &Inventory| {
            page.controls.iter().any(|one| one.widget == Widget::Textbox && has_words(&one.value, value))
        };
        let is_the_same_view = page.heading == now.heading
            && setting(page) == setting(now)
            && !is_typed_in(page)
            && lacking(left, &list.rows).len() <= 1
            && (lacking(&list.rows, left).len() < list.rows.len()
                || surroundings(now).starts_with(&surroundings(page)[..surroundings(page).len().min(3)])
                    && list.is_main
                    && left.is_empty());
        match () {
            () if is_partial(now, left) && left.len() >= list.rows.len() => {
                undecided("it may be on another page of the list")
            }
            () if is_the_same_view => broken(format!("{} was listed before the reload, and is not now", quote(value))),
            () => undecided("the reload has changed more than this"),
        }
    }

    pub(crate) fn removal(&self) -> Ruling {
        let (now, title) = (self.now, self.subject);
        let is_it = |row: &Row| is_same(&row.title, title);
        let had_it = |page: &'_ Inventory| page.lists.iter().position(|list| list.rows.iter().any(is_it));
        let (page, at) = self
            .sightings()
            .find_map(|page| Some((page, had_it(page)?)))
            .ok_or("no such row was listed on this page")?;
        let (before, after) = (&page.lists[at].rows[..], rows_in(now, &page.lists[at], page)?);
        let lost = lacking(before, after);
        if lost.iter().any(|other| is_same(other, title)) {
            return match (total(page), total(now)) {
                (Ok((true, _)), Ok((false, sum))) => broken(sum),
                _ if lost.len() > 1 => undecided(format!("{} are gone", listed(lost))),
                _ => holds(format!("{} is gone", quote(title))),
            };
        }
        let names = |page: &'_ Inventory| {
            page.controls.iter().filter(|one| one.is_in_front).map(|one| one.name.clone()).collect::<Vec<_>>()
        };
        let is_asking = || {
            let calm = self.sightings().find(|earlier| earlier.overlay == now.overlay);
            calm.is_none_or(|calm| {
                names(now).iter().any(|name| !names(calm).contains(name) && !PHRASES.has("dismiss", name))
            })
        };
        let unnumbered = |text: &str| text.replace(char::is_numeric, "");
        let is_renumbered = |other: &&str| unnumbered(other) == unnumbered(title);
        match () {
            () if now.notices.iter().any(refuses) => undecided("the app refuses to remove it"),
            () if lost.iter().any(is_renumbered) => undecided("the rows may have been numbered anew"),
            () if lost.len() == 1 && after.len() < before.len() => broken(format!("{} is gone instead", listed(lost))),
            () if before != after => undecided("the row has changed, but is still there"),
            () if differ_in_rows(page, now) => undecided("another list has changed"),
            () if now.overlay.is_some() && page.overlay.is_none() || is_asking() => {
                undecided("the page is asking something")
            }
            () => broken(format!("{} is still listed", quote(title))),
        }
    }

    pub(crate) fn cancellation(&self) -> Ruling {
        let now = self.now;
        let can_cancel = |page: &Inventory| page.controls.iter().filter(|one| PHRASES.is("cancel", &one.name)).count();
        let is_calm = |page: &&Inventory| page.overlay.is_none() && can_cancel(page) <= can_cancel(now);
        let page = self.sightings().find(is_calm).ok_or("this page was not seen before the form or the question")?;
        if now.overlay.is_some() {
            return undecided("a dialog is still open");
        } else if page.heading != now.heading {
            return undecided("the page before the form was another, at the same path");
        }
        let fields = self.before()?.controls.iter().filter(|one| one.widget == Widget::Textbox && one.value.len() >= 8);
        if let Some(field) = fields.into_iter().find(|field| shows(now, &field.value) && !shows(page, &field.value)) {
            return broken(format!("the page shows {}, which was typed but not saved", quote(&field.value)));
        }
        let content = |page: &'_ Inventory| {
            page.lines.iter().filter(|line| !line.is_passing).map(|line| line.text.clone()).collect::<Vec<_>>()
        };
        if let Some(list) = main_list(page) {
            let left = rows_in(now, list, page)?;
            let lost = lacking(&list.rows, left);
            if lost.len() == 1 && left.len() < list.rows.len() && setting(page) == setting(now) {
                return broken(format!("{} is gone", listed(lost)));
            }
            if list.rows == left {
                return holds(listed(titles(left)));
            }
        }
        if content(page) == content(now) {
            holds("the page is as it was")
        } else {
            undecided("the page has changed in some way")
        }
    }
}
