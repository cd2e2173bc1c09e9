//! Labels and their values: "Total: £5", a term and its definition, a heading cell and its neighbour, a figure over
//! its caption.

use std::ops::Range;

use sayso_core::snapshot::flag;
use sayso_core::words::is_currency_sign;

use super::{Role, Thing, View};

const LONGEST_VALUE: usize = 400;

/// What stands beside a label.
pub(crate) struct Pair {
    pub value: String,
    /// The label is in a link or button, or in the page's furniture, where it more likely names a place.
    pub is_doubtful: bool,
}

impl View {
    /// The value at each place in `scope` where `label` stands as a label.
    pub(crate) fn pairs(&self, scope: Thing, label: &[String]) -> Vec<Pair> {
        let places = self.filled.places(scope, label.len(), |words| words == label);
        places.into_iter().filter_map(|place| self.pair_at(scope, place)).collect()
    }

    fn pair_at(&self, scope: Thing, place: Range<usize>) -> Option<Pair> {
        let text = &self.filled.text;
        let (first, last) = (self.filled.node_at(place.start), self.filled.node_at(place.end - 1));
        let lead = text[self.filled.starts[first]..place.start].trim_end();
        let tail = text[place.end..self.filled.starts[last + 1]].trim_start_matches([')', '.', ' ', '*']).trim();
        let starts_label =
            !lead.chars().any(char::is_alphanumeric) || lead.ends_with(['.', ',', ';', '|', '·', '•', '(']);
        let is_figure = |letter: char| letter.is_ascii_digit() || is_currency_sign(letter) || "#-−".contains(letter);
        let is_column = self.column_headings().any(|column| column.has(first));
        if !starts_label
            || text[place.clone()].contains('\n')
            || !(tail.is_empty() || tail.starts_with([':', '=']) || tail.starts_with(is_figure))
            || is_column
            || !self.node(first).tag.is_empty()
        {
            return None;
        }
        let clean = |value: &str| value.trim_start_matches([')', '*', ':', '=', ' ', '\n']).trim_end().to_owned();
        let mut value = None;
        for holder in self.lineage(last).map(|node| self.thing(node)) {
            let range = self.filled.range(holder);
            let end = range.end.min(self.filled.range(scope).end);
            let (before, after) =
                (text[range.start.min(place.start)..place.start].trim(), clean(&text[place.end..end.max(place.end)]));
            let is_cell_row = self.is_a(holder.node, &["tr"], &["row"]);
            if !after.is_empty() {
                value = Some(clean(
                    &text[place.end
                        ..self.value_end(
                            holder,
                            end - text[place.end..end].trim_start_matches([')', '*', ':', '=', ' ', '\n']).len(),
                            end,
                        )],
                ));
            } else if !before.is_empty() && !tail.starts_with(':') && !is_cell_row {
                value = before.lines().last().filter(|_| before.lines().count() == 1).map(str::to_owned);
            } else if is_cell_row || self.has_blank_value(holder, last) {
                value = Some(String::new());
            } else if scope.holds(holder) {
                continue;
            }
            break;
        }
        let in_control = self
            .lineage(first)
            .any(|outer| matches!(self.role(outer), Role::Button | Role::Link | Role::Tab | Role::Option));
        let in_furniture = self.furniture_around(self.thing(first)).is_some_and(|(_, region)| !region.holds(scope));
        let is_doubtful = in_control || in_furniture;
        value.filter(|value| value.len() <= LONGEST_VALUE).map(|value| Pair { value, is_doubtful })
    }

    /// Whether a label's `holder` is followed, up to the next label, only by empty definitions or cells.
    fn has_blank_value(&self, holder: Thing, label: usize) -> bool {
        let is_value =
            |next: &usize| self.is_a(*next, &["dd", "td"], &[]) && !self.text(self.thing(*next)).ends_with(':');
        let mut values =
            self.siblings(holder.end, self.ends[self.node(holder.node).parent]).take_while(is_value).peekable();
        holder.has(label)
            && values.peek().is_some()
            && values.all(|value| self.filled_text(self.thing(value)).is_empty())
    }

    /// Where the value that starts at `start` ends: with its own box if it has one, or else with its line.
    fn value_end(&self, holder: Thing, start: usize, limit: usize) -> usize {
        let text = &self.filled.text;
        let piece = self.filled.node_at(start);
        let own = self.lineage(piece).take_while(|outer| *outer > holder.node).last();
        if let Some(own) = own.filter(|own| !self.node(*own).is(flag::INLINE) || self.role(*own).is_field()) {
            let definitions =
                self.siblings(own, holder.end).take_while(|next| *next == own || self.node(*next).tag == "dd");
            return self.filled.starts[self.ends[definitions.last().unwrap_or(own)]].min(limit);
        }
        let line_end = text[start..limit].find(['\n', '|', '·', '•']).map_or(limit, |length| start + length);
        let is_next = |next: &usize| {
            self.filled_text(self.thing(*next)).ends_with(':')
                || self.lineage(*next).any(|outer| self.role(outer) == Role::Button && outer > holder.node)
        };
        let next_label = self.pieces(holder).filter(|next| *next > piece).find(is_next);
        next_label.map_or(line_end, |next| self.filled.starts[next].min(line_end))
    }

    /// The label that a run of text plainly is or starts with.
    pub(crate) fn plain_label(&self, piece: Thing) -> Option<&str> {
        let text = self.text(piece);
        let is_term = self.is_a(self.block_around(piece.node).node, &["dt", "th"], &["rowheader", "term"]);
        let label =
            text.split_once(": ").map(|(label, _)| label).or(text.strip_suffix(':')).or(is_term.then_some(text))?;
        (label.len() <= 40 && label.starts_with(char::is_alphabetic)).then_some(label)
    }
}
