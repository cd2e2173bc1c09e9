//! Follows the lines of Gherkin through features, rules and scenarios.

use sayso_core::scenario::{Argument, Role, Scenario, Sentence};

use super::language::{Header, Keyword, Language};
use super::line::{self, Line};
use super::outline::{Examples, Outline};
use crate::block::outdent;
use crate::error::{Cause, Fault};
use crate::limits::Budget;
use crate::passage::Passage;
use crate::title;

const CELL_HELP: &str = "end each row with `|`, and write a `|` inside a cell as `\\|`";

fn doc_string(lines: &mut impl Iterator<Item = Passage>, fence: &str, indent: usize) -> Option<String> {
    let escaped: String = fence.chars().flat_map(|c| ['\\', c]).collect();
    let mut content = Vec::new();
    for line in lines {
        if line.text().trim() == fence {
            return Some(content.join("\n"));
        }
        content.push(outdent(&line, indent).text().replace(&escaped, fence));
    }
    None
}

/// What a feature or a rule gives to each of its scenarios.
#[derive(Default)]
struct Scope {
    name: String,
    tags: Vec<String>,
    background: Vec<Sentence>,
}

#[derive(Default)]
pub(super) struct Reader {
    language: Option<&'static Language>,
    /// Whether steps may stand without a scenario.
    pub(super) is_fragment: bool,
    scenarios: Vec<Scenario>,
    budget: Budget,
    feature: Scope,
    rule: Option<Scope>,
    outline: Option<Outline>,
    /// The last header read.
    pub(super) header: Option<Header>,
    /// The role of the last step under that header.
    role: Option<Role>,
    /// The indexes of that step and of the sentence that holds its second argument.
    owners: Vec<usize>,
    /// Tags that wait for their header.
    tags: Vec<String>,
    tags_line: Option<u32>,
    /// Whether a description has had a line that starts like `Given` or `When`.
    has_step_like_prose: bool,
}

impl Reader {
    /// The scenarios in `lines`. What is left unfinished is reported at line `end`.
    pub(super) fn read(&mut self, mut lines: impl Iterator<Item = Passage>, end: u32) -> Result<Vec<Scenario>, Fault> {
        while let Some(indented) = lines.next() {
            let passage = indented.trim();
            let at = indented.line();
            if let Some(code) = line::language(passage.text()).filter(|_| self.header.is_none()) {
                let unknown = || Cause::Language(code.chars().take(20).collect()).at(at);
                self.language = Some(Language::named(code).ok_or_else(unknown)?);
            }
            let result = match line::read(&passage, self.language())? {
                Line::Nothing => Ok(()),
                Line::Tags(tags) => {
                    self.tags.extend(tags);
                    self.tags_line = Some(at);
                    Ok(())
                }
                Line::Header(header, name) => Ok(self.header(header, &name, at)?),
                Line::Step(keyword, text) => {
                    if self.is_fragment && self.header.is_none() {
                        self.header(Header::Scenario, "", at)?;
                    }
                    if self.continues_description(keyword, passage.text()) {
                        self.prose(&passage)
                    } else {
                        self.step(keyword, &text, passage.text())
                    }
                }
                Line::Row(cells, surplus) => self.row(cells, surplus, &passage),
                Line::Fence(fence) => match doc_string(&mut lines, fence, indented.indent()) {
                    Some(text) => self.doc_string(text, &passage),
                    None => return Err(Cause::EarlyEnd(at, "opens a doc string that is never closed").at(end)),
                },
                Line::Prose => self.prose(&passage),
            };
            result.map_err(|cause| cause.at(at))?;
        }
        if let Some(line) = self.tags_line {
            return Err(Cause::EarlyEnd(line, "has tags that no scenario follows").at(end));
        }
        self.finish_outline()?;
        Ok(std::mem::take(&mut self.scenarios))
    }

    fn language(&mut self) -> &'static Language {
        self.language.get_or_insert_with(Language::english)
    }

    fn header(&mut self, header: Header, name: &str, line: u32) -> Result<(), Fault> {
        let tags = std::mem::take(&mut self.tags);
        let follows_scenario = self.outline.is_some();
        (self.header, self.role, self.tags_line, self.has_step_like_prose) = (Some(header), None, None, false);
        self.owners.clear();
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
            Header::Background if self.is_fragment && self.rule.is_none() => self.feature.background.clear(),
            Header::Background => {}
            Header::Scenario | Header::Outline => {
                let mut scenario = title::scenario(if name.is_empty() { &self.feature.name } else { name }, line);
                let rule_tags = self.rule.as_ref().map_or(&[][..], |rule| &rule.tags);
                scenario.tags = [&self.feature.tags, rule_tags, &tags].concat();
                scenario.feature.clone_from(&self.feature.name);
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

    /// Whether the line is a scenario's description that happens to wrap before "and".
    fn continues_description(&mut self, keyword: Keyword, whole_line: &str) -> bool {
        let is_conjunction = keyword == Keyword::And && whole_line.starts_with(char::is_lowercase);
        is_conjunction && self.role.is_none() && self.sentences().is_some_and(|sentences| !sentences.is_empty())
    }

    fn step(&mut self, keyword: Keyword, text: &Passage, whole_line: &str) -> Result<(), Cause> {
        let outside = Cause::Gherkin("the step belongs to no scenario; put `Scenario:` above it");
        if self.is_in_description() {
            // A description may have a line that starts with "When" or "and", but not a run of steps.
            let is_capital = !whole_line.starts_with(char::is_lowercase);
            let is_step = match keyword {
                Keyword::Given => is_capital,
                Keyword::Then => is_capital || self.has_step_like_prose,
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
        let sentences = self.sentences().ok_or(outside)?;
        let written = whole_line.strip_suffix(text.text()).map(|keyword| keyword.trim_end().to_owned());
        sentences.push(Sentence { keyword: written, ..text.sentence(role) });
        self.owners = vec![sentences.len() - 1];
        Ok(())
    }

    /// The place for the last step's table or doc string. A sentence has room for one, so where a step has both, a line
    /// of context holds the second.
    fn argument(&mut self, is_table: bool, line: &Passage) -> Result<&mut Option<Argument>, Cause> {
        let misplaced = || Cause::Gherkin("a table or doc string must follow a step or `Examples:`");
        let (count, mut index) = (self.owners.len(), *self.owners.last().ok_or_else(misplaced)?);
        let sentences = self.sentences().ok_or_else(misplaced)?;
        match (&sentences[index].argument, is_table) {
            (None, _) | (Some(Argument::Table(_)), true) => {}
            (Some(Argument::Table(_)), false) | (Some(Argument::Text(_)), true) if count == 1 => {
                index = sentences.len();
                sentences.push(line.with_text("The step above also takes this").sentence(Role::Context));
                self.owners.push(index);
            }
            _ => return Err(Cause::Gherkin("a step takes only one table and one doc string")),
        }
        Ok(&mut self.sentences().ok_or_else(misplaced)?[index].argument)
    }

    fn row(&mut self, cells: Vec<String>, surplus: Option<Passage>, line: &Passage) -> Result<(), Cause> {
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
            examples.rows.push((line.line(), cells));
            return surplus.map_or(Ok(()), |_| Err(Cause::Gherkin("the row does not end with `|`")));
        }
        if let Argument::Table(rows) = self.argument(true, line)?.get_or_insert(Argument::Table(Vec::new())) {
            fits(rows.first())?;
            rows.push(cells);
        }
        // Cucumber ignores these words, but they are more likely a cell that lacks its bar.
        if let (Some(surplus), Some(sentences)) = (surplus, self.sentences()) {
            sentences.push(surplus.labelled("After the last bar of the row").sentence(Role::Context));
        }
        Ok(())
    }

    fn doc_string(&mut self, text: String, line: &Passage) -> Result<(), Cause> {
        if !self.is_in_description() {
            *self.argument(false, line)? = Some(Argument::Text(text));
        }
        Ok(())
    }

    fn prose(&mut self, passage: &Passage) -> Result<(), Cause> {
        if let Some(cause) = line::mistyped_header(passage.text(), self.language()) {
            return Err(cause);
        }
        if self.header.is_none() {
            let language = Language::of_feature(passage.text());
            return Err(language.map_or(Cause::Gherkin("expected `Feature:` or `Scenario:`"), |language| {
                Cause::UndeclaredLanguage(language.code)
            }));
        }
        if self.is_in_description() {
            return Ok(());
        }
        if let Some(cause) = line::mistyped_step(passage.text(), self.language()) {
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
