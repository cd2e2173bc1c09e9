//! `sayso audit`: how far a verdict can be trusted.

mod auditor;
pub mod judge;
mod scenarios;
mod score;

pub use auditor::Auditor;
use clap::{Args, Subcommand};

use crate::exit_code::ExitCode;
use crate::output::Output;
use crate::suite::Loaded;

#[derive(Args)]
#[command(
    args_conflicts_with_subcommands = true,
    after_help = "Exit status: 0 audited, 1 below --min-score or --fail-on-weak, 2 bad input, 3 too little could be audited."
)]
pub struct AuditArgs {
    #[command(subcommand)]
    command: Option<AuditCommand>,
    #[command(flatten)]
    scenarios: scenarios::ScenariosArgs,
}

#[derive(Subcommand)]
enum AuditCommand {
    /// Measure a model as a judge, on labelled cases
    Judge(Box<judge::JudgeArgs>),
    /// Score saved runs against a file of known outcomes
    Score(score::ScoreArgs),
}

impl AuditArgs {
    pub fn output(&self) -> Output {
        match &self.command {
            Some(AuditCommand::Judge(args)) => Output { json: args.json, verbose: false },
            Some(AuditCommand::Score(args)) => Output { json: args.json, verbose: false },
            None => self.scenarios.output,
        }
    }
}

pub async fn command(args: AuditArgs) -> Loaded<ExitCode> {
    match &args.command {
        Some(AuditCommand::Judge(args)) => judge::command(args).await,
        Some(AuditCommand::Score(args)) => score::command(args),
        None => scenarios::command(args.scenarios).await,
    }
}
