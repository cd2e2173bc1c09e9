//! The subject and the [`Verb`] of an action, in the imperative, the first or third person, or the perfect.

use sayso_core::step::Gesture;
use sayso_core::words::stem;

use super::name;
use crate::lexicon::{after, longest, phrases, skip};
use crate::token::{Shape, Token};

/// Verbs that share a frame.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Verb {
    Open,
    Gesture(Gesture),
    Press,
    Type,
    Enter,
    Fill,
    Set,
    Replace,
    Choose,
    /// "Check" ticks only what is called a checkbox.
    Check,
    Drag,
    Upload,
    Reload,
    Back,
    Forward,
    Close,
    Answer {
        accept: bool,
    },
    Search,
    Submit,
    Save,
    SignIn,
    SignOut,
    Wait,
}

const VERBS: &[(&str, Verb)] = &[
    ("verb open", Verb::Open),
    ("verb click", Verb::Gesture(Gesture::Click)),
    ("verb double-click", Verb::Gesture(Gesture::DoubleClick)),
    ("verb right-click", Verb::Gesture(Gesture::RightClick)),
    ("verb hover", Verb::Gesture(Gesture::Hover)),
    ("verb scroll", Verb::Gesture(Gesture::ScrollTo)),
    ("verb tick", Verb::Gesture(Gesture::Tick)),
    ("verb untick", Verb::Gesture(Gesture::Untick)),
    ("verb clear", Verb::Gesture(Gesture::Clear)),
    ("verb press", Verb::Press),
    ("verb type", Verb::Type),
    ("verb enter", Verb::Enter),
    ("verb fill", Verb::Fill),
    ("verb set", Verb::Set),
    ("verb replace", Verb::Replace),
    ("verb choose", Verb::Choose),
    ("verb check", Verb::Check),
    ("verb drag", Verb::Drag),
    ("verb upload", Verb::Upload),
    ("verb reload", Verb::Reload),
    ("verb back", Verb::Back),
    ("verb forward", Verb::Forward),
    ("verb close", Verb::Close),
    ("verb accept", Verb::Answer { accept: true }),
    ("verb dismiss", Verb::Answer { accept: false }),
    ("verb search", Verb::Search),
    ("verb submit", Verb::Submit),
    ("verb save", Verb::Save),
    ("verb sign in", Verb::SignIn),
    ("verb sign out", Verb::SignOut),
    ("verb wait", Verb::Wait),
];

/// Which inflection a verb may have. Without a subject it has none: "Signed out" and "Saved" are not actions.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub enum Mood {
    #[default]
    Plain,
    Third,
    Perfect,
}

/// The mood that the subject calls for, and the words after the subject.
pub fn subject(tokens: &[Token]) -> Option<(Mood, &[Token])> {
    let (mood, rest) = longest(&[("actor", Mood::Plain), ("third-person", Mood::Third)], tokens)?;
    Some(match skip("adverb", rest) {
        [have, rest @ ..] if have.is("have") && tokens[0].is("i") => (Mood::Perfect, rest),
        rest => (mood, rest),
    })
}

/// The verb that `tokens` start with, and the words after it.
pub fn verb(tokens: &[Token], mood: Mood) -> Option<(Verb, &[Token])> {
    let first = tokens.first().filter(|first| first.shape == Shape::Word)?;
    let word = first.lower.as_str();
    let is_form_of = |plain: &str| match mood {
        _ if word == plain => true,
        Mood::Plain => false,
        Mood::Third => {
            matches!(word.strip_prefix(plain), Some("s" | "es")) || word.ends_with("ies") && stem(word) == stem(plain)
        }
        Mood::Perfect => {
            word.ends_with("ed") && stem(word) == stem(plain) || phrases("irregular").contains(&&[word, plain][..])
        }
    };
    let all = VERBS.iter().flat_map(|(class, verb)| phrases(class).iter().map(move |phrase| (*verb, phrase)));
    let found = all.filter_map(|(verb, phrase)| {
        let (particles, rest) = tokens[1..].split_at_checked(phrase.len() - 1).filter(|_| is_form_of(phrase[0]))?;
        // A capital marks the start of a name, as in "Click On hold".
        let is_particle = |(token, word): (&Token, &&str)| {
            token.is(word) && (token.text == *word || verb == Verb::SignIn || verb == Verb::SignOut)
        };
        particles.iter().zip(&phrase[1..]).all(is_particle).then_some((verb, rest))
    });
    found.min_by_key(|(_, rest)| rest.len())
}

impl Verb {
    /// Whether `words` can be a second object of this verb: "enter A as x and B as y", "click A, then B".
    ///
    /// They must not start with what could be a verb that the grammar does not know.
    pub fn may_be_left_out(self, words: &[Token], sequel: bool) -> bool {
        let Some(first) = words.first() else { return false };
        let label = words.iter().take(2).position(|word| word.is_in("field-noun"));
        let labelled = label == Some(0) || label == Some(1) && (first.is("first") || first.is("last"));
        let named = first.is("the") || first.shape != Shape::Word || name::is_proper(first);
        match self {
            Self::Type | Self::Enter | Self::Fill | Self::Set => named || labelled,
            Self::Gesture(Gesture::Click) | Self::Open => named && sequel,
            _ => false,
        }
    }
}

/// A wording that the grammar reads, for the action that `unread` seems to be.
pub fn example(unread: &[Token]) -> Option<&'static str> {
    let (mood, predicate) = subject(unread).unwrap_or((Mood::Plain, unread));
    let states = |token: &Token| ["copula", "modal", "see"].iter().any(|class| token.is_in(class));
    let Some((verb, _)) = verb(predicate, mood) else {
        let checks = unread.iter().any(states) || after("verify", unread).is_some();
        return (!checks).then_some("`click \"Save\"` or `\"Saved\" is shown`");
    };
    Some(match verb {
        Verb::Open => "`open /orders` or `open \"Orders\" in the sidebar`",
        Verb::Type | Verb::Enter | Verb::Fill | Verb::Set | Verb::Replace => "`enter \"Ann\" in the \"Name\" field`",
        Verb::Gesture(Gesture::Clear) => "`clear the \"Name\" field`",
        Verb::Gesture(Gesture::Tick | Gesture::Untick) => "`tick the \"Remember me\" checkbox`",
        Verb::Choose => "`choose \"Peru\" from the \"Country\" drop-down`",
        Verb::Drag => "`drag \"Milk\" onto \"Bread\"`",
        Verb::Upload => "`upload \"photo.png\" to the \"Picture\" field`",
        Verb::Answer { .. } => "`confirm the dialog` or `cancel the dialog`",
        Verb::Search => "`search for \"lamp\"`",
        Verb::SignIn => "`sign in as ann with password …`",
        Verb::Wait => "`wait until \"Done\" is shown`",
        Verb::Check => return None,
        _ => "`click the \"Delete\" button in the row for \"Oak bench\"`",
    })
}
