//! `${NAME}` in a text that is typed stands for a secret of the environment. `$${NAME}` is that text itself.

/// The name that `text` starts with, if it is in the braces of a variable.
pub fn variable_at(text: &str) -> Option<&str> {
    let inner = text.strip_prefix("${")?;
    let length =
        inner.find(|letter: char| !letter.is_ascii_uppercase() && !letter.is_ascii_digit() && letter != '_')?;
    (inner[length..].starts_with('}') && inner.starts_with(|first: char| first.is_ascii_uppercase()))
        .then(|| &inner[..length])
}

/// The names of the variables in `text`.
pub fn variables(text: &str) -> impl Iterator<Item = &str> {
    let starts = text.match_indices("${").map(|(at, _)| at).filter(|at| !text[..*at].ends_with('$'));
    starts.filter_map(|at| variable_at(&text[at..]))
}

/// The text with each variable's value, which is not itself searched for variables.
pub fn expand<E>(text: &str, mut value: impl FnMut(&str) -> Result<String, E>) -> Result<String, E> {
    let (mut expanded, mut done) = (String::new(), 0);
    for (at, name) in text.match_indices("${").filter_map(|(at, _)| Some((at, variable_at(&text[at..])?))) {
        expanded.push_str(&text[done..at]);
        done = at + 1;
        if !text[..at].ends_with('$') {
            expanded.push_str(&value(name)?);
            done = at + name.len() + 3;
        }
    }
    Ok(expanded + &text[done..])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_names_in_capitals_are_variables_and_two_dollars_keep_one_as_text() {
        let text = "${A_1}, $${B}, ${name}, ${7}, ${}, ${C${D}";
        assert_eq!(variables(text).collect::<Vec<_>>(), ["A_1", "D"]);
        let expanded = expand(text, |name| Ok::<_, ()>(format!("<${{{name}}}>")));
        assert_eq!(expanded.unwrap(), "<${A_1}>, ${B}, ${name}, ${7}, ${}, ${C<${D}>");
    }
}
