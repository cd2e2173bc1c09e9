//! Finds lists that no markup declares: siblings that are built alike and laid out in a column or grid.

use std::collections::{BTreeSet, HashSet};

use sayso_core::snapshot::flag;

use super::{Role, Thing, View, outermost};

const MAX_PATTERNS: usize = 200;

/// What an element is built of, leaving out plain boxes, so that wrappers change nothing.
#[derive(Clone, PartialEq)]
pub(super) struct Shape {
    tag: String,
    class: String,
    parts: BTreeSet<Part>,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Part {
    Element(String),
    /// Its size, and whether it is bold.
    Text((u32, bool)),
}

/// A list that has been seen: the tag and class of its holder, and the shape of a record.
#[derive(Clone, PartialEq)]
pub(super) struct Pattern {
    holder: (String, String),
    record: Shape,
    of_cards: bool,
}

impl Shape {
    /// Classes that differ by a modifier or two still name one component.
    fn is_styled_like(&self, other: &Self) -> bool {
        if self.class == other.class {
            return true;
        }
        let (own, others): (BTreeSet<&str>, BTreeSet<&str>) =
            (self.class.split_whitespace().collect(), other.class.split_whitespace().collect());
        let shared = own.intersection(&others).count();
        own == others
            || shared > 0
                && (shared == own.len().min(others.len())
                    || shared * 3 >= own.len().max(others.len()) * 2
                    || own.len().max(others.len()) <= 3
                        && self.class.split(' ').next() == other.class.split(' ').next())
    }

    fn resembles(&self, other: &Self) -> bool {
        let shared = self.parts.intersection(&other.parts).count() as f64;
        let all = (self.parts.len() + other.parts.len()) as f64 - shared;
        let needed = match (self.is_styled_like(other), self.class.is_empty() || other.class.is_empty()) {
            (true, false) => 0.3,
            (false, false) => 0.75,
            (_, true) => 0.6,
        };
        self.tag == other.tag && shared >= all * needed
    }
}

impl View {
    /// The element inside any plain boxes that only wrap it.
    pub(super) fn unwrapped(&self, mut node: usize) -> usize {
        loop {
            let mut children = self.children(node);
            let is_wrapper = self.is_a(node, &["div", "span"], &[])
                && !self.node(node).has("role")
                && self.role(node) == Role::Plain;
            match (children.next(), children.next()) {
                (Some(only), None) if is_wrapper && !self.node(only).tag.is_empty() => node = only,
                _ => return node,
            }
        }
    }

    fn shape(&self, node: usize) -> Shape {
        let mut parts = BTreeSet::new();
        for inner in self.thing(node).nodes().filter(|inner| self.is_seen(*inner)).take(200) {
            let element = self.node(inner);
            if element.tag.is_empty() {
                parts.insert(Part::Text(self.font(self.thing(inner))));
            } else if !self.is_a(inner, &["div", "span"], &[]) {
                parts.insert(Part::Element(element.tag.clone()));
            }
        }
        Shape { tag: self.node(node).tag.clone(), class: self.node(node).attribute("class").trim().to_owned(), parts }
    }

    /// The records of the undeclared list that `holder` holds, if it holds one, and the pattern to know it by.
    pub(super) fn repeated_children(&self, holder: usize) -> Option<(Vec<Thing>, Pattern)> {
        let is_candidate = |child: &usize| {
            let element = self.node(*child);
            let is_box = !element.is(flag::INLINE) || self.text(self.thing(*child)).contains('\n');
            is_box && !element.tag.is_empty() && !self.filled_text(self.thing(*child)).is_empty()
        };
        let children: Vec<usize> =
            self.children(holder).map(|child| self.unwrapped(child)).filter(is_candidate).collect();
        if children.iter().all(|child| self.is_text_tag(*child)) {
            return None;
        }
        let key = (self.node(holder).tag.clone(), self.node(holder).attribute("class").trim().to_owned());
        let known: Vec<&Pattern> =
            self.patterns.iter().filter(|pattern| !key.1.is_empty() && pattern.holder == key).collect();
        let is_list_of_one = matches!(children[..], [only] if self.node(only).tag == "li" || self.hints_at(only, "record") && self.hints_at(holder, "list"));
        if children.len() < 2 && known.is_empty() && !is_list_of_one {
            return None;
        }
        let mut groups: Vec<(Shape, Vec<usize>)> = Vec::new();
        for child in &children {
            let shape = self.shape(*child);
            match groups.iter_mut().take(12).find(|(first, _)| first.resembles(&shape)) {
                Some((_, members)) => members.push(*child),
                None => groups.push((shape, vec![*child])),
            }
        }
        let is_known = |shape: &Shape| {
            known.iter().any(|pattern| pattern.record.is_styled_like(shape) && pattern.record.resembles(shape))
        };
        let is_list = |(shape, members): &(Shape, Vec<usize>)| {
            (is_list_of_one
                || is_known(shape)
                || members.len() >= 2 && members.len() * 3 >= children.len() && self.are_aligned(members))
                && !self.are_prose_or_form(holder, members)
        };
        let area = |members: &[usize]| members.iter().map(|member| self.boxes[*member].area()).sum::<f64>();
        let (record, members) = groups.into_iter().filter(is_list).max_by(|a, b| area(&a.1).total_cmp(&area(&b.1)))?;
        let of_cards = self.is_card(self.thing(members[0]));
        Some((
            members.into_iter().map(|member| self.thing(member)).collect(),
            Pattern { holder: key, record, of_cards },
        ))
    }

    /// Records stand in a column, or as cards of one width in a grid. Boxes of one line side by side are cells.
    fn are_aligned(&self, members: &[usize]) -> bool {
        let first = self.boxes[members[0]];
        let in_column = members.iter().all(|member| {
            self.boxes[*member].gap(first).0 == 0.0
                && (self.boxes[*member].x - first.x).abs() < first.width.max(80.0) * 0.6
        });
        let is_card = |member: &usize| {
            (self.boxes[*member].width - first.width).abs() <= first.width * 0.1
                && self.filled_text(self.thing(*member)).contains('\n')
        };
        in_column || members.iter().all(is_card)
    }

    /// Paragraphs, the lines of one card and the fields of a form also repeat, and are not records.
    fn are_prose_or_form(&self, holder: usize, members: &[usize]) -> bool {
        let fields = |member: usize| {
            self.controls(self.thing(member))
                .filter(|node| matches!(self.role(*node), Role::Textbox | Role::Select | Role::Picker))
                .collect::<Vec<_>>()
        };
        let field_names: Vec<String> = members
            .iter()
            .filter_map(|member| fields(*member).first().map(|field| self.node(*field).attribute(":label").to_owned()))
            .collect();
        let is_labelled_field =
            |member: &usize| !fields(*member).is_empty() && self.text(self.thing(*member)).lines().count() <= 1;
        let differently_named = field_names.len() >= 2
            && field_names.iter().collect::<HashSet<_>>().len() == field_names.len()
            && self.lineage(holder).any(|outer| self.is_a(outer, &["form"], &[]));
        let is_bare = |member: &usize| {
            self.pieces(self.thing(*member)).count() == 1
                && self.controls(self.thing(*member)).next().is_none()
                && !self.node(*member).is(flag::FILLED | flag::BORDERED)
        };
        differently_named && members.iter().all(|member| self.text(self.thing(*member)).lines().count() <= 3)
            || members.iter().all(is_labelled_field) && members.iter().all(|member| fields(*member).len() == 1)
            || members.iter().any(|member| self.is_text_tag(*member))
            || members.len() <= 2 && members.iter().all(is_bare) && self.node(members[0]).attribute("class").is_empty()
    }

    fn is_text_tag(&self, node: usize) -> bool {
        let tags = ["p", "h1", "h2", "h3", "h4", "h5", "h6", "pre", "td", "th", "tr", "tbody", "dt", "dd"];
        self.is_a(node, &tags, &["cell", "gridcell", "row"])
    }

    /// A box with an outline or a background of its own, and more than one thing to say.
    pub(crate) fn is_card(&self, thing: Thing) -> bool {
        let is_drawn = |node: usize| {
            self.node(node).is(flag::BORDERED | flag::FILLED)
                && self.boxes[node].area() >= self.rect(thing).area() * 0.7
        };
        self.filled_text(thing).contains('\n') && thing.nodes().take(4).any(is_drawn)
    }

    /// The cards in `scope` that are built like `model`.
    pub(super) fn cards_like(&self, model: usize, scope: Thing) -> Vec<Thing> {
        self.cards_shaped(&[&self.shape(model)], scope)
    }

    /// The cards in `scope` that are built like the records of a list seen here or earlier.
    pub(crate) fn familiar_cards(&self, scope: Thing) -> Vec<Thing> {
        self.cards_shaped(
            &self.patterns.iter().filter(|pattern| pattern.of_cards).map(|pattern| &pattern.record).collect::<Vec<_>>(),
            scope,
        )
    }

    fn cards_shaped(&self, models: &[&Shape], scope: Thing) -> Vec<Thing> {
        if models.is_empty() {
            return Vec::new();
        }
        let fits = |node: usize| {
            let shape = self.shape(node);
            models.iter().any(|model| {
                model.is_styled_like(&shape)
                    && model.resembles(&shape)
                    && model.parts.intersection(&shape.parts).count() * 3
                        >= model.parts.len().max(shape.parts.len()) * 2
            })
        };
        let inside = Thing { node: scope.node + 1, end: scope.end };
        outermost(self.elements(inside, |node| {
            models.iter().any(|model| model.tag == self.node(node).tag) && self.is_card(self.thing(node)) && fits(node)
        }))
    }

    pub(super) fn remember(&mut self, pattern: Pattern) {
        if (pattern.of_cards || !pattern.holder.1.is_empty())
            && self.patterns.len() < MAX_PATTERNS
            && !self.patterns.contains(&pattern)
        {
            self.patterns.push(pattern);
        }
    }
}
