//! Signing in, with an account that the clause gives or that the prose before the steps gave.

use sayso_core::scenario::{Role, Sentence};
use sayso_core::step::{Action, Value};

use super::name;
use crate::lexicon::{after, is};
use crate::token::{Shape, Token, placeholders, tokenize};

/// A user and the number of a password.
type Account = (String, Option<usize>);

pub fn sign_in(tokens: &[Token], earlier: &[Sentence]) -> Option<Action> {
    let (user, password) = if tokens.is_empty() || is("given-account", tokens) {
        // Once a second password has been mentioned, it is unclear whose turn it is.
        let (user, password) = given(earlier, None)?;
        let mut mentioned = earlier.iter().flat_map(|sentence| placeholders(&sentence.text));
        mentioned.all(|(number, _)| Some(number) == password).then_some((user, password))?
    } else {
        match account(tokens)? {
            (user, None) => given(earlier, Some(&user))?,
            complete => complete,
        }
    };
    Some(Action::SignIn { user: Value::Text(user), password: Value::Password(password?) })
}

/// The one account, or the one of that user, that the context gives. An earlier step may have tried a wrong password.
fn given(earlier: &[Sentence], user: Option<&str>) -> Option<Account> {
    let context = earlier.iter().filter(|sentence| sentence.role == Role::Context);
    let mut accounts: Vec<Account> = context
        .filter_map(|sentence| account(after("data-label", &tokenize(&sentence.text))?))
        .filter(|(name, password)| password.is_some() && user.is_none_or(|user| user == name))
        .collect();
    accounts.dedup();
    accounts.pop().filter(|_| accounts.is_empty())
}

/// "as ann with password X", "(user ann, password X)", ": ann / X", "as ann"
fn account(tokens: &[Token]) -> Option<Account> {
    let is_sign = |token: &Token| [",", "(", ")", ":", "/", "=", "."].iter().any(|sign| token.is(sign));
    let is_filler = |token: &Token| is_sign(token) || token.is_in("account-filler") || token.is_in("account-lead");
    let mut places: Vec<usize> = (0..tokens.len()).filter(|at| !is_filler(&tokens[*at])).collect();
    let role = matches!(places[..], [role, user, _] if user == role + 1 && tokens[role].is_in("account-role"));
    if role {
        places.remove(0);
    }
    let (at, password) = match places[..] {
        [user] => (user, None),
        [user, password] => match tokens[password].shape {
            Shape::Password(number) => (user, Some(number)),
            _ => return None,
        },
        _ => return None,
    };
    let lead = &tokens[at.checked_sub(1)?];
    let introduced = role || lead.is_in("account-lead") || lead.is(":") || lead.is("=");
    let finished = tokens[places[places.len() - 1] + 1..].iter().all(|token| {
        is_sign(token) || password.is_some() && ["as", "the", "password"].iter().any(|word| token.is(word))
    });
    let user = name::phrase(&tokens[at..=at]).filter(|_| introduced && finished)?.text;
    // In "ann/[password 1]" the slash is part of the word.
    Some((if password.is_some() { user.trim_end_matches('/').to_owned() } else { user }, password))
}
