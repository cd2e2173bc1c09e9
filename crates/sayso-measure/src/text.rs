//! How figures are written for people.

use crate::statistics::{Agreement, Share};

const UNDEFINED: &str = "n/a";

pub(crate) fn figure(value: Option<f64>) -> String {
    value.map_or(UNDEFINED.into(), |value| format!("{value:.2}").replace("-0.00", "0.00"))
}

/// Rounding never makes all of nearly all, or none of a few.
pub(crate) fn percent(value: Option<f64>) -> String {
    let rounded =
        |value: f64| if value > 0.0 && value < 1.0 { (value * 100.0).clamp(1.0, 99.0) } else { value * 100.0 };
    value.map_or(UNDEFINED.into(), |value| format!("{:.0}%", rounded(value)))
}

pub(crate) fn share(Share { count, of, share }: Share) -> String {
    if of == 0 { UNDEFINED.into() } else { format!("{count} of {of} ({})", percent(share)) }
}

/// The cells under [`AGREEMENT`].
pub(crate) fn agreement(name: &str, agreement: &Agreement) -> Vec<String> {
    let Agreement { cases, agreement, kappa, kappa_low, kappa_high } = *agreement;
    let interval = kappa.map(|_| format!("{} to {}", figure(kappa_low), figure(kappa_high)));
    vec![name.into(), cases.to_string(), percent(agreement), figure(kappa), interval.unwrap_or_default()]
}

pub(crate) const AGREEMENT: [&str; 4] = ["cases", "agree", "kappa", "95% interval"];

/// A blank line and a table, whose rows are indented under its title.
pub(crate) fn table(title: &str, columns: &[&str], rows: impl IntoIterator<Item = Vec<String>>) -> Vec<String> {
    let head = [title].iter().chain(columns).map(|name| (*name).to_owned()).collect();
    let indented = rows.into_iter().map(|mut row| {
        row[0].insert_str(0, "  ");
        row
    });
    let rows: Vec<Vec<String>> = [head].into_iter().chain(indented).collect();
    let width = |at: usize| rows.iter().filter_map(|row| Some(row.get(at)?.chars().count())).max().unwrap_or(0).min(60);
    let line = |row: &Vec<String>| {
        let cells = row.iter().enumerate().map(|(at, cell)| format!("{cell:0$}", width(at)));
        cells.collect::<Vec<_>>().join("  ").trim_end().to_owned()
    };
    [String::new()].into_iter().chain(rows.iter().map(line)).collect()
}

/// A blank line, a title and the first few items; nothing without any.
pub(crate) fn list(title: &str, items: impl IntoIterator<Item = String>) -> Vec<String> {
    const MOST: usize = 10;
    let mut items = items.into_iter().map(|item| format!("  {item}"));
    let shown: Vec<String> = items.by_ref().take(MOST).collect();
    let rest =
        Some(items.count()).filter(|rest| *rest > 0).map(|rest| format!("  and {rest} more, which `--json` lists"));
    let head = (!shown.is_empty()).then(|| [String::new(), title.to_owned()]);
    head.into_iter().flatten().chain(shown).chain(rest).collect()
}

pub(crate) fn unread(columns: &[String]) -> Option<String> {
    (!columns.is_empty()).then(|| format!("columns that were not read: {}", columns.join(", ")))
}
