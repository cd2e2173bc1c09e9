//! Headings, declared or merely drawn as such, and the sections that they open.

use sayso_core::step::Kind;

use super::{Role, Thing, View, outermost};

const LONGEST_HEADING: usize = 120;
/// The level of a heading that is only drawn as one.
const DRAWN: u32 = 7;

impl View {
    fn declared_level(&self, node: usize) -> Option<u32> {
        let element = self.node(node);
        let tagged = element.tag.strip_prefix('h').and_then(|level| level.parse().ok());
        let by_role =
            (element.attribute("role") == "heading").then(|| element.attribute("aria-level").parse().unwrap_or(2));
        tagged.or(by_role).or(self.is_caption(node).then_some(6))
    }

    /// A caption is declared, or is a heading cell that spans the first row of its table.
    fn is_caption(&self, node: usize) -> bool {
        let element = self.node(node);
        let opens_table = || {
            let table = self.lineage(node).find(|outer| self.node(*outer).tag == "table");
            table
                .and_then(|table| self.pieces(self.thing(table)).next())
                .is_some_and(|first| self.thing(node).has(first))
        };
        self.is_a(node, &["legend", "caption", "figcaption"], &[])
            || element.tag == "th"
                && element.has("colspan")
                && self.children(element.parent).count() == 1
                && opens_table()
    }

    /// A short line of its own in bold or large type.
    fn is_drawn_as_heading(&self, node: usize) -> bool {
        let thing = self.thing(node);
        let (text, (size, bold)) = (self.text(thing), self.font(thing));
        let is_alone = |next: usize| {
            self.boxes[next].gap(self.boxes[node]).1 > 0.0
                || self.boxes[next].gap(self.boxes[node]).0 > 40.0
                || self.boxes[next].y >= self.boxes[node].bottom() - 2.0
                || self.boxes[next].bottom() <= self.boxes[node].y + 2.0
                || !self.text(self.thing(next)).contains(char::is_alphabetic)
        };
        let neighbours = || {
            let (before, after) = (
                Thing { node: node.saturating_sub(8), end: node },
                Thing { node: thing.end, end: self.page().end.min(thing.end + 8) },
            );
            self.pieces(before).last().into_iter().chain(self.pieces(after).next())
        };
        let is_line = || {
            text.contains(char::is_alphabetic)
                && neighbours().all(is_alone)
                && self.text(self.block_around(node)).lines().any(|line| line.trim() == text)
        };
        let is_other = |outer: usize| {
            self.declared_level(outer).is_some()
                || self.is_a(outer, &["td", "th", "label"], &[])
                || matches!(self.role(outer), Role::Button | Role::Option | Role::Link)
        };
        self.node(node).has(":font")
            && (1..=LONGEST_HEADING).contains(&text.len())
            && !text.contains('\n')
            && (bold || size >= 18)
            && is_line()
            && !self.lineage(node).any(is_other)
    }

    /// Each heading with its level.
    pub(crate) fn headings(&self) -> Vec<(Thing, u32)> {
        self.headings.get_or_init(|| self.find_headings()).clone()
    }

    fn find_headings(&self) -> Vec<(Thing, u32)> {
        let is_heading = |node: usize| {
            !self.text(self.thing(node)).is_empty()
                && (self.declared_level(node).is_some() || self.is_drawn_as_heading(node))
        };
        let headings = outermost(self.elements(self.page(), is_heading)).into_iter();
        headings.map(|heading| (heading, self.declared_level(heading.node).unwrap_or(DRAWN))).collect()
    }

    /// The most prominent of some headings. The name of the site in its header counts only when there is no other.
    pub(crate) fn foremost(&self, headings: Vec<(Thing, u32)>) -> Vec<Thing> {
        let list_end = self.main_lists(self.page()).first().map(|list| list.whole.end);
        let weight = |(heading, level): &(Thing, u32)| {
            let furniture = self.furniture_around(*heading).map(|(kind, _)| kind);
            // The heading of a record is not the page's, and nor is a small one that is a figure or follows the list.
            let is_caption = self.record_around(*heading).is_some_and(|(list, record)| {
                *level > 1
                    && self.text(record) != self.text(*heading)
                    && list.records.len() > 1
                    && !self.is_page_part(list)
            }) || *level >= 4
                && (!self.text(*heading).contains(char::is_alphabetic)
                    || list_end.is_some_and(|end| heading.node >= end));
            // The site's name leads home, and a top heading that leads nowhere is the page's own.
            let is_own = *level == 1
                && !heading.nodes().chain(self.lineage(heading.node)).any(|node| self.role(node) == Role::Link)
                && self.snapshot.title.starts_with(self.text(*heading));
            (
                furniture.is_some_and(|kind| kind != Kind::Header),
                is_caption,
                furniture.is_some() && !is_own,
                *level > 1,
                std::cmp::Reverse(self.font(*heading).0),
                *level,
            )
        };
        let best = headings.iter().map(weight).min();
        headings.into_iter().filter(|heading| Some(weight(heading)) == best).map(|(heading, _)| heading).collect()
    }

    pub(crate) fn main_headings(&self) -> Vec<Thing> {
        self.main_headings.get_or_init(|| self.foremost(self.headings())).clone()
    }

    /// A title with what follows it, up to the next heading that is at least as prominent.
    pub(crate) fn section_under(&self, title: Thing) -> Thing {
        if self.is_caption(title.node) {
            let is_titled = |outer: &usize| self.is_a(*outer, &["table", "fieldset", "figure"], &[]);
            return self.lineage(title.node).find(is_titled).map_or(title, |whole| self.thing(whole));
        }
        let (level, font) = (self.declared_level(title.node), self.font(title));
        let style = |node: usize| (&self.node(node).tag, self.node(node).attribute("class"));
        let is_twin = |node: usize| !style(node).1.is_empty() && style(node) == style(title.node);
        let is_peer = |node: usize| match (level, self.declared_level(node)) {
            (Some(own), other) => {
                other.is_some_and(|other| other < own || other == own && self.font(self.thing(node)) >= font)
            }
            (None, Some(_)) => true,
            (None, None) => self.is_drawn_as_heading(node) && self.font(self.thing(node)) >= font || is_twin(node),
        };
        let opens_section = |sibling: usize| {
            let first = self.pieces(self.thing(sibling)).next();
            first.is_some_and(|piece| self.lineage(piece).take_while(|outer| *outer >= sibling).any(is_peer))
        };
        let title_box = self.rect(title);
        let lies_under = |node: usize| {
            self.boxes[node].bottom() > title_box.bottom() + title_box.height * 0.5 && self.boxes[node].y > title_box.y
        };
        for holder in self.lineage(title.node).take_while(|holder| *holder > 0) {
            let mut section = self.thing(holder);
            let mut has_body = false;
            for sibling in self.children(self.node(holder).parent).filter(|sibling| *sibling > holder) {
                // What comes straight after a drawn title is its body, however that is set.
                if opens_section(sibling) && (level.is_some() || has_body) {
                    return section;
                }
                let has_content =
                    |node: usize| self.is_offered(node) || !self.node(node).text.is_empty() && self.is_seen(node);
                has_body |= self.thing(sibling).nodes().any(|node| has_content(node) && lies_under(node));
                section.end = self.ends[sibling];
            }
            if has_body {
                return section;
            }
        }
        title
    }
}
