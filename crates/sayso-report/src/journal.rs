//! The [`Journal`] of a run under way, by which another process follows it as [`Live`].
//!
//! It has a line of JSON for each event. Its writer holds a lock on it, so a run that was killed is seen to be over.

use std::fs::{File, TryLockError};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use sayso_core::outcome::{Event, Verdict};
use sayso_core::secret::{Secret, hide};
use serde::{Deserialize, Serialize};

use crate::{Reporter, wording};

const VERSION: u32 = 1;

/// A sentence's words are left out, as a secret in them may be known only once it has been typed.
#[derive(Serialize, Deserialize)]
#[serde(tag = "event", rename_all = "snake_case")]
enum Line {
    RunStarted { version: u32, scenarios: usize, folder: Option<PathBuf> },
    ScenarioStarted(Running),
    SentenceStarted { index: usize, line: u32 },
    ScenarioFinished(Finished),
    RunFinished { gate: Verdict },
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct Running {
    pub file: String,
    pub name: String,
    pub sentences: usize,
    /// The place and the line of the sentence in hand.
    pub sentence: Option<(usize, u32)>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Finished {
    pub key: String,
    pub file: String,
    pub name: String,
    pub title: String,
    pub verdict: Verdict,
    pub not_run: bool,
    pub judged: bool,
    pub reason: Option<String>,
}

/// How far the latest run has come.
#[derive(Debug, Default, Serialize)]
pub struct Live {
    pub is_running: bool,
    pub scenarios: usize,
    pub running: Vec<Running>,
    pub finished: Vec<Finished>,
    /// A run that was killed has none.
    pub gate: Option<Verdict>,
    /// Where the run is saved, if it is.
    #[serde(skip)]
    pub folder: Option<PathBuf>,
}

/// A run does not depend on being watched, so a journal that cannot be written is no error.
pub struct Journal {
    file: Option<File>,
    folder: Option<PathBuf>,
    secrets: Vec<Secret>,
}

impl Journal {
    /// Takes the place of any earlier journal. `folder` is where the run will be saved.
    pub fn start(path: &Path, folder: Option<&Path>, secrets: Vec<Secret>) -> Self {
        let folder = folder.and_then(|folder| std::path::absolute(folder).ok()).filter(|path| path.to_str().is_some());
        Self { file: sayso_disk::put_locked(path).ok(), folder, secrets }
    }

    fn hidden(&self, text: &str) -> String {
        let mut text = text.to_owned();
        hide(&mut text, &self.secrets);
        text
    }
}

impl Reporter for Journal {
    fn event(&mut self, event: &Event) -> io::Result<()> {
        let line = match event {
            Event::RunStarted { scenarios } => {
                Line::RunStarted { version: VERSION, scenarios: *scenarios, folder: self.folder.clone() }
            }
            Event::ScenarioStarted { file, name, sentences } => {
                let (file, name) = (file.clone(), self.hidden(name));
                Line::ScenarioStarted(Running { file, name, sentences: *sentences, sentence: None })
            }
            Event::SentenceStarted { index, line, .. } => Line::SentenceStarted { index: *index, line: *line },
            Event::ScenarioFinished(outcome) => Line::ScenarioFinished(Finished {
                key: outcome.key.clone(),
                file: outcome.file.clone(),
                name: self.hidden(&outcome.name),
                title: wording::title(outcome),
                verdict: outcome.verdict,
                not_run: outcome.not_run,
                judged: outcome.is_judged(),
                reason: outcome.cause.as_ref().map(wording::headline),
            }),
            Event::RunFinished(run) => Line::RunFinished { gate: run.gate },
        };
        let line = serde_json::to_string(&line)? + "\n";
        self.file.take_if(|file| file.write_all(line.as_bytes()).is_err());
        Ok(())
    }
}

impl Live {
    /// Nothing if there is no journal, or one of another version. A line that is still being written is passed over.
    pub fn read(path: &Path) -> Option<Self> {
        let (mut file, mut bytes) = (File::open(path).ok()?, Vec::new());
        let is_running = matches!(file.try_lock_shared(), Err(TryLockError::WouldBlock));
        file.read_to_end(&mut bytes).ok()?;
        let mut lines = bytes.split(|byte| *byte == b'\n').filter_map(|line| serde_json::from_slice(line).ok());
        let Line::RunStarted { version: VERSION, scenarios, folder } = lines.next()? else { return None };
        let mut live = Self { is_running, scenarios, folder, ..Self::default() };
        lines.for_each(|line| live.follow(line));
        live.running.retain(|_| is_running);
        Some(live)
    }

    fn follow(&mut self, line: Line) {
        match line {
            Line::RunStarted { .. } => {}
            Line::ScenarioStarted(scenario) => {
                self.running.iter_mut().for_each(|other| other.sentence = None);
                self.running.push(scenario);
            }
            // A sentence does not say whose it is, so it is known only while a single scenario runs.
            Line::SentenceStarted { index, line } => {
                if let [only] = &mut self.running[..] {
                    only.sentence = Some((index, line));
                }
            }
            Line::ScenarioFinished(one) => {
                let at = self.running.iter().position(|other| other.file == one.file && other.name == one.name);
                at.map(|at| self.running.remove(at));
                self.finished.push(one);
            }
            Line::RunFinished { gate } => self.gate = Some(gate),
        }
    }
}

#[cfg(test)]
mod tests {
    use sayso_core::outcome::ScenarioOutcome;

    use super::*;

    #[test]
    fn a_run_is_followed_without_its_secrets_and_is_over_when_its_writer_has_gone() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("state/live.jsonl");
        let mut journal = Journal::start(&path, None, vec![Secret::new("Tall-Pine-9")]);
        let start = |name: &str| Event::ScenarioStarted { file: "a.md".into(), name: name.into(), sentences: 3 };
        let first = ScenarioOutcome { file: "a.md".into(), name: "A".into(), ..ScenarioOutcome::default() };
        let events = [
            Event::RunStarted { scenarios: 2 },
            start("A"),
            start("B with Tall-Pine-9"),
            Event::ScenarioFinished(Box::new(first)),
            Event::SentenceStarted { index: 1, line: 7, text: "Type Short-Oak-4".into() },
        ];
        events.iter().for_each(|event| journal.event(event).unwrap());
        journal.file.as_mut().unwrap().write_all(b"{\"event\":\"run_fin").unwrap();
        let live = Live::read(&path).unwrap();
        assert!(live.is_running && live.finished.len() == 1 && live.gate.is_none());
        let name = "B with ***********".into();
        assert_eq!(live.running, [Running { file: "a.md".into(), name, sentences: 3, sentence: Some((1, 7)) }]);
        assert!(!std::fs::read_to_string(&path).unwrap().contains("Oak"));

        drop(journal);
        let live = Live::read(&path).unwrap();
        assert!(!live.is_running && live.running.is_empty() && live.gate.is_none());
    }
}
