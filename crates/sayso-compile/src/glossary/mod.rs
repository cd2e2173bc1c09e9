//! A project's [`Glossary`]: its nouns, phrases, commentary and approved wordings. `docs/glossary.md` has the format.

pub(crate) mod clause;
mod file;
pub(crate) mod pattern;
mod phrase;
mod uses;
mod wording;

use std::collections::HashMap;
use std::sync::Arc;

use sayso_core::catalogue::Catalogue;
use sayso_core::scenario::Span;
use sayso_core::step::{Set, Step};

use crate::syntax::SyntaxError;
use crate::token::Token;
use crate::validate::setup::known;
use phrase::Phrases;
pub(crate) use uses::Uses;
use wording::Wordings;

/// What the words of one project mean.
#[derive(Clone, Debug, Default)]
pub struct Glossary {
    /// Each spelling in lower case with its meaning, by its first word.
    nouns: HashMap<String, Vec<(Vec<String>, Noun)>>,
    phrases: Phrases,
    pub(crate) wordings: Wordings,
    /// Each step that names a fixture or a user, with its line.
    references: Vec<(u32, Step)>,
    catalogue: Option<Arc<Catalogue>>,
}

/// What a noun stands for.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Noun {
    Set(Set),
    /// Words that the grammar reads in its place.
    Words(String),
}

impl Glossary {
    /// The size of the largest glossary that is read.
    pub const MAX_BYTES: usize = 4 << 20;

    /// Adds the project's fixtures and users, so that sentences can name the users and steps are checked against
    /// both. It fails at the first step of a phrase that names one which the project lacks.
    pub fn knowing(self, catalogue: Arc<Catalogue>) -> Result<Self, SyntaxError> {
        // Whom a parameter names is known only where the phrase is used.
        let is_spelled_out = |step: &Step| step.user().is_none_or(|name| pattern::split_parameter(name).is_none());
        for (line, step) in self.references.iter().filter(|(_, step)| is_spelled_out(step)) {
            known(step, &catalogue).map_err(|message| SyntaxError::at(*line, message))?;
        }
        Ok(Self { catalogue: Some(catalogue), ..self })
    }

    /// The wordings of the page that are approved as meaning a message.
    pub fn wordings_of(&self, message: &str) -> &[String] {
        self.wordings.of(message)
    }

    pub(crate) fn catalogue(&self) -> Option<&Catalogue> {
        self.catalogue.as_deref()
    }

    /// The meaning of `tokens`, if they are exactly one spelling of a noun, without an article.
    pub(crate) fn noun(&self, tokens: &[Token]) -> Option<&Noun> {
        self.nouns_at(tokens).find(|(length, _)| *length == tokens.len()).map(|(_, noun)| noun)
    }

    /// The steps of the phrase that `tokens` are exactly one clause of, or why that is ambiguous. Commentary is a
    /// bare note. Cite the steps with `Author::Glossary`.
    pub(crate) fn phrase(&self, tokens: &[Token]) -> Option<Result<Vec<Step>, String>> {
        self.phrases.read(tokens)
    }

    /// Where `text` has values that a phrase types as passwords.
    pub(crate) fn passwords(&self, text: &str) -> Vec<Span> {
        self.phrases.passwords(text)
    }

    pub(crate) fn has_phrases(&self) -> bool {
        !self.phrases.is_empty()
    }

    /// The meaning of every noun that stands anywhere in `text`.
    pub(crate) fn nouns_in(&self, text: &str) -> Vec<&Noun> {
        let tokens = if self.nouns.is_empty() { Vec::new() } else { crate::token::tokenize(text) };
        (0..tokens.len()).flat_map(|at| self.nouns_at(&tokens[at..])).map(|(_, noun)| noun).collect()
    }

    /// The nouns that `tokens` start with, and their lengths.
    fn nouns_at<'a>(&'a self, tokens: &[Token]) -> impl Iterator<Item = (usize, &'a Noun)> {
        let spellings = tokens.first().and_then(|first| self.nouns.get(&first.lower)).into_iter().flatten();
        let stands = |words: &[String]| {
            words.len() <= tokens.len() && tokens.iter().zip(words).all(|(token, word)| token.is(word))
        };
        spellings.filter(move |(words, _)| stands(words)).map(|(words, noun)| (words.len(), noun))
    }
}

#[cfg(test)]
mod tests {
    use sayso_core::step::Kind;

    use super::*;
    use crate::token::tokenize;

    #[test]
    fn a_noun_is_found_by_any_whole_spelling_outside_quotes() {
        let text = "sayso glossary 1\nnoun: RHS\nor: the right-hand sidebar\n section \"Thread\"\nnoun: LHS\n words: left sidebar";
        let glossary = Glossary::parse(text).unwrap();
        let thread = Noun::Set(Set::named(Kind::Section, "Thread"));
        for (words, noun) in [
            ("rhs", Some(&thread)),
            ("Right-hand  sidebar", Some(&thread)),
            ("LHS", Some(&Noun::Words("left sidebar".into()))),
            ("right-hand", None),
            ("RHS header", None),
            ("\"RHS\"", None),
            ("", None),
        ] {
            assert_eq!(glossary.noun(&tokenize(words)), noun, "{words}");
        }
    }
}
