//! What makes a valid plan weak, and the record that an approval leaves.

mod common;

use common::{cases, plan, scenario};
use sayso_compile::{Decision, Glossary, Plan, skeleton, weaknesses};
use sayso_core::audit::{Weakness, WeaknessKind};

fn found(lines: &[&str], plan: &Plan) -> Vec<Weakness> {
    weaknesses(&scenario(lines), plan, &Glossary::default())
}

#[test]
fn a_weakened_reading_is_flagged_at_its_words_and_a_sound_one_is_not() {
    let (mut lines, mut problems) = (Vec::new(), Vec::new());
    for line in cases(include_str!("cases/weak.txt")) {
        let Some((expected, steps)) = line.strip_prefix("  ").and_then(|reading| reading.split_once(": ")) else {
            lines = line.split(" | ").collect();
            continue;
        };
        let text = scenario(&lines).sentences.pop().unwrap().text;
        let shown = |weakness: &Weakness| {
            let kind = match weakness.kind {
                WeaknessKind::UncoveredWords => "uncovered",
                WeaknessKind::LooseCheck => "loose",
                WeaknessKind::UncheckedAction => "unchecked",
                WeaknessKind::Weakened | WeaknessKind::NotExportable => "other",
            };
            format!("{kind} [{}]", weakness.words.slice(&text))
        };
        let all = found(&lines, &plan(&format!("> {text}\n{}", steps.replace("; ", "\n"))));
        let actual =
            if all.is_empty() { "sound".to_owned() } else { all.iter().map(shown).collect::<Vec<_>>().join(", ") };
        if actual != expected {
            problems.push(format!(
                "{text}\n{line}\n  is {actual}: {:?}",
                all.iter().map(|one| &one.message).collect::<Vec<_>>()
            ));
        }
    }
    assert!(problems.is_empty(), "{}", problems.join("\n"));
}

/// It gives the rules for words nothing to hold on to.
const SENTENCE: &str = "= All is well for Dune, Open 3";

fn written(plan: &Plan) -> String {
    skeleton(&[scenario(&[SENTENCE])], plan, &Glossary::default()).text
}

/// The text of a plan with these checks, once they are approved.
fn approved(checks: &str) -> String {
    let mut plan = plan(&format!("> {}\nby model, unreviewed\nnote\n{checks}", &SENTENCE[2..]));
    plan.decide(3, Decision::Approve);
    written(&plan)
}

fn weakened(text: &str) -> Vec<String> {
    let all = found(&[SENTENCE], &Plan::parse(text).unwrap()).into_iter();
    all.filter(|weakness| weakness.kind == WeaknessKind::Weakened).map(|weakness| weakness.message).collect()
}

#[test]
fn an_approved_check_may_be_aimed_again_or_tightened_but_not_weakened() {
    let cases = [
        (r#""Status" of row "Dune" = "Open""#, r#""State" of row "Dune" = "Open""#, false),
        (r#""Status" of row "Dune" = "Open""#, r#""Status" of row "Dune" contains "Open""#, true),
        (r#""Status" of row "Dune" = "Open""#, r#""Status" of page = "Open""#, true),
        (r#""Status" of row "Dune" = "Open""#, r#""Status" of row like "Dune" = "Open""#, true),
        (r#"heading contains "Dune""#, r#"heading = "Dune""#, false),
        (r#"heading contains "Dune""#, r#"page contains "Dune""#, true),
        ("count of rows = 3", "count of rows >= 3", true),
        ("count of rows >= 3", "count of rows <= 3", true),
        ("count of rows = 3", "count of rows = 3 or no list", true),
        ("count of rows = 3 and no error", "count of rows = 3", true),
        ("count of rows = 3", "no error and count of rows = 3", false),
        (r#"all rows: it shows "Open""#, r#"some row: it shows "Open""#, true),
        (r#"no link "Dune" in header"#, r#"no link "Dune""#, false),
        (r#"no link "Dune""#, r#"no link "Dune" in header"#, true),
        ("no error", r#"no error "Dune""#, true),
        ("name of each row is strictly ascending", "name of each row is ascending", true),
    ];
    for (old, new, is_weaker) in cases {
        let text = approved(&format!("expect {old}"));
        assert_eq!(weakened(&text), [""; 0], "{old}");
        let messages = weakened(&text.replacen(old, new, 1));
        assert_eq!(messages.iter().any(|message| message.contains(old)), is_weaker, "{old} => {new}: {messages:?}");
    }
}

#[test]
fn a_record_that_was_edited_with_its_check_does_not_vouch_for_it() {
    let text = approved("expect count of rows = 3\nexpect no error");
    let without = |words| text.lines().filter(|line| !line.contains(words)).collect::<Vec<_>>().join("\n");
    for edited in [text.replace("= 3", ">= 3"), without("no error")] {
        assert_eq!(weakened(&edited), ["a check has changed since it was approved, and so has its record"]);
    }
    assert_eq!(weakened(&without("# approved").replace("= 3", ">= 3")), [""; 0]);
}

#[test]
fn an_edit_waits_for_review_and_only_an_approval_settles_it() {
    let text = approved("expect count of rows = 3").replacen("= 3", ">= 3", 1);
    let mut plan = Plan::parse(&text).unwrap();
    let [difference] = &plan.differences()[..] else { panic!("one entry waits") };
    let changes = [('+', "expect count of rows >= 3".to_owned()), ('-', "expect count of rows = 3".to_owned())];
    assert_eq!(difference.lines[1..], changes);
    plan.decide(difference.line, Decision::Reject);
    assert_eq!((plan.record_checks(), written(&plan)), (0, text));
    plan.decide(difference.line, Decision::Approve);
    assert_eq!((plan.differences(), weakened(&written(&plan))), (vec![], vec![]));
}

#[test]
fn a_persons_checks_are_recorded_and_a_comment_that_resembles_a_record_is_kept() {
    let mut plan = plan(&format!("> {}\n  # approved: by Ida\n  note\n  expect count of rows = 3", &SENTENCE[2..]));
    assert_eq!((plan.record_checks(), plan.record_checks()), (1, 0));
    let text = written(&plan);
    assert!(text.contains("  # approved: by Ida\n"), "{text}");
    assert_eq!(written(&Plan::parse(&text).unwrap()), text);
    assert_eq!(weakened(&text.replacen("= 3", ">= 3", 1)).len(), 1);
}

#[test]
fn an_entry_by_the_grammar_is_held_to_what_the_grammar_reads() {
    let with = |author: &str| {
        found(
            &["= A success message is shown"],
            &plan(&format!("> A success message is shown\nby {author}\nexpect message is visible")),
        )
    };
    assert_eq!(
        with("grammar")[0].message,
        "the entry demands less than `expect no error`, which the grammar reads here"
    );
    assert_eq!(with("person"), []);
}

#[test]
fn a_weakness_holds_no_password() {
    let sentence = "Sign in as ida with password Tall-Pine-9";
    let all = found(&[sentence], &plan(&format!("> {sentence}\nsign in as \"ida\" with \"Tall-Pine-9\"")));
    assert_eq!(all[0].step.as_deref(), Some("sign in as \"ida\" with password 1"));
    assert!(!format!("{all:?}").contains("Tall-Pine-9"));
}
