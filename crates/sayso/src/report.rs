//! `sayso report`: shows, opens, converts, merges and compares saved runs.

use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};
use std::{env, thread};

use clap::Args;
use sayso_core::outcome::Event;
use sayso_core::run::Run;
use sayso_project::{Project, Reviews};
use sayso_report::{BadInput, Comparison, Format, audit};

use crate::exit_code::ExitCode;
use crate::model::variable;
use crate::output::{Output, complain, has_colour, warn};
use crate::serve::ServeArgs;

pub const FOLDER: &str = "sayso-report";
/// A program that is still running after this long is taken to be the browser itself.
const OPENING: Duration = Duration::from_secs(2);

#[derive(Args)]
#[command(
    after_help = "Exit status: that of the run, or of the merged run. 0 pass, 1 fail, 2 bad input, 3 inconclusive."
)]
pub struct ReportArgs {
    /// Saved runs: their folders, a folder of those, or JSON files. Several are merged [default: sayso-report; with
    /// --serve, the project's latest]
    #[arg(value_name = "RUN")]
    pub runs: Vec<PathBuf>,
    /// Write these reports: junit, junit-properties, ctrf, cucumber, github, html, json
    #[arg(long = "reporter", value_name = "NAMES", value_delimiter = ',')]
    formats: Vec<Format>,
    /// Save the run and its reports here [default: a single run's own folder, else sayso-report]
    #[arg(long = "output", value_name = "DIR")]
    folder: Option<PathBuf>,
    /// Write the HTML report, and open it in your browser
    #[arg(long)]
    pub open: bool,
    /// Show what has changed since this earlier run
    #[arg(long, value_name = "OLD")]
    compare: Option<PathBuf>,
    #[command(flatten)]
    pub output: Output,
    #[command(flatten)]
    pub serving: ServeArgs,
}

/// A run, and the path that it was read from.
type Source = (PathBuf, Run);

pub fn command(args: &ReportArgs) -> Result<ExitCode, Box<BadInput>> {
    let sources = if args.runs.is_empty() { load(&[FOLDER.into()])? } else { load(&args.runs)? };
    let earlier = args.compare.clone().map(|path| load(&[path])).transpose()?;
    let mut run = merged(&sources);
    let project = variable("SAYSO_CONFIG").map(PathBuf::from).or_else(|| Project::find(None));
    Reviews::load(project.as_deref().and_then(Path::parent).unwrap_or(Path::new("")))?.mark_all(&mut run);
    let formats = [&args.formats[..], if args.open { &[Format::Html] } else { &[] }].concat();
    let is_saved = args.folder.is_some() || !formats.is_empty();
    let place = is_saved.then(|| destination(args.folder.as_deref(), &sources, earlier.as_deref())).transpose()?;

    let shown = match earlier {
        Some(earlier) => compare(&Comparison::new(merged(&earlier), run.clone()), args.output),
        None => show(&run, &sources, args.output),
    };
    let mut error = shown.err().filter(|error| error.kind() != ErrorKind::BrokenPipe);
    if let Some((folder, is_own)) = place {
        match save(&run, &sources, &formats, &folder, is_own) {
            Ok(()) if args.open => open(&folder.join(Format::Html.file_name())),
            saved => error = saved.err().or(error),
        }
    }
    let code = ExitCode::from(run.gate);
    let unwritten = if code == ExitCode::Success { ExitCode::Inconclusive } else { code };
    Ok(error.map_or(code, |error| complain(&format!("cannot write the report: {error}"), unwritten)))
}

pub fn load(paths: &[PathBuf]) -> Result<Vec<Source>, BadInput> {
    let paths = paths.iter().flat_map(|path| sayso_report::find(path));
    paths.map(|path| sayso_report::load(&path).map(|run| (path, run))).collect()
}

fn merged(sources: &[Source]) -> Run {
    sayso_report::merge(sources.iter().map(|(_, run)| run.clone()).collect())
}

/// The folder to write to, and whether it is the run's own. No run that was read is ever replaced.
fn destination(
    chosen: Option<&Path>,
    sources: &[Source],
    earlier: Option<&[Source]>,
) -> Result<(PathBuf, bool), BadInput> {
    let saved_in = |folder: &Path| folder.join(Format::Json.file_name()).canonicalize().ok();
    let is_in = |path: &Path, folder: &Path| {
        saved_in(folder).is_some_and(|file| Some(&file) == saved_in(path).or(path.canonicalize().ok()).as_ref())
    };
    if let [(path, _)] = sources {
        let folder = chosen.unwrap_or(sayso_report::folder_of(path));
        if is_in(path, folder) {
            return Ok((folder.to_owned(), true));
        }
    }
    let folder = chosen.unwrap_or(FOLDER.as_ref());
    if sources.iter().chain(earlier.unwrap_or_default()).any(|(path, _)| is_in(path, folder)) {
        let message = "saving here would replace one of the runs that were read\nchoose another folder with `--output`";
        return Err(BadInput { file: folder.display().to_string(), message: message.into(), ..BadInput::default() });
    }
    Ok((folder.to_owned(), false))
}

fn show(run: &Run, sources: &[Source], output: Output) -> io::Result<()> {
    if output.json || run.scenarios.iter().all(|scenario| scenario.audit.is_none()) {
        return replay(run, output);
    }
    if run.scenarios.iter().any(|scenario| !scenario.not_run) {
        replay(run, output)?;
        writeln!(io::stdout())?;
    }
    let folders: Vec<&Path> = sources.iter().map(|(path, _)| sayso_report::folder_of(path)).collect();
    let report = audit::Report { run, min_score: None, folders: &folders };
    report.write_terminal(io::stdout(), has_colour(&io::stdout()), output.verbose)
}

fn replay(run: &Run, output: Output) -> io::Result<()> {
    let mut reporters = output.reporters();
    let scenarios = run.scenarios.iter().map(|scenario| Event::ScenarioFinished(Box::new(scenario.clone())));
    let mut events = scenarios.chain([Event::RunFinished(Box::new(run.clone()))]);
    events.try_for_each(|event| reporters.iter_mut().try_for_each(|reporter| reporter.event(&event)))
}

fn compare(comparison: &Comparison, output: Output) -> io::Result<()> {
    let text = if output.json { comparison.to_json()? } else { comparison.render(has_colour(&io::stdout())) };
    writeln!(io::stdout(), "{text}")
}

fn save(run: &Run, sources: &[Source], formats: &[Format], folder: &Path, is_own: bool) -> io::Result<()> {
    let copy = |(path, run): &Source| sayso_report::copy_recordings(run, sayso_report::folder_of(path), folder);
    let copied = sources.iter().try_for_each(copy);
    let save = if is_own { sayso_report::save_beside } else { sayso_report::save };
    for path in save(run, formats, folder)? {
        let _ = writeln!(io::stderr(), "wrote {}", path.display());
    }
    copied
}

/// Tries each command of `BROWSER`, which is a list with colons and may mark the page's place with `%s`, and then the
/// system's own.
pub fn open(page: &Path) {
    let address = std::path::absolute(page).ok().and_then(|path| url::Url::from_file_path(path).ok());
    let address = address.map_or_else(|| page.display().to_string(), String::from);
    let chosen = env::var("BROWSER").unwrap_or_default();
    let system = if cfg!(target_os = "macos") { "open" } else { "xdg-open" };
    if !chosen.split(':').chain([system]).any(|command| start(command, &address)) {
        warn(&format!("no browser could be started; set BROWSER, or open {address}"));
    }
}

fn start(command: &str, address: &str) -> bool {
    let mut words: Vec<String> = match Path::new(command).is_file() {
        true => vec![command.to_owned()],
        false => command.split_whitespace().map(|word| word.replace("%s", address)).collect(),
    };
    words.extend((!command.contains("%s")).then(|| address.to_owned()));
    let Some((program, arguments)) = words.split_first().filter(|(_, rest)| !rest.is_empty()) else { return false };
    let spawned =
        Command::new(program).args(arguments).stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null()).spawn();
    let (Ok(mut child), started) = (spawned, Instant::now()) else { return false };
    while started.elapsed() < OPENING {
        match child.try_wait() {
            Ok(None) => thread::sleep(OPENING / 100),
            ended => return ended.is_ok_and(|status| status.is_some_and(|status| status.success())),
        }
    }
    true
}
