//! `sayso audit PATH…`: a run in which each scenario that passes is tried against faults, and each plan is looked over.

use std::io;
use std::path::{Path, PathBuf};

use clap::Args;
use sayso_core::outcome::Event;
use sayso_core::run::Run;
use sayso_core::time::Time;
use sayso_project::{Keep, RunTable, Workers};
use sayso_report::audit::{Report, Totals};
use sayso_report::{Format, Progress, Reporter};

use super::auditor::Auditor;
use crate::exit_code::ExitCode;
use crate::output::{Output, has_colour};
use crate::run::{Round, RunArgs, SelectionArgs};
use crate::signals::Signals;
use crate::stage::StageArgs;
use crate::suite::{Loaded, ProjectArgs, STATE};

const AUDIT: &str = "Audit";

#[derive(Args)]
pub struct ScenariosArgs {
    /// Specs, folders of them, or FILE:LINE for one scenario [default: the project's `specs`]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    #[command(flatten)]
    project: ProjectArgs,
    #[command(flatten)]
    stage: StageArgs,
    #[command(flatten)]
    pub output: Output,
    #[command(flatten)]
    selection: SelectionArgs,
    /// Only look for weak plans; neither a browser nor the app is needed
    #[arg(long, conflicts_with_all = ["min_score", "budget", "faults"], help_heading = AUDIT)]
    no_browser: bool,
    /// Exit with 1 if a smaller share of the faults is caught, such as 0.8 or 80%
    #[arg(long, value_name = "SHARE", value_parser = share, help_heading = AUDIT)]
    min_score: Option<f64>,
    /// Exit with 1 if a plan is weak
    #[arg(long, help_heading = AUDIT)]
    fail_on_weak: bool,
    /// Start no further run after this long, such as 10m [default: no limit]
    #[arg(long, value_name = "TIME", help_heading = AUDIT)]
    budget: Option<Time>,
    /// How many faults are aimed at each scenario's actions and their effects, besides those aimed at its checks
    #[arg(long, value_name = "N", default_value_t = 10, help_heading = AUDIT)]
    faults: usize,
    /// Choose the same faults and values as the audit that reported this number
    #[arg(long, value_name = "N", help_heading = AUDIT)]
    seed: Option<u64>,
    /// How many scenarios are audited at once: a number, or a share of the cores [default: as for `run`]
    #[arg(long, short = 'j', env = "SAYSO_WORKERS", value_name = "N", help_heading = AUDIT)]
    workers: Option<Workers>,
    /// Also write these reports, such as html
    #[arg(long = "reporter", value_name = "NAMES", value_delimiter = ',', help_heading = AUDIT)]
    formats: Vec<Format>,
    /// Save the audit and its pictures here [default: .sayso/audit]
    #[arg(long = "output", value_name = "DIR", help_heading = AUDIT)]
    folder: Option<PathBuf>,
}

fn share(text: &str) -> Result<f64, &'static str> {
    let (number, whole) = text.strip_suffix('%').map_or((text, None), |number| (number, Some(100.0)));
    let number: f64 = number.trim().parse().unwrap_or(f64::NAN);
    let share = number / whole.unwrap_or(if number > 1.0 { 100.0 } else { 1.0 });
    (0.0..=1.0).contains(&share).then_some(share).ok_or("write a share, such as 0.8 or 80%")
}

pub async fn command(args: ScenariosArgs) -> Loaded<ExitCode> {
    let ScenariosArgs { paths, project, mut stage, output, selection, seed, min_score, no_browser, .. } = args;
    if no_browser {
        stage.url = "about:blank".parse().ok();
    }
    let mut folder = PathBuf::new();
    // What the project says of a run's reports and limits is not meant for an audit.
    let arrange = |table: RunTable, root: &Path| {
        folder = args.folder.unwrap_or_else(|| root.join(STATE).join("audit"));
        RunTable {
            workers: args.workers.or(table.workers),
            recording: (!args.formats.contains(&Format::Html)).then_some(Keep::None),
            reporters: args.formats,
            output: Some(folder.clone()),
            global_timeout: None,
            max_failures: None,
            ..table
        }
    };
    let run = RunArgs::of(paths, project, stage, selection, seed);
    let (round, specs) = Round::arranged(&run, arrange)?;
    let budget = args.budget.map(|time| time.0);
    let auditor = Auditor::new(&specs, &round, (!no_browser).then_some(args.faults), budget, folder.clone());
    let reporters: Vec<Box<dyn Reporter>> =
        vec![Box::new(Progress::new()), Box::new(Printer { output, min_score, folder })];
    let gate = Gate { min_score, no_browser, fail_on_weak: args.fail_on_weak };
    Ok(round.audited_by(auditor).play_to(&mut None, &mut Signals::listen(), reporters, |run| gate.code(run)).await)
}

struct Printer {
    output: Output,
    min_score: Option<f64>,
    folder: PathBuf,
}

impl Reporter for Printer {
    fn event(&mut self, event: &Event) -> io::Result<()> {
        let Event::RunFinished(run) = event else { return Ok(()) };
        let report = Report { run, min_score: self.min_score, folders: &[&self.folder] };
        match self.output {
            Output { json: true, .. } => report.write_json(io::stdout()),
            Output { verbose, .. } => report.write_terminal(io::stdout(), has_colour(&io::stdout()), verbose),
        }
    }
}

struct Gate {
    min_score: Option<f64>,
    no_browser: bool,
    fail_on_weak: bool,
}

impl Gate {
    fn code(&self, run: &Run) -> ExitCode {
        match Totals::of(run) {
            totals if self.fail_on_weak && totals.weaknesses > 0 => ExitCode::Fail,
            _ if self.no_browser => ExitCode::Success,
            totals if totals.faults.injected == 0 || !run.about.problems.is_empty() => ExitCode::Inconclusive,
            totals => self.min_score.map_or(ExitCode::Success, |min_score| totals.gate(min_score).into()),
        }
    }
}

#[cfg(test)]
mod tests {
    use sayso_core::audit::{Audit, Fate, FaultKind, Injection};
    use sayso_core::outcome::{ScenarioOutcome, Verdict};
    use sayso_core::run::About;

    use super::*;

    fn scenario(verdict: Verdict, fates: &[Fate], untried: usize) -> ScenarioOutcome {
        let fault = |fate: &Fate| Injection {
            kind: FaultKind::DeadAction,
            description: String::new(),
            sentence: 0,
            line: 1,
            fate: *fate,
            stopped_at: None,
            message: None,
            screenshot: None,
            suggestion: None,
        };
        let skipped = fates.is_empty().then(|| "the time ran out".into());
        let audit = Some(Audit { faults: fates.iter().map(fault).collect(), untried, skipped, ..Audit::default() });
        ScenarioOutcome { verdict, audit, ..ScenarioOutcome::default() }
    }

    #[test]
    fn only_a_whole_audit_can_reach_a_minimum() {
        let code = |min_score, scenarios| {
            Gate { min_score, no_browser: false, fail_on_weak: false }.code(&Run::new(
                About::default(),
                scenarios,
                0,
                None,
            ))
        };
        let half = |untried| scenario(Verdict::Pass, &[Fate::Caught, Fate::Undecided], untried);
        assert_eq!(code(Some(0.5), vec![half(0), scenario(Verdict::Fail, &[], 0)]), ExitCode::Success);
        assert_eq!(code(Some(0.51), vec![half(0)]), ExitCode::Fail);
        assert_eq!(code(Some(0.5), vec![half(1)]), ExitCode::Inconclusive);
        assert_eq!(code(Some(0.3), vec![half(1)]), ExitCode::Success);
        assert_eq!(code(Some(0.5), vec![half(0), scenario(Verdict::Pass, &[], 0)]), ExitCode::Inconclusive);
        assert_eq!(code(None, vec![half(9)]), ExitCode::Success);
        assert_eq!(code(None, vec![scenario(Verdict::Fail, &[], 0)]), ExitCode::Inconclusive);
    }

    #[test]
    fn a_share_is_a_fraction_or_a_percentage() {
        assert_eq!(["0.8", "80%", "80", "1", "1%"].map(share), [0.8, 0.8, 0.8, 1.0, 0.01].map(Ok));
        assert!(["", "-1", "101", "NaN", "most"].map(share).iter().all(Result::is_err));
    }
}
