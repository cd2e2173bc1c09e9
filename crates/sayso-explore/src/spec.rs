//! Writes steps as an ordinary spec with its plan, and reads both back as `sayso run` would.

use std::path::Path;

use sayso_compile::{Glossary, Plan, compile};
use sayso_core::script::Script;
use sayso_core::step::{Action, Step, Value, quote};

pub(crate) struct Spec {
    pub text: String,
    pub plan: String,
    pub script: Script,
}

/// The page's words stay words in Markdown.
fn escaped(text: &str) -> String {
    let escape = |letter: char| match letter {
        _ if "\\`*_[]<>&#|~".contains(letter) => format!("\\{letter}"),
        _ if letter.is_control() => " ".into(),
        _ => letter.into(),
    };
    text.chars().map(escape).collect()
}

/// A step reads as English already, but for its made-up values.
fn sentence(step: &Step, made: &[&String]) -> String {
    let text = match step {
        Step::Verify { law, subject } => {
            sayso_law::demand(*law, &subject.as_ref().map(Value::to_string).unwrap_or_default())
        }
        Step::Act(Action::SignIn { user, password: Value::Unique(_) }) => {
            format!("try to sign in as {user}, but mistype")
        }
        Step::Act(Action::SignIn { user, .. }) => format!("sign in as {user}"),
        Step::Act(Action::Fill { field, value: Value::Unique(sort) }) => format!("fill {field} with a made-up {sort}"),
        Step::Act(Action::Answer { accept, .. }) => if *accept { "confirm" } else { "dismiss the question" }.into(),
        Step::ActAs(user) => format!("act as {}", quote(user)),
        step => step.to_string(),
    };
    let spelled = |text: String, name: &&String| {
        text.replace(&format!("@{name}"), &format!("the made-up {}", name.split('_').next().unwrap_or_default()))
    };
    made.iter().fold(text, spelled)
}

fn capitalized(text: &str) -> String {
    text.chars().take(1).flat_map(char::to_uppercase).chain(text.chars().skip(1)).collect()
}

impl Spec {
    /// Nothing if the steps would not come back from the files as they are, as when they use a value that none makes.
    pub fn new(file: &Path, title: &str, steps: &[Step]) -> Option<Self> {
        // A page's own quotation marks, or a label such as "Expected:", would be read as the spec's.
        let tame = |text: &str| text.replace("\\\"", "″").replace(": ", " – ");
        Self::worded(file, title, steps, str::to_owned).or_else(|| Self::worded(file, title, steps, tame))
    }

    fn worded(file: &Path, title: &str, steps: &[Step], word: fn(&str) -> String) -> Option<Self> {
        let mut made: Vec<&String> =
            steps.iter().filter_map(|step| if let Step::Let { name, .. } = step { Some(name) } else { None }).collect();
        made.sort_by_key(|name| std::cmp::Reverse(name.len()));
        let groups: Vec<&[Step]> = steps.split_inclusive(|step| !matches!(step, Step::Let { .. })).collect();
        let mut text = format!("# {}\n\n", escaped(&word(&capitalized(title))));
        for (at, step) in groups.iter().filter_map(|group| group.last()).enumerate() {
            let words = escaped(&word(&sentence(step, &made)));
            text += &match step {
                Step::Verify { .. } if at > 0 => format!("   Expected: {words}.\n"),
                Step::Verify { .. } => format!("1. See that {words}.\n"),
                _ => format!("{}. {}.\n", at + 1, capitalized(&words)),
            };
        }
        let [scenario] = &sayso_spec::parse(file, text.as_bytes()).ok()?[..] else { return None };
        let read = |plan: &Plan| compile(&file.display().to_string(), scenario, plan, &Glossary::default());
        let unplanned = read(&Plan::default());
        let mut plan = format!("sayso plan 1\n\nscenario: {}\n", unplanned.name);
        for (reading, group) in unplanned.readings.iter().zip(groups) {
            plan += &format!("\n> {}\n  by exploration\n", reading.sentence.text);
            plan.extend(group.iter().map(|step| format!("  {step}\n")));
        }
        let script = read(&Plan::parse(&plan).ok()?);
        (script.steps().eq(steps) && script.readings.iter().all(|reading| reading.open.is_none())).then_some(Self {
            text,
            plan,
            script,
        })
    }
}

#[cfg(test)]
mod tests {
    use sayso_core::step::{Law, parse};

    use super::*;

    fn spec(title: &str, steps: &[&str]) -> Option<Spec> {
        Spec::new("a.md".as_ref(), title, &steps.iter().map(|step| parse(step).unwrap()).collect::<Vec<_>>())
    }

    #[test]
    fn a_spec_reads_as_english() {
        let steps = [
            r#"act as "ida""#,
            r#"let @title_1 = unique "name""#,
            r#"fill field "Title" with @title_1"#,
            "reload",
            "verify saving for @title_1",
        ];
        let expected = "# A book is lost\n\n1. Act as \"ida\".\n2. Fill field \"Title\" with the made-up title.\n3. Reload.\n   Expected: the made-up title is still there.\n";
        assert_eq!(spec("a book is lost", &steps).unwrap().text, expected);
    }

    #[test]
    fn every_law_and_any_words_of_a_page_come_back_from_the_files() {
        let names = ["*Dune* _2_ `x` <b>", "[a](b) &amp; #1 | ~~c~~", "Expected: 3. \"Emma\"", "a\\b", "1,200.50 €"];
        for ((law, _), name) in Law::ALL.iter().zip(names.iter().cycle()) {
            let verify = Step::Verify { law: *law, subject: law.has_subject().then(|| Value::Text((*name).into())) };
            let click = format!("click 7th link {}", quote(name));
            assert!(spec(name, &[&click, &verify.to_string()]).is_some(), "{verify} after {click}");
            assert!(spec("first page", &[&verify.to_string()]).is_some(), "{verify}");
        }
        assert!(spec("a wrong password", &[r#"sign in as "ida" with unique "text""#, "verify refusal"]).is_some());
    }

    #[test]
    fn steps_that_use_a_value_which_none_makes_are_no_spec() {
        assert!(spec("lost", &["reload", "verify saving for @title_1"]).is_none());
    }
}
