//! The large parts of a page (header, sidebar, footer) and what floats over it (dialogs, menus, tooltips).

use sayso_core::snapshot::{Rect, flag};
use sayso_core::step::Kind;

use super::{Role, Thing, View, innermost, outermost, tag};

pub(super) struct Regions {
    header: Vec<Thing>,
    footer: Vec<Thing>,
    sidebar: Vec<Thing>,
    main: Vec<Thing>,
    navigation: Vec<Thing>,
    breadcrumb: Vec<Thing>,
    dialogs: Vec<Thing>,
    menus: Vec<Thing>,
}

impl View {
    /// The page's regions of one kind, in document order.
    pub(crate) fn region(&self, kind: Kind) -> &[Thing] {
        let regions = self.regions.get_or_init(|| self.find_regions());
        match kind {
            Kind::Header => &regions.header,
            Kind::Footer => &regions.footer,
            Kind::Sidebar => &regions.sidebar,
            Kind::Main => &regions.main,
            Kind::Navigation => &regions.navigation,
            Kind::Breadcrumb => &regions.breadcrumb,
            Kind::Dialog => &regions.dialogs,
            Kind::Menu => &regions.menus,
            _ => &[],
        }
    }

    /// The header, sidebar or other furniture that a thing lies in.
    pub(crate) fn furniture_around(&self, thing: Thing) -> Option<(Kind, Thing)> {
        let kinds = [Kind::Menu, Kind::Breadcrumb, Kind::Header, Kind::Footer, Kind::Sidebar, Kind::Navigation];
        kinds
            .into_iter()
            .find_map(|kind| self.region(kind).iter().find(|region| region.holds(thing)).map(|region| (kind, *region)))
    }

    pub fn is_blank(&self) -> bool {
        !self.has_content(0)
    }

    /// Some hosts serve a whole single-page app with status 404, so the page must also say so.
    pub fn is_not_found(&self) -> bool {
        let text = || format!("{} {}", self.snapshot.title, self.text(self.page())).to_lowercase();
        self.snapshot.status == Some(404)
            && (text().len() < 200 || text().contains("not found") || text().contains("404"))
    }

    /// A frame that forbids scripts is drawn, but cannot be read.
    pub fn has_unread_frame(&self) -> bool {
        self.snapshot.nodes.iter().any(|node| node.tag.ends_with("frame") && node.is(flag::BROKEN))
    }

    pub fn has_dialog(&self) -> bool {
        !self.region(Kind::Dialog).is_empty()
    }

    /// The dialog that keeps the rest of the page from being used.
    pub(crate) fn modal(&self) -> Option<Thing> {
        let is_covered = |node: usize| self.node(node).is(flag::COVERED);
        self.region(Kind::Dialog).iter().rev().copied().find(|dialog| {
            let (inside, outside): (Vec<usize>, Vec<usize>) =
                self.controls(self.page()).partition(|node| dialog.has(*node));
            let is_beside = |node: &usize| is_covered(*node) && self.boxes[*node].gap(self.rect(*dialog)) != (0.0, 0.0);
            let node = self.node(dialog.node);
            node.tag == tag::DIALOG
                || !inside.iter().all(|node| is_covered(*node))
                    && (node.attribute("aria-modal") == "true" || outside.iter().any(is_beside))
        })
    }

    fn find_regions(&self) -> Regions {
        let all = |test: &dyn Fn(usize) -> bool| {
            outermost(self.elements(self.page(), |node| self.has_content(node) && test(node)))
        };
        let dialogs = self.find_dialogs();
        let on_page = |node: usize| !dialogs.iter().any(|dialog| dialog.has(node));
        let (page, screen) = (self.boxes[0], self.snapshot.viewport);
        let is_band = |rect: Rect| rect.width >= screen.width * 0.5 && rect.height <= 320.0;
        let is_own = |node: usize| {
            on_page(node)
                && !self
                    .lineage(node)
                    .any(|outer| self.is_a(outer, &["main", "article", "section", "table"], &["main"]))
        };
        let top = |node: usize| self.boxes[node].y - if self.is_fixed(node) { 0.0 } else { page.y };

        let header = all(&|node| {
            let is_bar = || {
                self.is_a(node, &["header", "nav"], &["navigation"])
                    || self.hints_at(node, "header")
                    || self.node(node).is(flag::FILLED) && top(node) < 5.0
            };
            self.is_a(node, &[], &["banner"])
                || is_band(self.boxes[node])
                    && top(node) < 130.0
                    && is_bar()
                    && is_own(node)
                    && (self.is_a(node, &["header"], &[])
                        || self.controls(self.thing(node)).next().is_some()
                        || !self.hints_at(node, "header"))
        });
        let last_text = self
            .pieces(self.page())
            .filter(|piece| self.node(*piece).handle.document != 0 && !self.is_fixed(*piece))
            .last();
        let footer = all(&|node| {
            let is_last = || is_band(self.boxes[node]) && last_text.is_some_and(|last| self.thing(node).has(last));
            self.is_a(node, &[], &["contentinfo"])
                || (self.is_a(node, &["footer"], &[]) || is_last() && self.hints_at(node, "footer")) && is_own(node)
        });
        let sidebar = all(&|node| {
            let is_narrow = self.boxes[node].width <= screen.width * 0.4 && self.boxes[node].height >= 60.0;
            is_narrow
                && (self.is_a(node, &["aside"], &["complementary"])
                    || self.hints_at(node, "sidebar")
                    || self.is_side_column(node))
                && on_page(node)
        });
        let mut main = all(&|node| self.is_a(node, &["main"], &["main"]));
        if main.is_empty() {
            main = self.between(&[&header[..], &footer, &sidebar].concat());
        }
        let is_trail = |node: usize| {
            self.hints_at(node, "breadcrumb")
                || self.node(node).attribute("aria-label").to_lowercase().contains("breadcrumb")
        };
        let breadcrumb = all(&|node| self.boxes[node].height <= 120.0 && is_trail(node));
        let navigation = all(&|node| {
            self.is_a(node, &["nav"], &["navigation", "menubar", "tablist"])
                || self.is_a(node, &[], &["menu"]) && !self.floats(node)
        });
        let menus = all(&|node| self.is_menu(node) && !dialogs.iter().any(|dialog| self.thing(node).holds(*dialog)));
        Regions { header, footer, sidebar, main, navigation, breadcrumb, dialogs, menus }
    }

    fn has_content(&self, node: usize) -> bool {
        !self.filled_text(self.thing(node)).is_empty() || self.controls(self.thing(node)).next().is_some()
    }

    pub(crate) fn is_fixed(&self, node: usize) -> bool {
        self.lineage(node).any(|outer| self.node(outer).is(flag::FIXED))
    }

    /// The subtrees that are left when the given ones are taken out.
    fn between(&self, taken: &[Thing]) -> Vec<Thing> {
        let is_free = |node: usize| !taken.iter().any(|thing| thing.has(node) || self.thing(node).has(thing.node));
        outermost(self.elements(self.page(), |node| is_free(node) && self.has_content(node)))
    }

    /// A narrow column that stands beside a much wider one, the two filling most of the screen.
    fn is_side_column(&self, node: usize) -> bool {
        let (own, screen) = (self.boxes[node], self.snapshot.viewport);
        let is_wider_neighbour = |other: usize| {
            let other = self.boxes[other];
            let apart = other.x >= own.right() - 2.0 || other.right() <= own.x + 2.0;
            apart
                && other.gap(own).1 == 0.0
                && other.width >= own.width * 1.7
                && other.width + own.width >= screen.width * 0.55
                && other.height >= 150.0
        };
        let parent = self.node(node).parent;
        own.width >= 120.0
            && own.height >= 150.0
            && !self.lineage(node).any(|outer| self.is_a(outer, &["li", "article", "table"], &[]))
            && self.pieces(self.thing(node)).count() >= 3
            && self.children(parent).take(8).any(is_wider_neighbour)
    }

    fn find_dialogs(&self) -> Vec<Thing> {
        let screen = self.snapshot.viewport;
        let declared = self.elements(self.page(), |node| {
            self.is_a(node, &["dialog", tag::DIALOG], &["dialog", "alertdialog"]) && self.has_content(node)
        });
        // Undeclared, a dialog is a box that floats in the middle of the screen and asks for an answer.
        let floating = self.elements(self.page(), |node| {
            let (rect, thing) = (self.boxes[node], self.thing(node));
            let centred = (rect.middle().0 - screen.middle().0).abs() < 20.0
                && rect.width < screen.width * 0.9
                && rect.height >= 70.0;
            let floats = || self.is_fixed(node) || self.node(node).is(flag::ABSOLUTE) && self.hints_at(node, "dialog");
            let hides_page =
                || self.page().nodes().any(|other| !thing.has(other) && self.node(other).is(flag::COVERED));
            centred
                && self.node(node).is(flag::FILLED)
                && floats()
                && self.controls(thing).next().is_some()
                && !declared.iter().any(|dialog| dialog.holds(thing) || thing.holds(*dialog))
                && (hides_page() || self.lineage(node).any(|outer| self.hints_at(outer, "dialog")))
        });
        outermost([innermost(declared), floating].concat())
    }

    /// Whether a node is in a small box that lies over the page, and not in a panel that is docked at its edge.
    fn floats(&self, node: usize) -> bool {
        let positioned = self.lineage(node).find(|outer| self.node(*outer).is(flag::ABSOLUTE | flag::FIXED));
        positioned.is_some_and(|outer| {
            let (own, rect) = (self.boxes[node], self.boxes[outer]);
            let is_docked = self.node(outer).is(flag::FIXED)
                && rect.x <= 1.0
                && rect.width < self.snapshot.viewport.width * 0.5
                && rect.height > 200.0;
            !is_docked
                && (rect.area() < own.area() * 4.0 || self.text(self.thing(outer)) == self.text(self.thing(node)))
        })
    }

    /// A list of choices that floats over the page.
    fn is_menu(&self, index: usize) -> bool {
        let (node, thing) = (self.node(index), self.thing(index));
        let is_entry = |inner: &usize| {
            *inner != index && !self.role(*inner).is_field() && !self.text(self.thing(*inner)).is_empty()
        };
        if self.is_a(index, &[], &["menu", "listbox"]) {
            return self.role(index) != Role::Picker
                && self.floats(index)
                && self.controls(thing).any(|inner| is_entry(&inner));
        }
        let floats =
            node.is(flag::ABSOLUTE | flag::FIXED) && self.boxes[index].width <= self.snapshot.viewport.width * 0.6;
        let is_drawn = || {
            self.thing(index).nodes().take(3).any(|inner| {
                self.node(inner).is(flag::FILLED) && self.boxes[inner].area() >= self.boxes[index].area() * 0.8
            })
        };

        floats
            && self.floats(index)
            && is_drawn()
            && (self.hints_at(index, "menu")
                || self.role(index) == Role::Clickable && node.is(flag::ABSOLUTE) && self.follows_field(index)
                || self.controls(thing).filter(is_entry).count() >= 2)
    }

    /// Whether a box hangs from the control before it.
    fn follows_field(&self, node: usize) -> bool {
        let before = (0..node).rev().take(20).find(|other| self.is_offered(*other) && !self.thing(*other).has(node));
        before.is_some_and(|field| {
            self.boxes[node].y >= self.boxes[field].bottom() - 4.0
                && matches!(self.boxes[field].gap(self.boxes[node]), (..=0.0, ..=12.0))
        })
    }

    pub(crate) fn tooltips(&self) -> Vec<Thing> {
        let is_tooltip = |node: usize| {
            self.is_a(node, &[], &["tooltip"])
                || self.node(node).is(flag::ABSOLUTE | flag::FIXED) && self.hints_at(node, "tooltip")
        };
        outermost(self.elements(self.page(), |node| is_tooltip(node) && self.has_content(node)))
    }

    /// Whether the page says that it is still loading something.
    pub fn looks_busy(&self) -> bool {
        // A bar that is drawn by its style alone has its value in the words beside it.
        let is_gauge = |node: usize| {
            let caption = self.lineage(node).map(|outer| self.text(self.thing(outer))).find(|text| !text.is_empty());
            caption.filter(|text| text.len() < 120).map(str::to_lowercase).is_some_and(|text| {
                (text.contains(char::is_numeric) || text.contains("progress")) && !text.contains("loading")
            })
        };
        let is_endless = |node: usize| {
            self.is_a(node, &[], &["progressbar"]) && !self.node(node).has("aria-valuenow") && !is_gauge(node)
        };
        let is_placeholder =
            |node: usize| self.text(self.thing(node)).is_empty() && (is_endless(node) || self.hints_at(node, "busy"));
        let says_loading =
            |node: usize| ["loading...", "loading…"].contains(&self.text(self.thing(node)).to_lowercase().as_str());
        let is_busy = |node: usize| {
            self.node(node).attribute("aria-busy") == "true"
                || self.text(self.thing(node)).len() < 12 && (is_placeholder(node) || says_loading(node))
        };
        !self.elements(self.page(), is_busy).is_empty()
    }
}
