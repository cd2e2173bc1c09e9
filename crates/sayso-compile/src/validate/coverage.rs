//! No word is dropped: the quotations, numbers and passwords of a sentence must turn up in its steps.

use std::collections::HashSet;

use sayso_core::catalogue::Catalogue;
use sayso_core::scenario::{Argument, Sentence, Span};
use sayso_core::script::{CitedStep, Open};
use sayso_core::step::{Action, Check, Decimal, Keys, Ordinal, Part, Quantifier, Set, Step, Value};
use sayso_core::words::{is_function_word, number_word, spanned_tokens, tokens};

use super::numbers;
use super::setup::attachments;
use crate::lexicon::{after, has, phrases};
use crate::literal::literals;
use crate::passwords::texts;
use crate::token::{Shape, placeholders, tokenize};

pub fn check(sentence: &Sentence, steps: &[CitedStep], catalogue: Option<&Catalogue>) -> Result<(), Open> {
    let text = &sentence.text;
    let used = Used::by(steps);
    let notes = || steps.iter().filter(|cited| matches!(cited.step, Step::Note(_)));
    let open = |words: Span, reason: String| Open {
        words,
        reason,
        help: "add a step that carries out these words, or set them aside with `note \"words\"`".into(),
    };
    // A user may be quoted by another name than the step's.
    let names_user = |span: Span| {
        let is_user = |user: &str| catalogue.is_some_and(|known| known.user(span.slice(text)) == Some(user));
        steps.iter().any(|cited| cited.step.user().is_some_and(is_user))
    };
    let is_unused = |span: &Span| {
        !names_user(*span) && !notes().any(|note| covers(note.words, *span)) && !is_repeated(text, *span, steps)
    };
    if let Some(words) = used.lacks(text).into_iter().find(is_unused) {
        return Err(open(words, format!("no step uses `{}`", words.slice(text))));
    }
    if let Some(words) = uncited(text, &steps.iter().map(|cited| cited.words).collect::<Vec<_>>()) {
        return Err(open(words, format!("no step cites `{}`", words.slice(text))));
    }
    let whole = Span::all_of(text);
    let is_handed_over = steps.iter().any(|cited| attachments(&cited.step).next().is_some());
    if is_handed_over || notes().any(|note| note.step == Step::Note(None) && note.words == whole) {
        return Ok(());
    }
    let headings = match &sentence.argument {
        Some(Argument::Table(rows)) if rows.len() > 1 => rows[0].len(),
        _ => 0,
    };
    for (at, cell) in texts(sentence).into_iter().skip(1).enumerate() {
        let layout = at < headings && has("table-heading", &cell.to_lowercase());
        if !layout && !used.has_text(cell) {
            return Err(open(whole, format!("no step uses `{cell}`, which is attached to the sentence")));
        }
    }
    Ok(())
}

/// The first stretch of words of substance that lies outside all the `cited` spans.
pub fn uncited(text: &str, cited: &[Span]) -> Option<Span> {
    let is_cited = |span: &Span| cited.iter().any(|words| covers(*words, *span));
    if is_cited(&Span::all_of(text)) {
        return None;
    }
    let is_dropped = |(word, span): &(String, Span)| !is_cited(span) && !is_function_word(word) && !has("filler", word);
    let words = spanned_tokens(text);
    let first = words.iter().position(is_dropped)?;
    let last = words[first..].iter().take_while(|(_, span)| !is_cited(span)).filter(|word| is_dropped(word)).last()?;
    Some(Span { start: words[first].1.start, end: last.1.end })
}

/// The quotations, figures and passwords of `text` that none of the steps uses, in order.
pub fn unused(text: &str, steps: &[CitedStep]) -> Vec<Span> {
    Used::by(steps).lacks(text)
}

/// Whether the steps have the words and numbers of `text`.
pub fn uses(steps: &[CitedStep], text: &str) -> bool {
    Used::by(steps).has_text(text)
}

pub fn covers(outer: Span, inner: Span) -> bool {
    outer.start <= inner.start && inner.end <= outer.end
}

/// Whether `figure` is the 3 of "3 times", and the steps that cite it do something that often. A repeated passage may
/// itself hold the action more than once.
fn is_repeated(text: &str, figure: Span, steps: &[CitedStep]) -> bool {
    let Ok(times @ 1..) = figure.slice(text).parse::<usize>() else { return false };
    let acts = |cited: &&CitedStep| covers(cited.words, figure) && matches!(cited.step, Step::Act(_) | Step::If { .. });
    let actions = || steps.iter().filter(acts).map(|cited| &cited.step);
    after("every-time", &tokenize(&text[figure.end..])).is_some()
        && actions().any(|action| actions().filter(|other| *other == action).count() % times == 0)
}

/// What the steps of one sentence mention.
#[derive(Default)]
struct Used {
    words: HashSet<String>,
    numbers: Vec<Decimal>,
    passwords: Vec<usize>,
    keys: Vec<Keys>,
}

impl Used {
    fn by(steps: &[CitedStep]) -> Self {
        let mut used = Self::default();
        for CitedStep { step, .. } in steps {
            for text in literals(step) {
                used.numbers.extend(numbers::values(&text));
                used.passwords.extend(placeholders(&text).map(|(number, _)| number));
                for token in tokens(&text) {
                    used.numbers.extend(number_word(&token).map(Decimal::from));
                    used.words.insert(token);
                }
            }
            // Two clicks on a stepper give a quantity of 2.
            if let Step::Act(Action::Gesture(..)) = step
                && literals(step).iter().any(|name| ["plus", "+", "increase"].contains(&name.to_lowercase().as_str()))
            {
                used.numbers.push(steps.iter().filter(|other| other.step == *step).count().into());
            }
            if let Step::Expect { within: Some(time), .. }
            | Step::Wait { within: Some(time), .. }
            | Step::Act(Action::Pause(time)) = step
            {
                let seconds = Decimal::from(time.as_secs());
                used.numbers.extend([seconds, seconds / Decimal::from(60)]);
            }
            step.parts().into_iter().for_each(|part| used.part(part));
        }
        used
    }

    fn part(&mut self, part: Part) {
        let mut imply = |class| self.words.extend(phrases(class).concat().into_iter().map(String::from));
        match part {
            Part::Action(Action::SignIn { .. } | Action::SignInAs(_)) => imply("sign-in-words"),
            Part::Action(Action::SignOut) => imply("sign-out-words"),
            Part::Action(Action::Answer { accept: true, .. }) => imply("accept-words"),
            Part::Action(Action::Answer { accept: false, .. }) => imply("dismiss-words"),
            Part::Action(Action::Search { .. }) => imply("search-words"),
            Part::Action(Action::Submit(_)) => imply("submit-words"),
            Part::Action(Action::Press(keys)) => self.keys.push(keys.clone()),
            Part::Value(Value::Password(number)) => self.passwords.push(*number),
            Part::Value(Value::Number(number)) => self.numbers.push(number.abs()),
            Part::Value(Value::List(items)) => self.numbers.push(items.len().into()),
            Part::Check(Check::Absent(_) | Check::Quantified(Quantifier::No, ..)) => self.numbers.push(Decimal::ZERO),
            Part::Action(Action::SwitchTab(number))
            | Part::Set(Set::Nth(Ordinal::Nth(number), _))
            | Part::Value(Value::Amount { which: Some(Ordinal::Nth(number)), .. }) => {
                self.numbers.push((*number).into())
            }
            _ => {}
        }
    }

    /// The quotations, figures and passwords of `text` that are not used, in order.
    fn lacks(&self, text: &str) -> Vec<Span> {
        let quoted = tokenize(text).into_iter().filter(|token| token.shape == Shape::Quoted);
        let mut spans: Vec<Span> =
            quoted.filter(|token| !self.has_text(&token.text)).map(|token| trimmed(text, token.inner)).collect();
        spans.extend(numbers::figures(text).into_iter().filter(|figure| !self.has_figure(figure)).map(|f| f.span));
        let passwords = placeholders(text).filter(|(number, _)| !self.passwords.contains(number));
        spans.extend(passwords.map(|(_, span)| span));
        spans.sort_by_key(|span| span.start);
        spans
    }

    fn has_figure(&self, figure: &numbers::Figure) -> bool {
        self.words.contains(&figure.token) || figure.is_among(&self.numbers)
    }

    fn has_text(&self, text: &str) -> bool {
        let mut bare = text.to_owned();
        for (number, span) in placeholders(text) {
            if !self.passwords.contains(&number) {
                return false;
            }
            bare = bare.replace(span.slice(text), " ");
        }
        let (words, figures) = (tokens(&bare), numbers::figures(&bare));
        let substantial = words.iter().any(|word| !is_function_word(word));
        let has_word = |word: &String| match figures.iter().find(|figure| figure.token == *word) {
            Some(figure) => self.has_figure(figure),
            None if !figures.is_empty() && !word.contains(char::is_alphanumeric) => true,
            None => self.words.contains(word) || substantial && is_function_word(word),
        };
        words.iter().all(has_word) || text.parse().is_ok_and(|keys| self.keys.contains(&keys))
    }
}

/// The span without the punctuation at its ends, which a note need not repeat.
fn trimmed(text: &str, span: Span) -> Span {
    let words = spanned_tokens(span.slice(text));
    let ends = words.first().zip(words.last());
    ends.map_or(span, |(first, last)| (span.start + first.1.start..span.start + last.1.end).into())
}
