//! Cuts a sentence at its commas and conjunctions, and tells the pieces that claim something from those that act.

use std::ops::Range;

use sayso_core::scenario::{Role, Span};
use sayso_core::script::{CitedStep, Reading};
use sayso_core::step::Step;

use super::WORDS;
use crate::aside::is_aside;
use crate::lexicon::{after, inflect, inflected, skip};
use crate::proposal::is_name;
use crate::token::{Inflection, Shape, Token, span_of, tokenize};
use crate::validate::coverage::covers;

#[rustfmt::skip]
const VERBS: [(&str, ()); 21] = [
    ("says have", ()), ("says show", ()), ("says list", ()), ("says read", ()), ("says say", ()), ("says see", ()),
    ("says appear", ()), ("says open", ()), ("says exist", ()), ("says vanish", ()), ("says close", ()),
    ("says equal", ()), ("says add", ()), ("says cost", ()), ("says rise", ()), ("says fall", ()), ("says change", ()),
    ("says come", ()), ("says arrive", ()), ("says give-way", ()), ("says fail", ()),
];

/// A stretch of a sentence that claims something of the app.
pub struct Segment {
    pub tokens: Range<usize>,
    /// Segments without a subject and a verb of their own share the number of their clause.
    pub clause: usize,
    pub has_verb: bool,
    /// It gives a reason or a circumstance, so it needs no check of its own.
    pub is_aside: bool,
}

/// The tokens of a sentence, without its remarks in brackets.
pub fn words(text: &str) -> Vec<Token> {
    let mut tokens = tokenize(text);
    for at in 0..tokens.len() {
        tokens[at].named = is_name(&tokens, at);
        if tokens[at].shape == Shape::Word {
            inflect(&mut tokens[at]);
        }
    }
    while let Some(start) = tokens.iter().position(|token| token.is("(")) {
        let length = tokens[start..].iter().position(|token| token.is(")")).unwrap_or(0);
        tokens.drain(start..=start + length);
    }
    tokens
}

/// Whether the token is the verb of a statement, and not a noun of the same spelling.
pub fn is_verb(tokens: &[Token], at: usize) -> bool {
    let (token, rest) = (&tokens[at], &tokens[at..]);
    let is_after = |class| at > 0 && tokens[at - 1].is_in(class);
    let is_noun =
        token.named || ["article the", "article a", "article its", "article my", "cardinal"].into_iter().any(is_after);
    let is_sure = after("claim-copula", rest).is_some() || token.is_in("modal") || token.is_in("says be");
    let is_finite =
        token.inflection == Inflection::S || token.inflection == Inflection::Plain && !token.is_in("property");
    // "Goes" alone is as often about where an entry belongs.
    let says = inflected(&VERBS, rest).is_some_and(|((), left)| token.root() != "go" || left.len() + 1 < rest.len());
    !is_noun && (is_sure || is_finite && says)
}

/// The tokens between the signs and joints, each stretch with whether it opens a grammatical sentence.
fn cut(tokens: &[Token]) -> Vec<(Range<usize>, bool)> {
    let (mut pieces, mut start, mut opens) = (Vec::new(), 0, true);
    for at in 0..=tokens.len() {
        let is_one_of = |signs: &str| tokens[at].shape == Shape::Sign && signs.contains(&tokens[at].text);
        let is_end = at == tokens.len() || is_one_of(";.?!");
        let is_sign = is_end || is_one_of(",–—");
        if (is_sign || WORDS.length("joint", &tokens[at..]).is_some()) && start < at {
            pieces.push((start..at, std::mem::take(&mut opens)));
            start = at;
        }
        if is_sign {
            (start, opens) = (at + 1, opens || is_end);
        }
    }
    pieces
}

/// The piece without the words that only join it to what went before.
fn opening(mut tokens: &[Token]) -> &[Token] {
    let is_telling =
        |rest: &[Token]| ["universal", "exclusive"].iter().any(|class| WORDS.length(class, rest).is_some());
    while let Some(rest) = after("sequence", tokens).or(after("adverb", tokens)).filter(|_| !is_telling(tokens)) {
        tokens = rest;
    }
    tokens
}

/// Whether the piece tells the tester to do something, or says what they have done.
fn is_command(piece: &[Token]) -> bool {
    let rest = skip("actor", piece);
    let orders = |first: &Token| {
        first.is_in("claim-command") || first.plain.includes("claim-command") || WORDS.has("command", first.root())
    };
    // "Confirm" alone answers a question.
    let verifies = ["verify-that", "ensure"].iter().any(|class| after(class, rest).is_some())
        || after("verify", rest).is_some() && (1..rest.len()).any(|at| is_verb(rest, at));
    rest.first().is_some_and(orders) && !verifies || rest.len() < piece.len() && WORDS.length("given", rest).is_some()
}

/// The segments that claim something. In a sentence that also acts, they are told by their verbs and by citations.
pub fn claiming(reading: &Reading, tokens: &[Token]) -> Vec<Segment> {
    let (text, is_expectation) = (&reading.sentence.text, reading.sentence.role == Role::Expectation);
    let acts = reading.steps.iter().any(|cited| cited.step.is_deed());
    let is_cited = |words: Span, by: fn(&Step) -> bool| {
        let is_own = |cited: &&CitedStep| by(&cited.step) && cited.words != Span::all_of(text);
        reading.steps.iter().filter(is_own).any(|cited| covers(cited.words, words))
    };
    let is_judged = |words| {
        reading.steps.iter().any(|cited| matches!(cited.step, Step::Judge { .. }) && covers(cited.words, words))
    };
    let (mut segments, mut is_claim, mut clause, mut clause_has_verb) = (Vec::new(), false, 0, false);
    for (range, opens) in cut(tokens) {
        let piece = opening(&tokens[range.clone()]);
        let Some(first) = piece.first() else { continue };
        let (words, own) = (span_of(piece), range.end - piece.len()..range.end);
        let has_verb = own.clone().any(|at| is_verb(tokens, at));
        let demands = piece.iter().any(|token| WORDS.has("demand", &token.lower));
        let is_circumstance =
            WORDS.length("circumstance", piece) > WORDS.length("same", piece) && !first.named && !demands;
        // The verb of "wait until it is gone" states nothing.
        let mut main = own.clone().take_while(|at| !tokens[*at].is_in("claim-subordinator") || tokens[*at].is("that"));
        let states = main.any(|at| is_verb(tokens, at)) || demands;
        is_claim = match () {
            () if !acts => true,
            () if is_cited(words, Step::is_deed) && !demands => false,
            () if is_cited(words, Step::is_check) => true,
            () if is_circumstance || is_command(piece) && !demands => false,
            () if range.start == 0 => is_expectation || demands,
            () => states || is_claim && !opens,
        };
        let has_subject = !is_verb(tokens, own.start) && !first.is("with");
        if opens || has_verb && has_subject && clause_has_verb {
            (clause, clause_has_verb) = (clause + 1, false);
        }
        clause_has_verb |= has_verb;
        let is_remark = is_cited(words, |step| matches!(step, Step::Note(_))) && !demands && (acts || !has_verb);
        let is_aside = is_circumstance || is_aside(words.slice(text)) || !is_expectation && is_remark;
        if is_claim && !is_judged(words) {
            segments.push(Segment { tokens: own, clause, has_verb, is_aside });
        }
    }
    segments
}
