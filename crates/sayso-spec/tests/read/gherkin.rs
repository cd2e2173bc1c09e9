//! Gherkin: scopes, outlines, arguments and mistakes.

use sayso_core::scenario::Argument;

use crate::{assert_refused, digest, scenarios};

#[test]
fn backgrounds_and_tags_reach_the_scenarios_in_their_scope() {
    let spec = "@a\nFeature: Shop\n When buying, pay.\nBackground:\n Given a shop\nRule: One\nBackground:\n * a basket\n\
        @b @c # why\nscenario: TC-1 Pay\n The usual way.\n when I pay\n THEN it is paid\n But not twice\n When I go\n And wait\n\
        Rule: Two\nExample:\n Then it is open\nScenario: Later\n";
    let sentences = [
        "# [TC-1] Pay",
        "5 step a shop",
        "8 step a basket",
        "11 context The usual way.",
        "12 step I pay",
        "13 expect it is paid",
        "14 expect not twice",
        "15 step I go",
        "16 step wait",
        "# Shop",
        "5 step a shop",
        "19 expect it is open",
        "# Later",
    ];
    assert_eq!(digest("a.feature", spec), sentences);
    let tags: Vec<String> = scenarios("a.feature", spec).iter().map(|scenario| scenario.tags.join(" ")).collect();
    assert_eq!(tags, ["a b c", "a", "a"]);
}

#[test]
fn an_outline_runs_once_for_each_row() {
    let spec = "Scenario Outline: Buy <n>\n When I buy <n> <what>\n  | <n> | a\\|b |\n Then I read\n  \"\"\"\n  # <what>\n   x\n  \"\"\"\n\
        Examples:\n | n | what |\n | 1 | <n> |\n@slow\nExamples:\n | n | what |\n | 2 | pens |\n";
    let [first, second] = &scenarios("a.feature", spec)[..] else { panic!("expected two scenarios") };
    assert_eq!((first.name.as_str(), first.line, first.sentences[0].text.as_str()), ("Buy <n>", 11, "I buy 1 <n>"));
    assert_eq!(second.example, [("n".into(), "2".into()), ("what".into(), "pens".into())]);
    assert_eq!(second.tags, ["slow"]);
    assert_eq!(second.sentences[0].template.as_deref(), Some("I buy <n> <what>"));
    assert_eq!(second.sentences[0].argument, Some(Argument::Table(vec![vec!["2".into(), "a|b".into()]])));
    assert_eq!(second.sentences[1].argument, Some(Argument::Text("# pens\n x".into())));
}

#[test]
fn a_mistake_is_refused_at_its_line() {
    for (spec, line, cause) in [
        ("Scenario: A\n Gvien a shop\n Then it is open", 2, "did you mean `Given`"),
        ("Scenario: A\n The I see it", 2, "did you mean `Then`"),
        ("Scenario: A\n Given a shop\n it is open", 3, "expected a step"),
        ("Feature: A\nScenaro: B\n When I pay", 2, "did you mean `Scenario`"),
        ("Feature: A\nScenario B\n when I pay\n then it is paid", 4, "no scenario"),
        ("Scenario Outline: A\n When I buy <n>\n", 1, "no rows"),
        ("Scenario: A\n When I go\nExamples:\n | n |\n | 1 | 2 |", 5, "number of cells"),
        ("Scenario: A\n When I go\nExamples:\n | n |\n | 1 |\n Then it is gone", 6, "no scenario"),
        ("Scenario: A\n When I type\n \"\"\"\n Then it is typed", 3, "never closed"),
        ("Scenario: A\n When I go\nBackground:\n Given a shop", 3, "before the first scenario"),
        ("# language: fr\nFonctionnalité: A", 1, "language `fr`"),
        ("Feature: A\n\nScenario: B\n", 3, "no steps"),
    ] {
        assert_refused("a.feature", spec, line, cause);
    }
}

#[test]
fn an_outline_cannot_expand_without_bound() {
    let spec =
        format!("Background:\n* {}\nScenario: A\n* go\nExamples:\n|n|\n{}", "a".repeat(1 << 20), "|1|\n".repeat(99));
    assert_refused("a.feature", spec, 70, "too many steps");
}
