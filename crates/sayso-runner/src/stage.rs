//! The page that a scenario is working on. A [`Stage`] keeps its view current and remembers what it has seen.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::time::{Duration, Instant};

use sayso_core::driver::{Driver, Settling};
use sayso_core::outcome::{Incident, StepOutcome};
use sayso_core::script::Script;
use sayso_core::secret::Secret;
use sayso_core::snapshot::{Handle, Snapshot};
use sayso_core::step::{Kind, Name, Part, Set, Step};
use sayso_oracle::{Memory, Oracle, View};
use sayso_setup::Scope;

use crate::cast::Cast;
use crate::freshness::Freshness;
use crate::recording::Recorder;
use crate::settings::Settings;
use crate::stop::Stop;
use crate::trail::Trail;

/// The pause between two looks at a page that has not come right yet.
pub(crate) const POLL: Duration = Duration::from_millis(80);
/// How long a spinner may stay on a page that is otherwise at rest before it is taken for decoration.
const SPINNER_PATIENCE: Duration = Duration::from_secs(5);
const MAX_GLIMPSES: usize = 100;

pub(crate) struct Stage<'a, D> {
    pub driver: D,
    pub settings: &'a Settings,
    /// The folder of the spec.
    pub folder: PathBuf,
    pub view: Rc<View>,
    pub freshness: Freshness,
    pub memory: Memory,
    pub cast: Cast<'a, D>,
    pub scope: Scope<'a>,
    /// What fixtures have returned, by the name that it was noted under.
    pub returned: HashMap<String, serde_json::Value>,
    /// The spec's passwords by number, then the run's secrets and whatever else has been typed into a password field.
    pub secrets: Vec<Secret>,
    /// What the page was still waiting for when patience ran out.
    pub unsettled: Option<String>,
    /// What went wrong in the app since the latest action.
    pub incidents: Vec<Incident>,
    /// A loosely matched target that no check has borne out yet.
    pub guess: Option<String>,
    /// The page on which a `says` was last neither true nor false. Its message may have faded since.
    pub doubted: Option<Rc<View>>,
    pub last_field: Option<Handle>,
    /// The name of the control that was last clicked.
    pub last_clicked: String,
    pub user: Option<String>,
    /// The latest action was to sign in, and the form is still showing.
    pub is_refused: bool,
    /// The latest action had a condition that did not hold.
    pub has_skipped: bool,
    /// A check is coming that asks what appeared, so the page is watched while it settles.
    pub watchful: bool,
    /// The order is about to be verified, so any option that has the key's words will do.
    pub takes_any_order: bool,
    pub notes: Notes,
    pub recorder: Recorder,
    pub trail: Option<Trail>,
    selectors: Vec<String>,
    spins_anyway: bool,
    /// The time that was skipped after the latest action.
    pub owed: Duration,
}

/// What there is to tell about the step in hand.
#[derive(Default)]
pub(crate) struct Notes {
    pub expansion: Vec<String>,
    pub remarks: Vec<String>,
    incidents: Vec<Incident>,
}

impl Notes {
    pub fn remark(&mut self, remarks: impl IntoIterator<Item = String>) {
        for remark in remarks {
            if !self.remarks.contains(&remark) {
                self.remarks.push(remark);
            }
        }
    }

    pub fn move_to(&mut self, outcome: &mut StepOutcome) {
        outcome.expansion.append(&mut self.expansion);
        outcome.remarks.append(&mut self.remarks);
        self.move_incidents_to(outcome);
    }

    pub fn move_incidents_to(&mut self, outcome: &mut StepOutcome) {
        outcome.incidents.append(&mut self.incidents);
    }
}

impl<'a, D: Driver> Stage<'a, D> {
    pub fn new(driver: D, script: &Script, settings: &'a Settings) -> Self {
        let sentences: Vec<&str> = script.readings.iter().map(|reading| reading.sentence.text.as_str()).collect();
        let of_users = settings.setup.accounts().filter_map(|account| account.user.signed_in.as_ref());
        let parts = script.steps().flat_map(Step::parts).chain(of_users.flat_map(|check| Part::Check(check).all()));
        let selector = |part| match part {
            Part::Set(Set::Kind(Kind::Css, Some(Name::Exact(selector)))) => Some(selector.clone()),
            _ => None,
        };
        let mut memory = Memory::new(&sentences.join("\n"));
        (memory.seed, memory.today) = (settings.seed, settings.today());
        Self {
            driver,
            settings,
            folder: Path::new(&script.file).parent().map(PathBuf::from).unwrap_or_default(),
            view: Rc::new(View::new(Snapshot::default(), None)),
            freshness: Freshness::Due,
            memory,
            cast: Cast::new(script),
            scope: Scope::new(&settings.setup, settings.worker, &script.name),
            returned: HashMap::new(),
            secrets: crate::evidence::secrets(script, settings),
            unsettled: None,
            incidents: Vec::new(),
            guess: None,
            doubted: None,
            last_field: None,
            last_clicked: String::new(),
            user: None,
            is_refused: false,
            has_skipped: false,
            watchful: false,
            takes_any_order: false,
            notes: Notes::default(),
            recorder: Recorder::new(),
            trail: None,
            selectors: parts.filter_map(selector).collect(),
            spins_anyway: false,
            owed: Duration::ZERO,
        }
    }

    pub fn oracle(&self) -> Oracle<'_> {
        Oracle::new(&self.view, &self.memory)
    }

    /// The page as it is now, without making it the current view.
    pub async fn peek(&mut self) -> Result<View, Stop> {
        Ok(View::new(self.driver.snapshot(&self.selectors).await?, Some(&self.view)))
    }

    pub async fn look(&mut self) -> Result<(), Stop> {
        self.view = Rc::new(self.peek().await?);
        if self.watchful {
            let glimpses = &mut self.memory.glimpses;
            if glimpses.len() < MAX_GLIMPSES
                && glimpses.last().is_none_or(|last| last.snapshot() != self.view.snapshot())
            {
                glimpses.push(Rc::clone(&self.view));
            }
        }
        for incident in self.driver.take_incidents() {
            if !self.incidents.contains(&incident) {
                self.incidents.push(incident.clone());
                self.notes.incidents.push(incident);
            }
        }
        Ok(())
    }

    /// Waits for the page to come to rest, then looks at it.
    pub async fn settle(&mut self) -> Result<(), Stop> {
        let started = Instant::now();
        let mut spinning_since = None;
        loop {
            let slice = if self.watchful { POLL } else { self.settings.patience };
            let settling = self.driver.settle(slice, self.watchful).await?;
            self.owed = self.owed.max(self.driver.skipped());
            self.look().await?;
            match settling {
                Settling::Busy(_) if started.elapsed() < self.settings.patience => {}
                Settling::Busy(what) => {
                    self.notes.remark([format!("the page did not settle: it was still waiting for {what}")]);
                    self.unsettled = Some(what);
                    return Ok(());
                }
                Settling::Settled if !self.spins_anyway && self.view.looks_busy() => {
                    self.spins_anyway = spinning_since.get_or_insert_with(Instant::now).elapsed() > SPINNER_PATIENCE;
                    tokio::time::sleep(POLL).await;
                }
                Settling::Settled => {
                    self.unsettled = None;
                    return Ok(());
                }
            }
        }
    }

    pub async fn settle_after_input(&mut self) -> Result<(), Stop> {
        self.owed = Duration::ZERO;
        self.settle().await
    }

    /// Whether the app has had `time` since `started`, and as long again as was skipped.
    pub fn is_overdue(&self, started: Instant, time: Duration) -> bool {
        started.elapsed() > time.saturating_add(self.owed)
    }

    /// Gives the page a moment, and looks again.
    pub async fn pause(&mut self) -> Result<(), Stop> {
        tokio::time::sleep(POLL).await;
        if self.unsettled.is_some() { self.look().await } else { self.settle().await }
    }

    /// Marks the moment that "before" and "appears" refer to.
    pub fn begin_action(&mut self) {
        if self.view.snapshot().dialog.is_none() {
            self.memory.history.push(Rc::clone(&self.view));
        }
        self.memory.glimpses.clear();
        self.incidents.clear();
        self.is_refused = false;
    }

    /// The sign, since the latest action, that the app has stopped answering.
    pub fn outage(&self) -> Option<String> {
        let is_outage = |incident: &&Incident| match incident {
            Incident::NoAnswer { url, .. } | Incident::ServerError { url, status: 502 | 504, .. } => {
                self.settings.allows(url)
            }
            _ => false,
        };
        self.incidents.iter().find(is_outage).map(|incident| format!("the app did not answer: {incident}"))
    }

    /// Stops unless the browser is showing a page of the app or of another allowed origin.
    pub fn require_app(&self) -> Result<(), Stop> {
        let snapshot = self.view.snapshot();
        let address = snapshot.url.strip_prefix("blob:").unwrap_or(&snapshot.url);
        // The browser draws its own page for an error with no body, and that still is the app's answer.
        let is_error_page = address.starts_with("chrome-error:");
        if self.settings.allows(address)
            || address.starts_with("about:")
            || snapshot.dialog.is_some()
            || is_error_page && snapshot.status.is_some()
        {
            Ok(())
        } else if is_error_page {
            Err(Stop::unsure(self.outage().unwrap_or("the browser could not load the page".into())).without_page())
        } else {
            Err(not_allowed(address))
        }
    }

    /// Weighs a failure against what else could explain it.
    pub fn attribute(&self, stop: Stop) -> Stop {
        let unsettled = self.unsettled.as_ref().map(|what| format!("the page was still waiting for {what}"));
        match self.outage().or(unsettled).or(self.guess.clone()) {
            Some(reason) => stop.in_doubt(&reason),
            None => stop,
        }
    }
}

pub(crate) fn not_allowed(address: &str) -> Stop {
    match url::Url::parse(address).map(|url| url.origin()).ok().filter(url::Origin::is_tuple) {
        Some(origin) => {
            let origin = origin.ascii_serialization();
            Stop::unsure(format!("{origin} is not the app's origin"))
                .with_help(format!("if the test should go there, pass `--allow-origin {origin}`"))
        }
        None => Stop::unsure(format!("{address} is not an address of the app")),
    }
}
