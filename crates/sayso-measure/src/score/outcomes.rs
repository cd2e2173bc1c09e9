//! Reads the known [`Outcomes`], and finds the one that belongs to a scenario of a run.

use std::path::{Component, Path};

use sayso_core::outcome::{ScenarioOutcome, Verdict};
use sayso_core::run::Run;
use sayso_report::BadInput;
use sayso_spec::GridRow;
use sayso_suite::{Loaded, bad_file};

use super::place::Place;
use crate::table::{Table, cell, folded, plain};

const USAGE: &str =
    "name the columns `scenario` or `file`, and `outcome`; then `line` or `step`, and `run`, if you need them";
/// The names of each column, the likeliest first.
const COLUMNS: [&[&str]; 6] = [
    &["scenario", "key", "id", "case id", "test id", "test case id", "case", "test", "test case", "name", "title"],
    &["file", "spec"],
    &["run", "build"],
    &["outcome", "known outcome", "label", "verdict", "result", "status"],
    &["line", "failing line"],
    &["step", "failing step"],
];

/// How a scenario, or all of a file, should end.
pub(super) struct Known {
    pub line: u32,
    scenario: Option<String>,
    file: Option<String>,
    run: Option<String>,
    pub outcome: Verdict,
    /// Where it should fail.
    pub place: Option<Place>,
}

pub struct Outcomes {
    pub(super) file: String,
    pub(super) known: Vec<Known>,
    pub(super) unread: Vec<String>,
}

/// Whether one path ends in the other, since runs are made from any folder.
fn is_same_file(one: &str, other: &str) -> bool {
    fn names(path: &str) -> impl Iterator<Item = &str> {
        path.rsplit(['/', '\\']).filter(|name| !["", ".", ".."].contains(name))
    }
    names(one).next().is_some() && names(other).next().is_some() && names(one).zip(names(other)).all(|(a, b)| a == b)
}

/// A run is known by its build, and by the end of its path, with or without its file's name or extension.
fn is_run(name: &str, path: &Path, run: &Run) -> bool {
    let name: std::path::PathBuf = Path::new(name).components().filter(|part| *part != Component::CurDir).collect();
    let paths = [path, &path.with_extension(""), sayso_report::folder_of(path)].map(|path| path.ends_with(&name));
    name.file_name().is_some() && paths.contains(&true) || run.about.build.as_deref() == name.to_str()
}

impl Known {
    /// How closely it names the scenario, if it does: by the run first, then by a key, a name, and a file.
    fn fit(&self, scenario: &ScenarioOutcome, [key, names @ ..]: &[String; 3]) -> Option<(bool, u8, bool)> {
        let by_name = match &self.scenario {
            None => 0,
            Some(name) if name == key => 2,
            Some(name) if names.contains(name) => 1,
            Some(_) => return None,
        };
        let is_in_file = self.file.as_ref().is_none_or(|file| is_same_file(file, &scenario.file));
        is_in_file.then_some((self.run.is_some(), by_name, self.file.is_some()))
    }

    pub fn name(&self) -> String {
        let parts = [&self.run, &self.file, &self.scenario];
        parts.into_iter().flatten().map(String::as_str).collect::<Vec<_>>().join(", ")
    }
}

impl Outcomes {
    pub fn load(path: &Path) -> Loaded<Self> {
        Self::read(path, None)
    }

    pub(super) fn read(path: &Path, content: Option<&str>) -> Loaded<Self> {
        let table = Table::read(path, content, |name| COLUMNS.iter().any(|names| names.contains(&name)), USAGE)?;
        let columns = COLUMNS.map(|names| table.column(names));
        let [scenario, file, run, outcome, line, step] = columns;
        let flaw = match (scenario.or(file), outcome) {
            (None, _) => Some("there is no column `scenario` or `file`"),
            (_, None) => Some("there is no column `outcome`"),
            _ => table.rows.is_empty().then_some("there are no outcomes under the header"),
        };
        if let Some(flaw) = flaw {
            return Err(table.error(&table.header, format!("{flaw}\n{USAGE}")));
        }
        let known = |row: &GridRow| -> Result<Known, &str> {
            let text = |column| cell(row, column).map(str::to_owned);
            let outcome = match plain(cell(row, outcome).unwrap_or_default()).as_str() {
                "pass" | "passed" | "passes" | "ok" => Verdict::Pass,
                "fail" | "failed" | "fails" => Verdict::Fail,
                _ => return Err("this row has no outcome that is known\nwrite pass or fail"),
            };
            let place = match (cell(row, line), cell(row, step)) {
                (None, None) => None,
                _ if outcome == Verdict::Pass => return Err("a pass fails at no line or step\nleave the cell empty"),
                (Some(line), _) => {
                    Some(Place::Line(line.trim_end_matches(".0").parse().or(Err("`line` is not a line's number"))?))
                }
                (None, Some(step)) => Some(Place::Step(folded(step))),
            };
            match (cell(row, scenario).map(folded), text(file)) {
                (None, None) => Err("this row names no scenario or file"),
                (scenario, file) => Ok(Known { line: row.line, scenario, file, run: text(run), outcome, place }),
            }
        };
        let known = table.rows.iter().map(|row| known(row).map_err(|message| table.error(row, message)));
        Ok(Self {
            file: path.display().to_string(),
            known: known.collect::<Loaded<_>>()?,
            unread: table.unread(&columns),
        })
    }

    pub(super) fn error(&self, known: &Known, message: String) -> Box<BadInput> {
        bad_file(self.file.as_ref(), Some(known.line), message)
    }

    /// For each scenario of the run, the rows that name it, the closest first.
    pub(super) fn of(&self, path: &Path, run: &Run) -> Loaded<Vec<Vec<&Known>>> {
        let is_for_run = |known: &&Known| known.run.as_ref().is_none_or(|name| is_run(name, path, run));
        let rows: Vec<&Known> = self.known.iter().filter(is_for_run).collect();
        let mut files: Vec<Option<&str>> = vec![None; rows.len()];
        let mut found = Vec::new();
        for scenario in &run.scenarios {
            let names = [&scenario.key, &scenario.name, scenario.id.as_deref().unwrap_or_default()].map(folded);
            let mut fits: Vec<_> =
                (0..rows.len()).filter_map(|at| Some((rows[at].fit(scenario, &names)?, at))).collect();
            fits.sort_by_key(|(fit, _)| std::cmp::Reverse(*fit));
            if let Some(&(closest, at)) = fits.first() {
                let (best, other) = (rows[at], *files[at].get_or_insert(&scenario.file));
                if other != scenario.file {
                    let message = format!("this row fits {other} and {}\nname one in a column `file`", scenario.file);
                    return Err(self.error(best, message));
                }
                let mut rivals = fits.iter().filter(|(fit, _)| *fit == closest).map(|(_, at)| rows[*at]);
                if let Some(rival) = rivals.find(|row| (row.outcome, &row.place) != (best.outcome, &best.place)) {
                    let message = format!(
                        "line {} says otherwise of `{}`\nkeep one row, or tell them apart by `file` or `run`",
                        best.line, scenario.name
                    );
                    return Err(self.error(rival, message));
                }
            }
            found.push(fits.into_iter().map(|(_, at)| rows[at]).collect());
        }
        Ok(found)
    }
}
