//! A [`Claim`] is what one sentence says of the app, and the facts that its steps demand.

use std::ops::Range;

use sayso_core::audit::WeaknessKind;
use sayso_core::scenario::{Role, Span};
use sayso_core::script::{Author, Reading, Script};
use sayso_core::step::{Kind, Step};
use sayso_core::words::is_function_word;

use super::fact::{Fact, Phrase, phrase};
use super::known::Known;
use super::segments::{Segment, claiming, words};
use super::{Finding, WORDS};
use crate::lexicon::inflected;
use crate::token::{Inflection, Shape, Token, span_of};

pub const ROWS: &[Kind] = &[Kind::Row, Kind::List, Kind::Cell];
pub const FIELDS: &[Kind] = &[Kind::Field, Kind::Form, Kind::Checkbox, Kind::Radio];
pub const NOTICES: &[Kind] = &[Kind::Message, Kind::Error, Kind::Dialog, Kind::BrowserDialog];
const CONTROLS: &[Kind] = &[Kind::Control, Kind::Button, Kind::Link, Kind::Option, Kind::Tab, Kind::BrowserTab];

/// The kinds of thing that each class of the grammar's nouns may be.
const NOUNS: [(&str, &[Kind]); 27] = [
    ("head button", CONTROLS),
    ("head link", CONTROLS),
    ("head tab", CONTROLS),
    ("head option", CONTROLS),
    ("head icon", CONTROLS),
    ("head field", FIELDS),
    ("head editor", FIELDS),
    ("head dropdown", FIELDS),
    ("head checkbox", FIELDS),
    ("head radio", FIELDS),
    ("head form", FIELDS),
    ("head heading", &[Kind::Heading]),
    ("head image", &[Kind::Image]),
    ("head row", ROWS),
    ("head card", ROWS),
    ("head list", ROWS),
    ("head column", ROWS),
    ("head section", &[Kind::Section, Kind::Part]),
    ("head dialog", &[Kind::Dialog, Kind::BrowserDialog]),
    ("head menu", &[Kind::Menu]),
    ("head header", &[Kind::Header]),
    ("head footer", &[Kind::Footer]),
    ("head sidebar", &[Kind::Sidebar]),
    ("head breadcrumb", &[Kind::Breadcrumb]),
    ("head message", NOTICES),
    ("head error", NOTICES),
    ("head tooltip", &[Kind::Tooltip]),
];

/// The same for words that are no nouns, such as "listed".
const IMPLIED: [(&str, &[Kind]); 5] = [
    ("up-top", &[Kind::Header]),
    ("in-list", ROWS),
    ("in-heading", &[Kind::Heading]),
    ("at-field", FIELDS),
    ("by-browser", &[Kind::BrowserDialog]),
];

pub struct Claim<'a> {
    pub reading: &'a Reading,
    /// The steps of the sentence before.
    pub earlier: Vec<&'a Step>,
    pub known: &'a Known,
    pub tokens: Vec<Token>,
    /// The stems of each token. A quotation has several.
    pub stems: Vec<Phrase>,
    pub segments: Vec<Segment>,
    pub facts: Vec<Fact>,
}

impl<'a> Claim<'a> {
    /// Nothing for a sentence that is open, is only an aside, or was read as actions by the grammar or the glossary.
    pub fn of(script: &'a Script, at: usize, known: &'a Known) -> Option<Self> {
        let reading = &script.readings[at];
        let facts = Fact::all_of(script, at);
        let is_all =
            |fits: fn(&Step, Author) -> bool| reading.steps.iter().all(|cited| fits(&cited.step, cited.author));
        let is_set_up = reading.sentence.role == Role::Context
            || reading.steps.iter().any(|cited| matches!(cited.step, Step::Fixture(_) | Step::If { .. }))
            || is_all(|_, author| matches!(author, Author::Grammar | Author::Glossary))
            || is_all(|step, _| !step.is_deed());
        if reading.open.is_some() || is_set_up && !reading.steps.iter().any(|cited| cited.step.is_check()) {
            return None;
        }
        let tokens = words(&reading.sentence.text);
        let stems =
            tokens.iter().map(|token| if token.shape == Shape::Sign { Vec::new() } else { phrase(&token.text) });
        let earlier = script.readings[at.saturating_sub(1)..at].iter().flat_map(|reading| &reading.steps);
        let (earlier, segments) = (earlier.map(|cited| &cited.step).collect(), claiming(reading, &tokens));
        Some(Self { reading, earlier, known, stems: stems.collect(), tokens, segments, facts })
    }

    pub fn span(&self, tokens: Range<usize>) -> Span {
        span_of(&self.tokens[tokens])
    }

    pub fn text(&self, tokens: Range<usize>) -> &str {
        self.span(tokens).slice(&self.reading.sentence.text)
    }

    /// The tokens of the segments that need a check.
    pub fn claimed(&self) -> impl Iterator<Item = usize> {
        self.segments.iter().filter(|segment| !segment.is_aside).flat_map(|segment| segment.tokens.clone())
    }

    /// Whether some fact has the token's words, which are then data and say nothing of how to check.
    pub fn is_used(&self, at: usize) -> bool {
        let is_used = |stem: &String| self.facts.iter().any(|fact| fact.has_word(stem));
        !self.stems[at].is_empty() && self.stems[at].iter().all(is_used)
    }

    /// The phrase of a class in `data/weak.txt` that starts at the token, unless it is a name or data.
    pub fn cue(&self, class: &str, at: usize) -> Option<Range<usize>> {
        let words = at..at + WORDS.length(class, self.tokens.get(at..)?)?;
        (!self.tokens[at].named && !words.clone().all(|at| self.is_used(at))).then_some(words)
    }

    pub fn has_cue(&self, class: &str, among: &Range<usize>) -> bool {
        among.clone().any(|at| self.cue(class, at).is_some())
    }

    /// Whether the token comes just after this word.
    pub fn follows(&self, at: usize, word: &str) -> bool {
        at > 0 && self.tokens[at - 1].is(word)
    }

    /// Whether the token is a number or a sum of money, and not a code with digits in it.
    pub fn is_amount(&self, at: usize) -> bool {
        let text = &self.tokens[at].text;
        text.contains(char::is_numeric) && !text.contains(|letter: char| letter.is_alphabetic() || letter == '#')
            || self.tokens[at].is_in("cardinal")
    }

    /// Whether the token is part of a phrase of the class.
    pub fn is_within(&self, class: &str, at: usize) -> bool {
        (at.saturating_sub(3)..=at)
            .any(|start| WORDS.length(class, &self.tokens[start..]).is_some_and(|length| start + length > at))
    }

    pub fn is_content(&self, at: usize) -> bool {
        let token = &self.tokens[at];
        let is_empty =
            is_function_word(&token.lower) || ["adverb", "afterword", "filler"].iter().any(|class| token.is_in(class));
        token.shape == Shape::Quoted || token.shape == Shape::Word && !is_empty
    }

    /// The kinds of thing that the noun at the token names, and the noun's words.
    pub fn noun(&self, at: usize) -> Option<(&'static [Kind], Range<usize>)> {
        let rest = &self.tokens[at..];
        let implied = IMPLIED.iter().find_map(|(class, kinds)| Some((*kinds, at..at + WORDS.length(class, rest)?)));
        let named = inflected(&NOUNS, rest)
            .filter(|_| matches!(rest[0].inflection, Inflection::Plain | Inflection::S) || rest[0].is("heading"));
        implied.or(named.map(|(kinds, after)| (kinds, at..self.tokens.len() - after.len())))
    }

    /// The stretches of tokens at which the phrase stands word for word.
    pub fn places(&self, wanted: &Phrase) -> Vec<Range<usize>> {
        let words: Vec<(usize, &String)> =
            self.stems.iter().enumerate().flat_map(|(at, stems)| stems.iter().map(move |stem| (at, stem))).collect();
        let runs = words.windows(wanted.len().max(1)).filter(|run| run.iter().map(|(_, stem)| *stem).eq(wanted));
        runs.map(|run| run[0].0..run[run.len() - 1].0 + 1).collect()
    }

    pub fn uncovered(&self, words: Range<usize>, message: String, help: &str) -> Finding {
        Finding { kind: WeaknessKind::UncoveredWords, words: self.span(words), step: None, message, help: help.into() }
    }

    /// The sentence says these words, but `flaw`.
    pub fn loose(&self, words: Range<usize>, fact: Option<&Fact>, flaw: &str, help: &str) -> Finding {
        let only = || self.facts.first().filter(|_| self.facts.len() == 1);
        Finding {
            kind: WeaknessKind::LooseCheck,
            message: format!("the sentence says `{}`, but {flaw}", self.text(words.clone())),
            words: self.span(words),
            step: fact.or_else(only).map(|fact| fact.step.clone()),
            help: help.into(),
        }
    }
}
