//! Noun phrases: "the second Delete button in the row for Oak Bench". A [`Thing`] is a head and its scope.

use sayso_core::step::{Kind, Name, Ordinal, Relation, Set};
use sayso_core::words::number_word;

use super::name::{self, Phrase, Style};
use crate::lexicon::{after, longest};
use crate::token::{Shape, Token};

/// What a kind word says. Some words say more than the step language's [`Kind`].
#[derive(Clone, Copy, PartialEq)]
pub enum Noun {
    Kind(Kind),
    Icon,
    Dropdown,
}

const NOUNS: &[(&str, Noun)] = &[
    ("kind button", Noun::Kind(Kind::Button)),
    ("kind link", Noun::Kind(Kind::Link)),
    ("kind tab", Noun::Kind(Kind::Tab)),
    ("kind option", Noun::Kind(Kind::Option)),
    ("kind icon", Noun::Icon),
    ("kind field", Noun::Kind(Kind::Field)),
    ("kind dropdown", Noun::Dropdown),
    ("kind checkbox", Noun::Kind(Kind::Checkbox)),
    ("kind radio", Noun::Kind(Kind::Radio)),
    ("kind heading", Noun::Kind(Kind::Heading)),
    ("kind text", Noun::Kind(Kind::Text)),
    ("kind image", Noun::Kind(Kind::Image)),
    ("kind row", Noun::Kind(Kind::Row)),
    ("kind list", Noun::Kind(Kind::List)),
    ("kind section", Noun::Kind(Kind::Section)),
    ("kind form", Noun::Kind(Kind::Form)),
    ("kind dialog", Noun::Kind(Kind::Dialog)),
    ("kind menu", Noun::Kind(Kind::Menu)),
    ("kind header", Noun::Kind(Kind::Header)),
    ("kind footer", Noun::Kind(Kind::Footer)),
    ("kind sidebar", Noun::Kind(Kind::Sidebar)),
    ("kind navigation", Noun::Kind(Kind::Navigation)),
    ("kind breadcrumb", Noun::Kind(Kind::Breadcrumb)),
    ("kind message", Noun::Kind(Kind::Message)),
    ("kind error", Noun::Kind(Kind::Error)),
    ("kind page", Noun::Kind(Kind::Page)),
];

const RELATIONS: &[(&str, Relation)] =
    &[("inside", Relation::In), ("near", Relation::Near), ("below", Relation::Below), ("above", Relation::Above)];

#[derive(Clone, Copy, PartialEq)]
pub enum Article {
    Bare,
    Definite,
    Indefinite,
}

/// A noun phrase. It has a noun, a name or both.
#[derive(Clone)]
pub struct Thing {
    pub article: Article,
    pub ordinal: Option<Ordinal>,
    pub noun: Option<Noun>,
    pub name: Option<Phrase>,
    pub scope: Option<(Relation, Set)>,
}

impl Thing {
    pub fn kind(&self) -> Option<Kind> {
        self.noun.map(|noun| match noun {
            Noun::Kind(kind) => kind,
            Noun::Icon => Kind::Control,
            Noun::Dropdown => Kind::Field,
        })
    }

    pub fn style(&self) -> Option<Style> {
        self.name.as_ref().map(|name| name.style)
    }

    /// The set of these things, taken to be of `kind`.
    pub fn as_kind(&self, kind: Kind) -> Set {
        let icon = self.noun == Some(Noun::Icon);
        let name = self.name.clone().map(|name| if icon { Name::Icon(name.text) } else { name.name() });
        let set = Set::Kind(kind, name);
        let set = self.scope.clone().into_iter().fold(set, |set, (relation, anchor)| set.related(relation, anchor));
        self.ordinal.into_iter().fold(set, |set, ordinal| Set::Nth(ordinal, Box::new(set)))
    }

    /// The set of these things, which are of `default` kind where no noun says otherwise.
    pub fn set(&self, default: Kind) -> Set {
        self.as_kind(self.kind().unwrap_or(default))
    }

    /// The part of the page that this is, if it is one that other things stand in.
    pub fn region(&self) -> Option<Set> {
        let named = self.name.is_some() || self.ordinal.is_some();
        let known = match self.kind()? {
            Kind::Row | Kind::Section | Kind::Menu => named,
            Kind::List | Kind::Form | Kind::Dialog => true,
            Kind::Header | Kind::Footer | Kind::Sidebar | Kind::Navigation | Kind::Breadcrumb | Kind::Page => !named,
            _ => false,
        };
        (known && (self.article != Article::Indefinite || self.kind() == Some(Kind::Dialog)))
            .then(|| self.set(Kind::Section))
    }
}

/// A noun phrase with its scope.
pub fn thing(tokens: &[Token]) -> Option<Thing> {
    let scoped = |at: usize| {
        let head = head(&tokens[..at])?;
        // "For" alone is too common inside names and descriptions to start a scope after anything but a noun.
        let scope = match &tokens[at..] {
            [word, rest @ ..] if word.is("for") && head.noun.is_some() => Some((Relation::Near, anchor(rest)?)),
            rest => scope(rest)?,
        };
        Some(Thing { scope, ..head })
    };
    head(tokens).or_else(|| (1..tokens.len()).find_map(scoped))
}

/// "in the sidebar", "next to Oak Bench". "On the page" is a scope that narrows nothing.
pub fn scope(tokens: &[Token]) -> Option<Option<(Relation, Set)>> {
    let (relation, rest) = longest(RELATIONS, tokens)?;
    let anchor = if relation == Relation::In { thing(rest)?.region()? } else { anchor(rest)? };
    Some((relation != Relation::In || anchor != Set::any(Kind::Page)).then_some((relation, anchor)))
}

fn anchor(tokens: &[Token]) -> Option<Set> {
    let thing = thing(tokens).filter(|thing| thing.article != Article::Indefinite)?;
    let named = thing.style().is_some_and(|style| thing.noun.is_some() || style < Style::Loose);
    (named && thing.kind() != Some(Kind::Page)).then(|| thing.set(Kind::Text)).or_else(|| thing.region())
}

/// The article, if any, and what follows it.
pub fn article(tokens: &[Token]) -> (Article, &[Token]) {
    match tokens {
        [first, rest @ ..] if first.is("the") && !rest.is_empty() => (Article::Definite, rest),
        [first, rest @ ..] if (first.is("a") || first.is("an")) && !rest.is_empty() => (Article::Indefinite, rest),
        _ => (Article::Bare, tokens),
    }
}

fn head(tokens: &[Token]) -> Option<Thing> {
    let (article, words) = article(tokens);
    let thing = |ordinal, (noun, name)| Thing { article, ordinal, noun, name, scope: None };
    // In "the first name field", "first" belongs to the name.
    let counted = words.split_first().and_then(|(first, rest)| {
        let (ordinal, (noun, name)) = (ordinal(first)?, noun_and_name(rest, Article::Definite)?);
        let clear = name.as_ref().map_or(noun.is_some(), |name| name.style < Style::Loose);
        clear.then(|| thing(Some(ordinal), (noun, name)))
    });
    counted.or_else(|| Some(thing(None, noun_and_name(words, article)?)))
}

fn ordinal(token: &Token) -> Option<Ordinal> {
    let word = Some(token.text.as_str()).filter(|word| token.shape == Shape::Word && *word == token.lower)?;
    let stem = ["st", "nd", "rd", "th"].iter().find_map(|ending| word.strip_suffix(ending))?;
    let number = stem.parse().ok().or(number_word(word).filter(|_| word != "thousand")).filter(|number| *number > 0);
    if word == "last" { Some(Ordinal::Last) } else { number.map(|number| Ordinal::Nth(number as usize)) }
}

/// "button", "Save button", "button called Save", "row for Oak Bench", "Save"
fn noun_and_name(tokens: &[Token], article: Article) -> Option<(Option<Noun>, Option<Phrase>)> {
    let is_noun = |words: &[Token]| words.iter().all(|word| word.text == word.lower);
    if let Some((noun, rest)) = longest(NOUNS, tokens).filter(|(_, rest)| is_noun(&tokens[..tokens.len() - rest.len()]))
    {
        let row = after("row-naming", rest).filter(|_| noun == Noun::Kind(Kind::Row));
        let name = match after("naming", rest).or(row) {
            Some(rest) => name::given(rest).or_else(|| name::phrase(rest).filter(|_| rest.len() == 1)),
            None => name::given(rest)
                .filter(|name| name.style == Style::Quoted || !name.text.starts_with(|c: char| c.is_ascii_digit())),
        };
        if rest.is_empty() || name.is_some() {
            return Some((Some(noun), name));
        }
    }
    let ending = |at: usize| {
        longest(NOUNS, &tokens[at..]).filter(|(_, rest)| rest.is_empty()).map(|(noun, _)| (noun, &tokens[..at]))
    };
    if let Some((noun, words)) = (1..tokens.len()).find_map(ending) {
        let last = &tokens[tokens.len() - 1];
        let marked = article != Article::Bare || words[0].shape == Shape::Quoted;
        let sure = is_noun(&tokens[words.len()..]) && (marked || last.is_in("sure-kind"));
        if sure || last.is_in("capital-kind") && marked {
            return Some((Some(noun), Some(name::phrase(words)?)));
        }
    }
    let mut name = name::phrase(tokens)?;
    // In "the Tea category" only a part is the name.
    if article != Article::Bare && name.style == Style::Capitalised {
        name.style = Style::Loose;
    }
    Some((None, Some(name)))
}

/// An input, called a field or just by its label.
pub fn field(tokens: &[Token]) -> Option<Thing> {
    let thing = thing(tokens).filter(|thing| thing.article != Article::Indefinite)?;
    let identified = thing.name.is_some() || thing.scope.is_some() || thing.ordinal.is_some();
    (identified && matches!(thing.kind(), None | Some(Kind::Field))).then_some(thing)
}
