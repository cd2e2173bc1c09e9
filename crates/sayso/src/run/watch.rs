//! `sayso run --watch`. A change to a spec or its plan runs that spec again; any other change, or Enter, runs all.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{IsTerminal, Write, stderr, stdin};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use sayso_core::run::Unselected;
use sayso_suite::{GLOSSARY, plan_path};
use tokio::sync::mpsc::{UnboundedReceiver, unbounded_channel};

use super::round::Round;
use super::{RunArgs, prepare};
use crate::exit_code::ExitCode;
use crate::signals::Signals;
use crate::suite::{self, Loaded};

/// Files are polled, which also works on shared and container folders.
const POLL: Duration = Duration::from_millis(300);

/// For each file, the spec that it belongs to, if to one, and its time and size, if it is there.
type Stamps = BTreeMap<PathBuf, (Option<PathBuf>, Option<(SystemTime, u64)>)>;

pub async fn watch(args: &RunArgs) -> Loaded<ExitCode> {
    let (mut seen, mut round) = (stamps(args), Ok(prepare::round(args)?));
    let (mut signals, mut enter, mut app) = (Signals::listen(), enter(), None);
    loop {
        let code = match round {
            Ok(round) if round.jobs.is_empty() => ExitCode::Success,
            Ok(round) => round.play(&mut app, &mut signals, args.output).await,
            Err::<Round, Box<_>>(error) => args.output.refuse(&error),
        };
        if matches!(code, ExitCode::Interrupted | ExitCode::Terminated) {
            return Ok(code);
        }
        let _ = writeln!(stderr(), "waiting for changes; Enter runs all, Ctrl-C ends");
        let only = match signals.unless_received(change(args, &mut seen, &mut enter)).await {
            Ok(only) => only,
            Err(code) => return Ok(code),
        };
        round = prepare::round(args).map(|round| narrowed(round, only));
    }
}

fn enter() -> UnboundedReceiver<()> {
    let (pressed, presses) = unbounded_channel();
    if stdin().is_terminal() {
        let _ = std::thread::Builder::new()
            .spawn(move || stdin().lines().map_while(Result::ok).try_for_each(|_| pressed.send(())));
    }
    presses
}

/// Waits for a change, and returns the specs that it concerns, unless it concerns all.
async fn change(args: &RunArgs, seen: &mut Stamps, enter: &mut UnboundedReceiver<()>) -> Option<BTreeSet<PathBuf>> {
    let mut latest = stamps(args);
    loop {
        tokio::select! {
            Some(()) = enter.recv() => return None,
            () = tokio::time::sleep(POLL) => {}
        }
        // An editor may save in several steps, so the files must have come to rest.
        if std::mem::replace(&mut latest, stamps(args)) == latest && latest != *seen {
            let before = std::mem::replace(seen, latest);
            let changed = seen.iter().filter(|(path, stamp)| before.get(*path) != Some(stamp));
            return changed.map(|(_, (spec, _))| spec.clone()).collect();
        }
    }
}

fn stamps(args: &RunArgs) -> Stamps {
    let given: Vec<PathBuf> = prepare::locations(args).into_iter().map(|location| location.path).collect();
    let near = given.first().map(PathBuf::as_path);
    let project = args.project.load(near).unwrap_or_default();
    let specs =
        suite::paths(&project, &given).ok().and_then(|paths| sayso_spec::discover(paths).ok()).unwrap_or_default();
    let folders: BTreeSet<PathBuf> = specs.iter().filter_map(|spec| spec.canonicalize().ok()).collect();
    let folders: BTreeSet<&Path> = folders.iter().flat_map(|spec| spec.ancestors().skip(1)).collect();
    let shared = (folders.into_iter().map(|folder| folder.join(GLOSSARY)))
        .chain(args.project.file(near))
        .chain(project.config.glossary.clone())
        .chain([crate::baseline::path(args.baseline.as_deref(), &project).0]);
    let own = specs.iter().flat_map(|spec| [spec.clone(), plan_path(spec)].map(|path| (path, Some(spec.clone()))));
    let stamp = |path: &Path| path.metadata().ok().and_then(|about| Some((about.modified().ok()?, about.len())));
    shared.map(|path| (path, None)).chain(own).map(|(path, spec)| (path.clone(), (spec, stamp(&path)))).collect()
}

fn narrowed(mut round: Round, only: Option<BTreeSet<PathBuf>>) -> Round {
    let Some(only) = only else { return round };
    let left = round.jobs.extract_if(.., |job| !only.contains(Path::new(&job.case.script.file)));
    round.about.unselected.extend(left.map(|job| Unselected::from(job.case.script)));
    round.about.selected = round.jobs.len();
    round.about.filters.push("--watch".into());
    round
}
