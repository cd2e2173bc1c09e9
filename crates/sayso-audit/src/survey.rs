//! The run that finds out which faults there are to inject, and tries on the spot those that alter the page.
//!
//! Up to its moment, a run with such a fault is this very run. So if the next checks fail with the fault, and hold again
//! without it, the fault is caught and needs no run of its own.

use std::collections::HashMap;

use sayso_browser::Trap;
use sayso_core::audit::{Fate, Injection};
use sayso_core::outcome::Verdict;
use sayso_core::secret::hide;

use crate::aim;
use crate::fault::{Aimed, Harm};
use crate::walk::{Moment, Walk};

pub(crate) struct Survey {
    pub moments: Vec<Moment>,
    pub aimed: Vec<Aimed>,
    /// Faults that were caught on the spot, or that did not fire there.
    pub settled: Vec<(Aimed, Option<Injection>)>,
}

/// Nothing if the run does not pass.
pub(crate) async fn survey(mut walk: Walk<'_>, tries: bool) -> Option<Survey> {
    let (script, mut aimed, mut settled, mut twins) = (walk.script, Vec::new(), Vec::new(), HashMap::new());
    while !walk.has_stopped() {
        let holds = walk.get_ready().await;
        let here = aim::at_page(&walk, holds);
        if holds && tries {
            settled.extend(try_all(&mut walk, &here).await);
        }
        aimed.extend(here);
        if walk.is_over() {
            break;
        }
        twins.extend(aim::twin_of_next_link(&walk).map(|twin| (walk.index(), twin)));
        walk.advance(Some(Trap::Listen), &mut drop).await;
    }
    let (outcome, moments) = walk.finish(&mut drop).await;
    aimed.extend(aim::at_actions(script, &moments, &twins));
    (outcome.verdict == Verdict::Pass).then_some(Survey { moments, aimed, settled })
}

async fn try_all(walk: &mut Walk<'_>, all: &[Aimed]) -> Vec<(Aimed, Option<Injection>)> {
    let (glimpses, mut settled) = (walk.trial.glimpses().to_vec(), Vec::new());
    // A message must not fade meanwhile.
    walk.trial.hold(true).await;
    for aimed in all {
        let Harm::Alter(alterations) = &aimed.fault.harm else { continue };
        let has_fired = walk.alter(&aimed.fault, alterations).await;
        let stop = if has_fired { walk.trial.rehearse(false).await.err() } else { None };
        let is_sound_again = walk.trial.driver().undo(alterations).await.is_ok()
            && walk.trial.look_again(glimpses.clone()).await.is_ok()
            && walk.trial.rehearse(false).await.is_ok();
        match stop {
            _ if !is_sound_again => break,
            _ if !has_fired => settled.push((aimed.clone(), None)),
            Some(((sentence, _), mut why)) if why.verdict == Verdict::Fail => {
                hide(&mut why.message, walk.trial.secrets());
                let caught = aimed.injection(Fate::Caught, walk.script, walk.trial.secrets());
                let stopped_at = Some(walk.script.readings[sentence].sentence.line);
                settled.push((aimed.clone(), Some(Injection { stopped_at, message: Some(why.message), ..caught })));
            }
            _ => {}
        }
    }
    settled
}
