//! The English grammar. `docs/grammar.md` says what it reads.
//!
//! A sentence is cut into clauses, each of which is an [`action`] or a [`check`] built from [`noun`] phrases. Every
//! rule takes a slice of tokens and reads all of it or none, so a word that no rule accounts for leaves the sentence
//! open. Where a wording has two meanings, the rules read neither.

mod account;
mod action;
mod check;
mod clause;
mod form;
mod name;
mod noun;
mod sight;
mod verb;

use sayso_core::scenario::{Role, Sentence, Span};
use sayso_core::script::{CitedStep, Open};

use crate::token::{Shape, Token, span_of, tokenize};
use clause::Clauses;

/// Bounds the search for clauses. Longer sentences are prose that the grammar would not read anyway.
const MAX_TOKENS: usize = 100;

/// What a clause may draw on besides its own words.
#[derive(Clone, Copy)]
struct Setting<'a> {
    sentence: &'a Sentence,
    earlier: &'a [Sentence],
}

/// The steps for all of the sentence, given the sentences before it.
pub fn read(sentence: &Sentence, earlier: &[Sentence]) -> Result<Vec<CitedStep>, Open> {
    let open = |words: Span, reason: &str| Open {
        words,
        reason: reason.into(),
        help: "write the sentence's steps in the plan".into(),
    };
    let whole = Span::all_of(&sentence.text);
    if sentence.argument.is_some() {
        return Err(open(whole, "the grammar does not read a table or text that is attached to a sentence"));
    }
    let mut tokens = tokenize(&sentence.text);
    if let Some(steps) = clause::lone_quotation(&tokens).filter(|_| sentence.role == Role::Expectation) {
        return Ok(steps);
    }
    let mut steps = Vec::new();
    for part in tokens.split_mut(|token| token.is(".") || token.is(";")).filter(|part| !part.is_empty()) {
        if part.len() > MAX_TOKENS {
            return Err(open(span_of(part), "this sentence is too long for the grammar"));
        }
        drop_initial_capital(part);
        steps.extend(Clauses::read(part, Setting { sentence, earlier }).map_err(|unread| {
            let words = span_of(unread);
            let example = if sentence.role == Role::Expectation { None } else { verb::example(unread) };
            let example = example.unwrap_or("`\"Saved\" is shown` or `the total is £5.00`");
            Open {
                words,
                reason: format!("the grammar cannot read `{}`", words.slice(&sentence.text)),
                help: format!("reword it like {example}, or write the sentence's steps in the plan"),
            }
        })?);
    }
    if steps.is_empty() { Err(open(whole, "the sentence has no words")) } else { Ok(steps) }
}

/// The capital that starts a sentence makes no name, unless the next word has one too.
fn drop_initial_capital(tokens: &mut [Token]) {
    let named = tokens.get(1).is_some_and(|next| next.shape == Shape::Word && name::is_proper(next) && !next.is("i"));
    let Some(first) = tokens.first_mut().filter(|first| first.shape == Shape::Word) else { return };
    if first.is_in("structure") || !named && !name::is_literal(first) {
        first.text.clone_from(&first.lower);
    }
}
