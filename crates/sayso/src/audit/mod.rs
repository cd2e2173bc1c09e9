//! `sayso audit`: how far a verdict can be trusted.

pub mod judge;
mod score;

use clap::{Args, Subcommand};

use crate::exit_code::ExitCode;
use crate::output::Output;
use crate::suite::Loaded;

#[derive(Args)]
pub struct AuditArgs {
    #[command(subcommand)]
    command: AuditCommand,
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
            AuditCommand::Judge(args) => Output { json: args.json, verbose: false },
            AuditCommand::Score(args) => Output { json: args.json, verbose: false },
        }
    }
}

pub async fn command(args: &AuditArgs) -> Loaded<ExitCode> {
    match &args.command {
        AuditCommand::Judge(args) => judge::command(args).await,
        AuditCommand::Score(args) => score::command(args),
    }
}
