//! Finds the members of a set. Each candidate has a [`Rank`], and only those of the best rank are members.

use std::collections::HashSet;

use sayso_core::step::{Comparison, Filter, Kind, Name, Ordinal, Relation, Set};

use crate::check::Truth;
use crate::datum::Datum;
use crate::naming::{Fit, Style, Wanted};
use crate::oracle::{Oracle, Trouble};
use crate::perceive::Thing;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Rank {
    pub fit: Fit,
    /// How far the thing is from being of the stated kind; 0 when it plainly is.
    pub distance: u8,
}

pub(crate) type Candidates = Vec<(Thing, Rank)>;

/// What the members are wanted for.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Purpose {
    /// To pick one out. Records of any list will do.
    Pick,
    /// To count or go through them. Records come from the main list only.
    Survey,
    /// To see whether something of the kind is there, under any name that resembles the given one.
    Trace,
}

pub(crate) fn best(candidates: &Candidates) -> Vec<Thing> {
    let best = candidates.iter().map(|(_, rank)| *rank).min();
    let mut seen = HashSet::new();
    candidates
        .iter()
        .filter(|(thing, rank)| Some(*rank) == best && seen.insert(*thing))
        .map(|(thing, _)| *thing)
        .collect()
}

impl Oracle<'_> {
    /// The members of a set, perhaps none. It is an error if what the set is relative to cannot be found.
    pub(crate) fn members(&self, set: &Set, purpose: Purpose) -> Result<Vec<Thing>, Trouble> {
        Ok(self.members_among(&self.candidates(set, &[self.view.page()], purpose, false)?, set, purpose))
    }

    fn members_among(&self, candidates: &Candidates, set: &Set, purpose: Purpose) -> Vec<Thing> {
        let members = best(candidates);
        if let (Some((kind, Some(name))), Some(first)) = (set.head(), members.first())
            && candidates.iter().all(|(_, rank)| rank.fit >= Fit::Equivalent)
            && purpose != Purpose::Trace
            && !matches!(name, Name::Icon(_))
        {
            self.remark(format!("{kind} {name} was found as {}", self.describe(*first)));
        }
        members
    }

    /// The members of a set, of which there must be at least one.
    pub fn some_members(&self, set: &Set) -> Result<Vec<Thing>, Trouble> {
        self.some_members_among(&self.candidates(set, &[self.view.page()], Purpose::Pick, false), set)
    }

    /// The same, from the candidates that have been found for picking one.
    pub(crate) fn some_members_among(
        &self,
        found: &Result<Candidates, Trouble>,
        set: &Set,
    ) -> Result<Vec<Thing>, Trouble> {
        let trouble = match found.as_ref().map(|candidates| self.members_among(candidates, set, Purpose::Pick)) {
            Ok(members) if !members.is_empty() => return Ok(members),
            Ok(_) => self.why_missing(set),
            Err(trouble) => trouble.clone(),
        };
        self.the_only_namesake(set).map(|thing| vec![thing]).ok_or(trouble)
    }

    pub(crate) fn wanted(&self, name: &Name) -> Result<Wanted, Trouble> {
        Ok(match name {
            Name::Exact(text) => Wanted::new(text, Style::Exact),
            Name::Like(text) => Wanted::new(text, Style::Like),
            Name::Icon(text) => Wanted::new(text, Style::Icon),
            Name::Noted(name) => {
                let text = self.noted(name)?.as_text().filter(|text| !text.trim().is_empty());
                Wanted::new(
                    &text.ok_or_else(|| Trouble::Unsure(format!("@{name} is not one piece of text")))?,
                    Style::Exact,
                )
            }
        })
    }

    /// `narrowed` says that a filter will follow, so that it is worth looking beyond the most likely things.
    pub(crate) fn candidates(
        &self,
        set: &Set,
        scopes: &[Thing],
        purpose: Purpose,
        narrowed: bool,
    ) -> Result<Candidates, Trouble> {
        let only = |thing: Thing| (thing, Rank { fit: Fit::Exact, distance: 0 });
        match set {
            Set::It => Ok(vec![only(self.it.ok_or_else(|| Trouble::Unsure("`it` stands for nothing here".into()))?)]),
            Set::Kind(kind, name) => {
                let mut wanted = name.as_ref().map(|name| self.wanted(name)).transpose()?;
                if let Some(wanted) =
                    wanted.as_mut().filter(|wanted| purpose == Purpose::Trace && wanted.style == Style::Exact)
                {
                    wanted.style = Style::Like;
                }
                self.of_kind(*kind, wanted.as_ref(), scopes, purpose, narrowed)
            }
            Set::Filtered(inner, filter) => {
                let mut kept = Candidates::new();
                for (thing, rank) in self.candidates(inner, scopes, purpose, true)? {
                    if self.passes(thing, filter, purpose)? {
                        kept.push((thing, rank));
                    }
                }
                // A record that passes only because of a record inside it is not the one that is meant.
                if purpose != Purpose::Survey
                    && !matches!(**filter, Filter::NotContaining(_))
                    && inner.head().is_some_and(|(kind, _)| kind != Kind::Row)
                {
                    let inner = crate::perceive::innermost(kept.iter().map(|(thing, _)| *thing).collect());
                    let inner: HashSet<Thing> = inner.into_iter().collect();
                    kept.retain(|(thing, _)| inner.contains(thing));
                }
                Ok(kept)
            }
            Set::Nth(ordinal, inner) => {
                let candidates = self.candidates(
                    inner,
                    scopes,
                    if purpose == Purpose::Trace { purpose } else { Purpose::Survey },
                    true,
                )?;
                let (members, rank) = (best(&candidates), candidates.iter().map(|(_, rank)| *rank).min());
                let member = match ordinal {
                    Ordinal::Nth(number) => members.get(number.saturating_sub(1)),
                    Ordinal::Last => members.last(),
                    Ordinal::Any => members.get((self.draw() % members.len().max(1) as u64) as usize),
                };
                Ok(member.copied().zip(rank).into_iter().collect())
            }
            Set::Related(inner, relation, column)
                if !matches!(relation, Relation::Outside | Relation::LeftOf | Relation::RightOf)
                    && let Some(field) = self.column_filter(inner, column, scopes) =>
            {
                Ok(vec![only(field)])
            }
            Set::Related(inner, relation, anchor) => {
                let anchors = self.anchors(anchor, *relation)?;
                match (relation, inner.head()) {
                    (Relation::Of, Some((Kind::Error | Kind::Message | Kind::Option, _))) => {
                        self.belonging_to(inner, &anchors, purpose)
                    }
                    (
                        Relation::Above | Relation::Below | Relation::Near | Relation::LeftOf | Relation::RightOf,
                        Some((Kind::Area, None)),
                    ) => Ok(anchors.iter().map(|anchor| self.area_by(relation.to_owned(), *anchor)).collect()),
                    (Relation::In | Relation::Of, _) => {
                        let common = |anchor: &Thing| -> Vec<Thing> {
                            let overlap = |scope: &Thing| Thing {
                                node: scope.node.max(anchor.node),
                                end: scope.end.min(anchor.end),
                            };
                            scopes.iter().map(overlap).filter(|overlap| overlap.node < overlap.end).collect()
                        };
                        self.candidates(inner, &anchors.iter().flat_map(common).collect::<Vec<_>>(), purpose, narrowed)
                    }
                    _ => Ok(self.placed(self.candidates(inner, scopes, purpose, true)?, *relation, &anchors)),
                }
            }
        }
    }

    fn anchors(&self, anchor: &Set, relation: Relation) -> Result<Vec<Thing>, Trouble> {
        let anchors = self.some_members(anchor)?;
        // Two records of one name are two scopes, and what one of them lacks the other must not supply.
        let is_one_record = matches!(anchor.head(), Some((Kind::Row, Some(_)))) && relation == Relation::In;
        if is_one_record && anchors.len() > 1 { Err(self.ambiguous(anchor, &anchors)) } else { Ok(anchors) }
    }

    /// When tracing, whatever cannot be ruled out passes.
    fn passes(&self, thing: Thing, filter: &Filter, purpose: Purpose) -> Result<bool, Trouble> {
        let content = || Datum::Text(self.view.content(thing));
        let truth = match filter {
            Filter::Containing(value) => self.compare(&content(), Comparison::Contains, &self.value(value)?),
            Filter::NotContaining(value) => {
                self.compare(&content(), Comparison::Contains, &self.value(value)?).negated()
            }
            Filter::Saying(value) if self.view.messages().contains(&thing) => self.compare(
                &Datum::Text(self.view.text(thing).replace('\n', ". ")),
                Comparison::Says,
                &self.value(value)?,
            ),
            Filter::Saying(value) => self.compare(&content(), Comparison::Says, &self.value(value)?),
            // A member that lacks what the check reads does not pass it.
            Filter::Where(check) => match self.about(thing).weigh(check) {
                Err(Trouble::Missing(_)) => Truth::False,
                other => other?.truth,
            },
        };
        match (truth, filter, purpose) {
            (Truth::Unknown, Filter::Where(_), Purpose::Survey) => Err(Trouble::Unsure(format!(
                "cannot tell whether {} passes the check after `where`",
                self.describe(thing)
            ))),
            _ => Ok(truth == Truth::True || truth == Truth::Unknown && purpose == Purpose::Trace),
        }
    }
}
