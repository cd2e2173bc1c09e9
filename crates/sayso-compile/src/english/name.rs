//! Names and values: a run of words is a [`Phrase`], whose [`Style`] says how literally it may be taken.

use sayso_core::step::{Decimal, Name, Value};
use sayso_core::words::{is_currency_sign, is_function_word, number_word};

use crate::lexicon::after;
use crate::token::{Shape, Token};

const MAX_WORDS: usize = 6;
const MAX_LOWER_CASE_WORDS: usize = 3;

/// From the most literal to the least.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd)]
pub enum Style {
    Quoted,
    /// Every word has a capital or is an address, code or number: "Oak Bench", "notes.txt".
    Proper,
    /// Only the first word need have a capital: "Add to basket".
    Capitalised,
    /// A description in lower case.
    Loose,
}

#[derive(Clone)]
pub struct Phrase {
    pub text: String,
    pub style: Style,
}

impl Phrase {
    pub fn name(self) -> Name {
        if self.style == Style::Loose { Name::Like(self.text) } else { Name::Exact(self.text) }
    }
}

/// Whether a word can only be meant literally: a number, address, code or an outline's placeholder.
pub fn is_literal(token: &Token) -> bool {
    token.text.contains(|letter: char| letter.is_ascii_digit() || "@./_<".contains(letter) || is_currency_sign(letter))
}

pub fn is_proper(token: &Token) -> bool {
    token.text.starts_with(char::is_uppercase) || is_literal(token)
}

/// One quotation, or a few words with no structure of their own.
pub fn phrase(tokens: &[Token]) -> Option<Phrase> {
    if let [token] = tokens
        && token.shape == Shape::Quoted
    {
        return (!token.text.trim().is_empty()).then(|| Phrase { text: token.text.clone(), style: Style::Quoted });
    }
    let (first, last) = tokens.first().zip(tokens.last()).filter(|_| tokens.len() <= MAX_WORDS)?;
    let joins = |token: &Token| {
        token.is("&") || token.is("of") || token.text == "%" || token.text.chars().all(is_currency_sign)
    };
    let style = if tokens.iter().all(|token| is_proper(token) || joins(token)) {
        Style::Proper
    } else if first.text.starts_with(char::is_uppercase) {
        Style::Capitalised
    } else {
        Style::Loose
    };
    let is_plain = |token: &Token| {
        let word = token.lower.as_str();
        let lower_case = !is_proper(token);
        let adverb = word.len() > 5 && word.ends_with("ly");
        let describes = token.is_in("vague") || adverb || style == Style::Loose && is_function_word(word);
        (token.shape == Shape::Word || token.shape == Shape::Sign && joins(token))
            && !token.is_in("structure")
            && !["'s", "s'", "n't"].iter().any(|ending| word.ends_with(ending))
            && !word.contains(['(', ')'])
            && (word.starts_with('<') || !word.contains('>'))
            && (is_literal(token) || !word.contains(','))
            && !(lower_case && (describes || token.is("the") || token.is("a")))
    };
    let lower_case = tokens.iter().filter(|token| !is_proper(token)).count();
    // A description around a name, as in "customer Ann Lee", needs a rule of its own.
    let mixed = style == Style::Loose && lower_case < tokens.len();
    let rest = after("name-start", tokens).unwrap_or(tokens);
    let short = lower_case <= MAX_LOWER_CASE_WORDS;
    let bounded = !first.is("of") && !last.is("of") && !first.is("&") && !last.is("&");
    (short && bounded && !mixed && rest.iter().all(is_plain)).then(|| Phrase { text: join(tokens), style })
}

fn join(tokens: &[Token]) -> String {
    tokens.iter().map(|token| token.text.as_str()).collect::<Vec<_>>().join(" ")
}

/// A phrase that is not a loose description.
pub fn given(tokens: &[Token]) -> Option<Phrase> {
    phrase(tokens).filter(|phrase| phrase.style < Style::Loose)
}

/// What is typed or chosen. A single word in lower case will do, unless it describes a value: "text", "tomorrow".
pub fn typed(tokens: &[Token]) -> Option<Value> {
    match tokens {
        [Token { shape: Shape::Password(number), .. }] => return Some(Value::Password(*number)),
        [Token { shape: Shape::Quoted, text, .. }] => return Some(Value::Text(text.clone())),
        _ => {}
    }
    let phrase = phrase(tokens)?;
    let describes =
        |token: &Token| token.is_in("no-value") || token.is_in("field-noun") || number_word(&token.lower).is_some();
    let fits = match tokens {
        [word] => !describes(word),
        _ => phrase.style != Style::Loose && !describes(&tokens[0]),
    };
    fits.then_some(Value::Text(phrase.text))
}

/// What something is expected to be: a quotation, an amount or a name, but never a word such as "correct".
pub fn expected(tokens: &[Token]) -> Option<Value> {
    let is_figure = |token: &Token| token.shape == Shape::Word && token.text.parse::<Decimal>().is_ok();
    let measure = tokens.chunks(2).all(|pair| matches!(pair, [count, unit] if is_figure(count) && unit.is_in("unit")));
    if measure && !tokens.is_empty() {
        return Some(Value::Text(join(tokens)));
    }
    let phrase = given(tokens).filter(|phrase| phrase.style == Style::Quoted || typed(tokens).is_some())?;
    let number = phrase.text.parse::<Decimal>().ok().filter(|number| number.to_string() == phrase.text);
    Some(number.filter(|_| phrase.style != Style::Quoted).map_or(Value::Text(phrase.text), Value::Number))
}
