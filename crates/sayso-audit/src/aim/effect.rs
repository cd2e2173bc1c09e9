//! Faults in what an action changed: the message that came up, the list, the figures, and what was entered.
//! They take no notice of what the scenario checks.

use std::collections::{HashMap, HashSet};

use sayso_browser::Alteration;
use sayso_core::audit::FaultKind;
use sayso_core::step::{Action, Step, Value};
use sayso_core::words::{find_phrase, tokens};
use sayso_oracle::{Memory, Oracle, Sight, View, excerpt, without_figures};
use sayso_runner::Place;

use super::arrival;
use super::page::{Page, Piece};
use super::text::{has_digit, tells_time};
use crate::fault::Fault;
use crate::walk::{Walk, step_at};

/// How many figures, and how many entered values, are made wrong after one action.
const MOST: usize = 2;
/// Where more texts than these have changed, another part of the app has been drawn, and no text follows from another.
const FEW: usize = 6;

pub(super) fn faults(page: &Page, walk: &Walk, action: Place) -> Vec<Fault> {
    let Some((now, earlier @ [.., previous])) = walk.moments.split_last() else { return Vec::new() };
    if !now.has_written() && !previous.view.is_same_page(page.view) {
        return arrival::faults(page, walk.script, action);
    }
    let memory = Memory::default();
    let seen = |view| Page { view, oracle: Oracle::new(view, &memory), secrets: page.secrets };
    // The page as it last was, with nothing lying over it that is not there now.
    let is_alike = |view: &&View| view.is_same_page(page.view) && view.has_dialog() == page.view.has_dialog();
    // Another user sees another page, even at the same address.
    let is_other_user = matches!(step_at(walk.script, action), Step::Act(Action::SignIn { .. } | Action::SignOut));
    let before = earlier.iter().rev().map(|moment| &*moment.view).find(is_alike).filter(|_| !is_other_user).map(seen);

    let old_notices = seen(&previous.view).notices();
    let mut notices = page.notices();
    notices.retain(|notice| old_notices.iter().all(|old| old.text != notice.text));
    let (rows, old_rows) = (page.rows(), before.as_ref().map(Page::rows));
    let of_list = old_rows.as_ref().map(|old| of_list(page, old, &rows)).unwrap_or_default();

    let is_in = |sights: &[Sight], piece: &Piece| sights.iter().any(|sight| sight.nodes.contains(&piece.index));
    let mut pieces = page.pieces(page.whole());
    pieces.retain(|piece| !piece.is_field && !is_in(&notices, piece));
    let echoes = echoes(page, before.as_ref(), &pieces, entered(page, walk, action));
    // In a list that has changed, a place holds another record than it did.
    pieces.retain(|piece| of_list.is_empty() || !is_in(&rows, piece));
    let figures = before.map(|before| changed(page, &before, &pieces)).unwrap_or_default();
    let mut all = [page.missing(&notices).into_iter().collect(), of_list, echoes].concat();
    for figure in figures {
        if all.iter().all(|other| other.harm != figure.harm) {
            all.push(figure);
        }
    }
    all
}

fn of_list(page: &Page, old: &[Sight], rows: &[Sight]) -> Vec<Fault> {
    let names = |rows: &[Sight]| rows.iter().map(|row| row.name.clone()).collect::<Vec<_>>();
    let (before, after) = (names(old), names(rows));
    let Some(last) = rows.last().filter(|_| before != after) else { return Vec::new() };
    let added = rows.iter().find(|row| !before.contains(&row.name));
    let gone = before.iter().find(|name| !after.contains(name) && !page.is_secret(name));
    let found = match (added, gone) {
        (Some(added), None) => [page.dropped(added), page.doubled(added)],
        (None, Some(gone)) => [page.dropped(last), page.extra_row(last, gone)],
        (None, None) if before.len() == after.len() => [page.dropped(last), page.reordered(rows)],
        _ => [page.dropped(last), page.doubled(last)],
    };
    found.into_iter().flatten().collect()
}

/// What the scenario has entered up to an action, latest first.
fn entered(page: &Page, walk: &Walk, action: Place) -> Vec<String> {
    let places = walk.moments.iter().flat_map(|moment| &moment.last).filter(|place| **place <= action);
    let text = |place: &Place| match step_at(walk.script, *place) {
        Step::Act(
            Action::Fill { value, .. }
            | Action::Type { value, .. }
            | Action::Choose { value, .. }
            | Action::Replace { new: value, .. },
        ) if matches!(value, Value::Text(_) | Value::Noted(_)) => page.oracle.value(value).ok()?.as_text(),
        _ => None,
    };
    let mut texts: Vec<String> = places.filter_map(text).collect();
    texts.reverse();
    // A short number may stand on the page for any reason.
    texts.retain(|text| text.chars().count() > 2);
    texts
}

/// An entered value that the page has come to show is wrong.
fn echoes(page: &Page, before: Option<&Page>, pieces: &[Piece], entered: Vec<String>) -> Vec<Fault> {
    let old = before.map(|before| before.pieces(before.whole())).unwrap_or_default();
    let echo = |value: String| {
        let words = tokens(&value);
        let shows = |piece: &Piece| !piece.is_field && find_phrase(&tokens(piece.text), &words).is_some();
        let showing: Vec<Piece> = pieces.iter().copied().filter(shows).collect();
        page.wrong(&showing, &value).filter(|_| !old.iter().any(shows))
    };
    let mut faults: Vec<Fault> = entered.into_iter().filter_map(echo).take(MOST).collect();
    faults.dedup_by(|one, other| one.harm == other.harm);
    faults
}

/// A text that has changed stays as it was, and a figure that has come up is wrong.
fn changed(page: &Page, before: &Page, pieces: &[Piece]) -> Vec<Fault> {
    let (slots, old_slots, old_pieces) = (page.slots(true), before.slots(true), before.pieces(before.whole()));
    let old: HashMap<u64, &str> = old_pieces.iter().map(|piece| (old_slots[piece.index], piece.text)).collect();
    let old_texts: HashSet<&str> = old_pieces.iter().map(|piece| piece.text).collect();
    let is_new = |piece: &Piece| !old_texts.contains(piece.text);
    let are_few = pieces.iter().filter(|piece| is_new(piece)).count() <= FEW;
    let fault = |piece: &Piece| match old.get(&slots[piece.index]) {
        _ if tells_time(piece.text) => None,
        Some(old) if *old != piece.text => {
            let is_figure = has_digit(old) && without_figures(old) == without_figures(piece.text);
            (is_figure || are_few && is_new(piece)).then_some(())?;
            let description = format!("{} stays {}", page.tell(piece), excerpt(old));
            Fault::altering(FaultKind::StaleValue, vec![Alteration::Reword(piece.handle, (*old).into())], description)
        }
        None if are_few && is_new(piece) && has_digit(piece.text) => page.wrong(&[*piece], piece.text),
        _ => None,
    };
    pieces.iter().filter_map(fault).take(MOST).collect()
}
