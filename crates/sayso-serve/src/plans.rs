//! The entries of plans that wait for review, as `sayso plan --diff` shows them, each as a [`PlanItem`].

use std::path::PathBuf;

use sayso_compile::{Decision, Difference};
use sayso_core::evidence::digest;
use sayso_core::secret::hide;
use sayso_suite::{Loaded, Spec, plan_path};
use serde::Serialize;

use crate::setting::Setting;
use crate::{changed, id_of, refusal, state_of};

#[derive(Serialize)]
pub struct PlanItem {
    id: String,
    /// The plan's file, and the spec's.
    file: String,
    spec: String,
    line: u32,
    scenario: String,
    sentence: String,
    lines: Vec<(char, String)>,
    /// A person has changed its checks, which a rejection would not undo.
    is_edit: bool,
}

pub fn list(setting: &Setting, spec: &Spec) -> Vec<PlanItem> {
    let differences = spec.plan.differences();
    if differences.is_empty() {
        return Vec::new();
    }
    let (file, secrets) = (setting.name_of(&plan_path(&spec.path)), setting.secrets_with(Some(spec)));
    let states = (spec.plan_bytes.as_ref().map(digest), state_of(&spec.path));
    let item = |Difference { line, mut scenario, mut sentence, mut lines, is_edit }| {
        let steps = lines.iter_mut().map(|(_, step)| step);
        steps.chain([&mut scenario, &mut sentence]).for_each(|text| hide(text, &secrets));
        let (id, spec) = (id_of((&file, &states, line)), setting.name_of(&spec.path));
        PlanItem { id, file: file.clone(), spec, line, scenario, sentence, lines, is_edit }
    };
    differences.into_iter().map(item).collect()
}

pub fn decide(setting: &Setting, specs: Vec<Spec>, id: &str, approve: bool) -> Loaded<PathBuf> {
    let found = |spec: Spec| list(setting, &spec).into_iter().find(|item| item.id == id).map(|item| (spec, item));
    let (mut spec, item) = specs.into_iter().find_map(found).ok_or_else(changed)?;
    if item.is_edit && !approve {
        return Err(refusal("a rejection never undoes an edit\nchange the plan's file back instead"));
    }
    let mut plan = spec.plan.clone();
    plan.decide(item.line, if approve { Decision::Approve } else { Decision::Reject });
    let saved = spec.save(plan)?;
    if saved != plan_path(&spec.path) {
        let _ = std::fs::remove_file(saved);
        return Err(changed());
    }
    Ok(saved)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::setting::tests::{project, run_of};

    const SPEC: &str = "# A\n\n1. Badge in as ann with password Tall-Pine-9\n2. Flumph\n";
    const PLAN: &str = "sayso plan 1\nscenario: A\n> Badge in as ann with password [password 1]\n  by model, unreviewed\n  \
        sign in as \"ann\" with \"Tall-Pine-9\"\n# Ask Ida.\n> Flumph\n  by model, unreviewed\n  reload\n";

    #[test]
    fn one_entry_is_decided_on_as_it_was_shown_and_without_its_password() {
        let (_folder, setting) = project(&[("specs/a.md", SPEC), ("specs/a.md.plan", PLAN)]);
        let specs = || setting.specs(&run_of(Vec::new())).unwrap();
        let items = || list(&setting, &specs()[0]);
        let seen = items();
        assert!(seen.len() == 2 && !serde_json::to_string(&seen).unwrap().contains("Pine"));

        let (path, edited) = (setting.project.root.join("specs/a.md.plan"), PLAN.replace("reload", "submit"));
        std::fs::write(&path, &edited).unwrap();
        assert!(decide(&setting, specs(), &seen[1].id, true).unwrap_err().message.contains("has changed"));
        assert_eq!(std::fs::read_to_string(&path).unwrap(), edited);

        decide(&setting, specs(), &items()[1].id, true).unwrap();
        decide(&setting, specs(), &items()[0].id, false).unwrap();
        let saved = std::fs::read_to_string(&path).unwrap();
        assert!(saved.contains("# Ask Ida.\n> Flumph\n  by model, approved\n  submit\n"), "{saved}");
        assert!(items().is_empty() && !saved.contains("unreviewed"), "{saved}");
    }
}
