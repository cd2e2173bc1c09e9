//! Named users. The first scenario that needs one signs in, and the others put that sign-in into a session of their
//! own. Each makes sure that the app accepts it, since a page for strangers lacks all that a user must not see.

use std::sync::Arc;
use std::time::Instant;

use sayso_core::driver::Driver;
use sayso_core::secret::Secret;
use sayso_core::step::quote;
use sayso_core::storage::{Cookie, StorageState};
use sayso_oracle::{Oracle, Trouble, Truth};
use sayso_setup::{Account, Mishap, Pass, Slot, credentials};

use crate::cast::Owner;
use crate::freshness::Freshness;
use crate::stage::Stage;
use crate::stop::Stop;
use crate::typing::Typed;

/// The shared sign-in is tried, and the one that another worker has just put in its place.
const PASSES_TRIED: usize = 2;

fn is_same_cookie(one: &Cookie, other: &Cookie) -> bool {
    (&one.name, &one.domain, &one.path) == (&other.name, &other.domain, &other.path)
}

impl<'a, D: Driver> Stage<'a, D> {
    fn account(&self, words: &str) -> Result<Option<Account<'a>>, Stop> {
        self.settings.setup.account(words).map_err(Stop::of_setup)
    }

    /// Goes on in the user's session. Whatever goes wrong here is set-up, and not the app's fault.
    pub async fn act_as(&mut self, words: &str) -> Result<(), Stop> {
        let account = self.account(words)?;
        let owner = account.map_or(Owner::Visitor, |account| Owner::User(account.name));
        if let Some(outage) = self.outage() {
            return Err(Stop::unsure(outage));
        }
        if self.cast.role.owner == owner || self.resume(owner).await? {
            return Ok(());
        }
        match account {
            Some(account) => self.admit(account).await.map_err(|stop| stop.in_doubt("this is only set-up"))?,
            None => self.blank_session().await?,
        }
        self.cast.role.owner = owner;
        Ok(())
    }

    /// Works the sign-in form as a step of the test. A user who has no password is let in as by `act as`.
    pub async fn sign_in_as(&mut self, words: &str) -> Result<(), Stop> {
        let account = self.account(words)?;
        let Some(account) = account.filter(Account::has_password) else { return self.act_as(words).await };
        if matches!(self.cast.role.owner, Owner::User(_)) {
            self.blank_session().await?;
            self.arrive().await?;
        }
        self.work_form(account, !self.cast.types_codes).await?;
        if !self.is_refused {
            self.cast.role.owner = Owner::User(account.name);
        }
        Ok(())
    }

    async fn work_form(&mut self, account: Account<'a>, types_code: bool) -> Result<(), Stop> {
        let username = account.username().map_err(Stop::of_setup)?.unwrap_or_default();
        let password = account.password().map_err(Stop::of_setup)?.unwrap_or(Secret::new(""));
        let key = account.key().map_err(Stop::of_setup)?.filter(|_| types_code);
        self.keep_secret([password.clone()]);
        if let Some(form) = account.form().map_err(Stop::of_setup)?.filter(|_| self.oracle().sign_in_form().is_none()) {
            self.open(&form).await?;
        }
        self.sign_in(Typed::plain(username), Typed::secret(password)).await?;
        self.cast.role.account = Some(account);
        let field =
            |oracle: &Oracle| oracle.code_field().ok_or(Trouble::Unsure("the field for the code has gone".into()));
        if let Some(key) = key.filter(|_| !self.is_refused && field(&self.oracle()).is_ok()) {
            let code = self.one_time_code(&key).await?;
            self.fill_and_tell(&field, code).await?;
            // Some forms send themselves at the last digit.
            if field(&self.oracle()).is_ok() {
                self.submit(None).await?;
            }
            self.is_refused = field(&self.oracle()).is_ok();
        }
        Ok(())
    }

    /// Puts a new session on the stage, in which the user is signed in and at home.
    async fn admit(&mut self, account: Account<'a>) -> Result<(), Stop> {
        let may_share = !account.can_sign_in() || account.user.reuse && !self.cast.signs_out && self.trail.is_none();
        let mut slot = account.slot().await;
        account.load(&mut slot).map_err(Stop::of_setup)?;
        for _ in 0..PASSES_TRIED {
            let is_usable = |pass: &Arc<Pass>| may_share && !(account.can_sign_in() && self.displaces(&pass.state));
            let Some(pass) = slot.pass.clone().filter(is_usable) else { break };
            drop(slot);
            if self.present(account, &pass).await? {
                self.notes.remark([format!("the sign-in of {} was reused", quote(account.name))]);
                return Ok(());
            }
            if !account.can_sign_in() {
                return Err(not_signed_in(account, "the storage state").with_help("save the file anew"));
            }
            self.notes.remark([format!("the app no longer accepted the sign-in of {}", quote(account.name))]);
            slot = account.slot().await;
            slot.discard(&pass);
        }
        if let Some(mishap) = slot.refusal() {
            return Err(Stop::of_setup(mishap).with_help("it was not tried again, so as not to lock the account"));
        }
        let pass = self.obtain(account, &mut slot).await?;
        slot.record_success();
        if may_share && !self.displaces(&pass.state) {
            self.notes.remark(account.save(&pass.state).err());
            slot.pass = Some(Arc::new(pass));
        }
        Ok(())
    }

    /// Whether the state would replace a cookie that the scenario's fixtures have set.
    fn displaces(&self, state: &StorageState) -> bool {
        state.cookies.iter().any(|cookie| self.cast.cookies.iter().any(|own| is_same_cookie(own, cookie)))
    }

    /// Signs in anew, and remembers a failure for the other scenarios unless the browser or the app broke down.
    async fn obtain(&mut self, account: Account<'a>, slot: &mut Slot) -> Result<Pass, Stop> {
        let signed_in = match account.fetch(&self.scope, &self.secrets).await {
            Some(Err(mishap)) => {
                slot.record_failure(mishap.clone(), false);
                return Err(Stop::of_setup(mishap));
            }
            Some(Ok(state)) => {
                let pass = Pass::from(state);
                let is_accepted = self.present(account, &pass).await?;
                is_accepted.then_some(pass).ok_or_else(|| not_signed_in(account, "what their fixture gave"))
            }
            None => self.sign_in_afresh(account).await,
        };
        let pass = signed_in.inspect_err(|stop| {
            if stop.0.has_page {
                let mut message = stop.0.message.clone();
                sayso_core::secret::hide(&mut message, &self.secrets);
                slot.record_failure(Mishap::from(message), self.is_refused);
            }
        })?;
        Ok(Pass { has_way_out: self.oracle().control_for("sign out").is_some(), ..pass })
    }

    async fn sign_in_afresh(&mut self, account: Account<'a>) -> Result<Pass, Stop> {
        self.blank_session().await?;
        let (home, form) = (account.home().map_err(Stop::of_setup)?, account.form().map_err(Stop::of_setup)?);
        self.open(form.as_ref().or(home.as_ref()).map_or(self.settings.url.as_str(), String::as_str)).await?;
        self.work_form(account, true).await?;
        if self.is_refused {
            return Err(Stop::unsure(format!("the app refused to sign in {}", quote(account.name)))
                .with_help("check the user's `username`, `password` and `totp`"));
        }
        let (landing, mut pass) = (self.view.snapshot().url.clone(), Pass::from(StorageState::default()));
        if !self.come_home(account, &pass).await? {
            pass.landing = Some(landing);
            if home.is_some() || !self.come_home(account, &pass).await? {
                return Err(not_signed_in(account, "the form"));
            }
        }
        pass.state = self.driver.storage().await?;
        let is_scenarios = |cookie: &Cookie| {
            self.cast.cookies.iter().any(|own| is_same_cookie(own, cookie) && own.value == cookie.value)
        };
        pass.state.cookies.retain(|cookie| !is_scenarios(cookie));
        self.keep_secret(credentials(&pass.state));
        Ok(pass)
    }

    /// Puts the pass into a new session, and says whether the app accepts it.
    async fn present(&mut self, account: Account<'a>, pass: &Pass) -> Result<bool, Stop> {
        self.blank_session().await?;
        self.keep_secret(credentials(&pass.state));
        self.driver.restore(&pass.state).await?;
        self.cast.role.account = Some(account);
        self.user = account.username().ok().flatten().and_then(|name| name.split('@').next().map(str::to_owned));
        self.come_home(account, pass).await
    }

    /// Opens the user's first page, and says whether they are signed in there.
    async fn come_home(&mut self, account: Account<'a>, pass: &Pass) -> Result<bool, Stop> {
        self.cast.role.home = account.home().map_err(Stop::of_setup)?.or(pass.landing.clone());
        self.freshness = Freshness::Due;
        self.arrive().await?;
        self.memory.history.clear();
        let started = Instant::now();
        loop {
            match self.is_signed_in(account, pass) {
                None if !self.is_overdue(started, self.settings.grace) => self.pause().await?,
                answer => return Ok(answer == Some(true)),
            }
        }
    }

    /// Nothing, if the page may yet come to show it.
    fn is_signed_in(&self, account: Account<'a>, pass: &Pass) -> Option<bool> {
        let (oracle, snapshot) = (self.oracle(), self.view.snapshot());
        let is_turned_away = !self.settings.allows(&snapshot.url) || matches!(snapshot.status, Some(401 | 403 | 500..));
        let is_asked_in =
            || oracle.sign_in_form().is_some() || oracle.control_for("sign in").or(oracle.code_field()).is_some();
        match &account.user.signed_in {
            Some(check) if oracle.check(check).truth == Truth::True => Some(true),
            _ if is_turned_away => Some(false),
            None if oracle.control_for("sign out").is_some() => Some(true),
            _ if is_asked_in() => Some(false),
            None if !pass.has_way_out && !self.view.is_blank() => Some(true),
            _ => None,
        }
    }
}

fn not_signed_in(account: Account, means: &str) -> Stop {
    Stop::unsure(format!("{} does not seem to be signed in by {means}", quote(account.name))).with_help(
        "check their `totp`; if they are signed in, give them `home`, and `signed_in` with a check that shows it",
    )
}
