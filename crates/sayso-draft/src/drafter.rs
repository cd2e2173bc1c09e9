//! A model's two jobs. It draws rules from the document without seeing the app, and then drafts scenarios from the
//! rules and the manual. What is refused goes back to it once.

use sayso_author::{Failure, Job, Talk, block, conceal};
use sayso_core::catalogue::Catalogue;
use sayso_core::secret::Secret;
use sayso_core::step::quote;
use sayso_explore::Manual;
use sayso_model::{Client, Size};
use sayso_suite::Loaded;
use serde::Deserialize;
use serde::de::DeserializeOwned;

use crate::book::{Additions, Book, Refusal};
use crate::grounding::{NewRule, NewScenario, guessed_name};
use crate::rules::Entry;
use crate::source::Source;

const RULES: Job = Job { system: include_str!("../prompts/rules.md"), schema: include_str!("../prompts/rules.json") };
const SCENARIOS: Job =
    Job { system: include_str!("../prompts/scenarios.md"), schema: include_str!("../prompts/scenarios.json") };

/// The sizes of a request, chosen so that its reply fits.
const SENTENCES: usize = 20;
const RULES_AT_ONCE: usize = 12;
/// About 2,000 tokens.
const MANUAL_BYTES: usize = 8000;

#[derive(Deserialize)]
struct RulesReply {
    rules: Vec<NewRule>,
}

#[derive(Deserialize)]
struct ScenariosReply {
    scenarios: Vec<NewScenario>,
}

/// The way, as an author is told it.
pub fn guide(manual: Option<&Manual>, catalogue: &Catalogue) -> String {
    let mut text = String::new();
    if !catalogue.users.is_empty() {
        let users = catalogue.users.keys().map(String::as_str).collect::<Vec<_>>().join(", ");
        text += &format!("`Given I am logged in as NAME` signs in as one of: {users}\n");
    }
    let Some(mut manual) = manual.cloned() else { return text + "The app has not been explored." };
    text.extend(manual.user.iter().map(|user| format!("This is what {user} saw:\n")));
    let operations = manual.places.iter_mut().flat_map(|place| &mut place.operations).chain(&mut manual.everywhere);
    operations.for_each(|operation| *operation = operation.as_told());
    for line in manual.to_string().split_inclusive('\n') {
        if text.len() + line.len() > MANUAL_BYTES {
            return text + "… and more";
        }
        text += line;
    }
    text
}

/// Drafts from the sentences that no model has read, and for the rules that have had no scenario. It gives the reason
/// if the model gave out; what was drafted until then is saved.
pub async fn draft_with_model(
    book: &mut Book,
    guide: &str,
    client: &Client,
    additions: &mut Additions,
) -> Loaded<Result<(), String>> {
    for sources in book.sources.clone().chunks(SENTENCES) {
        if let Err(problem) = draw_rules(book, sources, client, additions).await? {
            return Ok(Err(problem));
        }
    }
    for rules in book.undrafted().cloned().collect::<Vec<_>>().chunks(RULES_AT_ONCE) {
        if let Err(problem) = draft_scenarios(book, rules.to_vec(), guide, client, additions).await? {
            return Ok(Err(problem));
        }
    }
    Ok(Ok(()))
}

async fn ask<T: DeserializeOwned>(client: &Client, job: &Job, text: &str, secrets: &[Secret]) -> Result<T, String> {
    let reply = Talk { client }.try_asking(job, Size::Large, text, None, |text| conceal(text, secrets)).await;
    reply.map_err(|(Failure::Unusable(reason) | Failure::Breakdown(reason))| reason)
}

fn complaint(refused: &[Refusal]) -> String {
    let lines: Vec<String> = refused.iter().map(|one| format!("{}: {}", one.proposal, one.reason)).collect();
    format!(
        "\nThese were refused. Give only these again, mended, or leave them out:\n{}",
        block("refused", &lines.join("\n"))
    )
}

async fn draw_rules(
    book: &mut Book,
    sources: &[Source],
    client: &Client,
    additions: &mut Additions,
) -> Loaded<Result<(), String>> {
    let read: Vec<&String> = book.rules.documents.iter().flat_map(|listed| &listed.read).collect();
    let unread: Vec<String> = sources.iter().map(Source::digest).filter(|digest| !read.contains(&digest)).collect();
    if unread.is_empty() {
        return Ok(Ok(()));
    }
    let (mut lines, mut heading) = (Vec::new(), "");
    for source in sources {
        lines.extend((source.heading != heading).then(|| format!("# {}", source.heading)));
        lines.push(format!("{} {}", if unread.contains(&source.digest()) { '+' } else { '-' }, source.text));
        heading = &source.heading;
        lines.extend(book.rules_of(source).map(|rule| format!("  known rule: {}", rule.text)));
    }
    let (mut text, added) = (block("document", &lines.join("\n")), additions.added_rules.len());
    let all_refused = additions.refused.len();
    for _ in 0..2 {
        let refused = additions.refused.len();
        match ask(client, &RULES, &text, &book.secrets).await {
            Ok(RulesReply { rules }) => book.add_rules(&rules, additions)?,
            Err(problem) => return Ok(Err(problem)),
        }
        if additions.refused.len() == refused {
            break;
        }
        text += &complaint(&additions.refused[refused..]);
    }
    // Sentences of which a model made nothing usable are left for a better one.
    if additions.added_rules.len() > added || additions.refused.len() == all_refused {
        book.mark_read(&unread)?;
    }
    Ok(Ok(()))
}

async fn draft_scenarios(
    book: &mut Book,
    mut rules: Vec<Entry>,
    guide: &str,
    client: &Client,
    additions: &mut Additions,
) -> Loaded<Result<(), String>> {
    let mut setback = String::new();
    for _ in 0..2 {
        let lines: Vec<String> =
            rules.iter().map(|rule| format!("{} ({}): {}", rule.id, rule.class, rule.text)).collect();
        let text = format!("{}\n{}{setback}", block("rules", &lines.join("\n")), block("manual", guide));
        let refused = additions.refused.len();
        match ask(client, &SCENARIOS, &text, &book.secrets).await {
            Ok(ScenariosReply { mut scenarios }) => {
                // Another rule's scenarios may have been deleted on purpose.
                scenarios.retain(|scenario| {
                    let Some(rule) = rules.iter().find(|rule| rule.id == scenario.rule) else { return false };
                    let known = format!("{guide} {}", rule.requirement.as_ref().unwrap_or(&rule.quote));
                    let Some(name) = guessed_name(scenario, &known) else { return true };
                    let reason = format!("{} is not in the manual; give that goal in plain words", quote(&name));
                    additions.refuse(&book.cleaned(&scenario.name), Some(rule.id.clone()), &book.cleaned(&reason));
                    false
                });
                book.add_scenarios(&scenarios, additions)?;
            }
            Err(problem) => return Ok(Err(problem)),
        }
        let refused = &additions.refused[refused..];
        rules.retain(|rule| refused.iter().any(|one| one.rule.as_ref() == Some(&rule.id)));
        if rules.is_empty() {
            break;
        }
        setback = complaint(refused);
    }
    Ok(Ok(()))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{grounding, source};

    #[test]
    fn the_grammar_reads_the_wordings_that_are_said_to_cost_nothing() {
        let lines = SCENARIOS.system.lines().skip_while(|line| !line.starts_with("Given "));
        let steps: Vec<String> = lines.take_while(|line| !line.is_empty()).map(String::from).collect();
        let readings = source::readings(grounding::sentences(&steps).unwrap());
        assert!(readings.len() > 10);
        readings.iter().for_each(|reading| assert!(reading.open.is_none(), "{reading:?}"));
    }
}
