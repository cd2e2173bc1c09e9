//! A [`Fault`] is one way to make the app go wrong at one moment of a scenario.

use sayso_browser::{Alteration, Trap};
use sayso_core::audit::{Fate, FaultKind, Injection};
use sayso_core::script::Script;
use sayso_core::secret::{Secret, hide};
use sayso_core::step::Value;
use sayso_runner::Place;

#[derive(Clone, Debug)]
pub(crate) struct Fault {
    pub kind: FaultKind,
    pub harm: Harm,
    pub description: String,
    /// What must read otherwise once the harm is done.
    pub witness: Option<Value>,
    /// It leaves the scenario on another page altogether, so little is learnt from it.
    pub is_obvious: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Harm {
    /// It is set for the action that comes next.
    Trap(Trap),
    /// The action that came last leads here instead.
    Detour(String),
    Alter(Vec<Alteration>),
}

/// A fault, and what tells it from the others in any run of its scenario.
#[derive(Clone, Debug)]
pub(crate) struct Aimed {
    pub fault: Fault,
    /// The index of the moment at which the harm is done.
    pub moment: usize,
    /// The action or the check that it is aimed at.
    pub place: Place,
    pub is_at_check: bool,
    /// How many of its kind come before it, of those that are aimed at the same step.
    pub number: usize,
}

impl Fault {
    pub fn new(kind: FaultKind, harm: Harm, description: String) -> Self {
        Self { kind, harm, description, witness: None, is_obvious: false }
    }

    pub fn altering(kind: FaultKind, alterations: Vec<Alteration>, description: String) -> Option<Self> {
        // What the browser shows outside the page belongs to no document.
        let is_on_page = alterations.iter().all(|alteration| alteration.target().document != 0);
        (is_on_page && !alterations.is_empty()).then(|| Self::new(kind, Harm::Alter(alterations), description))
    }
}

impl Aimed {
    pub fn all(faults: Vec<Fault>, moment: usize, place: Place, is_at_check: bool) -> Vec<Self> {
        let mut all: Vec<Self> = Vec::new();
        for fault in faults {
            let number = all.iter().filter(|other| other.fault.kind == fault.kind).count();
            all.push(Self { fault, moment, place, is_at_check, number });
        }
        all
    }

    pub fn is(&self, other: &Self) -> bool {
        (self.fault.kind, self.place, self.number) == (other.fault.kind, other.place, other.number)
    }

    pub fn injection(&self, fate: Fate, script: &Script, secrets: &[Secret]) -> Injection {
        let (reading, mut description) = (&script.readings[self.place.0], self.fault.description.clone());
        hide(&mut description, secrets);
        Injection {
            kind: self.fault.kind,
            description,
            sentence: self.place.0,
            line: reading.sentence.line,
            fate,
            stopped_at: None,
            message: None,
            screenshot: None,
            suggestion: None,
        }
    }
}
