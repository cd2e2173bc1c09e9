//! What reports put before a sentence, and the name of a feature.

use crate::scenarios;

fn leads(file: &str, content: &str) -> Vec<String> {
    scenarios(file, content)[0].sentences.iter().map(|sentence| sentence.lead()).collect()
}

#[test]
fn a_keyword_is_kept_as_it_is_written() {
    let feature = "Feature: Shop\nBackground:\n  Given a shop\nScenario: Pay\n  when  I pay\n  * I wait\n  But no\n";
    assert_eq!(leads("a.feature", feature), ["Given", "when", "*", "But"]);
    let german = "# language: de\nFunktionalität: Laden\nSzenario: Zahlen\n  Gegeben sei ein Laden\n  Dann gut\n";
    assert_eq!(leads("a.feature", german), ["Gegeben sei", "Dann"]);
}

#[test]
fn steps_have_their_numbers_and_results_a_label() {
    let case = "# Pay\n\nA description.\n\n1. Open it\n2) Click Pay. Expected: it is paid\n- Reload\n";
    assert_eq!(leads("a.md", case), ["", "1.", "2.", "Expected:", ""]);
}

#[test]
fn every_row_of_an_outline_knows_its_feature() {
    let outline = "Feature: Shop\nScenario Outline: Pay\n  When I pay <n>\nExamples:\n  | n |\n  | 1 |\n";
    let row = &scenarios("a.feature", outline)[0];
    assert_eq!((row.feature.as_str(), row.sentences[0].lead().as_str()), ("Shop", "When"));
}
