//! Where on the page an answer came from, for those who must find it again without the oracle.

use sayso_core::step::{Set, Unit};
use sayso_core::words::{is_function_word, tokens};

use crate::amount::{self, Amount};
use crate::check::Truth;
use crate::find::Purpose;
use crate::lexicon::{ICON_MEANINGS, has_identifier_word, hints, icon_meaning};
use crate::naming::{Style, Wanted};
use crate::oracle::{Oracle, Trouble};
use crate::paraphrase::{bears_on, says};
use crate::perceive::Thing;

impl Oracle<'_> {
    /// The members that are counted or gone through.
    pub fn all_members(&self, set: &Set) -> Result<Vec<Thing>, Trouble> {
        self.members(set, Purpose::Survey)
    }

    /// The heading and the record's cell in the column that has this name, or else one like it.
    pub fn column_and_cell(&self, record: Thing, label: &str) -> Option<(Thing, Thing)> {
        let in_style = |style| self.cell_in(record, &Wanted::new(label, style));
        let (cell, _) = in_style(Style::Exact).or_else(|| in_style(Style::Like))?;
        let (list, _) = self.view.record_around(record)?;
        let heading = list.columns.iter().find(|heading| self.view.cell_under(record, **heading) == Some(cell))?;
        Some((*heading, cell))
    }

    /// The amount that is all of a text.
    pub fn whole_amount(&self, text: &str) -> Option<Amount> {
        amount::whole(text, self.lang())
    }

    /// The amounts of a unit in a text.
    pub fn amounts_in(&self, text: &str, unit: Unit) -> Vec<Amount> {
        amount::of_unit(text, unit, self.lang()).into_iter().map(|found| found.amount).collect()
    }

    pub fn has_decimal_comma(&self) -> bool {
        amount::has_decimal_comma(self.lang())
    }

    /// Whether a class name is a sign of an `error` or a `message`.
    pub fn is_hint_of(class: &str, kind: &str) -> bool {
        has_identifier_word(class, hints(kind))
    }
}

/// The words of `text` by which it says a paraphrase, and its negations. Nothing if these alone do not say it.
pub fn wording_of(text: &str, paraphrase: &str) -> Option<String> {
    let words = tokens(text);
    let mut kept: Vec<&[String]> = Vec::new();
    let mut at = 0;
    while at < words.len() {
        // A synonym may be a phrase, such as "logged in".
        let mut phrases = (1..=3).filter_map(|length| words.get(at..at + length));
        let phrase = phrases.find(|phrase| !is_function_word(&phrase[0]) && bears_on(&phrase.join(" "), paraphrase));
        at += phrase.map_or(1, <[String]>::len);
        kept.extend(phrase.filter(|phrase| !kept.contains(phrase)));
    }
    let wording = kept.concat().join(" ");
    let without_negations = || kept.iter().filter(|phrase| !bears_on(&phrase.join(" "), "")).flat_map(|one| one.iter());
    let bare = without_negations().cloned().collect::<Vec<_>>().join(" ");
    // A negation may belong to another clause.
    let is_enough = [&wording, &bare].iter().any(|words| says(words, paraphrase) == Truth::True);
    (is_enough && says(text, paraphrase) == Truth::True).then_some(wording)
}

/// All that icon sets call the picture with this name.
pub fn icon_names(name: &str) -> Vec<String> {
    let Some(meaning) = icon_meaning(name) else { return vec![name.to_owned()] };
    let alike = ICON_MEANINGS.iter().filter(|(_, other)| **other == meaning);
    let mut names: Vec<String> = alike.map(|(word, _)| (*word).to_owned()).collect();
    names.sort();
    names
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_wording_has_only_what_the_paraphrase_asks_for() {
        for (text, paraphrase, wording) in [
            ("Dune was removed from your cart today", "Dune is deleted from the basket", Some("dune removed cart")),
            ("Sorry, the codes didn't match.", "codes do not match", Some("codes didn't match")),
            ("The loan could not be renewed", "the loan was renewed", None),
        ] {
            assert_eq!(wording_of(text, paraphrase).as_deref(), wording, "{text}");
        }
    }
}
