//! Reads Gherkin. Unlike Cucumber's parser it accepts keywords in any case, and it refuses a mistyped keyword, which
//! Cucumber takes for a description and skips.

mod line;
mod outline;

use sayso_core::scenario::{Argument, Role, Scenario, Sentence};

use self::line::{Header, Keyword, Line};
use self::outline::{Examples, Outline};
use crate::block::outdent;
use crate::error::{Cause, Fault};
use crate::passage::Passage;
use crate::{Budget, title};

const CELL_HELP: &str = "write a `|` inside a cell as `\\|`";

pub(crate) fn scenarios(file: &Passage) -> Result<Vec<Scenario>, Fault> {
    let mut reader = Reader::default();
    let mut lines = file.lines().into_iter();
    while let Some(indented) = lines.next() {
        let passage = indented.trim();
        let at = indented.line();
        if let Some(language) = line::language(passage.text()).filter(|_| reader.header.is_none())
            && !["en", "en-US", "en-GB"].iter().any(|english| language.eq_ignore_ascii_case(english))
        {
            return Err(Cause::Language(language.to_owned()).at(at));
        }
        let result = match line::read(&passage)? {
            Line::Nothing => Ok(()),
            Line::Tags(tags) => {
                reader.tags.extend(tags);
                reader.tags_line = Some(at);
                Ok(())
            }
            Line::Header(header, name) => {
                reader.header(header, &name, at)?;
                Ok(())
            }
            Line::Step(keyword, text) => reader.step(keyword, &text, passage.text()),
            Line::Row(cells) => reader.row(cells, at),
            Line::Fence(fence) => {
                doc_string(&mut lines, fence, indented.indent()).and_then(|text| reader.doc_string(text))
            }
            Line::Prose => reader.prose(&passage),
        };
        result.map_err(|cause| cause.at(at))?;
    }
    if let Some(line) = reader.tags_line {
        return Err(Cause::Gherkin("no scenario follows these tags").at(line));
    }
    reader.finish_outline()?;
    Ok(reader.scenarios)
}

fn doc_string(lines: &mut impl Iterator<Item = Passage>, fence: &str, indent: usize) -> Result<String, Cause> {
    let escaped: String = fence.chars().flat_map(|c| ['\\', c]).collect();
    let mut content = Vec::new();
    for line in lines {
        if line.text().trim() == fence {
            return Ok(content.join("\n"));
        }
        content.push(outdent(&line, indent).text().replace(&escaped, fence));
    }
    Err(Cause::Unclosed("doc string"))
}

/// What a feature or a rule gives to each of its scenarios.
#[derive(Default)]
struct Scope {
    name: String,
    tags: Vec<String>,
    background: Vec<Sentence>,
}

#[derive(Default)]
struct Reader {
    scenarios: Vec<Scenario>,
    budget: Budget,
    feature: Scope,
    rule: Option<Scope>,
    outline: Option<Outline>,
    /// The last header read.
    header: Option<Header>,
    /// The role of the last step under that header.
    role: Option<Role>,
    /// Tags that wait for their header.
    tags: Vec<String>,
    tags_line: Option<u32>,
    /// Whether a description has had a line that starts like `Given` or `When`.
    has_step_like_prose: bool,
}

impl Reader {
    fn header(&mut self, header: Header, name: &str, line: u32) -> Result<(), Fault> {
        let tags = std::mem::take(&mut self.tags);
        let follows_scenario = self.outline.is_some();
        (self.header, self.role, self.tags_line, self.has_step_like_prose) = (Some(header), None, None, false);
        if header != Header::Examples {
            self.finish_outline()?;
        }
        let scope = || Scope { name: name.to_owned(), tags: tags.clone(), background: Vec::new() };
        match header {
            Header::Feature => (self.feature, self.rule) = (scope(), None),
            Header::Rule => self.rule = Some(scope()),
            Header::Background if follows_scenario => {
                return Err(Cause::Gherkin("`Background:` must stand before the first scenario").at(line));
            }
            Header::Background => {}
            Header::Scenario | Header::Outline => {
                let mut scenario = title::scenario(if name.is_empty() { &self.feature.name } else { name }, line);
                let rule_tags = self.rule.as_ref().map_or(&[][..], |rule| &rule.tags);
                scenario.tags = [&self.feature.tags, rule_tags, &tags].concat();
                self.outline =
                    Some(Outline { scenario, needs_examples: header == Header::Outline, examples: Vec::new() });
            }
            Header::Examples => match &mut self.outline {
                Some(outline) => outline.examples.push(Examples { tags, rows: Vec::new() }),
                None => return Err(Cause::Gherkin("`Examples:` must follow a scenario outline").at(line)),
            },
        }
        Ok(())
    }

    fn finish_outline(&mut self) -> Result<(), Fault> {
        if let Some(outline) = self.outline.take() {
            let rule_background = self.rule.as_ref().map_or(&[][..], |rule| &rule.background);
            let background = [&self.feature.background, rule_background].concat();
            self.scenarios.extend(outline.expand(&background, &mut self.budget)?);
        }
        Ok(())
    }

    /// The sentences of the background or scenario being read.
    fn sentences(&mut self) -> Option<&mut Vec<Sentence>> {
        match self.header? {
            Header::Background => Some(&mut self.rule.as_mut().unwrap_or(&mut self.feature).background),
            Header::Scenario | Header::Outline => Some(&mut self.outline.as_mut()?.scenario.sentences),
            Header::Feature | Header::Rule | Header::Examples => None,
        }
    }

    fn is_in_description(&self) -> bool {
        matches!(self.header, Some(Header::Feature | Header::Rule))
    }

    fn step(&mut self, keyword: Keyword, text: &Passage, whole_line: &str) -> Result<(), Cause> {
        let outside = Cause::Gherkin("the step belongs to no scenario; put `Scenario:` above it");
        if self.is_in_description() {
            // A description may have a line that starts with "When" or "and", but not a run of steps.
            let is_step = match keyword {
                Keyword::Given => whole_line.starts_with('G'),
                Keyword::Then => whole_line.starts_with('T') || self.has_step_like_prose,
                Keyword::When | Keyword::And => false,
            };
            self.has_step_like_prose |= matches!(keyword, Keyword::Given | Keyword::When);
            return if is_step { Err(outside) } else { Ok(()) };
        }
        if text.is_blank() {
            return Err(Cause::Gherkin("the step has no words after its keyword"));
        }
        let role = match keyword {
            Keyword::Given | Keyword::When => Role::Step,
            Keyword::Then => Role::Expectation,
            Keyword::And => self.role.unwrap_or(Role::Step),
        };
        self.role = Some(role);
        self.sentences().ok_or(outside)?.push(text.sentence(role));
        Ok(())
    }

    /// The place for the last step's table or doc string.
    fn argument(&mut self) -> Result<&mut Option<Argument>, Cause> {
        let step =
            self.sentences().and_then(|sentences| sentences.last_mut()).filter(|last| last.role != Role::Context);
        Ok(&mut step.ok_or(Cause::Gherkin("a table or doc string must follow a step or `Examples:`"))?.argument)
    }

    fn row(&mut self, cells: Vec<String>, line: u32) -> Result<(), Cause> {
        let fits = |header: Option<&Vec<String>>| match header.map(Vec::len).filter(|expected| *expected != cells.len())
        {
            Some(expected) => Err(Cause::CellCount { found: cells.len(), expected, help: CELL_HELP }),
            None => Ok(()),
        };
        if self.is_in_description() {
            return Ok(());
        }
        if let Some(examples) = self.outline.as_mut().and_then(|outline| outline.examples.last_mut()) {
            fits(examples.rows.first().map(|(_, names)| names))?;
            examples.rows.push((line, cells));
            return Ok(());
        }
        let Argument::Table(rows) = self.argument()?.get_or_insert(Argument::Table(Vec::new())) else {
            return Err(Cause::Gherkin("a step takes only one table or doc string"));
        };
        fits(rows.first())?;
        rows.push(cells);
        Ok(())
    }

    fn doc_string(&mut self, text: String) -> Result<(), Cause> {
        if !self.is_in_description() && self.argument()?.replace(Argument::Text(text)).is_some() {
            return Err(Cause::Gherkin("a step takes only one table or doc string"));
        }
        Ok(())
    }

    fn prose(&mut self, passage: &Passage) -> Result<(), Cause> {
        if let Some(cause) = line::mistyped_header(passage.text()) {
            return Err(cause);
        }
        if self.header.is_none() {
            return Err(Cause::Gherkin("expected `Feature:` or `Scenario:`"));
        }
        if self.is_in_description() {
            return Ok(());
        }
        if let Some(cause) = line::mistyped_step(passage.text()) {
            return Err(cause);
        }
        if self.role.is_some() {
            return Err(Cause::NotAStep);
        }
        let examples = self.outline.as_ref().and_then(|outline| outline.examples.last());
        if examples.is_some_and(|examples| !examples.rows.is_empty()) {
            return Err(Cause::Gherkin("expected a row that starts with `|`, or a new scenario"));
        }
        if let Some(sentences) = self.sentences() {
            sentences.push(passage.sentence(Role::Context));
        }
        Ok(())
    }
}
