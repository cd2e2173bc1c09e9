//! Faults in a page that a scenario goes to and leaves without working it, and so can only have come to look at.
//! They take no notice of what the scenario checks.

use sayso_core::script::Script;
use sayso_core::step::{Action, Gesture, Kind, Relation, Set, Step};
use sayso_runner::Place;

use super::page::{Page, Piece};
use super::text::{has_digit, tells_time};
use crate::fault::Fault;

/// Whether the step leaves the page by the browser's controls, or by those that every page has.
fn leaves(step: &Step) -> bool {
    use Action::{Back, CloseTab, Forward, Go, SignOut, SwitchTab};
    match step {
        Step::Act(Go(_) | Back | Forward | CloseTab | SwitchTab(_) | SignOut) | Step::ActAs(_) => true,
        Step::Act(Action::Gesture(Gesture::Click, Set::Related(_, Relation::In, scope))) => {
            matches!(**scope, Set::Kind(Kind::Header | Kind::Navigation | Kind::Breadcrumb, _))
        }
        _ => false,
    }
}

/// The heading is wrong, the list lacks a row, or the first figure is wrong.
pub(super) fn faults(page: &Page, script: &Script, (sentence, step): Place) -> Vec<Fault> {
    let steps = script.readings[sentence..].iter().flat_map(|reading| &reading.steps);
    let next = steps.skip(step + 1).map(|cited| &cited.step).find(|step| step.is_deed());
    if !next.is_none_or(leaves) {
        return Vec::new();
    }
    let (heading, rows) = (page.oracle.sights(&Set::any(Kind::Heading)).into_iter().next(), page.rows());
    let main = page.oracle.sights(&Set::any(Kind::Main)).into_iter().next().map_or(page.whole(), |main| main.nodes);
    // What stands above the heading is about the app, and not about this page.
    let below = heading.as_ref().map_or(main.start, |heading| heading.nodes.end.clamp(main.start, main.end))..main.end;
    let is_figure = |piece: &Piece| !piece.is_field && has_digit(piece.text) && !tells_time(piece.text);
    let found = [
        heading.and_then(|heading| page.wrong(&page.pieces(heading.nodes), &heading.text)),
        rows.last().and_then(|last| page.dropped(last)),
        page.pieces(below).into_iter().find(is_figure).and_then(|figure| page.wrong(&[figure], figure.text)),
    ];
    found.into_iter().flatten().collect()
}
