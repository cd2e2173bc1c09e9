//! A [`Claim`] is what one sentence says of the app, with the facts that answer for each of its segments.

use std::ops::Range;

use sayso_core::audit::WeaknessKind;
use sayso_core::scenario::{Role, Span};
use sayso_core::script::{Author, Reading, Script};
use sayso_core::step::{Check, Kind, Part, Step, Value};
use sayso_core::words::{is_function_word, number_word};

use super::fact::{Fact, Known, Phrase, phrase};
use super::segments::{Segment, claiming};
use super::{Finding, WORDS};
use crate::lexicon::{after, inflect, inflected};
use crate::parts::number;
use crate::proposal::is_name;
use crate::token::{Shape, Token, span_of, tokenize};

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
        let mut tokens = tokenize(&reading.sentence.text);
        for at in 0..tokens.len() {
            tokens[at].named = is_name(&tokens, at);
            if tokens[at].shape == Shape::Word {
                inflect(&mut tokens[at]);
            }
        }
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

    pub fn find_cue(&self, class: &str, mut among: impl Iterator<Item = usize>) -> Option<Range<usize>> {
        among.find_map(|at| self.cue(class, at))
    }

    /// Whether a phrase of the class stands anywhere in the sentence.
    pub fn says(&self, class: &str) -> bool {
        self.find_cue(class, 0..self.tokens.len()).is_some()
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
        let implied = [("in-list", ROWS), ("in-heading", &[Kind::Heading][..]), ("at-field", FIELDS)];
        let implied =
            implied.into_iter().find(|(class, _)| WORDS.has(class, &rest[0].lower) && rest[0].shape == Shape::Word);
        match implied {
            Some((_, kinds)) => Some((kinds, at..at + 1)),
            None => inflected(&NOUNS, rest).map(|(kinds, after)| (kinds, at..self.tokens.len() - after.len())),
        }
    }

    /// The stretches of tokens at which the phrase stands word for word.
    pub fn places(&self, wanted: &Phrase) -> Vec<Range<usize>> {
        let words: Vec<(usize, &String)> =
            self.stems.iter().enumerate().flat_map(|(at, stems)| stems.iter().map(move |stem| (at, stem))).collect();
        let runs = words.windows(wanted.len().max(1)).filter(|run| run.iter().map(|(_, stem)| *stem).eq(wanted));
        runs.map(|run| run[0].0..run[run.len() - 1].0 + 1).collect()
    }

    /// Whether the segment has the phrase or, if the sentence has it nowhere word for word, one of its words.
    fn has_phrase(&self, segment: &Segment, wanted: &Phrase) -> bool {
        match &self.places(wanted)[..] {
            [] => {
                let halves = |words: &Phrase| {
                    words
                        .iter()
                        .flat_map(|word| word.split('-').map(str::to_owned).collect::<Vec<_>>())
                        .collect::<Vec<_>>()
                };
                let wanted = halves(wanted);
                segment
                    .tokens
                    .clone()
                    .any(|at| self.is_content(at) && halves(&self.stems[at]).iter().any(|stem| wanted.contains(stem)))
            }
            places => places.iter().any(|place| place.start < segment.tokens.end && segment.tokens.start < place.end),
        }
    }

    pub fn denies(&self, segment: &Segment) -> bool {
        self.find_cue("denial", segment.tokens.clone()).is_some()
    }

    /// Whether the fact is of the segment's polarity, and shares a word, a number, a kind or a comparison with it.
    pub fn answers(&self, fact: &Fact, segment: &Segment) -> bool {
        let own = || segment.tokens.clone();
        let is_of_polarity = match self.denies(segment) {
            true => fact.can_deny(),
            // What is left out after "no A and" or "neither" is denied too.
            false => !fact.only_denies() || !segment.has_verb || self.find_cue("change", own()).is_some(),
        };
        let has_number = |at: usize| {
            let count = number_word(&self.tokens[at].lower).or(self.tokens[at].lower.parse().ok());
            count.is_some_and(|count| fact.parts().into_iter().any(|part| number(part) == Some(count.into())))
        };
        let has_kind = |at: usize| {
            let rest = &self.tokens[at..];
            let is_page = |part: &Part| {
                matches!(part, Part::Value(Value::AddressOf(_) | Value::NameOf(_)) | Part::Check(Check::Visible(_)))
            };
            self.noun(at).is_some_and(|(kinds, _)| fact.has_kind(kinds))
                || after("claim-notice", rest).is_some() && fact.has_kind(NOTICES)
                || after("head page", rest).is_some()
                    && (fact.has_kind(&[Kind::Heading])
                        || fact.has_kind(&[Kind::Page]) && fact.parts().iter().any(is_page))
        };
        let compares =
            ["same", "difference", "arithmetic", "order"].iter().any(|class| self.find_cue(class, own()).is_some());
        let is_about_label = own().any(|at| self.tokens[at].is_form_of("property"));
        is_of_polarity
            && (fact.phrases.iter().any(|words| self.has_phrase(segment, words))
                || own().any(|at| has_number(at) || has_kind(at))
                || compares && !is_about_label && fact.relates())
    }

    /// The tokens of the clause that a fact is about: where its expected text stands, or else the only one it answers.
    pub fn home(&self, fact: &Fact) -> Option<Range<usize>> {
        let clauses = |fits: &dyn Fn(&Segment) -> bool| {
            let mut clauses: Vec<usize> = self.segments.iter().filter(|one| fits(one)).map(|one| one.clause).collect();
            clauses.dedup();
            clauses
        };
        let expected = fact.expected();
        let is_unanswered = |segment: &Segment| !self.facts.iter().any(|fact| self.answers(fact, segment));
        let candidates = [
            clauses(&|segment| {
                self.answers(fact, segment) && expected.iter().any(|words| self.has_phrase(segment, words))
            }),
            clauses(&|segment| self.answers(fact, segment)),
            clauses(&is_unanswered),
        ];
        let [clause] = candidates.into_iter().find(|clauses| !clauses.is_empty())?[..] else { return None };
        let mut own = self.segments.iter().filter(|segment| segment.clause == clause);
        let first = own.next()?;
        Some(first.tokens.start..own.last().unwrap_or(first).tokens.end)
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
