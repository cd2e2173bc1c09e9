//! Asks a model for its opinion of a claim that no check can decide: twice, in two orders, with a quotation each time.
//! Runs and measurements both ask through [`opinion`] and conclude through [`ruling`].

use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};
use sayso_core::driver::Driver;
use sayso_core::script::Ruling;
use sayso_model::{Client, Size};
use sayso_runner::{Judge, Objection, Question, Site, digest};
use serde::Deserialize;

use crate::page::fenced;
use crate::talk::{Failure, GiveUp, Job, Talk, brief};
use crate::workbench::Workbench;

const JOB: Job = Job { system: include_str!("../prompts/judge.md"), schema: include_str!("../prompts/judge.json") };
/// What would split a name in a plan.
const SEPARATORS: &AsciiSet = &CONTROLS.add(b' ').add(b'"').add(b'%');

#[derive(Deserialize)]
struct Reply {
    quotation: String,
    answer: Answer,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Answer {
    Supported,
    Contradicted,
    Unclear,
}

/// What is put first. The answers on offer are in another order too.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Order {
    ClaimFirst,
    EvidenceFirst,
}

/// One answer of a judge.
#[derive(Clone, Debug)]
pub struct Opinion {
    pub answer: Answer,
    pub quotation: String,
    /// The quotation stands in the evidence.
    pub is_grounded: bool,
}

/// Why there is no ruling.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Doubt {
    Unclear,
    Misquoted,
    Disagreement,
}

fn wording(question: &Question, order: Order) -> String {
    let claim = format!("Claim: {}", question.claim);
    let evidence = if question.picture.is_some() {
        "Evidence: the picture.".into()
    } else {
        format!("Evidence:\n{}", fenced("", &question.evidence))
    };
    match order {
        Order::ClaimFirst => format!("{claim}\n\n{evidence}\n\nIs the claim supported, contradicted or unclear?"),
        Order::EvidenceFirst => format!("{evidence}\n\n{claim}\n\nIs the claim contradicted, unclear or supported?"),
    }
}

/// The judge that this client is. Pictures are asked about in other words than texts, and so by another judge.
pub fn identity(client: &Client, of_pictures: bool) -> Judge {
    let blank = Question::new(String::new(), String::new(), of_pictures.then(Vec::new));
    let [first, second] = [Order::ClaimFirst, Order::EvidenceFirst].map(|order| wording(&blank, order));
    let mut prompt = digest([JOB.system, JOB.schema, &first, &second].map(str::as_bytes));
    prompt.truncate(8);
    Judge { model: utf8_percent_encode(client.name(Size::Large), SEPARATORS).to_string(), prompt }
}

/// Words of a text must stand in it. Of a picture there can only be a description.
fn is_quoted(question: &Question, quotation: &str) -> bool {
    let folded = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ").replace('‹', "<");
    quotation.contains(char::is_alphanumeric)
        && (question.picture.is_some() || folded(&question.evidence).contains(&folded(quotation)))
}

/// Asks once. `conceal` is applied to all of the text.
pub async fn opinion(
    client: &Client,
    question: &Question,
    order: Order,
    conceal: impl Fn(&str) -> String,
) -> Result<Opinion, Failure> {
    let (text, picture) = (wording(question, order), question.picture.as_deref());
    let Reply { quotation, answer } = Talk { client }.try_asking(&JOB, Size::Large, &text, picture, conceal).await?;
    Ok(Opinion { answer, is_grounded: is_quoted(question, &quotation), quotation })
}

impl Opinion {
    /// Whether the claim holds.
    fn finding(&self) -> Result<bool, Doubt> {
        match self.answer {
            Answer::Unclear => Err(Doubt::Unclear),
            _ if !self.is_grounded => Err(Doubt::Misquoted),
            answer => Ok(answer == Answer::Supported),
        }
    }
}

/// Whether the claim holds, by the opinions in both orders.
pub fn ruling(first: &Opinion, second: &Opinion) -> Result<bool, Doubt> {
    let holds = first.finding()?;
    if second.finding()? == holds { Ok(holds) } else { Err(Doubt::Disagreement) }
}

impl From<Doubt> for GiveUp {
    fn from(doubt: Doubt) -> Self {
        let reason = match doubt {
            Doubt::Unclear => "the judge cannot tell whether this holds",
            Doubt::Misquoted => "the judge quoted words that are not in the evidence",
            Doubt::Disagreement => "the judge's two answers disagree",
        };
        Self(reason.into())
    }
}

/// Why this model may not rule on the question at which the trial is halted.
pub(crate) fn objection<D: Driver>(talk: &Talk<'_>, bench: &Workbench<'_, D>) -> Option<Objection> {
    let question = bench.trial.halt()?.1.question.as_ref()?;
    bench.trial.judges().admit(Some(&identity(talk.client, question.picture.is_some()))).err()
}

/// Rules on the question at which the trial is halted, and says whether there was one.
pub(crate) async fn rule<D: Driver>(talk: &Talk<'_>, bench: &mut Workbench<'_, D>) -> Result<bool, GiveUp> {
    let Some((Site::Step((at, _)), why)) = bench.trial.halt() else { return Ok(false) };
    let Some(question) = why.question.clone() else { return Ok(false) };
    if let Some(objection) = objection(talk, bench) {
        return Err(GiveUp(objection.message));
    }
    if question.picture.is_some() && !talk.client.is_multimodal() {
        return Err(GiveUp("a picture can be judged only by a model that is marked with `--multimodal`".into()));
    }
    let ask = |order| opinion(talk.client, &question, order, |text| bench.conceal(text));
    let first = ask(Order::ClaimFirst).await?;
    // No second opinion could mend it.
    first.finding()?;
    let holds = ruling(&first, &ask(Order::EvidenceFirst).await?)?;
    let evidence = identity(talk.client, question.picture.is_some()).sign(&question.digest);
    let quotation = bench.conceal(&brief(&first.quotation));
    bench.draft.rule(at, Ruling { holds, evidence, quotation });
    Ok(true)
}
