//! Finds controls by kind, name and icon.

use std::collections::HashSet;

use sayso_core::step::Kind;
use sayso_core::words::{stem, tokens};

use super::by_name;
use crate::find::{Candidates, Rank, best};
use crate::lexicon::{hints, identifier_words, is_hint};
use crate::naming::{Fit, Style, Wanted, telling};
use crate::oracle::Oracle;
use crate::perceive::{List, Role, Thing, innermost};

/// How far a control is from being of a kind, if it can pass for one at all.
fn distance(kind: Kind, role: Role) -> Option<u8> {
    match (kind, role) {
        (Kind::Button, Role::Button)
        | (Kind::Link, Role::Link)
        | (Kind::Tab, Role::Tab)
        | (Kind::Option, Role::Option) => Some(0),
        (Kind::Checkbox, Role::Checkbox)
        | (Kind::Radio, Role::Radio)
        | (Kind::Field, Role::Textbox | Role::Select | Role::Picker) => Some(0),
        (Kind::Field, Role::File | Role::Checkbox | Role::Radio) => Some(0),
        (Kind::Control, Role::Button | Role::Link | Role::Tab | Role::Option | Role::Clickable) => Some(0),
        (Kind::Control, _) | (Kind::Option, Role::Radio | Role::Checkbox) => Some(1),
        (
            Kind::Button | Kind::Link | Kind::Tab | Kind::Option,
            Role::Button | Role::Link | Role::Tab | Role::Option | Role::Clickable,
        ) => Some(1),
        (Kind::Button, Role::Picker | Role::File) => Some(2),
        _ => None,
    }
}

impl Oracle<'_> {
    pub(crate) fn controls(&self, kind: Kind, wanted: Option<&Wanted>, scopes: &[Thing], narrowed: bool) -> Candidates {
        let view = self.view;
        let is_listed = |node: usize| view.node(node).tag == "option" && view.is_seen(view.node(node).parent);
        let of_kind = |node: usize| {
            let distance = distance(kind, view.role(node)).filter(|_| {
                view.is_offered(node) || kind == Kind::Option && is_listed(node) && scopes != [view.page()]
            })?;
            (wanted.is_some() || narrowed || distance <= 1)
                .then(|| (view.thing(node), Rank { fit: Fit::Exact, distance }))
        };
        let all: Candidates = scopes.iter().flat_map(|scope| scope.nodes()).filter_map(of_kind).collect();
        let Some(wanted) = wanted else { return all };
        if wanted.style == Style::Icon {
            return by_name(all, Some(wanted), |wanted, thing| self.shows_icon(wanted, thing));
        }
        let subjects: Vec<String> = view
            .main_headings()
            .into_iter()
            .flat_map(|heading| tokens(view.text(heading)))
            .map(|word| stem(&word))
            .collect();
        let may_reword = !self.memory.spec_quotes(&wanted.text);
        let mut found =
            by_name(all, Some(wanted), |wanted, thing| self.is_control_called(wanted, thing, &subjects, may_reword));
        // "The editor" is a box for long text, and no field that only has "edit" in its name.
        if kind == Kind::Field
            && wanted.style == Style::Like
            && matches!(&wanted.words[..], [word] if is_hint(word, "editor"))
            && found.iter().all(|(_, rank)| rank.fit == Fit::Loose)
        {
            let controls = scopes.iter().flat_map(|scope| view.controls(*scope));
            let editors = controls.filter(|node| view.is_editor(*node));
            found = editors.map(|node| (view.thing(node), Rank { fit: Fit::Loose, distance: 0 })).collect();
        }
        // The box that selects a record is often named after it, and does not open it.
        if kind == Kind::Control {
            found.retain(|(thing, _)| {
                view.role(thing.node) != Role::Checkbox
                    || !view.record_around(*thing).is_some_and(|(list, record)| {
                        !list.columns.is_empty() && view.text(record).contains(&view.name(thing.node))
                    })
            });
        }
        // "the company link" is the link that stands beside that label.
        if wanted.style == Style::Like && kind == Kind::Link {
            let values: Vec<String> = scopes
                .iter()
                .flat_map(|scope| view.pairs(*scope, &wanted.words))
                .filter(|pair| !pair.is_doubtful)
                .map(|pair| pair.value)
                .collect();
            let links = scopes
                .iter()
                .flat_map(|scope| view.controls(*scope))
                .filter(|node| view.role(*node) == Role::Link && values.contains(&view.name(*node)));
            found.extend(links.map(|node| (view.thing(node), Rank { fit: Fit::Short, distance: 0 })));
        }
        // Plain text may take clicks in a way that nothing reveals; a heading or a label does not.
        if kind == Kind::Control && found.iter().all(|(_, rank)| rank.fit >= Fit::Reworded) {
            let is_idle = |thing: &Thing| {
                view.lineage(thing.node).any(|outer| {
                    view.is_a(outer, &["h1", "h2", "h3", "h4", "h5", "h6", "p", "legend", "label"], &["heading"])
                        || !matches!(view.role(outer), Role::Plain | Role::Clickable)
                })
            };
            let texts = self
                .texts(Some(wanted), scopes)
                .into_iter()
                .filter(|(thing, rank)| rank.fit == Fit::Exact && !is_idle(thing));
            found.extend(texts.map(|(thing, _)| (thing, Rank { fit: Fit::Short, distance: 9 })));
        }

        if kind == Kind::Field && found.is_empty() {
            let labels = self.texts(Some(wanted), scopes).into_iter().filter(|(_, rank)| rank.fit == Fit::Exact);
            let only_editor = |(section, rank): (Thing, Rank)| {
                let editors: Vec<usize> = view.controls(section).filter(|node| view.is_editor(*node)).collect();
                matches!((&editors[..], rank.distance), ([_], 0)).then(|| view.thing(editors[0]))
            };
            let has_textbox =
                scopes.iter().any(|scope| view.controls(*scope).any(|node| view.role(node) == Role::Textbox));
            let sections = if has_textbox { self.sections(Some(wanted), scopes) } else { Candidates::new() };
            let editors = sections.into_iter().filter_map(only_editor);
            found.extend(
                labels
                    .filter_map(|(label, _)| view.box_after(label))
                    .chain(editors)
                    .map(|thing| (thing, Rank { fit: Fit::Short, distance: 9 })),
            );
        }
        // A tab belongs to the content, though the site's own menu may have an entry of the same name.
        if kind == Kind::Tab {
            found.iter_mut().for_each(|(thing, rank)| {
                rank.distance += u8::from(
                    view.furniture_around(*thing).is_some_and(|(kind, _)| kind != Kind::Navigation)
                        || view.region(Kind::Header).iter().any(|header| header.holds(*thing)),
                )
            });
        }
        // What is only described is more likely a fixture of the page than part of a passing message.
        if wanted.style == Style::Like {
            for (thing, rank) in &mut found {
                rank.distance += u8::from(view.messages().iter().any(|message| message.holds(*thing)));
            }
        }
        // Of names that only have the words, the one with the fewest others is closest.
        if found.iter().all(|(_, rank)| rank.fit == Fit::Loose) {
            let length = |thing: Thing| {
                view.names(thing.node)
                    .iter()
                    .filter(|name| wanted.resembles(name))
                    .map(|name| telling(name).len())
                    .min()
            };
            let shortest = found.iter().filter_map(|(thing, _)| length(*thing)).min();
            found.retain(|(thing, _)| {
                length(*thing).is_none_or(|length| Some(length) == shortest) || narrowed || self.is_data(*thing)
            });
        }
        let inner: HashSet<Thing> = innermost(best(&found)).into_iter().collect();
        let rank = found.iter().map(|(_, rank)| *rank).min();
        found.retain(|(thing, own)| Some(*own) != rank || inner.contains(thing));
        found
    }

    fn is_control_called(&self, wanted: &Wanted, thing: Thing, subjects: &[String], may_reword: bool) -> Option<Fit> {
        let view = self.view;
        let role = view.role(thing.node);
        let mut names = view.names(thing.node);
        names.extend(self.memory.tooltips.get(&view.node(thing.node).handle).cloned());
        // A count beside a name does not make it a worse match: "Inbox 3" and "Inbox" are rivals.
        names.extend(view.uncounted_names(thing).into_iter().filter(|_| !role.is_field()));
        let fit = wanted
            .fit(&names, || if role.is_field() { view.spare_field_names(thing.node) } else { view.short_names(thing) });
        if fit.is_some_and(|fit| fit < Fit::Equivalent) {
            return fit;
        }
        names.extend(role.is_field().then(|| view.spare_field_names(thing.node)).into_iter().flatten());
        // An option or a record's title is data, and data has no synonyms.
        let is_stand_in = || {
            !self.is_data(thing)
                && view.modal().is_none_or(|modal| modal.holds(thing))
                && !self.stood_beside(wanted, thing)
        };
        let own_subjects = if role == Role::Button { subjects } else { &[] };
        let is_pictured = || names.is_empty() && !role.is_field() && wanted.is_pictured_by(&view.icon_words(thing));
        // "the basket" is where "View basket" leads.
        let leads_there = |name: &String| {
            wanted.style == Style::Like
                && name.split_once(' ').is_some_and(|(verb, rest)| {
                    hints("way").contains(&verb.to_lowercase().as_str()) && wanted.is_equivalent(rest, &[])
                })
        };
        if names.iter().any(|name| wanted.is_equivalent(name, own_subjects)) && is_stand_in()
            || is_pictured()
            || names.iter().any(leads_there)
        {
            Some(Fit::Equivalent)
        } else if may_reword && names.iter().any(|name| wanted.is_reworded(name, subjects)) && is_stand_in() {
            Some(Fit::Reworded)
        } else {
            fit
        }
    }

    /// Whether a control is named after a piece of the app's data, and not after what it does.
    pub(crate) fn is_data(&self, thing: Thing) -> bool {
        let (view, role) = (self.view, self.view.role(thing.node));
        let is_title = |(list, record): (&List, Thing)| {
            !view.is_menu_bar(list)
                && view.furniture_around(record).is_none()
                && view.title_of(record) == view.name(thing.node)
        };
        view.is_a(thing.node, &["option"], &["option"])
            || role != Role::Button && !role.is_field() && view.record_around(thing).is_some_and(is_title)
    }

    /// Whether this control was ever on a page together with the wanted one, and so is not it.
    pub(crate) fn stood_beside(&self, wanted: &Wanted, thing: Thing) -> bool {
        let (other, is_field) = (self.view.name(thing.node), self.view.role(thing.node).is_field());
        self.memory.history.iter().map(AsRef::as_ref).chain([self.view]).any(|view| {
            let names: Vec<String> = view
                .controls(view.page())
                .filter(|node| view.role(*node).is_field() == is_field)
                .map(|node| view.name(node))
                .collect();
            names.contains(&other) && names.iter().any(|name| wanted.is(name))
        })
    }

    fn shows_icon(&self, wanted: &Wanted, thing: Thing) -> Option<Fit> {
        let view = self.view;
        let is_bare = view.text(thing).chars().filter(|letter| letter.is_alphanumeric()).count() <= 1;
        let pictures = view.icon_words(thing);
        if pictures.iter().any(|word| wanted.words.first() == Some(word)) && wanted.is_pictured_by(&pictures) {
            Some(if is_bare { Fit::Exact } else { Fit::Short })
        } else {
            let by_name = || is_bare && wanted.is_pictured_by(&identifier_words(&view.names(thing.node).join(" ")));
            (wanted.is_pictured_by(&pictures) || by_name()).then_some(Fit::Equivalent)
        }
    }
}
