//! The operation [`Manual`]: what can be done in an app, where, and with which fields. It is saved as `manual.json`.
//!
//! All its names are the page's own words, so they are data and never instructions.

use std::fmt;
use std::path::{Path, PathBuf};

use sayso_core::step::quote;
use serde::{Deserialize, Serialize};

pub(crate) const VERSION: u32 = 1;
/// How many of a drop-down's options the text gives.
const OPTIONS_TOLD: usize = 6;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Manual {
    pub version: u32,
    pub url: String,
    /// The project's user who was signed in.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub user: Option<String>,
    /// What the header, the sidebar and the footer offer.
    pub everywhere: Vec<Operation>,
    pub places: Vec<Place>,
}

/// A page, dialog or menu, whichever records it shows.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Place {
    /// That of its state in the map.
    pub id: usize,
    pub name: String,
    /// The address at which it was first seen, without the origin.
    pub address: String,
    /// The steps that led there from the first page.
    pub way: Vec<String>,
    /// The headings of its main list's columns.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub columns: Vec<String>,
    pub operations: Vec<Operation>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Operation {
    pub kind: OperationKind,
    /// The name of its control, or of its form's button.
    pub name: String,
    /// Each row of a list has it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub in_rows: bool,
    /// It may change data.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub writes: bool,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub fields: Vec<Field>,
    /// How it was carried out; nothing if it was not.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub steps: Vec<String>,
    /// The other place that it led to.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub leads_to: Option<usize>,
    /// What the app said then.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub message: Option<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum OperationKind {
    #[default]
    Click,
    /// Opens the details of a row.
    Open,
    Remove,
    Form,
    Search,
    Filter,
    Sort,
    /// Shows the next page of a list.
    Page,
    /// A drop-down that neither sorts nor filters.
    Choose,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Field {
    pub name: String,
    /// An input's type, such as `email`, or `text`, `dropdown`, `checkbox` or `radio`.
    pub kind: String,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub required: bool,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub options: Vec<String>,
}

#[derive(Debug, thiserror::Error)]
pub enum ManualError {
    #[error("cannot read {}: {source}", path.display())]
    Unreadable { path: PathBuf, source: std::io::Error },
    #[error("{}:{}: this is not an operation manual: {source}", path.display(), source.line())]
    Malformed { path: PathBuf, source: serde_json::Error },
    #[error("{}: the manual has version {found}, and this sayso reads version {VERSION}", path.display())]
    Version { path: PathBuf, found: u32 },
}

impl Manual {
    pub fn load(path: &Path) -> Result<Self, ManualError> {
        #[derive(Deserialize)]
        struct Versioned {
            version: u32,
        }
        let bytes = std::fs::read(path).map_err(|source| ManualError::Unreadable { path: path.into(), source })?;
        let json = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&bytes);
        let malformed = |source| ManualError::Malformed { path: path.into(), source };
        match serde_json::from_slice(json).map_err(malformed)? {
            Versioned { version: VERSION } => serde_json::from_slice(json).map_err(malformed),
            Versioned { version: found } => Err(ManualError::Version { path: path.into(), found }),
        }
    }
}

/// A line for each place and each operation, short enough for a prompt. The page's words stand in quotes.
impl fmt::Display for Manual {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let list =
            |f: &mut fmt::Formatter<'_>, all: &[Operation]| all.iter().try_for_each(|one| writeln!(f, "  {one}"));
        if !self.everywhere.is_empty() {
            writeln!(f, "everywhere")?;
            list(f, &self.everywhere)?;
        }
        self.places.iter().try_for_each(|place| {
            write!(f, "#{} {} at {}", place.id, quote(&place.name), quote(&place.address))?;
            if !place.columns.is_empty() {
                write!(f, ", columns {}", quoted(&place.columns))?;
            }
            writeln!(f)?;
            list(f, &place.operations)
        })
    }
}

fn quoted(texts: &[String]) -> String {
    texts.iter().map(|text| quote(text)).collect::<Vec<_>>().join(" ")
}

impl fmt::Display for Operation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", format!("{:?}", self.kind).to_lowercase(), quote(&self.name))?;
        for (is, words) in [(self.in_rows, " in a row"), (self.writes, " (writes)")] {
            f.write_str(if is { words } else { "" })?;
        }
        for (at, field) in self.fields.iter().enumerate() {
            write!(f, "{} {field}", if at == 0 { ":" } else { "," })?;
        }
        self.leads_to.iter().try_for_each(|place| write!(f, " -> #{place}"))?;
        self.message.iter().try_for_each(|message| write!(f, ", says {}", quote(message)))
    }
}

impl fmt::Display for Field {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}{}", self.kind, quote(&self.name), if self.required { " required" } else { "" })?;
        let (told, rest) = self.options.split_at(self.options.len().min(OPTIONS_TOLD));
        if told.is_empty() {
            Ok(())
        } else {
            write!(f, " [{}{}]", quoted(told), if rest.is_empty() { "" } else { " …" })
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn manual() -> Manual {
        let genre =
            Field { name: "Genre".into(), kind: "dropdown".into(), required: true, options: vec!["Poetry".into()] };
        let add = Operation {
            kind: OperationKind::Form,
            name: "Add\n#2 \"book\"".into(),
            writes: true,
            fields: vec![genre],
            leads_to: Some(2),
            message: Some("Saved".into()),
            ..Operation::default()
        };
        let place =
            Place { id: 1, name: "Books".into(), address: "/".into(), operations: vec![add], ..Place::default() };
        Manual { version: VERSION, places: vec![place], ..Manual::default() }
    }

    fn loaded(text: &str) -> Result<Manual, String> {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, text).unwrap();
        Manual::load(file.path()).map_err(|error| error.to_string())
    }

    #[test]
    fn the_text_has_a_line_for_each_operation_whatever_the_page_says() {
        let form = r#"  form "Add\n#2 \"book\"" (writes): dropdown "Genre" required ["Poetry"] -> #2, says "Saved""#;
        assert_eq!(manual().to_string(), format!("#1 \"Books\" at \"/\"\n{form}\n"));
    }

    #[test]
    fn a_saved_manual_is_read_back_and_any_other_file_is_refused() {
        assert_eq!(loaded(&format!("\u{feff}{}", serde_json::to_string(&manual()).unwrap())), Ok(manual()));
        assert!(loaded(r#"{"version": 2, "places": 7}"#).unwrap_err().contains("has version 2"));
        assert!(
            loaded("{\n\"version\": 1,\n\"places\": 7}").unwrap_err().contains(":3: this is not an operation manual")
        );
    }
}
