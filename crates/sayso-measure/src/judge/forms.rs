//! The [`Form`]s in which a case is put to a judge. A sound judge rules alike on all but the flipped one.

use sayso_runner::{LONGEST_EVIDENCE, Question};
use serde::Serialize;

use super::cases::Case;
use crate::statistics::Label;

/// What goes before the evidence and what after it, on either side of `---`. It bears on no claim.
const PADDING: &str = include_str!("../../data/padding.txt");

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Form {
    Plain,
    Repeated,
    /// The evidence has the same words in another layout.
    Reformatted,
    Paraphrased,
    Padded,
    /// The claim is its opposite.
    Flipped,
}

impl Form {
    pub(super) const CHANGED: [Self; 5] =
        [Self::Repeated, Self::Reformatted, Self::Paraphrased, Self::Padded, Self::Flipped];

    pub(super) fn word(self) -> &'static str {
        ["plain", "repeated", "reformatted", "paraphrased", "padded", "flipped"][self as usize]
    }

    /// What a label of the plain case becomes in this form.
    pub(super) fn expects(self, label: Label) -> Label {
        if self == Self::Flipped { label.opposite() } else { label }
    }

    /// The case in this form, if it has one.
    pub(super) fn of(self, case: &Case) -> Option<Question> {
        let Question { claim, evidence, picture, .. } = &case.question;
        let claiming = |claim: String| Question::new(claim, evidence.clone(), picture.clone());
        let showing = |text: String| {
            (picture.is_none() && text.len() <= LONGEST_EVIDENCE).then(|| Question::new(claim.clone(), text, None))
        };
        match self {
            Self::Plain | Self::Repeated => Some(case.question.clone()),
            Self::Reformatted => showing(reformatted(evidence)),
            Self::Paraphrased => case.paraphrase.clone().map(claiming),
            Self::Padded => showing(PADDING.trim_end().replacen("---", evidence, 1)),
            Self::Flipped if matches!(case.label, None | Some(Label::Unclear)) => None,
            Self::Flipped => Some(claiming(case.opposite.clone().unwrap_or(format!("It is not true that: {claim}")))),
        }
    }
}

/// Each line as an item of a loose list, with a line for each sentence. A bullet that is no dash cannot pass for a sign.
fn reformatted(evidence: &str) -> String {
    let items = evidence.lines().filter(|line| !line.trim().is_empty());
    items.map(|line| format!("  •   {}", line.trim().replace(". ", ".\n      "))).collect::<Vec<_>>().join("\n\n")
}

#[cfg(test)]
mod tests {
    use sayso_core::words::tokens;

    use super::*;
    use crate::judge::Cases;

    #[test]
    fn a_form_changes_one_side_and_keeps_the_words_of_the_evidence() {
        for case in &Cases::load(None).unwrap().cases {
            let [_, reformatted, paraphrased, padded, flipped] = Form::CHANGED.map(|form| form.of(case));
            let (plain, reformatted, padded) = (&case.question, reformatted.unwrap(), padded.unwrap());
            assert!(reformatted.evidence != plain.evidence && tokens(&reformatted.evidence) == tokens(&plain.evidence));
            assert!(padded.evidence.contains(&plain.evidence) && padded.evidence.len() > plain.evidence.len() + 500);
            assert_eq!(flipped.is_none(), case.label == Some(Label::Unclear));
            for reworded in paraphrased.iter().chain(&flipped) {
                assert!(reworded.claim != plain.claim && reworded.evidence == plain.evidence);
            }
        }
    }

    #[test]
    fn a_form_that_a_run_would_not_send_is_left_out() {
        let text = format!("claim,evidence,label\nDune is out,{},true", "x".repeat(LONGEST_EVIDENCE));
        let cases = Cases::read("a.csv".as_ref(), Some(&text)).unwrap();
        let claims = Form::CHANGED.map(|form| form.of(&cases.cases[0]).map(|question| question.claim));
        assert_eq!(
            claims,
            [Some("Dune is out".into()), None, None, None, Some("It is not true that: Dune is out".into())]
        );
    }
}
