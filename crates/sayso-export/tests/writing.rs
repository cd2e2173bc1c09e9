//! What steps are written as, on saved pages and without a browser.

use std::collections::BTreeSet;
use std::rc::Rc;

use sayso_core::audit::{Weakness, WeaknessKind};
use sayso_core::driver::{Input, Selection};
use sayso_core::scenario::{Sentence, Span};
use sayso_core::script::{Author, CitedStep, Reading, Script};
use sayso_core::secret::Secret;
use sayso_core::step::{Action, Step, Value, parse};
use sayso_export::{Project, TestFile};
use sayso_oracle::{Memory, Truth, View};
use sayso_runner::{Deed, Footprint, Moment};

const PASSWORD: &str = "acorn-77-oak";

fn input(action: &Action, moment: &Moment) -> Input {
    let oracle = moment.oracle();
    match action {
        Action::Gesture(_, set) => Input::Click(oracle.click_target(set).unwrap().handle),
        Action::Fill { field, value } => {
            let text = if let Value::Text(text) = value { text } else { PASSWORD };
            Input::Write { field: oracle.target(field).unwrap().handle, over: Selection::All, text: Secret::new(text) }
        }
        other => panic!("no input is made up for {other:?}"),
    }
}

/// Exports a scenario with one sentence for each step, on a page that never changes. Each check must hold there.
fn export(page: &str, steps: &[&str]) -> (String, Vec<Weakness>) {
    let path = format!("{}/../sayso-oracle/tests/snapshots/{page}.json", env!("CARGO_MANIFEST_DIR"));
    let view = Rc::new(View::new(serde_json::from_str(&std::fs::read_to_string(path).unwrap()).unwrap(), None));
    let mut moment = Moment { view: Rc::clone(&view), memory: Memory::new(&steps.join("\n")) };
    let (mut readings, mut trail) = (Vec::new(), Vec::new());
    for (line, text) in (1..).zip(steps) {
        let (step, mut deeds) = (parse(text).unwrap(), Vec::new());
        match &step {
            Step::Act(action) => {
                deeds.push(Deed { before: moment.clone(), input: input(action, &moment), is_search: false })
            }
            Step::Expect { check, .. } => assert_eq!(moment.oracle().check(check).truth, Truth::True, "{text}"),
            Step::Let { name, value } => {
                let datum = moment.oracle().value(value).unwrap();
                moment.memory.noted.insert(name.clone(), datum);
            }
            _ => {}
        }
        trail.push(Footprint { place: (readings.len(), 0), moment: moment.clone(), deeds, end: Rc::clone(&view) });
        let sentence = Sentence { text: text.replace("password 1", "[password 1]"), line, ..Sentence::default() };
        let steps = vec![CitedStep { step, words: Span::all_of(text), author: Author::Person }];
        readings.push(Reading { sentence, steps, ..Reading::default() });
    }
    let script = Script { name: page.into(), readings, secrets: vec![Secret::new(PASSWORD)], ..Script::default() };
    let project = Project { start: "/", named: &[], expands: false, user: &str::to_owned };
    let mut file = TestFile::new(format!("../specs/{page}.md"), page.into());
    let findings = file.add(&script, &trail, &script.secrets, &project).to_vec();
    (file.source(), findings)
}

/// The code of some steps on one line, without their titles.
fn code(page: &str, steps: &[&str]) -> String {
    let (source, findings) = export(page, steps);
    assert_eq!(findings, []);
    let lines =
        source.lines().skip_while(|line| !line.starts_with("test(")).filter(|line| !line.contains("test.step("));
    lines.map(str::trim).collect()
}

/// `UPDATE_GOLDEN=1` rewrites the file; read the change before keeping it.
#[track_caller]
fn assert_golden(page: &str, steps: &[&str]) {
    let (source, findings) = export(page, steps);
    assert_eq!(findings, []);
    let path = format!("{}/tests/golden/{page}.txt", env!("CARGO_MANIFEST_DIR"));
    if std::env::var_os("UPDATE_GOLDEN").is_some() {
        std::fs::write(&path, &source).unwrap();
    }
    assert_eq!(source, std::fs::read_to_string(path).unwrap());
}

#[test]
fn rows_are_found_by_their_names_and_cells_by_their_columns() {
    assert_golden(
        "table",
        &[
            r#"expect heading = "Orders""#,
            "let @items = name of each row",
            r#"click button "Delete" in row "Oak bench""#,
            r#"tick checkbox in row where ("Quantity" of it = 1)"#,
            r#"expect "Status" of last row = "Reopened""#,
            r#"expect all rows: "Price" of it > "£5""#,
            r#"expect "Total" of page = sum of "Amount" of each row"#,
            r#"expect name of each row has the same items as @items"#,
            r#"expect some rows: "Quantity" of it = 11"#,
            r#"expect no row "Elm stool""#,
            "expect count of rows = 3 within 9 seconds",
        ],
    );
}

#[test]
fn values_are_found_by_their_labels() {
    assert_golden(
        "pairs",
        &[
            r#"expect "Customer" of page = "Ann Lund""#,
            r#"expect "Issued by" of page = "Bo Berg""#,
            r#"expect "Parcels" of page = 7"#,
            r#"expect "City" of section "Delivery" = "Bergen""#,
            r#"expect "Total" of page = "Subtotal" of page + "Shipping" of page"#,
            r#"expect text "Net 60" is visible or text "Net 30" is visible"#,
            r#"expect not section "Billing" contains "Bergen""#,
            r#"expect text "Shipping" above text "Total" is visible"#,
        ],
    );
}

#[test]
fn fields_are_found_with_or_without_a_label_and_a_password_comes_from_the_environment() {
    assert_golden(
        "form",
        &[
            r#"fill field "Email" with "ida@example.com""#,
            r#"fill field "Your nickname" with password 1"#,
            r#"expect field "Code" = "A-17""#,
            r#"expect checkbox "Remember me" is checked"#,
            r#"expect button "Send" in form "Feedback" is enabled"#,
            r#"expect no button "Send" in form "Register""#,
        ],
    );
}

#[test]
fn the_value_under_test_is_only_ever_the_expected_one() {
    for (page, step, value) in [
        ("table", r#"expect heading = "Orders""#, "Orders"),
        ("table", r#"expect name of last row = "Pine shelf""#, "Pine shelf"),
        ("pairs", r#"expect "Terms" of page = "net 30""#, "net 30"),
        ("pairs", r#"expect "Warehouse" of page = "north""#, "north"),
    ] {
        let code = code(page, &[step]);
        assert_eq!(code.to_lowercase().matches(&value.to_lowercase()).count(), 1, "{code}");
        assert!(code.contains(&format!("toRead(\"{value}\"")), "{code}");
    }
}

#[test]
fn an_absence_needs_a_loaded_page_and_its_scope() {
    let code = code("table", &[r#"expect no button "Edit" in row "Pine shelf""#]);
    let places = ["loaded(page)", "toBeVisible()", "toHaveCount(0)"].map(|part| code.find(part).expect(&code));
    assert!(places.is_sorted(), "{code}");
}

#[test]
fn a_step_with_no_faithful_code_is_a_finding_and_throws() {
    for (step, reason) in [
        ("expect no error", "never sees any `error`"),
        (r#"expect not heading says "Dune was lent""#, "all the ways"),
        (r#"expect button "Delete" outside first row is visible"#, "no locator"),
        (r#"fixture "loan""#, "a fixture"),
        (r#"judge heading: "it is polite""#, "a judge"),
        (&format!("expect no text \"{PASSWORD}\""), "a secret"),
    ] {
        let (source, findings) = export("table", &[r#"expect heading = "Orders""#, step]);
        let [Weakness { kind: WeaknessKind::NotExportable, line: 2, message, .. }] = &findings[..] else {
            panic!("{step}: {findings:?}")
        };
        assert!(message.contains(reason), "{step}: {message}");
        assert!(source.contains("throw new Error(") && !format!("{source}{findings:?}").contains(PASSWORD), "{source}");
    }
}

#[test]
fn a_noted_name_never_hides_one_of_the_code() {
    let code = code("table", &["let @page = heading", "let @sum = heading", "let @item = heading"]);
    assert!(code.contains("let notedPage: string;let notedSum: string;let notedItem: string;"), "{code}");
}

#[test]
fn the_helper_file_has_only_what_the_tests_use() {
    let helper = |step| {
        let used: BTreeSet<String> = sayso_export::used_by(&export("table", &[step]).0).into_iter().collect();
        sayso_export::helper_source(&used)
    };
    let (plain, ordered) =
        (helper(r#"expect heading = "Orders""#), helper(r#"expect "Item" of each row is ascending"#));
    for name in ["toBeInOrder", "export const cell", "function innermost"] {
        assert!(ordered.contains(name) && !plain.contains(name), "{name}");
    }
    assert!(sayso_export::is_generated(&plain) && plain.contains("function toShow"));
}
