//! Tries a locator on a view, as Playwright and the helper file would on the page.

use sayso_core::words::{find_phrase, tokens};
use sayso_oracle::{Oracle, Thing, View};

use crate::aria;
use crate::locator::{Hop, Label, Locator, Selector, Words, between_figures};

pub fn fits(text: &str, words: &Words) -> bool {
    let own = tokens(text);
    match words {
        Words::Within(phrase) => find_phrase(&own, &tokens(&phrase.text)).is_some(),
        Words::Is(phrase) => own == tokens(&phrase.text),
        Words::StartsWith(phrase) => own.starts_with(&tokens(&phrase.text)),
        Words::EndsWith(phrase) => own.ends_with(&tokens(&phrase.text)),
        Words::Says { words, across_lines } => {
            let has_all = |own: &[String]| tokens(words).iter().all(|word| own.contains(word));
            if *across_lines { has_all(&own) } else { text.lines().any(|line| has_all(&tokens(line))) }
        }
    }
}

/// One page, and what each `it` stands for on it.
#[derive(Clone)]
pub struct Case<'a> {
    pub view: &'a View,
    pub oracle: Oracle<'a>,
    /// From the outermost inwards.
    pub members: Vec<usize>,
}

impl Case<'_> {
    pub fn text(&self, node: usize) -> &str {
        self.view.text(self.view.thing(node))
    }

    pub fn filled(&self, node: usize) -> &str {
        match self.view.node(node) {
            option if option.tag == "option" => option.attribute(":label"),
            _ => self.view.filled_text(self.view.thing(node)),
        }
    }

    fn is_seen(&self, index: usize) -> bool {
        let node = self.view.node(index);
        let has_face = node.tag == "option" || ["checkbox", "radio"].contains(&node.attribute("type"));
        self.view.is_seen(if has_face { node.parent } else { index })
    }

    pub fn is_element(&self, node: usize) -> bool {
        self.view.node(node).tag.starts_with(|first: char| first != '#')
    }

    pub fn document(&self, node: usize) -> u32 {
        self.view.node(node).handle.document
    }

    /// The elements that make up a thing. For a run of text, that is the element around it.
    pub fn elements_of(&self, thing: Thing) -> Vec<usize> {
        let view = self.view;
        let tops =
            std::iter::successors(Some(thing.node), |node| Some(view.thing(*node).end).filter(|at| *at < thing.end));
        let tops: Vec<usize> = tops.collect();
        match tops[..] {
            [only] if view.node(only).tag.is_empty() => vec![view.node(only).parent],
            [only] => vec![only],
            // A term and its definitions are one record, and often have a box of their own.
            [term, ..] if view.node(term).tag == "dt" && self.text(view.node(term).parent) == view.text(thing) => {
                vec![view.node(term).parent]
            }
            _ => tops.into_iter().filter(|node| self.is_element(*node) && view.is_seen(*node)).collect(),
        }
    }

    /// The element with the role of a heading that a wrapper has nothing but, or else the wrapper.
    pub fn declared_heading(&self, wrapper: usize) -> usize {
        let is_all =
            |inner: &usize| aria::role(self.view, *inner) == Some("heading") && self.text(*inner) == self.text(wrapper);
        self.inside(wrapper).find(is_all).unwrap_or(wrapper)
    }

    /// The elements in an element, short of those in its frames.
    pub fn inside(&self, node: usize) -> impl Iterator<Item = usize> {
        let inner = self.view.thing(node).nodes().skip(1);
        inner.filter(move |inner| self.is_element(*inner) && self.document(*inner) == self.document(node))
    }

    pub fn matches(&self, locator: &Locator) -> Vec<usize> {
        self.follow(locator.member.map_or(0, |depth| self.members[depth]), &locator.hops)
    }

    fn follow(&self, start: usize, hops: &[Hop]) -> Vec<usize> {
        hops.iter().fold(vec![start], |nodes, hop| {
            let mut next: Vec<usize> = match hop {
                Hop::Nth(index) => nodes.get(*index).copied().into_iter().collect(),
                Hop::Last => nodes.last().copied().into_iter().collect(),
                Hop::Or(other) => [nodes, self.matches(other)].concat(),
                _ => nodes.into_iter().flat_map(|node| self.hop(node, hop)).collect(),
            };
            next.sort_unstable();
            next.dedup();
            next
        })
    }

    /// Whether a hop that only narrows down keeps the element.
    pub fn passes(&self, node: usize, hop: &Hop) -> bool {
        self.hop(node, hop) == [node]
    }

    fn hop(&self, node: usize, hop: &Hop) -> Vec<usize> {
        let view = self.view;
        let only_if = |is_kept: bool| if is_kept { vec![node] } else { Vec::new() };
        let those = |test: &dyn Fn(usize) -> bool| self.inside(node).filter(|inner| test(*inner)).collect();
        match hop {
            Hop::Role { role, name, level } => those(&|inner| {
                aria::role(view, inner) == Some(role)
                    && !aria::is_hidden(view, inner)
                    && level.is_none_or(|level| aria::level(view, inner) == Some(level))
                    && name.as_ref().is_none_or(|name| self.is_called(inner, name))
            }),
            Hop::Attribute(_, name, value) => those(&|inner| view.node(inner).attribute(name) == value),
            Hop::Css(selector) => those(&|inner| {
                self.is_selected(inner, selector) && (!selector.is_child || view.node(inner).parent == node)
            }),
            Hop::Given(selector) => {
                those(&|inner| view.node(inner).attribute(":css").lines().any(|one| one == selector))
            }
            Hop::Frame => aria::children(view, node).take(1).collect(),
            Hop::Has(inner) => only_if(!self.follow(node, &inner.hops).is_empty()),
            Hop::And(other) => only_if(self.matches(other).contains(&node)),
            Hop::Shown => only_if(self.is_seen(node)),
            Hop::Containing(words) => only_if(fits(self.filled(node), words)),
            Hop::Lacking(words) => only_if(view.is_seen(node) && !fits(self.filled(node), words)),
            Hop::Named(name) => only_if(self.has_part(node, &name.text)),
            Hop::Text(phrase) => self.innermost(node, &tokens(&phrase.text)),
            Hop::Control(name) => {
                let options =
                    self.inside(node).filter(|inner| view.node(*inner).tag == "option" && self.is_seen(*inner));
                let controls = view.controls(view.thing(node)).filter(|inner| *inner != node).chain(options);
                controls.filter(|inner| view.names(*inner).iter().any(|own| fits(own, name))).collect()
            }
            Hop::Icon(names) => those(&|inner| view.is_seen(inner) && self.is_icon(inner, names)),
            Hop::Cell(column) => {
                let found = self.oracle.column_and_cell(view.thing(node), column);
                found.map(|(_, cell)| self.elements_of(cell)).unwrap_or_default()
            }
            Hop::After(label) => self.beside(node, label, false),
            Hop::Before(label) => self.beside(node, label, true),
            Hop::Section => self.section(node),
            Hop::Where(_, _, kept) => only_if(kept.contains(&node)),
            Hop::Nth(_) | Hop::Last | Hop::Or(_) => vec![node],
        }
    }

    fn is_called(&self, node: usize, label: &Label) -> bool {
        let own = aria::name(self.view, node);
        let bare = |name: &str| name.trim_matches(|letter: char| !letter.is_ascii_alphanumeric()).to_owned();
        match label {
            Label::Exact(name) => own == name.text && !aria::has_glyph(self.view, node),
            Label::Start(name) => format!("{own} ").starts_with(&format!("{name} ")),
            Label::Loose { name, is_counted: false } => bare(&own) == bare(name),
            Label::Loose { name, is_counted: true } => {
                tokens(&between_figures(&own).join(" ")) == tokens(&between_figures(name).join(" "))
            }
        }
    }

    fn is_selected(&self, index: usize, selector: &Selector) -> bool {
        let node = self.view.node(index);
        let has = |(name, value): &(&str, String)| node.attribute(name).split_whitespace().any(|own| own == value);
        (selector.tag.is_empty() || node.tag == selector.tag) && selector.attribute.as_ref().is_none_or(has)
    }

    fn is_icon(&self, index: usize, names: &[String]) -> bool {
        let node = self.view.node(index);
        let marks = ["class", "id", "data-icon", "data-testid", ":glyph"].map(|name| node.attribute(name)).join(" ");
        let is_bare = aria::children(self.view, index).all(|child| self.view.node(child).tag == "svg");
        let is_marked = |name: &String| name.len() > 2 && is_bare && marks.to_lowercase().contains(name);
        names.iter().any(|name| is_marked(name) || self.text(index) == name)
    }

    fn has_part(&self, node: usize, name: &str) -> bool {
        let (view, wanted) = (self.view, tokens(name));
        if find_phrase(&tokens(self.filled(node)), &wanted).is_none() {
            return false;
        }
        let pieces: Vec<usize> = view.pieces(view.thing(node)).collect();
        let mut runs = (1..=6).flat_map(|size| pieces.windows(size));
        let marks = ["|", "·", "•", ", ", ": ", " - ", " – ", " — "];
        let clauses = marks.iter().fold(self.filled(node).to_owned(), |text, mark| text.replace(mark, "\n"));
        runs.any(|run| tokens(view.filled_text(Thing { node: run[0], end: run[run.len() - 1] + 1 })) == wanted)
            || clauses.lines().any(|clause| tokens(clause) == wanted)
    }

    fn innermost(&self, node: usize, phrase: &[String]) -> Vec<usize> {
        let is_frame = self.view.node(node).tag == "iframe";
        if is_frame || !self.is_element(node) || find_phrase(&tokens(self.text(node)), phrase).is_none() {
            return Vec::new();
        }
        let holders = self.view.children(node).filter(|child| self.is_element(*child));
        let holders: Vec<usize> =
            holders.filter(|child| find_phrase(&tokens(self.text(*child)), phrase).is_some()).collect();
        if holders.is_empty() {
            vec![node]
        } else {
            holders.iter().flat_map(|child| self.innermost(*child, phrase)).collect()
        }
    }

    /// The elements with text that follow an element, or that come before it, nearest first.
    fn siblings(&self, node: usize, is_back: bool) -> Vec<usize> {
        let all = self.view.children(self.view.node(node).parent);
        let others = all.filter(|other| self.is_element(*other) && !self.filled(*other).is_empty() && *other != node);
        let mut others: Vec<usize> = others.filter(|other| (*other < node) == is_back).collect();
        others.sort_by_key(|other| other.abs_diff(node));
        others
    }

    fn beside(&self, root: usize, label: &str, is_back: bool) -> Vec<usize> {
        let wanted = tokens(label);
        let labels = self.innermost(root, &wanted).into_iter().filter(|node| tokens(self.text(*node)) == wanted);
        let neighbour = |label: usize| {
            let alike =
                self.view.lineage(label).take_while(|outer| *outer >= root && self.filled(*outer) == self.text(label));
            alike.last().filter(|outer| *outer != root).and_then(|outer| self.siblings(outer, is_back).first().copied())
        };
        labels.filter_map(neighbour).collect()
    }

    fn section(&self, title: usize) -> Vec<usize> {
        let view = self.view;
        let level = |node: usize| aria::level(view, node).filter(|_| view.node(node).tag.len() == 2);
        let class = |node: usize| view.node(node).attribute("class");
        let is_peer = |node: usize| match level(title) {
            Some(own) => level(node).is_some_and(|other| other <= own),
            None => level(node).is_some() || !class(title).is_empty() && class(node) == class(title),
        };
        let opens = |node: &usize| {
            let is_first = |part: usize| !self.text(part).is_empty() && self.text(*node).starts_with(self.text(part));
            self.inside(*node).chain([*node]).any(|part| is_peer(part) && is_first(part))
        };
        let head = view.lineage(title).find(|outer| !self.siblings(*outer, false).is_empty()).unwrap_or(title);
        [head].into_iter().chain(self.siblings(head, false).into_iter().take_while(|next| !opens(next))).collect()
    }
}
