//! Which variable of the environment a test takes each secret from. No secret is ever written into a test.

use std::cell::RefCell;

use sayso_core::script::Script;
use sayso_core::secret::{Secret, expand, hide, variables};
use sayso_core::step::{Step, Value};

use crate::js::{Js, Statement, call, text};
use crate::scene::Bound;

/// A variable that the tests need.
#[derive(Clone, Debug)]
pub struct Variable {
    pub name: String,
    /// The line of the sentence that first types it.
    pub line: u32,
    /// The sentence that gives it as `[password N]`, and that number.
    pub source: Option<(String, usize)>,
    value: Secret,
}

pub struct Secrets<'a> {
    pub script: &'a Script,
    /// All that was secret in the run.
    pub known: &'a [Secret],
    /// Those that have a name in the project.
    pub named: &'a [(String, Secret)],
    /// Whether `${NAME}` in a text stands for a variable.
    pub expands: bool,
    /// How the names of the spec's own passwords start.
    pub prefix: String,
    /// Those of the whole file, so that one password has one name.
    pub used: &'a RefCell<Vec<Variable>>,
}

/// The words of a text as the name of a variable.
pub fn variable_name(words: &str) -> String {
    let words = words.split(|letter: char| !letter.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    let name = words.collect::<Vec<_>>().join("_").to_uppercase();
    if name.starts_with(|first: char| first.is_ascii_alphabetic()) { name } else { format!("SPEC_{name}") }
}

impl Secrets<'_> {
    /// The code for a text that was typed, if it is a secret or has one in it.
    pub fn code_for(&self, typed: &str, step: &Step, sentence: usize) -> Bound<Option<Js>> {
        let written = step.entered().into_iter().filter_map(|value| match value {
            Value::Text(written) => Some(written.as_str()),
            Value::Password(number) => self.script.secrets.get(number.checked_sub(1)?).map(Secret::expose),
            _ => None,
        });
        let value_of = |name: &str| {
            self.named.iter().find(|(other, _)| other == name).map(|(_, value)| value.expose().to_owned()).ok_or(())
        };
        let mut templates = written.filter(|written| self.expands && variables(written).next().is_some());
        if let Some(template) = templates.find(|template| expand(template, value_of).as_deref() == Ok(typed)) {
            return Ok(Some(self.filled_in(template, sentence)));
        }
        if typed.is_empty() || self.known.iter().all(|secret| secret.expose() != typed) {
            return Ok(None);
        }
        let number = self.script.secrets.iter().position(|secret| secret.expose() == typed).map(|index| index + 1);
        let is_written = number.is_some() || step.entered().contains(&&Value::Text(typed.to_owned()));
        let name = match self.named.iter().find(|(_, value)| value.expose() == typed).filter(|_| !is_written) {
            Some((name, _)) => name.clone(),
            None if is_written => {
                let used = self.used.borrow();
                let own = || used.iter().filter(|variable| variable.name.starts_with(&self.prefix));
                let known =
                    own().find(|variable| variable.value.expose() == typed).map(|variable| variable.name.clone());
                known.unwrap_or_else(|| format!("{}{}", self.prefix, own().count() + 1))
            }
            None => return Err("it types a secret that is made during the run".into()),
        };
        Ok(Some(self.variable(&name, typed, number, sentence)))
    }

    fn filled_in(&self, template: &str, sentence: usize) -> Js {
        const MARK: char = '\0';
        let marked = expand(template, |name| Ok::<_, ()>(format!("{MARK}{name}{MARK}"))).unwrap_or_default();
        let pieces = marked.split(MARK).enumerate().filter(|(_, piece)| !piece.is_empty());
        let pieces =
            pieces.map(|(at, piece)| if at % 2 == 0 { text(piece) } else { self.variable(piece, "", None, sentence) });
        pieces.reduce(|all, next| all.binary("+", next)).unwrap_or(text(""))
    }

    fn variable(&self, name: &str, value: &str, number: Option<usize>, sentence: usize) -> Js {
        let mut used = self.used.borrow_mut();
        if used.iter().all(|variable| variable.name != name) {
            let mut sentences = self.script.readings.iter().map(|reading| &reading.sentence);
            let source = number.and_then(|number| {
                let placeholder = sayso_core::secret::placeholder(number);
                Some((sentences.find(|sentence| sentence.text.contains(&placeholder))?, number))
            });
            let line = source.map_or(self.script.readings[sentence].sentence.line, |(sentence, _)| sentence.line);
            let source = source.map(|(sentence, number)| (self.hidden(&sentence.text), number));
            used.push(Variable { name: name.to_owned(), line, source, value: Secret::new(value) });
        }
        call("secret", [text(name)])
    }

    pub fn hidden(&self, words: &str) -> String {
        let mut words = words.to_owned();
        hide(&mut words, self.known);
        words
    }

    /// Whether one of the statement's texts has a secret in it.
    pub fn is_in(&self, statement: &Statement) -> bool {
        let (names, has_one) = (self.used.borrow(), |words: &str| self.hidden(words) != words);
        statement.expressions().into_iter().any(|js| match js {
            Js::Text(words) => has_one(words) && names.iter().all(|variable| variable.name != *words),
            Js::Pattern(source) => has_one(source) || has_one(&source.replace('\\', "")),
            _ => false,
        })
    }
}
