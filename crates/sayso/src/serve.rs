//! `sayso report --serve`: says where the project keeps things and how to run it, and serves until a signal.

use std::ffi::OsString;
use std::io::{self, Write};
use std::path::PathBuf;

use clap::{Args, Parser};
use sayso_core::secret::hide;
use sayso_serve::{Desk, Server, Setting};
use tempfile::NamedTempFile;

use crate::exit_code::ExitCode;
use crate::explore::manual_path;
use crate::output::{complain, say, warn};
use crate::run::{self, RunArgs};
use crate::signals::Signals;
use crate::suite::{Loaded, STATE, refusal};
use crate::{report, suite};

#[derive(Args)]
#[command(next_help_heading = "Supervising")]
pub struct ServeArgs {
    /// Serve the report on this machine until Ctrl-C, to watch, review, triage and rerun
    #[arg(long, conflicts_with_all = ["formats", "folder", "compare", "json"])]
    pub serve: bool,
    /// The port to serve on [default: any free one]
    #[arg(long, requires = "serve")]
    port: Option<u16>,
    /// Where `sayso explore` saved its findings [default: sayso-explore]
    #[arg(long, value_name = "DIR", requires = "serve")]
    exploration: Option<PathBuf>,
    /// Flags of `sayso run` for reruns, such as --url or --env
    #[arg(last = true, value_name = "FLAGS", requires = "serve")]
    flags: Vec<OsString>,
}

#[derive(Parser)]
#[command(name = "sayso report --serve --")]
struct RerunArgs {
    #[command(flatten)]
    run: RunArgs,
}

fn setting(args: &ServeArgs, runs: &[PathBuf]) -> Loaded<Setting> {
    let parsed = RerunArgs::try_parse_from([OsString::new()].iter().chain(&args.flags));
    let rerun = parsed.unwrap_or_else(|error| error.exit()).run;
    let names_folder = args.flags.iter().any(|flag| flag.as_encoded_bytes().starts_with(b"--output"));
    if names_folder || !rerun.leaves_selection_open() {
        return Err(refusal(
            "the page chooses what to run and where to save it\n\
             give no path, `--output`, `--shard`, `--last-failed` or `--watch` after `--`",
        ));
    }
    let project = rerun.project.load(None)?;
    // Reviewing needs no app, so what is wrong with its settings is left for a rerun to say.
    let stage = rerun.stage.resolve(&project).unwrap_or_default();
    let settings = stage.url.clone().map(|url| stage.settings(url, &project));
    let secrets = settings.map_or_else(|| stage.secrets(&project), |settings| settings.secrets);
    let mut address = stage.url.map(|url| url.origin().ascii_serialization() + url.path());
    address.iter_mut().for_each(|address| hide(address, &secrets));

    let program = std::env::current_exe().map_err(|error| refusal(format!("cannot find sayso itself: {error}")))?;
    let mut command = vec![program.into(), "run".into(), "--reporter=html".into()];
    if let Some(file) = project.file.as_ref().filter(|_| rerun.project.config.is_none()) {
        command.extend(["--config".into(), file.into()]);
    }
    command.extend(args.flags.iter().cloned());
    if let Some(folder) = args.exploration.as_ref().filter(|folder| !folder.is_dir()) {
        return Err(suite::bad_file(folder, None, "there is no such folder\nname the `--output` of `sayso explore`"));
    }
    Ok(Setting {
        runs: runs.to_vec(),
        exploration: args.exploration.clone().unwrap_or_else(|| manual_path(&project).with_file_name("")),
        journal: run::journal_path(&project),
        last_run: run::record(&project),
        usual_folder: project.config.run.output.clone().unwrap_or_else(|| project.root.join(report::FOLDER)),
        rerun_folder: project.root.join(STATE).join("rerun"),
        project,
        secrets,
        command,
        address,
    })
}

pub async fn command(args: &ServeArgs, runs: &[PathBuf], opens: bool) -> Loaded<ExitCode> {
    let (desk, mut signals) = (Desk::open(setting(args, runs)?)?, Signals::listen());
    let server = match Server::start(desk, args.port.unwrap_or(0)).await {
        Ok(server) => server,
        Err(error) => return Ok(complain(&format!("cannot serve the report: {error}"), ExitCode::Inconclusive)),
    };
    say(&server.address());
    let _ =
        writeln!(io::stderr(), "serving until Ctrl-C; anyone on this machine who has that address can decide and run");
    let _signpost = opens.then(|| open(&server.address()).map_err(|error| warn(&format!("cannot open it: {error}"))));
    let code = signals.next().await;
    Ok(signals.unless_received(server.close()).await.err().unwrap_or(code))
}

/// Other users can read a browser's arguments, so it is given a private file that leads to the address.
fn open(address: &str) -> io::Result<NamedTempFile> {
    let mut signpost = tempfile::Builder::new().prefix("sayso-").suffix(".html").tempfile()?;
    write!(
        signpost,
        "<!doctype html><meta http-equiv=refresh content='0; url={address}'><a href='{address}'>sayso</a>"
    )?;
    let path = signpost.path().to_owned();
    tokio::task::spawn_blocking(move || report::open(&path));
    Ok(signpost)
}
