//! Finds the plainest set that a step could name a control by.

use sayso_core::snapshot::Handle;
use sayso_core::step::{Filter, Kind, Name, Ordinal, Relation, Set, Value};

use crate::find::Purpose;
use crate::lexicon::icon_meaning;
use crate::oracle::Oracle;
use crate::perceive::Thing;

const LONGEST_NAME: usize = 60;

fn is_fit_name(name: &str) -> bool {
    !name.trim().is_empty() && name.len() <= LONGEST_NAME && !name.contains('\n')
}

impl Oracle<'_> {
    /// A set whose one target is this control, if there is one that needs no guess.
    pub fn naming(&self, handle: Handle) -> Option<Set> {
        let (view, thing) = (self.view, self.thing_of(handle)?);
        let is_it = |set: &Set| self.target(set).is_ok_and(|target| target.handle == handle && !target.is_guess);
        let records =
            view.records_around(thing).filter(|(list, _)| !view.is_menu_bar(list) && !view.is_page_part(list));
        let titled = records.map(|(_, record)| (record, view.title_of(record))).filter(|(_, title)| is_fit_name(title));
        let is_in_row = view.inventory().controls.iter().any(|one| one.handle == handle && one.row.is_some());
        let titled = titled.filter(|_| is_in_row && !view.is_a(thing.node, &[], &["option"]));
        let rows: Vec<(Thing, Set)> = titled.map(|(record, title)| (record, Set::named(Kind::Row, title))).collect();
        let own = self.own_names(thing);
        let as_row = rows.iter().filter(|(record, _)| *record == thing).map(|(_, row)| row.clone());
        let region = view.furniture_around(thing).map(|(kind, _)| kind);
        let region = region.or(view.modal().filter(|modal| modal.holds(thing)).map(|_| Kind::Dialog)).map(Set::any);
        let scopes = rows.iter().rev().map(|(_, row)| row.clone()).chain(region);
        let scoped: Vec<Set> = scopes
            .flat_map(|scope| own.iter().map(move |set| set.clone().related(Relation::In, scope.clone())))
            .collect();
        let counted = |set: &Set| {
            let at = self.members(set, Purpose::Survey).ok()?.iter().position(|member| *member == thing)?;
            Some(Set::Nth(Ordinal::Nth(at + 1), Box::new(set.clone())))
        };
        let plain = as_row.chain(own.iter().chain(&scoped).cloned());
        let plain = plain.filter(|set| !matches!(set, Set::Kind(_, None)));
        plain.chain(scoped.iter().chain(&own).filter_map(counted)).find(is_it)
    }

    /// A card goes by its title. Other controls go by their name, by their picture, or else by their kind alone.
    fn own_names(&self, thing: Thing) -> Vec<Set> {
        let view = self.view;
        let kind = self.kind_of(thing).unwrap_or(Kind::Control);
        let (name, is_field) = (view.name(thing.node), view.role(thing.node).is_field());
        let uncounted = view.uncounted_names(thing).into_iter().filter(|_| !is_field);
        if !is_field && view.text(thing).contains('\n') && is_fit_name(&view.title_of(thing)) {
            return vec![Set::any(kind).filtered(Filter::Containing(Value::Text(view.title_of(thing))))];
        }
        let shorter = view.short_names(thing).into_iter().filter(|_| !is_field && !is_fit_name(&name));
        let names = uncounted.chain([name.clone()]).chain(shorter).filter(|name| is_fit_name(name));
        let mut sets: Vec<Set> = names.map(|name| Set::named(kind, name.trim())).take(3).collect();
        let icon = view.icon_words(thing).into_iter().rev().find(|word| icon_meaning(word).is_some());
        if sets.is_empty() {
            sets.extend(icon.map(|icon| Set::Kind(kind, Some(Name::Icon(icon)))));
            sets.push(Set::any(kind));
        }
        sets
    }
}
