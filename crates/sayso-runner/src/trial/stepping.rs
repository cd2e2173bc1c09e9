//! A trial that is taken one action, or one group of checks, at a time, so that the page can be tampered with between.

use std::rc::Rc;
use std::time::Duration;

use sayso_core::driver::Driver;
use sayso_core::outcome::Event;
use sayso_core::step::Step;
use sayso_oracle::View;

use super::Trial;
use crate::scenario::Place;
use crate::stop::Grounds;

impl<D: Driver> Trial<'_, D> {
    /// Carries out the steps before which it has paused, and gives those that are next. There are none once the trial
    /// has passed or cannot go on. The first call only gets to the first step.
    pub async fn step(&mut self, emit: &mut dyn FnMut(Event)) -> Vec<Place> {
        self.run.is_stepping = true;
        self.proceed(emit).await;
        // An interrupt may come before the run has left its pause.
        if self.stage.settings.interrupt.is_raised() { Vec::new() } else { self.run.paused_before.clone() }
    }

    /// Reads the checks before which the trial has paused, as going on would, but keeps nothing of what they note.
    /// Unless it `is_patient`, the page gets no time to come right.
    pub async fn rehearse(&mut self, is_patient: bool) -> Result<(), (Place, Grounds)> {
        let (script, places, stage) = (Rc::clone(&self.run.script), &self.run.paused_before, &mut self.stage);
        let steps: Vec<&Step> =
            places.iter().map(|(sentence, at)| &script.readings[*sentence].steps[*at].step).collect();
        let Some(first) = steps.first() else { return Ok(()) };
        let (time, owed) = if is_patient { (stage.time_for(first), stage.owed) } else { Default::default() };
        let owed: Duration = std::mem::replace(&mut stage.owed, owed);
        let kept = (stage.memory.noted.clone(), stage.memory.marks.clone(), stage.returned.clone());
        let freshness = stage.freshness.clone();
        let read = stage.settings.interrupt.unless_raised(stage.read(&steps, time)).await;
        (stage.memory.noted, stage.memory.marks, stage.returned) = kept;
        (stage.freshness, stage.owed) = (freshness, owed);
        match read {
            Ok((readings, Some(stop))) => Err((places[readings.len().saturating_sub(1)], *stage.attribute(stop).0)),
            Ok((_, None)) | Err(_) => Ok(()),
        }
    }

    /// Looks at a page that was changed from outside. `glimpses` replace what was seen of it since the latest action.
    pub async fn look_again(&mut self, glimpses: Vec<Rc<View>>) -> Result<(), Grounds> {
        self.stage.memory.glimpses = glimpses;
        self.stage.look().await.map_err(|stop| *stop.0)
    }

    /// Opens an address in place of where the latest action led, as if that action had led there.
    pub async fn divert(&mut self, address: &str) -> Result<(), Grounds> {
        self.stage.memory.glimpses.clear();
        self.stage.go(address).await.map_err(|stop| *stop.0)
    }

    /// The session of whoever is acting.
    pub fn driver(&mut self) -> &mut D {
        &mut self.stage.driver
    }
}
