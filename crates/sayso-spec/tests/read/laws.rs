//! What holds for any file.

use std::path::Path;

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

const FRAGMENTS: &[&str] = &[
    "\n",
    "\n",
    "\n",
    "\n\n",
    " ",
    "   ",
    "\t",
    "\u{a0}",
    "é",
    "合",
    "Pay",
    "go",
    ".",
    ":",
    ",",
    ";",
    "\"",
    "`",
    "\\",
    "|",
    "*",
    "**",
    "_",
    "<",
    ">",
    "<br>",
    "&amp;",
    "[",
    "](",
    "(",
    ")",
    "# ",
    "## ",
    "- ",
    "1. ",
    "2) ",
    "Step 1",
    "---",
    "```",
    "<!--",
    "-->",
    "Expected:",
    "Steps",
    "Title: ",
    "TC-1 ",
    "Step,Expected\n",
    "|Action|Result|\n",
    "Feature:",
    "Scenario: A\n",
    "Examples:\n|a|\n",
    "<a>",
    "Given ",
    "Then ",
    "\"\"\"",
    "@",
];

/// Lines of a document. Each `@` becomes a word that is found nowhere else.
const LINES: &[&str] = &[
    "",
    "",
    "1. @",
    "2. @",
    "- @",
    "   - @",
    "   @",
    "@.",
    "Step 2: @",
    "Expected: @",
    "   - Expected: @",
    "3. @ Expected: @",
    "Expected results",
    "**Steps**",
    "Preconditions:",
    "Note: @",
    "# @",
    "## @",
    "**@**",
    "---",
    "| Action | Expected |\n|-|-|\n| @ | @ |\n",
    "| Foo | Bar |\n|-|-|\n| @ | @ |\n",
    "```\n@\n```",
];

proptest! {
    #![proptest_config(ProptestConfig { cases: 600, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_text_gives_places_within_the_file(fragments in prop::collection::vec(select(FRAGMENTS), 0..30)) {
        for (file, opening) in [("a.md", ""), ("a.txt", ""), ("a.csv", ""), ("a.csv", "Step,Expected\n"), ("a.feature", "Scenario:\nGiven ")] {
            let text = format!("{opening}{}", fragments.concat());
            let lines: Vec<&str> = text.split('\n').collect();
            let is_line = |line: u32| (1..=lines.len()).contains(&(line as usize));
            match sayso_spec::parse(Path::new(file), text.as_bytes()) {
                Err(error) => prop_assert!(error.line.is_some_and(is_line), "{error}"),
                Ok(scenarios) => {
                    prop_assert!(scenarios.iter().all(|scenario| is_line(scenario.line)));
                    for sentence in scenarios.iter().flat_map(|scenario| &scenario.sentences) {
                        prop_assert!(is_line(sentence.line) && !sentence.text.contains('\n'));
                        prop_assert!((1..=lines[sentence.line as usize - 1].chars().count()).contains(&(sentence.column as usize)));
                        let fits = |(offset, line): &(usize, u32)| is_line(*line) && sentence.text.is_char_boundary(*offset);
                        prop_assert!(sentence.continuations.iter().all(fits));
                    }
                }
            }
        }
    }

    #[test]
    fn no_step_of_a_document_is_lost(lines in prop::collection::vec(select(LINES), 1..12)) {
        let mut text = "# Title\n\n".to_owned();
        let mut words = Vec::new();
        for line in lines {
            // A line that can be the title of a group need not be in any scenario.
            let may_be_title = ["# @", "## @", "**@**", "   @"].contains(&line);
            let mut line = line.to_owned();
            while line.contains('@') {
                let word = format!("Word{}x", text.len() + line.len());
                line = line.replacen('@', &word, 1);
                words.extend((!may_be_title).then_some(word));
            }
            text.extend([&line, "\n"]);
        }
        for file in ["a.md", "a.txt"] {
            if let Ok(scenarios) = sayso_spec::parse(Path::new(file), text.as_bytes()) {
                let read = format!("{scenarios:?}");
                prop_assert!(words.iter().all(|word| read.contains(word)), "{file} lost one of {words:?} in\n{text}");
            }
        }
    }
}
