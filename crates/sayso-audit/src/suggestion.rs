//! Finds a sentence that would have caught a survivor. It is read by the grammar, and is offered only if it holds on the
//! page of each sound run and fails on the faulty one.

use sayso_compile::{Glossary, Plan};
use sayso_core::scenario::{Role, Scenario, Sentence};
use sayso_core::secret::Secret;
use sayso_core::step::{Kind, Set, Step};
use sayso_oracle::{Memory, Oracle, Sight, Truth, View};

use crate::aim::{Page, Piece, tells_time};

/// Nobody wants to quote more.
const LONGEST: usize = 100;
/// How many texts of a page are tried.
const MOST_TEXTS: usize = 12;

/// What is known of one moment.
pub(crate) struct Sides<'a> {
    /// The page in runs without the fault.
    pub sound: [&'a View; 2],
    pub faulty: &'a View,
    /// The pages of a sound run before this one. That something is absent is worth saying only if it was there before.
    pub earlier: Vec<&'a View>,
    pub secrets: &'a [Secret],
}

pub(crate) fn sentence(sides: &Sides) -> Option<String> {
    candidates(sides).into_iter().find(|sentence| {
        let steps = read(sentence);
        let truth = |view: &View| {
            let memory = Memory::new(sentence);
            let truth = |step: &Step| match step {
                Step::Expect { check, .. } => Oracle::new(view, &memory).check(check).truth,
                _ => Truth::Unknown,
            };
            steps.iter().map(truth).min()
        };
        truth(sides.faulty) == Some(Truth::False) && sides.sound.iter().all(|view| truth(view) == Some(Truth::True))
    })
}

fn read(text: &str) -> Vec<Step> {
    let sentence = Sentence { text: text.into(), role: Role::Expectation, ..Sentence::default() };
    let scenario = Scenario { sentences: vec![sentence], ..Scenario::default() };
    sayso_compile::compile("", &scenario, &Plan::default(), &Glossary::default()).steps().cloned().collect()
}

/// The most pointed first.
fn candidates(sides: &Sides) -> Vec<String> {
    let memory = Memory::default();
    let page = |view| Page { view, oracle: Oracle::new(view, &memory), secrets: sides.secrets };
    let (sound, faulty) = (page(sides.sound[0]), page(sides.faulty));
    let quoted = |text: &str| {
        let text = text.trim();
        let is_fit = text.contains(char::is_alphanumeric) && text.len() <= LONGEST && !text.contains(['"', '\n', '{']);
        (is_fit && !tells_time(text) && !sound.is_secret(text)).then(|| format!("\"{text}\""))
    };
    let (rows, faulty_rows) = (sound.rows(), faulty.rows());
    let lacks = |rows: &[Sight], row: &Sight| rows.iter().all(|other| other.name != row.name);
    let mut all = Vec::new();

    let lines = sound.notices().into_iter().flat_map(|it| it.text.lines().filter_map(quoted).collect::<Vec<_>>());
    all.extend(lines.map(|line| format!("A message says {line}")));
    let headings = sound.oracle.sights(&Set::any(Kind::Heading));
    all.extend(headings.first().and_then(|it| quoted(&it.text)).map(|text| format!("The heading is {text}")));

    let missing = rows.iter().filter(|row| lacks(&faulty_rows, row)).filter_map(|row| quoted(&row.name));
    all.extend(missing.take(2).map(|name| format!("{name} is listed")));
    let was_listed = |row: &&Sight| sides.earlier.iter().any(|view| !lacks(&page(view).rows(), row));
    let extra = faulty_rows.iter().filter(|row| lacks(&rows, row)).take(2).filter(was_listed);
    all.extend(extra.filter_map(|row| quoted(&row.name)).map(|name| format!("{name} is no longer listed")));
    all.push(if rows.len() == 1 { "1 row is listed".into() } else { format!("{} rows are listed", rows.len()) });
    all.extend(rows.first().and_then(|row| quoted(&row.name)).map(|name| format!("The first row is {name}")));
    all.extend(rows.last().and_then(|row| quoted(&row.name)).map(|name| format!("The last row is {name}")));

    for field in sound.oracle.sights(&Set::any(Kind::Field)) {
        let held = sound.pieces(field.nodes).first().and_then(|piece| quoted(piece.text));
        all.extend(quoted(&field.name).zip(held).map(|(name, held)| format!("The {name} field shows {held}")));
    }
    let [pieces, faulty_pieces] = [&sound, &faulty].map(|page| page.pieces(page.whole()));
    let count = |pieces: &[_], text: &str| pieces.iter().filter(|it: &&Piece| it.text == text).count();
    let lost =
        (0..pieces.len()).filter(|at| count(&faulty_pieces, pieces[*at].text) < count(&pieces, pieces[*at].text));
    for (at, text) in lost.filter_map(|at| Some((at, quoted(pieces[at].text)?))).take(MOST_TEXTS) {
        if let Some(row) = rows.iter().find(|row| row.nodes.contains(&pieces[at].index)) {
            all.extend(quoted(&row.name).map(|name| format!("The row for {name} shows {text}")));
            all.push(format!("{text} is listed"));
        }
        let label = at.checked_sub(1).map(|before| pieces[before].text.trim().trim_end_matches(':'));
        let is_short = |text: &str| text.split_whitespace().count() <= 3;
        let is_label =
            |label: &&str| !label.contains(|it: char| it.is_ascii_digit()) && is_short(label) && is_short(&text);
        all.extend(label.filter(is_label).and_then(quoted).map(|label| format!("The {label} is {text}")));
        all.push(format!("The page shows {text}"));
    }
    all.push("No error is shown".into());
    all
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_grammar_reads_each_form_as_it_is_meant() {
        let forms = [
            (r#"A message says "Loan renewed""#, "expect message"),
            (r#"The heading is "Loans""#, "expect heading"),
            (r#""Dune" is listed"#, r#"expect row "Dune" is visible"#),
            (r#""Dune" is no longer listed"#, r#"expect no row "Dune""#),
            ("1 row is listed", "expect count of rows = 1"),
            ("12 rows are listed", "expect count of rows = 12"),
            (r#"The first row is "Dune""#, "expect first row"),
            (r#"The last row is "Dune""#, "expect last row"),
            (r#"The "Due date" field shows "May""#, r#"expect field "Due date""#),
            (r#"The row for "Dune" shows "Late""#, r#"expect row "Dune""#),
            (r#"The "Fee" is "2.50""#, "expect "),
            (r#"The page shows "Late""#, "expect "),
            ("No error is shown", "expect no error"),
        ];
        for (sentence, start) in forms {
            let steps: Vec<String> = read(sentence).iter().map(Step::to_string).collect();
            assert!(matches!(&steps[..], [step] if step.starts_with(start)), "{sentence}: {steps:?}");
        }
    }
}
