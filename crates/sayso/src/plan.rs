//! `sayso plan`: writes each plan's skeleton, shows what waits for review, and records decisions.

use std::path::Path;

use sayso_compile::{Decision, Difference, Plan, Skeleton};
use sayso_core::secret::{Secret, hide};

use crate::cli::PlanArgs;
use crate::exit_code::ExitCode;
use crate::output::say;
use crate::suite::{self, Loaded, Spec, bad_file};

pub fn command(args: &PlanArgs) -> Loaded<ExitCode> {
    let mut specs = suite::load(&args.inputs)?;
    if let [_, second, ..] = &specs[..]
        && !args.entries.is_empty()
    {
        return Err(bad_file(&second.path, None, "`--entry` is a line of one plan, so name only one spec"));
    }
    let decision = args.approve.then_some(Decision::Approve).or(args.reject.then_some(Decision::Reject));
    let mut waiting = 0;
    for spec in &mut specs {
        let path = suite::plan_path(&spec.path);
        if let Some(decision) = decision {
            decide(spec, decision, &args.entries)?;
        }
        if !args.diff {
            let skeleton = sayso_compile::skeleton(&spec.scenarios, &spec.plan, &spec.glossary);
            spec.plan = suite::parse_file(&path, "plan", skeleton.text.as_bytes(), Plan::parse)?;
            suite::write_atomically(&path, &skeleton.text)?;
            say(&format!("wrote {}: {}", path.display(), remainder(&skeleton)));
        }
        let differences = spec.plan.differences();
        if !differences.is_empty() {
            let secrets: Vec<Secret> = spec.scripts().flat_map(|script| script.secrets).collect();
            differences.iter().for_each(|difference| show(&path, difference, &secrets));
        }
        waiting += differences.len();
    }
    if waiting > 0 {
        say(&format!(
            "\n{} for review: `--approve` or `--reject`, with `--entry LINE` for only one",
            counted(waiting, "waits", "wait")
        ));
    }
    Ok(if args.diff && waiting > 0 { ExitCode::Inconclusive } else { ExitCode::Success })
}

fn counted(entries: usize, one: &str, several: &str) -> String {
    if entries == 1 { format!("1 entry {one}") } else { format!("{entries} entries {several}") }
}

fn decide(spec: &mut Spec, decision: Decision, only: &[u32]) -> Loaded<()> {
    let differences = spec.plan.differences();
    let open_to_it = differences.iter().filter(|difference| decision == Decision::Approve || !difference.is_edit);
    let mut lines: Vec<u32> = open_to_it.map(|difference| difference.line).collect();
    if let Some(line) = only.iter().find(|line| !lines.contains(line)) {
        return Err(bad_file(
            &suite::plan_path(&spec.path),
            Some(*line),
            "no entry that waits for review starts on this line",
        ));
    }
    lines.retain(|line| only.is_empty() || only.contains(line));
    lines.iter().for_each(|line| spec.plan.decide(*line, decision));
    let done = if decision == Decision::Approve { "approved" } else { "rejected" };
    say(&counted(lines.len(), done, done));
    if decision == Decision::Approve && only.is_empty() {
        let recorded = spec.plan.record_checks();
        if recorded > 0 {
            say(&format!("{} checks recorded as approved", counted(recorded, "has its", "have their")));
        }
    }
    Ok(())
}

fn remainder(skeleton: &Skeleton) -> String {
    let open = match skeleton.open {
        0 => "every sentence has steps".to_owned(),
        1 => "1 sentence is open".to_owned(),
        count => format!("{count} sentences are open"),
    };
    if skeleton.stale > 0 { format!("{open}; stale entries moved to comments: {}", skeleton.stale) } else { open }
}

fn show(path: &Path, Difference { line, scenario, sentence, lines, .. }: &Difference, secrets: &[Secret]) {
    say("");
    let head = [format!("{}:{line} ({scenario})", path.display()), format!("> {sentence}")];
    for mut line in head.into_iter().chain(lines.iter().map(|(sign, step)| format!("{sign} {step}"))) {
        hide(&mut line, secrets);
        say(&line.replace(char::is_control, " "));
    }
}
