//! Fills in forms: to leave out what they require, to enter what they should refuse, to cancel them, and to send them.

use std::time::Duration;

use sayso_core::driver::Driver;
use sayso_core::step::{Action, Gesture, Kind, Law, Step, Value, quote};
use sayso_law::words;
use sayso_oracle::inventory::{Control, Notice};
use sayso_oracle::{Truth, Widget};

use crate::WORDS;
use crate::form::{Form, fitting, unfitting};
use crate::probe::{Probe, gesture, press};

const SLOW_ANSWER: Duration = Duration::from_secs(2);
const FIELDS_FILLED: usize = 25;
const FIELDS_LEFT_OUT: usize = 6;

/// A field, and the steps that filled it in. The last can be repeated.
type Entry<'f> = (&'f Control, Vec<Step>);

fn is_unchosen(field: &Control) -> bool {
    !field.value.contains(char::is_alphanumeric) || WORDS.starts("unchosen", &field.value) || field.value == field.name
}

impl<D: Driver> Probe<'_, '_, D> {
    /// Notes the value under a new name, which is taken from the label.
    pub async fn make_up(&mut self, label: &str, value: Value) -> Option<Value> {
        self.lessons.made += 1;
        let word = words(label).into_iter().find(|word| word.chars().all(|letter| letter.is_ascii_lowercase()));
        let name = format!("{}_{}", word.as_deref().unwrap_or("name"), self.lessons.made);
        self.take(Step::Let { name: name.clone(), value }).await?;
        Some(Value::Noted(name))
    }

    async fn type_into(&mut self, field: &Control) -> Option<()> {
        let mut value = fitting(field, self.today);
        if value == Value::Unique("name".into()) {
            value = self.make_up(&field.name, value).await?;
        }
        self.take(Step::Act(Action::Fill { field: self.naming(field)?, value })).await.map(drop)
    }

    async fn pick(&mut self, field: &Control) -> Option<()> {
        let is_real = |name: &str| name.contains(char::is_alphanumeric) && !WORDS.starts("unchosen", name);
        if field.widget == Widget::Select {
            let value =
                Value::Text(field.options.iter().find(|option| is_real(option) && **option != field.value)?.clone());
            return self.take(Step::Act(Action::Choose { value, field: self.naming(field)? })).await.map(drop);
        }
        let options = self.open(field).await?;
        match options.iter().find(|option| is_real(&option.name)) {
            Some(option) => self.click(option).await.map(drop),
            None => Some(()),
        }?;
        if self.view().inventory().overlay == Some(Kind::Menu) {
            self.take(press("Escape")).await?;
        }
        Some(())
    }

    /// Takes the last day that a calendar of the page's own making offers.
    async fn pick_day(&mut self, opener: &Control) -> Option<()> {
        let is_day =
            |one: &&Control| !one.is_barred && !one.is_field() && one.name.parse::<u8>().is_ok_and(|day| day >= 15);
        self.click(opener).await?;
        let day = self.view().inventory().controls.iter().rfind(is_day)?.clone();
        self.click(&day).await?;
        if self.view().inventory().controls.iter().any(|one| one.handle == day.handle) {
            self.take(press("Escape")).await?;
        }
        Some(())
    }

    /// What is filled in already is kept, but for one field, so that there is something to save.
    pub async fn fill<'f>(&mut self, form: &'f Form) -> Vec<Entry<'f>> {
        let is_text = |field: &&Control| {
            field.widget == Widget::Textbox && !field.opens && !["range", "color"].contains(&field.input.as_str())
        };
        let takes_name = |field: &&Control| fitting(field, self.today) == Value::Unique("name".into());
        let texts = || form.fields.iter().filter(is_text);
        let changed = texts().find(takes_name).or(texts().next()).map(|field| field.handle);
        let mut entries = Vec::new();
        for field in form.fields.iter().take(FIELDS_FILLED) {
            let (start, Some(now)) = (self.steps.len(), self.relocate(field)) else { continue };
            let mut group = form.fields.iter().filter(|other| other.kind == Kind::Radio && other.group == field.group);
            let is_first_of_none = group.clone().all(|other| !other.is_selected)
                && group.next().is_some_and(|first| first.handle == field.handle);
            match field.widget {
                _ if is_text(&field) && (["", "0"].contains(&now.value.as_str()) || changed == Some(field.handle)) => {
                    self.type_into(field).await
                }
                Widget::Textbox if field.opens && now.value.is_empty() => self.pick(field).await,
                Widget::Select | Widget::Picker if is_unchosen(&now) => self.pick(field).await,
                Widget::Toggle(false)
                    if field.is_required && field.kind == Kind::Checkbox
                        || is_first_of_none
                        || WORDS.has("consent", &field.name) =>
                {
                    self.click(field).await.map(drop)
                }
                _ => None,
            };
            entries.push((field, self.steps[start..].to_vec()));
        }
        let view = self.view();
        let is_calendar = |one: &&Control| one.is_in_front && one.opens && WORDS.has("day picker", &one.name);
        for opener in view.inventory().controls.iter().filter(is_calendar) {
            let start = self.steps.len();
            self.pick_day(opener).await;
            entries
                .last_mut()
                .into_iter()
                .for_each(|(_, steps)| steps.splice(0..0, self.steps[start..].to_vec()).for_each(drop));
        }
        entries
    }

    pub async fn send(&mut self, form: &Form) -> Option<()> {
        let entries = self.fill(form).await;
        let Some(submit) = &form.submit else { return self.take(press("Tab")).await.map(drop) };
        let is_required = |(field, _): &&Entry| field.is_required && field.widget == Widget::Textbox && !field.opens;
        let filled = self.steps.len();
        for entry in entries.iter().filter(is_required).take(FIELDS_LEFT_OUT) {
            self.leave_out(entry, &entries, submit).await?;
        }
        // The form is as it was before those tries, so no later way has to repeat them.
        self.steps.truncate(filled);
        self.submit(submit).await
    }

    /// Sends a form that is filled in. If it then asks for a choice among its buttons or boxes, the first is taken.
    pub async fn submit(&mut self, submit: &Control) -> Option<()> {
        let (before, start) = (self.view(), self.steps.len());
        self.press_and_wait(submit).await?;
        self.answer(true).await?;
        let view = self.view();
        let page = view.inventory();
        let asks =
            |notice: &Notice| !before.inventory().notices.contains(notice) && WORDS.has("choosing", &notice.text);
        let Some(now) = page.controls.iter().find(|one| one.handle == submit.handle) else { return Some(()) };
        let is_choice = |one: &&Control| {
            let is_chip = one.kind == Kind::Button && one.is_worded && !one.submits && !one.opens;
            one.form == now.form && one.is_in_front && (is_chip || one.widget == Widget::Toggle(false))
        };
        let choices = || page.controls.iter().filter(is_choice);
        let is_harmless =
            |one: &&Control| ["leaving", "removing", "changing"].iter().all(|it| !WORDS.starts(it, &one.name));
        let is_one_of_many = |one: &&Control| choices().filter(|other| other.group == one.group).count() >= 3;
        let first = choices().filter(is_harmless).find(is_one_of_many);
        let Some(first) = first.filter(|_| page.notices.iter().any(asks)) else { return Some(()) };
        self.steps.truncate(start);
        self.click(first).await?;
        self.press_and_wait(submit).await?;
        self.answer(true).await
    }

    /// A button that stays disabled is waiting for something that takes longer than a page does to settle.
    pub async fn press_and_wait(&mut self, submit: &Control) -> Option<Vec<Step>> {
        let mut steps = vec![self.click(submit).await?];
        let is_waiting = |now: &Control| now.handle == submit.handle && now.is_barred && now.name != submit.name;
        if self.view().inventory().controls.iter().any(is_waiting) {
            steps.push(self.take(Step::Act(Action::Pause(SLOW_ANSWER))).await?);
        }
        Some(steps)
    }

    /// Sends the form without one field. If it is still there then, the field is filled in again.
    async fn leave_out(&mut self, (field, own): &Entry<'_>, entries: &[Entry<'_>], submit: &Control) -> Option<()> {
        let (set, held) = (self.naming(field)?, self.relocate(field)?.value);
        // Typed in again, the page's text would be taken for the name of a secret.
        if held.contains("${") {
            return Some(());
        }
        let clear = self.take(gesture(Gesture::Clear, set.clone())).await?;
        if self.relocate(field)?.value.is_empty() && self.naming(submit).is_some() {
            let is_own_entry =
                |step: &&Step| own.last() == Some(*step) || own.contains(step) && matches!(step, Step::Let { .. });
            let others = entries.iter().flat_map(|(_, steps)| steps).filter(|step| !is_own_entry(step));
            let mut steps: Vec<Step> = others.cloned().chain((!field.value.is_empty()).then_some(clear)).collect();
            steps.extend(self.press_and_wait(submit).await?);
            let about =
                format!("{} is required, but may be left empty", quote(field.name.trim_end_matches([' ', '*'])));
            (self.verify(Law::Refusal, "", &about, steps) != Truth::False).then_some(())?;
            self.answer(false).await?;
        }
        let again = Step::Act(Action::Fill { field: self.naming(field)?, value: self.walk.value(&held) });
        self.take(own.last().cloned().filter(|step| matches!(step, Step::Act(Action::Fill { .. }))).unwrap_or(again))
            .await
            .map(drop)
    }

    /// Sends the form with one wrong value at a time, for as long as it is still there.
    pub async fn mislead(&mut self, form: &Form) -> Option<()> {
        let submit = form.submit.as_ref()?;
        self.fill(form).await;
        let filled = self.steps.clone();
        let fields: Vec<Control> = form.fields.iter().filter_map(|field| self.relocate(field)).collect();
        for (at, field) in fields.iter().enumerate() {
            let Some((text, flaw)) = unfitting(field, &fields[..at]) else { continue };
            let set = self.naming(field)?;
            let fill = |value: Value| Step::Act(Action::Fill { field: set.clone(), value });
            let wrong = self.take(fill(Value::Text(text.into()))).await?;
            // A field may put the value right by itself.
            if self.relocate(field)?.value == text && self.naming(submit).is_some() {
                let steps = [filled.clone(), vec![wrong], self.press_and_wait(submit).await?].concat();
                let about = format!("{} takes {flaw}", quote(field.name.trim_end_matches([' ', '*'])));
                (self.verify(Law::Refusal, "", &about, steps) != Truth::False).then_some(())?;
                self.answer(false).await?;
            }
            (self.relocate(field).is_some() && !field.value.contains("${")).then_some(())?;
            self.take(fill(self.walk.value(&field.value))).await?;
        }
        Some(())
    }

    pub async fn cancel(&mut self, form: &Form) -> Option<()> {
        let field = form.fields.iter().find(|field| {
            field.widget == Widget::Textbox && fitting(field, self.today) == Value::Unique("name".into())
        })?;
        self.type_into(field).await?;
        self.click(form.cancel.as_ref()?).await?;
        self.answer(true).await?;
        let name = form.submit.as_ref().map_or("", |submit| &submit.name);
        self.verify(Law::Cancellation, "", &format!("the form with {}", quote(name)), self.steps.clone());
        Some(())
    }

    /// Reloads a page that shows what was saved.
    pub async fn reload(&mut self, saved: &str) -> Option<()> {
        self.take(Step::Act(Action::Reload)).await?;
        self.verify(Law::Saving, saved, "a new record", self.steps.clone());
        Some(())
    }

    /// One try with a wrong password, as a user who has mistyped it.
    pub async fn mistype(&mut self, username: &str) -> Option<()> {
        self.take(Step::Act(Action::SignIn {
            user: Value::Text(username.into()),
            password: Value::Unique("text".into()),
        }))
        .await?;
        self.verify(Law::Refusal, "", "signing in with a wrong password", self.steps.clone());
        Some(())
    }
}
