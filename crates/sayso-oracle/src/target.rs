//! Picks the one thing that an action is for. A [`Target`] is all that the runner needs to know about it.

use sayso_core::snapshot::{Handle, flag};
use sayso_core::step::{Kind, Name, Relation, Set, State};

use crate::find::{Candidates, Purpose, best};
use crate::naming::{Fit, Style, Wanted};
use crate::oracle::{Oracle, Trouble, excerpt, listing};
use crate::perceive::{Role, Thing, innermost};

/// How a target is worked.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Widget {
    Textbox,
    /// A native drop-down.
    Select,
    /// A drop-down of the page's own making.
    Picker,
    /// A check box, radio button or switch, and whether it is on.
    Toggle(bool),
    /// A button of the browser's dialog, and whether it accepts.
    DialogButton(bool),
    Other,
}

#[derive(Clone, Debug)]
pub struct Target {
    pub handle: Handle,
    /// As a step would name it.
    pub description: String,
    pub name: String,
    pub widget: Widget,
    /// The state, `disabled` or `read-only`, that keeps it from being used.
    pub barred: Option<State>,
    pub is_password: bool,
    /// It matched only loosely.
    pub is_guess: bool,
    /// Where it leads, if it is a link.
    pub address: Option<String>,
    /// The origin of the document that it is in.
    pub origin: String,
}

impl Oracle<'_> {
    pub fn target(&self, set: &Set) -> Result<Target, Trouble> {
        let candidates = self.candidates(set, &[self.view.page()], Purpose::Pick, false);
        let members = match self.some_members_among(&candidates, set) {
            Ok(members) => members,
            Err(trouble) => {
                let guess = self.second_try(set).or_else(|| self.link_under_label(set)).ok_or(trouble)?;
                return Ok(Target { is_guess: true, ..self.target_of(guess) });
            }
        };
        let candidates = candidates?;
        let target = self.among(&members, set)?;
        Ok(Target {
            is_guess: target.is_guess || candidates.iter().all(|(_, rank)| rank.fit >= Fit::Reworded),
            ..target
        })
    }

    /// The one of a set's members that is meant.
    pub(crate) fn among(&self, members: &[Thing], set: &Set) -> Result<Target, Trouble> {
        self.the_one(members).map(|thing| self.target_of(thing)).or_else(|rivals| {
            let local = self.the_local_link(&rivals).ok_or_else(|| self.ambiguous(set, &rivals))?;
            Ok(Target { is_guess: true, ..self.target_of(local) })
        })
    }

    /// The same, but a row or cell that takes no clicks passes them on to the link that is its title.
    pub fn click_target(&self, set: &Set) -> Result<Target, Trouble> {
        let target = self.target(set)?;
        let link = self.thing_of(target.handle).and_then(|thing| match set.head() {
            Some((Kind::Row | Kind::Cell, _)) => self.link_for(thing),
            // Of a name that is written as several links, such as "ida / notes", the last leads to the whole.
            Some((Kind::Control, _)) if self.view.role(thing.node) == Role::Plain => self
                .view
                .controls(thing)
                .filter(|node| self.view.role(*node) == Role::Link)
                .last()
                .map(|node| self.view.thing(node)),
            _ => None,
        });
        // A described cell that is no link may be the wrong one, and a click on it does nothing.
        let is_inert = link.is_none() && matches!(set.head(), Some((Kind::Cell, Some(Name::Like(_)))));
        let target = Target { is_guess: target.is_guess || is_inert, ..target };
        Ok(link.map_or(target.clone(), |link| Target { is_guess: target.is_guess, ..self.target_of(link) }))
    }

    /// Text as a field takes it. A date input takes a date in one form only.
    pub fn as_taken(&self, field: &Target, text: &str) -> Option<String> {
        let is_date = self.view.node(self.thing_of(field.handle)?.node).attribute("type") == "date";
        crate::amount::whole(text, self.lang())
            .filter(|date| is_date && date.unit == sayso_core::step::Unit::Date)
            .map(|date| date.to_string())
    }

    /// Leaves out what a person could not use while a rival can be used, and counts twins as one.
    pub(crate) fn the_one(&self, members: &[Thing]) -> Result<Thing, Vec<Thing>> {
        let view = self.view;
        let mut rivals = innermost(members.to_vec());
        let modal = view.modal();
        let is_in_front = |thing: &Thing| {
            modal.is_some_and(|modal| modal.holds(*thing))
                || view.region(Kind::Menu).iter().any(|menu| menu.holds(*thing))
        };
        let is_uncovered = |thing: &Thing| {
            !view.node(thing.node).is(flag::COVERED)
                || !view
                    .lineage(thing.node)
                    .any(|outer| view.node(outer).attribute("aria-hidden") == "true" || view.node(outer).has("inert"))
        };
        // Of a picture and a title that link a record under one name, the title is the one that is read.
        let is_title = |thing: &Thing| {
            let record = |thing: &Thing| view.record_around(*thing).map(|(_, record)| record);
            let is_picture_beside = |other: &Thing| {
                view.role(other.node) == Role::Link && view.text(*other).is_empty() && record(other) == record(thing)
            };
            record(thing).is_some() && members.iter().all(|other| other == thing || is_picture_beside(other))
        };
        // Of several forms' buttons, the one meant is that of the form which has just been filled in.
        let form = self.memory.filled.and_then(|field| self.thing_of(field)).map(|field| view.form_around(field.node));
        let sends_it = |thing: &Thing| {
            view.role(thing.node) == Role::Button
                && form.is_some_and(|form| view.node(form.node).tag == "form" && form.holds(*thing))
        };
        for preferred in [&is_in_front as &dyn Fn(&Thing) -> bool, &is_uncovered, &is_title, &sends_it] {
            if rivals.iter().any(preferred) {
                rivals.retain(preferred);
            }
        }
        let destination = |thing: &Thing| {
            let node = view.node(thing.node);
            let address = Some(node.attribute("href")).filter(|address| {
                address.starts_with("http") && !address.ends_with('#') && *address != view.snapshot().url
            });
            let submits = view.role(thing.node) == Role::Button
                && node.attribute("type") == "submit"
                && view.record_around(*thing).is_none();
            address.map(str::to_owned).or(submits.then(|| {
                format!("{} {} {}", view.form_around(thing.node).node, node.attribute("name"), view.name(thing.node))
            }))
        };
        match &rivals[..] {
            [one] => Ok(*one),
            [first, rest @ ..]
                if destination(first).is_some()
                    && rest.iter().all(|other| destination(other) == destination(first)) =>
            {
                Ok(*first)
            }
            _ => Err(rivals),
        }
    }

    pub(crate) fn target_of(&self, thing: Thing) -> Target {
        let (view, node) = (self.view, self.view.node(thing.node));
        let control = view
            .lineage(thing.node)
            .find(|outer| view.role(*outer) != Role::Plain)
            .map_or(thing, |outer| view.thing(outer));
        let widget = match view.role(thing.node) {
            Role::Button if node.handle.document == 0 => Widget::DialogButton(node.attribute("aria-label") == "OK"),
            Role::Textbox => Widget::Textbox,
            Role::Select => Widget::Select,
            Role::Picker => Widget::Picker,
            _ => view.state(thing, State::Checked).map_or(Widget::Other, Widget::Toggle),
        };
        let is_barred = |state: &State| {
            view.state(control, *state) == Some(true) && (*state == State::Disabled || widget == Widget::Textbox)
        };
        Target {
            handle: node.handle,
            description: self.describe(thing),
            name: view.name(thing.node),
            widget,
            barred: [State::Disabled, State::ReadOnly].into_iter().find(is_barred),
            is_password: node.attribute("type") == "password",
            is_guess: false,
            address: view.node(control.node).attributes.get("href").cloned(),
            origin: view.snapshot().origins.get(&node.handle.document).cloned().unwrap_or_default(),
        }
    }

    pub fn thing_of(&self, handle: Handle) -> Option<Thing> {
        self.view.page().nodes().find(|node| self.view.node(*node).handle == handle).map(|node| self.view.thing(node))
    }

    /// The drop-down that a set names. It may be only a button that opens a menu, and a
    /// group of radio buttons goes by its caption.
    pub fn dropdown(&self, set: &Set) -> Result<Target, Trouble> {
        let trouble = match self.some_members(set) {
            Ok(_) => return self.target(set),
            Err(trouble) => trouble,
        };
        let Some((Kind::Field, Some(name))) =
            set.head().filter(|_| self.members(set, Purpose::Pick).is_ok_and(|members| members.is_empty()))
        else {
            return Err(trouble);
        };
        let within = |kind: Kind| match set {
            Set::Related(_, relation, scope) => {
                Set::Kind(kind, Some(name.clone())).related(*relation, (**scope).clone())
            }
            _ => Set::Kind(kind, Some(name.clone())),
        };
        let view = self.view;
        let all = |kind: Kind| self.members(&within(kind), Purpose::Pick).unwrap_or_default();
        let has_radios = |group: &Thing| view.controls(*group).any(|node| view.role(node) == Role::Radio);
        let openers: Vec<Thing> = all(Kind::Button)
            .into_iter()
            .filter(|thing| {
                view.role(thing.node) != Role::Link
                    && !view.lineage(thing.node).any(|outer| view.is_a(outer, &["th"], &["columnheader"]))
            })
            .collect();
        let groups: Vec<Thing> = all(Kind::Section).into_iter().filter(has_radios).collect();
        match [groups, openers].into_iter().find(|found| !found.is_empty()) {
            Some(found) => {
                self.the_one(&found).map(|thing| self.target_of(thing)).map_err(|rivals| self.ambiguous(set, &rivals))
            }
            None => self.target(set),
        }
    }

    /// The option of a drop-down that has been opened, or of a native one or a group of radio buttons.
    pub fn option(&self, field: Handle, choice: &str) -> Result<Target, Trouble> {
        let (view, wanted) = (self.view, Wanted::new(choice, Style::Exact));
        let field = self.thing_of(field);
        let mut holders = field.map(|field| self.option_holders(field)).unwrap_or_default();
        if let Some(field) = field.filter(|field| holders.is_empty() && view.role(field.node) == Role::Plain) {
            let group = view.section_under(field);
            holders.extend(view.controls(group).any(|node| view.role(node) == Role::Radio).then_some(group));
        }
        if holders.is_empty() {
            holders = view.region(Kind::Menu).to_vec();
        }
        let mut found: Candidates = self.of_kind(Kind::Option, Some(&wanted), &holders, Purpose::Pick, false)?;
        if found.is_empty() {
            found = self.of_kind(Kind::Control, Some(&wanted), &holders, Purpose::Pick, false)?;
        }
        found.retain(|(thing, rank)| {
            rank.fit < Fit::Equivalent && !matches!(view.role(thing.node), Role::Textbox | Role::Picker | Role::Select)
        });
        let set = Set::named(Kind::Option, choice);
        if !found.is_empty() {
            return self
                .the_one(&best(&found))
                .map(|thing| self.target_of(thing))
                .map_err(|rivals| self.ambiguous(&set, &rivals));
        }
        let options = best(&self.of_kind(Kind::Option, None, &holders, Purpose::Pick, false)?);
        Err(match options.is_empty() {
            true => {
                Trouble::Unsure(format!("no list of options was recognized, so {} cannot be chosen", excerpt(choice)))
            }
            false => Trouble::Missing(format!(
                "there is no `{set}`, only {}",
                listing(options.into_iter().map(|option| excerpt(&view.name(option.node))))
            )),
        })
    }

    /// The text box that has the focus, such as the one in which an open drop-down is searched.
    pub fn focused_textbox(&self) -> Option<Target> {
        let view = self.view;
        let focused = view
            .controls(view.page())
            .filter(|node| view.role(*node) == Role::Textbox && view.node(*node).is(flag::FOCUSED));
        focused.last().map(|node| self.target_of(view.thing(node)))
    }

    /// Whether a menu is still open at this field, as one that takes several choices stays.
    pub fn is_open(&self, field: Handle) -> bool {
        let is_floating =
            |holder: &Thing| self.view.region(Kind::Menu).iter().any(|menu| menu.holds(*holder) || holder.holds(*menu));
        self.thing_of(field).is_some_and(|field| self.option_holders(field).iter().any(is_floating))
    }

    /// The file input that a set names. It is often hidden behind a button, and has no name of its own.
    pub fn file_input(&self, set: &Set) -> Result<Target, Trouble> {
        let view = self.view;
        let inputs: Vec<usize> = view.page().nodes().filter(|node| view.role(*node) == Role::File).collect();
        match (&inputs[..], set) {
            ([only], Set::Kind(Kind::Field, None)) => Ok(self.target_of(view.thing(*only))),
            (_, Set::Kind(Kind::Field, name @ Some(_))) => self
                .target(set)
                .or_else(|trouble| self.target(&Set::Kind(Kind::Control, name.clone())).map_err(|_| trouble)),
            _ => self.target(set),
        }
    }

    /// Where to point the mouse so that a missing control may show itself: at its record, or at the nearest thing in
    /// sight around a hidden control of its name.
    pub fn hover_hints(&self, set: &Set) -> Vec<Target> {
        let view = self.view;
        let scope = match set {
            Set::Related(_, Relation::In | Relation::Near, scope) => {
                self.some_members(scope).ok().and_then(|members| self.the_one(&members).ok())
            }
            _ => None,
        };
        let record = scope.and_then(|scope| view.record_around(scope)).map(|(_, record)| record);
        let wanted = set.head().and_then(|(_, name)| self.wanted(name?).ok());
        let is_hidden_match = |node: &usize| {
            view.role(*node) != Role::Plain
                && !view.is_seen(*node)
                && view.node(*node).tag != "option"
                && wanted.as_ref().is_some_and(|wanted| view.names(*node).iter().any(|name| wanted.is(name)))
        };
        let around = |node: usize| {
            view.lineage(node)
                .map(|outer| view.thing(outer))
                .find(|outer| view.pieces(*outer).next().is_some())
                .filter(|outer| view.rect(*outer).height <= 300.0)
        };
        let hidden = scope.unwrap_or(view.page()).nodes().filter(is_hidden_match).filter_map(around).take(2);
        record.into_iter().chain(hidden).map(|thing| self.target_of(thing)).collect()
    }

    /// The controls with no name whose tooltip has not been asked for, when a set looks for a control by name.
    pub fn nameless_controls(&self, set: &Set) -> Vec<Target> {
        let view = self.view;
        let Some((kind, Some(Name::Exact(_) | Name::Like(_)))) =
            set.head().filter(|(kind, _)| matches!(kind, Kind::Button | Kind::Link | Kind::Control))
        else {
            return Vec::new();
        };
        let all = match set {
            Set::Related(_, Relation::In, scope) => Set::any(kind).related(Relation::In, (**scope).clone()),
            _ => Set::any(kind),
        };
        let candidates = self
            .candidates(&all, &[view.page()], Purpose::Pick, true)
            .unwrap_or_default()
            .into_iter()
            .map(|(thing, _)| thing);
        let is_nameless = |thing: &Thing| {
            view.names(thing.node).is_empty()
                && !view.role(thing.node).is_field()
                && !self.memory.tooltips.contains_key(&view.node(thing.node).handle)
        };
        candidates.filter(is_nameless).map(|thing| self.target_of(thing)).collect()
    }

    /// The words that have come up since `before`, as a tooltip does.
    pub fn new_words(&self, before: &crate::View) -> String {
        let news = self.view.news_since(before);
        self.view.tooltips().first().or(news.first()).map_or("", |tip| self.view.text(*tip)).to_owned()
    }
}
