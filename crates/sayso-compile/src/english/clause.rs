//! Cuts a grammatical sentence into clauses at "and", "then", "but" and commas, and reads each as an action or a check.
//!
//! A separator may also stand inside a clause ("as ann, password x"), so the longest clause that lets the rest be read
//! is taken.

use std::collections::HashSet;
use std::time::Duration;

use sayso_core::scenario::Role;
use sayso_core::script::{Author, CitedStep};
use sayso_core::step::{Action, Check, Comparison, Kind, Set, Step};

use super::verb::{self, Mood, Verb};
use super::{Setting, account, action, check, name, noun, sight};
use crate::lexicon::{after, before, skip};
use crate::token::{Shape, Token, span_of};

/// What one clause hands on to the next.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
struct Thread {
    /// The next clause may leave this verb out.
    verb: Option<Verb>,
    /// The next verb may be inflected without a subject of its own.
    mood: Mood,
}

pub struct Clauses<'a> {
    tokens: &'a [Token],
    setting: Setting<'a>,
    dead_ends: HashSet<(usize, Thread)>,
    /// The start of the furthest clause that was tried.
    furthest: usize,
}

fn is_separator(token: &Token) -> bool {
    token.is(",") || token.is_in("separator")
}

fn cite(steps: Vec<Step>, tokens: &[Token]) -> Vec<CitedStep> {
    steps.into_iter().map(|step| CitedStep { step, words: span_of(tokens), author: Author::Grammar }).collect()
}

/// An expected result that is only a quotation.
pub fn lone_quotation(tokens: &[Token]) -> Option<Vec<CitedStep>> {
    let (first, rest) = tokens.split_first()?;
    let name = name::phrase(&tokens[..1]).filter(|_| first.shape == Shape::Quoted && rest.iter().all(|t| t.is(".")))?;
    Some(cite(vec![Step::Expect { check: Check::Visible(Set::named(Kind::Text, name.text)), within: None }], tokens))
}

impl<'a> Clauses<'a> {
    /// The steps of one grammatical sentence, or else the first words that cannot be read.
    pub fn read(tokens: &'a [Token], setting: Setting<'a>) -> Result<Vec<CitedStep>, &'a [Token]> {
        let mut clauses = Self { tokens, setting, dead_ends: HashSet::new(), furthest: 0 };
        clauses.from(0, Thread::default()).or_else(|| clauses.fronted()).ok_or_else(|| {
            let rest = &tokens[clauses.furthest..];
            let end = rest.iter().skip(1).position(is_separator).map_or(rest.len(), |at| at + 1);
            if rest.is_empty() { tokens } else { &rest[..end] }
        })
    }

    fn from(&mut self, at: usize, thread: Thread) -> Option<Vec<CitedStep>> {
        let tokens = self.tokens;
        let start = at + tokens[at..].iter().take_while(|token| is_separator(token)).count();
        self.furthest = self.furthest.max(start);
        if !self.dead_ends.insert((at, thread)) {
            return None;
        }
        let is_end = |end: &usize| tokens.get(*end).is_none_or(is_separator) && !is_separator(&tokens[end - 1]);
        for end in (start + 1..=tokens.len()).rev().filter(is_end) {
            let words = &tokens[start..end];
            let sequel = tokens[at..start].iter().any(|token| token.is("then"));
            let Some((steps, thread)) = self.clause(words, thread, sequel) else { continue };
            // Only ", and" shows where reported words end.
            let closed = matches!(&tokens[end..], [comma, and, ..] if comma.is(",") && and.is("and"));
            if end == tokens.len() {
                return Some(cite(steps, words));
            } else if (closed || !steps.iter().any(reports))
                && let Some(rest) = self.from(end, thread)
            {
                return Some([cite(steps, words), rest].concat());
            }
        }
        None
    }

    /// "In the sidebar, click Orders". With more clauses it would be unclear how far the scope reaches.
    fn fronted(&self) -> Option<Vec<CitedStep>> {
        let comma = self.tokens.iter().position(|token| token.is(","))?;
        let (scope, rest) = (&self.tokens[..comma], &self.tokens[comma + 1..]);
        noun::scope(scope)?;
        let (steps, _) = self.clause(&[rest, scope].concat(), Thread::default(), false)?;
        (!steps.iter().any(reports)).then(|| cite(steps, self.tokens))
    }

    fn clause(&self, tokens: &[Token], thread: Thread, sequel: bool) -> Option<(Vec<Step>, Thread)> {
        let words = without_sequence(tokens);
        let words = before("repetition", words).filter(|rest| !is_part_of_name(words, rest)).unwrap_or(words);
        if let Some(steps) = expectation(words) {
            return Some((steps, Thread { verb: None, ..thread }));
        }
        if self.setting.sentence.role == Role::Expectation {
            return None;
        }
        let words = match words {
            [when, rest @ ..] if when.is("when") => rest,
            _ => words,
        };
        let (mood, predicate) = verb::subject(words).unwrap_or((thread.mood, words));
        if let Some(action) = self.given(predicate).filter(|_| predicate.len() < words.len()) {
            return Some((vec![Step::Act(action)], Thread::default()));
        }
        let starts_sentence = predicate.first().is_some_and(|first| first.span == self.tokens[0].span);
        let (verb, object) = match verb::verb(predicate, mood).filter(|_| starts_sentence || is_lower(&predicate[0])) {
            Some(found) => found,
            None => (thread.verb.filter(|verb| verb.may_be_left_out(words, sequel))?, words),
        };
        let steps = match verb {
            Verb::Wait => wait(object)?,
            _ => vec![Step::Act(action::action(verb, object, thread.verb, self.setting)?)],
        };
        Some((steps, Thread { verb: Some(verb), mood }))
    }

    /// "I am on /orders" sets the scene only as the first step. Later it could as well be a check.
    fn given(&self, predicate: &[Token]) -> Option<Action> {
        let earlier = self.setting.earlier;
        let first_clause = self.furthest == 0 && self.tokens[0].span.start == 0;
        let opening = first_clause && earlier.iter().all(|sentence| sentence.role == Role::Context);
        if let Some(rest) = after("being-signed-in", predicate) {
            let has_password = rest.iter().any(|token| matches!(token.shape, Shape::Password(_)));
            return account::sign_in(rest, earlier).filter(|_| opening || has_password);
        }
        action::address(after("being-at", predicate)?).filter(|_| opening)
    }
}

fn is_lower(token: &Token) -> bool {
    !token.text.starts_with(char::is_uppercase)
}

/// Whether the last words belong to a name, as in "Click Try again" and "Click Play Again".
fn is_part_of_name(words: &[Token], rest: &[Token]) -> bool {
    !is_lower(&words[rest.len()]) || before("name-start", words).is_some()
}

fn without_sequence(mut tokens: &[Token]) -> &[Token] {
    // "First" and "Next" also start names, so they count only before a comma or an action.
    let acts = |rest: &[Token]| {
        verb::verb(rest, Mood::Plain).is_some() && !rest.iter().any(|word| word.is_in("copula") || word.is_in("modal"))
    };
    while let Some(rest) = after("sequence", tokens) {
        tokens = match rest {
            [comma, rest @ ..] if comma.is(",") => rest,
            _ if !tokens[0].is("first") && !tokens[0].is("next") || acts(rest) => rest,
            _ => break,
        };
    }
    tokens
}

/// Whether the step holds a paraphrase, which has no end of its own.
fn reports(step: &Step) -> bool {
    matches!(step, Step::Expect { check: Check::Compare(_, Comparison::Says, _), .. })
}

fn expectation(tokens: &[Token]) -> Option<Vec<Step>> {
    let (tokens, within) = deadline(tokens);
    let ensured = after("ensure", tokens);
    let statement = ensured.or(after("verify-that", tokens)).unwrap_or(skip("verify", tokens));
    let checks = check::statement(statement)?;
    let is_state = |check: &Check| matches!(check, Check::Is(..) | Check::Not(_));
    if ensured.is_some() && checks.iter().any(is_state) {
        return None;
    }
    Some(checks.into_iter().map(|check| Step::Expect { check, within }).collect())
}

/// "until CHECK", "for THING to appear"
fn wait(tokens: &[Token]) -> Option<Vec<Step>> {
    let (tokens, within) = deadline(tokens);
    let checks = check::statement(tokens).or_else(|| {
        let to = tokens.iter().rposition(|token| token.is("to"))?;
        check::predicate(&tokens[..to], &tokens[to + 1..])
    })?;
    Some(checks.into_iter().map(|check| Step::Wait { check, within }).collect())
}

/// Takes "within 30 seconds" off the end.
fn deadline(tokens: &[Token]) -> (&[Token], Option<Duration>) {
    if let [rest @ .., within, count, unit] = tokens
        && within.is("within")
        && let Some(count) = sight::number(count)
        && let Some(unit) =
            [("second", 1), ("minute", 60)].iter().find(|(name, _)| unit.lower.trim_end_matches('s') == *name)
        && let seconds @ 1..=3600 = u64::from(count) * unit.1
    {
        return (rest, Some(Duration::from_secs(seconds)));
    }
    (tokens, None)
}
