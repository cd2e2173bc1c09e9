//! The drafted rules, each as a [`RuleItem`] to approve or reject.

use std::path::PathBuf;

use sayso_core::trace::{Requirement, Rule};
use sayso_core::words::{find_phrase, tokens};
use sayso_draft::{Book, Decision};
use sayso_suite::{Loaded, Spec};
use serde::Serialize;

use crate::setting::Setting;
use crate::{changed, id_of, state_of};

const FILE_NAME: &str = "sayso.rules";

#[derive(Serialize)]
pub struct RuleItem {
    id: String,
    rule: Rule,
    requirement: Requirement,
    /// For a stale rule, the sentences that have its quotation now. An approval ties it to one.
    successors: Vec<String>,
}

pub fn list(setting: &Setting, specs: &[Spec]) -> Loaded<Vec<RuleItem>> {
    let state = state_of(&setting.project.root.join(FILE_NAME));
    let requirements = Book::open(&setting.project.root, &setting.secrets)?.trace(specs).requirements;
    let mut items = Vec::new();
    for requirement in &requirements {
        for rule in requirement.rules.iter().cloned() {
            let has_quote = |one: &&Requirement| find_phrase(&tokens(&one.text), &tokens(&rule.quote)).is_some();
            let current = requirements.iter().filter(|one| rule.basis.stale && one.line.is_some());
            let successors: Vec<String> = current.filter(has_quote).map(|one| one.text.clone()).collect();
            let requirement = Requirement { rules: Vec::new(), ..requirement.clone() };
            items.push(RuleItem {
                id: id_of((&state, &rule, &requirement, &successors)),
                rule,
                requirement,
                successors,
            });
        }
    }
    Ok(items)
}

pub fn decide(setting: &Setting, specs: &[Spec], id: &str, approve: bool) -> Loaded<PathBuf> {
    let item = list(setting, specs)?.into_iter().find(|item| item.id == id).ok_or_else(changed)?;
    let decision = if approve { Decision::Approve } else { Decision::Reject };
    Book::open(&setting.project.root, &setting.secrets)?.decide(&[(&item.rule.basis.id, decision)])?;
    Ok(setting.project.root.join(FILE_NAME))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::setting::tests::project;

    const RULES: &str = "version = 1\n[[document]]\npath = 'a.md'\nfeature = 'a.feature'\n[[rule]] # Ask Ida.\nid = 'R1'\n\
        status = 'proposed'\nclass = 'constraint'\ntext = 'No loan is due in the past'\nquote = 'a due date'\n\
        document = 'a.md'\nrequirement = 'Each loan has a due date.'\n";

    #[test]
    fn a_decision_is_refused_once_the_rule_or_its_document_has_changed() {
        let (_folder, setting) = project(&[("a.md", "Each loan has a due date.\n"), (FILE_NAME, RULES)]);
        let (root, item) = (&setting.project.root, || list(&setting, &[]).unwrap().remove(0));
        for (file, text) in [(FILE_NAME, &*RULES.replace("past", "future")), ("a.md", "No loan has a due date.\n")] {
            let seen = item().id;
            std::fs::write(root.join(file), text).unwrap();
            assert!(decide(&setting, &[], &seen, true).unwrap_err().message.contains("has changed"));
        }
        assert_eq!(item().successors, ["No loan has a due date."]);
        let saved = std::fs::read_to_string(decide(&setting, &[], &item().id, true).unwrap()).unwrap();
        assert!(saved.contains("# Ask Ida.") && saved.contains("future") && item().rule.basis.is_binding(), "{saved}");
    }
}
