//! Which cases a run takes. A case is selected when every filter of the [`Selection`] lets it through.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use regex_lite::{Regex, RegexBuilder};
use sayso_core::evidence::digest;
use sayso_core::run::Unselected;

use crate::case::Case;
use crate::location::{Location, scenarios_at};
use crate::spec::{Loaded, Spec, bad_file};
use crate::tags::Tags;

const NAMED_LINES: usize = 8;

/// A regular expression that ignores letter case.
#[derive(Clone, Debug)]
pub struct Pattern(Regex);

impl FromStr for Pattern {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        RegexBuilder::new(text).case_insensitive(true).build().map(Self).map_err(|error| error.to_string())
    }
}

#[derive(Default)]
pub struct Selection {
    pub locations: Vec<Location>,
    pub grep: Option<Pattern>,
    pub grep_invert: Option<Pattern>,
    pub tags: Vec<Tags>,
    /// The keys of the cases that did not pass last time.
    pub last_failed: Option<HashSet<String>>,
}

pub struct Selected {
    pub cases: Vec<Case>,
    pub unselected: Vec<Unselected>,
    /// The filters, as flags.
    pub filters: Vec<String>,
}

impl Selection {
    /// Selecting nothing is an error, and so is a line that belongs to no scenario.
    pub fn apply(&self, specs: &[Spec], cases: Vec<Case>) -> Loaded<Selected> {
        let wanted: Vec<Option<Vec<usize>>> = specs.iter().map(|spec| self.wanted(spec)).collect::<Loaded<_>>()?;
        let is_wanted = |case: &Case| wanted[case.spec].as_ref().is_none_or(|only| only.contains(&case.scenario));
        let (mut cases, left): (Vec<Case>, Vec<Case>) =
            cases.into_iter().partition(|case| is_wanted(case) && self.admits(case));
        let filters = self.filters();
        if cases.is_empty() {
            let message = format!("no scenario is selected: none of the {} fits {}", left.len(), filters.join(" "));
            return Err(bad_file(Path::new(""), None, message));
        }
        cases.iter_mut().enumerate().for_each(|(index, case)| case.index = index);
        let unselected = left.into_iter().map(|case| case.script.into());
        Ok(Selected { cases, unselected: unselected.collect(), filters })
    }

    /// The scenarios of a spec that is named only with lines.
    fn wanted(&self, spec: &Spec) -> Loaded<Option<Vec<usize>>> {
        if self.locations.iter().all(|location| location.lines.is_empty()) {
            return Ok(None);
        }
        let real = |path: &PathBuf| path.canonicalize().unwrap_or_else(|_| path.clone());
        let (file, mut wanted, mut is_whole) = (real(&spec.path), Vec::new(), false);
        for location in self.locations.iter().filter(|location| file.starts_with(real(&location.path))) {
            if location.path.is_dir() && !location.lines.is_empty() {
                return Err(bad_file(&location.path, None, "this is a folder, so it has no lines"));
            }
            is_whole |= location.lines.is_empty();
            for line in &location.lines {
                let found = scenarios_at(&spec.scenarios, *line);
                if found.is_empty() {
                    return Err(no_scenario_at(spec, *line));
                }
                wanted.extend(found);
            }
        }
        Ok((!is_whole && !wanted.is_empty()).then_some(wanted))
    }

    fn admits(&self, Case { key, script, .. }: &Case) -> bool {
        let parts =
            || [&script.file, &script.feature].into_iter().chain(&script.id).chain([&script.name]).chain(&script.tags);
        let matches = |Pattern(pattern): &Pattern| {
            let title: Vec<&str> = parts().map(String::as_str).filter(|part| !part.is_empty()).collect();
            title.iter().any(|part| pattern.is_match(part)) || pattern.is_match(&title.join(" "))
        };
        self.grep.as_ref().is_none_or(matches)
            && !self.grep_invert.as_ref().is_some_and(matches)
            && self.tags.iter().all(|tags| tags.hold_for(&script.tags))
            && self.last_failed.as_ref().is_none_or(|keys| keys.contains(key))
    }

    fn filters(&self) -> Vec<String> {
        let lines =
            self.locations.iter().flat_map(|at| at.lines.iter().map(|line| format!("{}:{line}", at.path.display())));
        lines
            .chain(self.grep.iter().map(|pattern| format!("--grep {}", pattern.0)))
            .chain(self.grep_invert.iter().map(|pattern| format!("--grep-invert {}", pattern.0)))
            .chain(self.tags.iter().map(|tags| format!("--tags {tags}")))
            .chain(self.last_failed.iter().map(|_| "--last-failed".to_owned()))
            .collect()
    }
}

impl Selected {
    /// What the shards of one run have in common.
    pub fn digest(&self) -> String {
        digest(self.cases.iter().flat_map(|case| [&case.key, "\0"]).collect::<String>())
    }
}

fn no_scenario_at(spec: &Spec, line: u32) -> Box<sayso_report::BadInput> {
    let mut starts: Vec<u32> = spec.scenarios.iter().map(|scenario| scenario.line).collect();
    starts.sort_by_key(|start| start.abs_diff(line));
    starts.truncate(NAMED_LINES);
    starts.sort_unstable();
    let starts: Vec<String> = starts.iter().map(u32::to_string).collect();
    bad_file(
        &spec.path,
        Some(line),
        format!("this line is in no scenario\nthe nearest start on: {}", starts.join(", ")),
    )
}
