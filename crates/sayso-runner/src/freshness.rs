//! A page may be older than the data: a fixture or another user has changed that since. Such a page proves nothing,
//! so a check must show that it has kept up. sayso itself reloads only a first page that no step has used yet.

use std::rc::Rc;

use sayso_core::driver::Driver;
use sayso_core::outcome::Verdict;
use sayso_core::step::{Action, Gesture, Part, Step, Value};
use sayso_oracle::{Oracle, Truth, View};

use crate::cast::Owner;
use crate::checks::{asks_what_appeared, holds_on_blank};
use crate::stage::Stage;
use crate::stop::Stop;

const HELP: &str =
    "reload the page first, or wait for it to change; give a fixture that changes nothing `read_only = true`";

#[derive(Clone, Default)]
pub(crate) enum Freshness {
    /// The session's first page is to be opened when a step needs it.
    #[default]
    Due,
    /// The first page is open, and no step has used it.
    Untouched,
    Current,
    /// What has happened since the page was last worked, and the page as it was before that.
    Behind(String, Rc<View>),
}

impl Freshness {
    pub fn outdate(&mut self, event: &str, view: &Rc<View>) {
        *self = match self {
            Self::Due | Self::Untouched => Self::Due,
            Self::Current | Self::Behind(..) => Self::Behind(event.to_owned(), Rc::clone(view)),
        };
    }
}

/// Whether the step acts on the page or reads it.
pub(crate) fn uses_page(step: &Step) -> bool {
    matches!(step, Step::Mark(_) | Step::Verify { .. })
        || step.parts().iter().any(|part| matches!(part, Part::Action(_) | Part::Set(_)))
}

impl<D: Driver> Stage<'_, D> {
    /// Opens the session's first page if that is due. Until the app has answered, nothing is its fault.
    pub async fn arrive(&mut self) -> Result<(), Stop> {
        if matches!(self.freshness, Freshness::Due) {
            let home = self.cast.role.home.clone();
            self.open(home.as_deref().unwrap_or(self.settings.url.as_str())).await?;
            self.freshness = Freshness::Untouched;
        }
        Ok(())
    }

    pub async fn open(&mut self, address: &str) -> Result<(), Stop> {
        let help = format!("start the app, and check that it is at {}", self.settings.url);
        self.go(address)
            .await
            .map_err(|stop| if stop.0.message.contains("net::") { stop.with_help(&help) } else { stop })?;
        match self.view.snapshot().status {
            Some(status @ 502..=504) => {
                Err(Stop::unsure(format!("the app does not answer (HTTP {status})")).with_help(help).without_page())
            }
            _ => Ok(()),
        }
    }

    /// Whether the step goes to the first page, which has only just been opened. A person would open it once.
    pub fn has_just_opened(&self, step: &Step) -> bool {
        let Step::Act(Action::Go(Value::Text(address))) = step else { return false };
        let url = &self.settings.url;
        matches!(self.freshness, Freshness::Untouched)
            && self.cast.role.owner == Owner::Visitor
            && url.join(address.trim()).is_ok_and(|wanted| wanted == *url)
    }

    /// Takes the opening of the first page for an action.
    pub fn stay(&mut self) {
        let incidents = std::mem::take(&mut self.incidents);
        self.cast.note_action();
        self.begin_action();
        self.incidents = incidents;
    }

    /// From now on the page stays as the scenario leaves it.
    pub fn touch(&mut self) {
        if matches!(self.freshness, Freshness::Untouched) {
            self.freshness = Freshness::Current;
        }
    }

    /// The data is about to change behind the back of every page.
    pub fn outdate(&mut self, event: &str) {
        self.cast.outdate(event);
        self.freshness.outdate(event, &self.view);
        self.turn_from_the_past();
    }

    /// On a page that is behind, "before" and "appears" refer to what has left it behind.
    pub fn turn_from_the_past(&mut self) {
        if matches!(self.freshness, Freshness::Behind(..)) {
            let kept = (self.is_refused, std::mem::take(&mut self.incidents));
            self.begin_action();
            (self.is_refused, self.incidents) = kept;
        }
    }

    /// Looks at a page that may have changed by itself.
    pub async fn catch_up(&mut self) -> Result<(), Stop> {
        if matches!(self.freshness, Freshness::Current | Freshness::Behind(..)) { self.settle().await } else { Ok(()) }
    }

    /// Carries out an action of the scenario. It leaves the other sessions' pages behind, and brings this one up to date.
    pub async fn take_turn(&mut self, action: &Action) -> Result<(), Stop> {
        self.cast.note_action();
        self.act(action).await.map_err(|stop| self.excuse(stop))?;
        let only_looks = matches!(
            action,
            Action::Gesture(Gesture::ScrollTo | Gesture::Hover, _) | Action::Scroll { .. } | Action::SetClipboard(_)
        );
        if !only_looks && !matches!(self.freshness, Freshness::Due) {
            self.freshness = Freshness::Current;
        }
        Ok(())
    }

    /// What a page that is behind lacks or shows is not the app's fault.
    pub fn excuse(&self, stop: Stop) -> Stop {
        match &self.freshness {
            Freshness::Behind(event, _) if stop.0.verdict == Verdict::Fail => {
                stop.in_doubt(&format!("the page has not been reloaded since {event}")).with_help(HELP)
            }
            _ => stop,
        }
    }

    /// The steps have all held. On a page that is behind, that counts only if one of them did not hold before.
    pub fn distrust_old_page(&mut self, steps: &[&Step]) -> Result<(), Stop> {
        let Freshness::Behind(event, old) = &self.freshness else { return Ok(()) };
        let reads = || steps.iter().filter(|step| uses_page(step));
        let is_news = |step: &&Step| match step {
            Step::Expect { check, .. } | Step::Wait { check, .. } => {
                asks_what_appeared(step) && !holds_on_blank(step)
                    || Oracle::new(old, &self.memory).check(check).truth == Truth::False
            }
            _ => false,
        };
        let message = if reads().any(is_news) {
            self.freshness = Freshness::Current;
            return Ok(());
        } else if reads().any(|step| step.is_check()) {
            format!("this already held before {event}, and the page has not been reloaded since")
        } else if reads().any(|step| matches!(step, Step::Let { .. })) {
            format!("the value may be out of date: the page has not been reloaded since {event}")
        } else {
            return Ok(());
        };
        Err(Stop::unsure(message).with_help(HELP))
    }
}
