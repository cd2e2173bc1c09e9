//! A fixture or hook that is a program. Values reach it as whole arguments, as variables and as JSON on its input.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::path::Path;
use std::process::Stdio;
use std::time::Duration;

use rustix::process::{Pid, Signal, kill_process_group};
use serde::Deserialize;
use serde_json::Value;
use tokio::io::AsyncWriteExt;

use crate::call::{Failure, LARGEST_ANSWER};
use crate::template::{Piece, Template, Values, as_text};

/// Programs that run the argument after one of these letters as code.
const INTERPRETERS: &[(&str, &str)] = &[
    ("sh bash dash zsh ksh ash fish su python psql pwsh npx", "c"),
    ("node bun ruby perl mysql mariadb", "eE"),
    ("node", "p"),
    ("php", "r"),
];
const CODE_FLAGS: &[&str] = &["--eval", "--execute", "--command", "eval", "runner"];
/// Programs that join their arguments into a shell line, or run one of them as a query.
const JOINERS: &[&str] = &["ssh", "sqlite3"];

/// The program and its arguments.
#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "Value")]
pub(crate) struct Line(Vec<Template>);

impl TryFrom<Value> for Line {
    type Error = String;

    fn try_from(value: Value) -> Result<Self, String> {
        let items: Vec<String> = serde_json::from_value(value).map_err(
            |_| r#"a command is a list of texts, such as ["node", "seed.js", "{name}"], and no shell reads it"#,
        )?;
        let items: Vec<Template> = items.into_iter().map(Template::from).collect();
        if items.first().and_then(Template::literal).is_none_or(str::is_empty) {
            return Err("a command starts with its program, which cannot be a parameter".into());
        }
        for (at, item) in items.iter().enumerate() {
            let Some(name) = item.parameters().next() else { continue };
            let flag = match &item.0[..] {
                [Piece::Parameter(_)] => items[at - 1].literal().unwrap_or_default(),
                [Piece::Text(flag), Piece::Parameter(_)] if is_flag(flag) => flag.trim_end_matches('='),
                _ => {
                    return Err(format!(
                        "`{{{name}}}` is pasted into a longer argument; make it an argument of its own, write \
                         `--flag={{{name}}}`, or pass it in `env`"
                    ));
                }
            };
            if is_code(&items[..at], flag) {
                return Err(format!("`{{{name}}}` would be run as code; pass it to a script, or in `env`"));
            }
        }
        Ok(Self(items))
    }
}

fn is_flag(text: &str) -> bool {
    text.strip_suffix('=')
        .is_some_and(|flag| flag.chars().all(|letter| letter.is_alphanumeric() || "-_".contains(letter)))
}

/// Whether what follows `flag` is code for one of the programs among the `earlier` arguments.
fn is_code(earlier: &[Template], flag: &str) -> bool {
    let letters = flag.strip_prefix('-').filter(|letters| !letters.starts_with('-')).unwrap_or_default();
    let mut programs = earlier.iter().filter_map(Template::literal).filter_map(|item| item.rsplit('/').next());
    CODE_FLAGS.contains(&flag)
        || programs.any(|program| {
            let runs = |(names, flags): &(&str, &str)| {
                let family = program.trim_end_matches(|letter: char| letter.is_ascii_digit() || letter == '.');
                names.split(' ').any(|name| name == family) && letters.ends_with(|letter| flags.contains(letter))
            };
            JOINERS.contains(&program) || INTERPRETERS.iter().any(runs)
        })
}

#[derive(Clone, Debug)]
pub(crate) struct Command {
    pub line: Line,
    pub env: BTreeMap<String, Template>,
    pub cwd: Option<String>,
}

/// Ends a command and all that it started, unless it has ended by itself.
struct Group(Option<Pid>);

impl Drop for Group {
    fn drop(&mut self) {
        if let Some(leader) = self.0 {
            // It may have ended just now.
            let _ = kill_process_group(leader, Signal::KILL);
        }
    }
}

impl Command {
    pub fn templates(&self) -> impl Iterator<Item = &Template> {
        self.line.0.iter().chain(self.env.values())
    }

    fn arguments(&self, values: &Values) -> Result<Vec<String>, String> {
        let mut arguments = Vec::new();
        for item in &self.line.0 {
            let text = item.fill(values)?;
            if let [Piece::Parameter(name)] = &item.0[..]
                && text.starts_with('-')
                && !self.line.0[..arguments.len()].iter().any(|earlier| earlier.literal() == Some("--"))
            {
                return Err(format!(
                    "the value of `{{{name}}}` starts with a dash and could be taken for an option; put \"--\" before it, \
                     or write `--flag={{{name}}}`"
                ));
            }
            arguments.push(text);
        }
        Ok(arguments)
    }

    /// Runs it, and gives what it printed.
    pub async fn run(&self, values: &Values, root: &Path, timeout: Duration) -> Result<String, Failure> {
        let arguments = self.arguments(values)?;
        let folder = root.join(values.variables.expand(self.cwd.as_deref().unwrap_or("."))?);
        let program = &arguments[0];
        let cannot = |error: std::io::Error| format!("cannot run `{program}` in {}: {error}", folder.display());
        let folder = folder.canonicalize().map_err(cannot)?;
        // Files and not pipes, which a server that the command leaves running would hold open.
        let (mut output, mut errors) = (tempfile::tempfile().map_err(cannot)?, tempfile::tempfile().map_err(cannot)?);
        let mut command =
            tokio::process::Command::new(if program.contains('/') { folder.join(program) } else { program.into() });
        command.args(&arguments[1..]).current_dir(&folder).process_group(0).stdin(Stdio::piped());
        command.stdout(output.try_clone().map_err(cannot)?).stderr(errors.try_clone().map_err(cannot)?);
        command.envs(values.variables.all());
        for (name, value) in values.given.get("sayso").and_then(Value::as_object).into_iter().flatten() {
            command.env(format!("SAYSO_{}", name.to_uppercase()), as_text(value));
        }
        for (name, value) in &self.env {
            command.env(name, value.fill(values)?);
        }
        let mut child = command.spawn().map_err(cannot)?;
        let mut group = Group(child.id().and_then(|id| Pid::from_raw(id.try_into().ok()?)));
        let mut input = values.arguments.clone();
        input.extend(values.given.get("result").map(|result| ("result".to_owned(), result.clone())));
        let stdin = child.stdin.take();
        let feed = async {
            if let Some(mut stdin) = stdin {
                // A command need not read its input.
                let _ = stdin.write_all(format!("{}\n", Value::Object(input)).as_bytes()).await;
            }
            std::future::pending::<()>().await;
        };
        let ending = tokio::select! {
            status = child.wait() => Ok(status.map_err(cannot)?),
            _ = tokio::time::timeout(timeout, feed) => Err(format!("it did not end within {timeout:?}")),
        };
        let reason = match ending {
            Ok(status) if status.success() => {
                group.0 = None;
                return match ending_of(&mut output) {
                    (text, true) => Ok(text),
                    (_, false) => Err(Failure::too_large()),
                };
            }
            Ok(status) => status.code().map_or("it was ended by a signal".into(), |code| format!("exit status {code}")),
            Err(reason) => reason,
        };
        drop(group);
        let _ = child.wait().await;
        Err(Failure { reason, answer: ending_of(&mut output).0, complaint: ending_of(&mut errors).0 })
    }
}

/// The end of what was written to a file, and whether that is all of it.
fn ending_of(file: &mut File) -> (String, bool) {
    let start = file.metadata().map_or(0, |about| about.len()).saturating_sub(LARGEST_ANSWER);
    let mut bytes = Vec::new();
    let read = file.seek(SeekFrom::Start(start)).and_then(|_| file.take(LARGEST_ANSWER).read_to_end(&mut bytes));
    (String::from_utf8_lossy(&bytes).into_owned(), start == 0 && read.is_ok())
}
