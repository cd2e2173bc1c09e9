//! Statements about the page: a subject, auxiliaries with at most one negation, and a predicate.

use sayso_core::step::{Check, Comparison, Kind, Relation, Set, State, Value};

use super::name::{self, Style};
use super::noun::{self, Article, Thing};
use super::sight::{Sight, report};
use super::{form, verb};
use crate::lexicon::{after, is, longest};
use crate::token::{Shape, Token};

/// A state, and whether the word denies it.
const STATES: &[(&str, (State, bool))] = &[
    ("state checked", (State::Checked, false)),
    ("state unchecked", (State::Checked, true)),
    ("state selected", (State::Selected, false)),
    ("state enabled", (State::Enabled, false)),
    ("state disabled", (State::Disabled, false)),
    ("state read-only", (State::ReadOnly, false)),
    ("state focused", (State::Focused, false)),
    ("state empty", (State::Empty, false)),
    ("state required", (State::Required, false)),
];

/// What the words between a subject and its predicate amount to.
#[derive(Clone, Copy, Default)]
struct Auxiliaries {
    negated: bool,
    copula: bool,
}

fn auxiliaries(mut tokens: &[Token]) -> Option<(Auxiliaries, &[Token])> {
    // Whether each class negates, and whether it is a form of "be".
    const CLASSES: &[(&str, (bool, bool))] = &[
        ("modal", (false, false)),
        ("adverb", (false, false)),
        ("copula", (false, true)),
        ("negation", (true, false)),
        ("negated-modal", (true, false)),
        ("negated-copula", (true, true)),
    ];
    let mut found = Auxiliaries::default();
    // A capital starts a value: "the status is Not Started".
    while let Some(((negates, copula), rest)) = longest(CLASSES, tokens).filter(|_| !is_title(&tokens[0])) {
        if negates && found.negated {
            return None;
        }
        found = Auxiliaries { negated: found.negated || negates, copula: found.copula || copula };
        tokens = rest;
    }
    Some((found, tokens))
}

fn is_title(token: &Token) -> bool {
    token.text.starts_with(char::is_uppercase) && token.text.contains(char::is_lowercase)
}

/// The checks for all of a statement.
pub fn statement(tokens: &[Token]) -> Option<Vec<Check>> {
    seeing(tokens).or_else(|| (1..tokens.len()).find_map(|at| predicate(&tokens[..at], &tokens[at..])))
}

/// "I should see …", "there is no …"
fn seeing(tokens: &[Token]) -> Option<Vec<Check>> {
    let (there, rest) = match tokens.split_first()? {
        (first, rest) if first.is("there") => (true, rest),
        _ => (false, verb::subject(tokens)?.1),
    };
    let (Auxiliaries { negated, copula }, rest) = auxiliaries(rest)?;
    let object = if there { Some(rest).filter(|_| copula)? } else { after("see", rest).filter(|_| !copula)? };
    match object {
        [that, rest @ ..] if that.is("that") => statement(rest).filter(|_| !negated && !there),
        _ => Sight { negated, ..Sight::default() }.of(object).or_else(|| {
            let at = (1..object.len()).find(|at| is("listed", &object[*at..]))?;
            Sight { negated, listed: true, ..Sight::default() }.of(&object[..at])
        }),
    }
}

/// The checks for a subject and all that is said about it.
pub fn predicate(subject: &[Token], tokens: &[Token]) -> Option<Vec<Check>> {
    let (auxiliaries, rest) = auxiliaries(tokens)?;
    let single = || {
        let stated = || state(subject, rest, auxiliaries);
        stated().or_else(|| address(subject, rest, auxiliaries)).or_else(|| value(subject, rest, auxiliaries))
    };
    presence(subject, rest, auxiliaries)
        .or_else(|| content(subject, rest, auxiliaries))
        .or_else(|| Some(vec![single()?]))
}

/// "is shown", "is listed", "is gone", "appears in the sidebar", "is in the dialog", "closes"
fn presence(subject: &[Token], tokens: &[Token], Auxiliaries { negated, copula }: Auxiliaries) -> Option<Vec<Check>> {
    let plain = Sight { negated, ..Sight::default() };
    let gone = Sight { negated: !negated, ..Sight::default() };
    let is_dialog = || noun::thing(subject).is_some_and(|thing| thing.kind() == Some(Kind::Dialog));
    let when = |class: &str, fits: bool| after(class, tokens).filter(|_| fits);
    let (mut sight, rest) = if let Some(rest) = when("listed", copula) {
        (Sight { listed: true, ..plain }, rest)
    } else if let Some(rest) = when("shown", copula).or(after("opening", tokens).filter(|_| is_dialog())) {
        (plain, rest)
    } else if let Some(rest) = when("showing", !copula) {
        (Sight { arrived: true, ..plain }, rest)
    } else if let Some(rest) =
        when("gone", copula).or(when("vanishing", !copula)).or(after("closing", tokens).filter(|_| is_dialog()))
    {
        (gone, rest)
    } else {
        (plain, Some(tokens).filter(|tokens| copula && !tokens.is_empty())?)
    };
    if !rest.is_empty() {
        sight.scope = noun::scope(rest)?;
    }
    // A message that "does not appear" may have come and gone.
    let checks = sight.of(subject)?;
    let fleeting = |check: Check| match check {
        Check::Absent(set) if sight.arrived && matches!(set.head(), Some((Kind::Message | Kind::Text, _))) => {
            vec![Check::Absent(set.clone()), Check::Not(Box::new(Check::Appears(set)))]
        }
        check => vec![check],
    };
    Some(checks.into_iter().flat_map(fleeting).collect())
}

/// "says …", "shows …", "contains …", "has …"
fn content(subject: &[Token], tokens: &[Token], Auxiliaries { negated, copula }: Auxiliaries) -> Option<Vec<Check>> {
    let thing = noun::thing(subject).filter(|_| !copula)?;
    let verbs = [("say", "say"), ("read", "read"), ("contain", "contain"), ("have", "have"), ("hold", "hold")];
    let (verb, object) = longest(&verbs, tokens)?;
    let quoted = matches!(object, [Token { shape: Shape::Quoted, .. }]);
    if thing.kind() == Some(Kind::Field) {
        let comparison = if verb == "contain" { Comparison::Contains } else { Comparison::Equal };
        let field = Value::Content(Sight::default().set(thing, false)?);
        return (verb != "have" && !negated).then_some(vec![Check::Compare(
            field,
            comparison,
            name::expected(object)?,
        )]);
    }
    if !negated && (verb == "say" || quoted && ["read", "contain"].contains(&verb)) {
        return Some(vec![report(speaker(thing)?, object)?]);
    }
    let region = thing.region().filter(|_| verb != "hold" && (verb != "say" || quoted))?;
    let scope = (region != Set::any(Kind::Page)).then_some((Relation::In, region));
    Sight { negated, scope, ..Sight::default() }.of(object)
}

/// Something that has text of its own.
fn speaker(thing: Thing) -> Option<Set> {
    if thing.kind()? == Kind::Heading && thing.name.is_none() && thing.scope.is_none() {
        return (thing.article == Article::Definite).then(|| thing.set(Kind::Heading));
    }
    thing.region().or_else(|| Sight::default().set(thing, false))
}

/// "is disabled", "is not ticked"
fn state(subject: &[Token], tokens: &[Token], Auxiliaries { negated, copula }: Auxiliaries) -> Option<Check> {
    let ((state, denied), []) = longest(STATES, tokens).filter(|_| copula)? else { return None };
    let thing = noun::thing(subject).filter(|thing| thing.article != Article::Indefinite)?;
    let kind = match (thing.kind(), state) {
        (None, State::Checked) if thing.style() < Some(Style::Loose) => Kind::Checkbox,
        (None, State::Enabled | State::Disabled) if thing.style() == Some(Style::Quoted) => Kind::Control,
        (Some(Kind::Field), State::Checked | State::Selected) => return None,
        (Some(kind @ Kind::Field), _) => kind,
        (Some(_), State::Empty | State::Required | State::ReadOnly) => return None,
        // A checkbox that is "enabled" may be on, or only usable.
        (Some(Kind::Checkbox | Kind::Option), State::Enabled | State::Disabled) => return None,
        (Some(kind @ (Kind::Button | Kind::Link | Kind::Tab | Kind::Option | Kind::Checkbox | Kind::Radio)), _) => kind,
        _ => return None,
    };
    let state =
        if state == State::Selected && matches!(kind, Kind::Checkbox | Kind::Radio) { State::Checked } else { state };
    let set = thing.as_kind(kind);
    let check = Check::Is(Some(set).filter(|_| thing.name.is_some() || thing.scope.is_some())?, state);
    Some(if negated != denied { Check::Not(Box::new(check)) } else { check })
}

/// "the URL ends with /orders"
fn address(subject: &[Token], tokens: &[Token], Auxiliaries { negated, copula }: Auxiliaries) -> Option<Check> {
    let verbs = [("contain", Comparison::Contains), ("end-with", Comparison::EndsWith)];
    let (comparison, object) =
        longest(&verbs, tokens).filter(|_| is("page-address", subject) && !negated && !copula)?;
    Some(Check::Compare(Value::AddressOf(Set::any(Kind::Page)), comparison, Value::Text(name::given(object)?.text)))
}

/// "the total is £5.00", "the price of Oak Bench is 12", "the heading is "Orders""
fn value(subject: &[Token], tokens: &[Token], Auxiliaries { negated, copula }: Auxiliaries) -> Option<Check> {
    let object = if copula { tokens } else { after("equal", tokens)? };
    let predicates =
        ["shown", "listed", "gone"].iter().any(|class| is(class, object)) || longest(STATES, object).is_some();
    let expected = name::expected(object).filter(|_| !negated && !predicates && !is("page-address", subject))?;
    let thing = noun::thing(subject).filter(|thing| thing.article != Article::Indefinite);
    let actual = match thing.as_ref().and_then(Thing::kind) {
        Some(Kind::Field) => Value::Content(Sight::default().set(thing?, false)?),
        Some(Kind::Heading | Kind::Message | Kind::Error) => Value::Content(speaker(thing?)?),
        Some(_) => return None,
        None => labelled(subject)?,
    };
    Some(Check::Compare(actual, Comparison::Equal, expected))
}

fn labelled(subject: &[Token]) -> Option<Value> {
    let label = |tokens: &[Token]| {
        let thing = noun::thing(tokens).filter(|thing| thing.noun.is_none() && thing.ordinal.is_none())?;
        let name = thing.name.filter(|_| thing.article != Article::Indefinite)?;
        let lower = name.text.to_lowercase();
        let words: Vec<&str> = lower.split(' ').collect();
        // "Order 17" is a record, "page title" is the browser's, and "first price" counts, though "first name" is a label.
        let counts = ["first", "last"].contains(&words[0]) && words[1..] != ["name"];
        let plain =
            name.style == Style::Quoted || !(counts || words.contains(&"page") || lower.contains(char::is_numeric));
        plain.then_some((name.text, thing.scope))
    };
    let of_record = |words: &[Token], record: &[Token]| {
        let (label, None) = label(words)? else { return None };
        Some(Value::Labelled(label, Set::named(Kind::Row, name::given(noun::article(record).1)?.text)))
    };
    form::divide(subject, &["of", "for"], of_record).or_else(|| match label(subject)? {
        (label, None) => Some(Value::Labelled(label, Set::any(Kind::Page))),
        (label, Some((Relation::In, region))) => Some(Value::Labelled(label, region)),
        _ => None,
    })
}
