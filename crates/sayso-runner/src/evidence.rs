//! What goes into a report beside the verdict: the words at fault, a screenshot, and no secret.

use std::path::PathBuf;

use sayso_core::driver::Driver;
use sayso_core::outcome::{Incident, ScenarioOutcome};
use sayso_core::scenario::Span;
use sayso_core::script::{CitedStep, Script};
use sayso_core::secret::{Secret, hide};
use sayso_core::step::{Name, Part, Set, Value};
use sayso_core::words::{find_phrase, spanned_tokens, tokens};

use crate::settings::Settings;
use crate::stage::Stage;

/// The words that a step cites. Where that is the whole sentence, the stretch of it that has the step's own words.
pub(crate) fn words_at_fault(sentence: &str, cited: &CitedStep) -> Span {
    if cited.words != Span::all_of(sentence) {
        return cited.words;
    }
    let (words, spans): (Vec<String>, Vec<Span>) = spanned_tokens(sentence).into_iter().unzip();
    let literal = |part: Part| match part {
        Part::Value(Value::Text(text) | Value::Labelled(text, _))
        | Part::Set(Set::Kind(_, Some(Name::Exact(text) | Name::Like(text)))) => Some(tokens(text)),
        Part::Value(Value::Number(number)) => Some(vec![number.to_string()]),
        _ => None,
    };
    let locate = |phrase: Vec<String>| {
        find_phrase(&words, &phrase).map(|at| Span { start: spans[at].start, end: spans[at + phrase.len() - 1].end })
    };
    let found = cited.step.parts().into_iter().filter_map(literal).filter_map(locate);
    found.reduce(|a, b| Span { start: a.start.min(b.start), end: a.end.max(b.end) }).unwrap_or(cited.words)
}

/// Saves a picture of the page. A verdict stands without one, so failing to is no error.
pub(crate) async fn screenshot<D: Driver>(stage: &mut Stage<'_, D>, script: &Script, line: u32) -> Option<PathBuf> {
    let folder = stage.settings.screenshots.as_ref()?;
    let picture = stage.driver.screenshot(&stage.secrets).await.ok()??;
    // Cases on different sheets of a workbook can have the same row.
    let cell = script.readings.last().and_then(|reading| reading.sentence.cell.as_ref());
    let name = cell.map_or(script.file.clone(), |cell| format!("{}-{cell}", script.file));
    let name: String = name.chars().map(|letter| if letter.is_alphanumeric() { letter } else { '-' }).collect();
    let name = name.trim_start_matches('-');
    let short = name.char_indices().rev().nth(50).map_or(name, |(start, _)| &name[start..]);
    let path = folder.join(format!("{short}-{}-line-{line}.png", script.line));
    sayso_disk::put(&path, &picture).ok().map(|()| path)
}

/// What must not be shown, with the scenario's passwords first.
pub(crate) fn secrets(script: &Script, settings: &Settings) -> Vec<Secret> {
    let known = script.secrets.iter().chain(&script.unmasked).chain(&settings.secrets).cloned();
    known.chain(settings.setup.secrets_of(script)).chain(settings.url.password().map(Secret::new)).collect()
}

/// Removes secrets from all that the page contributed. The first `masked` of them are already masked in the spec's
/// own words; the others were only found to be secrets when they were typed.
pub(crate) fn redact(outcome: &mut ScenarioOutcome, secrets: &[Secret], masked: usize) {
    let (mut from_page, mut from_spec): (Vec<&mut String>, Vec<&mut String>) = Default::default();
    if let Some(cause) = &mut outcome.cause {
        from_page.extend(
            [&mut cause.expected, &mut cause.observed, &mut cause.help, &mut cause.outline].into_iter().flatten(),
        );
        from_page.push(&mut cause.message);
        from_spec.extend(cause.step.iter_mut().chain([&mut cause.sentence]));
    }
    from_spec.extend(outcome.example.iter_mut().map(|(_, value)| value).chain([&mut outcome.feature]));
    from_page.extend(outcome.recording.iter_mut().map(|frame| &mut frame.url));
    for sentence in &mut outcome.sentences {
        from_spec.push(&mut sentence.text);
        from_spec.extend(sentence.table.iter_mut().flatten().chain(&mut sentence.block));
        for step in &mut sentence.steps {
            from_spec.push(&mut step.step);
            from_page.extend(
                step.expected.iter_mut().chain(&mut step.observed).chain(&mut step.expansion).chain(&mut step.remarks),
            );
            from_page.extend(
                step.requests.iter_mut().flat_map(|request| request.error.iter_mut().chain([&mut request.url])),
            );
            from_page.extend(step.console.iter_mut().map(|error| &mut error.message));
            from_page.extend(step.incidents.iter_mut().map(|incident| match incident {
                Incident::Exception { message } => message,
                Incident::ServerError { url, .. } | Incident::NoAnswer { url, .. } => url,
            }));
        }
    }
    from_page.into_iter().for_each(|text| hide(text, secrets));
    from_spec.into_iter().for_each(|text| hide(text, secrets.get(masked..).unwrap_or_default()));
}

#[cfg(test)]
mod tests {
    use sayso_core::script::Author;

    use super::*;

    #[test]
    fn the_underline_narrows_to_the_words_of_the_step() {
        let sentence = "Then the Total is $5.00 and all is well";
        let step = sayso_core::step::parse(r#"expect "Total" of page = "$5.00""#).unwrap();
        let cited = CitedStep { step, words: Span::all_of(sentence), author: Author::Person };
        assert_eq!(words_at_fault(sentence, &cited).slice(sentence), "Total is $5.00");
    }
}
