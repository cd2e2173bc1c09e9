//! Whose fault it is when a set is empty or has too many members, and how to speak of things on the page.

use sayso_core::step::{Kind, Name, Relation, Set};
use sayso_core::words::tokens;

use crate::find::Purpose;
use crate::naming::Wanted;
use crate::oracle::{Oracle, Trouble, excerpt, listing};
use crate::perceive::{Role, Thing, tag};

/// Whether failing to see a thing of this kind more likely means that it was not recognized than that it is gone.
pub(crate) fn is_elusive(kind: Kind) -> bool {
    use Kind::*;
    matches!(
        kind,
        Header
            | Footer
            | Sidebar
            | Main
            | Navigation
            | Breadcrumb
            | Menu
            | List
            | Section
            | Form
            | Frame
            | Css
            | Part
            | Area
    )
}

pub(crate) fn is_control(kind: Kind) -> bool {
    use Kind::*;
    matches!(kind, Control | Button | Link | Tab | Option | Field | Checkbox | Radio)
}

impl Oracle<'_> {
    /// The kind by which a step would ask for a control.
    pub(crate) fn kind_of(&self, thing: Thing) -> Option<Kind> {
        Some(match self.view.role(thing.node) {
            Role::Plain => return None,
            Role::Button => Kind::Button,
            Role::Link => Kind::Link,
            Role::Tab => Kind::Tab,
            Role::Option => Kind::Option,
            Role::Clickable => Kind::Control,
            Role::Checkbox => Kind::Checkbox,
            Role::Radio => Kind::Radio,
            Role::Textbox | Role::Select | Role::Picker | Role::File => Kind::Field,
        })
    }

    /// A thing as a step might name it.
    pub(crate) fn describe(&self, thing: Thing) -> String {
        let view = self.view;
        if view.record_around(thing).is_some_and(|(_, record)| record == thing)
            && matches!(view.role(thing.node), Role::Plain | Role::Clickable)
            && !view.messages().contains(&thing)
        {
            return format!("row {}", excerpt(&view.title_of(thing)));
        }
        let name = view.name(thing.node);
        match self.kind_of(thing) {
            Some(kind) if name.is_empty() => {
                let icon =
                    view.icon_words(thing).into_iter().rev().find(|word| crate::lexicon::icon_meaning(word).is_some());
                icon.map_or(kind.to_string(), |icon| format!("{kind} icon {}", excerpt(&icon)))
            }
            Some(kind) => format!("{kind} {}", excerpt(&name)),
            None if view.text(thing).is_empty() || view.node(thing.node).tag == tag::DOWNLOAD => excerpt(&name),
            None => excerpt(view.text(thing)),
        }
    }

    /// A thing with the place where it stands, to tell it from others of its name.
    fn locate(&self, thing: Thing) -> String {
        let view = self.view;
        let record = view.record_around(thing).filter(|(list, record)| {
            *record != thing && !view.is_menu_bar(list) && view.text(*record) != view.text(thing)
        });
        let section = || {
            view.headings()
                .into_iter()
                .rev()
                .map(|(heading, _)| heading)
                .find(|heading| heading.node < thing.node && view.section_under(*heading).holds(thing))
        };
        let place = match (record, view.furniture_around(thing)) {
            (Some((_, record)), _) => Some(self.describe(record)),
            (_, Some((kind, _))) => Some(kind.to_string()),
            _ => section().map(|heading| format!("section {}", excerpt(view.text(heading)))),
        };
        place.map_or(self.describe(thing), |place| format!("{} in {place}", self.describe(thing)))
    }

    pub(crate) fn ambiguous(&self, set: &Set, members: &[Thing]) -> Trouble {
        let shown = members
            .iter()
            .enumerate()
            .map(|(index, thing)| if index < 12 { self.locate(*thing) } else { String::new() });
        Trouble::Unsure(format!("{} things match `{set}`: {}", members.len(), listing(shown)))
    }

    /// Things of the set's kind whose names resemble the one that it asks for.
    pub(crate) fn lookalikes(&self, set: &Set) -> Vec<Thing> {
        self.members(set, Purpose::Trace).unwrap_or_default()
    }

    /// Whether a lookalike could be the wanted control under a new name, and not another control.
    fn could_be_renamed(&self, wanted: &Wanted, thing: Thing) -> bool {
        let name = self.view.name(thing.node);
        let does_more = name.contains('&')
            || tokens(&name).iter().any(|word| ["and", "as"].contains(&word.as_str()) && !wanted.words.contains(word))
            || tokens(&name).get(1).is_some_and(|word| word == "all");
        !self.is_data(thing) && !does_more && !self.stood_beside(wanted, thing)
    }

    /// The reason to doubt that a set which matches nothing is really absent, if there is one.
    pub(crate) fn doubt_about(&self, set: &Set) -> Option<String> {
        let (kind, name) = set.head()?;
        let wanted = name.and_then(|name| self.wanted(name).ok());
        let mut alike = self.lookalikes(set);
        match &wanted {
            Some(wanted)
                if kind == Kind::Row && self.is_put_together(self.view.filled_text(self.view.page()), &wanted.text) =>
            {
                return Some(format!("there is no `{set}`, but a row has that name and that figure apart"));
            }
            Some(wanted) if is_control(kind) => {
                let others = self.others_like(set).into_iter().filter(|_| !self.memory.spec_quotes(&wanted.text));
                alike.extend(others.filter(|other| {
                    self.view.names(other.node).iter().any(|name| wanted.overlaps(name, kind == Kind::Field))
                }));
                alike.retain(|thing| self.could_be_renamed(wanted, *thing));
            }
            // A record under a similar name is another record, and words that were once spelt so are no slip of the spec's.
            Some(wanted) if matches!(kind, Kind::Row | Kind::Heading | Kind::Page) || self.was_seen(&wanted.words) => {
                alike.clear()
            }
            _ => {}
        }
        alike.extend(self.stray_record(set).or_else(|| self.in_another_list(set)));
        if !alike.is_empty() {
            return Some(format!(
                "there is no `{set}`, but there is {}",
                listing(alike.iter().take(4).map(|thing| self.locate(*thing)))
            ));
        }
        let is_written = |wanted: &Wanted| {
            !self.view.wherever(self.view.page(), wanted.words.len(), |words| words == wanted.words).is_empty()
        };
        let is_unrecognized = match &wanted {
            Some(wanted) => {
                (is_elusive(kind) || matches!(kind, Kind::Message | Kind::Tooltip) && !matches!(set, Set::Related(..)))
                    && is_written(wanted)
                    || kind == Kind::Css
            }
            None => is_elusive(kind) && matches!(set, Set::Kind(..)),
        };
        is_unrecognized.then(|| format!("nothing on the page was recognized as `{set}`"))
    }

    /// "The first row" may be meant of another list than the main one, if only that list has the control.
    fn in_another_list(&self, set: &Set) -> Option<Thing> {
        let Set::Related(control, Relation::In, scope) = set else { return None };
        let is_by_position = matches!(&**scope, Set::Nth(_, rows) if **rows == Set::any(Kind::Row));
        control.head().filter(|(kind, _)| is_by_position && is_control(*kind))?;
        let row = *self.members(scope, Purpose::Pick).ok()?.first()?;
        let (own, _) = self.view.record_around(row)?;
        let others = self.members(control, Purpose::Pick).ok()?;
        let list_of = |thing: &Thing| self.view.record_around(*thing).map(|(list, _)| list.whole);
        let is_own = |thing: &Thing| list_of(thing) == Some(own.whole);
        others.iter().find(|thing| list_of(thing).is_some()).filter(|_| !others.iter().any(is_own)).copied()
    }

    /// Words that stand by themselves in the content, in no record, may be a record that was not recognized as one.
    pub(crate) fn stray_record(&self, set: &Set) -> Option<Thing> {
        let Set::Kind(Kind::Row, Some(name)) = set else { return None };
        let (view, wanted) = (self.view, self.wanted(name).ok()?);
        let is_explained = |text: Thing| {
            let mut others =
                view.messages().iter().chain(view.region(Kind::Dialog)).copied().chain(view.main_headings());
            let in_record = view.record_around(text).is_some_and(|(list, _)| !view.is_page_part(list));
            let in_control =
                view.lineage(text.node).any(|outer| view.role(outer).is_field() || view.role(outer) == Role::Button);
            in_record || in_control || view.furniture_around(text).is_some() || others.any(|other| other.holds(text))
        };
        let places = view.wherever(view.page(), wanted.words.len(), |words| words == wanted.words);
        places.into_iter().find(|text| wanted.is(view.text(*text)) && !is_explained(*text))
    }

    /// Whether these words stood on any earlier page of the scenario, or in one of its fields.
    pub(crate) fn was_seen(&self, words: &[String]) -> bool {
        self.memory
            .history
            .iter()
            .any(|view| sayso_core::words::find_phrase(&tokens(view.filled_text(view.page())), words).is_some())
    }

    /// Whether the app has itself used the set's name earlier in the scenario, so that the name is not in doubt.
    pub(crate) fn was_found(&self, set: &Set) -> bool {
        let Some((kind, name)) = set.head() else { return false };
        let bare = Set::Kind(kind, name.cloned());
        self.memory
            .history
            .iter()
            .any(|view| self.looking_at(view).members(&bare, Purpose::Pick).is_ok_and(|members| !members.is_empty()))
    }

    pub(crate) fn why_missing(&self, set: &Set) -> Trouble {
        if let Some(doubt) = self.doubt_about(set) {
            return Trouble::Unsure(doubt);
        }
        let absence = self.absence(set);
        // A part that is only described may have been mistaken, if the thing is elsewhere on the page.
        if let Set::Related(inner, _, scope) = set
            && matches!(scope.head(), Some((Kind::Part, Some(Name::Like(_)))))
            && self.members(inner, Purpose::Pick).is_ok_and(|members| !members.is_empty())
        {
            return Trouble::Unsure(absence);
        }
        match set.head() {
            Some((_, Some(Name::Like(_)))) => Trouble::Unsure(absence),
            Some((_, Some(Name::Icon(icon))))
                if crate::lexicon::icon_meaning(&icon.to_lowercase()).is_none() && !self.was_found(set) =>
            {
                Trouble::Unsure(absence)
            }
            Some((_, Some(Name::Exact(name))))
                if self.it.is_none() && !self.memory.spec_names(name) && !self.was_found(set) =>
            {
                Trouble::Unsure(format!("{absence}, and the spec does not itself use that name"))
            }
            _ => Trouble::Missing(absence),
        }
    }

    /// What there is of the set's kind in the same place, whatever its name.
    fn others_like(&self, set: &Set) -> Vec<Thing> {
        let bare = match (set.head(), set) {
            (None, _) => return Vec::new(),
            (Some((kind, _)), Set::Related(_, relation @ (Relation::In | Relation::Of), scope)) => {
                Set::any(kind).related(*relation, (**scope).clone())
            }
            (Some((kind, _)), _) => Set::any(kind),
        };
        self.looking_at(self.view).members(&bare, Purpose::Pick).unwrap_or_default()
    }

    /// Says that there is no such thing, and what there is instead.
    pub(crate) fn absence(&self, set: &Set) -> String {
        use Kind::*;
        let is_telling = matches!(
            set.head(),
            Some((Row | Message | Error | Heading | Dialog | Download | Option | Button | Field, _))
        );
        let mut others: Vec<String> =
            self.others_like(set).into_iter().filter(|_| is_telling).map(|thing| self.describe(thing)).collect();
        others.dedup();
        match others.is_empty() {
            true => format!("there is no `{set}`"),
            false => format!("there is no `{set}`, only {}", listing(others)),
        }
    }
}
