//! Secrets in a table or doc string that only their label gives away, as in `db_password: swordfish`.

use sayso_core::scenario::{Argument, Sentence};
use sayso_core::secret::{Secret, variables};

use crate::lexicon::has;
use crate::token::placeholders;
use crate::wordlist::SETUP;

const SHORTEST: usize = 4;
const LONGEST_LABEL: usize = 40;

fn is_label(label: &str) -> bool {
    let letters: String = label.chars().filter(|letter| letter.is_alphabetic()).flat_map(char::to_lowercase).collect();
    let name = letters.trim_end_matches("confirmation");
    label.len() <= LONGEST_LABEL && name.char_indices().any(|(at, _)| SETUP.has("secret-label", &name[at..]))
}

/// The values in a line of JSON, YAML, XML, a query or an environment file.
fn in_line(line: &str) -> Vec<&str> {
    let value = |(at, sign): (usize, &str)| {
        let key = line[..at].trim_end().trim_end_matches(['"', '\'']);
        let key = key.rsplit(|letter: char| !letter.is_alphanumeric() && !"_- ".contains(letter)).next()?;
        let rest = is_label(key).then(|| line[at + 1..].trim())?;
        match rest.chars().next()? {
            _ if sign == ">" => rest.split('<').next(),
            quote @ ('"' | '\'') => {
                let ends = |end: &usize| rest[*end..].starts_with(quote) && !rest[..*end].ends_with('\\');
                Some(&rest[1..rest.char_indices().skip(1).map(|(end, _)| end).find(ends)?])
            }
            _ if sign == "=" && line[..at].contains(['?', '&', '=']) => rest.split('&').next(),
            _ => Some(rest.trim_end_matches([',', '}', ' '])),
        }
    };
    line.match_indices([':', '=', '>']).filter_map(value).collect()
}

fn in_table(rows: &[Vec<String>]) -> Vec<&str> {
    let headings = rows.first().map_or(&[][..], Vec::as_slice);
    // Two columns may as well be labels and values, with the label in the first row.
    let is_headed =
        |at: usize| headings.get(at).is_some_and(|heading| is_label(heading)) && (at > 0 || headings.len() != 2);
    let below = rows.iter().skip(1).flat_map(|row| row.iter().enumerate()).filter(|(at, _)| is_headed(*at));
    let beside = rows.iter().filter(|row| row.len() == 2 && is_label(&row[0])).map(|row| &row[1]);
    let within = rows.iter().flatten().flat_map(|cell| in_line(cell));
    below.map(|(_, cell)| cell).chain(beside).map(String::as_str).chain(within).collect()
}

/// Those of a sentence whose passwords have been masked.
pub fn labelled(sentence: &Sentence) -> impl Iterator<Item = Secret> {
    let values = match &sentence.argument {
        Some(Argument::Table(rows)) => in_table(rows),
        Some(Argument::Text(text)) => text.lines().flat_map(in_line).collect(),
        None => Vec::new(),
    };
    let is_plain = |value: &&str| {
        let is_masked = placeholders(value).next().is_some() || variables(value).next().is_some();
        value.len() >= SHORTEST && !is_masked && !has("ordinary", &value.to_lowercase())
    };
    values.into_iter().filter(is_plain).map(Secret::new)
}
