//! What a project demands of a judge ([`Threshold`]), and the file in which it keeps its [`Measurements`].

use std::path::{Path, PathBuf};

use sayso_suite::{Loaded, bad_file, write_atomically};
use serde::{Deserialize, Serialize};

use crate::document::Document;
use crate::values::{Share, parsed};

const FILE_NAME: &str = "sayso.judges";
const KIND: &str = "measurements of judges";
const HEAD: &str = "# Written by `sayso audit judge`. Commit it: runs read it to tell whose rulings count.\n";

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct JudgeTable {
    /// The only cases on which a judge can meet the threshold for their kind of evidence.
    pub cases: Option<PathBuf>,
    #[serde(deserialize_with = "parsed")]
    min_kappa: Option<Share>,
    #[serde(deserialize_with = "parsed")]
    min_cases: Option<usize>,
    #[serde(deserialize_with = "parsed")]
    max_false_passes: Option<Share>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Threshold {
    /// For the lower end of the interval.
    pub min_kappa: f64,
    /// Of true claims, and of false ones.
    pub min_cases: usize,
    pub max_false_passes: f64,
}

impl Default for Threshold {
    fn default() -> Self {
        Self { min_kappa: 0.7, min_cases: 20, max_false_passes: 0.05 }
    }
}

impl JudgeTable {
    /// Any one of its keys states a threshold.
    pub fn threshold(&self) -> Option<Threshold> {
        let usual = Threshold::default();
        (self.min_kappa.is_some() || self.min_cases.is_some() || self.max_false_passes.is_some()).then(|| Threshold {
            min_kappa: self.min_kappa.map_or(usual.min_kappa, |share| share.0),
            min_cases: self.min_cases.unwrap_or(usual.min_cases),
            max_false_passes: self.max_false_passes.map_or(usual.max_false_passes, |share| share.0),
        })
    }
}

/// What is kept of one judge's measurement. Whether it meets the threshold is worked out at each run.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Record {
    pub model: String,
    pub prompt: String,
    pub date: String,
    /// A digest of the cases and their labels.
    pub cases: String,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub pictures: bool,
    pub true_cases: usize,
    pub false_cases: usize,
    pub unclear_cases: usize,
    /// How many of them only a model has labelled.
    pub model_labelled: usize,
    pub kappa: Option<f64>,
    pub kappa_low: Option<f64>,
    /// The share of claims that do not hold and were ruled true, in the form of the cases where it was highest.
    pub false_passes: f64,
}

impl Record {
    /// Such as "a kappa of 0.91 on 60 cases, all model-labelled".
    pub fn figures(&self) -> String {
        let kappa = self.kappa.map_or("no kappa".into(), |kappa| format!("a kappa of {kappa:.2}"));
        let cases = self.true_cases.saturating_add(self.false_cases).saturating_add(self.unclear_cases);
        match self.model_labelled {
            0 => format!("{kappa} on {cases} cases"),
            all if all == cases => format!("{kappa} on {cases} cases, all model-labelled"),
            some => format!("{kappa} on {cases} cases, {some} of them model-labelled"),
        }
    }
}

impl Threshold {
    /// Where the judge misses it. `cases` is the digest of the project's own cases, if it names any.
    pub fn shortfalls(&self, record: &Record, cases: Option<&str>) -> Vec<String> {
        let Self { min_kappa, min_cases, max_false_passes } = *self;
        let mut shortfalls = Vec::new();
        if cases.is_some_and(|cases| cases != record.cases) {
            shortfalls.push("it was not measured on the project's cases as they are now".into());
        }
        for (label, count) in [("true", record.true_cases), ("false", record.false_cases)] {
            if count < min_cases {
                shortfalls.push(format!("the number of {label} cases is {count}, and `min_cases` is {min_cases}"));
            }
        }
        match record.kappa_low.filter(|low| low.is_finite()) {
            Some(low) if low >= min_kappa => {}
            Some(low) => {
                shortfalls.push(format!("its kappa may be as low as {low:.3}, and `min_kappa` is {min_kappa}"))
            }
            None => shortfalls.push("it has no kappa".into()),
        }
        if !(0.0..=max_false_passes).contains(&record.false_passes) {
            let share = record.false_passes;
            shortfalls
                .push(format!("its share of false passes is {share:.3}, and `max_false_passes` is {max_false_passes}"));
        }
        shortfalls
    }
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Measurements {
    version: u32,
    #[serde(default, rename = "judge")]
    pub records: Vec<Record>,
}

impl Measurements {
    /// Those of the project in this folder; none if it has no such file.
    pub fn load(root: &Path) -> Loaded<Self> {
        let Some(document) = Document::read(&root.join(FILE_NAME), KIND)? else {
            return Ok(Self { version: 1, records: Vec::new() });
        };
        let measurements: Self = document.decode(document.table()?)?;
        let records = &measurements.records;
        match records.iter().enumerate().find(|(at, one)| records[..*at].iter().any(|other| is_same(one, other))) {
            Some((_, Record { model, .. })) => {
                let message = format!("`{model}` has two measurements with one prompt\ndelete the earlier one");
                Err(bad_file(&document.path, None, message))
            }
            None => Ok(measurements),
        }
    }

    /// Replaces the judge's earlier measurement, be it better or worse, and says where.
    pub fn save(root: &Path, record: Record) -> Loaded<PathBuf> {
        let (mut measurements, path) = (Self::load(root)?, root.join(FILE_NAME));
        measurements.records.retain(|other| !is_same(&record, other));
        measurements.records.push(record);
        measurements.records.sort_by(|one, other| (&one.model, &one.prompt).cmp(&(&other.model, &other.prompt)));
        let text = toml::to_string(&measurements).map_err(|error| bad_file(&path, None, error))?;
        write_atomically(&path, &format!("{HEAD}{text}")).map(|()| path)
    }
}

fn is_same(one: &Record, other: &Record) -> bool {
    one.model == other.model && one.prompt == other.prompt
}

#[cfg(test)]
mod tests {
    use super::*;

    fn good() -> Record {
        Record {
            model: "oak".into(),
            prompt: "0a".into(),
            date: "2030-01-15".into(),
            cases: "1b".into(),
            pictures: false,
            true_cases: 20,
            false_cases: 20,
            unclear_cases: 0,
            model_labelled: 0,
            kappa: Some(0.9),
            kappa_low: Some(0.7),
            false_passes: 0.05,
        }
    }

    #[test]
    fn each_part_of_the_threshold_can_be_missed_alone() {
        let threshold = Threshold::default();
        assert!(threshold.shortfalls(&good(), Some("1b")).is_empty());
        for (record, words) in [
            (Record { cases: "2c".into(), ..good() }, "the project's cases"),
            (Record { true_cases: 900, false_cases: 19, ..good() }, "false cases is 19"),
            (Record { true_cases: 19, ..good() }, "true cases is 19"),
            (Record { kappa_low: Some(0.699), ..good() }, "as low as 0.699"),
            (Record { kappa_low: None, ..good() }, "no kappa"),
            (Record { kappa_low: Some(f64::INFINITY), ..good() }, "no kappa"),
            (Record { false_passes: 0.051, ..good() }, "false passes"),
            (Record { false_passes: f64::NAN, ..good() }, "false passes"),
        ] {
            let shortfalls = threshold.shortfalls(&record, Some("1b"));
            assert!(matches!(&shortfalls[..], [only] if only.contains(words)), "{shortfalls:?}");
        }
    }

    #[test]
    fn a_measurement_replaces_only_that_of_the_same_judge() {
        let folder = tempfile::tempdir().unwrap();
        let (other, worse) = (Record { prompt: "0b".into(), ..good() }, Record { kappa_low: None, ..good() });
        for record in [good(), other.clone(), worse.clone()] {
            Measurements::save(folder.path(), record).unwrap();
        }
        assert_eq!(Measurements::load(folder.path()).unwrap().records, [worse, other]);

        let path = folder.path().join(FILE_NAME);
        let text = std::fs::read_to_string(&path).unwrap();
        for (old, new, words) in [("0b", "0a", "two measurements"), ("version = 1", "version = 2", "upgrade")] {
            std::fs::write(&path, text.replace(old, new)).unwrap();
            assert!(Measurements::load(folder.path()).unwrap_err().message.contains(words));
        }
    }
}
