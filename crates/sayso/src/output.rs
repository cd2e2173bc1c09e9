//! Where and how the program speaks. Results go to standard output; progress and complaints to standard error.

use std::io::{self, IsTerminal, Write};

use clap::Args;
use sayso_core::review::Review;
use sayso_report::{BadInput, Json, Progress, Reporter, ReviewStyle, Terminal, write_review_json};

use crate::exit_code::ExitCode;

#[derive(Args, Clone, Copy, Default)]
pub struct Output {
    /// Print one JSON document instead of the report
    #[arg(long)]
    pub json: bool,
    /// Show every sentence with its steps
    #[arg(long, short)]
    pub verbose: bool,
}

pub fn has_colour(stream: &impl IsTerminal) -> bool {
    stream.is_terminal() && std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty())
}

impl Output {
    /// Progress comes first, so that its line is cleared before a result is printed.
    pub fn reporters(self) -> Vec<Box<dyn Reporter>> {
        let results: Box<dyn Reporter> = match self.json {
            true => Box::new(Json::new(io::stdout())),
            false => Box::new(Terminal::new(io::stdout(), has_colour(&io::stdout())).verbose(self.verbose)),
        };
        vec![Box::new(Progress::new()), results]
    }

    pub fn review(self, review: &Review) -> io::Result<()> {
        match self.json {
            true => write_review_json(review, io::stdout()),
            false => {
                ReviewStyle { colour: has_colour(&io::stdout()), verbose: self.verbose }.write(review, io::stdout())
            }
        }
    }

    pub fn refuse(self, bad_input: &BadInput) -> ExitCode {
        let _ = writeln!(io::stderr(), "{}", bad_input.render(has_colour(&io::stderr())));
        if self.json {
            say(&bad_input.to_json());
        }
        ExitCode::BadInput
    }
}

/// Prints a line. A reader that has gone, such as `head`, is no error.
pub fn say(line: &str) -> ExitCode {
    let _ = writeln!(io::stdout(), "{line}");
    ExitCode::Success
}

/// Prints a result as JSON, or else its lines.
pub fn show(json: bool, result: &impl serde::Serialize, lines: &[String]) -> ExitCode {
    let text = if json { sayso_report::json_document(result) } else { Ok(sayso_report::printable(lines) + "\n") };
    match text.and_then(|text| io::stdout().write_all(text.as_bytes())) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            complain(&format!("cannot write the report: {error}"), ExitCode::Inconclusive)
        }
        _ => ExitCode::Success,
    }
}

pub fn complain(message: &str, code: ExitCode) -> ExitCode {
    let _ = writeln!(io::stderr(), "error: {message}");
    code
}

pub fn warn(message: &str) {
    let _ = writeln!(io::stderr(), "warning: {message}");
}
