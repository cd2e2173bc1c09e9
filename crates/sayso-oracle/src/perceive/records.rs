//! Records: the rows of tables, the items of lists and the cards of grids, each in its [`List`].

use std::cell::OnceCell;

use sayso_core::snapshot::flag;
use sayso_core::words::{is_currency_sign, tokens};

use super::controls::is_initials;
use super::{Role, Thing, View, outermost};

pub(crate) struct List {
    pub whole: Thing,
    /// In the order in which they are drawn.
    pub records: Vec<Thing>,
    /// The column headings.
    pub columns: Vec<Thing>,
    pub(super) origin: Origin,
    pub(super) is_page_part: OnceCell<bool>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Origin {
    Table,
    Declared,
    Repeated,
    /// Its records are only headed groups of cards, such as the columns of a board.
    Groups,
}

impl View {
    pub(super) fn find_lists(&mut self) {
        for holder in self.page().nodes() {
            // A list that has lost its last record has no height left, but it is still there.
            let is_there =
                self.is_seen(holder) || !self.node(holder).is(flag::UNSEEN) && self.node(holder).rect.width > 0.0;
            if !is_there || self.node(holder).tag.is_empty() || self.node(holder).is(flag::EDITABLE) {
                continue;
            }
            let whole = self.thing(holder);
            let list = if self.is_a(holder, &["table"], &["table", "grid", "treegrid"]) {
                self.table(whole)
            } else if self.is_a(holder, &["ul", "ol", "dl"], &["list", "listbox", "feed", "log", "tree"]) {
                List {
                    whole,
                    records: self.items(holder),
                    columns: Vec::new(),
                    origin: Origin::Declared,
                    is_page_part: OnceCell::new(),
                }
            } else if let Some(list) = self.undeclared(whole) {
                list
            } else {
                continue;
            };
            let repeats_outer = |outer: &List| {
                outer.whole.holds(whole)
                    && !list.records.is_empty()
                    && outer.records.len() == list.records.len()
                    && outer.records.contains(&list.records[0])
            };
            if !self.lists.iter().rev().take(4).any(repeats_outer) {
                self.lists.push(list);
            }
        }
        self.flatten_grids();
        self.ungroup();
        let mut lists = std::mem::take(&mut self.lists);
        for list in &mut lists {
            self.sort_as_drawn(&mut list.records);
            if matches!(list.records[..], [only] if self.is_placeholder(only)) {
                list.records.clear();
            }
        }
        for (index, list) in lists.iter().enumerate() {
            self.columns.extend(&list.columns);
            // A term and its definitions are one record of several subtrees.
            for (start, record) in list
                .records
                .iter()
                .flat_map(|record| self.siblings(record.node, record.end).map(|start| (start, *record)))
                .collect::<Vec<_>>()
            {
                self.record_starts.entry(start).or_default().push((index, record));
            }
        }
        self.lists = lists;
    }

    pub(crate) fn cells(&self, row: Thing) -> Vec<Thing> {
        let inside = Thing { node: row.node + 1, end: row.end };
        let declared = outermost(self.elements(inside, |node| {
            self.is_a(node, &["td", "th"], &["cell", "gridcell", "columnheader", "rowheader"])
        }));
        if !declared.is_empty() {
            return declared;
        }
        self.children(self.unwrapped(row.node)).map(|child| self.thing(child)).collect()
    }

    fn table(&self, whole: Thing) -> List {
        let rows = outermost(self.elements(whole, |node| self.is_a(node, &["tr"], &["row"])));
        let has_wide_row = rows.iter().any(|row| self.cells(*row).len() > 1);
        let mut list = List {
            whole,
            records: Vec::new(),
            columns: Vec::new(),
            origin: Origin::Table,
            is_page_part: OnceCell::new(),
        };
        let has_row_headings = rows
            .get(1)
            .is_some_and(|row| self.cells(*row).first().is_some_and(|cell| self.is_a(cell.node, &["th"], &[])));
        for row in rows {
            let cells = self.cells(row);
            let is_in = |tag: &str| {
                self.lineage(row.node).take_while(|outer| *outer > whole.node).any(|outer| self.node(outer).tag == tag)
            };
            let is_heading =
                |cell: &Thing| self.is_a(cell.node, &["th"], &["columnheader"]) || self.filled_text(*cell).is_empty();
            let spans_table = cells.len() == 1 && (has_wide_row || self.node(cells[0].node).has("colspan"));
            let is_blank = self.filled_text(row).is_empty() && self.controls(row).next().is_none();
            if is_in("thead")
                || list.records.is_empty()
                    && !is_blank
                    && cells.iter().all(is_heading)
                    && !self.text(row).contains(is_currency_sign)
                    && !(has_row_headings && cells.len() == 2 && self.text(cells[1]).is_empty())
            {
                list.columns.extend(cells.into_iter().filter(|_| !spans_table));
            } else if !(is_in("tfoot") || spans_table || is_blank) {
                list.records.push(row);
            }
        }
        if list.columns.is_empty() {
            self.lift_heading_row(&mut list);
        }
        list
    }

    fn items(&self, holder: usize) -> Vec<Thing> {
        let inside = Thing { node: holder + 1, end: self.ends[holder] };
        let has_content = |item: &Thing| {
            !self.filled_text(*item).is_empty()
                || self.controls(*item).next().is_some()
                || item.nodes().any(|node| self.node(node).tag == "img")
        };
        let mut items = outermost(self.elements(inside, |node| {
            self.is_a(node, &["li", "dt", "dd"], &["listitem", "option", "article", "treeitem"])
        }));
        if items.is_empty() {
            items = self
                .children(self.unwrapped_holder(holder))
                .filter(|child| !self.node(*child).tag.is_empty())
                .map(|child| self.thing(self.unwrapped(child)))
                .collect();
        }
        items.dedup_by(|item, term| {
            let describes = self.node(item.node).tag == "dd";
            term.end = if describes { item.end } else { term.end };
            describes
        });
        items.retain(has_content);
        items
    }

    /// The box inside a declared list that really holds its items.
    fn unwrapped_holder(&self, holder: usize) -> usize {
        let children: Vec<usize> = self.children(holder).collect();
        match children[..] {
            [only] if self.repeated_children(self.unwrapped(only)).is_some() => self.unwrapped(only),
            _ => holder,
        }
    }

    fn undeclared(&mut self, whole: Thing) -> Option<List> {
        let headed = self.headed_row(whole.node);
        let Some((records, pattern)) = self.repeated_children(whole.node) else { return headed };
        let mut list =
            List { whole, records, columns: Vec::new(), origin: Origin::Repeated, is_page_part: OnceCell::new() };
        match headed {
            Some(headed) if !list.records.contains(&headed.records[0]) && list.records.len() <= 2 => {
                return Some(headed);
            }
            Some(headed) if list.records[0].node >= headed.whole.node => {
                list.records.retain(|record| *record >= headed.records[0]);
                list.columns = headed.columns;
            }
            _ => self.lift_heading_row(&mut list),
        }
        if list.columns.is_empty() {
            list.columns = self.heading_row_above(&list).unwrap_or_default();
        }
        self.remember(pattern);
        Some(list)
    }

    /// One record does not repeat, but column headings over it still make it a table.
    fn headed_row(&self, holder: usize) -> Option<List> {
        let children = || self.children(holder).take(20).map(|child| self.thing(self.unwrapped(child)));
        children().zip(children().skip(1)).find_map(|(heading, record)| {
            if heading.nodes().len() < 3 || self.is_a(record.node, &["tr"], &["row"]) {
                return None;
            }
            let columns = self.as_heading_row(heading).filter(|columns| {
                columns.len() >= 3 && self.controls(heading).next().is_none() && self.cells(record).len() >= 3
            })?;
            let under: Option<Vec<Thing>> = columns.iter().map(|column| self.cell_under(record, *column)).collect();
            // Headings are set differently from what stands under them; a first record of plain words is not.
            let is_set_apart = self.font(heading) != self.font(record)
                || self.node(heading.node).attribute("class") != self.node(record.node).attribute("class");
            let is_table = is_set_apart
                && under?.windows(2).all(|pair| pair[0] < pair[1])
                && self.rect(heading).gap(self.rect(record)).1 < 30.0;
            let whole = Thing { node: heading.node, end: record.end };
            is_table.then(|| List {
                whole,
                records: vec![record],
                columns,
                origin: Origin::Repeated,
                is_page_part: OnceCell::new(),
            })
        })
    }

    /// Short texts side by side, with no figure and no field among them.
    fn as_heading_row(&self, row: Thing) -> Option<Vec<Thing>> {
        let pieces = || self.pieces(row).map(|piece| self.thing(piece));
        let first = self.rect(pieces().next()?);
        let fits = |piece: &Thing| {
            self.rect(*piece).gap(first).1 == 0.0
                && (1..=30).contains(&self.text(*piece).len())
                && !self.text(*piece).contains(|letter: char| letter.is_ascii_digit())
        };
        (pieces().nth(1).is_some() && pieces().all(|piece| fits(&piece)))
            .then(|| pieces().map(|piece| self.block_around(piece.node)).collect::<Vec<_>>())
            .filter(|cells| cells[0] != cells[1])
    }

    /// A first row that is all in bold, where the second is not, heads the columns.
    fn lift_heading_row(&self, list: &mut List) {
        let all_bold = |row: &Thing| self.pieces(*row).all(|piece| self.font(self.thing(piece)).1);
        if let [first, second, ..] = list.records[..]
            && all_bold(&first)
            && !all_bold(&second)
            && let Some(columns) = self.as_heading_row(first)
        {
            list.columns = columns;
            list.records.remove(0);
        }
    }

    fn heading_row_above(&self, list: &List) -> Option<Vec<Thing>> {
        let first = *list.records.first()?;
        let before = self.lineage(first.node).find_map(|holder| self.sibling_before(holder))?;
        let is_close = self.boxes[before].gap(self.rect(first)).1 < 20.0
            && self.controls(self.thing(before)).all(|node| self.role(node) != Role::Link);
        self.as_heading_row(self.thing(before)).filter(|columns| is_close && self.cells(first).len() >= columns.len())
    }

    /// "No orders yet" stands where records would, and is none.
    pub(crate) fn is_placeholder(&self, record: Thing) -> bool {
        let words = tokens(self.text(record));
        let says_none = words.len() >= 2
            && (["no", "nothing"].contains(&words[0].as_str()) || words.last().is_some_and(|word| word == "empty"));
        says_none
            && self.pieces(record).count() <= 2
            && !self.text(record).contains(|letter: char| letter.is_ascii_digit())
            && self.controls(record).all(|node| self.role(node) == Role::Link)
    }

    /// Style sheets and recycled rows can draw records in another order than the document's.
    fn sort_as_drawn(&self, records: &mut [Thing]) {
        let Some(first) = records.first().map(|record| self.rect(*record)) else { return };
        if records.iter().all(|record| (self.rect(*record).x - first.x).abs() < 2.0) {
            records.sort_by(|a, b| self.rect(*a).y.total_cmp(&self.rect(*b).y));
        }
    }

    pub(crate) fn lists(&self) -> &[List] {
        &self.lists
    }

    /// The innermost record that a thing is or lies in, with its list.
    pub(crate) fn record_around(&self, thing: Thing) -> Option<(&List, Thing)> {
        self.records_around(thing).next()
    }

    /// Every record that a thing is or lies in, innermost first.
    pub(crate) fn records_around(&self, thing: Thing) -> impl Iterator<Item = (&List, Thing)> {
        let around = self
            .lineage(thing.node)
            .filter_map(|outer| self.record_starts.get(&outer))
            .flat_map(|records| records.iter().rev());
        around.filter(move |(_, record)| record.holds(thing)).map(|(list, record)| (&self.lists[*list], *record))
    }

    pub(crate) fn column_headings(&self) -> impl Iterator<Item = Thing> {
        self.columns.iter().copied()
    }

    /// The heading of the column that a thing stands in.
    pub(crate) fn column_of(&self, thing: Thing) -> Option<Thing> {
        let (list, _) = self.record_around(thing)?;
        let across = self.rect(thing).middle().0;
        list.columns
            .iter()
            .rev()
            .copied()
            .find(|column| (self.rect(*column).x..self.rect(*column).right()).contains(&across))
    }

    /// A record's cell under a column heading.
    pub(crate) fn cell_under(&self, record: Thing, column: Thing) -> Option<Thing> {
        let heading = self.rect(column);
        let overlap = |cell: &Thing| self.rect(*cell).right().min(heading.right()) - self.rect(*cell).x.max(heading.x);
        self.cells(record)
            .into_iter()
            .filter(|cell| overlap(cell) > 1.0)
            .max_by(|a, b| overlap(a).total_cmp(&overlap(b)))
    }

    /// What a person would call a record: its heading, or else its most prominent words.
    pub fn title_of(&self, record: Thing) -> String {
        let has_words = |thing: &Thing| self.filled_text(*thing).chars().any(char::is_alphanumeric);
        let heading = self
            .elements(record, |node| self.is_a(node, &["h1", "h2", "h3", "h4", "h5", "h6", "dt"], &["heading"]))
            .into_iter()
            .find(has_words);
        let cells: Vec<Thing> = self.cells(record).into_iter().filter(has_words).collect();
        let side_by_side = cells.len() >= 3
            && cells
                .iter()
                .all(|cell| !self.node(cell.node).tag.is_empty() && self.rect(*cell).gap(self.rect(cells[0])).1 == 0.0);
        let is_wordy = |cell: &&Thing| {
            self.filled_text(**cell).contains(char::is_alphabetic) && !is_initials(self.filled_text(**cell))
        };
        let cell = if self.is_a(record.node, &["tr"], &["row"]) {
            cells.iter().find(|cell| !(is_initials(self.filled_text(**cell)) && self.rect(**cell).width < 70.0))
        } else {
            cells.iter().find(is_wordy).filter(|_| side_by_side)
        }
        .copied();
        let holder = heading.or(cell).unwrap_or(record);
        let pieces: Vec<Thing> = self.pieces(holder).map(|piece| self.thing(piece)).filter(has_words).collect();
        let wordy = pieces.iter().filter(|piece| {
            self.filled_text(**piece).contains(char::is_alphabetic) && !is_initials(self.filled_text(**piece))
        });
        let Some(best) = wordy.rev().max_by_key(|piece| self.font(**piece)).or(pieces.first()) else {
            return String::new();
        };
        let inside = || self.lineage(best.node).take_while(|outer| holder.has(*outer));
        let link =
            inside().find(|outer| self.role(*outer) == Role::Link && !self.text(self.thing(*outer)).contains('\n'));
        let is_words_only = |outer: &usize| {
            !self.filled_text(self.thing(*outer)).contains('\n')
                && self.controls(self.thing(*outer)).all(|node| self.thing(node).has(best.node))
        };
        self.filled_text(self.thing(link.or(inside().take_while(is_words_only).last()).unwrap_or(best.node))).to_owned()
    }
}
