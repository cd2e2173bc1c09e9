//! The reports for other tools. `bench/schemas.mjs` checks their golden files against the published schemas.

use std::fs;

use quick_xml::events::Event;
use sayso_core::outcome::{ScenarioOutcome, Standing, Verdict};
use sayso_core::run::{About, Run};
use sayso_report::Format::{self, Ctrf, Cucumber, Github, Junit, JunitProperties};
use serde_json::Value;

use crate::samples::{assert_golden, mixed, only, run_of, scenario};

const FORMATS: [Format; 5] = [Junit, JunitProperties, Ctrf, Cucumber, Github];

/// For GitHub these are the annotations, which saving would print and add to the summary of the job that runs this test.
fn export(run: &Run, format: Format) -> String {
    let folder = tempfile::tempdir().unwrap();
    let saved =
        sayso_report::save(run, &[format].into_iter().filter(|one| *one != Github).collect::<Vec<_>>(), folder.path());
    let text = fs::read_to_string(saved.unwrap().last().unwrap()).unwrap();
    match format {
        Github => sayso_report::annotations(&serde_json::from_str(&text).unwrap(), &|file| Some(file.into())),
        _ => text.replace(folder.path().to_str().unwrap(), "report"),
    }
}

/// Whether a tool that reads the format would see anything wrong.
fn is_red(run: &Run, format: Format) -> bool {
    let text = export(run, format);
    let json = || serde_json::from_str::<Value>(&text).unwrap();
    let items = |list: &Value| list.as_array().unwrap().clone();
    match format {
        Ctrf => {
            let failed = items(&json()["results"]["tests"]).iter().filter(|test| test["status"] == "failed").count();
            assert_eq!(json()["results"]["summary"]["failed"], failed);
            failed > 0
        }
        Cucumber => {
            let scenarios = items(&json()).into_iter().flat_map(|feature| items(&feature["elements"]));
            let mut steps = scenarios.flat_map(|scenario| items(&scenario["steps"]));
            steps.any(|step| !matches!(step["result"]["status"].as_str().unwrap(), "passed" | "skipped"))
        }
        Github => text.lines().any(|line| line.starts_with("::error ")),
        _ => {
            let is_red = text.contains("<failure ") || text.contains("<error ");
            assert_eq!(is_red, !text.lines().nth(1).unwrap().contains(r#"failures="0" errors="0""#), "{text}");
            is_red
        }
    }
}

#[test]
fn each_format_holds_every_kind_of_result() {
    for format in FORMATS {
        assert_golden(if format == Github { "annotations.txt" } else { format.file_name() }, &export(&mixed(), format));
    }
    let mut run = mixed();
    run.scenarios.iter_mut().filter_map(|one| one.cause.as_mut()).for_each(|cause| cause.screenshot = None);
    assert_golden("summary.md", &sayso_report::job_summary(&run, usize::MAX));
}

#[test]
fn a_format_is_red_exactly_when_the_gate_is_shut() {
    let with = |about, key| Run::new(about, vec![scenario(key)], 0, None);
    let mut differs = scenario("known");
    differs.waiver.as_mut().unwrap().standing = Standing::Differs;
    let mut runs: Vec<Run> = mixed().scenarios.into_iter().map(|one| run_of(vec![one])).collect();
    runs.extend([
        run_of(Vec::new()),
        run_of(vec![differs]),
        run_of(vec![ScenarioOutcome::default()]),
        run_of(vec![ScenarioOutcome { verdict: Verdict::Inconclusive, ..scenario("plain") }]),
        with(About { fail_on_flaky: true, ..About::default() }, "flaky"),
        with(About { problems: vec!["a shard is missing".into()], ..About::default() }, "plain"),
    ]);
    for (run, format) in runs.iter().flat_map(|run| FORMATS.map(|format| (run, format))) {
        // A test manager is told the verdict, whatever the baseline says.
        let is_shut = run.gate != Verdict::Pass || (format == Cucumber && run.summary.waived > 0);
        assert_eq!(is_red(run, format), is_shut, "{}", export(run, format));
    }
}

#[test]
fn a_case_id_is_kept_in_every_format() {
    let run = only(&["fail"]);
    let marks = [
        (Junit, r#"<testcase name="SHOP-12 Paying by card""#),
        (JunitProperties, r#"<property name="test_key" value="SHOP-12"/>"#),
        (Ctrf, r#""id": "SHOP-12""#),
        (Cucumber, r#""name": "@SHOP-12""#),
        (Github, "title=fail%3A SHOP-12 Paying by card::"),
    ];
    for (format, mark) in marks {
        assert!(export(&run, format).contains(mark), "{}", export(&run, format));
    }
}

#[test]
fn scenarios_of_one_name_are_told_apart() {
    let twin = ScenarioOutcome { key: "twin".into(), ..scenario("judged") };
    let xml = export(&run_of(vec![scenario("judged"), twin]), Junit);
    assert!(xml.contains(r#"name="A friendly greeting""#) && xml.contains(r#"name="A friendly greeting #2""#), "{xml}");
}

#[test]
fn text_stays_text() {
    let run = only(&["markup"]);
    for format in FORMATS {
        let text = export(&run, format);
        assert!(!text.contains(['\0', '\u{b}', '\r', '\u{1b}', '\u{9b}', '\u{202e}']), "{text:?}");
    }
    assert_eq!(export(&run, Github).lines().count(), 2);
    let xml = export(&run, Junit);
    assert!(!xml.contains("[[ATTACHMENT") && !xml.contains('\u{ffff}'), "{xml}");
    let mut reader = quick_xml::Reader::from_str(&xml);
    let events = std::iter::from_fn(|| Some(reader.read_event().unwrap()).filter(|event| *event != Event::Eof));
    // The run, the suite, its properties, the case, its failure and its output.
    assert_eq!(events.filter(|event| matches!(event, Event::Start(_))).count(), 6);
}

#[test]
fn a_report_that_cannot_be_written_does_not_cost_the_others() {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("junit.xml")).unwrap();
    let error = sayso_report::save(&mixed(), &[Junit, Ctrf], folder.path()).unwrap_err();
    assert!(error.to_string().contains("junit.xml"), "{error}");
    assert!(folder.path().join("ctrf.json").is_file() && folder.path().join("run.json").is_file());
}
