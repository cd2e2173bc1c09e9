//! Where on the page the members of a set are, for those who would tamper with them. No verdict depends on it.

use std::ops::Range;

use sayso_core::step::Set;

use crate::find::Purpose;
use crate::oracle::Oracle;
use crate::perceive::Thing;

/// One member of a set.
#[derive(Clone, Debug, PartialEq)]
pub struct Sight {
    /// Its nodes in the view's snapshot: one subtree, or several in a row.
    pub nodes: Range<usize>,
    /// As a step would name it.
    pub description: String,
    /// What `name of` gives.
    pub name: String,
    pub text: String,
}

impl Oracle<'_> {
    /// The members that a check of their presence or content would read.
    pub fn sights(&self, set: &Set) -> Vec<Sight> {
        self.sights_for(set, Purpose::Pick)
    }

    /// The members that would be counted.
    pub fn counted_sights(&self, set: &Set) -> Vec<Sight> {
        self.sights_for(set, Purpose::Survey)
    }

    /// An oracle to which `it` is this member.
    pub fn about_sight(&self, sight: &Sight) -> Self {
        self.about(Thing { node: sight.nodes.start, end: sight.nodes.end })
    }

    fn sights_for(&self, set: &Set, purpose: Purpose) -> Vec<Sight> {
        let sight = |thing: Thing| Sight {
            nodes: thing.nodes(),
            description: self.describe(thing),
            name: self.name_of(thing),
            text: self.view.text(thing).to_owned(),
        };
        self.members(set, purpose).unwrap_or_default().into_iter().map(sight).collect()
    }
}
