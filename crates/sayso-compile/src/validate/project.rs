//! The project's data: what an entry of the glossary spells out counts, but only for the steps that come from it.

use sayso_core::scenario::Sentence;
use sayso_core::script::{Author, CitedStep};
use sayso_core::step::{Action, Gesture, Part, Step, Value};

use crate::glossary::{Glossary, Noun};
use crate::literal::literals;

/// The texts and numbers that the glossary gives to one of a sentence's `steps`.
pub fn data(cited: &CitedStep, sentence: &Sentence, steps: &[CitedStep], glossary: &Glossary) -> Vec<String> {
    let of_noun = |noun: &Noun| match noun {
        Noun::Set(set) => spelled_out(&Step::Act(Action::Gesture(Gesture::Click, set.clone()))),
        Noun::Words(words) => vec![words.clone()],
    };
    match cited.author {
        Author::Glossary => {
            let of_phrase = steps.iter().filter(|other| other.author == Author::Glossary && other.words == cited.words);
            of_phrase.flat_map(|other| spelled_out(&other.step)).collect()
        }
        Author::Grammar => glossary.nouns_in(&sentence.text).into_iter().flat_map(of_noun).collect(),
        Author::Person | Author::Model | Author::Exploration => Vec::new(),
    }
}

fn spelled_out(step: &Step) -> Vec<String> {
    let numbers = step.parts().into_iter().filter_map(|part| match part {
        Part::Value(Value::Number(number)) => Some(number.to_string()),
        _ => None,
    });
    numbers.chain(literals(step)).collect()
}
