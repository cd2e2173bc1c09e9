//! What an author proposes, and the tests that it must pass: a rule is `stated` only if its sentence says it, and a
//! scenario expects only what its rule does.

use std::collections::HashSet;

use sayso_core::scenario::Role;
use sayso_core::step::{Action, Kind as SetKind, Name, Part, Set, Step, Value, quote};
use sayso_core::trace::Class;
use sayso_core::words::{find_phrase, is_function_word, number_word, spanned_tokens, stem, tokens};
use serde::Deserialize;

use crate::WORDS;
use crate::rules::Entry;
use crate::source::{Source, readings};

const MOST_STEPS: usize = 30;
pub(crate) const LONGEST_LINE: usize = 600;

#[derive(Clone, Debug, Deserialize)]
pub struct NewRule {
    pub class: Class,
    pub text: String,
    pub quote: String,
    /// Its author holds that the document says it.
    #[serde(default)]
    pub stated: bool,
}

#[derive(Clone, Debug, Deserialize)]
pub struct NewScenario {
    pub rule: String,
    #[serde(default)]
    pub kind: Kind,
    pub name: String,
    /// Each with its keyword.
    pub steps: Vec<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    #[default]
    Plain,
    /// It is just allowed.
    Boundary,
    Refusal,
}

pub(crate) fn stems(text: &str) -> HashSet<String> {
    tokens(text).iter().filter(|word| !is_function_word(word)).map(|word| stem(word)).collect()
}

fn restricts(text: &str) -> bool {
    ["denial", "limit", "refusal"].iter().any(|class| WORDS.has(class, text))
}

/// The words that stand for values: those in quotes, numbers, and names with a capital.
fn values(text: &str) -> Vec<String> {
    let is_quoted = |at: usize| {
        let count = |signs: &[char]| text[..at].matches(signs).count();
        let opened = text[..at].rfind(" '").is_some_and(|start| !text[start + 2..at].contains('\''));
        count(&['"', '`']) % 2 == 1 || count(&['“', '‘']) > count(&['”', '’']) || opened
    };
    let words = spanned_tokens(text).into_iter().filter(|(word, span)| {
        // "One more" and "both" only say how the scenario's own actions add up.
        let is_number = word.contains(char::is_numeric) && word != "0" && word != "1" || number_word(word) > Some(2);
        let is_name = span.start > 0 && span.slice(text).starts_with(char::is_uppercase);
        !is_function_word(word) && (is_number || is_name || is_quoted(span.start))
    });
    words.map(|(word, _)| word).collect()
}

/// A number is the same in words and in digits.
fn is_among(word: &str, known: &HashSet<String>) -> bool {
    let number = |word: &str| number_word(word).or_else(|| word.parse().ok());
    known.contains(&stem(word)) || number(word).is_some_and(|own| known.iter().any(|one| number(one) == Some(own)))
}

fn vocabulary(texts: &[&str]) -> HashSet<String> {
    texts.iter().flat_map(|text| tokens(text)).flat_map(|word| [stem(&word), word]).collect()
}

/// Whether the rule keeps to its sentence: its values, at least half of its words, and whether it restricts anything.
pub(crate) fn is_stated(rule: &NewRule, source: &Source) -> bool {
    let (known, own) = (vocabulary(&[&source.heading, &source.text]), stems(&rule.text));
    let is_restriction = rule.class == Class::Constraint || restricts(&rule.text);
    let is_as_strict = if is_restriction { restricts(&source.text) } else { !WORDS.has("denial", &rule.quote) };
    is_as_strict
        && values(&rule.text).iter().all(|value| is_among(value, &known))
        && own.intersection(&known).count() * 2 >= own.len()
}

/// The role and the words of each step.
pub(crate) fn sentences(steps: &[String]) -> Result<Vec<(Role, &str)>, String> {
    let mut sentences: Vec<(Role, &str)> = Vec::new();
    for step in steps {
        let (keyword, words) = step.split_once(' ').unwrap_or_default();
        let role = match keyword {
            "Given" | "When" => Role::Step,
            "Then" => Role::Expectation,
            "And" | "But" => sentences.last().map_or(Role::Step, |(role, _)| *role),
            _ => return Err("each step is Given, When, Then, And or But, and then its words".into()),
        };
        sentences.push((role, words));
    }
    Ok(sentences)
}

/// A control or an option that an action names in quotes, and that neither `text` nor an earlier step has. Its
/// absence would fail the app, though the name is only the author's guess.
pub(crate) fn guessed_name(scenario: &NewScenario, text: &str) -> Option<String> {
    use SetKind::{Button, Checkbox, Control, Field, Link, Radio, Tab};
    let (mut known, sentences) = (tokens(text), sentences(&scenario.steps).ok()?);
    for reading in readings(sentences.iter().copied()) {
        let actions = reading.steps.iter().filter(|cited| matches!(cited.step, Step::Act(_) | Step::If { .. }));
        let names = actions.flat_map(|cited| cited.step.parts()).filter_map(|part| match part {
            Part::Set(Set::Kind(Button | Checkbox | Control | Field | Link | Radio | Tab, Some(Name::Exact(name))))
            | Part::Action(Action::Choose { value: Value::Text(name), .. }) => Some(name),
            _ => None,
        });
        let mut quoted = names.filter(|name| reading.sentence.text.contains(&quote(name)));
        let is_known = |name: &str| text.contains(&quote(name)) || find_phrase(&known, &tokens(name)).is_some();
        if let Some(name) = quoted.find(|name| !is_known(name)) {
            return Some(name.clone());
        }
        known.extend(tokens(&reading.sentence.text));
    }
    None
}

pub(crate) fn vet(scenario: &NewScenario, rule: &Entry, source: &Source) -> Result<(), String> {
    let lines = || scenario.steps.iter().chain([&scenario.name]);
    if scenario.steps.len() > MOST_STEPS || lines().any(|line| line.is_empty() || line.len() > LONGEST_LINE) {
        return Err(format!("it needs a name and at most {MOST_STEPS} steps, of at most {LONGEST_LINE} bytes each"));
    }
    if lines().any(|line| line.contains("[secret]") || line.contains("[password ") || line.contains("${")) {
        return Err("it cannot use a secret; sign in as one of the project's users".into());
    }
    let sentences = sentences(&scenario.steps)?;
    if sentences.last().is_none_or(|(role, _)| *role != Role::Expectation) {
        return Err("it must end with what is expected, after Then".into());
    }
    let may_refuse = rule.class == Class::Constraint || restricts(&rule.text);
    let no_refusal = || format!("{} refuses nothing; a refusal needs a constraint of its own", rule.id);
    if scenario.kind == Kind::Refusal && !may_refuse {
        return Err(no_refusal());
    }
    let (known, mut entered) = (vocabulary(&[&rule.text, &source.heading, &source.text]), HashSet::new());
    for ((role, words), reading) in sentences.iter().zip(readings(sentences.iter().copied())) {
        let checks = reading.open.is_none() && reading.steps.iter().any(|cited| cited.step.is_check());
        if *role == Role::Step && !checks {
            entered.extend(tokens(words));
        } else if !may_refuse && WORDS.has("refusal", words) {
            return Err(no_refusal());
        } else if reading.steps.last().is_some_and(|cited| matches!(cited.step, Step::Verify { .. })) {
            // A law names only what to try, and expects no value.
        } else if let Some(value) = values(words).iter().find(|it| !entered.contains(*it) && !is_among(it, &known)) {
            return Err(format!(
                "it expects {}, which stands neither in its rule nor in an earlier action",
                quote(value)
            ));
        }
    }
    Ok(())
}
