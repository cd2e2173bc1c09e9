//! Splits a step into [`Token`]s.

use super::ParseError;
use crate::scenario::Span;
use crate::secret::variable_at;

#[derive(Clone, Debug, PartialEq)]
pub enum Token {
    /// A keyword, number, ordinal or sign, in lower case.
    Word(String),
    Text(String),
    Noted(String),
}

pub fn tokens(source: &str) -> Result<Vec<(Token, Span)>, ParseError> {
    let mut tokens = Vec::new();
    let mut start = 0;
    while let Some(first) = source[start..].chars().next() {
        let rest = &source[start..];
        let error =
            |message: &str, length: usize| ParseError { message: message.into(), span: (start..start + length).into() };
        let (token, length) = match first {
            _ if first.is_whitespace() => {
                start += first.len_utf8();
                continue;
            }
            '"' | '“' => text(rest, first).ok_or_else(|| error("this text has no closing quote", rest.len()))?,
            '$' if variable_at(rest).is_some() => {
                let length = rest.find('}').map_or(rest.len(), |end| end + 1);
                (Token::Text(rest[..length].to_owned()), length)
            }
            '@' => match path_length(&rest[1..]) {
                0 => return Err(error("expected a name after `@`", 1)),
                length => (Token::Noted(rest[1..=length].to_owned()), length + 1),
            },
            _ => {
                let length = match word_length(rest) {
                    0 if ["<=", ">=", "!="].iter().any(|sign| rest.starts_with(sign)) => 2,
                    0 if "()[],:=<>+-*/".contains(first) => 1,
                    0 => {
                        return Err(error(
                            &format!("unexpected `{first}`; text goes in double quotes"),
                            first.len_utf8(),
                        ));
                    }
                    length => length,
                };
                (Token::Word(rest[..length].to_lowercase()), length)
            }
        };
        tokens.push((token, (start..start + length).into()));
        start += length;
    }
    Ok(tokens)
}

/// A name with its fields, as in `order.lines.1.price`.
fn path_length(text: &str) -> usize {
    let mut length = word_length(text);
    while let Some(field @ 1..) = text[length..].strip_prefix('.').filter(|_| length > 0).map(word_length) {
        length += 1 + field;
    }
    length
}

/// A hyphen joins letters (`double-click`) and a point joins digits (`3.95`), so `@count-1` is a subtraction.
fn word_length(text: &str) -> usize {
    let mut chars = text.char_indices().peekable();
    while let Some((at, letter)) = chars.next() {
        let next = chars.peek().map_or(' ', |(_, next)| *next);
        let joins = at > 0 && (letter == '-' && next.is_alphabetic() || letter == '.' && next.is_ascii_digit());
        if !(letter.is_alphanumeric() || letter == '_' || joins) {
            return at;
        }
    }
    text.len()
}

fn text(source: &str, opening: char) -> Option<(Token, usize)> {
    let closing = if opening == '"' { '"' } else { '”' };
    let mut value = String::new();
    let mut chars = source.char_indices().skip(1);
    loop {
        match chars.next()? {
            (at, letter) if letter == closing => return Some((Token::Text(value), at + letter.len_utf8())),
            (_, '\\') => match chars.next()?.1 {
                'n' => value.push('\n'),
                'r' => value.push('\r'),
                't' => value.push('\t'),
                escaped @ ('"' | '\\') => value.push(escaped),
                other => value.extend(['\\', other]),
            },
            (_, letter) => value.push(letter),
        }
    }
}
