//! Separates a case's title into its id and its name.

use sayso_core::scenario::Scenario;

use crate::marker::{self, Label};

/// A scenario without sentences, named by `title`.
pub(crate) fn scenario(title: &str, line: u32) -> Scenario {
    let title = title.split_whitespace().collect::<Vec<_>>().join(" ");
    let title = match marker::leading_label(&title) {
        Some((Label::Title | Label::Name | Label::Id, rest)) if !rest.is_empty() => rest,
        _ => &title,
    };
    let (id, name) = split_id(title).map_or((None, title), |(id, name)| (Some(id.to_owned()), name));
    Scenario { name: name.to_owned(), id, line, ..Scenario::default() }
}

/// Splits off a leading id such as `TC-114:`, `[C2041]` or `MEDIA-07`.
pub(crate) fn split_id(title: &str) -> Option<(&str, &str)> {
    let inner = title.strip_prefix('[').unwrap_or(title);
    let (id, rest) = inner.split_at(inner.find([' ', ':', ']']).unwrap_or(inner.len()));
    let id = id.trim_end_matches('.');
    let name = rest.trim_start_matches([' ', ':', ']', '-', '–', '—', '|']);
    let is_code = id.starts_with(|c: char| c.is_ascii_uppercase())
        && id.ends_with(|c: char| c.is_ascii_digit())
        && id.chars().all(|c| c.is_ascii_uppercase() || c.is_ascii_digit() || "-_.".contains(c));
    // "S3 uploads" and "UTF-8 names" have no id.
    let is_set_off = rest.len() - name.len() > 1;
    let is_certain = is_set_off || id.starts_with("TC") || id.chars().filter(char::is_ascii_digit).count() > 1;
    (is_code && is_certain).then_some((id, name))
}
