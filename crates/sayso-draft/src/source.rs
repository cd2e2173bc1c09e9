//! The sentences of the documents, without their secrets, and the finding of a quotation in them.

use std::path::Path;

use sayso_author::conceal;
use sayso_core::evidence::digest;
use sayso_core::scenario::{Role, Scenario, Sentence, Span};
use sayso_core::script::Reading;
use sayso_core::secret::Secret;
use sayso_core::words::{find_phrase, is_function_word, spanned_tokens, tokens};
use sayso_spec::Statement;
use sayso_suite::{Loaded, bad_spec};

use crate::rules::Listed;

/// A requirement. It is known by its text, wherever it moves, so no two have the same.
#[derive(Clone, Debug)]
pub(crate) struct Source {
    /// Which of the documents it is in.
    pub document: usize,
    pub heading: String,
    pub line: u32,
    pub text: String,
}

/// What the grammar makes of sentences. It also masks their passwords.
pub(crate) fn readings<'a>(sentences: impl IntoIterator<Item = (Role, &'a str)>) -> Vec<Reading> {
    let sentence = |(role, text): (Role, &str)| Sentence { text: text.to_owned(), role, ..Sentence::default() };
    let scenario = Scenario { sentences: sentences.into_iter().map(sentence).collect(), ..Scenario::default() };
    sayso_compile::compile("", &scenario, &Default::default(), &Default::default()).readings
}

/// A document that has gone has no sentences.
pub(crate) fn read(root: &Path, documents: &[Listed], secrets: &[Secret]) -> Loaded<Vec<Source>> {
    // A plain word that is a secret on one machine must not change a sentence there.
    let is_telling = |secret: &&Secret| sayso_compile::looks_like_password(secret.expose());
    let secrets: Vec<Secret> = secrets.iter().filter(is_telling).cloned().collect();
    let masked = |text: &str| {
        let text = readings([(Role::Step, text)]).pop().map(|reading| reading.sentence.text);
        conceal(&text.unwrap_or_default(), &secrets)
    };
    let mut sources: Vec<Source> = Vec::new();
    for (document, listed) in documents.iter().enumerate() {
        let path = root.join(&listed.path);
        let statements = if path.exists() { sayso_spec::read_prose(&path).map_err(bad_spec)? } else { Vec::new() };
        for Statement { heading, line, text } in statements {
            let (heading, text) = (masked(&heading), masked(&text));
            let under_heading = (!heading.is_empty()).then(|| format!("{heading}: {text}"));
            let is_new = |text: &String| sources.iter().all(|known| known.text != *text);
            if let Some(text) = [text].into_iter().chain(under_heading).find(is_new) {
                sources.push(Source { document, heading, line, text });
            }
        }
    }
    Ok(sources)
}

impl Source {
    pub fn digest(&self) -> String {
        digest(&self.text)[..8].to_owned()
    }

    /// Where it has these words, whatever their case and punctuation.
    pub fn find(&self, quote: &str) -> Option<Span> {
        let (words, spans): (Vec<String>, Vec<Span>) = spanned_tokens(&self.text).into_iter().unzip();
        let wanted = tokens(quote);
        let start = find_phrase(&words, &wanted)?;
        Some((spans[start].start..spans[start + wanted.len() - 1].end).into())
    }

    /// Its stretches of some substance that lie outside all these quotations.
    pub fn unquoted<'a>(&self, quotes: impl Iterator<Item = &'a str>) -> Vec<String> {
        const FEWEST_WORDS: usize = 3;
        let quoted: Vec<Span> = quotes.filter_map(|quote| self.find(quote)).collect();
        let words = spanned_tokens(&self.text);
        let is_quoted = |(_, word): &(String, Span)| quoted.iter().any(|it| (it.start..it.end).contains(&word.start));
        (words.split(is_quoted))
            .filter(|stretch| stretch.iter().filter(|(word, _)| !is_function_word(word)).count() >= FEWEST_WORDS)
            .map(|stretch| self.text[stretch[0].1.start..stretch[stretch.len() - 1].1.end].to_owned())
            .collect()
    }
}

/// The one sentence that a quotation comes from, and the quotation as that spells it.
pub(crate) fn locate<'a>(sources: &'a [Source], quote: &str) -> Result<(&'a Source, &'a str), &'static str> {
    let words = tokens(quote);
    if words.iter().all(|word| is_function_word(word)) {
        return Err("its quotation has no word of substance");
    }
    let found = sources.iter().filter_map(|source| Some((source, source.find(quote)?.slice(&source.text))));
    let found: Vec<(&Source, &str)> = found.collect();
    match found[..] {
        [] => Err("its quotation is not in the document; quote exact words of one sentence"),
        [only] => Ok(only),
        _ => (found.into_iter().find(|(source, _)| tokens(&source.text) == words))
            .ok_or("its quotation stands in several sentences; quote more of the one that is meant"),
    }
}
