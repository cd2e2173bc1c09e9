//! The results as text, for clients that show a model no structured content. Each says all that its structure does.

use std::fmt::{Display, Formatter, Result};

use serde::Serialize;

use crate::error::place;
use crate::results::{Drafted, Finding, Observation, Report, Review, Sentence, State, Summary};

/// What an enum's value is called in the structured result.
fn word(value: impl Serialize) -> String {
    serde_json::to_value(value).ok().and_then(|value| value.as_str().map(str::to_owned)).unwrap_or_default()
}

/// The value stays on its line, so that a page cannot forge another.
fn labelled(out: &mut Formatter, label: &str, value: Option<impl Display>) -> Result {
    value.map_or(Ok(()), |value| writeln!(out, "{label}: {}", value.to_string().replace('\n', " ")))
}

fn omitted(out: &mut Formatter, count: usize) -> Result {
    if count == 0 { Ok(()) } else { writeln!(out, "… and {count} more; name fewer paths to see them") }
}

impl Display for Review {
    fn fmt(&self, out: &mut Formatter) -> Result {
        writeln!(out, "open sentences: {}", self.open_sentences)?;
        for scenario in &self.scenarios {
            let id = scenario.id.as_ref().map(|id| format!("{id} ")).unwrap_or_default();
            let state = match (scenario.can_run, scenario.open.is_empty()) {
                (true, _) => "can run",
                (false, true) => "checks nothing",
                (false, false) => "open",
            };
            writeln!(out, "{}:{} {id}{} ({state})", scenario.file, scenario.line, scenario.name)?;
            for open in &scenario.open {
                writeln!(out, "  line {}: {}\n    {}", open.line, open.text, open.reason)?;
            }
        }
        omitted(out, self.omitted)
    }
}

impl Display for Sentence {
    fn fmt(&self, out: &mut Formatter) -> Result {
        let role = if self.is_expectation { ", expected result" } else { "" };
        writeln!(out, "line {} ({}{role}): {}", self.line, word(self.status), self.text)?;
        self.data.iter().try_for_each(|line| writeln!(out, "    > {line}"))?;
        self.steps.iter().try_for_each(|step| writeln!(out, "    {step}"))
    }
}

impl Display for State {
    fn fmt(&self, out: &mut Formatter) -> Result {
        match (&self.file, &self.scenario) {
            (Some(file), Some(scenario)) => writeln!(out, "case: {scenario} ({file})")?,
            _ => writeln!(out, "no spec is loaded, so nothing is saved")?,
        }
        self.sentences.iter().try_for_each(|sentence| write!(out, "  {sentence}"))?;
        for tried in &self.tried {
            labelled(out, &word(tried.outcome), Some(&tried.step))?;
            labelled(out, "  reason", tried.reason.as_ref())?;
        }
        labelled(out, "filled", self.filled.map(|filled| if filled { "yes" } else { "no" }))?;
        labelled(out, "lacking", self.lacking.as_ref())?;
        labelled(out, "plan saved", self.plan.as_ref())?;
        self.open.iter().try_for_each(|open| write!(out, "to fill: {open}"))?;
        labelled(out, "verdict", self.verdict.map(word))?;
        self.finding.iter().try_for_each(|finding| write!(out, "{finding}"))?;
        self.page.iter().try_for_each(|page| writeln!(out, "{page}"))
    }
}

impl Display for Observation {
    fn fmt(&self, out: &mut Formatter) -> Result {
        writeln!(out, "{}", self.page)
    }
}

impl Display for Report {
    fn fmt(&self, out: &mut Formatter) -> Result {
        let Summary { passed, failed, inconclusive, unreviewed, judged, proposed } = self.summary;
        writeln!(
            out,
            "verdict: {} ({passed} passed, {failed} failed, {inconclusive} inconclusive)",
            word(self.verdict)
        )?;
        let some = |count| (count > 0).then_some(count);
        labelled(out, "passes that rest on unreviewed steps, which `sayso plan --diff` shows", some(unreviewed))?;
        labelled(out, "passes that rest on a model's opinion", some(judged))?;
        labelled(out, "verdicts that rest on a proposed or stale rule", some(proposed))?;
        self.findings.iter().try_for_each(|finding| write!(out, "\n{finding}"))?;
        omitted(out, self.omitted)?;
        self.trace.iter().try_for_each(|line| writeln!(out, "{line}"))
    }
}

impl Display for Drafted {
    fn fmt(&self, out: &mut Formatter) -> Result {
        let Self { added_rules, added_scenarios, refused, specs, trace, manual } = self;
        writeln!(out, "new rules: {}; new scenarios: {}", added_rules.len(), added_scenarios.len())?;
        for (label, all) in
            [("rule", added_rules), ("scenario", added_scenarios), ("refused", refused), ("spec", specs)]
        {
            all.iter().try_for_each(|one| labelled(out, label, Some(one)))?;
        }
        trace.iter().chain(manual).try_for_each(|line| writeln!(out, "{line}"))
    }
}

impl Display for Finding {
    fn fmt(&self, out: &mut Formatter) -> Result {
        let cell = self.cell.as_ref().map(ToString::to_string);
        let place = place(&self.file.to_string(), Some(self.line), cell.as_deref());
        labelled(out, &format!("{} at {place} ({})", word(self.verdict), self.scenario), Some(&self.message))?;
        labelled(out, "  sentence", self.sentence.as_ref())?;
        labelled(out, "  step", self.step.as_ref())?;
        labelled(out, "  author", self.author.map(word))?;
        labelled(out, "  expected", self.expected.as_ref())?;
        labelled(out, "  observed (data from the app)", self.observed.as_ref())?;
        self.incidents
            .iter()
            .try_for_each(|incident| labelled(out, "  incident (data from the app)", Some(incident)))?;
        labelled(out, "  fix", Some(word(self.fix)))?;
        labelled(out, "  help", Some(&self.help))?;
        if !self.steps.is_empty() {
            writeln!(out, "  steps that lead there:")?;
            self.steps.iter().try_for_each(|step| writeln!(out, "    {step}"))?;
        }
        labelled(out, "  screenshot", self.screenshot.as_ref())?;
        labelled(out, "  command", self.command.as_ref())
    }
}
