//! Runs a scenario with one fault, and makes sure that the fault fired.

use std::rc::Rc;

use sayso_browser::Trap;
use sayso_core::audit::{Fate, FaultKind, Injection};
use sayso_core::driver::{Driver, Input};
use sayso_core::outcome::Verdict;
use sayso_core::secret::Secret;

use crate::aim;
use crate::fault::{Aimed, Harm};
use crate::walk::{Moment, Walk};

pub(crate) enum Rerun {
    /// The scenario stopped before the fault, or the browser broke down.
    Disturbed,
    Misfired,
    Fired(Box<Fired>),
}

pub(crate) struct Fired {
    pub injection: Injection,
    /// The page as the fault left it.
    pub jpeg: Option<Vec<u8>>,
    pub moments: Vec<Moment>,
    pub secrets: Vec<Secret>,
}

/// Goes on to a moment, and says whether it got there.
pub(crate) async fn reach(walk: &mut Walk<'_>, moment: usize) -> bool {
    while walk.index() < moment && !walk.is_over() {
        // What the latest action changed depends on whether it wrote.
        walk.advance((walk.index() + 1 == moment).then_some(Trap::Listen), &mut drop).await;
    }
    walk.index() == moment && !walk.has_stopped()
}

/// `sound` are the moments of the survey.
pub(crate) async fn rerun(mut walk: Walk<'_>, aimed: &Aimed, sound: &[Moment]) -> Rerun {
    let is_reached = reach(&mut walk, aimed.moment).await;
    let fired = if is_reached { inject(&mut walk, aimed, sound).await } else { None };
    let Some((aimed, jpeg)) = fired else {
        walk.trial.close().await;
        return if is_reached { Rerun::Misfired } else { Rerun::Disturbed };
    };
    while !walk.is_over() {
        walk.advance(None, &mut drop).await;
    }
    let (script, secrets, halt) = (walk.script, walk.trial.secrets().to_vec(), walk.trial.halt());
    let is_broken = halt.is_some_and(|(_, why)| !why.has_page);
    let fate = match halt.map(|(_, why)| why.verdict) {
        None => Fate::Survived,
        Some(Verdict::Fail) => Fate::Caught,
        Some(_) => Fate::Undecided,
    };
    let (outcome, moments) = walk.finish(&mut drop).await;
    if is_broken {
        return Rerun::Disturbed;
    }
    let (stopped_at, message) =
        outcome.cause.filter(|_| fate != Fate::Survived).map(|it| (it.line, it.message)).unzip();
    let injection = Injection { stopped_at, message, ..aimed.injection(fate, script, &secrets) };
    Rerun::Fired(Box::new(Fired { injection, jpeg, moments, secrets }))
}

/// Does the harm. If it fires, this gives the fault as it is on this run's page, and a picture of that page.
async fn inject(walk: &mut Walk<'_>, aimed: &Aimed, sound: &[Moment]) -> Option<(Aimed, Option<Vec<u8>>)> {
    match &aimed.fault.harm {
        Harm::Trap(trap) => {
            walk.advance(Some(trap.clone()), &mut drop).await;
            let (now, sound) = (walk.now(), &sound[walk.index()]);
            // An app may well do without the answer to a question, such as its count of unread mail.
            let is_felt = aimed.fault.kind != FaultKind::ServerError
                || sound.has_written()
                || !now.view.looks_the_same_as(&sound.view);
            (now.catch.is_sprung && is_felt).then_some(())?;
            Some((aimed.clone(), picture(walk).await))
        }
        Harm::Detour(address) => {
            walk.trial.divert(address).await.ok()?;
            (!walk.trial.view().looks_the_same_as(&walk.now().view)).then_some(())?;
            walk.note_view();
            Some((aimed.clone(), picture(walk).await))
        }
        Harm::Alter(_) => {
            let holds = walk.get_ready().await;
            let aimed = aim::at_page(walk, holds).into_iter().find(|own| own.is(aimed))?;
            let Harm::Alter(alterations) = &aimed.fault.harm else { return None };
            walk.trial.hold(true).await;
            // What is about to be hidden can still be scrolled to.
            walk.trial.driver().send(&Input::Reveal(alterations[0].target())).await.ok()?;
            walk.alter(&aimed.fault, alterations).await.then_some(())?;
            walk.note_view();
            let jpeg = picture(walk).await;
            while walk.now().is_before_looking(walk.script) {
                walk.advance(None, &mut drop).await;
                // The app may have drawn the page anew by the time that it was read.
                let stands = walk.has_stopped() || walk.trial.driver().still_shows(alterations).await.ok()?;
                stands.then_some(())?;
            }
            Some((aimed, jpeg))
        }
    }
}

async fn picture(walk: &mut Walk<'_>) -> Option<Vec<u8>> {
    let (view, secrets) = (Rc::clone(walk.trial.view()), walk.trial.secrets().to_vec());
    let taken = walk.trial.driver().picture(view.snapshot(), &[], false, &secrets).await;
    taken.ok().flatten().map(|picture| picture.jpeg)
}
