//! Reports in other tools' formats. None of those has sayso's three verdicts, so each scenario is first seen as a
//! [`Case`] with a [`Mark`]. A run whose gate is not a pass always has a case that is marked red.

pub(crate) mod ctrf;
pub(crate) mod cucumber;
pub(crate) mod github;
pub(crate) mod junit;
pub(crate) mod summary;

use std::borrow::Cow;
use std::collections::HashMap;

use sayso_core::outcome::{Cause, ScenarioOutcome, Verdict, WaiverKind};
use sayso_core::run::Run;

use crate::{testimony, wording};

/// Stands for the file of the case that carries a run's problems.
const RUN: &str = "sayso";

/// How a scenario counts in the gate.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Mark {
    Passed,
    Failed,
    /// Also a scenario that was never started.
    Inconclusive,
    Waived(WaiverKind),
}

struct Case<'a> {
    scenario: Cow<'a, ScenarioOutcome>,
    /// No other case of its file has the same, since importers match on it.
    title: String,
    mark: Mark,
}

impl Case<'_> {
    /// Why it is not a plain pass, in a line.
    fn message(&self) -> Option<String> {
        let scenario = &*self.scenario;
        let result = match scenario.verdict {
            _ if scenario.not_run && scenario.is_waived() => None,
            _ if scenario.not_run => Some(format!("not run: {}", wording::reason(scenario))),
            Verdict::Fail => Some(wording::reason(scenario)),
            Verdict::Inconclusive => Some(format!("inconclusive: {}", wording::reason(scenario))),
            Verdict::Pass if scenario.flaky => Some("flaky: it passed only on a retry".to_owned()),
            Verdict::Pass => None,
        };
        let judged = self.is_judged_pass().then(|| "judged: the pass rests on a model's opinion".to_owned());
        let waiver = scenario.waiver.as_ref().map(wording::waiver);
        let said = testimony::lines(scenario).map(|(label, text)| format!("{label} {text}"));
        let parts: Vec<String> =
            [waiver, result, judged].into_iter().flatten().chain(wording::proposals(scenario)).chain(said).collect();
        (!parts.is_empty()).then(|| parts.join("; "))
    }

    fn is_judged_pass(&self) -> bool {
        self.scenario.verdict == Verdict::Pass && self.scenario.is_judged()
    }

    /// The author's tags, then sayso's own for what the format cannot say.
    fn tags(&self) -> Vec<&str> {
        let own = [
            ("sayso:inconclusive", self.scenario.verdict == Verdict::Inconclusive && !self.scenario.not_run),
            ("sayso:not-run", self.scenario.not_run),
            ("sayso:known", self.mark == Mark::Waived(WaiverKind::Known)),
            ("sayso:manual", self.mark == Mark::Waived(WaiverKind::Manual)),
            ("sayso:flaky", self.scenario.flaky),
            ("sayso:judged", self.is_judged_pass()),
            ("sayso:proposed", self.scenario.is_proposed()),
        ];
        let own = own.into_iter().filter(|(_, applies)| *applies).map(|(tag, _)| tag);
        self.scenario.tags.iter().map(String::as_str).chain(own).collect()
    }
}

/// The cases of each file, in the order of the run. What went wrong outside any scenario is one more case.
fn files(run: &Run) -> Vec<Vec<Case<'_>>> {
    let (mut files, mut places, mut titles) = (Vec::<Vec<Case>>::new(), HashMap::new(), HashMap::new());
    for scenario in run.scenarios.iter().map(Cow::Borrowed).chain(whole(run).map(Cow::Owned)) {
        let mark = match (scenario.waiver.as_ref().filter(|_| scenario.is_waived()), scenario.verdict) {
            (Some(waiver), _) => Mark::Waived(waiver.kind),
            (None, Verdict::Pass) if scenario.flaky && run.about.fail_on_flaky => Mark::Failed,
            (None, Verdict::Pass) => Mark::Passed,
            (None, Verdict::Fail) if scenario.is_proposed() => Mark::Inconclusive,
            (None, Verdict::Fail) => Mark::Failed,
            (None, Verdict::Inconclusive) => Mark::Inconclusive,
        };
        let place = *places.entry(scenario.file.clone()).or_insert(files.len());
        files.resize_with(files.len().max(place + 1), Vec::new);
        let title = wording::title(&scenario);
        let count = *titles.entry((place, title.clone())).and_modify(|count| *count += 1).or_insert(1);
        let title = if count == 1 { title } else { format!("{title} #{count}") };
        files[place].push(Case { scenario, title, mark });
    }
    files
}

/// It has no line, by which the formats know that it stands in no file.
fn whole(run: &Run) -> Option<ScenarioOutcome> {
    let message = Some(wording::problems(run).join("; ")).filter(|message| !message.is_empty())?;
    Some(ScenarioOutcome {
        file: RUN.into(),
        name: "The run as a whole".into(),
        key: RUN.into(),
        verdict: Verdict::Inconclusive,
        cause: Some(Cause { message, ..Cause::default() }),
        ..ScenarioOutcome::default()
    })
}

/// The object without its members that are null or empty lists, at any depth. `keep` names lists that may be empty.
fn trimmed(mut value: serde_json::Value, keep: &[&str]) -> serde_json::Value {
    fn trim(value: &mut serde_json::Value, keep: &[&str]) {
        if let Some(members) = value.as_object_mut() {
            let is_empty = |value: &serde_json::Value| value.as_array().is_some_and(Vec::is_empty);
            members.retain(|name, value| !value.is_null() && (!is_empty(value) || keep.contains(&name.as_str())));
            members.values_mut().for_each(|member| trim(member, keep));
        }
        value.as_array_mut().into_iter().flatten().for_each(|item| trim(item, keep));
    }
    trim(&mut value, keep);
    value
}
