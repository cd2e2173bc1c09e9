//! The figures around a list, which are its count and its total, agree with its rows.

use sayso_core::step::{Decimal, quote};
use sayso_oracle::Amount;
use sayso_oracle::inventory::{Inventory, Line, Listing, Row};

use crate::page::{is_partial, labelled_money, money_of};
use crate::{Case, PHRASES, Ruling, broken, holds, main_list, undecided, words};

const LONGEST_COUNT: usize = 10;

/// The lines around the main list that are short enough to be about it.
fn captions(page: &Inventory) -> impl Iterator<Item = (&Line, Vec<String>)> {
    let is_beside = |line: &&Line| {
        !line.is_passing && line.is_in_front && line.row.is_none_or(|(list, _)| !page.lists[list].is_main)
    };
    let with_words = page.lines.iter().filter(is_beside).map(|line| (line, words(&line.text)));
    with_words.filter(|(_, words)| words.len() <= LONGEST_COUNT)
}

fn number(word: &str) -> Option<usize> {
    word.replace(',', "").parse().ok()
}

/// The three figures of "11–20 of 23".
pub(crate) fn range(page: &Inventory) -> Option<(usize, usize, usize)> {
    captions(page).find_map(|(_, mut words)| {
        words.retain(|word| word != "to");
        let figures =
            |run: &[String]| Some((number(&run[0])?, number(&run[1])?, number(&run[3]).filter(|_| run[2] == "of")?));
        words.windows(4).filter_map(figures).find(|(start, end, all)| start <= end && end <= all)
    })
}

impl Case<'_> {
    pub(crate) fn count(&self) -> Ruling {
        let page = self.now;
        let rows = &main_list(page).ok_or("no one list was recognized")?.rows;
        let told = |text: &str| format!("the page says {}, and lists {}", quote(text), rows.len());
        if page.is_virtual {
            return undecided("the list draws only the rows in view");
        }
        // Until then, an app may only hide the row that it was told to remove.
        if page.controls.iter().any(|one| PHRASES.is("undo", &one.name)) {
            return undecided("a change can still be undone");
        }
        if let Some((start, end, all)) = range(page) {
            return Ok((end - start + 1 == rows.len(), told(&format!("{start}–{end} of {all}"))));
        }
        let first_number = |(line, words): (&'_ Line, Vec<String>)| {
            let figures: Vec<usize> = words.iter().filter_map(|word| number(word)).collect();
            let is_count =
                !line.is_furniture && words.len() > figures.len() && !line.text.contains(['%', '$', '£', '€']);
            Some((line.text.clone(), *figures.first().filter(|_| is_count)?, words.len()))
        };
        let counts: Vec<(String, usize, usize)> = captions(page).filter_map(first_number).collect();
        let plain: Vec<_> = counts.iter().filter(|(text, ..)| PHRASES.has("result", text)).collect();
        match plain[..] {
            [(text, count, _)] if *count == rows.len() => holds(told(text)),
            [(_, 1, _)] if rows.is_empty() => undecided("a result that stands alone may not be recognized as a row"),
            [(text, count, _)] if *count < rows.len() || !is_partial(page, rows) => broken(told(text)),
            [] => match counts.iter().filter(|(.., length)| *length <= 3).collect::<Vec<_>>()[..] {
                [(text, count, _)] if *count == rows.len() => holds(told(text)),
                _ => undecided("no figure on the page is plainly the number of the rows"),
            },
            _ => undecided("the count may be of other rows than these"),
        }
    }
}

/// A whole number in a field or on a line of its own, or after "×" or "Qty".
fn quantity(row: &Row) -> Option<Decimal> {
    row.cells.iter().find_map(|cell| {
        let text = cell.text.to_lowercase();
        let bare = ["×", "x", "qty", "quantity"].iter().find_map(|lead| text.strip_prefix(lead)).unwrap_or(&text);
        bare.trim_start_matches([':', ' ']).parse::<u32>().ok().map(Decimal::from)
    })
}

/// Each way in which the rows may be meant to add up, likeliest first. A lone price may be for one or for all.
fn sums(list: &Listing, page: &Inventory) -> Option<Vec<Decimal>> {
    let read = |row: &Row| {
        let sizes: Vec<Decimal> = money_of(row, page).iter().map(|amount| amount.size).collect();
        let (least, most) = (*sizes.iter().min()?, *sizes.iter().max()?);
        Some([most, least * quantity(row).unwrap_or(Decimal::ONE)])
    };
    let rows = list.rows.iter().map(read).collect::<Option<Vec<_>>>().filter(|rows| !rows.is_empty())?;
    Some((0..2).map(|way| rows.iter().fold(Decimal::ZERO, |sum, row| sum.saturating_add(row[way]))).collect())
}

pub(crate) fn total(page: &Inventory) -> Ruling {
    let is_sum = |label: &str| PHRASES.is("total", label) || PHRASES.is("subtotal", label);
    let is_summary = |list: &Listing| list.rows.iter().flat_map(|row| &row.cells).any(|cell| is_sum(&cell.text));
    let in_front =
        |at: usize| page.lines.iter().any(|line| line.is_in_front && line.row.is_some_and(|(list, _)| list == at));
    let lists = page.lists.iter().enumerate().filter(|(at, list)| in_front(*at) && !is_summary(list));
    let (at, list, sums) = lists
        .filter_map(|(at, list)| Some((at, list, sums(list, page)?)))
        .next()
        .ok_or("no list has a sum of money in each row")?;
    let is_beside = |line: &&Line| line.is_in_front && !line.is_passing && line.row.is_none_or(|(list, _)| list != at);
    let mut pairs = labelled_money(&page.lines.iter().filter(is_beside).collect::<Vec<_>>(), page);
    pairs.retain(|(label, _)| !list.columns.iter().any(|column| column == label) || is_sum(label));
    let labelled =
        |class: &str| pairs.iter().filter(|(label, _)| PHRASES.is(class, label)).collect::<Vec<&(&str, Amount)>>();
    let (subtotals, totals) = (labelled("subtotal"), labelled("total"));
    let told = |(label, amount): &(&str, Amount)| {
        format!("{} is {amount}, and the rows come to {}", quote(label), Amount { size: sums[0], ..amount.clone() })
    };
    if let Some(pair) = subtotals.iter().chain(&totals).find(|(_, amount)| sums.contains(&amount.size)) {
        return holds(told(pair));
    }
    match (&subtotals[..], &totals[..]) {
        _ if is_partial(page, &list.rows) => undecided("the list may have more rows than it shows"),
        ([only], _) => broken(told(only)),
        ([], [only]) if pairs.len() == 1 => broken(told(only)),
        ([], []) => undecided("no total was recognized"),
        _ => undecided("the total may include other charges"),
    }
}
