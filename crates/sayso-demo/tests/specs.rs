//! The embedded specs, plans and bugs agree with each other.

use sayso_demo::{BUGS, BugKind, FILES, SHOWCASE};

fn file(name: &str) -> &'static str {
    FILES.iter().find(|file| file.0 == name).unwrap_or_else(|| panic!("{name} is not embedded")).1
}

/// The spec's name, and each sentence of its plan with the steps.
fn entries() -> Vec<(&'static str, &'static str, Vec<&'static str>)> {
    let plans = FILES.iter().filter_map(|(name, plan)| Some((name.strip_suffix(".plan")?, plan)));
    let entries = plans.flat_map(|(spec, plan)| {
        plan.split("\n> ").skip(1).map(move |entry| {
            let steps = entry.lines().filter_map(|line| line.strip_prefix("  ")).collect();
            (spec, entry.lines().next().unwrap(), steps)
        })
    });
    let entries: Vec<_> = entries.collect();
    assert!(!entries.is_empty());
    entries
}

#[test]
fn every_file_of_the_folder_is_embedded() {
    let folder = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/specs")).unwrap();
    let names = folder.map(|entry| entry.unwrap().file_name().into_string().unwrap());
    let mut names: Vec<_> = names.filter(|name| !name.starts_with('.')).collect();
    names.sort();
    assert_eq!(names, FILES.iter().map(|file| file.0).collect::<Vec<_>>());
}

#[test]
fn every_step_parses() {
    for (spec, sentence, steps) in entries() {
        assert!(!steps.is_empty(), "{spec}: {sentence}");
        for step in steps {
            sayso_core::step::parse(step).unwrap_or_else(|error| panic!("{spec}: {step}: {error}"));
        }
    }
}

#[test]
fn plans_use_every_quotation_and_number() {
    for (spec, sentence, steps) in entries() {
        let quotations = sentence.split('"').skip(1).step_by(2);
        let numbers = sentence.split(|c: char| !c.is_ascii_digit());
        for literal in quotations.chain(numbers) {
            assert!(steps.join("\n").contains(literal), "{spec}: `{literal}` is dropped from: {sentence}");
        }
    }
}

#[test]
fn each_kind_has_two_bugs_and_each_bug_a_line_of_a_spec() {
    use BugKind::*;
    for kind in [MissingElement, WrongData, NoOpAction, WrongNavigation, SkippedConstraint] {
        assert!(BUGS.iter().filter(|bug| bug.kind == kind).count() >= 2, "{kind}");
    }
    for bug in BUGS {
        assert_eq!(BUGS.iter().filter(|other| other.id == bug.id).count(), 1);
        let scenarios = sayso_spec::parse(bug.spec.as_ref(), file(bug.spec).as_bytes()).unwrap();
        let mut sentences = scenarios.iter().flat_map(|scenario| &scenario.sentences);
        assert!(sentences.any(|sentence| sentence.line == bug.line), "{}", bug.id);
    }
    let showcase = BUGS.iter().find(|bug| bug.id == SHOWCASE).unwrap();
    assert!(file(showcase.spec).lines().nth(showcase.line as usize - 1).unwrap().contains("the total is the sum"));
}

#[test]
fn a_plan_has_the_scenarios_and_sentences_of_its_spec_in_order() {
    for (name, plan) in FILES.iter().filter_map(|(name, plan)| Some((name.strip_suffix(".plan")?, plan))) {
        let mut expected = Vec::new();
        for scenario in sayso_spec::parse(name.as_ref(), file(name).as_bytes()).unwrap() {
            expected.push(format!("scenario: {}", scenario.id.unwrap_or(scenario.name)));
            let masked =
                scenario.sentences.iter().map(|sentence| sentence.text.replace("andromeda-31", "[password 1]"));
            expected.extend(masked.map(|text| format!("> {text}")));
        }
        let keys = plan.lines().filter(|line| line.starts_with("> ") || line.starts_with("scenario: "));
        assert_eq!(keys.collect::<Vec<_>>(), expected);
    }
}
