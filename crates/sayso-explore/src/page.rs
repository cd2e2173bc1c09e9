//! The page that shows an exploration to a person: its findings, its map and its manual. It has no script.

use std::collections::VecDeque;
use std::path::Path;

use askama::Template;

use crate::exploration::{Ending, Exploration, Finding, Map, State};

const BOX: (usize, usize) = (210, 44);
const GAP: (usize, usize) = (70, 10);
const LONGEST_LABEL: usize = 28;

struct Node<'a> {
    state: &'a State,
    x: usize,
    y: usize,
    has_finding: bool,
}

struct Arc<'a> {
    path: String,
    by: &'a str,
    /// It is on a shortest way from the first page.
    is_main: bool,
}

#[derive(Template)]
#[template(path = "index.html")]
struct Page<'a> {
    exploration: &'a Exploration,
    folder: &'a Path,
    nodes: Vec<Node<'a>>,
    arcs: Vec<Arc<'a>>,
    width: usize,
    height: usize,
}

impl Page<'_> {
    fn short(&self, text: &str) -> String {
        let cut = text.char_indices().nth(LONGEST_LABEL).map(|(at, _)| at);
        cut.map_or(text.into(), |at| format!("{}…", &text[..at]))
    }

    fn picture(&self, finding: &Finding) -> Option<String> {
        let path = finding.scenario.cause.as_ref()?.screenshot.as_ref()?;
        Some(path.strip_prefix(self.folder).ok()?.display().to_string())
    }

    fn ending(&self) -> &str {
        match &self.exploration.ending {
            Ending::Complete => "all that was on offer was tried",
            Ending::Budget => "the budget was spent",
            Ending::Interrupted => "it was interrupted",
            Ending::Breakdown(problem) => problem,
        }
    }
}

/// For each state, the one from which it is reached soonest. One that no edge leads to has none.
fn parents(map: &Map) -> Vec<Option<usize>> {
    let (mut parents, mut seen) = (vec![None; map.states.len()], vec![false; map.states.len()]);
    for root in 0..map.states.len() {
        let mut queue: VecDeque<usize> =
            (!std::mem::replace(&mut seen[root], true)).then_some(root).into_iter().collect();
        while let Some(from) = queue.pop_front() {
            for edge in map.edges.iter().filter(|edge| edge.from == from) {
                if !std::mem::replace(&mut seen[edge.to], true) {
                    parents[edge.to] = Some(from);
                    queue.push_back(edge.to);
                }
            }
        }
    }
    parents
}

/// The column and the row of each state: a tree that grows to the right, with a first child beside its parent.
fn cells(parents: &[Option<usize>]) -> Vec<(usize, usize)> {
    let children = |parent: Option<usize>| (0..parents.len()).filter(move |child| parents[*child] == parent);
    let (mut cells, mut row) = (vec![(0, 0); parents.len()], 0);
    let mut stack: Vec<(usize, usize)> = children(None).rev().map(|root| (root, 0)).collect();
    while let Some((state, column)) = stack.pop() {
        cells[state] = (column, row);
        row += usize::from(children(Some(state)).next().is_none());
        stack.extend(children(Some(state)).rev().map(|child| (child, column + 1)));
    }
    cells
}

pub(crate) fn render<'a>(exploration: &'a Exploration, folder: &Path) -> askama::Result<String> {
    let (map, parents) = (&exploration.map, parents(&exploration.map));
    let node = |(state, (column, row)): (&'a State, (usize, usize))| Node {
        state,
        x: 2 + column * (BOX.0 + GAP.0),
        y: 2 + row * (BOX.1 + GAP.1),
        has_finding: exploration.findings.iter().any(|finding| finding.state == state.id),
    };
    let nodes: Vec<Node> = map.states.iter().zip(cells(&parents)).map(node).collect();
    let arcs = map.edges.iter().map(|edge| {
        let (from, to) = (&nodes[edge.from], &nodes[edge.to]);
        let (x, y, end_y) = (from.x + BOX.0, from.y + BOX.1 / 2, to.y + BOX.1 / 2);
        let path =
            format!("M{x} {y}C{} {y} {} {end_y} {} {end_y}", x + GAP.0 / 2, to.x as isize - GAP.0 as isize / 2, to.x);
        Arc { path, by: &edge.by, is_main: parents[edge.to] == Some(edge.from) }
    });
    let (width, height) =
        nodes.iter().fold((0, 0), |(x, y), node| (x.max(node.x + BOX.0 + GAP.0), y.max(node.y + BOX.1 + 2)));
    Page { exploration, folder, arcs: arcs.collect(), nodes, width, height }.render()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Edge;

    #[test]
    fn each_state_has_a_cell_of_its_own_beside_the_one_that_leads_to_it() {
        let state = |id| State { id, kind: "page".into(), name: String::new(), address: String::new() };
        let edges =
            [(0, 1), (1, 2), (2, 0), (0, 3), (1, 3), (1, 4)].map(|(from, to)| Edge { from, to, by: String::new() });
        let map = Map { version: 1, states: (0..6).map(state).collect(), edges: edges.into() };
        assert_eq!(cells(&parents(&map)), [(0, 0), (1, 0), (2, 0), (1, 2), (2, 1), (0, 3)]);
    }
}
