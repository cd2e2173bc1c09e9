//! Turns a suspicion into a finding: finds a short way to it, and sees its spec fail in a fresh session.

use sayso_core::driver::Sessions;
use sayso_core::evidence::digest;
use sayso_core::outcome::{ScenarioOutcome, Status, Verdict};
use sayso_core::step::{Law, Step, parse};
use sayso_runner::Settings;

use crate::crawl::Crawl;
use crate::exploration::Finding;
use crate::probe::Suspicion;
use crate::signature::plain;
use crate::spec::Spec;
use crate::trail::{self, Leg, Spot};
use crate::walk::replay;

/// How many more replays may go into leaving single legs out.
const SHORTENINGS: usize = 6;

/// Where a suspicion's own steps began.
pub(crate) struct Scene {
    pub legs: Vec<Leg>,
    pub spot: Spot,
    /// The steps that sign in.
    pub entrance: Vec<Step>,
}

impl Suspicion {
    /// Figures tell records apart, and not defects. A trouble of the whole app is one defect wherever it shows.
    fn key(&self, spot: &Spot) -> String {
        use Law::*;
        let bare = |address: &str| address.split('?').next().unwrap_or_default().replace(char::is_numeric, "");
        let about =
            if self.law == NoServerError || self.law == NoBrokenImage { bare(&self.about) } else { plain(&self.about) };
        match self.law {
            NoException | NoServerError | NoBrokenLink | NoBrokenImage | NoRawValue | Effect | Destination | Saving
            | Count | Total => {
                format!("{} {about}", self.law)
            }
            _ => format!("{} {about} {}", self.law, bare(&spot.address)),
        }
    }
}

impl<S: Sessions> Crawl<'_, S> {
    pub(crate) async fn confirm(&mut self, suspicion: Suspicion, scene: &Scene) {
        if !self.suspected.insert(suspicion.key(&scene.spot)) {
            return;
        }
        self.leave().await;
        match self.shortest_way(&suspicion, scene).await {
            Some(legs) => match self.attempt(&suspicion, scene, &legs, self.brief.settings).await {
                Some((spec, outcome)) => self.findings.push(Finding::new(&suspicion, scene.spot.state, spec, outcome)),
                None => self.unconfirmed += 1,
            },
            None => self.unconfirmed += 1,
        }
    }

    /// Only the way there is shortened. Without one of the suspicion's own steps, a sound app might fail too.
    async fn shortest_way(&mut self, suspicion: &Suspicion, scene: &Scene) -> Option<Vec<Leg>> {
        let mut found = None;
        for legs in trail::shortcuts(&scene.legs) {
            if self.attempt(suspicion, scene, &legs, self.hasty).await.is_some() {
                found = Some(legs);
                break;
            }
        }
        let mut legs = found?;
        let (mut at, mut tries) = (0, 0);
        while at < legs.len() && tries < SHORTENINGS && self.budget.has_time() {
            let shorter = [&legs[..at], &legs[at + 1..]].concat();
            let length = |legs: &[Leg]| trail::steps(&self.home, legs, &scene.spot.address).len();
            let is_worth_trying = length(&shorter) < length(&legs);
            tries += usize::from(is_worth_trying);
            if is_worth_trying && self.attempt(suspicion, scene, &shorter, self.hasty).await.is_some() {
                legs = shorter;
            } else {
                at += 1;
            }
        }
        Some(legs)
    }

    /// The spec and its outcome, if it fails at its law.
    async fn attempt(
        &mut self,
        suspicion: &Suspicion,
        scene: &Scene,
        legs: &[Leg],
        settings: &Settings,
    ) -> Option<(Spec, ScenarioOutcome)> {
        let way = trail::steps(&self.home, legs, &scene.spot.address);
        // The address of a record from an earlier session leads nowhere, through no fault of a link.
        let is_sound =
            suspicion.steps.last().filter(|_| suspicion.law == Law::NoBrokenLink && suspicion.steps.len() > 1);
        let way = way.into_iter().chain(is_sound.cloned());
        let steps = scene.entrance.iter().cloned().chain(way).chain(suspicion.steps.iter().cloned());
        let steps = steps.map(|step| parse(&self.hidden(&step.to_string())).ok()).collect::<Option<Vec<Step>>>()?;
        let title = self.hidden(&format!("{}: {}", sayso_law::breach(suspicion.law), suspicion.about));
        let name = format!(
            "{}-{}.md",
            suspicion.law.to_string().trim_start_matches("no ").replace(' ', "-"),
            &digest(suspicion.key(&scene.spot))[..6]
        );
        let Some(spec) = Spec::new(&self.brief.folder.join("findings").join(name), &title, &steps) else {
            (self.brief.tell)(&format!("{title}: these {} steps are no spec", steps.len()));
            return None;
        };
        // What one replay has made up, such as an account, is taken in the next.
        self.sessions_opened += 1;
        let settings = Settings { seed: settings.seed.wrapping_add(self.sessions_opened as u64), ..settings.clone() };
        let outcome = replay(self.sessions, spec.script.clone(), &settings, self.brief.guard).await;
        let cause = outcome.cause.as_ref().map(|cause| cause.observed.as_ref().unwrap_or(&cause.message));
        (self.brief.tell)(&format!(
            "{title}: in {} steps, {}",
            steps.len(),
            cause.map_or("the law holds", String::as_str)
        ));
        let is_at_law = outcome.cause.as_ref().is_some_and(|cause| cause.step == steps.last().map(Step::to_string))
            && outcome.sentences.last().is_some_and(|sentence| sentence.status == Status::Fail);
        (outcome.verdict == Verdict::Fail && is_at_law).then_some((spec, outcome))
    }
}
