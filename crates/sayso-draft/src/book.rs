//! The [`Book`]: a project's documents, rules and drafted scenarios as they stand on disk, and every change to them.
//!
//! Each change reads the files afresh, as a person may have edited them while a model was thinking.

use std::path::{Path, PathBuf};

use sayso_author::conceal;
use sayso_core::secret::Secret;
use sayso_core::trace::RuleStatus;
use sayso_core::words::tokens;
use sayso_suite::{Loaded, bad_file, bad_spec, name_in};
use serde::Serialize;

use crate::feature::{Feature, rules_in};
use crate::grounding::{self, LONGEST_LINE, NewRule, NewScenario};
use crate::one_line;
use crate::rules::{Entry, Rules, number};
use crate::source::{self, Source};

/// Each scenario costs a model's time to plan, and every later run's.
const SCENARIOS_PER_RULE: usize = 4;

pub struct Book {
    root: PathBuf,
    pub(crate) secrets: Vec<Secret>,
    pub(crate) rules: Rules,
    pub(crate) sources: Vec<Source>,
    /// One for each document.
    pub(crate) features: Vec<Feature>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Decision {
    Approve,
    Reject,
}

/// What came of proposals. `--json` prints it.
#[derive(Debug, Default, Serialize)]
pub struct Additions {
    /// The ids of the new rules.
    pub added_rules: Vec<String>,
    /// The names of the new scenarios.
    pub added_scenarios: Vec<String>,
    pub refused: Vec<Refusal>,
}

#[derive(Debug, Serialize)]
pub struct Refusal {
    /// The rule's text, or the scenario's name.
    pub proposal: String,
    /// The rule that a scenario was for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rule: Option<String>,
    pub reason: String,
}

impl Book {
    /// `root` is the project's folder.
    pub fn open(root: &Path, secrets: &[Secret]) -> Loaded<Self> {
        let rules = Rules::load(root)?;
        let sources = source::read(root, &rules.documents, secrets)?;
        let features = rules.documents.iter().map(|listed| Feature::load(root.join(&listed.feature)));
        let features = features.collect::<Loaded<_>>()?;
        Ok(Self { root: root.to_owned(), secrets: secrets.to_vec(), rules, sources, features })
    }

    pub(crate) fn reopen(&mut self) -> Loaded<()> {
        *self = Self::open(&self.root, &self.secrets)?;
        Ok(())
    }

    pub fn has_documents(&self) -> bool {
        !self.rules.documents.is_empty()
    }

    /// The files of drafted scenarios that have any.
    pub fn feature_paths(&self) -> Vec<PathBuf> {
        self.features.iter().filter(|one| !one.scenarios.is_empty()).map(|one| one.path.clone()).collect()
    }

    /// Takes in documents. The scenarios of a new one will go to a new file in `folder`.
    pub fn add_documents(&mut self, paths: &[PathBuf], folder: &Path) -> Loaded<()> {
        self.reopen()?;
        for path in paths {
            if !path.is_file() {
                return Err(bad_file(path, None, "there is no such file; name a document in Markdown or plain text"));
            }
            if sayso_spec::read_prose(path).map_err(bad_spec)?.is_empty() {
                return Err(bad_file(path, Some(1), "the document has no sentence"));
            }
            let name = name_in(&self.root, path);
            if self.rules.documents.iter().any(|listed| listed.path == name) {
                continue;
            }
            let made = std::fs::create_dir_all(Path::new(".").join(folder));
            made.map_err(|error| bad_file(folder, None, format!("cannot make the folder: {error}")))?;
            let stem = path.file_stem().unwrap_or_default().to_string_lossy();
            let files = (1..).map(|count| if count == 1 { stem.to_string() } else { format!("{stem}-{count}") });
            let files = files.map(|stem| folder.join(stem + ".feature")).filter(|file| !file.exists());
            let is_free = |feature: &String| self.rules.documents.iter().all(|listed| listed.feature != *feature);
            let feature = files.map(|file| name_in(&self.root, &file)).find(is_free).unwrap_or_default();
            self.rules.append("document", &[("path", &name), ("feature", &feature)])?;
        }
        self.rules.save()?;
        self.reopen()
    }

    /// The sentence that a rule rests on. There is none if the rule is stale.
    pub(crate) fn source_of(&self, rule: &Entry) -> Option<&Source> {
        let is_same = |source: &&Source| rule.requirement.as_ref().is_none_or(|text| *text == source.text);
        self.sources.iter().filter(is_same).find(|source| source.find(&rule.quote).is_some())
    }

    pub(crate) fn rules_of(&self, source: &Source) -> impl Iterator<Item = &Entry> {
        let likely =
            self.rules.entries.iter().filter(|rule| rule.requirement.as_ref().is_none_or(|it| *it == source.text));
        likely.filter(|rule| self.source_of(rule).is_some_and(|own| own.text == source.text))
    }

    pub(crate) fn cleaned(&self, text: &str) -> String {
        conceal(&one_line(text), &self.secrets)
    }

    /// A rule that its sentence has already, even as a rejected one, is passed over.
    pub fn add_rules(&mut self, rules: &[NewRule], additions: &mut Additions) -> Loaded<()> {
        self.reopen()?;
        for rule in rules {
            let rule = NewRule { text: self.cleaned(&rule.text), ..rule.clone() };
            match source::locate(&self.sources, &rule.quote) {
                _ if rule.text.is_empty() || rule.text.len() > LONGEST_LINE => {
                    additions.refuse(&rule.text, None, "a rule is one short sentence");
                }
                Ok((source, quote)) => {
                    let (source, quote) = (source.clone(), quote.to_owned());
                    let is_stated = rule.stated && grounding::is_stated(&rule, &source);
                    additions.added_rules.extend(self.admit(&NewRule { quote, stated: is_stated, ..rule }, &source)?);
                }
                Err(reason) => additions.refuse(&rule.text, None, reason),
            }
        }
        self.rules.save()
    }

    /// Gives the rule's id, if it is new. It is not yet saved.
    pub(crate) fn admit(&mut self, rule: &NewRule, source: &Source) -> Loaded<Option<String>> {
        let is_same = |known: &Entry| tokens(&known.text) == tokens(&rule.text);
        let mut rejected = self.rules.entries.iter().filter(|known| known.status == RuleStatus::Rejected);
        if self.rules_of(source).any(is_same) || !rule.stated && rejected.any(is_same) {
            return Ok(None);
        }
        // The scenarios of a rule that was deleted must not fall to a new one.
        let tagged = self.features.iter().flat_map(|one| &one.scenarios).flat_map(|one| rules_in(&one.tags));
        let taken = self.rules.entries.iter().map(|entry| entry.id.as_str()).chain(tagged).filter_map(number);
        let id = format!("R{}", taken.max().unwrap_or_default().saturating_add(1));
        let status = if rule.stated { RuleStatus::Stated } else { RuleStatus::Proposed };
        let (status, class) = (status.to_string(), rule.class.to_string());
        let document = self.rules.documents[source.document].path.clone();
        let head = [("id", id.as_str()), ("status", &status), ("class", &class), ("text", &rule.text)];
        let origin = [("quote", rule.quote.as_str()), ("document", &document), ("requirement", &source.text)];
        self.rules.append("rule", &[&head[..], &origin].concat())?;
        Ok(Some(id))
    }

    /// The rules that are in force or proposed, and have never had a scenario.
    pub(crate) fn undrafted(&self) -> impl Iterator<Item = &Entry> {
        let is_tested = |rule: &Entry| self.features.iter().any(|one| one.testing(&rule.id).next().is_some());
        let kept = self.rules.entries.iter().filter(|rule| rule.status != RuleStatus::Rejected);
        kept.filter(move |rule| !rule.drafted && !is_tested(rule) && self.source_of(rule).is_some())
    }

    pub fn add_scenarios(&mut self, scenarios: &[NewScenario], additions: &mut Additions) -> Loaded<()> {
        self.reopen()?;
        for scenario in scenarios {
            let steps = scenario.steps.iter().map(|step| one_line(step)).collect();
            let scenario = NewScenario { name: self.cleaned(&scenario.name), steps, ..scenario.clone() };
            match self.place_of(&scenario) {
                Ok(Some((rule, feature))) => {
                    additions.added_scenarios.push(self.features[feature].add(&scenario, &self.rules.entries[rule])?);
                    self.rules.set("rule", rule, "drafted", true)?;
                }
                Ok(None) => {}
                Err(reason) => additions.refuse(&scenario.name, Some(self.cleaned(&scenario.rule)), &reason),
            }
        }
        self.rules.save()
    }

    /// The indexes of its rule and of its feature; nothing if it is there already.
    fn place_of(&self, scenario: &NewScenario) -> Result<Option<(usize, usize)>, String> {
        let index =
            self.rules.entries.iter().position(|rule| rule.id == scenario.rule).ok_or("there is no such rule")?;
        let rule = &self.rules.entries[index];
        let source = self.source_of(rule).filter(|_| rule.status != RuleStatus::Rejected);
        let source = source.ok_or("its rule is stale or rejected")?;
        grounding::vet(scenario, rule, source)?;
        let words = grounding::sentences(&scenario.steps)?;
        let known: Vec<_> = self.features[source.document].testing(&rule.id).collect();
        if known.iter().any(|one| one.sentences.iter().map(|it| it.text.as_str()).eq(words.iter().map(|it| it.1))) {
            return Ok(None);
        }
        if known.len() >= SCENARIOS_PER_RULE {
            return Err(format!("its rule has {SCENARIOS_PER_RULE} scenarios already"));
        }
        Ok(Some((index, source.document)))
    }

    /// Records that a model has read the sentences with these digests.
    pub(crate) fn mark_read(&mut self, digests: &[String]) -> Loaded<()> {
        for (index, listed) in self.rules.documents.clone().into_iter().enumerate() {
            let own = self.sources.iter().filter(|source| source.document == index).map(Source::digest);
            let read: Vec<String> = own.filter(|one| listed.read.contains(one) || digests.contains(one)).collect();
            if read != listed.read {
                self.rules.set("document", index, "read", read)?;
            }
        }
        self.rules.save()
    }

    /// Records a person's decisions, all or none. Approving a stale rule ties it to the sentence that has its quotation now.
    pub fn decide(&mut self, decisions: &[(&str, Decision)]) -> Loaded<()> {
        self.reopen()?;
        let path = self.rules.path().clone();
        for (id, decision) in decisions {
            let refusal = |why: &str| bad_file(&path, None, format!("cannot decide on {}: {why}", one_line(id)));
            let index = self.rules.entries.iter().position(|rule| rule.id.eq_ignore_ascii_case(id));
            let index = index.ok_or_else(|| refusal("there is no such rule\n`sayso draft --list` shows them"))?;
            if decisions.iter().any(|(other, its)| other.eq_ignore_ascii_case(id) && its != decision) {
                return Err(refusal("it is both approved and rejected"));
            }
            let rule = &self.rules.entries[index];
            if *decision == Decision::Approve && self.source_of(rule).is_none() {
                let found = source::locate(&self.sources, &rule.quote);
                let help = "bring its `quote`, its `text` and its scenarios up to date, or reject it";
                let (source, _) = found.map_err(|reason| refusal(&format!("{reason}\n{help}")))?;
                let document = self.rules.documents[source.document].path.clone();
                self.rules.set("rule", index, "requirement", source.text.clone())?;
                self.rules.set("rule", index, "document", document)?;
            }
            let status = if *decision == Decision::Approve { RuleStatus::Approved } else { RuleStatus::Rejected };
            self.rules.set("rule", index, "status", status.to_string())?;
        }
        self.rules.save()
    }
}

impl Additions {
    pub(crate) fn refuse(&mut self, proposal: &str, rule: Option<String>, reason: &str) {
        self.refused.push(Refusal {
            proposal: proposal.chars().take(LONGEST_LINE).collect(),
            rule,
            reason: reason.into(),
        });
    }
}
