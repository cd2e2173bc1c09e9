//! Expected values come from the spec: a check may compare the page only with words and numbers of its scenario.

use std::cell::OnceCell;
use std::collections::HashSet;

use sayso_core::scenario::{Argument, Scenario};
use sayso_core::step::{Check, Decimal, Filter, Kind, Name, Part, Set, Step, Value, quote};
use sayso_core::words::{is_currency_sign, is_function_word, number_word, stem, tokens};

use super::names::Names;
use super::{Refusal, numbers, refuse};
use crate::passwords::texts;
use crate::token::tokenize;

/// The words and numbers of a scenario.
pub struct Vocabulary {
    words: HashSet<String>,
    /// Most checks repeat the scenario's words exactly, and need no stems.
    stems: OnceCell<HashSet<String>>,
    numbers: Vec<Decimal>,
}

impl Vocabulary {
    pub fn of(scenario: &Scenario) -> Self {
        let mut vocabulary =
            Self { words: HashSet::new(), stems: OnceCell::new(), numbers: vec![Decimal::ZERO, Decimal::ONE] };
        for sentence in &scenario.sentences {
            texts(sentence).into_iter().for_each(|text| vocabulary.add(text));
            vocabulary.numbers.extend(list_lengths(&sentence.text).into_iter().map(Decimal::from));
            if let Some(Argument::Table(rows)) = &sentence.argument {
                vocabulary.numbers.extend([rows.len(), rows.len().saturating_sub(1)].map(Decimal::from));
            }
        }
        vocabulary
    }

    /// This vocabulary, and the words and numbers of `texts`.
    pub fn with(&self, texts: &[String]) -> Self {
        let mut vocabulary = Self { words: self.words.clone(), stems: OnceCell::new(), numbers: self.numbers.clone() };
        texts.iter().for_each(|text| vocabulary.add(text));
        vocabulary
    }

    fn add(&mut self, text: &str) {
        for token in tokens(text) {
            self.numbers.extend(number_word(&token).map(Decimal::from));
            self.numbers.extend((token == "%").then_some(Decimal::ONE_HUNDRED));
            self.words.extend(["yesterday", "tomorrow"].iter().any(|day| token.starts_with(day)).then(|| "day".into()));
            if token.contains(['-', '.', '_']) {
                self.words.extend(token.split(['-', '.', '_']).map(String::from));
            }
            self.words.insert(token);
        }
        self.numbers.extend(numbers::values(text));
    }

    /// The first word or number of `text` that the scenario lacks.
    pub fn stranger(&self, text: &str) -> Option<String> {
        let figures = numbers::figures(text);
        let stems = || self.stems.get_or_init(|| self.words.iter().map(|word| stem(plain(word))).collect());
        let has_word =
            |word: &str| self.words.contains(word) || is_function_word(word) || stems().contains(&stem(plain(word)));
        let has_currency = || self.words.iter().any(|word| word.starts_with(is_currency_sign));
        tokens(text).into_iter().find(|token| {
            let known = match figures.iter().find(|figure| figure.token == *token) {
                Some(figure) => figure.is_among(&self.numbers),
                None if token.starts_with(is_currency_sign) => has_word(token) || !has_currency(),
                None if !token.contains(char::is_alphanumeric) => true,
                None => {
                    has_word(token)
                        || token.split('-').all(has_word)
                        || number_word(token).is_some_and(|number| self.numbers.contains(&number.into()))
                }
            };
            !known
        })
    }
}

/// The one spelling of "not".
fn plain(word: &str) -> &str {
    if word.ends_with("n't") || word == "cannot" { "not" } else { word }
}

/// How many items the enumerations of a sentence may have. A comma before the list may be taken for one inside it.
fn list_lengths(text: &str) -> Vec<usize> {
    let tokens = tokenize(text);
    let mut lengths = Vec::new();
    for clause in tokens.split(|token| [".", ";", ":"].iter().any(|sign| token.is(sign))) {
        let items = clause.split(|token| token.is(",") || token.is("and")).filter(|item| !item.is_empty()).count();
        lengths.extend(items.saturating_sub(2).max(1)..=items);
    }
    lengths
}

pub(super) fn check(step: &Step, vocabulary: &Vocabulary, names: &Names) -> Result<(), Refusal> {
    let mut expected = Expected { names, texts: Vec::new() };
    match step {
        Step::Expect { .. } | Step::Wait { .. } | Step::Require(_) => {}
        Step::Judge { claim, .. } => expected.texts.push(claim.clone()),
        _ => return Ok(()),
    }
    for part in step.parts() {
        match part {
            Part::Check(Check::Compare(left, _, right)) => {
                [left, right].into_iter().for_each(|side| expected.value(side))
            }
            Part::Check(Check::Shows(_, value, _)) => expected.value(value),
            Part::Check(Check::Visible(set) | Check::Absent(set) | Check::Appears(set))
            | Part::Value(Value::Count(set)) => expected.wording(set),
            _ => {}
        }
    }
    match expected.texts.iter().find_map(|text| Some((text, vocabulary.stranger(text)?))) {
        Some((text, word)) => refuse(
            format!("the check expects {}, but the scenario never says `{word}`", quote(text)),
            "expect the scenario's own words and numbers or a noted value, or add the expected value to the spec",
        ),
        None => Ok(()),
    }
}

/// Collects the literals that a step compares the page with.
struct Expected<'a> {
    names: &'a Names,
    texts: Vec<String>,
}

impl Expected<'_> {
    fn value(&mut self, value: &Value) {
        match value {
            Value::Text(text) => self.texts.push(text.clone()),
            Value::Number(number) => self.texts.push(number.to_string()),
            Value::Noted(name) => self.noted(name),
            _ => Part::Value(value).children().into_iter().for_each(|part| {
                if let Part::Value(inner) = part {
                    self.value(inner);
                }
            }),
        }
    }

    /// A literal does not come from the page for having been noted first.
    fn noted(&mut self, name: &str) {
        self.texts.extend_from_slice(self.names.literals(name));
    }

    /// What a text, message, error or dialog is said to read.
    fn wording(&mut self, set: &Set) {
        if !matches!(
            set.head(),
            Some((Kind::Text | Kind::Message | Kind::Error | Kind::Dialog | Kind::BrowserDialog, _))
        ) {
            return;
        }
        match set {
            Set::Kind(_, Some(Name::Exact(name) | Name::Like(name))) => self.texts.push(name.clone()),
            Set::Kind(_, Some(Name::Noted(name))) => self.noted(name),
            Set::Filtered(inner, filter) => {
                if let Filter::Containing(value) | Filter::NotContaining(value) | Filter::Saying(value) = &**filter {
                    self.value(value);
                }
                self.wording(inner);
            }
            Set::Related(inner, ..) | Set::Nth(_, inner) => self.wording(inner),
            Set::Kind(..) | Set::It => {}
        }
    }
}

/// The literals that go into a value, other than those that choose things on the page.
pub(super) fn literals_in(value: &Value, names: &Names) -> Vec<String> {
    let mut expected = Expected { names, texts: Vec::new() };
    expected.value(value);
    expected.texts.sort();
    expected.texts.dedup();
    expected.texts
}
