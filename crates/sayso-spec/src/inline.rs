//! Removes Markdown's inline markup from a passage. Quotes and backticks stay, and a link keeps its address.

use std::ops::Range;

use pulldown_cmark::{Event, LinkType, Parser, Tag};

use crate::passage::Passage;

/// Put before the text so that the parser sees one paragraph, whatever the text starts with.
const LEAD: &str = "x ";

/// The passage as a reader sees it. `<br>` becomes a line feed.
pub(crate) fn plain(passage: &Passage) -> Passage {
    let text = passage.text();
    if !text.contains(['*', '_', '\\', '[', '<', '&']) {
        return passage.clone();
    }
    let source = format!("{LEAD}{text}");
    let mut edits: Vec<(Range<usize>, String)> = Vec::new();
    let mut literal_end = 0;
    for (event, range) in Parser::new(&source).into_offset_iter() {
        let Range { start, end } = range;
        let (before, written) = (source.get(..start).unwrap_or_default(), source.get(range).unwrap_or_default());
        match event {
            // Stars inside a word are part of a value, as in `2*3*4` or a password.
            Event::Start(Tag::Emphasis | Tag::Strong) if before.ends_with(char::is_alphanumeric) => {}
            Event::Start(tag @ (Tag::Emphasis | Tag::Strong)) => {
                let width = if tag == Tag::Strong { 2 } else { 1 };
                edits.extend([(start..start + width, String::new()), (end - width..end, String::new())]);
            }
            Event::Start(Tag::Link { link_type: LinkType::Autolink | LinkType::Email, .. }) => {
                edits.extend([(start..start + 1, String::new()), (end - 1..end, String::new())]);
            }
            Event::Start(Tag::Link { dest_url, .. }) => {
                if let Some(middle) = written.rfind("](") {
                    let is_bare = written.get(1..middle) == Some(&*dest_url);
                    let address = if is_bare { String::new() } else { format!(" ({dest_url})") };
                    edits.extend([(start..start + 1, String::new()), (start + middle..end, address)]);
                }
            }
            Event::Text(shown) => {
                if start > literal_end && before.ends_with('\\') {
                    edits.push((start - 1..start, String::new()));
                }
                if written != &*shown {
                    edits.push((start..end, shown.to_string()));
                }
                literal_end = end;
            }
            Event::InlineHtml(html) => {
                let name = html.trim_matches(['<', '>', '/', ' ']).to_ascii_lowercase();
                if name == "br" {
                    edits.push((start..end, "\n".to_owned()));
                } else if name.starts_with("!--") || name == "kbd" {
                    edits.push((start..end, String::new()));
                }
            }
            _ => {}
        }
    }
    edits.retain(|(range, _)| range.start >= LEAD.len());
    edits.sort_by_key(|(range, _)| range.start);
    passage.edit(edits.into_iter().map(|(range, text)| (range.start - LEAD.len()..range.end - LEAD.len(), text)))
}

/// The passage without `**` around words, which test managers leave in text that is otherwise plain.
pub(crate) fn without_bold(passage: &Passage) -> Passage {
    let text = passage.text();
    let marks: Vec<usize> = text.match_indices("**").map(|(offset, _)| offset).collect();
    let pairs = marks.chunks_exact(2).filter(|pair| {
        let (before, inner) = (&text[..pair[0]], &text[pair[0] + 2..pair[1]]);
        let opens_word = before.is_empty() || before.ends_with(char::is_whitespace);
        opens_word && inner.starts_with(char::is_alphabetic) && !inner.ends_with([' ', '*'])
    });
    passage.edit(pairs.flatten().map(|offset| (*offset..offset + 2, "")))
}

/// Whether `before` ends inside quotes or backticks.
pub(crate) fn is_quoted(before: &str) -> bool {
    let count = |c: char| before.matches(c).count();
    count('"') % 2 == 1 || count('`') % 2 == 1 || count('“') > count('”')
}

/// Whether the whole line is set in bold.
pub(crate) fn is_bold(line: &str) -> bool {
    ["**", "__"].iter().any(|mark| {
        let inner = line.strip_prefix(mark).and_then(|rest| rest.strip_suffix(mark));
        inner.is_some_and(|inner| !inner.is_empty() && !inner.contains(mark))
    })
}
