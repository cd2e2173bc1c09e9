//! What each [`Kind`] finds on a page, with or without a name.

mod boxes;
mod controls;
mod lists;
mod parts;
mod records;
mod sections;

pub(crate) use boxes::is_only_a_shape;
use sayso_core::snapshot::flag;
use sayso_core::step::Kind;
use sayso_core::words::tokens;

use crate::check::Truth;
use crate::find::{Candidates, Purpose, Rank};
use crate::naming::{Fit, Style, Wanted, covers, is_near, telling};
use crate::oracle::{Oracle, Trouble};
use crate::paraphrase::{mentions, refuses};
use crate::perceive::{Cover, Role, Thing, hull, outermost, tag};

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
        let inside = |mut things: Vec<Thing>| {
            let cover = Cover::of(scopes);
            things.retain(|thing| cover.holds(*thing));
            things
        };
        let elements =
            |test: &dyn Fn(usize) -> bool| hull(scopes).map_or_else(Vec::new, |hull| inside(view.elements(hull, test)));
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
                let (mut headings, cover) = (view.headings(), Cover::of(scopes));
                headings.retain(|(heading, _)| cover.holds(*heading));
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
            Kind::Part => self.parts(wanted, scopes)?,
            Kind::Area => self.areas(wanted, scopes),
            Kind::Form => self.forms(wanted, scopes, elements(&|node| view.is_a(node, &["form"], &["form", "search"]))),
            Kind::Dialog => {
                let dialogs = inside(view.region(kind).to_vec());
                let topmost = view.modal().filter(|modal| {
                    wanted.is_none() && !narrowed && purpose == Purpose::Pick && dialogs.contains(modal)
                });
                by_name(ranked(topmost.map_or(dialogs, |modal| vec![modal]), 0), wanted, |wanted, thing| {
                    let is_about = || {
                        (wanted.style == Style::Like && covers(&telling(view.text(thing)), &telling(&wanted.text)))
                            .then_some(Fit::Loose)
                    };
                    self.is_titled(wanted, thing).or_else(is_about)
                })
            }
            Kind::Menu if wanted.is_some_and(|wanted| wanted.style == Style::Like) => {
                let menus = titled(inside(view.region(kind).to_vec()));
                if menus.is_empty() { self.parts(wanted, scopes)? } else { menus }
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
            Kind::Error => {
                // A notice that is not drawn as an error is still one, if its words refuse something.
                let mut refusals = if wanted.is_some() || narrowed { view.messages().to_vec() } else { Vec::new() };
                refusals.retain(|message| {
                    refuses(view.text(*message)) && view.errors().iter().all(|error| !message.holds(*error))
                });
                worded(ranked(inside([view.errors(), refusals].concat()), 0))
            }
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

    fn is_page_called(&self, wanted: &Wanted) -> Option<Fit> {
        let view = self.view;
        let headings: Vec<String> =
            view.main_headings().into_iter().map(|heading| view.text(heading).to_owned()).collect();
        let title = view.snapshot().title.replace(" - ", "|");
        let titles =
            || title.split(['|', '·', '–', '—', '[']).take(1).chain([title.as_str()]).map(str::to_owned).collect();
        wanted
            .fit(&headings, titles)
            .or_else(|| (wanted.style == Style::Like && self.resembles_page(wanted)).then_some(Fit::Loose))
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
        let Some(hull) = hull(scopes) else { return Candidates::new() };
        let mut exact = view.wherever(hull, length, |words| words == wanted.words);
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
            let near = view.wherever(hull, length, |words| is_near(words, &wanted.words));
            found.extend(near.into_iter().map(|thing| (thing, Rank { fit: Fit::Loose, distance: 0 })));
        }
        for (thing, rank) in &mut found {
            if rank.fit != Fit::Loose
                && mentions(view.text(view.block_around(thing.node)), &wanted.words) == Truth::Unknown
            {
                rank.fit = Fit::Loose;
            }
        }
        let cover = Cover::of(scopes);
        found.retain(|(thing, rank)| (rank.fit != Fit::Loose || wanted.style == Style::Like) && cover.holds(*thing));
        found
    }
}
