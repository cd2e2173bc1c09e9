//! Roles and accessible names as Playwright works them out, as far as a snapshot tells.

use sayso_core::snapshot::{Rect, flag};
use sayso_oracle::View;

const NAMED_BY_CONTENT: &[&str] = &[
    "button",
    "cell",
    "checkbox",
    "columnheader",
    "gridcell",
    "heading",
    "link",
    "menuitem",
    "menuitemcheckbox",
    "menuitemradio",
    "option",
    "radio",
    "row",
    "rowheader",
    "switch",
    "tab",
    "tooltip",
    "treeitem",
];
/// The others that a locator may ask for.
const OTHER_ROLES: &[&str] = &[
    "alert",
    "alertdialog",
    "article",
    "banner",
    "combobox",
    "complementary",
    "contentinfo",
    "dialog",
    "form",
    "grid",
    "group",
    "img",
    "list",
    "listbox",
    "listitem",
    "log",
    "main",
    "menu",
    "menubar",
    "navigation",
    "radiogroup",
    "region",
    "search",
    "searchbox",
    "slider",
    "spinbutton",
    "status",
    "table",
    "tablist",
    "tabpanel",
    "textbox",
    "toolbar",
    "tree",
];

pub fn role(view: &View, index: usize) -> Option<&'static str> {
    let node = view.node(index);
    if node.has("role") {
        let stated = node.attribute("role");
        return NAMED_BY_CONTENT.iter().chain(OTHER_ROLES).copied().find(|role| *role == stated);
    }
    let is_labelled = || node.has("aria-label") || node.has(":label");
    let is_outermost = || {
        let parts = ["article", "aside", "main", "nav", "section"];
        view.lineage(index).all(|outer| !parts.contains(&view.node(outer).tag.as_str()))
    };
    Some(match node.tag.as_str() {
        "a" if node.has("href") => "link",
        "article" => "article",
        "aside" => "complementary",
        "button" => "button",
        "dialog" => "dialog",
        "fieldset" | "details" => "group",
        "footer" if is_outermost() => "contentinfo",
        "form" if is_labelled() => "form",
        "h1" | "h2" | "h3" | "h4" | "h5" | "h6" => "heading",
        "header" if is_outermost() => "banner",
        "img" if !node.has("alt") || !node.attribute("alt").is_empty() => "img",
        "input" => match node.attribute("type").to_lowercase().as_str() {
            "button" | "submit" | "reset" | "image" | "file" => "button",
            "checkbox" => "checkbox",
            "radio" => "radio",
            "number" => "spinbutton",
            "range" => "slider",
            "search" => "searchbox",
            _ => "textbox",
        },
        "li" => "listitem",
        "main" => "main",
        "nav" => "navigation",
        "ol" | "ul" => "list",
        "option" => "option",
        "output" => "status",
        "section" if is_labelled() => "region",
        "select" if node.has("multiple") => "listbox",
        "select" => "combobox",
        "table" => "table",
        "td" => "cell",
        "textarea" => "textbox",
        "tr" => "row",
        _ => return None,
    })
}

/// Whether `getByRole` passes over the element.
pub fn is_hidden(view: &View, index: usize) -> bool {
    let is_undisplayed = view.node(index).tag == "input" && view.node(index).rect == Rect::default();
    is_undisplayed || view.lineage(index).any(|outer| view.node(outer).attribute("aria-hidden") == "true")
}

pub fn level(view: &View, index: usize) -> Option<u8> {
    let node = view.node(index);
    node.tag.strip_prefix('h').and_then(|level| level.parse().ok()).or(node.attribute("aria-level").parse().ok())
}

pub fn folded(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

pub fn name(view: &View, index: usize) -> String {
    let node = view.node(index);
    let labels = view.referred(index, ":labels");
    let label = match labels.iter().map(|label| content(view, *label, index)).collect::<Vec<_>>().join(" ") {
        shown if shown.trim().is_empty() => node.attribute(":label").to_owned(),
        shown => shown,
    };
    let is_button = node.tag == "input" && ["submit", "button", "reset"].contains(&node.attribute("type"));
    let has_content = role(view, index).is_some_and(|role| NAMED_BY_CONTENT.contains(&role));
    let own = |attribute: &str| node.attribute(attribute).to_owned();
    let names = [
        if node.has("aria-labelledby") { label.clone() } else { String::new() },
        own("aria-label"),
        label,
        if is_button { own(":value") } else { own("alt") },
        if has_content { content(view, index, index) } else { String::new() },
        own("title"),
        own("placeholder"),
    ];
    names.iter().map(|name| folded(name)).find(|name| !name.is_empty()).unwrap_or_default()
}

/// Whether the element is one of its own labels, so that its name goes on with what it holds.
pub fn names_itself(view: &View, index: usize) -> bool {
    let node = view.node(index);
    node.has(":label")
        && node.attribute("aria-labelledby").split(' ').any(|id| !id.is_empty() && id == node.attribute("id"))
}

/// Whether a style sheet may add a sign to the name: an icon, or the star on the label of a required field.
pub fn has_glyph(view: &View, index: usize) -> bool {
    let node = view.node(index);
    let is_marked = |outer: usize| view.node(outer).attribute("class").contains("required");
    if node.has(":labels") && view.lineage(index).take(3).chain(view.referred(index, ":labels")).any(is_marked) {
        return true;
    }
    let length = |inner: usize| view.node(inner).attribute(":glyph").trim().trim_matches('\u{200b}').chars().count();
    view.thing(index).nodes().any(|inner| (1..=2).contains(&length(inner)))
}

/// The nodes right inside an element, seen or not.
pub fn children(view: &View, index: usize) -> impl Iterator<Item = usize> {
    view.thing(index).nodes().skip(1).filter(move |inner| view.node(*inner).parent == index)
}

fn content(view: &View, index: usize, named: usize) -> String {
    let part = |child: usize| {
        let node = view.node(child);
        if node.tag.is_empty() {
            return node.text.clone();
        }
        if node.attribute("aria-hidden") == "true" || child == named {
            return String::new();
        }
        let own = ["aria-label", "alt"].map(|name| node.attribute(name).to_owned());
        let words = own.into_iter().chain([content(view, child, named), node.attribute("title").to_owned()]);
        let words = words.into_iter().find(|words| !words.trim().is_empty()).unwrap_or_default();
        if node.is(flag::INLINE) && node.tag != "br" { words } else { format!(" {words} ") }
    };
    children(view, index).map(part).collect()
}
