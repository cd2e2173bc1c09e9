//! Works out which faults matter to a scenario. They are aimed at three things:
//!
//! - its actions, whatever it checks;
//! - what those actions changed, or brought it to look at, whatever it checks;
//! - what its checks read, so that each check is seen to fail.

mod action;
mod arrival;
mod check;
mod effect;
mod page;
mod text;

pub(crate) use action::{at_actions, twin_of_next_link};
pub(crate) use page::{Page, Piece};
pub(crate) use text::tells_time;

use sayso_core::step::Step;

use crate::fault::Aimed;
use crate::walk::{Walk, action_of, step_at};

/// The faults that alter the page as it now is. Those aimed at the coming checks are among them if these `hold`.
pub(crate) fn at_page(walk: &Walk, hold: bool) -> Vec<Aimed> {
    let (now, moment) = (walk.now(), walk.index());
    let page = Page { view: walk.trial.view(), oracle: walk.trial.oracle(), secrets: walk.trial.secrets() };
    let mut all = Vec::new();
    // In the middle of a sentence, a page is only on the way to another.
    if let Some((place, _)) = action_of(walk.script, &now.last)
        && (now.ended().is_some() || now.is_before_reading(walk.script))
    {
        all = Aimed::all(effect::faults(&page, walk, place), moment, place, false);
    }
    for place in now.next.iter().filter(|_| hold) {
        if let Step::Expect { check, .. } = step_at(walk.script, *place) {
            all.extend(Aimed::all(check::faults(&page, check), moment, *place, true));
        }
    }
    all
}
