//! The runs that the tests start from, and the comparison with golden files.

use std::path::{Path, PathBuf};

use sayso_core::outcome::ScenarioOutcome;
use sayso_core::run::{About, Run};

pub fn path(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests").join(name)
}

/// A run with every kind of result, and a scenario full of markup and control characters.
pub fn mixed() -> Run {
    sayso_report::load(&path("runs/mixed.json")).unwrap()
}

/// The scenario of [`mixed`] with this key.
pub fn scenario(key: &str) -> ScenarioOutcome {
    mixed().scenarios.into_iter().find(|scenario| scenario.key == key).expect(key)
}

/// The result of one scenario, as if it were that of another.
pub fn ending_as(key: &str, result: &str) -> ScenarioOutcome {
    let ScenarioOutcome { key, index, file, line, name, id, example, .. } = scenario(key);
    ScenarioOutcome { key, index, file, line, name, id, example, ..scenario(result) }
}

/// A whole run of these scenarios, with no problem of its own.
pub fn run_of(scenarios: Vec<ScenarioOutcome>) -> Run {
    let about = About { selected: scenarios.len(), problems: Vec::new(), ..mixed().about };
    Run::new(about, scenarios, 1000, None)
}

pub fn only(keys: &[&str]) -> Run {
    run_of(keys.iter().map(|key| scenario(key)).collect())
}

/// `UPDATE_GOLDEN=1` rewrites the file; read the change before keeping it.
pub fn assert_golden(name: &str, actual: &str) {
    let path = path("golden").join(name);
    if std::env::var_os("UPDATE_GOLDEN").is_some() {
        std::fs::write(&path, actual).unwrap();
    }
    assert_eq!(actual, std::fs::read_to_string(path).unwrap().replace("\r\n", "\n"), "{name} differs");
}
