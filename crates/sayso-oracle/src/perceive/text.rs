//! The page's words in reading order. A [`Transcript`] is one string, and each node's text is a slice of it.

use std::cell::OnceCell;
use std::ops::Range;

use sayso_core::scenario::Span;
use sayso_core::snapshot::{Rect, flag};
use sayso_core::words::spanned_tokens;

use super::{Role, Thing, View};

#[derive(Default)]
pub(super) struct Transcript {
    /// Blocks are parted by line breaks.
    pub text: String,
    /// Where each node's text starts, and then the length of the whole.
    pub starts: Vec<usize>,
    /// Whether each node has text of its own.
    has_words: Vec<bool>,
    tokens: OnceCell<(Vec<String>, Vec<Span>)>,
}

impl Transcript {
    pub fn of(view: &View, with_values: bool) -> Self {
        let mut transcript = Self::default();
        let mut blocks: Vec<usize> = Vec::new();
        let mut last: Option<(usize, Rect)> = None;
        let (mut broken, mut field_end) = (false, 0);
        for index in view.page().nodes() {
            let node = view.node(index);
            transcript.starts.push(transcript.text.len());
            let is_block = index == 0 || !node.is(flag::INLINE);
            blocks.push(if is_block { index } else { blocks[node.parent] });
            broken |= node.tag == "br" || is_block && view.is_seen(index) && !node.is(flag::ABSOLUTE);
            if node.is(flag::EDITABLE) && !with_values {
                field_end = field_end.max(view.ends[index]);
            }
            let words = match view.roles[index] {
                _ if !view.is_seen(index) || index < field_end => "",
                Role::Button if node.tag == "input" => node.attribute(":value"),
                Role::Textbox | Role::Select if with_values => node.attribute(":value"),
                _ if node.tag.is_empty() && !is_ligature(view, index) => &node.text,
                _ => "",
            };
            transcript.has_words.push(!words.trim_start().is_empty());
            if !transcript.has_words[index] {
                continue;
            }
            if let Some((block, before)) = last {
                let level = (before.y - node.rect.y).abs() < before.height.max(node.rect.height) * 0.6;
                let touching = node.tag.is_empty() && before.gap(node.rect).0 < 1.5;
                if broken || block != blocks[index] {
                    // A sign and its figure are often set in boxes of their own.
                    let is_figure = words.starts_with(['.', ',', '%'])
                        || transcript.text.ends_with(sayso_core::words::is_currency_sign);
                    transcript.text.extend((!(level && touching && is_figure)).then_some('\n'));
                } else if !touching && !transcript.text.ends_with(' ') && !words.starts_with(' ') {
                    transcript.text.push(' ');
                }
            }
            transcript.starts[index] = transcript.text.len();
            transcript.text.push_str(if transcript.text.ends_with([' ', '\n']) { words.trim_start() } else { words });
            (last, broken) = (Some((blocks[index], node.rect)), false);
        }
        transcript.starts.push(transcript.text.len());
        transcript
    }

    pub fn range(&self, thing: Thing) -> Range<usize> {
        self.starts[thing.node]..self.starts[thing.end]
    }

    /// The node whose own text has the byte at `offset`.
    pub fn node_at(&self, offset: usize) -> usize {
        self.starts.partition_point(|start| *start <= offset).saturating_sub(1).min(self.starts.len() - 2)
    }

    /// Each place in `scope` at which `matches` accepts `length` tokens in a row.
    pub fn places(&self, scope: Thing, length: usize, matches: impl Fn(&[String]) -> bool) -> Vec<Range<usize>> {
        let (tokens, spans) = self.tokens.get_or_init(|| spanned_tokens(&self.text).into_iter().unzip());
        let range = self.range(scope);
        let [start, end] = [range.start, range.end].map(|offset| spans.partition_point(|span| span.start < offset));
        let (tokens, spans) = (&tokens[start..end], &spans[start..end]);
        let found = tokens.windows(length.max(1)).enumerate().filter(|(_, window)| length > 0 && matches(window));
        found.map(|(first, _)| spans[first].start..spans[first + length - 1].end).collect()
    }
}

/// Icon fonts draw a word such as `delete_outline` as one square picture.
pub(super) fn is_ligature(view: &View, node: usize) -> bool {
    let (word, rect) = (view.node(node).text.trim(), view.node(node).rect);
    let is_name = word.len() >= 3 && word.bytes().all(|letter| letter.is_ascii_lowercase() || letter == b'_');
    is_name && rect.width <= rect.height * 1.3 && view.hints_at(view.node(node).parent, "icon")
}

impl View {
    /// What is written in a thing.
    pub fn text(&self, thing: Thing) -> &str {
        self.written.text[self.written.range(thing)].trim()
    }

    /// What is written in a thing, with what its fields hold.
    pub fn filled_text(&self, thing: Thing) -> &str {
        self.filled.text[self.filled.range(thing)].trim()
    }

    /// The smallest thing around each place where `matches` accepts `length` words in a row.
    pub(crate) fn wherever(&self, scope: Thing, length: usize, matches: impl Fn(&[String]) -> bool) -> Vec<Thing> {
        let around = |place: Range<usize>| {
            let last = self.written.node_at(place.end - 1);
            self.lineage(self.written.node_at(place.start)).map(|node| self.thing(node)).find(|thing| thing.has(last))
        };
        let mut things: Vec<Thing> =
            self.written.places(scope, length, matches).into_iter().filter_map(around).collect();
        things.dedup();
        things
    }

    /// The runs of text in a thing that can be seen, and the fields that hold something.
    pub fn pieces(&self, thing: Thing) -> impl Iterator<Item = usize> {
        thing.nodes().filter(|node| self.filled.has_words[*node])
    }

    /// The nearest element around a node that is laid out as a block.
    pub(crate) fn block_around(&self, node: usize) -> Thing {
        self.thing(self.lineage(node).find(|node| !self.node(*node).is(flag::INLINE)).unwrap_or(0))
    }

    /// The size of the first text in a thing, in pixels, and whether it is bold.
    pub(crate) fn font(&self, thing: Thing) -> (u32, bool) {
        let holder = self.pieces(thing).next().map(|piece| self.node(self.node(piece).parent));
        holder.map_or((0, false), |node| (node.attribute(":font").parse().unwrap_or(0), node.is(flag::BOLD)))
    }
}
