//! Takes the inventory of a view.

use std::collections::BTreeSet;
use std::hash::{DefaultHasher, Hash, Hasher};

use sayso_core::snapshot::flag;
use sayso_core::step::{Kind, State};

use super::{Cell, Control, Inventory, Line, Listing, Notice, Row, RowIndex};
use crate::lexicon::{icon_meaning, identifier_words};
use crate::oracle::{Memory, Oracle};
use crate::perceive::{List, Role, Thing, View};

/// How far out a listener may be and still be meant for one control.
const LISTENER_REACH: usize = 4;

fn one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

struct Taking<'a> {
    view: &'a View,
    oracle: Oracle<'a>,
    /// The open menu or dialog, or else the page.
    front: Thing,
    headings: Vec<(Thing, u32)>,
    /// The row that each node lies in. The main list's counts first, and then the outermost.
    rows: Vec<Option<RowIndex>>,
    offered: Vec<usize>,
}

impl Inventory {
    pub(crate) fn of(view: &View) -> Self {
        let (memory, snapshot) = (Memory::default(), view.snapshot());
        let is_pop_up = |node: usize| {
            view.is_a(node, &[], &["menu", "listbox"])
                && view.lineage(node).take(3).any(|outer| view.node(outer).is(flag::FIXED | flag::ABSOLUTE))
                && view.furniture_around(view.thing(node)).is_none_or(|(kind, _)| kind != Kind::Sidebar)
        };
        let menu = view.elements(view.page(), is_pop_up).pop().map(|menu| (Kind::Menu, menu));
        let dialog = if snapshot.dialog.is_some() { Kind::BrowserDialog } else { Kind::Dialog };
        let overlay = menu.or(view.modal().map(|modal| (dialog, modal)));
        let front = overlay.map_or(view.page(), |(_, thing)| thing);
        let (lists, main) = lists_of(view, view.modal().unwrap_or(view.page()));
        let mut rows = vec![None; snapshot.nodes.len()];
        for (at, list) in lists.iter().enumerate().rev() {
            for (row, record) in list.records.iter().enumerate() {
                rows[record.nodes()].fill(Some((at, row)));
            }
        }
        let offered = view.controls(view.page()).filter(|node| !is_face(view, *node)).collect();
        let oracle = Oracle::new(view, &memory);
        let taking = Taking { view, oracle, front, headings: view.headings(), rows, offered };
        let is_broken = |node: usize| view.node(node).tag == "img" && view.node(node).is(flag::BROKEN);
        let broken = view.page().nodes().filter(|node| is_broken(*node) && !view.node(*node).is(flag::UNSEEN));
        let errors = view.errors();
        let notice = |message: &Thing| Notice {
            text: one_line(view.text(*message)),
            is_error: errors.iter().any(|error| message.holds(*error) || error.holds(*message)),
        };
        let (looks, scrolling) = digests(view);
        Self {
            url: snapshot.url.clone(),
            title: snapshot.title.clone(),
            lang: snapshot.lang.clone(),
            status: snapshot.status,
            heading: taking.heading(),
            overlay: overlay.map(|(kind, _)| kind),
            controls: (0..taking.offered.len()).map(|at| taking.control(at, &lists)).collect(),
            lists: lists.iter().enumerate().map(|(at, list)| taking.listing(list, at < main)).collect(),
            lines: taking.lines(),
            notices: view.messages().iter().map(notice).collect(),
            broken_images: broken.map(|node| view.node(node).attribute(":glyph").to_owned()).collect(),
            is_virtual: view.panes().iter().any(|pane| pane.is_virtual),
            is_unfinished: view.is_blank() || view.looks_busy(),
            skeleton: taking.skeleton(),
            looks,
            scrolling,
        }
    }
}

/// Whether a control is only the face of the one around it, as the text in a drop-down or a button in a link is.
fn is_face(view: &View, node: usize) -> bool {
    let is_whole = |outer: usize| match view.role(outer) {
        Role::Picker => view.role(node) == Role::Clickable,
        Role::Link | Role::Button => {
            !view.role(node).is_field() && view.text(view.thing(outer)) == view.text(view.thing(node))
        }
        _ => false,
    };
    view.lineage(node).skip(1).take(LISTENER_REACH).any(is_whole)
}

/// A header that has stuck to the top of a scrolled page is still the header.
fn furniture(view: &View, thing: Thing) -> Option<Kind> {
    let is_stuck = || {
        let header = view.lineage(thing.node).find(|outer| view.is_a(*outer, &["header", "nav"], &[]))?;
        let (rect, screen) = (view.rect(view.thing(header)), view.snapshot().viewport);
        let is_own =
            !view.lineage(header).any(|outer| view.is_a(outer, &["main", "article", "section"], &["main", "dialog"]));
        (is_own && rect.y.abs() < 130.0 && rect.width * 2.0 >= screen.width).then_some(Kind::Header)
    };
    match view.furniture_around(thing).map(|(kind, _)| kind) {
        None | Some(Kind::Navigation) => is_stuck().or(view.furniture_around(thing).map(|(kind, _)| kind)),
        known => known,
    }
}

/// A bar of filters and the results under it can be two boxes of one kind, but what is in them is not alike.
fn are_alike(view: &View, list: &List) -> bool {
    let kinds = |record: &Thing| -> BTreeSet<(&str, &str)> {
        record.nodes().map(|node| (view.node(node).tag.as_str(), view.node(node).attribute("class"))).collect()
    };
    let is_alike = |pair: &[Thing]| {
        let (one, other) = (kinds(&pair[0]), kinds(&pair[1]));
        one.intersection(&other).count() * 3 >= one.union(&other).count()
    };
    let is_declared = !list.columns.is_empty() || view.is_a(list.whole.node, &["ul", "ol", "table"], &["list"]);
    is_declared || !(2..=4).contains(&list.records.len()) || list.records.windows(2).any(is_alike)
}

/// The lists of data, and how many of the first are the main ones of `scope`.
fn lists_of(view: &View, scope: Thing) -> (Vec<&List>, usize) {
    let is_data = |list: &&List| {
        !view.is_menu_bar(list)
            && !view.is_toast_stack(list)
            && !view.is_page_part(list)
            && furniture(view, list.whole).is_none()
            && are_alike(view, list)
    };
    let mut lists: Vec<&List> = view.main_lists(scope).into_iter().filter(is_data).collect();
    let main = lists.len();
    for list in view.lists().iter().filter(is_data) {
        let holds =
            |outer: &&List| std::ptr::eq(*outer, list) || outer.records.iter().any(|record| record.holds(list.whole));
        if !lists.iter().any(holds) {
            lists.push(list);
        }
    }
    (lists, main)
}

fn digests(view: &View) -> (u64, u64) {
    let (snapshot, mut looks, mut scrolling) = (view.snapshot(), DefaultHasher::new(), DefaultHasher::new());
    (snapshot.url.trim_end_matches('#'), &snapshot.title).hash(&mut looks);
    for node in &snapshot.nodes {
        (node.handle.document, &node.tag, &node.text, node.flags & !(flag::FOCUSED | flag::COVERED)).hash(&mut looks);
        (node.rect.width.round() as i64, node.rect.height.round() as i64).hash(&mut looks);
        for (name, value) in node.attributes.iter() {
            (name, value).hash(if name == ":scroll" { &mut scrolling } else { &mut looks });
        }
    }
    (looks.finish(), scrolling.finish())
}

impl Taking<'_> {
    fn heading(&self) -> String {
        let (view, inside) = (self.view, self.headings.iter().filter(|(heading, _)| self.front.holds(*heading)));
        let own =
            if self.front == view.page() { view.main_headings() } else { view.foremost(inside.copied().collect()) };
        own.first().map(|heading| one_line(view.text(*heading))).unwrap_or_default()
    }

    fn control(&self, at: usize, lists: &[&List]) -> Control {
        let (view, index) = (self.view, self.offered[at]);
        let (thing, node, target) = (view.thing(index), view.node(index), self.oracle.target_of(view.thing(index)));
        let is = |state| view.state(thing, state) == Some(true);
        let is_field = view.role(index).is_field();
        let neighbours = [at.checked_sub(1), Some(at + 1)].map(|other| self.offered.get(other?).copied());
        let has_neighbour = |outer: &usize| {
            neighbours.iter().flatten().any(|other| view.thing(*outer).has(*other) && !thing.has(*other))
        };
        let form_element = view.lineage(index).find(|outer| view.is_a(*outer, &["form"], &["form", "search"]));
        let dialog = view.region(Kind::Dialog).iter().find(|dialog| dialog.holds(thing)).map(|dialog| dialog.node);
        let is_choosable = |inner: &usize| view.node(*inner).tag == "option" && !view.node(*inner).is(flag::DISABLED);
        let column = view.column_headings().find(|column| column.holds(thing) || thing.holds(*column));
        let is_small = |outer: &usize| view.rect(view.thing(*outer)).area() * 3.0 < view.snapshot().viewport.area();
        // A link may be wrapped around its card.
        let is_all_of = |(list, row): RowIndex| view.text(lists[list].records[row]) == view.text(thing);
        let row = self.rows[index].or_else(|| self.rows[view.pieces(thing).next()?].filter(|row| is_all_of(*row)));
        let input = if node.tag == "input" { node.attribute("type") } else { &node.tag };
        Control {
            handle: node.handle,
            widget: target.widget,
            is_worded: view.text(thing).contains(char::is_alphabetic),
            icon: view.icon_words(thing).iter().rev().find_map(|word| icon_meaning(word)),
            region: furniture(view, thing).unwrap_or(Kind::Main),
            is_in_front: self.front.holds(thing),
            row,
            is_row: row.is_some_and(is_all_of) && view.text(thing).contains('\n'),
            heads: column.map(|column| one_line(view.text(column))).filter(|name| !name.is_empty()),
            group: view.lineage(index).find(has_neighbour).unwrap_or(0),
            form: form_element
                .or(dialog)
                .unwrap_or_else(|| if is_field { view.form_around(index).node } else { self.form_of_button(index) }),
            submits: form_element.is_some()
                && view.role(index) == Role::Button
                && view.is_a(index, &["button", "input"], &[])
                && ["", "submit"].contains(&node.attribute("type")),
            caption: (self.headings.iter().rfind(|(heading, _)| heading.end <= index))
                .map(|(heading, _)| one_line(view.text(*heading)))
                .unwrap_or_default(),
            input: input.to_lowercase(),
            identifier: ["name", "id", "autocomplete"]
                .map(|name| identifier_words(node.attribute(name)).join(" "))
                .join(" "),
            class: node.attribute("class").into(),
            placeholder: node.attribute("placeholder").into(),
            value: if is_field { view.content(thing) } else { String::new() },
            options: thing.nodes().filter(is_choosable).map(|option| view.name(option)).collect(),
            address: target.address,
            is_barred: target.barred.is_some(),
            is_selected: is(State::Selected),
            is_required: is(State::Required),
            opens: view.state(thing, State::Expanded).is_some() || node.has("aria-haspopup"),
            listens: (view.lineage(index).take(LISTENER_REACH).filter(is_small))
                .any(|outer| view.node(outer).is(flag::LISTENS)),
            ..Control::new(self.oracle.kind_of(thing).unwrap_or(Kind::Control), &target.name)
        }
    }

    /// Without a `form` element, a button belongs to the smallest box that has a field too.
    fn form_of_button(&self, button: usize) -> usize {
        let view = self.view;
        let has_field = |outer: &usize| {
            let from = self.offered.partition_point(|other| other < outer);
            let mut inside = self.offered[from..].iter().take_while(|other| view.thing(*outer).has(**other));
            inside.any(|other| view.role(*other).is_field())
        };
        view.lineage(button).find(has_field).unwrap_or(0)
    }

    /// The runs of text that share a block, and each field by itself.
    fn runs(&self, scope: Thing) -> Vec<Thing> {
        let view = self.view;
        let block = |piece: usize| match view.node(piece).tag.is_empty() {
            true => view
                .lineage(piece)
                .find(|outer| !view.node(*outer).is(flag::INLINE) || view.role(*outer) == Role::Button),
            false => Some(piece),
        };
        let pieces: Vec<_> = view.pieces(scope).map(|piece| (block(piece), piece)).collect();
        let runs =
            pieces.chunk_by(|a, b| a.0 == b.0).map(|run| Thing { node: run[0].1, end: run[run.len() - 1].1 + 1 });
        runs.filter(|run| !view.filled_text(*run).is_empty()).collect()
    }

    fn listing(&self, list: &List, is_main: bool) -> Listing {
        let view = self.view;
        let cell = |record: Thing, run: Thing| {
            let column = view.column_of(view.thing(run.node)).filter(|column| list.columns.contains(column));
            let place = || {
                let outer = view.lineage(run.node).take_while(|outer| *outer > record.node);
                let tags: Vec<&str> = outer.map(|outer| view.node(outer).tag.as_str()).collect();
                format!("{} {}", tags.join("<"), view.font(run).0)
            };
            Cell {
                text: one_line(view.filled_text(run)),
                slot: column.map_or_else(place, |column| one_line(view.text(column))),
                is_field: view.role(run.node).is_field(),
            }
        };
        let row = |record: &Thing| Row {
            title: one_line(&view.title_of(*record)),
            cells: self.runs(*record).into_iter().map(|run| cell(*record, run)).collect(),
        };
        let holder = view.node(list.whole.node);
        Listing {
            shape: format!("{} {} {}", holder.tag, holder.attribute("class"), list.columns.len()),
            is_main,
            columns: list.columns.iter().map(|column| one_line(view.text(*column))).collect(),
            rows: list.records.iter().map(row).collect(),
        }
    }

    fn lines(&self) -> Vec<Line> {
        let view = self.view;
        let is_verbatim = |outer: usize| {
            view.is_a(outer, &["pre", "code", "kbd", "samp"], &[]) || view.node(outer).is(flag::EDITABLE)
        };
        let line = |run: Thing| Line {
            text: one_line(view.text(run)),
            row: self.rows[run.node],
            is_furniture: furniture(view, run).is_some(),
            is_in_front: self.front.holds(run),
            is_passing: view.messages().iter().any(|message| message.holds(run)),
            is_verbatim: run.nodes().any(is_verbatim) || view.lineage(run.node).any(is_verbatim),
        };
        self.runs(view.page()).into_iter().map(line).filter(|line| !line.text.is_empty()).collect()
    }

    fn skeleton(&self) -> BTreeSet<String> {
        let view = self.view;
        let is_own = |node: usize| {
            !view.node(node).is(flag::INLINE)
                && (self.front != view.page() || furniture(view, view.thing(node)).is_none())
                && !view.messages().iter().any(|message| message.has(node))
        };
        let kind = |thing: Thing| {
            let node = view.node(thing.node);
            format!("{} {}", node.tag, node.attribute("class")).replace(|letter: char| letter.is_ascii_digit(), "")
        };
        view.elements(self.front, is_own).into_iter().map(kind).collect()
    }
}
