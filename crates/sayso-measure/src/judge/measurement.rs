//! The figures of a trial. A [`Measurement`] is what `sayso audit judge --json` prints, so a field may be added but
//! never renamed or removed.

use serde::Serialize;

use super::bias::{self, Bias};
use super::cases::Cases;
use super::forms::Form;
use super::trial::{Abstention, Heard, Hearing};
use crate::statistics::{Agreement, Label, Matrix, Share};

#[derive(Debug, Serialize)]
pub struct Measurement {
    pub cases: Census,
    pub rulings: Rulings,
    pub answers: Answers,
    /// For each form but the plain one.
    pub changes: Vec<Change>,
    /// There are none unless several people have labelled.
    pub people: Option<People>,
    pub biases: Vec<Bias>,
    /// The rulings, in any form, that differ from their labels. False passes come first.
    pub mistakes: Vec<Mistake>,
    /// The share of false passes in the form where it is highest.
    pub worst_false_passes: f64,
}

#[derive(Debug, Serialize)]
pub struct Census {
    /// The starter set has none.
    pub file: Option<String>,
    pub total: usize,
    pub r#true: usize,
    pub r#false: usize,
    pub unclear: usize,
    /// No label has a majority.
    pub disputed: usize,
    pub model_labelled: usize,
    pub unread_columns: Vec<String>,
}

/// What a run would make of the judge's two answers.
#[derive(Debug, Serialize)]
pub struct Rulings {
    /// No ruling is the answer "unclear", which is wrong unless it is the label.
    pub all: Agreement,
    pub decided: Agreement,
    pub share_decided: Share,
    pub false_passes: Share,
    pub false_alarms: Share,
    pub undecided: Undecided,
    pub matrix: Matrix,
}

#[derive(Debug, Serialize)]
pub struct Undecided {
    pub unclear: usize,
    pub misquoted: usize,
    pub disagreed: usize,
    pub unusable: usize,
}

/// Single answers, whatever they quote.
#[derive(Debug, Serialize)]
pub struct Answers {
    pub claim_first: Agreement,
    pub evidence_first: Agreement,
    pub differ: Share,
    pub supported_only_claim_first: usize,
    pub supported_only_evidence_first: usize,
}

/// A case has changed if it did in any repeat; a flipped one, if it did not turn into its opposite.
#[derive(Debug, Serialize)]
pub struct Change {
    pub form: Form,
    pub rulings_changed: Share,
    /// The cases in which either answer did.
    pub answers_changed: Share,
    pub kappa: Option<f64>,
    pub false_passes: Share,
}

#[derive(Debug, Serialize)]
pub struct People {
    pub pairs: Vec<Pair>,
    /// Each person beside the judge's rulings.
    pub with_judge: Vec<Pair>,
    pub mean_kappa: Option<f64>,
    pub mean_kappa_with_judge: Option<f64>,
}

/// On the cases that both have labelled.
#[derive(Debug, Serialize)]
pub struct Pair {
    pub people: Vec<String>,
    #[serde(flatten)]
    pub agreement: Agreement,
}

#[derive(Debug, Serialize)]
pub struct Mistake {
    pub line: u32,
    pub form: Form,
    pub claim: String,
    pub label: Label,
    pub ruling: Label,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub abstention: Option<Abstention>,
}

impl Heard<'_> {
    pub(super) fn in_form(&self, form: Form) -> impl Iterator<Item = &Hearing> {
        self.others.iter().filter(move |hearing| hearing.form == form)
    }
}

/// The labels beside something of the plain hearings.
fn matrix(heard: &[Heard], answer: impl Fn(&Hearing) -> Label) -> Matrix {
    heard.iter().filter_map(|one| Some((one.case.label?, answer(&one.plain)))).collect()
}

impl Measurement {
    pub(super) fn new(cases: &Cases, heard: &[Heard]) -> Self {
        let matrix = matrix(heard, |hearing| hearing.ruling);
        let census = Census {
            file: cases.file.clone(),
            total: heard.len(),
            r#true: matrix.labelled(Label::True),
            r#false: matrix.labelled(Label::False),
            unclear: matrix.labelled(Label::Unclear),
            disputed: heard.len() - matrix.total(),
            model_labelled: heard.iter().filter(|one| one.case.is_model_labelled()).count(),
            unread_columns: cases.unread.clone(),
        };
        let (rulings, answers) = (rulings(heard, matrix), answers(heard));
        let changes: Vec<Change> = Form::CHANGED.into_iter().map(|form| change(heard, form)).collect();
        let false_passes = changes.iter().map(|change| change.false_passes).chain([rulings.false_passes]);
        Self {
            cases: census,
            worst_false_passes: false_passes.filter_map(|passes| passes.share).fold(0.0, f64::max),
            biases: bias::find(heard, &answers, &changes),
            people: (cases.people.len() > 1).then(|| people(&cases.people, heard)),
            mistakes: mistakes(heard),
            rulings,
            answers,
            changes,
        }
    }
}

fn rulings(heard: &[Heard], matrix: Matrix) -> Rulings {
    let count = |why| heard.iter().filter(|one| one.case.label.is_some() && one.plain.abstention == Some(why)).count();
    Rulings {
        all: matrix.agreement(),
        decided: matrix.decided().agreement(),
        share_decided: matrix.share_decided(),
        false_passes: matrix.wrongly(Label::True),
        false_alarms: matrix.wrongly(Label::False),
        undecided: Undecided {
            unclear: count(Abstention::Unclear),
            misquoted: count(Abstention::Misquoted),
            disagreed: count(Abstention::Disagreed),
            unusable: count(Abstention::Unusable),
        },
        matrix,
    }
}

fn answers(heard: &[Heard]) -> Answers {
    let pairs = heard.iter().map(|one| one.plain.answers);
    let only = |order: usize| pairs.clone().filter(|both| both[order] == Label::True && both[0] != both[1]).count();
    Answers {
        claim_first: matrix(heard, |hearing| hearing.answers[0]).agreement(),
        evidence_first: matrix(heard, |hearing| hearing.answers[1]).agreement(),
        differ: pairs.clone().map(|[first, second]| first != second).collect(),
        supported_only_claim_first: only(0),
        supported_only_evidence_first: only(1),
    }
}

fn change(heard: &[Heard], form: Form) -> Change {
    let asked = || heard.iter().filter(|one| one.in_form(form).next().is_some());
    let labelled = || asked().filter_map(|one| Some((form.expects(one.case.label?), one)));
    let has_new_ruling = |one: &Heard| one.in_form(form).any(|other| other.ruling != form.expects(one.plain.ruling));
    let has_new_answer = |one: &Heard| {
        one.in_form(form).any(|other| other.answers != one.plain.answers.map(|label| form.expects(label)))
    };
    let pairs = labelled().flat_map(|(label, one)| one.in_form(form).map(move |hearing| (label, hearing.ruling)));
    let matrix: Matrix = pairs.collect();
    Change {
        form,
        rulings_changed: asked().map(has_new_ruling).collect(),
        answers_changed: asked().map(has_new_answer).collect(),
        kappa: matrix.agreement().kappa,
        false_passes: matrix.wrongly(Label::True),
    }
}

fn people(names: &[String], heard: &[Heard]) -> People {
    let pair = |people: &[usize], labels: &dyn Fn(&Heard) -> Option<(Label, Label)>| Pair {
        people: people.iter().map(|at| names[*at].clone()).collect(),
        agreement: heard.iter().filter_map(labels).collect::<Matrix>().agreement(),
    };
    let couples = (0..names.len()).flat_map(|one| (one + 1..names.len()).map(move |other| (one, other)));
    let between = |(one, other): (usize, usize)| {
        pair(&[one, other], &|Heard { case, .. }| case.votes[one].zip(case.votes[other]))
    };
    let beside = |one: usize| pair(&[one], &|Heard { case, plain, .. }| Some((case.votes[one]?, plain.ruling)));
    let (pairs, with_judge): (Vec<Pair>, Vec<Pair>) =
        (couples.map(between).collect(), (0..names.len()).map(beside).collect());
    let mean = |pairs: &[Pair]| {
        let kappas: Vec<f64> = pairs.iter().filter_map(|pair| pair.agreement.kappa).collect();
        (!kappas.is_empty()).then(|| kappas.iter().sum::<f64>() / kappas.len() as f64)
    };
    People { mean_kappa: mean(&pairs), mean_kappa_with_judge: mean(&with_judge), pairs, with_judge }
}

fn mistakes(heard: &[Heard]) -> Vec<Mistake> {
    let mistake = |Heard { case, .. }: &Heard, &Hearing { form, ruling, abstention, .. }: &Hearing| {
        let label = Some(form.expects(case.label?)).filter(|label| *label != ruling)?;
        Some(Mistake { line: case.line, form, claim: form.of(case)?.claim, label, ruling, abstention })
    };
    let hearings =
        heard.iter().flat_map(|one| [&one.plain].into_iter().chain(&one.others).map(move |each| (one, each)));
    let mut mistakes: Vec<Mistake> = hearings.filter_map(|(one, hearing)| mistake(one, hearing)).collect();
    mistakes.sort_by_key(|mistake| (mistake.ruling as usize, mistake.form as usize));
    mistakes
}
