//! The form in which `page/wire.js` sends a document's nodes: each distinct content once, and the rest as numbers.
//!
//! An edit is either `0, first, count, across, down`, which copies and shifts nodes of the snapshot before, or a node's
//! number, depth, flags, box and content. Lengths are in tenths of a pixel. A content of `-1 - place` is that of the
//! node which was at `place`.

use sayso_core::snapshot::{Handle, Limit, Node, Rect};
use serde::Deserialize;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) enum Reply {
    Page(Page),
    BadSelector(String),
    TooLarge(Limit),
}

#[derive(Deserialize)]
pub(crate) struct Page {
    /// 0 unless the next snapshot can be sent as differences from this one.
    pub serial: u64,
    pub url: String,
    pub title: String,
    pub lang: String,
    pub viewport: Rect,
    contents: Vec<Content>,
    edits: Vec<f64>,
}

/// A node with only its tag, text and attributes.
#[derive(Deserialize)]
#[serde(from = "Vec<String>")]
struct Content(Node);

impl From<Vec<String>> for Content {
    fn from(parts: Vec<String>) -> Self {
        let mut parts = parts.into_iter();
        let (tag, text) = (parts.next().unwrap_or_default(), parts.next().unwrap_or_default());
        let attributes = std::iter::from_fn(|| parts.next().zip(parts.next())).collect();
        Self(Node { tag, text, attributes, ..Node::default() })
    }
}

/// A document's own nodes, each with its depth in place of its parent.
#[derive(Default)]
pub(crate) struct Rows {
    pub serial: u64,
    pub nodes: Vec<Node>,
}

impl Page {
    /// Nothing if the edits make no sense.
    pub fn rows(&self, document: u32, earlier: &Rows) -> Option<Rows> {
        let mut nodes = Vec::with_capacity(earlier.nodes.len().max(self.edits.len() / 8));
        let mut edits = &self.edits[..];
        while nodes.len() <= Limit::Nodes.most() {
            edits = match *edits {
                [] => return Some(Rows { serial: self.serial, nodes }),
                [0.0, first, count, across, down, ref rest @ ..] => {
                    let shifted = |length: f64, by: f64| ((length * 10.0).round() + by) / 10.0;
                    nodes.extend(earlier.nodes.get(first as usize..)?.get(..count as usize)?.iter().map(|node| Node {
                        rect: Rect { x: shifted(node.rect.x, across), y: shifted(node.rect.y, down), ..node.rect },
                        ..node.clone()
                    }));
                    rest
                }
                [number, depth, flags, x, y, width, height, content, ref rest @ ..] => {
                    let content = match content {
                        0.0.. => &self.contents.get(content as usize)?.0,
                        _ => earlier.nodes.get((-1.0 - content) as usize)?,
                    };
                    nodes.push(Node {
                        handle: Handle { document, node: number as u32 },
                        parent: depth as usize,
                        flags: flags as u32,
                        rect: [x, y, width, height].map(|tenths| tenths / 10.0).into(),
                        ..content.clone()
                    });
                    rest
                }
                _ => return None,
            };
        }
        None
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn page(edits: &[i32]) -> Page {
        let contents = json!([["p", "", "title", "a", "title", "b"], ["", "Hello"]]);
        let page = json!({
            "serial": 1, "url": "", "title": "", "lang": "", "viewport": [0, 0, 9, 9], "contents": contents, "edits": edits,
        });
        serde_json::from_value(page).unwrap()
    }

    #[test]
    fn edits_add_copy_and_move_nodes_and_nonsense_is_refused() {
        let first = page(&[1, 0, 0, 0, 0, 15, 10, 0, 2, 1, 2, 0, 0, 5, 5, 1]).rows(7, &Rows::default()).unwrap();
        assert_eq!((first.nodes[0].attribute("title"), first.nodes[0].rect.width), ("b", 1.5));
        let second = page(&[0, 0, 1, 0, -25, 2, 1, 2, 0, 30, 5, 5, -2]).rows(7, &first).unwrap();
        assert_eq!(second.nodes[0], Node { rect: [0.0, -2.5, 1.5, 1.0].into(), ..first.nodes[0].clone() });
        assert_eq!((second.nodes[1].text.as_str(), second.nodes[1].rect.y), ("Hello", 3.0));
        for edits in [&[0, 1, 2, 0, 0][..], &[1, 0], &[1, 0, 0, 0, 0, 0, 0, 2], &[1, 0, 0, 0, 0, 0, 0, -3]] {
            assert!(page(edits).rows(7, &first).is_none(), "{edits:?}");
        }
    }
}
