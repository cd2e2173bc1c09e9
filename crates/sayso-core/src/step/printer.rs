//! The canonical spelling of steps, with brackets only where the parser needs them.

use std::fmt::{Display, Formatter, Result};

use super::*;

pub(super) const ORDINALS: [&str; 5] = ["first", "second", "third", "fourth", "fifth"];

/// `text` as the step language writes it.
pub fn quote(text: &str) -> String {
    let escaped = text.replace('\\', "\\\\").replace('"', "\\\"");
    format!("\"{}\"", escaped.replace('\n', "\\n").replace('\r', "\\r").replace('\t', "\\t"))
}

fn bracketed(text: impl Display, needed: bool) -> String {
    if needed { format!("({text})") } else { text.to_string() }
}

fn suffix(keyword: &str, part: Option<impl Display>) -> String {
    part.map(|part| format!(" {keyword} {part}")).unwrap_or_default()
}

fn seconds(time: Duration) -> String {
    format!("{} second{}", time.as_secs(), if time.as_secs() == 1 { "" } else { "s" })
}

impl Display for Step {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        let deadline = |within: &Option<Duration>| suffix("within", within.map(seconds));
        match self {
            Self::Act(action) => action.fmt(f),
            Self::Let { name, value } => write!(f, "let @{name} = {value}"),
            Self::Mark(name) => write!(f, "mark @{name}"),
            Self::Expect { check, within } => write!(f, "expect {check}{}", deadline(within)),
            Self::Require(check) => write!(f, "require {check}"),
            Self::Judge { subject, claim } => write!(f, "judge {subject}: {}", quote(claim)),
            Self::Verify { law, subject } => write!(f, "verify {law}{}", suffix("for", subject.as_ref().map(atom))),
            Self::Wait { check, within } => write!(f, "wait until {check}{}", deadline(within)),
            Self::If { check, action } => write!(f, "if {check} then {action}"),
            Self::Note(None) => f.write_str("note"),
            Self::Note(Some(words)) => write!(f, "note {}", quote(words)),
            Self::Fixture(call) => call.fmt(f),
            Self::ActAs(user) => write!(f, "act as {}", quote(user)),
        }
    }
}

impl Display for FixtureCall {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        self.result.iter().try_for_each(|name| write!(f, "let @{name} = "))?;
        write!(f, "fixture {}", quote(&self.name))?;
        self.arguments.iter().enumerate().try_for_each(|(at, (name, given))| {
            write!(f, "{} {name} = ", if at == 0 { " with" } else { "," })?;
            match given {
                Given::Value(value) => value.fmt(f),
                Given::Attached(form) => write!(f, "attached {form}"),
            }
        })
    }
}

impl Display for Action {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        match self {
            Self::Gesture(gesture, target) => write!(f, "{gesture} {target}"),
            Self::Fill { field, value } => write!(f, "fill {field} with {}", atom(value)),
            Self::Type { value, field } => write!(f, "type {}{}", atom(value), suffix("into", field.as_ref())),
            Self::Choose { value, field } => write!(f, "choose {} in {field}", atom(value)),
            Self::Upload { file, field } => write!(f, "upload {} to {field}", atom(file)),
            Self::Replace { old, new, field } => write!(f, "replace {} by {} in {field}", atom(old), atom(new)),
            Self::Drag { source, destination } => write!(f, "drag {source} to {destination}"),
            Self::Press(keys) => write!(f, "press {}", quote(&keys.to_string())),
            Self::Answer { accept: true, text } => {
                write!(f, "answer accept{}", suffix("with", text.as_ref().map(atom)))
            }
            Self::Answer { accept: false, .. } => f.write_str("answer dismiss"),
            Self::Go(address) => write!(f, "go to {}", atom(address)),
            Self::Back => f.write_str("go back"),
            Self::Forward => f.write_str("go forward"),
            Self::Reload => f.write_str("reload"),
            Self::SwitchTab(number) => write!(f, "switch to tab {number}"),
            Self::CloseTab => f.write_str("close tab"),
            Self::SignIn { user, password } => write!(f, "sign in as {} with {}", atom(user), atom(password)),
            Self::SignInAs(user) => write!(f, "sign in as {}", quote(user)),
            Self::SetClipboard(value) => write!(f, "set clipboard to {}", atom(value)),
            Self::Paste(field) => write!(f, "paste{}", suffix("into", field.as_ref())),
            Self::SignOut => f.write_str("sign out"),
            Self::Search { query, scope } => write!(f, "search for {}{}", atom(query), suffix("in", scope.as_ref())),
            Self::Submit(None) => f.write_str("submit"),
            Self::Submit(Some(form)) => write!(f, "submit {form}"),
            Self::Do { command, subject } => write!(f, "do {}{}", quote(command), suffix("on", subject.as_ref())),
            Self::Sort(key) => write!(f, "sort by {}", atom(key)),
            Self::Scroll { down } => f.write_str(if *down { "scroll down" } else { "scroll up" }),
            Self::Pause(time) => write!(f, "wait {}", seconds(*time)),
        }
    }
}

impl Display for Ordinal {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        match *self {
            Self::Last => f.write_str("last"),
            Self::Any => f.write_str("any"),
            Self::Nth(number @ 1..=5) => f.write_str(ORDINALS[number - 1]),
            Self::Nth(number) => match (number % 10, number % 100) {
                (_, 11..=13) | (0 | 4.., _) => write!(f, "{number}th"),
                (1, _) => write!(f, "{number}st"),
                (2, _) => write!(f, "{number}nd"),
                (3, _) => write!(f, "{number}rd"),
            },
        }
    }
}

impl Display for Name {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        match self {
            Self::Exact(name) => f.write_str(&quote(name)),
            Self::Like(name) => write!(f, "like {}", quote(name)),
            Self::Icon(name) => write!(f, "icon {}", quote(name)),
            Self::Noted(name) => write!(f, "@{name}"),
        }
    }
}

impl Display for Set {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        f.write_str(&spell(self, false))
    }
}

fn spell(set: &Set, plural: bool) -> String {
    let head = |inner: &Set| bracketed(spell(inner, plural), matches!(inner, Set::Related(..) | Set::Nth(..)));
    match set {
        Set::Kind(kind, name) => {
            let kind = if plural { kind.plural() } else { kind.spellings()[0] };
            name.as_ref().map_or(kind.to_owned(), |name| format!("{kind} {name}"))
        }
        Set::It => "it".into(),
        Set::Filtered(inner, filter) => match &**filter {
            Filter::Containing(value) => format!("{} containing {}", head(inner), atom(value)),
            Filter::NotContaining(value) => format!("{} not containing {}", head(inner), atom(value)),
            Filter::Saying(value) => format!("{} saying {}", head(inner), atom(value)),
            Filter::Where(check) => format!("{} where ({check})", head(inner)),
        },
        Set::Related(inner, relation, anchor) => format!("{} {relation} {anchor}", head(inner)),
        Set::Nth(ordinal, inner) => format!("{ordinal} {inner}"),
    }
}

/// How tightly a value holds together when it is printed.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Grip {
    Sum,
    Product,
    Dated,
    Reading,
    Property,
    Atom,
}

fn grip(value: &Value) -> Grip {
    match value {
        Value::Arithmetic(_, Operator::Add | Operator::Subtract, _) => Grip::Sum,
        Value::Arithmetic(..) => Grip::Product,
        Value::Before(_) | Value::At(..) => Grip::Dated,
        Value::Each(inner, _) if ends_in_it(inner) => Grip::Reading,
        Value::Text(_)
        | Value::Number(_)
        | Value::Noted(_)
        | Value::Password(_)
        | Value::List(_)
        | Value::Each(..)
        | Value::Unique(_)
        | Value::Clipboard
        | Value::OneTimeCode(_)
        | Value::Joined(_)
        | Value::Today => Grip::Atom,
        _ => Grip::Property,
    }
}

fn at_least(value: &Value, needed: Grip) -> String {
    bracketed(value, grip(value) < needed)
}

fn listed(items: &[Value]) -> String {
    format!("[{}]", items.iter().map(Value::to_string).collect::<Vec<_>>().join(", "))
}

fn atom(value: &Value) -> String {
    at_least(value, Grip::Atom)
}

/// Whether the value is a chain of properties of `it`, so that `each SET` can stand for that last word.
fn ends_in_it(value: &Value) -> bool {
    match value {
        Value::Content(set)
        | Value::NameOf(set)
        | Value::AddressOf(set)
        | Value::Labelled(_, set)
        | Value::Described(_, set) => *set == Set::It,
        Value::Amount { source, .. } => ends_in_it(source),
        _ => false,
    }
}

impl Display for Value {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        match self {
            Self::Text(text) => f.write_str(&quote(text)),
            Self::Number(number) => number.fmt(f),
            Self::Noted(name) => write!(f, "@{name}"),
            Self::Password(number) => write!(f, "password {number}"),
            Self::List(items) => f.write_str(&listed(items)),
            Self::Joined(items) => write!(f, "join {}", listed(items)),
            Self::Clipboard => f.write_str("clipboard"),
            Self::OneTimeCode(key) => write!(f, "one-time code{}", suffix("from", key.as_deref().map(atom))),
            Self::Content(set) => set.fmt(f),
            Self::NameOf(set) => write!(f, "name of {set}"),
            Self::AddressOf(set) => write!(f, "address of {set}"),
            Self::Labelled(label, set) => write!(f, "{} of {set}", quote(label)),
            Self::Described(label, set) => write!(f, "like {} of {set}", quote(label)),
            Self::Unique(sort) => write!(f, "unique {}", quote(sort)),
            Self::Today => f.write_str("today"),
            Self::Count(set) => write!(f, "count of {}", spell(set, true)),
            Self::Amount { which, unit, cue, source } => {
                let which = which.map(|ordinal| format!("{ordinal} ")).unwrap_or_default();
                let cue = cue.as_ref().map(|(side, word)| format!(" {side} {}", quote(word))).unwrap_or_default();
                write!(f, "{which}{unit}{cue} in {}", at_least(source, Grip::Property))
            }
            Self::Sum(list) => write!(f, "sum of {}", at_least(list, Grip::Reading)),
            Self::Reverse(list) => write!(f, "reverse of {}", at_least(list, Grip::Reading)),
            Self::Absolute(amount) => write!(f, "absolute value of {}", at_least(amount, Grip::Reading)),
            Self::Each(value, set) => match value.to_string().strip_suffix("it") {
                Some(chain) if ends_in_it(value) => write!(f, "{chain}each {set}"),
                _ => write!(f, "({value} for each {set})"),
            },
            Self::Arithmetic(left, operator, right) => {
                let own = grip(self);
                write!(f, "{} {operator} {}", at_least(left, own), bracketed(right, grip(right) <= own))
            }
            Self::Before(value) => write!(f, "{} before", at_least(value, Grip::Reading)),
            Self::At(value, mark) => write!(f, "{} at @{mark}", at_least(value, Grip::Reading)),
        }
    }
}

impl Display for Check {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        let looseness = |check: &Self| match check {
            Self::Quantified(..) => 3,
            Self::Or(..) => 2,
            Self::And(..) => 1,
            _ => 0,
        };
        let part = |check: &Self, allowed: u8| bracketed(check, looseness(check) > allowed);
        match self {
            Self::Compare(subject, comparison, expected) => write!(f, "{subject} {comparison} {expected}"),
            Self::Shows(set, value, label) => {
                write!(f, "{set} shows {}{}", atom(value), suffix("as", label.as_deref().map(quote)))
            }
            Self::Sorted(list, order) => write!(f, "{list} is {order}"),
            Self::Visible(set) => write!(f, "{set} is visible"),
            Self::Absent(set) => write!(f, "no {set}"),
            Self::Is(set, state) => write!(f, "{set} is {state}"),
            Self::Appears(set) => write!(f, "{set} appears"),
            Self::Quantified(quantifier, set, check) => {
                write!(f, "{quantifier} {}: {check}", spell(set, *quantifier == Quantifier::All))
            }
            Self::Not(check) => match &**check {
                Self::Is(set, state) => write!(f, "{set} is not {state}"),
                check => write!(f, "not {}", part(check, 0)),
            },
            Self::And(left, right) => write!(f, "{} and {}", part(left, 1), part(right, 0)),
            Self::Or(left, right) => write!(f, "{} or {}", part(left, 2), part(right, 1)),
        }
    }
}
