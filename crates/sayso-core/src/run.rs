//! A finished [`Run`]: what `--json` prints, what is saved as `run.json`, and what every report is made from.
//!
//! A field may be added but never renamed or removed.

use serde::{Deserialize, Serialize};

use crate::outcome::{ModelUse, ScenarioOutcome, Verdict};
use crate::script::Script;
use crate::trace::Requirement;

/// Changes only when a field is renamed or removed.
pub const VERSION: u32 = 1;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Run {
    pub version: u32,
    pub verdict: Verdict,
    /// What the exit status says: the verdict without the results that the baseline excuses, and with a failure of a
    /// proposed rule as inconclusive.
    #[serde(default)]
    pub gate: Verdict,
    pub summary: Summary,
    pub duration_ms: u64,
    #[serde(default)]
    pub about: About,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub model: Option<ModelUse>,
    /// In the order of their `index`.
    pub scenarios: Vec<ScenarioOutcome>,
}

/// What was tested, where and how. No text in here holds a secret.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct About {
    /// The version of sayso.
    pub sayso: String,
    /// When the run started, in milliseconds since 1970.
    pub started_ms: u64,
    pub url: String,
    /// The name of an environment of the project.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub environment: Option<String>,
    /// What the project calls the version under test.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub build: Option<String>,
    /// The commit of the folder that sayso was run in.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub commit: Option<String>,
    /// The browser's name and version.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub browser: Option<String>,
    /// What the browser was made to look like, such as `Pixel 7, de-DE`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub emulation: Option<String>,
    pub seed: u64,
    pub workers: usize,
    /// How many scenarios were selected, in all shards together.
    pub selected: usize,
    /// A digest of the selected scenarios' keys. Shards of one run have the same.
    pub selection: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub shard: Option<Shard>,
    /// The flags that narrowed the selection, as they were given.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub filters: Vec<String>,
    /// The scenarios that the filters left out.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub unselected: Vec<Unselected>,
    /// A flaky scenario counts as a failure in the gate.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub fail_on_flaky: bool,
    /// What went wrong outside any scenario, such as a hook or a missing shard. The run cannot pass with one.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub problems: Vec<String>,
    /// The project's requirements, if one of the scenarios tests a rule.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub requirements: Vec<Requirement>,
}

/// One part of a run, counted from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Shard {
    pub current: usize,
    pub total: usize,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Unselected {
    pub file: String,
    pub line: u32,
    pub name: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub id: Option<String>,
}

impl From<Script> for Unselected {
    fn from(Script { file, line, name, id, .. }: Script) -> Self {
        Self { file, line, name, id }
    }
}

/// How many scenarios have each verdict. The first three numbers add up to all of them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Summary {
    pub passed: usize,
    pub failed: usize,
    pub inconclusive: usize,
    /// How many of the passes rest on a model's opinion.
    #[serde(skip_serializing_if = "is_zero")]
    pub judged: usize,
    /// How many of the passes needed a retry.
    #[serde(skip_serializing_if = "is_zero")]
    pub flaky: usize,
    /// How many of the inconclusive scenarios were never started.
    #[serde(skip_serializing_if = "is_zero")]
    pub not_run: usize,
    /// How many of the failed and inconclusive scenarios the baseline excuses.
    #[serde(skip_serializing_if = "is_zero")]
    pub waived: usize,
    /// How many of the failures rest on a proposed or stale rule.
    #[serde(skip_serializing_if = "is_zero")]
    pub proposed: usize,
}

fn is_zero(count: &usize) -> bool {
    *count == 0
}

impl Run {
    /// Puts the scenarios in order and adds up their verdicts.
    pub fn new(about: About, mut scenarios: Vec<ScenarioOutcome>, duration_ms: u64, model: Option<ModelUse>) -> Self {
        scenarios.sort_by_key(|scenario| scenario.index);
        let count = |counts: &dyn Fn(&ScenarioOutcome) -> bool| scenarios.iter().filter(|one| counts(one)).count();
        let summary = Summary {
            passed: count(&|one| one.verdict == Verdict::Pass),
            failed: count(&|one| one.verdict == Verdict::Fail),
            inconclusive: count(&|one| one.verdict == Verdict::Inconclusive),
            judged: count(&|one| one.verdict == Verdict::Pass && one.is_judged()),
            flaky: count(&|one| one.flaky),
            not_run: count(&|one| one.not_run),
            waived: count(&ScenarioOutcome::is_waived),
            proposed: count(&|one| one.verdict == Verdict::Fail && one.is_proposed()),
        };
        let problem = (!about.problems.is_empty()).then_some(Verdict::Inconclusive);
        let verdict = overall(scenarios.iter().map(|one| one.verdict).chain(problem));
        let gated = |one: &ScenarioOutcome| match one {
            _ if one.is_waived() => Verdict::Pass,
            _ if one.flaky && about.fail_on_flaky => Verdict::Fail,
            _ if one.verdict == Verdict::Fail && one.is_proposed() => Verdict::Inconclusive,
            _ => one.verdict,
        };
        // A suite may have fewer scenarios than shards.
        let spare_shard = about.shard.filter(|_| about.selected > 0).map(|_| Verdict::Pass);
        let gate = overall(scenarios.iter().map(gated).chain(problem).chain(spare_shard));
        Self { version: VERSION, verdict, gate, summary, duration_ms, about, model, scenarios }
    }
}

/// Fail beats inconclusive, which beats pass. A run of nothing is inconclusive.
pub fn overall(verdicts: impl IntoIterator<Item = Verdict>) -> Verdict {
    let gravity = |verdict: &Verdict| match verdict {
        Verdict::Pass => 0,
        Verdict::Inconclusive => 1,
        Verdict::Fail => 2,
    };
    verdicts.into_iter().max_by_key(gravity).unwrap_or(Verdict::Inconclusive)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::outcome::Verdict::{Fail, Inconclusive, Pass};
    use crate::outcome::{Authority, Cause, Standing, Waiver, WaiverKind};
    use crate::trace::{Basis, RuleStatus};

    fn scenario(verdict: Verdict, standing: Option<Standing>) -> ScenarioOutcome {
        let waiver = |standing| Waiver { kind: WaiverKind::Known, reason: "late".into(), expires: "".into(), standing };
        ScenarioOutcome { verdict, waiver: standing.map(waiver), ..ScenarioOutcome::default() }
    }

    fn verdicts(about: About, scenarios: Vec<ScenarioOutcome>) -> (Verdict, Verdict) {
        let run = Run::new(about, scenarios, 0, None);
        (run.verdict, run.gate)
    }

    #[test]
    fn the_gravest_verdict_wins_and_nothing_is_inconclusive() {
        assert_eq!(overall([Pass, Pass]), Pass);
        assert_eq!(overall([Pass, Inconclusive, Pass]), Inconclusive);
        assert_eq!(overall([Inconclusive, Fail, Pass, Inconclusive]), Fail);
        assert_eq!(verdicts(About::default(), Vec::new()), (Inconclusive, Inconclusive));
    }

    #[test]
    fn only_a_waiver_that_applies_opens_the_gate_and_none_changes_the_verdict() {
        let with = |standing| verdicts(About::default(), vec![scenario(Pass, None), scenario(Fail, Some(standing))]);
        assert_eq!(with(Standing::Applies), (Fail, Pass));
        assert_eq!(with(Standing::Expired), (Fail, Fail));
        assert_eq!(with(Standing::Differs), (Fail, Fail));
    }

    #[test]
    fn only_a_rule_that_binds_fails_the_gate() {
        let gate = |status, stale, authority| {
            let rules = vec![Basis { id: "R1".into(), text: "Loans end".into(), status, stale }];
            let cause = Some(Cause { authority, ..Cause::default() });
            verdicts(About::default(), vec![ScenarioOutcome { rules, cause, ..scenario(Fail, None) }])
        };
        assert_eq!(gate(RuleStatus::Proposed, false, Authority::Proposed), (Fail, Inconclusive));
        assert_eq!(gate(RuleStatus::Approved, true, Authority::Judged), (Fail, Inconclusive));
        assert_eq!(gate(RuleStatus::Proposed, false, Authority::Implicit), (Fail, Fail));
        assert_eq!(gate(RuleStatus::Stated, false, Authority::Spec), (Fail, Fail));
    }

    #[test]
    fn a_problem_or_an_unwanted_flake_shuts_the_gate() {
        let flaky = || vec![ScenarioOutcome { flaky: true, ..scenario(Pass, None) }];
        assert_eq!(verdicts(About::default(), flaky()), (Pass, Pass));
        assert_eq!(verdicts(About { fail_on_flaky: true, ..About::default() }, flaky()), (Pass, Fail));
        let troubled = About { problems: vec!["shard 2/2 is missing".into()], ..About::default() };
        assert_eq!(verdicts(troubled, flaky()), (Inconclusive, Inconclusive));
    }
}
