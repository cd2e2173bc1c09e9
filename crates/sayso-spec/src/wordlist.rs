//! Reads the word lists in `data/`, whose lines have the form `kind: wording, wording`.

/// Each kind and wording of a list, in order.
pub(crate) fn entries(list: &'static str) -> Vec<(&'static str, &'static str)> {
    let lines = list.lines().filter(|line| !line.starts_with('#')).filter_map(|line| line.split_once(':'));
    lines.flat_map(|(kind, wordings)| wordings.split(',').map(move |wording| (kind, wording.trim()))).collect()
}

/// The words of `text` in lower case, without punctuation.
pub(crate) fn words(text: &str) -> Vec<String> {
    text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).map(str::to_lowercase).collect()
}
