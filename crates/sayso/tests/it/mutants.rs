//! Makes mutants: scripts that end in a check which was true of the app and has been changed into a false one.
//!
//! A check is negated, each of its numbers is moved up and down, and each of its names and texts is swapped. A swap must
//! not yield another truth, so what is swapped in depends on the form of the check:
//!
//! - An equality pins a value down, so it takes another name or text that the script uses in the same role.
//! - Many things are present at once, and many absent. Such a check takes only what the script says the opposite of,
//!   with no action between the two.
//! - Failing that, the last word becomes one that the app never shows. An absence would stay true, and is left alone.

use sayso_core::script::Script;
use sayso_core::step::{Action, Check, Comparison, Decimal, Filter, Kind, Name, Part, Set, Step, Value};

const STRANGE_WORD: &str = "lantern";

#[derive(Clone, Copy, PartialEq)]
enum Role {
    Name(Kind),
    Label,
    Literal,
    Noted,
}

enum Leaf<'a> {
    Words(Role, &'a mut String),
    Number(&'a mut Decimal),
}

/// Every mutant of every `expect` in the script, each cut off after its mutated step.
pub fn of(script: &Script) -> Vec<Script> {
    let steps: Vec<&Step> =
        script.readings.iter().flat_map(|reading| &reading.steps).map(|cited| &cited.step).collect();
    let places = script
        .readings
        .iter()
        .enumerate()
        .flat_map(|(at, reading)| (0..reading.steps.len()).map(move |step| (at, step)));
    let mut mutants = Vec::new();
    for (index, (reading, step)) in places.enumerate() {
        let Step::Expect { check, .. } = steps[index] else { continue };
        for check in mutate(check, &substitutes(check, &steps, index)) {
            let mut mutant = script.clone();
            mutant.readings.truncate(reading + 1);
            mutant.readings[reading].steps.truncate(step + 1);
            mutant.readings[reading].steps[step].step = Step::Expect { check, within: None };
            mutants.push(mutant);
        }
    }
    mutants
}

/// The words that may be swapped into `check`, which is that of `steps[index]`.
fn substitutes(check: &Check, steps: &[&Step], index: usize) -> Vec<(Role, String)> {
    let is_action = |step: &&Step| matches!(step, Step::Act(_) | Step::If { .. });
    let start = steps[..index].iter().rposition(is_action).map_or(0, |action| action + 1);
    let is_opposite = |step: &&Step| {
        matches!(
            (check, step),
            (Check::Visible(_), Step::Expect { check: Check::Absent(_), .. })
                | (Check::Absent(_), Step::Expect { check: Check::Visible(_), .. })
        )
    };
    let sources: Vec<&Step> = if is_equality(check) {
        steps.iter().copied().filter(|step| !matches!(step, Step::Act(Action::Go(_)))).collect()
    } else {
        steps[start..].iter().copied().take_while(|step| !is_action(step)).filter(is_opposite).collect()
    };
    let words = |part| match part {
        Part::Set(Set::Kind(kind, Some(Name::Exact(name)))) => Some((Role::Name(*kind), name.clone())),
        Part::Value(Value::Labelled(label, _)) => Some((Role::Label, label.clone())),
        Part::Value(Value::Text(text)) => Some((Role::Literal, text.clone())),
        Part::Value(Value::Noted(name)) => Some((Role::Noted, name.clone())),
        _ => None,
    };
    sources.into_iter().flat_map(Step::parts).filter_map(words).collect()
}

fn is_equality(check: &Check) -> bool {
    match check {
        Check::Compare(_, comparison, _) => matches!(comparison, Comparison::Equal | Comparison::SameItems),
        Check::Quantified(_, _, check) => is_equality(check),
        _ => false,
    }
}

fn mutate(check: &Check, substitutes: &[(Role, String)]) -> Vec<Check> {
    let mut mutants = vec![Check::Not(Box::new(check.clone()))];
    let is_absence = matches!(check, Check::Absent(_));
    for index in 0..in_check(&mut check.clone()).len() {
        let mut change = |edit: &dyn Fn(Leaf)| {
            let mut mutant = check.clone();
            edit(in_check(&mut mutant).swap_remove(index));
            if mutant != *check {
                mutants.push(mutant);
            }
        };
        for by in [1, -1].into_iter().filter(|_| !is_absence) {
            change(&|leaf| match leaf {
                Leaf::Number(number) => *number += Decimal::from(by),
                Leaf::Words(_, words) => move_last_digit(words, by),
            });
        }
        change(&|leaf| {
            let Leaf::Words(role, words) = leaf else { return };
            match substitutes.iter().find(|(other_role, other)| *other_role == role && other != words) {
                Some((_, other)) => words.clone_from(other),
                None if is_absence || role == Role::Noted => {}
                None => words.replace_range(words.rfind(' ').map_or(0, |space| space + 1).., STRANGE_WORD),
            }
        });
    }
    mutants
}

/// The smallest change to an amount: "£37.50" becomes "£37.51" or "£37.59".
fn move_last_digit(words: &mut String, by: i32) {
    if let Some(at) = words.rfind(|letter: char| letter.is_ascii_digit()) {
        let digit: i32 = words[at..=at].parse().unwrap();
        words.replace_range(at..=at, &(digit + by).rem_euclid(10).to_string());
    }
}

fn both<'a>(mut left: Vec<Leaf<'a>>, right: Vec<Leaf<'a>>) -> Vec<Leaf<'a>> {
    left.extend(right);
    left
}

fn in_check(check: &mut Check) -> Vec<Leaf<'_>> {
    match check {
        Check::Compare(subject, _, expected) => both(in_value(subject), in_value(expected)),
        Check::Shows(set, value, _) => both(in_set(set), in_value(value)),
        Check::Sorted(list, _) => in_value(list),
        Check::Visible(set) | Check::Absent(set) | Check::Is(set, _) | Check::Appears(set) => in_set(set),
        Check::Quantified(_, set, check) => both(in_set(set), in_check(check)),
        Check::And(left, right) => both(in_check(left), in_check(right)),
        // A change under these can leave the whole true.
        Check::Not(_) | Check::Or(..) => vec![],
    }
}

fn in_value(value: &mut Value) -> Vec<Leaf<'_>> {
    match value {
        Value::Text(text) => vec![Leaf::Words(Role::Literal, text)],
        Value::Number(number) => vec![Leaf::Number(number)],
        Value::Noted(name) => vec![Leaf::Words(Role::Noted, name)],
        Value::Password(_) | Value::Unique(_) | Value::Today | Value::Clipboard | Value::OneTimeCode(_) => vec![],
        Value::List(items) | Value::Joined(items) => items.iter_mut().flat_map(in_value).collect(),
        Value::Content(set) | Value::NameOf(set) | Value::AddressOf(set) | Value::Count(set) => in_set(set),
        Value::Labelled(label, set) | Value::Described(label, set) => {
            both(vec![Leaf::Words(Role::Label, label)], in_set(set))
        }
        Value::Amount { source: inner, .. }
        | Value::Sum(inner)
        | Value::Reverse(inner)
        | Value::Absolute(inner)
        | Value::Before(inner)
        | Value::At(inner, _) => in_value(inner),
        Value::Each(value, set) => both(in_value(value), in_set(set)),
        Value::Arithmetic(left, _, right) => both(in_value(left), in_value(right)),
    }
}

fn in_set(set: &mut Set) -> Vec<Leaf<'_>> {
    match set {
        Set::Kind(kind, Some(Name::Exact(name) | Name::Like(name) | Name::Icon(name))) => {
            vec![Leaf::Words(Role::Name(*kind), name)]
        }
        Set::Kind(_, Some(Name::Noted(name))) => vec![Leaf::Words(Role::Noted, name)],
        Set::Kind(_, None) | Set::It => vec![],
        Set::Filtered(set, filter) => match &mut **filter {
            Filter::Containing(value) | Filter::Saying(value) => both(in_set(set), in_value(value)),
            Filter::Where(check) => both(in_set(set), in_check(check)),
            Filter::NotContaining(_) => in_set(set),
        },
        Set::Related(set, _, anchor) => both(in_set(set), in_set(anchor)),
        Set::Nth(_, set) => in_set(set),
    }
}
