//! Finds the words of a sentence that claim something of the app. A model may not treat them as an action or an aside.

use sayso_core::scenario::{Role, Scenario, Sentence, Span};
use sayso_core::script::{CitedStep, Open};
use sayso_core::step::{Action, Step};

use super::refuse;
use crate::aside::is_aside;
use crate::lexicon::{after, before, within};
use crate::literal::literals;
use crate::token::{Shape, Token, tokenize};
use crate::validate::coverage::{self, covers};

/// Whether the token has a capital that it does not owe to starting a sentence.
pub(crate) fn is_name(tokens: &[Token], at: usize) -> bool {
    let is_inside =
        at.checked_sub(1).is_some_and(|before| ![".", ":", "!", "?"].iter().any(|sign| tokens[before].is(sign)));
    let token = &tokens[at];
    is_inside && token.shape == Shape::Word && token.text.starts_with(char::is_uppercase) && token.text != "I"
}

/// Whether the sentence only leads up to the test, with a background, a rule in general terms, or data.
fn is_lead_in(scenario: &Scenario, at: usize) -> bool {
    let sentence = &scenario.sentences[at];
    let is_opening =
        at == 0 && sentence.role == Role::Step && after("claim-command", &tokenize(&sentence.text)).is_none();
    (sentence.role == Role::Context || is_opening) && at + 1 < scenario.sentences.len()
}

/// Whether the words name no value, thing or comparison that a check could take up.
fn is_general(text: &str, words: Span) -> bool {
    let tokens = tokenize(text);
    let is_specific = |at: usize| is_name(&tokens, at) || after("claim-relation", &tokens[at..]).is_some();
    data_in(text, words).is_empty() && !(0..tokens.len()).any(|at| covers(words, tokens[at].span) && is_specific(at))
}

fn claims(sentence: &Sentence, is_lead_in: bool) -> Vec<Span> {
    let tokens = tokenize(&sentence.text);
    let is_subordinate = |at: usize| {
        let ends_clause = |token: &Token| token.shape == Shape::Sign && ".;:,".contains(&token.text);
        let start = tokens[..at].iter().rposition(ends_clause).unwrap_or(0);
        within("claim-subordinator", &tokens[start..at])
    };
    // "No login is needed" claims nothing, wherever it stands.
    let remarks = tokens.split(|token| token.is(".") || token.is(";") || token.is(",")).filter_map(|clause| {
        Some(Span { start: clause.first()?.span.start, end: clause.last()?.span.end })
            .filter(|words| is_aside(words.slice(&sentence.text)))
    });
    let remarks: Vec<Span> = remarks.collect();
    let is_claim = |at: &usize| {
        if remarks.iter().any(|remark| covers(*remark, tokens[*at].span)) {
            return false;
        }
        let is_copula = after("claim-copula", &tokens[*at..]).is_some();
        let is_bare_statement = is_copula && !is_lead_in && !is_subordinate(*at);
        !is_name(&tokens, *at) && (is_bare_statement || after("claim-verb", &tokens[*at..]).is_some())
    };
    (0..tokens.len()).filter(is_claim).map(|at| tokens[at].span).collect()
}

/// Whether the words say what the app does.
pub fn makes_claim(sentence: &Sentence, words: Span) -> bool {
    claims(sentence, sentence.role == Role::Context).into_iter().any(|claim| covers(words, claim))
}

/// Whether the words are an aside by their very form: in brackets, a purpose, a heading or a remark.
pub(crate) fn is_plain_aside(text: &str, words: Span) -> bool {
    let (before, own) = (text.get(..words.start).unwrap_or_default(), words.slice(text).trim());
    let is_bracketed = before.matches('(').count() > before.matches(')').count()
        && !own.trim_end_matches(')').contains(')')
        || own.starts_with('(') && own.trim_end_matches('.').find(')') == Some(own.trim_end_matches('.').len() - 1);
    let tokens = tokenize(own);
    let is_one_clause = tokens.iter().rev().skip(1).all(|token| !token.is(".") && !token.is(";"));
    let is_purpose = after("claim-purpose", &tokens).is_some_and(|rest| !rest.is_empty()) && is_one_clause;
    let demands = ["must", "should", "shall"].iter().any(|word| tokens.iter().any(|token| token.is(word)));
    (is_bracketed || is_purpose) && !demands || is_aside(own)
}

/// Refuses the first claim of a sentence that none of the `checked` words cover. A plain aside needs no check, and
/// neither does a general rule in a lead-in, which the later sentences spell out.
pub fn unchecked_claim(scenario: &Scenario, at: usize, checked: &[Span], asides: &[Span]) -> Result<(), Open> {
    let (sentence, is_lead_in) = (&scenario.sentences[at], is_lead_in(scenario, at));
    let text = &sentence.text;
    let plain = asides.iter().filter(|words| is_plain_aside(text, **words) || is_lead_in && is_general(text, **words));
    let excused: Vec<&Span> = checked.iter().chain(plain).collect();
    match claims(sentence, is_lead_in).into_iter().find(|claim| !excused.iter().any(|words| covers(**words, *claim))) {
        Some(claim) => {
            let rest = sentence.text.get(claim.start..).unwrap_or_default();
            let start: Vec<&str> = rest.split(". ").next().unwrap_or(rest).split_whitespace().take(5).collect();
            let reason = format!("`{}` states something of the app, but no check cites it", start.join(" "));
            refuse(claim, reason, "include these words in those that an expectation or an assumption cites")
        }
        None => Ok(()),
    }
}

/// Neither a whole expected result nor a command is an aside, unless its form says so.
pub fn check_aside(sentence: &Sentence, words: Span) -> Result<(), Open> {
    let rest = [sentence.text.get(..words.start), sentence.text.get(words.end..)];
    let is_whole = !rest.iter().flatten().any(|text| text.contains(char::is_alphanumeric));
    let tokens = tokenize(&sentence.text);
    let is_command = |at: &usize| {
        let opens_clause =
            *at == 0 || before("claim-opener", &tokens[..*at]).is_some() || tokens[at - 1].shape == Shape::Sign;
        // In "search is slow" it is a noun.
        let has_object = |rest: &[Token]| {
            ["claim-copula", "claim-verb", "claim-opener"].iter().all(|class| after(class, rest).is_none())
                || rest.first().is_some_and(|next| next.is("and"))
        };
        opens_clause
            && covers(words, tokens[*at].span)
            && after("claim-command", &tokens[*at..]).is_some_and(has_object)
    };
    if is_plain_aside(&sentence.text, words) {
        Ok(())
    } else if sentence.role == Role::Expectation && is_whole {
        set_aside_expectation(words)
    } else if let Some(at) = (0..tokens.len()).find(is_command).filter(|_| sentence.role != Role::Context) {
        let reason =
            format!("`{}` tells the tester to do something, which only a person may set aside", tokens[at].text);
        refuse(words, reason, "carry it out")
    } else {
        Ok(())
    }
}

fn set_aside_expectation(words: Span) -> Result<(), Open> {
    refuse(words, "this is an expected result, which only a person may set aside", "write a check for it")
}

/// An expected result needs a check, however many notes share out its words.
pub(super) fn check_expectation(sentence: &Sentence, steps: &[CitedStep]) -> Result<(), Open> {
    let whole = Span::all_of(&sentence.text);
    let is_unchecked = !steps.iter().any(|cited| cited.step.is_check()) && !is_plain_aside(&sentence.text, whole);
    if sentence.role == Role::Expectation && is_unchecked { set_aside_expectation(whole) } else { Ok(()) }
}

/// The quotations, numbers and passwords among the words, unless these are a plain aside. Some step must use them.
pub fn data_in(text: &str, words: Span) -> Vec<&str> {
    let data = coverage::unused(text, &[]).into_iter().filter(|datum| covers(words, *datum));
    let is_needed = |datum: &&str| !is_plain_aside(text, words) || datum.starts_with("[password");
    data.map(|datum| datum.slice(text)).filter(is_needed).collect()
}

/// A claim about what survives a reload is not tested without one.
pub(super) fn check_reload(sentence: &Sentence, steps: &[CitedStep]) -> Result<(), Open> {
    let tokens = tokenize(&sentence.text);
    let is_aside = |span: Span| {
        steps.iter().any(|cited| {
            matches!(cited.step, Step::Note(_))
                && covers(cited.words, span)
                && is_plain_aside(&sentence.text, cited.words)
        })
    };
    let is_reload = |at: &usize| {
        after("claim-reload", &tokens[*at..]).is_some() && !is_name(&tokens, *at) && !is_aside(tokens[*at].span)
    };
    let reloads = |cited: &CitedStep| {
        matches!(cited.step, Step::Act(Action::Reload))
            || literals(&cited.step).iter().any(|text| within("claim-reload", &tokenize(text)))
    };
    match (0..tokens.len()).find(is_reload) {
        Some(at) if !steps.iter().filter(|cited| matches!(cited.step, Step::Act(_))).any(reloads) => {
            refuse(tokens[at].span, "the sentence asks for a reload, but no step reloads", "add `reload`")
        }
        _ => Ok(()),
    }
}

/// Whether the words say where an action leads.
pub fn is_about_arrival(words: &str) -> bool {
    within("claim-arrival", &tokenize(words))
}
