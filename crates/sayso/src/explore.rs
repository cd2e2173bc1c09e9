//! `sayso explore`: crawls an app, and saves its map, its manual and the defects that were found.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use clap::Args;
use sayso_core::driver::Guard;
use sayso_core::outcome::Event;
use sayso_core::secret::hide;
use sayso_core::time::Time;
use sayso_explore::{Advice, Brief, Ending, Exploration};
use sayso_project::{App, FILE_NAME, Project};
use sayso_report::{Reporter, Terminal};
use sayso_runner::Settings;

use crate::exit_code::ExitCode;
use crate::model::{ModelArgs, is_ci};
use crate::output::{complain, has_colour, say, warn};
use crate::run::supervise;
use crate::signals::Signals;
use crate::stage::{Stage, StageArgs};
use crate::suite::{Loaded, ProjectArgs, bad_file, refusal};

const FOLDER: &str = "sayso-explore";
const BUDGET: Duration = Duration::from_secs(120);

#[derive(Args)]
#[command(after_help = "Exit status: 0 no finding, 1 a finding, 2 bad input, 3 the app could not be explored.")]
pub struct ExploreArgs {
    #[command(flatten)]
    project: ProjectArgs,
    #[command(flatten)]
    stage: StageArgs,
    /// Sign in as this one of the project's users
    #[arg(long, value_name = "NAME")]
    user: Option<String>,
    /// Also send forms and press buttons that add, change and delete data. Use it only on data that can be lost
    #[arg(long)]
    allow_writes: bool,
    /// How long to explore, such as 5m [default: 120s, or no limit with --max-actions]
    #[arg(long, value_name = "TIME")]
    budget: Option<Time>,
    /// Stop after so many actions
    #[arg(long, value_name = "N")]
    max_actions: Option<usize>,
    /// Make the same choices as the exploration that reported this number
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Save the findings, the map and the manual here [default: sayso-explore]
    #[arg(long = "output", value_name = "DIR")]
    folder: Option<PathBuf>,
    /// Print one JSON document instead of the report
    #[arg(long)]
    pub json: bool,
    /// Tell each operation on standard error as it is done
    #[arg(long, short)]
    verbose: bool,
    #[command(flatten)]
    model: ModelArgs,
}

pub async fn command(args: &ExploreArgs) -> Loaded<ExitCode> {
    let mut project = args.project.load(None)?;
    // What is written may live with the sign-in, as a basket does.
    if args.allow_writes {
        project.config.sign_in_anew();
    }
    project.require(|key| key.starts_with("run.") || key.starts_with("app."))?;
    let stage = args.stage.resolve(&project)?;
    let no_url = || refusal(format!("the app's address is not known\ngive `--url`, or set `url` in {FILE_NAME}"));
    let mut settings = stage.settings(stage.url.clone().ok_or_else(no_url)?, &project);
    let account = args.user.as_deref().map(|user| settings.setup.account(user)).transpose().map_err(refusal)?;
    let user = account.flatten().map(|account| account.name.to_owned());
    if args.model.is_frozen() {
        warn("the exploration is frozen, so no model is called; `--no-frozen` allows it");
    }
    let client = args.model.client().map_err(|error| bad_file("--model".as_ref(), None, error))?;
    let folder = args.folder.clone().unwrap_or_else(|| project.root.join(FOLDER));
    std::fs::create_dir_all(&folder).map_err(|error| refusal(format!("cannot make {}: {error}", folder.display())))?;
    settings.seed = args.seed.unwrap_or(settings.seed);
    settings.screenshots = Some(folder.join("screenshots"));

    let guard = Arc::new(Guard { is_read_only: !args.allow_writes, ..Guard::default() });
    let time = args.budget.map(|time| time.0).or(args.max_actions.is_none().then_some(BUDGET));
    let started = Instant::now();
    let tell = |line: &str| {
        if args.verbose {
            let line = line.replace(char::is_control, " ");
            let _ = writeln!(std::io::stderr(), "{:6.1} s {line}", started.elapsed().as_secs_f64());
        }
    };
    let brief = Brief {
        tell: &tell,
        settings: &settings,
        guard: &guard,
        user: user.as_deref(),
        model: client.as_ref(),
        time,
        actions: args.max_actions,
        folder: &folder,
    };
    let work = explore(&project, &stage, &brief, Arc::clone(&guard));
    let (explored, signal) = supervise(work, &settings.interrupt, None, &mut Signals::listen()).await;
    let code = match explored {
        Some(Ok(exploration)) => conclude(exploration, args, &settings, &folder),
        Some(Err(problem)) => {
            if args.json {
                say(&serde_json::json!({ "version": 1, "ending": "breakdown", "problem": problem, "findings": [] })
                    .to_string());
            }
            complain(&format!("cannot explore: {problem}"), ExitCode::Inconclusive)
        }
        None => ExitCode::Interrupted,
    };
    Ok(signal.unwrap_or(code))
}

/// Where an exploration saves its manual, unless it is told otherwise.
pub fn manual_path(project: &Project) -> PathBuf {
    project.root.join(FOLDER).join("manual.json")
}

/// A short exploration that only looks, for another command. It is saved in the usual folder.
pub async fn survey(
    project: &Project,
    stage: &Stage,
    mut settings: Settings,
    signals: &mut Signals,
) -> Result<Exploration, ExitCode> {
    let (folder, guard) = (project.root.join(FOLDER), Arc::new(Guard { is_read_only: true, ..Guard::default() }));
    settings.screenshots = Some(folder.join("screenshots"));
    let (time, tell) = (Some(BUDGET / 4), |_: &str| ());
    let brief = Brief {
        tell: &tell,
        settings: &settings,
        guard: &guard,
        user: None,
        model: None,
        time,
        actions: None,
        folder: &folder,
    };
    let work = explore(project, stage, &brief, Arc::clone(&guard));
    let problem = match supervise(work, &settings.interrupt, None, signals).await {
        (_, Some(signal)) => return Err(signal),
        (None, None) => return Err(ExitCode::Interrupted),
        (Some(Err(problem) | Ok(Exploration { ending: Ending::Breakdown(problem), .. })), None) => problem,
        (Some(Ok(exploration)), None) => match exploration.save(&folder) {
            Ok(()) => return Ok(exploration),
            Err(error) => format!("cannot write to {}: {error}", folder.display()),
        },
    };
    Err(complain(&format!("cannot explore: {problem}"), ExitCode::Inconclusive))
}

/// Starts the app and runs the project's hooks, as a run does.
async fn explore(
    project: &Project,
    stage: &Stage,
    brief: &Brief<'_>,
    guard: Arc<Guard>,
) -> Result<Exploration, String> {
    let Settings { url, secrets, setup, interrupt, .. } = brief.settings;
    let _app =
        interrupt.unless_raised(App::start(&project.config.app, url, !is_ci(), &project.variables, secrets)).await??;
    let mut browser = stage.browser().guarded(guard);
    let explored = match interrupt.unless_raised(setup.before_run()).await.map_err(String::from).flatten() {
        Ok(()) => sayso_explore::explore(&mut browser, brief).await,
        Err(problem) => Err(problem),
    };
    browser.close().await;
    setup.after_run().await.unwrap_or_else(|problem| warn(&problem));
    explored
}

fn conclude(mut exploration: Exploration, args: &ExploreArgs, settings: &Settings, folder: &Path) -> ExitCode {
    let hidden = |text: &str| {
        let mut text = text.to_owned();
        hide(&mut text, &settings.secrets);
        text
    };
    for finding in &mut exploration.findings {
        // A made-up name is taken by now, so the command must not repeat the seed.
        finding.scenario.command =
            Some(args.stage.all_flags(&args.project).command(&finding.scenario, !settings.seed, hidden));
    }
    if let Some(problem) = exploration.model.as_ref().and_then(|advice| advice.problem.as_ref()) {
        warn(&format!("the crawl went on without the model: {problem}"));
    }
    let saved = exploration.save(folder);
    if args.json {
        say(&serde_json::to_string_pretty(&exploration).unwrap_or_default());
    } else {
        sum_up(&exploration, folder);
    }
    let code = if exploration.findings.is_empty() { ExitCode::Inconclusive } else { ExitCode::Fail };
    match (saved, &exploration.ending) {
        (Err(error), _) => complain(&format!("cannot write to {}: {error}", folder.display()), code),
        (_, Ending::Breakdown(problem)) => complain(&format!("the exploration broke off: {problem}"), code),
        _ if exploration.findings.is_empty() => ExitCode::Success,
        _ => ExitCode::Fail,
    }
}

fn sum_up(exploration: &Exploration, folder: &Path) {
    let Exploration { findings, states, actions, seed, stopped_requests, .. } = exploration;
    let mut terminal = Terminal::new(std::io::stdout(), has_colour(&std::io::stdout()));
    for finding in findings {
        let _ = terminal.event(&Event::ScenarioFinished(Box::new(finding.scenario.clone())));
    }
    let counted = |count: usize, noun: &str| format!("{count} {noun}{}", if count == 1 { "" } else { "s" });
    let rest = if exploration.ending == Ending::Complete { "nothing is left to try" } else { "more is left to try" };
    let (found, states, actions) =
        (counted(findings.len(), "finding"), counted(*states, "state"), counted(*actions, "action"));
    say(&format!(
        "{found} in {states}, after {actions} and {} s with --seed {seed}; {rest}",
        exploration.duration_ms / 1000
    ));
    if let Some(Advice { calls, input_tokens, output_tokens, functions, .. }) = &exploration.model {
        let reached = counted(functions.iter().map(|function| function.new_states).sum(), "new state");
        let (functions, calls) = (counted(functions.len(), "function"), counted(*calls as usize, "call"));
        let tokens = input_tokens.saturating_add(*output_tokens);
        say(&format!("The model proposed {functions}, which led to {reached}, in {calls} and {tokens} tokens"));
    }
    if exploration.registered {
        say("Throw-away accounts with made-up names were registered, and are still there");
    }
    if !exploration.allow_writes {
        let stopped = if *stopped_requests > 0 {
            format!(", and {} stopped", counted(*stopped_requests, "request"))
        } else {
            String::new()
        };
        say(&format!("What may change data was left out{stopped}; --allow-writes tries it"));
    }
    say(&format!("The map and the manual are in {}", folder.join("index.html").display()));
}
