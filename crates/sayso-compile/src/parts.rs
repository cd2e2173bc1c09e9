//! Questions about the parts of checks, for the rules that hold checks to their sentence.

use sayso_core::script::CitedStep;
use sayso_core::step::{Check, Comparison, Decimal, Kind, Name, Ordinal, Part, Quantifier, Set, Step, Value};
use sayso_core::words::{is_function_word, stem, tokens};

/// The checks, and those of the `earlier` steps that noted the values they use.
pub fn with_sources<'a>(
    mut checks: Vec<CitedStep>,
    earlier: impl DoubleEndedIterator<Item = &'a CitedStep>,
) -> Vec<CitedStep> {
    for cited in earlier.rev() {
        let Step::Let { name, .. } = &cited.step else { continue };
        let uses = |part: Part| matches!(part, Part::Value(Value::Noted(used)) | Part::Set(Set::Kind(_, Some(Name::Noted(used)))) if used == name);
        if checks.iter().any(|user| user.step.parts().into_iter().any(uses)) {
            checks.push(cited.clone());
        }
    }
    checks
}

/// The stems of a text's words of substance.
pub fn content(text: &str) -> Vec<String> {
    let words =
        tokens(text).into_iter().flat_map(|word| word.split(['-', '\'', '’']).map(str::to_owned).collect::<Vec<_>>());
    words.filter(|word| !is_function_word(word)).map(|word| stem(&word)).collect()
}

/// The checks that must all hold for this one to.
pub fn conjuncts(check: &Check) -> Vec<Check> {
    match check {
        Check::And(left, right) => [conjuncts(left), conjuncts(right)].concat(),
        Check::Quantified(Quantifier::All, set, inner) => {
            let of_all = |check| Check::Quantified(Quantifier::All, set.clone(), Box::new(check));
            conjuncts(inner).into_iter().map(of_all).collect()
        }
        _ => vec![check.clone()],
    }
}

pub fn is_negative(part: &Part) -> bool {
    matches!(
        part,
        Part::Check(
            Check::Absent(_)
                | Check::Not(_)
                | Check::Quantified(Quantifier::No, ..)
                | Check::Compare(_, Comparison::Unequal, _)
        )
    )
}

pub fn is_notice(part: &Part) -> bool {
    matches!(part, Part::Set(Set::Kind(Kind::Message | Kind::Error | Kind::Dialog | Kind::BrowserDialog, _)))
}

pub fn is_bound(part: &Part) -> bool {
    use Comparison::*;
    matches!(part, Part::Check(Check::Compare(_, Less | AtMost | Greater | AtLeast, _)))
}

/// Whether the value comes from the page, now or earlier.
fn is_read(value: &Value) -> bool {
    Part::Value(value).all().iter().any(|part| matches!(part, Part::Set(_) | Part::Value(Value::Noted(_))))
}

/// Whether the check sets one thing on the page against another.
pub fn relates(part: &Part) -> bool {
    match part {
        Part::Check(Check::Compare(left, _, right)) => is_read(left) && is_read(right),
        Part::Check(Check::Shows(_, value, _)) => is_read(value),
        Part::Check(Check::Sorted(..)) => true,
        _ => false,
    }
}

/// The number that the part stands for, by its value, its length or its place.
pub fn number(part: Part) -> Option<Decimal> {
    match part {
        Part::Value(Value::Number(number)) => Some(number.abs()),
        Part::Value(Value::Text(text)) => text.parse().ok(),
        Part::Value(Value::List(items)) => Some(items.len().into()),
        Part::Set(Set::Nth(Ordinal::Nth(number), _)) => Some((*number).into()),
        _ => None,
    }
}
