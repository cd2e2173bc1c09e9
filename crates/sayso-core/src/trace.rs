//! From a document to its tests: each [`Requirement`] with its rules, and the [`Basis`] of a scenario's verdict.
//!
//! These types are what `--json` prints, so a field may be added but never renamed or removed.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::run::Unselected;

/// How the tag starts that ties a scenario to its rule.
pub const RULE_TAG: &str = "sayso:";

/// One sentence of a requirements document.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Requirement {
    pub file: String,
    /// There is none if the document no longer says this. Its rules are then stale.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub line: Option<u32>,
    pub text: String,
    pub rules: Vec<Rule>,
    /// Where it has rules that bind, the stretches of it that none of them quotes.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub unquoted: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Rule {
    #[serde(flatten)]
    pub basis: Basis,
    pub class: Class,
    pub quote: String,
    /// All that test it, whether or not they were run.
    pub scenarios: Vec<Unselected>,
}

/// A rule, as far as a verdict rests on it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Basis {
    pub id: String,
    pub text: String,
    pub status: RuleStatus,
    /// Its requirement has changed or gone.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub stale: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum RuleStatus {
    /// The document says it.
    Stated,
    /// The document only implies it, and no person has decided.
    Proposed,
    Approved,
    Rejected,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Class {
    /// What can be done.
    Function,
    /// What is refused or limited.
    Constraint,
    /// How the page responds.
    Interaction,
    /// What is shown.
    Content,
}

impl Basis {
    /// Whether the app can be held to it.
    pub fn is_binding(&self) -> bool {
        !self.stale && matches!(self.status, RuleStatus::Stated | RuleStatus::Approved)
    }
}

impl fmt::Display for RuleStatus {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&format!("{self:?}").to_lowercase())
    }
}

impl fmt::Display for Class {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&format!("{self:?}").to_lowercase())
    }
}
