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

#[cfg(test)]
mod tests {
    use super::*;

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
