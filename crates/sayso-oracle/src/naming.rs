//! How well a name in a step fits what something on the page is called.

use std::cell::OnceCell;

use sayso_core::words::{find_phrase, is_function_word, stem, tokens};

use crate::lexicon::{concepts, icon_meaning, plain_name, rewordings};

/// From best to worst. Only the best fit on a page counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Fit {
    Exact,
    /// Exact, but for a count, an icon or a second line.
    Short,
    /// Other words for the same thing.
    Equivalent,
    /// Words that apps often use in its place. This is a guess.
    Reworded,
    /// Has the words among others, or has them misspelt. Only `like` accepts this.
    Loose,
}

/// A name that is being looked for.
pub(crate) struct Wanted {
    pub text: String,
    pub words: Vec<String>,
    pub style: Style,
    plain: OnceCell<Vec<String>>,
    rewordings: OnceCell<Vec<Vec<String>>>,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Style {
    Exact,
    Like,
    Icon,
}

impl Wanted {
    pub fn new(text: &str, style: Style) -> Self {
        Self { text: text.to_owned(), words: tokens(text), style, plain: OnceCell::new(), rewordings: OnceCell::new() }
    }

    fn plain(&self) -> &Vec<String> {
        self.plain.get_or_init(|| plain_name(&self.words))
    }

    pub fn is(&self, name: &str) -> bool {
        // No name is many times as long as its words, and tokens of a whole page are not free.
        name.len() <= self.text.len() * 4 + 40 && tokens(name) == self.words
    }

    /// How the best of a thing's names fits, leaving equivalents aside.
    pub fn fit(&self, names: &[String], short_names: impl FnOnce() -> Vec<String>) -> Option<Fit> {
        if names.iter().any(|name| self.is(name)) {
            Some(Fit::Exact)
        } else if short_names().iter().any(|name| self.is(name)) {
            Some(Fit::Short)
        } else {
            (self.style == Style::Like && names.iter().any(|name| self.resembles(name))).then_some(Fit::Loose)
        }
    }

    /// Whether `name` says the same with synonyms and fillers, or goes on to name one of `subjects`, as "Save invoice"
    /// does on a page headed "Invoice".
    pub fn is_equivalent(&self, name: &str, subjects: &[String]) -> bool {
        goes_on_to(self.plain(), &plain_name(&tokens(name)), subjects)
    }

    /// Whether `name` is another usual way to put it, with or without the subject: "New" or "Add" for "Create invoice".
    pub fn is_reworded(&self, name: &str, subjects: &[String]) -> bool {
        let other = plain_name(&tokens(name));
        let mut wordings = self.rewordings.get_or_init(|| rewordings(self.plain())).iter().chain([self.plain()]);
        wordings.any(|wording| goes_on_to(wording, &other, subjects) || goes_on_to(&other, wording, subjects))
    }

    /// Whether `name` shares at least half of the words that matter. Except on a field, the first word says what a
    /// control does, and must be the same.
    pub fn overlaps(&self, name: &str, is_field: bool) -> bool {
        let telling = |words: &[String]| {
            plain_name(words)
                .into_iter()
                .filter(|word| !is_function_word(word))
                .map(|word| stem(&word))
                .collect::<Vec<_>>()
        };
        let (own, other) = (telling(&self.words), telling(&tokens(name)));
        own.len() > 1
            && (is_field || own.first() == other.first())
            && own.iter().filter(|word| other.contains(word)).count() * 2 >= own.len().max(other.len())
    }

    /// Whether `name` has every word that matters, give or take an inflection or a typing mistake.
    pub fn resembles(&self, name: &str) -> bool {
        let other = tokens(name);
        let has =
            |word: &String| other.iter().any(|candidate| stem(candidate) == stem(word) || is_typo(word, candidate));
        let mut telling = self.words.iter().filter(|word| !is_function_word(word)).peekable();
        other.len() <= self.words.len() + 12
            && (find_phrase(&other, &self.words).is_some()
                || telling.peek().is_some()
                    && (telling.all(has) || covers(&self::telling(name), &self::telling(&self.text))))
    }

    /// Whether one of an icon's words means what this name says.
    pub fn is_pictured_by(&self, icon_words: &[String]) -> bool {
        let meaning = |word: &str| icon_meaning(word).unwrap_or(word).to_owned();
        let mut own = self.words.iter().filter(|word| *word != "icon").map(|word| meaning(word)).peekable();
        own.peek().is_some() && own.all(|word| icon_words.iter().any(|other| meaning(other) == word))
    }
}

/// The stems of the words that matter, with synonyms and spellings folded.
pub(crate) fn telling(text: &str) -> Vec<String> {
    concepts(&tokens(text)).into_iter().filter(|word| !is_function_word(word)).collect()
}

/// Whether `words` have each of the `wanted` ones. "Owner" and "owned" are one word here.
pub(crate) fn covers(words: &[String], wanted: &[String]) -> bool {
    let is_doer = |doer: &str, verb: &str| {
        verb.len() >= 3 && doer.strip_prefix(verb).is_some_and(|ending| ["er", "or", "e"].contains(&ending))
    };
    wanted
        .iter()
        .all(|wanted| words.iter().any(|word| word == wanted || is_doer(word, wanted) || is_doer(wanted, word)))
}

fn goes_on_to(start: &[String], whole: &[String], subjects: &[String]) -> bool {
    let rest = whole.strip_prefix(start).filter(|_| !start.is_empty());
    rest.is_some_and(|rest| {
        rest.iter().all(|word| word.chars().all(char::is_alphabetic) && subjects.contains(&stem(word)))
    })
}

/// Whether two plain words of some length differ by one slip of the finger.
pub(crate) fn is_typo(one: &str, other: &str) -> bool {
    let is_plain = |word: &str| word.chars().count() >= 5 && word.chars().all(char::is_alphabetic);
    // "Stored" is no slip for "store", though "items" may be one for "item".
    let is_inflection = stem(one) == stem(other) && one.trim_end_matches('s') != other.trim_end_matches('s');
    is_plain(one) && is_plain(other) && !is_inflection && strsim::damerau_levenshtein(one, other) == 1
}

/// Whether two phrases differ only by a typing mistake in one word.
pub(crate) fn is_near(one: &[String], other: &[String]) -> bool {
    let mut differing = one.iter().zip(other).filter(|(a, b)| a != b);
    one.len() == other.len() && differing.next().is_some_and(|(a, b)| is_typo(a, b)) && differing.next().is_none()
}
