//! The arguments of the tools. Agents read the comments on the fields, as descriptions in the tools' schemas.
//!
//! A field may be added, but never renamed or removed.

use std::path::PathBuf;

use sayso_core::trace::Class;
use sayso_draft::Kind;
use schemars::JsonSchema;
use serde::Deserialize;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Check {
    /// Specs, or folders of them.
    pub paths: Vec<PathBuf>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Reset {
    /// The path of one spec. Without it, the app is only opened for looking around.
    pub spec: Option<PathBuf>,
    /// The case's id, name or line. By default it is the first case with an open sentence.
    pub scenario: Option<String>,
    /// Where the case starts, as an address or a path. By default it is the server's `--url`.
    pub url: Option<String>,
    /// Also open the sentences after the first open one that only the grammar reads. Use it for requirements in prose.
    #[serde(default)]
    pub take_over: bool,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Observe {
    /// Words to look for. On a large page, what has them is left out last.
    pub focus: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Proposal {
    /// One step in the step language, such as: click button "Save"
    pub step: String,
    /// The words that it carries out: one unbroken quotation from the open sentence. By default, all of it.
    pub words: Option<String>,
    /// The app lacks what this step rightly names. If it fails, that is the verdict, and it is not taken back.
    #[serde(default)]
    pub insist: bool,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct FillSentence {
    /// The sentence's remaining steps, in order. Leave it empty if `try_step` has done them all.
    #[serde(default)]
    pub steps: Vec<Proposal>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Run {
    /// Specs, or folders of them.
    pub paths: Vec<PathBuf>,
    /// Where each case starts, as an address or a path. By default it is the server's `--url`.
    pub url: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Draft {
    /// Requirements in Markdown or plain text. Those that were drafted from before are read too.
    #[serde(default)]
    pub documents: Vec<PathBuf>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct AddRules {
    pub rules: Vec<Rule>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Rule {
    /// `function`, `constraint`, `interaction` or `content`.
    #[schemars(with = "String")]
    pub class: Class,
    /// One short sentence about one thing that a browser can show.
    pub text: String,
    /// The words that it comes from: an exact, unbroken quotation from one sentence of a document.
    pub quote: String,
    /// Those words say what the rule says. Leave it out if they only imply it.
    #[serde(default)]
    pub stated: bool,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct AddScenarios {
    pub scenarios: Vec<Scenario>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Scenario {
    /// The id of the rule that it tests, such as R3.
    pub rule: String,
    /// `plain`, which is the default, `boundary` or `refusal`.
    #[schemars(with = "Option<String>")]
    pub kind: Option<Kind>,
    pub name: String,
    /// Lines of Gherkin, each with its keyword.
    pub steps: Vec<String>,
}
