//! A short account of a page in the terms of the step language, so that the next step is easy to write.

use std::fmt::Write;

use sayso_core::step::{Kind, State};
use sayso_core::words::tokens;

use crate::oracle::{Memory, Oracle, excerpt};
use crate::perceive::{List, Role, Thing, View, tag};

const MAX_LINES: usize = 70;
const MAX_IN_LINE: usize = 24;
const SAMPLE_ROWS: usize = 3;

pub fn outline(view: &View) -> String {
    let memory = Memory::default();
    let mut outline = Outline { oracle: Oracle::new(view, &memory), lines: Vec::new(), told: Vec::new() };
    let snapshot = view.snapshot();
    outline.lines.push(format!("page {} at {}", excerpt(&snapshot.title), snapshot.url));
    if snapshot.tabs.len() > 1 {
        outline.line(0, snapshot.tabs.iter().map(|title| format!("browser tab {}", excerpt(title))).collect());
    }
    outline
        .line(0, snapshot.downloads.iter().map(|download| format!("download {}", excerpt(&download.name))).collect());
    for message in view.messages() {
        let kind = if view.errors().contains(message) { Kind::Error } else { Kind::Message };
        outline.lines.push(format!("{kind} {}", excerpt(view.text(*message))));
    }
    for kind in [Kind::Dialog, Kind::Menu, Kind::Breadcrumb, Kind::Header, Kind::Sidebar, Kind::Footer] {
        for region in view.region(kind) {
            outline.part(if view.node(region.node).tag == tag::DIALOG { Kind::BrowserDialog } else { kind }, *region);
        }
    }
    outline.part(Kind::Main, view.page());
    if let Some(more @ 1..) = outline.lines.len().checked_sub(MAX_LINES) {
        outline.lines.truncate(MAX_LINES);
        outline.lines.push(format!("… and {more} more lines"));
    }
    outline.lines.join("\n")
}

struct Outline<'a> {
    oracle: Oracle<'a>,
    lines: Vec<String>,
    /// The parts that have been described already.
    told: Vec<Thing>,
}

impl Outline<'_> {
    fn line(&mut self, depth: usize, mut items: Vec<String>) {
        items.dedup();
        let more = items.len().saturating_sub(MAX_IN_LINE);
        items.truncate(MAX_IN_LINE);
        items.extend((more > 0).then(|| format!("{more} more")));
        self.lines.extend((!items.is_empty()).then(|| format!("{}{}", "  ".repeat(depth), items.join(", "))));
    }

    fn part(&mut self, kind: Kind, part: Thing) {
        let view = self.oracle.view;
        self.lines.push(kind.to_string());
        let headings: Vec<Thing> = view.headings().into_iter().map(|(heading, _)| heading).collect();
        let lists =
            view.main_lists(part).into_iter().chain(view.lists().iter().filter(|list| !list.columns.is_empty()));
        let lists: Vec<&List> =
            lists.filter(|list| !view.is_menu_bar(list) && matches!(kind, Kind::Main | Kind::Dialog)).collect();
        let mut run = Vec::new();
        let mut node = part.node;
        while node < part.end {
            let thing = view.thing(node);
            let list =
                lists.iter().find(|list| list.records.iter().min().map_or(list.whole, |first| *first).node == node);
            if let Some(told) = self.told.iter().find(|told| told.node == node) {
                node = told.end;
                continue;
            }
            if list.is_some() || headings.contains(&thing) {
                self.line(2, std::mem::take(&mut run));
            }
            if let Some(list) = list {
                self.list(list, view.main_lists(view.page()).iter().any(|main| main.whole == list.whole));
                node = list.records.iter().map(|record| record.end).max().unwrap_or(list.whole.end);
                continue;
            }
            if headings.contains(&thing) {
                self.lines.push(format!("  heading {}", excerpt(view.text(thing))));
            } else if view.is_offered(node) {
                run.push(self.control(thing));
            } else if view.node(node).tag.is_empty()
                && !view.text(thing).is_empty()
                && !headings.iter().any(|heading| heading.has(node))
            {
                run.extend(self.words(thing));
            }
            node += 1;
        }
        self.line(2, run);
        self.told.push(part);
    }

    fn control(&self, thing: Thing) -> String {
        let view = self.oracle.view;
        let mut text = self.oracle.describe(thing);
        let content = view.content(thing);
        if matches!(view.role(thing.node), Role::Textbox | Role::Select | Role::Picker) && !content.is_empty() {
            let _ = write!(text, " = {}", excerpt(&content));
        }
        for state in
            [State::Checked, State::Disabled].into_iter().filter(|state| view.state(thing, *state) == Some(true))
        {
            let _ = write!(text, " ({state})");
        }
        text
    }

    /// A label with its value, or else the text itself, unless it is part of a control.
    fn words(&self, piece: Thing) -> Option<String> {
        let view = self.oracle.view;
        let is_control = |outer: usize| view.role(outer) != Role::Plain || view.node(outer).tag == "label";
        if view.lineage(piece.node).any(is_control) || !view.text(piece).chars().any(char::is_alphanumeric) {
            return None;
        }
        let holder = view.lineage(piece.node).nth(3).map_or(view.page(), |outer| view.thing(outer));
        let pair = view.plain_label(piece).and_then(|label| Some((view.pairs(holder, &tokens(label)).pop()?, label)));
        Some(pair.map_or(format!("text {}", excerpt(view.text(piece))), |(pair, label)| {
            format!("{} of page = {}", excerpt(label), excerpt(&pair.value))
        }))
    }

    fn list(&mut self, list: &List, is_main: bool) {
        let view = self.oracle.view;
        let columns: Vec<String> =
            list.columns.iter().map(|column| view.text(*column)).filter(|name| !name.is_empty()).map(excerpt).collect();
        let columns = if columns.is_empty() { String::new() } else { format!(", with columns {}", columns.join(", ")) };
        self.lines.push(format!(
            "    {} of {} rows{columns}",
            if is_main { "the main list" } else { "a list" },
            list.records.len()
        ));
        for record in list.records.iter().take(SAMPLE_ROWS) {
            let mut items = vec![format!(
                "{} = {}",
                self.oracle.describe(*record),
                excerpt(&view.filled_text(*record).replace('\n', " | "))
            )];
            items.extend(
                view.controls(*record)
                    .filter(|node| *node != record.node)
                    .take(6)
                    .map(|node| self.control(view.thing(node))),
            );
            self.line(3, items);
        }
        self.line(3, list.records.iter().skip(SAMPLE_ROWS).map(|record| self.oracle.describe(*record)).collect());
    }
}
