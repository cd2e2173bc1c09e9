//! The closed word classes of the step language. Each is declared once, with its spellings, for parser and printer.

use crate::outcome::Authority;

macro_rules! word_class {
    ($(#[$doc:meta])* $name:ident { $($(#[$about:meta])* $variant:ident = [$($spelling:literal),+],)+ }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum $name { $($(#[$about])* $variant,)+ }

        impl $name {
            /// Every member, with its spellings. The first spelling is the canonical one.
            pub const ALL: &[(Self, &[&str])] = &[$((Self::$variant, &[$($spelling),+]),)+];

            pub fn spellings(self) -> &'static [&'static str] {
                match self { $(Self::$variant => &[$($spelling),+],)+ }
            }
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.write_str(self.spellings()[0])
            }
        }
    };
}

word_class! {
    /// What a thing on the page is to a person. The second spelling, where there is one, is the plural.
    Kind {
        Page = ["page"],
        /// Anything that can be clicked.
        Control = ["control", "controls"],
        Button = ["button", "buttons"],
        Link = ["link", "links"],
        /// A text box, editor, drop-down or any other input.
        Field = ["field", "fields", "dropdown", "dropdowns"],
        Checkbox = ["checkbox", "checkboxes"],
        Radio = ["radio", "radios"],
        /// An entry of a drop-down or a menu.
        Option = ["option", "options"],
        /// A tab within the page.
        Tab = ["tab", "tabs"],
        Heading = ["heading", "headings"],
        Text = ["text", "texts"],
        Image = ["image", "images"],
        Highlight = ["highlight", "highlights"],
        /// A record: a row of a table, an item of a list, or a card.
        Row = ["row", "rows", "item", "items", "card", "cards"],
        Cell = ["cell", "cells"],
        List = ["list", "lists", "table", "tables"],
        /// A part of the page, known by its heading or label.
        Section = ["section", "sections"],
        /// Whatever goes by a name: the page itself, a record, a section or a dialog.
        Part = ["part", "parts"],
        /// A side or corner of the page, such as "top left".
        Area = ["area", "areas"],
        Form = ["form", "forms"],
        /// A dialog of the page or of the browser.
        Dialog = ["dialog", "dialogs"],
        Menu = ["menu", "menus"],
        Header = ["header", "headers"],
        Footer = ["footer", "footers"],
        Sidebar = ["sidebar", "sidebars"],
        Main = ["main"],
        Navigation = ["navigation"],
        Breadcrumb = ["breadcrumb", "breadcrumbs"],
        Message = ["message", "messages"],
        /// A complaint about a field or a form.
        Error = ["error", "errors"],
        Tooltip = ["tooltip", "tooltips"],
        Frame = ["frame", "frames"],
        Download = ["download", "downloads"],
        BrowserTab = ["browser tab", "browser tabs"],
        BrowserDialog = ["browser dialog", "browser dialogs"],
        /// The escape hatch for people: the name is a CSS selector.
        Css = ["css"],
    }
}

impl Kind {
    pub fn plural(self) -> &'static str {
        self.spellings().get(1).unwrap_or(&self.spellings()[0])
    }
}

word_class! {
    /// An action that needs a target and nothing else.
    Gesture {
        Click = ["click"],
        DoubleClick = ["double-click"],
        RightClick = ["right-click"],
        Hover = ["hover"],
        Tick = ["tick"],
        Untick = ["untick"],
        Clear = ["clear"],
        ScrollTo = ["scroll to"],
    }
}

word_class! {
    Relation {
        In = ["in"],
        Outside = ["outside"],
        /// What belongs to a field: its errors or its options.
        Of = ["of"],
        Near = ["near"],
        Above = ["above"],
        Below = ["below"],
        LeftOf = ["left of"],
        RightOf = ["right of"],
    }
}

word_class! {
    /// The type of an amount.
    Unit {
        Number = ["number"],
        Money = ["money"],
        Percent = ["percent"],
        Duration = ["duration"],
        Date = ["date"],
    }
}

word_class! {
    /// Where an amount stands in relation to a word.
    Side {
        Before = ["before"],
        After = ["after"],
        Beside = ["beside"],
    }
}

word_class! {
    Operator {
        Add = ["+"],
        Subtract = ["-"],
        Multiply = ["*"],
        Divide = ["/"],
    }
}

word_class! {
    Comparison {
        Equal = ["="],
        Unequal = ["!="],
        Less = ["<"],
        AtMost = ["<="],
        Greater = [">"],
        AtLeast = [">="],
        /// Whole words, in order; for a list, one of its items.
        Contains = ["contains"],
        /// Also inside a word.
        HasLetters = ["has letters"],
        StartsWith = ["starts with"],
        EndsWith = ["ends with"],
        /// A paraphrase: every content word and number, with the same polarity.
        Says = ["says"],
        SameItems = ["has the same items as"],
    }
}

word_class! {
    Order {
        Ascending = ["ascending"],
        Descending = ["descending"],
        StrictlyAscending = ["strictly ascending"],
        StrictlyDescending = ["strictly descending"],
    }
}

word_class! {
    State {
        Checked = ["checked"],
        Selected = ["selected"],
        Enabled = ["enabled"],
        Disabled = ["disabled"],
        ReadOnly = ["read-only"],
        Focused = ["focused"],
        Empty = ["empty"],
        Required = ["required"],
        Invalid = ["invalid"],
        Expanded = ["expanded"],
    }
}

word_class! {
    /// The form in which a fixture gets the table or doc string of its sentence.
    Attachment {
        /// A list with an object for each row below the headings.
        Table = ["table"],
        /// A list of lists.
        Rows = ["rows"],
        /// One object, with the first column as its keys.
        Pairs = ["pairs"],
        Text = ["text"],
    }
}

word_class! {
    Quantifier {
        All = ["all"],
        Some = ["some"],
        No = ["no"],
    }
}

word_class! {
    /// What any sound app keeps to, whatever its spec says.
    Law {
        NoException = ["no exception"],
        NoServerError = ["no server error"],
        NoBrokenLink = ["no broken link"],
        NoBrokenImage = ["no broken image"],
        NoRawValue = ["no raw value"],
        Effect = ["effect"],
        Destination = ["destination"],
        Refusal = ["refusal"],
        Sorting = ["sorting"],
        Filtering = ["filtering"],
        Restoration = ["restoration"],
        Search = ["search"],
        Paging = ["paging"],
        Count = ["count"],
        Total = ["total"],
        Detail = ["detail"],
        Saving = ["saving"],
        Removal = ["removal"],
        Cancellation = ["cancellation"],
    }
}

impl Law {
    /// Whether it is verified `for` something: an order, a query, or the name of a row or link.
    pub fn has_subject(self) -> bool {
        use Law::*;
        matches!(self, Destination | Sorting | Filtering | Search | Detail | Saving | Removal)
    }

    pub fn authority(self) -> Authority {
        use Law::*;
        match self {
            NoException | NoServerError | NoBrokenLink | NoBrokenImage | NoRawValue | Effect | Destination
            | Refusal => Authority::Implicit,
            Sorting | Filtering | Restoration | Search | Paging | Count | Total | Detail | Saving | Removal
            | Cancellation => Authority::Relation,
        }
    }
}
