//! What fixtures and hooks have in common. A [`Call`] is a command or a request, with a time-out.

use std::collections::BTreeSet;
use std::time::Duration;

use sayso_core::secret::{Secret, hide, is_secret_name, suspects};

use crate::command::Command;
use crate::http::Http;
use crate::template::Template;
use crate::variables::Variables;

/// In bytes.
pub(crate) const LARGEST_ANSWER: u64 = 4 << 20;
const TAIL_LINES: usize = 12;
const TAIL_LETTERS: usize = 1200;
const SHORTEST_CREDENTIAL: usize = 6;

#[derive(Clone, Debug)]
pub(crate) struct Call {
    pub means: Means,
    pub timeout: Duration,
}

#[derive(Clone, Debug)]
pub(crate) enum Means {
    Command(Command),
    Http(Http),
}

impl Call {
    pub fn parameters(&self) -> BTreeSet<String> {
        match &self.means {
            Means::Command(command) => command.templates().flat_map(Template::parameters).map(str::to_owned).collect(),
            Means::Http(http) => http.parameters(),
        }
    }

    /// The values of its headers and variables that are named like credentials.
    pub fn secrets(&self, variables: &Variables) -> Vec<Secret> {
        let table = match &self.means {
            Means::Command(command) => &command.env,
            Means::Http(http) => &http.headers,
        };
        let is_credential =
            |name: &str| is_secret_name(name) || ["authorization", "cookie"].contains(&&*name.to_lowercase());
        let values = table.iter().filter(move |(name, _)| is_credential(name)).filter_map(|(_, value)| value.literal());
        let values: Vec<String> = values.filter_map(|value| variables.expand(value).ok()).collect();
        // "Bearer" is no secret.
        let credentials = values.iter().filter_map(|value| value.split([' ', '=']).rfind(|word| !word.is_empty()));
        credentials.filter(|value| value.len() >= SHORTEST_CREDENTIAL).map(Secret::new).collect()
    }
}

/// Why a call did not succeed. It may hold secrets until it is told.
pub(crate) struct Failure {
    pub reason: String,
    /// What would have been the answer.
    pub answer: String,
    /// What it printed as an error, or the body of a refusal.
    pub complaint: String,
}

impl From<String> for Failure {
    fn from(reason: String) -> Self {
        Self { reason, answer: String::new(), complaint: String::new() }
    }
}

impl Failure {
    pub fn too_large() -> Self {
        format!("its answer has more than {} MB", LARGEST_ANSWER >> 20).into()
    }

    /// Secrets are hidden before the output is cut, so that no half of one is left.
    pub fn tell(self, subject: &str, secrets: &[Secret]) -> Mishap {
        let (mut message, mut output) =
            (format!("{subject} failed: {}", self.reason), self.answer + "\n" + &self.complaint);
        hide(&mut message, secrets);
        hide(&mut output, secrets);
        let mut lines: Vec<&str> =
            output.lines().rev().filter(|line| !line.trim().is_empty()).take(TAIL_LINES).collect();
        lines.reverse();
        let mut tail = without_colours(&lines.join("\n"));
        let start = |tail: &str, letters| tail.char_indices().rev().nth(letters).map_or(0, |(at, _)| at);
        tail.drain(..start(&tail, TAIL_LETTERS * 2));
        let doubtful = suspects(&tail);
        hide(&mut tail, &[secrets, &doubtful].concat());
        tail.drain(..start(&tail, TAIL_LETTERS));
        Mishap { message, output: Some(tail).filter(|tail| !tail.is_empty()) }
    }
}

fn without_colours(text: &str) -> String {
    let mut parts = text.split("\x1b[");
    let first = parts.next().into_iter();
    let rest =
        parts.map(|part| part.split_once(|letter: char| letter.is_ascii_alphabetic()).map_or("", |(_, rest)| rest));
    first.chain(rest).flat_map(str::chars).filter(|letter| !letter.is_control() || "\n\t".contains(*letter)).collect()
}

/// Set-up that failed, in words that hold no secret.
#[derive(Clone, Debug)]
pub struct Mishap {
    pub message: String,
    /// The last lines of what the command printed or the server answered.
    pub output: Option<String>,
}

impl From<String> for Mishap {
    fn from(message: String) -> Self {
        Self { message, output: None }
    }
}

impl std::fmt::Display for Mishap {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.message)?;
        self.output.iter().try_for_each(|output| write!(f, "\n{output}"))
    }
}
