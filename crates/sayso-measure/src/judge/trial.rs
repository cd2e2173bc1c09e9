//! A [`Trial`] puts each case to a judge in each form and both orders, and rules as a run would.

use futures_util::{StreamExt, TryStreamExt, stream};
use sayso_author::Failure;
use sayso_author::judge::{Answer, Doubt, Opinion, Order, ruling};
use sayso_runner::Question;
use serde::Serialize;

use super::Measurement;
use super::cases::{Case, Cases};
use super::forms::Form;
use crate::statistics::Label;

/// Why a run would have no ruling.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Abstention {
    Unclear,
    Misquoted,
    Disagreed,
    /// The model declined, or gave nothing of the right shape.
    Unusable,
}

/// What came of one case in one form.
#[derive(Clone, Copy)]
pub(super) struct Hearing {
    pub form: Form,
    /// With the claim first and with the evidence first, whatever was quoted.
    pub answers: [Label; 2],
    pub ruling: Label,
    pub abstention: Option<Abstention>,
}

impl Hearing {
    fn new(form: Form, opinions: [Option<Opinion>; 2]) -> Self {
        let answers = opinions.each_ref().map(|opinion| match opinion.as_ref().map(|opinion| opinion.answer) {
            Some(Answer::Supported) => Label::True,
            Some(Answer::Contradicted) => Label::False,
            Some(Answer::Unclear) | None => Label::Unclear,
        });
        let holds = match &opinions {
            [Some(first), Some(second)] => ruling(first, second).map_err(|doubt| match doubt {
                Doubt::Unclear => Abstention::Unclear,
                Doubt::Misquoted => Abstention::Misquoted,
                Doubt::Disagreement => Abstention::Disagreed,
            }),
            _ => Err(Abstention::Unusable),
        };
        let ruling = holds.map_or(Label::Unclear, |holds| if holds { Label::True } else { Label::False });
        Self { form, answers, ruling, abstention: holds.err() }
    }

    /// Whether it is the answer in both orders.
    pub fn insists_on(&self, label: Label) -> bool {
        self.answers == [label; 2]
    }
}

/// A case and what came of it.
pub(super) struct Heard<'a> {
    pub case: &'a Case,
    pub plain: Hearing,
    pub others: Vec<Hearing>,
}

pub struct Trial<'a> {
    cases: &'a Cases,
    /// The plain form is the first.
    forms: Vec<Form>,
}

impl<'a> Trial<'a> {
    /// Each case is also put `repeats` more times as it is.
    pub fn new(cases: &'a Cases, repeats: usize) -> Self {
        let times = |form| vec![form; if form == Form::Repeated { repeats } else { 1 }];
        Self { cases, forms: [Form::Plain].into_iter().chain(Form::CHANGED).flat_map(times).collect() }
    }

    fn questions(&self, case: &Case) -> impl Iterator<Item = (Form, Question)> {
        self.forms.iter().filter_map(move |form| Some((*form, form.of(case)?)))
    }

    /// How often the judge is asked.
    pub fn length(&self) -> usize {
        self.cases.cases.iter().map(|case| 2 * self.questions(case).count()).sum()
    }

    /// Hears `workers` cases at once. A breakdown ends it, since a part of the cases measures nothing.
    pub async fn run(
        &self,
        ask: impl AsyncFn(&Question, Order) -> Result<Opinion, Failure>,
        workers: usize,
    ) -> Result<Measurement, String> {
        let opinion = async |question: &Question, order| match ask(question, order).await {
            Ok(opinion) => Ok(Some(opinion)),
            Err(Failure::Unusable(_)) => Ok(None),
            Err(Failure::Breakdown(reason)) => Err(reason),
        };
        let hear = async |case: &'a Case| {
            let mut others = Vec::new();
            for (form, question) in self.questions(case) {
                let first = opinion(&question, Order::ClaimFirst).await?;
                others.push(Hearing::new(form, [first, opinion(&question, Order::EvidenceFirst).await?]));
            }
            Ok::<_, String>(Heard { case, plain: others.remove(0), others })
        };
        let hearings = stream::iter(&self.cases.cases).map(|case| hear(case));
        let mut heard: Vec<Heard> = hearings.buffer_unordered(workers.max(1)).try_collect().await?;
        heard.sort_by_key(|one| one.case.line);
        Ok(Measurement::new(self.cases, &heard))
    }
}
