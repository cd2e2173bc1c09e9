//! Which sentences a model works out. The grammar never sees the page, so once a scenario needs a model at all, the
//! model also gets what the grammar could only read loosely.

use sayso_core::driver::Driver;
use sayso_core::outcome::Verdict;
use sayso_core::scenario::Role;
use sayso_core::script::{Author, CitedStep, Reading};
use sayso_core::step::{Action, Check, Kind, Name, Part, Set, Step, Value};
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
    let is_prose = is_requirement(&readings);
    // A plan that a person has worked on keeps the readings that stand in it.
    let is_reviewed = (0..readings.len()).any(|at| bench.draft.is_planned(at) && !readings[at].is_unreviewed);
    let is_wanted = |(at, reading): &(usize, &Reading)| {
        let is_kept = is_reviewed && bench.draft.has_entry(*at);
        reading.open.is_some() || gives_way(reading, is_prose) && !is_kept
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
    let is_stuck = why.verdict == Verdict::Inconclusive && why.has_page && (is_action || is_undecided);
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
