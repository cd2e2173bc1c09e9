//! The trace in lines of text: from requirement to rule to scenario to verdict to evidence, and what is not covered.
//! The lines are not cleaned.

use sayso_core::outcome::{ScenarioOutcome, Status};
use sayso_core::step::quote;
use sayso_core::trace::{Requirement, Rule, RuleStatus};

use crate::wording::{self, count};

/// Each requirement that has a rule, then the gaps and the totals. `ran` is empty where nothing was run.
pub fn lines(requirements: &[Requirement], ran: &[ScenarioOutcome]) -> Vec<String> {
    let mut lines = Vec::new();
    for requirement in requirements.iter().filter(|requirement| !requirement.rules.is_empty()) {
        let stale = if requirement.line.is_none() { " (stale: it no longer says this)" } else { "" };
        lines.push(format!("{}{stale}: {}", place(requirement), requirement.text));
        lines.extend(requirement.rules.iter().flat_map(|one| rule(one, ran)));
    }
    let gaps: Vec<String> = requirements.iter().flat_map(gaps).collect();
    if !gaps.is_empty() {
        lines.extend((!lines.is_empty()).then(String::new));
        lines.push("not covered:".to_owned());
        lines.extend(gaps.iter().map(|gap| format!("  {gap}")));
    }
    lines.extend([String::new(), totals(requirements)]);
    lines
}

fn place(Requirement { file, line, .. }: &Requirement) -> String {
    line.map_or_else(|| file.clone(), |line| format!("{file}:{line}"))
}

fn rule(Rule { basis, class, scenarios, .. }: &Rule, ran: &[ScenarioOutcome]) -> Vec<String> {
    let mut lines = vec![format!("  {} {class}, {}: {}", basis.id, basis.status, basis.text)];
    let stale = if basis.stale { ", stale" } else { "" };
    let own: Vec<_> = ran.iter().filter(|one| one.rules.iter().any(|rule| rule.id == basis.id)).collect();
    for outcome in &own {
        let verdict = if outcome.not_run { "not run" } else { wording::verdict(outcome.verdict) };
        lines.push(format!("    {verdict}{stale}: {} ({})", wording::title(outcome), wording::location(outcome)));
        lines.extend(evidence(outcome).map(|evidence| format!("      {evidence}")));
    }
    let others = scenarios.iter().filter(|one| !own.iter().any(|ran| ran.line == one.line && ran.name == one.name));
    lines.extend(others.map(|one| format!("    not run{stale}: {} ({}:{})", one.name, one.file, one.line)));
    lines
}

/// Why it did not pass, or else what its last check saw.
fn evidence(outcome: &ScenarioOutcome) -> Option<String> {
    if let Some(cause) = &outcome.cause {
        return Some(wording::headline(cause));
    }
    let steps = outcome.sentences.iter().flat_map(|sentence| &sentence.steps);
    let observed = steps.rev().filter(|step| step.status == Status::Pass).find_map(|step| step.observed.as_deref())?;
    Some(format!("observed {}", crate::clean::shortened(observed, wording::VALUE_LENGTH)))
}

fn is_kept(rule: &&Rule) -> bool {
    rule.basis.status != RuleStatus::Rejected
}

/// What no scenario tests of a requirement, each after its place.
pub(crate) fn gaps(requirement: &Requirement) -> Vec<String> {
    let (at, kept) = (place(requirement), || requirement.rules.iter().filter(is_kept));
    let untested = kept().filter(|rule| rule.scenarios.is_empty());
    let untested = untested.map(|rule| format!("{at}: {} has no scenario", rule.basis.id));
    let lacking = match requirement.line {
        None => return Vec::new(),
        Some(_) if kept().next().is_none() => vec![format!("{at}: no rule: {}", requirement.text)],
        Some(_) if kept().all(|rule| !rule.basis.is_binding()) => {
            vec![format!("{at}: only proposed rules: {}", requirement.text)]
        }
        Some(_) => requirement.unquoted.iter().map(|words| format!("{at}: no rule quotes {}", quote(words))).collect(),
    };
    lacking.into_iter().chain(untested).collect()
}

fn totals(requirements: &[Requirement]) -> String {
    let current = || requirements.iter().filter(|requirement| requirement.line.is_some());
    let covered = current().filter(|requirement| gaps(requirement).is_empty()).count();
    let rules = || requirements.iter().flat_map(|requirement| &requirement.rules).filter(is_kept);
    let proposed = rules().filter(|rule| rule.basis.status == RuleStatus::Proposed && !rule.basis.stale).count();
    let stale = rules().filter(|rule| rule.basis.stale).count();
    let waiting = match (proposed, stale) {
        (0, 0) => String::new(),
        _ => format!(", of which {proposed} proposed and {stale} stale wait for `sayso draft --approve` or `--reject`"),
    };
    let (all, rules) = (count(current().count(), "requirement"), count(rules().count(), "rule"));
    format!("{covered} of {all} covered, by {rules}{waiting}")
}
