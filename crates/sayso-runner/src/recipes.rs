//! Short, fixed procedures: choosing from a list, signing in and out, searching, submitting and answering.
//! Each says what it did, step by step.

use sayso_core::driver::{Driver, Input, Selection};
use sayso_core::step::{Keys, Kind, Name, Relation, Set, Value, quote};
use sayso_oracle::{Oracle, Target, Trouble, Widget};

use crate::actions::Finder;
use crate::cast::Owner;
use crate::stage::Stage;
use crate::stop::Stop;
use crate::typing::Typed;

const MAX_MENUS: usize = 4;

fn key(name: &str) -> Input {
    Input::Press(Keys { modifiers: Vec::new(), key: name.into() })
}

impl<D: Driver> Stage<'_, D> {
    pub async fn click_and_tell(&mut self, finder: Finder<'_>) -> Result<Target, Stop> {
        let target = self.click(None, finder).await?;
        self.notes.expansion.push(format!("click {}", target.description));
        Ok(target)
    }

    pub async fn fill_and_tell(&mut self, finder: Finder<'_>, typed: Typed) -> Result<(), Stop> {
        let field = self.find(None, finder).await?;
        let shown = match (field.is_password, typed.is_secret) {
            (true, _) => "the password".into(),
            (false, true) => "a secret".into(),
            (false, false) => quote(typed.text.expose()),
        };
        self.write(None, finder, Selection::All, typed).await?;
        self.notes.expansion.push(format!("fill {} with {shown}", field.description));
        Ok(())
    }

    pub async fn press_and_tell(&mut self, name: &str) -> Result<(), Stop> {
        self.notes.expansion.push(format!("press {}", quote(name)));
        self.send(key(name)).await
    }

    pub async fn choose(&mut self, set: &Set, choice: &str) -> Result<(), Stop> {
        let dropdown = |oracle: &Oracle| oracle.dropdown(set);
        let field = self.find(Some(set), &dropdown).await?;
        self.last_field = Some(field.handle);
        let chosen = self.takes_any_order.then(|| self.text(&Value::Content(set.clone())).unwrap_or_default());
        let option = |oracle: &Oracle| {
            if let Some(chosen) = &chosen
                && oracle.option(field.handle, choice).is_err()
                && let Some(order) = oracle.options_like(field.handle, choice).iter().min_by_key(|one| *one == chosen)
            {
                return oracle.option(field.handle, order);
            }
            // Where the field is only described, so may its option be.
            let described = || {
                let mut alike = oracle.options_like(field.handle, choice);
                alike.pop().filter(|_| alike.is_empty() && matches!(set.head(), Some((_, Some(Name::Like(_))))))
            };
            oracle.option(field.handle, choice).or_else(|trouble| {
                Ok(Target { is_guess: true, ..oracle.option(field.handle, &described().ok_or(trouble)?)? })
            })
        };
        if field.widget == Widget::Select {
            let chosen = self.find(None, &option).await?;
            if chosen.barred.is_some() {
                return Err(Stop::fail(format!("{} is disabled", chosen.description)));
            }
            return self
                .work(Some(set), &dropdown, &|field| Input::Select { field: field.handle, option: chosen.handle })
                .await
                .map(drop);
        }
        let is_radio = option(&self.oracle()).is_ok_and(|option| matches!(option.widget, Widget::Toggle(_)));
        if !is_radio && !self.oracle().is_open(field.handle) {
            self.click_and_tell(&dropdown).await?;
        }
        if option(&self.oracle()).is_err()
            && let Some(search) = self.oracle().focused_textbox().filter(|search| search.barred.is_none())
        {
            let typed = Typed::plain(choice);
            self.fill_and_tell(&|oracle| Ok(oracle.focused_textbox().unwrap_or(search.clone())), typed).await?;
        }
        self.click_and_tell(&option).await?;
        if self.oracle().is_open(field.handle) {
            self.press_and_tell("Escape").await?;
        }
        if field.widget != Widget::Textbox && self.oracle().is_open(field.handle) {
            self.click_and_tell(&|_| Ok(field.clone())).await?;
        }
        Ok(())
    }

    pub async fn sign_in(&mut self, user: Typed, password: Typed) -> Result<(), Stop> {
        self.cast.role.owner = Owner::Nobody;
        let no_form = || Trouble::Unsure("no sign-in form was recognized".into());
        let way_in = |oracle: &Oracle| {
            let field = oracle.sign_in_form().and_then(|form| form.user);
            field
                .or_else(|| oracle.control_for("sign in"))
                .ok_or(Trouble::Missing("there is neither a sign-in form nor a link to one".into()))
        };
        if self.find(None, &way_in).await?.widget != Widget::Textbox {
            self.click_and_tell(&way_in).await?;
        }
        self.user = (!user.is_secret).then(|| user.text.expose().split('@').next().unwrap_or_default().to_owned());
        self.fill_and_tell(&|oracle| oracle.sign_in_form().and_then(|form| form.user).ok_or_else(no_form), user)
            .await?;
        let password_field = |oracle: &Oracle| oracle.sign_in_form().and_then(|form| form.password).ok_or_else(no_form);
        if password_field(&self.oracle()).is_err() {
            self.submit(None).await?;
        }
        self.fill_and_tell(&password_field, password).await?;
        self.submit(None).await?;
        self.is_refused =
            self.oracle().sign_in_form().is_some_and(|form| form.user.is_some() && form.password.is_some());
        self.notes.remark(self.is_refused.then(|| "the sign-in form is still showing".to_owned()));
        Ok(())
    }

    pub async fn sign_out(&mut self) -> Result<(), Stop> {
        let way_out = |oracle: &Oracle| {
            oracle.control_for("sign out").ok_or(Trouble::Missing("there is no control to sign out".into()))
        };
        for menu in self.oracle().account_menus(self.user.as_deref()).into_iter().take(MAX_MENUS) {
            if way_out(&self.oracle()).is_ok() {
                break;
            }
            self.click_and_tell(&|_| Ok(menu.clone())).await?;
            if way_out(&self.oracle()).is_err() {
                self.press_and_tell("Escape").await?;
            }
        }
        self.click_and_tell(&way_out).await.map(drop)
    }

    pub async fn search_for(&mut self, query: Typed, scope: Option<&Set>) -> Result<(), Stop> {
        self.fill_and_tell(&|oracle| oracle.search_box(scope), query).await?;
        self.press_and_tell("Enter").await
    }

    pub async fn submit(&mut self, form: Option<&Set>) -> Result<(), Stop> {
        let last_field = self.last_field;
        self.click_and_tell(&|oracle| oracle.submit_button(form, last_field)).await.map(drop)
    }

    pub async fn answer(&mut self, accept: bool, text: Option<&Value>) -> Result<(), Stop> {
        let button = |oracle: &Oracle| oracle.dialog_answer(accept);
        let is_native = matches!(self.find(None, &button).await?.widget, Widget::DialogButton(_));
        if let Some(text) = text {
            let typed = self.typed(text).await?;
            if is_native {
                return self.send(Input::Answer { accept, text: Some(typed.text) }).await;
            }
            let field = Set::any(Kind::Field).related(Relation::In, Set::any(Kind::Dialog));
            self.fill_and_tell(&|oracle| oracle.target(&field), typed).await?;
        }
        self.click_and_tell(&button).await.map(drop)
    }
}
