//! The one file that the tests share. Only the declarations that they need are written.

use std::collections::BTreeSet;

pub const NAME: &str = "sayso.ts";
const SOURCE: &str = include_str!("../helper/sayso.ts");
/// Matchers and fixtures, which are not imported. Each is listed on a line of its own.
const OPTIONAL: [&str; 5] = ["toShow", "toRead", "toLie", "toBeInOrder", "sessionOf"];

/// The source in paragraphs. One that is indented goes on with the declaration before it.
fn paragraphs() -> Vec<String> {
    let mut all: Vec<String> = Vec::new();
    for paragraph in SOURCE.trim_end().split("\n\n") {
        match all.last_mut().filter(|_| paragraph.starts_with(' ')) {
            Some(last) => *last = format!("{last}\n\n{paragraph}"),
            None => all.push(paragraph.to_owned()),
        }
    }
    all
}

/// The name that a paragraph declares, if it is not the head of the file.
fn declared(paragraph: &str) -> Option<&str> {
    let mut words = identifiers(paragraph).skip_while(|word| ["export", "async", "declare"].contains(word));
    words.next().filter(|word| ["function", "const", "type"].contains(word))?;
    words.next()
}

/// The words of some code, without those of its comments.
fn identifiers(code: &str) -> impl Iterator<Item = &str> {
    let lines = code.lines().filter(|line| !line.trim_start().starts_with(['/', '*']));
    lines.flat_map(|line| line.split(|letter: char| !letter.is_alphanumeric())).filter(|word| !word.is_empty())
}

/// Whether a test can import the name.
pub fn exports(name: &str) -> bool {
    let is_exported = |paragraph: &&String| identifiers(paragraph).next() == Some("export");
    paragraphs().iter().filter(is_exported).any(|paragraph| declared(paragraph) == Some(name))
}

/// Whether it is a function that makes a locator.
pub fn is_query(name: &str) -> bool {
    SOURCE.contains(&format!("export const {name} = query"))
}

/// The file for tests that use these names.
pub fn source(used: &BTreeSet<String>) -> String {
    let is_unused = |line: &str| OPTIONAL.iter().any(|name| line == format!("  {name},") && !used.contains(*name));
    let trimmed = |paragraph: &String| paragraph.lines().filter(|line| !is_unused(line)).collect::<Vec<_>>().join("\n");
    let all: Vec<String> = paragraphs().iter().map(trimmed).collect();
    let mut is_kept: Vec<bool> = all.iter().map(|one| declared(one).is_none_or(|name| used.contains(name))).collect();
    let is_needed = |paragraph: &str, by: &str| {
        let Some(name) = declared(paragraph) else { return false };
        // What the tests call has everyday names, which parameters have too.
        let is_exported = identifiers(paragraph).next() == Some("export") && name.starts_with(char::is_lowercase);
        let is_called = || [' ', '(', '!'].iter().any(|lead| by.contains(&format!("{lead}{name}(")));
        identifiers(by).any(|word| word == name) && (!is_exported || is_called())
    };
    let mut unread: Vec<usize> = (0..all.len()).filter(|at| is_kept[*at]).collect();
    while let Some(user) = unread.pop() {
        for (at, paragraph) in all.iter().enumerate() {
            if !is_kept[at] && is_needed(paragraph, &all[user]) {
                is_kept[at] = true;
                unread.push(at);
            }
        }
    }
    let kept = all.iter().zip(is_kept).filter(|(_, is_kept)| *is_kept).map(|(paragraph, _)| paragraph.as_str());
    kept.collect::<Vec<_>>().join("\n\n") + "\n"
}

/// The names of the helper file that a test's source uses.
pub fn used_by(source: &str) -> Vec<String> {
    let imports = source.split("import {").skip(1).filter_map(|rest| rest.split_once('}'));
    let ours = imports.filter(|(_, rest)| rest.lines().next().is_some_and(|from| from.contains("/sayso")));
    let optional = OPTIONAL.into_iter().filter(|name| source.contains(&format!("{name}(")));
    ours.flat_map(|(names, _)| identifiers(names)).chain(optional).map(str::to_owned).collect()
}
