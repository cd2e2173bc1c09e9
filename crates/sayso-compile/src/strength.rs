//! Compares what checks demand. One that was undecided or approved may be aimed again, but not made weaker.

use sayso_core::step::{Check, Comparison, Filter, Kind, Name, Part, Quantifier, Set, Step, Value};
use sayso_core::words::{is_function_word, tokens};

use crate::parts::{conjuncts, relates};

/// What a check demands, whatever its subject.
#[derive(Default)]
struct Demand {
    is_exact: bool,
    is_negative: bool,
    words: Vec<String>,
}

fn named(set: &Set) -> String {
    match set {
        Set::Kind(_, Some(Name::Exact(name) | Name::Noted(name))) => name.clone(),
        Set::Kind(Kind::Text | Kind::Message | Kind::Error | Kind::Row, Some(Name::Like(name))) => name.clone(),
        Set::Filtered(inner, filter) => match &**filter {
            Filter::Containing(value) | Filter::Saying(value) => format!("{} {}", named(inner), expected(value)),
            _ => named(inner),
        },
        Set::Related(inner, ..) | Set::Nth(_, inner) => named(inner),
        Set::Kind(..) | Set::It => String::new(),
    }
}

/// The literals and noted values in an expected value. What it reads from the page may be aimed again too.
fn expected(value: &Value) -> String {
    match value {
        Value::Text(text) | Value::Noted(text) => text.clone(),
        Value::Number(number) => number.to_string(),
        Value::List(items) => items.iter().map(expected).collect::<Vec<_>>().join(" "),
        Value::Arithmetic(left, _, right) => format!("{} {}", expected(left), expected(right)),
        _ => String::new(),
    }
}

fn demand(check: &Check) -> Demand {
    let of = |is_exact, is_negative, text: String| Demand {
        is_exact,
        is_negative,
        words: tokens(&text).into_iter().filter(|word| !is_function_word(word)).collect(),
    };
    match check {
        Check::Compare(_, comparison, value) => {
            let is_exact = matches!(comparison, Comparison::Equal | Comparison::SameItems);
            of(is_exact, *comparison == Comparison::Unequal, expected(value))
        }
        Check::Shows(_, value, _) => of(true, false, expected(value)),
        Check::Sorted(_, order) => of(true, false, order.to_string()),
        Check::Is(_, state) => of(true, false, state.to_string()),
        Check::Visible(set) | Check::Appears(set) => {
            of(matches!(set.head(), Some((kind, Some(Name::Exact(_)))) if kind != Kind::Text), false, named(set))
        }
        Check::Absent(set) => of(false, true, named(set)),
        Check::Not(inner) | Check::Quantified(Quantifier::No, _, inner) => {
            Demand { is_exact: false, is_negative: true, ..demand(inner) }
        }
        Check::Quantified(_, _, inner) => demand(inner),
        Check::And(left, right) | Check::Or(left, right) => {
            let (left, right) = (demand(left), demand(right));
            Demand { is_exact: left.is_exact || right.is_exact, words: [left.words, right.words].concat(), ..left }
        }
    }
}

fn demand_of(step: &Step) -> Option<Demand> {
    if let Step::Expect { check, .. } | Step::Require(check) = step { Some(demand(check)) } else { None }
}

/// Whether the steps demand at least what `undecided` did.
pub fn is_kept(undecided: &Step, steps: &[Step]) -> bool {
    let Some(old) = demand_of(undecided) else { return true };
    let same_kind = steps.iter().filter(|step| std::mem::discriminant(*step) == std::mem::discriminant(undecided));
    let strong: Vec<Demand> = same_kind
        .filter_map(demand_of)
        .filter(|new| new.is_negative == old.is_negative && (new.is_exact || !old.is_exact))
        .collect();
    !strong.is_empty() && old.words.iter().all(|word| strong.iter().any(|new| new.words.contains(word)))
}

/// How closely a check says where to look: by its labels, filters, places and positions, and by kinds other than text.
fn narrowness(check: &Check) -> usize {
    let narrows = |part: &&Part| match part {
        Part::Set(Set::Kind(kind, name)) => {
            !matches!(kind, Kind::Page | Kind::Main | Kind::Text) || *kind == Kind::Page && name.is_some()
        }
        Part::Set(Set::Nth(..) | Set::Filtered(..)) | Part::Check(Check::Shows(_, _, Some(_))) => true,
        Part::Value(
            Value::Labelled(..) | Value::Described(..) | Value::NameOf(_) | Value::Amount { cue: Some(_), .. },
        ) => true,
        _ => false,
    };
    let is_named = |part: &&Part| matches!(part, Part::Set(Set::Kind(kind, Some(_))) if *kind != Kind::Text);
    let parts = Part::Check(check).all();
    parts.iter().filter(narrows).count() + parts.iter().filter(is_named).count()
}

/// Whether `new` fails wherever `old` does, as far as their forms tell. Its subject may go by other names.
fn implies(new: &Check, old: &Check) -> bool {
    use Comparison::*;
    let count = |check, fits: fn(&Part) -> bool| Part::Check(check).all().into_iter().filter(fits).count();
    let is_loose: fn(&Part) -> bool = |part| {
        matches!(
            part,
            Part::Check(Check::Or(..) | Check::Quantified(Quantifier::Some, ..))
                | Part::Set(Set::Kind(_, Some(Name::Like(_))))
        )
    };
    let is_computed: fn(&Part) -> bool = |part| {
        relates(part)
            || matches!(
                part,
                Part::Value(Value::Arithmetic(..) | Value::Sum(_) | Value::Reverse(_))
                    | Part::Check(Check::Quantified(Quantifier::All, ..))
            )
    };
    let inner = |check| {
        Part::Check(check)
            .all()
            .into_iter()
            .rev()
            .find_map(|part| if let Part::Check(check) = part { Some(check) } else { None })
    };
    let (before, now) = (demand(old), demand(new));
    let is_as_strict = match (inner(old), inner(new)) {
        (Some(Check::Compare(_, was, _)), Some(Check::Compare(_, is, _))) => {
            was == is
                || !before.is_negative
                    && matches!(
                        (was, is),
                        (AtLeast | AtMost | SameItems | Contains | StartsWith | EndsWith | HasLetters | Says, Equal)
                            | (AtLeast, Greater)
                            | (AtMost, Less)
                            | (Contains, StartsWith | EndsWith)
                            | (HasLetters | Says, Contains | StartsWith | EndsWith)
                    )
        }
        (Some(Check::Visible(_)), Some(Check::Appears(_))) => false,
        _ => now.is_exact || !before.is_exact,
    };
    // To deny less is to say more words, or to look in a smaller place.
    let (wider, narrower) =
        if before.is_negative { ((new, &now), (old, &before)) } else { ((old, &before), (new, &now)) };
    let has_words = wider.1.words.iter().all(|word| narrower.1.words.contains(word))
        && (!before.is_negative || now.words.is_empty() == before.words.is_empty());
    new == old
        || now.is_negative == before.is_negative
            && is_as_strict
            && has_words
            && narrowness(narrower.0) >= narrowness(wider.0)
            && count(new, is_loose) <= count(old, is_loose)
            && count(new, is_computed) >= count(old, is_computed)
}

/// The checks among `old` that demand something which `new` does not. One check stands in for only one other.
pub(crate) fn lost(old: &[Step], new: &[Step]) -> Vec<Step> {
    let checks = |step: &Step| if let Step::Expect { check, .. } = step { conjuncts(check) } else { Vec::new() };
    let all_old: Vec<Check> = old.iter().flat_map(checks).collect();
    let (same, mut other): (Vec<Check>, Vec<Check>) =
        new.iter().flat_map(checks).partition(|check| all_old.contains(check));
    let mut is_met = |check: &Check| {
        same.contains(check) || other.iter().position(|new| implies(new, check)).map(|at| other.remove(at)).is_some()
    };
    let is_lost = |step: &&Step| match step {
        Step::Judge { .. } => !new.contains(step) && !new.iter().any(|step| step.is_check() && !old.contains(step)),
        _ => !checks(step).iter().all(&mut is_met),
    };
    old.iter().filter(is_lost).cloned().collect()
}

#[cfg(test)]
mod tests {
    use sayso_core::step::parse;

    use super::*;

    #[test]
    fn another_subject_is_allowed_and_a_weaker_demand_is_not() {
        let cases = [
            (r#""Owner" of page = "Ida Moss""#, r#"section "Loan" shows "Ida Moss""#, true),
            (r#""Owner" of page = "Ida Moss""#, r#"page contains "Ida Moss""#, false),
            (r#""Owner" of page = "Ida Moss""#, r#""Owner" of main = "Ida""#, false),
            ("count of rows = @loans + 1", "count of rows in main = @loans + 1", true),
            ("count of rows = @loans + 1", "count of rows in main > @loans", false),
            (r#"no row "Dune""#, r#"no link "Dune" in main"#, true),
            (r#"no row "Dune""#, r#"text "Dune" is visible"#, false),
        ];
        for (old, new, is_allowed) in cases {
            let step = |check| parse(&format!("expect {check}")).unwrap();
            assert_eq!(is_kept(&step(old), &[step(new)]), is_allowed, "{old} => {new}");
        }
    }
}
