//! The `sayso` command. It parses arguments, calls the libraries and chooses an exit code.

mod check;
mod cli;
mod demo;
mod exit_code;
mod mcp;
mod model;
mod output;
mod plan;
mod report;
mod run;
mod suite;

use std::process;

use clap::Parser;
use tokio::signal::unix::{SignalKind, signal};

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
        Command::Run(args) => run::command(*args, output).await,
        Command::Check(args) => check::command(&args.inputs, output),
        Command::Plan(args) => plan::command(&args),
        Command::Report(args) => report::command(&args),
        Command::Mcp(args) => Ok(mcp::command(args).await),
        Command::Demo(args) => demo::command(args, output).await,
        Command::InstallBrowser => Ok(match sayso_launch::ensure() {
            Ok(path) => output::say(&path.display().to_string()),
            Err(error) => output::complain(&error.to_string(), ExitCode::Inconclusive),
        }),
    };
    done.unwrap_or_else(|bad_input| output.refuse(&bad_input))
}

/// Does the work, unless Ctrl-C or a request to end comes first. Dropping the work ends its browser.
async fn interruptible(work: impl Future<Output = ExitCode>) -> ExitCode {
    let received = async |kind| match signal(kind) {
        Ok(mut signals) => drop(signals.recv().await),
        Err(_) => std::future::pending().await,
    };
    tokio::select! {
        biased;
        () = received(SignalKind::interrupt()) => ExitCode::Interrupted,
        () = received(SignalKind::terminate()) => ExitCode::Terminated,
        code = work => code,
    }
}
