//! The findings of `sayso explore`, as the scenarios that a run of their specs would give.

use std::path::Path;

use sayso_core::outcome::{ScenarioOutcome, Verdict};
use sayso_core::run::{About, Run};
use sayso_suite::{Loaded, bad_file};
use serde::Deserialize;

use crate::setting::Setting;

#[derive(Deserialize)]
struct Exploration {
    version: u32,
    findings: Vec<Finding>,
}

#[derive(Deserialize)]
struct Finding {
    scenario: ScenarioOutcome,
}

/// There are none if the app has not been explored.
pub fn load(setting: &Setting) -> Loaded<Run> {
    let (folder, path) = (&setting.exploration, setting.exploration.join("exploration.json"));
    let unread =
        |line, why: &dyn std::fmt::Display| bad_file(&path, line, format!("cannot read the exploration: {why}"));
    let bytes = match std::fs::read(&path) {
        Err(error) if error.kind() == std::io::ErrorKind::NotFound => br#"{"version":1,"findings":[]}"#.to_vec(),
        read => read.map_err(|error| unread(None, &error))?,
    };
    let Exploration { version, findings } =
        serde_json::from_slice(bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&bytes))
            .map_err(|error| unread(u32::try_from(error.line()).ok(), &error))?;
    if version != 1 {
        return Err(unread(None, &"this sayso reads version 1 only; upgrade it"));
    }
    // Its paths start from wherever the exploration was started, so only their last parts are used.
    let within = |part: &str, path: &Path| folder.join(part).join(path.file_name().unwrap_or_default());
    let placed = |Finding { mut scenario }| {
        let spec = setting.name_of(&within("findings", scenario.file.as_ref()));
        (scenario.key, scenario.attempts) = (format!("{spec}::{}", scenario.name), Vec::new());
        let cause = scenario.cause.as_mut().filter(|_| scenario.verdict == Verdict::Fail)?;
        let picture = cause.screenshot.take().map(|path| within("screenshots", &path));
        cause.screenshot = picture.filter(|path| path.symlink_metadata().is_ok_and(|about| about.is_file()));
        Some(scenario)
    };
    Ok(Run::new(About::default(), findings.into_iter().filter_map(placed).collect(), 0, None))
}

#[cfg(test)]
mod tests {
    use sayso_core::outcome::Cause;
    use serde_json::json;

    use super::*;
    use crate::setting::tests::project;

    #[test]
    fn a_finding_has_the_key_of_its_spec_and_only_a_picture_of_its_own_folder() {
        let finding = |picture: &str| {
            let cause = Some(Cause { screenshot: Some(picture.into()), ..Cause::default() });
            let (file, name) = ("../elsewhere/findings/lost.md".into(), "Lost".into());
            json!({ "scenario": ScenarioOutcome { file, name, verdict: Verdict::Fail, cause, ..Default::default() } })
        };
        let text = json!({ "version": 1, "findings": [finding("x/a.png"), finding("../../b.png")] }).to_string();
        let files =
            [("sayso-explore/exploration.json", &*text), ("sayso-explore/screenshots/a.png", ""), ("b.png", "")];
        let (_folder, setting) = project(&[&files[..], &[("sayso-explore/findings/lost.md", "")]].concat());
        let found = load(&setting).unwrap().scenarios;
        assert_eq!(found[0].key, "sayso-explore/findings/lost.md::Lost");
        assert_eq!([0, 1].map(|at| found[at].cause.as_ref().unwrap().screenshot.is_some()), [true, false]);

        std::fs::write(setting.exploration.join("exploration.json"), "{\n,").unwrap();
        assert_eq!(load(&setting).unwrap_err().line, Some(2));
    }
}
