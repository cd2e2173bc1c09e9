//! Boxes that scroll, and virtual lists, which draw only the records that are scrolled into view.

use std::collections::BTreeMap;
use std::rc::Rc;

use sayso_core::snapshot::{Handle, Node, Snapshot};

use super::{List, View};

/// Something that scrolls.
#[derive(Clone, Copy, Debug)]
pub struct Pane {
    pub handle: Handle,
    pub top: f64,
    pub height: f64,
    pub full_height: f64,
    /// It holds a list, and a screenful or more of its length is blank.
    pub is_virtual: bool,
}

impl View {
    /// What scrolls on the page, the page itself included; virtual lists first.
    pub fn panes(&self) -> Vec<Pane> {
        let scrolling =
            self.elements(self.page(), |node| self.node(node).has(":scroll") && !self.role(node).is_field());
        let mut panes: Vec<Pane> = scrolling.into_iter().filter_map(|thing| self.pane(thing.node)).collect();
        panes.sort_by_key(|pane| !pane.is_virtual);
        panes
    }

    fn pane(&self, node: usize) -> Option<Pane> {
        let numbers: Vec<f64> =
            self.node(node).attribute(":scroll").split(' ').filter_map(|number| number.parse().ok()).collect();
        let [top, height, full_height] = numbers[..] else { return None };
        let origin = self.content_origin(node, top);
        let mut edges: Vec<f64> =
            self.pieces(self.thing(node)).map(|piece| self.boxes[piece].y - origin).chain([0.0, full_height]).collect();
        edges.sort_by(f64::total_cmp);
        let borders_blank = |list: &List| {
            let ends = [list.records.first(), list.records.last()]
                .map(|record| record.map_or(0.0, |record| self.rect(*record).middle().1 - origin));
            let reach = self.rect(list.records[0]).height * 1.5;
            edges.windows(2).any(|gap| {
                gap[1] - gap[0] > height.max(reach * 2.0)
                    && ((gap[1] - ends[0]).abs() < reach || (gap[0] - ends[1]).abs() < reach)
            })
        };
        let is_virtual = self.longest_list_in(node).is_some_and(|list| list.records.len() >= 3 && borders_blank(list));
        Some(Pane { handle: self.node(node).handle, top, height, full_height, is_virtual })
    }

    /// Where the top of a pane's content is drawn. The root's own box moves as it scrolls.
    fn content_origin(&self, pane: usize, top: f64) -> f64 {
        self.boxes[pane].y - if self.node(pane).tag == "html" { 0.0 } else { top }
    }

    fn longest_list_in(&self, pane: usize) -> Option<&List> {
        let scroller = |record: usize| self.lineage(record).find(|outer| self.node(*outer).has(":scroll"));
        let inside = self
            .lists
            .iter()
            .filter(|list| list.records.first().is_some_and(|record| scroller(record.node) == Some(pane)));
        inside.rev().max_by_key(|list| list.records.len())
    }
}

/// The snapshot that `base` would be if the virtual list in `pane` drew all its records, from views taken while
/// scrolling through it.
pub fn join_sweep(base: &View, pane: Handle, sweep: &[Rc<View>]) -> Option<Snapshot> {
    fn locate(view: &View, pane: Handle) -> Option<(&List, f64, f64)> {
        let node = view.snapshot.nodes.iter().position(|node| node.handle == pane)?;
        let top = view.pane(node)?.top;
        Some((view.longest_list_in(node)?, view.content_origin(node, top), top))
    }
    let (list, origin, _) = locate(base, pane)?;
    let mut records: BTreeMap<i64, Vec<Node>> = BTreeMap::new();
    for view in sweep {
        let (list, own_origin, _) = locate(view, pane)?;
        for record in &list.records {
            let place = (view.rect(*record).y - own_origin).round() as i64;
            if records.range(place - 3..=place + 3).next().is_none() {
                let nodes = record.nodes().map(|index| {
                    let mut node = view.node(index).clone();
                    node.parent = if record.has(node.parent) { node.parent - record.node } else { usize::MAX };
                    node.rect.y += origin - own_origin;
                    node
                });
                records.insert(place, nodes.collect());
            }
        }
    }
    // The records may each have a wrapper; all that lies from the first to the last gives way.
    let (first, last) = (list.records.iter().min()?, list.records.iter().max()?);
    let holder = base.lineage(first.node).skip(1).find(|outer| base.thing(*outer).holds(*last))?;
    let top_of = |node: usize| base.lineage(node).find(|outer| base.node(*outer).parent == holder);
    let replaced = top_of(first.node)?..base.ends[top_of(last.node)?].max(last.end);
    let own = base.snapshot.nodes.iter().take_while(|node| node.handle.document != 0).count();
    let mut nodes = base.snapshot.nodes[..replaced.start].to_vec();
    for record in records.into_values() {
        let start = nodes.len();
        nodes.extend(record.into_iter().map(|node| Node {
            parent: node.parent.checked_add(start).filter(|_| node.parent != usize::MAX).unwrap_or(holder),
            ..node
        }));
    }
    let resumed = nodes.len();
    nodes.extend(base.snapshot.nodes.get(replaced.end..own)?.iter().cloned().map(|node| {
        let parent = if node.parent < replaced.start { node.parent } else { node.parent - replaced.end + resumed };
        Node { parent, ..node }
    }));
    Some(Snapshot { nodes, ..base.snapshot.clone() })
}
