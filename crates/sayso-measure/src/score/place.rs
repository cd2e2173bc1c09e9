//! The [`Place`] at which a scenario should fail, and the [`Timing`] of the failure that was reported.

use std::ops::Range;

use sayso_core::outcome::{ScenarioOutcome, SentenceOutcome, Status};
use serde::Serialize;

use crate::table::folded;

#[derive(Debug, PartialEq)]
pub(super) enum Place {
    /// The line of the spec on which a sentence starts.
    Line(u32),
    /// A step's number, or a sentence.
    Step(String),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Timing {
    Before,
    At,
    After,
    /// The failure names no sentence.
    Unplaced,
}

fn number(sentence: &SentenceOutcome) -> Option<&str> {
    sentence.lead.strip_suffix('.').filter(|lead| lead.starts_with(|letter: char| letter.is_ascii_digit()))
}

impl Place {
    /// The sentences that it stands for.
    pub fn find(&self, sentences: &[SentenceOutcome]) -> Result<Range<usize>, String> {
        match self {
            Self::Line(line) => {
                let is_on_line = |sentence: &SentenceOutcome| sentence.line == *line;
                let ends = sentences.iter().position(is_on_line).zip(sentences.iter().rposition(is_on_line));
                ends.map(|(first, last)| first..last + 1).ok_or_else(|| {
                    let mut lines: Vec<String> = sentences.iter().map(|sentence| sentence.line.to_string()).collect();
                    lines.dedup();
                    format!("no sentence that starts on line {line}\nits sentences start on lines {}", lines.join(", "))
                })
            }
            Self::Step(step) => {
                let bare = step.to_lowercase().trim_start_matches("step").trim_matches([' ', '#', '.', ')']).to_owned();
                let found = numbered(&bare, sentences).or_else(|| numbered(bare.strip_suffix(".0")?, sentences));
                found.map_or_else(|| worded(step, sentences), Ok)
            }
        }
    }
}

/// A step takes in what follows it up to the next, such as its expected result. Where the spec gives no numbers, the
/// sentences are counted.
fn numbered(wanted: &str, sentences: &[SentenceOutcome]) -> Option<Range<usize>> {
    if sentences.iter().all(|sentence| number(sentence).is_none()) {
        return wanted.parse().ok().filter(|nth| (1..=sentences.len()).contains(nth)).map(|nth| nth - 1..nth);
    }
    let start = sentences.iter().position(|sentence| number(sentence) == Some(wanted))?;
    let is_part = |sentence: &&SentenceOutcome| number(sentence).is_none_or(|own| own == wanted);
    let end = start + sentences[start..].iter().take_while(is_part).count();
    // Two lists may both have the number.
    sentences[end..].iter().all(|sentence| number(sentence) != Some(wanted)).then_some(start..end)
}

fn worded(words: &str, sentences: &[SentenceOutcome]) -> Result<Range<usize>, String> {
    let bare = |text: &str| folded(text).trim_end_matches('.').to_lowercase();
    let has_words = |at: &usize| {
        let SentenceOutcome { lead, text, .. } = &sentences[*at];
        [bare(text), bare(&format!("{lead} {text}"))].contains(&bare(words))
    };
    match (0..sentences.len()).filter(has_words).collect::<Vec<_>>()[..] {
        [at] => Ok(at..at + 1),
        _ => Err("no such step, or several\nwrite its number or its whole sentence, or use a column `line`".into()),
    }
}

pub(super) fn timing(scenario: &ScenarioOutcome, labelled: &Range<usize>) -> Timing {
    match scenario.sentences.iter().position(|sentence| sentence.status == Status::Fail) {
        None => Timing::Unplaced,
        Some(at) if at < labelled.start => Timing::Before,
        Some(at) if at < labelled.end => Timing::At,
        Some(_) => Timing::After,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sentences(parts: &[(u32, &str, &str)]) -> Vec<SentenceOutcome> {
        let sentence = |&(line, lead, text): &(u32, &str, &str)| SentenceOutcome {
            line,
            lead: lead.into(),
            text: text.into(),
            ..Default::default()
        };
        parts.iter().map(sentence).collect()
    }

    #[test]
    fn a_place_is_a_line_a_number_or_a_sentence_and_never_a_guess() {
        let table =
            sentences(&[(2, "", "Ida is in"), (3, "1.", "Lend"), (3, "Expected:", "It is out"), (4, "2.", "Lend")]);
        let gherkin = sentences(&[(3, "Given", "a shelf"), (7, "When", "I lend"), (8, "Then", "Dune is out")]);
        let twice = sentences(&[(3, "1.", "Sign in"), (4, "2.", "Open"), (7, "1.", "Lend")]);
        let step = |step: &str| Place::Step(step.into());
        for (sentences, place, found) in [
            (&table, Place::Line(3), Some(1..3)),
            (&table, Place::Line(5), None),
            (&table, step("1"), Some(1..3)),
            (&table, step("Step 2."), Some(3..4)),
            (&table, step("2.0"), Some(3..4)),
            (&table, step("3"), None),
            (&table, step("it is out."), Some(2..3)),
            (&table, step("Lend"), None),
            (&gherkin, step("2"), Some(1..2)),
            (&gherkin, step("0"), None),
            (&gherkin, step("Then Dune is out"), Some(2..3)),
            (&twice, step("1"), None),
        ] {
            assert_eq!(place.find(sentences).ok(), found, "{place:?}");
        }
    }
}
