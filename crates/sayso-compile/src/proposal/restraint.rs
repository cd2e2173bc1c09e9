//! What a single proposed step may not do: take a short cut, leave itself a way out, or expect what it saw.

use sayso_core::script::{CitedStep, Open};
use sayso_core::secret::variables;
use sayso_core::step::{Action, Check, Filter, Kind, Name, Part, Set, Step, Value, quote};
use sayso_core::words::{is_function_word, tokens};

use super::refuse;
use crate::lexicon::within;
use crate::literal::literals;
use crate::passwords::{Masked, texts};
use crate::token::tokenize;
use crate::validate::expected::Vocabulary;
use crate::wordlist::SETUP;

pub(super) fn check(CitedStep { step, words, .. }: &CitedStep, text: &str, masked: &Masked) -> Result<(), Open> {
    let cited = tokenize(words.slice(text));
    let is_given = |value: &Value| {
        let mut all = masked.scenario.sentences.iter().flat_map(texts);
        matches!(value, Value::Text(given) if given == "/" || all.any(|text| text.contains(given.as_str())))
    };
    if matches!(step, Step::Fixture(_)) || step.user().is_some() {
        return refuse(
            *words,
            "only a person may call a fixture or name a user",
            "a phrase of the glossary can do that",
        );
    }
    let is_named =
        |name: &&str| masked.scenario.sentences.iter().flat_map(texts).flat_map(variables).any(|own| own == *name);
    if let Some(name) = literals(step).iter().flat_map(|text| variables(text)).find(|name| !is_named(name)) {
        return refuse(*words, format!("the scenario does not name the variable {name}"), "type only what it gives");
    }
    let parts = step.parts();
    for part in &parts {
        match part {
            Part::Action(Action::Go(address)) if !is_given(address) => {
                return refuse(*words, "the scenario does not give this address", "follow the app's own links");
            }
            Part::Action(Action::Upload { file, .. }) => {
                let files = if let Value::List(files) = file { files.as_slice() } else { std::slice::from_ref(file) };
                if !files.iter().all(is_given) {
                    return refuse(
                        *words,
                        "the scenario does not name this file",
                        "upload only the files that it names",
                    );
                }
            }
            Part::Value(Value::OneTimeCode(_)) if !cited.iter().any(|word| SETUP.has("code-word", &word.lower)) => {
                return refuse(*words, "these words do not ask for a one-time code", "type only what they give");
            }
            Part::Action(Action::SetClipboard(_)) => {
                return refuse(*words, "only a person may fill the clipboard", "use the app's own control");
            }
            Part::Check(Check::Or(..)) if !within("claim-alternative", &cited) => {
                return refuse(*words, "the check allows alternatives, but its words do not", "check one thing");
            }
            _ => {}
        }
    }
    match step {
        Step::If { .. } if !within("claim-conditional", &cited) => {
            refuse(*words, "the step is conditional, but its words are not", "do it or leave it")
        }
        Step::Expect { within: Some(_), .. } if !within("claim-deadline", &cited) => {
            refuse(*words, "the check allows time that its words do not", "leave out `within`")
        }
        Step::Verify { .. } => refuse(*words, "only a person may choose a law", "write an `expect` step"),
        Step::Judge { claim, .. } => {
            let (claimed, said) = (tokens(claim), tokens(words.slice(text)));
            if said.iter().any(|word| !is_function_word(word) && !claimed.contains(word)) {
                refuse(*words, "a judge must be given all the words that the step cites", "quote them as the claim")
            } else if claim.contains(char::is_numeric) || within("claim-relation", &cited) {
                refuse(*words, "numbers and comparisons are not for a judge", "write an `expect` step")
            } else {
                Ok(())
            }
        }
        Step::Expect { .. } => {
            let vocabulary = Vocabulary::of(&masked.scenario);
            let mut found = parts.iter().flat_map(asserted);
            found.find_map(|text| Some((text, vocabulary.stranger(text)?))).map_or(Ok(()), |(text, word)| {
                let reason = format!("the check expects {}, but the scenario never says `{word}`", quote(text));
                refuse(*words, reason, "expect the scenario's own words, not what the page happens to show")
            })
        }
        _ => Ok(()),
    }
}

/// The texts that a check of presence expects to find. A control's name is the app's to choose.
fn asserted<'a>(part: &Part<'a>) -> Vec<&'a String> {
    let Part::Check(Check::Visible(set) | Check::Appears(set)) = part else { return Vec::new() };
    let (mut set, mut texts): (&Set, _) = (set, Vec::new());
    loop {
        set = match set {
            Set::Kind(
                Kind::Row | Kind::Heading | Kind::Part | Kind::Highlight,
                Some(Name::Exact(name) | Name::Like(name)),
            ) => {
                texts.push(name);
                return texts;
            }
            Set::Kind(..) | Set::It => return texts,
            Set::Filtered(inner, filter) => {
                if let Filter::Containing(Value::Text(text)) | Filter::Saying(Value::Text(text)) = &**filter {
                    texts.push(text);
                }
                inner
            }
            Set::Related(inner, ..) | Set::Nth(_, inner) => inner,
        };
    }
}
