//! Compiles a scenario into a [`Script`]: each sentence is read from its entry, as an aside or by the grammar.

use sayso_core::scenario::{Role, Scenario, Sentence, Span};
use sayso_core::script::{Author, CitedStep, Open, Reading, Script};
use sayso_core::step::Step;

use crate::aside::is_aside;
use crate::passwords::{Masked, mask};
use crate::plan::{Entry, Plan};
use crate::validate::Validator;
use crate::{english, entry};

/// Reads every sentence of the scenario. What cannot be read, or is refused, is open.
pub fn compile(file: &str, scenario: &Scenario, plan: &Plan) -> Script {
    let masked = mask(scenario);
    let fitting =
        plan.sections.iter().filter_map(|section| Some((entry::fit(section, scenario, &masked.scenario)?, section)));
    let section = fitting.rev().max_by(|a, b| a.0.cmp(&b.0)).map(|(_, section)| section);
    let indexes = section.map(|section| entry::assign(section, scenario, &masked.scenario)).unwrap_or_default();
    let all = section.map_or(&[][..], |section| &section.entries);
    let entries: Vec<Option<&Entry>> = indexes.iter().map(|index| index.map(|index| &all[index])).collect();
    let mut readings = read(&masked, &entries);

    let unused = all.iter().enumerate().filter(|(index, entry)| entry.has_steps() && !indexes.contains(&Some(*index)));
    let unused: Vec<&Entry> = unused.map(|(_, entry)| entry).collect();
    for (reading, own) in readings.iter_mut().zip(entries) {
        if let Some(open) = reading.open.as_mut().filter(|_| !own.is_some_and(Entry::has_steps))
            && let Some(Entry { line, .. }) = entry::resembling(&reading.sentence, &unused)
        {
            open.help = format!(
                "the entry on line {line} of the plan is for a sentence like this one; if its steps still fit, \
                 copy the new wording to it. Otherwise {}",
                open.help
            );
        }
    }
    let Masked { scenario, secrets } = masked;
    let Scenario { name, id, line, .. } = scenario;
    Script { file: file.to_owned(), name, id, line, readings, secrets: secrets.0 }
}

/// The reading of each sentence, given the entries of those that have one.
pub(crate) fn read(masked: &Masked, entries: &[Option<&Entry>]) -> Vec<Reading> {
    let sentences = &masked.scenario.sentences;
    let mut validator = Validator::new(masked);
    let reading = |(at, sentence): (usize, &Sentence)| {
        let steps = match entries.get(at).copied().flatten().filter(|entry| entry.has_steps()) {
            Some(entry) => entry::cited_steps(entry, sentence, masked),
            None => unplanned(sentence, &sentences[..at]),
        };
        match steps.and_then(|steps| validator.admit(sentence, &steps).map(|()| steps)) {
            Ok(steps) => Reading { sentence: sentence.clone(), steps, open: None },
            Err(open) => {
                validator.skip();
                Reading { sentence: sentence.clone(), steps: Vec::new(), open: Some(open) }
            }
        }
    };
    sentences.iter().enumerate().map(reading).collect()
}

/// The steps of a sentence that has no entry.
pub(crate) fn unplanned(sentence: &Sentence, earlier: &[Sentence]) -> Result<Vec<CitedStep>, Open> {
    let context = sentence.role == Role::Context;
    if context && is_aside(&sentence.text) {
        let words = Span::all_of(&sentence.text);
        return Ok(vec![CitedStep { step: Step::Note(None), words, author: Author::Grammar }]);
    }
    english::read(sentence, earlier).map_err(|open| match context {
        false => open,
        true => Open {
            reason: "nothing carries out this precondition or requirement".into(),
            help: "write its steps in the plan, or `note` there if it is only an aside".into(),
            ..open
        },
    })
}
