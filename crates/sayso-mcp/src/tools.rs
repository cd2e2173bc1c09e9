//! The tools as a client sees them, and the reading of a call into a [`Request`].

use std::sync::Arc;

use rmcp::model::{JsonObject, Tool, ToolAnnotations};
use schemars::generate::SchemaSettings;
use schemars::transform::RecursiveTransform;
use schemars::{JsonSchema, Schema};
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::arguments::{AddRules, AddScenarios, Check, Draft, FillSentence, Observe, Proposal, Reset, Run};
use crate::error::ToolError;
use crate::results::{Drafted, Observation, Report, Review, State};

pub(crate) const INSTRUCTIONS: &str = include_str!("../instructions.md");

pub(crate) enum Request {
    Check(Check),
    Reset(Reset),
    Observe(Observe),
    /// `try_step`, or `fill_sentence`.
    Propose {
        proposals: Vec<Proposal>,
        fills: bool,
    },
    Run(Run),
    Draft(Draft),
    AddRules(AddRules),
    AddScenarios(AddScenarios),
}

impl Request {
    /// There is none for an unknown tool.
    pub fn read(tool: &str, arguments: JsonObject) -> Option<Result<Self, ToolError>> {
        Some(match tool {
            "check" => parse(arguments).map(Self::Check),
            "reset" => parse(arguments).map(Self::Reset),
            "observe" => parse(arguments).map(Self::Observe),
            "try_step" => parse(arguments).map(|only| Self::Propose { proposals: vec![only], fills: false }),
            "fill_sentence" => {
                parse(arguments).map(|FillSentence { steps }| Self::Propose { proposals: steps, fills: true })
            }
            "run" => parse(arguments).map(Self::Run),
            "draft" => parse(arguments).map(Self::Draft),
            "add_rules" => parse(arguments).map(Self::AddRules),
            "add_scenarios" => parse(arguments).map(Self::AddScenarios),
            _ => return None,
        })
    }
}

fn parse<T: DeserializeOwned>(mut arguments: JsonObject) -> Result<T, ToolError> {
    arguments.retain(|_, value| !value.is_null());
    serde_json::from_value(arguments.into()).map_err(|error| ToolError::Arguments(error.to_string()))
}

pub(crate) fn all() -> Vec<Tool> {
    // The others work the app, whose data they may change for good.
    let reading = || ToolAnnotations::new().read_only(true).open_world(false);
    let adding = || ToolAnnotations::new().destructive(false).open_world(false);
    vec![
        tool::<Check, Review>("check", "List cases and open sentences", include_str!("../tools/check.md"))
            .with_annotations(reading()),
        tool::<Reset, State>("reset", "Start a case in a fresh browser session", include_str!("../tools/reset.md")),
        tool::<Observe, Observation>("observe", "Outline the page", include_str!("../tools/observe.md"))
            .with_annotations(reading()),
        tool::<Proposal, State>("try_step", "Try one step", include_str!("../tools/try_step.md")),
        tool::<FillSentence, State>(
            "fill_sentence",
            "Fill the open sentence",
            include_str!("../tools/fill_sentence.md"),
        ),
        tool::<Run, Report>("run", "Run specs", include_str!("../tools/run.md")),
        tool::<Draft, Drafted>("draft", "Read requirements", include_str!("../tools/draft.md"))
            .with_annotations(adding()),
        tool::<AddRules, Drafted>("add_rules", "Add rules", include_str!("../tools/add_rules.md"))
            .with_annotations(adding()),
        tool::<AddScenarios, Drafted>("add_scenarios", "Add scenarios", include_str!("../tools/add_scenarios.md"))
            .with_annotations(adding()),
    ]
}

fn tool<Arguments: JsonSchema, Result: JsonSchema>(name: &'static str, title: &str, description: &'static str) -> Tool {
    let settings = SchemaSettings::draft2020_12();
    Tool::new(name, description.trim_end(), schema::<Arguments>(settings.clone()))
        .with_title(title)
        .with_raw_output_schema(schema::<Result>(settings.for_serialize()))
}

/// Clients hand schemas on to models whose interfaces know few keywords, so these have no references, lists of types
/// or formats, and read the same in every draft.
fn schema<T: JsonSchema>(mut settings: SchemaSettings) -> Arc<JsonObject> {
    let simplify = |schema: &mut Schema| {
        schema.remove("format");
        schema.remove("title");
        if let Some(Value::Array(types)) = schema.get("type")
            && let Some(first) = types.first().cloned()
        {
            schema.insert("type".into(), first);
        }
        if schema.get("default").is_some_and(Value::is_null) {
            schema.remove("default");
        }
    };
    (settings.inline_subschemas, settings.meta_schema) = (true, None);
    let mut schema = settings.with_transform(RecursiveTransform(simplify)).into_generator().into_root_schema_for::<T>();
    Arc::new(std::mem::take(schema.ensure_object()))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Claude Code drops what comes after this many bytes of either.
    const LONGEST: usize = 2048;

    #[test]
    fn the_instructions_and_descriptions_reach_the_model_whole() {
        assert!(INSTRUCTIONS.len() <= LONGEST, "{}", INSTRUCTIONS.len());
        for tool in all() {
            let length = tool.description.unwrap().len();
            assert!(length <= LONGEST, "{}: {length}", tool.name);
        }
    }

    #[test]
    fn every_tool_can_be_called_and_has_plain_schemas() {
        for tool in all() {
            assert!(Request::read(&tool.name, JsonObject::new()).is_some());
            let schemas = serde_json::to_string(&(tool.input_schema, tool.output_schema)).unwrap();
            for keyword in ["$ref", "anyOf", "oneOf", "\"null\"", "\"format\""] {
                assert!(!schemas.contains(keyword), "{}: {schemas}", tool.name);
            }
        }
    }

    #[test]
    fn the_steps_in_the_instructions_can_be_read() {
        let (_, steps) = INSTRUCTIONS.split_once("```steps\n").unwrap();
        for line in steps.lines().take_while(|line| *line != "```") {
            assert!(sayso_core::step::parse(line).is_ok(), "{line}");
        }
    }
}
