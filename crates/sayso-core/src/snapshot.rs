//! A page at one moment, as plain data. The browser takes a [`Snapshot`] and the oracle reads it.
//!
//! A snapshot holds facts (tags, boxes, attributes) and no interpretation. Frames and shadow trees are already
//! grafted into one tree, in the order in which they are drawn.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

pub use crate::attributes::Attributes;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Snapshot {
    pub url: String,
    pub title: String,
    /// The page's language tag, which decides how "1.234" and "01/02/2030" are read.
    pub lang: String,
    /// The HTTP status of the page, where known.
    pub status: Option<u16>,
    pub viewport: Rect,
    /// In document order, so a parent comes before its children. The first node is the root.
    pub nodes: Vec<Node>,
    /// The origin of each document, by [`Handle::document`].
    pub origins: BTreeMap<u32, String>,
    /// The browser's own dialog, if one is open. It keeps the page from being read, so there are no nodes.
    pub dialog: Option<BrowserDialog>,
    /// The titles of the open tabs, oldest first.
    pub tabs: Vec<String>,
    pub downloads: Vec<Download>,
}

/// How large a page may be. A larger one is not read at all, since a part of it could give a wrong verdict.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, thiserror::Error)]
#[serde(rename_all = "lowercase")]
pub enum Limit {
    #[error("more than 200,000 elements and runs of text")]
    Nodes,
    #[error("elements nested more than 600 deep")]
    Depth,
    #[error("more than 5,000,000 characters of text")]
    Text,
}

impl Limit {
    pub const fn most(self) -> usize {
        match self {
            Self::Nodes => 200_000,
            Self::Depth => 600,
            Self::Text => 5_000_000,
        }
    }
}

/// Names a node for as long as its document lives.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Handle {
    pub document: u32,
    pub node: u32,
}

/// An element, or a run of text when `tag` is empty.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Node {
    pub handle: Handle,
    /// The index of the parent; the root is its own parent.
    pub parent: usize,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub tag: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub text: String,
    /// Relative to the viewport of the top frame.
    pub rect: Rect,
    /// A sum of the constants in [`flag`].
    pub flags: u32,
    /// Some of the element's attributes, and these computed ones: `:value`, `:label` (the text of its labels),
    /// `:description`, `:validation` (the browser's complaint), `:glyph` (generated content or a picture),
    /// `:font` (size in pixels), `:scroll` (top, visible height and full height), `:controls` and `:labels`
    /// (node numbers), and `:css` (the selectors that it matches, one on each line).
    #[serde(skip_serializing_if = "Attributes::is_empty")]
    pub attributes: Attributes,
}

impl Node {
    pub fn is(&self, flag: u32) -> bool {
        self.flags & flag != 0
    }

    /// The attribute's value; empty when it is absent.
    #[inline]
    pub fn attribute(&self, name: &str) -> &str {
        self.attributes.get(name).map_or("", String::as_str)
    }

    pub fn has(&self, attribute: &str) -> bool {
        self.attributes.get(attribute).is_some()
    }
}

/// Facts about a node. The page script has the same numbers.
pub mod flag {
    /// Laid out, but not to be seen: transparent, clipped away or off the page.
    pub const UNSEEN: u32 = 1;
    /// Flows with the text around it.
    pub const INLINE: u32 = 1 << 1;
    /// Has a hand or grab cursor that it does not merely inherit.
    pub const POINTER: u32 = 1 << 2;
    /// Listens for clicks or presses.
    pub const LISTENS: u32 = 1 << 3;
    pub const CHECKED: u32 = 1 << 4;
    pub const DISABLED: u32 = 1 << 5;
    pub const FOCUSED: u32 = 1 << 6;
    /// The root of an editable region.
    pub const EDITABLE: u32 = 1 << 7;
    pub const FIXED: u32 = 1 << 8;
    pub const ABSOLUTE: u32 = 1 << 9;
    pub const BOLD: u32 = 1 << 10;
    /// Its text is red.
    pub const RED: u32 = 1 << 11;
    /// Has a background of its own.
    pub const FILLED: u32 = 1 << 12;
    /// Has a border on all sides, or a shadow.
    pub const BORDERED: u32 = 1 << 13;
    /// Its text is struck through.
    pub const STRUCK: u32 = 1 << 14;
    /// A picture that could not be loaded, or a frame that could not be read.
    pub const BROKEN: u32 = 1 << 15;
    /// Something else lies over its middle.
    pub const COVERED: u32 = 1 << 16;
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(from = "[f64; 4]", into = "[f64; 4]")]
pub struct Rect {
    pub x: f64,
    pub y: f64,
    pub width: f64,
    pub height: f64,
}

impl Rect {
    pub fn right(self) -> f64 {
        self.x + self.width
    }

    pub fn bottom(self) -> f64 {
        self.y + self.height
    }

    pub fn area(self) -> f64 {
        self.width * self.height
    }

    pub fn middle(self) -> (f64, f64) {
        (self.x + self.width / 2.0, self.y + self.height / 2.0)
    }

    /// The empty space between two boxes, across and down.
    pub fn gap(self, other: Self) -> (f64, f64) {
        let across = (other.x - self.right()).max(self.x - other.right());
        let down = (other.y - self.bottom()).max(self.y - other.bottom());
        (across.max(0.0), down.max(0.0))
    }

    /// The smallest box around both. A box with no area counts for nothing.
    pub fn union(self, other: Self) -> Self {
        if self.area() == 0.0 || other.area() == 0.0 {
            return if self.area() == 0.0 { other } else { self };
        }
        let (x, y) = (self.x.min(other.x), self.y.min(other.y));
        Self { x, y, width: self.right().max(other.right()) - x, height: self.bottom().max(other.bottom()) - y }
    }
}

impl From<[f64; 4]> for Rect {
    fn from([x, y, width, height]: [f64; 4]) -> Self {
        Self { x, y, width, height }
    }
}

impl From<Rect> for [f64; 4] {
    fn from(rect: Rect) -> Self {
        [rect.x, rect.y, rect.width, rect.height]
    }
}

/// An `alert`, `confirm` or `prompt`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct BrowserDialog {
    /// Tells one dialog from the next with the same words.
    pub serial: u32,
    pub kind: String,
    pub message: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Download {
    pub name: String,
    /// The content, when it is text of a reasonable size.
    pub text: Option<String>,
}
