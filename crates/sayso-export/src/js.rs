//! The little of TypeScript that a test is made of. Text from a spec or a page is only ever a [`Js::Text`] or goes
//! through [`escaped`], so it cannot become code.

#[derive(Clone, Debug, PartialEq)]
pub enum Js {
    /// A name, a number or a keyword.
    Word(String),
    Text(String),
    /// The source of a regular expression.
    Pattern(String),
    Call(Box<Js>, Vec<Js>),
    Member(Box<Js>, &'static str),
    /// `await `, `!` or `...`, and what it applies to.
    Prefix(&'static str, Box<Js>),
    Array(Vec<Js>),
    Object(Vec<(&'static str, Js)>),
    /// A function of one parameter, or of none.
    Arrow(&'static str, Box<Js>),
    Binary(Box<Js>, &'static str, Box<Js>),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Statement {
    Do(Js),
    Assign(String, Js),
    For(&'static str, Js, Vec<Statement>),
    If(Js, Vec<Statement>),
    /// Tries until all holds, for so many milliseconds.
    Retry(Vec<Statement>, u128),
    Throw(String),
}

pub fn word(word: impl ToString) -> Js {
    Js::Word(word.to_string())
}

pub fn text(text: impl Into<String>) -> Js {
    Js::Text(text.into())
}

pub fn call(name: &str, arguments: impl IntoIterator<Item = Js>) -> Js {
    Js::Call(Box::new(word(name)), arguments.into_iter().collect())
}

pub fn arrow(parameter: &'static str, body: Js) -> Js {
    Js::Arrow(parameter, Box::new(body))
}

pub fn page() -> Js {
    word("page")
}

/// A pattern that matches just this text.
pub fn escaped(text: &str) -> String {
    let escape = |letter: char| match letter {
        _ if "\\/^$.*+?()[]{}|".contains(letter) => format!("\\{letter}"),
        _ if is_unprintable(letter) => format!("\\u{:04x}", u32::from(letter)),
        _ => letter.to_string(),
    };
    text.chars().map(escape).collect()
}

/// It would end a line of code, or reorder what a reviewer sees.
pub fn is_unprintable(letter: char) -> bool {
    letter.is_control() || matches!(letter, '\u{2028}'..='\u{202f}' | '\u{2066}'..='\u{2069}' | '\u{a0}')
}

impl Js {
    pub fn member(self, name: &'static str) -> Self {
        Self::Member(Box::new(self), name)
    }

    pub fn method(self, name: &'static str, arguments: impl IntoIterator<Item = Self>) -> Self {
        Self::Call(Box::new(self.member(name)), arguments.into_iter().collect())
    }

    pub fn prefixed(self, prefix: &'static str) -> Self {
        Self::Prefix(prefix, Box::new(self))
    }

    pub fn awaited(self) -> Self {
        self.prefixed("await ")
    }

    pub fn binary(self, operator: &'static str, right: Self) -> Self {
        Self::Binary(Box::new(self), operator, Box::new(right))
    }

    /// The statement that waits for this.
    pub fn done(self) -> Statement {
        Statement::Do(self.awaited())
    }

    fn children(&self) -> Vec<&Self> {
        match self {
            Self::Word(_) | Self::Text(_) | Self::Pattern(_) => Vec::new(),
            Self::Call(callee, arguments) => [&**callee].into_iter().chain(arguments).collect(),
            Self::Member(inner, _) | Self::Prefix(_, inner) | Self::Arrow(_, inner) => vec![inner],
            Self::Array(items) => items.iter().collect(),
            Self::Object(fields) => fields.iter().map(|(_, value)| value).collect(),
            Self::Binary(left, _, right) => vec![left, right],
        }
    }

    /// This expression and all that is inside it.
    pub fn all(&self) -> Vec<&Self> {
        std::iter::once(self).chain(self.children().into_iter().flat_map(Self::all)).collect()
    }

    pub fn replace(&mut self, old: &Self, new: &Self) {
        match self {
            _ if self == old => *self = new.clone(),
            Self::Word(_) | Self::Text(_) | Self::Pattern(_) => {}
            Self::Call(callee, arguments) => {
                [&mut **callee].into_iter().chain(arguments).for_each(|js| js.replace(old, new))
            }
            Self::Member(inner, _) | Self::Prefix(_, inner) | Self::Arrow(_, inner) => inner.replace(old, new),
            Self::Array(items) => items.iter_mut().for_each(|item| item.replace(old, new)),
            Self::Object(fields) => fields.iter_mut().for_each(|(_, value)| value.replace(old, new)),
            Self::Binary(left, _, right) => [left, right].into_iter().for_each(|side| side.replace(old, new)),
        }
    }

    /// Whether it waits for anything, other than inside a function.
    pub fn waits(&self) -> bool {
        match self {
            Self::Prefix("await ", _) => true,
            Self::Arrow(..) => false,
            _ => self.children().into_iter().any(Self::waits),
        }
    }
}

impl Statement {
    pub fn replace(&mut self, old: &Js, new: &Js) {
        if let Self::Do(js) | Self::Assign(_, js) | Self::For(_, js, _) | Self::If(js, _) = self {
            js.replace(old, new);
        }
        if let Self::For(_, _, body) | Self::If(_, body) | Self::Retry(body, _) = self {
            body.iter_mut().for_each(|statement| statement.replace(old, new));
        }
    }

    pub fn expressions(&self) -> Vec<&Js> {
        let (own, body) = match self {
            Self::Do(js) | Self::Assign(_, js) => (Some(js), &[][..]),
            Self::For(_, js, body) | Self::If(js, body) => (Some(js), &body[..]),
            Self::Retry(body, _) => (None, &body[..]),
            Self::Throw(_) => (None, &[][..]),
        };
        own.into_iter().flat_map(Js::all).chain(body.iter().flat_map(Self::expressions)).collect()
    }
}
