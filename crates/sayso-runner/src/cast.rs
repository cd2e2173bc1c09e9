//! The people of one scenario. Each has a browser session; one is on the stage, and the [`Cast`] keeps the others.

use std::collections::HashMap;
use std::mem::swap;
use std::rc::Rc;

use sayso_core::driver::Driver;
use sayso_core::outcome::Incident;
use sayso_core::script::Script;
use sayso_core::secret::Secret;
use sayso_core::snapshot::{Handle, Snapshot};
use sayso_core::step::{Part, Step, Value};
use sayso_core::storage::{Cookie, StorageState};
use sayso_oracle::View;
use sayso_setup::Account;

use crate::freshness::Freshness;
use crate::stage::Stage;
use crate::stop::Stop;

/// Whose a session is.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum Owner<'a> {
    #[default]
    Visitor,
    User(&'a str),
    /// The scenario has signed in or out by itself, so no name leads back here.
    Nobody,
}

#[derive(Default)]
pub(crate) struct Role<'a> {
    pub owner: Owner<'a>,
    /// The user who last tried to sign in here.
    pub account: Option<Account<'a>>,
    /// The session's first page, if that is not the app's.
    pub home: Option<String>,
}

/// All that the stage knows of a session that has left it.
struct Waiting<'a, D> {
    role: Role<'a>,
    driver: D,
    view: Rc<View>,
    freshness: Freshness,
    history: Vec<Rc<View>>,
    glimpses: Vec<Rc<View>>,
    tooltips: HashMap<Handle, String>,
    filled: Option<Handle>,
    unsettled: Option<String>,
    incidents: Vec<Incident>,
    last_field: Option<Handle>,
    last_clicked: String,
    user: Option<String>,
    is_refused: bool,
}

pub(crate) struct Cast<'a, D> {
    /// That of the session on the stage.
    pub role: Role<'a>,
    waiting: Vec<Waiting<'a, D>>,
    /// What fixtures have set for the visitor. It belongs to the scenario, and every later session starts with it.
    pub cookies: Vec<Cookie>,
    /// The scenario signs somebody out, which would end a shared sign-in for all.
    pub signs_out: bool,
    /// The scenario types a user's one-time code in a step of its own.
    pub types_codes: bool,
}

impl<'a, D: Driver> Cast<'a, D> {
    pub fn new(script: &Script) -> Self {
        let signs_out = |step: &Step| {
            let letters = step.to_string().to_lowercase().replace([' ', '-', '_'], "");
            matches!(step, Step::Act(_) | Step::If { .. })
                && ["signout", "logout", "signoff", "logoff"].iter().any(|words| letters.contains(words))
        };
        let is_code = |part: Part| matches!(part, Part::Value(Value::OneTimeCode(None)));
        Self {
            role: Role::default(),
            waiting: Vec::new(),
            cookies: Vec::new(),
            signs_out: script.steps().any(signs_out),
            types_codes: script.steps().flat_map(Step::parts).any(is_code),
        }
    }

    /// The key for the one-time codes of the user on the stage.
    pub fn key(&self) -> Result<Secret, Stop> {
        let key = self.role.account.map_or(Ok(None), |account| account.key()).map_err(Stop::of_setup)?;
        key.ok_or_else(|| {
            Stop::unsure("no user with a key for one-time codes has signed in")
                .with_help("give the user `totp` in sayso.toml, or write `one-time code from \"${KEY}\"`")
        })
    }

    pub fn share(&mut self, cookies: Vec<Cookie>) {
        if self.role.owner == Owner::Visitor {
            self.cookies.extend(cookies);
        }
    }

    /// Something has happened that the waiting sessions' pages may not show.
    pub fn outdate(&mut self, event: &str) {
        self.waiting.iter_mut().for_each(|other| other.freshness.outdate(event, &other.view));
    }

    pub fn note_action(&mut self) {
        self.outdate(&match self.role.owner {
            Owner::User(name) => format!("\"{name}\" acted"),
            Owner::Visitor | Owner::Nobody => "somebody else acted".to_owned(),
        });
    }

    pub async fn dismiss(&mut self) {
        while let Some(other) = self.waiting.pop() {
            other.driver.close().await;
        }
    }
}

impl<'a, D: Driver> Stage<'a, D> {
    fn exchange(&mut self, mut other: Waiting<'a, D>) {
        swap(&mut self.cast.role, &mut other.role);
        swap(&mut self.driver, &mut other.driver);
        swap(&mut self.view, &mut other.view);
        swap(&mut self.freshness, &mut other.freshness);
        swap(&mut self.memory.history, &mut other.history);
        swap(&mut self.memory.glimpses, &mut other.glimpses);
        swap(&mut self.memory.tooltips, &mut other.tooltips);
        swap(&mut self.memory.filled, &mut other.filled);
        swap(&mut self.unsettled, &mut other.unsettled);
        swap(&mut self.incidents, &mut other.incidents);
        swap(&mut self.last_field, &mut other.last_field);
        swap(&mut self.last_clicked, &mut other.last_clicked);
        swap(&mut self.user, &mut other.user);
        swap(&mut self.is_refused, &mut other.is_refused);
        self.cast.waiting.push(other);
    }

    /// Brings the owner's latest session to the stage, and says whether they have one.
    pub async fn resume(&mut self, owner: Owner<'_>) -> Result<bool, Stop> {
        let Some(at) = self.cast.waiting.iter().rposition(|other| other.role.owner == owner) else { return Ok(false) };
        self.record_farewell().await;
        let other = self.cast.waiting.remove(at);
        self.exchange(other);
        self.turn_from_the_past();
        self.catch_up().await.map(|()| true)
    }

    /// Puts a session on the stage that is nobody's and has seen no page. It has no cookies but the scenario's.
    pub async fn blank_session(&mut self) -> Result<(), Stop> {
        if self.view.snapshot().url.is_empty() && self.cast.role.owner == Owner::Visitor {
            self.cast.role.owner = Owner::Nobody;
            return Ok(());
        }
        self.record_farewell().await;
        let driver = self.driver.sibling().await?;
        self.exchange(Waiting {
            role: Role { owner: Owner::Nobody, ..Role::default() },
            driver,
            view: Rc::new(View::new(Snapshot::default(), None)),
            freshness: Freshness::Due,
            history: Vec::new(),
            glimpses: Vec::new(),
            tooltips: HashMap::new(),
            filled: None,
            unsettled: None,
            incidents: Vec::new(),
            last_field: None,
            last_clicked: String::new(),
            user: None,
            is_refused: false,
        });
        if let Some(spent) = self.cast.waiting.pop_if(|other| other.role.owner == Owner::Nobody) {
            spent.driver.close().await;
        }
        let cookies = self.cast.cookies.clone();
        Ok(self.driver.restore(&StorageState { cookies, origins: Vec::new() }).await?)
    }
}
