//! A TOML file whose values remember where they stand, so that every error has a line.

use std::io::ErrorKind;
use std::ops::Range;
use std::path::{Path, PathBuf};

use sayso_core::secret::is_secret_name;
use sayso_core::words::nearest;
use sayso_report::BadInput;
use sayso_suite::{Loaded, bad_file, text_of};
use serde::de::DeserializeOwned;
use toml::Spanned;
use toml::de::{DeTable, DeValue, Deserializer};

const VERSION: &str = "1";
const LARGEST_FILE: u64 = 4 << 20;

pub struct Document {
    pub path: PathBuf,
    pub text: String,
}

impl Document {
    /// Reads a text file of the kind that `kind` names, if it is there.
    pub fn read(path: &Path, kind: &str) -> Loaded<Option<Self>> {
        let unread = |why: &dyn std::fmt::Display| bad_file(path, None, format!("cannot read the {kind}: {why}"));
        match path.metadata() {
            Err(error) if error.kind() == ErrorKind::NotFound && !path.is_symlink() => return Ok(None),
            Ok(about) if about.len() > LARGEST_FILE => return Err(unread(&"it has more than 4 MB")),
            _ => {}
        }
        let bytes = std::fs::read(path).map_err(|error| unread(&error))?;
        let text = text_of(path, kind, &bytes)?.trim_start_matches('\u{feff}').to_owned();
        Ok(Some(Self { path: path.to_owned(), text }))
    }

    pub fn require(path: &Path, kind: &str) -> Loaded<Self> {
        Self::read(path, kind)?
            .ok_or_else(|| bad_file(path, None, format!("cannot read the {kind}: there is no such file")))
    }

    /// Refuses a file from a later release.
    pub fn table(&self) -> Loaded<DeTable<'_>> {
        let table = DeTable::parse(&self.text).map_err(|error| self.refusal(&error))?.into_inner();
        match table.get("version") {
            Some(version) if self.text[version.span()].trim_matches(['"', '\'']) != VERSION => {
                Err(self.error(version.span(), format!("this sayso reads version {VERSION} only; upgrade it")))
            }
            _ => Ok(table),
        }
    }

    pub fn decode<T: DeserializeOwned>(&self, table: DeTable<'_>) -> Loaded<T> {
        T::deserialize(Deserializer::from(Spanned::new(0..0, table))).map_err(|error| self.refusal(&error))
    }

    pub fn line_at(&self, offset: usize) -> u32 {
        let before = &self.text.as_bytes()[..offset.min(self.text.len())];
        u32::try_from(before.split(|byte| *byte == b'\n').count()).unwrap_or(u32::MAX)
    }

    /// The line is quoted unless it may hold a secret.
    pub fn error(&self, at: Range<usize>, message: String) -> Box<BadInput> {
        let start = self.text.get(..at.start).and_then(|before| before.rfind('\n')).map_or(0, |end| end + 1);
        let line = self.text[start..].lines().next().unwrap_or_default();
        // A misspelt key does not tell whether its value is a secret.
        let line = line.get(..at.end - start).filter(|_| message.starts_with("unknown key")).unwrap_or(line);
        let is_sensitive =
            is_secret_name(line) || ["@", "auth", "ookie", "totp", "Auth"].iter().any(|sign| line.contains(sign));
        let words = (at.start - start).min(line.len())..(at.end - start).min(line.len());
        let source = (!is_sensitive && line.get(words.clone()).is_some()).then(|| (line.to_owned(), words.into()));
        Box::new(BadInput { source, ..*bad_file(&self.path, Some(self.line_at(at.start)), message) })
    }

    fn refusal(&self, error: &toml::de::Error) -> Box<BadInput> {
        let message = error.message().trim();
        let message =
            unknown_key(message).unwrap_or_else(|| without_value(message).replace("missing field", "missing key"));
        self.error(error.span().unwrap_or_default(), message)
    }
}

/// Rewords serde's "unknown field `x`, expected one of `a`, `b`".
fn unknown_key(message: &str) -> Option<String> {
    let (key, expected) = message.strip_prefix("unknown field `")?.rsplit_once("`, expected")?;
    let known: Vec<&str> = expected.split('`').skip(1).step_by(2).collect();
    Some(format!("unknown key `{key}`\n{}", suggestion(key, &known, "the keys here are")))
}

pub(crate) fn suggestion(name: &str, known: &[&str], listing: &str) -> String {
    match nearest(name, known) {
        Some(nearest) => format!("did you mean `{nearest}`?"),
        None => format!("{listing} {}", known.join(", ")),
    }
}

/// Serde repeats a value of the wrong type, which may be a secret.
fn without_value(message: &str) -> String {
    match message.rsplit_once(", expected ").filter(|_| message.starts_with("invalid type")) {
        Some((_, "a sequence")) => "expected a list, such as [\"one\", \"two\"]".into(),
        Some((_, expected)) if expected.starts_with("struct ") || expected == "a map" => "expected a table".into(),
        Some((_, expected)) => format!("expected {expected}"),
        None => message.into(),
    }
}

/// Lays one table over another, down to `depth` levels. Any other value replaces the one beneath it.
pub(crate) fn overlay<'a>(base: &mut DeTable<'a>, over: DeTable<'a>, depth: usize) {
    for (key, value) in over {
        let span = value.span();
        match (base.get_mut(key.get_ref().as_ref()).map(Spanned::get_mut), value.into_inner()) {
            (Some(DeValue::Table(base)), DeValue::Table(over)) if depth > 0 => overlay(base, over, depth - 1),
            (_, value) => {
                base.remove(key.get_ref().as_ref());
                base.insert(key, Spanned::new(span, value));
            }
        }
    }
}
