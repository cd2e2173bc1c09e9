//! `sayso draft`: turns requirements into rules and scenarios, plans those by running them, and records decisions.

use std::io::{self, Write};
use std::path::PathBuf;

use clap::Args;
use sayso_core::run::{self, Run};
use sayso_core::trace::Requirement;
use sayso_draft::{Additions, Book, Decision};
use sayso_explore::Manual;
use sayso_model::Budget;
use sayso_model::Client;
use sayso_project::Project;
use sayso_report::{Progress, Reporter, printable};
use serde::Serialize;

use crate::exit_code::ExitCode;
use crate::explore::{manual_path, survey};
use crate::model::ModelArgs;
use crate::output::{Output, complain, say, show, warn};
use crate::run::{Round, RunArgs};
use crate::signals::Signals;
use crate::stage::StageArgs;
use crate::suite::{self, Loaded, ProjectArgs, bad_file, refusal};

const DRAFTING: [&str; 4] = ["documents", "manual", "folder", "no_run"];

/// A draft plans dozens of scenarios at once.
const MODEL_CALLS: u32 = 600;

#[derive(Args)]
#[command(
    after_help = "Exit status: that of the run, if there is one. Otherwise 0, 2 bad input, 3 the app or the model gave out."
)]
pub struct DraftArgs {
    /// Documents in Markdown or plain text. Those that were drafted from before are read too
    #[arg(value_name = "REQUIREMENTS")]
    documents: Vec<PathBuf>,
    #[command(flatten)]
    project: ProjectArgs,
    /// What `sayso explore` wrote [default: sayso-explore/manual.json, from a short look at the app if it is not there]
    #[arg(long, value_name = "FILE")]
    manual: Option<PathBuf>,
    /// Where a new document's scenarios go [default: the first folder of the project's `specs`, or specs]
    #[arg(long = "output", value_name = "DIR")]
    folder: Option<PathBuf>,
    /// Do not run and plan the scenarios. Running them changes the app's data
    #[arg(long)]
    no_run: bool,
    /// Only show the requirements, their rules and their scenarios
    #[arg(long, conflicts_with_all = DRAFTING)]
    list: bool,
    /// Only record that the app must keep to these rules, such as R3,R7
    #[arg(long, value_name = "RULES", value_delimiter = ',', num_args = 1.., conflicts_with_all = DRAFTING)]
    approve: Vec<String>,
    /// Only record that these rules are wrong, so that their scenarios are not run
    #[arg(long, value_name = "RULES", value_delimiter = ',', num_args = 1.., conflicts_with_all = DRAFTING)]
    reject: Vec<String>,
    #[command(flatten)]
    pub output: Output,
    #[command(flatten)]
    stage: StageArgs,
    #[command(flatten)]
    model: ModelArgs,
}

/// What `--json` prints.
#[derive(Default, Serialize)]
struct Report {
    version: u32,
    #[serde(flatten)]
    additions: Additions,
    /// Why the drafting is not complete.
    #[serde(skip_serializing_if = "Option::is_none")]
    problem: Option<String>,
    /// What the drafting took, without the run.
    tokens: u64,
    requirements: Vec<Requirement>,
    #[serde(skip_serializing_if = "Option::is_none")]
    run: Option<Run>,
}

/// The folder for the scenarios of a new document.
pub fn folder(project: &Project) -> PathBuf {
    project.config.specs.iter().find(|path| path.is_dir()).cloned().unwrap_or_else(|| project.root.join("specs"))
}

/// The manual in the named file, or else the project's if it has been explored.
pub fn saved_manual(project: &Project, named: Option<PathBuf>) -> Loaded<Option<Manual>> {
    let path = named.or(Some(manual_path(project)).filter(|path| path.exists()));
    path.map(|path| Manual::load(&path).map_err(refusal)).transpose()
}

pub async fn command(args: DraftArgs) -> Loaded<ExitCode> {
    let project = args.project.load(args.documents.first().map(PathBuf::as_path))?;
    let stage = args.stage.resolve(&project)?;
    let settings = stage.url.clone().map(|url| stage.settings(url, &project));
    let secrets = settings.as_ref().map_or_else(|| stage.secrets(&project), |settings| settings.secrets.clone());
    let mut book = Book::open(&project.root, &secrets)?;
    let mut report = Report { version: run::VERSION, ..Report::default() };
    if args.documents.is_empty() && !book.has_documents() {
        return Err(refusal("nothing has been drafted in this project\nname a requirements document"));
    }
    if args.list || !args.approve.is_empty() || !args.reject.is_empty() {
        let approved = args.approve.iter().map(|id| (id.as_str(), Decision::Approve));
        book.decide(&approved.chain(args.reject.iter().map(|id| (id.as_str(), Decision::Reject))).collect::<Vec<_>>())?;
        return Ok(conclude(report, &book, args.output));
    }

    if args.model.is_frozen() {
        warn("the draft is frozen, so no model is called; `--no-frozen` allows it");
    }
    let budget = Budget { calls: MODEL_CALLS, ..Budget::default() };
    let client = args.model.client_with(budget).map_err(|error| bad_file("--model".as_ref(), None, error))?;
    let mut manual = saved_manual(&project, args.manual.clone())?;
    book.add_documents(&args.documents, &args.folder.clone().unwrap_or_else(|| folder(&project)))?;
    let mut signals = Signals::listen();
    match settings {
        Some(settings) if manual.is_none() => {
            project.require(|key| key.starts_with("run.") || key.starts_with("app."))?;
            let _ = writeln!(io::stderr(), "looking at the app, to write {}", manual_path(&project).display());
            match survey(&project, &stage, settings, &mut signals).await {
                Ok(exploration) => {
                    exploration
                        .findings
                        .iter()
                        .for_each(|one| warn(&printable(&[format!("found: {} ({})", one.title, one.spec)])));
                    manual = Some(exploration.manual);
                }
                Err(code) => {
                    report.problem = Some("the app was not explored, so nothing was drafted".into());
                    conclude(report, &book, args.output);
                    return Ok(code);
                }
            }
        }
        None if !args.no_run => warn("the app's address is not known, so nothing is explored or run; give `--url`"),
        _ => {}
    }
    match signals.unless_received(draft(&mut book, manual.as_ref(), &project, client.as_ref(), &mut report)).await {
        Ok(drafted) => drafted?,
        Err(code) => return Ok(code),
    }
    if !args.output.json {
        say(&printable(&news(&report)));
    }
    let features = book.feature_paths();
    if args.no_run || stage.url.is_none() || features.is_empty() || report.problem.is_some() {
        return Ok(conclude(report, &book, args.output));
    }

    let own_project = ProjectArgs { config: project.file.clone(), ..args.project };
    let run_args = RunArgs::of(features.clone(), own_project, args.stage, Default::default(), None);
    let reporters: Vec<Box<dyn Reporter>> =
        if args.output.json { vec![Box::new(Progress::new())] } else { args.output.reporters() };
    let keep = |run: &Run| {
        report.run = Some(run.clone());
        run.gate.into()
    };
    let code = Round::with_model(&run_args, client, manual)?.play_to(&mut None, &mut signals, reporters, keep).await;
    if !report.additions.added_scenarios.is_empty() {
        // A run writes only what a model has added, and a plan has the grammar's steps too.
        for mut spec in suite::specs(&project, &features)? {
            spec.save(spec.plan.clone())?;
        }
    }
    if args.output.json {
        conclude(report, &book, args.output);
    }
    Ok(code)
}

/// The grammar comes first, so that no tokens go on what it covers.
async fn draft(
    book: &mut Book,
    manual: Option<&Manual>,
    project: &Project,
    client: Option<&Client>,
    report: &mut Report,
) -> Loaded<()> {
    if let Some(manual) = manual {
        sayso_draft::draft_plainly(book, manual, &mut report.additions)?;
    }
    if let Some(client) = client {
        let guide = sayso_draft::guide(manual, &project.config.setup().catalogue());
        report.problem = sayso_draft::draft_with_model(book, &guide, client, &mut report.additions).await?.err();
        report.tokens = client.usage().input_tokens + client.usage().output_tokens;
    }
    Ok(())
}

fn news(Report { additions, tokens, .. }: &Report) -> Vec<String> {
    let refused = additions.refused.iter().map(|one| format!("refused: {}: {}", one.proposal, one.reason));
    let (rules, scenarios) = (additions.added_rules.len(), additions.added_scenarios.len());
    let added = format!("new rules: {rules}; new scenarios: {scenarios}; tokens: {tokens}");
    refused.chain([added, String::new()]).collect()
}

/// Prints the trace.
fn conclude(report: Report, book: &Book, output: Output) -> ExitCode {
    let report = Report { requirements: book.trace(&[]).requirements, ..report };
    let code = show(output.json, &report, &sayso_report::trace::lines(&report.requirements, &[]));
    report
        .problem
        .map_or(code, |problem| complain(&format!("the draft is not complete: {problem}"), ExitCode::Inconclusive))
}
