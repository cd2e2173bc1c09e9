//! What can be operated, what it is called, and what its icon shows.

use sayso_core::snapshot::{Node, flag};
use sayso_core::step::State;

use super::text::is_ligature;
use super::{Thing, View};
use crate::lexicon::identifier_words;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    Plain,
    Button,
    Link,
    Tab,
    Option,
    /// Takes clicks, though its markup does not say what it is.
    Clickable,
    Checkbox,
    Radio,
    /// Takes typing.
    Textbox,
    /// A native drop-down.
    Select,
    /// A drop-down of the page's own making.
    Picker,
    File,
}

impl Role {
    pub fn is_field(self) -> bool {
        matches!(self, Self::Textbox | Self::Select | Self::Picker | Self::File | Self::Checkbox | Self::Radio)
    }

    fn of(node: &Node) -> Self {
        match (node.tag.as_str(), node.attribute("role")) {
            ("input", role) => match node.attribute("type").to_lowercase().as_str() {
                "button" | "submit" | "reset" | "image" => Self::Button,
                "checkbox" => Self::Checkbox,
                "radio" => Self::Radio,
                "file" => Self::File,
                _ if role == "combobox" && node.has("readonly") => Self::Picker,
                _ => Self::Textbox,
            },
            ("textarea", _) => Self::Textbox,
            ("select", _) => Self::Select,
            _ if node.is(flag::EDITABLE) => Self::Textbox,
            (_, "textbox" | "searchbox" | "spinbutton") => Self::Textbox,
            (_, "combobox") => Self::Picker,
            _ if node.attribute("aria-haspopup") == "listbox" => Self::Picker,
            (_, "checkbox" | "switch") => Self::Checkbox,
            (_, "radio") => Self::Radio,
            (_, "tab") => Self::Tab,
            ("option", _) | (_, "option" | "menuitem" | "menuitemcheckbox" | "menuitemradio" | "treeitem") => {
                Self::Option
            }
            ("button" | "summary", _) | (_, "button") => Self::Button,
            ("a", _) if node.has("href") => Self::Link,
            (_, "link") => Self::Link,
            _ => Self::Plain,
        }
    }
}

/// A tooltip without the key that it ends with, as in "Print [p]" or "Bold (Ctrl+B)".
fn without_shortcut(tooltip: &str) -> &str {
    let is_shortcut = |key: &str| {
        key.chars().count() == 1
            || ["ctrl", "alt", "cmd", "shift", "⌘"].iter().any(|held| key.to_lowercase().starts_with(held))
    };
    let parts = tooltip.strip_suffix([']', ')']).and_then(|rest| rest.rsplit_once(['[', '(']));
    parts.filter(|(_, key)| is_shortcut(key)).map_or(tooltip, |(name, _)| name.trim_end())
}

/// The letters that stand in for a person's picture.
pub(super) fn is_initials(text: &str) -> bool {
    text.trim().chars().count() <= 2 && text.trim().chars().all(char::is_uppercase)
}

/// A count, such as "12" or "1.5k", or a sign.
fn is_badge(text: &str) -> bool {
    !text.trim().trim_end_matches(['k', 'K']).chars().any(char::is_alphabetic)
}

/// Among how many of its first nodes a card has its title.
const CARD_HEAD: usize = 60;

impl View {
    pub(super) fn native_roles(&self) -> Vec<Role> {
        self.snapshot.nodes.iter().map(Role::of).collect()
    }

    /// Finds clickable boxes by their cursor and listeners. A large box that listens does so for what is inside it.
    pub(super) fn add_custom_controls(&mut self) {
        for index in self.page().nodes() {
            let (node, thing) = (self.node(index), self.thing(index));
            if self.roles[index] != Role::Plain || node.tag.is_empty() || !self.is_seen(index) || node.tag == "label" {
                continue;
            }
            let is_small = || self.boxes[index].height <= 80.0 && self.text(thing).len() <= 80;
            let is_leaf = || thing.nodes().all(|inner| self.roles[inner] == Role::Plain);
            let is_part = || self.lineage(index).any(|outer| matches!(self.roles[outer], Role::Button | Role::Link));
            if (node.is(flag::POINTER) || node.is(flag::LISTENS) && is_small() && is_leaf()) && !is_part() {
                self.roles[index] = Role::Clickable;
            }
        }
    }

    pub(crate) fn role(&self, node: usize) -> Role {
        self.roles[node]
    }

    /// Whether a person can see the control, or the face that is drawn for an input which is itself hidden.
    pub(crate) fn is_offered(&self, node: usize) -> bool {
        let parent = self.node(node).parent;
        match self.roles[node] {
            Role::Plain => false,
            _ if self.is_seen(node) => true,
            // It only carries the value of the control beside it to the form.
            role @ (Role::Checkbox | Role::Radio)
                if self.node(node).attribute("aria-hidden") == "true"
                    && self.children(parent).any(|other| self.roles[other] == role && self.is_seen(other)) =>
            {
                false
            }
            Role::Checkbox | Role::Radio | Role::File if self.node(node).tag == "input" => {
                let has_face =
                    self.node(node).rect.area() > 0.0 && self.is_seen(parent) && self.boxes[parent].height <= 80.0;
                let is_drawn =
                    || self.children(parent).next().is_some() || self.node(parent).is(flag::FILLED | flag::BORDERED);
                has_face && is_drawn() || self.referred(node, ":labels").into_iter().any(|label| self.is_seen(label))
            }
            _ => false,
        }
    }

    /// The controls in `scope` that a person is offered.
    pub fn controls(&self, scope: Thing) -> impl Iterator<Item = usize> {
        scope.nodes().filter(|node| self.is_offered(*node))
    }

    /// What an element is called, best name first.
    pub fn names(&self, index: usize) -> Vec<String> {
        let (node, thing) = (self.node(index), self.thing(index));
        let mut names: Vec<String> = Vec::new();
        if self.roles[index].is_field() {
            names = self.field_names(index);
        } else {
            names.extend([self.text(thing), node.attribute(":label"), node.attribute("aria-label")].map(str::to_owned));
            // Text for screen readers, or text that slides out under the mouse.
            let all_text =
                thing.nodes().filter(|inner| !is_ligature(self, *inner)).map(|inner| self.node(inner).text.as_str());
            if self.text(thing).is_empty() {
                names.push(all_text.collect::<Vec<_>>().join(" "));
                let pictures = thing.nodes().skip(1).filter(|inner| self.is_seen(*inner)).map(|inner| self.node(inner));
                names.extend(
                    pictures
                        .flat_map(|inner| ["alt", "aria-label", "title"].map(|name| inner.attribute(name).to_owned())),
                );
            }
        }
        let is_tooltip = |name: &str| {
            name == "title"
                || name == "alt"
                || name.starts_with("data-")
                    && ["title", "tooltip", "tip", "content"].iter().any(|end| name.ends_with(end))
        };
        names.extend(
            node.attributes
                .iter()
                .filter(|(name, _)| is_tooltip(name))
                .map(|(_, value)| without_shortcut(value).to_owned()),
        );
        names.retain(|name| !name.trim().is_empty());
        names
    }

    /// The name by which to speak of an element.
    pub(crate) fn name(&self, node: usize) -> String {
        self.names(node).first().map(|name| name.split_whitespace().collect::<Vec<_>>().join(" ")).unwrap_or_default()
    }

    /// A thing's text without the count that is set apart beside it, as in "Inbox (3)".
    pub(crate) fn uncounted_names(&self, thing: Thing) -> Vec<String> {
        let pieces: Vec<&str> = self.pieces(thing).map(|piece| self.node(piece).text.as_str()).collect();
        let bracketed =
            self.text(thing).rsplit_once('(').filter(|(_, count)| is_badge(count)).map(|(name, _)| name.to_owned());
        let is_set_apart = |piece: usize| is_badge(&self.node(piece).text) && self.node(piece).parent != thing.node;
        let apart = self
            .pieces(thing)
            .any(is_set_apart)
            .then(|| pieces.into_iter().filter(|piece| !is_badge(piece)).collect::<Vec<_>>().join(" "));
        bracketed.into_iter().chain(apart).filter(|name| !name.trim().is_empty()).collect()
    }

    /// Shorter names that an element also answers to: its text without a count, and the first of its lines.
    pub(crate) fn short_names(&self, thing: Thing) -> Vec<String> {
        let text = self.text(thing);
        let counted =
            text.split_once(' ').filter(|(count, _)| is_badge(count) && self.roles[thing.node] != Role::Plain);
        let shorter = counted
            .map(|(_, name)| name)
            .into_iter()
            .chain(text.lines().find(|line| !is_badge(line) && !is_initials(line)));
        let avatar = self.pieces(thing).next().filter(|piece| is_initials(&self.node(*piece).text));
        // A card that is one control goes by its title.
        let is_card = matches!(self.roles[thing.node], Role::Link | Role::Clickable | Role::Button);
        let is_heading = |node: &usize| self.is_a(*node, &["h2", "h3", "h4", "h5", "h6"], &["heading"]);
        let title = if is_card { thing.nodes().take(CARD_HEAD).find(is_heading) } else { None };
        let shorter = shorter.chain(title.map(|title| self.text(self.thing(title))));
        let shorter = shorter.chain(avatar.map(|piece| self.text(Thing { node: piece + 1, end: thing.end })));
        shorter.map(str::to_owned).chain(self.uncounted_names(thing)).collect()
    }

    /// The words by which icon sets know the pictures in a control.
    pub fn icon_words(&self, thing: Thing) -> Vec<String> {
        let mut words = Vec::new();
        for index in thing.nodes().filter(|node| self.is_seen(*node)) {
            let node = self.node(index);
            if is_ligature(self, index) {
                words.extend(identifier_words(&node.text));
            } else if node.tag.is_empty() && node.text.trim().chars().count() == 1 {
                words.push(node.text.trim().to_lowercase());
            } else if self.text(self.thing(index)).is_empty() {
                let file = node
                    .attribute(":glyph")
                    .split('?')
                    .next()
                    .and_then(|path| path.rsplit('/').next())
                    .unwrap_or_default();
                words.extend((file.chars().count() == 1).then(|| file.to_owned()));
                let sources = ["class", "id", "data-icon", "data-testid"].map(|name| node.attribute(name));
                words.extend(sources.into_iter().chain([file]).flat_map(identifier_words));
            }
        }
        words
    }

    /// Whether a thing is in a state; nothing if the page does not say.
    pub fn state(&self, thing: Thing, state: State) -> Option<bool> {
        let node = self.node(thing.node);
        let aria = |name: &str| node.attributes.get(name).map(|value| value != "false");
        let role = self.roles[thing.node];
        match state {
            State::Checked if node.tag == "input" && matches!(role, Role::Checkbox | Role::Radio) => {
                Some(node.is(flag::CHECKED))
            }
            State::Checked => aria("aria-checked").or(aria("aria-pressed")),
            State::Selected if node.tag == "option" => Some(node.is(flag::CHECKED)),
            State::Selected => aria("aria-selected")
                .or(aria("aria-current"))
                .or(self.state(thing, State::Checked))
                .or(self.looks_selected(thing.node)),
            State::Disabled => Some(
                node.is(flag::DISABLED)
                    || self.lineage(thing.node).any(|outer| self.node(outer).attribute("aria-disabled") == "true")
                    || node.attribute("class").split(' ').any(|class| class == "disabled"),
            ),
            State::Enabled => self.state(thing, State::Disabled).map(|disabled| !disabled),
            State::ReadOnly => role.is_field().then(|| node.has("readonly") || aria("aria-readonly") == Some(true)),
            State::Focused => Some(thing.nodes().any(|inner| self.node(inner).is(flag::FOCUSED))),
            State::Empty => Some(self.content(thing).is_empty()),
            State::Required => role.is_field().then(|| {
                node.has("required") || aria("aria-required") == Some(true) || self.name(thing.node).ends_with('*')
            }),
            State::Invalid => Some(
                aria("aria-invalid") == Some(true) || node.has(":validation") || !self.errors_of(thing.node).is_empty(),
            ),
            State::Expanded if node.tag == "summary" => Some(self.node(node.parent).has("open")),
            State::Expanded => aria("aria-expanded"),
        }
    }

    /// An entry is selected if it is marked so, and unselected only if one of its neighbours is.
    fn looks_selected(&self, node: usize) -> Option<bool> {
        let is_marked = |node: usize| self.hints_at(node, "selected") || self.node(node).has("aria-current");
        let text = self.text(self.thing(node));
        let own: Vec<usize> = self.lineage(node).take_while(|outer| self.text(self.thing(*outer)) == text).collect();
        let group = self.thing(self.node(*own.last()?).parent);
        if own.into_iter().any(is_marked) { Some(true) } else { group.nodes().skip(1).any(is_marked).then_some(false) }
    }
}
