//! Recipes for actions that a spec names by what they achieve: a command, a choice wherever it is offered, sorting.

use std::rc::Rc;

use sayso_core::driver::{Driver, Input};
use sayso_core::step::{Action, Kind, Name, Relation, Set, Value};
use sayso_oracle::{Offer, Oracle, Target};

use crate::stage::Stage;
use crate::stop::Stop;

/// Whether a choice is to be made somewhere in this, as opposed to in a drop-down that it is.
pub(crate) fn is_a_place(set: &Set) -> bool {
    use Kind::*;
    matches!(
        set.head(),
        Some((Page | Main | Part | Area | Menu | Header | Footer | Sidebar | Navigation | Dialog | List | Form, _))
    )
}

impl<D: Driver> Stage<'_, D> {
    /// "Open Dune from Catalogue" starts by going there, when that is no part of this page but a link on it.
    pub async fn reach_scope(&mut self, action: &Action) -> Result<(), Stop> {
        let scope = match action {
            Action::Gesture(_, Set::Related(_, Relation::In, scope))
            | Action::Fill { field: Set::Related(_, Relation::In, scope), .. } => &**scope,
            Action::Search { scope: Some(scope), .. } | Action::Choose { field: scope, .. } => scope,
            _ => return Ok(()),
        };
        if let Some(way) = self.oracle().way_to(scope) {
            self.begin_action();
            self.click_and_tell(&|_| Ok(way.clone())).await?;
            self.guess = Some(format!("`{scope}` was taken to be where {} leads", way.description));
        }
        Ok(())
    }

    pub async fn command(&mut self, command: &str, subject: Option<&Set>) -> Result<(), Stop> {
        if let (None, "confirm" | "cancel") = (subject, command) {
            let latest = self.last_clicked.clone();
            return self.click_and_tell(&|oracle| oracle.answer_to(command == "confirm", &latest)).await.map(drop);
        }
        let mut has_opened_menu = false;
        let control = |oracle: &Oracle| oracle.command(command, subject, false);
        if let Some(subject) = subject.filter(|_| control(&self.oracle()).is_err()) {
            let hint =
                Set::Kind(Kind::Control, Some(Name::Like(command.to_owned()))).related(Relation::In, subject.clone());
            if !self.point_around(&hint, &|oracle| control(oracle).is_ok()).await?
                && let Some(menu) = self.oracle().menu_of(subject)
            {
                self.click_and_tell(&|_| Ok(menu.clone())).await?;
                has_opened_menu = true;
            }
        }
        let before = Rc::clone(&self.view);
        let target = self.click_and_tell(&|oracle| oracle.command(command, subject, has_opened_menu)).await?;
        if subject.is_some() && (self.view.has_dialog() || !self.view.is_same_page(&before)) {
            self.guess = Some(format!("there may be more to `{command}` than {}", target.description));
        }
        Ok(())
    }

    pub async fn pick(&mut self, place: &Set, choice: &str) -> Result<(), Stop> {
        let mut place = place.clone();
        if let Set::Kind(Kind::Menu, Some(name)) = &place
            && !matches!(self.oracle().offer(choice, &place), Ok(Offer::Click(_)))
        {
            // What was on offer before the menu was opened is not in the menu.
            let was_offered = self.oracle().offer(choice, &Set::any(Kind::Page)).is_ok();
            self.click_and_tell(&|oracle| oracle.opener_of(name)).await?;
            place = Set::any(if was_offered { Kind::Menu } else { Kind::Page });
        }
        // A part of the page may offer it in its one drop-down.
        let dropdown = Set::Nth(
            sayso_core::step::Ordinal::Nth(1),
            Box::new(Set::any(Kind::Field).related(Relation::In, place.clone())),
        );
        if matches!(place, Set::Kind(Kind::Part, _))
            && self.oracle().offer(choice, &place).is_err()
            && self.oracle().target(&dropdown).is_ok()
        {
            return self.choose(&dropdown, choice).await;
        }
        let target = |oracle: &Oracle| match oracle.offer(choice, &place)? {
            Offer::Click(target) | Offer::Select { field: target, .. } => Ok(target),
        };
        let hint = Set::named(Kind::Control, choice);
        self.find(Some(&hint), &target).await?;
        match self.oracle().offer(choice, &place)? {
            Offer::Click(_) => self.click(Some(&hint), &target).await.map(drop),
            Offer::Select { field, option } => {
                self.notes.expansion.push(format!("choose {} in {}", option.description, field.description));
                self.work(None, &target, &|field| Input::Select { field: field.handle, option: option.handle })
                    .await
                    .map(drop)
            }
        }
    }

    pub async fn sort(&mut self, key: &str) -> Result<(), Stop> {
        let dropdown = Set::Kind(Kind::Field, Some(Name::Like("sort".into())));
        // A heading that takes no clicks must not be blamed for the order, where a drop-down does the sorting.
        let is_only_a_heading = self.takes_any_order
            && self.view.inventory().controls.iter().all(|control| control.heads.is_none())
            && self.oracle().dropdown(&dropdown).is_ok();
        match self.oracle().column_heading(key).filter(|_| !is_only_a_heading) {
            Some(_) => {
                let heading = |oracle: &Oracle| {
                    oracle.column_heading(key).ok_or(sayso_oracle::Trouble::Unsure("the column has gone".into()))
                };
                self.click_and_tell(&heading).await.map(drop)
            }
            // That the drop-down offers the key bears out the guess that it sorts.
            None if self.takes_any_order => {
                let earlier = self.guess.clone();
                self.choose(&dropdown, key).await.map(|()| self.guess = earlier)
            }
            None => self.choose(&dropdown, key).await,
        }
    }

    /// A described field that takes only what it suggests has not been filled in until the suggestion is taken.
    pub async fn take_suggestion(&mut self, field: &Target, value: &Value) -> Result<(), Stop> {
        let Value::Text(text) = value else { return Ok(()) };
        if self.oracle().is_open(field.handle) && self.oracle().option(field.handle, text).is_ok() {
            self.click_and_tell(&|oracle| oracle.option(field.handle, text)).await?;
        }
        Ok(())
    }
}
