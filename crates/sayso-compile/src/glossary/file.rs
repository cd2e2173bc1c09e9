//! Reads a glossary file. The format must stay readable for ever.

use sayso_core::scenario::Span;
use sayso_core::step::{self, Action, Step};
use sayso_core::words::tokens;

use super::clause::WORDS;
use super::pattern::Pattern;
use super::{Glossary, Noun};
use crate::syntax::{Fault, SyntaxError, header, lines, missing_header};
use crate::token::{Shape, fold, tokenize};

const KIND: &str = "glossary";
/// Bounds the spellings, steps and wordings of one entry, and so the work of using it.
const MAX_LINES: usize = 200;

/// An entry as far as it has been read. Each spelling has its line.
enum Entry {
    Noun(Vec<(u32, Vec<String>)>, Option<Noun>),
    Phrase(Vec<(u32, Pattern)>, Vec<Step>),
    Note(Vec<(u32, Pattern)>),
    Message(Vec<(u32, String)>, Vec<String>),
}

impl Glossary {
    /// Reads the text of a glossary file.
    pub fn parse(text: &str) -> Result<Self, SyntaxError> {
        let mut lines = lines(text).filter(|(_, line)| !line.trim().is_empty() && !line.trim().starts_with('#'));
        let (number, line) = lines.next().ok_or_else(|| SyntaxError::at(1, missing_header(KIND)))?;
        header(KIND, line.trim()).map_err(|fault| SyntaxError::in_line(number, line, fault))?;
        let (mut glossary, mut entry, mut length) = (Self::default(), None, 0);
        for (number, line) in lines {
            let (key, value) = keyed(line.trim());
            let started = Entry::named(&key);
            let is_spelling = started.is_some() || key == "or";
            if let Some(started) = started {
                entry.replace(started).map_or(Ok(()), |finished| glossary.add(finished))?;
                length = 0;
            }
            length += 1;
            match &mut entry {
                None => Err(("expected `noun:`, `phrase:`, `message:` or `note:`".into(), None)),
                Some(_) if length > MAX_LINES => Err((format!("an entry may have at most {MAX_LINES} lines"), None)),
                Some(entry) if is_spelling => entry.spelling(number, value).map_err(|message| (message, None)),
                Some(entry) => entry.meaning(line.trim()),
            }
            .map_err(|fault| SyntaxError::in_line(number, line, fault))?;
            if let Some(Entry::Phrase(_, steps)) = entry.as_ref().filter(|_| !is_spelling) {
                let names = |step: &&Step| matches!(step, Step::Fixture(_)) || step.user().is_some();
                glossary.references.extend(steps.last().filter(names).map(|step| (number, step.clone())));
            }
        }
        entry.map_or(Ok(()), |finished| glossary.add(finished))?;
        Ok(glossary)
    }

    fn add(&mut self, entry: Entry) -> Result<(), SyntaxError> {
        match entry {
            Entry::Noun(spellings, None) => {
                Err((spellings[0].0, "this noun needs a set, or `words:`, on the line below".into()))
            }
            Entry::Noun(spellings, Some(noun)) => spellings.into_iter().try_for_each(|(line, words)| {
                let known = self.nouns.entry(words[0].clone()).or_default();
                if known.iter().any(|(other, meaning)| *other == words && *meaning != noun) {
                    return Err((line, "this noun already has another meaning".into()));
                }
                known.push((words, noun.clone()));
                Ok(())
            }),
            // As in a plan, an entry with no steps is still to be written.
            Entry::Phrase(_, steps) if steps.is_empty() => Ok(()),
            Entry::Phrase(wordings, steps) => self.phrases.add(wordings, &steps),
            Entry::Note(wordings) => self.phrases.add(wordings, &[Step::Note(None)]),
            Entry::Message(meanings, approved) if approved.is_empty() => {
                Err((meanings[0].0, "this message needs a wording of the page, in quotes, on the line below".into()))
            }
            Entry::Message(meanings, approved) => meanings.into_iter().try_for_each(|(line, meaning)| {
                self.wordings.add(&meaning, &approved).map_err(|message| (line, message))
            }),
        }
        .map_err(|(line, message)| SyntaxError::at(line, message))
    }
}

/// What stands before the line's first colon, in lower case, and what stands after it.
fn keyed(line: &str) -> (String, &str) {
    line.split_once(':').map_or((String::new(), line), |(key, value)| (key.trim().to_lowercase(), value.trim()))
}

impl Entry {
    fn named(key: &str) -> Option<Self> {
        match key {
            "noun" => Some(Self::Noun(Vec::new(), None)),
            "phrase" => Some(Self::Phrase(Vec::new(), Vec::new())),
            "note" => Some(Self::Note(Vec::new())),
            "message" => Some(Self::Message(Vec::new(), Vec::new())),
            _ => None,
        }
    }

    fn spelling(&mut self, line: u32, text: &str) -> Result<(), String> {
        if tokens(text).is_empty() {
            return Err("expected words after the colon".into());
        }
        match self {
            Self::Noun(spellings, _) => spellings.push((line, noun_spelling(text)?)),
            Self::Phrase(wordings, _) => match Pattern::parse(text)? {
                pattern if pattern.is_open_ended() => return Err("only a `note:` may end in `...`".into()),
                pattern => wordings.push((line, pattern)),
            },
            Self::Note(wordings) => wordings.push((line, Pattern::parse(text)?)),
            Self::Message(meanings, _) => meanings.push((line, text.to_owned())),
        }
        Ok(())
    }

    fn meaning(&mut self, line: &str) -> Result<(), Fault> {
        match self {
            Self::Noun(_, Some(_)) => return Err(("a noun has only one meaning".into(), None)),
            Self::Noun(_, meaning) => *meaning = Some(noun(line)?),
            Self::Phrase(_, steps) => {
                steps.push(step_after("", line)?);
                if steps.len() > 1 && steps.contains(&Step::Note(None)) {
                    return Err(("among other steps, a note names its words: `note \"words\"`".into(), None));
                }
            }
            Self::Note(_) => return Err(("a note has no steps; start a `phrase:` for them".into(), None)),
            Self::Message(_, approved) => match step_after("note ", line) {
                Ok(Step::Note(Some(text))) if text.contains(char::is_alphanumeric) => approved.push(text),
                _ => return Err(("expected the words of the page in double quotes".into(), None)),
            },
        }
        Ok(())
    }
}

fn noun_spelling(text: &str) -> Result<Vec<String>, String> {
    let tokens = tokenize(text);
    if tokens.is_empty()
        || tokens.iter().any(|token| !matches!(token.shape, Shape::Word | Shape::Sign) || token.is(","))
    {
        return Err("write one spelling without quotes, and each other one on an `or:` line".into());
    }
    let article = WORDS.length("article", &tokens).filter(|length| *length < tokens.len()).unwrap_or(0);
    Ok(tokens.into_iter().skip(article).map(|token| token.lower).collect())
}

fn noun(line: &str) -> Result<Noun, Fault> {
    match keyed(line) {
        (key, "") if key == "words" => Err(("expected words after the colon".into(), None)),
        (key, words) if key == "words" => Ok(Noun::Words(fold(words))),
        _ => match step_after("click ", line)? {
            Step::Act(Action::Gesture(_, set)) => Ok(Noun::Set(set)),
            _ => Err(("expected a set, such as `section \"Thread\"`".into(), None)),
        },
    }
}

/// Reads the line as the rest of a step that starts with `opening`.
fn step_after(opening: &str, line: &str) -> Result<Step, Fault> {
    step::parse(&format!("{opening}{line}")).map_err(|error| {
        let [start, end] = [error.span.start, error.span.end].map(|at| at.saturating_sub(opening.len()));
        (error.message, Some(Span { start, end }))
    })
}
