//! Works the controls of a list: sorts, filters, searches and pages it, and puts each filter back.

use sayso_core::driver::Driver;
use sayso_core::step::{Action, Gesture, Kind, Law, Set, Step, Value, quote};
use sayso_core::words::is_function_word;
use sayso_law::{PHRASES, main_list, words};
use sayso_oracle::inventory::Control;
use sayso_oracle::{Truth, Widget};

use crate::WORDS;
use crate::form::{is_filter, is_sorter, labels};
use crate::probe::{Probe, gesture, press, uncounted};
use crate::task::Task;

const ORDERS_TRIED: usize = 5;
const QUERIES_TRIED: usize = 3;
const FILTERS_TRIED: usize = 3;

fn choose(option: &str, field: Set) -> Step {
    Step::Act(Action::Choose { value: Value::Text(option.into()), field })
}

impl<D: Driver> Probe<'_, '_, D> {
    /// The second click gives the other direction, or the third page.
    pub async fn click_twice(&mut self, control: &Control, law: Law, name: &str) -> Option<()> {
        for _ in 0..2 {
            self.click(control).await?;
            self.verify(law, name, &quote(name), self.steps.clone());
        }
        Some(())
    }

    pub async fn facet(&mut self, control: &Control) -> Option<()> {
        let (on, about) = (self.click(control).await?, quote(uncounted(&control.name)));
        let steps = self.applied(control, vec![on]).await?;
        self.verify(Law::Filtering, uncounted(&control.name), &about, steps.clone());
        // Another kind of control may stay chosen however often it is clicked.
        self.has_narrowed &= control.kind == Kind::Checkbox;
        self.widen(control, &about, steps, async |probe| probe.click(control).await).await
    }

    pub fn rows(&self) -> Option<Vec<String>> {
        main_list(self.view().inventory()).map(|list| list.rows.iter().map(|row| row.title.clone()).collect())
    }

    /// The steps, and a click on the button that applies them if there is one and the list has not changed without it.
    async fn applied(&mut self, field: &Control, mut steps: Vec<Step>) -> Option<Vec<Step>> {
        let (view, field) = (self.view(), self.relocate(field));
        let applies = |one: &&Control| {
            one.kind == Kind::Button
                && !one.opens
                && one.row.is_none()
                && field.as_ref().is_some_and(|field| field.form == one.form || field.group == one.group)
                && (WORDS.is("applying", &one.name)
                    || WORDS.starts("asking", &one.name) && one.submits
                    || !one.is_worded && one.icon == Some("search"))
        };
        if let Some(button) = view.inventory().controls.iter().find(applies).filter(|_| !self.has_changed_rows) {
            steps.push(self.click(button).await?);
        }
        Some(steps)
    }

    pub async fn search(&mut self, field: &Control) -> Option<()> {
        let titles = self.rows().unwrap_or_default();
        let is_made = |word: &str| self.walk.made.iter().any(|(_, made)| made.contains(word));
        let is_telling = |word: &&str| {
            word.len() >= 4
                && word.chars().all(char::is_alphabetic)
                && !is_function_word(&word.to_lowercase())
                && !is_made(word)
        };
        let rarest = |title: &'_ String| {
            let rivals = |word: &&str| titles.iter().filter(|other| other.contains(*word)).count();
            title.split_whitespace().filter(is_telling).min_by_key(rivals).map(String::from)
        };
        let mut queries: Vec<String> = titles.iter().filter_map(rarest).collect();
        let labels = labels(field);
        let view = self.view();
        let page = view.inventory();
        // A box that stands after the list is that of something else.
        let is_in_list = |one: &Control| one.row.is_some_and(|(list, _)| page.lists[list].is_main);
        let is_after = page.controls.iter().take_while(|one| one.handle != field.handle).any(is_in_list);
        let finds_titles = field.region != Kind::Header
            && !is_after
            && !self.sends_more(field)
            && !queries.is_empty()
            && (WORDS.has("title", &labels) || !WORDS.has("other than title", &labels));
        self.random.shuffle(&mut queries);
        queries.extend(queries.is_empty().then(|| "test".into()));
        // What a row is taken to be called, such as its author, may not be searched at all. So a miss counts only if
        // another row is found.
        let (about, mut misses) = (quote(&field.name), Vec::new());
        for query in queries.iter().take(QUERIES_TRIED) {
            let fill = Step::Act(Action::Fill { field: self.naming(field)?, value: Value::Text(query.clone()) });
            let fill = self.take(fill).await?;
            let mut steps = self.entered(field, fill).await?;
            let truth = finds_titles.then(|| self.verify(Law::Search, query, &about, steps.clone()));
            if truth == Some(Truth::False) && self.rows().unwrap_or_default() != titles {
                misses.extend(self.suspicions.pop());
            }
            let clear = self.take(gesture(Gesture::Clear, self.naming(field)?)).await?;
            steps.extend(self.entered(field, clear).await?);
            if truth == Some(Truth::True) {
                self.suspicions.append(&mut misses);
                self.verify(Law::Restoration, "", &about, steps);
            }
            if misses.is_empty() {
                break;
            }
        }
        Some(())
    }

    /// A box may only pick someone for its form, which Enter would send.
    fn sends_more(&self, field: &Control) -> bool {
        let view = self.view();
        let sender = view.inventory().controls.iter().find(|one| one.form == field.form && one.submits);
        sender
            .is_some_and(|one| one.is_worded && !WORDS.is("applying", &one.name) && !WORDS.starts("asking", &one.name))
    }

    /// Undoes the filter that `steps` have set. If that had not narrowed the list, another filter might be blamed.
    async fn widen(
        &mut self,
        field: &Control,
        about: &str,
        mut steps: Vec<Step>,
        undo: impl AsyncFnOnce(&mut Self) -> Option<Step>,
    ) -> Option<()> {
        let has_narrowed = self.has_narrowed;
        let step = undo(self).await?;
        steps.extend(self.applied(field, vec![step]).await?);
        if has_narrowed {
            self.verify(Law::Restoration, "", about, steps);
        }
        Some(())
    }

    /// A search box works as it is typed in, on Enter, or by its button.
    async fn entered(&mut self, field: &Control, typing: Step) -> Option<Vec<Step>> {
        if self.has_changed_rows || self.sends_more(field) {
            return Some(vec![typing]);
        }
        let steps = vec![typing, self.take(press("Enter")).await?];
        self.applied(field, steps).await
    }

    /// The options of a drop-down of the page's own making, which is left open.
    pub async fn open(&mut self, field: &Control) -> Option<Vec<Control>> {
        let known: Vec<_> = self.view().inventory().controls.iter().map(|one| one.handle).collect();
        self.click(field).await?;
        let is_option = |one: &&Control| one.kind == Kind::Option && !one.is_barred && !known.contains(&one.handle);
        Some(self.view().inventory().controls.iter().filter(is_option).cloned().collect())
    }

    pub async fn dropdown(&mut self, task: &Task) -> Option<()> {
        let (mut field, start) = (task.control.clone(), self.naming(&task.control)?);
        if field.widget == Widget::Picker {
            field.options = self.open(&field).await?.into_iter().map(|option| option.name).collect();
            self.options.clone_from(&field.options);
            self.take(press("Escape")).await?;
        }
        let about = quote(&field.name);
        let mut others: Vec<&String> =
            field.options.iter().filter(|option| **option != field.value && !option.is_empty()).collect();
        let all = field.options.iter().find(|option| PHRASES.starts("everything", option));
        if task.is_in_rows || !is_sorter(&field) && !is_filter(&field) {
            let option = self.random.choice(others).filter(|_| self.may_write)?;
            return self.take(choose(option, start)).await.map(drop);
        }
        if is_sorter(&field) {
            for option in others.into_iter().take(ORDERS_TRIED) {
                self.take(choose(option, self.naming(&field)?)).await?;
                let steps = self.applied(&field, vec![choose(option, start.clone())]).await?;
                self.verify(Law::Sorting, option, &about, steps);
            }
            return Some(());
        }
        others.retain(|option| Some(*option) != all);
        self.random.shuffle(&mut others);
        let mut lead = Vec::new();
        if let Some(all) =
            all.filter(|all| **all != field.value && !field.value.is_empty() && field.value != field.name)
        {
            let step = self.take(choose(all, start)).await?;
            lead = self.applied(&field, vec![step]).await?;
        }
        for option in others.into_iter().take(if all.is_some() { FILTERS_TRIED } else { 1 }) {
            let step = self.take(choose(option, self.naming(&field)?)).await?;
            let steps = [lead.clone(), self.applied(&field, vec![step]).await?].concat();
            self.verify(Law::Filtering, option, &about, steps.clone());
            self.widen(&field, &about, steps, async |probe| probe.take(choose(all?, probe.naming(&field)?)).await)
                .await?;
        }
        Some(())
    }

    pub async fn chips(&mut self, all: &Control, chips: &[Control]) -> Option<()> {
        let lead = if all.is_selected { Vec::new() } else { vec![self.click(all).await?] };
        let mut chips: Vec<&Control> = chips.iter().filter(|chip| words(&chip.name).len() <= 4).collect();
        self.random.shuffle(&mut chips);
        let about = format!("the choices beside {}", quote(uncounted(&all.name)));
        for chip in chips.into_iter().take(FILTERS_TRIED) {
            let step = self.click(chip).await?;
            let steps = [lead.clone(), self.applied(chip, vec![step]).await?].concat();
            // Unless it has worked as a filter, it may be a switch of its own, or "All" an overview of other things.
            let truth = self.verify(Law::Filtering, uncounted(&chip.name), &about, steps.clone());
            self.has_narrowed &= truth == Truth::True;
            self.widen(all, &about, steps, async |probe| probe.click(all).await).await?;
        }
        Some(())
    }
}
