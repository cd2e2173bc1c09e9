//! A short account of a page in the terms of the step language, so that the next step is easy to write.

use std::collections::{HashMap, HashSet};
use std::fmt::Write;

use sayso_core::step::{Kind, State};
use sayso_core::words::{is_function_word, stem, tokens};

use crate::oracle::{Memory, Oracle, excerpt};
use crate::perceive::{List, Role, Thing, View, tag};

/// Beyond these, only its fields and buttons are told.
const CONTROLS_IN_ROW: usize = 6;
const MAX_LINES: usize = 70;
const REGIONS: [Kind; 6] = [Kind::Dialog, Kind::Menu, Kind::Breadcrumb, Kind::Header, Kind::Sidebar, Kind::Footer];
/// From the fullest account to the barest.
const DETAILS: [Detail; 4] = [
    Detail { in_line: 24, sample_rows: 3 },
    Detail { in_line: 14, sample_rows: 2 },
    Detail { in_line: 8, sample_rows: 1 },
    Detail { in_line: 3, sample_rows: 1 },
];
/// How many more rows, and items in a line, are told for having a word of the focus.
const MAX_IN_FOCUS: usize = 6;

#[derive(Clone, Copy)]
struct Detail {
    in_line: usize,
    sample_rows: usize,
}

/// What the reader of an outline is after.
#[derive(Clone, Copy)]
pub struct Lens<'a> {
    /// What has these words is left out last.
    pub focus: &'a str,
    /// Leaves out the values that a check might test: numbers, states, and what fields hold.
    pub masked: bool,
    /// In bytes.
    pub room: usize,
}

pub fn outline(view: &View) -> String {
    let mut lines = lines(view, Lens { focus: "", masked: false, room: usize::MAX }, DETAILS[0]);
    if let Some(more @ 1..) = lines.len().checked_sub(MAX_LINES) {
        lines.truncate(MAX_LINES);
        lines.push(format!("… and {more} more lines"));
    }
    lines.join("\n")
}

/// The fullest outline that fits the room.
pub fn outline_through(view: &View, lens: Lens) -> String {
    let size = |lines: &[String]| lines.iter().map(|line| line.len() + 1).sum::<usize>();
    let mut kept = Vec::new();
    for detail in DETAILS {
        kept = lines(view, lens, detail);
        if size(&kept) <= lens.room {
            return kept.join("\n");
        }
    }
    let (focus, all, mut left) = (Focus::on(lens.focus), kept.len(), lens.room);
    let mut order: Vec<usize> = (0..all).collect();
    order.sort_by_key(|at| kept[*at].starts_with("  ") && focus.shared(&kept[*at]).is_empty());
    order.retain(|at| left.checked_sub(kept[*at].len() + 1).inspect(|rest| left = *rest).is_some());
    order.sort_unstable();
    let told: Vec<&str> = order.iter().map(|at| kept[*at].as_str()).collect();
    format!("{}\n… and {} more lines", told.join("\n"), all - told.len())
}

fn lines(view: &View, lens: Lens, detail: Detail) -> Vec<String> {
    let memory = Memory::default();
    let (oracle, focus) = (Oracle::new(view, &memory), Focus::on(lens.focus));
    let mut outline = Outline { oracle, detail, focus, masked: lens.masked, lines: Vec::new(), told: HashMap::new() };
    let snapshot = view.snapshot();
    outline.lines.push(format!("page {} at {}", excerpt(&snapshot.title), snapshot.url));
    if snapshot.tabs.len() > 1 {
        outline.line(0, snapshot.tabs.iter().map(|title| format!("browser tab {}", excerpt(title))).collect());
    }
    outline
        .line(0, snapshot.downloads.iter().map(|download| format!("download {}", excerpt(&download.name))).collect());
    outline.lines.extend(view.notices());
    let is_brief = lens.room < usize::MAX;
    let modal = view.modal().filter(|_| is_brief);
    for kind in REGIONS {
        for region in view.region(kind) {
            let is_telling = kind != Kind::Footer || !is_brief || !outline.focus.shared(view.text(*region)).is_empty();
            if is_telling && (modal.is_none() || matches!(kind, Kind::Dialog | Kind::Menu)) {
                outline
                    .part(if view.node(region.node).tag == tag::DIALOG { Kind::BrowserDialog } else { kind }, *region);
            }
            outline.told.entry(region.node).or_insert(region.end);
        }
    }
    if modal.is_some() {
        outline.detail = DETAILS[DETAILS.len() - 1];
    }
    outline.part(Kind::Main, view.page());
    if lens.masked { outline.lines.iter().map(|line| without_figures(line)).collect() } else { outline.lines }
}

/// The line with `#` for each number. Digits that belong to a word, as in `250g` or `A4`, name something and stay.
pub fn without_figures(line: &str) -> String {
    let is_figure = |run: &str| run.chars().all(char::is_numeric);
    let mut rest = line;
    let mut masked = String::new();
    while let Some(start) = rest.find(char::is_alphanumeric) {
        let end = rest[start..].find(|letter: char| !letter.is_alphanumeric()).map_or(rest.len(), |end| start + end);
        masked.extend([&rest[..start], if is_figure(&rest[start..end]) { "#" } else { &rest[start..end] }]);
        rest = &rest[end..];
    }
    masked + rest
}

/// The stems of the words that the reader is after.
struct Focus(HashSet<String>);

impl Focus {
    fn on(text: &str) -> Self {
        Self(
            tokens(text)
                .iter()
                .filter(|word| word.len() > 2 && !is_function_word(word))
                .map(|word| stem(word))
                .collect(),
        )
    }

    fn shared(&self, text: &str) -> HashSet<String> {
        if self.0.is_empty() { HashSet::new() } else { &Self::on(text).0 & &self.0 }
    }

    /// Which of the items are told: the first few, and those of the rest that have most to do with the focus.
    fn choose<'t>(&self, items: impl Iterator<Item = &'t str>, first: usize) -> Vec<bool> {
        let shared: Vec<HashSet<String>> = items.map(|item| self.shared(item)).collect();
        // A word that most of the items have tells none of them apart.
        let is_telling =
            |word: &&String| shared.iter().filter(|words| words.contains(*word)).count() * 2 <= shared.len();
        let telling: HashSet<&String> = self.0.iter().filter(is_telling).collect();
        let weights: Vec<usize> =
            shared.iter().map(|words| words.iter().filter(|word| telling.contains(word)).count()).collect();
        let mut rest: Vec<usize> = (first..weights.len()).filter(|at| weights[*at] > 0).collect();
        rest.sort_by_key(|at| std::cmp::Reverse(weights[*at]));
        rest.truncate(MAX_IN_FOCUS.min(first * 2));
        (0..weights.len()).map(|at| at < first || rest.contains(&at)).collect()
    }
}

struct Outline<'a> {
    oracle: Oracle<'a>,
    detail: Detail,
    focus: Focus,
    masked: bool,
    lines: Vec<String>,
    /// Where each part that has been described already starts and ends.
    told: HashMap<usize, usize>,
}

impl Outline<'_> {
    fn line(&mut self, depth: usize, mut items: Vec<String>) {
        items.dedup();
        // What can be filled in or pressed is told before links and text are.
        let is_form = |item: &str| ["field", "button", "checkbox", "radio"].iter().any(|kind| item.starts_with(kind));
        let chosen = self.focus.choose(items.iter().map(String::as_str), self.detail.in_line);
        let (all, mut chosen, mut spare) = (items.len(), chosen.into_iter(), self.detail.in_line);
        items.retain(|item| {
            chosen.next() == Some(true) || is_form(item) && spare.checked_sub(1).inspect(|rest| spare = *rest).is_some()
        });
        let more = all - items.len();
        items.extend((more > 0).then(|| format!("{more} more")));
        self.lines.extend((!items.is_empty()).then(|| format!("{}{}", "  ".repeat(depth), items.join(", "))));
    }

    fn part(&mut self, kind: Kind, part: Thing) {
        let view = self.oracle.view;
        self.lines.push(kind.to_string());
        let headings: Vec<Thing> = view.headings().into_iter().map(|(heading, _)| heading).collect();
        let is_composite = |list: &List| {
            !list.records.is_empty() && list.records.iter().all(|record| view.pieces(*record).count() > 1)
        };
        let is_telling = |list: &&List| !list.columns.is_empty() || kind == Kind::Sidebar && is_composite(list);
        let main = view.main_lists(part).into_iter().filter(|_| matches!(kind, Kind::Main | Kind::Dialog));
        let is_list = |list: &&List| {
            let awaits_toasts = list.records.is_empty() && list.columns.is_empty() && view.is_fixed(list.whole.node);
            let is_form = list.columns.is_empty() && view.are_blocks_of_a_form(list);
            !view.is_menu_bar(list) && !is_form && !awaits_toasts
        };
        let lists: Vec<&List> = main.chain(view.lists().iter().filter(is_telling)).filter(is_list).collect();
        let mut section_end = None;
        let mut run = Vec::new();
        let mut node = part.node;
        while node < part.end {
            let thing = view.thing(node);
            let starts_here = |list: &&&List| match list.records.is_empty() {
                true => list.whole.node == node,
                false => list.records.iter().any(|record| record.node == node),
            };
            let list = lists.iter().find(starts_here);
            if let Some(end) = self.told.get(&node) {
                node = *end;
                continue;
            }
            let has_content = list.is_some()
                || view.is_offered(node)
                || view.node(node).tag.is_empty() && !view.text(thing).is_empty();
            if headings.contains(&thing) {
                section_end = Some(view.section_under(thing).end);
            } else if has_content && section_end.take_if(|end| *end <= node).is_some() {
                self.line(2, std::mem::take(&mut run));
                self.lines.push("  outside that section".into());
            }
            if list.is_some() || headings.contains(&thing) {
                self.line(2, std::mem::take(&mut run));
            }
            if let Some(list) = list {
                let is_main_of = |scope: Thing| view.main_lists(scope).iter().any(|main| main.whole == list.whole);
                let title = match (is_main_of(view.page()), is_main_of(part)) {
                    (true, _) => "the main list".into(),
                    (_, true) => format!("the {kind}'s main list"),
                    _ => "a lesser list".into(),
                };
                // A list may run on under further headings, as the cards of a board do.
                let divides = |heading: &&Thing| {
                    heading.node > node && !list.records.iter().any(|record| record.holds(**heading))
                };
                let end = headings.iter().filter(divides).map(|heading| heading.node).min().unwrap_or(usize::MAX);
                let here: Vec<Thing> =
                    list.records.iter().copied().filter(|record| (node..end).contains(&record.node)).collect();
                self.list(
                    list,
                    &here,
                    &if here.len() < list.records.len() { format!("part of {title}") } else { title },
                );
                // What stands between the rows is still to be told.
                node = here.first().map_or(list.whole.end, |record| record.end);
                self.told.extend(here.iter().map(|record| (record.node, record.end)));
                continue;
            }
            if headings.contains(&thing) {
                let is_main = view.main_headings().contains(&thing);
                self.lines.push(format!(
                    "  heading {}{}",
                    excerpt(view.text(thing)),
                    if is_main { " (the main one)" } else { "" }
                ));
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
    }

    fn control(&self, thing: Thing) -> String {
        let view = self.oracle.view;
        let mut text = self.oracle.describe(thing);
        let content = view.content(thing);
        if matches!(view.role(thing.node), Role::Textbox | Role::Select | Role::Picker) && !content.is_empty() {
            let _ = write!(text, " = {}", if self.masked { "…".into() } else { excerpt(&content) });
        }
        if view.role(thing.node) == Role::Select {
            let options = thing.nodes().filter(|node| view.node(*node).tag == "option");
            let mut names: Vec<String> = options.map(|node| view.name(node)).collect();
            let mut chosen =
                self.focus.choose(names.iter().map(String::as_str), self.detail.sample_rows * 2).into_iter();
            let all = names.len();
            names.retain(|_| chosen.next() == Some(true));
            let _ = write!(text, " (options: {}{})", names.join(" / "), if names.len() < all { " / …" } else { "" });
        }
        let is_in = |state: &State| !self.masked && view.state(thing, *state) == Some(true);
        for state in [State::Checked, State::Disabled].into_iter().filter(is_in) {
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

    fn list(&mut self, list: &List, here: &[Thing], title: &str) {
        let view = self.oracle.view;
        let columns: Vec<String> =
            list.columns.iter().map(|column| view.text(*column)).filter(|name| !name.is_empty()).map(excerpt).collect();
        let columns = if columns.is_empty() { String::new() } else { format!(", with columns {}", columns.join(", ")) };
        self.lines.push(format!("    {title} of {} rows{columns}", list.records.len()));
        let texts = here.iter().map(|record| view.filled_text(*record));
        let chosen = self.focus.choose(texts, self.detail.sample_rows);
        let records =
            |is_told: bool| here.iter().zip(&chosen).filter(move |(_, is)| **is == is_told).map(|(record, _)| record);
        for record in records(true) {
            let text = if self.masked { view.text(*record) } else { view.filled_text(*record) };
            let mut items = vec![format!("{} = {}", self.row(*record), excerpt(&text.replace('\n', " | ")))];
            let is_form = |node: usize| view.role(node).is_field() || view.role(node) == Role::Button;
            let controls = view.controls(*record).filter(|node| *node != record.node).enumerate();
            let told = controls.filter(|(index, node)| *index < CONTROLS_IN_ROW || is_form(*node));
            items.extend(told.map(|(_, node)| self.control(view.thing(node))));
            self.line(3, items);
        }
        self.line(3, records(false).map(|record| self.row(*record)).collect());
    }

    /// A card that is one link has all of its text for a name.
    fn row(&self, record: Thing) -> String {
        let view = self.oracle.view;
        match view.role(record.node) == Role::Link && view.pieces(record).count() > 2 {
            true => format!("row {}", excerpt(&view.title_of(record))),
            false => self.oracle.describe(record),
        }
    }
}
