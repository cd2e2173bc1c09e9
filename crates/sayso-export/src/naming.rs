//! Gives a name to each long locator that a test uses more than once.

use sayso_core::words::tokens;

use crate::helper;
use crate::js::{Js, Statement, word};
use crate::layout::flat;
use crate::scene::Book;

const SHORTEST: usize = 36;

/// The texts among some arguments, and the words of their patterns.
fn texts(arguments: &[Js]) -> Vec<String> {
    let words = |js: &Js| match js {
        Js::Text(text) => Some(text.clone()),
        Js::Pattern(source) => Some(source.replace(r"\W", " ").replace(r"\d", " ")),
        _ => None,
    };
    arguments.iter().flat_map(Js::all).filter_map(words).collect()
}

/// What to call a locator that starts at the page and depends on nothing else. `named` are those that have a name.
fn title(js: &Js, named: &[(String, Js)]) -> Option<String> {
    let (name, inner, given) = match js {
        Js::Word(word) if word == "page" => return Some(String::new()),
        Js::Word(word) => return title(&named.iter().find(|(name, _)| name == word)?.1, named),
        Js::Call(callee, given) => match &**callee {
            Js::Member(inner, name) => (*name, &**inner, &given[..]),
            Js::Word(name) if helper::is_query(name) => (name.as_str(), given.first()?, &given[1..]),
            _ => return None,
        },
        _ => return None,
    };
    let is_fixed = |js: &Js| match js {
        Js::Word(word) => {
            ["page", "true"].contains(&word.as_str())
                || word.parse::<usize>().is_ok()
                || helper::is_query(word)
                || named.iter().any(|(name, _)| name == word)
        }
        _ => true,
    };
    let (outer, texts) = (title(inner, named).filter(|_| given.iter().flat_map(Js::all).all(is_fixed))?, texts(given));
    let texts: Vec<&str> = texts.iter().map(String::as_str).collect();
    let few = |text: &str| tokens(text).into_iter().take(3).collect::<Vec<_>>().join(" ");
    let member = |name: &str| format!("{} {}", outer.trim_end_matches('s'), few(name));
    Some(match (name, &texts[..]) {
        ("getByRole", ["row"]) => "rows".into(),
        ("getByRole", ["listitem"]) => "items".into(),
        ("getByRole", ["textbox" | "searchbox" | "spinbutton" | "combobox", name]) => format!("{} field", few(name)),
        ("getByRole", [role, name]) => format!("{} {role}", few(name)),
        ("getByRole" | "locator" | "getByTestId", [words]) => words.rsplit(' ').next()?.to_owned(),
        ("named" | "containing", [name]) if !name.starts_with(char::is_alphabetic) => member(name),
        ("containing", [words]) => format!("{} {}", few(words), outer.trim_end_matches('s')),
        ("getByTitle" | "getByPlaceholder" | "text" | "control", [words]) if words.starts_with(char::is_alphabetic) => {
            few(words)
        }
        ("named", [name]) => format!("{} {}", few(name), outer.trim_end_matches('s')),
        ("after" | "before", [label]) => format!("{} value", few(label)),
        ("cell", [column]) => format!("{} cell", few(column)),
        ("contentFrame", _) => "frame".into(),
        ("section", _) => format!("{} section", outer.trim_end_matches(" heading")),
        ("first" | "last", _) if ["rows", "items"].contains(&outer.as_str()) => {
            format!("{name} {}", outer.trim_end_matches('s'))
        }
        ("shown" | "filter" | "and", _) => outer,
        ("or", _) => "region".into(),
        _ => return None,
    })
}

/// Replaces the locators in `code` by names, and gives their definitions, each after those that it uses.
pub fn name_locators(code: &mut [&mut Statement], book: &Book) -> Vec<(String, Js)> {
    let mut named: Vec<(String, Js)> = Vec::new();
    // A locator stays with the page that it was made for.
    if code.iter().any(|statement| matches!(statement, Statement::Assign(name, _) if name == "page")) {
        return named;
    }
    loop {
        let defined = named.iter().flat_map(|(_, js)| js.all().into_iter().skip(1));
        let all: Vec<&Js> = code.iter().flat_map(|statement| statement.expressions()).chain(defined).collect();
        let repeated = all.iter().filter(|js| matches!(js, Js::Call(..))).filter_map(|js| {
            let (length, title) = (flat(js).len(), title(js, &named)?);
            let uses = all.iter().filter(|other| *other == js).count();
            (uses > 1 && length >= SHORTEST).then(|| (length * (uses - 1), title, (*js).clone()))
        });
        let Some((_, title, locator)) = repeated.max_by_key(|(saving, ..)| *saving) else { return named };
        let name = book.declare(&title, "");
        code.iter_mut().for_each(|statement| statement.replace(&locator, &word(&name)));
        let first_user = named.iter().position(|(_, js)| js.all().contains(&&locator)).unwrap_or(named.len());
        named.iter_mut().for_each(|(_, js)| js.replace(&locator, &word(&name)));
        named.insert(first_user, (name, locator));
    }
}
