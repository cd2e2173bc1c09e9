//! A row opens its own details, and they agree with it.

use std::collections::HashSet;

use sayso_core::step::{Kind, Unit, quote};
use sayso_oracle::inventory::{Line, Row};

use crate::page::{amounts, has_words, is_same, labelled_money, money_of, text_of};
use crate::{Case, PHRASES, Ruling, broken, holds, undecided};

/// A row that only heads a table, as in a comparison, has few of the others' cells.
fn is_like(one: &Row, other: &Row) -> bool {
    let slots = |row: &Row| row.cells.iter().map(|cell| cell.slot.clone()).collect::<HashSet<_>>();
    let (one, other) = (slots(one), slots(other));
    one.intersection(&other).count() * 2 > one.len().max(other.len())
}

impl Case<'_> {
    pub(crate) fn detail(&self) -> Ruling {
        let (page, now, title) = (self.before()?, self.now, self.subject);
        let mut rows = page.lists.iter().flat_map(|list| list.rows.iter().map(move |row| (list, row)));
        let (list, row) = rows.find(|(_, row)| is_same(&row.title, title)).ok_or("no such row was listed")?;
        if page.url == now.url && now.overlay != Some(Kind::Dialog) && page.heading == now.heading {
            return undecided("no page or dialog has opened");
        }
        let is_another = list.rows.iter().any(|other| is_same(&other.title, &now.heading) && is_like(other, row));
        if is_another && !has_words(&text_of(row), &now.heading) && !has_words(&now.heading, title) {
            return broken(format!("the details are those of {}", quote(&now.heading)));
        }
        let lines: Vec<&Line> =
            now.lines.iter().filter(|line| line.is_in_front && !line.is_furniture && !line.is_passing).collect();
        if !lines.iter().any(|line| has_words(&line.text, title)) {
            return undecided(format!("the details do not name {}", quote(title)));
        }
        let pairs = labelled_money(&lines, now);
        let shown: Vec<_> = lines.iter().flat_map(|line| amounts(&line.text, Unit::Money, now)).collect();
        let is_the_price = money_of(row, page).len() == 1 && list.columns.is_empty();
        for cell in row.cells.iter().filter(|cell| !PHRASES.has("not a price", &cell.text)) {
            let [listed] = &amounts(&cell.text, Unit::Money, page)[..] else { continue };
            let is_its_label = |label: &str| is_same(label, &cell.slot) || is_the_price && PHRASES.is("price", label);
            // A list may round to fewer places, or to thousands.
            let rivals = pairs.iter().filter(|(label, amount)| {
                is_its_label(label)
                    && (amount.size.scale(), &amount.currency) == (listed.size.scale(), &listed.currency)
                    && !cell.text.ends_with(char::is_alphabetic)
            });
            if let [(label, amount)] = rivals.collect::<Vec<_>>()[..]
                && shown.iter().all(|amount| amount.size != listed.size)
            {
                return broken(format!("{} is {listed} in the list, and {amount} in the details", quote(label)));
            }
        }
        match money_of(row, page)
            .iter()
            .find(|listed| !shown.is_empty() && shown.iter().all(|one| one.size != listed.size))
        {
            Some(listed) => undecided(format!("the details have sums of money, but not {listed}")),
            None => holds(format!("the details are headed {}", quote(&now.heading))),
        }
    }
}
