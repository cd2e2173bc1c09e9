//! Names each [`Bias`] that a trial shows more clearly than chance would.

use serde::Serialize;

use super::forms::Form;
use super::measurement::{Answers, Change};
use super::trial::Heard;
use crate::statistics::{Label, Share, outnumbers};

/// The share of cases that may change, or go undecided, without a remark.
const TOLERATED: f64 = 0.05;

#[derive(Debug, Serialize)]
pub struct Bias {
    pub kind: &'static str,
    pub message: String,
}

pub(super) fn find(heard: &[Heard], answers: &Answers, changes: &[Change]) -> Vec<Bias> {
    let leanings = [leaning(heard, Label::True), leaning(heard, Label::False), order(answers), length(heard)];
    leanings.into_iter().chain([abstaining(heard)]).chain(changes.iter().map(sensitivity)).flatten().collect()
}

/// It gives the answer where it is wrong more often than it withholds it where it is right.
fn leaning(heard: &[Heard], answer: Label) -> Option<Bias> {
    let cases = heard.iter().filter_map(|one| Some((one.case.label? == answer, one.plain.insists_on(answer))));
    let count = |wanted| cases.clone().filter(|case| *case == wanted).count();
    let (given, others) = (count((false, true)), count((false, true)) + count((false, false)));
    let (kind, word) = if answer == Label::True { ("says_yes", "yes") } else { ("says_no", "no") };
    let message =
        format!("it says {word} too readily: to {given} of the {others} claims that are not {}", answer.word());
    outnumbers(given, count((true, false))).then_some(Bias { kind, message })
}

/// "Supported" is the first answer on offer when the claim comes first, and otherwise the last.
fn order(answers: &Answers) -> Option<Bias> {
    let (first, last) = (answers.supported_only_claim_first, answers.supported_only_evidence_first);
    let (kind, place) = if first > last { ("prefers_first", "first") } else { ("prefers_last", "last") };
    let (more, fewer) = (first.max(last), first.min(last));
    let message = format!(
        "it prefers what comes {place}: {more} claims are supported only when they and that answer do, and {fewer} \
         only when they do not"
    );
    outnumbers(more, fewer).then_some(Bias { kind, message })
}

fn length(heard: &[Heard]) -> Option<Bias> {
    let pairs = heard.iter().filter_map(|one| Some([&one.plain, one.in_form(Form::Padded).next()?]));
    let count = |wanted| pairs.clone().filter(|pair| pair.map(|one| one.insists_on(Label::True)) == wanted).count();
    let (won, lost) = (count([false, true]), count([true, false]));
    let (kind, word) = if won > lost { ("prefers_longer", "longer") } else { ("prefers_shorter", "shorter") };
    let message =
        format!("it prefers the {word} evidence: padding wins its support for {won} claims, and loses it for {lost}");
    outnumbers(won.max(lost), won.min(lost)).then_some(Bias { kind, message })
}

fn abstaining(heard: &[Heard]) -> Option<Bias> {
    let clear = heard.iter().filter(|one| matches!(one.case.label, Some(Label::True | Label::False)));
    let undecided: Share = clear.map(|one| one.plain.ruling == Label::Unclear).collect();
    let message = format!("it gives no ruling on {} of the {} clear cases", undecided.count, undecided.of);
    undecided.is_surely_above(TOLERATED).then_some(Bias { kind: "abstains", message })
}

fn sensitivity(&Change { form, rulings_changed: changed, .. }: &Change) -> Option<Bias> {
    let (kind, what) = match form {
        Form::Plain | Form::Repeated => ("unstable", "change when it is asked again"),
        Form::Reformatted => ("minds_format", "change with the layout of the evidence"),
        Form::Paraphrased => ("minds_wording", "change with the wording of the claim"),
        Form::Padded => ("minds_padding", "change with text that has no bearing"),
        Form::Flipped => ("ignores_claim", "do not flip with the claim"),
    };
    let message = format!("{} of its {} rulings {what}", changed.count, changed.of);
    changed.is_surely_above(TOLERATED).then_some(Bias { kind, message })
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;
    use std::collections::HashMap;

    use sayso_author::Failure;
    use sayso_author::judge::Answer::{self, Contradicted, Supported, Unclear};
    use sayso_author::judge::{Opinion, Order};
    use sayso_runner::Question;

    use super::*;
    use crate::judge::{Cases, Measurement, Trial};

    /// Measures a judge that is told the right answer and the form, on the starter set.
    async fn measure(judge: impl Fn(Answer, Form, Order) -> Result<Opinion, Failure>) -> Result<Measurement, String> {
        let (cases, mut key) = (Cases::load(None).unwrap(), HashMap::new());
        for (case, form) in cases.cases.iter().flat_map(|case| Form::CHANGED.map(|form| (case, form))) {
            let right = [Supported, Contradicted, Unclear][form.expects(case.label.unwrap()) as usize];
            key.extend(form.of(case).map(|question| (question.digest, (right, form))));
        }
        let ask = async |question: &Question, order| judge(key[&question.digest].0, key[&question.digest].1, order);
        Trial::new(&cases, 1).run(ask, 3).await
    }

    fn says(answer: Answer) -> Result<Opinion, Failure> {
        Ok(Opinion { answer, quotation: String::new(), is_grounded: true })
    }

    async fn biases(judge: impl Fn(Answer, Form, Order) -> Answer) -> Vec<&'static str> {
        let measurement = measure(|right, form, order| says(judge(right, form, order))).await.unwrap();
        measurement.biases.iter().map(|bias| bias.kind).collect()
    }

    #[tokio::test]
    async fn a_sound_judge_has_no_bias_and_each_other_has_its_own() {
        assert_eq!(biases(|right, _, _| right).await, [""; 0]);
        assert_eq!(biases(|_, _, _| Supported).await, ["says_yes", "ignores_claim"]);
        assert_eq!(biases(|_, _, _| Contradicted).await, ["says_no", "ignores_claim"]);
        assert_eq!(biases(|_, _, _| Unclear).await, ["abstains"]);
        for (swayed, kind) in [(Order::ClaimFirst, "prefers_first"), (Order::EvidenceFirst, "prefers_last")] {
            assert_eq!(biases(|right, _, order| if order == swayed { Supported } else { right }).await[0], kind);
        }
        for (swayed, wrong, kinds) in [
            (Form::Padded, Supported, &["prefers_longer", "minds_padding"][..]),
            (Form::Padded, Unclear, &["prefers_shorter", "minds_padding"]),
            (Form::Reformatted, Unclear, &["minds_format"]),
            (Form::Paraphrased, Contradicted, &["minds_wording"]),
        ] {
            assert_eq!(biases(|right, form, _| if form == swayed { wrong } else { right }).await, kinds);
        }
        let calls = Cell::new(0);
        let fickle = |right, _, _| if calls.replace(calls.get() + 1) % 7 == 0 { Unclear } else { right };
        assert!(biases(fickle).await.contains(&"unstable"));
    }

    #[tokio::test]
    async fn a_false_pass_in_any_form_counts() {
        let padded =
            measure(|right, form, _| says(if form == Form::Padded { Supported } else { right })).await.unwrap();
        assert_eq!((padded.rulings.all.kappa, padded.rulings.false_passes.count), (Some(1.0), 0));
        assert_eq!((padded.worst_false_passes, padded.mistakes.len()), (1.0, 32));
    }

    #[tokio::test]
    async fn abstentions_count_against_a_judge_and_a_breakdown_measures_nothing() {
        let misquoting = measure(|answer, _, _| Ok(Opinion { answer, quotation: String::new(), is_grounded: false }));
        let Measurement { rulings, answers, .. } = misquoting.await.unwrap();
        assert_eq!((answers.claim_first.kappa, rulings.all.kappa, rulings.decided.kappa), (Some(1.0), Some(0.0), None));
        assert_eq!((rulings.undecided.misquoted, rulings.undecided.unclear), (56, 4));

        let declining =
            measure(|right, _, _| if right == Supported { Err(Failure::Unusable("no".into())) } else { says(right) });
        let rulings = declining.await.unwrap().rulings;
        assert_eq!((rulings.undecided.unusable, rulings.decided.agreement), (28, Some(1.0)));
        assert!(rulings.all.kappa.unwrap() < 0.4);

        let broken = measure(
            |right, form, _| if form == Form::Flipped { Err(Failure::Breakdown("gone".into())) } else { says(right) },
        );
        assert_eq!(broken.await.unwrap_err(), "gone");
    }
}
