//! Faults that contradict a check. One that survives shows that the check is satisfied by something else.

use sayso_browser::{Alteration, NewElement};
use sayso_core::audit::FaultKind;
use sayso_core::step::{Check, Comparison, Filter, Kind, Name, Part, Quantifier, Relation, Set, State, Step, Value};
use sayso_oracle::{Datum, Sight, Truth, excerpt};

use super::page::{Page, Piece};
use super::text::has_digit;
use crate::fault::Fault;

pub(super) fn faults(page: &Page, check: &Check) -> Vec<Fault> {
    let oracle = &page.oracle;
    let one = |fault: Option<Fault>| fault.into_iter().collect();
    match check {
        Check::And(left, right) => [faults(page, left), faults(page, right)].concat(),
        Check::Visible(set) | Check::Appears(set) => one(page.missing(&oracle.sights(set))),
        Check::Absent(set) => one(extra(page, set)),
        Check::Is(set, state) => one(flipped(page, set, *state)),
        Check::Not(inner) => match &**inner {
            Check::Visible(set) => one(extra(page, set)),
            Check::Is(set, state) if *state != State::Empty => one(flipped(page, set, *state)),
            _ => Vec::new(),
        },
        Check::Sorted(list, _) => one(reordered(page, list)),
        Check::Quantified(Quantifier::All, set, inner) => {
            let of_last = oracle.counted_sights(set).last().map(|last| faults(&about(page, last), inner));
            // A witness that speaks of `it` cannot be read by itself.
            of_last.into_iter().flatten().map(|fault| Fault { witness: None, ..fault }).collect()
        }
        Check::Shows(set, value, _) => one(lacking(page, &Value::Content(set.clone()), value)),
        Check::Compare(subject, comparison, expected) => compared(page, subject, *comparison, expected),
        // No one fault contradicts these.
        Check::Or(..) | Check::Quantified(..) => Vec::new(),
    }
}

fn about<'a>(page: &Page<'a>, member: &Sight) -> Page<'a> {
    Page { oracle: page.oracle.about_sight(member), ..page.clone() }
}

fn compared(page: &Page, subject: &Value, comparison: Comparison, expected: &Value) -> Vec<Fault> {
    use Comparison::{Contains, EndsWith, Equal, HasLetters, SameItems, Says, StartsWith};
    let found = match (subject, comparison) {
        (Value::Count(set), Equal) => match page.oracle.counted_sights(set).last() {
            Some(last) => vec![page.dropped(last), page.doubled(last)],
            None => vec![extra(page, set)],
        },
        (Value::Each(each, set), Equal | SameItems) => {
            let rows = page.oracle.counted_sights(set);
            let wrong = rows.last().and_then(|last| misread(&about(page, last), each));
            let order = reordered(page, subject).filter(|_| comparison == Equal);
            vec![rows.first().and_then(|first| page.dropped(first)), wrong, order]
        }
        (Value::Content(set), Says) if matches!(set.head(), Some((Kind::Message | Kind::Error, _))) => {
            vec![page.missing(&page.oracle.sights(set))]
        }
        (_, Equal) => vec![misread(page, subject)],
        (_, Contains | HasLetters | StartsWith | EndsWith) => vec![lacking(page, subject, expected)],
        // A wrong value may still be greater, or say the same.
        _ => Vec::new(),
    };
    found.into_iter().flatten().map(|fault| Fault { witness: Some(subject.clone()), ..fault }).collect()
}

/// The pieces of the first set that a value reads.
fn pieces_of<'a>(page: &Page<'a>, value: &Value) -> Vec<Piece<'a>> {
    let sights = Part::Value(value).all().into_iter().find_map(|part| match part {
        Part::Value(Value::Each(_, set)) => Some(page.oracle.counted_sights(set)),
        Part::Set(set) => Some(page.oracle.sights(set)),
        _ => None,
    });
    let mut pieces: Vec<Piece> = sights.into_iter().flatten().flat_map(|sight| page.pieces(sight.nodes)).collect();
    pieces.sort_by_key(|piece| piece.index);
    pieces.dedup_by_key(|piece| piece.index);
    pieces
}

/// The subject reads wrong.
fn misread(page: &Page, subject: &Value) -> Option<Fault> {
    let observed = page.oracle.value(subject).ok()?;
    let (text, mut pieces) = (observed.as_text()?, pieces_of(page, subject));
    // Of a whole region, only what stands by the label is read.
    let read = page.oracle.highlights(&Step::Let { name: String::new(), value: subject.clone() });
    let nodes = page.nodes();
    let is_read = |piece: &Piece| {
        let mut lineage = std::iter::successors(Some(piece.index), |at| (*at > 0).then(|| nodes[*at].parent));
        lineage.any(|at| read.contains(&nodes[at].handle))
    };
    if pieces.iter().any(is_read) {
        pieces.retain(is_read);
    }
    page.wrong(&pieces, &text).or_else(|| {
        // An amount may be written in another way than sayso writes it.
        let figure = pieces.iter().find(|piece| has_digit(piece.text))?;
        page.wrong(&[*figure], figure.text).filter(|_| matches!(observed, Datum::Amount(_)))
    })
}

/// What the subject should have in it is wrong wherever it stands there.
fn lacking(page: &Page, subject: &Value, expected: &Value) -> Option<Fault> {
    page.wrong(&pieces_of(page, subject), &page.oracle.value(expected).ok()?.as_text()?)
}

fn reordered(page: &Page, list: &Value) -> Option<Fault> {
    let Ok(Datum::List(items)) = page.oracle.value(list) else { return None };
    let rows = Part::Value(list).all().into_iter().find_map(|part| match part {
        Part::Value(Value::Each(_, set)) => Some(page.oracle.counted_sights(set)),
        _ => None,
    });
    page.reordered(&rows?).filter(|_| items.first() != items.last())
}

fn flipped(page: &Page, set: &Set, state: State) -> Option<Fault> {
    let sight = page.oracle.sights(set).into_iter().next()?;
    let (element, name) = (page.element(&sight)?, &sight.description);
    let (property, verb) = match state {
        State::Checked => ("checked", "checked"),
        State::Enabled | State::Disabled => ("disabled", "enabled"),
        State::ReadOnly => ("readOnly", "read-only"),
        State::Expanded => ("expanded", "expanded"),
        State::Empty => {
            let filling = vec![Alteration::Reword(element, "1".into())];
            return Fault::altering(FaultKind::WrongValue, filling, format!("{name} is not empty"));
        }
        // A page shows these in too many ways for one change to undo.
        State::Selected | State::Focused | State::Required | State::Invalid => return None,
    };
    let is_so = if state == State::Disabled { State::Enabled } else { state };
    let holds = page.oracle.check(&Check::Is(set.clone(), is_so)).truth == Truth::True;
    let description = format!("{name} is {}{verb}", if holds { "not " } else { "" });
    Fault::altering(FaultKind::WrongState, vec![Alteration::Flip(element, property)], description)
}

/// The kind, name and scope of a set that says no more than those.
fn plainly<'s>(page: &Page, set: &'s Set) -> Option<(Kind, Option<String>, Option<&'s Set>)> {
    let text = |value: &Value| page.oracle.value(value).ok()?.as_text();
    match set {
        Set::Kind(kind, None) => Some((*kind, None, None)),
        Set::Kind(kind, Some(Name::Exact(name) | Name::Like(name))) => Some((*kind, Some(name.clone()), None)),
        Set::Kind(kind, Some(Name::Noted(name))) => Some((*kind, Some(text(&Value::Noted(name.clone()))?), None)),
        Set::Related(inner, Relation::In, scope) => match plainly(page, inner)? {
            (kind, name, None) => Some((kind, name, Some(scope))),
            _ => None,
        },
        Set::Filtered(inner, filter) => match (plainly(page, inner)?, &**filter) {
            ((kind, None, scope), Filter::Containing(value)) => Some((kind, Some(text(value)?), scope)),
            _ => None,
        },
        _ => None,
    }
}

/// What should not be there is.
fn extra(page: &Page, set: &Set) -> Option<Fault> {
    let (kind, name, scope) = plainly(page, set)?;
    if kind == Kind::Row {
        let rows = scope.map_or(Set::any(kind), |scope| Set::any(kind).related(Relation::In, scope.clone()));
        return page.extra_row(page.oracle.counted_sights(&rows).last()?, &name?);
    }
    let text = name.or(matches!(kind, Kind::Message | Kind::Error).then(|| "Something went wrong".into()))?;
    let (tag, attributes) = match kind {
        Kind::Link => ("a", vec![("href", "#".into())]),
        Kind::Button | Kind::Control => ("button", vec![("type", "button".into())]),
        Kind::Field => ("input", vec![("aria-label", text.clone())]),
        Kind::Checkbox => ("input", vec![("aria-label", text.clone()), ("type", "checkbox".into())]),
        Kind::Heading => ("h2", Vec::new()),
        Kind::Text => ("p", Vec::new()),
        Kind::Message => ("p", vec![("role", "status".into())]),
        Kind::Error => ("p", vec![("role", "alert".into()), ("class", "error".into())]),
        _ => return None,
    };
    let holder = match scope {
        Some(scope) => page.oracle.sights(scope).first()?.nodes.start,
        None => page.oracle.sights(&Set::any(Kind::Main)).first().map_or(0, |main| main.nodes.start),
    };
    let description = format!("{kind} {} is there", excerpt(&text));
    let insertion = Alteration::Insert(page.nodes()[holder].handle, NewElement { tag, attributes, text });
    Fault::altering(FaultKind::ExtraElement, vec![insertion], description)
}
