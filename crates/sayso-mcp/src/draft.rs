//! The tools `draft`, `add_rules` and `add_scenarios`. The agent proposes what a model would, and cannot approve.

use sayso_author::block;
use sayso_core::outcome::ScenarioOutcome;
use sayso_draft::{Additions, Book, NewRule, NewScenario, Trace};
use sayso_explore::Manual;

use crate::arguments::{AddRules, AddScenarios, Draft, Rule, Scenario};
use crate::error::ToolError;
use crate::options::Options;
use crate::results::Drafted;
use crate::veil::{Safe, Veil};

/// Clients cut long results short.
const MAX_LINES: usize = 300;

fn book(options: &Options) -> Result<Book, ToolError> {
    Ok(Book::open(&options.drafting.root, &options.secrets)?)
}

pub(crate) fn draft(Draft { documents }: &Draft, options: &Options) -> Result<Drafted, ToolError> {
    let (mut book, mut additions) = (book(options)?, Additions::default());
    let manual = Some(&options.drafting.manual).filter(|path| path.is_file()).map(|path| Manual::load(path));
    let manual = manual.transpose().map_err(|error| ToolError::Breakdown(error.to_string()))?;
    book.add_documents(documents, &options.drafting.folder)?;
    if !book.has_documents() {
        return Err(ToolError::Arguments("`documents` needs a requirements document".into()));
    }
    if let Some(manual) = &manual {
        sayso_draft::draft_plainly(&mut book, manual, &mut additions)?;
    }
    let veil = Veil::new(&options.secrets);
    let guide = block("manual", &sayso_draft::guide(manual.as_ref(), &options.catalogue));
    let trace = lines(&book.trace(&[]), &[], &veil);
    Ok(Drafted { trace, manual: Some(veil.of_page(&guide)), ..told(&book, additions, options) })
}

pub(crate) fn add_rules(AddRules { rules }: AddRules, options: &Options) -> Result<Drafted, ToolError> {
    let (mut book, mut additions) = (book(options)?, Additions::default());
    let rules = rules.into_iter().map(|Rule { class, text, quote, stated }| NewRule { class, text, quote, stated });
    book.add_rules(&rules.collect::<Vec<_>>(), &mut additions)?;
    Ok(told(&book, additions, options))
}

pub(crate) fn add_scenarios(AddScenarios { scenarios }: AddScenarios, options: &Options) -> Result<Drafted, ToolError> {
    let (mut book, mut additions) = (book(options)?, Additions::default());
    let new = |Scenario { rule, kind, name, steps }| NewScenario { rule, kind: kind.unwrap_or_default(), name, steps };
    book.add_scenarios(&scenarios.into_iter().map(new).collect::<Vec<_>>(), &mut additions)?;
    Ok(told(&book, additions, options))
}

fn told(book: &Book, additions: Additions, options: &Options) -> Drafted {
    let veil = Veil::new(&options.secrets);
    let rules = book.trace(&[]).requirements.into_iter().flat_map(|requirement| requirement.rules);
    let rules = rules.map(|rule| rule.basis).filter(|rule| additions.added_rules.contains(&rule.id));
    Drafted {
        added_rules: rules.map(|rule| veil.of_spec(&format!("{} {}: {}", rule.id, rule.status, rule.text))).collect(),
        added_scenarios: additions.added_scenarios.iter().map(|name| veil.of_spec(name)).collect(),
        refused: additions
            .refused
            .iter()
            .map(|one| veil.of_spec(&format!("{}: {}", one.proposal, one.reason)))
            .collect(),
        specs: book.feature_paths().iter().map(|path| veil.of_path(&path.to_string_lossy())).collect(),
        trace: Vec::new(),
        manual: None,
    }
}

/// The gaps and the totals come last, so a long trace loses its start.
pub(crate) fn lines(trace: &Trace, ran: &[ScenarioOutcome], veil: &Veil) -> Vec<Safe> {
    if trace.requirements.is_empty() {
        return Vec::new();
    }
    let mut lines = sayso_report::trace::lines(&trace.requirements, ran);
    if let Some(spare @ 1..) = lines.len().checked_sub(MAX_LINES) {
        lines.splice(..spare, [format!("… {spare} lines are left out; `sayso draft --list` has them")]);
    }
    lines.iter().map(|line| veil.of_page(&line.replace('\n', " "))).collect()
}
