//! `says`: whether a text says what a tester paraphrased.

use sayso_core::scenario::Span;
use sayso_core::words::{is_function_word, spanned_tokens, tokens};

use crate::check::Truth;
use crate::lexicon::{are_opposites, concepts, hints, negation, tells_of_success};

/// A clause's content words, and whether it denies them.
struct Clause {
    words: Vec<String>,
    denied: bool,
    /// The words that stand for their negative, as "valid" does for "invalid".
    inverted: Vec<String>,
}

fn clause(text: &str) -> Clause {
    let mut clause = Clause { words: Vec::new(), denied: false, inverted: Vec::new() };
    let telling: Vec<String> =
        tokens(text).into_iter().filter(|word| !is_function_word(word) || word == "in" || word == "on").collect();
    for word in concepts(&telling).into_iter().filter(|word| word != "in" && word != "on") {
        match negation(&word) {
            Some("") => clause.denied = true,
            Some(base) => {
                clause.words.push(base.to_owned());
                clause.inverted.push(base.to_owned());
            }
            None => clause.words.push(word),
        }
    }
    clause
}

fn clauses(text: &str) -> Vec<Clause> {
    let marked =
        [". ", "! ", "? ", "; ", ", ", " but "].iter().fold(text.to_owned(), |text, mark| text.replace(mark, "\n"));
    marked.lines().map(clause).collect()
}

/// Whether `text` has a phrase word for word. Where each mention is denied, as "saved" is in "could not be saved",
/// that is unknown.
pub(crate) fn mentions(text: &str, phrase: &[String]) -> Truth {
    let (words, spans): (Vec<String>, Vec<Span>) = spanned_tokens(text).into_iter().unzip();
    let is_denied = |at: usize| {
        let joined =
            |before: &usize| text[spans[*before].end..spans[before + 1].start].chars().all(|letter| letter == ' ');
        let is_auxiliary =
            |before: &usize| ["be", "been", "yet", "longer", "a", "an"].contains(&words[*before].as_str());
        let denial =
            (0..at).rev().take_while(joined).find(|before| !is_auxiliary(before)).map(|before| words[before].as_str());
        denial.is_some_and(|word| {
            ["not", "never", "cannot"].contains(&word)
                || word.ends_with("n't")
                || word == "no" && words[at].starts_with(char::is_alphabetic)
        })
    };
    let places = words.windows(phrase.len().max(1)).enumerate().filter(|(_, window)| *window == phrase);
    Truth::any(places.map(|(at, _)| if is_denied(at) { Truth::Unknown } else { Truth::True }))
}

/// Each line of `text` is weighed by itself.
pub(crate) fn says(text: &str, paraphrase: &str) -> Truth {
    let wanted = clauses(paraphrase);
    Truth::any(text.lines().map(|line| compare(&clauses(line), &wanted, line.len() == text.len())))
}

fn compare(found: &[Clause], wanted: &[Clause], is_whole_message: bool) -> Truth {
    let words = || wanted.iter().flat_map(|clause| &clause.words);
    let present = || found.iter().flat_map(|clause| &clause.words);
    let lacking: Vec<&String> = words().filter(|word| !present().any(|other| other == *word)).collect();
    let (total, matched) = (words().count(), words().count() - lacking.len());
    if total == 0 {
        return Truth::Unknown;
    }
    if lacking.is_empty() {
        return Truth::all(wanted.iter().filter(|clause| !clause.words.is_empty()).map(|clause| agrees(found, clause)));
    }
    let is_contradicted = |word: &&String| {
        word.contains(|letter: char| letter.is_ascii_digit()) || present().any(|other| are_opposites(word, other))
    };
    let is_related = matched * 2 > total || is_whole_message && matched * 2 == total;
    let outcomes_differ = matches!((outcome(found), outcome(wanted)), (Some(one), Some(other)) if one != other);
    if is_related && !outcomes_differ && !lacking.iter().any(is_contradicted) { Truth::Unknown } else { Truth::False }
}

/// Whether some words are a form of one of the paraphrase's, or are a negation.
pub(crate) fn bears_on(words: &str, paraphrase: &str) -> bool {
    let own = clause(words);
    match &own.words[..] {
        [] => own.denied && tokens(words).len() == 1,
        [word] => !own.denied && clauses(paraphrase).iter().any(|wanted| wanted.words.contains(word)),
        _ => false,
    }
}

/// Whether a message has a word of refusal, and none of success.
pub(crate) fn refuses(text: &str) -> bool {
    let told: Vec<bool> = concepts(&tokens(text)).iter().filter_map(|word| tells_of_success(word)).collect();
    !told.is_empty() && !told.contains(&true)
}

/// Whether `text` could be a complaint: it refuses, denies or asks for something.
pub(crate) fn complains(text: &str) -> bool {
    let clause = clause(text);
    let pleads = |word: &String| hints("plea").contains(&word.as_str());
    refuses(text) || clause.denied || !clause.inverted.is_empty() || tokens(text).iter().any(pleads)
}

/// Whether `text` says all of a paraphrase but its subject, which is one of `subjects`, in a clause that has no other:
/// "Dune, lent for 14 days" for "the book is lent for 14 days".
pub(crate) fn says_of_its_subject(text: &str, paraphrase: &str, subjects: &[String]) -> bool {
    let [wanted] = &clauses(paraphrase)[..] else { return false };
    let Some((subject, rest)) = wanted.words.split_first() else { return false };
    let is_the_rest =
        |clause: &Clause| clause.words == rest && clause.denied == wanted.denied && clause.inverted == wanted.inverted;
    rest.len() >= 3 && subjects.contains(subject) && clauses(text).iter().any(is_the_rest)
}

/// Whether the clauses report a success or a refusal, where their words tell.
fn outcome(clauses: &[Clause]) -> Option<bool> {
    let told = clauses.iter().flat_map(|clause| &clause.words).filter_map(|word| tells_of_success(word));
    let negative = clauses.iter().filter(|clause| clause.denied || !clause.inverted.is_empty()).map(|_| false);
    told.chain(negative).min()
}

/// Whether the clauses that have the wanted words deny them exactly when the wanted clause does.
fn agrees(found: &[Clause], wanted: &Clause) -> Truth {
    let is_negative = |clause: &Clause| clause.denied != clause.inverted.iter().any(|word| wanted.words.contains(word));
    let shared = |clause: &Clause| wanted.words.iter().filter(|word| clause.words.contains(word)).count();
    let complete: Vec<&Clause> = found.iter().filter(|clause| shared(clause) == wanted.words.len()).collect();
    if !complete.is_empty() {
        return Truth::agreed(complete.into_iter().map(|clause| (is_negative(clause) == is_negative(wanted)).into()));
    }
    let any_negative = found.iter().filter(|clause| shared(clause) > 0).any(is_negative);
    if any_negative == is_negative(wanted) { Truth::True } else { Truth::Unknown }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_denied_phrase_is_not_plainly_there() {
        for (text, truth) in [
            ("Draft saved", Truth::True),
            ("It could not be saved", Truth::Unknown),
            ("Hasn't been saved", Truth::Unknown),
            ("Shared: no\nSaved", Truth::True),
            ("Unsaved", Truth::False),
        ] {
            assert_eq!(mentions(text, &tokens("saved")), truth, "{text}");
        }
    }

    #[test]
    fn a_paraphrase_needs_every_word_and_the_same_polarity() {
        for (text, paraphrase, truth) in [
            ("Your booking has been cancelled.", "the booking was canceled", Truth::True),
            ("Invalid date", "the date is not valid", Truth::True),
            ("Sorry, the codes didn't match.", "codes do not match", Truth::True),
            ("Lamp removed from your cart", "lamp was deleted from the basket", Truth::True),
            ("You are now logged in", "I am signed in", Truth::True),
            ("You are now logged out", "I am signed in", Truth::False),
            ("The booking could not be cancelled", "the booking was cancelled", Truth::False),
            ("Failed: could not save the draft", "draft saved", Truth::False),
            ("Lamp removed from the basket", "lamp added to the basket", Truth::False),
            ("3 files were moved", "2 files moved", Truth::False),
            ("Seat confirmed", "the seat is taken", Truth::False),
            ("The link has expired", "link sent", Truth::False),
            ("The link is no longer good", "the link has expired", Truth::Unknown),
            ("Welcome back", "the booking was cancelled", Truth::False),
            ("The booking was called off", "the booking was cancelled", Truth::Unknown),
            ("anything", "it is", Truth::Unknown),
        ] {
            assert_eq!(says(text, paraphrase), truth, "{text:?} says {paraphrase:?}");
        }
    }
}
