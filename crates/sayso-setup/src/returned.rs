//! What a fixture returned, and the paths that name its parts: `id`, `lines.1.price`, `last.text.link`.

use sayso_core::secret::{Secret, is_secret_name};
use serde_json::Value;

use crate::template::as_text;

const SHORTEST_UNDECLARED: usize = 6;

/// JSON if it is an object, a list, a quoted text or `null`. Anything else stays text, so `1.10` keeps its zero.
pub(crate) fn read(answer: &str) -> Result<Value, String> {
    let text = answer.trim_start_matches('\u{feff}').trim();
    match serde_json::from_str(text) {
        Ok(Value::Number(_) | Value::Bool(_)) => Ok(text.into()),
        Ok(json) => Ok(json),
        Err(error) if text.starts_with("{\"") || text.starts_with("[{") => {
            Err(format!("its answer starts like JSON, but is not: {error}"))
        }
        Err(_) => Ok(text.into()),
    }
}

pub(crate) fn is_empty(value: &Value) -> bool {
    match value {
        Value::Null => true,
        Value::String(text) => text.is_empty(),
        Value::Array(items) => items.is_empty(),
        Value::Object(fields) => fields.is_empty(),
        Value::Bool(_) | Value::Number(_) => false,
    }
}

/// What sort of thing the value is, without any of its data.
pub fn describe(value: &Value) -> String {
    const MOST: usize = 20;
    match value {
        Value::Array(items) => format!("a list of {}", items.len()),
        _ if is_empty(value) => "nothing".into(),
        Value::Object(fields) => {
            let names: Vec<&str> = fields.keys().map(String::as_str).take(MOST).collect();
            format!("an object with {}{}", names.join(", "), if fields.len() > MOST { " and more" } else { "" })
        }
        _ => "a single value".into(),
    }
}

/// The part of the value that the path names. An empty path names all of it.
pub fn pick(value: &Value, path: &str) -> Result<Value, String> {
    path.split('.').filter(|name| !name.is_empty()).try_fold(value.clone(), |value, name| field(&value, name))
}

fn field(value: &Value, name: &str) -> Result<Value, String> {
    let found = match (value, name) {
        (Value::Object(fields), _) => fields.get(name).cloned(),
        (Value::Array(items), "count") => Some(items.len().into()),
        (Value::Array(items), "first") => items.first().cloned(),
        (Value::Array(items), "last") => items.last().cloned(),
        (Value::Array(items), _) => match name.parse::<usize>() {
            Ok(0) => return Err("items are counted from 1".into()),
            Ok(number) => items.get(number - 1).cloned(),
            Err(_) => return items.iter().map(|item| field(item, name)).collect(),
        },
        (Value::String(text), "links") => Some(links(text).into()),
        (Value::String(text), "link") => return the_one("links", links(text)),
        (Value::String(text), "code") => return the_one("codes of 4 to 8 digits", codes(text)),
        _ => None,
    };
    found.ok_or_else(|| format!("there is no `{name}` in {}", describe(value)))
}

fn the_one(sort: &str, found: Vec<String>) -> Result<Value, String> {
    match &found[..] {
        [one] => Ok(one.as_str().into()),
        _ => Err(format!("the text has {} {sort}", found.len())),
    }
}

fn distinct(all: impl Iterator<Item = String>) -> Vec<String> {
    let mut seen = std::collections::HashSet::new();
    all.filter(|one| seen.insert(one.clone())).collect()
}

fn links(text: &str) -> Vec<String> {
    let words = text.split(|letter: char| letter.is_whitespace() || "<>\"'[]".contains(letter));
    let links =
        words.filter_map(|word| Some(&word[word.find("https://").into_iter().chain(word.find("http://")).min()?..]));
    distinct(links.map(|link| link.trim_end_matches(['.', ',', ';', ':', '!', '?', ')']).replace("&amp;", "&")))
}

fn codes(text: &str) -> Vec<String> {
    let words = text.split(|letter: char| letter.is_whitespace() || "<>".contains(letter));
    let bare = words.map(|word| word.trim_matches(['.', ',', ':', '!', '*', '"', '(', ')']));
    distinct(
        bare.filter(|word| (4..=8).contains(&word.len()) && word.bytes().all(|byte| byte.is_ascii_digit()))
            .map(String::from),
    )
}

/// The parts that are declared secret, and the fields that are named so.
pub(crate) fn secrets(value: &Value, declared: &[String]) -> Result<Vec<Secret>, String> {
    let mut found = Vec::new();
    gather(value, false, &mut found);
    found.retain(|secret| secret.expose().len() >= SHORTEST_UNDECLARED);
    for path in declared.iter().filter(|_| !is_empty(value)) {
        gather(&pick(value, path).map_err(|fault| format!("`secret` names `{path}`, but {fault}"))?, true, &mut found);
    }
    Ok(found)
}

fn gather(value: &Value, is_secret: bool, found: &mut Vec<Secret>) {
    match value {
        Value::Array(items) => items.iter().for_each(|item| gather(item, is_secret, found)),
        Value::Object(fields) => {
            // A field that is just called `key` names a record.
            fields
                .iter()
                .for_each(|(name, part)| gather(part, is_secret || name != "key" && is_secret_name(name), found));
        }
        Value::String(_) | Value::Number(_) if is_secret && !is_empty(value) => found.push(Secret::new(as_text(value))),
        _ => {}
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn an_answer_is_json_or_text_and_broken_json_is_neither() {
        assert_eq!(read("{\"id\": 7}\n"), Ok(json!({ "id": 7 })));
        assert_eq!(read("1.10\n"), Ok(json!("1.10")));
        assert_eq!(read("[ok] done"), Ok(json!("[ok] done")));
        assert!(read("{\"id\": 7}\nDone.").is_err());
    }

    #[test]
    fn a_path_names_fields_items_and_what_a_text_holds() {
        let text = "Use 004217, or <a href=\"https://a.test/in?k=9999&amp;u=2\">https://a.test/in?k=9999&amp;u=2</a>.";
        let mails = json!([{ "subject": "Hi", "text": "1111 or 2222" }, { "subject": "Code", "text": text }]);
        for (path, expected) in [
            ("count", Ok(json!(2))),
            ("subject", Ok(json!(["Hi", "Code"]))),
            ("1.subject", Ok(json!("Hi"))),
            ("last.text.code", Ok(json!("004217"))),
            ("last.text.link", Ok(json!("https://a.test/in?k=9999&u=2"))),
            ("first.text.code", Err("the text has 2 codes of 4 to 8 digits")),
            ("3", Err("there is no `3` in a list of 2")),
            ("0", Err("items are counted from 1")),
            ("last.body", Err("there is no `body` in an object with subject, text")),
        ] {
            assert_eq!(pick(&mails, path), expected.map_err(String::from), "{path}");
        }
    }

    #[test]
    fn secrets_are_declared_or_named_and_a_misspelled_one_is_an_error() {
        let value = json!({ "key": "SHOP-1234", "accessToken": "acorn-77", "card": { "number": 4242 } });
        let found = secrets(&value, &["card".into()]).unwrap();
        assert_eq!(found.iter().map(Secret::expose).collect::<Vec<_>>(), ["acorn-77", "4242"]);
        assert!(secrets(&value, &["crad".into()]).is_err());
    }
}
