//! Carries out actions: finds the one target, makes sure that it may be used, delivers the input and lets the page settle.

use std::time::{Duration, Instant};

use sayso_core::driver::{Delivery, Driver, Input, Selection};
use sayso_core::secret::Secret;
use sayso_core::step::{Action, Gesture, Name, Set, State, Value};
use sayso_oracle::{Oracle, Target, Trouble, Widget};
use sayso_setup::Account;

use crate::cast::Owner;
use crate::commands::is_a_place;
use crate::stage::{Stage, not_allowed};
use crate::stop::Stop;
use crate::typing::Typed;

/// A toast that lies over a target goes away by itself, and a person would wait for it.
const COVER_GRACES: u32 = 4;
/// A target that keeps being redrawn is tried again for this long.
const STALE_PATIENCE: Duration = Duration::from_secs(8);

pub(crate) type Finder<'f> = &'f dyn Fn(&Oracle) -> Result<Target, Trouble>;

impl<D: Driver> Stage<'_, D> {
    pub async fn act(&mut self, action: &Action) -> Result<(), Stop> {
        self.clear_the_way(action).await?;
        self.reach_scope(action).await?;
        // Scrolling changes nothing, so "before" and "appears" look past it.
        if !matches!(action, Action::Gesture(Gesture::ScrollTo, _) | Action::Scroll { .. } | Action::Pause(_)) {
            self.begin_action();
        }
        match action {
            Action::Gesture(gesture, set) => self.gesture(*gesture, set).await,
            Action::Fill { field, value } => {
                let target = self.find(Some(field), &|oracle| oracle.dropdown(field)).await?;
                let is_described = matches!(field.head(), Some((_, Some(Name::Like(_)))));
                match target.widget {
                    // Some drop-downs show their choice in a box that cannot be typed in.
                    Widget::Textbox if !(is_described && target.barred == Some(State::ReadOnly)) => {
                        let mut typed = self.typed(value).await?;
                        typed.text =
                            self.oracle().as_taken(&target, typed.text.expose()).map_or(typed.text, Secret::new);
                        self.write(Some(field), &|oracle| oracle.target(field), Selection::All, typed).await?;
                        match field.head() {
                            Some((_, Some(Name::Like(label)))) if !label.contains("search") => {
                                self.take_suggestion(&target, value).await
                            }
                            _ => Ok(()),
                        }
                    }
                    _ => match self.spelled(value)? {
                        Typed { is_secret: true, .. } => {
                            Err(Stop::unsure("a secret can only be typed into a text box"))
                        }
                        Typed { text, .. } => self.choose(field, text.expose()).await,
                    },
                }
            }
            Action::Type { value, field: Some(field) } => {
                let typed = self.typed(value).await?;
                self.write(Some(field), &|oracle| oracle.target(field), Selection::End, typed).await
            }
            Action::Type { value, field: None } => {
                let no_focus = || Trouble::Unsure("no text box has the focus".into());
                let (typed, field) = (
                    self.typed(value).await?,
                    self.find(None, &|oracle| oracle.focused_textbox().ok_or_else(no_focus)).await?,
                );
                self.entrust(&field, &typed)?;
                self.send(Input::Type(typed.text)).await
            }
            Action::Choose { value, field } if is_a_place(field) => self.pick(field, &self.text(value)?).await,
            Action::Choose { value, field } => self.choose(field, &self.text(value)?).await,
            Action::Upload { file, field } => {
                let files = self.files(file)?;
                self.work(Some(field), &|oracle| oracle.file_input(field), &|target| Input::Upload {
                    target: target.handle,
                    files: files.clone(),
                })
                .await
                .map(drop)
            }
            Action::Replace { old, new, field } => {
                let (old, new) = (Selection::Words(self.text(old)?), self.spelled(new)?);
                self.write(Some(field), &|oracle| oracle.target(field), old, new).await
            }
            Action::Drag { source, destination } => {
                let destination = self.find(Some(destination), &|oracle| oracle.target(destination)).await?.handle;
                self.work(Some(source), &|oracle| oracle.target(source), &|target| Input::Drag {
                    source: target.handle,
                    destination,
                })
                .await
                .map(drop)
            }
            // These keys belong to the browser's window, which a headless one does not have.
            Action::Press(keys)
                if keys.key == "F5"
                    || keys.key.eq_ignore_ascii_case("r") && matches!(keys.modifiers[..], ["Control" | "Meta"]) =>
            {
                self.send(Input::Reload).await
            }
            Action::Press(keys) => self.send(Input::Press(keys.clone())).await,
            Action::Answer { accept, text } => self.answer(*accept, text.as_ref()).await,
            Action::Go(address) => self.go(&self.text(address)?).await,
            Action::Back => self.send(Input::Back).await,
            Action::Forward => self.send(Input::Forward).await,
            Action::Reload => self.send(Input::Reload).await,
            Action::SwitchTab(number) => self.send(Input::SwitchTab(number.saturating_sub(1))).await,
            Action::CloseTab => self.send(Input::CloseTab).await,
            Action::SignIn { user, password } => {
                let (user, password) = (self.spelled(user)?, self.typed(password).await?);
                let is_named =
                    |account: &Account| account.username().ok().flatten().as_deref() == Some(user.text.expose());
                self.cast.role.account = self.settings.setup.accounts().find(is_named);
                self.sign_in(user, password).await
            }
            Action::SignInAs(user) => self.sign_in_as(user).await,
            Action::SignOut => {
                self.cast.role.owner = Owner::Nobody;
                self.sign_out().await
            }
            Action::SetClipboard(value) => Ok(self.driver.set_clipboard(&Secret::new(self.text(value)?)).await?),
            Action::Paste(field) => self.paste(field.as_ref()).await,
            Action::Search { query, scope } => {
                let query = self.spelled(query)?;
                self.search_for(query, scope.as_ref()).await
            }
            Action::Submit(form) => self.submit(form.as_ref()).await,
            Action::Do { command, subject } => self.command(command, subject.as_ref()).await,
            Action::Sort(key) => self.sort(&self.text(key)?).await,
            Action::Scroll { down } => self.scroll(*down).await,
            Action::Pause(time) => {
                tokio::time::sleep(*time).await;
                self.settle().await
            }
        }
    }

    /// An alert can only be acknowledged, so it is. A question is the spec's to answer.
    async fn clear_the_way(&mut self, action: &Action) -> Result<(), Stop> {
        let answers = match action {
            Action::Answer { .. } | Action::Pause(_) => true,
            Action::Do { command, subject: None } => ["confirm", "cancel"].contains(&command.as_str()),
            Action::Gesture(Gesture::Click, set) => {
                self.oracle().target(set).is_ok_and(|target| matches!(target.widget, Widget::DialogButton(_)))
            }
            _ => false,
        };
        match self.view.snapshot().dialog.clone().filter(|_| !answers) {
            Some(dialog) if dialog.kind == "alert" => {
                self.notes.remark([format!("the browser's alert {:?} was closed first", dialog.message)]);
                self.send(Input::Answer { accept: true, text: None }).await?;
            }
            Some(dialog) => {
                return Err(Stop::unsure(format!("the browser is asking {:?}", dialog.message))
                    .with_help("answer it first, with `answer accept` or `answer dismiss`"));
            }
            None => {}
        }
        if matches!(action, Action::Go(_) | Action::Back | Action::SwitchTab(_) | Action::CloseTab) {
            Ok(())
        } else {
            self.require_app()
        }
    }

    pub fn text(&self, value: &Value) -> Result<String, Stop> {
        let datum = self.oracle().value(value)?;
        datum.as_text().ok_or_else(|| Stop::unsure(format!("`{value}` is {datum}, which is not one piece of text")))
    }

    fn files(&self, names: &Value) -> Result<Vec<std::path::PathBuf>, Stop> {
        let names = if let Value::List(names) = names { names.as_slice() } else { std::slice::from_ref(names) };
        let locate = |name: &Value| {
            let path = self.folder.join(self.text(name)?);
            let found = path.canonicalize().ok().filter(|path| path.is_file());
            found.ok_or_else(|| {
                Stop::unsure(format!("there is no file {} to upload", path.display()))
                    .with_help("put the file beside the spec")
                    .without_page()
            })
        };
        names.iter().map(locate).collect()
    }

    pub async fn go(&mut self, address: &str) -> Result<(), Stop> {
        let url = self
            .settings
            .url
            .join(address.trim())
            .map_err(|error| Stop::unsure(format!("{address:?} is not an address: {error}")))?;
        if !self.settings.allows(url.as_str()) {
            return Err(not_allowed(url.as_str()));
        }
        self.send(Input::Open(url.into())).await.map_err(Stop::without_page)
    }

    /// Sends input that has no target.
    pub async fn send(&mut self, input: Input) -> Result<(), Stop> {
        self.record_input(None).await;
        match self.driver.send(&input).await? {
            Delivery::Done => {
                self.leave_deed(&input, false);
                self.settle_after_input().await
            }
            Delivery::Impossible(reason) | Delivery::Covered(reason) => Err(Stop::unsure(reason)),
            Delivery::Stale => Err(Stop::unsure("the page changed before the input could be sent")),
        }
    }

    /// Waits and searches for a target. `set`, if given, tells where hovering may help.
    pub async fn find(&mut self, set: Option<&Set>, finder: Finder<'_>) -> Result<Target, Stop> {
        let started = Instant::now();
        let mut searched = false;
        loop {
            let oracle = self.oracle();
            let (found, remarks) = (finder(&oracle), oracle.remarks());
            match found {
                Ok(target) => {
                    self.notes.remark(remarks);
                    if target.is_guess {
                        self.guess = Some(format!("{} was only a guess", target.description));
                    }
                    return Ok(target);
                }
                Err(_) if !searched => {
                    searched = true;
                    self.search(set, &|oracle| finder(oracle).is_ok()).await?;
                }
                Err(trouble) if self.is_overdue(started, self.settings.grace) => return Err(trouble.into()),
                Err(_) => self.pause().await?,
            }
        }
    }

    /// Finds a target and sends input to it. The input is sent again only if it provably did not arrive.
    pub async fn work(
        &mut self,
        set: Option<&Set>,
        finder: Finder<'_>,
        input: &dyn Fn(&Target) -> Input,
    ) -> Result<Target, Stop> {
        let (started, mut is_recorded) = (Instant::now(), false);
        loop {
            let target = self.find(set, finder).await?;
            if !std::mem::replace(&mut is_recorded, true) {
                self.record_input(Some(target.handle)).await;
            }
            let input = input(&target);
            let leads_away = |address: &&String| address.starts_with("http") && !self.settings.allows(address);
            if let (Input::Click(_) | Input::DoubleClick(_), Some(address)) =
                (&input, target.address.as_ref().filter(leads_away))
            {
                return Err(not_allowed(address));
            }
            let (name, grace) = (&target.description, self.settings.grace);
            let (stop, patience) = match target.barred.filter(|_| !matches!(input, Input::Hover(_) | Input::Reveal(_)))
            {
                Some(state) if state == State::Disabled || matches!(input, Input::Write { .. }) => {
                    (Stop::fail(format!("{name} is {state}")), grace)
                }
                _ => match self.driver.send(&input).await? {
                    Delivery::Done => {
                        self.leave_deed(&input, false);
                        return self.settle_after_input().await.map(|()| target);
                    }
                    Delivery::Stale => (Stop::unsure(format!("{name} keeps moving or being redrawn")), STALE_PATIENCE),
                    Delivery::Covered(cover) => {
                        (Stop::fail(format!("{name} is covered by {cover}")), grace * COVER_GRACES)
                    }
                    Delivery::Impossible(reason) => return Err(Stop::unsure(format!("cannot work {name}: {reason}"))),
                },
            };
            if self.is_overdue(started, patience) {
                return Err(stop);
            }
            self.pause().await?;
        }
    }

    pub async fn click(&mut self, set: Option<&Set>, finder: Finder<'_>) -> Result<Target, Stop> {
        let click = |target: &Target| match target.widget {
            Widget::DialogButton(accept) => Input::Answer { accept, text: None },
            _ => Input::Click(target.handle),
        };
        let target = self.work(set, finder, &click).await?;
        self.last_clicked.clone_from(&target.name);
        self.memory.filled = None;
        Ok(target)
    }

    async fn gesture(&mut self, gesture: Gesture, set: &Set) -> Result<(), Stop> {
        let finder = |oracle: &Oracle| oracle.target(set);
        let input = match gesture {
            Gesture::Click => return self.click(Some(set), &|oracle| oracle.click_target(set)).await.map(drop),
            Gesture::Tick | Gesture::Untick => return self.toggle(set, gesture == Gesture::Tick).await,
            Gesture::Clear => {
                return self.write(Some(set), &finder, Selection::All, Typed::plain("")).await;
            }
            Gesture::DoubleClick => Input::DoubleClick,
            Gesture::RightClick => Input::RightClick,
            Gesture::Hover => Input::Hover,
            Gesture::ScrollTo => Input::Reveal,
        };
        self.work(Some(set), &finder, &|target| input(target.handle)).await.map(drop)
    }

    async fn toggle(&mut self, set: &Set, on: bool) -> Result<(), Stop> {
        let finder = |oracle: &Oracle| oracle.target(set);
        let target = self.find(Some(set), &finder).await?;
        let state = if on { "ticked" } else { "unticked" };
        match target.widget {
            Widget::Toggle(is_on) if is_on == on => {
                self.notes.remark([format!("{} was already {state}", target.description)])
            }
            Widget::Toggle(_) => {
                self.click(Some(set), &finder).await?;
                let started = Instant::now();
                // The box may have gone, or be waiting for a dialog to be answered; only one that stays as it was is at fault.
                while !self.view.has_dialog()
                    && finder(&self.oracle())
                        .is_ok_and(|now| now.handle == target.handle && now.widget == target.widget)
                {
                    if self.is_overdue(started, self.settings.grace) {
                        return Err(Stop::fail(format!("{} was clicked, and is not {state}", target.description)));
                    }
                    self.pause().await?;
                }
            }
            _ => {
                return Err(Stop::unsure(format!("the page does not say whether {} is ticked", target.description))
                    .with_help("use `click` for it"));
            }
        }
        Ok(())
    }

    /// A secret goes only to an allowed origin, and whatever goes into a password field is a secret from then on.
    fn entrust(&mut self, field: &Target, typed: &Typed) -> Result<(), Stop> {
        if field.is_password && !typed.is_secret && !typed.text.expose().is_empty() {
            self.secrets.push(typed.text.clone());
        }
        if (typed.is_secret || field.is_password) && !self.settings.allows(&field.origin) {
            return Err(not_allowed(&field.origin));
        }
        (self.last_field, self.memory.filled) = (Some(field.handle), Some(field.handle));
        Ok(())
    }

    pub async fn write(
        &mut self,
        set: Option<&Set>,
        finder: Finder<'_>,
        over: Selection,
        typed: Typed,
    ) -> Result<(), Stop> {
        let field = self.find(set, finder).await?;
        self.entrust(&field, &typed)?;
        let same_origin = |oracle: &Oracle| match finder(oracle)? {
            again if again.origin == field.origin => Ok(again),
            _ => Err(Trouble::Unsure("the field has moved to another origin".into())),
        };
        self.work(set, &same_origin, &|target| Input::Write {
            field: target.handle,
            over: over.clone(),
            text: typed.text.clone(),
        })
        .await
        .map(drop)
    }
}
