//! The `sayso` command. It parses arguments, calls the libraries and chooses an exit code.

mod audit;
mod baseline;
mod check;
mod cli;
mod demo;
mod draft;
mod exit_code;
mod explore;
mod export;
mod init;
mod mcp;
mod model;
mod output;
mod plan;
mod report;
mod run;
mod serve;
mod signals;
mod stage;
mod suite;

use std::process;

use clap::{CommandFactory, Parser};

use crate::cli::{Cli, Command};
use crate::exit_code::ExitCode;
use crate::output::Output;

/// The grammar tries many readings of a sentence, and spends much of its time allocating.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> process::ExitCode {
    let command = Cli::parse().command;
    let output = command.output();
    let code = match tokio::runtime::Builder::new_current_thread().enable_all().build() {
        Ok(runtime) => {
            let code = runtime.block_on(execute(command, output));
            // A read of standard input cannot be cancelled, and an orderly shutdown would wait for it.
            runtime.shutdown_background();
            code
        }
        Err(error) => output::complain(&format!("cannot start: {error}"), ExitCode::Inconclusive),
    };
    process::ExitCode::from(code as u8)
}

async fn execute(command: Command, output: Output) -> ExitCode {
    let done = match command {
        Command::Init(args) => init::command(args).await,
        Command::Run(args) => run::command(&args).await,
        Command::Audit(args) => audit::command(*args).await,
        Command::Draft(args) => draft::command(*args).await,
        Command::Export(target) => export::command(*target).await,
        Command::Explore(args) => explore::command(&args).await,
        Command::Baseline(args) => baseline::command(&args),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "sayso", &mut script);
            Ok(output::say(&String::from_utf8_lossy(&script)))
        }
        Command::Check(args) => check::command(&args.inputs, output),
        Command::Plan(args) => plan::command(&args),
        Command::Report(args) if args.serving.serve => serve::command(&args.serving, &args.runs, args.open).await,
        Command::Report(args) => report::command(&args),
        Command::Mcp(args) => mcp::command(*args).await,
        Command::Demo(args) => demo::command(args, output).await,
        Command::InstallBrowser => Ok(match sayso_launch::ensure() {
            Ok(path) => output::say(&path.display().to_string()),
            Err(error) => output::complain(&error.to_string(), ExitCode::Inconclusive),
        }),
    };
    done.unwrap_or_else(|bad_input| output.refuse(&bad_input))
}
