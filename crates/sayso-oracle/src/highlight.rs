//! What a check is about, for a report to point at. No verdict depends on it.

use sayso_core::snapshot::Handle;
use sayso_core::step::{Check, Kind, Part, Set, Step, Value};

use crate::find::Purpose;
use crate::oracle::Oracle;

/// More boxes than these would point at nothing.
const MOST: usize = 24;

impl Oracle<'_> {
    /// The elements that the step reads. Of a value on the page as a whole, that is its label or its words.
    pub fn highlights(&self, step: &Step) -> Vec<Handle> {
        let set = |part| match part {
            Part::Value(Value::Labelled(words, Set::Kind(Kind::Page, _)))
            | Part::Check(Check::Shows(Set::Kind(Kind::Page, _), Value::Text(words), _)) => {
                Some(Set::named(Kind::Text, words))
            }
            Part::Set(set) => Some(set.clone()),
            _ => None,
        };
        let Some(set) = step.parts().into_iter().find_map(set) else { return Vec::new() };
        let purpose = if matches!(set, Set::Kind(_, None)) { Purpose::Survey } else { Purpose::Pick };
        let members = self.members(&set, purpose).unwrap_or_default();
        let members = members.into_iter().filter(|thing| *thing != self.view.page()).take(MOST);
        members.map(|thing| self.view.node(thing.node).handle).collect()
    }
}
