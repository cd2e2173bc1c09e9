//! Faults in an action itself: it does nothing, the server refuses it, its write is lost, or it leads elsewhere.

use std::collections::HashMap;

use sayso_browser::{Sent, Trap};
use sayso_core::audit::FaultKind;
use sayso_core::script::Script;
use sayso_core::snapshot::flag;
use sayso_core::step::{Action, Gesture, Kind, Set};
use sayso_oracle::{Memory, Oracle};
use url::Url;

use super::page::Page;
use crate::fault::{Aimed, Fault, Harm};
use crate::walk::{Moment, Walk, action_of};

/// A link in a record of the main list, and the same link of another record.
pub(crate) struct Twin {
    own: String,
    other: String,
}

/// The twin of the link that is about to be clicked.
pub(crate) fn twin_of_next_link(walk: &Walk) -> Option<Twin> {
    let (_, Action::Gesture(Gesture::Click, set)) = action_of(walk.script, &walk.now().next)? else { return None };
    let page = Page { view: walk.trial.view(), oracle: walk.trial.oracle(), secrets: &[] };
    let (target, nodes) = (page.oracle.click_target(set).ok()?, page.nodes());
    let (own, link) = (target.address?, nodes.iter().position(|node| node.handle == target.handle)?);
    let (slots, (its_row, other_rows)) =
        (page.slots(false), page.rows().into_iter().partition::<Vec<_>, _>(|row| row.nodes.contains(&link)));
    let alike = other_rows.into_iter().flat_map(|row| row.nodes).filter(|at| slots[*at] == slots[link]);
    let mut addresses = alike.filter(|at| !nodes[*at].is(flag::UNSEEN)).map(|at| nodes[at].attribute("href"));
    let other = addresses.find(|other| differ_in_one_part(&own, other)).filter(|_| !its_row.is_empty())?;
    Some(Twin { other: other.into(), own })
}

fn differ_in_one_part(one: &str, other: &str) -> bool {
    let [one, other] = [one, other].map(|address| address.split(['/', '?', '&', '=']).collect::<Vec<_>>());
    one.len() == other.len() && one.iter().zip(&other).filter(|(one, other)| one != other).count() == 1
}

/// `moments` are those of a run that passed with a trap listening. `twins` are by moment.
pub(crate) fn at_actions(script: &Script, moments: &[Moment], twins: &HashMap<usize, Twin>) -> Vec<Aimed> {
    let mut all = Vec::new();
    for (at, (before, after)) in moments.iter().zip(&moments[1..]).enumerate() {
        let Some((place, action)) = action_of(script, &before.next) else { continue };
        let is_session = matches!(action, Action::SignIn { .. } | Action::SignOut);
        // Most scenarios sign in only to get to what they are about.
        if is_session && !after.is_before_checks(script) {
            continue;
        }
        let traps =
            [dead(action, before, after), server_error(after), lost_write(action, after).filter(|_| !is_session)];
        let is_obvious = !after.has_written() && !after.view.is_same_page(&before.view);
        let traps = traps.into_iter().flatten().map(|fault| Fault { is_obvious, ..fault });
        all.extend(Aimed::all(traps.collect(), at, place, false));
        let detour = wrong_destination(action, &moments[..=at], after, twins.get(&at));
        all.extend(Aimed::all(detour.into_iter().collect(), at + 1, place, false));
    }
    all
}

fn dead(action: &Action, before: &Moment, after: &Moment) -> Option<Fault> {
    // Ticking checks itself.
    let is_checked = matches!(action, Action::Gesture(Gesture::Tick | Gesture::Untick, _));
    let has_effect = after.has_written() || !after.view.looks_the_same_as(&before.view);
    let (inputs, description) = (after.catch.inputs, format!("`{action}` does nothing"));
    (inputs > 0 && has_effect && !is_checked)
        .then(|| Fault::new(FaultKind::DeadAction, Harm::Trap(Trap::Deaf(inputs)), description))
}

/// The method and the path. A query may hold a token.
fn told(request: &Sent) -> String {
    format!("{} {}", request.method, Url::parse(&request.url).as_ref().map_or("", Url::path))
}

fn server_error(after: &Moment) -> Option<Fault> {
    let only_writes = after.has_written();
    let first = after.catch.requests.iter().find(|request| request.is_write || !only_writes)?;
    let description = format!("{} is answered with HTTP 500", told(first));
    Some(Fault::new(FaultKind::ServerError, Harm::Trap(Trap::ServerError { only_writes }), description))
}

fn lost_write(action: &Action, after: &Moment) -> Option<Fault> {
    let (first, answers) = (after.catch.requests.iter().find(|request| request.is_write)?, &after.catch.answers);
    // A write that the app refuses has nothing to lose.
    let complaints = Oracle::new(&after.view, &Memory::default()).sights(&Set::any(Kind::Error));
    let is_taken = !answers.is_empty() && answers.iter().all(|answer| answer.status < 400) && complaints.is_empty();
    let description = format!("{} reports success, and is never sent", told(first));
    (is_taken && !matches!(action, Action::Search { .. }))
        .then(|| Fault::new(FaultKind::LostWrite, Harm::Trap(Trap::Repeat(answers.clone())), description))
}

/// Opening a page must do no harm, so it is the same page of another record, or one that the scenario has been on.
fn wrong_destination(action: &Action, earlier: &[Moment], after: &Moment, twin: Option<&Twin>) -> Option<Fault> {
    let (before, here) = (earlier.last()?, &after.view.snapshot().url);
    let is_app_that_leads = matches!(action, Action::Gesture(..) | Action::Submit(_) | Action::Do { .. });
    if !is_app_that_leads || after.view.is_same_page(&before.view) || before.view.snapshot().url == *here {
        return None;
    }
    let is_elsewhere = |moment: &&Moment| {
        let is_got = !moment.has_written() && moment.view.snapshot().url.starts_with("http");
        is_got && !moment.view.is_same_page(&after.view) && !moment.view.is_same_page(&before.view)
    };
    let twin = twin.filter(|twin| twin.own == *here && !after.has_written());
    let address = match twin {
        Some(twin) => &twin.other,
        None => &earlier.iter().find(is_elsewhere)?.view.snapshot().url,
    };
    let path = Url::parse(address).ok().map(|url| url[url::Position::BeforePath..].to_owned())?;
    let fault =
        Fault::new(FaultKind::WrongDestination, Harm::Detour(address.clone()), format!("`{action}` leads to {path}"));
    Some(Fault { is_obvious: twin.is_none(), ..fault })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_twin_is_the_same_page_of_another_record() {
        assert!(differ_in_one_part("http://a/loans/1/edit", "http://a/loans/2/edit"));
        assert!(differ_in_one_part("http://a/?page=loan&id=1", "http://a/?page=loan&id=2"));
        assert!(!differ_in_one_part("http://a/loans/1/edit", "http://a/loans/2/delete"));
        assert!(!differ_in_one_part("http://a/loans/1", "http://a/loans/1"));
        assert!(!differ_in_one_part("http://a/loans/1", "http://a/loans/1/delete"));
    }
}
