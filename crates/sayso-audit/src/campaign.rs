//! All the runs that the audit of one passing scenario takes.
//!
//! A scenario may fail for other reasons than a fault, above all because an earlier run left data behind. So a catch
//! counts only once a later run has passed.

use std::rc::Rc;
use std::time::Instant;

use sayso_browser::Browser;
use sayso_core::audit::{Audit, Fate, FaultKind, Injection, Suggestion};
use sayso_core::evidence::digest;
use sayso_core::outcome::Verdict;
use sayso_core::script::{CitedStep, Script};
use sayso_core::step::{Action, Step};
use sayso_oracle::View;
use sayso_runner::Settings;

use crate::fault::{Aimed, Harm};
use crate::rerun::{Fired, Rerun, reach, rerun};
use crate::suggestion::{self, Sides};
use crate::survey::{Survey, survey};
use crate::walk::{Moment, Walk};
use crate::{Limits, sample};

const UNREPEATABLE: &str = "it does not pass every time; if it changes data, give the project a `reset` hook";
const LATE: &str = "the time ran out";

pub(crate) struct Campaign<'a> {
    browser: &'a mut Browser,
    script: &'a Script,
    settings: Settings,
    limits: Limits<'a>,
}

impl<'a> Campaign<'a> {
    pub fn new(browser: &'a mut Browser, script: &'a Script, settings: &Settings, limits: Limits<'a>) -> Self {
        Self { browser, script, settings: Settings { recording: None, screenshots: None, ..settings.clone() }, limits }
    }

    fn has_time(&self) -> bool {
        !self.settings.interrupt.is_raised() && self.limits.deadline.is_none_or(|deadline| Instant::now() < deadline)
    }

    /// Starts another run. A "unique" name of an earlier one may be taken by now.
    async fn walk<'w>(&'w mut self, script: &'w Script) -> Option<Walk<'w>> {
        self.settings.seed = self.settings.seed.wrapping_add(1);
        Walk::begin(self.browser, script, &self.settings, &mut drop).await.ok()
    }

    fn excuse(&self) -> &'static str {
        self.settings.interrupt.reason().unwrap_or(UNREPEATABLE)
    }

    async fn survey(&mut self) -> Result<Survey, &'static str> {
        // Trying faults on the spot may itself upset an app.
        for tries in [true, false] {
            if !self.has_time() {
                return Err(self.settings.interrupt.reason().unwrap_or(LATE));
            }
            if let Some(walk) = self.walk(self.script).await
                && let Some(survey) = survey(walk, tries).await
            {
                return Ok(survey);
            }
        }
        Err(self.excuse())
    }

    async fn pass_again(&mut self) -> Result<(), &'static str> {
        let verdict = match self.walk(self.script).await {
            Some(walk) => walk.finish(&mut drop).await.0.verdict,
            None => Verdict::Inconclusive,
        };
        if verdict == Verdict::Pass { Ok(()) } else { Err(self.excuse()) }
    }

    /// `first` are the moments of a run that has passed. The error says why there is no audit.
    pub async fn wage(mut self, first: &[Moment]) -> Result<Audit, &'static str> {
        let seed = self.settings.seed;
        let Survey { moments, aimed, settled } = self.survey().await?;
        let (mut audit, mut is_in_doubt) = (Audit::default(), false);
        for aimed in sample::choose(aimed, self.script, self.limits.faults, seed) {
            let found = match settled.iter().find(|(other, _)| other.is(&aimed)) {
                Some((_, injection)) => injection.clone(),
                None if !self.has_time() => {
                    audit.untried += 1;
                    continue;
                }
                None => {
                    let rerun = match self.walk(self.script).await {
                        Some(walk) => rerun(walk, &aimed, &moments).await,
                        None => Rerun::Disturbed,
                    };
                    match rerun {
                        Rerun::Disturbed => self.pass_again().await.map(|()| is_in_doubt = false).map(|()| None)?,
                        Rerun::Misfired => None,
                        Rerun::Fired(fired) => {
                            is_in_doubt = fired.injection.fate != Fate::Survived;
                            self.conclude(*fired, &aimed, [&moments, first]).await
                        }
                    }
                }
            };
            audit.misfired += usize::from(found.is_none());
            audit.faults.extend(found);
        }
        if is_in_doubt {
            self.pass_again().await?;
        }
        audit.faults.sort_by_key(|fault| (fault.sentence, fault.kind));
        Ok(audit)
    }

    /// Adds a survivor's picture and the sentence that would catch it. One that did no harm is no fault.
    async fn conclude(&mut self, fired: Fired, aimed: &Aimed, sound: [&[Moment]; 2]) -> Option<Injection> {
        if fired.injection.fate != Fate::Survived {
            return Some(fired.injection);
        }
        let mut suggestion = self.suggest(&fired, aimed, sound);
        let after = sound[0].get(aimed.moment + 1).filter(|_| matches!(aimed.fault.harm, Harm::Trap(_)));
        if let Some(after) = after.filter(|after| after.has_written() && suggestion.is_none()) {
            suggestion = self.suggest_reloading(&fired, aimed, sound[0]).await;
            if suggestion.is_none() && aimed.fault.kind == FaultKind::LostWrite && !looks_saved(after) {
                return None;
            }
        }
        // The app has asked again, or has done without.
        if suggestion.is_none()
            && aimed.fault.kind == FaultKind::ServerError
            && after.is_some_and(|it| !it.has_written())
        {
            return None;
        }
        let save = |jpeg: &Vec<u8>| {
            let image = format!("images/{}.jpg", digest(jpeg));
            sayso_disk::put(&self.limits.folder.join(&image), jpeg).ok().map(|()| image)
        };
        Some(Injection { screenshot: fired.jpeg.as_ref().and_then(save), suggestion, ..fired.injection })
    }

    /// The moments from the fault on at which a sentence could be added, each with the sentence that it would follow.
    fn openings<'m>(&self, moments: &'m [Moment], aimed: &Aimed) -> impl Iterator<Item = (usize, usize)> + use<'m, 'a> {
        let (from, script) = (aimed.moment + usize::from(matches!(aimed.fault.harm, Harm::Trap(_))), self.script);
        let later = moments.iter().enumerate().skip(from).filter(|(_, moment)| !moment.is_before_reading(script));
        later.filter_map(|(at, moment)| Some((at, moment.ended()?)))
    }

    fn after(&self, sentence: usize, words: String) -> Suggestion {
        Suggestion { sentence: words, after_line: self.script.readings[sentence].sentence.line }
    }

    fn suggest(&self, fired: &Fired, aimed: &Aimed, [one, other]: [&[Moment]; 2]) -> Option<Suggestion> {
        self.openings(&fired.moments, aimed).find_map(|(at, sentence)| {
            let sides = Sides {
                sound: [&one.get(at)?.view, &other.get(at)?.view],
                faulty: &fired.moments[at].view,
                earlier: one[..at].iter().map(|moment| &*moment.view).collect(),
                secrets: &fired.secrets,
            };
            Some(self.after(sentence, suggestion::sentence(&sides)?))
        })
    }

    /// A page may show what was never stored. Two more runs, with and without the fault, reload it to find out.
    async fn suggest_reloading(&mut self, fired: &Fired, aimed: &Aimed, sound: &[Moment]) -> Option<Suggestion> {
        let (at, sentence) = self.openings(sound, aimed).next()?;
        let page = sound[..=at].iter().flat_map(|moment| &moment.catch.requests).rfind(|sent| sent.is_document);
        // Reloading the answer to a form would send the form again.
        page.is_none_or(|sent| !sent.is_write).then_some(())?;
        let mut script = self.script.clone();
        script.readings.truncate(sentence + 1);
        let steps = &mut script.readings[sentence].steps;
        steps.push(CitedStep { step: Step::Act(Action::Reload), ..steps.last()?.clone() });
        let (kept, lost) = (self.reloaded(&script, None, at).await?, self.reloaded(&script, Some(aimed), at).await?);
        let earlier = sound[..at].iter().map(|moment| &*moment.view).collect();
        let sides = Sides { sound: [&kept, &sound[at].view], faulty: &lost, earlier, secrets: &fired.secrets };
        Some(self.after(sentence, format!("Reload the page. {}", suggestion::sentence(&sides)?)))
    }

    /// The page after the reload that comes at a moment.
    async fn reloaded(&mut self, script: &Script, fault: Option<&Aimed>, moment: usize) -> Option<Rc<View>> {
        self.has_time().then_some(())?;
        let mut walk = self.walk(script).await?;
        if let Some(aimed @ Aimed { fault, .. }) = fault
            && let Harm::Trap(trap) = &fault.harm
            && reach(&mut walk, aimed.moment).await
        {
            walk.advance(Some(trap.clone()), &mut drop).await;
        }
        let is_reached = reach(&mut walk, moment).await;
        let (_, moments) = walk.finish(&mut drop).await;
        moments.get(moment + 1).filter(|_| is_reached).map(|last| Rc::clone(&last.view))
    }
}

/// Apps also post to ask. These are the signs that a write stored something.
fn looks_saved(after: &Moment) -> bool {
    let is_plain = |method: &str| ["PUT", "PATCH", "DELETE"].contains(&method);
    after.catch.requests.iter().any(|request| is_plain(&request.method))
        || after.catch.answers.iter().any(|answer| matches!(answer.status, 201 | 202 | 302 | 303))
        || !after.view.notices().is_empty()
}
