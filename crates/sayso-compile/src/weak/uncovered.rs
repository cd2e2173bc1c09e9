//! Finds words of an expectation that no check covers: a clause, a value, a name, a count or a message's wording.

use std::ops::Range;

use sayso_core::audit::WeaknessKind;
use sayso_core::scenario::{Role, Span};
use sayso_core::script::{Author, CitedStep, Script};
use sayso_core::step::{Part, Set, Step};
use sayso_core::words::number_word;

use super::claim::Claim;
use super::fact::{Fact, phrase};
use super::segments::{Segment, is_verb};
use super::{Finding, WORDS, overlap};
use crate::literal::literals;
use crate::parts::number;
use crate::proposal::{is_plain_aside, makes_claim};
use crate::token::{Shape, Token};
use crate::validate::coverage;

const ADD_CHECK: &str = "add an `expect` step for them, or take them out of the spec";

/// An expectation that is open, or that a plan sets aside as a whole.
pub fn whole_sentence(script: &Script, at: usize, is_planned: bool) -> Vec<Finding> {
    let reading = &script.readings[at];
    let (sentence, whole) = (&reading.sentence, Span::all_of(&reading.sentence.text));
    // The first sentence of a requirement often states the rule that the others spell out.
    let is_step = sentence.role == Role::Step && (at > 0 || script.readings.len() == 1);
    let expects = sentence.role == Role::Expectation || is_step && makes_claim(sentence, whole);
    let is_set_aside = |cited: &CitedStep| {
        !cited.step.is_deed()
            && !cited.step.is_check()
            && !matches!(cited.step, Step::Require(_))
            && cited.author != Author::Grammar
    };
    let is_all_aside =
        reading.steps.iter().all(is_set_aside) && reading.steps.iter().any(|cited| matches!(cited.step, Step::Note(_)));
    let finding =
        |words, message, help| Finding { kind: WeaknessKind::UncoveredWords, words, step: None, message, help };
    match &reading.open {
        Some(open) if expects || is_planned => {
            vec![finding(
                open.words,
                format!("the sentence is open, so nothing checks it: {}", open.reason),
                open.help.clone(),
            )]
        }
        None if expects && is_all_aside && !is_plain_aside(&sentence.text, whole) => {
            vec![finding(whole, "these words are set aside as a note, so nothing checks them".into(), ADD_CHECK.into())]
        }
        _ => Vec::new(),
    }
}

pub fn find(claim: &Claim) -> Vec<Finding> {
    let clauses = unanswered(claim).into_iter().map(|segment| {
        claim.uncovered(
            segment.tokens.clone(),
            format!("no check covers `{}`", claim.text(segment.tokens.clone())),
            ADD_CHECK,
        )
    });
    let values = data(claim).into_iter().chain(names(claim)).chain(entered_values(claim)).map(|words| {
        let help = "check what the sentence says of it, in the place that it names";
        claim.uncovered(words.clone(), format!("no check uses `{}`", claim.text(words)), help)
    });
    let counts = claim.claimed().filter(|at| is_unchecked_count(claim, *at));
    let counts =
        counts.map(|at| claim.loose(at..at + 1, None, "no check uses that number", "compare with it, using `=`"));
    let wording = unchecked_wording(claim).map(|words| {
        let message = format!("no check has most of the wording `{}`", claim.text(words.clone()));
        claim.uncovered(words, message, "expect all of it, with `says`")
    });
    clauses.chain(values).chain(counts).chain(wording).collect()
}

/// The segments that no fact answers for. A fact that no other segment needs may answer in other words, as a typed
/// value does for "my summary", so each such fact excuses one.
fn unanswered<'a>(claim: &'a Claim) -> Vec<&'a Segment> {
    let answers = |segment| (0..claim.facts.len()).filter(|fact| claim.answers(&claim.facts[*fact], segment)).collect();
    let mut linked: Vec<(&Segment, Vec<usize>)> =
        claim.segments.iter().map(|segment| (segment, answers(segment))).collect();
    linked.sort_by_key(|(_, facts)| facts.len());
    let is_linked = |fact: &usize| linked.iter().any(|(_, facts)| facts.contains(fact));
    let mut needed: Vec<usize> =
        (0..claim.facts.len()).filter(|fact| is_linked(fact) && claim.is_quoted(&claim.facts[*fact])).collect();
    for (_, facts) in &linked {
        if !facts.iter().any(|fact| needed.contains(fact)) {
            needed.extend(facts.first().copied());
        }
    }
    // A check that has a denial's own words and only affirms them says the opposite.
    let fits = |segment: &Segment, fact: &Fact| match claim.has_cue("vanishing", &segment.tokens) {
        true => fact.is_exhaustive(),
        false => !claim.denies(segment) || fact.can_deny() || !claim.is_quoted(fact),
    };
    let mut is_excused = |segment: &Segment| {
        let spare = (0..claim.facts.len()).find(|fact| !needed.contains(fact) && fits(segment, &claim.facts[*fact]));
        needed.extend(spare);
        spare.is_some()
    };
    linked.retain(|(segment, facts)| facts.is_empty() && has_substance(claim, segment));
    let has_denial = claim.facts.iter().any(Fact::only_denies);
    linked.sort_by_key(|(segment, _)| claim.denies(segment) != has_denial);
    linked.into_iter().map(|(segment, _)| segment).filter(|segment| !is_excused(segment)).collect()
}

/// Whether the segment is a statement, a denial, a comparison or a value that is pointed at.
fn has_substance(claim: &Claim, segment: &Segment) -> bool {
    let tokens = &claim.tokens[segment.tokens.clone()];
    let is_value = |token: &Token| token.is_form_of("property");
    let is_pointed_at = tokens.iter().any(is_value)
        && (tokens.len() == 1 || tokens.iter().take(3).any(|token| WORDS.has("pointer", &token.lower)));
    let compares = ["same", "difference"].iter().any(|class| claim.has_cue(class, &segment.tokens));
    let has_content = segment.tokens.clone().any(|at| claim.is_content(at));
    !segment.is_aside && has_content && (segment.has_verb || is_pointed_at || compares || claim.denies(segment))
}

/// Whether an action of the same sentence has the token's words.
fn is_acted_on(claim: &Claim, at: usize) -> bool {
    let actions = claim.reading.steps.iter().filter(|cited| cited.step.is_deed());
    let words: Vec<String> = actions.flat_map(|cited| literals(&cited.step)).flat_map(|text| phrase(&text)).collect();
    claim.stems[at].iter().all(|stem| words.contains(stem))
}

/// The quotations and figures that no check uses.
fn data(claim: &Claim) -> Vec<Range<usize>> {
    let steps: Vec<CitedStep> = claim.facts.iter().flat_map(|fact| fact.with_sources.clone()).collect();
    let unused = coverage::unused(&claim.reading.sentence.text, &steps);
    let is_unused = |at: &usize| {
        let token = &claim.tokens[*at];
        !matches!(token.shape, Shape::Password(_))
            && !is_acted_on(claim, *at)
            && unused.iter().any(|datum| overlap(*datum, token.span))
    };
    claim.claimed().filter(is_unused).map(|at| at..at + 1).collect()
}

/// The names that no check uses in full: words with capitals, addresses and the like, and the scenario's own values.
fn names(claim: &Claim) -> Vec<Range<usize>> {
    let tokens = &claim.tokens;
    let spelled = |value: &String| {
        let places = claim.places(&phrase(value));
        places.into_iter().filter(|words| claim.text(words.clone()) == value).collect::<Vec<_>>()
    };
    let labels = claim.known.labels.iter().filter(|label| label.len() > 1).flat_map(|label| claim.places(label));
    let known: Vec<Range<usize>> = claim.known.values.iter().flat_map(spelled).chain(labels).collect();
    let is_name = |at: &usize| {
        let token = &tokens[*at];
        let is_everyday = !token.senses.is_empty() || !token.plain.is_empty();
        let leads_name =
            token.text.starts_with(char::is_uppercase) && tokens.get(at + 1).is_some_and(|next| next.named);
        let is_address = token.text.contains(['@', '_', '/']) && !token.is("and/or");
        let is_sort = !token.named && (token.is_form_of("category") || token.is_in("status-word"));
        let is_known = known.iter().any(|words| words.contains(at)) && !is_sort;
        let is_name = is_known || is_address || token.named || leads_name && !is_everyday;
        token.shape == Shape::Word
            && is_name
            && claim.is_content(*at)
            && !claim.is_amount(*at)
            && claim.noun(*at).is_none()
    };
    let all: Vec<usize> = claim.claimed().filter(is_name).collect();
    let is_scoped = |fact: &Fact| fact.parts().iter().any(|part| matches!(part, Part::Set(Set::Related(..))));
    // The place that a sentence starts with may go by another name in the steps.
    let is_place = |at: usize| at == 1 && tokens[0].is_in("structure") && claim.facts.iter().any(is_scoped);
    let runs = all.chunk_by(|one, next| one + 1 == *next).map(|run| run[0]..run[run.len() - 1] + 1);
    let is_met = |at: usize| claim.is_used(at) || is_acted_on(claim, at);
    runs.filter(|run| !run.clone().all(is_met) && !is_place(run.start)).collect()
}

/// "Her email" and "the new title", where a field of that name was filled in and no check has its label or its text.
fn entered_values(claim: &Claim) -> Vec<Range<usize>> {
    let unchecked = |pointer: usize| {
        let is_pointer =
            WORDS.has("pointer", &claim.tokens[pointer].lower) && !claim.denies(claim.segment_at(pointer)?);
        let noun =
            (pointer + 1..claim.tokens.len().min(pointer + 3)).rfind(|at| claim.tokens[*at].is_in("property"))?;
        let words: Vec<&String> = claim.stems[pointer + 1..=noun].iter().flatten().collect();
        let entries: Vec<_> =
            claim.known.entries.iter().filter(|(label, _)| words.iter().all(|word| label.contains(word))).collect();
        let checks = |fact: &Fact| {
            let has_text = entries.iter().any(|(_, text)| text.iter().all(|word| fact.has_word(word)));
            !fact.only_denies() && (has_text || fact.relates() || words.iter().all(|word| fact.has_word(word)))
        };
        (is_pointer && !entries.is_empty() && !claim.facts.iter().any(checks)).then_some(pointer..noun + 1)
    };
    claim.claimed().filter_map(unchecked).collect()
}

/// "Five results" and "one more" give a number; "the two totals" and "the one before" do not.
fn is_unchecked_count(claim: &Claim, at: usize) -> bool {
    let tokens = &claim.tokens;
    let Some(count) = number_word(&tokens[at].lower).filter(|_| tokens[at].is_in("cardinal") && !tokens[at].named)
    else {
        return false;
    };
    let previous = at.checked_sub(1).map(|before| &tokens[before]);
    let is_after = |class: &str| previous.is_some_and(|token| token.is_in(class));
    let is_change = is_after("claim-change")
        || is_after("set-to")
        || claim.has_cue("difference", &(at + 1..tokens.len().min(at + 4))) && !tokens[at + 1].is("of");
    let is_definite =
        ["claim-definite", "article that", "article every", "article no", "first", "last"].into_iter().any(is_after);
    let is_before_noun = at + 1 < tokens.len()
        && claim.is_content(at + 1)
        && !is_verb(tokens, at + 1)
        && !tokens[at + 1].is_in("structure");
    let is_checked = |fact: &Fact| {
        let is_count = |part: Part| !matches!(part, Part::Set(_)) && number(part) == Some(count.into());
        fact.all_parts().any(is_count) || count == 1 && fact.differs_by_an_item() || count == 0 && fact.only_denies()
    };
    let is_time = tokens.get(at + 1).is_some_and(|unit| unit.is_in("unit"));
    !is_definite
        && !is_time
        && (count != 1 || is_change || is_before_noun)
        && !claim.is_used(at)
        && !claim.facts.iter().any(is_checked)
}

/// What a message is reported to say, if the checks have less than half of its words.
fn unchecked_wording(claim: &Claim) -> Option<Range<usize>> {
    claim.segments.iter().filter(|segment| !segment.is_aside).find_map(|segment| {
        let verb = segment.tokens.clone().find_map(|at| claim.cue("speech", at))?;
        let said: Vec<usize> = (verb.end..segment.tokens.end).filter(|at| claim.is_content(*at)).collect();
        let is_pointed_at = said.iter().any(|at| claim.tokens[*at].is_in("pointing"));
        let used = said.iter().filter(|at| claim.is_used(**at)).count();
        // A warning may be a noun, and the words after it a place.
        let is_reported = !verb.clone().any(|at| claim.noun(at).is_some()) || claim.follows(verb.end, "that");
        (is_reported && !is_pointed_at && said.len() > 1 && used * 2 < said.len()).then(|| said[0]..segment.tokens.end)
    })
}
