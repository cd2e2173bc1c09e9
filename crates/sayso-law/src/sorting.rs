//! Sorting keeps the rows and orders them.

use std::cmp::Ordering;

use sayso_core::step::{Decimal, Kind, Unit, quote};
use sayso_oracle::inventory::{Inventory, Row};
use sayso_oracle::{Amount, Truth, alphabetical, amount_of};

use crate::page::{Change, amounts, has_same_rows, has_words, is_partial, is_same, lacking, listed, money_of, titles};
use crate::{Case, PHRASES, Ruling, broken, holds, undecided};

/// One way to read the key of each row.
enum Keys {
    Amounts(Vec<Amount>),
    Texts(Vec<String>),
}

type Direction = fn(Ordering) -> bool;

impl Keys {
    fn are_in(&self, direction: Direction) -> Truth {
        let pairs: Vec<Truth> = match self {
            Self::Amounts(keys)
                if keys.iter().any(|key| (key.unit, &key.currency) != (keys[0].unit, &keys[0].currency)) =>
            {
                vec![]
            }
            Self::Amounts(keys) => {
                keys.windows(2).map(|pair| direction(pair[0].size.cmp(&pair[1].size)).into()).collect()
            }
            Self::Texts(keys) => keys.windows(2).map(|pair| alphabetical(&pair[0], &pair[1], direction)).collect(),
        };
        pairs.into_iter().min().unwrap_or(Truth::Unknown)
    }

    fn shown(&self) -> String {
        match self {
            Self::Amounts(keys) => listed(keys.iter().map(ToString::to_string)),
            Self::Texts(keys) => listed(keys),
        }
    }
}

/// The readings of a key, likeliest first. Unless it `is_certain`, the app may sort by something that it does not show.
struct Readings {
    keys: Vec<Keys>,
    is_certain: bool,
}

/// The first, the last and the least of each row's amounts.
fn picks(amounts: Vec<Vec<Amount>>) -> Vec<Keys> {
    let pick = |choose: fn(&[Amount]) -> Option<&Amount>| {
        Keys::Amounts(amounts.iter().filter_map(|own| choose(own)).cloned().collect())
    };
    vec![pick(<[_]>::first), pick(<[_]>::last), pick(|own| own.iter().min_by_key(|amount| amount.size))]
}

/// Names are ordered as they stand, by the surname, or without their article.
fn names(names: Vec<&str>) -> Vec<Keys> {
    let read = |key: fn(&str) -> &str| Keys::Texts(names.iter().map(|name| key(name).to_owned()).collect());
    vec![
        read(|name| name),
        read(|name| name.rsplit(' ').next().unwrap_or(name)),
        read(|name| ["The ", "A ", "An "].iter().find_map(|article| name.strip_prefix(article)).unwrap_or(name)),
    ]
}

fn of_column(column: &str, rows: &[Row], page: &Inventory) -> Readings {
    let cell = |row: &'_ Row| row.cells.iter().find(|cell| cell.slot == column).map(|cell| cell.text.clone());
    let texts: Vec<String> = rows.iter().filter_map(cell).filter(|text| text.contains(char::is_alphanumeric)).collect();
    match texts.iter().map(|text| amount_of(text, &page.lang)).collect::<Option<Vec<_>>>() {
        Some(amounts) => {
            // "02/03" is a day in either of two months.
            let is_certain = amounts.iter().all(|amount| amount.unit != Unit::Date) || !texts.concat().contains('/');
            Readings { keys: vec![Keys::Amounts(amounts)], is_certain }
        }
        // A status or a customer is often sorted by its rank or number.
        None => Readings {
            keys: names(texts.iter().map(String::as_str).collect()),
            is_certain: PHRASES.is("name key", column),
        },
    }
}

fn readings(key: &str, change: &Change, rows: &[Row], page: &Inventory) -> Result<Readings, String> {
    let columns = change.list.columns.iter().filter(|column| has_words(key, column) || is_same(key, column));
    if let Some(column) = columns.max_by_key(|column| column.len()) {
        return Ok(of_column(column, rows, page));
    }
    let each = |read: &dyn Fn(&Row) -> Vec<Amount>| rows.iter().map(read).collect::<Vec<_>>();
    let of_unit =
        |row: &Row, unit| row.cells.iter().flat_map(|cell| amounts(&cell.text, unit, page)).collect::<Vec<_>>();
    let is_rating =
        |amount: &Amount| amount.unit == Unit::Number && amount.size.scale() == 1 && amount.size <= Decimal::TEN;
    let (amounts, most) = match () {
        () if PHRASES.has("money key", key) => (each(&|row| money_of(row, page)), 2),
        () if PHRASES.has("rating key", key) => {
            (each(&|row| of_unit(row, Unit::Number).into_iter().filter(is_rating).collect()), 1)
        }
        () if PHRASES.has("date key", key) => (each(&|row| of_unit(row, Unit::Date)), 0),
        () if PHRASES.has("name key", key) => {
            let is_certain = !PHRASES.has("hidden key", key) && rows.iter().all(|row| !row.title.contains('/'));
            return Ok(Readings { keys: names(titles(rows)), is_certain });
        }
        () => return undecided(format!("the rows do not show what {} orders them by", quote(key))),
    };
    let is_certain = amounts.iter().all(|own| own.len() <= most) && !PHRASES.has("hidden key", key);
    Ok(Readings { keys: picks(amounts), is_certain })
}

fn directions(key: &str) -> Vec<Direction> {
    match (PHRASES.find("up", key), PHRASES.find("down", key)) {
        _ if PHRASES.has("reversed", key) => vec![Ordering::is_le, Ordering::is_ge],
        (Some(up), down) if down.is_none_or(|down| up < down) => vec![Ordering::is_le],
        (_, Some(_)) => vec![Ordering::is_ge],
        _ => vec![Ordering::is_le, Ordering::is_ge],
    }
}

impl Case<'_> {
    pub(crate) fn sorting(&self) -> Ruling {
        let change = self.change()?;
        let Change { page, before, after, .. } = change;
        if !is_partial(page, before) && !is_partial(self.now, after) && !has_same_rows(before, after) {
            let (lost, new) = (lacking(before, after), lacking(after, before));
            return match () {
                () if after.is_empty() || lost.is_empty() => undecided("the list has other rows than before"),
                // Some orders leave out the rows that have no key, as "most popular" does.
                () if new.is_empty() && readings(self.subject, &change, before, page).is_err() => {
                    undecided("the list is shorter")
                }
                () if new.len() == after.len() => undecided("the list has other rows than before"),
                () => broken(format!("the list has lost {}", listed(lost))),
            };
        }
        // "price" may have been chosen as "Lowest price".
        let fields = self.now.controls.iter().filter(|field| field.kind == Kind::Field && field.row.is_none());
        let chosen = fields.map(|field| field.value.as_str()).find(|value| has_words(value, self.subject));
        let key = chosen.unwrap_or(self.subject);
        let directions = directions(key);
        let order = |Readings { keys, .. }: &Readings| {
            let all =
                keys.iter().flat_map(|keys| directions.iter().map(move |direction| (keys.are_in(*direction), keys)));
            all.rev()
                .max_by_key(|(truth, _)| *truth)
                .map_or((Truth::Unknown, String::new()), |(truth, keys)| (truth, keys.shown()))
        };
        let now = readings(key, &change, after, self.now)?;
        let is_toggle = chosen.is_none() && directions.len() == 2;
        let was_in_order = || readings(key, &change, before, page).is_ok_and(|then| order(&then).0 == Truth::True);
        match order(&now) {
            (Truth::True, _) if is_toggle && change.is_none() => undecided("the rows were in that order already"),
            (Truth::True, keys) => holds(keys),
            // A further click on a column's heading may switch sorting off.
            (Truth::False, keys) if now.is_certain && !(is_toggle && was_in_order()) => {
                broken(format!("the order is {keys}"))
            }
            (_, keys) => undecided(format!("the app may sort by something else than it shows: {keys}")),
        }
    }
}
