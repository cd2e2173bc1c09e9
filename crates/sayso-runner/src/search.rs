//! Looks for what is not in sight as a person would: by pointing at rows, reading tooltips and scrolling.

use std::rc::Rc;

use sayso_core::driver::{Driver, Input};
use sayso_core::step::Set;
use sayso_oracle::{Oracle, Pane, View, join_sweep};

use crate::stage::Stage;
use crate::stop::Stop;

const MAX_TOOLTIPS: usize = 12;
const MAX_PANES: usize = 3;
const MAX_SCREENFULS: usize = 400;
/// How many times a page may load more when its end comes into view.
const MAX_LOADS: usize = 20;
/// The share of a pane that one step scrolls, so that no record falls between two looks.
const STRIDE: f64 = 0.85;

impl<D: Driver> Stage<'_, D> {
    /// Searches until `found` holds, and says whether it does. Nothing is clicked.
    pub async fn search(&mut self, set: Option<&Set>, found: &dyn Fn(&Oracle) -> bool) -> Result<bool, Stop> {
        if let Some(set) = set
            && (self.point_around(set, found).await? || self.read_tooltips(set, found).await?)
        {
            return Ok(true);
        }
        for pane in self.view.panes().into_iter().take(MAX_PANES) {
            if self.scroll_through(pane, found).await? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    async fn nudge(&mut self, input: Input) -> Result<(), Stop> {
        self.driver.send(&input).await?;
        self.leave_deed(&input, true);
        self.settle().await
    }

    pub async fn point_around(&mut self, set: &Set, found: &dyn Fn(&Oracle) -> bool) -> Result<bool, Stop> {
        for hint in self.oracle().hover_hints(set) {
            self.nudge(Input::Hover(hint.handle)).await?;
            if found(&self.oracle()) {
                self.notes.remark([format!("it came into view with the mouse over {}", hint.description)]);
                return Ok(true);
            }
        }
        Ok(false)
    }

    async fn read_tooltips(&mut self, set: &Set, found: &dyn Fn(&Oracle) -> bool) -> Result<bool, Stop> {
        let before = Rc::clone(&self.view);
        for control in self.oracle().nameless_controls(set).into_iter().take(MAX_TOOLTIPS) {
            self.nudge(Input::Hover(control.handle)).await?;
            let tooltip = self.oracle().new_words(&before);
            self.memory.tooltips.insert(control.handle, tooltip);
            if found(&self.oracle()) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Takes the page, or else its largest scrolling part, to one end.
    pub async fn scroll(&mut self, down: bool) -> Result<(), Stop> {
        match self.view.panes().first() {
            Some(pane) => {
                self.nudge(Input::Scroll { scroller: pane.handle, top: if down { pane.full_height } else { 0.0 } })
                    .await
            }
            None => Ok(()),
        }
    }

    fn pane_now(&self, pane: Pane) -> Option<Pane> {
        self.view.panes().into_iter().find(|other| other.handle == pane.handle)
    }

    /// A virtual list is read a screenful at a time. Any other pane is taken to its end, where it may load more.
    async fn scroll_through(&mut self, pane: Pane, found: &dyn Fn(&Oracle) -> bool) -> Result<bool, Stop> {
        let mut top = if pane.is_virtual { 0.0 } else { pane.full_height };
        for _ in 0..if pane.is_virtual { MAX_SCREENFULS } else { MAX_LOADS } {
            self.nudge(Input::Scroll { scroller: pane.handle, top }).await?;
            if found(&self.oracle()) {
                return Ok(true);
            }
            match self.pane_now(pane).filter(|now| now.top + now.height < now.full_height - 2.0) {
                Some(now) => top = if pane.is_virtual { now.top + now.height * STRIDE } else { now.full_height },
                None => {
                    return self.nudge(Input::Scroll { scroller: pane.handle, top: pane.top }).await.map(|()| false);
                }
            }
        }
        Err(too_long())
    }

    /// The page as it would be if its virtual lists drew every record.
    pub async fn whole_view(&mut self) -> Result<Rc<View>, Stop> {
        let mut sweeps = Vec::new();
        for pane in self.view.panes().into_iter().filter(|pane| pane.is_virtual) {
            let (mut views, mut top) = (Vec::new(), Some(0.0));
            while let Some(next) = top {
                if views.len() == MAX_SCREENFULS {
                    return Err(too_long());
                }
                self.nudge(Input::Scroll { scroller: pane.handle, top: next }).await?;
                top = self
                    .pane_now(pane)
                    .filter(|now| now.top + now.height < now.full_height - 2.0)
                    .map(|now| now.top + now.height * STRIDE);
                views.push(Rc::clone(&self.view));
            }
            self.nudge(Input::Scroll { scroller: pane.handle, top: pane.top }).await?;
            sweeps.push((pane.handle, views));
        }
        sweeps.into_iter().try_fold(Rc::clone(&self.view), |view, (pane, views)| {
            match join_sweep(&view, pane, &views) {
                Some(snapshot) => Ok(Rc::new(View::new(snapshot, Some(&view)))),
                None => Err(Stop::unsure("a list changed while it was being scrolled through")),
            }
        })
    }
}

fn too_long() -> Stop {
    Stop::unsure("the list is too long to scroll through").with_help("narrow it first, with a search or a filter")
}
