//! Turns the state of a run into its outcome: the verdict, its cause, and the status of each sentence.

use sayso_core::outcome::{Authority, Cause, ScenarioOutcome, SentenceOutcome, Status, Verdict};
use sayso_core::scenario::Span;
use sayso_core::script::Script;

use crate::evidence;
use crate::scenario::{Halt, Run, Site};
use crate::stop::Stop;

/// The outcome, with no evidence from the page and no duration yet. Without a halt it is a pass.
pub(crate) fn outcome(run: &Run, halt: Option<Halt>) -> ScenarioOutcome {
    let mut conclusion = Conclusion { script: &run.script, sentences: run.sentences.clone() };
    let stopped = halt.map(|(site, stop)| conclusion.conclude(site, stop));
    conclusion.close_sentences();
    let (verdict, cause) = stopped.map_or((Verdict::Pass, None), |(verdict, cause)| (verdict, Some(cause)));
    let Script { file, name, id, line, tags, .. } = &*run.script;
    let (file, name, id, sentences) = (file.clone(), name.clone(), id.clone(), conclusion.sentences);
    let (feature, mut example) = (run.script.feature.clone(), run.script.example.clone());
    // A value is masked by where it is used, and here it stands alone.
    example.iter_mut().for_each(|(_, value)| sayso_core::secret::hide(value, &run.script.secrets));
    ScenarioOutcome {
        file,
        name,
        id,
        line: *line,
        tags: tags.clone(),
        feature,
        example,
        verdict,
        cause,
        sentences,
        ..Default::default()
    }
}

struct Conclusion<'a> {
    script: &'a Script,
    sentences: Vec<SentenceOutcome>,
}

impl Conclusion<'_> {
    fn conclude(&mut self, site: Site, Stop(grounds): Stop) -> (Verdict, Cause) {
        let status = if grounds.verdict == Verdict::Fail { Status::Fail } else { Status::Inconclusive };
        let mut cause = Cause {
            line: self.script.line,
            column: 1,
            cell: None,
            message: grounds.message,
            sentence: String::new(),
            words: Span::default(),
            authority: grounds.authority,
            step: None,
            author: None,
            expected: grounds.expected,
            observed: grounds.observed,
            help: grounds.help,
            screenshot: None,
            outline: None,
        };
        let (index, words) = match site {
            Site::Scenario => return (grounds.verdict, cause),
            Site::OpenSentence(index) => {
                let reading = &self.script.readings[index];
                (index, reading.open.as_ref().map_or(Span::all_of(&reading.sentence.text), |open| open.words))
            }
            Site::Step((index, step)) => {
                let (reading, outcome) = (&self.script.readings[index], &mut self.sentences[index].steps[step]);
                (outcome.status, outcome.judged) = (status, grounds.authority == Authority::Judged);
                (cause.step, cause.author) = (Some(outcome.step.clone()), Some(outcome.author));
                (index, evidence::words_at_fault(&reading.sentence.text, &reading.steps[step]))
            }
        };
        let sentence = &self.script.readings[index].sentence;
        self.sentences[index].status = status;
        (cause.line, cause.sentence, cause.words) = (sentence.line_at(words.start), sentence.text.clone(), words);
        cause.cell.clone_from(&sentence.cell);
        if cause.line == sentence.line {
            cause.column =
                sentence.column + sentence.text.get(..words.start).map_or(0, |before| before.chars().count() as u32);
        }
        (grounds.verdict, cause)
    }

    /// A sentence has passed when all its steps have.
    fn close_sentences(&mut self) {
        for (sentence, reading) in self.sentences.iter_mut().zip(&self.script.readings) {
            let all = |statuses: &[Status]| sentence.steps.iter().all(|step| statuses.contains(&step.status));
            if sentence.status == Status::NotRun
                && reading.open.is_none()
                && !sentence.steps.is_empty()
                && all(&[Status::Pass, Status::Note])
            {
                sentence.status = if all(&[Status::Note]) { Status::Note } else { Status::Pass };
            }
        }
    }
}
