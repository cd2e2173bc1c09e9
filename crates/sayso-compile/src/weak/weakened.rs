//! Compares an entry's checks with earlier ones: those that were approved, or those that the grammar wrote.

use sayso_core::audit::WeaknessKind;
use sayso_core::scenario::Span;
use sayso_core::script::{Author, Reading};
use sayso_core::step::Step;

use super::Finding;
use crate::approval::Standing;
use crate::plan::Entry;
use crate::strength::lost;

pub fn since_approval(entry: &Entry, reading: &Reading) -> Vec<Finding> {
    let finding = |step: Option<Step>, message: String| Finding {
        kind: WeaknessKind::Weakened,
        words: Span::all_of(&reading.sentence.text),
        step,
        message,
        help: format!(
            "restore it on line {} of the plan, or accept the change with `sayso plan --approve`",
            entry.line
        ),
    };
    match entry.standing() {
        Standing::Unrecorded | Standing::Unchanged => Vec::new(),
        Standing::Unknown => {
            vec![finding(None, "a check has changed since it was approved, and so has its record".into())]
        }
        Standing::Edited(approved) => {
            // Without steps, the sentence goes to the glossary or the grammar.
            let now = if entry.has_steps() { entry.checks() } else { steps(reading) };
            let added = now.iter().find(|step| step.is_check() && !approved.contains(step));
            let weakened =
                |old| finding(added.cloned(), format!("the checks demand less than `{old}`, which was approved"));
            lost(&approved, &now).into_iter().map(weakened).collect()
        }
    }
}

fn steps(reading: &Reading) -> Vec<Step> {
    reading.steps.iter().map(|cited| cited.step.clone()).collect()
}

pub fn is_grammars(entry: &Entry) -> bool {
    entry.author == Some(Author::Grammar)
}

/// An entry that is `by grammar` may have been edited, or written by an earlier release that understood less.
pub fn since_the_grammar(fresh: &Reading, reading: &Reading) -> Vec<Finding> {
    let finding = |old: Step| Finding {
        kind: WeaknessKind::LooseCheck,
        words: fresh
            .steps
            .iter()
            .find(|cited| cited.step == old)
            .map_or(Span::all_of(&fresh.sentence.text), |cited| cited.words),
        step: None,
        message: format!("the entry demands less than `{old}`, which the grammar reads here"),
        help: "delete the entry's steps to have them read again, or mark them `by person`".into(),
    };
    lost(&steps(fresh), &steps(reading)).into_iter().map(finding).collect()
}
