//! Reads a sentence that asks for a law as a whole, such as "sorting by price works". The wordings are in `data/laws.txt`.

use sayso_core::scenario::{Sentence, Span};
use sayso_core::script::{Author, CitedStep};
use sayso_core::step::{parse, quote};
use sayso_core::words::{data_lines, is_function_word};

use crate::token::{Shape, Token, tokenize};

const OPENINGS: [&str; 2] = ["", "check|verify|ensure|confirm [that]"];
const ENDINGS: [&str; 3] =
    ["[still] works [correctly|properly]", "should|must [still] work [correctly|properly]", "works as expected"];
/// A subject without quotes has none of these, which would say more than a name does.
const NOT_IN_A_NAME: &[&str] = &[
    "no",
    "not",
    "never",
    "nothing",
    "none",
    "only",
    "still",
    "always",
    "sometimes",
    "rarely",
    "hardly",
    "barely",
    "again",
    "twice",
    "all",
    "any",
    "every",
    "each",
    "both",
    "if",
    "when",
    "unless",
    "while",
    "after",
    "before",
];
const LONGEST_NAME: usize = 3;

pub fn read(sentence: &Sentence) -> Option<Vec<CitedStep>> {
    const TELLING: [&str; 10] =
        ["work", "restores", "finds", "partition", "count", "adds", "agree", "survives", "nothing", "refused"];
    let lower = sentence.text.to_lowercase();
    if sentence.argument.is_some() || !TELLING.iter().any(|word| lower.contains(word)) {
        return None;
    }
    let tokens = tokenize(sentence.text.trim_end_matches('.'));
    let (subject, steps) = data_lines(include_str!("../data/laws.txt")).find_map(|line| {
        let (wording, steps) = line.split_once(" => ")?;
        let mut forms = OPENINGS.iter().flat_map(|opening| ENDINGS.map(|end| (opening, wording.replace("WORKS", end))));
        let subject = forms.find_map(|(opening, wording)| {
            let pattern: Vec<&str> = opening.split_whitespace().chain(wording.split(' ')).collect();
            fit(&pattern, &tokens, &sentence.text)
        })?;
        Some((subject, steps))
    })?;
    let cite = |step| CitedStep { step, words: Span::all_of(&sentence.text), author: Author::Grammar };
    steps.split("; ").map(|step| parse(&step.replace('*', &quote(subject))).ok().map(cite)).collect()
}

/// The subject, which is empty if the pattern has none.
fn fit<'t>(pattern: &[&str], tokens: &[Token], text: &'t str) -> Option<&'t str> {
    let Some((wanted, rest)) = pattern.split_first() else { return tokens.is_empty().then_some("") };
    if *wanted == "*" {
        let fits = |length: &usize| fit(rest, &tokens[*length..], text).is_some();
        return name(&tokens[..(1..=tokens.len().min(LONGEST_NAME)).find(fits)?], text);
    }
    let is_there =
        wanted.trim_matches(['[', ']']).split('|').any(|word| tokens.first().is_some_and(|one| one.is(word)));
    let with = is_there.then(|| fit(rest, &tokens[1..], text)).flatten();
    with.or_else(|| wanted.starts_with('[').then(|| fit(rest, tokens, text))?)
}

fn name<'t>(tokens: &[Token], text: &'t str) -> Option<&'t str> {
    let is_plain = |word: &Token| {
        word.shape == Shape::Word && !is_function_word(&word.lower) && !NOT_IN_A_NAME.contains(&word.lower.as_str())
    };
    match tokens {
        [only] if only.shape == Shape::Quoted => Some(only.inner.slice(text)).filter(|name| !name.trim().is_empty()),
        _ if tokens.iter().all(is_plain) => Some(crate::token::span_of(tokens).slice(text)),
        _ => None,
    }
}
