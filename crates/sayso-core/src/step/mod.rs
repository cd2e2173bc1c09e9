//! The step language: the one form in which anything is executed. `docs/steps.md` is its reference.
//!
//! A [`Step`] has one canonical spelling (its `Display`), which [`parse`] reads back as the same step.

mod keys;
mod lexer;
mod parser;
mod printer;
mod visit;
mod vocabulary;

use std::time::Duration;

pub use keys::Keys;
pub use parser::{ParseError, parse};
pub use printer::quote;
pub use rust_decimal::Decimal;
pub use visit::Part;
pub use vocabulary::{
    Attachment, Comparison, Gesture, Kind, Law, Operator, Order, Quantifier, Relation, Side, State, Unit,
};

#[derive(Clone, Debug, PartialEq)]
pub enum Step {
    Act(Action),
    /// `let @name = VALUE`
    Let {
        name: String,
        value: Value,
    },
    /// `mark @name` remembers the whole page, for `VALUE at @name`.
    Mark(String),
    /// `expect CHECK [within N seconds]`
    Expect {
        check: Check,
        within: Option<Duration>,
    },
    /// `require CHECK`: a condition of the test. If it is not met, the verdict is inconclusive.
    Require(Check),
    /// `judge SET: "claim"`: a model's opinion of what no check can express.
    Judge {
        subject: Set,
        claim: String,
    },
    /// `verify LAW [for VALUE]`: the latest action has kept to what any sound app keeps to.
    Verify {
        law: Law,
        subject: Option<Value>,
    },
    /// `wait until CHECK [within N seconds]`
    Wait {
        check: Check,
        within: Option<Duration>,
    },
    /// `if CHECK then ACTION`
    If {
        check: Check,
        action: Action,
    },
    /// `note "words"` marks words of the sentence as an aside; a bare `note` marks all that the step cites.
    Note(Option<String>),
    Fixture(FixtureCall),
    /// `act as "ida"` goes on in the session of one of the project's users, who is already signed in there.
    ActAs(String),
}

/// `[let @result =] fixture "name" [with argument = VALUE, …]`
#[derive(Clone, Debug, PartialEq)]
pub struct FixtureCall {
    pub name: String,
    pub arguments: Vec<(String, Given)>,
    pub result: Option<String>,
}

/// An argument of a fixture.
#[derive(Clone, Debug, PartialEq)]
pub enum Given {
    Value(Value),
    /// `attached table`
    Attached(Attachment),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Action {
    /// `click SET`, `hover SET`, `tick SET` and the like.
    Gesture(Gesture, Set),
    /// `fill SET with VALUE` replaces what the field holds.
    Fill { field: Set, value: Value },
    /// `type VALUE [into SET]` adds to what the field, or else the focused element, holds.
    Type { value: Value, field: Option<Set> },
    /// `choose VALUE in SET` works native and custom drop-downs, autocompletes and groups of radio buttons.
    Choose { value: Value, field: Set },
    /// `upload VALUE to SET`
    Upload { file: Value, field: Set },
    /// `replace VALUE by VALUE in SET`
    Replace { old: Value, new: Value, field: Set },
    /// `drag SET to SET`
    Drag { source: Set, destination: Set },
    /// `press "Control+Enter"`
    Press(Keys),
    /// `answer accept [with VALUE]` and `answer dismiss`, for the browser's dialogs and the page's own.
    Answer { accept: bool, text: Option<Value> },
    /// `go to VALUE`: a URL, or a path on the app.
    Go(Value),
    /// `go back`
    Back,
    /// `go forward`
    Forward,
    /// `reload`
    Reload,
    /// `switch to tab N`, counted from 1.
    SwitchTab(usize),
    /// `close tab`
    CloseTab,
    /// `sign in as VALUE with VALUE`
    SignIn { user: Value, password: Value },
    /// `sign in as "ida"`, who is one of the project's users.
    SignInAs(String),
    /// `set clipboard to VALUE`
    SetClipboard(Value),
    /// `paste [into SET]`
    Paste(Option<Set>),
    /// `sign out`
    SignOut,
    /// `search for VALUE [in SET]`
    Search { query: Value, scope: Option<Set> },
    /// `submit [SET]` sends the given form, or else the one that was last filled in.
    Submit(Option<Set>),
    /// `do "delete" [on SET]` works the control for a command, which may lie in the subject's menu.
    Do { command: String, subject: Option<Set> },
    /// `sort by VALUE` uses the sorting drop-down, or else the column's heading.
    Sort(Value),
    /// `scroll down` and `scroll up`
    Scroll { down: bool },
    /// `wait 5 seconds`
    Pause(Duration),
}

/// Things on the page: the target of an action, or the subject of a check.
#[derive(Clone, Debug, PartialEq)]
pub enum Set {
    /// `button`, `button "Save"`
    Kind(Kind, Option<Name>),
    /// `it`: the member at hand inside `where`, `all`, `some`, `no` and `for each`.
    It,
    /// `SET containing "x"`
    Filtered(Box<Set>, Box<Filter>),
    /// `SET in SET`
    Related(Box<Set>, Relation, Box<Set>),
    /// `first SET`, `last SET`
    Nth(Ordinal, Box<Set>),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Name {
    /// `"Save"`: this name, or one that means the same.
    Exact(String),
    /// `like "save"`: a loose description. Not finding it is never the app's fault.
    Like(String),
    /// `icon "trash"`
    Icon(String),
    /// `@title`: a noted value, matched like an exact name.
    Noted(String),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Filter {
    Containing(Value),
    NotContaining(Value),
    Saying(Value),
    /// `where (CHECK)`
    Where(Check),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ordinal {
    /// Counted from 1.
    Nth(usize),
    Last,
    /// One that the run's seed picks.
    Any,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    /// `"text"`. It is compared as an amount when all of it is one: `"£3.95"`, `"40%"`, `"2 hours"`.
    Text(String),
    Number(Decimal),
    /// `@name`, or `@name.field` for a part of what a fixture returned.
    Noted(String),
    /// `password N`, counted from 1.
    Password(usize),
    /// `["a", "b"]`
    List(Vec<Value>),
    /// A set stands for its text, and a field for what it holds.
    Content(Set),
    /// `name of SET`
    NameOf(Set),
    /// `address of SET`
    AddressOf(Set),
    /// `"Total" of SET`: what stands under that column heading or beside that label.
    Labelled(String, Set),
    /// `like "total" of SET`: the same, for a label that the spec only describes.
    Described(String, Set),
    /// `unique "email"`: a value of that sort, made from the run's seed.
    Unique(String),
    /// `today`
    Today,
    /// `clipboard`
    Clipboard,
    /// `one-time code [from KEY]`. Without a key, it is the code of the user who last signed in.
    OneTimeCode(Option<Box<Value>>),
    /// `join ["/orders/", @order.id]`: one text.
    Joined(Vec<Value>),
    /// `count of SET`
    Count(Set),
    /// `[first] money [after "word"] in VALUE`
    Amount {
        which: Option<Ordinal>,
        unit: Unit,
        cue: Option<(Side, String)>,
        source: Box<Value>,
    },
    /// `sum of VALUE`
    Sum(Box<Value>),
    /// `reverse of VALUE`
    Reverse(Box<Value>),
    /// `absolute value of VALUE`
    Absolute(Box<Value>),
    /// `name of each row`, or in full `(VALUE for each SET)`: a list with one value for each member.
    Each(Box<Value>, Set),
    Arithmetic(Box<Value>, Operator, Box<Value>),
    /// `VALUE before`: as it was when this page was last seen before the latest action.
    Before(Box<Value>),
    /// `VALUE at @mark`
    At(Box<Value>, String),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Check {
    /// The subject is on the left and the expected value on the right.
    Compare(Value, Comparison, Value),
    /// `SET shows VALUE [as "label"]`: the value stands there whole, and under that label if it has one.
    Shows(Set, Value, Option<String>),
    /// `VALUE is ascending`
    Sorted(Value, Order),
    /// `SET is visible`
    Visible(Set),
    /// `no SET`
    Absent(Set),
    /// `SET is checked`
    Is(Set, State),
    /// `SET appears`: it came into view since the latest action, though it may have gone again.
    Appears(Set),
    /// `all SET: CHECK`
    Quantified(Quantifier, Set, Box<Check>),
    Not(Box<Check>),
    And(Box<Check>, Box<Check>),
    Or(Box<Check>, Box<Check>),
}

impl Step {
    /// Whether the step tests the app, so that a scenario with it can pass.
    pub fn is_check(&self) -> bool {
        matches!(self, Self::Expect { .. } | Self::Judge { .. } | Self::Verify { .. })
    }

    /// Whether the step does something or waits, so that repeating its sentence repeats it.
    pub fn is_deed(&self) -> bool {
        matches!(self, Self::Act(_) | Self::If { .. } | Self::Wait { .. } | Self::Fixture(_) | Self::ActAs(_))
    }

    /// The words by which the step names one of the project's users, or the visitor.
    pub fn user(&self) -> Option<&str> {
        match self {
            Self::ActAs(user) | Self::Act(Action::SignInAs(user)) | Self::If { action: Action::SignInAs(user), .. } => {
                Some(user)
            }
            _ => None,
        }
    }

    /// Whether somebody is meant to be signed in after the step.
    pub fn signs_in(&self) -> bool {
        matches!(self, Self::Act(Action::SignIn { .. }))
            || self.user().is_some_and(|user| user != crate::catalogue::VISITOR)
    }
}

impl Set {
    /// Everything of a kind.
    pub fn any(kind: Kind) -> Self {
        Self::Kind(kind, None)
    }

    /// Things of a kind with an exact name.
    pub fn named(kind: Kind, name: impl Into<String>) -> Self {
        Self::Kind(kind, Some(Name::Exact(name.into())))
    }

    /// The members that stand in `relation` to `anchor`.
    pub fn related(self, relation: Relation, anchor: Set) -> Self {
        Self::Related(Box::new(self), relation, Box::new(anchor))
    }

    /// The members that pass `filter`.
    pub fn filtered(self, filter: Filter) -> Self {
        Self::Filtered(Box::new(self), Box::new(filter))
    }

    /// The kind and name of the members themselves, whatever narrows them down.
    pub fn head(&self) -> Option<(Kind, Option<&Name>)> {
        match self {
            Self::Kind(kind, name) => Some((*kind, name.as_ref())),
            Self::It => None,
            Self::Filtered(set, _) | Self::Related(set, ..) | Self::Nth(_, set) => set.head(),
        }
    }
}
