//! Why a scenario cannot go on. A [`Stop`] is a verdict other than pass, with its grounds.

use sayso_core::driver::Breakdown;
use sayso_core::outcome::{Authority, Verdict};
use sayso_oracle::{Trouble, Truth};
use sayso_setup::Mishap;

use crate::question::Question;

#[derive(Clone, Debug)]
pub(crate) struct Stop(pub Box<Grounds>);

/// A verdict other than pass, and why.
#[derive(Clone, Debug)]
pub struct Grounds {
    pub verdict: Verdict,
    pub message: String,
    pub authority: Authority,
    pub expected: Option<String>,
    pub observed: Option<String>,
    pub help: Option<String>,
    /// There is a page worth showing.
    pub has_page: bool,
    /// What the check at fault came to, whatever else may explain that.
    pub truth: Option<Truth>,
    /// What a judge could settle.
    pub question: Option<Question>,
}

impl Stop {
    fn new(verdict: Verdict, message: String) -> Self {
        Self(Box::new(Grounds {
            verdict,
            message,
            authority: Authority::Spec,
            expected: None,
            observed: None,
            help: None,
            has_page: true,
            truth: None,
            question: None,
        }))
    }

    /// The app contradicts the sentence.
    pub fn fail(message: impl Into<String>) -> Self {
        Self::new(Verdict::Fail, message.into())
    }

    pub fn unsure(message: impl Into<String>) -> Self {
        Self::new(Verdict::Inconclusive, message.into())
    }

    /// Set-up went wrong, which no page can explain.
    pub fn of_setup(mishap: impl Into<Mishap>) -> Self {
        let Mishap { message, output } = mishap.into();
        let mut stop = Self::unsure(message).without_page();
        stop.0.observed = output;
        stop
    }

    pub fn with_help(mut self, help: impl Into<String>) -> Self {
        self.0.help = Some(help.into());
        self
    }

    pub fn comparing(mut self, expected: String, observed: String) -> Self {
        (self.0.expected, self.0.observed) = (Some(expected), Some(observed));
        self
    }

    pub fn without_page(mut self) -> Self {
        self.0.has_page = false;
        self
    }

    /// Turns a failure into an inconclusive verdict, because of something else that may explain it.
    pub fn in_doubt(mut self, reason: &str) -> Self {
        if self.0.verdict == Verdict::Fail {
            self.0.verdict = Verdict::Inconclusive;
            self.0.message = format!("{}, but {reason}", self.0.message);
        }
        self
    }
}

impl From<Breakdown> for Stop {
    fn from(breakdown: Breakdown) -> Self {
        Self::unsure(breakdown.to_string()).without_page()
    }
}

impl From<Trouble> for Stop {
    fn from(trouble: Trouble) -> Self {
        match trouble {
            Trouble::Missing(message) => Self::fail(message),
            Trouble::Unsure(message) => Self::unsure(message).with_help(
                "name the target in the plan as the outline shows it, with `in` or `first` where several match",
            ),
        }
    }
}
