//! Cucumber's tag expressions, such as `@smoke and not (@slow or @wip)`. The `@` may be left out.

use std::fmt;
use std::iter::Peekable;
use std::str::FromStr;
use std::vec::IntoIter;

const DEEPEST: usize = 64;

#[derive(Clone, Debug)]
pub struct Tags {
    text: String,
    /// An empty expression holds for every scenario.
    root: Option<Node>,
}

#[derive(Clone, Debug)]
enum Node {
    Tag(String),
    Not(Box<Node>),
    All(Vec<Node>),
    Any(Vec<Node>),
}

#[derive(PartialEq)]
enum Token {
    Open,
    Close,
    Word(String),
}

type Tokens = Peekable<IntoIter<Token>>;

impl Tags {
    pub fn hold_for(&self, tags: &[String]) -> bool {
        self.root.as_ref().is_none_or(|root| root.holds_for(tags))
    }
}

impl Node {
    fn holds_for(&self, tags: &[String]) -> bool {
        match self {
            Self::Tag(name) => tags.iter().any(|tag| tag.trim_start_matches('@') == name.trim_start_matches('@')),
            Self::Not(node) => !node.holds_for(tags),
            Self::All(nodes) => nodes.iter().all(|node| node.holds_for(tags)),
            Self::Any(nodes) => nodes.iter().any(|node| node.holds_for(tags)),
        }
    }
}

impl FromStr for Tags {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let mut tokens = tokens(text)?.into_iter().peekable();
        let root = tokens.peek().is_some().then(|| alternatives(&mut tokens, 0)).transpose()?;
        match tokens.next() {
            None => Ok(Self { text: text.into(), root }),
            Some(Token::Close) => Err("a `)` has no `(`".into()),
            Some(_) => Err("two tags need `and` or `or` between them".into()),
        }
    }
}

impl fmt::Display for Tags {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}

fn tokens(text: &str) -> Result<Vec<Token>, String> {
    let (mut tokens, mut word, mut letters) = (Vec::new(), String::new(), text.chars());
    let is_special = |letter: &char| letter.is_whitespace() || "()\\".contains(*letter);
    loop {
        match letters.next() {
            Some('\\') => {
                word.push(
                    letters.next().filter(is_special).ok_or("a `\\` stands only before a space, `(`, `)` or `\\`")?,
                );
            }
            Some(letter) if !is_special(&letter) => word.push(letter),
            end => {
                tokens.extend((!word.is_empty()).then(|| Token::Word(std::mem::take(&mut word))));
                match end {
                    Some('(') => tokens.push(Token::Open),
                    Some(')') => tokens.push(Token::Close),
                    Some(_) => {}
                    None => return Ok(tokens),
                }
            }
        }
    }
}

fn alternatives(tokens: &mut Tokens, depth: usize) -> Result<Node, String> {
    joined_by("or", tokens, &|tokens| joined_by("and", tokens, &|tokens| term(tokens, depth)).map(Node::All))
        .map(Node::Any)
}

fn joined_by(
    operator: &str,
    tokens: &mut Tokens,
    part: &dyn Fn(&mut Tokens) -> Result<Node, String>,
) -> Result<Vec<Node>, String> {
    let mut parts = vec![part(tokens)?];
    while tokens.next_if_eq(&Token::Word(operator.into())).is_some() {
        parts.push(part(tokens)?);
    }
    Ok(parts)
}

fn term(tokens: &mut Tokens, depth: usize) -> Result<Node, String> {
    match tokens.next() {
        _ if depth > DEEPEST => Err("the expression is nested too deeply".into()),
        Some(Token::Word(word)) if word == "not" => Ok(Node::Not(Box::new(term(tokens, depth + 1)?))),
        Some(Token::Word(word)) if word.starts_with("~@") || word.contains(",@") => {
            Err("write `not @a` for `~@a`, and `@a or @b` for `@a,@b`".into())
        }
        Some(Token::Word(word)) if word != "and" && word != "or" => Ok(Node::Tag(word)),
        Some(Token::Open) => {
            let inner = alternatives(tokens, depth + 1)?;
            tokens.next_if_eq(&Token::Close).map(|_| inner).ok_or("a `(` has no `)`".into())
        }
        _ => Err("a tag is missing; write such as `@smoke and not @slow`".into()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn not_binds_before_and_which_binds_before_or() {
        let tags = ["@a".to_owned(), "b".to_owned(), "high (1)".to_owned()];
        let holding =
            ["", "@a", "a and @b", "a or c and d", "not c and a", "not not a", "(c or a)and b", r"high\ \(1\)"];
        let failing = ["@c", "@A", "(a or c) and d", "not a and c", "not (a or c)", "high"];
        for (texts, expected) in [(&holding[..], true), (&failing[..], false)] {
            for text in texts {
                assert_eq!(text.parse::<Tags>().unwrap().hold_for(&tags), expected, "{text}");
            }
        }
    }

    #[test]
    fn a_broken_expression_is_refused() {
        for text in ["a b", "a and", "or a", "(a", "a)", "()", "a not b", r"a\b", "~@a", "@a,@b", &"(".repeat(99_999)] {
            assert!(text.parse::<Tags>().is_err(), "{text}");
        }
    }
}
