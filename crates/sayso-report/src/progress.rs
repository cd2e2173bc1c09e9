//! Shows on standard error what a run is doing: a live line on a terminal, and a line for each scenario in a log.

use std::io::{self, Write};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressFinish, ProgressStyle};
use sayso_core::outcome::Event;

use crate::{Reporter, clean};

const TICK: Duration = Duration::from_millis(120);

/// Give it each event before any reporter that prints to the same terminal: it clears its line when a scenario ends.
pub struct Progress {
    /// Absent on a terminal.
    log: Option<Box<dyn Write>>,
    live_line: Option<ProgressBar>,
    /// The file and name of each scenario that has started and not finished.
    running: Vec<(String, String)>,
    finished: usize,
    total: usize,
}

impl Progress {
    pub fn new() -> Self {
        let log = ProgressDrawTarget::stderr().is_hidden().then(|| Box::new(io::stderr()) as Box<dyn Write>);
        Self { log, live_line: None, running: Vec::new(), finished: 0, total: 0 }
    }

    fn count(&self) -> String {
        let started = self.finished + self.running.len();
        format!("{started}/{}", self.total.max(started))
    }

    /// A sentence does not say whose it is, so it is shown only while a single scenario runs.
    fn show(&mut self, sentence: Option<String>) -> io::Result<()> {
        let (None, Some((_, latest))) = (&self.log, self.running.last()) else { return Ok(()) };
        let message = match self.running.len() {
            1 => sentence.unwrap_or_else(|| latest.clone()),
            running => format!("{latest}, and {} more", running - 1),
        };
        let count = self.count();
        let style = ProgressStyle::with_template("{spinner} {prefix:.bold} {wide_msg}").map_err(io::Error::other)?;
        let line = self.live_line.get_or_insert_with(|| {
            let line = ProgressBar::new_spinner().with_style(style).with_finish(ProgressFinish::AndClear);
            line.enable_steady_tick(TICK);
            line
        });
        line.set_prefix(count);
        line.set_message(clean::line(&message));
        Ok(())
    }

    fn clear(&mut self) {
        if let Some(line) = self.live_line.take() {
            line.finish_and_clear();
        }
    }
}

impl Default for Progress {
    fn default() -> Self {
        Self::new()
    }
}

impl Reporter for Progress {
    fn event(&mut self, event: &Event) -> io::Result<()> {
        match event {
            Event::RunStarted { scenarios } => (self.running, self.finished, self.total) = (Vec::new(), 0, *scenarios),
            Event::ScenarioStarted { file, name, .. } => {
                let scenario = (file.clone(), name.clone());
                // A retry starts again without having finished.
                self.running.retain(|other| *other != scenario);
                self.running.push(scenario);
                let line = clean::line(&format!("running {}: {name} ({file})", self.count()));
                match &mut self.log {
                    Some(log) => writeln!(log, "{}", clean::for_log(&line))?,
                    None => self.show(None)?,
                }
            }
            Event::SentenceStarted { line, text, .. } => self.show(Some(format!("line {line}: {text}")))?,
            Event::ScenarioFinished(outcome) => {
                self.running.retain(|(file, name)| (file, name) != (&outcome.file, &outcome.name));
                self.finished += 1;
                self.clear();
            }
            Event::RunFinished(_) => self.clear(),
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use std::io::Read;

    use sayso_core::outcome::ScenarioOutcome;
    use sayso_core::run::{About, Run};

    use super::*;

    fn start(progress: &mut Progress) {
        let events = [
            Event::RunStarted { scenarios: 2 },
            Event::ScenarioStarted { file: "a.md".into(), name: "Pay\u{7}\nnow".into(), sentences: 1 },
            Event::SentenceStarted { index: 0, line: 3, text: "Click\u{7} Pay".into() },
        ];
        events.iter().for_each(|event| progress.event(event).unwrap());
    }

    #[test]
    fn a_log_gets_one_line_for_each_scenario() {
        let (mut reader, writer) = io::pipe().unwrap();
        start(&mut Progress { log: Some(Box::new(writer)), ..Progress::new() });
        let mut log = String::new();
        reader.read_to_string(&mut log).unwrap();
        assert_eq!(log, "running 1/2: Pay now (a.md)\n");
    }

    #[test]
    fn the_live_line_shows_the_sentence_until_the_run_ends() {
        let mut progress = Progress { log: None, ..Progress::new() };
        start(&mut progress);
        let line = progress.live_line.clone().unwrap();
        assert_eq!((line.prefix().as_str(), line.message().as_str()), ("1/2", "line 3: Click Pay"));
        assert!(!line.is_finished());
        progress.event(&Event::RunFinished(Box::new(Run::new(About::default(), Vec::new(), 1, None)))).unwrap();
        assert!(line.is_finished());
    }

    #[test]
    fn scenarios_may_overlap_start_again_and_finish_in_any_order() {
        let mut progress = Progress { log: None, ..Progress::new() };
        let start = |name: &str| Event::ScenarioStarted { file: "a.md".into(), name: name.into(), sentences: 1 };
        let sentence = || Event::SentenceStarted { index: 0, line: 3, text: "Click".into() };
        let second = ScenarioOutcome { file: "a.md".into(), name: "B".into(), ..ScenarioOutcome::default() };
        let mut shown_after = |events: &[Event]| {
            events.iter().for_each(|event| progress.event(event).unwrap());
            progress.live_line.as_ref().map(|line| format!("{} {}", line.prefix(), line.message()))
        };
        let overlap = [Event::RunStarted { scenarios: 3 }, start("A"), start("B"), start("B"), sentence()];
        assert_eq!(shown_after(&overlap).unwrap(), "2/3 B, and 1 more");
        assert_eq!(shown_after(&[Event::ScenarioFinished(Box::new(second))]), None);
        assert_eq!(shown_after(&[sentence()]).unwrap(), "2/3 line 3: Click");
    }
}
