//! What a model or an agent is told of the page. No secret gets past this module.

use percent_encoding::percent_decode_str;
use sayso_core::secret::{Secret, hide, suspects};
use sayso_oracle::{Lens, View, outline_through};

/// About 2,000 tokens.
pub(crate) const ROOM: usize = 8000;
const MAX_PASSING_NOTICES: usize = 4;

/// The text without the known secrets and without what looks like one. Their lengths are hidden too.
pub fn conceal(text: &str, secrets: &[Secret]) -> String {
    let mut text = text.to_owned();
    hide(&mut text, secrets);
    let suspected = suspects(&text);
    hide(&mut text, &suspected);
    let mut concealed = String::new();
    let mut rest = text.as_str();
    while let Some((before, after)) = rest.split_once("****") {
        concealed.extend([before, "[secret]"]);
        rest = after.trim_start_matches('*');
    }
    concealed + rest
}

/// Secrets are taken out before the outline shortens and masks texts, so that no part of one is left.
fn without(view: &View, secrets: &[Secret]) -> View {
    let mut snapshot = view.snapshot().clone();
    snapshot.url = percent_decode_str(&snapshot.url).decode_utf8_lossy().replace(char::is_control, " ");
    let in_address = suspects(&snapshot.url);
    hide(&mut snapshot.url, &[secrets, &in_address].concat());
    let of_nodes = snapshot.nodes.iter_mut().flat_map(|node| node.attributes.values_mut().chain([&mut node.text]));
    let others = snapshot.tabs.iter_mut().chain(snapshot.dialog.as_mut().map(|dialog| &mut dialog.message));
    let downloads = snapshot.downloads.iter_mut().map(|download| &mut download.name);
    let has_one = |text: &&mut String| secrets.iter().any(|secret| text.contains(secret.expose()));
    of_nodes
        .chain(others)
        .chain(downloads)
        .chain([&mut snapshot.title])
        .filter(has_one)
        .for_each(|text| hide(text, secrets));
    View::new(snapshot, Some(view))
}

/// The outline of the page, and the notices that came and went in `glimpses`.
pub fn describe<'v>(view: &View, glimpses: impl Iterator<Item = &'v View>, secrets: &[Secret], lens: Lens) -> String {
    let secrets = [secrets, &suspects(view.words())].concat();
    let safe = without(view, &secrets);
    let (mut text, mut told) = (outline_through(&safe, lens), safe.notices());
    let present = told.len();
    for glimpse in glimpses.filter(|glimpse| glimpse.notices() != view.notices()) {
        for notice in without(glimpse, &[&secrets[..], &suspects(glimpse.words())].concat()).notices() {
            if !told.contains(&notice) && told.len() < present + MAX_PASSING_NOTICES {
                let shown = if lens.masked { sayso_oracle::without_figures(&notice) } else { notice.clone() };
                text.extend(["\ncame and went: ", &shown]);
                told.push(notice);
            }
        }
    }
    conceal(&text, &secrets)
}

/// The page cannot end the block, as it cannot write the closing tag.
pub fn block(tag: &str, text: &str) -> String {
    format!("<{tag}>\n{}\n</{tag}>", text.replace('<', "‹"))
}

/// Marks text that came from the page. What came of the last reply may quote the page, and so is marked too.
pub(crate) fn fenced(setback: &str, page: &str) -> String {
    let setback =
        if setback.is_empty() { String::new() } else { block("result", &format!("Last reply: {setback}")) + "\n" };
    setback + &block("page", page)
}
