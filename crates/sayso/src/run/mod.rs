//! `sayso run`. All input is read into a [`Round`] before anything starts, so that bad input is found at once.

mod args;
mod keep;
mod prepare;
mod round;
mod watch;
mod worker;

pub use args::{RunArgs, SelectionArgs};
pub use keep::{journal_path, last_run, record};
pub use round::{Round, supervise};

use crate::exit_code::ExitCode;
use crate::output::warn;
use crate::signals::Signals;
use crate::suite::Loaded;

pub async fn command(args: &RunArgs) -> Loaded<ExitCode> {
    if args.model.is_frozen() {
        warn("the run is frozen, so no model is called; `--no-frozen` allows it");
    }
    if args.watch {
        return watch::watch(args).await;
    }
    let round = prepare::round(args)?;
    Ok(round.play(&mut None, &mut Signals::listen(), args.output).await)
}
