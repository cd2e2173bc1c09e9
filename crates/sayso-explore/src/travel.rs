//! Goes back to where a task waits. The app's own controls come first, since a reload may forget what was entered.

use sayso_core::driver::Sessions;
use sayso_core::step::{Gesture, Step};

use crate::crawl::Crawl;
use crate::probe::{gesture, press};
use crate::risk::{Risk, destination};
use crate::trail::{self, Leg, Way, go_to};

/// A session that has taken more steps is not used for another journey, as each step looks back on all before it.
const LONGEST_WALK: usize = 200;
/// A way of more steps is taken again only when nothing else is left.
pub(crate) const SHORT_WAY: usize = 12;

impl<S: Sessions> Crawl<'_, S> {
    /// Goes by the address, and says whether it `has_arrived`.
    pub(crate) async fn travel(
        &mut self,
        state: usize,
        Way { legs, address }: &Way,
        has_arrived: &dyn Fn(&Self) -> bool,
    ) -> bool {
        if self.walk.as_ref().is_some_and(|walk| walk.length > LONGEST_WALK) && self.restart().await.is_err() {
            return false;
        }
        if self.view().is_some_and(|view| view.inventory().overlay.is_some()) {
            self.follow(vec![press("Escape")], false).await;
        }
        let tail = trail::tail(legs);
        let base = tail.first().map_or(state, |leg| leg.from.state);
        if has_arrived(self) {
            return true;
        }
        if (self.spot.state, &self.spot.address) != (base, address) {
            let link = self.link_to(address);
            if !(link.is_some() && self.follow(link.into_iter().collect(), false).await && self.spot.state == base) {
                self.follow(vec![go_to(address)], false).await;
            }
        }
        has_arrived(self) || self.retrace(tail, has_arrived).await
    }

    /// Takes the whole way in a fresh session, for what needs all that was written on it.
    pub(crate) async fn start_over(&mut self, way: &Way, has_arrived: &dyn Fn(&Self) -> bool) -> bool {
        self.restart().await.is_ok() && self.retrace(&way.legs, has_arrived).await
    }

    fn link_to(&self, address: &str) -> Option<Step> {
        let walk = self.walk.as_ref()?;
        let view = walk.view();
        let mut links = view
            .inventory()
            .controls
            .iter()
            .filter(|link| link.is_in_front && self.caution.of_click(link, view.inventory()) == Risk::Looks);
        let link = links.find(|link| destination(link).is_some_and(|own| self.address(own) == address))?;
        Some(gesture(Gesture::Click, walk.naming(link.handle)?))
    }

    async fn retrace(&mut self, legs: &[Leg], has_arrived: &dyn Fn(&Self) -> bool) -> bool {
        for leg in legs {
            if has_arrived(self) || !self.follow(leg.steps.clone(), leg.writes).await {
                break;
            }
        }
        has_arrived(self)
    }

    /// Whether all the steps were taken, and the session is still open.
    async fn follow(&mut self, steps: Vec<Step>, writes: bool) -> bool {
        let probed = self.probe(async |probe| probe.take_all(steps).await).await;
        let is_done = probed.is_done;
        self.conclude(probed, writes).await;
        is_done && self.walk.is_some()
    }
}
