//! Finds a secret in a text however each of its letters is escaped. Encoders disagree on which letters need that.

use super::Secret;

/// The first bytes of escapes.
const ESCAPES: &[u8] = b"%+\\&";
const ENTITIES: [(char, &str); 5] = [('&', "&amp;"), ('<', "&lt;"), ('>', "&gt;"), ('"', "&quot;"), ('\'', "&apos;")];
/// A shorter secret is hidden only as a whole word, or every text would lose letters.
const SHORTEST_IN_A_WORD: usize = 6;

/// Stars out each secret, also as it looks in a URL, in JSON or in HTML. The length stays, and with it every span.
pub fn hide(text: &mut String, secrets: &[Secret]) {
    let escapes: Vec<usize> = (0..text.len()).filter(|at| ESCAPES.contains(&text.as_bytes()[*at])).collect();
    let mut found = Vec::new();
    for secret in secrets.iter().map(Secret::expose) {
        let Some(first) = secret.chars().next() else { continue };
        if escapes.is_empty() && !text.contains(secret) {
            continue;
        }
        let starts = text.match_indices(first).map(|(start, _)| start).chain(escapes.iter().copied());
        let places = starts.filter_map(|start| Some(start..start + length_at(&text[start..], secret)?));
        found.extend(places.filter(|place| {
            let before = &text[..place.start];
            let follows_escape = before.len() >= 3 && before.as_bytes()[before.len() - 3] == b'%';
            let is_inside_word = before.ends_with(char::is_alphanumeric) && !follows_escape
                || text[place.end..].starts_with(char::is_alphanumeric);
            place.len() >= SHORTEST_IN_A_WORD || !is_inside_word
        }));
    }
    for place in found {
        text.replace_range(place.clone(), &"*".repeat(place.len()));
    }
}

/// The length of the longest spelling of the secret that `text` starts with.
fn length_at(text: &str, secret: &str) -> Option<usize> {
    let mut letters = secret.chars();
    let mut ends: Vec<usize> = spellings(text, letters.next()?).collect();
    for letter in letters {
        if ends.is_empty() {
            break;
        }
        ends = ends.iter().flat_map(|end| spellings(&text[*end..], letter).map(move |length| end + length)).collect();
        ends.sort_unstable();
        ends.dedup();
    }
    ends.into_iter().max()
}

/// The lengths of the ways in which `text` starts with the letter.
fn spellings(text: &str, letter: char) -> impl Iterator<Item = usize> {
    let escaped = match text.as_bytes().first() {
        Some(b'+') => [(letter == ' ').then_some(1), None],
        // An address that is passed on in another is encoded twice.
        Some(b'%') if letter == ' ' && hex(text, "%", 2) == Some(0x2b) => [Some(3), None],
        Some(b'%') => ["%", "%25"].map(|lead| in_units(text, lead, 2, letter.encode_utf8(&mut [0; 4]).bytes())),
        Some(b'\\') => {
            [in_units(text, "\\u", 4, letter.encode_utf16(&mut [0; 2]).iter().copied()), after_backslash(text, letter)]
        }
        Some(b'&') => [entity(text, letter), None],
        _ => [None, None],
    };
    escaped.into_iter().flatten().chain(text.starts_with(letter).then_some(letter.len_utf8()))
}

fn hex(text: &str, lead: &str, digits: usize) -> Option<u32> {
    u32::from_str_radix(text.strip_prefix(lead)?.get(..digits)?, 16).ok()
}

fn in_units(text: &str, lead: &str, digits: usize, mut units: impl Iterator<Item = impl Into<u32>>) -> Option<usize> {
    units.try_fold(0, |at, unit| (hex(&text[at..], lead, digits)? == unit.into()).then_some(at + lead.len() + digits))
}

fn after_backslash(text: &str, letter: char) -> Option<usize> {
    let written = match letter {
        '\n' => 'n',
        '\r' => 'r',
        '\t' => 't',
        '"' | '\'' | '\\' | '/' => letter,
        _ => return None,
    };
    text[1..].starts_with(written).then_some(2)
}

fn entity(text: &str, letter: char) -> Option<usize> {
    const LONGEST: usize = 10;
    let entity = &text[..=text.bytes().take(LONGEST).position(|byte| byte == b';')?];
    let number = entity.strip_prefix("&#").and_then(|rest| {
        let digits = rest.trim_end_matches(';');
        digits.strip_prefix(['x', 'X']).map_or(digits.parse(), |digits| u32::from_str_radix(digits, 16)).ok()
    });
    (number == Some(letter.into()) || ENTITIES.contains(&(letter, entity))).then_some(entity.len())
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn hidden(text: &str, secrets: &[&str]) -> String {
        let mut text = text.to_owned();
        hide(&mut text, &secrets.iter().copied().map(Secret::new).collect::<Vec<_>>());
        text
    }

    #[test]
    fn a_secret_is_hidden_however_it_is_escaped() {
        for form in [
            "é&a \"b\"/'%😀",
            "%C3%A9%26a+%22b%22%2F%27%25%F0%9F%98%80",
            "%c3%a9&a%20%22b%22/'%%f0%9f%98%80",
            "%25C3%25A9%2526a%2B%2522b%2522%252F%2527%2525%25F0%259F%2598%2580",
            r#"\u00e9\u0026a \"b\"\/'%\uD83D\ude00"#,
            "&#233;&amp;a &quot;b&#34;&#x2F;&#39;%😀",
        ] {
            assert_eq!(hidden(&format!("x{form}y"), &["é&a \"b\"/'%😀"]), format!("x{}y", "*".repeat(form.len())));
        }
        assert_eq!(hidden("é&a \"b\"/'%", &["é&a \"b\"/'%😀"]), "é&a \"b\"/'%");
    }

    #[test]
    fn a_short_secret_is_hidden_as_a_word_and_overlapping_ones_leave_nothing() {
        assert_eq!(hidden("ab in cab, %22ab%22", &["ab"]), "** in cab, %22**%22");
        assert_eq!(hidden("tall-pine-forest", &["tall-pine", "pine-forest"]), "*".repeat(16));
    }

    proptest! {
        #[test]
        fn any_text_keeps_its_length_and_loses_the_secret(
            [before, after] in [const { "[%\\\\&#;+u25é😀a]{0,9}" }; 2],
            secret in "[%\\\\&#;+u25é😀a]{6,9}",
        ) {
            let text = format!("{before}{secret}{after}");
            let masked = hidden(&text, &[&secret]);
            prop_assert!(masked.len() == text.len() && !masked.contains(&secret));
        }
    }
}
