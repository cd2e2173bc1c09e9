//! What the app tells its user: notices, toasts, and complaints about fields.

use std::collections::HashSet;

use sayso_core::snapshot::flag;
use sayso_core::step::Kind;

use super::{Role, Thing, View, innermost, outermost, tag};
use crate::paraphrase::complains;

const LONGEST_MESSAGE: usize = 500;

impl View {
    /// A short text that is neither a control nor a form.
    fn could_be_message(&self, node: usize) -> bool {
        let thing = self.thing(node);
        let text = self.text(thing);
        let in_control = self.lineage(node).any(|outer| {
            !matches!(self.role(outer), Role::Plain | Role::Clickable)
                || self.node(outer).tag == "label" && !self.hints_at(outer, "error")
        });
        let is_only_controls = || {
            self.pieces(thing).all(|piece| {
                self.lineage(piece)
                    .take_while(|outer| *outer > node)
                    .any(|outer| matches!(self.role(outer), Role::Button | Role::Link))
            })
        };
        text.len() <= LONGEST_MESSAGE
            && text.chars().any(char::is_alphabetic)
            && !in_control
            && !self.is_a(node, &["h1", "h2", "h3", "h4", "h5", "h6"], &[])
            && !is_only_controls()
            && !self.controls(thing).any(|inner| self.role(inner).is_field())
    }

    /// Whether a node is one part of a record that is not being edited, such as a red date or a green status.
    fn is_in_data(&self, node: usize) -> bool {
        let thing = self.thing(node);
        let mut records =
            self.records_around(thing).filter(|(list, _)| !self.is_page_part(list)).map(|(_, record)| record);
        records.any(|record| {
            self.text(record) != self.text(thing)
                && !self
                    .controls(record)
                    .any(|inner| matches!(self.role(inner), Role::Textbox | Role::Select | Role::Picker))
                && !self.lineage(record.node).any(|outer| self.is_a(outer, &["form"], &[]))
        })
    }

    pub(crate) fn messages(&self) -> &[Thing] {
        self.messages.get_or_init(|| {
            let screen = self.snapshot.viewport;
            let is_marked = |node: usize| {
                let (element, rect) = (self.node(node), self.boxes[node]);
                let is_live = ["polite", "assertive"].contains(&element.attribute("aria-live"));
                let is_toast = element.is(flag::FIXED) && rect.width < screen.width * 0.7 && rect.height < 200.0;
                let is_hinted = || {
                    !element.is(flag::INLINE)
                        && (self.hints_at(node, "message")
                            || self.hints_at(node, "tone") && element.is(flag::FILLED | flag::BORDERED))
                        && !self.is_in_data(node)
                };
                self.is_a(node, &["output"], &["alert", "status"])
                    || is_live
                    || is_toast && self.furniture_around(self.thing(node)).is_none()
                    || is_hinted()
            };
            let is_dialog = |thing: &Thing| self.region(Kind::Dialog).iter().any(|dialog| thing.holds(*dialog));
            let mut marked = self.elements(self.page(), |node| is_marked(node) && self.could_be_message(node));
            marked.retain(|thing| !is_dialog(thing));
            // A box that holds several messages is not itself one.
            let inner = innermost(marked.clone());
            marked.retain(|outer| {
                let from = &inner[inner.partition_point(|message| message.node < outer.node)..];
                from.iter().take(2).filter(|message| outer.holds(**message)).count() == 1
                    || self.is_a(outer.node, &[], &["alert"])
            });
            outermost(
                [marked, self.errors(), self.elements(self.page(), |node| self.node(node).tag == tag::DIALOG)].concat(),
            )
        })
    }

    pub(crate) fn errors(&self) -> Vec<Thing> {
        self.errors.get_or_init(|| self.find_errors()).clone()
    }

    fn find_errors(&self) -> Vec<Thing> {
        let invalid = self.controls(self.page()).filter(|field| self.node(*field).attribute("aria-invalid") == "true");
        let described: HashSet<usize> = invalid.flat_map(|field| self.referred(field, ":description")).collect();
        let is_error = |node: usize| {
            let is_red = self.node(node).is(flag::RED) && self.node(node).has(":font");
            let is_red_line = is_red && !self.is_in_data(node) && !self.is_red_for_show(node);
            self.node(node).tag == tag::COMPLAINT
                || described.contains(&node)
                || is_red_line
                || self.hints_at(node, "error") && !self.is_in_data(node)
        };
        outermost(self.elements(self.page(), |node| is_error(node) && self.could_be_message(node)))
    }

    /// Red is some apps' own colour, and that of many a badge. There it takes a complaint's words, or a field beside it.
    fn is_red_for_show(&self, node: usize) -> bool {
        let (text, rect) = (self.text(self.thing(node)), self.boxes[node]);
        let is_badge = self.node(node).is(flag::FILLED) && rect.height < 44.0 && rect.width < 300.0;
        let is_title = |piece: usize| {
            let is_in = |tags| self.lineage(piece).any(|outer| self.is_a(outer, tags, &[]));
            self.node(self.node(piece).parent).is(flag::RED)
                && (is_in(&["h1"]) || is_in(&["header", "nav"]) && !self.thing(node).has(piece))
                && self.text(self.thing(piece)).contains(char::is_alphabetic)
        };
        let is_close = |field: usize| {
            let (across, down) = self.boxes[field].gap(rect);
            self.role(field).is_field() && (across == 0.0 && down < 30.0 || down == 0.0 && across < 60.0)
        };
        !complains(text)
            && !self.controls(self.page()).any(is_close)
            && (is_badge || self.pieces(self.page()).any(is_title))
    }

    /// The errors that are tied to a field, stand alone with it in a box, or stand right under it.
    pub(crate) fn errors_of(&self, field: usize) -> Vec<Thing> {
        let described = self.referred(field, ":description");
        let fields: Vec<usize> = self.controls(self.page()).filter(|node| self.role(*node).is_field()).collect();
        let belongs = |error: &Thing| {
            if self.node(error.node).tag == tag::COMPLAINT {
                return self.node(field).is(flag::FOCUSED);
            }
            let fields_in = |outer: usize| {
                let [start, end] = [outer, self.ends[outer]].map(|edge| fields.partition_point(|other| *other < edge));
                &fields[start..end]
            };
            let neighbours = self.lineage(error.node).map(fields_in).find(|inside| !inside.is_empty()).unwrap_or(&[]);
            let (across, down) = self.boxes[field].gap(self.rect(*error));
            let follows = neighbours[..neighbours.partition_point(|other| *other < error.node)].last() == Some(&field);
            described.iter().any(|node| error.has(*node) || self.thing(*node).holds(*error))
                || neighbours == [field] && down < 60.0
                || follows && (across == 0.0 && down < 30.0 || down == 0.0 && across < 200.0)
        };
        self.errors().into_iter().filter(belongs).collect()
    }

    /// The blocks of text that `before`, an earlier view of the same page, did not have anywhere.
    pub(crate) fn news_since(&self, before: &Self) -> Vec<Thing> {
        if !self.is_same_page(before) {
            return Vec::new();
        }
        let old: HashSet<&str> = before.filled.text.lines().map(str::trim).collect();
        let is_new = |block: &Thing| {
            self.text(*block).lines().all(|line| !old.contains(line.trim())) && self.could_be_message(block.node)
        };
        let mut met = HashSet::new();
        let blocks = self.pieces(self.page()).map(|piece| self.block_around(piece)).filter(|block| met.insert(*block));
        innermost(blocks.filter(|block| is_new(block) && self.record_around(*block).is_none()).collect())
    }
}
