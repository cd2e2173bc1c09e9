//! Whose rulings count. [`Judges`] holds what the project has measured, and whether it demands a measurement.

use std::collections::BTreeMap;

/// A model with a prompt. A change of either makes another judge.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Judge {
    /// Its name, without white space.
    pub model: String,
    /// A digest of all that it is told besides the claim and the evidence.
    pub prompt: String,
}

/// How a judge did when it was measured.
#[derive(Clone, Debug)]
pub struct Merit {
    pub figures: String,
    /// Where it misses the project's threshold.
    pub shortfalls: Vec<String>,
}

#[derive(Clone, Debug, Default)]
pub struct Judges {
    /// Without one, every ruling counts.
    pub has_threshold: bool,
    pub measured: BTreeMap<Judge, Merit>,
}

/// Why a judge's rulings do not count.
#[derive(Debug)]
pub struct Objection {
    pub message: String,
    pub help: &'static str,
}

const MEASURE: &str = "measure it with `sayso audit judge --model NAME`, or say in the plan what to check";
const REPLACE: &str = "run without `--frozen`, and with a `--model` that has met the threshold in `sayso audit judge`; \
    or say in the plan what to check";

impl Judge {
    /// A question's digest as a plan keeps it with this judge's ruling: `DIGEST:MODEL@PROMPT`.
    pub fn sign(&self, digest: &str) -> String {
        format!("{digest}:{}@{}", self.model, self.prompt)
    }

    /// The digest and the judge, if the ruling names one.
    pub(crate) fn of(signed: &str) -> (&str, Option<Self>) {
        let (digest, signature) = signed.split_once(':').unwrap_or((signed, ""));
        (digest, signature.rsplit_once('@').map(|(model, prompt)| Self { model: model.into(), prompt: prompt.into() }))
    }
}

impl Judges {
    /// What a reader should know of a judge whose rulings count.
    pub fn admit(&self, judge: Option<&Judge>) -> Result<String, Objection> {
        let object = |message, help| if self.has_threshold { Err(Objection { message, help }) } else { Ok(message) };
        let Some(judge @ Judge { model, .. }) = judge else {
            return object("the judge is unmeasured, as its ruling does not name it".into(), REPLACE);
        };
        match self.measured.get(judge) {
            Some(Merit { shortfalls, .. }) if self.has_threshold && !shortfalls.is_empty() => Err(Objection {
                message: format!("the judge `{model}` has not met the project's threshold: {}", shortfalls.join("; ")),
                help: REPLACE,
            }),
            Some(Merit { figures, .. }) => Ok(format!("the judge `{model}` has {figures}")),
            None if self.measured.keys().any(|other| other.model == *model) => {
                object(format!("the judge `{model}` is unmeasured with this prompt or this kind of evidence"), MEASURE)
            }
            None => object(format!("the judge `{model}` is unmeasured"), MEASURE),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn judge(model: &str, prompt: &str) -> Judge {
        Judge { model: model.into(), prompt: prompt.into() }
    }

    #[test]
    fn a_signature_is_read_back_whatever_the_name() {
        let odd = judge("acorn/oak:7b@main", "0a");
        assert_eq!(Judge::of(&odd.sign("1b")), ("1b", Some(odd)));
        assert_eq!(Judge::of("1b"), ("1b", None));
    }

    #[test]
    fn a_threshold_admits_only_the_model_and_the_prompt_that_met_it() {
        let merit = |shortfalls| Merit { figures: "a kappa of 0.90".into(), shortfalls };
        let measured = [(judge("oak", "0a"), merit(Vec::new())), (judge("elm", "0a"), merit(vec!["too few".into()]))];
        let gated = Judges { has_threshold: true, measured: measured.into() };
        let open = Judges { has_threshold: false, ..gated.clone() };
        assert_eq!(gated.admit(Some(&judge("oak", "0a"))).unwrap(), "the judge `oak` has a kappa of 0.90");
        for (other, objection, remark) in [
            (Some(judge("elm", "0a")), "too few", "a kappa of"),
            (Some(judge("oak", "0b")), "unmeasured with this prompt", "unmeasured"),
            (Some(judge("ash", "0a")), "`ash` is unmeasured", "unmeasured"),
            (None, "does not name it", "unmeasured"),
        ] {
            assert!(gated.admit(other.as_ref()).unwrap_err().message.contains(objection), "{other:?}");
            assert!(open.admit(other.as_ref()).unwrap().contains(remark), "{other:?}");
        }
    }
}
