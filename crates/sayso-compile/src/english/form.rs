//! The frames that put a value into a field: enter, fill, set, replace, choose, upload and clear.

use sayso_core::step::{Action, Gesture, Kind, Set, Value};

use super::name::{self, Style};
use super::noun::{self, Article, Noun, Thing};
use crate::token::{Shape, Token};

/// Reads the words on the two sides of one of the `links`, trying each place from the left.
pub fn divide<T>(tokens: &[Token], links: &[&str], read: impl Fn(&[Token], &[Token]) -> Option<T>) -> Option<T> {
    let mut places = (0..tokens.len()).filter(|at| links.iter().any(|link| tokens[*at].is(link)));
    places.find_map(|at| read(&tokens[..at], &tokens[at + 1..]))
}

/// A value that just repeats its field's label ("enter nickname in the Nickname field") is a description.
fn value_for(field: &Thing, tokens: &[Token]) -> Option<Value> {
    let label = field.name.as_ref().map(|name| name.text.to_lowercase()).unwrap_or_default();
    let repeats = tokens.iter().all(|token| label.split(' ').any(|word| token.is(word)));
    name::typed(tokens).filter(|_| !repeats)
}

fn put(value: &[Token], field: &[Token]) -> Option<Action> {
    let thing = noun::field(field)?;
    let (value, field) = (value_for(&thing, value)?, thing.set(Kind::Field));
    Some(if thing.noun == Some(Noun::Dropdown) {
        Action::Choose { value, field }
    } else {
        Action::Fill { field, value }
    })
}

/// "VALUE in FIELD", "VALUE as the LABEL", "the LABEL VALUE"
pub fn enter(tokens: &[Token]) -> Option<Action> {
    divide(tokens, &["in", "into", "as"], put).or_else(|| {
        let (_, words) = noun::article(tokens);
        let start = words.iter().position(|token| token.shape != Shape::Word || name::is_proper(token))?;
        let (label, value) = words.split_at(start);
        let is_label = label.last()?.is_in("field-noun") || value[0].shape != Shape::Word && words.len() < tokens.len();
        put(value, &tokens[..tokens.len() - value.len()])
            .filter(|_| is_label && !label[label.len() - 1].is_in("no-value"))
    })
}

/// "Type "x"", wherever the focus is.
pub fn type_at_focus(tokens: &[Token]) -> Option<Action> {
    let [Token { shape: Shape::Quoted, text, .. }] = tokens else { return None };
    Some(Action::Type { value: Value::Text(text.clone()), field: None })
}

/// "FIELD with VALUE"
pub fn fill(tokens: &[Token]) -> Option<Action> {
    divide(tokens, &["with"], |field, value| put(value, field))
}

/// "FIELD to VALUE"
pub fn set(tokens: &[Token]) -> Option<Action> {
    divide(tokens, &["to"], |field, value| {
        // "Change "Monday" to "Friday"" may speak of a field or of the text in one.
        let quoted = |words: &[Token]| matches!(words, [token] if token.shape == Shape::Quoted);
        put(value, field).filter(|_| !quoted(field))
    })
}

/// ""OLD" with "NEW" in FIELD", "the LABEL with VALUE"
pub fn replace(tokens: &[Token]) -> Option<Action> {
    if let [old, link, new, inside, field @ ..] = tokens
        && [old, new].iter().all(|token| token.shape == Shape::Quoted)
        && (link.is("with") || link.is("by"))
        && inside.is("in")
    {
        let (old, new) = (Value::Text(old.text.clone()), Value::Text(new.text.clone()));
        return Some(Action::Replace { old, new, field: noun::field(field)?.set(Kind::Field) });
    }
    divide(tokens, &["with"], |field, value| put(value, field).filter(|_| is_surely_field(field)))
}

/// "VALUE from FIELD"
pub fn choose(tokens: &[Token]) -> Option<Action> {
    divide(tokens, &["from", "in", "as"], |value, field| {
        let thing = noun::field(field)?;
        // "From the suggestions" and "in the results" name no field.
        let labelled = thing.noun.is_some() || thing.style() != Some(Style::Loose) || tokens[value.len()].is("as");
        labelled.then_some(Action::Choose { value: value_for(&thing, value)?, field: thing.set(Kind::Field) })
    })
}

/// "FILE to FIELD", "FILE"
pub fn upload(tokens: &[Token]) -> Option<Action> {
    let file = |tokens: &[Token]| {
        let name = match noun::article(tokens).1 {
            [name] => name,
            [noun, name] if noun.is("file") || noun.is("image") => name,
            _ => return None,
        };
        name.text.contains(['.', '<']).then(|| Value::Text(name.text.clone()))
    };
    file(tokens).map(|file| Action::Upload { file, field: Set::any(Kind::Field) }).or_else(|| {
        divide(tokens, &["to", "in", "into", "as"], |name, field| {
            Some(Action::Upload { file: file(name)?, field: noun::field(field)?.set(Kind::Field) })
        })
    })
}

/// One can clear a basket or a filter too, so the object must be called a field or be a common label.
pub fn clear(tokens: &[Token]) -> Option<Action> {
    let field = noun::field(tokens).filter(|_| is_surely_field(tokens))?;
    Some(Action::Gesture(Gesture::Clear, field.set(Kind::Field)))
}

fn is_surely_field(tokens: &[Token]) -> bool {
    noun::field(tokens).is_some_and(|thing| {
        thing.noun.is_some()
            || thing.article == Article::Definite && tokens.last().is_some_and(|last| last.is_in("field-noun"))
    })
}
