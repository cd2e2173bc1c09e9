//! Registers a throw-away account. Each session makes its own, since some apps keep accounts only in the browser, and
//! since a finding's spec must need none that is there already.

use sayso_core::driver::{Driver, Sessions};
use sayso_core::step::{Action, Step, Value};
use sayso_oracle::Widget;
use sayso_oracle::inventory::{Control, Inventory};

use crate::WORDS;
use crate::crawl::Crawl;
use crate::form::{Form, fitting, labels};
use crate::probe::Probe;
use crate::risk::Standing;

/// Gives a made-up word the kinds of character that rules for passwords ask for.
const PASSWORD_ENDING: &str = "-7q!";

fn is_password(field: &Control) -> bool {
    field.input == "password"
}

pub(crate) fn registers(form: &Form, page: &Inventory) -> bool {
    let says_so = |submit: &Control| {
        let is_headed_so = [&page.heading, &submit.caption].iter().any(|text| WORDS.has("registering", text));
        !WORDS.has("signing in", &submit.name) && (WORDS.has("registering", &submit.name) || is_headed_so)
    };
    // Only a new password is asked for twice, and only a new account asks for an address with it.
    let passwords = form.fields.iter().filter(|field| is_password(field)).count();
    let is_new = passwords == 2 && form.fields.iter().any(|field| field.input == "email");
    passwords > 0 && form.submit.as_ref().is_some_and(|submit| is_new || says_so(submit))
}

impl<D: Driver> Probe<'_, '_, D> {
    /// Sends the form, and signs in if the app has not done that. It gives nothing unless the user is then signed in.
    pub async fn register(&mut self, form: &Form) -> Option<()> {
        let word = || Value::Unique("name".into());
        let password = Value::Joined(vec![word(), Value::Text(PASSWORD_ENDING.into())]);
        let password = self.make_up("password", password).await?;
        let (mut email, mut username, mut others) = (None, None, Vec::new());
        for field in &form.fields {
            let fitting = Some(fitting(field, self.today)).filter(|_| field.widget == Widget::Textbox);
            let (kept, label) = match fitting {
                _ if is_password(field) => (&mut Some(password.clone()), ""),
                Some(Value::Unique(sort)) if sort == "email" => (&mut email, "email"),
                Some(_) if WORDS.has("username", &labels(field)) => (&mut username, "name"),
                _ => {
                    others.push(field.clone());
                    continue;
                }
            };
            if kept.is_none() {
                *kept = self.make_up(label, Value::Unique(label.into())).await;
            }
            self.take(Step::Act(Action::Fill { field: self.naming(field)?, value: kept.clone()? })).await?;
        }
        let submit = form.submit.as_ref()?;
        self.fill(&Form { fields: others, submit: None, cancel: None }).await;
        self.submit(submit).await?;
        if self.view().inventory().controls.iter().any(|one| one.handle == submit.handle && one.name == submit.name) {
            return None;
        }
        if !self.is_signed_in() {
            let field = self.walk.trial.oracle().sign_in_form().and_then(|form| form.user);
            let asks_for_name = field.is_some_and(|field| !WORDS.has("email", &field.name));
            let user = if asks_for_name { username.or(email) } else { email.or(username) }?;
            self.take(Step::Act(Action::SignIn { user, password })).await?;
            self.answer(true).await?;
        }
        self.is_signed_in().then_some(())
    }

    fn is_signed_in(&self) -> bool {
        let (view, oracle) = (self.view(), self.walk.trial.oracle());
        let is_asked_in = view.inventory().controls.iter().any(is_password) || oracle.control_for("sign in").is_some();
        oracle.control_for("sign out").is_some() || !is_asked_in
    }
}

impl<S: Sessions> Crawl<'_, S> {
    /// From now on each session begins with these steps. What a visitor had left to try waits until the end.
    pub(crate) async fn join(&mut self, entrance: Vec<Step>) {
        (self.entrance, self.caution.standing, self.has_registered) = (entrance, Standing::Member, true);
        self.postponed = Some(std::mem::take(&mut self.frontier));
        self.leave().await;
    }

    /// Takes a new session through the registration, and says whether it is signed in.
    pub(crate) async fn enter(&mut self) -> bool {
        let steps = self.entrance.clone();
        let probed = self.probe(async |probe| {
            probe.take_all(steps).await?;
            probe.is_signed_in().then_some(())
        });
        probed.await.is_done
    }

    /// Goes on as a visitor, and says whether that is a change.
    pub(crate) async fn resign(&mut self) -> bool {
        let Some(postponed) = self.postponed.take() else { return false };
        self.frontier.resume(postponed);
        (self.entrance, self.caution.standing) = (Vec::new(), Standing::Visitor);
        self.leave().await;
        true
    }
}
