//! A [`Locator`] is a way from the page to some of its elements. It can be written as code, and tried on a snapshot.

use crate::js::{Js, arrow, call, escaped, page, text, word};

/// What `it` is called in the code, from the outermost loop inwards.
pub const MEMBERS: [&str; 3] = ["item", "inner", "innermost"];

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Locator {
    /// It starts at this one of [`MEMBERS`], and otherwise at the page.
    pub member: Option<usize>,
    pub hops: Vec<Hop>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Hop {
    Role {
        role: &'static str,
        name: Option<Label>,
        level: Option<u8>,
    },
    /// `getByPlaceholder`, `getByTitle` or `getByTestId`: the method, the attribute and its value.
    Attribute(&'static str, &'static str, String),
    Css(Selector),
    /// A selector that the plan gives.
    Given(String),
    Frame,
    Has(Locator),
    And(Locator),
    Or(Locator),
    Nth(usize),
    Last,
    // The rest are queries of the helper file, which says what each finds.
    Shown,
    Containing(Words),
    Lacking(Words),
    Named(Phrase),
    Text(Phrase),
    Control(Words),
    Icon(Vec<String>),
    /// The column's heading as it is written.
    Cell(String),
    After(String),
    Before(String),
    Section,
    /// The parameter's name, its test, and the elements that pass.
    Where(&'static str, Js, Vec<usize>),
}

/// Some words: how the code has them, and what they came to in the run.
#[derive(Clone, Debug, PartialEq)]
pub struct Phrase {
    pub js: Js,
    pub text: String,
}

impl Phrase {
    pub fn of(words: &str) -> Self {
        Self { js: text(words), text: words.to_owned() }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Words {
    Within(Phrase),
    Is(Phrase),
    StartsWith(Phrase),
    EndsWith(Phrase),
    Says { words: String, across_lines: bool },
}

impl Words {
    pub fn js(&self) -> Js {
        let object = |key, phrase: &Phrase| Js::Object(vec![(key, phrase.js.clone())]);
        match self {
            Self::Within(phrase) => phrase.js.clone(),
            Self::Is(phrase) => object("is", phrase),
            Self::StartsWith(phrase) => object("startsWith", phrase),
            Self::EndsWith(phrase) => object("endsWith", phrase),
            Self::Says { words, across_lines } => {
                let across = across_lines.then(|| ("acrossLines", word(true)));
                Js::Object([("says", text(words))].into_iter().chain(across).collect())
            }
        }
    }
}

/// An accessible name.
#[derive(Clone, Debug, PartialEq)]
pub enum Label {
    Exact(Phrase),
    /// It starts with these words.
    Start(String),
    /// It is this one, but for signs around it and, if `is_counted`, for its figures.
    Loose {
        name: String,
        is_counted: bool,
    },
}

/// The pieces of a name that lie between its figures.
pub fn between_figures(name: &str) -> Vec<&str> {
    let pieces = name.split(|letter: char| letter.is_ascii_digit());
    let pieces =
        pieces.map(|piece| piece.trim_matches(|letter: char| letter.is_ascii() && !letter.is_ascii_alphabetic()));
    pieces.filter(|piece| !piece.is_empty()).collect()
}

impl Label {
    fn fields(&self) -> Vec<(&'static str, Js)> {
        match self {
            Self::Exact(phrase) => vec![("name", phrase.js.clone()), ("exact", word(true))],
            Self::Start(name) => vec![("name", Js::Pattern(format!("^{}( |$)", escaped(name))))],
            Self::Loose { name, is_counted } => {
                let gap = if *is_counted { r"[\W\d]*" } else { r"\W*" };
                let pieces = if *is_counted { between_figures(name) } else { vec![name.as_str()] };
                let inner = pieces.into_iter().map(escaped).collect::<Vec<_>>().join(gap);
                vec![("name", Js::Pattern(format!("^{gap}{inner}{gap}$")))]
            }
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Selector {
    pub is_child: bool,
    pub tag: String,
    /// `id`, `class`, `name` or `type`, with a value that needs no escaping.
    pub attribute: Option<(&'static str, String)>,
}

impl std::fmt::Display for Selector {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}{}", if self.is_child { "> " } else { "" }, self.tag)?;
        match &self.attribute {
            Some(("id", id)) => write!(f, "#{id}"),
            Some(("class", class)) => write!(f, ".{class}"),
            Some((name, value)) => write!(f, "[{name}={value}]"),
            None => Ok(()),
        }
    }
}

impl Hop {
    pub fn role(role: &'static str) -> Self {
        Self::Role { role, name: None, level: None }
    }

    pub fn tag(tag: &str) -> Self {
        Self::Css(Selector { tag: tag.to_owned(), ..Selector::default() })
    }
}

impl Locator {
    pub fn then(&self, hops: impl IntoIterator<Item = Hop>) -> Self {
        Self { member: self.member, hops: self.hops.iter().cloned().chain(hops).collect() }
    }

    /// Whether it finds only what a person can see.
    pub fn is_shown(&self) -> bool {
        match self
            .hops
            .iter()
            .rfind(|hop| !matches!(hop, Hop::Nth(_) | Hop::Last | Hop::And(_) | Hop::Has(_) | Hop::Where(..)))
        {
            None => true,
            Some(hop) => !matches!(
                hop,
                Hop::Role { .. } | Hop::Attribute(..) | Hop::Css(_) | Hop::Given(_) | Hop::Or(_) | Hop::Frame
            ),
        }
    }

    pub fn shown(&self) -> Self {
        self.then((!self.is_shown()).then_some(Hop::Shown))
    }

    /// Without a last `shown`, for what looks only at shown elements anyway.
    pub fn unfiltered(&self) -> Self {
        let kept = self.hops.strip_suffix(&[Hop::Shown]).unwrap_or(&self.hops);
        Self { member: self.member, hops: kept.to_vec() }
    }

    /// The same as an element, which a page or a frame is not.
    pub fn element(&self) -> Self {
        let is_document = self.hops.last().map_or(self.member.is_none(), |last| *last == Hop::Frame);
        self.then(is_document.then(|| Hop::tag("body")))
    }

    pub fn js(&self) -> Js {
        let mut js = self.member.map_or_else(page, |depth| word(MEMBERS[depth]));
        let mut hops = self.hops.iter().peekable();
        while let Some(hop) = hops.next() {
            js = match hop {
                Hop::Role { role, name, level } => {
                    let named = name.iter().flat_map(Label::fields);
                    let fields: Vec<_> = named.chain(level.map(|level| ("level", word(level)))).collect();
                    let options = (!fields.is_empty()).then_some(Js::Object(fields));
                    js.method("getByRole", [text(*role)].into_iter().chain(options))
                }
                Hop::Attribute("getByTestId", _, value) => js.method("getByTestId", [text(value)]),
                Hop::Attribute(method, _, value) => {
                    js.method(method, [text(value), Js::Object(vec![("exact", word(true))])])
                }
                Hop::Css(first) => {
                    let mut selectors = vec![first.to_string()];
                    while let Some(Hop::Css(next)) = hops.next_if(|next| matches!(next, Hop::Css(_))) {
                        selectors.push(next.to_string());
                    }
                    js.method("locator", [text(selectors.join(" "))])
                }
                Hop::Given(selector) => js.method("locator", [text(format!("css={selector}"))]),
                Hop::Frame => js.method("contentFrame", []),
                Hop::Has(inner) => js.method("filter", [Js::Object(vec![("has", inner.js())])]),
                Hop::And(other) => js.method("and", [other.js()]),
                Hop::Or(other) => js.method("or", [other.js()]),
                Hop::Nth(0) => js.method("first", []),
                Hop::Nth(index) => js.method("nth", [word(index)]),
                Hop::Last => js.method("last", []),
                Hop::Shown => call("shown", [js]),
                Hop::Containing(words) => call("containing", [js, words.js()]),
                Hop::Lacking(words) => call("lacking", [js, words.js()]),
                Hop::Named(name) => call("named", [js, name.js.clone()]),
                Hop::Text(words) => call("text", [js, words.js.clone()]),
                Hop::Control(name) => call("control", [js, name.js()]),
                Hop::Icon(names) => call("icon", [js, text(names.join(" "))]),
                Hop::Cell(column) => call("cell", [js, text(column)]),
                Hop::After(label) => call("after", [js, text(label)]),
                Hop::Before(label) => call("before", [js, text(label)]),
                Hop::Section => call("section", [js]),
                Hop::Where(member, test, _) => call("where", [js, arrow(member, test.clone())]).awaited(),
            };
        }
        js
    }
}
