//! The manual's steps are canonical, and a mistake in a step is named and located.

use sayso_core::step::parse;

#[test]
fn the_steps_in_the_manual_are_canonical() {
    let blocks = include_str!("../../../docs/steps.md").split("```steps\n").skip(1);
    let lines: Vec<&str> = blocks.flat_map(|block| block.lines().take_while(|line| *line != "```")).collect();
    assert!(lines.len() > 30);
    for line in lines {
        assert_eq!(parse(line).map(|step| step.to_string()).as_deref(), Ok(line));
    }
}

#[test]
fn an_error_names_the_mistake_and_its_place() {
    for (source, message, words) in [
        ("", "but the step ends here", ""),
        ("clikc button", "did you mean `click`?", "clikc"),
        ("click buton \"Save\"", "did you mean `button`?", "buton"),
        ("click button \"Save", "no closing quote", "\"Save"),
        ("click button 'Save'", "text goes in double quotes", "'"),
        ("click button \" \"", "a name cannot be empty", "\" \""),
        ("click button now", "expected the end of the step", "now"),
        ("fill field \"Name\"", "expected `with`", ""),
        ("type password 0", "a whole number from 1", "0"),
        ("let total = 1", "a name such as `@total`", "total"),
        ("press \"Hyper+A\"", "`Hyper` is not Control", "\"Hyper+A\""),
        ("expect heading", "a comparison such as", ""),
        ("expect 3 is visible", "only a thing on the page has a state", "visible"),
        ("expect all rows", "`:` and a check on `it`", ""),
        ("expect no row within 61 minutes", "at most an hour", "minutes"),
    ] {
        let error = parse(source).unwrap_err();
        assert!(error.message.contains(message), "{source}: {error}");
        assert_eq!(error.span.slice(source), words, "{source}");
    }
}

#[test]
fn an_error_never_repeats_quoted_text() {
    for source in ["type \"a\" \"Tall-Pine-9\"", "expect \"Tall-Pine-9\" is visible"] {
        assert!(!parse(source).unwrap_err().message.contains("Tall-Pine-9"), "{source}");
    }
}

#[test]
fn a_huge_step_is_refused() {
    for (count, message) in [(100, "nested too deeply"), (100_000, "at most 600 words")] {
        for opening in ["(", "[", "not ", "first "] {
            let error = parse(&format!("expect {}", opening.repeat(count))).unwrap_err();
            assert!(error.message.contains(message), "{opening}: {error}");
        }
    }
}
