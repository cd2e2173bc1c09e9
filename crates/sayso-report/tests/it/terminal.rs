//! What a run prints: the report for people, and JSON.

use std::cell::RefCell;
use std::io::{self, Write};
use std::rc::Rc;

use sayso_core::outcome::{
    Authority, Cause, Event, Incident, ScenarioOutcome, SentenceOutcome, Status, StepOutcome, Verdict,
};
use sayso_core::run::{About, Run};
use sayso_core::scenario::Span;
use sayso_core::script::Author;
use sayso_report::{BadInput, Json, Reporter, Terminal};
use serde_json::Value;

use crate::samples::{assert_golden, mixed, only};

#[derive(Clone, Default)]
struct Buffer(Rc<RefCell<Vec<u8>>>);

impl Write for Buffer {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.borrow_mut().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

fn print<R: Reporter>(run: &Run, new: impl Fn(Buffer) -> R) -> String {
    let buffer = Buffer::default();
    let mut reporter = new(buffer.clone());
    reporter.event(&Event::RunStarted { scenarios: run.scenarios.len() }).unwrap();
    for outcome in &run.scenarios {
        reporter.event(&Event::ScenarioFinished(Box::new(outcome.clone()))).unwrap();
    }
    reporter.event(&Event::RunFinished(Box::new(run.clone()))).unwrap();
    String::from_utf8(buffer.0.take()).unwrap()
}

fn report<R: Reporter>(outcomes: &[ScenarioOutcome], new: impl Fn(Buffer) -> R) -> String {
    print(&Run::new(About::default(), outcomes.to_vec(), 61_500, None), new)
}

fn plain(out: Buffer) -> Terminal {
    Terminal::new(out, false)
}

fn step(step: &str, words: impl Into<Span>, status: Status) -> StepOutcome {
    StepOutcome {
        step: step.into(),
        words: words.into(),
        author: Author::Grammar,
        status,
        judged: false,
        expected: None,
        observed: None,
        expansion: Vec::new(),
        remarks: Vec::new(),
        ..Default::default()
    }
}

fn sentence(line: u32, text: &str, status: Status, steps: Vec<StepOutcome>) -> SentenceOutcome {
    SentenceOutcome { line, cell: None, text: text.into(), status, steps, ..Default::default() }
}

fn scenario(name: &str, verdict: Verdict, cause: Option<Cause>, sentences: Vec<SentenceOutcome>) -> ScenarioOutcome {
    let (file, name) = ("specs/basket.md".into(), name.into());
    ScenarioOutcome {
        file,
        name,
        id: None,
        line: 1,
        verdict,
        cause,
        sentences,
        duration_ms: 1240,
        ..Default::default()
    }
}

fn cause(message: &str, line: u32, sentence: &str, words: impl Into<Span>) -> Cause {
    Cause {
        cell: None,
        line,
        column: 4,
        message: message.into(),
        sentence: sentence.into(),
        words: words.into(),
        authority: Authority::Spec,
        step: None,
        author: None,
        expected: None,
        observed: None,
        help: None,
        screenshot: None,
        outline: None,
    }
}

fn passed() -> ScenarioOutcome {
    let click = StepOutcome {
        remarks: vec![r#"found "Add" as "Add to basket""#.into()],
        incidents: vec![Incident::Exception { message: "track is not defined".into() }],
        ..step(r#"click button "Add""#, 0..9, Status::Pass)
    };
    let check = StepOutcome { observed: Some("1".into()), ..step("expect count of rows = 1", 0..17, Status::Pass) };
    let sentences = vec![
        sentence(3, "No login is needed.", Status::Note, vec![step("note", 0..19, Status::Note)]),
        sentence(5, "Click Add (see SHOP-7)", Status::Pass, vec![click, step("note", 10..22, Status::Note)]),
        sentence(6, "One row is listed", Status::Pass, vec![check]),
    ];
    ScenarioOutcome { id: Some("TC-4".into()), ..scenario("Add a bench", Verdict::Pass, None, sentences) }
}

fn failed() -> ScenarioOutcome {
    let (text, check) = ("The basket has two rows and the total is £40.00", r#"expect "Total" of page = "£40.00""#);
    let cause = Cause {
        step: Some(check.into()),
        author: Some(Author::Person),
        expected: Some("£40.00".into()),
        observed: Some("£20.00".into()),
        screenshot: Some("shots/basket-12.png".into()),
        ..cause("the total is not £40.00", 12, text, 28..48)
    };
    let sentences = vec![
        sentence(
            12,
            text,
            Status::Fail,
            vec![StepOutcome { author: Author::Person, ..step(check, 28..48, Status::Fail) }],
        ),
        sentence(13, "Reload", Status::NotRun, Vec::new()),
    ];
    ScenarioOutcome { line: 9, ..scenario("Totals add up", Verdict::Fail, Some(cause), sentences) }
}

fn inconclusive() -> ScenarioOutcome {
    let (text, recipe) = ("Search for oak", r#"search for "oak""#);
    let expansion = vec![r#"fill field "Search" with "oak""#.into(), "press Enter".into()];
    let cause = Cause {
        step: Some(recipe.into()),
        author: Some(Author::Grammar),
        help: Some("say which search box is meant".into()),
        outline: Some("header\n  field \"Search\"\nmain\n  field \"Search\"\n".into()),
        ..cause("two fields match", 18, text, 0..14)
    };
    let steps = vec![StepOutcome { expansion, ..step(recipe, 0..14, Status::Inconclusive) }];
    let sentences = vec![sentence(18, text, Status::Inconclusive, steps)];
    ScenarioOutcome { line: 16, ..scenario("Find a bench", Verdict::Inconclusive, Some(cause), sentences) }
}

#[test]
fn the_terminal_shows_notices_and_grounds() {
    assert_golden("run.txt", &report(&[passed(), failed(), inconclusive()], plain));
}

#[test]
fn a_verbose_terminal_shows_every_step() {
    assert_golden("verbose.txt", &report(&[passed(), failed(), inconclusive()], |out| plain(out).verbose(true)));
}

#[test]
fn a_long_run_shows_each_cause_once_and_ends_with_what_needs_doing() {
    let mut run = mixed();
    run.scenarios.iter_mut().filter_map(|one| one.cause.as_mut()).for_each(|cause| cause.screenshot = None);
    assert_golden("mixed.txt", &print(&run, plain));
}

#[test]
fn a_gate_that_differs_from_the_verdict_is_explained() {
    let waived = print(&only(&["plain", "known", "manual"]), plain);
    assert!(
        waived.ends_with("gate: pass (not counting 2 scenarios that the baseline excuses)\n")
            && waived.contains("verdict: fail")
    );
    let Run { about, scenarios, .. } = only(&["flaky"]);
    let strict = print(&Run::new(About { fail_on_flaky: true, ..about }, scenarios, 0, None), plain);
    assert!(strict.starts_with("FLAKY ") && strict.ends_with("gate: fail (a flaky scenario counts as a failure)\n"));
}

#[test]
fn a_cause_may_lie_outside_the_spec() {
    let silent = Cause { column: 0, ..cause("the app does not answer", 0, "", 0..0) };
    let broken = Cause { authority: Authority::Implicit, ..cause("HTTP 500 from POST /pay", 4, "Click Pay", 0..9) };
    let outcomes = [
        scenario("Open", Verdict::Inconclusive, Some(silent), Vec::new()),
        scenario("Pay", Verdict::Fail, Some(broken), Vec::new()),
    ];
    assert_golden("outside.txt", &report(&outcomes, plain));
}

#[test]
fn json_holds_the_whole_run() {
    assert_golden("run.json", &report(&[passed(), failed(), inconclusive()], Json::new));
}

#[test]
fn bad_input_names_its_place() {
    let missing = BadInput { file: "a.md".into(), message: "no such file or folder".into(), ..BadInput::default() };
    let empty = BadInput { line: Some(1), message: "the file is empty".into(), ..missing.clone() };
    let typo = BadInput {
        cell: None,
        file: "a.md.plan".into(),
        line: Some(7),
        message: "unknown kind `buton`\ndid you mean `button`?".into(),
        source: Some((r#"  click buton "Pay""#.into(), (8..13).into())),
    };
    let shown = [missing, empty, typo].map(|input| format!("{}\n{}\n", input.render(false), input.to_json()));
    assert_golden("bad-input.txt", &shown.join("\n"));
}

#[test]
fn a_run_that_is_cut_short_does_not_pass() {
    assert!(report(&[passed()], plain).contains("\n\nverdict: pass ("));
    let left = || ScenarioOutcome { not_run: true, ..ScenarioOutcome::default() };
    let cut_short = [passed(), left(), left()];
    assert!(report(&cut_short, plain).contains("inconclusive (1 passed, 0 failed, 0 inconclusive, 2 not run)"));
    let document: Value = serde_json::from_str(&report(&cut_short, Json::new)).unwrap();
    assert_eq!(document["verdict"], "inconclusive");
}

#[test]
fn colour_is_used_only_on_request() {
    assert!(report(&[failed()], |out| Terminal::new(out, true)).contains("\u{1b}[31mFAIL"));
    assert!(!report(&[failed()], plain).contains('\u{1b}'));
}

#[test]
fn page_text_cannot_steer_the_terminal_or_forge_a_line() {
    let text = "::a\u{1b}[2J\u{9b}\u{7f}\r\u{202e}\nPASS b ##[error]\n::error::c";
    let some = || Some(text.to_owned());
    let step = StepOutcome {
        expected: some(),
        observed: some(),
        expansion: vec![text.into()],
        remarks: vec![text.into()],
        incidents: vec![Incident::Exception { message: text.into() }],
        ..step(text, 0..text.len(), Status::Note)
    };
    let cause = Cause {
        step: some(),
        expected: some(),
        observed: some(),
        help: some(),
        outline: some(),
        screenshot: Some(text.into()),
        ..cause(text, 2, text, 1..5)
    };
    let outcome = scenario(text, Verdict::Fail, Some(cause), vec![sentence(2, text, Status::Fail, vec![step])]);
    let outcomes = [ScenarioOutcome { file: text.into(), id: some(), ..outcome }];
    let input = BadInput {
        file: text.into(),
        line: Some(1),
        cell: some(),
        message: text.into(),
        source: Some((text.into(), (0..1).into())),
    };
    let json = report(&outcomes, Json::new);
    let verbose = report(&outcomes, |out| plain(out).verbose(true));
    for output in [&report(&outcomes, plain), &verbose, &json, &input.render(false), &input.to_json()] {
        assert!(!output.contains(['\u{1b}', '\u{9b}', '\u{7f}', '\r', '\u{202e}']), "{output:?}");
        assert!(!output.contains("\nPASS") && !output.contains("##["), "{output:?}");
        assert!(!output.lines().any(|line| line.trim_start().starts_with("::")), "{output:?}");
    }
    assert_eq!(serde_json::from_str::<Value>(&json).unwrap()["scenarios"][0]["name"], text);
}

#[test]
fn a_place_in_a_workbook_is_a_sheet_and_a_cell() {
    let cell = || Some("Cases!C4".to_owned());
    let note = SentenceOutcome { cell: cell(), ..sentence(4, "Pay", Status::Note, Vec::new()) };
    let cause = Cause { cell: cell(), ..cause("odd", 4, "Pay", 0..3) };
    let outcomes = [ScenarioOutcome { file: "a.xlsx".into(), ..scenario("A", Verdict::Fail, Some(cause), vec![note]) }];
    let text = report(&outcomes, plain);
    for place in ["(a.xlsx:Cases!A1, ", "note, Cases!C4: Pay", "--> a.xlsx:Cases!C4\n"] {
        assert!(text.contains(place), "{text}");
    }
    let json: Value = serde_json::from_str(&report(&outcomes, Json::new)).unwrap();
    assert_eq!(json["scenarios"][0]["cause"]["cell"], "Cases!C4");
    assert_eq!(json["scenarios"][0]["sentences"][0]["cell"], "Cases!C4");
    let input = BadInput { file: "a.xlsx".into(), line: Some(4), cell: cell(), ..BadInput::default() };
    assert!(input.render(false).contains("a.xlsx:Cases!C4"));
    assert_eq!(serde_json::from_str::<Value>(&input.to_json()).unwrap()["error"]["cell"], "Cases!C4");
}

#[test]
fn every_span_renders() {
    for text in ["£5 合計 e\u{301}", "          x", "\u{7}", &"long words ".repeat(600)] {
        for (start, end) in
            (0..16).chain([text.len()]).flat_map(|start| [0, 1, 5, 9, text.len(), 9999].map(|end| (start, end)))
        {
            let source = Some((text.to_owned(), Span { start, end }));
            let input = BadInput { file: "a.md".into(), line: Some(3), cell: None, message: "odd".into(), source };
            assert!(input.render(false).contains("a.md:3"), "{start}..{end}");
        }
    }
}
