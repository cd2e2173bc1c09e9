//! A [`Page`] is a view to aim at. It makes the faults that both effects and checks call for.

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::ops::Range;

use sayso_browser::{Alteration, Renaming};
use sayso_core::audit::FaultKind;
use sayso_core::secret::{Secret, hide};
use sayso_core::snapshot::{Handle, Node, flag};
use sayso_core::step::{Kind, Set};
use sayso_oracle::{Oracle, Sight, View, excerpt};

use super::text::{telling_words, with_wrong};
use crate::fault::Fault;

/// So many nodes before a figure, words may be its label.
const NEAR: usize = 8;

#[derive(Clone)]
pub(crate) struct Page<'a> {
    pub view: &'a View,
    pub oracle: Oracle<'a>,
    pub secrets: &'a [Secret],
}

/// A run of text, or what a field holds.
#[derive(Clone, Copy)]
pub(crate) struct Piece<'a> {
    pub index: usize,
    pub handle: Handle,
    pub text: &'a str,
    pub is_field: bool,
}

impl<'a> Page<'a> {
    pub fn nodes(&self) -> &'a [Node] {
        &self.view.snapshot().nodes
    }

    pub fn whole(&self) -> Range<usize> {
        0..self.nodes().len()
    }

    /// Those that can be seen. One with a secret is left out, since a garbled secret would not be recognized and hidden.
    pub fn pieces(&self, within: Range<usize>) -> Vec<Piece<'a>> {
        let piece = |index: usize| {
            let node = &self.nodes()[index];
            let is_field = ["input", "textarea", "select"].contains(&node.tag.as_str());
            let text = if is_field { node.attribute(":value") } else { &node.text };
            let is_seen = !node.is(flag::UNSEEN) && node.rect.area() > 0.0 && node.attribute("type") != "password";
            (is_seen && text.contains(char::is_alphanumeric) && !self.is_secret(text)).then_some(Piece {
                index,
                handle: node.handle,
                text,
                is_field,
            })
        };
        within.filter_map(piece).collect()
    }

    /// The piece in quotes. A bare figure is told with the words before it.
    pub fn tell(&self, piece: &Piece) -> String {
        let has_words = |piece: &Piece| piece.text.contains(char::is_alphabetic);
        let near = self.pieces(piece.index.saturating_sub(NEAR)..piece.index);
        match near.into_iter().rfind(has_words).filter(|_| !has_words(piece)) {
            Some(label) => format!("{} after {}", excerpt(piece.text), excerpt(label.text)),
            None => excerpt(piece.text),
        }
    }

    pub fn is_secret(&self, text: &str) -> bool {
        let mut hidden = text.to_owned();
        hide(&mut hidden, self.secrets);
        hidden != text
    }

    /// For each node, a number that stands for its place in the markup. It is the same on the page drawn anew. Unless
    /// it `counts`, siblings that are built alike have the same.
    pub fn slots(&self, counts: bool) -> Vec<u64> {
        let (mut slots, mut seen) = (Vec::<u64>::new(), HashMap::<u64, usize>::new());
        for node in self.nodes() {
            let mut hasher = DefaultHasher::new();
            (slots.get(node.parent), &node.tag, node.attribute("class").split(' ').next()).hash(&mut hasher);
            if counts {
                seen.entry(hasher.finish()).and_modify(|count| *count += 1).or_default().hash(&mut hasher);
            }
            slots.push(hasher.finish());
        }
        slots
    }

    /// The records of the main list.
    pub fn rows(&self) -> Vec<Sight> {
        self.oracle.counted_sights(&Set::any(Kind::Row))
    }

    /// Messages and errors.
    pub fn notices(&self) -> Vec<Sight> {
        let kinds = [Kind::Message, Kind::Error].into_iter().filter(|_| !self.view.notices().is_empty());
        let mut notices: Vec<Sight> = kinds.flat_map(|kind| self.oracle.sights(&Set::any(kind))).collect();
        notices.sort_by_key(|notice| notice.nodes.start);
        notices.dedup();
        notices
    }

    fn roots(&self, sight: &Sight) -> impl Iterator<Item = Handle> {
        let start = sight.nodes.start;
        self.nodes()[sight.nodes.clone()].iter().filter(move |node| node.parent < start).map(|node| node.handle)
    }

    /// Its element, if it is just one.
    pub fn element(&self, sight: &Sight) -> Option<Handle> {
        let mut roots = self.roots(sight);
        roots.next().filter(|_| roots.next().is_none())
    }

    fn hiding(&self, sights: &[Sight]) -> Vec<Alteration> {
        let mut hidden: Vec<Alteration> = sights.iter().flat_map(|it| self.roots(it)).map(Alteration::Hide).collect();
        hidden.dedup();
        hidden
    }

    pub fn missing(&self, sights: &[Sight]) -> Option<Fault> {
        let description = format!("{} is missing", sights.first()?.description);
        Fault::altering(FaultKind::MissingElement, self.hiding(sights), description)
    }

    pub fn dropped(&self, row: &Sight) -> Option<Fault> {
        let description = format!("{} is dropped", row.description);
        Fault::altering(FaultKind::RowDropped, self.hiding(std::slice::from_ref(row)), description)
    }

    pub fn doubled(&self, row: &Sight) -> Option<Fault> {
        let copy = Alteration::Copy(self.element(row)?, None);
        Fault::altering(FaultKind::RowDoubled, vec![copy], format!("{} is there twice", row.description))
    }

    /// The first and the last change places.
    pub fn reordered(&self, rows: &[Sight]) -> Option<Fault> {
        let [first, .., last] = rows else { return None };
        let swap = Alteration::Swap(self.element(first)?, self.element(last)?);
        let description = format!("{} and {} change places", first.description, last.description);
        Fault::altering(FaultKind::RowsReordered, vec![swap], description)
    }

    /// One more record, which is a copy of `like` under another name.
    pub fn extra_row(&self, like: &Sight, name: &str) -> Option<Fault> {
        let own = self.pieces(like.nodes.clone()).into_iter().map(|piece| piece.text.trim().to_owned());
        let renaming = Renaming { pieces: own.filter(|piece| like.name.contains(piece)).collect(), name: name.into() };
        let copy = Alteration::Copy(self.element(like)?, Some(renaming));
        Fault::altering(FaultKind::ExtraElement, vec![copy], format!("row {} is listed", excerpt(name)))
    }

    /// The most telling word of `right` is wrong in each of the pieces that has it.
    pub fn wrong(&self, pieces: &[Piece], right: &str) -> Option<Fault> {
        telling_words(right).iter().find_map(|word| {
            let changed: Vec<_> = pieces.iter().filter_map(|it| Some((it, with_wrong(it.text, word)?))).collect();
            let (first, wrong) = changed.first()?;
            let description = format!("{} reads {}", self.tell(first), excerpt(wrong));
            let alterations = changed.into_iter().map(|(piece, wrong)| Alteration::Reword(piece.handle, wrong));
            Fault::altering(FaultKind::WrongValue, alterations.collect(), description)
        })
    }
}
