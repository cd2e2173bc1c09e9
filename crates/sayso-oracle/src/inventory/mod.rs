//! All that a page offers and shows, as plain data. An [`Inventory`] serves those who have no spec to say what to look for.

mod naming;
mod taking;

use std::collections::BTreeSet;

use sayso_core::snapshot::Handle;
use sayso_core::step::Kind;

use crate::Widget;

#[derive(Clone, Debug, Default)]
pub struct Inventory {
    pub url: String,
    pub title: String,
    pub lang: String,
    pub status: Option<u16>,
    /// The main heading of what is in front.
    pub heading: String,
    /// What lies over the page: a dialog, a menu or the browser's dialog.
    pub overlay: Option<Kind>,
    pub controls: Vec<Control>,
    /// The main list comes first.
    pub lists: Vec<Listing>,
    pub lines: Vec<Line>,
    pub notices: Vec<Notice>,
    /// The addresses of the pictures that could not be loaded.
    pub broken_images: Vec<String>,
    /// A list draws only the rows in view.
    pub is_virtual: bool,
    /// The page is blank, or says that it is loading.
    pub is_unfinished: bool,
    /// The kinds of element that what is in front is built of.
    pub skeleton: BTreeSet<String>,
    /// A digest of all that is drawn, open or downloaded, apart from the focus and the scrolling.
    pub looks: u64,
    /// A digest of how far the page and its parts have scrolled.
    pub scrolling: u64,
}

/// The index of a list, and of a row in it.
pub type RowIndex = (usize, usize);

#[derive(Clone, Debug)]
pub struct Control {
    pub handle: Handle,
    pub kind: Kind,
    pub widget: Widget,
    pub name: String,
    /// Its name is written on it.
    pub is_worded: bool,
    /// What its picture means, such as "delete".
    pub icon: Option<&'static str>,
    /// The header, sidebar or the like that it lies in, or else `Main`.
    pub region: Kind,
    /// No dialog or menu keeps it from being used.
    pub is_in_front: bool,
    pub row: Option<RowIndex>,
    /// It is the row itself.
    pub is_row: bool,
    /// It is the heading of this column, or stands in it.
    pub heads: Option<String>,
    /// The controls that stand together with it have the same number.
    pub group: usize,
    /// The fields and buttons of one form have the same number.
    pub form: usize,
    /// It is a button that sends a `form` element.
    pub submits: bool,
    /// The nearest heading above it.
    pub caption: String,
    /// An input's type, or else its tag.
    pub input: String,
    /// The words of its `name`, `id` and `autocomplete`.
    pub identifier: String,
    pub class: String,
    pub placeholder: String,
    pub value: String,
    /// The options of a native drop-down that can be chosen.
    pub options: Vec<String>,
    pub address: Option<String>,
    /// It is disabled or read-only.
    pub is_barred: bool,
    pub is_selected: bool,
    pub is_required: bool,
    /// It says that it opens a menu or unfolds something.
    pub opens: bool,
    /// It, or a small box around it, has a listener for clicks.
    pub listens: bool,
}

impl Control {
    /// A control in the page's content, of which nothing else is known.
    pub fn new(kind: Kind, name: &str) -> Self {
        Self {
            handle: Handle::default(),
            kind,
            widget: Widget::Other,
            name: name.into(),
            is_worded: true,
            icon: None,
            region: Kind::Main,
            is_in_front: true,
            row: None,
            is_row: false,
            heads: None,
            group: 0,
            form: 0,
            submits: false,
            caption: String::new(),
            input: String::new(),
            identifier: String::new(),
            class: String::new(),
            placeholder: String::new(),
            value: String::new(),
            options: Vec::new(),
            address: None,
            is_barred: false,
            is_selected: false,
            is_required: false,
            opens: false,
            listens: false,
        }
    }

    pub fn is_field(&self) -> bool {
        matches!(self.kind, Kind::Field | Kind::Checkbox | Kind::Radio)
    }
}

#[derive(Clone, Debug, Default)]
pub struct Listing {
    /// How it is built. It stays the same when the rows change.
    pub shape: String,
    pub is_main: bool,
    pub columns: Vec<String>,
    pub rows: Vec<Row>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Row {
    pub title: String,
    pub cells: Vec<Cell>,
}

/// A line of a row, or what one of its fields holds.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Cell {
    pub text: String,
    /// Its column's heading, or else its place in the row, which is the same in rows that are built alike.
    pub slot: String,
    pub is_field: bool,
}

/// Text that is laid out together.
#[derive(Clone, Debug, Default)]
pub struct Line {
    pub text: String,
    pub row: Option<RowIndex>,
    /// It is in a header, sidebar or the like.
    pub is_furniture: bool,
    pub is_in_front: bool,
    /// It is in a notice.
    pub is_passing: bool,
    /// It is code, or is being edited.
    pub is_verbatim: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Notice {
    pub text: String,
    /// It is drawn as an error.
    pub is_error: bool,
}
