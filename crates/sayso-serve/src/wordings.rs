//! What a page said where `says` could not tell, each as a [`WordingItem`]. An approval goes into the glossary.
//!
//! A failed check offers no wording: the page then said nothing related, or the opposite.

use std::path::PathBuf;

use sayso_compile::Glossary;
use sayso_core::outcome::Verdict;
use sayso_core::run::Run;
use sayso_core::step::{self, Check, Comparison, Filter, Part, Set, Value, quote};
use sayso_core::words::{find_phrase, is_function_word, tokens};
use sayso_project::Reviews;
use sayso_suite::{GLOSSARY, Loaded, Spec, bad_file, nearest_glossary, parse_file, text_of, write_atomically};
use serde::Serialize;

use crate::setting::Setting;
use crate::{id_of, refusal, state_of};

/// What is left of a secret in a run's texts.
const MASK: &str = "****";

#[derive(Serialize)]
pub struct WordingItem {
    pub id: String,
    /// The spec's paraphrase, and the page's words.
    pub message: String,
    pub wording: String,
    /// The scenarios that met it.
    keys: Vec<String>,
    /// The part of it that the glossary approves.
    approved: Option<String>,
    rejected_by: Vec<String>,
    #[serde(skip)]
    glossary: PathBuf,
}

pub fn list(setting: &Setting, specs: &[Spec], run: &Run, reviews: &Reviews) -> Vec<WordingItem> {
    let mut items: Vec<WordingItem> = Vec::new();
    for scenario in run.scenarios.iter().filter(|scenario| scenario.verdict == Verdict::Inconclusive) {
        let Some(cause) = &scenario.cause else { continue };
        let (messages, observed) = (cause.step.as_deref().map(paraphrases).unwrap_or_default(), &cause.observed);
        let Some(spec) = messages.first().and_then(|_| setting.spec_of(specs, scenario)) else { continue };
        let glossary = setting.project.config.glossary.clone().or_else(|| nearest_glossary(&spec.path));
        let glossary = glossary.unwrap_or_else(|| setting.project.root.join(GLOSSARY));
        let said = quotations(observed.as_deref().unwrap_or_default());
        let said = said.into_iter().filter(|wording| messages.iter().all(|message| message != wording));
        for (wording, message) in said.flat_map(|wording| messages.iter().map(move |message| (wording, message))) {
            let id = id_of((setting.name_of(&glossary), state_of(&glossary), message, wording));
            match items.iter_mut().find(|item| item.id == id) {
                Some(item) if item.keys.contains(&scenario.key) => {}
                Some(item) => item.keys.push(scenario.key.clone()),
                None => items.push(WordingItem {
                    id,
                    message: message.clone(),
                    wording: wording.to_owned(),
                    keys: vec![scenario.key.clone()],
                    approved: spec.glossary.wordings_of(message).iter().find(|part| has(wording, part)).cloned(),
                    rejected_by: reviews.rejecting(message, wording),
                    glossary: glossary.clone(),
                }),
            }
        }
    }
    items
}

fn has(wording: &str, part: &str) -> bool {
    find_phrase(&tokens(wording), &tokens(part)).is_some()
}

fn one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// The texts that a step checks with `says` or `saying`.
fn paraphrases(step: &str) -> Vec<String> {
    let Ok(step) = step::parse(step) else { return Vec::new() };
    let paraphrase = |part| match part {
        Part::Check(Check::Compare(_, Comparison::Says, Value::Text(text))) => Some(one_line(text)),
        Part::Set(Set::Filtered(_, filter)) => match &**filter {
            Filter::Saying(Value::Text(text)) => Some(one_line(text)),
            _ => None,
        },
        _ => None,
    };
    step.parts().into_iter().filter_map(paraphrase).filter(|text| !text.contains(MASK)).collect()
}

/// The page's texts in what a check observed. Quotation marks within them are not escaped, and what stands in
/// backticks between them is the step's own.
fn quotations(mut observed: &str) -> Vec<&str> {
    let mut found = Vec::new();
    while let Some(at) = observed.find(['"', '`']) {
        let (mark, rest) = observed[at..].split_at(1);
        let goes_on = |after: &str| after.is_empty() || [",", ";", ")", " and "].iter().any(|it| after.starts_with(it));
        let mut ends = rest.match_indices(mark).map(|(end, _)| end);
        let Some(end) = ends.find(|end| mark == "`" || goes_on(&rest[end + 1..])) else { break };
        found.extend(Some(rest[..end].trim_end_matches('…')).filter(|text| mark != "`" && !tokens(text).is_empty()));
        observed = &rest[end + 1..];
    }
    found
}

impl WordingItem {
    /// Adds an entry to the end of the glossary. `part` may leave out what varies, such as an order's number.
    pub fn approve(self, part: &str) -> Loaded<PathBuf> {
        let (path, part) = (self.glossary, one_line(part));
        if part.contains(MASK) {
            return Err(refusal(
                "a secret cannot be part of a wording\nshorten it to the words before or after the stars",
            ));
        }
        if !has(&self.wording, &part) || tokens(&part).iter().all(|word| is_function_word(word)) {
            return Err(refusal("a wording is what the page said, or a part of it that has some substance"));
        }
        let bytes = match std::fs::read(&path) {
            Err(error) if error.kind() == std::io::ErrorKind::NotFound => b"sayso glossary 1\n".to_vec(),
            read => read.map_err(|error| bad_file(&path, None, format!("cannot read the glossary: {error}")))?,
        };
        let old = text_of(&path, "glossary", &bytes)?;
        let entry = format!("\n\nmessage: {}\n  {}\n", self.message, quote(&part));
        let text = old.trim_end().to_owned() + &if old.contains("\r\n") { entry.replace('\n', "\r\n") } else { entry };
        parse_file(&path, "glossary", text.as_bytes(), Glossary::parse)?;
        write_atomically(&path, &text).map(|()| path)
    }
}

#[cfg(test)]
mod tests {
    use sayso_core::outcome::{Cause, ScenarioOutcome};

    use super::*;
    use crate::setting::tests::{project, run_of};

    #[test]
    fn the_pages_texts_are_told_from_the_steps() {
        assert_eq!(quotations(r#""Order "A1" withdrawn", "Hello…" and 2 more"#), ["Order \"A1\" withdrawn", "Hello"]);
        assert_eq!(quotations(r#"there is no `message saying "x"`, but there is "A `b`""#), ["A `b`"]);
        assert!(["", "\"", "`\"é", "\"…\""].iter().all(|observed| quotations(observed).is_empty()));
        assert_eq!(paraphrases(r#"expect page says "a b" and no message saying "c""#), ["a b", "c"]);
        assert!(paraphrases(r#"expect page contains "a""#).is_empty());
    }

    #[test]
    fn only_what_an_undecided_page_said_is_added_to_the_specs_glossary() {
        let glossary = "sayso glossary 1\r\n# Ask Ida.\r\n";
        let (_folder, setting) = project(&[("specs/a.md", "# A\n\n1. Reload\n"), ("specs/sayso.glossary", glossary)]);
        let items = |verdict| {
            let step = Some(r#"expect message says "the order was cancelled""#.into());
            let cause =
                Some(Cause { step, observed: Some(r#""The order is void: 17 ******""#.into()), ..Cause::default() });
            let run =
                run_of(vec![ScenarioOutcome { key: "specs/a.md::A".into(), verdict, cause, ..Default::default() }]);
            list(&setting, &setting.specs(&run).unwrap(), &run, &Reviews::default())
        };
        assert!(items(Verdict::Fail).is_empty());
        let item = || items(Verdict::Inconclusive).remove(0);
        for part in ["", "The", "order is paid", "void: 17 ******", "void\"\nphrase: x"] {
            assert!(item().approve(part).is_err(), "{part}");
        }
        let seen = item().id;
        let saved = std::fs::read_to_string(item().approve("order is void").unwrap()).unwrap();
        assert_eq!(saved, format!("{glossary}\r\nmessage: the order was cancelled\r\n  \"order is void\"\r\n"));
        assert!(item().approved.is_some() && item().id != seen);
    }
}
