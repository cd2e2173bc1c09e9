//! The English grammar. `docs/grammar.md` says what it reads.
//!
//! A sentence is cut into [`clause`]s, each of which is one of the [`actions`] or [`checks`], built from [`nouns`]. Every
//! rule takes a slice of tokens and reads all of it or none, so a word that no rule accounts for leaves the sentence
//! open. The [`discourse`] holds what earlier clauses spoke of. The grammar never sees the page: what a description
//! stands for is left to the step (`like`, `part`, `shows`), which is inconclusive where the page leaves a doubt.

mod accounting;
mod actions;
mod advice;
mod attachment;
mod build;
mod checks;
mod clause;
mod discourse;
mod nouns;
mod prepare;
mod setting;
mod transfer;
mod user;

use sayso_core::scenario::{Scenario, Sentence, Span};
use sayso_core::script::{Author, CitedStep, Open, Reading};
use sayso_core::step::{Part, Set, Step, Value};

use crate::glossary::Glossary;
use crate::token::Token;
use clause::Focus;
use discourse::{Discourse, Fact, Moment};
use prepare::Version;
pub use prepare::prepare;

/// What a rule may draw on besides its own words.
#[derive(Clone, Copy)]
struct Scene<'a, 't> {
    scenario: &'t Scenario,
    sentence: &'t Sentence,
    discourse: &'a Discourse<'t>,
    glossary: &'t Glossary,
    /// Where the sentence has said that things happen, as "In the dialog, …" does.
    scope: Option<&'a Set>,
    /// Names may have small words in them. This is tried only when nothing else reads.
    freely: bool,
    /// The rest of the sentence.
    following: &'t [Token],
    later: &'t [Vec<Version>],
}

/// Reads the sentences of one scenario in order: [`Reader::read`] each, then [`Reader::conclude`] it.
pub struct Reader<'t> {
    scenario: &'t Scenario,
    text: &'t [Vec<Version>],
    glossary: &'t Glossary,
    discourse: Discourse<'t>,
    /// The discourse as it was before the sentence in hand.
    start: (usize, Moment),
    /// What the grammar made of the sentence in hand.
    steps: Vec<Step>,
    /// What the last clause left for the next one to go on with.
    focus: Focus<'t>,
    marks: Vec<Moment>,
}

fn marks_in(steps: &[CitedStep]) -> impl Iterator<Item = &str> {
    steps.iter().flat_map(|cited| cited.step.parts()).filter_map(|part| match part {
        Part::Value(Value::At(_, mark)) => Some(mark.as_str()),
        _ => None,
    })
}

impl<'t> Reader<'t> {
    pub fn new(scenario: &'t Scenario, text: &'t [Vec<Version>], glossary: &'t Glossary) -> Self {
        let (discourse, focus) = (Discourse::default(), Focus::default());
        Self {
            scenario,
            text,
            glossary,
            discourse,
            start: (0, Moment::default()),
            steps: Vec::new(),
            focus,
            marks: Vec::new(),
        }
    }

    fn sentence(&self) -> &'t Sentence {
        &self.scenario.sentences[self.start.1.sentence]
    }

    fn scene<'a>(&'a self, scope: Option<&'a Set>, freely: bool, following: &'t [Token]) -> Scene<'a, 't> {
        let later = &self.text[self.start.1.sentence + 1..];
        Scene {
            scenario: self.scenario,
            sentence: self.sentence(),
            discourse: &self.discourse,
            glossary: self.glossary,
            scope,
            freely,
            following,
            later,
        }
    }

    fn rewind(&mut self, (length, moment): (usize, Moment)) {
        self.discourse.facts.truncate(length);
        self.discourse.now = moment;
    }

    /// The steps for all of the next sentence.
    pub fn read(&mut self) -> Result<Vec<CitedStep>, Open> {
        let (sentence, versions) = (self.sentence(), &self.text[self.start.1.sentence]);
        let before = self.focus.clone();
        let mut unread = Span::all_of(&sentence.text);
        for (freely, version) in
            [false, true].into_iter().flat_map(|freely| versions.iter().map(move |version| (freely, version)))
        {
            self.rewind(self.start);
            self.focus = before.clone();
            match self.clauses(version, freely) {
                Ok(steps) => {
                    self.steps = steps.iter().map(|cited| cited.step.clone()).collect();
                    return Ok(steps);
                }
                Err(words) => unread = words,
            }
        }
        Err(advice::open(sentence, &versions[0].tokens, unread))
    }

    /// Takes the accounts and values from a sentence of test data.
    pub fn take_data(&mut self) {
        let tokens = &self.text[self.start.1.sentence][0].tokens;
        let facts = self.scene(None, false, &[]).test_data(tokens);
        facts.into_iter().for_each(|fact| self.discourse.add(fact));
        self.steps = vec![Step::Note(None)];
    }

    /// The marks that the grammar's steps read and that it will place itself.
    pub fn marks_wanted<'s>(&mut self, steps: &'s [CitedStep]) -> impl Iterator<Item = &'s str> + use<'s> {
        let moment = |mark: &str| {
            self.discourse
                .recent()
                .map(|(_, at)| at)
                .chain(self.discourse.steps().map(|(_, at)| Moment { step: at.step - 1, ..at }))
                .find(|at| at.mark() == mark)
        };
        let wanted: Vec<(&str, Moment)> = marks_in(steps).filter_map(|mark| Some((mark, moment(mark)?))).collect();
        self.marks.extend(wanted.iter().map(|(_, moment)| *moment));
        wanted.into_iter().map(|(mark, _)| mark)
    }

    /// Takes in how the sentence was read in the end, by whomever, and moves on to the next.
    pub fn conclude(&mut self, reading: &Reading) {
        let steps = reading.steps.iter().map(|cited| &cited.step);
        let telling = |step: &&Step| !matches!(step, Step::Mark(_) | Step::Note(_));
        if reading.open.is_some() || !steps.clone().filter(telling).eq(self.steps.iter().filter(telling)) {
            // What the sentence speaks of is still known, but not when.
            let facts = self.discourse.facts.split_off(self.start.0).into_iter().map(|(fact, _)| fact);
            let mentions: Vec<Fact> =
                facts.filter(|fact| reading.open.is_some() || matches!(fact, Fact::Mention { .. })).collect();
            self.rewind(self.start);
            steps.for_each(|step| self.discourse.learn(step));
            mentions.into_iter().for_each(|fact| self.discourse.add(fact));
            if self.steps.is_empty() {
                self.discourse.now.actions += usize::from(reading.open.is_some());
                self.discourse.add(Fact::Gap);
            }
            self.focus = Focus::after_gap(self.sentence(), &self.focus);
        }
        self.steps.clear();
        self.discourse.now = Moment { sentence: self.start.1.sentence + 1, step: 0, ..self.discourse.now };
        self.start = (self.discourse.facts.len(), self.discourse.now);
    }

    /// Marks the page at each moment that a later sentence looks back to.
    pub fn place_marks(mut self, readings: &mut [Reading]) {
        self.marks.sort_by_key(|moment| std::cmp::Reverse((moment.sentence, moment.step)));
        for moment in self.marks {
            let (step, reading) = (Step::Mark(moment.mark()), &mut readings[moment.sentence]);
            if reading.open.is_none() && reading.steps.iter().all(|cited| cited.step != step) {
                let at = moment.step.min(reading.steps.len());
                let words = reading.steps.get(at.saturating_sub(1)).map_or(Span::default(), |cited| cited.words);
                reading.steps.insert(at, CitedStep { step, words, author: Author::Grammar });
            }
        }
    }
}
