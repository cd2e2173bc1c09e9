//! A [`Score`] is what `sayso audit score --json` prints, so a field may be added but never renamed or removed. A
//! failure is the positive class.

use std::collections::HashSet;
use std::path::PathBuf;

use sayso_core::outcome::Verdict;
use sayso_core::run::Run;
use sayso_suite::{Loaded, bad_file};
use serde::Serialize;

use super::outcomes::Outcomes;
use super::place::{Timing, timing};
use crate::statistics::{Agreement, Label, Matrix, Share, ratio};
use crate::text::{agreement, figure, list, share, table, unread};

const FAIL: Label = Label::True;
const PASS: Label = Label::False;

#[derive(Debug, Serialize)]
pub struct Score {
    version: u32,
    runs: usize,
    /// Of the results with a known outcome, those that are a pass or a fail.
    share_decided: Share,
    decided: Figures,
    /// An inconclusive result is wrong, whatever the outcome.
    all: Figures,
    should_fail: Verdicts,
    should_pass: Verdicts,
    /// Of the rightly reported failures whose step is labelled.
    reported: Timings,
    results: Vec<Scored>,
    /// The results that no row names.
    unlabelled: Vec<String>,
    /// The rows that name no result.
    unmatched: Vec<Unmatched>,
    unread_columns: Vec<String>,
}

#[derive(Debug, Serialize)]
struct Figures {
    precision: Option<f64>,
    recall: Option<f64>,
    f1: Option<f64>,
    specificity: Option<f64>,
    #[serde(flatten)]
    agreement: Agreement,
}

#[derive(Debug, Serialize)]
struct Verdicts {
    fail: usize,
    pass: usize,
    inconclusive: usize,
}

#[derive(Debug, Serialize)]
struct Timings {
    before: Share,
    at: Share,
    after: Share,
    unplaced: Share,
}

#[derive(Debug, Serialize)]
struct Scored {
    run: String,
    file: String,
    line: u32,
    name: String,
    outcome: Verdict,
    verdict: Verdict,
    #[serde(skip_serializing_if = "Option::is_none")]
    reported: Option<Timing>,
}

#[derive(Debug, Serialize)]
struct Unmatched {
    line: u32,
    name: String,
}

fn label(verdict: Verdict) -> Label {
    match verdict {
        Verdict::Fail => FAIL,
        Verdict::Pass => PASS,
        Verdict::Inconclusive => Label::Unclear,
    }
}

impl Figures {
    fn of(matrix: &Matrix) -> Self {
        let caught = matrix.count(FAIL, FAIL);
        Self {
            precision: ratio(caught, matrix.answered(FAIL)),
            recall: ratio(caught, matrix.labelled(FAIL)),
            f1: ratio(2 * caught, matrix.answered(FAIL) + matrix.labelled(FAIL)),
            specificity: ratio(matrix.count(PASS, PASS), matrix.labelled(PASS)),
            agreement: matrix.agreement(),
        }
    }

    fn row(&self, name: &str) -> Vec<String> {
        let mut row = agreement(name, &self.agreement);
        row.splice(2..2, [self.precision, self.recall, self.f1, self.specificity].map(figure));
        row
    }
}

impl Score {
    /// Each run comes with the path that it was read from.
    pub fn new(outcomes: &Outcomes, runs: &[(PathBuf, Run)]) -> Loaded<Self> {
        let (mut results, mut unlabelled, mut matched) = (Vec::new(), Vec::new(), HashSet::new());
        for (path, run) in runs {
            for (scenario, rows) in run.scenarios.iter().zip(outcomes.of(path, run)?) {
                let (run, file, name) = (path.display().to_string(), scenario.file.clone(), scenario.name.clone());
                matched.extend(rows.iter().map(|known| known.line));
                let Some(known) = rows.first() else {
                    unlabelled.push(format!("{run}: {file}:{} {name}", scenario.line));
                    continue;
                };
                let place = known.place.as_ref().map(|place| place.find(&scenario.sentences)).transpose();
                let place = place.map_err(|flaw| outcomes.error(known, format!("in {run}, `{name}` has {flaw}")))?;
                let reported =
                    place.filter(|_| scenario.verdict == Verdict::Fail).map(|place| timing(scenario, &place));
                let (line, outcome, verdict) = (scenario.line, known.outcome, scenario.verdict);
                results.push(Scored { run, file, line, name, outcome, verdict, reported });
            }
        }
        if results.is_empty() {
            let example = runs.iter().flat_map(|(_, run)| &run.scenarios).next();
            let help =
                example.map(|one| format!("\na scenario is named by its name or its case id, such as `{}`", one.name));
            let message = format!("no row names a scenario of these runs{}", help.unwrap_or_default());
            return Err(bad_file(outcomes.file.as_ref(), None, message));
        }
        let matrix: Matrix = results.iter().map(|one| (label(one.outcome), label(one.verdict))).collect();
        let verdicts = |outcome| {
            let [fail, pass, inconclusive] = Label::ALL.map(|verdict| matrix.count(outcome, verdict));
            Verdicts { fail, pass, inconclusive }
        };
        let [before, at, after, unplaced] = [Timing::Before, Timing::At, Timing::After, Timing::Unplaced]
            .map(|timing| results.iter().filter_map(|one| Some(one.reported? == timing)).collect());
        let unmatched = outcomes.known.iter().filter(|known| !matched.contains(&known.line));
        Ok(Self {
            version: 1,
            runs: runs.len(),
            share_decided: matrix.share_decided(),
            decided: Figures::of(&matrix.decided()),
            all: Figures::of(&matrix),
            should_fail: verdicts(FAIL),
            should_pass: verdicts(PASS),
            reported: Timings { before, at, after, unplaced },
            results,
            unlabelled,
            unmatched: unmatched.map(|known| Unmatched { line: known.line, name: known.name() }).collect(),
            unread_columns: outcomes.unread.clone(),
        })
    }

    /// The lines of the report. They may hold any text of the files.
    pub fn lines(&self) -> Vec<String> {
        let head = [format!("runs: {}", self.runs), format!("decided: {}", share(self.share_decided))];
        let verdicts =
            [("should fail", &self.should_fail), ("should pass", &self.should_pass)].map(|(name, counts)| {
                [name.into()]
                    .into_iter()
                    .chain([counts.fail, counts.pass, counts.inconclusive].map(|count| count.to_string()))
                    .collect()
            });
        let columns = ["results", "precision", "recall", "F1", "specificity", "agree", "kappa", "95% interval"];
        let Timings { before, at, after, unplaced } = self.reported;
        let timings = [("before it", before), ("at it", at), ("after it", after)].into_iter();
        let timings = timings.chain((unplaced.count > 0).then_some(("at no sentence", unplaced)));
        let timings = timings.filter(|_| at.of > 0).map(|(name, timing)| format!("{name}: {}", share(timing)));
        let those = |outcome, verdict| {
            let results = self.results.iter().filter(move |one| (one.outcome, one.verdict) == (outcome, verdict));
            results.map(|Scored { run, file, line, name, .. }| format!("{run}: {file}:{line} {name}"))
        };
        let unmatched = self.unmatched.iter().map(|Unmatched { line, name }| format!("line {line}: {name}"));
        [
            head.into_iter().chain(unread(&self.unread_columns)).collect(),
            table("Verdicts", &["fail", "pass", "inconclusive"], verdicts),
            table("Finding failures", &columns, [self.decided.row("decided results"), self.all.row("all results")]),
            list("Failures reported, beside the labelled step", timings),
            list("False passes", those(Verdict::Fail, Verdict::Pass)),
            list("False alarms", those(Verdict::Pass, Verdict::Fail)),
            list("Not scored: results without a known outcome", self.unlabelled.iter().cloned()),
            list("Not scored: rows without a result", unmatched),
        ]
        .concat()
    }
}

#[cfg(test)]
mod tests {
    use sayso_core::outcome::{ScenarioOutcome, SentenceOutcome, Status};
    use sayso_core::run::About;

    use super::*;

    /// Scenarios of three steps on lines 3 to 5, as `FILE NAME ENDING`, where the ending is a failing line, `pass` or `?`.
    fn run(path: &str, scenarios: &[&str]) -> (PathBuf, Run) {
        let scenario = |text: &&str| {
            let [file, name, ending] = text.split(' ').collect::<Vec<_>>()[..] else { panic!("{text}") };
            let status = |line: u32| if ending == line.to_string() { Status::Fail } else { Status::Pass };
            let sentence = |line| SentenceOutcome { line, status: status(line), ..Default::default() };
            let verdict = match ending {
                "pass" => Verdict::Pass,
                "?" => Verdict::Inconclusive,
                _ => Verdict::Fail,
            };
            let (key, sentences) = (format!("{file}::{name}"), (3..=5).map(sentence).collect());
            ScenarioOutcome { file: file.into(), name: name.into(), key, verdict, sentences, ..Default::default() }
        };
        let about = About { build: Some(format!("v-{}", path.len())), ..About::default() };
        (path.into(), Run::new(about, scenarios.iter().map(scenario).collect(), 0, None))
    }

    fn score(outcomes: &str, runs: &[(PathBuf, Run)]) -> Loaded<Score> {
        Score::new(&Outcomes::read("known.csv".as_ref(), Some(outcomes))?, runs)
    }

    #[test]
    fn an_inconclusive_result_is_left_out_of_one_score_and_wrong_in_the_other() {
        let faulty = run("faulty", &["a A 3", "a B 4", "a C 5", "a D 9", "a E pass", "a F ?"]);
        let clean = run("clean", &["a A pass", "a B pass", "a C 3", "a D ?", "b G pass"]);
        let outcomes = "run,file,outcome,line\nfaulty,a,fail,4\nclean,a,pass\ngone,a,pass";
        let Score { decided, all, share_decided, reported, unlabelled, unmatched, .. } =
            score(outcomes, &[faulty, clean]).unwrap();
        assert_eq!(decided.row("")[1..8], ["8", "0.80", "0.80", "0.80", "0.67", "75%", "0.47"]);
        assert_eq!(all.row("")[1..8], ["10", "0.80", "0.67", "0.73", "0.50", "60%", "0.31"]);
        assert_eq!(share_decided, Share::new(8, 10));
        assert_eq!([reported.before, reported.at, reported.after, reported.unplaced], [Share::new(1, 4); 4]);
        assert_eq!((&unlabelled[..], unmatched.len(), unmatched[0].line), (&["clean: b:0 G".into()][..], 1, 4));
    }

    #[test]
    fn the_closest_row_holds() {
        let runs = ["out/one/run.json", "out/two.json"].map(|path| run(path, &["s/a.md A pass", "s/a.md B pass"]));
        for (rows, failing) in [
            (",A,,fail", [true, false, true, false]),
            (",s/a.md::B,,fail\n,B,,pass", [false, true, false, true]),
            ("one,,a.md,fail\n,A,,pass", [true, true, false, false]),
            ("./out/two,B,.\\s\\a.md,fail", [false, false, false, true]),
            ("v-12,A,,fail", [false, false, true, false]),
            ("wo,A,,fail\n,B,t/a.md,fail", [false; 4]),
        ] {
            let Score { results, .. } =
                score(&format!("run,scenario,file,outcome\n,,a.md,pass\n{rows}"), &runs).unwrap();
            assert_eq!(results.iter().map(|one| one.outcome == Verdict::Fail).collect::<Vec<_>>(), failing, "{rows}");
        }
    }

    #[test]
    fn a_mistake_has_its_line() {
        let runs = [run("one", &["a A 3", "a B 3", "b B pass"])];
        for (text, line, words) in [
            ("scenario\nA", Some(1), "no column `outcome`"),
            ("outcome\npass", Some(1), "no column `scenario`"),
            ("scenario,outcome", Some(1), "no outcomes"),
            ("scenario,outcome\nA,true", Some(2), "pass or fail"),
            ("scenario,outcome\n,pass", Some(2), "names no scenario"),
            ("scenario,outcome,line\nA,pass,3", Some(2), "a pass fails at no"),
            ("scenario,outcome,line\nA,fail,third", Some(2), "not a line's number"),
            ("scenario,outcome,line\nA,fail,6", Some(2), "lines 3, 4, 5"),
            ("scenario,outcome\nA,fail\nA,pass", Some(3), "line 2 says otherwise"),
            ("scenario,outcome\nB,fail", Some(2), "fits a and b"),
            ("scenario,outcome\nC,fail", None, "such as `A`"),
        ] {
            let error = score(text, &runs).unwrap_err();
            assert!(error.line == line && error.message.contains(words), "{text}: {error:?}");
        }
    }
}
