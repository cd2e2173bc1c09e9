//! A [`Claim`] is one call of `expect`. It can also be written as a condition, for `if`, `or` and `where`.

use std::time::Duration;

use crate::js::{Js, Statement, arrow, call, word};
use crate::locator::Locator;
use crate::scene::Bound;

#[derive(Clone)]
pub struct Claim {
    subject: Js,
    /// The subject is a locator, so the matcher retries by itself.
    is_live: bool,
    matcher: &'static str,
    arguments: Vec<Js>,
    is_negated: bool,
}

impl Claim {
    pub fn on(locator: &Locator, matcher: &'static str, arguments: impl IntoIterator<Item = Js>) -> Self {
        Self { is_live: true, ..Self::of(locator.element().js(), matcher, arguments) }
    }

    pub fn of(subject: Js, matcher: &'static str, arguments: impl IntoIterator<Item = Js>) -> Self {
        Self { subject, is_live: false, matcher, arguments: arguments.into_iter().collect(), is_negated: false }
    }

    pub fn negated_if(self, is_negated: bool) -> Self {
        Self { is_negated: self.is_negated != is_negated, ..self }
    }

    pub fn statement(self, within: Option<Duration>) -> Statement {
        let is_ours = matches!(self.matcher, "toShow" | "toRead" | "toLie");
        let is_settled = self.subject == word("dialog").awaited();
        let is_polled =
            !self.is_live && !is_settled && (self.subject.waits() || self.subject.all().contains(&&word("page")));
        let is_plain = self.is_live && !is_ours && !self.subject.waits() && !self.arguments.iter().any(Js::waits);
        if let Some(time) = within.filter(|_| !is_plain) {
            return Statement::Retry(vec![self.statement(None)], time.as_millis());
        }
        let timeout = within.map(|time| Js::Object(vec![("timeout", word(time.as_millis()))]));
        let expectation = match self.subject {
            watched @ Js::Word(_) if self.matcher == "toAppear" => {
                return word("expect").method("poll", [watched]).method("toBe", [word(true)]).done();
            }
            subject if is_polled => word("expect").method("poll", [arrow("", subject)]),
            subject => call("expect", [subject]),
        };
        let expectation = if self.is_negated { expectation.member("not") } else { expectation };
        let js = expectation.method(self.matcher, self.arguments.into_iter().chain(timeout));
        if self.is_live || is_polled || is_ours { js.done() } else { Statement::Do(js) }
    }

    pub fn condition(self) -> Bound<Js> {
        let Self { subject, is_live, matcher, arguments, is_negated } = self;
        let asked = |question| subject.clone().method(question, []).awaited();
        let shown = || if is_live { call("read", [subject.clone()]).awaited() } else { subject.clone() };
        let holds = match (matcher, arguments.first().cloned()) {
            ("toBeVisible", _) => asked("isVisible"),
            ("toBeChecked", _) => asked("isChecked"),
            ("toBeEnabled", _) => asked("isEnabled"),
            ("toBeDisabled", _) => asked("isDisabled"),
            ("toAppear", _) => Js::Call(Box::new(subject), Vec::new()),
            ("toHaveCount", Some(count)) => asked("count").binary("===", count),
            ("toHaveValue", Some(value)) => asked("inputValue").binary("===", value),
            ("toShow", Some(words)) => call("fits", [shown(), words]),
            ("toRead", Some(words)) => call("fits", [shown(), Js::Object(vec![("is", words)])]),
            ("toBe", Some(other)) => subject.binary("===", other),
            ("toContain", Some(item)) => subject.method("includes", [item]),
            ("toBeCloseTo", Some(other)) => {
                word("Math").method("abs", [subject.binary("-", other)]).binary("<", word("0.005"))
            }
            ("toBeLessThan", Some(other)) => subject.binary("<", other),
            ("toBeLessThanOrEqual", Some(other)) => subject.binary("<=", other),
            ("toBeGreaterThan", Some(other)) => subject.binary(">", other),
            ("toBeGreaterThanOrEqual", Some(other)) => subject.binary(">=", other),
            _ => return Err("this kind of check can only stand alone".into()),
        };
        Ok(if is_negated { holds.prefixed("!") } else { holds })
    }
}
