//! Reads labelled [`Cases`]: claims with their evidence, and what people or a model say of each.

use std::collections::HashMap;
use std::path::Path;

use sayso_runner::{LONGEST_EVIDENCE, Question, digest};
use sayso_spec::GridRow;
use sayso_suite::Loaded;

use crate::statistics::Label;
use crate::table::{Table, cell, folded, plain};

/// A model wrote and labelled these, as their column of labels says.
pub const STARTER: &str = include_str!("../../data/starter.csv");
const USAGE: &str = "name the columns `claim`, `evidence` and `label`, or `label NAME` for each of several people";
const COLUMNS: [&str; 5] = ["claim", "evidence", "picture", "paraphrase", "opposite"];
const PNG: &[u8] = b"\x89PNG\r\n\x1a\n";
const LARGEST_PICTURE: u64 = 5 << 20;

pub(super) struct Case {
    pub line: u32,
    pub question: Question,
    /// The claim in other words.
    pub paraphrase: Option<String>,
    /// A claim with the other label.
    pub opposite: Option<String>,
    /// What each of the people says.
    pub votes: Vec<Option<Label>>,
    /// What most of them say, or else most of the models if no person has labelled it. A dispute has none.
    pub label: Option<Label>,
}

impl Case {
    pub fn is_model_labelled(&self) -> bool {
        self.label.is_some() && self.votes.iter().all(Option::is_none)
    }
}

pub struct Cases {
    /// The starter set has none.
    pub(super) file: Option<String>,
    pub(super) cases: Vec<Case>,
    pub(super) people: Vec<String>,
    pub(super) unread: Vec<String>,
}

fn is_label(name: &str) -> bool {
    name.split(' ').any(|word| word.trim_end_matches(char::is_numeric) == "label")
}

/// `Ida` of `Label (Ida)`.
fn person(column: &str) -> String {
    let words = column.split(|letter: char| !letter.is_alphanumeric());
    let name = folded(&words.filter(|word| !word.eq_ignore_ascii_case("label")).collect::<Vec<_>>().join(" "));
    if name.contains(char::is_alphabetic) { name } else { column.to_owned() }
}

fn label(text: &str) -> Option<Label> {
    match text.to_lowercase().as_str() {
        "true" | "yes" | "y" | "1" | "supported" | "pass" => Some(Label::True),
        "false" | "no" | "n" | "0" | "contradicted" | "fail" => Some(Label::False),
        "unclear" | "unsure" | "inconclusive" | "?" => Some(Label::Unclear),
        _ => None,
    }
}

fn majority(votes: &[Option<Label>]) -> Option<Label> {
    let cast = votes.iter().flatten();
    Label::ALL.into_iter().find(|label| 2 * cast.clone().filter(|vote| *vote == label).count() > cast.clone().count())
}

fn picture(path: &Path) -> Result<Vec<u8>, String> {
    let unread = |why: &dyn std::fmt::Display| format!("cannot read the picture {}: {why}", path.display());
    let about = path.metadata().map_err(|error| unread(&error))?;
    if !about.is_file() || about.len() > LARGEST_PICTURE {
        return Err(unread(&"it is not a file of up to 5 MB"));
    }
    let bytes = std::fs::read(path).map_err(|error| unread(&error))?;
    if bytes.starts_with(PNG) { Ok(bytes) } else { Err(unread(&"it is not a PNG")) }
}

impl Cases {
    /// Those of the file, or else the starter set.
    pub fn load(file: Option<&Path>) -> Loaded<Self> {
        match file {
            Some(path) => Self::read(path, None),
            None => Ok(Self { file: None, ..Self::read("starter.csv".as_ref(), Some(STARTER))? }),
        }
    }

    pub(super) fn read(path: &Path, content: Option<&str>) -> Loaded<Self> {
        let table = Table::read(path, content, |name| COLUMNS.contains(&name) || is_label(name), USAGE)?;
        let (names, columns) = (&table.header.cells, COLUMNS.map(|name| table.column(&[name])));
        let [claim, evidence, pictures, paraphrase, opposite] = columns;
        let labels: Vec<usize> = (0..names.len()).filter(|at| is_label(&plain(&names[*at]))).collect();
        let (models, people): (Vec<usize>, Vec<usize>) =
            labels.iter().partition(|at| plain(&names[**at]).split(' ').any(|word| word == "model"));
        let flaw = match (claim, evidence, pictures) {
            (None, ..) => Some("there is no column `claim`"),
            (_, None, None) => Some("there is no column `evidence`"),
            (_, Some(_), Some(_)) => Some("texts and pictures are measured apart, so a file has only one of them"),
            _ if labels.is_empty() => Some("there is no column `label`"),
            _ => table.rows.is_empty().then_some("there are no cases under the header"),
        };
        if let Some(flaw) = flaw {
            return Err(table.error(&table.header, format!("{flaw}\n{USAGE}")));
        }
        let case = |row: &GridRow| -> Result<Case, String> {
            let text = |column| cell(row, column).map(str::to_owned);
            let vote = |at: &usize| {
                let unknown = || format!("`{}` has no label that is known\nwrite true, false or unclear", names[*at]);
                cell(row, Some(*at)).map(|text| label(text).ok_or_else(unknown)).transpose()
            };
            let votes = people.iter().map(vote).collect::<Result<Vec<_>, _>>()?;
            let by_models = models.iter().map(vote).collect::<Result<Vec<_>, _>>()?;
            let deciding = [&votes, &by_models].into_iter().find(|votes| votes.iter().any(Option::is_some));
            let label = majority(deciding.ok_or("this case has no label\nwrite true, false or unclear")?);
            let claim = text(claim).ok_or("this case has no claim")?;
            let question = match (text(evidence), text(pictures)) {
                (Some(text), _) if text.len() > LONGEST_EVIDENCE => {
                    return Err(format!(
                        "the evidence has more than the {LONGEST_EVIDENCE} bytes that a run would send"
                    ));
                }
                (Some(text), _) => Question::new(claim, text, None),
                (_, Some(name)) => Question::new(claim, String::new(), Some(picture(&path.with_file_name(name))?)),
                (None, None) => return Err("this case has no evidence".into()),
            };
            Ok(Case { line: row.line, question, paraphrase: text(paraphrase), opposite: text(opposite), votes, label })
        };
        let (mut cases, mut lines) = (Vec::new(), HashMap::new());
        for row in &table.rows {
            let case = case(row).map_err(|message| table.error(row, message))?;
            // Copies would narrow the interval and prove nothing.
            if let Some(line) = lines.insert(essence(&case.question), row.line) {
                return Err(table.error(row, format!("this case repeats the one on line {line}\nkeep one of them")));
            }
            cases.push(case);
        }
        let read: Vec<_> = labels.into_iter().map(Some).chain(columns).collect();
        let people = people.into_iter().map(|at| person(&names[at])).collect();
        Ok(Self { file: Some(path.display().to_string()), cases, people, unread: table.unread(&read) })
    }

    pub fn are_pictures(&self) -> bool {
        self.cases.iter().any(|case| case.question.picture.is_some())
    }

    /// The same for the same cases and labels, in whatever order and format they are kept.
    pub fn digest(&self) -> String {
        let of_case = |Case { question, paraphrase, opposite, label, .. }: &Case| {
            let others = [paraphrase.as_deref(), opposite.as_deref(), label.map(Label::word)];
            digest(
                [question.digest.as_str()].into_iter().chain(others.map(Option::unwrap_or_default)).map(str::as_bytes),
            )
        };
        let mut digests: Vec<String> = self.cases.iter().map(of_case).collect();
        digests.sort();
        digest(digests.iter().map(String::as_bytes))
    }
}

/// The same for questions that differ only in spacing.
fn essence(Question { claim, evidence, picture, .. }: &Question) -> String {
    digest([folded(claim).as_bytes(), folded(evidence).as_bytes(), picture.as_deref().unwrap_or_default()])
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str) -> Loaded<Cases> {
        Cases::read("cases.csv".as_ref(), Some(text))
    }

    #[test]
    fn the_starter_set_is_balanced_and_model_labelled() {
        let Cases { cases, people, .. } = Cases::load(None).unwrap();
        let count = |label| cases.iter().filter(|case| case.label == Some(label)).count();
        assert_eq!(Label::ALL.map(count), [28, 28, 4]);
        assert!(people.is_empty() && cases.iter().all(|case| case.is_model_labelled() && case.paraphrase.is_some()));
    }

    #[test]
    fn people_outvote_a_model_and_a_tie_has_no_label() {
        let text = "Claim;Evidence;Label (Ida);label_bo;Cy's label;label (model);Note\n\
            a;x;yes;no;TRUE;false\nb;x;yes;no;;true\nc;x;;;;0\nd;x;;?";
        let Cases { cases, people, unread, .. } = read(text).unwrap();
        let labels: Vec<_> = cases.iter().map(|case| (case.label.map(Label::word), case.is_model_labelled())).collect();
        assert_eq!(labels, [(Some("true"), false), (None, false), (Some("false"), true), (Some("unclear"), false)]);
        assert_eq!(
            (&people[..2], people.len(), &unread[..]),
            (&["Ida".into(), "bo".into()][..], 3, &["Note".into()][..])
        );
    }

    #[test]
    fn the_digest_follows_the_cases_and_not_their_format() {
        let digest = |text| read(text).unwrap().digest();
        let first = digest("claim,evidence,label\na,x,true\nb,y,false");
        assert_eq!(first, digest("Label\tClaim\tEvidence\r\nno\tb\ty\r\nyes\ta\tx\r\n"));
        assert_ne!(first, digest("claim,evidence,label\na,x,true\nb,y,true"));
        assert_ne!(first, digest("claim,evidence,label\na,x,true\nb,z,false"));
    }

    #[test]
    fn a_mistake_has_its_line() {
        let long = format!("claim,evidence,label\na,{},true", "x".repeat(LONGEST_EVIDENCE + 1));
        for (text, line, words) in [
            ("", 1, "no header"),
            ("Cases\nclaim,label\na,true", 2, "no column `evidence`"),
            ("claim,evidence\na,x", 1, "no column `label`"),
            ("claim,evidence,label", 1, "no cases"),
            ("claim,evidence,label,Label\na,x,true,false", 1, "two columns"),
            ("claim,evidence,picture,label\na,x,,true", 1, "measured apart"),
            ("claim,picture,label\na,none.png,true", 2, "cannot read the picture"),
            ("claim,picture,label\na,Cargo.toml,true", 2, "not a PNG"),
            ("claim,evidence,label\na,\"x\ny\",true\nb,x,ture", 4, "no label that is known"),
            ("claim,evidence,label\na,x,", 2, "has no label"),
            ("claim,evidence,label\n,x,true", 2, "no claim"),
            ("claim,evidence,label\na,,true", 2, "no evidence"),
            ("claim,evidence,label\na,x, y,true", 2, "number of cells"),
            ("claim,evidence,label\na,x y,true\na,x  y,false", 3, "on line 2"),
            (&long, 2, "4000 bytes"),
        ] {
            let error = read(text).err().unwrap();
            assert!(error.line == Some(line) && error.message.contains(words), "{text}: {error:?}");
        }
    }
}
