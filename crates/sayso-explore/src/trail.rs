//! The way that a session has come, in [`Leg`]s, and the shorter ways that may lead to the same place.

use sayso_core::step::{Action, Step, Value};

/// A state of the app, at one address.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Spot {
    pub state: usize,
    /// As `go to` takes it.
    pub address: String,
}

/// The steps of one operation.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Leg {
    pub from: Spot,
    pub to: Spot,
    pub steps: Vec<Step>,
    pub writes: bool,
}

/// From the first page of a fresh session to an address.
pub(crate) struct Way {
    pub legs: Vec<Leg>,
    pub address: String,
}

impl Way {
    pub fn length(&self) -> usize {
        self.legs.iter().map(|leg| leg.steps.len()).sum()
    }
}

pub(crate) fn go_to(address: &str) -> Step {
    Step::Act(Action::Go(Value::Text(address.into())))
}

/// The legs without the round trips that wrote nothing.
pub(crate) fn direct(legs: &[Leg]) -> Vec<Leg> {
    let mut kept: Vec<Leg> = Vec::new();
    for leg in legs {
        kept.push(leg.clone());
        let since_write = kept.iter().rposition(|leg| leg.writes).map_or(0, |at| at + 1);
        if let Some(start) = kept[since_write..].iter().position(|earlier| earlier.from == leg.to) {
            kept.truncate(since_write + start);
        }
    }
    kept
}

/// The last legs, which lead from a page that has an address of its own to a dialog or a part of it. They write nothing.
pub(crate) fn tail(legs: &[Leg]) -> &[Leg] {
    let is_arrival = |leg: &Leg| {
        leg.writes || leg.from.address != leg.to.address || matches!(leg.steps[..], [Step::Act(Action::Go(_))])
    };
    &legs[legs.iter().rposition(is_arrival).map_or(0, |at| at + 1)..]
}

/// The steps from `start` along the legs to `end`. A gap is bridged by going to an address.
pub(crate) fn steps(start: &str, legs: &[Leg], end: &str) -> Vec<Step> {
    let (mut steps, mut at) = (Vec::new(), start);
    for leg in legs {
        let goes_there = matches!(leg.steps.first(), Some(Step::Act(Action::Go(_))));
        steps.extend((at != leg.from.address && !goes_there).then(|| go_to(&leg.from.address)));
        steps.extend(leg.steps.iter().cloned());
        at = &leg.to.address;
    }
    steps.extend((at != end).then(|| go_to(end)));
    steps
}

/// Ways to where the legs end, shortest first: by its address, from the latest write on, and with all the writes.
pub(crate) fn shortcuts(legs: &[Leg]) -> Vec<Vec<Leg>> {
    let direct = direct(legs);
    let last_write = direct.iter().rposition(|leg| leg.writes).map(|at| {
        let approach: Vec<Leg> = direct[..at].iter().map(|leg| Leg { writes: false, ..leg.clone() }).collect();
        [tail(&self::direct(&approach)), &direct[at..]].concat()
    });
    let mut ways: Vec<Vec<Leg>> = [Some(tail(&direct).to_vec()), last_write, Some(direct.clone()), Some(legs.to_vec())]
        .into_iter()
        .flatten()
        .collect();
    ways.dedup();
    ways
}

#[cfg(test)]
mod tests {
    use sayso_core::step::parse;

    use super::*;

    /// A leg that clicks its own name. A state is an address, perhaps with a digit for a dialog.
    fn leg(from: &str, name: &str, to: &str) -> Leg {
        let spot = |text: &str| Spot { state: text.len(), address: text.trim_end_matches(char::is_numeric).into() };
        let steps = vec![parse(&format!("click button \"{name}\"")).unwrap()];
        Leg { from: spot(from), to: spot(to), steps, writes: name == "Save" }
    }

    fn spelled(legs: &[Leg], end: &str) -> String {
        let steps: Vec<String> =
            steps("/", legs, end).iter().map(|step| step.to_string().replace("click button ", "")).collect();
        steps.join(" ").replace('"', "")
    }

    #[test]
    fn the_ways_grow_from_an_address_to_the_whole_trail() {
        let legs = [
            leg("/", "Help", "/help"),
            leg("/help", "Home", "/"),
            leg("/", "Books", "/books"),
            leg("/books", "New", "/books1"),
            leg("/books1", "Save", "/books"),
            leg("/books", "Sort", "/books"),
            leg("/books", "Loans", "/loans"),
            leg("/loans", "Renew", "/loans1"),
        ];
        let ways: Vec<String> = shortcuts(&legs).iter().map(|way| spelled(way, "/loans")).collect();
        let expected = [
            "go to /loans Renew",
            "go to /books New Save Loans Renew",
            "Books New Save Loans Renew",
            "Help Home Books New Save Sort Loans Renew",
        ];
        assert_eq!(ways, expected);
    }
}
