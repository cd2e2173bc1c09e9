//! Text with `{name}` parameters in it. A [`Template`] is split once, so a value is never searched for parameters.

use std::collections::BTreeSet;

use serde::Deserialize;
use serde_json::{Map, Value};

use crate::returned::pick;
use crate::variables::Variables;

#[derive(Clone, Deserialize)]
#[serde(from = "String")]
pub(crate) struct Template(pub Vec<Piece>);

#[derive(Clone, PartialEq)]
pub(crate) enum Piece {
    Text(String),
    /// A name, or a path such as `result.id`.
    Parameter(String),
}

/// The text may hold a secret.
impl std::fmt::Debug for Template {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_list().entries(self.parameters()).finish()
    }
}

/// The name and what follows it, if `text` starts with `{name}`.
fn parameter_at(text: &str) -> Option<(&str, &str)> {
    let inner = text.strip_prefix('{').filter(|inner| inner.starts_with(char::is_alphabetic))?;
    let length = inner.find(|letter: char| !letter.is_alphanumeric() && !"_-.".contains(letter))?;
    Some((&inner[..length], inner[length..].strip_prefix('}')?))
}

impl From<String> for Template {
    /// `{{name}}` stands for `{name}` itself, and `${NAME}` stays in the text until that is filled in.
    fn from(source: String) -> Self {
        let (mut pieces, mut text, mut rest) = (Vec::new(), String::new(), source.as_str());
        while let Some(at) = rest.find('{') {
            text.push_str(&rest[..at]);
            rest = &rest[at..];
            let escaped = parameter_at(&rest[1..]).and_then(|(name, after)| Some((name, after.strip_prefix('}')?)));
            if let Some((name, after)) = escaped {
                text.extend(["{", name, "}"]);
                rest = after;
            } else if let Some((name, after)) = parameter_at(rest).filter(|_| !text.ends_with('$')) {
                pieces.extend([Piece::Text(std::mem::take(&mut text)), Piece::Parameter(name.to_owned())]);
                rest = after;
            } else {
                text.push('{');
                rest = &rest[1..];
            }
        }
        pieces.push(Piece::Text(text + rest));
        pieces.retain(|piece| *piece != Piece::Text(String::new()));
        Self(pieces)
    }
}

impl Template {
    pub fn parameters(&self) -> impl Iterator<Item = &str> {
        self.0.iter().filter_map(|piece| if let Piece::Parameter(name) = piece { Some(name.as_str()) } else { None })
    }

    /// The text, if there is no parameter.
    pub fn literal(&self) -> Option<&str> {
        match &self.0[..] {
            [] => Some(""),
            [Piece::Text(text)] => Some(text),
            _ => None,
        }
    }

    pub fn fill(&self, values: &Values) -> Result<String, String> {
        let piece = |piece: &Piece| match piece {
            Piece::Text(text) => values.variables.expand(text),
            Piece::Parameter(name) => values.get(name).map(|value| as_text(&value)),
        };
        self.0.iter().map(piece).collect()
    }
}

/// A string as it is, and anything else as JSON.
pub(crate) fn as_text(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}

/// What the parameters of one call stand for.
#[derive(Clone, Default)]
pub(crate) struct Values {
    pub arguments: Map<String, Value>,
    /// `sayso`, and for a teardown `result`.
    pub given: Map<String, Value>,
    pub variables: Variables,
}

impl Values {
    /// Sets a field of `sayso`.
    pub fn give(&mut self, name: &str, value: Value) {
        self.given.entry("sayso").or_insert_with(|| Map::new().into())[name] = value;
    }

    pub fn get(&self, path: &str) -> Result<Value, String> {
        let (name, rest) = path.split_once('.').unwrap_or((path, ""));
        let root = self.given.get(name).or(self.arguments.get(name)).ok_or("it was not given".to_owned());
        root.and_then(|root| pick(root, rest)).map_err(|fault| format!("there is no value for `{{{path}}}`: {fault}"))
    }

    /// Fills in each string of `json`. One that is a single parameter takes its value's own type.
    pub fn fill_json(&self, json: &Value) -> Result<Value, String> {
        Ok(match json {
            Value::String(text) => match Template::from(text.clone()) {
                Template(pieces) if matches!(pieces[..], [Piece::Parameter(_)]) => {
                    self.get(&text[1..text.len() - 1])?
                }
                template => template.fill(self)?.into(),
            },
            Value::Array(items) => items.iter().map(|item| self.fill_json(item)).collect::<Result<_, _>>()?,
            Value::Object(fields) => {
                let field = |(name, value): (&String, _)| Ok((name.clone(), self.fill_json(value)?));
                Value::Object(fields.iter().map(field).collect::<Result<_, String>>()?)
            }
            other => other.clone(),
        })
    }
}

pub(crate) fn parameters_of_json(json: &Value) -> BTreeSet<String> {
    match json {
        Value::String(text) => Template::from(text.clone()).parameters().map(str::to_owned).collect(),
        Value::Array(items) => items.iter().flat_map(parameters_of_json).collect(),
        Value::Object(fields) => fields.values().flat_map(parameters_of_json).collect(),
        _ => BTreeSet::new(),
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn values() -> Values {
        let Value::Object(arguments) = json!({ "name": "{count}${HOME}\"", "count": 2, "rows": [{ "id": 7 }] }) else {
            panic!()
        };
        let variables = Variables::new([("HOME".into(), sayso_core::secret::Secret::new("/{count}"))].into());
        Values { arguments, variables, ..Values::default() }
    }

    #[test]
    fn only_names_in_single_braces_are_parameters_and_values_stay_text() {
        let fill = |text: &str| Template::from(text.to_owned()).fill(&values());
        assert_eq!(
            fill("{name} {{name}} ${HOME} {} {\"a\": {count}} {rows.1.id}").unwrap(),
            "{count}${HOME}\" {name} /{count} {} {\"a\": 2} 7"
        );
        assert!(fill("${NONE}").unwrap_err().contains("NONE is not set"));
        assert_eq!(fill("{rows.0.id}").unwrap_err(), "there is no value for `{rows.0.id}`: items are counted from 1");
    }

    #[test]
    fn a_json_string_that_is_one_parameter_takes_its_type() {
        let filled = values().fill_json(&json!({ "a": ["{count}", "x{count}", "{name}"], "b": "{rows}", "c": true }));
        assert_eq!(filled.unwrap(), json!({ "a": [2, "x2", "{count}${HOME}\""], "b": [{ "id": 7 }], "c": true }));
    }
}
