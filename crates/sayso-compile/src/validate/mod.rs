//! Decides whether steps may stand for a sentence. The rules are the same for the grammar, the glossary, people and
//! models.

pub mod coverage;
pub mod expected;
mod names;
mod numbers;
mod project;
pub mod setup;
mod vacuous;

use sayso_core::scenario::{Role, Sentence, Span};
use sayso_core::script::{CitedStep, Open};
use sayso_core::step::Step;

use crate::glossary::Glossary;
use crate::passwords::Masked;
use expected::Vocabulary;
use names::Names;
pub use names::is_stale;

/// Why a step is refused, and what would help.
struct Refusal {
    reason: String,
    help: &'static str,
}

fn refuse(reason: impl Into<String>, help: &'static str) -> Result<(), Refusal> {
    Err(Refusal { reason: reason.into(), help })
}

impl Refusal {
    fn at(self, words: Span) -> Open {
        Open { words, reason: self.reason, help: self.help.to_owned() }
    }
}

/// Takes the sentences of one scenario in order.
pub struct Validator<'a> {
    glossary: &'a Glossary,
    vocabulary: Vocabulary,
    names: Names,
    passwords: usize,
}

impl<'a> Validator<'a> {
    pub fn new(masked: &Masked, glossary: &'a Glossary) -> Self {
        let vocabulary = Vocabulary::of(&masked.scenario);
        Self { glossary, vocabulary, names: Names::default(), passwords: masked.secrets.0.len() }
    }

    /// Accepts all of the sentence's steps or none. Only accepted steps define names. Steps that are not
    /// yet all of the sentence's need not cover it.
    pub fn admit(&mut self, sentence: &Sentence, steps: &[CitedStep], is_finished: bool) -> Result<(), Open> {
        let mut names = self.names.clone();
        for cited in steps {
            let data = project::data(cited, sentence, steps, self.glossary);
            let extended = (!data.is_empty()).then(|| self.vocabulary.with(&data));
            names::check(cited, &names, self.passwords, &data)
                .and_then(|()| setup::check(&cited.step, sentence, self.glossary.catalogue()))
                .and_then(|()| vacuous::check(&cited.step, &names))
                .and_then(|()| expected::check(&cited.step, extended.as_ref().unwrap_or(&self.vocabulary), &names))
                .map_err(|refusal| refusal.at(cited.words))?;
            names.record(&cited.step);
        }
        let checks = steps.iter().any(|cited| cited.step.is_check());
        let aside = steps.iter().all(|cited| matches!(cited.step, Step::Note(_)));
        if is_finished && sentence.role == Role::Expectation && !checks && !aside {
            let help = "add an `expect` step, or write only `note` if the sentence is an aside";
            let reason = "this is an expected result, but no step checks anything".into();
            return Err(Refusal { reason, help }.at(Span::all_of(&sentence.text)));
        }
        if is_finished {
            coverage::check(sentence, steps, self.glossary.catalogue())?;
        }
        self.names = names;
        Ok(())
    }

    /// Takes it that the page was marked under this name before the latest action.
    pub fn assume(&mut self, mark: &str) {
        self.names.assume(mark);
    }

    /// Passes over an open sentence, which may come to act.
    pub fn skip(&mut self) {
        self.names.age();
    }
}
