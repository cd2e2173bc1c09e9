//! What any sound app keeps to, whatever its spec says. A [`Case`] is the page now and earlier, and says whether a
//! law holds there. A law is broken only on plain evidence, and is otherwise undecided. It does no I/O.
//!
//! This crate is internal to sayso and has no stable interface.

mod change;
mod detail;
mod figures;
mod flaw;
mod narrowing;
mod page;
mod paging;
mod phrases;
mod refusal;
mod sorting;
#[cfg(test)]
mod tests;

use sayso_core::outcome::Incident;
use sayso_core::step::{Law, quote};
use sayso_oracle::inventory::Inventory;
use sayso_oracle::{Finding, Truth};

pub use crate::page::{main_list, next_page, path_of};
pub use crate::phrases::{PHRASES, Phrases, words};

pub struct Case<'a> {
    pub now: &'a Inventory,
    /// The page as it was just before each action, oldest first.
    pub earlier: Vec<&'a Inventory>,
    /// The page as it was seen since the latest action.
    pub glimpses: Vec<&'a Inventory>,
    /// What went wrong since the latest action.
    pub incidents: &'a [Incident],
    pub subject: &'a str,
    /// Whether an address is the app's.
    pub is_own: &'a dyn Fn(&str) -> bool,
}

/// Whether the law holds, with what was observed; or else why that cannot be told.
type Ruling = Result<(bool, String), String>;

fn holds(observed: impl Into<String>) -> Ruling {
    Ok((true, observed.into()))
}

fn broken(observed: impl Into<String>) -> Ruling {
    Ok((false, observed.into()))
}

fn undecided<T>(why: impl Into<String>) -> Result<T, String> {
    Err(why.into())
}

impl Case<'_> {
    pub fn weigh(&self, law: Law) -> Finding {
        let ruling = match law {
            Law::NoException => self.no_exception(),
            Law::NoServerError => self.no_server_error(),
            Law::NoBrokenLink => self.no_broken_link(),
            _ if self.now.is_unfinished => undecided("the page is blank, or still loading"),
            Law::NoBrokenImage => self.no_broken_image(),
            Law::NoRawValue => self.no_raw_value(),
            Law::Effect => self.effect(),
            Law::Destination => self.destination(),
            Law::Refusal if self.subject.is_empty() => self.refusal(),
            Law::Refusal => self.refusal_of_click(),
            Law::Sorting => self.sorting(),
            Law::Filtering => self.filtering(),
            Law::Restoration => self.restoration(),
            Law::Search => self.search(),
            Law::Paging => self.paging(),
            Law::Count => self.count(),
            Law::Total => figures::total(self.now),
            Law::Detail => self.detail(),
            Law::Saving => self.saving(),
            Law::Removal => self.removal(),
            Law::Cancellation => self.cancellation(),
        };
        let (truth, observed) = ruling.map_or_else(|why| (Truth::Unknown, why), |(is, seen)| (is.into(), seen));
        Finding { truth, expected: demand(law, &quote(self.subject)), observed }
    }
}

/// What the law asks for, as a clause. `subject` is put in as it stands.
pub fn demand(law: Law, subject: &str) -> String {
    match law {
        Law::NoException => "no exception goes uncaught".into(),
        Law::NoServerError => "the server answers without an error".into(),
        Law::NoBrokenLink => "the page is found".into(),
        Law::NoBrokenImage => "the app's pictures load".into(),
        Law::NoRawValue => "no raw value, such as undefined or NaN, is shown".into(),
        Law::Effect => "something happens".into(),
        Law::Destination => format!("the page is the one that {subject} names"),
        Law::Refusal => "the form is refused".into(),
        Law::Sorting => format!("the same rows are in the order of {subject}"),
        Law::Filtering => format!("just the rows of {subject} are left"),
        Law::Restoration => "the list is as it was before it was narrowed".into(),
        Law::Search => format!("the list narrows to the rows with {subject}"),
        Law::Paging => "the list goes on where the page before ended".into(),
        Law::Count => "the count that is shown is that of the rows".into(),
        Law::Total => "the total is the sum of the rows".into(),
        Law::Detail => format!("the details are those of {subject}, and agree with the list"),
        Law::Saving => format!("{subject} is still there"),
        Law::Removal => format!("{subject} is gone, and the rest adds up"),
        Law::Cancellation => "nothing has changed".into(),
    }
}

/// What is wrong with an app that breaks the law.
pub fn breach(law: Law) -> &'static str {
    match law {
        Law::NoException => "the page throws an uncaught exception",
        Law::NoServerError => "the server answers with an error",
        Law::NoBrokenLink => "a link is broken",
        Law::NoBrokenImage => "a picture is broken",
        Law::NoRawValue => "the page shows a raw value",
        Law::Effect => "a control does nothing",
        Law::Destination => "a link leads to the wrong page",
        Law::Refusal => "a form accepts what it should refuse",
        Law::Sorting => "sorting goes wrong",
        Law::Filtering => "a filter goes wrong",
        Law::Restoration => "clearing does not restore the list",
        Law::Search => "searching goes wrong",
        Law::Paging => "the pages do not partition the list",
        Law::Count => "a count differs from the rows",
        Law::Total => "a total differs from the sum of the rows",
        Law::Detail => "the list and the details disagree",
        Law::Saving => "what was saved is lost on a reload",
        Law::Removal => "removing goes wrong",
        Law::Cancellation => "cancelling changes the data",
    }
}
