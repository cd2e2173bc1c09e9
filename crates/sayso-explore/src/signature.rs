//! Tells which pages are one state. The same page with other records is built alike, and offers the same controls.

use std::collections::BTreeSet;

use sayso_core::step::Kind;
use sayso_law::path_of;
use sayso_oracle::inventory::{Control, Inventory};

/// A name without its figures, which are counts and numbers of records.
pub(crate) fn plain(name: &str) -> String {
    let words = name.split_whitespace().filter(|word| !word.contains(char::is_numeric));
    words.collect::<Vec<_>>().join(" ").to_lowercase()
}

/// The path with `*` for each part that has a figure in it.
pub(crate) fn template(url: &str) -> String {
    let path = path_of(url);
    path.split('/').map(|part| if part.contains(char::is_numeric) { "*" } else { part }).collect::<Vec<_>>().join("/")
}

/// Whether it is in the header, the sidebar or the footer, and so the same from page to page.
pub(crate) fn is_furniture(control: &Control) -> bool {
    matches!(control.region, Kind::Header | Kind::Footer | Kind::Sidebar | Kind::Breadcrumb)
        || control.region == Kind::Navigation && control.kind == Kind::Link
}

#[derive(Clone, Debug)]
pub(crate) struct Signature {
    template: String,
    pub overlay: Option<Kind>,
    tabs: BTreeSet<String>,
    controls: BTreeSet<String>,
    skeleton: BTreeSet<String>,
}

/// The share of their members that two sets have in common.
fn likeness(one: &BTreeSet<String>, other: &BTreeSet<String>) -> f64 {
    let all = one.union(other).count();
    if all == 0 { 1.0 } else { one.intersection(other).count() as f64 / all as f64 }
}

/// Class names that are made from the styles change with the theme, and tell nothing of the page.
fn without_styling(kind: &str) -> String {
    let is_generated = |class: &&str| ["css-", "sc-", "jss", "emotion-"].iter().any(|start| class.starts_with(start));
    kind.split(' ').filter(|class| !is_generated(class)).collect::<Vec<_>>().join(" ")
}

impl Signature {
    pub fn of(page: &Inventory) -> Self {
        let own =
            || page.controls.iter().filter(|one| one.is_in_front && (page.overlay.is_some() || !is_furniture(one)));
        let label = |one: &Control| match one.kind {
            // Links, rows and chosen options are named after the data.
            Kind::Link | Kind::Control => None,
            Kind::Field if one.name == one.value => None,
            _ if one.row.is_some() && page.overlay.is_none() && one.kind != Kind::Field => None,
            kind => Some(format!(
                "{kind} {}",
                if one.name.is_empty() { one.icon.unwrap_or_default().into() } else { plain(&one.name) }
            )),
        };
        Self {
            template: template(&page.url),
            overlay: page.overlay,
            tabs: own().filter(|one| one.kind == Kind::Tab && one.is_selected).map(|tab| plain(&tab.name)).collect(),
            controls: own().filter_map(label).collect(),
            skeleton: page.skeleton.iter().map(|kind| without_styling(kind)).collect(),
        }
    }

    /// How alike the two are, if they are one state.
    pub fn fit(&self, other: &Self) -> Option<f64> {
        let (controls, skeleton) =
            (likeness(&self.controls, &other.controls), likeness(&self.skeleton, &other.skeleton));
        let depth = |template: &str| template.matches('/').count();
        let is_one = match self.overlay {
            _ if (self.overlay, &self.tabs) != (other.overlay, &other.tabs) => false,
            // A menu or a dialog may open over any page.
            Some(_) => controls >= 0.75 && skeleton >= 0.6,
            None if self.template == other.template => controls >= 0.5 && skeleton >= 0.4 || skeleton >= 0.85,
            None => {
                depth(&self.template) > 1
                    && depth(&other.template) > 1
                    && controls >= 0.7
                    && skeleton >= 0.75
                    && (depth(&self.template) == depth(&other.template) || controls + skeleton >= 1.9)
            }
        };
        is_one.then_some(controls + skeleton)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn page(path: &str, buttons: &[&str], skeleton: &str) -> Inventory {
        Inventory {
            url: format!("http://app.test{path}"),
            controls: buttons.iter().map(|name| Control::new(Kind::Button, name)).collect(),
            skeleton: skeleton.split(' ').map(String::from).collect(),
            ..Inventory::default()
        }
    }

    #[test]
    fn the_same_page_with_other_records_is_one_state() {
        let dune = || page("/books/dune", &["Borrow", "Reviews 12"], "h1 dl p");
        let is_one = |other: Inventory| Signature::of(&dune()).fit(&Signature::of(&other)).is_some();
        assert!(is_one(page("/books/emma?from=list", &["Borrow", "Reviews 3"], "h1 dl p")));
        assert!(!is_one(page("/books/new", &["Save", "Cancel"], "h1 form")));
        assert!(!is_one(page("/books/dune", &["Save", "Cancel"], "h1 form")));
        assert!(!is_one(Inventory { overlay: Some(Kind::Dialog), ..dune() }));
        let [terms, about] = ["/terms", "/about"].map(|path| Signature::of(&page(path, &[], "h1 p")));
        assert!(terms.fit(&about).is_none());
        let [light, dark] = ["div css-ab", "div css-xy"]
            .map(|kind| Signature::of(&Inventory { skeleton: [kind.into()].into(), ..dune() }));
        assert!(light.fit(&dark).is_some());
    }
}
