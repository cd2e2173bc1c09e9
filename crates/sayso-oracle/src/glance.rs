//! What a person takes in at a glance: the notices, the words, and whether anything has changed.

use sayso_core::snapshot::flag;
use sayso_core::step::{Kind, State};

use crate::oracle::excerpt;
use crate::perceive::{Thing, View};

impl View {
    /// Each message and error, as a step would name it.
    pub fn notices(&self) -> Vec<String> {
        let errors = self.errors();
        let others = errors.iter().filter(|error| !self.messages().iter().any(|message| message.holds(**error)));
        let tell = |thing: &Thing| {
            let kind = if errors.contains(thing) { Kind::Error } else { Kind::Message };
            format!("{kind} {}", excerpt(self.text(*thing)))
        };
        self.messages().iter().chain(others).map(tell).collect()
    }

    /// All that is written on the page, with what its fields hold.
    pub fn words(&self) -> &str {
        self.filled_text(self.page())
    }

    /// Whether the controls have the same classes. Some show that they are chosen by their colour alone.
    pub fn is_styled_as(&self, other: &Self) -> bool {
        fn classes(view: &View) -> impl Iterator<Item = &str> {
            view.controls(view.page()).map(|node| view.node(node).attribute("class"))
        }
        classes(self).eq(classes(other))
    }

    /// Whether a person would see no difference, apart from where the focus is and how far the page has scrolled.
    pub fn looks_the_same_as(&self, other: &Self) -> bool {
        let surroundings = |view: &Self| {
            let snapshot = view.snapshot();
            (snapshot.url.clone(), snapshot.dialog.is_some(), snapshot.tabs.len(), snapshot.downloads.len())
        };
        let shape = |view: &Self| -> Vec<_> {
            let seen = (0..view.snapshot().nodes.len()).filter(|node| view.is_seen(*node));
            let states = [State::Checked, State::Selected, State::Expanded, State::Disabled];
            let is_drawn = |node: &usize| view.is_offered(*node) || view.node(*node).tag == "img";
            let looks = |node| {
                let thing = view.thing(node);
                let struck = thing.nodes().any(|inner| view.node(inner).is(flag::STRUCK));
                (view.name(node), view.icon_words(thing), states.map(|state| view.state(thing, state)), struck)
            };
            seen.filter(is_drawn).map(looks).collect()
        };
        surroundings(self) == surroundings(other) && self.words() == other.words() && shape(self) == shape(other)
    }
}
