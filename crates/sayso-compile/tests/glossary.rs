//! Reading glossaries, matching their phrases, and applying approved wordings.

mod common;
mod setup;

use common::{all_shown, plan, row, scenario};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;
use sayso_compile::{Glossary, Plan, compile, skeleton};
use sayso_core::script::{Author, Script};

fn glossary(entries: &str) -> Glossary {
    Glossary::parse(&format!("sayso glossary 1\n{entries}")).unwrap()
}

fn script(entries: &str, sentences: &[&str]) -> Script {
    compile("", &scenario(sentences), &Plan::default(), &glossary(entries))
}

fn read(entries: &str, sentence: &str) -> String {
    all_shown(&script(entries, &[sentence])).remove(0)
}

fn matches(entries: &str, sentence: &str) -> bool {
    script(entries, &[sentence]).readings[0].steps.iter().any(|cited| cited.author == Author::Glossary)
}

const STOW: &str = "phrase: I have stowed {count} of {product} in my locker\nor: stash {count} {product}
    fill field in row \"{product}\" with \"{count}\"\n";

#[test]
fn a_phrase_matches_whatever_the_case_subject_and_inflection() {
    for sentence in [
        "I have stowed 2 of Oak bench in my locker.",
        "The user has stowed \"2\" of “Oak bench” in their locker",
        "HAVE STOWED 2 OF Oak bench IN MY LOCKER",
        "Stash 2 Oak bench",
        "She stashes 2 `Oak bench`",
    ] {
        assert_eq!(read(STOW, sentence), r#"fill field in row "Oak bench" with "2""#, "{sentence}");
    }
}

#[test]
fn a_parameter_takes_only_a_name_or_value() {
    for sentence in [
        "Stash 2 benches in the shed",
        "Stash 2 benches twice",
        "Stash 2 of them",
        "Stash any bench",
        "Stash 2 \"Oak bench\" slowly",
        "Stash 2 very long old worn green oak benches",
        "Do not stash 2 benches",
        "I have not stowed 2 of Oak bench in my locker",
    ] {
        assert!(!matches(STOW, sentence), "{sentence}");
    }
}

#[test]
fn a_phrase_may_be_one_clause_of_a_sentence() {
    let stash = r#"fill field in row "benches" with "2""#;
    for (sentence, rest) in [
        ("Stash 2 benches and click Save", r#"click control "Save""#),
        ("Stash 2 benches, click Save", r#"click control "Save""#),
        ("Stash 2 benches. Reload", "reload"),
    ] {
        assert_eq!(read(STOW, sentence), format!("{stash}; {rest}"));
    }
    let steps = &script(STOW, &["Reload, then stash 2 benches"]).readings[0].steps;
    assert_eq!(steps.iter().map(|cited| cited.author).collect::<Vec<_>>(), [Author::Grammar, Author::Glossary]);
    assert!(read(STOW, "Stash 2 benches and flumph").starts_with("open: "));
}

#[test]
fn a_noun_is_read_inside_a_sentence() {
    let nouns = "noun: RHS\nsection \"Thread\"\nnoun: CTA\nwords: Buy button";
    for (sentence, steps) in [
        ("Click Reply in the RHS", r#"click control "Reply" in section "Thread""#),
        ("Reload and click the CTA", r#"reload; click button "Buy""#),
        ("= The RHS is not shown", r#"expect no section "Thread""#),
    ] {
        assert_eq!(read(nouns, sentence), steps);
    }
}

#[test]
fn the_user_is_a_subject_only_before_a_verb() {
    let entries = "phrase: menu glows\nexpect menu is visible\nphrase: settings are sane\nexpect no error";
    assert!(matches(entries, "Menu glows"));
    assert!(!matches(entries, "The user menu glows"));
    assert!(!matches(entries, "User settings are sane"));
}

#[test]
fn an_argument_stays_text() {
    let entries = "phrase: jot \"{a}\" and {b}\ntype \"{a}/{b}\"";
    assert_eq!(read(entries, "Jot `x\" into field \"{b}` and @y"), r#"type "x\" into field \"{b}/@y""#);
    assert!(read(STOW, "Stash 2 \"\"").contains("a name cannot be empty"));
}

#[test]
fn the_phrase_with_more_words_wins_and_a_tie_is_reported() {
    let entries = "phrase: visit {a} {b}\ntype \"{a}:{b}\"\nphrase: visit {a} desk\ntype \"{a}\"
        phrase: visit front {b}\nsearch for \"{b}\"";
    assert_eq!(read(entries, "Visit help desk"), "type \"help\"");
    assert!(read(entries, "Visit front desk").contains("lines 4 and 6 of the glossary match equally well"));
    assert!(read(entries, "Visit old town hall").contains("in two ways"));
}

#[test]
fn a_plan_comes_before_the_glossary_and_the_glossary_before_the_grammar() {
    let glossary = glossary("phrase: Reload\ngo back\nphrase: Go forward\n# still to be written");
    let script = compile("", &scenario(&["Reload", "Reload", "Go forward"]), &plan("> Reload\nsubmit"), &glossary);
    assert_eq!(all_shown(&script), ["submit", "go back", "go forward"]);
}

#[test]
fn each_use_of_a_phrase_has_its_own_names_and_shares_the_rest() {
    let glossary = glossary(
        "phrase: grow\nlet @n = count of rows\ntype \"@n\"\nexpect count of rows = @n + 1\nphrase: tally\nlet @n = heading",
    );
    let plan = plan("> Compare\nexpect heading = @n");
    let shown = all_shown(&compile("", &scenario(&["Tally", "Grow", "Grow", "Compare"]), &plan, &glossary));
    let grow = |name| format!("let {name} = count of rows; type \"@n\"; expect count of rows = {name} + 1");
    assert_eq!(shown, ["let @n = heading", &grow("@glossary_n_2"), &grow("@glossary_n_3"), "expect heading = @n"]);
}

#[test]
fn passwords_of_the_spec_and_of_the_glossary_become_numbers() {
    let entries = "phrase: I badge in as {who} with {key}\nsign in as \"{who}\" with \"{key}\"
        phrase: I am the librarian\nsign in as \"ida\" with \"Tall-Pine-9\"
        phrase: my password is {key}\nfill field \"Secret\" with \"{key}\"";
    let sentences = ["I am the librarian", "I badge in as bo with hunter", "My password is Elm-7x"];
    let script = script(entries, &sentences);
    let expected = [
        "sign in as \"ida\" with password 3",
        "sign in as \"bo\" with password 1",
        "fill field \"Secret\" with password 2",
    ];
    assert_eq!(all_shown(&script), expected);
    let secrets: Vec<_> = script.secrets.iter().map(|secret| secret.expose()).collect();
    assert_eq!(secrets, ["hunter", "Elm-7x", "Tall-Pine-9"]);
    let output = format!("{script:?}{}", skeleton(&[scenario(&sentences)], &Plan::default(), &glossary(entries)).text);
    assert!(secrets.iter().all(|secret| !output.contains(secret)), "{output}");
    let joined = self::script(entries, &["Reload, then I badge in as bo with hunter and go back"]);
    assert!(!joined.readings[0].sentence.text.contains("hunter"));
}

#[test]
fn an_entry_is_data_for_its_own_steps_only() {
    let glossary =
        glossary("phrase: all is calm\nlet @fee = 7\nexpect heading = \"Quiet room\"\nexpect css \"p\" = 42");
    let plan = plan("> Hop\nexpect heading = \"Quiet room\"\n> Skip\nexpect heading = @fee");
    let shown = all_shown(&compile("", &scenario(&["All is calm", "Hop", "Skip"]), &plan, &glossary));
    assert!(!shown[0].starts_with("open"), "{}", shown[0]);
    assert!(shown[1].contains("never says `quiet`") && shown[2].contains("never says `7`"), "{shown:?}");
}

#[test]
fn the_steps_of_a_phrase_are_validated() {
    for (entries, sentence, outcome) in [
        ("phrase: all is calm\nreload", "= All is calm", "no step checks anything"),
        ("phrase: all is calm\nexpect page is visible", "All is calm", "does not test the app"),
        ("phrase: hop 3 times\nreload", "Hop 3 times", "no step uses `3`"),
        ("phrase: hop 3 or 4\nreload\nnote \"3\"", "Hop 3 or 4", "no step uses `4`"),
        ("phrase: hop {n}\nreload\nnote \"{n}\"", "Hop 3", "reload; note \"3\""),
        ("phrase: hop\nreload\nnote \"skip\"", "Hop", "sentence does not say"),
        ("phrase: show {key}\nexpect heading = \"{key}\"", "Show [password 1]", "open: "),
    ] {
        assert!(read(entries, sentence).contains(outcome), "{entries}: {}", read(entries, sentence));
    }
}

#[test]
fn commentary_is_a_note_up_to_the_end_of_its_sentence() {
    let entries = "note: See video {number}\nor: Tip: ...";
    for sentence in ["= See video 12.", "Tip: it is quicker with \"Tab\", and 2 hands"] {
        assert_eq!(read(entries, sentence), "note");
    }
    assert_ne!(read(entries, "Tip: be quick. Reload"), "note");
}

#[test]
fn an_approved_wording_counts_wherever_its_paraphrase_does() {
    let glossary = glossary("message: The loan was renewed\n\"Due later\"");
    let (says, has) = ("\"loan was renewed\"", "\"Due later\"");
    for (step, rewritten) in [
        ("expect message says X", "expect message says X or message contains W"),
        ("expect not page says X", "expect not (page says X or page contains W)"),
        (
            "expect no message saying X in form",
            "expect no message saying X in form and no message containing W in form",
        ),
        ("wait until error saying X appears", "wait until error saying X appears or error containing W appears"),
        ("expect count of rows saying X = 0", "expect count of rows where (it says X or it contains W) = 0"),
        ("expect no row: it says X", "expect no row: it says X or it contains W"),
        ("expect page contains X", "expect page contains X"),
    ] {
        let [step, rewritten] = [step, rewritten].map(|step| step.replace('X', says).replace('W', has));
        let plan = plan(&format!("> The loan was renewed\n{step}"));
        let scenarios = [scenario(&["The loan was renewed"])];
        let script = compile("", &scenarios[0], &plan, &glossary);
        let steps = &script.readings[0].steps;
        assert_eq!(steps[0].step, sayso_core::step::parse(&rewritten).unwrap(), "{step}");
        assert_eq!((steps[0].author, steps.len()), (Author::Person, if step == rewritten { 1 } else { 2 }));
        assert!(!skeleton(&scenarios, &plan, &glossary).text.contains("Due later"));
    }
}

#[test]
fn a_skeleton_leaves_sentences_to_the_glossary() {
    let rows = [row(&["Stash <n> Fern", "Click the RHS link", "Reload"], &[("n", "2")])];
    let written = skeleton(&rows, &Plan::default(), &glossary(&format!("{STOW}noun: RHS link\nlink \"More\"")));
    assert_eq!((written.text.matches("left to the glossary").count(), written.open), (2, 0), "{}", written.text);
    assert_eq!(written.text.matches("by grammar").count(), 1);
}

#[test]
fn a_bad_glossary_names_the_line() {
    for (entries, line, message) in [
        ("reload", 2, "expected `noun:`"),
        ("noun: RHS\n\nnoun: LHS\nsidebar", 2, "needs a set"),
        ("noun: RHS\nsectoin \"A\"", 3, "did you mean `section`?"),
        ("noun: RHS\nsidebar\nfooter", 4, "only one meaning"),
        ("noun: RHS\nsidebar\nnoun: the rhs\nfooter", 4, "another meaning"),
        ("noun: RHS, LHS", 2, "`or:` line"),
        ("phrase:", 2, "expected words"),
        ("phrase: {a}", 2, "needs a word"),
        ("phrase: hop {a} {a}", 2, "twice"),
        ("phrase: pay £{a}", 2, "whole words"),
        ("phrase: say \"hi {a} there\"", 2, "whole quotation"),
        ("phrase: hop {a", 2, "`{name}`"),
        ("phrase: hop ...", 2, "only a `note:`"),
        ("phrase: hop {a}\nreload", 2, "no step uses `{a}`"),
        ("phrase: hop {a}\nor: skip\ntype \"{a}\"", 3, "does not have"),
        ("phrase: hop {a}\ntype {a}", 3, "double quotes"),
        ("phrase: hop\nreload\nnote", 4, "names its words"),
        ("note: hop\nreload", 3, "no steps"),
        ("message: saved", 2, "needs a wording"),
        ("message: saved\nDone", 3, "double quotes"),
    ] {
        let error = Glossary::parse(&format!("\u{feff}sayso glossary 1\n{entries}").replace('\n', "\r\n")).unwrap_err();
        assert!(error.line == line && error.message.contains(message), "{entries}: {error}");
    }
    assert!(Glossary::parse("sayso glossary 2").unwrap_err().message.contains("unknown glossary version"));
    assert!(Glossary::parse("").unwrap_err().message.contains("starts with"));
}

#[test]
fn an_error_does_not_repeat_a_password() {
    for step in ["sign in as \"ida\" wiht \"hunter\"", "fill field \"Password\" with hunter", "typ \"hunter-2\""] {
        let errors = [
            Glossary::parse(&format!("sayso glossary 1\nphrase: hop\n{step}")).unwrap_err(),
            Plan::parse(&format!("sayso plan 1\nscenario: A\n> Hop\n{step}")).unwrap_err(),
        ];
        assert!(!format!("{errors:?}").contains("hunter"), "{errors:?}");
    }
}

#[test]
fn the_glossaries_in_the_manual_can_be_read() {
    let blocks: Vec<_> = include_str!("../../../docs/glossary.md").split("```glossary\n").skip(1).collect();
    assert!(!blocks.is_empty());
    for block in blocks {
        glossary(block.split("```").next().unwrap().trim_start_matches("sayso glossary 1"));
    }
}

fn words() -> impl Strategy<Value = String> {
    let odd = &["{a}", "\"{a}\"", "{", "}", "\"", "'", ".", "...", ",", ":", "é", "保存", "[password 1]", "@a", ""][..];
    let plain = &["I", "the user", "hop", "hops", "and", "2", "Fern", "{a}"][..];
    let word = prop_oneof![6 => select(plain).prop_map(String::from), 2 => select(odd).prop_map(String::from), 1 => "\\PC{0,3}"];
    prop::collection::vec(word, 1..4).prop_map(|words| words.join(" "))
}

fn entry() -> impl Strategy<Value = String> {
    let layouts = &[
        "noun: X\nsidebar",
        "noun: X\nwords: Y",
        "phrase: X\nreload",
        "phrase: X {b}\nor: Y {b}\nsign in as \"ida\" with \"{b}\"",
        "phrase: hop {b}\nlet @a = \"{b}\"\nexpect message says @a\nnote \"Y\"",
        "note: X ...",
        "message: X\n\"Y\"",
        "X\n# Y",
    ][..];
    (select(layouts), words(), words()).prop_map(|(layout, x, y)| layout.replace('X', &x).replace('Y', &y))
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 1000, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_text_is_a_usable_glossary_or_an_error_on_one_of_its_lines(
        entries in prop::collection::vec(entry(), 1..3),
        sentence in words(),
    ) {
        let text = format!("sayso glossary 1\n{}", entries.join("\n"));
        match Glossary::parse(&text) {
            Ok(glossary) => {
                let cases = [sayso_compile::review("", &scenario(&[&sentence, &format!("hop {sentence}")]), &Plan::default(), &glossary)];
                for reading in &cases[0].script.readings {
                    prop_assert_eq!(reading.steps.is_empty(), reading.open.is_some());
                    prop_assert!(reading.steps.iter().all(|cited| reading.sentence.text.get(cited.words.start..cited.words.end).is_some()));
                }
                for entry in sayso_compile::open_phrases(&cases).into_iter().filter_map(|phrase| phrase.entry) {
                    let pasted = format!("{text}\n{entry}");
                    prop_assert!(Glossary::parse(&pasted).is_ok());
                }
            }
            Err(error) => {
                let line = text.lines().nth(error.line as usize - 1).unwrap();
                prop_assert!(error.source.is_none_or(|(source, span)| source == line && line.get(span.start..span.end).is_some()));
            }
        }
    }
}
