//! The catalogue of defects that can be switched on in the shop, each with the line of a spec that catches it.

use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BugKind {
    MissingElement,
    WrongData,
    NoOpAction,
    WrongNavigation,
    SkippedConstraint,
}

impl fmt::Display for BugKind {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.pad(match self {
            Self::MissingElement => "missing element",
            Self::WrongData => "wrong data",
            Self::NoOpAction => "no-op action",
            Self::WrongNavigation => "wrong navigation",
            Self::SkippedConstraint => "skipped constraint",
        })
    }
}

/// A defect of the shop.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Bug {
    pub id: &'static str,
    pub kind: BugKind,
    pub description: &'static str,
    /// The file name of the spec that catches it. Others may as well.
    pub spec: &'static str,
    /// The first line of that spec that it breaks.
    pub line: u32,
}

/// The id of the bug that shows best what a failure looks like.
pub const SHOWCASE: &str = WRONG_TOTAL.id;

/// Every bug, grouped by kind.
pub const BUGS: &[Bug] = &[
    NO_VOUCHER_FIELD,
    NO_SIGN_OUT,
    WRONG_TOTAL,
    PRICES_SORTED_AS_TEXT,
    HISTORY_DROPS_PENCE,
    REMOVE_DOES_NOTHING,
    CATEGORY_IGNORED,
    WRONG_PRODUCT,
    ORDERS_OPENS_BASKET,
    ANY_PASSWORD,
    STOCK_IGNORED,
    POSTCODE_OPTIONAL,
];

pub(crate) const NO_VOUCHER_FIELD: Bug = Bug {
    id: "no-voucher-field",
    kind: BugKind::MissingElement,
    description: "The basket has no field for a voucher",
    spec: "voucher.txt",
    line: 7,
};

pub(crate) const NO_SIGN_OUT: Bug = Bug {
    id: "no-sign-out",
    kind: BugKind::MissingElement,
    description: "There is no button to sign out",
    spec: "sign-in.txt",
    line: 13,
};

pub(crate) const WRONG_TOTAL: Bug = Bug {
    id: "wrong-total",
    kind: BugKind::WrongData,
    description: "The basket's total counts each line once, whatever its quantity",
    spec: "basket.md",
    line: 12,
};

pub(crate) const PRICES_SORTED_AS_TEXT: Bug = Bug {
    id: "prices-sorted-as-text",
    kind: BugKind::WrongData,
    description: "Prices are sorted as text, so £189.00 comes before £22.00",
    spec: "catalogue.md",
    line: 9,
};

pub(crate) const HISTORY_DROPS_PENCE: Bug = Bug {
    id: "history-drops-pence",
    kind: BugKind::WrongData,
    description: "The order history rounds totals down to whole pounds",
    spec: "orders.csv",
    line: 12,
};

pub(crate) const REMOVE_DOES_NOTHING: Bug = Bug {
    id: "remove-does-nothing",
    kind: BugKind::NoOpAction,
    description: "Removing a line reports success, but the line stays",
    spec: "changes.feature",
    line: 11,
};

pub(crate) const CATEGORY_IGNORED: Bug = Bug {
    id: "category-ignored",
    kind: BugKind::NoOpAction,
    description: "Choosing a category does not narrow the catalogue",
    spec: "search.md",
    line: 12,
};

pub(crate) const WRONG_PRODUCT: Bug = Bug {
    id: "wrong-product",
    kind: BugKind::WrongNavigation,
    description: "A card leads to the page of another product",
    spec: "catalogue.md",
    line: 25,
};

pub(crate) const ORDERS_OPENS_BASKET: Bug = Bug {
    id: "orders-opens-basket",
    kind: BugKind::WrongNavigation,
    description: "The link to the orders leads to the basket",
    spec: "sign-in.txt",
    line: 12,
};

pub(crate) const ANY_PASSWORD: Bug = Bug {
    id: "any-password",
    kind: BugKind::SkippedConstraint,
    description: "Any password is accepted",
    spec: "sign-in.txt",
    line: 7,
};

pub(crate) const STOCK_IGNORED: Bug = Bug {
    id: "stock-ignored",
    kind: BugKind::SkippedConstraint,
    description: "The basket takes more than is in stock",
    spec: "changes.feature",
    line: 20,
};

pub(crate) const POSTCODE_OPTIONAL: Bug = Bug {
    id: "postcode-optional",
    kind: BugKind::SkippedConstraint,
    description: "An order is accepted without a postcode",
    spec: "orders.csv",
    line: 19,
};
