//! Makes text safe to print. Pages and specs may hold characters that would steer a terminal or forge a line of output.

use sayso_core::scenario::Span;

/// Whether a terminal acts on the character instead of showing it. The marks that reverse text are among these.
pub(crate) fn is_control(c: char) -> bool {
    c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// The text on one line: breaks and tabs become spaces, and other control characters go.
pub(crate) fn line(text: &str) -> String {
    let spaced = text.chars().map(|c| if is_control(c) && c.is_whitespace() { ' ' } else { c });
    spaced.filter(|c| !is_control(*c)).collect()
}

/// The text with its line breaks, for a place where every line is indented.
pub(crate) fn lines(text: &str) -> String {
    text.trim_end().lines().map(line).collect::<Vec<_>>().join("\n")
}

/// Lines of output as one text that is safe to print, whatever is in them.
pub fn printable(lines: &[String]) -> String {
    for_log(&lines.iter().map(|text| line(text)).collect::<Vec<_>>().join("\n"))
}

/// The text as [`line`] gives it, and the span of the same words. A span that does not fit covers the whole text.
pub(crate) fn line_with_span(text: &str, words: Span) -> (String, Span) {
    let cleaned = line(text);
    let words = match (text.get(..words.start), text.get(words.start..words.end)) {
        (Some(before), Some(within)) if words != Span::default() => {
            let start = line(before).len();
            Span { start, end: start + line(within).len() }
        }
        _ => Span::all_of(&cleaned),
    };
    (cleaned, words)
}

/// Keeps finished output from giving orders to a CI system that reads it. GitHub obeys a line that starts with `::`
/// and `##[` anywhere; Azure and TeamCity obey `##vso[` and `##teamcity[`. One character of each becomes a look-alike.
pub(crate) fn for_log(output: &str) -> String {
    let defuse = |line: &str| {
        let line = without_hash_commands(line, "♯");
        if line.trim_start().starts_with("::") { line.replacen(':', "∶", 1) } else { line }
    };
    output.split('\n').map(defuse).collect::<Vec<_>>().join("\n")
}

/// Puts `stand_in` for the second `#` of each `##word[`.
pub(crate) fn without_hash_commands(text: &str, stand_in: &str) -> String {
    let (mut safe, mut done) = (String::with_capacity(text.len()), 0);
    for (bracket, _) in text.match_indices('[') {
        let before = text[done..bracket].trim_end_matches(|c: char| c.is_ascii_alphabetic());
        if before.ends_with("##") {
            safe.extend([&before[..before.len() - 1], stand_in]);
            done += before.len();
        }
    }
    safe + &text[done..]
}

/// The text, cut to at most `limit` characters and an ellipsis.
pub(crate) fn shortened(text: &str, limit: usize) -> String {
    text.char_indices().nth(limit).map_or_else(|| text.to_owned(), |(end, _)| format!("{}…", &text[..end]))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_a_ci_system_obeys_is_defused() {
        let output = "a::b ## c #[d]\n \u{a0}::error::x\n###[a] ##vso[b] ##teamcity[c]";
        assert_eq!(for_log(output), "a::b ## c #[d]\n \u{a0}∶:error::x\n##♯[a] #♯vso[b] #♯teamcity[c]");
    }

    #[test]
    fn a_span_follows_its_words_past_removed_characters() {
        let text = "\u{1b}\u{9b}pay\t£5 now";
        let (cleaned, words) = line_with_span(text, Span { start: 7, end: 10 });
        assert_eq!((cleaned.as_str(), words.slice(&cleaned)), ("pay £5 now", "£5"));
    }

    #[test]
    fn a_span_that_does_not_fit_covers_everything() {
        for (start, end) in [(1, 3), (3, 2), (2, 99), (usize::MAX, usize::MAX), (0, 0)] {
            assert_eq!(line_with_span("£5 now", Span { start, end }).1, Span::all_of("£5 now"));
        }
    }
}
