//! Compiles a scenario into a [`Script`]: each sentence is read from its entry, else by the glossary, else as an
//! aside or by the grammar.

use sayso_core::scenario::{Role, Scenario, Sentence, Span};
use sayso_core::script::{Author, CitedStep, Open, Reading, Script};
use sayso_core::step::{Step, Value};

use crate::aside::is_aside;
use crate::glossary::{Glossary, Uses};
use crate::literal::password_slots;
use crate::passwords::{Masked, Secrets, labelled, mask};
use crate::plan::{Entry, Plan, Review, Section};
use crate::token::tokenize;
use crate::validate::Validator;
use crate::validate::setup::attachments;
use crate::{english, entry, law};

/// Reads every sentence of the scenario. What cannot be read, or is refused, is open.
pub fn compile(file: &str, scenario: &Scenario, plan: &Plan, glossary: &Glossary) -> Script {
    compile_with_entries(file, scenario, plan, glossary).script
}

/// A script, and what it took from the plan.
pub(crate) struct Compiled<'a> {
    pub script: Script,
    pub section: Option<&'a Section>,
    /// The entry of each sentence. It is empty when there is no section.
    pub entries: Vec<Option<&'a Entry>>,
}

pub(crate) fn compile_with_entries<'a>(
    file: &str,
    scenario: &Scenario,
    plan: &'a Plan,
    glossary: &Glossary,
) -> Compiled<'a> {
    let masked = mask(scenario, glossary);
    let section = entry::fitting(plan, scenario, &masked.scenario).rev().max_by(|a, b| a.0.cmp(&b.0));
    let section = section.map(|(_, index)| &plan.sections[index]);
    let indexes = section.map(|section| entry::assign(section, scenario, &masked.scenario)).unwrap_or_default();
    let all = section.map_or(&[][..], |section| &section.entries);
    let entries: Vec<Option<&Entry>> = indexes.iter().map(|index| index.map(|index| &all[index])).collect();
    let mut readings = read(&masked, &entries, glossary);

    let unused = all.iter().enumerate().filter(|(index, entry)| entry.has_steps() && !indexes.contains(&Some(*index)));
    let unused: Vec<&Entry> = unused.map(|(_, entry)| entry).collect();
    for (reading, own) in readings.iter_mut().zip(&entries) {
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
    let Masked { scenario: Scenario { name, id, line, tags, feature, example, .. }, mut secrets } = masked;
    for reading in &mut readings {
        glossary.wordings.apply(&mut reading.steps);
        reading.steps.iter_mut().for_each(|cited| conceal_glossary_password(cited, &mut secrets));
    }
    let unmasked = readings.iter().flat_map(|reading| labelled(&reading.sentence)).collect();
    let feature = secrets.scrub(&feature);
    let script = Script {
        file: file.to_owned(),
        name,
        id,
        line,
        tags,
        feature,
        example,
        readings,
        secrets: secrets.0,
        unmasked,
    };
    Compiled { script, section, entries }
}

/// A password that is written in the glossary becomes one more of the scenario's.
fn conceal_glossary_password(cited: &mut CitedStep, secrets: &mut Secrets) {
    for value in password_slots(&mut cited.step).into_iter().filter(|_| cited.author == Author::Glossary) {
        if let Value::Text(text) = value
            && !text.is_empty()
        {
            *value = Value::Password(secrets.add(text));
        }
    }
}

/// The reading of each sentence, given the entries of those that have one. Approved wordings are not yet applied.
pub(crate) fn read(masked: &Masked, entries: &[Option<&Entry>], glossary: &Glossary) -> Vec<Reading> {
    let mut validator = Validator::new(masked, glossary);
    let mut uses = Uses::default();
    let text = english::prepare(&masked.scenario, glossary);
    let mut reader = english::Reader::new(&masked.scenario, &text, glossary);
    let mut readings = Vec::new();
    for (at, sentence) in masked.scenario.sentences.iter().enumerate() {
        // The grammar reads every sentence, so that a later one can point back at it.
        let by_grammar = by_grammar(sentence, &mut reader);
        let entry = entries.get(at).copied().flatten();
        let planned = entry.filter(|entry| entry.has_steps() || entry.is_unfinished());
        let steps = match planned {
            Some(entry) => entry::cited_steps(entry, sentence, masked),
            None => by_glossary(sentence, glossary).unwrap_or(by_grammar).and_then(|steps| {
                reader.marks_wanted(&steps).for_each(|mark| validator.assume(mark));
                uses.fit(sentence, steps)
            }),
        };
        let is_finished = !planned.is_some_and(Entry::is_unfinished);
        let (steps, open) = match steps.and_then(|steps| validator.admit(sentence, &steps, is_finished).map(|()| steps))
        {
            Ok(steps) => (steps, (!is_finished).then(|| unfinished(sentence))),
            Err(open) => (Vec::new(), Some(open)),
        };
        if open.is_some() {
            validator.skip();
        }
        let is_unreviewed = planned.is_some_and(|entry| entry.review == Some(Review::Unreviewed));
        let rulings = entry.map(Entry::rulings).unwrap_or_default();
        readings.push(Reading { sentence: sentence.clone(), steps, open, is_unreviewed, rulings });
        reader.conclude(&readings[at]);
    }
    reader.place_marks(&mut readings);
    readings
}

fn unfinished(sentence: &Sentence) -> Open {
    Open {
        words: Span::all_of(&sentence.text),
        reason: "the plan carries out only the start of this sentence".into(),
        help: "run with `--model` to go on, or add the other steps and delete the line `unfinished`".into(),
    }
}

/// The steps of a sentence that is one phrase of the glossary.
fn by_glossary(sentence: &Sentence, glossary: &Glossary) -> Option<Result<Vec<CitedStep>, Open>> {
    let words = Span::all_of(&sentence.text);
    let tokens = glossary.has_phrases().then(|| tokenize(&sentence.text))?;
    // The colon that announces a table need not be in the phrase that hands it to a fixture.
    let announced = || {
        let steps = glossary.phrase(tokens.split_last().filter(|(last, _)| last.is(":"))?.1)?.ok()?;
        steps.iter().any(|step| attachments(step).next().is_some()).then_some(Ok(steps))
    };
    Some(match glossary.phrase(&tokens).or_else(announced)? {
        Ok(steps) => Ok(steps.into_iter().map(|step| CitedStep { step, words, author: Author::Glossary }).collect()),
        Err(reason) => Err(Open { words, reason, help: "reword the sentence, or change the glossary".into() }),
    })
}

fn by_grammar(sentence: &Sentence, reader: &mut english::Reader) -> Result<Vec<CitedStep>, Open> {
    let context = sentence.role == Role::Context;
    if context && is_aside(&sentence.text) {
        reader.take_data();
        let words = Span::all_of(&sentence.text);
        return Ok(vec![CitedStep { step: Step::Note(None), words, author: Author::Grammar }]);
    }
    let read = reader.read();
    law::read(sentence).map_or(read, Ok).map_err(|open| match context {
        false => open,
        true => Open {
            reason: "nothing carries out this precondition or requirement".into(),
            help: "write its steps in the plan, or `note` there if it is only an aside".into(),
            ..open
        },
    })
}
