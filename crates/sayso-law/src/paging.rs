//! The pages of a list have no row in common, and leave none out.

use sayso_oracle::inventory::{Inventory, Row};

use crate::figures::range;
use crate::page::{Change, listed, text_of};
use crate::{Case, Ruling, broken, holds, undecided};

/// Rows that read the same cannot be told apart.
fn are_distinct(rows: &[Row]) -> bool {
    rows.iter().enumerate().all(|(at, row)| !rows[..at].contains(row))
}

/// Arrows alone may belong to a carousel, which moves on by one.
fn has_pages(page: &Inventory) -> bool {
    let is_numbered = |number: &str| page.controls.iter().any(|one| one.name.rsplit(' ').next() == Some(number));
    let names_page =
        |text: &str| text.to_lowercase().strip_prefix("page ").is_some_and(|rest| rest.starts_with(char::is_numeric));
    range(page).is_some() || is_numbered("2") || page.lines.iter().any(|line| names_page(&line.text))
}

impl Case<'_> {
    pub(crate) fn paging(&self) -> Ruling {
        let change = self.change()?;
        let Change { page, before, after, .. } = change;
        if before.is_empty() || !are_distinct(before) {
            return undecided("the rows cannot be told apart");
        }
        if after.len() > before.len() && after.starts_with(before) {
            let again: Vec<&str> =
                after[before.len()..].iter().filter(|row| before.contains(row)).map(|row| row.title.as_str()).collect();
            return if again.is_empty() {
                holds(format!("{} rows were added", after.len() - before.len()))
            } else {
                broken(format!("{} is listed twice", listed(again)))
            };
        }
        if !has_pages(page) {
            return undecided("the page does not show that the list has pages");
        }
        if let (Some((_, end, all)), Some((start, _, same))) = (range(page), range(self.now))
            && all == same
            && start > end + 1
        {
            return broken(format!("one page ends at row {end}, and the next starts at row {start}"));
        }
        // A row may be pinned to the top of every page.
        let moved = after.iter().enumerate().filter(|(at, row)| before.contains(row) && before.get(*at) != Some(row));
        let again: Vec<String> = moved.map(|(_, row)| text_of(row)).collect();
        match () {
            () if change.is_none() => broken("the next page has the same rows"),
            () if after.is_empty() => undecided("the next page has no rows"),
            () if !again.is_empty() => broken(format!("both pages have {}", listed(again))),
            () if after.iter().any(|row| before.contains(row)) => undecided("a row stays in its place on both pages"),
            () => holds(format!("{} rows, then {} others", before.len(), after.len())),
        }
    }
}
