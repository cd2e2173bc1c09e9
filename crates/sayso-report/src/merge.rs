//! Makes one run of several: the shards of a run, a rerun over an earlier run, or runs of different specs.
//!
//! Shards that name the same selection are put together first. The whole runs are then laid over each other, oldest
//! first. Whatever does not add up becomes one of the run's problems, so that it cannot pass.

use std::collections::{BTreeSet, HashMap, HashSet};

use sayso_core::outcome::{Attempt, ModelUse, ScenarioOutcome, Verdict};
use sayso_core::run::{About, Run, overall};

use crate::load::{align_keys, shortfall};
use crate::wording::{self, count};

/// How many shards or scenarios a problem names.
const NAMED: usize = 10;

/// A single shard is not a whole run either, and says which are missing.
pub fn merge(mut runs: Vec<Run>) -> Run {
    align_keys(&mut runs);
    runs.sort_by_key(|run| run.about.started_ms);
    let mut problems = differences(&runs);
    let are_alike = problems.is_empty();
    let mut parts: Vec<Vec<Run>> = Vec::new();
    for run in runs {
        match parts.iter_mut().find(|parts| origin(&parts[0].about).is_some_and(|one| Some(one) == origin(&run.about)))
        {
            Some(parts) => parts.push(run),
            None => parts.push(vec![run]),
        }
    }
    if parts.iter().filter(|parts| !missing_shards(parts).is_empty()).count() > 1 {
        problems.push("the shards are of different runs: they do not select the same scenarios in the same way".into());
    }
    let whole = parts.into_iter().map(join).reduce(|earlier, later| overlay(earlier, later, are_alike));
    let Run { mut about, scenarios, duration_ms, model, .. } =
        whole.unwrap_or_else(|| Run::new(About::default(), Vec::new(), 0, None));
    about.problems.splice(0..0, problems);
    let mut seen = HashSet::new();
    about.problems.retain(|problem| seen.insert(problem.clone()));
    Run::new(about, scenarios, duration_ms, model)
}

/// What the parts of one run have in common. A whole run shares it only with a copy of itself.
fn origin(about: &About) -> Option<(&str, usize, Option<usize>, u64)> {
    match about.shard {
        Some(shard) => Some((&about.selection, about.selected, Some(shard.total), 0)),
        None => (about.started_ms > 0).then_some((&about.selection, about.selected, None, about.started_ms)),
    }
}

/// Addresses may differ, since each machine may serve its own copy of the app.
fn differences(runs: &[Run]) -> Vec<String> {
    let differ = |what: &str, fact: fn(&About) -> &Option<String>| {
        let values: BTreeSet<_> = runs.iter().map(|run| fact(&run.about).as_deref().unwrap_or("(none)")).collect();
        (values.len() > 1).then(|| format!("the runs are of different {what}: {}", listing(values)))
    };
    let found = [
        differ("builds", |about| &about.build),
        differ("commits", |about| &about.commit),
        differ("environments", |about| &about.environment),
        differ("emulations", |about| &about.emulation),
    ];
    found.into_iter().flatten().collect()
}

fn listing(items: impl IntoIterator<Item = impl ToString>) -> String {
    let mut items: Vec<String> = items.into_iter().take(NAMED + 1).map(|item| item.to_string()).collect();
    if let Some(last) = items.get_mut(NAMED) {
        *last = "…".into();
    }
    items.join(", ")
}

/// The first few of them.
fn missing_shards(parts: &[Run]) -> Vec<String> {
    let given: HashSet<usize> = parts.iter().filter_map(|part| Some(part.about.shard?.current)).collect();
    let total = parts[0].about.shard.map_or(0, |shard| shard.total);
    (1..=total).filter(|shard| !given.contains(shard)).take(NAMED + 1).map(|shard| format!("{shard}/{total}")).collect()
}

/// Puts the parts of one run together. There is at least one.
fn join(parts: Vec<Run>) -> Run {
    let missing = missing_shards(&parts);
    let mut about = About { shard: None, workers: 0, problems: Vec::new(), ..parts[0].about.clone() };
    let (mut scenarios, mut places) = (Vec::<ScenarioOutcome>::new(), HashMap::<String, usize>::new());
    let (mut duration_ms, mut model, mut shards, mut doubled) = (0, None, HashSet::new(), Vec::new());
    for part in parts {
        let shard = part.about.shard.map(|shard| format!("shard {}/{}", shard.current, shard.total));
        let is_repeat = !shards.insert(shard.clone());
        if is_repeat {
            about.problems.push(format!("{} is given more than once", shard.as_deref().unwrap_or("the same run")));
        }
        let label = shard.map(|shard| shard + ": ").unwrap_or_default();
        about.problems.extend(part.about.problems.iter().map(|problem| format!("{label}{problem}")));
        about.workers = about.workers.saturating_add(part.about.workers);
        about.fail_on_flaky |= part.about.fail_on_flaky;
        about.browser = about.browser.or(part.about.browser);
        (duration_ms, model) = (duration_ms.max(part.duration_ms), sum(model, part.model));
        for scenario in part.scenarios {
            let place = *places.entry(scenario.key.clone()).or_insert(scenarios.len());
            match scenarios.get_mut(place) {
                Some(known) => {
                    doubled.extend((!is_repeat).then(|| wording::location(&scenario)));
                    keep_graver(known, scenario);
                }
                None => scenarios.push(scenario),
            }
        }
    }
    if !doubled.is_empty() {
        about.problems.push(format!("more than one result is given for {}", listing(doubled)));
    }
    let (held, selected) = (scenarios.len(), about.selected);
    if !missing.is_empty() {
        let lost = count(selected.saturating_sub(held), "scenario");
        about.problems.push(format!("missing, with {lost}: shard {}", listing(missing)));
    } else if selected > 0 && held != selected && about.problems.is_empty() {
        about.problems.push(shortfall(selected, held));
    }
    Run::new(about, scenarios, duration_ms, model)
}

fn keep_graver(known: &mut ScenarioOutcome, other: ScenarioOutcome) {
    if overall([known.verdict, other.verdict]) != known.verdict {
        *known = ScenarioOutcome { index: known.index, ..other };
    }
}

/// Lays a later run over an earlier one. Unless both tested the same thing, a later pass undoes no failure.
fn overlay(earlier: Run, later: Run, are_alike: bool) -> Run {
    let Run { mut about, mut scenarios, .. } = earlier;
    let places: HashMap<String, usize> = scenarios.iter().map(|one| one.key.clone()).zip(0..).collect();
    let after_last = scenarios.last().map_or(0, |last| last.index.saturating_add(1));
    let mut added = 0;
    for scenario in later.scenarios {
        match places.get(&scenario.key) {
            Some(place) if are_alike => retry(&mut scenarios[*place], scenario),
            Some(place) => keep_graver(&mut scenarios[*place], scenario),
            None => {
                scenarios.push(ScenarioOutcome { index: after_last.saturating_add(added), ..scenario });
                added += 1;
            }
        }
    }
    if added > 0 {
        about.selected = about.selected.saturating_add(added).max(scenarios.len());
        about.selection.clear();
        about.filters.extend(later.about.filters);
        about.unselected.extend(later.about.unselected);
        let mut seen: HashSet<_> = scenarios.iter().map(|one| (one.file.clone(), one.line, one.name.clone())).collect();
        about.unselected.retain(|one| seen.insert((one.file.clone(), one.line, one.name.clone())));
    }
    if !later.about.requirements.is_empty() {
        about.requirements = later.about.requirements;
    }
    about.problems.extend(later.about.problems);
    about.fail_on_flaky |= later.about.fail_on_flaky;
    Run::new(about, scenarios, earlier.duration_ms.saturating_add(later.duration_ms), sum(earlier.model, later.model))
}

/// Counts a later result as one more attempt.
fn retry(known: &mut ScenarioOutcome, mut later: ScenarioOutcome) {
    let attempt = |outcome: &ScenarioOutcome| {
        let cause = outcome.cause.clone().filter(|_| !outcome.not_run)?;
        Some(Attempt { verdict: outcome.verdict, cause, duration_ms: outcome.duration_ms })
    };
    // An audit speaks of certain steps, and stands for as long as they do.
    let is_unchanged = spelling(known).eq(spelling(&later));
    if later.not_run {
        known.audit = known.audit.take().or(later.audit.filter(|_| is_unchanged));
        return;
    }
    if is_unchanged && later.verdict == Verdict::Pass {
        later.audit = later.audit.or(known.audit.take());
    }
    // That sayso could not tell the second time does not clear the app.
    if (known.verdict, later.verdict) == (Verdict::Fail, Verdict::Inconclusive) {
        let last = attempt(&later);
        known.attempts.extend(later.attempts.into_iter().chain(last));
        return;
    }
    let was_unsteady = known.flaky || (known.verdict != Verdict::Pass && !known.not_run);
    later.flaky |= later.verdict == Verdict::Pass && was_unsteady;
    later.attempts.splice(0..0, known.attempts.iter().cloned().chain(attempt(known)));
    *known = ScenarioOutcome { index: known.index, ..later };
}

/// The lines, sentences and steps of a scenario.
fn spelling(scenario: &ScenarioOutcome) -> impl Iterator<Item = (u32, &String)> {
    scenario.sentences.iter().flat_map(|sentence| {
        let steps = sentence.steps.iter().map(|step| &step.step);
        [&sentence.text].into_iter().chain(steps).map(|text| (sentence.line, text))
    })
}

fn sum(one: Option<ModelUse>, other: Option<ModelUse>) -> Option<ModelUse> {
    one.into_iter().chain(other).reduce(|one, other| ModelUse {
        calls: one.calls.saturating_add(other.calls),
        input_tokens: one.input_tokens.saturating_add(other.input_tokens),
        output_tokens: one.output_tokens.saturating_add(other.output_tokens),
        duration_ms: one.duration_ms.saturating_add(other.duration_ms),
        plans: one.plans.into_iter().chain(other.plans).collect::<BTreeSet<_>>().into_iter().collect(),
    })
}
