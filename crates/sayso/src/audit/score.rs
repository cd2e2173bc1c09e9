//! `sayso audit score`: compares the verdicts of saved runs with known outcomes.

use std::collections::HashSet;
use std::path::PathBuf;

use clap::Args;
use sayso_measure::score::{Outcomes, Score};
use sayso_report::Format;

use crate::exit_code::ExitCode;
use crate::output::show;
use crate::report::{FOLDER, load};
use crate::suite::Loaded;

#[derive(Args)]
#[command(after_help = "Exit status: 0 the runs were scored, however well; 2 bad input.")]
pub struct ScoreArgs {
    /// Saved runs: their folders, a folder of those, or JSON files
    #[arg(value_name = "RUN", default_value = FOLDER)]
    runs: Vec<PathBuf>,
    /// The known outcomes, as CSV or a workbook with the columns scenario, outcome and perhaps line or step
    #[arg(long, value_name = "FILE")]
    labels: PathBuf,
    /// Print one JSON document instead of the report
    #[arg(long)]
    pub json: bool,
}

pub fn command(args: &ScoreArgs) -> Loaded<ExitCode> {
    let outcomes = Outcomes::load(&args.labels)?;
    let (mut runs, mut seen) = (load(&args.runs)?, HashSet::new());
    // A run that is named twice counts once.
    let file = |path: &PathBuf| if path.is_dir() { path.join(Format::Json.file_name()) } else { path.clone() };
    runs.retain(|(path, _)| file(path).canonicalize().ok().is_none_or(|file| seen.insert(file)));
    let score = Score::new(&outcomes, &runs)?;
    Ok(show(args.json, &score, &score.lines()))
}
