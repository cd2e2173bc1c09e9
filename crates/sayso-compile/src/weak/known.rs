//! What a scenario's steps show to be on the app's pages. It tells data from prose where no capital or quote does.

use sayso_core::script::Script;
use sayso_core::step::{Action, Kind, Name, Part, Set, Step, Value};

use super::fact::{Phrase, phrase};
use crate::parts::content;

#[derive(Default)]
pub struct Known {
    /// What is typed, chosen or expected, and the names of records.
    pub values: Vec<String>,
    /// The labels under which a value is read.
    pub labels: Vec<Phrase>,
    pub sections: Vec<Phrase>,
    pub records: Vec<Phrase>,
    /// The label of each field that is given a text, and that text.
    pub entries: Vec<(Phrase, Phrase)>,
}

impl Known {
    pub fn of(script: &Script) -> Self {
        let mut known = Self::default();
        for part in script.steps().flat_map(Step::parts) {
            if let Part::Set(Set::Kind(Kind::Row, Some(Name::Exact(name)))) = part {
                known.records.push(phrase(name));
            }
            match part {
                Part::Value(Value::Text(text)) | Part::Set(Set::Kind(Kind::Row, Some(Name::Exact(text)))) => {
                    let is_worded = text.contains(char::is_alphabetic) && !content(text).is_empty();
                    known.values.extend(is_worded.then(|| text.clone()));
                }
                Part::Value(Value::Labelled(label, _)) if !content(label).is_empty() => {
                    known.labels.push(phrase(label))
                }
                Part::Set(Set::Kind(Kind::Section, Some(Name::Exact(title)))) => known.sections.push(phrase(title)),
                Part::Action(
                    Action::Fill { field, value: Value::Text(text) }
                    | Action::Choose { field, value: Value::Text(text) },
                ) => {
                    if let Some((_, Some(Name::Exact(label) | Name::Like(label)))) = field.head() {
                        known.entries.push((phrase(label), phrase(text)));
                    }
                }
                _ => {}
            }
        }
        known
    }
}
