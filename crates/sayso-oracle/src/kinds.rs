//! What each [`Kind`] finds on a page, with or without a name.

use sayso_core::snapshot::flag;
use sayso_core::step::Kind;
use sayso_core::words::{find_phrase, stem, tokens};

use crate::check::Truth;
use crate::find::{Candidates, Purpose, Rank, best};
use crate::lexicon::identifier_words;
use crate::naming::{Fit, Style, Wanted, is_near};
use crate::oracle::{Oracle, Trouble, listing};
use crate::paraphrase::mentions;
use crate::perceive::{List, Role, Thing, innermost, outermost, tag};

fn ranked(things: impl IntoIterator<Item = Thing>, distance: u8) -> Candidates {
    things.into_iter().map(|thing| (thing, Rank { fit: Fit::Exact, distance })).collect()
}

/// Keeps the candidates that `fit` accepts, or all of them when no name is wanted.
fn by_name(candidates: Candidates, wanted: Option<&Wanted>, fit: impl Fn(&Wanted, Thing) -> Option<Fit>) -> Candidates {
    let Some(wanted) = wanted else { return candidates };
    candidates
        .into_iter()
        .filter_map(|(thing, rank)| Some((thing, Rank { fit: fit(wanted, thing)?, ..rank })))
        .collect()
}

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
    pub(crate) fn of_kind(
        &self,
        kind: Kind,
        wanted: Option<&Wanted>,
        scopes: &[Thing],
        purpose: Purpose,
        narrowed: bool,
    ) -> Result<Candidates, Trouble> {
        let view = self.view;
        let inside = |things: Vec<Thing>| {
            things.into_iter().filter(|thing| scopes.iter().any(|scope| scope.holds(*thing))).collect::<Vec<_>>()
        };
        let elements = |test: &dyn Fn(usize) -> bool| inside(view.elements(view.page(), test));
        let tagged = |tag: &str| elements(&|node| view.node(node).tag == tag);
        let named = |things: Vec<Thing>| {
            by_name(ranked(things, 0), wanted, |wanted, thing| {
                wanted.fit(&view.names(thing.node), || view.short_names(thing))
            })
        };
        let worded =
            |things: Candidates| by_name(things, wanted, |wanted, thing| self.has_words(wanted, view.text(thing)));
        let titled =
            |things: Vec<Thing>| by_name(ranked(things, 0), wanted, |wanted, thing| self.is_titled(wanted, thing));
        Ok(match kind {
            Kind::Page => by_name(ranked([view.page()], 0), wanted, |wanted, _| self.is_page_called(wanted)),
            Kind::Control
            | Kind::Button
            | Kind::Link
            | Kind::Tab
            | Kind::Option
            | Kind::Field
            | Kind::Checkbox
            | Kind::Radio => self.controls(kind, wanted, scopes, narrowed && purpose != Purpose::Survey),
            Kind::Text => self.texts(wanted, scopes),
            Kind::Heading => {
                let headings: Vec<_> = view
                    .headings()
                    .into_iter()
                    .filter(|(heading, _)| scopes.iter().any(|scope| scope.holds(*heading)))
                    .collect();
                let all = wanted.is_some() || narrowed || purpose == Purpose::Survey;
                named(if all {
                    headings.into_iter().map(|(heading, _)| heading).collect()
                } else {
                    view.foremost(headings)
                })
            }
            Kind::Image => named(elements(&|node| {
                view.is_a(node, &["img", "svg", "canvas"], &["img"]) && !view.node(node).is(flag::BROKEN)
            })),
            Kind::Highlight => worded(ranked(outermost(elements(&|node| self.is_highlight(node))), 0)),
            Kind::Row => self.records(wanted, scopes, purpose, narrowed)?,
            Kind::Cell => self.cells(wanted, scopes)?,
            Kind::List => self.lists(wanted, scopes, narrowed)?,
            Kind::Section => self.sections(wanted, scopes),
            Kind::Form => self.forms(wanted, scopes, elements(&|node| view.is_a(node, &["form"], &["form", "search"]))),
            Kind::Dialog => {
                let dialogs = inside(view.region(kind).to_vec());
                let topmost = view.modal().filter(|modal| {
                    wanted.is_none() && !narrowed && purpose == Purpose::Pick && dialogs.contains(modal)
                });
                by_name(ranked(topmost.map_or(dialogs, |modal| vec![modal]), 0), wanted, |wanted, thing| {
                    self.is_titled(wanted, thing)
                })
            }
            Kind::Menu => [
                titled(inside(view.region(kind).to_vec())),
                titled(elements(&|node| view.is_a(node, &[], &["menu"]) && view.region(kind).is_empty())),
            ]
            .concat(),
            Kind::Header | Kind::Footer | Kind::Sidebar | Kind::Main | Kind::Navigation | Kind::Breadcrumb => {
                titled(inside(view.region(kind).to_vec()))
            }
            Kind::Message => {
                let news = self
                    .memory
                    .history
                    .last()
                    .filter(|_| wanted.is_some() || narrowed)
                    .map(|before| view.news_since(before));
                worded(
                    [ranked(inside(view.messages().to_vec()), 0), ranked(inside(news.unwrap_or_default()), 1)].concat(),
                )
            }
            Kind::Error => worded(ranked(inside(view.errors()), 0)),
            Kind::Tooltip => worded(ranked(inside(view.tooltips()), 0)),
            Kind::Frame => named(elements(&|node| view.is_a(node, &["iframe", "frame"], &[]))),
            Kind::Download => named(tagged(tag::DOWNLOAD)),
            Kind::BrowserTab => named(tagged(tag::TAB)),
            Kind::BrowserDialog => worded(ranked(tagged(tag::DIALOG), 0)),
            Kind::Css => ranked(
                elements(&|node| {
                    view.node(node)
                        .attribute(":css")
                        .lines()
                        .any(|selector| wanted.is_some_and(|wanted| wanted.text == selector))
                }),
                0,
            ),
        })
    }

    fn has_words(&self, wanted: &Wanted, text: &str) -> Option<Fit> {
        let words = tokens(text);
        let nearly = || {
            wanted.resembles(text)
                || words.windows(wanted.words.len().max(1)).any(|window| is_near(window, &wanted.words))
        };
        if mentions(text, &wanted.words) == Truth::True {
            Some(Fit::Exact)
        } else {
            (wanted.style == Style::Like && nearly()).then_some(Fit::Loose)
        }
    }

    /// A part of the page goes by its label, its first heading or its first line.
    fn is_titled(&self, wanted: &Wanted, thing: Thing) -> Option<Fit> {
        let (view, node) = (self.view, self.view.node(thing.node));
        let heading = view.headings().into_iter().map(|(heading, _)| heading).find(|heading| thing.holds(*heading));
        let names =
            [node.attribute(":label"), node.attribute("aria-label"), heading.map_or("", |heading| view.text(heading))]
                .map(str::to_owned);
        wanted.fit(&names, || view.text(thing).lines().take(1).map(str::to_owned).collect())
    }

    fn is_page_called(&self, wanted: &Wanted) -> Option<Fit> {
        let view = self.view;
        let headings: Vec<String> =
            view.main_headings().into_iter().map(|heading| view.text(heading).to_owned()).collect();
        let title = view.snapshot().title.replace(" - ", "|");
        wanted.fit(&headings, || {
            title.split(['|', '·', '–', '—', '[']).take(1).chain([title.as_str()]).map(str::to_owned).collect()
        })
    }

    fn is_highlight(&self, node: usize) -> bool {
        let (view, element) = (self.view, self.view.node(node));
        let is_in_prose = || {
            view.text(view.block_around(node)).len() > view.text(view.thing(node)).len() + 10
                && view.role(node) == Role::Plain
        };
        element.is(flag::INLINE)
            && element.is(flag::FILLED)
            && (element.tag == "mark" || view.hints_at(node, "highlight") || element.tag == "span" && is_in_prose())
    }

    fn texts(&self, wanted: Option<&Wanted>, scopes: &[Thing]) -> Candidates {
        let view = self.view;
        let Some(wanted) = wanted else {
            return ranked(
                scopes
                    .iter()
                    .flat_map(|scope| view.pieces(*scope))
                    .map(|piece| view.thing(piece))
                    .filter(|piece| !view.text(*piece).is_empty()),
                0,
            );
        };
        let length = wanted.words.len();
        let mut exact = view.wherever(length, |words| words == wanted.words);
        if !wanted.text.chars().any(char::is_alphanumeric) {
            exact = view
                .pieces(view.page())
                .map(|piece| view.thing(piece))
                .filter(|piece| wanted.is(view.text(*piece)))
                .collect();
        }
        // Where the words are all that an element says, that is the one that is meant.
        let mut found: Candidates = exact
            .into_iter()
            .map(|thing| {
                (thing, Rank { fit: if wanted.is(view.text(thing)) { Fit::Exact } else { Fit::Short }, distance: 0 })
            })
            .collect();
        if wanted.style == Style::Like {
            let near = view.wherever(length, |words| is_near(words, &wanted.words));
            found.extend(near.into_iter().map(|thing| (thing, Rank { fit: Fit::Loose, distance: 0 })));
        }
        for (thing, rank) in &mut found {
            if rank.fit != Fit::Loose
                && mentions(view.text(view.block_around(thing.node)), &wanted.words) == Truth::Unknown
            {
                rank.fit = Fit::Loose;
            }
        }
        found.retain(|(thing, rank)| {
            (rank.fit != Fit::Loose || wanted.style == Style::Like) && scopes.iter().any(|scope| scope.holds(*thing))
        });
        found
    }

    fn controls(&self, kind: Kind, wanted: Option<&Wanted>, scopes: &[Thing], narrowed: bool) -> Candidates {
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
            found.extend(
                labels
                    .filter_map(|(label, _)| view.box_after(label))
                    .map(|thing| (thing, Rank { fit: Fit::Short, distance: 9 })),
            );
        }
        let inner = innermost(best(&found));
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
        // An option or a record's title is data, and data has no synonyms.
        let is_stand_in = || !self.is_data(thing) && !self.stood_beside(wanted, &view.name(thing.node));
        let own_subjects = if role == Role::Button { subjects } else { &[] };
        let is_pictured = || names.is_empty() && !role.is_field() && wanted.is_pictured_by(&view.icon_words(thing));
        if names.iter().any(|name| wanted.is_equivalent(name, own_subjects)) && is_stand_in() || is_pictured() {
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

    /// Whether a control called `other` was ever on a page together with the wanted one, and so is not it.
    pub(crate) fn stood_beside(&self, wanted: &Wanted, other: &str) -> bool {
        self.memory.history.iter().map(AsRef::as_ref).chain([self.view]).any(|view| {
            let names: Vec<String> = view.controls(view.page()).map(|node| view.name(node)).collect();
            names.iter().any(|name| name == other) && names.iter().any(|name| wanted.is(name))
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

    /// The list that each scope is about. A scope that is one record stands for itself.
    fn main_records(&self, scopes: &[Thing], strict: bool) -> Result<Vec<Thing>, Trouble> {
        let view = self.view;
        let mut records = Vec::new();
        let whole = [Thing {
            node: scopes.first().map_or(0, |scope| scope.node),
            end: scopes.last().map_or(0, |scope| scope.end),
        }];
        for scope in if scopes.len() > 1 && scopes == view.region(Kind::Main) { &whole } else { scopes } {
            match &view.main_lists(*scope)[..] {
                [] => records.extend(
                    view.lone_records(*scope)
                        .into_iter()
                        .filter(|card| card != scope && view.node(card.node).tag == "article"),
                ),
                lists @ [_, _, ..] if strict => {
                    let first_of = |list: &&List| {
                        list.records.first().map_or("an empty one".into(), |record| {
                            format!("one that starts with {}", self.describe(*record))
                        })
                    };
                    return Err(Trouble::Unsure(format!(
                        "several lists could be meant: {}",
                        listing(lists.iter().map(first_of))
                    )));
                }
                lists => records.extend(lists.iter().flat_map(|list| &list.records)),
            }
        }
        Ok(records)
    }

    fn records(
        &self,
        wanted: Option<&Wanted>,
        scopes: &[Thing],
        purpose: Purpose,
        narrowed: bool,
    ) -> Result<Candidates, Trouble> {
        let view = self.view;
        let widely = purpose != Purpose::Survey && (wanted.is_some() || narrowed);
        let mut found = ranked(self.main_records(scopes, !widely)?, 0);
        if widely {
            let has_main = !found.is_empty();
            for list in view.lists().iter().filter(|list| scopes != [view.page()] || !view.is_menu_bar(list)) {
                let furniture = view
                    .furniture_around(list.whole)
                    .filter(|(_, region)| !scopes.iter().any(|scope| region.holds(*scope)));
                if furniture.is_none_or(|(kind, _)| kind == Kind::Sidebar) {
                    let inside = list
                        .records
                        .iter()
                        .copied()
                        .filter(|record| scopes.iter().any(|scope| scope.holds(*record) && scope != record));
                    found.extend(ranked(
                        inside,
                        if view.is_page_part(list) { 3 } else { 1 + u8::from(furniture.is_some()) },
                    ));
                }
            }
            found.extend(ranked(scopes.iter().filter(|_| !has_main).flat_map(|scope| view.lone_records(*scope)), 4));
        }
        let mut found = by_name(found, wanted, |wanted, record| self.is_record_called(wanted, record));
        if wanted.is_some() {
            let others =
                innermost(found.iter().filter(|(_, rank)| rank.distance > 0).map(|(thing, _)| *thing).collect());
            found.retain(|(thing, rank)| rank.distance == 0 || others.contains(thing));
        }
        Ok(found)
    }

    /// A record goes by any of its parts, or by several that stand in a row, such as a first and a last name.
    fn is_record_called(&self, wanted: &Wanted, record: Thing) -> Option<Fit> {
        let view = self.view;
        let text = view.filled_text(record);
        if find_phrase(&tokens(text), &wanted.words).is_none() {
            return self.has_words(wanted, text).filter(|_| {
                tokens(text).windows(wanted.words.len().max(1)).all(|words| !is_near(words, &wanted.words))
                    || wanted.words.len() == 1
            });
        }
        let pieces: Vec<&str> = view.pieces(record).map(|piece| view.filled_text(view.thing(piece))).collect();
        let is_run = |start: usize| {
            (start + 1..=pieces.len().min(start + wanted.words.len() + 2))
                .any(|end| wanted.is(&pieces[start..end].join(" ")))
        };
        let mut clauses = text
            .split(['\n', '|', '·', '•'])
            .flat_map(|line| [", ", ": ", " - ", " – ", " — "].into_iter().flat_map(move |mark| line.split(mark)));
        if wanted.is(&view.title_of(record)) {
            Some(Fit::Exact)
        } else if (0..pieces.len()).any(is_run) || clauses.any(|clause| wanted.is(clause)) {
            // In a table no column comes first: the "1" of a locker is no better than the "1" of a size.
            Some(if view.is_a(record.node, &["tr"], &["row"]) { Fit::Exact } else { Fit::Short })
        } else {
            (wanted.style == Style::Like).then_some(Fit::Loose)
        }
    }

    fn cells(&self, wanted: Option<&Wanted>, scopes: &[Thing]) -> Result<Candidates, Trouble> {
        let view = self.view;
        let mut found = Candidates::new();
        for scope in scopes {
            let own = view.record_around(*scope).filter(|(_, record)| record == scope).map(|(_, record)| vec![record]);
            for record in own.map_or_else(|| self.main_records(&[*scope], true), Ok)? {
                found.extend(match wanted {
                    Some(wanted) => self
                        .cell_in(record, wanted)
                        .map(|(cell, fit)| (cell, Rank { fit, distance: 0 }))
                        .into_iter()
                        .collect(),
                    None => ranked(view.cells(record), 0),
                });
            }
        }
        Ok(found)
    }

    pub(crate) fn cell_in(&self, record: Thing, column: &Wanted) -> Option<(Thing, Fit)> {
        let view = self.view;
        let (list, _) = view.record_around(record).filter(|(_, own)| *own == record)?;
        let fit = |heading: &Thing| {
            let names = view.names(heading.node);
            let equivalent = || names.iter().any(|name| column.is_equivalent(name, &[])).then_some(Fit::Equivalent);
            Some((column.fit(&names, || view.short_names(*heading)).or_else(equivalent)?, *heading))
        };
        let (fit, heading) = list.columns.iter().filter_map(fit).min()?;
        Some((view.cell_under(record, heading)?, fit))
    }

    fn lists(&self, wanted: Option<&Wanted>, scopes: &[Thing], narrowed: bool) -> Result<Candidates, Trouble> {
        let view = self.view;
        let main = |scope: &Thing| view.main_lists(*scope).into_iter().map(|list| list.whole).collect::<Vec<_>>();
        let all =
            || view.lists().iter().map(|list| list.whole).filter(|list| scopes.iter().any(|scope| scope.holds(*list)));
        if wanted.is_none() {
            return Ok([ranked(scopes.iter().flat_map(main), 0), ranked(all().filter(|_| narrowed), 1)].concat());
        }
        let sections = self.sections(wanted, scopes).into_iter();
        Ok(sections.flat_map(|(section, rank)| main(&section).into_iter().map(move |list| (list, rank))).collect())
    }

    fn sections(&self, wanted: Option<&Wanted>, scopes: &[Thing]) -> Candidates {
        let view = self.view;
        let in_scope = |thing: &Thing| scopes.iter().any(|scope| scope.holds(*thing));
        let headings = view.headings().into_iter().filter(|(heading, _)| in_scope(heading));
        let mut titles: Candidates = headings
            .map(|(heading, level)| (heading, Rank { fit: Fit::Exact, distance: u8::from(level > 6) }))
            .collect();
        titles = by_name(titles, wanted, |wanted, title| {
            wanted.fit(&[view.text(title).to_owned()], || self.title_parts(title))
        });
        let is_labelled = |node: usize| {
            view.role(node) == Role::Plain
                && (view.node(node).has("aria-label") || view.node(node).has(":label"))
                && !view.text(view.thing(node)).is_empty()
        };
        let labelled = ranked(view.elements(view.page(), is_labelled).into_iter().filter(in_scope), 0);
        let mut found = by_name(labelled, wanted, |wanted, part| {
            wanted.fit(&["aria-label", ":label"].map(|name| view.node(part.node).attribute(name).to_owned()), Vec::new)
        });
        if titles.is_empty() && found.is_empty() && wanted.is_some() {
            let is_caption = |text: &Thing| {
                view.lineage(text.node).all(|outer| !matches!(view.role(outer), Role::Link | Role::Option | Role::Tab))
                    && !view
                        .lineage(text.node)
                        .any(|outer| view.is_a(outer, &["td", "th"], &["cell", "gridcell", "columnheader"]))
            };
            let texts = self
                .texts(wanted, scopes)
                .into_iter()
                .filter(|(text, rank)| rank.fit == Fit::Exact && is_caption(text));
            titles = texts
                .map(|(text, _)| (view.thing(view.node(text.node).parent), Rank { fit: Fit::Short, distance: 2 }))
                .collect();
        }
        let opened = titles.into_iter().map(|(title, rank)| (view.section_under(title), rank));
        let opened: Candidates =
            opened.filter(|(section, _)| !found.iter().any(|(part, _)| part.has(section.node))).collect();
        found.extend(opened);
        found
    }

    /// A heading may share its line with a count or with controls.
    fn title_parts(&self, title: Thing) -> Vec<String> {
        let view = self.view;
        let first = view.pieces(title).next().map(|piece| view.text(view.thing(piece)).to_owned());
        view.short_names(title).into_iter().chain(first).collect()
    }

    /// A form goes by its title, by the section that it is in, or by its button.
    fn forms(&self, wanted: Option<&Wanted>, scopes: &[Thing], forms: Vec<Thing>) -> Candidates {
        let view = self.view;
        let Some(name) = wanted else {
            let in_content = |form: &Thing| u8::from(view.furniture_around(*form).is_some());
            return forms
                .into_iter()
                .map(|form| (form, Rank { fit: Fit::Exact, distance: in_content(&form) }))
                .collect();
        };
        let mut found = by_name(ranked(forms.clone(), 0), wanted, |wanted, form| self.is_titled(wanted, form));
        for (section, rank) in self.sections(wanted, scopes) {
            let inside: Vec<Thing> =
                forms.iter().copied().filter(|form| section.holds(*form) || form.holds(section)).collect();
            let has_fields = view.controls(section).any(|node| view.role(node).is_field());
            found.extend(
                (if inside.is_empty() && has_fields { vec![section] } else { inside })
                    .into_iter()
                    .map(|form| (form, Rank { distance: 1, ..rank })),
            );
        }
        let has_button = |form: &Thing| {
            view.controls(*form).any(|node| view.role(node) == Role::Button && name.is(&view.name(node)))
        };
        found.extend(ranked(forms.into_iter().filter(has_button), 2));
        found
    }
}
