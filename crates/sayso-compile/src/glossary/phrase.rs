//! Finds the [`Phrase`] that a clause matches best, and fills in its steps.

use std::collections::{HashMap, HashSet};

use sayso_core::scenario::Span;
use sayso_core::secret::variable_at;
use sayso_core::step::{Step, Value};

use super::clause::is_break;
use super::pattern::{Arguments, Clause, Pattern, split_parameter};
use crate::literal::{conceal, literals, password_slots, rename, rewrite};
use crate::passwords::Secrets;
use crate::token::{Token, placeholder_at, tokenize};

/// Keeps the names that a phrase notes for its own use apart from those of plans and the grammar.
pub const OWN_NAME: &str = "glossary_";
/// The most tokens of a clause that is searched for passwords.
const MAX_CLAUSE: usize = 200;

/// One wording, and the steps that it stands for.
#[derive(Clone, Debug)]
struct Phrase {
    line: u32,
    pattern: Pattern,
    /// The index of its steps, which its other wordings share.
    body: usize,
}

#[derive(Clone, Debug, Default)]
pub struct Phrases {
    /// Each phrase under one of its words: the one that had the fewest phrases when it was added.
    by_word: HashMap<String, Vec<Phrase>>,
    bodies: Vec<Vec<Step>>,
    /// Each body that types a parameter as a password, with that parameter.
    passwords: HashSet<(usize, String)>,
}

impl Phrases {
    /// Adds the wordings of one entry, or says on which line a parameter is at fault.
    pub fn add(&mut self, wordings: Vec<(u32, Pattern)>, steps: &[Step]) -> Result<(), (u32, String)> {
        let texts: Vec<String> = steps.iter().flat_map(literals).collect();
        let used: Vec<&str> = texts.iter().flat_map(|text| parameters(text)).collect();
        for (line, pattern) in wordings {
            // `${PRICE}` is a dollar sign and a parameter where the wording has one of that name.
            let is_variable = |name: &str| {
                texts.iter().all(|text| {
                    text.matches(&format!("{{{name}}}")).count() == text.matches(&format!("${{{name}}}")).count()
                }) && variable_at(&format!("${{{name}}}")).is_some()
            };
            if let Some(name) =
                used.iter().find(|name| pattern.parameters().all(|other| other != **name) && !is_variable(name))
            {
                return Err((line, format!("the steps use `{{{name}}}`, which this wording does not have")));
            }
            if let Some(name) = pattern.parameters().find(|name| !used.contains(name) && steps != [Step::Note(None)]) {
                let help = format!("use it in quotes, or set it aside with `note \"{{{name}}}\"`");
                return Err((line, format!("no step uses `{{{name}}}`\n{help}")));
            }
            let word = pattern.words().min_by_key(|word| self.by_word.get(*word).map_or(0, Vec::len));
            let phrases = self.by_word.entry(word.unwrap_or_default().to_owned()).or_default();
            phrases.push(Phrase { line, pattern, body: self.bodies.len() });
        }
        for mut step in steps.iter().cloned() {
            for value in password_slots(&mut step) {
                if let Value::Text(text) = value {
                    self.passwords.extend(parameters(text).map(|name| (self.bodies.len(), name.to_owned())));
                }
            }
        }
        self.bodies.push(with_own_names(steps));
        Ok(())
    }

    pub fn is_empty(&self) -> bool {
        self.by_word.is_empty()
    }

    pub fn read(&self, tokens: &[Token]) -> Option<Result<Vec<Step>, String>> {
        if self.is_empty() {
            return None;
        }
        let matches = self.best_matches(tokens);
        let mut readings = matches.iter().map(|(phrase, arguments)| (phrase.line, self.steps(phrase, arguments)));
        let (line, steps) = readings.next()?;
        Some(match readings.find(|(_, other)| *other != steps) {
            None => steps,
            Some((other, _)) if other == line => Err(format!(
                "the words fit the phrase on line {line} of the glossary in two ways; put its values in quotes"
            )),
            Some((other, _)) => {
                Err(format!("the phrases on lines {line} and {other} of the glossary match equally well"))
            }
        })
    }

    /// Where `text` has values that a phrase types as passwords, whichever of its clauses the phrase is.
    pub fn passwords(&self, text: &str) -> Vec<Span> {
        let tokens = if self.passwords.is_empty() { Vec::new() } else { tokenize(text) };
        let breaks = || (0..tokens.len()).filter(|at| is_break(&tokens[*at]));
        let mut spans = Vec::new();
        for start in std::iter::once(0).chain(breaks().map(|at| at + 1)) {
            let ends = (start..=tokens.len()).take(MAX_CLAUSE).filter(|at| tokens.get(*at).is_none_or(is_break));
            for (phrase, arguments) in ends.flat_map(|end| self.best_matches(&tokens[start..end])) {
                let typed = arguments.into_iter().filter(|argument| {
                    self.passwords.contains(&(phrase.body, argument.name.clone()))
                        && !argument.text.is_empty()
                        && placeholder_at(&argument.text).is_none()
                });
                spans.extend(typed.map(|argument| argument.span));
            }
        }
        spans
    }

    /// The matches that have the most words of their own, in the order of the file.
    fn best_matches(&self, tokens: &[Token]) -> Vec<(&Phrase, Arguments)> {
        let clause = Clause::new(tokens);
        let mut words: Vec<&str> = clause.forms.iter().map(AsRef::as_ref).collect();
        words.sort_unstable();
        words.dedup();
        let mut matches: Vec<(&Phrase, Arguments)> = Vec::new();
        for phrase in words.into_iter().filter_map(|word| self.by_word.get(word)).flatten() {
            matches.extend(phrase.pattern.fits(&clause).into_iter().map(|arguments| (phrase, arguments)));
        }
        let best = matches.iter().map(|(phrase, _)| phrase.pattern.words().count()).max().unwrap_or(0);
        matches.retain(|(phrase, _)| phrase.pattern.words().count() == best);
        matches.sort_by_key(|(phrase, _)| phrase.line);
        matches
    }

    fn steps(&self, phrase: &Phrase, arguments: &Arguments) -> Result<Vec<Step>, String> {
        let step = |step: &Step| match rewrite(step, |text| filled(text, arguments)) {
            Ok(step) => Ok(conceal(&step, &Secrets::default())),
            Err(error) => {
                Err(format!("these values do not suit the phrase on line {} of the glossary: {error}", phrase.line))
            }
        };
        self.bodies[phrase.body].iter().map(step).collect()
    }
}

fn parameters(mut text: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let (_, name, after) = split_parameter(text)?;
        text = after;
        Some(name)
    })
}

/// The text with the value of each parameter. A value is never searched for parameters itself.
fn filled(mut text: &str, arguments: &Arguments) -> String {
    let mut filled = String::new();
    while let Some((before, name, after)) = split_parameter(text) {
        let value = arguments.iter().find(|argument| argument.name == name);
        filled.extend([before, value.map_or(&text[before.len()..text.len() - after.len()], |argument| &argument.text)]);
        text = after;
    }
    filled + text
}

/// A name that the steps define and then use is their own. Any other is shared with the scenario.
fn with_own_names(steps: &[Step]) -> Vec<Step> {
    let (mut defined, mut own, mut shared) = (HashSet::new(), HashSet::new(), HashSet::new());
    for step in steps {
        let mut names = Vec::new();
        rename(step, |name| {
            names.push(name.to_owned());
            name.to_owned()
        });
        let defines = matches!(step, Step::Let { .. } | Step::Mark(_));
        for name in names.split_off(usize::from(defines)) {
            if defined.contains(&name) {
                own.insert(name)
            } else {
                shared.insert(name)
            };
        }
        defined.extend(names);
    }
    let prefix = |name: &str| if own.contains(name) && !shared.contains(name) { OWN_NAME } else { "" };
    steps.iter().map(|step| rename(step, |name| format!("{}{name}", prefix(name)))).collect()
}
