//! Fixtures, users and one-time codes must be ones that the project has, and be given what they need.

use sayso_core::catalogue::Catalogue;
use sayso_core::scenario::{Argument, Sentence};
use sayso_core::secret::variables;
use sayso_core::step::{Attachment, Given, Part, Step, Value};

use super::{Refusal, refuse};

pub(super) fn check(step: &Step, sentence: &Sentence, catalogue: Option<&Catalogue>) -> Result<(), Refusal> {
    if let Some(Err(reason)) = catalogue.map(|catalogue| known(step, catalogue)) {
        return refuse(reason, "correct the step, or the project's file");
    }
    for attachment in attachments(step) {
        let rows = match (attachment, &sentence.argument) {
            (Attachment::Text, Some(Argument::Text(_))) => continue,
            (Attachment::Text, _) => {
                return refuse("the sentence has no doc string", "attach one between lines of \"\"\"");
            }
            (_, Some(Argument::Table(rows))) => rows,
            _ => return refuse("the sentence has no data table", "attach one, or take `attached` out of the step"),
        };
        let keys: Vec<&String> = match attachment {
            Attachment::Pairs if rows.iter().any(|row| row.len() != 2) => {
                return refuse(
                    "`attached pairs` needs a table of two columns",
                    "use `attached table` or `attached rows`",
                );
            }
            Attachment::Pairs => rows.iter().map(|row| &row[0]).collect(),
            Attachment::Table if rows.len() < 2 => {
                return refuse("`attached table` needs rows below its headings", "use `attached rows`");
            }
            Attachment::Table => rows[0].iter().collect(),
            Attachment::Rows | Attachment::Text => continue,
        };
        if let Some((_, key)) = keys.iter().enumerate().find(|(at, key)| keys[..*at].contains(key)) {
            return refuse(format!("the table has `{key}` twice"), "rename one, or use `attached rows`");
        }
    }
    let is_written_out = |part: &Part| match part {
        Part::Value(Value::OneTimeCode(Some(key))) => {
            matches!(&**key, Value::Text(text) if variables(text).next().is_none())
        }
        _ => false,
    };
    if step.parts().iter().any(is_written_out) {
        return refuse(
            "the key for one-time codes is a secret",
            "name a variable, as in `one-time code from \"${TOTP_KEY}\"`",
        );
    }
    Ok(())
}

/// Whether the project has the fixture or user that the step names.
pub fn known(step: &Step, catalogue: &Catalogue) -> Result<(), String> {
    match step {
        Step::Fixture(call) => catalogue.check_call(call),
        _ => step.user().map_or(Ok(()), |user| catalogue.actor(user).map(drop)),
    }
}

/// The forms in which the step hands its sentence's table or doc string to a fixture.
pub fn attachments(step: &Step) -> impl Iterator<Item = Attachment> {
    let arguments = if let Step::Fixture(call) = step { &call.arguments[..] } else { &[] };
    arguments.iter().filter_map(|(_, given)| if let Given::Attached(form) = given { Some(*form) } else { None })
}
