//! What a field is called and what it holds, also where no label is tied to it.

use sayso_core::snapshot::flag;
use sayso_core::step::{Kind, State};

use super::{Role, Thing, View};
use crate::lexicon::identifier_words;

const LONGEST_LABEL: usize = 80;

impl View {
    pub(super) fn field_names(&self, field: usize) -> Vec<String> {
        let node = self.node(field);
        let mut names = vec![node.attribute(":label").to_owned(), node.attribute("aria-label").to_owned()];
        // A drop-down is often labelled by its caption and by itself together.
        let labels = self.referred(field, ":labels").into_iter().map(|label| self.text(self.thing(label)));
        names.extend(labels.filter_map(|label| label.lines().next()).map(str::to_owned));
        if !node.has(":label") {
            let in_grid = self.record_around(self.thing(field)).is_some_and(|(list, _)| list.columns.len() > 2);
            let column =
                self.column_of(self.thing(field)).filter(|_| in_grid).map(|heading| self.text(heading).to_owned());
            names.extend(column.filter(|name| !name.is_empty()).or_else(|| self.label_nearby(field)));
            // A drop-down with no label shows its own name until something is chosen.
            let face = self.text(self.thing(field)).lines().next().filter(|_| self.role(field) == Role::Picker);
            names.extend(face.map(str::to_owned));
        }
        names.extend(
            ["placeholder", "aria-placeholder", "data-placeholder"].map(|name| node.attribute(name).to_owned()),
        );
        if node.tag != "input" && matches!(self.role(field), Role::Checkbox | Role::Radio) {
            names.insert(0, self.text(self.thing(field)).to_owned());
        }
        names
    }

    /// Names that a field answers to when nothing else does: its label without an aside, its column, its identifier.
    pub(crate) fn spare_field_names(&self, field: usize) -> Vec<String> {
        let node = self.node(field);
        let mut names: Vec<String> =
            self.names(field).iter().filter_map(|name| name.split_once('(')).map(|(name, _)| name.to_owned()).collect();
        // "Phone or email" is the field for either.
        let own = self.name(field);
        names.extend(own.split(" or ").filter(|_| own.contains(" or ")).map(str::to_owned));
        names.extend(self.column_of(self.thing(field)).map(|heading| self.text(heading).to_owned()));
        names.extend(["name", "id"].map(|name| identifier_words(node.attribute(name)).join(" ")));
        names.extend((node.attribute("type") == "search").then(|| "search".to_owned()));
        names.extend((self.role(field) == Role::Picker).then(|| self.content(self.thing(field))));
        names.retain(|name| !name.trim().is_empty());
        names
    }

    /// The short text just before a field, or just after a check box, with no other field between.
    fn label_nearby(&self, field: usize) -> Option<String> {
        let own = self.thing(field);
        let is_field = |node: usize| {
            self.role(node).is_field() && self.is_offered(node) && !own.has(node) && !self.thing(node).has(field)
        };
        let is_text = |node: &usize| {
            self.node(*node).tag.is_empty() && self.text(self.thing(*node)).chars().any(char::is_alphanumeric)
        };
        let after = (own.end..self.page().end).take(30).take_while(|node| !is_field(*node)).find(is_text);
        let before = (0..field).rev().take(30).take_while(|node| !is_field(*node)).find(is_text);
        let is_tickable = matches!(self.role(field), Role::Checkbox | Role::Radio);
        let at = self.rect(self.thing(if self.is_seen(field) { field } else { self.node(field).parent }));
        let fits = |text: &usize| {
            let (across, down) = self.rect(self.thing(*text)).gap(at);
            let in_control = self.lineage(*text).any(|outer| {
                matches!(self.role(outer), Role::Button | Role::Link | Role::Tab | Role::Option | Role::Picker)
            });
            !in_control
                && (down == 0.0 && across < if is_tickable { 40.0 } else { 300.0 }
                    || !is_tickable && across < 20.0 && down < 30.0)
        };
        // A floating label comes after its field and lies on top of it.
        let after = after.filter(|text| {
            is_tickable
                || (at.y..at.bottom()).contains(&self.rect(self.thing(*text)).middle().1)
                    && self.rect(self.thing(*text)).x < at.right() - 8.0
        });
        let text = after.filter(fits).or(before.filter(fits))?;
        let is_label = |outer: &usize| {
            *outer == text
                || !self.thing(*outer).nodes().any(|node| self.role(node).is_field())
                    && !self.text(self.thing(*outer)).contains('\n')
        };
        let label = self.text(self.thing(self.lineage(text).take_while(is_label).last()?));
        (label.len() <= LONGEST_LABEL).then(|| label.to_owned())
    }

    /// Whether a field takes text of many lines.
    pub(crate) fn is_editor(&self, field: usize) -> bool {
        self.node(field).tag == "textarea" || self.node(field).is(flag::EDITABLE)
    }

    /// The clickable box that comes straight after a label, as a drop-down with no markup does.
    pub(crate) fn box_after(&self, label: Thing) -> Option<Thing> {
        let next = self.controls(Thing { node: label.end, end: self.page().end }).next()?;
        let is_bare_label = self.lineage(label.node).all(|outer| self.role(outer) == Role::Plain)
            && self
                .pieces(Thing { node: label.end, end: next })
                .all(|piece| !self.text(self.thing(piece)).contains(char::is_alphanumeric));
        let is_alike = |other: usize| {
            other != next
                && self.role(other) == Role::Clickable
                && self.node(other).attribute("class") == self.node(next).attribute("class")
        };
        // Of several in a row, each is a choice.
        let has_twin = || self.children(self.node(next).parent).find(|other| *other > next).is_some_and(is_alike);
        let is_box = self.role(next) == Role::Clickable && !has_twin()
            || self.role(next) == Role::Button
                && (self.node(next).has("aria-haspopup")
                    || self.node(next).has("aria-expanded")
                    || self.hints_at(next, "dropdown"));
        let is_close = matches!(self.rect(self.thing(next)).gap(self.rect(label)), (..=200.0, ..=30.0));
        (is_bare_label && is_box && is_close).then(|| self.thing(next))
    }

    /// What a thing shows: for a field, what it holds; for a record or cell, its text with what its fields hold.
    pub fn content(&self, thing: Thing) -> String {
        let node = self.node(thing.node);
        match self.role(thing.node) {
            _ if thing != self.thing(thing.node) => self.text(thing),
            Role::Checkbox | Role::Radio if self.state(thing, State::Checked) == Some(true) => "checked",
            Role::Checkbox | Role::Radio => "unchecked",
            _ if node.has(":value") => node.attribute(":value").trim(),
            _ if node.tag == "option" => node.attribute(":label"),
            Role::Picker => {
                let menu = self.region(Kind::Menu).iter().find(|menu| thing.holds(**menu));
                self.filled_text(Thing { end: menu.map_or(thing.end, |menu| menu.node), ..thing })
            }
            _ if node.is(flag::EDITABLE) || self.record_around(thing).is_some() => self.filled_text(thing),
            _ => self.text(thing),
        }
        .to_owned()
    }

    /// The form that a control belongs to: its `form` element, or else the smallest box that also has a button.
    pub(crate) fn form_around(&self, node: usize) -> Thing {
        let has_button = |outer: &usize| {
            self.controls(self.thing(*outer))
                .any(|inner| self.role(inner) == Role::Button && !self.text(self.thing(inner)).is_empty())
        };
        let form = self.lineage(node).find(|outer| self.is_a(*outer, &["form"], &["form", "search"]));
        self.thing(form.or_else(|| self.lineage(node).find(has_button)).unwrap_or(0))
    }
}
