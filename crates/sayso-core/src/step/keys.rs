//! Key combinations, such as `Control+Enter`.

use std::fmt;
use std::str::FromStr;

/// A key and the modifiers that are held with it, all under their DOM names.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Keys {
    pub modifiers: Vec<&'static str>,
    pub key: String,
}

const MODIFIERS: &[(&str, &[&str])] =
    &[("Control", &["ctrl"]), ("Alt", &["option"]), ("Shift", &[]), ("Meta", &["cmd", "command"])];

const NAMED: &[(&str, &[&str])] = &[
    ("Enter", &["return"]),
    ("Escape", &["esc"]),
    ("Tab", &[]),
    ("Space", &["spacebar"]),
    ("Backspace", &[]),
    ("Delete", &["del"]),
    ("Insert", &[]),
    ("Home", &[]),
    ("End", &[]),
    ("PageUp", &[]),
    ("PageDown", &[]),
    ("ArrowUp", &["up", "uparrow"]),
    ("ArrowDown", &["down", "downarrow"]),
    ("ArrowLeft", &["left", "leftarrow"]),
    ("ArrowRight", &["right", "rightarrow"]),
];

fn look_up(table: &[(&'static str, &[&str])], word: &str) -> Option<&'static str> {
    let word = word.replace(' ', "").to_lowercase();
    table.iter().find(|(name, others)| name.eq_ignore_ascii_case(&word) || others.contains(&&*word)).map(|row| row.0)
}

impl FromStr for Keys {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (held, last) = match text.strip_suffix('+') {
            Some(rest) if rest.is_empty() || rest.ends_with('+') => (rest.trim_end_matches('+'), "+"),
            _ => text.rsplit_once('+').unwrap_or(("", text)),
        };
        let modifiers = held
            .split('+')
            .filter(|_| !held.is_empty())
            .map(|word| look_up(MODIFIERS, word).ok_or_else(|| format!("`{word}` is not Control, Alt, Shift or Meta")))
            .collect::<Result<_, _>>()?;
        let last = last.trim();
        let function =
            last.strip_prefix(['F', 'f']).and_then(|n| n.parse::<u8>().ok()).filter(|n| (1..=12).contains(n));
        let key = match (look_up(NAMED, last), function) {
            (Some(name), _) => name.to_owned(),
            (_, Some(number)) => format!("F{number}"),
            _ if last.chars().count() == 1 => last.to_owned(),
            _ => return Err(format!("`{last}` is not a key; keys have names such as Enter, Escape, Tab or ArrowDown")),
        };
        Ok(Self { modifiers, key })
    }
}

impl fmt::Display for Keys {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.modifiers.iter().try_for_each(|modifier| write!(f, "{modifier}+"))?;
        f.write_str(&self.key)
    }
}
