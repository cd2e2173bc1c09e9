//! What is said to be seen, or not seen: a thing, several quotations, a number of records or a message.
//!
//! These rules are stricter than those for targets. A description that matches too much makes a presence check pass
//! wrongly, and one that matches nothing does the same for an absence check.

use sayso_core::step::{Check, Comparison, Kind, Relation, Set, Value};
use sayso_core::words::{is_function_word, number_word};

use super::name::{self, Style};
use super::noun::{self, Article, Noun, Thing};
use crate::lexicon::{after, has, longest};
use crate::token::{Shape, Token, tokenize};

const BOUNDS: &[(&str, Comparison)] = &[
    ("bound exactly", Comparison::Equal),
    ("bound at least", Comparison::AtLeast),
    ("bound at most", Comparison::AtMost),
    ("bound more", Comparison::Greater),
    ("bound fewer", Comparison::Less),
];

/// What the predicate says about the things.
#[derive(Clone, Default)]
pub struct Sight {
    pub negated: bool,
    /// They are records of a list.
    pub listed: bool,
    /// They came into view, and may go again.
    pub arrived: bool,
    pub scope: Option<(Relation, Set)>,
}

impl Sight {
    /// The checks for seeing what `tokens` name.
    pub fn of(&self, tokens: &[Token]) -> Option<Vec<Check>> {
        let one = || self.count(tokens).or_else(|| self.message(tokens)).or_else(|| self.thing(tokens));
        one().map(|check| vec![check]).or_else(|| self.quotations(tokens))
    }

    fn thing(&self, tokens: &[Token]) -> Option<Check> {
        let denied = tokens.first().is_some_and(|first| first.is("no") && first.text == "no");
        let any = self.negated && tokens.first().is_some_and(|first| first.is("any"));
        let mut thing = noun::thing(&tokens[usize::from(denied || any)..])?;
        // "No Results is shown" may quote the page.
        if denied && (self.negated || thing.noun.is_none() && thing.style() != Some(Style::Quoted)) {
            return None;
        }
        if denied || any {
            thing.article = Article::Indefinite;
        }
        let absent = denied || self.negated;
        let set = self.set(thing, absent)?;
        let fleeting = self.arrived && matches!(set.head(), Some((Kind::Message, _)));
        Some(if absent {
            Check::Absent(set)
        } else if fleeting {
            Check::Appears(set)
        } else {
            Check::Visible(set)
        })
    }

    /// The thing as the subject of a check, if the words pin it down.
    pub fn set(&self, mut thing: Thing, absent: bool) -> Option<Set> {
        if thing.scope.is_some() && self.scope.is_some() {
            return None;
        }
        thing.scope = match (thing.scope.take().or(self.scope.clone()), thing.kind()) {
            (Some((Relation::Near | Relation::Below, field)), Some(Kind::Error)) if is_field(&field) => {
                Some((Relation::Of, field))
            }
            // "Below" and "near" reach further than the sentence means.
            (Some((relation, _)), _) if relation != Relation::In => return None,
            (scope, _) => scope,
        };
        let pinned = match (thing.kind(), thing.style()) {
            (Some(Kind::Page), _) => false,
            (None, Some(Style::Quoted)) => true,
            (None, Some(style)) => {
                thing.article == Article::Bare && (style == Style::Proper || style < Style::Loose && !absent)
            }
            (Some(Kind::Message | Kind::Error | Kind::Text), Some(style)) => style == Style::Quoted,
            (Some(Kind::Dialog | Kind::Section | Kind::Form | Kind::List | Kind::Menu), Some(style)) => {
                !absent || style == Style::Quoted
            }
            (Some(_), Some(Style::Loose)) => !absent,
            (Some(_), Some(_)) => !absent || thing.noun != Some(Noun::Icon),
            (Some(Kind::Dialog | Kind::Message | Kind::Error), None) => true,
            (Some(Kind::Header | Kind::Footer | Kind::Sidebar | Kind::Breadcrumb), None) => true,
            (_, None) => false,
        };
        let counted = thing.style() != Some(Style::Quoted)
            && thing.name.as_ref().is_some_and(|name| name.text.split(' ').next().is_some_and(is_count));
        let kind = if self.listed { Kind::Row } else { Kind::Text };
        // The words must be gone even where the page does not mark them as a message, or has more words in it.
        if absent && thing.name.is_some() && matches!(thing.kind(), Some(Kind::Message | Kind::Error)) {
            thing.noun = Some(Noun::Kind(Kind::Text));
            thing.scope = thing.scope.filter(|(relation, _)| *relation == Relation::In);
        }
        let fits = !self.listed || matches!(thing.kind(), None | Some(Kind::Row));
        (pinned && fits && !counted && !(absent && thing.ordinal.is_some())).then(|| thing.set(kind))
    }

    /// `"A", "B" and "C"`, perhaps with one scope for all. "Not A and B" is left open, since it may deny only the pair.
    fn quotations(&self, tokens: &[Token]) -> Option<Vec<Check>> {
        let last = tokens.iter().rposition(|token| token.is("and")).filter(|_| !self.negated)?;
        let (items, scope) = tokens.split_at_checked(last + 2)?;
        let items = items.split(|token| token.is(",") || token.is("and")).filter(|item| !item.is_empty());
        let check = |item: &[Token]| match item {
            [Token { shape: Shape::Quoted, .. }] => self.thing(&[item, scope].concat()),
            _ => None,
        };
        items.map(check).collect::<Option<Vec<_>>>().filter(|checks| checks.len() > 1)
    }

    /// "three rows", "at least 2 results in the Hits section"; with "listed", also "three orders".
    fn count(&self, tokens: &[Token]) -> Option<Check> {
        let (comparison, rest) = longest(BOUNDS, tokens).unwrap_or((Comparison::Equal, tokens));
        let [count, noun, rest @ ..] = rest else { return None };
        let none = count.is("no") && count.text == "no" && noun.is_in("record");
        let count = if none { 0 } else { number(count)? };
        let scope = match rest {
            [] => self.scope.clone(),
            _ => noun::scope(rest).filter(|_| self.scope.is_none())?,
        };
        let plural = noun.lower.ends_with('s') || count == 1;
        let plain = plural && !noun.is_in("unit") && name::phrase(std::slice::from_ref(noun)).is_some();
        let other_kind =
            noun::thing(&tokenize(noun.lower.trim_end_matches('s'))).is_some_and(|thing| thing.noun.is_some());
        if self.negated || noun.text != noun.lower || !(noun.is_in("record") || self.listed && plain && !other_kind) {
            return None;
        }
        let rows = match scope {
            Some((Relation::In, region)) if region != Set::any(Kind::List) => {
                Set::any(Kind::Row).related(Relation::In, region)
            }
            Some((Relation::In, _)) | None => Set::any(Kind::Row),
            Some(_) => return None,
        };
        Some(Check::Compare(Value::Count(rows), comparison, Value::Number(count.into())))
    }

    /// "a message saying …"
    fn message(&self, tokens: &[Token]) -> Option<Check> {
        let (at, words) = (1..tokens.len()).find_map(|at| Some((at, after("saying", &tokens[at..])?)))?;
        let thing = noun::thing(&tokens[..at]).filter(|_| !self.negated && !self.listed)?;
        let speaks = matches!(thing.kind()?, Kind::Message | Kind::Error | Kind::Dialog);
        report(self.set(thing, false).filter(|_| speaks)?, words)
    }
}

fn is_field(set: &Set) -> bool {
    matches!(set.head(), Some((Kind::Field, Some(_))))
}

fn is_count(word: &str) -> bool {
    word.parse::<u16>().is_ok() || number_word(&word.to_lowercase()).is_some()
}

/// A count in digits or words.
pub fn number(token: &Token) -> Option<u32> {
    let cardinal = |word: &&str| has("cardinal", word.rsplit('-').next().unwrap_or(word));
    let word = Some(token.lower.as_str()).filter(|_| token.shape == Shape::Word)?;
    word.parse().ok().or(Some(word).filter(cardinal).and_then(number_word))
}

/// What `speaker` says: a quotation must be contained in it, and other words are a paraphrase.
pub fn report(speaker: Set, words: &[Token]) -> Option<Check> {
    let (comparison, text) = match words {
        [quotation] | [Token { shape: Shape::Sign, .. }, quotation] if quotation.shape == Shape::Quoted => {
            let introduced = words.len() == 1 || words[0].is(":") || words[0].is(",");
            (Comparison::Contains, name::phrase(&words[words.len() - 1..]).filter(|_| introduced)?.text)
        }
        [that, rest @ ..] if that.is("that") => (Comparison::Says, paraphrase(rest)?),
        [first, ..] if first.shape == Shape::Quoted => return None,
        _ => (Comparison::Says, paraphrase(words)?),
    };
    Some(Check::Compare(Value::Content(speaker), comparison, Value::Text(text)))
}

fn paraphrase(words: &[Token]) -> Option<String> {
    let fits = |token: &Token| {
        matches!(token.shape, Shape::Word | Shape::Quoted) && !token.is_in("pointing") && !token.is_in("separator")
    };
    let substantial = words.iter().any(|token| !is_function_word(&token.lower));
    // "Says the total" names what is said without giving it.
    let names = words.first()?.is("the") && words.len() <= 3;
    let texts: Vec<&str> = words.iter().map(|token| token.text.as_str()).collect();
    (substantial && !names && words.iter().all(fits)).then(|| texts.join(" "))
}
