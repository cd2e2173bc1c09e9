//! Cuts a sentence at its commas and conjunctions, and tells the pieces that claim something from those that act.

use std::ops::Range;

use sayso_core::scenario::{Role, Span};
use sayso_core::script::{CitedStep, Reading};
use sayso_core::step::Step;

use super::WORDS;
use crate::lexicon::{after, inflected, skip, within};
use crate::proposal::is_plain_aside;
use crate::token::{Inflection, Shape, Token, span_of};
use crate::validate::coverage::covers;

const VERBS: [(&str, ()); 22] = [
    ("says be", ()),
    ("says have", ()),
    ("says show", ()),
    ("says list", ()),
    ("says read", ()),
    ("says say", ()),
    ("says see", ()),
    ("says appear", ()),
    ("says open", ()),
    ("says exist", ()),
    ("says vanish", ()),
    ("says close", ()),
    ("says equal", ()),
    ("says add", ()),
    ("says cost", ()),
    ("says rise", ()),
    ("says fall", ()),
    ("says change", ()),
    ("says come", ()),
    ("says arrive", ()),
    ("says give-way", ()),
    ("says fail", ()),
];

/// A stretch of a sentence that claims something of the app.
pub struct Segment {
    pub tokens: Range<usize>,
    /// Segments without a verb of their own share the number of their clause.
    pub clause: usize,
    pub has_verb: bool,
    /// It is in brackets or gives a reason, so it needs no check of its own.
    pub is_aside: bool,
}

/// Whether the token is the verb of a statement. A verb that may be a noun counts only as "shows" and "lists" do.
pub fn is_verb(tokens: &[Token], at: usize) -> bool {
    let (token, rest) = (&tokens[at], &tokens[at..]);
    let is_after = |class| at > 0 && tokens[at - 1].is_in(class);
    let is_noun =
        token.named || ["article the", "article a", "article its", "article my", "cardinal"].into_iter().any(is_after);
    let is_sure =
        after("claim-copula", rest).is_some() || token.is_in("modal") || token.is_in("says be") || token.is("have");
    let is_finite =
        token.inflection == Inflection::S || token.inflection == Inflection::Plain && !token.is_in("property");
    !is_noun && (is_sure || is_finite && inflected(&VERBS, rest).is_some())
}

/// The tokens between the signs and joints, each stretch with whether it opens a grammatical sentence.
fn cut(tokens: &[Token]) -> Vec<(Range<usize>, bool)> {
    let (mut pieces, mut start, mut opens) = (Vec::new(), 0, true);
    for at in 0..=tokens.len() {
        let is_sign =
            tokens.get(at).is_none_or(|token| token.shape == Shape::Sign && ",;.:?!()–—".contains(&token.text));
        if (is_sign || WORDS.length("joint", &tokens[at..]).is_some()) && start < at {
            pieces.push((start..at, std::mem::take(&mut opens)));
            start = at;
        }
        if is_sign {
            opens |= tokens.get(at).is_some_and(|token| ";.?!".contains(&token.text));
            start = at + 1;
        }
    }
    pieces
}

/// The piece without the words that only join it to what went before.
pub fn opening(mut tokens: &[Token]) -> &[Token] {
    while let Some(rest) = after("sequence", tokens).or_else(|| after("adverb", tokens)) {
        tokens = rest;
    }
    tokens
}

fn is_command(tokens: &[Token]) -> bool {
    let rest = skip("actor", tokens);
    let is_order = rest.first().is_some_and(|first| {
        first.is_in("claim-command")
            || first.plain.includes("claim-command")
            || ["note", "look", "put", "find", "follow", "try"].contains(&first.root())
    });
    let verifies = after("verify-that", rest).is_some()
        || after("ensure", rest).is_some()
        || rest.first().is_some_and(|first| first.is("verify"));
    is_order && !verifies || rest.len() < tokens.len() && WORDS.length("given", rest).is_some()
}

/// The segments that claim something. In a sentence that also acts, they are told by their verbs and by citations.
pub fn claiming(reading: &Reading, tokens: &[Token]) -> Vec<Segment> {
    let (text, is_expectation) = (&reading.sentence.text, reading.sentence.role == Role::Expectation);
    let acts = reading.steps.iter().any(|cited| cited.step.is_deed());
    let is_cited = |words: Span, by: fn(&Step) -> bool| {
        let is_own = |cited: &&CitedStep| by(&cited.step) && cited.words != Span::all_of(text);
        reading.steps.iter().filter(is_own).any(|cited| covers(cited.words, words))
    };
    let (mut segments, mut is_claim, mut clause, mut clause_has_verb) = (Vec::new(), false, 0, false);
    for (range, opens) in cut(tokens) {
        let piece = opening(&tokens[range.clone()]);
        if piece.is_empty() {
            continue;
        }
        let words = span_of(piece);
        let has_verb = range.clone().any(|at| is_verb(tokens, at));
        let demands = ["must", "should", "shall"].iter().any(|word| piece.iter().any(|token| token.is(word)));
        let is_circumstance =
            WORDS.length("circumstance", piece).is_some() && !piece[0].named && !within("same-as", piece);
        let is_circumstance = is_circumstance && WORDS.length("same", piece).is_none() && !demands;
        is_claim = match () {
            () if !acts => true,
            () if is_cited(words, Step::is_deed) && !demands => false,
            () if is_cited(words, Step::is_check) => true,
            () if is_circumstance || is_command(piece) && !demands => false,
            () if range.start == 0 => is_expectation || demands,
            () if piece[0].is("whose") => is_claim,
            () => has_verb || is_claim && !opens,
        };
        if opens || has_verb && clause_has_verb {
            (clause, clause_has_verb) = (clause + 1, false);
        }
        clause_has_verb |= has_verb;
        let is_noted = is_cited(words, |step| matches!(step, Step::Note(_)));
        let is_aside = is_circumstance
            || is_plain_aside(text, words)
            || is_noted && !is_expectation && !demands && !(has_verb && !acts)
            || !acts && is_command(piece) && !is_expectation && !has_verb;
        if is_claim
            && !reading.steps.iter().any(|cited| matches!(cited.step, Step::Judge { .. }) && covers(cited.words, words))
        {
            segments.push(Segment { tokens: range.end - piece.len()..range.end, clause, has_verb, is_aside });
        }
    }
    segments
}
