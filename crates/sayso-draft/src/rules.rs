//! `sayso.rules`: the documents that have been drafted from, and each rule with its status. People edit it, so it is only
//! ever changed by adding to its end or by replacing one value.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use sayso_core::trace::{Class, RuleStatus};
use sayso_project::Document;
use sayso_suite::{Loaded, bad_file, write_atomically};
use serde::Deserialize;
use serde::de::IgnoredAny;
use toml::{Spanned, Value};

pub(crate) const FILE_NAME: &str = "sayso.rules";
const HEAD: &str = "# Rules drafted from requirements. Review them, and decide with `sayso draft --approve` or `--reject`.\n\
    version = 1\n";

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Listed {
    /// Both paths start from the project's folder.
    pub path: String,
    pub feature: String,
    /// The digests of the sentences that a model has read.
    #[serde(default)]
    pub read: Vec<String>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Entry {
    pub id: String,
    pub status: RuleStatus,
    pub class: Class,
    pub text: String,
    pub quote: String,
    pub document: String,
    /// The whole sentence, as it stood when the rule was drafted or last approved.
    pub requirement: Option<String>,
    /// It has had scenarios, so one that a person has deleted does not come back.
    #[serde(default)]
    pub drafted: bool,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    #[serde(rename = "version")]
    _version: IgnoredAny,
    #[serde(default)]
    document: Vec<Listed>,
    #[serde(default)]
    rule: Vec<Spanned<Entry>>,
}

pub(crate) struct Rules {
    file: Document,
    is_changed: bool,
    pub documents: Vec<Listed>,
    pub entries: Vec<Entry>,
}

/// The 7 of `R7`.
pub(crate) fn number(id: &str) -> Option<u32> {
    id.strip_prefix('R').filter(|digits| digits.bytes().all(|byte| byte.is_ascii_digit()))?.parse().ok()
}

impl Rules {
    pub fn load(root: &Path) -> Loaded<Self> {
        let path = root.join(FILE_NAME);
        let file = Document::read(&path, "rules")?;
        Self::parse(file.unwrap_or_else(|| Document { path, text: HEAD.into() }), false)
    }

    fn parse(file: Document, is_changed: bool) -> Loaded<Self> {
        let File { document, rule, .. } = file.decode(file.table()?)?;
        let mut ids = HashSet::new();
        for entry in &rule {
            let flaw = match &entry.get_ref().id {
                id if number(id).is_none() => "a rule's id is an R and a number, such as R7",
                id if !ids.insert(id) => "an earlier rule has this id",
                _ => continue,
            };
            return Err(file.error(entry.span(), flaw.into()));
        }
        let entries = rule.into_iter().map(Spanned::into_inner).collect();
        Ok(Self { file, is_changed, documents: document, entries })
    }

    pub fn path(&self) -> &PathBuf {
        &self.file.path
    }

    fn rewrite(&mut self, text: String) -> Loaded<()> {
        *self = Self::parse(Document { path: self.path().clone(), text }, true)?;
        Ok(())
    }

    /// Adds a `[[table]]` of texts.
    pub fn append(&mut self, table: &str, pairs: &[(&str, &str)]) -> Loaded<()> {
        let lines: String = pairs.iter().map(|(key, text)| format!("{key} = {}\n", Value::from(*text))).collect();
        self.rewrite(format!("{}\n\n[[{table}]]\n{lines}", self.file.text.trim_end()))
    }

    /// Gives a key of the `[[table]]` at `index` this value.
    pub fn set(&mut self, table: &str, index: usize, key: &str, value: impl Into<Value>) -> Loaded<()> {
        let (value, mut text) = (value.into(), self.file.text.clone());
        let place = {
            let all = self.file.table()?;
            let own = all.get(table).and_then(|tables| tables.get_ref().as_array()?.get(index)?.get_ref().as_table());
            let own = own.ok_or_else(|| bad_file(self.path(), None, format!("a [[{table}]] has gone")))?;
            own.get(key).map(Spanned::span).ok_or(own.values().map(|value| value.span().end).max().unwrap_or_default())
        };
        match place {
            Ok(span) => text.replace_range(span, &value.to_string()),
            Err(last) => {
                let end = text[last..].find(['\r', '\n']).map_or(text.len(), |length| last + length);
                text.insert_str(end, &format!("\n{key} = {value}"));
            }
        }
        self.rewrite(text)
    }

    pub fn save(&mut self) -> Loaded<()> {
        if std::mem::take(&mut self.is_changed) { write_atomically(self.path(), &self.file.text) } else { Ok(()) }
    }
}
