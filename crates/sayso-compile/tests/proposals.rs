//! The rules for what models and agents propose, beyond those for every author.

mod common;

use std::sync::Arc;

use common::{all_shown, plan, row, scenario};
use sayso_compile::proposal::Draft;
use sayso_compile::{Decision, Glossary, Plan, compile, skeleton};
use sayso_core::scenario::{Scenario, Span};
use sayso_core::script::Ruling;
use sayso_core::step::parse;

fn draft(scenarios: &[Scenario], plan: Plan) -> Draft {
    Draft::new("spec.md", scenarios, 0, plan, Arc::default())
}

/// Proposes steps, each perhaps with ` -- words`, for a sentence and finishes it.
fn fill(draft: &mut Draft, at: usize, lines: &[&str]) -> Result<(), String> {
    assert!(draft.reopen(at));
    for line in lines {
        let whole = Span::all_of(&draft.scenario().sentences[at].text);
        let (step, words) =
            line.split_once(" -- ").map_or((*line, whole), |(step, words)| (step, draft.locate(at, words).unwrap()));
        draft.add(at, &[parse(step).unwrap()], words).map_err(|open| open.reason)?;
    }
    draft.finish(at).map_err(|open| open.reason)
}

/// A sentence, steps that are refused, words of the reason, and steps that are accepted.
const CASES: &[(&str, &[&str], &str, &[&str])] = &[
    ("= all good", &["note -- all", "note -- good"], "only a person", &[r#"expect message says "all good""#]),
    (
        "Flumph, then log out",
        &["submit -- Flumph", "note -- then log out"],
        "do something",
        &["submit -- Flumph", "sign out -- log out"],
    ),
    ("The fee must be £4.50", &["note"], "states something", &[r#"expect "Fee" of page = "£4.50""#]),
    ("The shelf is tidy", &["reload"], "states something", &[r#"expect "Shelf" of page = "tidy""#]),
    ("= all good", &["note"], "only a person", &[r#"expect message says "all good""#]),
    (
        "Renew it (it is due)",
        &["note -- (it is due)"],
        "no step cites",
        &["do \"renew\" -- Renew it", "note -- (it is due)"],
    ),
    (
        "Dune and Acorn are listed for Ida Moss",
        &[r#"expect row "Dune" is visible"#],
        "`Acorn`",
        &[r#"expect name of each row in section "Ida Moss" = ["Dune", "Acorn"]"#],
    ),
    ("It finds five books", &["expect count of rows > 0"], "`five`", &["expect count of rows = 5"]),
    ("It finds five books", &["expect count of rows >= 5"], "other numbers", &["expect count of rows = 5"]),
    ("It finds at least five books", &["expect count of rows >= 1"], "`five`", &["expect count of rows >= 5"]),
    (
        "The total is the sum of the two fees",
        &[r#"expect text "total" is visible"#],
        "`sum`",
        &[r#"expect "Total" of page = sum of "Fee" of each row"#],
    ),
    (
        "The books are sorted by year",
        &[r#"expect text "year" is visible"#],
        "`sorted`",
        &[r#"expect "Year" of each row is ascending"#],
    ),
    ("The book Dune is gone", &[r#"expect row "Dune" is visible"#], "denies", &[r#"expect no row "Dune""#]),
    (
        "The receipt shows the fine",
        &["expect no error"],
        "what is there",
        &[r#"expect section "Receipt" contains "fine""#],
    ),
    ("The header shows Ida", &[r#"expect page contains "Ida""#], "anywhere", &[r#"expect header contains "Ida""#]),
    ("It finds at least one", &["expect heading is visible"], "nothing that the words", &["expect count of rows >= 1"]),
    (
        "It is gone",
        &[r#"expect no row containing unique "name""#],
        "no action has entered",
        &["expect count of rows = 0"],
    ),
    ("It has no more than 3 rows", &["expect third row is visible"], "denies", &["expect count of rows <= 3"]),
    (
        "Take 2 tickets",
        &[r#"click button icon "plus""#],
        "`2`",
        &[r#"click button icon "plus""#, r#"click button icon "plus""#],
    ),
    ("Books are listed", &["expect heading is visible"], "nothing that the words", &["expect count of rows > 0"]),
    (
        "It is due yesterday",
        &[r#"expect date in main = (today - "1 week")"#],
        "`week`",
        &[r#"expect date in text "due" = (today - "1 day")"#],
    ),
    ("Ida is told why", &["expect heading is visible"], "nothing that the words", &["expect error is visible"]),
    (
        "The book is overdue",
        &[r#"expect row "Acorn" is visible"#],
        "never says `acorn`",
        &[r#"expect first row contains "overdue""#],
    ),
    (
        "It says saved",
        &[r#"expect message says "saved" or no error"#],
        "alternatives",
        &[r#"expect message says "saved""#],
    ),
    (
        "It says saved",
        &[r#"expect message says "saved" within 5 minutes"#],
        "allows time",
        &[r#"expect message says "saved""#],
    ),
    (
        "The photo shows a red mug",
        &[r#"judge image: "a mug""#],
        "all the words",
        &[r#"judge image: "The photo shows a red mug""#],
    ),
    (
        "The list shows 3 mugs",
        &[r#"judge main: "The list shows 3 mugs""#],
        "not for a judge",
        &["expect count of rows = 3"],
    ),
    ("Visit /loans", &[r#"go to "/loans/overdue""#], "address", &[r#"go to "/loans""#]),
    ("Attach a.png", &[r#"upload "b.png" to field"#], "file", &[r#"upload "a.png" to field"#]),
    ("Shut the banner", &[r#"if dialog is visible then do "close""#], "conditional", &[r#"do "close""#]),
    (
        "Dune survives a reload",
        &[r#"expect row "Dune" is visible"#],
        "no step reloads",
        &["reload -- a reload", r#"expect row "Dune" is visible -- Dune survives"#],
    ),
    ("Order 12 mugs", &[r#"do "order""#], "`12`", &[r#"fill field "Mugs" with "12""#]),
];

#[test]
fn steps_that_do_less_than_their_words_are_refused() {
    for (sentence, refused, reason, accepted) in CASES {
        let attempt = |lines| fill(&mut draft(&[scenario(&[sentence])], Plan::default()), 0, lines);
        let refusal = attempt(refused).expect_err(sentence);
        assert!(refusal.contains(reason), "{sentence}: {refusal}");
        assert_eq!(attempt(accepted), Ok(()), "{sentence}");
    }
}

#[test]
fn a_value_that_is_set_aside_must_be_used_by_the_end() {
    let scenarios = [scenario(&[r#"~ Take the title "Dune""#, "Flumph it"])];
    for (step, is_accepted) in [(r#"search for "Dune""#, true), ("submit", false)] {
        let mut draft = draft(&scenarios, Plan::default());
        fill(&mut draft, 0, &["note"]).unwrap();
        assert_eq!(fill(&mut draft, 1, &[step]).is_ok(), is_accepted, "{step}");
    }
}

#[test]
fn what_a_person_wrote_and_a_models_checks_are_not_reopened() {
    let entries = "> One\n expect count of rows = 7\n> Two\n by model, unreviewed\n reload\n> Three\n by model\n expect count of rows = @gone\n> Four\n by grammar\n reload";
    let mut draft = draft(&[scenario(&["One", "Two", "Three", "Four"])], plan(entries));
    assert_eq!([0, 1, 2, 3].map(|at| draft.reopen(at)), [false, false, true, true]);
    assert!(draft.changed_plan().is_none());
}

#[test]
fn an_outline_is_written_with_its_placeholders() {
    let rows = ["3", "14"].map(|days| row(&["Flumph Dune for <days> days"], &[("days", days)]));
    assert!(fill(&mut draft(&rows, Plan::default()), 0, &[r#"fill field "Dune" with 3"#]).unwrap_err().contains("`3`"));
    let mut draft = draft(&rows, Plan::default());
    fill(&mut draft, 0, &[r#"click row "Dune" -- Flumph Dune"#, r#"fill field "Days" with "3" -- for 3 days"#])
        .unwrap();
    let script = compile("spec.md", &rows[1], &draft.changed_plan().unwrap(), &Glossary::default());
    assert_eq!(all_shown(&script), [r#"click row "Dune"; fill field "Days" with "14""#]);
}

#[test]
fn namesakes_keep_their_own_entries() {
    let scenarios = [scenario(&["Flumph", "Blorp"]), scenario(&["Flumph", "Zing"])];
    let mut draft = draft(&scenarios, plan("> Flumph\n go back\n> Zing"));
    fill(&mut draft, 0, &["reload"]).unwrap();
    let plan = draft.changed_plan().unwrap();
    let first = |scenario| all_shown(&compile("spec.md", scenario, &plan, &Glossary::default())).swap_remove(0);
    assert_eq!(scenarios.each_ref().map(first), ["reload", "go back"]);
}

#[test]
fn repairs_rulings_and_unfinished_entries_are_written_as_they_are_read() {
    let scenarios = [scenario(&["Flumph"])];
    let mut draft = draft(&scenarios, plan("> Flumph\n by model, unreviewed\n click link \"Old\"\n unfinished"));
    draft.offer_repair(0, 0, Some(&parse(r#"click link "New""#).unwrap())).unwrap();
    let ruling = Ruling { holds: false, evidence: "0a1b".into(), quotation: "a \"b\" -- c\nd".into() };
    draft.rule(0, ruling.clone());
    let write = |plan: &Plan| skeleton(&scenarios, plan, &Glossary::default()).text;
    let text = write(&draft.changed_plan().unwrap());
    let mut plan = Plan::parse(&text).unwrap();
    assert_eq!(write(&plan), text);
    let read = |plan: &Plan| compile("spec.md", &scenarios[0], plan, &Glossary::default()).readings.swap_remove(0);
    assert_eq!(
        (read(&plan).rulings, read(&plan).steps[0].step.to_string()),
        (vec![ruling], r#"click link "Old""#.into())
    );
    plan.decide(5, Decision::Approve);
    let reading = read(&plan);
    assert!(reading.open.is_some() && !reading.is_unreviewed && reading.steps[0].step.to_string().contains("New"));
}

#[test]
fn a_check_cannot_be_repaired() {
    for lines in ["expect no error\n repair reload", "reload\n repair expect no error", "judged maybe 0a \"x\""] {
        assert!(Plan::parse(&format!("sayso plan 1\nscenario: A\n> B\n {lines}")).is_err(), "{lines}");
    }
}

#[test]
fn only_a_lead_in_may_state_a_general_rule_that_it_does_not_check() {
    let cases: [(&[&str], bool); 5] = [
        (&["Late returns should still count", "Flumph"], true),
        (&["~ The member is Ida Moss", "Flumph"], true),
        (&["Late returns should still count"], false),
        (&["Late returns should show Overdue", "Flumph"], false),
        (&["= Late returns should still count", "Flumph"], false),
    ];
    for (lines, is_accepted) in cases {
        assert_eq!(
            fill(&mut draft(&[scenario(lines)], Plan::default()), 0, &["note"]).is_ok(),
            is_accepted,
            "{lines:?}"
        );
    }
}
