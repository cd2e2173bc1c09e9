//! Whatever a step refers to must exist where it stands: `@names`, `it` and passwords.

use std::collections::HashMap;

use sayso_core::script::{Author, CitedStep, Open};
use sayso_core::step::{Check, Filter, Kind, Name, Part, Set, Step, Value};

use super::expected::literals_in;
use super::{Refusal, refuse};
use crate::literal::literals;
use crate::token::placeholders;

const UNDEFINED: &str = "the entry is stale: no earlier step defines";

/// Whether the sentence is open because a step uses a name that nothing defines.
pub fn is_stale(open: &Open) -> bool {
    open.reason.starts_with(UNDEFINED)
}

/// The names that earlier steps defined.
#[derive(Clone, Default)]
pub struct Names(HashMap<String, Definition>);

#[derive(Clone)]
struct Definition {
    /// Nothing for a mark.
    value: Option<Value>,
    /// The literals that went into the value.
    literals: Vec<String>,
    /// Whether nothing has been done or waited for since.
    fresh: bool,
    /// The value is what a fixture returned, or is made from that alone.
    is_returned: bool,
}

impl Names {
    pub fn record(&mut self, step: &Step) {
        let (name, value) = match step {
            Step::Let { name, value } => (name, Some(self.resolve(value).clone())),
            Step::Mark(name) => (name, None),
            Step::Note(_)
            | Step::Expect { within: None, .. }
            | Step::Require(_)
            | Step::Judge { .. }
            | Step::Verify { .. } => return,
            Step::Act(_) | Step::If { .. } | Step::Wait { .. } | Step::Expect { .. } | Step::ActAs(_) => {
                return self.age();
            }
            Step::Fixture(call) => {
                self.age();
                let returned = |name: &String| Definition {
                    value: Some(Value::Noted(name.clone())),
                    literals: Vec::new(),
                    fresh: false,
                    is_returned: true,
                };
                return self.0.extend(call.result.iter().map(|name| (name.clone(), returned(name))));
            }
        };
        let literals = value.as_ref().map(|value| literals_in(value, self)).unwrap_or_default();
        self.0.insert(name.clone(), Definition { value, literals, fresh: true, is_returned: self.only_returned(step) });
    }

    /// The definition of the name, or of the fixture's result that it is a field of.
    fn definition(&self, name: &str) -> Option<&Definition> {
        let is_result = |root: &&Definition| {
            root.is_returned && root.value == name.split('.').next().map(|root| Value::Noted(root.into()))
        };
        self.0.get(name).or_else(|| self.0.get(name.split('.').next()?).filter(is_result))
    }

    /// Whether the step reads what fixtures returned, and nothing of the browser.
    fn only_returned(&self, step: &Step) -> bool {
        let sources = step.parts().into_iter().filter_map(|part| match part {
            Part::Value(Value::Noted(name)) => self
                .definition(name)
                .filter(|one| !one.value.as_ref().is_some_and(is_literal))
                .map(|one| one.is_returned),
            Part::Set(_) | Part::Value(Value::Clipboard) => Some(false),
            _ => None,
        });
        sources.reduce(|one, other| one && other) == Some(true)
    }

    pub fn assume(&mut self, mark: &str) {
        self.0.entry(mark.to_owned()).or_insert(Definition {
            value: None,
            literals: Vec::new(),
            fresh: false,
            is_returned: false,
        });
    }

    pub fn literals(&self, name: &str) -> &[String] {
        self.0.get(name).map_or(&[], |definition| &definition.literals)
    }

    pub fn age(&mut self) {
        self.0.values_mut().for_each(|definition| definition.fresh = false);
    }

    /// What the value stands for, where it is a noted literal or was noted from the page as it still is.
    pub fn resolve<'a>(&'a self, value: &'a Value) -> &'a Value {
        match value {
            Value::Noted(name) => match self.0.get(name) {
                Some(Definition { value: Some(noted), fresh, .. }) if *fresh || is_literal(noted) => noted,
                _ => value,
            },
            Value::At(inner, mark) if self.0.get(mark).is_some_and(|mark| mark.fresh) => inner,
            _ => value,
        }
    }

    fn require(&self, name: &str, as_mark: bool) -> Result<(), Refusal> {
        match self.definition(name).map(|definition| definition.value.is_none()) {
            None => refuse(
                format!("{UNDEFINED} `@{name}`"),
                "define it with `let` or `mark` in an earlier entry; that entry may itself be open or stale",
            ),
            Some(true) if !as_mark => refuse(format!("`@{name}` is a mark, not a value"), "write `VALUE at @name`"),
            Some(false) if as_mark => refuse(format!("`@{name}` is a value, not a mark"), "`at` needs a `mark @name`"),
            Some(_) => Ok(()),
        }
    }
}

/// Whether the value owes nothing to the page.
pub fn is_literal(value: &Value) -> bool {
    Part::Value(value)
        .all()
        .iter()
        .all(|part| !matches!(part, Part::Set(_) | Part::Value(Value::Noted(_) | Value::Clipboard)))
}

pub fn check(
    CitedStep { step, author, .. }: &CitedStep,
    names: &Names,
    passwords: usize,
    project_data: &[String],
) -> Result<(), Refusal> {
    let parts = step.parts();
    let is_typed = |value: &Value| {
        let is_key = |typed: &Value| matches!(typed, Value::OneTimeCode(Some(key)) if std::ptr::eq(&**key, value));
        step.entered().into_iter().any(|typed| std::ptr::eq(typed, value) || is_key(typed))
    };
    if *author == Author::Model && step.is_check() && names.only_returned(step) {
        return refuse("only a person may check what a fixture returned", "compare it with something on the page");
    }
    let misused =
        || refuse("a password may only be typed", "use `password N` as the whole value of `fill`, `type` or `sign in`");
    for part in &parts {
        match part {
            Part::Value(Value::Password(number)) if *number > passwords => refuse(
                format!("the scenario has no password {number}"),
                "write the password in the spec after the word \"password\"; it then shows as `[password N]`",
            ),
            Part::Value(value @ Value::Password(_)) if !is_typed(value) => misused(),
            Part::Value(value @ Value::OneTimeCode(_)) if !is_typed(value) => {
                refuse("a one-time code may only be typed", "use it as the whole value of `fill` or `type`")
            }
            Part::Value(Value::Noted(name)) | Part::Set(Set::Kind(_, Some(Name::Noted(name)))) => {
                names.require(name, false)
            }
            Part::Value(Value::At(_, mark)) => names.require(mark, true),
            Part::Set(Set::Kind(Kind::Css, Some(Name::Exact(selector)))) if project_data.contains(selector) => Ok(()),
            Part::Set(Set::Kind(Kind::Css, _)) if *author != Author::Person => {
                refuse("only a person may use `css`", "name the thing as it is shown on the page")
            }
            _ => Ok(()),
        }?;
    }
    if !matches!(step, Step::Note(_)) && literals(step).iter().any(|text| placeholders(text).next().is_some()) {
        return misused();
    }
    let is_it = |part: &Part| matches!(part, Part::Set(Set::It));
    let bound: Vec<Part> = parts.iter().filter_map(binding).flat_map(Part::all).filter(is_it).collect();
    let is_bound = |it: &Set| bound.iter().any(|part| matches!(part, Part::Set(set) if std::ptr::eq(*set, it)));
    if parts.iter().any(|part| matches!(part, Part::Set(it @ Set::It) if !is_bound(it))) {
        return refuse(
            "`it` stands for nothing here",
            "use `it` only inside `where`, `all`, `some`, `no` or `for each`",
        );
    }
    Ok(())
}

/// The child in which this part gives `it` a meaning.
fn binding<'a>(part: &Part<'a>) -> Option<Part<'a>> {
    match part {
        Part::Check(Check::Quantified(_, _, check)) => Some(Part::Check(check)),
        Part::Value(Value::Each(value, _)) => Some(Part::Value(value)),
        Part::Set(Set::Filtered(_, filter)) => match &**filter {
            Filter::Where(check) => Some(Part::Check(check)),
            _ => None,
        },
        _ => None,
    }
}
