//! Reads a dotenv file. No error quotes it, and a `$` in it is only that sign, since passwords have them.

use std::collections::BTreeMap;

use sayso_core::secret::Secret;
use sayso_suite::{Loaded, bad_file};

use crate::document::Document;

type Variable = (String, Secret);

pub(crate) fn variables(file: &Document) -> Loaded<BTreeMap<String, Secret>> {
    let text = file.text.replace("\r\n", "\n").replace('\r', "\n");
    let (mut variables, mut rest) = (BTreeMap::new(), text.trim_start());
    while !rest.is_empty() {
        let line = || u32::try_from(text[..text.len() - rest.len()].split('\n').count()).ok();
        let (variable, after) = entry(rest).map_err(|message| bad_file(&file.path, line(), message))?;
        variables.extend(variable);
        rest = after.trim_start();
    }
    Ok(variables)
}

/// The comment or variable that the text starts with, and the text after it.
fn entry(text: &str) -> Result<(Option<Variable>, &str), &'static str> {
    let end_of_line = |text: &str| text.find('\n').unwrap_or(text.len());
    if text.starts_with('#') {
        return Ok((None, &text[end_of_line(text)..]));
    }
    let equals = text[..end_of_line(text)].find('=').ok_or("write a line as NAME=value")?;
    let name = text[..equals].strip_prefix("export ").unwrap_or(&text[..equals]).trim();
    if name.is_empty() || !name.chars().all(|letter| letter.is_ascii_alphanumeric() || "_.-".contains(letter)) {
        return Err("a name has only letters, digits and underscores");
    }
    let rest = &text[equals + 1..];
    let (value, after) = match rest.trim_start_matches([' ', '\t']) {
        rest if rest.starts_with(['"', '\'']) => quoted(rest).ok_or("the quotation does not end")?,
        _ => {
            let line = &rest[..end_of_line(rest)];
            let end = [" #", "\t#"].iter().filter_map(|comment| line.find(comment)).min().unwrap_or(line.len());
            (line[..end].trim().to_owned(), &rest[end..])
        }
    };
    let tail = after[..end_of_line(after)].trim();
    if !tail.is_empty() && !tail.starts_with('#') {
        return Err("only a comment may follow the closing quote");
    }
    if value.contains('\0') {
        return Err("a value cannot hold a zero byte");
    }
    Ok((Some((name.to_owned(), Secret::new(value))), after))
}

/// Only double quotes know `\n`, `\"` and `\\`.
fn quoted(text: &str) -> Option<(String, &str)> {
    let (mut letters, mut value) = (text.chars(), String::new());
    let quote = letters.next()?;
    loop {
        match letters.next()? {
            letter if letter == quote => return Some((value, letters.as_str())),
            '\\' if quote == '"' => match letters.next()? {
                'n' => value.push('\n'),
                letter @ ('"' | '\\') => value.push(letter),
                letter => value.extend(['\\', letter]),
            },
            letter => value.push(letter),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str) -> Loaded<Vec<String>> {
        let variables = variables(&Document { path: ".env".into(), text: text.into() })?;
        Ok(variables.iter().map(|(name, value)| format!("{name}:{}", value.expose())).collect())
    }

    #[test]
    fn values_are_plain_or_quoted() {
        let text =
            "# keys\r\nA=oak#1$HOME # note\nexport B = 'a \\n #b' # note\nC=\"x\\\"\ny\\n\"\nD=\nE= #none\nF=a=b";
        assert_eq!(read(text).unwrap(), ["A:oak#1$HOME", "B:a \\n #b", "C:x\"\ny\n", "D:", "E:", "F:a=b"]);
    }

    #[test]
    fn an_error_has_the_line_and_not_the_value() {
        for text in ["A=1\n\noak-bench", "A=1\n\nB=\"oak", "A='1\n'\nB='x' oak", "\n\nB C=oak"] {
            let error = read(text).unwrap_err();
            assert!(error.line == Some(3) && !error.render(false).contains("oak"), "{error:?}");
        }
    }
}
