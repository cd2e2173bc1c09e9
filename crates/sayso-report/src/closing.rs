//! The last lines of the terminal report. In a long run they are all that is read, so they repeat what needs doing.

use sayso_core::outcome::ModelUse;
use sayso_core::run::Run;

use crate::causes::{CauseGroup, new_causes};
use crate::terminal::{DIM, WARNING, paint, verdict};
use crate::wording::{self, count, duration};
use crate::{clean, testimony, trace};

/// With this many scenarios, the first of them have scrolled away.
const LONG_RUN: usize = 10;
const LISTED: usize = 30;
const PLACES: usize = 3;

pub(crate) fn lines(run: &Run, colour: bool, follows_blank_line: bool) -> Vec<String> {
    let labelled = |label: &str, text: &String| format!("{} {}", paint(colour, WARNING, label), clean::line(text));
    let is_long = run.scenarios.len() >= LONG_RUN;
    let flaky = run.scenarios.iter().filter(|scenario| is_long && scenario.flaky);
    let flaky = flaky.map(|scenario| format!("{} ({})", wording::title(scenario), wording::location(scenario)));
    let stale = wording::stale_waivers(run).filter(|_| is_long);
    let stale = stale.map(|(scenario, entry)| format!("{}: {entry}", wording::location(scenario)));
    let lists: [(_, Vec<String>); 5] = [
        ("flaky:", flaky.collect()),
        ("baseline:", stale.collect()),
        ("by hand:", testimony::totals(run).into_iter().collect()),
        ("not run:", wording::not_run(run)),
        ("problem:", run.about.problems.clone()),
    ];
    let notices = lists.iter().flat_map(|(label, texts)| {
        let more = (texts.len() > LISTED).then(|| format!("and {} more", texts.len() - LISTED));
        texts.iter().take(LISTED).cloned().chain(more).map(|text| labelled(label, &text))
    });

    let mut lines = run.model.as_ref().map(model_use).unwrap_or_default();
    if !lines.is_empty() || !follows_blank_line {
        lines.push(String::new());
    }
    let trace = (!run.about.requirements.is_empty()).then(|| trace::lines(&run.about.requirements, &run.scenarios));
    let trace = trace.iter().flatten().map(|line| clean::line(line)).collect();
    for block in [trace, causes(run, colour, is_long), notices.collect()].into_iter().filter(|block| !block.is_empty())
    {
        lines.extend(block.into_iter().chain([String::new()]));
    }
    lines.extend(verdict_lines(run, colour));
    lines
}

/// The verdict and, where the exit status may differ from it, the gate.
pub(crate) fn verdict_lines(run: &Run, colour: bool) -> Vec<String> {
    let painted = |(word, style)| paint(colour, style, word);
    let (counts, time) = (wording::counts(run), duration(run.duration_ms));
    let mut lines = vec![format!("verdict: {} ({counts}) in {time}", painted(verdict(run.verdict)))];
    lines.extend(wording::gate(run).map(|reason| format!("gate: {} ({reason})", painted(verdict(run.gate)))));
    lines
}

fn causes(run: &Run, colour: bool, is_long: bool) -> Vec<String> {
    let groups = new_causes(run);
    let scenarios: usize = groups.iter().map(|group| group.members.len()).sum();
    if scenarios == 0 || (!is_long && scenarios == groups.len()) {
        return Vec::new();
    }
    let mut lines = vec![format!("{} in {}:", count(groups.len(), "cause"), count(scenarios, "scenario"))];
    for CauseGroup { title, verdict: outcome, members } in groups.iter().take(LISTED) {
        let (word, style) = verdict(*outcome);
        lines.push(format!("  {} × {}: {}", members.len(), paint(colour, style, word), clean::line(title)));
        let places: Vec<_> = members.iter().take(PLACES).map(|at| wording::location(&run.scenarios[*at])).collect();
        let more = if members.len() > PLACES { format!(" and {} more", members.len() - PLACES) } else { String::new() };
        lines.push(format!("      {}", paint(colour, DIM, &(places.join(", ") + &more))));
    }
    lines.extend((groups.len() > LISTED).then(|| format!("  and {} more", groups.len() - LISTED)));
    lines
}

fn model_use(ModelUse { calls, input_tokens, output_tokens, duration_ms, plans }: &ModelUse) -> Vec<String> {
    let (plural, time) = (if *calls == 1 { "" } else { "s" }, duration(*duration_ms));
    let used = format!("model: {calls} call{plural}, {input_tokens} tokens in and {output_tokens} out, {time}");
    [used].into_iter().chain(plans.iter().map(|plan| format!("wrote {}", clean::line(plan)))).collect()
}
