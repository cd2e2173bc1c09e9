//! The quoted text inside steps: reading it, filling in placeholders and taking passwords out of it.
//!
//! A step is rewritten through its canonical spelling, in which all text is quoted and escaped. So whatever is put in
//! stays text.

use sayso_core::scenario::Span;
use sayso_core::step::{Action, Given, Name, ParseError, Set, Step, Value, parse, quote};

use crate::passwords::{Secrets, is_password_label};
use crate::token::placeholder_at;

/// `template` with the example's values, and where each placeholder's value came to stand.
pub fn substitute(template: &str, example: &[(String, String)]) -> (String, Vec<(String, Span)>) {
    let (mut filled, mut places, mut rest) = (String::new(), Vec::new(), template);
    while let Some((before, after)) = rest.split_once('<') {
        filled.push_str(before);
        let named = example.iter().find_map(|pair| Some((pair, after.strip_prefix(&*pair.0)?.strip_prefix('>')?)));
        rest = match named {
            Some(((name, value), after)) => {
                places.push((name.clone(), (filled.len()..filled.len() + value.len()).into()));
                filled.push_str(value);
                after
            }
            None => {
                filled.push('<');
                after
            }
        };
    }
    (filled + rest, places)
}

/// The step's spelling, with each quoted text replaced by what `spell` makes of it.
fn respell(step: &Step, mut spell: impl FnMut(String) -> String) -> String {
    let source = step.to_string();
    let (mut letters, mut spelling) = (source.chars(), String::new());
    while let Some(letter) = letters.next() {
        if letter != '"' {
            spelling.push(letter);
            continue;
        }
        let mut text = String::new();
        while let Some(letter) = letters.next().filter(|letter| *letter != '"') {
            text.push(match (letter == '\\').then(|| letters.next()).flatten() {
                Some('n') => '\n',
                Some('r') => '\r',
                Some('t') => '\t',
                escaped => escaped.unwrap_or(letter),
            });
        }
        spelling.push_str(&spell(text));
    }
    spelling
}

/// Every literal, name and label of the step.
pub fn literals(step: &Step) -> Vec<String> {
    let mut texts = Vec::new();
    respell(step, |text| {
        texts.push(text);
        String::new()
    });
    texts
}

/// The step for one row of an outline. It fails where a value leaves a name empty.
pub fn fill(step: &Step, example: &[(String, String)]) -> Result<Step, ParseError> {
    if example.is_empty() {
        return Ok(step.clone());
    }
    rewrite(step, |text| substitute(text, example).0)
}

/// The step with each quoted text replaced. It fails where that leaves a name empty.
pub fn rewrite(step: &Step, mut replace: impl FnMut(&str) -> String) -> Result<Step, ParseError> {
    parse(&respell(step, |text| quote(&replace(&text))))
}

/// The step with each `@name` replaced, in the order of its spelling.
pub fn rename(step: &Step, mut replace: impl FnMut(&str) -> String) -> Step {
    let outline = respell(step, |_| "\"".to_owned());
    if !outline.contains('@') {
        return step.clone();
    }
    let mut texts = literals(step).into_iter();
    let mut parts = outline.split('@');
    let mut renamed = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        let end = part.find(|letter: char| !letter.is_alphanumeric() && !"_-.".contains(letter)).unwrap_or(part.len());
        renamed.extend(["@", &replace(&part[..end]), &part[end..]]);
    }
    let spelling: String = renamed
        .split('"')
        .flat_map(|part| [part.to_owned(), texts.next().map_or(String::new(), |text| quote(&text))])
        .collect();
    parse(&spelling).unwrap_or_else(|_| step.clone())
}

/// The step with `password N` for each literal that is a password, and a placeholder for one within a longer text.
pub fn conceal(step: &Step, secrets: &Secrets) -> Step {
    let mut step = step.clone();
    for value in password_slots(&mut step) {
        if let Value::Text(text) = value
            && let Some(number) = secrets.number(text)
        {
            *value = Value::Password(number);
        }
    }
    let as_value = respell(&step, |text| {
        let text = secrets.scrub(&text);
        match placeholder_at(&text) {
            Some((number, length)) if length == text.len() => format!("password {number}"),
            _ => quote(&text),
        }
    });
    parse(&as_value).or_else(|_| parse(&respell(&step, |text| quote(&secrets.scrub(&text))))).unwrap_or(step)
}

/// The values that the step types as passwords, or gives to a fixture as such.
pub fn password_slots(step: &mut Step) -> Vec<&mut Value> {
    let takes_password = |field: &Set| matches!(field.head(), Some((_, Some(Name::Exact(name) | Name::Like(name)))) if is_password_label(name));
    let action = match step {
        Step::Act(action) | Step::If { action, .. } => action,
        Step::Fixture(call) => {
            let named = call.arguments.iter_mut().filter(|(name, _)| is_password_label(name));
            return named
                .filter_map(|(_, given)| if let Given::Value(value) = given { Some(value) } else { None })
                .collect();
        }
        _ => return Vec::new(),
    };
    match action {
        Action::SignIn { password, .. } => vec![password],
        Action::Fill { field, value } | Action::Type { value, field: Some(field) } if takes_password(field) => {
            vec![value]
        }
        _ => Vec::new(),
    }
}
