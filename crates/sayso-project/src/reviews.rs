//! The [`Reviews`] of a project: each reviewer's votes, manual results and rejected wordings.
//!
//! A reviewer has a file to themselves, so that people who review on different machines have no conflicts to merge.
//! Entries are only added to its end, and the last one on a subject counts.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use jiff::Timestamp;
use sayso_core::outcome::{ScenarioOutcome, Verdict};
use sayso_core::run::{About, Run};
use sayso_core::testimony::{Bearing, ManualResult, Opinion, Said, Triage, Vote};
use sayso_suite::{Loaded, bad_file, write_atomically};
use serde::de::{self, IgnoredAny};
use serde::{Deserialize, Deserializer};
use toml::{Spanned, Value};

use crate::document::Document;
use crate::values::Parsed;

const FOLDER: &str = "sayso-reviews";
const KIND: &str = "review";
const HEAD: &str =
    "# One reviewer's word, from `sayso report --serve`. The last entry on a subject counts.\nversion = 1\n";
const LONGEST_NAME: usize = 60;

#[derive(Default)]
pub struct Reviews {
    folder: PathBuf,
    files: Vec<(Document, File)>,
}

/// What a reviewer says. Without an opinion or a result, they take their last one back.
pub enum Statement<'a> {
    Vote(&'a ScenarioOutcome, Option<Opinion>),
    Result(&'a ScenarioOutcome, &'a About, Option<Said>),
    RejectedWording { message: &'a str, wording: &'a str },
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    #[serde(rename = "version")]
    _version: IgnoredAny,
    reviewer: Spanned<String>,
    #[serde(default)]
    vote: Vec<VoteTable>,
    #[serde(default)]
    result: Vec<ResultTable>,
    #[serde(default)]
    rejected_wording: Vec<WordingTable>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct VoteTable {
    scenario: String,
    failure: String,
    #[serde(deserialize_with = "opinion")]
    vote: Option<Opinion>,
    at: Parsed<Timestamp>,
    #[serde(default)]
    note: String,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct ResultTable {
    scenario: String,
    words: String,
    #[serde(deserialize_with = "said")]
    result: Option<Said>,
    build: Option<String>,
    environment: Option<String>,
    at: Parsed<Timestamp>,
    #[serde(default)]
    note: String,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct WordingTable {
    message: String,
    wording: String,
    #[serde(rename = "at")]
    _at: Parsed<Timestamp>,
    #[serde(default, rename = "note")]
    _note: String,
}

const OPINIONS: [(&str, Option<Opinion>); 3] =
    [("defect", Some(Opinion::Defect)), ("no_defect", Some(Opinion::NoDefect)), ("withdrawn", None)];
const RESULTS: [(&str, Option<Said>); 4] =
    [("pass", Some(Said::Pass)), ("fail", Some(Said::Fail)), ("blocked", Some(Said::Blocked)), ("withdrawn", None)];

fn opinion<'de, D: Deserializer<'de>>(from: D) -> Result<Option<Opinion>, D::Error> {
    meaning(&OPINIONS, &String::deserialize(from)?).map_err(de::Error::custom)
}

fn said<'de, D: Deserializer<'de>>(from: D) -> Result<Option<Said>, D::Error> {
    meaning(&RESULTS, &String::deserialize(from)?).map_err(de::Error::custom)
}

fn meaning<T: Copy>(words: &[(&str, T)], word: &str) -> Result<T, String> {
    let known = || words.iter().map(|(known, _)| *known).collect::<Vec<_>>().join(", ");
    let found = words.iter().find(|(known, _)| *known == word);
    found.map(|(_, meaning)| *meaning).ok_or_else(|| format!("write one of {}", known()))
}

fn spelling<T: PartialEq>(words: &[(&'static str, T)], meaning: &T) -> &'static str {
    words.iter().find(|(_, known)| known == meaning).map_or("", |(word, _)| word)
}

/// What a reviewer is known by, and the stem of their file: the letters and digits of their name.
fn identity(name: &str) -> Result<String, String> {
    let words = name.split(|letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty());
    let identity = words.collect::<Vec<_>>().join("-").to_lowercase();
    if identity.is_empty() || name.chars().count() > LONGEST_NAME || name.contains(char::is_control) {
        return Err(format!("a reviewer needs a name, on one line of at most {LONGEST_NAME} letters"));
    }
    Ok(identity)
}

fn milliseconds(Parsed(moment): &Parsed<Timestamp>) -> u64 {
    moment.as_millisecond().try_into().unwrap_or_default()
}

impl Reviews {
    /// `root` is the project's folder.
    pub fn load(root: &Path) -> Loaded<Self> {
        let mut reviews = Self { folder: root.join(FOLDER), files: Vec::new() };
        let listing = std::fs::read_dir(&reviews.folder).and_then(|all| all.map(|one| Ok(one?.path())).collect());
        let mut paths: Vec<PathBuf> = match listing {
            Err(error) if error.kind() == ErrorKind::NotFound => Vec::new(),
            other => {
                other.map_err(|error| bad_file(&reviews.folder, None, format!("cannot read the reviews: {error}")))?
            }
        };
        // Editors and archivers leave hidden files beside the real ones.
        let is_review = |name: &str| name.ends_with(".toml") && !name.starts_with('.');
        paths.retain(|path| path.file_name().is_some_and(|name| is_review(&name.to_string_lossy())));
        paths.sort();
        paths.iter().try_for_each(|path| reviews.admit(Document::require(path, KIND)?))?;
        Ok(reviews)
    }

    fn admit(&mut self, document: Document) -> Loaded<()> {
        let file: File = document.decode(document.table()?)?;
        let refusal = |message| document.error(file.reviewer.span(), message);
        if let Some(known) = self.position(&identity(file.reviewer.get_ref()).map_err(refusal)?) {
            let other = self.files[known].0.path.display();
            return Err(refusal(format!("this reviewer already has the file {other}\nmove the entries into one file")));
        }
        self.files.push((document, file));
        Ok(())
    }

    fn position(&self, wanted: &str) -> Option<usize> {
        self.files.iter().position(|(_, file)| identity(file.reviewer.get_ref()).is_ok_and(|own| own == wanted))
    }

    /// Brings a saved run up to date. Where there are no reviews, as outside its project, it keeps what it says.
    pub fn mark_all(&self, run: &mut Run) {
        if !self.files.is_empty() {
            run.scenarios.iter_mut().for_each(|scenario| self.mark(scenario, &run.about));
        }
    }

    /// Says in an outcome what people have said of it. Its verdict stays as it is.
    pub fn mark(&self, outcome: &mut ScenarioOutcome, about: &About) {
        let (mut votes, mut results) = (Vec::new(), Vec::new());
        for (_, file) in &self.files {
            let by = || file.reviewer.get_ref().clone();
            if let Some(table) = file.vote.iter().rfind(|table| table.scenario == outcome.key)
                && let (Some(vote), Some(failure)) = (table.vote, outcome.failure_digest())
            {
                let (at_ms, note) = (milliseconds(&table.at), table.note.clone());
                votes.push(Vote { vote, by: by(), at_ms, note, stale: failure != table.failure });
            }
            // A result for another build or environment stands beside this one's, and does not replace it.
            let own = || file.result.iter().filter(|table| table.scenario == outcome.key);
            let is_here = |table: &&ResultTable| table.build == about.build && table.environment == about.environment;
            if let Some(table) = own().rfind(is_here).or_else(|| own().next_back())
                && let Some(result) =
                    table.result.filter(|said| outcome.verdict != Verdict::Pass || *said == Said::Fail)
            {
                let standing = match is_here(&table) {
                    _ if table.words != outcome.words_digest() => Bearing::Stale,
                    true => Bearing::Applies,
                    false => Bearing::OtherBuild,
                };
                let (at_ms, note) = (milliseconds(&table.at), table.note.clone());
                results.push(ManualResult { result, by: by(), at_ms, note, standing });
            }
        }
        results.sort_by_key(|result| std::cmp::Reverse(result.at_ms));
        (outcome.manual, outcome.triage) = (results, Triage::of(votes));
        outcome.overrule();
    }

    /// The reviewers who say that this wording of the page does not mean the message.
    pub fn rejecting(&self, message: &str, wording: &str) -> Vec<String> {
        let rejects =
            |file: &&File| file.rejected_wording.iter().any(|it| it.message == message && it.wording == wording);
        self.files.iter().map(|(_, file)| file).filter(rejects).map(|file| file.reviewer.get_ref().clone()).collect()
    }

    /// Adds to the end of the reviewer's file, and says which that is. What people wrote in it stays as it is.
    pub fn record(mut self, reviewer: &str, statement: &Statement, note: &str) -> Loaded<PathBuf> {
        let refusal = |message: &str| bad_file(Path::new(""), None, message);
        let identity = identity(reviewer.trim()).map_err(|message| refusal(&message))?;
        let (table, pairs) = statement.table().map_err(refusal)?;
        let Document { path, text } = match self.position(&identity) {
            Some(known) => self.files.remove(known).0,
            None => {
                let stems =
                    (1..).map(|count| if count == 1 { identity.clone() } else { format!("{identity}-{count}") });
                let mut paths = stems.map(|stem| self.folder.join(stem + ".toml"));
                let path = paths.find(|path| path.symlink_metadata().is_err()).unwrap_or_default();
                Document { path, text: format!("{HEAD}reviewer = {}\n", Value::from(reviewer.trim())) }
            }
        };
        let mut entry = format!("\n\n[[{table}]]\n");
        let note = Some(("note", note.trim().to_owned())).filter(|(_, note)| !note.is_empty());
        entry.extend(pairs.into_iter().chain(note).map(|(key, text)| format!("{key} = {}\n", Value::from(text))));
        entry += &format!("at = {:.0}\n", Timestamp::now());
        let entry = if text.contains("\r\n") { entry.replace('\n', "\r\n") } else { entry };
        let text = text.trim_end().to_owned() + &entry;
        self.admit(Document { path: path.clone(), text: text.clone() })?;
        write_atomically(&path, &text).map(|()| path)
    }
}

type Pairs = Vec<(&'static str, String)>;

impl Statement<'_> {
    fn table(&self) -> Result<(&'static str, Pairs), &'static str> {
        match *self {
            Self::Vote(outcome, opinion) => {
                let failure = outcome.failure_digest().ok_or("only a failure can be voted on")?;
                let vote = spelling(&OPINIONS, &opinion).to_owned();
                Ok(("vote", vec![("scenario", outcome.key.clone()), ("failure", failure), ("vote", vote)]))
            }
            Self::Result(outcome, _, Some(_)) if outcome.verdict != Verdict::Inconclusive => {
                Err("checks have decided this scenario, so it takes no manual result")
            }
            Self::Result(outcome, about, said) => {
                let pairs = [
                    ("scenario", Some(outcome.key.clone())),
                    ("words", Some(outcome.words_digest())),
                    ("build", about.build.clone()),
                    ("environment", about.environment.clone()),
                    ("result", Some(spelling(&RESULTS, &said).to_owned())),
                ];
                Ok(("result", pairs.into_iter().filter_map(|(key, text)| Some((key, text?))).collect()))
            }
            Self::RejectedWording { message, wording } => {
                Ok(("rejected_wording", vec![("message", message.to_owned()), ("wording", wording.to_owned())]))
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use sayso_core::outcome::Cause;
    use tempfile::TempDir;

    use super::*;

    fn outcome(verdict: Verdict) -> ScenarioOutcome {
        ScenarioOutcome { key: "a.md::Lend".into(), verdict, cause: Some(Cause::default()), ..Default::default() }
    }

    fn record(root: &TempDir, reviewer: &str, statement: Statement) -> Loaded<PathBuf> {
        Reviews::load(root.path())?.record(reviewer, &statement, "'''\n[[vote]] \"\\")
    }

    fn marked(root: &TempDir, mut outcome: ScenarioOutcome, about: &About) -> ScenarioOutcome {
        Reviews::load(root.path()).unwrap().mark(&mut outcome, about);
        outcome
    }

    #[test]
    fn a_reviewer_has_one_vote_however_they_spell_their_name_and_can_change_it() {
        let (root, failed) = (TempDir::new().unwrap(), outcome(Verdict::Fail));
        let after = |reviewer, opinion| {
            record(&root, reviewer, Statement::Vote(&failed, opinion)).unwrap();
            let triage = marked(&root, failed.clone(), &About::default()).triage.unwrap();
            (triage.majority, triage.votes.len())
        };
        assert_eq!(after("Ann Lee", Some(Opinion::Defect)), (Some(Opinion::Defect), 1));
        assert_eq!(after(" ann  LEE.", Some(Opinion::NoDefect)), (Some(Opinion::NoDefect), 1));
        assert_eq!(after("Bo", Some(Opinion::Defect)), (None, 2));
        assert_eq!(after("Ann Lee", None), (Some(Opinion::Defect), 1));

        let cause = Some(Cause { observed: Some("£0".into()), ..Cause::default() });
        let triage = marked(&root, ScenarioOutcome { cause, ..failed }, &About::default()).triage.unwrap();
        assert!(triage.majority.is_none() && triage.votes[0].stale && triage.votes[0].note == "'''\n[[vote]] \"\\");
        assert!(record(&root, "Bo", Statement::Vote(&outcome(Verdict::Pass), None)).is_err());
    }

    #[test]
    fn a_manual_result_applies_only_to_its_words_and_build_and_yields_to_a_failed_check() {
        let (root, open) = (TempDir::new().unwrap(), outcome(Verdict::Inconclusive));
        let build = |name: &str| About { build: Some(name.into()), ..About::default() };
        record(&root, "Ann", Statement::Result(&open, &build("1"), Some(Said::Pass))).unwrap();
        let bearing = |outcome: ScenarioOutcome, name| {
            let (verdict, outcome) = (outcome.verdict, marked(&root, outcome, &build(name)));
            assert_eq!(outcome.verdict, verdict);
            (outcome.manual.first().map(|one| one.standing), outcome.by_hand())
        };
        assert_eq!(bearing(open.clone(), "1"), (Some(Bearing::Applies), Some(Said::Pass)));
        assert_eq!(bearing(open.clone(), "2"), (Some(Bearing::OtherBuild), None));
        assert_eq!(bearing(ScenarioOutcome { name: "New".into(), ..open.clone() }, "1"), (Some(Bearing::Stale), None));
        assert_eq!(bearing(outcome(Verdict::Fail), "1"), (Some(Bearing::Overruled), None));
        assert_eq!(bearing(outcome(Verdict::Pass), "1"), (None, None));
        assert!(
            record(&root, "Ann", Statement::Result(&outcome(Verdict::Fail), &build("1"), Some(Said::Pass))).is_err()
        );

        record(&root, "Bo", Statement::Result(&open, &build("1"), Some(Said::Fail))).unwrap();
        record(&root, "Bo", Statement::Result(&open, &build("2"), Some(Said::Pass))).unwrap();
        assert_eq!([1, 2].map(|at| bearing(open.clone(), ["", "1", "2"][at]).1), [Some(Said::Fail), Some(Said::Pass)]);
        assert_eq!(bearing(outcome(Verdict::Pass), "1").1, Some(Said::Fail));
    }

    #[test]
    fn a_name_gives_a_file_in_the_folder_whose_comments_stay() {
        let root = TempDir::new().unwrap();
        let reject =
            |reviewer: &str| record(&root, reviewer, Statement::RejectedWording { message: "a", wording: "b" });
        let path = reject("../../Åsa/ö").unwrap();
        assert_eq!(path, root.path().join("sayso-reviews/åsa-ö.toml"));
        let edited = std::fs::read_to_string(&path).unwrap() + "# Mine.\n";
        std::fs::write(&path, &edited).unwrap();
        assert!(std::fs::read_to_string(reject("åsa ö").unwrap()).unwrap().starts_with(&edited));
        assert_eq!(Reviews::load(root.path()).unwrap().rejecting("a", "b"), ["../../Åsa/ö"]);
        assert!(["", "../", "a\nb", &"a".repeat(61)].iter().all(|name| reject(name).is_err()));
    }

    #[test]
    fn a_mistake_has_its_file_its_line_and_advice() {
        let whole = "version = 1\nreviewer = 'Bo'\n[[vote]]\nscenario = 'a'\nfailure = 'b'\nvote = 'defect'\n\
            at = 2030-01-15T09:00:00Z\n";
        for (text, line, advice) in [
            (whole.replace("= 1", "= 2"), 1, "upgrade"),
            (whole.replace("version = 1\n", ""), 1, "missing key `version`"),
            (whole.replace("Bo", "ANN"), 2, "already has the file"),
            (whole.replace("Bo", "-"), 2, "needs a name"),
            (whole.replace("failure", "faliure"), 5, "did you mean `failure`?"),
            (whole.replace("'defect'", "'yes'"), 6, "defect, no_defect, withdrawn"),
            (whole.replace("T09:00:00Z", ""), 7, "time"),
        ] {
            let root = TempDir::new().unwrap();
            record(&root, "Ann", Statement::RejectedWording { message: "a", wording: "b" }).unwrap();
            std::fs::write(root.path().join("sayso-reviews/bo.toml"), text).unwrap();
            let error = Reviews::load(root.path()).err().unwrap();
            assert!(error.file.ends_with("bo.toml") && error.line == Some(line), "{error:?}");
            assert!(error.message.contains(advice), "{error:?}");
        }
    }
}
