//! What each step saw and did, for those who write it down in another form. It is kept only on request.

use std::rc::Rc;

use sayso_core::driver::Input;
use sayso_oracle::{Memory, Oracle, View};

use crate::scenario::Place;
use crate::stage::Stage;

/// The page at one moment, and what the scenario knew by then.
#[derive(Clone)]
pub struct Moment {
    pub view: Rc<View>,
    pub memory: Memory,
}

impl Moment {
    pub fn oracle(&self) -> Oracle<'_> {
        Oracle::new(&self.view, &self.memory)
    }
}

/// An input that reached the page. What was typed may be a secret.
pub struct Deed {
    pub before: Moment,
    pub input: Input,
    /// It was sent only to bring something into sight.
    pub is_search: bool,
}

/// One step that was carried out.
pub struct Footprint {
    pub place: Place,
    /// The page on which an action began, or on which a check held.
    pub moment: Moment,
    pub deeds: Vec<Deed>,
    /// The page when the step was over.
    pub end: Rc<View>,
}

#[derive(Default)]
pub(crate) struct Trail {
    pub footprints: Vec<Footprint>,
    /// Those of the step in hand.
    deeds: Vec<Deed>,
}

impl<D> Stage<'_, D> {
    fn moment(&self) -> Moment {
        Moment { view: Rc::clone(&self.view), memory: self.memory.clone() }
    }

    /// Forgets the opening of the app, which belongs to no step. Gives the present moment if a trail is kept.
    pub fn begin_footprint(&mut self) -> Option<Moment> {
        self.trail.as_mut()?.deeds.clear();
        Some(self.moment())
    }

    /// Notes an input before the page is looked at again.
    pub fn leave_deed(&mut self, input: &Input, is_search: bool) {
        let before = self.trail.is_some().then(|| self.moment());
        if let Some((trail, before)) = self.trail.as_mut().zip(before) {
            trail.deeds.push(Deed { before, input: input.clone(), is_search });
        }
    }

    /// Without a `start`, the step is one that read the page as it is now.
    pub fn leave_footprint(&mut self, place: Place, start: Option<Moment>) {
        let moment = start.or_else(|| self.trail.is_some().then(|| self.moment()));
        if let Some((trail, moment)) = self.trail.as_mut().zip(moment) {
            let (deeds, end) = (std::mem::take(&mut trail.deeds), Rc::clone(&self.view));
            trail.footprints.push(Footprint { place, moment, deeds, end });
        }
    }
}
