//! Recognizes one line of Gherkin. Keywords are English and may be written in any case.

use crate::error::{Cause, Fault};
use crate::passage::Passage;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Header {
    Feature,
    Rule,
    Background,
    Scenario,
    Outline,
    Examples,
}

const HEADERS: &[(&str, Header)] = &[
    ("Feature", Header::Feature),
    ("Business Need", Header::Feature),
    ("Ability", Header::Feature),
    ("Rule", Header::Rule),
    ("Background", Header::Background),
    ("Scenario", Header::Scenario),
    ("Example", Header::Scenario),
    ("Scenario Outline", Header::Outline),
    ("Scenario Template", Header::Outline),
    ("Examples", Header::Examples),
    ("Scenarios", Header::Examples),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Keyword {
    Given,
    When,
    Then,
    /// `And`, `But` or `*`.
    And,
}

const KEYWORDS: &[(&str, Keyword)] = &[
    ("Given", Keyword::Given),
    ("When", Keyword::When),
    ("Then", Keyword::Then),
    ("And", Keyword::And),
    ("But", Keyword::And),
    ("*", Keyword::And),
];

/// Words that open a description and happen to be one letter away from a keyword.
const ORDINARY_WORDS: &[&str] = &[
    "the", "they", "them", "than", "ten", "an", "any", "end", "add", "put", "buy", "bug", "out", "cut", "give", "gives",
];

pub(super) enum Line {
    /// A blank line or a comment.
    Nothing,
    Tags(Vec<String>),
    Header(Header, String),
    Step(Keyword, Passage),
    Row(Vec<String>),
    /// The marks that open a doc string.
    Fence(&'static str),
    Prose,
}

/// Reads a line that has no space around it.
pub(super) fn read(line: &Passage) -> Result<Line, Fault> {
    let text = line.text();
    if text.is_empty() || text.starts_with('#') {
        return Ok(Line::Nothing);
    }
    if text.starts_with('@') {
        let tags = text.split(" #").next().unwrap_or_default().split('@').skip(1).map(str::trim);
        if tags.clone().any(|tag| tag.contains(char::is_whitespace)) {
            return Err(Cause::Gherkin("a tag cannot hold a space; put tags on a line of their own").at(line.line()));
        }
        return Ok(Line::Tags(tags.filter(|tag| !tag.is_empty()).map(str::to_owned).collect()));
    }
    if let Some(cells) = text.strip_prefix('|') {
        return row(cells).map(Line::Row).ok_or(Cause::Gherkin("the row does not end with `|`").at(line.line()));
    }
    if let Some(fence) = ["\"\"\"", "```"].into_iter().find(|fence| text.starts_with(fence)) {
        return Ok(Line::Fence(fence));
    }
    if let Some((head, name)) = text.split_once(':') {
        let head = head.split_whitespace().collect::<Vec<_>>().join(" ");
        if let Some((_, header)) = HEADERS.iter().find(|(keyword, _)| keyword.eq_ignore_ascii_case(&head)) {
            return Ok(Line::Header(*header, name.trim().to_owned()));
        }
    }
    let (word, rest) = text.split_once(char::is_whitespace).unwrap_or((text, ""));
    let keyword = KEYWORDS.iter().find(|(keyword, _)| keyword.eq_ignore_ascii_case(word.trim_end_matches([':', ','])));
    Ok(keyword.map_or(Line::Prose, |(_, keyword)| Line::Step(*keyword, line.tail(rest.trim_start()))))
}

/// The cells after a row's first bar; nothing if words follow its last bar.
fn row(text: &str) -> Option<Vec<String>> {
    let mut cells = Vec::new();
    let mut start = 0;
    let mut is_escaped = false;
    for (offset, c) in text.char_indices() {
        if c == '|' && !is_escaped {
            let parts =
                text[start..offset].trim().split("\\\\").map(|part| part.replace("\\|", "|").replace("\\n", "\n"));
            cells.push(parts.collect::<Vec<_>>().join("\\"));
            start = offset + 1;
        }
        is_escaped = c == '\\' && !is_escaped;
    }
    let rest = text[start..].trim();
    (rest.is_empty() || rest.starts_with('#')).then_some(cells)
}

/// The language that a `# language:` comment names.
pub(super) fn language(line: &str) -> Option<&str> {
    let (key, language) = line.strip_prefix('#')?.split_once(':')?;
    key.trim().eq_ignore_ascii_case("language").then(|| language.trim())
}

fn distance(found: &str, keyword: &str) -> usize {
    if found.len() > 30 { usize::MAX } else { strsim::osa_distance(&found.to_lowercase(), &keyword.to_lowercase()) }
}

/// The cause, if prose starts with a near miss of `Scenario:` or the like.
pub(super) fn mistyped_header(text: &str) -> Option<Cause> {
    let (found, _) = text.split_once(':')?;
    let (meant, _) =
        HEADERS.iter().filter(|(keyword, _)| keyword.len() > 7).min_by_key(|(keyword, _)| distance(found, keyword))?;
    (distance(found, meant) <= 2).then(|| Cause::Mistyped { found: found.to_owned(), meant })
}

/// The cause, if prose starts with a near miss of a step's keyword. An ordinary word counts only before "I".
pub(super) fn mistyped_step(text: &str) -> Option<Cause> {
    let mut words = text.split_whitespace();
    let found = words.next()?;
    let is_before_subject = words.next() == Some("I");
    let (meant, _) =
        KEYWORDS.iter().filter(|(keyword, _)| *keyword != "*").min_by_key(|(keyword, _)| distance(found, keyword))?;
    let is_ordinary = ORDINARY_WORDS.contains(&found.to_lowercase().as_str());
    let is_near = match distance(found, meant) {
        1 => is_before_subject || !is_ordinary,
        2 => is_before_subject && found.len() > 2,
        _ => false,
    };
    is_near.then(|| Cause::Mistyped { found: found.to_owned(), meant })
}
