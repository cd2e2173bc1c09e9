//! The flags of `sayso run`, and how they override the project's `[run]` table.

use std::path::PathBuf;

use clap::Args;
use sayso_core::run::Shard;
use sayso_core::time::Time;
use sayso_project::{Keep, RunTable, Workers};
use sayso_report::Format;
use sayso_schedule::parse_shard;
use sayso_suite::{Pattern, Tags};

use crate::model::ModelArgs;
use crate::output::Output;
use crate::stage::StageArgs;
use crate::suite::ProjectArgs;

const SELECTION: &str = "Selection";
const RUNNING: &str = "Running";
const REPORTS: &str = "Reports";

#[derive(Args, Default)]
pub struct SelectionArgs {
    /// Only scenarios whose file, feature, id, name or tags match this regular expression
    #[arg(long, short, value_name = "PATTERN", help_heading = SELECTION)]
    pub grep: Option<Pattern>,
    /// Only scenarios that do not match this one
    #[arg(long, value_name = "PATTERN", help_heading = SELECTION)]
    pub grep_invert: Option<Pattern>,
    /// Only scenarios whose tags fit, such as "@smoke and not @slow"
    #[arg(long, short, env = "SAYSO_TAGS", value_name = "EXPRESSION", help_heading = SELECTION)]
    pub tags: Vec<Tags>,
}

#[derive(Args, Default)]
pub struct RunArgs {
    /// Specs, folders of them, or FILE:LINE for one scenario [default: the project's `specs`]
    #[arg(value_name = "PATH")]
    pub paths: Vec<PathBuf>,
    #[command(flatten)]
    pub project: ProjectArgs,
    #[command(flatten)]
    pub stage: StageArgs,
    #[command(flatten)]
    pub output: Output,
    #[command(flatten)]
    pub selection: SelectionArgs,
    /// Only scenarios that did not pass in the last run
    #[arg(long, help_heading = SELECTION)]
    pub last_failed: bool,
    /// Only one part of the selection, such as 2/4
    #[arg(long, env = "SAYSO_SHARD", value_name = "I/N", value_parser = parse_shard, help_heading = SELECTION)]
    pub shard: Option<Shard>,
    /// A saved run whose times balance the shards. Every shard must be given the same
    #[arg(long, env = "SAYSO_TIMES", value_name = "RUN", help_heading = SELECTION)]
    times: Option<PathBuf>,
    /// How many scenarios run at once: a number, or a share of the cores such as 50% [default: 1]
    #[arg(long, short = 'j', env = "SAYSO_WORKERS", value_name = "N", help_heading = RUNNING)]
    workers: Option<Workers>,
    /// Try a scenario that does not pass so many more times. One that then passes is reported as flaky
    #[arg(long, env = "SAYSO_RETRIES", value_name = "N", help_heading = RUNNING)]
    retries: Option<u32>,
    /// Exit with 1 if a scenario is flaky
    #[arg(long, help_heading = RUNNING)]
    fail_on_flaky: bool,
    /// Start no more scenarios once so many have not passed; 0 is no limit
    #[arg(long, env = "SAYSO_MAX_FAILURES", value_name = "N", help_heading = RUNNING)]
    max_failures: Option<usize>,
    /// How long one scenario may take, such as 90s [default: no limit]
    #[arg(long, env = "SAYSO_TIMEOUT", value_name = "TIME", help_heading = RUNNING)]
    timeout: Option<Time>,
    /// How long a settled page is given to come right [default: 2s]
    #[arg(long, value_name = "TIME", help_heading = RUNNING)]
    pub expect_timeout: Option<Time>,
    /// How long a page may take to settle [default: 20s]
    #[arg(long, value_name = "TIME", help_heading = RUNNING)]
    pub settle_timeout: Option<Time>,
    /// How long the whole run may take [default: no limit]
    #[arg(long, env = "SAYSO_GLOBAL_TIMEOUT", value_name = "TIME", help_heading = RUNNING)]
    global_timeout: Option<Time>,
    /// Generate the same values ("a unique name", "any product") as the run that reported this number
    #[arg(long, value_name = "N", help_heading = RUNNING)]
    pub seed: Option<u64>,
    /// Run again whenever a spec, plan, glossary or the project's file changes
    #[arg(long, conflicts_with_all = ["json", "shard", "last_failed"], help_heading = RUNNING)]
    pub watch: bool,
    /// Also write these reports: junit, junit-properties, ctrf, cucumber, github, html, json
    #[arg(long = "reporter", env = "SAYSO_REPORTER", value_name = "NAMES", value_delimiter = ',', help_heading = REPORTS)]
    formats: Vec<Format>,
    /// Save the run and its reports here [default: sayso-report, if there is a reporter]
    #[arg(long = "output", env = "SAYSO_OUTPUT", value_name = "DIR", help_heading = REPORTS)]
    folder: Option<PathBuf>,
    /// Whose recordings are saved: all, failures or none [default: all with the html reporter]
    #[arg(long, value_name = "WHOSE", help_heading = REPORTS)]
    recording: Option<Keep>,
    /// What the reports call the version under test
    #[arg(long, env = "SAYSO_BUILD", value_name = "NAME", help_heading = REPORTS)]
    pub build: Option<String>,
    /// The known failures and manual cases [default: the project's sayso.baseline]
    #[arg(long, value_name = "FILE", help_heading = REPORTS)]
    pub baseline: Option<PathBuf>,
    /// Run manual cases too, and excuse nothing
    #[arg(long, conflicts_with = "baseline", help_heading = REPORTS)]
    pub no_baseline: bool,
    #[command(flatten)]
    pub model: ModelArgs,
}

impl RunArgs {
    /// For another command that runs scenarios. It calls no model.
    pub fn of(
        paths: Vec<PathBuf>,
        project: ProjectArgs,
        stage: StageArgs,
        selection: SelectionArgs,
        seed: Option<u64>,
    ) -> Self {
        Self { paths, project, stage, selection, seed, ..Self::default() }
    }

    /// Whether another command is free to say what is run, and when.
    pub fn leaves_selection_open(&self) -> bool {
        self.paths.is_empty() && self.shard.is_none() && !self.last_failed && !self.watch
    }

    pub fn over(&self, table: RunTable) -> RunTable {
        RunTable {
            workers: self.workers.or(table.workers),
            retries: self.retries.or(table.retries),
            max_failures: self.max_failures.or(table.max_failures),
            fail_on_flaky: self.fail_on_flaky.then_some(true).or(table.fail_on_flaky),
            tags: table.tags.filter(|_| self.selection.tags.is_empty()),
            timeout: self.timeout.or(table.timeout),
            expect_timeout: self.expect_timeout.or(table.expect_timeout),
            settle_timeout: self.settle_timeout.or(table.settle_timeout),
            global_timeout: self.global_timeout.or(table.global_timeout),
            reporters: if self.formats.is_empty() { table.reporters } else { self.formats.clone() },
            output: self.folder.clone().or(table.output),
            recording: self.recording.or(table.recording),
            times: self.times.clone().or(table.times),
        }
    }
}
