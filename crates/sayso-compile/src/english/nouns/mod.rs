//! Noun phrases. A [`Noun`] keeps what the words say; what it stands for on the page depends on its use, and is worked
//! out in [`sets`] and [`holders`].

mod core;
mod holders;
pub mod name;
mod referent;
mod sets;
pub mod value;

use sayso_core::step::{Comparison, Kind, Name, Ordinal, Relation, Set};

pub use self::core::{BOUNDS, INEQUALITIES};
pub use sets::loosened;

use super::Scene;
use super::actions::is_deed;
use super::build::{cuts, drop_last, past, past_any, trim};
use crate::lexicon::{Table, after, before, is, longest};
use crate::token::{Inflection, Token};

const LONGEST: usize = 32;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Article {
    #[default]
    Bare,
    The,
    A,
    /// "that", "the same"
    That,
    No,
    Every,
    Any,
    My,
    Its,
}

/// An adjective that tells one thing from another by the story so far.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Trait {
    New,
    Former,
    Removed,
    Only,
    Noted,
}

/// The word that says what kind of thing a noun is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Head {
    /// A kind that the step language has under the same meaning.
    Plain(Kind),
    Icon,
    Editor,
    /// A field, a check box or a part of the page.
    Box,
    Dropdown,
    /// A record or a part of the page.
    Card,
    Column,
    Badge,
    Address,
}

#[derive(Clone, Debug, Default)]
pub struct Noun<'t> {
    pub article: Article,
    pub count: Option<(Comparison, u32)>,
    pub ordinal: Option<Ordinal>,
    pub distinction: Option<Trait>,
    pub name: Option<Name>,
    pub quoted: bool,
    /// The words that describe it, without its name and head.
    pub words: &'t [Token],
    pub head: Option<Head>,
    pub head_words: &'t [Token],
    pub plural: bool,
    /// What "of", "for" or a possessive ties it to.
    pub owner: Option<Box<Noun<'t>>>,
    pub place: Option<(Relation, Box<Noun<'t>>)>,
    /// "top left"
    pub area: Option<String>,
    /// What follows "with".
    pub having: &'t [Token],
    /// What follows "saying".
    pub saying: &'t [Token],
    /// The author's number of the step that it is said to come from.
    pub step: Option<&'t str>,
    /// It was said to be "listed".
    pub listed: bool,
    /// It stands for something that was mentioned earlier.
    pub recalled: bool,
    /// It was used as the label of a field or value, and so is no record whatever its name.
    pub is_label: bool,
    /// It is a record whose own page has been opened.
    pub opened: bool,
    /// What the glossary, or an earlier list, makes it stand for.
    pub set: Option<Set>,
}

#[derive(Clone, Copy)]
enum Link {
    Place(Relation),
    Owner,
    Having,
    Saying,
    Step,
}

const LINKS: &Table<Link> = &Table::new(&[
    ("at-step", Link::Step),
    ("inside", Link::Place(Relation::In)),
    ("near", Link::Place(Relation::Near)),
    ("below", Link::Place(Relation::Below)),
    ("above", Link::Place(Relation::Above)),
    ("right-of", Link::Place(Relation::RightOf)),
    ("left-of", Link::Place(Relation::LeftOf)),
    ("belonging", Link::Owner),
    ("saying", Link::Saying),
    ("having", Link::Having),
]);

impl Noun<'_> {
    pub fn is(&self, kind: Kind) -> bool {
        self.head == Some(Head::Plain(kind))
    }

    pub fn description(&self) -> String {
        name::written(self.words)
    }

    /// The last word of the description or head, which says what sort of thing this is.
    pub fn sort(&self) -> Option<&Token> {
        self.head_words.last().or(self.words.last())
    }

    /// Whether it is one of the sorts of thing that apps keep lists of.
    pub fn is_record(&self) -> bool {
        self.is(Kind::Row)
            || self.head == Some(Head::Card)
            || self.head.is_none() && self.words.last().is_some_and(|word| word.is_form_of("category"))
    }

    /// Its name, or the words that stand alone as only a name does: "ida", but not "the user" or "users".
    pub fn title(&self) -> Option<Name> {
        let stands_alone = self.article == Article::Bare
            && self.head.is_none()
            && self.count.is_none()
            && self.ordinal.is_none()
            && self.distinction.is_none();
        let is_common = |word: &Token| {
            word.is_form_of("category") || word.is_in("page-noun") || word.is_in("no-value") || word.is_in("also-noun")
        };
        let bare = stands_alone
            && !self.words.is_empty()
            && !self.words.last().is_some_and(|last| {
                is_common(last) && !(self.plural && self.words.len() == 1 && last.text.starts_with(char::is_lowercase))
            });
        self.name.clone().or_else(|| bare.then(|| Name::Exact(self.description())))
    }

    /// Whether it is a record that the words do not single out, as "the loan" and "the archived loan" do not.
    pub fn is_unidentified(&self) -> bool {
        let is_property =
            self.words.last().is_some_and(|word| word.is_in("property") && !word.is("comment") && !word.is("note"));
        let is_state = |word: &Token| {
            word.inflection == Inflection::Past || word.is_in("status-word") || word.is_in("circumstance")
        };
        self.head.is_none()
            && self.set.is_none()
            && self.is_record()
            && !self.plural
            && self.name.is_none()
            && (self.words.len() == 1 || matches!(self.words, [state, _] if is_state(state)))
            && self.ordinal.is_none()
            && self.having.is_empty()
            && self.owner.is_none()
            && self.distinction != Some(Trait::Only)
            && !is_property
    }

    /// Whether it is known by a letter, as "member A" is. The letter is the author's, and is not on the page.
    pub fn is_lettered(&self) -> bool {
        let Some(Name::Exact(name)) = self.name.as_ref().filter(|_| !self.quoted) else { return false };
        name.split_once(' ').is_some_and(|(sort, letter)| {
            crate::lexicon::has("category", &sort.to_lowercase()) && matches!(letter.as_bytes(), [b'A'..=b'Z'])
        })
    }

    /// Whether its whole name is a few initials, which stand for something that the page may not call so.
    pub fn is_initials(&self) -> bool {
        !self.quoted && matches!(&self.name, Some(Name::Exact(name)) if name::is_initials(name))
    }

    pub fn is_side(&self) -> bool {
        self.is_initials() && crate::lexicon::has("side-initials", &self.wording().to_lowercase())
    }

    /// Whether the words could tell that it is there or gone. "The blinking dot" and "recent changes" only describe.
    pub fn is_findable(&self) -> bool {
        let Some(last) = self.sort().filter(|_| self.name.is_none() && self.set.is_none()) else {
            // In "Loans menu item" the name ends somewhere before its last word.
            let wording = self.wording();
            let runs_on = !self.quoted
                && wording.split(' ').count() > 2
                && (wording.ends_with(" item") || wording.ends_with(" entry"));
            return self.set.is_some() || self.head.is_some() || self.is_side() || !self.is_initials() && !runs_on;
        };
        let all = [self.words, self.head_words].concat();
        let is_value = last.is_in("property")
            && (last.is_in("title") && (self.words.len() > 1 || self.article == Article::My)
                || self.article == Article::Bare
                    && self.words.first().is_some_and(|first| self.words.len() == 1 || name::is_verbal(first)));
        match self.head {
            _ if before("unworded", &all).is_some() || is("outside", &all) => false,
            Some(Head::Plain(Kind::Text)) => self.words.is_empty(),
            Some(_) => true,
            None if last.is_in("part-plural") || self.is_record() => true,
            None if self.words.first().is_some_and(|first| first.is_in("circumstance")) => false,
            None => {
                !(is_value
                    || last.is_plural()
                    || name::is_verbal(last)
                    || last.is_in("no-value") && self.words.len() == 1)
            }
        }
    }

    /// Its name, or else its description as a loose one.
    pub fn label(&self) -> Option<Name> {
        self.name.clone().or_else(|| (!self.words.is_empty()).then(|| Name::Like(self.description())))
    }

    /// All its own words, as they might stand on the page: "Basket total", "line item".
    pub fn wording(&self) -> String {
        let name = match &self.name {
            Some(Name::Exact(name) | Name::Like(name)) => name.clone(),
            _ => String::new(),
        };
        let parts = [name, self.description(), name::written(self.head_words)];
        parts.iter().filter(|part| !part.is_empty()).cloned().collect::<Vec<_>>().join(" ")
    }

    /// Whether nothing but an article stands with its name, description and head.
    pub fn is_simple(&self) -> bool {
        self.is_unplaced() && self.owner.is_none() && self.count.is_none() && self.ordinal.is_none()
    }

    pub fn is_unplaced(&self) -> bool {
        self.place.is_none()
            && self.area.is_none()
            && self.having.is_empty()
            && self.saying.is_empty()
            && self.step.is_none()
    }
}

impl<'t> Scene<'_, 't> {
    /// A core and perhaps a phrase after it, which belongs to the nearest noun before it.
    pub(super) fn noun(&self, tokens: &'t [Token]) -> Option<Noun<'t>> {
        self.resolved(self.unresolved(tokens)?)
    }

    pub(super) fn unresolved(&self, tokens: &'t [Token]) -> Option<Noun<'t>> {
        let tokens = trim(tokens);
        if tokens.is_empty() || tokens.len() > LONGEST {
            return None;
        }
        // "both Title and Author" is two things, and "both Title" only half of that.
        let is_names =
            |names: &[Token]| !names.is_empty() && names.iter().all(|word| name::starts_name(word) || word.is("and"));
        if past("both", tokens).is_some_and(is_names) {
            return None;
        }
        let modified = |(core, rest): (&'t [Token], &'t [Token])| {
            if rest[0].named || rest[0].senses.is_empty() || rest[0].is("which") && core[core.len() - 1].is(",") {
                return None;
            }
            if let Some((area, whole)) = area(rest) {
                let place = if whole.is_empty() { None } else { Some((Relation::In, Box::new(self.noun(whole)?))) };
                // An area is a side of the page, and a small thing's corner may be anywhere on it.
                let is_small = place
                    .as_ref()
                    .is_some_and(|(_, whole)| whole.is(Kind::Dialog) || whole.is(Kind::Image) || whole.is_record());
                return Some(Noun { area: Some(area).filter(|_| !is_small), place, ..self.qualified(core)? });
            }
            // In "Add to reading list" the name is not over.
            if core.last().is_some_and(|last| last.is("to")) && rest[0].is_in("saying") {
                return None;
            }
            // A comma ends a noun phrase, unless it closes a name that was set off by one.
            if core[core.len() - 1].is(",") && core.iter().filter(|token| token.is(",")).count() == 1 {
                return None;
            }
            // "the address at 9 Elm Road"
            if rest[0].is("at")
                && let Some(name) = name::proper(&rest[1..], false).filter(|_| name::amount(&rest[1..]).is_none())
            {
                return self
                    .qualified(core)
                    .filter(|noun| noun.is_record() && noun.name.is_none() && noun.article == Article::The)
                    .map(|noun| Noun { name: Some(Name::Exact(name)), distinction: None, ..noun });
            }
            // "the link to Dune"
            if let Some(name) = past("to", rest).and_then(|name| name::proper(name, false))
                && let Some(noun) =
                    self.qualified(core).filter(|noun| noun.is(Kind::Link) && noun.label().is_none() && !noun.plural)
            {
                return Some(Noun { name: Some(Name::Like(name)), ..noun });
            }
            // "an option to undo", "a link to sign in"
            if let Some(deed) = past("to", rest).filter(|deed| deed.len() <= 4 && is_deed(deed))
                && let Some(noun) = self.qualified(core).filter(|noun| {
                    noun.is_control()
                        && noun.label().is_none()
                        && matches!(noun.article, Article::A | Article::No | Article::Bare)
                })
            {
                return Some(Noun {
                    name: Some(Name::Like(name::written(deed))),
                    head: Some(Head::Plain(Kind::Control)),
                    ..noun
                });
            }
            let reported = || Some((Link::Saying, rest)).filter(|_| rest[0].is("that") || rest[0].is("about"));
            let (link, rest) = longest(LINKS, rest).or_else(reported).filter(|(_, rest)| !rest.is_empty())?;
            let noun = self.qualified(core)?;
            let speaks =
                [Kind::Message, Kind::Error, Kind::Dialog, Kind::Tooltip].into_iter().any(|kind| noun.is(kind));
            if (rest[0].is("that") || rest[0].is("about")) && matches!(link, Link::Saying) && !speaks
                || rest[0].is("for") && matches!(link, Link::Saying)
            {
                return None;
            }
            // What is "by Ida" or "at 40%" has that value, and is not near it.
            let link = match &tokens[core.len()] {
                word if word.is("by") && !rest[0].is("the") => {
                    return Some(Noun { having: &tokens[core.len()..], ..noun });
                }
                // "the message from Ida" is the one in a list that has her name.
                word if (word.is("from") || word.is("by"))
                    && noun.is(Kind::Message)
                    && noun.label().is_none()
                    && name::proper(rest, false).is_some() =>
                {
                    return Some(Noun { head: Some(Head::Plain(Kind::Row)), head_words: &[], having: rest, ..noun });
                }
                word if word.is("from") && noun.count.is_some() && name::starts_name(&rest[0]) => return None,
                _ => link,
            };
            // "Unpin from channel" is one name.
            let is_bare_word = matches!(rest, [word] if !word.named && word.is_form_of("category"))
                && matches!(link, Link::Place(Relation::In));
            if is_bare_word && noun.name.is_some() && !noun.quoted && noun.head.is_none() {
                return None;
            }
            Some(match link {
                Link::Place(relation) => Noun { place: Some((relation, Box::new(self.noun(rest)?))), ..noun },
                Link::Owner if rest[0].text.starts_with(sayso_core::words::is_currency_sign) && noun.is_record() => {
                    return None;
                }
                Link::Owner if noun.owner.is_none() => {
                    let owner = self.unresolved(rest)?;
                    Noun {
                        owner: Some(Box::new(self.by_entered_title(&owner).or_else(|| self.resolved(owner))?)),
                        ..noun
                    }
                }
                Link::Owner => return None,
                Link::Having => Noun { having: rest, ..noun },
                Link::Saying => Noun { saying: rest, ..noun },
                Link::Step => Noun { step: Some(step_number(rest)?), ..noun },
            })
        };
        let strictly = Scene { freely: false, ..*self };
        strictly
            .qualified(tokens)
            .or_else(|| cuts(tokens).find_map(modified))
            .or_else(|| self.freely.then(|| self.qualified(tokens))?)
    }

    /// A core with the participles that may follow it: "the price shown", "the number you noted earlier".
    fn qualified(&self, tokens: &'t [Token]) -> Option<Noun<'t>> {
        let tokens = trim(tokens);
        let undated = drop_last("earlier", tokens);
        if let Some(core) = before("noted", undated).filter(|core| !core.is_empty() && !undated[core.len()].named) {
            let core = [&["just", "have", "had"][..], &["you", "i", "we", "was", "were"], &["that", "which"]]
                .iter()
                .fold(core, |core, words| {
                    core.split_last()
                        .filter(|(last, _)| words.iter().any(|word| last.is(word)))
                        .map_or(core, |(_, rest)| rest)
                });
            return Some(Noun { distinction: Some(Trait::Noted), ..self.core(core)? });
        }
        if let Some((verb, rest)) = undated.split_last()
            && verb.is_in("trait new")
            && let Some(core) = before("actor", before("adverb", rest).unwrap_or(rest)).filter(|core| !core.is_empty())
            // In "the message User added" the capital starts the message's own words.
            && (!undated[core.len()].named || undated[core.len()].is("i"))
        {
            return Some(Noun { distinction: Some(Trait::New), ..self.core(core)? });
        }
        if let Some(core) = before("as-typed", undated).filter(|core| !core.is_empty() && !undated[core.len()].named) {
            return Some(Noun { distinction: Some(Trait::New), ..self.core(core)? });
        }
        if let Some(core) = undated.split_last().filter(|(last, _)| last.is("from") && undated.len() < tokens.len()) {
            return Some(Noun { distinction: Some(Trait::Noted), ..self.core(core.1)? });
        }
        match tokens.split_last() {
            Some((last, core)) if last.is_in("shown-there") && !last.named && !core.is_empty() => {
                Some(Noun { listed: last.is("listed") || last.is("left"), ..self.core(core)? })
            }
            _ => self.core(tokens),
        }
    }
}

/// "at the top right", "on the left of the header": the sides, and the words for what they are sides of.
pub fn area(tokens: &[Token]) -> Option<(String, &[Token])> {
    let rest = past_any(&["the"], past_any(&["at", "on", "in", "near"], tokens));
    let length =
        rest.iter().take_while(|word| !word.named && (word.is_in("side") || word.is_in("side-filler"))).count();
    let (sides, rest) = rest.split_at(length);
    let side = |word: &str| match word {
        "upper" => Some("top"),
        "lower" | "foot" => Some("bottom"),
        _ => ["top", "bottom", "left", "right"].into_iter().find(|side| *side == word),
    };
    let sides: Vec<&str> = sides.iter().flat_map(|word| word.lower.split('-')).filter_map(side).collect();
    let whole = match rest {
        [] => rest,
        [of, whole @ ..] if of.is("of") && is("whole-page", whole) && !whole[whole.len() - 1].is("list") => &[],
        [of, whole @ ..]
            if of.is("of") && !whole.is_empty() && after("right-of", tokens).or(after("left-of", tokens)).is_none() =>
        {
            whole
        }
        _ => return None,
    };
    (!sides.is_empty()).then(|| (sides.join(" "), whole))
}

/// "3" or "#3"
pub fn step_number(tokens: &[Token]) -> Option<&str> {
    let [number] = tokens else { return None };
    let number = number.lower.trim_start_matches('#').trim_end_matches(')');
    number.starts_with(|first: char| first.is_ascii_digit()).then_some(number)
}
