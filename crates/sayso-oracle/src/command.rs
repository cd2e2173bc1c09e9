//! Finds the controls for actions that are named by what they achieve: a command, a choice, a sort order.

use sayso_core::step::{Kind, Name, Relation, Set};
use sayso_core::words::tokens;

use crate::find::{Candidates, Purpose, best};
use crate::lexicon::hints;
use crate::naming::{Fit, Style, Wanted, covers, telling};
use crate::oracle::{Oracle, Trouble, excerpt};
use crate::perceive::{Role, Thing};
use crate::target::Target;

/// Where something that is to be chosen is on offer.
pub enum Offer {
    Click(Target),
    /// An option of a native drop-down.
    Select {
        field: Target,
        option: Target,
    },
}

impl Oracle<'_> {
    fn only(&self, things: &[Thing], set: &Set) -> Option<Result<Target, Trouble>> {
        (!things.is_empty()).then(|| self.among(things, set))
    }

    /// The control for "add to basket" or "delete": by all the words, then by the verb, then by its picture.
    /// One that is in some other record than the subject is never taken.
    pub fn command(&self, command: &str, subject: Option<&Set>, has_opened_menu: bool) -> Result<Target, Trouble> {
        let view = self.view;
        let mut scopes = match subject {
            Some(subject) => {
                vec![self.the_one(&self.some_members(subject)?).map_err(|rivals| self.ambiguous(subject, &rivals))?]
            }
            None => vec![view.modal().unwrap_or(view.page())],
        };
        let in_record = scopes.iter().any(|scope| self.is_record(*scope));
        scopes.extend(view.region(Kind::Menu).iter().filter(|_| has_opened_menu || subject.is_none()));
        let is_anothers = |thing: Thing| {
            !in_record
                && view.record_around(thing).is_some_and(|(list, record)| {
                    let is_data = !view.is_page_part(list)
                        && !view.is_menu_bar(list)
                        && view.text(record).len() > view.text(thing).len()
                        && view.controls(record).all(|node| !view.role(node).is_field())
                        && view.controls(record).count() < view.pieces(record).count();
                    is_data
                        || list.records.iter().any(|other| {
                            *other != record
                                && view.controls(*other).any(|node| view.name(node) == view.name(thing.node))
                        })
                })
        };
        let verb = command.split(' ').next().unwrap_or(command);
        // "Remove account" is not the way to remove a file.
        let headings = view.main_headings().into_iter().map(|heading| view.text(heading));
        let own =
            telling(&headings.chain([command]).chain(hints("plain").iter().copied()).collect::<Vec<_>>().join(" "));
        let has_no_other_object = |thing: Thing| {
            in_record
                || view.names(thing.node).iter().any(|name| covers(&own, telling(name).get(1..).unwrap_or_default()))
        };
        let wordings = [
            (command, Style::Exact),
            (command, Style::Like),
            (verb, Style::Exact),
            (verb, Style::Like),
            (verb, Style::Icon),
        ];
        let set = Set::Kind(Kind::Control, Some(Name::Like(command.to_owned())));
        // The button of the form that has just been filled in comes before whatever else has the name.
        let filled =
            self.memory.filled.and_then(|field| self.thing_of(field)).map(|field| view.form_around(field.node));
        let form: Vec<Thing> = filled.into_iter().filter(|form| subject.is_none() && scopes[0].holds(*form)).collect();
        let in_form = wordings[..2].iter().map(|wording| (wording, &form, true));
        for (&(name, style), scopes, is_form) in in_form.chain(wordings.iter().map(|wording| (wording, &scopes, false)))
        {
            let mut found =
                self.of_kind(Kind::Control, Some(&Wanted::new(name, style)), scopes, Purpose::Pick, false)?;
            found.retain(|(thing, rank)| {
                !is_form
                    || view.role(thing.node) == Role::Button
                        && rank.fit != Fit::Reworded
                        && !view.text(*thing).is_empty()
            });
            let starts_with_verb = |thing: Thing| {
                view.names(thing.node)
                    .iter()
                    .any(|name| covers(&telling(name).into_iter().take(1).collect::<Vec<_>>(), &telling(verb)))
            };
            found.retain(|(thing, rank)| {
                view.role(thing.node) != Role::Plain
                    && !is_anothers(*thing)
                    && (rank.fit != Fit::Loose || starts_with_verb(*thing) && has_no_other_object(*thing))
            });
            // A button in the content is likelier than a link in the furniture that has the same name.
            for preferred in [&|thing: Thing| view.furniture_around(thing).is_none(), &|thing: Thing| {
                view.role(thing.node) == Role::Button
            }] as [&dyn Fn(Thing) -> bool; 2]
            {
                let fit = found.iter().map(|(_, rank)| rank.fit).min();
                if found.iter().any(|(thing, rank)| Some(rank.fit) == fit && preferred(*thing)) {
                    found.retain(|(thing, _)| preferred(*thing));
                }
            }
            if let Some(target) = self.only(&best(&found), &set) {
                let target = target?;
                let is_guess = found.iter().all(|(_, rank)| rank.fit >= Fit::Reworded) || name != command;
                return Ok(Target { is_guess: is_guess || target.is_guess, ..target });
            }
        }
        Err(Trouble::Unsure(format!(
            "no control was recognized as the one to {command}{}",
            subject.map(|subject| format!(" `{subject}`")).unwrap_or_default()
        )))
    }

    /// The one control in a record that opens a menu of further commands.
    pub fn menu_of(&self, subject: &Set) -> Option<Target> {
        let (view, record) = (self.view, self.the_one(&self.some_members(subject).ok()?).ok()?);
        let more = Wanted::new("more", Style::Icon);
        let opens = |node: &usize| {
            !view.role(*node).is_field()
                && (self.opens_menu(*node) || more.is_pictured_by(&view.icon_words(view.thing(*node))))
        };
        let openers: Vec<Thing> = view.controls(record).filter(opens).map(|node| view.thing(node)).collect();
        self.the_one(&openers).ok().filter(|_| self.is_record(record)).map(|thing| self.target_of(thing))
    }

    /// The control that opens a menu, which a spec may know only by its picture: "the plus menu".
    pub fn opener_of(&self, menu: &Name) -> Result<Target, Trouble> {
        self.target(&Set::Kind(Kind::Control, Some(menu.clone()))).or_else(|trouble| {
            let Name::Like(picture) = menu else { return Err(trouble) };
            let mut openers =
                self.members(&Set::Kind(Kind::Control, Some(Name::Icon(picture.clone()))), Purpose::Pick)?;
            openers.retain(|thing| self.opens_menu(thing.node));
            let opener = self.the_one(&openers).map_err(|_| trouble)?;
            Ok(Target { is_guess: true, ..self.target_of(opener) })
        })
    }

    fn opens_menu(&self, node: usize) -> bool {
        self.view.node(node).has("aria-haspopup") || self.view.hints_at(node, "dropdown")
    }

    /// The button that answers the question in view: a dialog's, or that of a page which asks about the latest command.
    pub fn answer_to(&self, accept: bool, latest: &str) -> Result<Target, Trouble> {
        let view = self.view;
        if view.has_dialog() {
            return self.dialog_answer(accept);
        }
        let verb = tokens(latest).into_iter().next();
        let answers = |node: &usize| {
            let first = tokens(&view.name(*node)).into_iter().next().unwrap_or_default();
            hints(if accept { "accept" } else { "dismiss" }).contains(&first.as_str())
                && view.role(*node) != Role::Textbox
                || accept && view.role(*node) == Role::Button && Some(&first) == verb.as_ref()
        };
        let is_new_page = self.memory.history.iter().rev().take(2).any(|before| !before.is_same_page(view));
        let found: Vec<Thing> = view
            .controls(self.body())
            .filter(answers)
            .map(|node| view.thing(node))
            .filter(|thing| !accept || is_new_page || view.name(thing.node) != latest)
            .collect();
        self.only(&found, &Set::any(Kind::Button)).unwrap_or(Err(Trouble::Unsure("nothing is being asked".into())))
    }

    /// Something to choose, wherever the scope offers it. An open menu comes first.
    pub fn offer(&self, choice: &str, scope: &Set) -> Result<Offer, Trouble> {
        let view = self.view;
        let (wanted, set) = (Wanted::new(choice, Style::Exact), Set::named(Kind::Control, choice));
        let scopes = self.some_members(scope)?;
        let named = |kind: Kind, scopes: &[Thing]| {
            let mut found: Candidates =
                self.of_kind(kind, Some(&wanted), scopes, Purpose::Pick, false).unwrap_or_default();
            found.retain(|(thing, rank)| {
                rank.fit < Fit::Reworded
                    && !matches!(view.role(thing.node), Role::Textbox | Role::Select | Role::Plain)
                    && view.node(thing.node).tag != "option"
            });
            best(&found)
        };
        let in_row = || {
            let rows = best(&self.of_kind(Kind::Row, Some(&wanted), &scopes, Purpose::Pick, false).unwrap_or_default());
            let controls = |roles: &[Role]| {
                rows.iter()
                    .flat_map(|row| view.controls(*row))
                    .filter(|node| roles.contains(&view.role(*node)))
                    .map(|node| view.thing(node))
                    .collect::<Vec<_>>()
            };
            let selects = |thing: &Thing| {
                tokens(&view.name(thing.node)).first().is_some_and(|word| hints("select").contains(&word.as_str()))
            };
            [
                controls(&[Role::Radio, Role::Checkbox]),
                controls(&[Role::Button, Role::Link]).into_iter().filter(selects).collect(),
            ]
            .into_iter()
            .find(|found| !found.is_empty())
            .unwrap_or_default()
        };
        let found = [named(Kind::Control, view.region(Kind::Menu)), named(Kind::Control, &scopes)]
            .into_iter()
            .find(|found| !found.is_empty())
            .unwrap_or_else(in_row);
        if let Some(target) = self.only(&found, &set) {
            return target.map(Offer::Click);
        }
        let selects = scopes
            .iter()
            .flat_map(|scope| view.controls(*scope))
            .filter(|node| view.role(*node) == Role::Select)
            .map(|node| self.target_of(view.thing(node)));
        let mut offering: Vec<(Target, Target)> =
            selects.filter_map(|field| Some((self.option(field.handle, choice).ok()?, field))).collect();
        match (offering.pop(), offering.is_empty()) {
            (Some((option, field)), true) => Ok(Offer::Select { field, option }),
            (Some(_), false) => Err(Trouble::Unsure(format!("several drop-downs offer {}", excerpt(choice)))),
            // It may be in a drop-down that is closed.
            (None, _) => self
                .click_target(&if *scope == Set::any(Kind::Page) {
                    set
                } else {
                    set.related(Relation::In, scope.clone())
                })
                .map(Offer::Click)
                .map_err(|trouble| Trouble::Unsure(trouble.message().to_owned())),
        }
    }

    /// The link or tab that has the name of a part which is not on the page. A record's own link is no way to a place.
    pub fn way_to(&self, scope: &Set) -> Option<Target> {
        let (Set::Kind(Kind::Part, Some(Name::Exact(name)))
        | Set::Kind(Kind::Section | Kind::List, Some(Name::Like(name)))) = scope
        else {
            return None;
        };
        let here = self.members(scope, Purpose::Pick).ok()?;
        // An entry of a menu has the name, and nothing else in it.
        let is_missing = here.iter().all(|part| {
            self.view.controls(*part).count() <= 1
                && !self.view.controls(*part).any(|node| self.view.role(node).is_field())
        }) || scope.head()?.0 == Kind::List
            && !self.resembles_page(&Wanted::new(name, Style::Like))
            && self
                .view
                .headings()
                .iter()
                .all(|(heading, _)| !covers(&telling(self.view.text(*heading)), &telling(name)));
        let way = self.target(&Set::named(Kind::Link, name)).ok().filter(|way| is_missing && !way.is_guess)?;
        self.thing_of(way.handle)
            .filter(|thing| matches!(self.view.role(thing.node), Role::Link | Role::Tab | Role::Option))
            .map(|_| way)
    }

    /// The heading of the column that has this name.
    pub fn column_heading(&self, key: &str) -> Option<Target> {
        let (view, wanted) = (self.view, Wanted::new(key, Style::Exact));
        let columns: Vec<Thing> = view
            .column_headings()
            .filter(|column| {
                wanted.fit(&view.names(column.node), || view.short_names(*column)).is_some()
                    || wanted.is(view.text(*column))
            })
            .collect();
        let [column] = columns[..] else { return None };
        let control = view.controls(column).find(|node| wanted.is(view.text(view.thing(*node))));
        Some(self.target_of(control.map_or(column, |node| view.thing(node))))
    }

    /// The options of a drop-down that have all these words.
    pub fn options_like(&self, field: sayso_core::snapshot::Handle, words: &str) -> Vec<String> {
        let holders = self.thing_of(field).map(|field| self.option_holders(field)).unwrap_or_default();
        let options = best(&self.of_kind(Kind::Option, None, &holders, Purpose::Pick, false).unwrap_or_default());
        let wanted = tokens(words);
        let has_in_order = |name: &String| {
            let mut own = tokens(name).into_iter();
            wanted.iter().all(|word| own.any(|other| other == *word))
        };
        options.iter().map(|option| self.view.name(option.node)).filter(has_in_order).collect()
    }
}
