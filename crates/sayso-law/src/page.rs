//! What several laws read off a page: its lists before and after, its amounts, and its labels with their values.

use sayso_core::step::{Kind, Unit, quote};
use sayso_core::words::{find_phrase, tokens};
use sayso_oracle::inventory::{Control, Inventory, Line, Listing, Notice, Row};
use sayso_oracle::{Amount, amounts_in};

use crate::{Case, PHRASES, undecided};

/// A list of just so many rows may have been cut off there.
const PAGE_SIZES: [usize; 10] = [10, 12, 15, 20, 24, 25, 30, 40, 50, 100];

/// An address without its origin and queries, but with the route of a single-page app.
pub fn path_of(url: &str) -> String {
    let (address, fragment) = url.split_once('#').unwrap_or((url, ""));
    let path = address.split('?').next().unwrap_or_default().splitn(4, '/').nth(3).unwrap_or_default();
    let route = fragment.trim_start_matches('!').split('?').next().filter(|route| route.starts_with('/'));
    let whole = format!("{}{}", path.trim_end_matches('/'), route.unwrap_or_default());
    format!("/{}", whole.trim_matches('/'))
}

/// The one list that the page is about.
pub fn main_list(page: &Inventory) -> Option<&Listing> {
    match &page.lists[..] {
        [first, second, ..] if first.is_main && second.is_main => None,
        lists => lists.first().filter(|list| list.is_main),
    }
}

/// The control that shows more of a list.
pub fn next_page(page: &Inventory) -> Option<&Control> {
    let usable = || page.controls.iter().filter(|one| !one.is_barred && !one.is_field() && !is_in_main_list(page, one));
    let is_second = |two: &&Control| {
        let is_run = |pair: &[Control]| match [&*pair[0].name, &*pair[1].name] {
            ["1", "2"] | ["2", "3"] => pair[0].kind == pair[1].kind && pair.iter().all(|one| one.row.is_none()),
            _ => false,
        };
        two.name == "2" && page.controls.windows(2).any(is_run)
    };
    usable().find(|one| PHRASES.has("next", &one.name) && one.name.len() < 30).or_else(|| usable().find(is_second))
}

fn is_in_main_list(page: &Inventory, control: &Control) -> bool {
    control.row.is_some_and(|(list, _)| page.lists[list].is_main)
}

/// Whether the list may have rows that are not shown.
pub(crate) fn is_partial(page: &Inventory, rows: &[Row]) -> bool {
    let is_arrow = |one: &Control| one.name.is_empty() && one.icon == Some("expand") && !one.opens && one.row.is_none();
    page.is_virtual
        || PAGE_SIZES.contains(&rows.len())
        || next_page(page).is_some()
        || page.controls.iter().any(|one| !one.is_barred && (is_arrow(one) || PHRASES.has("previous", &one.name)))
}

pub(crate) fn is_same(one: &str, other: &str) -> bool {
    tokens(one) == tokens(other)
}

pub(crate) fn has_words(text: &str, phrase: &str) -> bool {
    find_phrase(&tokens(text), &tokens(phrase)).is_some()
}

pub(crate) fn text_of(row: &Row) -> String {
    row.cells.iter().map(|cell| cell.text.as_str()).collect::<Vec<_>>().join(" | ")
}

pub(crate) fn titles(rows: &[Row]) -> Vec<&str> {
    rows.iter().map(|row| row.title.as_str()).collect()
}

/// The titles of `rows` that `others` has too few of.
pub(crate) fn lacking<'r>(rows: &'r [Row], others: &[Row]) -> Vec<&'r str> {
    let mut others = titles(others);
    let is_unmatched =
        |title: &&str| others.iter().position(|other| other == title).map(|at| others.remove(at)).is_none();
    titles(rows).into_iter().filter(is_unmatched).collect()
}

pub(crate) fn has_same_rows(one: &[Row], other: &[Row]) -> bool {
    one.len() == other.len() && lacking(one, other).is_empty()
}

/// The first few, in quotes.
pub(crate) fn listed<T: AsRef<str>>(items: impl IntoIterator<Item = T>) -> String {
    const MOST: usize = 8;
    let all: Vec<String> = items.into_iter().map(|item| quote(item.as_ref())).collect();
    let more = if all.len() > MOST { format!(" and {} more", all.len() - MOST) } else { String::new() };
    format!("{}{more}", all[..all.len().min(MOST)].join(", "))
}

pub(crate) fn amounts(text: &str, unit: Unit, page: &Inventory) -> Vec<Amount> {
    amounts_in(text, unit, &page.lang)
        .into_iter()
        .filter(|found| !found.in_word || unit == Unit::Money)
        .map(|found| found.amount)
        .collect()
}

pub(crate) fn money_of(row: &Row, page: &Inventory) -> Vec<Amount> {
    row.cells.iter().flat_map(|cell| amounts(&cell.text, Unit::Money, page)).collect()
}

/// Each sum of money that has a label before it, on its own line or the one above.
pub(crate) fn labelled_money<'p>(lines: &[&'p Line], page: &Inventory) -> Vec<(&'p str, Amount)> {
    let pair = |(at, line): (usize, &&'p Line)| {
        let [found] = &amounts_in(&line.text, Unit::Money, &page.lang)[..] else { return None };
        let own = Some(line.text[..found.span.start].trim()).filter(|own| own.contains(char::is_alphabetic));
        let label = own.or_else(|| Some(lines[at.checked_sub(1)?].text.as_str()))?;
        Some((label.split('(').next()?.trim_end_matches([':', ' ']), found.amount.clone()))
    };
    lines.iter().enumerate().filter_map(pair).collect()
}

/// Whether the words stand on the page, other than in a notice or a field.
pub(crate) fn shows(page: &Inventory, phrase: &str) -> bool {
    page.lines.iter().any(|line| !line.is_passing && has_words(&line.text, phrase))
}

/// What decides which rows a page shows, other than its address.
pub(crate) fn setting(page: &Inventory) -> Vec<(&str, &str)> {
    let own = page.controls.iter().filter(|one| one.row.is_none() && (one.is_selected || !one.value.is_empty()));
    own.map(|one| (one.name.as_str(), one.value.as_str())).collect()
}

pub(crate) fn refuses(notice: &Notice) -> bool {
    notice.is_error || PHRASES.has("refusal", &notice.text)
}

/// The rows that `list` of an earlier page has in `page`. It has none if it has gone with all its titles.
pub(crate) fn rows_in<'p>(page: &'p Inventory, list: &Listing, of: &Inventory) -> Result<&'p [Row], String> {
    let twins: Vec<&Listing> = of.lists.iter().filter(|other| other.shape == list.shape).collect();
    let alike: Vec<&Listing> = page.lists.iter().filter(|other| other.shape == list.shape).collect();
    let is_gone =
        || !list.rows.iter().any(|row| page.lines.iter().any(|line| !line.is_passing && line.text == row.title));
    match twins.iter().position(|twin| std::ptr::eq(*twin, list)) {
        Some(at) if alike.len() == twins.len() => Ok(&alike[at].rows),
        _ if alike.is_empty() && is_gone() => Ok(&[]),
        _ => undecided("the list could not be told from the rest of the page"),
    }
}

/// Whether the rows of any list differ. An action that leaves one list alone may have been for another.
pub(crate) fn differ_in_rows(one: &Inventory, other: &Inventory) -> bool {
    !one.lists.iter().map(|list| &list.rows).eq(other.lists.iter().map(|list| &list.rows))
}

/// A list before and after the latest action.
pub(crate) struct Change<'a> {
    pub page: &'a Inventory,
    pub list: &'a Listing,
    pub before: &'a [Row],
    pub after: &'a [Row],
}

impl Change<'_> {
    pub fn is_none(&self) -> bool {
        self.before == self.after
    }
}

impl<'a> Case<'a> {
    pub(crate) fn before(&self) -> Result<&'a Inventory, String> {
        self.earlier.last().copied().ok_or_else(|| "nothing has been done yet".into())
    }

    /// How many earlier pages there are up to the one before the subject was chosen. After that choice, a click on
    /// "Apply" or an Enter may have found nothing left to do.
    pub(crate) fn until_choice(&self) -> usize {
        let rows = |page: &'a Inventory| main_list(page).map(|list| &list.rows);
        let is_as_now = |page: &&&'a Inventory| setting(page) == setting(self.now) && rows(page) == rows(self.now);
        let idle = self.earlier.iter().rev().take_while(is_as_now).count();
        let is_chosen = self.subject.is_empty()
            || setting(self.now)
                .iter()
                .any(|(name, value)| has_words(name, self.subject) || has_words(value, self.subject));
        let choice = self.earlier.iter().rev().nth(idle).filter(|page| path_of(&page.url) == path_of(&self.now.url));
        let was_chosen = choice.is_some_and(|page| setting(page) != setting(self.now));
        self.earlier.len() - if idle <= 2 && is_chosen && was_chosen { idle } else { 0 }
    }

    pub(crate) fn before_choice(&self) -> Result<&'a Inventory, String> {
        self.earlier[..self.until_choice()].last().map_or_else(|| self.before(), |page| Ok(*page))
    }

    /// The earlier sightings of this page, latest first.
    pub(crate) fn sightings(&self) -> impl Iterator<Item = &'a Inventory> {
        let path = path_of(&self.now.url);
        self.earlier.iter().rev().copied().filter(move |page| path_of(&page.url) == path)
    }

    /// What became of the main list or, if only one other list has changed, of that one.
    pub(crate) fn change(&self) -> Result<Change<'a>, String> {
        let page = if self.subject.is_empty() { self.before() } else { self.before_choice() }?;
        if path_of(&page.url) != path_of(&self.now.url) {
            return undecided("the action led to another page");
        }
        if self.now.overlay.is_some_and(|kind| kind != Kind::Dialog || page.overlay.is_none()) {
            return undecided("a dialog or a menu is open");
        }
        let of =
            |list: &'a Listing| Ok(Change { page, list, before: &list.rows, after: rows_in(self.now, list, page)? });
        let main: Change = main_list(page).map_or_else(|| undecided("no one list was recognized"), of)?;
        if !main.is_none() {
            return Ok(main);
        }
        let is_changed =
            |change: &Result<Change, String>| !change.as_ref().is_ok_and(|one| titles(one.before) == titles(one.after));
        let mut others: Vec<_> =
            page.lists[1..].iter().filter(|list| list.rows.len() > 1).map(of).filter(is_changed).collect();
        match (others.pop(), others.is_empty()) {
            (None, _) => Ok(main),
            (Some(other), true) => other,
            _ => undecided("several lists have changed"),
        }
    }
}
