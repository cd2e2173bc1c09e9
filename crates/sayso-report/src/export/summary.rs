//! A run in Markdown, for a job's summary. What matters most comes first, so that the end can be cut.

use sayso_core::outcome::{ScenarioOutcome, Verdict};
use sayso_core::run::Run;

use crate::causes::{CauseGroup, new_causes};
use crate::wording::{self, count};
use crate::{clean, grounds, testimony};

const CUT: &str = "\nThe rest does not fit. `run.json` has all of it.\n";
const MEMBERS: usize = 20;
const DIAGNOSTIC_LENGTH: usize = 3000;

/// The summary, in at most `room` bytes.
pub fn job_summary(run: &Run, room: usize) -> String {
    let mut text = String::new();
    for block in blocks(run) {
        if text.len() + block.len() + CUT.len() > room {
            return if CUT.len() > room { text } else { text + CUT };
        }
        text.push_str(&block);
    }
    text
}

pub(super) fn totals(run: &Run) -> String {
    let gate = wording::gate(run).map(|reason| format!(" Gate: {} ({reason}).", wording::verdict(run.gate)));
    let (verdict, time) = (wording::verdict(run.verdict), wording::duration(run.duration_ms));
    format!("Verdict: {verdict} ({}) in {time}.{}", wording::counts(run), gate.unwrap_or_default())
}

fn blocks(run: &Run) -> Vec<String> {
    let mut blocks =
        vec![format!("\n## {} sayso: {}\n\n{}\n\n", sign(run.gate), wording::verdict(run.gate), totals(run))];
    blocks.extend(wording::facts(&run.about).iter().map(|(name, value)| format!("- {name}: {}\n", inline(value))));
    let mut section = |title: &str, items: Vec<String>| {
        blocks.extend((!items.is_empty()).then(|| format!("\n### {title}\n\n")).into_iter().chain(items));
    };
    let bullets = |texts: &[String]| texts.iter().map(|text| format!("- {}\n", inline(text))).collect();
    let scenarios = |note: &dyn Fn(&ScenarioOutcome) -> Option<String>| {
        run.scenarios.iter().filter_map(|scenario| Some(item(scenario, &note(scenario)?))).collect()
    };
    section("Problems", bullets(&wording::problems(run)));
    section("Not run", bullets(&wording::not_run(run)));
    section("Causes", new_causes(run).iter().map(|group| cause(run, group)).collect());
    let said = |one: &ScenarioOutcome| {
        testimony::lines(one).map(|(label, text)| format!("{label} {text}")).reduce(|all, more| all + "; " + &more)
    };
    section("What people say", scenarios(&said));
    let earlier =
        |one: &ScenarioOutcome| one.attempts.first().map(|first| wording::finding(first.verdict, &first.cause));
    section("Flaky", scenarios(&|one| one.flaky.then(|| earlier(one).unwrap_or_default())));
    section("Baseline entries to revise", wording::stale_waivers(run).map(|(one, entry)| item(one, &entry)).collect());
    section(
        "Excused by the baseline",
        scenarios(&|one| one.waiver.as_ref().filter(|_| one.is_waived()).map(wording::waiver)),
    );
    let is_judged = |one: &ScenarioOutcome| one.verdict == Verdict::Pass && one.is_judged();
    section("Passed on a model's opinion", scenarios(&|one| is_judged(one).then(String::new)));
    blocks
}

fn sign(verdict: Verdict) -> &'static str {
    match verdict {
        Verdict::Pass => "✅",
        Verdict::Fail => "❌",
        Verdict::Inconclusive => "⚠️",
    }
}

fn cause(run: &Run, CauseGroup { title, verdict, members }: &CauseGroup) -> String {
    let (word, scenarios) = (wording::verdict(*verdict), count(members.len(), "scenario"));
    let mut text = format!("{} **{word}, {scenarios}:** {}\n\n", sign(*verdict), inline(title));
    text.extend(members.iter().take(MEMBERS).map(|at| item(&run.scenarios[*at], "")));
    text.extend((members.len() > MEMBERS).then(|| format!("- and {} more\n", members.len() - MEMBERS)));
    if let Some(diagnostic) = grounds::text(&run.scenarios[members[0]]) {
        let diagnostic = clean::shortened(&diagnostic, DIAGNOSTIC_LENGTH);
        let fence = ticks_around(&diagnostic) + "``";
        text.push_str(&format!("\n{fence}text\n{diagnostic}\n{fence}\n"));
    }
    text + "\n"
}

fn item(scenario: &ScenarioOutcome, note: &str) -> String {
    let note = if note.is_empty() { String::new() } else { format!(": {note}") };
    format!("- {}\n", inline(&format!("{} ({}){note}", wording::title(scenario), wording::location(scenario))))
}

/// Text that stays text. Only a code span keeps GitHub from making links, mentions and formulas of it as well.
fn inline(text: &str) -> String {
    let text = clean::shortened(&clean::line(text), 600);
    let ticks = ticks_around(&text);
    format!("{ticks} {text} {ticks}")
}

/// More backticks than the text has in a row.
fn ticks_around(text: &str) -> String {
    "`".repeat(text.split(|c| c != '`').map(str::len).max().unwrap_or_default() + 1)
}

#[cfg(test)]
mod tests {
    use sayso_core::run::About;

    use super::*;

    #[test]
    fn a_long_summary_is_cut_between_blocks_and_keeps_its_verdict() {
        let about = About { problems: vec!["é".repeat(100); 50], ..About::default() };
        let run = Run::new(about, Vec::new(), 0, None);
        assert!(!job_summary(&run, 1 << 20).contains(CUT));
        let cut = job_summary(&run, 2000);
        assert!(cut.len() <= 2000 && cut.contains("sayso: inconclusive") && cut.ends_with(&format!("é `\n{CUT}")));
        assert_eq!(job_summary(&run, 10), "");
    }
}
