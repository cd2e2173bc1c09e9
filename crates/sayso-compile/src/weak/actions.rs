//! Finds an action that no check follows. If it did nothing, or the wrong thing, the scenario would pass all the same.

use sayso_core::audit::WeaknessKind;
use sayso_core::script::{CitedStep, Script};
use sayso_core::step::{Action, Gesture, Step};

use super::{Finding, WORDS};
use crate::token::tokenize;

/// The last such action, and the index of its sentence. One check after it would follow the others too.
pub fn unchecked(script: &Script) -> Option<(usize, &CitedStep)> {
    for (at, reading) in script.readings.iter().enumerate().rev() {
        // An open sentence may come to check.
        if reading.open.is_some() {
            return None;
        }
        let tokens = tokenize(&reading.sentence.text);
        let is_tidying = (0..tokens.len()).any(|at| WORDS.length("tidying", &tokens[at..]).is_some());
        for cited in reading.steps.iter().rev() {
            match &cited.step {
                step if step.is_check() => return None,
                Step::Act(action) if !is_tidying && needs_check(action) => return Some((at, cited)),
                _ => {}
            }
        }
    }
    None
}

/// Leaving and looking around do not.
fn needs_check(action: &Action) -> bool {
    !matches!(
        action,
        Action::SignOut
            | Action::CloseTab
            | Action::SwitchTab(_)
            | Action::Scroll { .. }
            | Action::Pause(_)
            | Action::Gesture(Gesture::ScrollTo, _)
    )
}

pub fn finding(cited: &CitedStep) -> Finding {
    Finding {
        kind: WeaknessKind::UncheckedAction,
        words: cited.words,
        step: Some(cited.step.clone()),
        message: "no check follows this action".into(),
        help: "add a sentence that says what should be seen after it".into(),
    }
}
