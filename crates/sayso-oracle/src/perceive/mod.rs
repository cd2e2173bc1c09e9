//! Reads a snapshot as a person reads a page. A [`View`] knows its text, controls, regions, records and messages.
//!
//! Markup is believed where it says something. Where it is silent, layout decides, and class names are only hints.

mod controls;
mod extras;
mod fields;
mod grids;
mod main_list;
mod messages;
mod pairs;
mod panes;
mod records;
mod regions;
mod sections;
mod shapes;
mod text;

use std::cell::OnceCell;
use std::collections::{HashMap, HashSet};

pub(crate) use controls::Role;
pub(crate) use extras::tag;
pub use panes::{Pane, join_sweep};
pub(crate) use records::List;
use sayso_core::snapshot::{Handle, Node, Rect, Snapshot, flag};
use text::Transcript;

use crate::inventory::Inventory;
use crate::lexicon::{has_identifier_word, hints};

/// Something on the page: the nodes from `node` up to `end`. That is one subtree or, for a section that is only a
/// heading and what follows it, several in a row.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Thing {
    pub node: usize,
    pub end: usize,
}

impl Thing {
    pub fn holds(self, other: Self) -> bool {
        self.node <= other.node && other.end <= self.end
    }

    pub fn has(self, node: usize) -> bool {
        self.nodes().contains(&node)
    }

    pub fn nodes(self) -> std::ops::Range<usize> {
        self.node..self.end
    }
}

/// Drops each thing that lies inside another.
pub(crate) fn outermost(mut things: Vec<Thing>) -> Vec<Thing> {
    things.sort_by_key(|thing| (thing.node, std::cmp::Reverse(thing.end)));
    things.dedup_by(|later, kept| kept.holds(*later));
    things
}

/// Drops each thing that has another inside it, keeping the order of the rest.
pub(crate) fn innermost(things: Vec<Thing>) -> Vec<Thing> {
    let mut sorted = things.clone();
    sorted.sort_by_key(|thing| (thing.node, std::cmp::Reverse(thing.end)));
    sorted.dedup();
    let outer = sorted.windows(2).filter(|pair| pair[0].holds(pair[1])).map(|pair| pair[0]);
    let mut dropped: HashSet<Thing> = outer.collect();
    things.into_iter().filter(|thing| dropped.insert(*thing)).collect()
}

/// The smallest range around all of some things.
pub(crate) fn hull(things: &[Thing]) -> Option<Thing> {
    things.iter().copied().reduce(|a, b| Thing { node: a.node.min(b.node), end: a.end.max(b.end) })
}

/// Some things, sorted so that it is quick to tell whether any of them holds another thing.
pub(crate) struct Cover(Vec<Thing>);

impl Cover {
    pub fn of(things: &[Thing]) -> Self {
        Self(outermost(things.to_vec()))
    }

    pub fn holds(&self, thing: Thing) -> bool {
        self.0[..self.0.partition_point(|own| own.node <= thing.node)].last().is_some_and(|own| own.holds(thing))
    }
}

pub struct View {
    snapshot: Snapshot,
    ends: Vec<usize>,
    /// Whether anything of each node can be seen.
    seen: Vec<bool>,
    /// Each node's box, or its children's where it has none of its own.
    boxes: Vec<Rect>,
    roles: Vec<Role>,
    /// What is written on the page, without what its fields hold.
    written: Transcript,
    /// The same, with what the fields hold.
    filled: Transcript,
    /// Every node by its handle, in order. A list that was read while scrolling can have a handle several times.
    handles: OnceCell<Vec<((u32, u32), usize)>>,
    regions: OnceCell<regions::Regions>,
    messages: OnceCell<Vec<Thing>>,
    errors: OnceCell<Vec<Thing>>,
    headings: OnceCell<Vec<(Thing, u32)>>,
    main_headings: OnceCell<Vec<Thing>>,
    lists: Vec<List>,
    /// For each node, the records that start there, outermost first, each with the index of its list.
    record_starts: HashMap<usize, Vec<(usize, Thing)>>,
    columns: Vec<Thing>,
    /// The kinds of list seen so far in this scenario, so that one is still known with one record or none.
    patterns: Vec<shapes::Pattern>,
    inventory: OnceCell<Inventory>,
}

impl View {
    /// Reads a snapshot. `earlier` is the view before it in the same scenario.
    pub fn new(mut snapshot: Snapshot, earlier: Option<&Self>) -> Self {
        extras::add(&mut snapshot);
        let nodes = &snapshot.nodes;
        let mut ends: Vec<usize> = (1..=nodes.len()).collect();
        let mut seen: Vec<bool> = nodes.iter().map(|node| !node.is(flag::UNSEEN) && node.rect.area() > 0.0).collect();
        let mut boxes: Vec<Rect> = nodes.iter().map(|node| node.rect).collect();
        for (index, node) in nodes.iter().enumerate().skip(1).rev() {
            ends[node.parent] = ends[node.parent].max(ends[index]);
            seen[node.parent] |= seen[index];
            if seen[index] && nodes[node.parent].rect.area() == 0.0 {
                boxes[node.parent] = boxes[node.parent].union(boxes[index]);
            }
        }
        let mut view = Self {
            snapshot,
            ends,
            seen,
            boxes,
            roles: Vec::new(),
            written: Transcript::default(),
            filled: Transcript::default(),
            handles: OnceCell::new(),
            regions: OnceCell::new(),
            messages: OnceCell::new(),
            errors: OnceCell::new(),
            headings: OnceCell::new(),
            main_headings: OnceCell::new(),
            lists: Vec::new(),
            record_starts: HashMap::new(),
            columns: Vec::new(),
            patterns: earlier.map(|view| view.patterns.clone()).unwrap_or_default(),
            inventory: OnceCell::new(),
        };
        view.roles = view.native_roles();
        (view.written, view.filled) = (Transcript::of(&view, false), Transcript::of(&view, true));
        view.add_custom_controls();
        view.find_lists();
        view
    }

    pub fn snapshot(&self) -> &Snapshot {
        &self.snapshot
    }

    pub fn inventory(&self) -> &Inventory {
        self.inventory.get_or_init(|| Inventory::of(self))
    }

    /// Whether both show the same page of the app, though its content may have changed.
    pub fn is_same_page(&self, other: &Self) -> bool {
        /// The path, with the route of a single-page app, and then the queries.
        fn parts(url: &str) -> [&str; 4] {
            let (address, fragment) = url.split_once('#').unwrap_or((url, ""));
            let route = if fragment.starts_with(['/', '!']) { fragment } else { "" };
            let [(path, query), (route, options)] =
                [address, route].map(|part| part.split_once('?').unwrap_or((part, "")));
            [path.trim_end_matches('/'), route.trim_end_matches('/'), query, options]
        }
        let identity = |view: &Self| {
            let heading = view.main_headings().first().map_or("", |heading| view.text(*heading));
            format!("{} {heading}", view.snapshot.title).replace(|letter: char| letter.is_ascii_digit(), "")
        };
        let (ours, theirs) = (parts(&self.snapshot.url), parts(&other.snapshot.url));
        ours[..2] == theirs[..2] && (ours == theirs || identity(self) == identity(other))
    }

    pub fn node(&self, index: usize) -> &Node {
        &self.snapshot.nodes[index]
    }

    pub fn thing(&self, node: usize) -> Thing {
        Thing { node, end: self.ends[node] }
    }

    pub fn page(&self) -> Thing {
        self.thing(0)
    }

    pub fn is_seen(&self, node: usize) -> bool {
        self.seen[node]
    }

    pub(crate) fn rect(&self, thing: Thing) -> Rect {
        self.siblings(thing.node, thing.end).fold(Rect::default(), |all, node| all.union(self.boxes[node]))
    }

    /// The subtrees that fill a range of nodes.
    fn siblings(&self, start: usize, end: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(start), |node| self.ends.get(*node).copied()).take_while(move |node| *node < end)
    }

    /// The children that can be seen.
    pub fn children(&self, node: usize) -> impl Iterator<Item = usize> {
        self.siblings(node + 1, self.ends[node]).filter(|child| self.seen[*child])
    }

    /// The nearest sibling before a node that can be seen.
    fn sibling_before(&self, node: usize) -> Option<usize> {
        let parent = self.node(node).parent;
        let before = |next: &usize| {
            let mut lineage = self.lineage(next.checked_sub(1)?).take_while(|outer| *outer > parent);
            lineage.find(|outer| self.node(*outer).parent == parent)
        };
        std::iter::successors(before(&node), before).find(|sibling| self.seen[*sibling])
    }

    /// The node itself, then its parent, and so on up to the root.
    pub fn lineage(&self, node: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(node), |node| (*node > 0).then(|| self.node(*node).parent))
    }

    /// The elements in `scope` that can be seen and pass `test`.
    pub(crate) fn elements(&self, scope: Thing, test: impl Fn(usize) -> bool) -> Vec<Thing> {
        let passes = |node: &usize| self.seen[*node] && !self.node(*node).tag.is_empty() && test(*node);
        scope.nodes().filter(passes).map(|node| self.thing(node)).collect()
    }

    /// Whether the element has one of these tags, or one of these ARIA roles.
    #[inline]
    pub(crate) fn is_a(&self, node: usize, tags: &[&str], roles: &[&str]) -> bool {
        let node = self.node(node);
        tags.contains(&node.tag.as_str()) || !roles.is_empty() && roles.contains(&node.attribute("role"))
    }

    /// Whether the element's class or id hints at a kind in `data/hints.txt`.
    pub(crate) fn hints_at(&self, node: usize, kind: &str) -> bool {
        let (class, id) = (self.node(node).attribute("class"), self.node(node).attribute("id"));
        if class.is_empty() && id.is_empty() {
            return false;
        }
        let wanted = hints(kind);
        // A utility class such as `has-error` or `hover:text-info` is about something else than its element.
        let own = |name: &&str| {
            !name.contains(':')
                && !["has-", "with-", "no-", "text-", "bg-", "border-", "ring-", "shadow-", "items-", "btn-", "badge-"]
                    .iter()
                    .any(|start| name.starts_with(start))
        };
        class.split(' ').chain([id]).filter(own).any(|name| has_identifier_word(name, wanted))
    }

    /// The nodes of the same document that an attribute such as `:labels` lists.
    pub fn referred(&self, node: usize, attribute: &str) -> Vec<usize> {
        let node = self.node(node);
        let with_number = |number: u32| {
            let key = |Handle { document, node }| (document, node);
            let handles = self.handles.get_or_init(|| {
                let mut handles: Vec<_> = self.snapshot.nodes.iter().map(|node| key(node.handle)).zip(0..).collect();
                handles.sort();
                handles
            });
            let wanted = (node.handle.document, number);
            let from = &handles[handles.partition_point(|(handle, _)| *handle < wanted)..];
            from.iter().take_while(move |(handle, _)| *handle == wanted).map(|(_, index)| *index)
        };
        let numbers = node.attribute(attribute).split(' ').filter_map(|number| number.parse().ok());
        let mut found: Vec<usize> = numbers.flat_map(with_number).collect();
        found.sort_unstable();
        found.dedup();
        found
    }
}
