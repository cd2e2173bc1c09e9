//! Claims that only a judge can settle. The runner asks nobody: it puts the [`Question`], and applies a stored ruling
//! on the same evidence, if its judge counts.

use std::fmt::Write;

use sayso_core::driver::Driver;
use sayso_core::outcome::Authority;
use sayso_core::script::Ruling;
use sayso_core::secret::{hide, suspects};
use sayso_core::step::{Action, Check, Comparison, Gesture, Kind, Set, Step, Value};
use sayso_oracle::{Datum, Oracle, View};
use sha2::{Digest, Sha256};

use crate::judges::{Judge, Judges};
use crate::stage::Stage;
use crate::stop::Stop;

/// A judge that is given more than this finds support for anything.
pub const LONGEST_EVIDENCE: usize = 4000;

/// A claim and what the page offers on it, with no secret in either.
#[derive(Clone, Debug)]
pub struct Question {
    pub claim: String,
    pub evidence: String,
    /// A PNG of the viewport, when the subject is an image.
    pub picture: Option<Vec<u8>>,
    /// The same for the same claim and evidence.
    pub digest: String,
    /// There is a ruling on it, by a judge that does not count.
    pub has_void_ruling: bool,
}

/// A short hash that tells these parts from any others.
pub fn digest<'a>(parts: impl IntoIterator<Item = &'a [u8]>) -> String {
    let mut hash = Sha256::new();
    for part in parts {
        hash.update((part.len() as u64).to_le_bytes());
        hash.update(part);
    }
    hash.finalize().iter().take(12).fold(String::new(), |mut hex, byte| {
        let _ = write!(hex, "{byte:02x}");
        hex
    })
}

/// The subject and the claim of a step that a judge may settle.
pub(crate) fn claim_of(step: &Step) -> Option<(&Set, &str)> {
    match step {
        Step::Judge { subject, claim }
        | Step::Expect {
            check: Check::Compare(Value::Content(subject), Comparison::Says, Value::Text(claim)), ..
        } => Some((subject, claim)),
        _ => None,
    }
}

impl<D: Driver> Stage<'_, D> {
    fn texts_of(&self, subject: &Set, view: &View) -> Result<String, Stop> {
        let each = Value::Each(Box::new(Value::Content(Set::It)), subject.clone());
        Ok(match Oracle::new(view, &self.memory).value(&each)? {
            Datum::List(items) => items.iter().filter_map(Datum::as_text).collect::<Vec<_>>().join("\n"),
            datum => datum.as_text().unwrap_or_default(),
        })
    }

    pub async fn question(&mut self, subject: &Set, claim: &str, view: &View) -> Result<Question, Stop> {
        self.require_app()?;
        let mut secrets = self.secrets.clone();
        secrets.extend(suspects(view.words()));
        let (mut evidence, mut picture) = (String::new(), None);
        if matches!(subject.head(), Some((Kind::Image, _))) {
            self.act(&Action::Gesture(Gesture::ScrollTo, subject.clone())).await?;
            let blocked = || Stop::unsure("the browser's dialog is in the way");
            picture = Some(self.driver.screenshot(&secrets).await?.ok_or_else(blocked)?);
        } else {
            evidence = self.texts_of(subject, view)?;
            hide(&mut evidence, &secrets);
            if evidence.trim().is_empty() || evidence.len() > LONGEST_EVIDENCE {
                let flaw = if evidence.trim().is_empty() { "no text" } else { "too much text" };
                return Err(Stop::unsure(format!("`{subject}` has {flaw} to judge"))
                    .with_help("name the part of the page that the claim is about"));
            }
        }
        Ok(Question::new(claim.to_owned(), evidence, picture))
    }
}

impl Question {
    pub fn new(claim: String, evidence: String, picture: Option<Vec<u8>>) -> Self {
        let digest = digest([claim.as_bytes(), evidence.as_bytes(), picture.as_deref().unwrap_or_default()]);
        Self { claim, evidence, picture, digest, has_void_ruling: false }
    }

    /// The quotation on which a ruling holds, and a remark on its judge. With no ruling that counts, `undecided`
    /// stands and carries the question.
    pub(crate) fn settle(
        mut self,
        rulings: &[Ruling],
        judges: &Judges,
        mut undecided: Stop,
    ) -> Result<(String, String), Stop> {
        for ruling in rulings {
            let (digest, judge) = Judge::of(&ruling.evidence);
            match judges.admit(judge.as_ref()) {
                _ if digest != self.digest => {}
                Ok(remark) if ruling.holds => return Ok((ruling.quotation.clone(), remark)),
                Ok(_) => {
                    let mut stop = Stop::fail("a model judged that the page contradicts this sentence")
                        .comparing(self.claim, ruling.quotation.clone());
                    stop.0.authority = Authority::Judged;
                    return Err(stop);
                }
                Err(objection) => {
                    self.has_void_ruling = true;
                    undecided.0.message = format!("the plan's ruling does not count: {}", objection.message);
                    undecided = undecided.with_help(objection.help);
                }
            }
        }
        undecided.0.question = Some(self);
        Err(undecided)
    }
}
