//! `sayso check`.

use std::io::ErrorKind;

use sayso_core::review::Understanding;

use crate::exit_code::ExitCode;
use crate::output::{Output, complain};
use crate::suite::{self, Inputs, Loaded};

pub fn command(inputs: &Inputs, output: Output) -> Loaded<ExitCode> {
    let review = sayso_suite::review(&suite::load(inputs)?);
    Ok(match output.review(&review) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => {
            complain(&format!("cannot write the report: {error}"), ExitCode::Inconclusive)
        }
        _ if review.count(Understanding::Open) > 0 => ExitCode::Inconclusive,
        _ => ExitCode::Success,
    })
}
