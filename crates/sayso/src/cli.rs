//! The command line. Every command and flag here is a promise to users' scripts.

use std::path::PathBuf;

use clap::builder::PossibleValuesParser;
use clap::{Args, Parser, Subcommand};
use clap_complete::Shell;

use crate::audit::AuditArgs;
use crate::baseline::BaselineArgs;
use crate::draft::DraftArgs;
use crate::explore::ExploreArgs;
use crate::export::ExportCommand;
use crate::init::InitArgs;
use crate::mcp::McpArgs;
use crate::output::Output;
use crate::report::ReportArgs;
use crate::run::RunArgs;
use crate::suite::Inputs;

/// Runs acceptance tests in the words they were written in.
#[derive(Parser)]
#[command(version, after_help = "Exit status: 0 pass, 1 fail, 2 bad input, 3 inconclusive.")]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Subcommand)]
pub enum Command {
    /// Start a project in this folder, and check the browser and the app
    Init(InitArgs),
    /// Run test cases against a web app
    Run(Box<RunArgs>),
    /// Show how test cases are read, and which can run, without a browser
    Check(CheckArgs),
    /// Write or update the plan beside a spec, and review what a model wrote in it
    Plan(PlanArgs),
    /// Find out whether passing scenarios can fail, by injecting faults and looking for weak plans
    Audit(Box<AuditArgs>),
    /// Write scenarios as tests for another tool
    #[command(subcommand)]
    Export(Box<ExportCommand>),
    /// Crawl an app with no spec: map it, and save the defects that turn up as specs
    Explore(Box<ExploreArgs>),
    /// Turn a requirements document into rules and scenarios, plan them, and trace the verdicts
    Draft(Box<DraftArgs>),
    /// Show, open, convert, merge or compare saved runs, or serve a page to supervise from
    Report(ReportArgs),
    /// Accept failures of the last run, or mark cases as manual, until a date
    Baseline(BaselineArgs),
    /// Let a coding agent run specs and fill their open sentences, as an MCP server on standard input and output
    Mcp(Box<McpArgs>),
    /// See a pass and a real failure on a small built-in shop
    Demo(DemoArgs),
    /// Get a browser if there is none, and print its path
    InstallBrowser,
    /// Print the completions for a shell
    Completions { shell: Shell },
}

#[derive(Args)]
pub struct PlanArgs {
    #[command(flatten)]
    pub inputs: Inputs,
    /// Only show what waits for review, and write nothing; the exit status is 3 if anything does
    #[arg(long, group = "mode")]
    pub diff: bool,
    /// Record that you have read a model's steps, and apply the repairs on offer
    #[arg(long, groups = ["mode", "decision"])]
    pub approve: bool,
    /// Take back the repairs on offer, and otherwise a model's unreviewed steps
    #[arg(long, groups = ["mode", "decision"])]
    pub reject: bool,
    /// Decide only on the entry that starts on this line of the plan
    #[arg(long = "entry", value_name = "LINE", requires = "decision")]
    pub entries: Vec<u32>,
}

#[derive(Args)]
#[command(after_help = "Exit status: 0 every sentence is understood, 2 bad input, 3 a sentence is open.")]
pub struct CheckArgs {
    #[command(flatten)]
    pub inputs: Inputs,
    #[command(flatten)]
    pub output: Output,
}

#[derive(Args)]
pub struct DemoArgs {
    /// Switch a defect on, and run every spec
    #[arg(long = "bug", value_name = "ID", value_parser = PossibleValuesParser::new(sayso_demo::BUGS.iter().map(|bug| bug.id)), hide_possible_values = true)]
    pub bugs: Vec<String>,
    /// List the defects
    #[arg(long, exclusive = true)]
    pub list: bool,
    /// Only serve the shop, until Ctrl-C
    #[arg(long)]
    pub serve: bool,
    /// The port to serve on [default: any free one]
    #[arg(long, requires = "serve")]
    pub port: Option<u16>,
    /// Write the specs and their plans to a folder
    #[arg(long, value_name = "DIR", exclusive = true)]
    pub export: Option<PathBuf>,
    /// Print one JSON document instead of the report
    #[arg(long, requires = "bugs")]
    pub json: bool,
}

impl Command {
    pub fn output(&self) -> Output {
        match self {
            Self::Run(args) => args.output,
            Self::Check(args) => args.output,
            Self::Audit(args) => args.output(),
            Self::Export(target) => target.output(),
            Self::Report(args) => args.output,
            Self::Draft(args) => args.output,
            Self::Explore(args) => Output { json: args.json, verbose: false },
            Self::Demo(args) => Output { json: args.json, verbose: false },
            _ => Output::default(),
        }
    }
}
