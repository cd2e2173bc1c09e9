//! A [`Case`] is one scenario of a run, compiled, with the key by which it is known from run to run.

use std::collections::HashMap;
use std::path::{Component, Path, PathBuf};

use sayso_core::script::Script;
use sayso_core::secret::{Secret, hide};

use crate::parallel;
use crate::spec::Spec;

#[derive(Clone, Debug, Default)]
pub struct Case {
    /// Which of the specs it is in, and which of that spec's scenarios it is.
    pub spec: usize,
    pub scenario: usize,
    /// Its place among the selected cases of all shards.
    pub index: usize,
    /// `FILE::NAME`, with the file's path from the project's folder and the case's id for a name where it has one. The
    /// second and later cases of one name, such as the rows of an outline, end in `#2` and so on.
    pub key: String,
    pub script: Script,
}

/// Compiles every scenario.
pub fn cases(specs: &[Spec], root: &Path, secrets: &[Secret]) -> Vec<Case> {
    let places =
        specs.iter().enumerate().flat_map(|(at, spec)| (0..spec.scenarios.len()).map(move |index| (at, index)));
    let places: Vec<(usize, usize)> = places.collect();
    let scripts = parallel::map(&places, |(spec, scenario)| {
        // They are all kept for the whole run, and most lists have room for more steps than they hold.
        let mut script = specs[*spec].script(*scenario);
        script.readings.iter_mut().for_each(|reading| reading.steps.shrink_to_fit());
        script.readings.shrink_to_fit();
        script
    });
    let files: Vec<String> = specs.iter().map(|spec| name_in(root, &spec.path)).collect();
    let mut counts = HashMap::new();
    let case = |(index, ((spec, scenario), mut script)): (usize, ((usize, usize), Script))| {
        hide(&mut script.name, secrets);
        let name = format!("{}::{}", files[spec], script.id.as_ref().unwrap_or(&script.name));
        let mut key = name.clone();
        // A case may itself be named like the second of another name.
        while counts.contains_key(&key) {
            let count = counts.entry(name.clone()).and_modify(|count| *count += 1).or_insert(1);
            key = format!("{name}#{count}");
        }
        counts.insert(key.clone(), 1_usize);
        Case { spec, scenario, index, key, script }
    };
    places.into_iter().zip(scripts).enumerate().map(case).collect()
}

/// The path that leads from a folder to a file, so that it is the same wherever the project is checked out.
pub fn name_in(folder: &Path, file: &Path) -> String {
    let real = |path: &Path| Path::new(".").join(path).canonicalize().unwrap_or_else(|_| path.to_owned());
    let file = real(file.parent().unwrap_or(file)).join(file.file_name().unwrap_or_default());
    let folder = real(folder);
    let shared = folder.components().zip(file.components()).take_while(|(one, other)| one == other).count();
    let up = folder.components().skip(shared).map(|_| Component::ParentDir);
    up.chain(file.components().skip(shared)).collect::<PathBuf>().to_string_lossy().into_owned()
}

#[cfg(test)]
pub(crate) mod tests {
    use super::*;

    pub fn spec(name: &str, text: &str) -> Spec {
        let (path, glossary) = (PathBuf::from(name), Default::default());
        let scenarios = sayso_spec::parse(&path, text.as_bytes()).unwrap();
        Spec { path, scenarios, plan: Default::default(), plan_bytes: None, glossary }
    }

    #[test]
    fn no_two_cases_have_one_key() {
        let names = ["Lend", "Lend#2", "Lend", "Return", "Lend"];
        let text = names.map(|name| format!("Scenario: {name}\n  When I click Go\n")).concat();
        let cases = cases(&[spec("src/a.feature", &format!("Feature: A\n{text}"))], Path::new(""), &[]);
        let keys: Vec<&str> = cases.iter().map(|case| case.key.strip_prefix("src/a.feature::").unwrap()).collect();
        assert_eq!(keys, ["Lend", "Lend#2", "Lend#3", "Return", "Lend#4"]);
    }

    #[test]
    fn a_file_has_one_name_however_it_is_reached() {
        let here = Path::new(env!("CARGO_MANIFEST_DIR"));
        for file in [here.join("src/lib.rs"), "./src/lib.rs".into(), "src/../src/lib.rs".into()] {
            assert_eq!(name_in(Path::new(""), &file), "src/lib.rs");
        }
        assert_eq!(name_in(Path::new("src"), Path::new("Cargo.toml")), "../Cargo.toml");
    }
}
