//! Reads a [`Step`] by recursive descent. Each function is named after the phrase that it recognizes.

use std::time::Duration;

use super::lexer::{Token, tokens};
use super::printer::ORDINALS;
use super::*;
use crate::scenario::Span;

/// Why a step cannot be read, and where in it.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{message}")]
pub struct ParseError {
    pub message: String,
    pub span: Span,
}

/// These bound the depth of the tree, and so the stack of everything that walks it.
const MAX_TOKENS: usize = 600;
const MAX_DEPTH: usize = 40;
const MAX_SECONDS: usize = 3600;

/// Reads one step.
pub fn parse(source: &str) -> Result<Step, ParseError> {
    let tokens = tokens(source)?;
    let mut parser = Parser { source, tokens, at: 0, depth: 0, tried: Vec::new() };
    if parser.tokens.len() > MAX_TOKENS {
        return Err(parser.error(format!("a step may have at most {MAX_TOKENS} words")));
    }
    let step = parser.step()?;
    match parser.peek() {
        None => Ok(step),
        Some(_) => Err(parser.expected("the end of the step")),
    }
}

type Parsed<T> = Result<T, ParseError>;

struct Parser<'a> {
    source: &'a str,
    tokens: Vec<(Token, Span)>,
    at: usize,
    depth: usize,
    /// The keywords that were looked for in vain, and where; they supply the suggested spelling.
    tried: Vec<(usize, &'static str)>,
}

impl Parser<'_> {
    fn step(&mut self) -> Parsed<Step> {
        Ok(if self.eat("let") {
            let name = self.noted()?;
            self.require("=")?;
            if self.eat("fixture") { self.fixture(Some(name))? } else { Step::Let { name, value: self.value()? } }
        } else if self.eat("fixture") {
            self.fixture(None)?
        } else if self.eat("act as") {
            Step::ActAs(self.name_text()?)
        } else if self.eat("mark") {
            Step::Mark(self.noted()?)
        } else if self.eat("expect") {
            Step::Expect { check: self.check()?, within: self.within()? }
        } else if self.eat("require") {
            Step::Require(self.check()?)
        } else if self.eat("judge") {
            Step::Judge { subject: self.set()?, claim: self.after(":", Self::name_text)? }
        } else if self.eat("verify") {
            let law =
                self.one_of(Law::ALL).ok_or_else(|| self.expected("a law such as `sorting` or `no exception`"))?;
            let subject = match law {
                Law::Refusal => self.optional("for", Self::atom)?,
                _ => law.has_subject().then(|| self.after("for", Self::atom)).transpose()?,
            };
            Step::Verify { law, subject }
        } else if self.eat("wait until") {
            Step::Wait { check: self.check()?, within: self.within()? }
        } else if self.eat("if") {
            let check = self.check()?;
            self.require("then")?;
            Step::If { check, action: self.action()? }
        } else if self.eat("note") {
            Step::Note(self.eat_text())
        } else {
            Step::Act(self.action()?)
        })
    }

    fn fixture(&mut self, result: Option<String>) -> Parsed<Step> {
        if result.as_ref().is_some_and(|name| name.contains('.')) {
            return Err(self.error_behind("the name of a fixture's result cannot have a point in it".into()));
        }
        let mut call = FixtureCall { name: self.name_text()?, arguments: Vec::new(), result };
        while self.eat(if call.arguments.is_empty() { "with" } else { "," }) {
            let name = self.take(|token| match token {
                Token::Word(word) if word.starts_with(char::is_alphabetic) => Some(word.clone()),
                _ => None,
            });
            let name = name.ok_or_else(|| self.expected("the name of an argument"))?;
            if call.arguments.iter().any(|(other, _)| *other == name) || ["sayso", "result"].contains(&name.as_str()) {
                return Err(self.error_behind(format!("the name `{name}` is taken")));
            }
            self.require("=")?;
            let given = if self.eat("attached") {
                let form = self.one_of(Attachment::ALL);
                Given::Attached(form.ok_or_else(|| self.expected("`table`, `rows`, `pairs` or `text`"))?)
            } else {
                Given::Value(self.value()?)
            };
            call.arguments.push((name, given));
        }
        Ok(Step::Fixture(call))
    }

    fn within(&mut self) -> Parsed<Option<Duration>> {
        self.optional("within", Self::time)
    }

    fn time(&mut self) -> Parsed<Duration> {
        let count = self.whole_number()?;
        let seconds = self.one_of(&[(1, &["seconds", "second"]), (60, &["minutes", "minute"])]);
        match count.saturating_mul(seconds.ok_or_else(|| self.expected("`seconds` or `minutes`"))?) {
            seconds @ ..=MAX_SECONDS => Ok(Duration::from_secs(seconds as u64)),
            _ => Err(self.error_behind("a step may wait for at most an hour".into())),
        }
    }

    fn action(&mut self) -> Parsed<Action> {
        let plain: &[(Action, &[&str])] = &[
            (Action::Back, &["go back"]),
            (Action::Forward, &["go forward"]),
            (Action::Reload, &["reload"]),
            (Action::CloseTab, &["close tab"]),
            (Action::SignOut, &["sign out"]),
            (Action::Scroll { down: true }, &["scroll down"]),
            (Action::Scroll { down: false }, &["scroll up"]),
            (Action::Answer { accept: false, text: None }, &["answer dismiss"]),
        ];
        Ok(if let Some(action) = self.one_of(plain) {
            action
        } else if let Some(gesture) = self.one_of(Gesture::ALL) {
            Action::Gesture(gesture, self.set()?)
        } else if self.eat("fill") {
            Action::Fill { field: self.set()?, value: self.after("with", Self::atom)? }
        } else if self.eat("type") {
            Action::Type { value: self.atom()?, field: self.optional("into", Self::set)? }
        } else if self.eat("choose") {
            Action::Choose { value: self.atom()?, field: self.after("in", Self::set)? }
        } else if self.eat("upload") {
            Action::Upload { file: self.atom()?, field: self.after("to", Self::set)? }
        } else if self.eat("replace") {
            let (old, new) = (self.atom()?, self.after("by", Self::atom)?);
            Action::Replace { old, new, field: self.after("in", Self::set)? }
        } else if self.eat("drag") {
            Action::Drag { source: self.set()?, destination: self.after("to", Self::set)? }
        } else if self.eat("press") {
            Action::Press(self.text()?.parse().map_err(|message| self.error_behind(message))?)
        } else if self.eat("answer accept") {
            Action::Answer { accept: true, text: self.optional("with", Self::atom)? }
        } else if self.eat("go to") {
            Action::Go(self.atom()?)
        } else if self.eat("switch to tab") {
            Action::SwitchTab(self.whole_number()?)
        } else if self.eat("sign in as") {
            match self.atom()? {
                Value::Text(user) if self.peek().is_none() && !user.trim().is_empty() => Action::SignInAs(user),
                user => Action::SignIn { user, password: self.after("with", Self::atom)? },
            }
        } else if self.eat("set clipboard to") {
            Action::SetClipboard(self.atom()?)
        } else if self.eat("paste") {
            Action::Paste(self.optional("into", Self::set)?)
        } else if self.eat("search for") {
            Action::Search { query: self.atom()?, scope: self.optional("in", Self::set)? }
        } else if self.eat("do") {
            Action::Do { command: self.name_text()?, subject: self.optional("on", Self::set)? }
        } else if self.eat("sort by") {
            Action::Sort(self.atom()?)
        } else if self.eat("wait") {
            Action::Pause(self.time()?)
        } else if self.eat("submit") {
            Action::Submit(if self.peek().is_some() { Some(self.set()?) } else { None })
        } else {
            return Err(self.expected("a step such as `click`, `fill` or `expect`"));
        })
    }

    fn set(&mut self) -> Parsed<Set> {
        self.nested(|parser| {
            if let Some(ordinal) = parser.ordinal() {
                return Ok(Set::Nth(ordinal, Box::new(parser.set()?)));
            }
            let head = if parser.eat("(") {
                parser.closed(Self::set)?
            } else if parser.eat("it") {
                Set::It
            } else {
                parser.kind_and_name()?
            };
            parser.narrowed(head)
        })
    }

    fn kind_and_name(&mut self) -> Parsed<Set> {
        let kind = self.one_of(Kind::ALL).ok_or_else(|| self.expected("a kind such as `button`, `field` or `row`"))?;
        let name = if kind == Kind::Css {
            Some(Name::Exact(self.text()?))
        } else if self.eat("like") {
            Some(Name::Like(self.name_text()?))
        } else if self.eat("icon") {
            Some(Name::Icon(self.name_text()?))
        } else {
            match self.peek() {
                Some(Token::Text(_)) => Some(Name::Exact(self.name_text()?)),
                Some(Token::Noted(_)) => Some(Name::Noted(self.noted()?)),
                _ => None,
            }
        };
        Ok(Set::Kind(kind, name))
    }

    fn narrowed(&mut self, mut set: Set) -> Parsed<Set> {
        loop {
            let filter = if self.eat("containing") {
                Filter::Containing(self.atom()?)
            } else if self.eat("not containing") {
                Filter::NotContaining(self.atom()?)
            } else if self.eat("saying") {
                Filter::Saying(self.atom()?)
            } else if self.eat("where") {
                self.require("(")?;
                Filter::Where(self.closed(Self::check)?)
            } else {
                break;
            };
            set = set.filtered(filter);
        }
        Ok(match self.one_of(Relation::ALL) {
            Some(relation) => set.related(relation, self.set()?),
            None => set,
        })
    }

    fn ordinal(&mut self) -> Option<Ordinal> {
        if let Some(ordinal) = self.one_of(&[(Ordinal::Last, &["last"]), (Ordinal::Any, &["any"])]) {
            return Some(ordinal);
        }
        if let Some(index) = ORDINALS.iter().position(|word| self.eat(word)) {
            return Some(Ordinal::Nth(index + 1));
        }
        let Some(Token::Word(word)) = self.peek() else { return None };
        let digits = ["st", "nd", "rd", "th"].iter().find_map(|suffix| word.strip_suffix(suffix))?;
        let number = digits.parse().ok().filter(|number| *number > 0)?;
        self.at += 1;
        Some(Ordinal::Nth(number))
    }

    fn value(&mut self) -> Parsed<Value> {
        self.operations(&Operator::ALL[..2], |parser| parser.operations(&Operator::ALL[2..], Self::dated))
    }

    fn operations(
        &mut self,
        signs: &[(Operator, &[&'static str])],
        operand: fn(&mut Self) -> Parsed<Value>,
    ) -> Parsed<Value> {
        let mut value = operand(self)?;
        while let Some(operator) = self.one_of(signs) {
            value = Value::Arithmetic(Box::new(value), operator, Box::new(operand(self)?));
        }
        Ok(value)
    }

    fn dated(&mut self) -> Parsed<Value> {
        let value = self.reading()?;
        Ok(if self.eat("before") {
            Value::Before(Box::new(value))
        } else if self.eat("at") {
            Value::At(Box::new(value), self.noted()?)
        } else {
            value
        })
    }

    /// `money in "Price" of each row` is short for `(money in "Price" of it for each row)`.
    fn reading(&mut self) -> Parsed<Value> {
        let mut each = None;
        let value = self.property(&mut each)?;
        Ok(match each {
            Some(set) => Value::Each(Box::new(value), set),
            None => value,
        })
    }

    fn property(&mut self, each: &mut Option<Set>) -> Parsed<Value> {
        self.nested(|parser| {
            let start = parser.at;
            let which = parser.ordinal();
            if let Some(unit) = parser.one_of(Unit::ALL) {
                let cue = parser.one_of(Side::ALL).map(|side| Ok((side, parser.name_text()?))).transpose()?;
                parser.require("in")?;
                return Ok(Value::Amount { which, unit, cue, source: Box::new(parser.property(each)?) });
            }
            parser.at = start;
            if let Some(label) = parser.eat_text() {
                let labelled = parser.eat("of");
                return Ok(if labelled { Value::Labelled(label, parser.subject(each)?) } else { Value::Text(label) });
            }
            Ok(if parser.eat("count of") {
                Value::Count(parser.set()?)
            } else if parser.eat("sum of") {
                Value::Sum(Box::new(parser.reading()?))
            } else if parser.eat("reverse of") {
                Value::Reverse(Box::new(parser.reading()?))
            } else if parser.eat("absolute value of") {
                Value::Absolute(Box::new(parser.reading()?))
            } else if parser.eat("like") {
                let label = parser.name_text()?;
                parser.require("of")?;
                Value::Described(label, parser.subject(each)?)
            } else if parser.eat("name of") {
                Value::NameOf(parser.subject(each)?)
            } else if parser.eat("address of") {
                Value::AddressOf(parser.subject(each)?)
            } else {
                match parser.eat_atom()? {
                    Some(Value::Content(set)) => Value::Content(parser.narrowed(set)?),
                    Some(value) => value,
                    None => Value::Content(parser.subject(each)?),
                }
            })
        })
    }

    fn subject(&mut self, each: &mut Option<Set>) -> Parsed<Set> {
        if !self.eat("each") {
            return self.set();
        }
        *each = Some(self.set()?);
        Ok(Set::It)
    }

    fn atom(&mut self) -> Parsed<Value> {
        self.eat_atom()?.ok_or_else(|| self.expected("text in double quotes, a number, `@name` or `password 1`"))
    }

    fn eat_atom(&mut self) -> Parsed<Option<Value>> {
        Ok(Some(if let Some(text) = self.eat_text() {
            Value::Text(text)
        } else if let Some(Token::Noted(_)) = self.peek() {
            Value::Noted(self.noted()?)
        } else if let Some(number) = self.eat_number() {
            Value::Number(number)
        } else if self.eat("-") {
            Value::Number(-self.eat_number().ok_or_else(|| self.expected("a number"))?)
        } else if self.eat("password") {
            Value::Password(self.whole_number()?)
        } else if self.eat("unique") {
            Value::Unique(self.name_text()?)
        } else if self.eat("today") {
            Value::Today
        } else if self.eat("clipboard") {
            Value::Clipboard
        } else if self.eat("one-time code") {
            Value::OneTimeCode(self.optional("from", |parser| parser.nested(Self::atom))?.map(Box::new))
        } else if self.eat("join") {
            Value::Joined(self.after("[", Self::items)?)
        } else if self.eat("[") {
            Value::List(self.items()?)
        } else if self.eat("(") {
            self.closed(|parser| {
                let value = parser.value()?;
                Ok(match parser.optional("for each", Self::set)? {
                    Some(set) => Value::Each(Box::new(value), set),
                    None => value,
                })
            })?
        } else {
            return Ok(None);
        }))
    }

    fn items(&mut self) -> Parsed<Vec<Value>> {
        let mut items = Vec::new();
        while !self.eat("]") {
            if !items.is_empty() && !self.eat(",") {
                return Err(self.expected("`,` or `]`"));
            }
            items.push(self.value()?);
        }
        Ok(items)
    }

    fn check(&mut self) -> Parsed<Check> {
        let mut check = self.conjunction()?;
        while self.eat("or") {
            check = Check::Or(Box::new(check), Box::new(self.conjunction()?));
        }
        Ok(check)
    }

    fn conjunction(&mut self) -> Parsed<Check> {
        let mut check = self.clause()?;
        while self.eat("and") {
            check = Check::And(Box::new(check), Box::new(self.clause()?));
        }
        Ok(check)
    }

    fn clause(&mut self) -> Parsed<Check> {
        self.nested(|parser| {
            if parser.eat("not") {
                return Ok(Check::Not(Box::new(parser.clause()?)));
            }
            if let Some(quantifier) = parser.one_of(Quantifier::ALL) {
                let set = parser.set()?;
                return match parser.optional(":", Self::check)? {
                    Some(check) => Ok(Check::Quantified(quantifier, set, Box::new(check))),
                    None if quantifier == Quantifier::No => Ok(Check::Absent(set)),
                    None => Err(parser.expected("`:` and a check on `it`")),
                };
            }
            if parser.opens_check() {
                parser.at += 1;
                return parser.closed(Self::check);
            }
            parser.statement()
        })
    }

    /// A bracket opens a check, not a value, when what follows its partner can only follow a check.
    fn opens_check(&self) -> bool {
        let word = |at: usize| match self.tokens.get(at) {
            Some((Token::Word(word), _)) => word.as_str(),
            Some(_) => "\"",
            None => "",
        };
        let mut depth = 0;
        let partner = (self.at..self.tokens.len()).find(|at| {
            depth += i32::from(word(*at) == "(") - i32::from(word(*at) == ")");
            depth <= 0
        });
        word(self.at) == "("
            && partner.is_none_or(|at| ["", ")", "and", "or", "then", "within"].contains(&word(at + 1)))
    }

    fn statement(&mut self) -> Parsed<Check> {
        let subject = self.value()?;
        if let Some(comparison) = self.one_of(Comparison::ALL) {
            return Ok(Check::Compare(subject, comparison, self.value()?));
        }
        if matches!(subject, Value::Content(_)) && self.eat("appears") {
            return self.as_set(subject).map(Check::Appears);
        }
        if matches!(subject, Value::Content(_)) && self.eat("shows") {
            return Ok(Check::Shows(self.as_set(subject)?, self.atom()?, self.optional("as", Self::name_text)?));
        }
        if self.one_of(&[((), &["is", "are"])]).is_none() {
            return Err(self.expected("a comparison such as `=`, `contains`, `says` or `is visible`"));
        }
        let negated = self.eat("not");
        let check = if let Some(order) = self.one_of(Order::ALL) {
            Check::Sorted(subject, order)
        } else if self.eat("visible") {
            return self.as_set(subject).map(if negated { Check::Absent } else { Check::Visible });
        } else {
            let state =
                self.one_of(State::ALL).ok_or_else(|| self.expected("a state such as `visible` or `checked`"))?;
            Check::Is(self.as_set(subject)?, state)
        };
        Ok(if negated { Check::Not(Box::new(check)) } else { check })
    }

    fn as_set(&self, value: Value) -> Parsed<Set> {
        match value {
            Value::Content(set) => Ok(set),
            _ => Err(self.error_behind("the subject is a value, and only a thing on the page has a state".into())),
        }
    }
}

/// Tokens and errors.
impl Parser<'_> {
    fn peek(&self) -> Option<&Token> {
        self.tokens.get(self.at).map(|(token, _)| token)
    }

    fn eat(&mut self, phrase: &'static str) -> bool {
        let mut at = self.at;
        for keyword in phrase.split(' ') {
            if !matches!(self.tokens.get(at), Some((Token::Word(word), _)) if word == keyword) {
                self.tried.push((self.at, phrase));
                return false;
            }
            at += 1;
        }
        self.at = at;
        true
    }

    fn one_of<T: Clone>(&mut self, table: &[(T, &[&'static str])]) -> Option<T> {
        table.iter().find(|(_, spellings)| spellings.iter().any(|phrase| self.eat(phrase))).map(|row| row.0.clone())
    }

    fn require(&mut self, phrase: &'static str) -> Parsed<()> {
        if self.eat(phrase) { Ok(()) } else { Err(self.expected(&format!("`{phrase}`"))) }
    }

    fn after<T>(&mut self, phrase: &'static str, rule: fn(&mut Self) -> Parsed<T>) -> Parsed<T> {
        self.require(phrase)?;
        rule(self)
    }

    fn optional<T>(&mut self, phrase: &'static str, rule: fn(&mut Self) -> Parsed<T>) -> Parsed<Option<T>> {
        self.eat(phrase).then(|| rule(self)).transpose()
    }

    fn closed<T>(&mut self, rule: fn(&mut Self) -> Parsed<T>) -> Parsed<T> {
        let inner = rule(self)?;
        self.require(")")?;
        Ok(inner)
    }

    fn nested<T>(&mut self, rule: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        if self.depth == MAX_DEPTH {
            return Err(self.error("this step is nested too deeply".into()));
        }
        self.depth += 1;
        let parsed = rule(self);
        self.depth -= 1;
        parsed
    }

    fn take<T>(&mut self, read: impl FnOnce(&Token) -> Option<T>) -> Option<T> {
        let taken = read(self.peek()?)?;
        self.at += 1;
        Some(taken)
    }

    fn eat_text(&mut self) -> Option<String> {
        self.take(|token| if let Token::Text(text) = token { Some(text.clone()) } else { None })
    }

    fn eat_number(&mut self) -> Option<Decimal> {
        self.take(|token| match token {
            Token::Word(word) if word.starts_with(|first: char| first.is_ascii_digit()) => word.parse().ok(),
            _ => None,
        })
    }

    fn text(&mut self) -> Parsed<String> {
        self.eat_text().ok_or_else(|| self.expected("text in double quotes"))
    }

    fn name_text(&mut self) -> Parsed<String> {
        let name = self.text()?;
        if name.trim().is_empty() { Err(self.error_behind("a name cannot be empty".into())) } else { Ok(name) }
    }

    fn noted(&mut self) -> Parsed<String> {
        let name = self.take(|token| if let Token::Noted(name) = token { Some(name.clone()) } else { None });
        name.ok_or_else(|| self.expected("a name such as `@total`"))
    }

    fn whole_number(&mut self) -> Parsed<usize> {
        let number =
            self.take(|token| if let Token::Word(word) = token { word.parse().ok().filter(|n| *n > 0) } else { None });
        number.ok_or_else(|| self.expected("a whole number from 1"))
    }

    fn error(&self, message: String) -> ParseError {
        let end = Span { start: self.source.len(), end: self.source.len() };
        ParseError { message, span: self.tokens.get(self.at).map_or(end, |(_, span)| *span) }
    }

    fn error_behind(&self, message: String) -> ParseError {
        ParseError { message, span: self.tokens[self.at - 1].1 }
    }

    /// The message repeats a keyword that was found, but never text in quotes, which could be a password.
    fn expected(&self, wanted: &str) -> ParseError {
        self.error(match self.peek() {
            None => format!("expected {wanted}, but the step ends here"),
            Some(Token::Text(_)) => format!("expected {wanted}, found text in quotes"),
            Some(Token::Noted(name)) => format!("expected {wanted}, found `@{name}`"),
            Some(Token::Word(word)) => match self.nearest_keyword(word) {
                Some(keyword) => format!("expected {wanted}, found `{word}`; did you mean `{keyword}`?"),
                None => format!("expected {wanted}, found `{word}`"),
            },
        })
    }

    fn nearest_keyword(&self, word: &str) -> Option<&'static str> {
        let distance = |phrase: &str| strsim::damerau_levenshtein(word, phrase.split(' ').next().unwrap_or(phrase));
        let here = self.tried.iter().filter(|(at, _)| *at == self.at).map(|(_, phrase)| *phrase);
        here.filter(|phrase| distance(phrase) <= word.len() / 4).min_by_key(|phrase| distance(phrase))
    }
}
