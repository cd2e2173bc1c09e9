//! Whatever the order of the words that the grammar knows, it does not panic, and its steps can be written to a plan.

mod common;

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;
use sayso_compile::{Glossary, compile, weaknesses};
use sayso_core::step::parse;
use sayso_core::words::data_lines;

const LISTS: [&str; 3] =
    [include_str!("../data/verbs.txt"), include_str!("../data/nouns.txt"), include_str!("../data/predicates.txt")];
const GLUE: &str =
    "the a it that is are not and or of in to with than as if , : . ( ) > - \" 's Dune \"Emma\" \"\" 0 3 2nd £1.20 5%";

/// Checks that validation admits for any sentence, so that the rules for weak plans see them beside any words.
const STEPS: &[&str] = &[
    "note\nexpect count of rows >= 1",
    "note\nexpect page contains \"1\"\nexpect no dialog",
    "note\nreload\nexpect \"Title\" of page contains name of first row",
    "note\nexpect link \"Dune\" is visible or row like \"Emma\" is visible",
];

/// A few phrases from the word lists, alone or spliced into a sentence that reads, which takes them deeper into the rules.
fn soup() -> impl Strategy<Value = Vec<String>> {
    let lists = LISTS.into_iter().flat_map(data_lines).filter_map(|line| line.split_once(':'));
    let phrases: Vec<_> = lists.flat_map(|(_, list)| list.split(',').map(str::trim)).collect();
    let phrase = prop_oneof![select(phrases), select(GLUE.split(' ').collect::<Vec<_>>())];
    let known = common::cases(include_str!("cases/readings.txt")).filter_map(|line| line.split(" => ").next());
    let known = select(known.collect::<Vec<_>>());
    let spliced = (known, 0..24usize, 0..3usize, prop::collection::vec(phrase.clone(), 0..3)).prop_map(
        |(known, at, cut, new)| {
            let mut words: Vec<_> = known.split(' ').collect();
            let at = at % (words.len() + 1);
            words.splice(at..(at + cut).min(words.len()), new);
            words.join(" ")
        },
    );
    let loose = prop::collection::vec(phrase, 1..8).prop_map(|phrases| phrases.join(" "));
    prop::collection::vec(prop_oneof![loose, spliced], 1..3)
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 1500, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn every_step_prints_and_parses_back(soup in soup()) {
        let sentences: Vec<_> = soup.iter().flat_map(|text| text.split(" | ")).collect();
        for cited in common::unplanned(&sentences).readings.iter().flat_map(|reading| &reading.steps) {
            let printed = cited.step.to_string();
            let parsed = parse(&printed).ok();
            prop_assert_eq!(parsed.as_ref(), Some(&cited.step), "{}", printed);
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 300, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_weakness_cites_words_of_its_sentence(soup in soup(), steps in select(STEPS)) {
        let sentences: Vec<_> = soup.iter().flat_map(|text| text.split(" | ")).collect();
        let scenario = common::scenario(&sentences);
        let plan = common::plan(&format!("> {}\n{steps}", scenario.sentences[0].text));
        let script = compile("", &scenario, &plan, &Glossary::default());
        for weakness in weaknesses(&scenario, &plan, &Glossary::default()) {
            let text = &script.readings[weakness.sentence].sentence.text;
            prop_assert!(text.get(weakness.words.start..weakness.words.end).is_some(), "{:?}", weakness);
        }
    }
}
