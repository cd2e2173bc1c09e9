//! A [`Location`] is a path on the command line, which may end in lines: `basket.feature:12:40`.

use std::path::{Path, PathBuf};

use sayso_core::scenario::Scenario;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Location {
    pub path: PathBuf,
    /// None means all of the path.
    pub lines: Vec<u32>,
}

impl Location {
    /// A file that exists is never taken for a shorter name with a line.
    pub fn of(given: &Path) -> Self {
        let mut location = Self { path: given.to_owned(), lines: Vec::new() };
        while !location.path.exists()
            && let Some((path, line)) = location.path.to_str().and_then(|path| path.rsplit_once(':'))
            && let Ok(line) = line.parse()
        {
            location.lines.insert(0, line);
            location.path = path.into();
        }
        location
    }
}

/// The scenarios that a line belongs to. A step of an outline or of a background belongs to several.
pub(crate) fn scenarios_at(scenarios: &[Scenario], line: u32) -> Vec<usize> {
    let lines = |scenario: &Scenario| -> Vec<u32> {
        let sentences = scenario.sentences.iter();
        sentences.flat_map(|one| one.continuations.iter().map(|(_, line)| *line).chain([one.line])).collect()
    };
    let those = |fits: &dyn Fn(&Scenario) -> bool| (0..scenarios.len()).filter(|at| fits(&scenarios[*at])).collect();
    // An outline's rows come after its steps, so its title is known only as what stands before them.
    let next = scenarios.iter().flat_map(|scenario| lines(scenario).into_iter().chain([scenario.line]));
    let next = next.filter(|later| *later > line).min();
    let is_shared = |next| scenarios.iter().any(|other| other.example.is_empty() && lines(other).contains(&next));
    let is_outlines_own = |row: &Scenario| next.is_some_and(|next| lines(row).contains(&next) && !is_shared(next));
    let rules: [&dyn Fn(&Scenario) -> bool; 4] = [
        &|scenario| scenario.line == line,
        &|scenario| lines(scenario).contains(&line),
        &|scenario| scenario.line < line && lines(scenario).iter().any(|later| *later > line),
        &|scenario| !scenario.example.is_empty() && is_outlines_own(scenario),
    ];
    rules.into_iter().map(those).find(|found: &Vec<usize>| !found.is_empty()).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_are_split_off_the_end() {
        let read = |given: &str| Location::of(given.as_ref());
        assert_eq!(read("a.md:3:19"), Location { path: "a.md".into(), lines: vec![3, 19] });
        assert_eq!(read("at 10:30.md"), Location { path: "at 10:30.md".into(), lines: vec![] });
    }

    #[test]
    fn a_line_selects_the_scenarios_that_it_is_part_of() {
        let text = "Feature: Loans\nBackground:\n  Given a shelf\nScenario: Lend\n  When I lend\n\n  Then it is out\n\
            Scenario Outline: Return\n  When I return <book>\nExamples:\n  | book |\n  | Dune |\n  | Emma |\n";
        let scenarios = crate::case::tests::spec("a.feature", text).scenarios;
        let expected: [(u32, &[usize]); 9] = [
            (1, &[]),
            (3, &[0, 1, 2]),
            (4, &[0]),
            (6, &[0]),
            (7, &[0]),
            (8, &[1, 2]),
            (9, &[1, 2]),
            (13, &[2]),
            (40, &[]),
        ];
        for (line, selected) in expected {
            assert_eq!(scenarios_at(&scenarios, line), selected, "line {line}");
        }
    }
}
