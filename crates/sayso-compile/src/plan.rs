//! Reads a plan file into a [`Plan`]. `docs/plans.md` describes the format, which must stay readable for ever.

use std::collections::HashMap;

use sayso_core::script::{Author, Ruling};
use sayso_core::step::{self, Step};

use crate::syntax::{Fault, SyntaxError, header, lines, missing_header};
use crate::token::fold;

const KIND: &str = "plan";
pub(crate) const HEADER: &str = "sayso plan 1";
/// Starts a comment that `sayso plan` wrote, and writes afresh each time.
pub(crate) const REMARK: &str = "# sayso:";
const REVIEWS: [(Review, &str); 2] = [(Review::Unreviewed, ", unreviewed"), (Review::Approved, ", approved")];
/// These start the record of an approval. They are comments, so that any release can read the plan.
pub(crate) const APPROVAL: &str = "# approved checks ";
pub(crate) const APPROVED: &str = "# approved: ";
pub(crate) const UNFINISHED: &str = "unfinished";

/// The steps that people, models and the grammar wrote for the sentences of one spec.
#[derive(Clone, Debug, Default)]
pub struct Plan {
    pub(crate) opening_comments: Vec<String>,
    pub(crate) sections: Vec<Section>,
    /// The indexes of the sections with each name.
    pub(crate) by_name: HashMap<String, Vec<usize>>,
    pub(crate) closing_comments: Vec<String>,
}

/// The entries of one scenario.
#[derive(Clone, Debug)]
pub(crate) struct Section {
    pub comments: Vec<String>,
    pub line: u32,
    /// The scenario's name or case id.
    pub name: String,
    pub entries: Vec<Entry>,
}

/// A sentence and its steps.
#[derive(Clone, Debug, Default)]
pub(crate) struct Entry {
    pub comments: Vec<String>,
    pub line: u32,
    pub sentence: String,
    pub author: Option<Author>,
    pub review: Option<Review>,
    pub body: Vec<Line>,
}

/// Whether a person has looked at what a model wrote.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Review {
    Unreviewed,
    Approved,
}

#[derive(Clone, Debug)]
pub(crate) enum Line {
    Comment(String),
    Step(Box<PlanStep>),
    /// An action that is offered in place of the one above. It is not run.
    Repair(Box<Step>),
    Ruling(Ruling),
    /// The steps above carry out only the start of the sentence.
    Unfinished,
    /// A digest of the checks that were approved.
    Approval(String),
    /// One of those checks. It is not run.
    Approved(Box<Step>),
}

#[derive(Clone, Debug)]
pub(crate) struct PlanStep {
    pub step: Step,
    /// The step as its author spelled it.
    pub source: String,
    pub citation: Option<String>,
}

impl PlanStep {
    pub fn new(step: Step, citation: Option<String>) -> Self {
        Self { source: step.to_string(), step, citation }
    }
}

impl Entry {
    pub fn is_unfinished(&self) -> bool {
        self.body.iter().any(|line| matches!(line, Line::Unfinished))
    }

    pub fn rulings(&self) -> Vec<Ruling> {
        let ruling = |line: &Line| if let Line::Ruling(ruling) = line { Some(ruling.clone()) } else { None };
        self.body.iter().filter_map(ruling).collect()
    }

    /// The `by` line, if it has one.
    pub fn byline(&self) -> Option<String> {
        let review = REVIEWS.iter().find(|(review, _)| self.review == Some(*review));
        Some(format!("by {}{}", author_name(self.author?), review.map_or("", |(_, words)| words)))
    }

    pub fn steps(&self) -> impl Iterator<Item = &PlanStep> {
        self.body.iter().filter_map(|line| if let Line::Step(step) = line { Some(&**step) } else { None })
    }

    pub fn has_steps(&self) -> bool {
        self.steps().next().is_some()
    }
}

impl Plan {
    /// Reads the text of a plan file.
    pub fn parse(text: &str) -> Result<Self, SyntaxError> {
        let mut reader = Reader::default();
        for (number, line) in lines(text) {
            let indented = line.starts_with(char::is_whitespace);
            reader.line(number, line.trim(), indented).map_err(|fault| SyntaxError::in_line(number, line, fault))?;
        }
        if !reader.started {
            return Err(SyntaxError::at(1, missing_header(KIND)));
        }
        Ok(Self { closing_comments: reader.comments, ..reader.plan })
    }
}

#[derive(Default)]
struct Reader {
    plan: Plan,
    started: bool,
    /// Comments that wait for the line that they stand above.
    comments: Vec<String>,
}

impl Reader {
    fn line(&mut self, number: u32, line: &str, indented: bool) -> Result<(), Fault> {
        if line.is_empty() || line.starts_with(REMARK) {
            return Ok(());
        }
        if let Some((record, entry)) = record_line(line).zip(self.entry()) {
            entry.body.push(record);
            return Ok(());
        }
        let mut comments = std::mem::take(&mut self.comments);
        if line.starts_with('#') {
            comments.push(line.to_owned());
            match self.entry().filter(|_| indented) {
                Some(entry) => entry.body.extend(comments.into_iter().map(Line::Comment)),
                None => self.comments = comments,
            }
        } else if !self.started {
            header(KIND, line)?;
            self.started = true;
            self.plan.opening_comments = comments;
        } else if let Some((_, name)) = line.split_once(':').filter(|(key, _)| key.eq_ignore_ascii_case("scenario")) {
            self.plan.by_name.entry(fold(name)).or_default().push(self.plan.sections.len());
            self.plan.sections.push(Section { comments, line: number, name: fold(name), entries: Vec::new() });
        } else if let Some(sentence) = line.strip_prefix('>') {
            let section = self.plan.sections.last_mut();
            let section = section.ok_or(("this sentence needs a `scenario:` line above it".to_owned(), None))?;
            let sentence = fold(sentence);
            section.entries.push(Entry { comments, line: number, sentence, ..Entry::default() });
        } else {
            let entry = self.entry().ok_or(("this step needs a `> sentence` line above it".to_owned(), None))?;
            entry.body.extend(comments.into_iter().map(Line::Comment));
            match line.strip_prefix("by ") {
                Some(_) if entry.author.is_some() => return Err(("an entry has only one author".into(), None)),
                Some(name) => {
                    let reviewed =
                        REVIEWS.iter().find_map(|(review, words)| Some((name.strip_suffix(words)?, *review)));
                    entry.author = Some(author(reviewed.map_or(name, |(name, _)| name).trim())?);
                    entry.review = reviewed.map(|(_, review)| review);
                }
                None => entry.body.push(body_line(line, entry)?),
            }
        }
        Ok(())
    }

    fn entry(&mut self) -> Option<&mut Entry> {
        self.plan.sections.last_mut()?.entries.last_mut()
    }
}

pub(crate) fn author_name(author: Author) -> &'static str {
    match author {
        Author::Grammar => "grammar",
        Author::Glossary => "glossary",
        Author::Model => "model",
        Author::Person => "person",
        Author::Exploration => "exploration",
    }
}

fn author(name: &str) -> Result<Author, Fault> {
    let known = [Author::Grammar, Author::Model, Author::Person, Author::Exploration]
        .into_iter()
        .find(|known| author_name(*known) == name);
    known.ok_or(("expected `by grammar`, `by model` or `by person`".into(), None))
}

/// A comment that only looks like a record stays a comment.
fn record_line(line: &str) -> Option<Line> {
    let is_digest = |digest: &&str| digest.len() == 16 && digest.bytes().all(|byte| byte.is_ascii_hexdigit());
    match line.strip_prefix(APPROVAL).filter(is_digest) {
        Some(digest) => Some(Line::Approval(digest.to_owned())),
        None => step::parse(line.strip_prefix(APPROVED)?)
            .ok()
            .filter(Step::is_check)
            .map(|step| Line::Approved(Box::new(step))),
    }
}

fn body_line(line: &str, entry: &Entry) -> Result<Line, Fault> {
    match line.split_once(' ').unwrap_or((line, "")) {
        (UNFINISHED, "") => Ok(Line::Unfinished),
        ("repair", step) => match (entry.steps().last().map(|last| &last.step), step::parse(step)) {
            (_, Err(error)) => Err((error.message, None)),
            (Some(Step::Act(_)), Ok(step @ Step::Act(_))) => Ok(Line::Repair(Box::new(step))),
            _ => Err(("a repair is an action, and follows the action that it replaces".into(), None)),
        },
        ("judged", ruling) => {
            let fault = || ("expected `judged true DIGEST \"quotation\"`, or `false`".to_owned(), None);
            let [holds, evidence, quotation] = ruling.splitn(3, ' ').collect::<Vec<_>>()[..] else {
                return Err(fault());
            };
            match (holds.parse(), step::parse(&format!("note {quotation}"))) {
                (Ok(holds), Ok(Step::Note(Some(quotation)))) => {
                    Ok(Line::Ruling(Ruling { holds, evidence: evidence.to_owned(), quotation }))
                }
                _ => Err(fault()),
            }
        }
        _ => Ok(Line::Step(Box::new(plan_step(line)?))),
    }
}

fn plan_step(line: &str) -> Result<PlanStep, Fault> {
    let (source, citation) = match citation_mark(line) {
        Some(at) => (line[..at].trim_end(), Some(fold(&line[at + 2..]))),
        None => (line, None),
    };
    if citation.as_ref().is_some_and(String::is_empty) {
        let mark = (line.len() - 2..line.len()).into();
        return Err(("expected words of the sentence after `--`".into(), Some(mark)));
    }
    let step = step::parse(source).map_err(|error| (error.message, Some(error.span)))?;
    Ok(PlanStep { step, source: source.to_owned(), citation })
}

/// Where `--` first stands alone outside quotes.
fn citation_mark(line: &str) -> Option<usize> {
    let stands_alone =
        |at: usize| line[..at].ends_with(char::is_whitespace) && line[at..].split_whitespace().next() == Some("--");
    let mut closing = None;
    let mut letters = line.char_indices();
    while let Some((at, letter)) = letters.next() {
        match (closing, letter) {
            (Some(_), '\\') => _ = letters.next(),
            (Some(quote), _) if quote == letter => closing = None,
            (None, '"') => closing = Some('"'),
            (None, '“') => closing = Some('”'),
            (None, '-') if stands_alone(at) => return Some(at),
            _ => {}
        }
    }
    None
}
