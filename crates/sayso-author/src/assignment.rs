//! Which sentences a model works out. The grammar never sees the page, so once a scenario needs a model at all, the
//! model also gets what the grammar could only read loosely.

use sayso_core::driver::Driver;
use sayso_core::outcome::{Authority, Verdict};
use sayso_core::scenario::Role;
use sayso_core::script::{Author, CitedStep, Reading};
use sayso_core::step::{Action, Check, Kind, Name, Part, Set, Step, Value, quote};
use sayso_core::trace::RULE_TAG;
use sayso_oracle::Truth;
use sayso_runner::Site;

use crate::workbench::Workbench;

/// Whether the scenario is a requirement in prose. Its sentences lean on one another and say nothing of the way, so not
/// even an exact reading of one is enough.
fn is_requirement(readings: &[Reading]) -> bool {
    let mut hard = readings.iter().filter(|reading| reading.open.is_some() || reading.is_unreviewed);
    hard.any(|reading| reading.sentence.role == Role::Context || reading.sentence.text.matches(". ").count() > 1)
        || readings.iter().filter(|reading| reading.open.is_some()).count() * 2 > readings.len()
}

/// Whether the grammar wrote all of the steps, and they are more than notes.
pub fn is_grammars(reading: &Reading) -> bool {
    reading.steps.iter().all(|cited| cited.author == Author::Grammar)
        && reading.steps.iter().any(|cited| !matches!(cited.step, Step::Note(_)))
}

/// Whether the steps leave something to be guessed from the page, or take words that are not in quotes for a name.
fn is_loose(reading: &Reading) -> bool {
    let text = &reading.sentence.text;
    let is_quoted =
        |name: &str| text.match_indices(name).any(|(at, _)| text[..at].ends_with(['"', '“', '\'', '‘', '`']));
    reading.steps.iter().flat_map(|cited| cited.step.parts()).any(|part| match part {
        Part::Set(Set::Kind(Kind::Part | Kind::Area, _) | Set::Kind(_, Some(Name::Like(_) | Name::Icon(_)))) => true,
        Part::Set(Set::Kind(_, Some(Name::Exact(name)))) => !is_quoted(name),
        Part::Value(Value::Described(..)) | Part::Action(Action::Do { .. }) | Part::Check(Check::Shows(..)) => true,
        _ => false,
    })
}

/// Whether the scenario tests a drafted rule. Its words are a model's, and the names of its controls only the way.
pub(crate) fn is_drafted<D: Driver>(bench: &Workbench<'_, D>) -> bool {
    bench.draft.scenario().tags.iter().any(|tag| tag.starts_with(RULE_TAG))
}

/// Whether a drafted sentence is read as one of the wordings that its author was given. It means no other by its letter.
fn is_stock(reading: &Reading) -> bool {
    let says = |words: &str| reading.sentence.text.contains(words);
    let is_given = |set: &Set| match set {
        Set::Kind(Kind::Row | Kind::Text, Some(Name::Exact(name))) => says(&quote(name)),
        Set::Kind(Kind::Row | Kind::Text, Some(Name::Noted(_))) => true,
        _ => false,
    };
    let is_stock = |check: &Check| match check {
        Check::Visible(Set::Kind(Kind::Dialog, None)) => says("confirmation dialog is shown"),
        Check::Visible(Set::Kind(Kind::Message, None)) | Check::Absent(Set::Kind(Kind::Error, None)) => {
            says("success message is shown")
        }
        Check::Visible(set) | Check::Absent(set) => is_given(set),
        Check::Shows(set, value, None) => {
            (is_given(set) || *set == Set::any(Kind::Page))
                && (matches!(value, Value::Noted(_)) || matches!(value, Value::Text(text) if says(&quote(text))))
        }
        _ => false,
    };
    let checks = reading.steps.iter().filter_map(|cited| match &cited.step {
        Step::Expect { check, .. } | Step::Require(check) => Some(check),
        _ => None,
    });
    match checks.collect::<Vec<_>>() {
        checks if checks.is_empty() => !is_loose(reading) || reading.sentence.text == "I confirm",
        checks => checks.into_iter().all(is_stock),
    }
}

/// A model's checks in place of a law would test less.
fn asks_for_law(reading: &Reading) -> bool {
    reading.steps.iter().any(|cited| matches!(cited.step, Step::Verify { .. }))
}

/// Whether the grammar's reading gives way to a model's. One that asks for a law or only names a user stays, as a model
/// can write neither, and so does one that only opens an address.
fn gives_way(reading: &Reading, is_prose: bool) -> bool {
    let is_plain = |cited: &CitedStep| match &cited.step {
        Step::Act(Action::Go(Value::Text(address))) => reading.sentence.text.contains(&format!("\"{address}\"")),
        step => matches!(step, Step::ActAs(_)),
    };
    let stays = reading.steps.iter().all(is_plain) || asks_for_law(reading);
    is_grammars(reading) && (is_prose || is_loose(reading)) && !stays
}

/// Opens the sentences, from `first` on, that the model is to work out. None of them has run.
pub(crate) fn assign<D: Driver>(bench: &mut Workbench<'_, D>, first: usize) -> Vec<usize> {
    let readings = bench.draft.script().readings;
    let (is_prose, is_drafted) = (is_requirement(&readings), is_drafted(bench));
    // A plan that a person has worked on keeps the readings that stand in it.
    let is_reviewed = (0..readings.len()).any(|at| bench.draft.is_planned(at) && !readings[at].is_unreviewed);
    let is_wanted = |(at, reading): &(usize, &Reading)| {
        let is_kept = is_reviewed && bench.draft.has_entry(*at);
        let is_weak = gives_way(reading, is_prose || is_drafted) && !(is_drafted && is_stock(reading));
        reading.open.is_some() || is_weak && !is_kept
    };
    let wanted: Vec<usize> = readings.iter().enumerate().skip(first).filter(is_wanted).map(|(at, _)| at).collect();
    wanted.into_iter().filter(|at| bench.take_over(*at)).collect()
}

/// Opens the rest of a sentence that the grammar read too loosely to come to a verdict. What has been done stays, a
/// false check is never handed over, and an undecided one may only be aimed again.
pub async fn hand_over<D: Driver>(bench: &mut Workbench<'_, D>) -> bool {
    let Some((Site::Step((at, index)), why)) = bench.trial.halt() else { return false };
    let reading = bench.trial.script().readings[at].clone();
    let stopped = &reading.steps[index].step;
    let is_action = matches!(stopped, Step::Act(_)) && why.truth.is_none();
    let is_undecided = why.truth == Some(Truth::Unknown) && why.question.is_none();
    let has_lost_the_way = is_action && why.authority == Authority::Spec && is_drafted(bench);
    let is_stuck =
        why.has_page && (has_lost_the_way || why.verdict == Verdict::Inconclusive && (is_action || is_undecided));
    if !is_stuck
        || !is_grammars(&reading)
        || asks_for_law(&reading)
        || !bench.draft.reopen_after(at, &reading.steps[..=index])
    {
        return false;
    }
    if is_action {
        bench.take_back(at).await
    } else {
        bench.leave_undecided(at, index).await
    }
    true
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_drafted_sentence_is_left_to_the_grammar_only_in_a_stock_wording() {
        let is_stock = |text: &str, step| {
            let step = sayso_core::step::parse(step).unwrap();
            let steps = vec![CitedStep { step, words: Default::default(), author: Author::Grammar }];
            let mut reading = Reading { steps, ..Reading::default() };
            reading.sentence.text = text.into();
            is_stock(&reading)
        };
        assert!(is_stock("that title is listed", "expect row @title is visible"));
        assert!(is_stock(r#"the page shows "3""#, r#"expect page shows "3""#));
        assert!(is_stock(r#"I click "Lend""#, r#"click control "Lend""#));
        assert!(!is_stock("the history lists the current prompt", "expect dialog is visible"));
        assert!(!is_stock("the page says that no books match", r#"expect page says "no books match""#));
        assert!(!is_stock("I open the loans", r#"click control like "loans""#));
    }

    #[test]
    fn in_prose_a_model_gets_every_reading_but_those_that_it_could_not_better() {
        let reading = |step| {
            let step = sayso_core::step::parse(step).unwrap();
            Reading {
                steps: vec![CitedStep { step, words: Default::default(), author: Author::Grammar }],
                ..Reading::default()
            }
        };
        assert!(gives_way(&reading("reload"), true) && !gives_way(&reading("reload"), false));
        assert!(!gives_way(&reading(r#"act as "ida""#), true) && !gives_way(&reading("verify count"), true));
        let mut opening = reading(r#"go to "/""#);
        assert!(gives_way(&opening, true));
        opening.sentence.text = r#"I go to "/""#.into();
        assert!(!gives_way(&opening, true));
    }
}
