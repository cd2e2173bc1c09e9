//! A [`Review`] for people. The more there is to review, the less is said about each case; what to do next comes last.

use std::io::{self, Write};

use annotate_snippets::renderer::{AnsiColor, Style};
use sayso_core::review::{Case, Findings, OpenPhrase, Review, Understanding};
use sayso_core::script::Reading;

use crate::clean;
use crate::terminal::{DIM, WARNING, author, paint, place};

const GOOD: Style = AnsiColor::Green.on_default();
const HEADING: Style = Style::new().bold();
/// The most cases whose sentences are shown unasked.
const FEW_CASES: usize = 30;
/// How many open phrases, vague sentences or stale entries are listed unasked.
const TOP: usize = 10;
/// How many open phrases get an entry for the glossary.
const ENTRIES: usize = 3;

/// How a review is printed.
#[derive(Clone, Copy, Debug)]
pub struct ReviewStyle {
    pub colour: bool,
    /// Whether to show every sentence and every finding, however many there are.
    pub verbose: bool,
}

/// Which sentences of a case are shown.
#[derive(Clone, Copy, PartialEq)]
enum Detail {
    Readings,
    Problems,
    Nothing,
}

impl ReviewStyle {
    pub fn write(self, review: &Review, mut out: impl Write) -> io::Result<()> {
        let detail = match review.cases.len() <= FEW_CASES {
            _ if self.verbose => Detail::Readings,
            true if review.files == 1 => Detail::Readings,
            true => Detail::Problems,
            false => Detail::Nothing,
        };
        let mut blocks = match detail {
            Detail::Nothing => {
                vec![review.cases.iter().map(|case| self.title(case)).collect(), self.vague_sentences(review)]
            }
            _ => review.cases.iter().map(|case| self.case(case, detail)).collect(),
        };
        let phrases = &review.open_phrases;
        blocks.extend([self.stale_entries(review), self.open_phrases(phrases), self.entries(phrases)]);
        blocks.push(self.summary(review, detail));
        let blocks: Vec<String> =
            blocks.iter().filter(|lines| !lines.is_empty()).map(|lines| lines.join("\n")).collect();
        writeln!(out, "{}", clean::for_log(&blocks.join("\n\n")))?;
        out.flush()
    }

    fn paint(self, style: Style, text: &str) -> String {
        paint(self.colour, style, text)
    }

    fn title(self, case: &Case) -> String {
        let (script, open) = (&case.script, case.count(Understanding::Open));
        let (word, style, why) = match open {
            0 if case.has_check() => ("READY", GOOD, String::new()),
            0 => ("NO CHECK", WARNING, ", it cannot pass until a sentence says what should be seen".to_owned()),
            _ => (
                "OPEN",
                WARNING,
                format!(", {open} of {} open", counted(open + case.count(Understanding::Understood), "sentence")),
            ),
        };
        let title = script.id.iter().filter(|id| **id != script.name).chain([&script.name]);
        let title = clean::line(&title.cloned().collect::<Vec<_>>().join(" "));
        let place = self.paint(DIM, &format!("({}:{}{why})", script.file, script.line));
        format!("{} {title} {place}", self.paint(style.bold(), word))
    }

    fn case(self, case: &Case, detail: Detail) -> Vec<String> {
        let mut lines = vec![self.title(case)];
        for (reading, findings) in case.script.readings.iter().zip(&case.findings) {
            if detail == Detail::Readings || reading.open.is_some() || findings.vague.is_some() {
                lines.extend(self.sentence(reading, findings));
            }
        }
        lines
    }

    fn sentence(self, reading: &Reading, findings: &Findings) -> Vec<String> {
        let (sentence, understanding) = (&reading.sentence, Understanding::of(reading));
        let (word, style) = match understanding {
            Understanding::Understood => ("read,", GOOD),
            Understanding::Open => ("open,", WARNING),
            Understanding::Note => ("note,", DIM),
        };
        let mut lines = vec![format!(
            "  {} {}: {}",
            self.paint(style, word),
            place(sentence.line, sentence.cell.as_deref()),
            clean::line(&sentence.text)
        )];
        for cited in reading.steps.iter().filter(|_| understanding != Understanding::Note) {
            let author = self.paint(DIM, &format!("({})", author(cited.author)));
            lines.push(format!("      {} {author}", clean::line(&cited.step.to_string())));
        }
        let mut add =
            |style, name, text: &str| lines.push(format!("      {}: {}", self.paint(style, name), clean::line(text)));
        if let Some(open) = &reading.open {
            let unread = open.words.slice(&sentence.text);
            if !unread.is_empty() && unread != sentence.text && !open.reason.contains(unread) {
                add(DIM, "unread", unread);
            }
            let entry = findings.plan_line.map(|line| format!(" (line {line} of the plan)")).unwrap_or_default();
            add(DIM, "reason", &format!("{}{entry}", open.reason));
            add(DIM, "help", &open.help);
        }
        if let Some(words) = findings.vague {
            add(
                WARNING,
                "vague",
                &format!("`{}` names nothing observable; say what is shown", words.slice(&sentence.text)),
            );
        }
        lines
    }

    /// A heading with its items, or nothing if there are none.
    fn list(self, heading: &str, items: impl IntoIterator<Item = String>) -> Vec<String> {
        let mut items = items.into_iter().map(|item| format!("  {}", clean::line(&item)));
        let mut lines = vec![self.paint(HEADING, heading)];
        lines.extend(items.by_ref().take(if self.verbose { usize::MAX } else { TOP }));
        match items.count() {
            0 if lines.len() == 1 => lines.clear(),
            0 => {}
            more => lines.push(self.paint(DIM, &format!("  and {more} more"))),
        }
        lines
    }

    fn vague_sentences(self, review: &Review) -> Vec<String> {
        let sentences = review.cases.iter().flat_map(|case| {
            let vague =
                case.script.readings.iter().zip(&case.findings).filter(|(_, findings)| findings.vague.is_some());
            vague.map(|(Reading { sentence, .. }, _)| {
                format!("{}, {}: {}", case.script.file, place(sentence.line, sentence.cell.as_deref()), sentence.text)
            })
        });
        self.list("Vague sentences, which should say what is shown:", sentences)
    }

    fn stale_entries(self, review: &Review) -> Vec<String> {
        let entries = review.stale.iter();
        let entries =
            entries.map(|entry| format!("{}:{}: {} (> {})", entry.file, entry.line, entry.message, entry.sentence));
        self.list("Stale plan entries:", entries)
    }

    fn open_phrases(self, phrases: &[OpenPhrase]) -> Vec<String> {
        let line = |OpenPhrase { phrase, cases, only_obstacle, file, line, .. }: &OpenPhrase| {
            format!("{cases:>5} {only_obstacle:>5}  {phrase} ({file}:{line})")
        };
        self.list("Open phrases, with the cases that each blocks, and blocks alone:", phrases.iter().map(line))
    }

    /// Not indented, so that they can be pasted as they are.
    fn entries(self, phrases: &[OpenPhrase]) -> Vec<String> {
        let mut lines = Vec::new();
        for entry in phrases.iter().filter_map(|phrase| phrase.entry.as_ref()).take(ENTRIES) {
            if lines.is_empty() {
                lines.push(
                    self.paint(
                        HEADING,
                        "For sayso.glossary, which starts with `sayso glossary 1`. Add steps, or write `note:` for commentary:",
                    ),
                );
            }
            lines.extend([String::new(), clean::lines(entry)]);
        }
        lines
    }

    fn summary(self, review: &Review, detail: Detail) -> Vec<String> {
        let understood = review.count(Understanding::Understood);
        let sentences = counted(understood + review.count(Understanding::Open), "sentence");
        let ready = review.cases.iter().filter(|case| case.can_run()).count();
        let mut summary = format!(
            "{ready} of {} can run; {understood} of {sentences} understood",
            counted(review.cases.len(), "case")
        );
        let vague = review.cases.iter().flat_map(|case| &case.findings).filter(|findings| findings.vague.is_some());
        for (count, what) in [(vague.count(), "vague"), (review.stale.len(), "stale in plans")] {
            summary.extend((count > 0).then(|| format!("; {count} {what}")));
        }
        let hint = (detail != Detail::Readings).then(|| self.paint(DIM, "--verbose shows how every sentence is read."));
        hint.into_iter().chain([summary]).collect()
    }
}

fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
