//! What a check is about, for a report to point at. No verdict depends on it.

use sayso_core::snapshot::Handle;
use sayso_core::step::{Check, Kind, Part, Set, Step, Value};

use crate::find::Purpose;
use crate::naming::{Style, Wanted};
use crate::oracle::Oracle;
use crate::perceive::Thing;

/// More boxes than these would point at nothing.
const MOST: usize = 24;

impl Oracle<'_> {
    /// The elements that the step reads, as closely as they can be told: a cell rather than its row.
    pub fn highlights(&self, step: &Step) -> Vec<Handle> {
        let things = step.parts().into_iter().find_map(|part| self.read_by(part)).unwrap_or_default();
        let things = things.into_iter().filter(|thing| *thing != self.view.page()).take(MOST);
        things.map(|thing| self.view.node(thing.node).handle).collect()
    }

    /// Nothing for a part that leaves it to the parts inside it.
    fn read_by(&self, part: Part) -> Option<Vec<Thing>> {
        let members = |set, purpose| self.members(set, purpose).unwrap_or_default();
        Some(match part {
            Part::Value(Value::Each(inner, set)) => {
                let within = |member| {
                    let found = Part::Value(inner).all().into_iter().find_map(|part| self.about(member).read_by(part));
                    found.filter(|found| !found.is_empty()).unwrap_or(vec![member])
                };
                members(set, Purpose::Survey).into_iter().take(MOST).flat_map(within).collect()
            }
            Part::Value(value @ (Value::Labelled(label, set) | Value::Described(label, set))) => {
                let text = self.value(value).ok().and_then(|datum| datum.as_text());
                let within = |scope| self.label_and_value(label, text.as_deref(), scope);
                members(set, Purpose::Pick).into_iter().flat_map(within).collect()
            }
            Part::Check(Check::Shows(Set::Kind(Kind::Page, _), Value::Text(words), _)) => self.places_of(words),
            Part::Value(Value::Count(set)) | Part::Check(Check::Quantified(_, set, _)) => members(set, Purpose::Survey),
            Part::Set(set) => members(set, Purpose::Pick),
            _ => return None,
        })
    }

    fn places_of(&self, words: &str) -> Vec<Thing> {
        self.members(&Set::named(Kind::Text, words), Purpose::Pick).unwrap_or_default()
    }

    /// The cell in the label's column, or else the label and the text that was read, or else the whole scope.
    fn label_and_value(&self, label: &str, text: Option<&str>, scope: Thing) -> Vec<Thing> {
        let view = self.view;
        if let Some((cell, _)) = self.cell_in(scope, &Wanted::new(label, Style::Exact)) {
            return vec![cell];
        }
        let labels: Vec<Thing> = self.places_of(label).into_iter().filter(|thing| scope.holds(*thing)).collect();
        let pieces = view.pieces(scope).map(|piece| view.thing(piece));
        let mut values: Vec<Thing> = pieces.filter(|piece| Some(view.filled_text(*piece).trim()) == text).collect();
        if values.len() > 1 {
            // Of several, the one that follows a label directly.
            let is_next = |value: &Thing, label: &Thing| {
                view.pieces(Thing { node: label.end, ..scope }).next() == Some(value.node)
            };
            values.retain(|value| labels.iter().any(|label| is_next(value, label)));
        }
        let found = [labels, values].concat();
        if found.is_empty() { vec![scope] } else { found }
    }
}
