//! What a step is bound against. A [`Scene`] is one moment of the run, and the [`Book`] is all of it.

use std::cell::RefCell;
use std::collections::HashMap;

use sayso_core::step::Set;
use sayso_oracle::{Oracle, Thing, Trouble};
use sayso_runner::{Footprint, Moment};

use crate::helper;
use crate::js::Statement;
use crate::locator::MEMBERS;
use crate::matching::Case;
use crate::values::Term;

/// The code for something, or why it has none.
pub type Bound<T> = Result<T, String>;

const RESERVED: &str = "arguments await break case catch class const continue debugger default delete do else enum eval \
    export extends false finally for function if implements import in instanceof interface let new null package page \
    private protected public return sessionOf static super switch this throw true try typeof undefined var void while \
    with yield";

#[derive(Default)]
pub struct Book<'a> {
    pub trail: &'a [Footprint],
    /// The footprint of each `mark`.
    pub marks: RefCell<HashMap<String, usize>>,
    pub noted: RefCell<HashMap<String, Term>>,
    /// The test's variables, with their types.
    pub variables: RefCell<Vec<(String, String)>>,
    /// What a later step needs done before the step of a footprint.
    pub preludes: RefCell<Vec<(usize, Statement)>>,
}

impl Book<'_> {
    /// Declares a variable with a name like this one.
    pub fn declare(&self, like: &str, of_type: &str) -> String {
        let words = like.split(|letter: char| !letter.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
        let capital = |word: &str| word[..1].to_uppercase() + &word[1..];
        let name: String =
            words.enumerate().map(|(at, word)| if at == 0 { word.to_lowercase() } else { capital(word) }).collect();
        let is_reserved = RESERVED.split(' ').chain(MEMBERS).any(|word| word == name) || helper::exports(&name);
        let name = match is_reserved || !name.starts_with(char::is_alphabetic) {
            true => format!("noted{}", if name.is_empty() { name } else { capital(&name) }),
            false => name,
        };
        let mut variables = self.variables.borrow_mut();
        let names = std::iter::once(name.clone()).chain((2..).map(|number| format!("{name}{number}")));
        let free =
            names.into_iter().find(|name| variables.iter().all(|(other, _)| other != name)).unwrap_or(name.clone());
        variables.push((free.clone(), of_type.to_owned()));
        free
    }
}

/// Code inside a loop must be right for each member, so a scene has a case for each.
#[derive(Clone)]
pub struct Scene<'a> {
    pub book: &'a Book<'a>,
    /// The index of the footprint.
    pub at: usize,
    pub cases: Vec<Case<'a>>,
}

pub fn untold(trouble: Trouble) -> String {
    trouble.message().to_owned()
}

impl<'a> Scene<'a> {
    pub fn new(book: &'a Book<'a>, at: usize, moment: &'a Moment) -> Self {
        Self { book, at, cases: vec![Case { view: &moment.view, oracle: moment.oracle(), members: Vec::new() }] }
    }

    pub fn of_footprint(book: &'a Book<'a>, at: usize) -> Self {
        Self::new(book, at, &book.trail[at].moment)
    }

    pub fn first(&self) -> &Case<'a> {
        &self.cases[0]
    }

    pub fn oracle(&self) -> &Oracle<'a> {
        &self.first().oracle
    }

    /// The things that a set picks out in each case.
    pub fn picked(&self, set: &Set) -> Bound<Vec<Vec<Thing>>> {
        self.cases.iter().map(|case| case.oracle.some_members(set).map_err(untold)).collect()
    }

    /// The elements of some things, for each case.
    pub fn elements(&self, things: &[Vec<Thing>]) -> Vec<Vec<usize>> {
        let of_case = |(case, things): (&Case, &Vec<Thing>)| {
            let mut nodes: Vec<usize> = things.iter().flat_map(|thing| case.elements_of(*thing)).collect();
            nodes.sort_unstable();
            nodes.dedup();
            nodes
        };
        self.cases.iter().zip(things).map(of_case).collect()
    }

    /// The scene inside a loop over a set, and what its member is called.
    pub fn among(&self, set: &Set) -> Bound<(&'static str, Self)> {
        let name = MEMBERS.get(self.first().members.len()).ok_or("its loops are nested too deeply")?;
        let mut cases = Vec::new();
        for case in &self.cases {
            for member in case.oracle.all_members(set).map_err(untold)? {
                let members = [&case.members[..], &case.elements_of(member)[..1]].concat();
                cases.push(Case { view: case.view, oracle: case.oracle.about(member), members });
            }
        }
        if cases.is_empty() {
            return Err(format!("there was no `{set}` to learn its markup from"));
        }
        Ok((name, Self { cases, ..self.clone() }))
    }

    /// The other pages of the run, nearest first, and earlier before later.
    pub fn others(&self) -> impl Iterator<Item = Self> {
        let (book, at) = (self.book, self.at);
        let order = (0..at).rev().chain(at + 1..book.trail.len());
        order.flat_map(move |index| {
            let footprint = &book.trail[index];
            let moments = [&footprint.moment].into_iter().chain(footprint.deeds.iter().map(|deed| &deed.before));
            moments.map(move |moment| Self::new(book, index, moment))
        })
    }
}
