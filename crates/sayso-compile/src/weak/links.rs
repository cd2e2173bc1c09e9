//! Which of a claim's facts answers for which of its segments.

use std::ops::Range;

use sayso_core::step::{Check, Kind, Part, Value};
use sayso_core::words::number_word;

use super::claim::{Claim, NOTICES};
use super::fact::{Fact, Phrase};
use super::segments::Segment;
use crate::lexicon::after;
use crate::parts::number;

impl Claim<'_> {
    /// Whether the segment has the phrase or, if the sentence has it nowhere word for word, one of its words.
    fn has_phrase(&self, segment: &Segment, wanted: &Phrase) -> bool {
        let halves = |words: &Phrase| -> Vec<String> {
            words.iter().flat_map(|word| word.split('-')).map(str::to_owned).collect()
        };
        let has_word =
            |at: usize| self.is_content(at) && halves(&self.stems[at]).iter().any(|stem| halves(wanted).contains(stem));
        match &self.places(wanted)[..] {
            [] => segment.tokens.clone().any(has_word),
            places => places.iter().any(|place| place.start < segment.tokens.end && segment.tokens.start < place.end),
        }
    }

    pub fn denies(&self, segment: &Segment) -> bool {
        self.has_cue("denial", &segment.tokens) || self.has_cue("vanishing", &segment.tokens)
    }

    /// Whether the token gives a number that the fact has. "The two amounts" only points at some.
    fn gives_number(&self, at: usize, fact: &Fact) -> bool {
        let token = &self.tokens[at];
        let count = number_word(&token.lower)
            .or(token.lower.parse().ok())
            .filter(|_| at == 0 || !self.tokens[at - 1].is("the"));
        count.is_some_and(|count| fact.parts().into_iter().any(|part| number(part) == Some(count.into())))
    }

    /// Whether the token names a kind of thing that the fact is about.
    fn gives_kind(&self, at: usize, fact: &Fact) -> bool {
        let names_page = |part: &Part| {
            matches!(part, Part::Value(Value::AddressOf(_) | Value::NameOf(_)) | Part::Check(Check::Visible(_)))
        };
        let tells_page =
            fact.has_kind(&[Kind::Heading]) || fact.has_kind(&[Kind::Page]) && fact.parts().iter().any(names_page);
        match self.noun(at) {
            Some((kinds, _)) => fact.has_kind(kinds),
            None if after("head page", &self.tokens[at..]).is_some() => tells_page,
            None if self.tokens[at].is_in("title") => tells_page,
            None => self.tokens[at].is_in("claim-notice") && fact.has_kind(NOTICES),
        }
    }

    /// Whether the fact is of the segment's polarity, and shares a word, a number, a kind or a comparison with it.
    pub fn answers(&self, fact: &Fact, segment: &Segment) -> bool {
        let own = &segment.tokens;
        let is_of_polarity = match self.denies(segment) {
            true => fact.can_deny(),
            // In "no Dune and Emma" the second is denied too.
            false => !fact.only_denies() || !segment.has_verb || self.has_cue("change", own),
        };
        // That one thing is absent says nothing of another of its kind.
        let is_spoken_for = fact.only_denies() && self.is_quoted(fact);
        let is_about_label = own.clone().any(|at| self.tokens[at].is_form_of("property"));
        let compares = ["difference", "arithmetic", "order"].iter().any(|class| self.has_cue(class, own))
            || self.has_cue("same", own) && !is_about_label;
        is_of_polarity
            && (fact.phrases.iter().any(|words| self.has_phrase(segment, words))
                || !is_spoken_for && own.clone().any(|at| self.gives_number(at, fact) || self.gives_kind(at, fact))
                || compares && fact.relates()
                || self.has_cue("exclusive", own) && self.denies(segment) && fact.is_exhaustive())
    }

    /// Whether the sentence has, word for word, what the fact expects or denies.
    pub fn is_quoted(&self, fact: &Fact) -> bool {
        let texts = if fact.only_denies() { fact.phrases.clone() } else { fact.expected() };
        texts.iter().any(|words| !self.places(words).is_empty())
    }

    /// The tokens of the clause that a fact is about: the one that has most of its words, or else one that no fact
    /// answers for. There is none if several fit as well.
    pub fn home(&self, fact: &Fact) -> Option<Range<usize>> {
        let expected = fact.expected();
        let fit = |segment: &Segment| match self.answers(fact, segment) {
            true => {
                let has_value = expected.iter().any(|words| self.has_phrase(segment, words));
                let is_shared =
                    |at: &usize| self.is_content(*at) && self.stems[*at].iter().any(|stem| fact.has_word(stem));
                2 + 2 * usize::from(has_value) + segment.tokens.clone().filter(is_shared).count()
            }
            false => usize::from(!self.facts.iter().any(|fact| self.answers(fact, segment))),
        };
        let clauses = self.segments.chunk_by(|one, next| one.clause == next.clause);
        let mut ranked: Vec<_> = clauses.map(|own| (own.iter().map(fit).max().unwrap_or(0), own)).collect();
        ranked.sort_by_key(|(fit, _)| *fit);
        let (best, own) = ranked.pop()?;
        let is_clear = best > ranked.last().map_or(0, |(next, _)| *next);
        is_clear.then(|| own[0].tokens.start..own[own.len() - 1].tokens.end)
    }

    /// The fact's [home](Self::home), or else the whole sentence.
    pub fn clause(&self, fact: &Fact) -> Range<usize> {
        self.home(fact).unwrap_or(0..self.tokens.len())
    }

    /// Where the fact's clause gives what it expects.
    pub fn stated(&self, fact: &Fact) -> Option<Range<usize>> {
        let (clause, expected) = (self.clause(fact), fact.expected());
        let quoted =
            expected.iter().rev().flat_map(|words| self.places(words)).find(|place| clause.contains(&place.start));
        let is_count = |at: &usize| self.tokens[*at].is_in("cardinal") && self.gives_number(*at, fact);
        quoted.or_else(|| clause.clone().find(is_count).map(|at| at..at + 1))
    }

    pub fn segment_at(&self, at: usize) -> Option<&Segment> {
        self.segments.iter().find(|segment| segment.tokens.contains(&at))
    }
}
