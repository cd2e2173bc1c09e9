//! What a noun phrase points back at: "it", "its price", "that line", "the same email", "the number noted in step 3".

use sayso_core::step::{Action, Kind, Name, Ordinal, Part, Relation, Set, Step, Value};

use super::{Article, Head, Noun, Trait};
use crate::english::Scene;
use crate::english::actions::frame;
use crate::english::build::name_from;
use crate::english::discourse::{Fact, Moment, agree, stems};
use crate::english::prepare::words;
use crate::lexicon::{has, is};
use crate::token::{Inflection, Token};

/// Whether a noun is one piece of the app's data, and not a control or a part of the page.
fn is_entity(noun: &Noun) -> bool {
    // "Printing guide" is no command.
    let is_order = |words: &[Token]| frame(words).is_some() && words[0].inflection != Inflection::Ing;
    let is_command = |name: &Name| matches!(name, Name::Exact(text) if is_order(&words(text)));
    // "Edit Loan"
    let is_dialog_title = |name: &Name| matches!(name, Name::Exact(text) if matches!(&words(text)[..], [_, sort] if sort.is_in("category")));
    let is_property = noun.words.last().is_some_and(|word| word.is_in("property") && !word.is_in("title"));
    match noun.title() {
        _ if noun.is_label || noun.ordinal == Some(Ordinal::Any) => false,
        _ if noun.is_record() => noun.title().is_some() || noun.ordinal.is_some() || !noun.having.is_empty(),
        Some(name) => {
            (noun.head.is_none() || noun.is(Kind::Page) || noun.is(Kind::Link))
                && !(is_property && noun.name.is_none())
                && !((noun.opened
                    || noun.head.is_none() && !noun.quoted && noun.words.is_empty() && is_dialog_title(&name))
                    && is_command(&name))
        }
        None => false,
    }
}

/// Whether a name is more likely a menu entry or a button than the title of a record.
fn is_a_place(noun: &Noun) -> bool {
    let Some(Name::Exact(name)) = &noun.name else { return true };
    let words = words(name);
    words.iter().any(|word| {
        word.is_form_of("category") && word.is_plural()
            || word.is_in("page-noun")
            || word.is("i")
            || word.is("settings")
    })
}

impl<'t> Scene<'_, 't> {
    /// The nouns mentioned so far, latest first. One counts as opened only while its page is the one in view.
    fn mentions(&self, past_gaps: bool) -> impl Iterator<Item = (Noun<'t>, bool, Moment)> {
        let mut moves = 0;
        let facts = self.discourse.recent().take_while(move |(fact, _)| past_gaps || !matches!(fact, Fact::Gap));
        facts.filter_map(move |(fact, moment)| match fact {
            Fact::Step(Step::Act(Action::Back | Action::Go(_))) => {
                moves += 1;
                None
            }
            Fact::Mention { noun, is_topic } => {
                let opened = noun.opened && moves == 0;
                moves += usize::from(noun.opened && noun.head.is_none() && noun.owner.is_none() && noun.name.is_some());
                Some((Noun { opened, recalled: true, ..noun.clone() }, *is_topic, moment))
            }
            _ => None,
        })
    }

    /// A thing as it is known from now on: by its name, wherever it was first found.
    fn recalled(noun: Noun<'t>) -> Noun<'t> {
        let article = if noun.article == Article::Bare { Article::Bare } else { Article::The };
        match noun.name.is_some() && noun.head != Some(Head::Plain(Kind::Field)) && is_entity(&noun) {
            true => Noun {
                article,
                place: noun.place.filter(|(_, place)| place.is(Kind::List)),
                area: None,
                having: &[],
                ..noun
            },
            false => Noun { article, ..noun },
        }
    }

    pub(in crate::english) fn entity(&self) -> Option<Noun<'t>> {
        let mut mentions = self.mentions(false).map(|(noun, ..)| noun);
        // A list that was opened by its name is no record, and hides the ones before it.
        let is_list = |noun: &Noun| noun.opened && noun.name.is_some() && noun.words.is_empty() && is_a_place(noun);
        mentions.find(is_entity).filter(|noun| !is_list(noun)).map(Self::recalled)
    }

    pub(in crate::english) fn topic(&self) -> Option<Noun<'t>> {
        // A filter such as "Closed" is only the way to something.
        let is_filter =
            |noun: &Noun| noun.opened && noun.head.is_none() && has("status-word", &noun.wording().to_lowercase());
        let (noun, ..) = self.mentions(false).find(|(_, is_topic, _)| *is_topic)?;
        if is_filter(&noun) {
            return self
                .mentions(false)
                .map(|(noun, ..)| noun)
                .find(|noun| is_entity(noun) && !is_filter(noun))
                .map(Self::recalled);
        }
        // After "its status is Open", "it" is still the record.
        if let Some(owner) = noun.owner.as_deref().filter(|_| noun.article == Article::Its && noun.head.is_none()) {
            return Some(owner.clone());
        }
        // After a click on a record's button, "it" may be the record or what has come up.
        let is_in_record =
            noun.place.iter().map(|(_, place)| place).chain(&noun.owner).any(|outer| is_entity(outer) && !outer.opened);
        (!(noun.opened && is_in_record && !is_entity(&noun))).then(|| Self::recalled(noun))
    }

    /// The latest place that was opened by name.
    pub(in crate::english) fn last_place(&self, fits: impl Fn(&Noun) -> bool) -> Option<Noun<'t>> {
        self.discourse.recent().find_map(|(fact, _)| match fact {
            Fact::Mention { noun, .. } if noun.opened && noun.label().is_some() && fits(noun) => Some(noun.clone()),
            _ => None,
        })
    }

    /// The rows that were last counted or gone through, if nothing has been opened since; else the main list's.
    pub(in crate::english) fn current_rows(&self) -> Set {
        let mut facts = self.discourse.recent().take_while(|(fact, _)| !matches!(fact, Fact::Moved | Fact::Gap));
        facts
            .find_map(|(fact, _)| if let Fact::Rows(rows) = fact { Some(rows.clone()) } else { None })
            .unwrap_or(Set::any(Kind::Row))
    }

    /// Nothing if the tokens are no pronoun; otherwise what it stands for, if anything.
    pub(super) fn pronoun(&self, tokens: &'t [Token]) -> Option<Option<Noun<'t>>> {
        if tokens[0].named {
            None
        } else if is("pronoun it", tokens) {
            Some(if ["he", "she", "him"].iter().any(|word| tokens[0].is(word)) { self.entity() } else { self.topic() })
        } else if matches!(tokens, [her] if her.is("her")) {
            Some(self.entity())
        } else if is("pronoun them", tokens) {
            Some(Some(Noun {
                set: Some(self.current_rows()),
                plural: true,
                head: Some(Head::Plain(Kind::Row)),
                recalled: true,
                ..Noun::default()
            }))
        } else {
            None
        }
    }

    /// The record that "that title" or "that name" stands for, if one was entered.
    pub(in crate::english) fn by_entered_title(&self, noun: &Noun<'t>) -> Option<Noun<'t>> {
        let is_title = matches!(noun.words, [word] if word.is_in("title") && !word.is("heading"));
        if !is_title || noun.article != Article::That || noun.head.is_some() || !noun.is_simple() {
            return None;
        }
        Some(Noun { name: Some(name_from(&self.entered(noun)?)?), quoted: true, ..Noun::default() })
    }

    pub(in crate::english) fn resolved(&self, mut noun: Noun<'t>) -> Option<Noun<'t>> {
        if noun.recalled {
            return Some(noun);
        }
        // "the loan with that title"
        if noun.is_record() && noun.name.is_none() && !noun.plural && noun.having.len() == 2 {
            let titled = self.unresolved(noun.having).and_then(|title| self.by_entered_title(&title));
            if let Some(Noun { name, .. }) = titled {
                return Some(Noun { name, having: &[], ..noun });
            }
        }
        // "their total" is that of all the rows, and not of the one last named.
        if noun.article == Article::Its
            && !noun.plural
            && !noun.words.is_empty()
            && self.text_before(noun.words).to_lowercase().ends_with("their")
        {
            noun.article = Article::The;
        }
        if noun.article == Article::Its && noun.owner.is_none() && (!noun.plural || noun.head.is_some()) {
            // After "one loan is found", "its row" is not that of a name from further back.
            let is_counted = || {
                let mut facts =
                    self.discourse.recent().take_while(|(_, at)| at.sentence == self.discourse.now.sentence);
                facts.any(|(fact, _)| matches!(fact, Fact::Rows(_)))
                    && !self
                        .mentions(false)
                        .any(|(noun, _, at)| at.sentence == self.discourse.now.sentence && is_entity(&noun))
            };
            if noun.is(Kind::Row) && noun.label().is_none() && is_counted() {
                return None;
            }
            match self.entity() {
                Some(owner) if noun.name.is_none() || !noun.is_record() => noun.owner = Some(Box::new(owner)),
                None if noun.is(Kind::Row) && !noun.plural && noun.is_simple() && noun.label().is_none() => {
                    return None;
                }
                None if noun.name.is_none() && self.entered(&noun).is_none() => {
                    noun.owner = Some(Box::new(self.topic()?)).filter(|topic| !topic.is_label)
                }
                _ => {}
            }
        }
        // Where "its details" are, its name is.
        if let Some(owner) = self.entity().filter(|owner| {
            noun.article == Article::Its
                && matches!(noun.words, [word] if word.is("details"))
                && noun.head.is_none()
                && owner.name.is_some()
        }) {
            return Some(Noun {
                name: owner.name,
                words: &[],
                plural: true,
                article: Article::Bare,
                head: Some(Head::Plain(Kind::Text)),
                ..noun
            });
        }
        // "the row for Dune" and "Dune's row" are one row, and "the page of Dune" one page.
        let is_aspect = noun.is(Kind::Row) || noun.is(Kind::Page) || noun.head == Some(Head::Card);
        if let Some(owner) = noun
            .owner
            .as_deref()
            .filter(|owner| noun.is(Kind::Page) && noun.label().is_none() && owner.is_unidentified())
        {
            // Which loan "that loan" is would go unchecked, unless the sentence goes on to say.
            let is_glossed = self.following.first().is_some_and(|next| next.is(":"));
            return (owner.article != Article::That || is_glossed).then(|| Noun {
                words: owner.words,
                owner: None,
                ..noun.clone()
            });
        }
        if let Some(owner) = noun.owner.as_deref().filter(|owner| {
            is_aspect && noun.name.is_none() && noun.ordinal.is_none() && !noun.plural && is_entity(owner)
        }) {
            let head_words = if noun.is(Kind::Row) && noun.sort().is_some_and(|word| word.is("record")) {
                noun.head_words
            } else {
                &[][..]
            };
            let place = noun.place.clone().or(owner.place.clone());
            return Some(Noun {
                name: owner.title(),
                head: noun.head,
                head_words,
                place,
                opened: false,
                article: noun.article,
                words: if owner.name.is_some() { owner.words } else { &[] },
                ..owner.clone()
            });
        }
        let is_page = noun.is(Kind::Page) && !noun.words.is_empty() || noun.is(Kind::Field) && noun.words.is_empty();
        let points = matches!(noun.article, Article::That | Article::The | Article::My)
            || noun.article == Article::Bare && is_page;
        if !points
            || noun.name.is_some()
            || noun.plural
            || noun.ordinal.is_some()
            || noun.owner.is_some()
            || !noun.having.is_empty()
            || noun.set.is_some()
        {
            return Some(noun);
        }
        // "the line at the foot of the page" is known by where it is, and may be no row at all.
        if noun.is(Kind::Row)
            && noun.article == Article::The
            && noun.words.is_empty()
            && (noun.area.is_some() || noun.place.as_ref().is_some_and(|(relation, _)| *relation != Relation::In))
        {
            return (!noun.sort().is_some_and(|word| word.is("line"))).then_some(noun);
        }
        match self.antecedent(&noun) {
            Some(earlier) => {
                Some(Noun { place: noun.place.or(earlier.place.clone()), area: noun.area, recalled: true, ..earlier })
            }
            None => Some(noun),
        }
    }

    fn antecedent(&self, noun: &Noun<'t>) -> Option<Noun<'t>> {
        let is_emphatic = noun.article == Article::That;
        let mentions = || self.mentions(true).map(|(noun, ..)| Self::recalled(noun));
        let of_sort = |sort: &Token| {
            mentions().find(|earlier| {
                is_entity(earlier)
                    && earlier.name.is_some()
                    && earlier.words.iter().any(|word| word.root() == sort.root())
            })
        };
        match (noun.head, noun.words) {
            (None, [.., sort])
                if (noun.distinction == Some(Trait::New)
                    || noun.article == Article::My && noun.distinction.is_none())
                    && sort.is_in("category")
                    && (!sort.is_in("property") || sort.is_in("sorting")) =>
            {
                Some(Noun { name: Some(self.created(Some(sort))?), distinction: None, ..noun.clone() })
            }
            (None | Some(Head::Card | Head::Plain(Kind::Row)), _) if noun.distinction == Some(Trait::Removed) => {
                self.entity_acted_on(noun.sort())
            }
            (Some(Head::Card | Head::Plain(Kind::Row)), []) if noun.distinction == Some(Trait::New) => {
                Some(Noun { name: Some(self.created(None)?), distinction: None, ..noun.clone() })
            }
            _ if noun.distinction.is_some() => None,
            (None, [sort]) if sort.is_in("category") => {
                // A name with no sort to it may be of any, but "Settings" and "Issues" are places and not records.
                let fits = |earlier: &Noun| {
                    earlier.words.is_empty()
                        && earlier.head.is_none()
                        && (is_emphatic || earlier.opened && !is_a_place(earlier))
                        && !sort.is_in("property")
                };
                // "this loan" is the one in view, whichever was last called a loan.
                let in_view = self
                    .entity()
                    .filter(|earlier| is_emphatic && earlier.opened && !is_a_place(earlier) && fits(earlier));
                let same = in_view.or_else(|| of_sort(sort)).or_else(|| self.entity().filter(fits));
                same.or_else(|| {
                    mentions().find(|earlier| {
                        is_emphatic
                            && earlier.owner.is_some()
                            && earlier.sort().is_some_and(|word| word.root() == sort.root())
                    })
                })
            }
            (None, [.., sort]) if is_emphatic => mentions().find(|earlier| {
                earlier.sort().is_some_and(|word| word.root() == sort.root()) && earlier.name.is_none()
            }),
            (Some(Head::Card | Head::Plain(Kind::Row)), []) if noun.sort().is_some() && noun.saying.is_empty() => {
                let is_blank = |earlier: &Noun| {
                    earlier.is(Kind::Row)
                        && earlier.title().is_none()
                        && earlier.ordinal.is_none()
                        && earlier.having.is_empty()
                };
                let earlier = mentions()
                    .find(|earlier| {
                        is_entity(earlier) && !earlier.is(Kind::Page) && !(earlier.opened && is_a_place(earlier))
                            || is_blank(earlier)
                    })
                    .filter(is_entity)
                    .filter(|_| is_emphatic || !noun.sort().is_some_and(|word| word.is("result")))?;
                Some(Noun {
                    name: earlier.title(),
                    head: noun.head,
                    head_words: noun.head_words,
                    opened: false,
                    set: earlier.set.filter(|set| *set != crate::english::build::page()),
                    ..earlier
                })
            }
            (Some(Head::Plain(Kind::Page)), [sort]) if sort.is_in("category") => {
                let latest = self.entity().filter(|earlier| {
                    earlier.opened
                        && !is_a_place(earlier)
                        && matches!(self.discourse.last_action(), Some(Action::Gesture(..)))
                        && earlier.words.iter().all(|word| !word.is_in("category") || word.root() == sort.root())
                });
                let earlier = latest.filter(|_| !noun.head_words.iter().any(|word| word.is_form_of("head list")))?;
                Some(Noun { head: noun.head, place: None, opened: false, ..earlier })
            }
            (Some(Head::Box | Head::Plain(Kind::Field)), [])
                if noun.place.is_none() && self.discourse.last_field().is_some() =>
            {
                self.discourse.last_field().map(|field| Noun { set: Some(field.clone()), ..noun.clone() })
            }
            (Some(Head::Plain(Kind::Link)), [])
                if is_emphatic
                    && !mentions().take(3).any(|earlier| earlier.is(Kind::Link) && earlier.name.is_some()) =>
            {
                self.entity().map(|earlier| Noun { head: noun.head, name: earlier.title(), ..earlier })
            }
            (
                Some(
                    head @ (Head::Dropdown
                    | Head::Icon
                    | Head::Column
                    | Head::Plain(Kind::Button | Kind::Link | Kind::Checkbox | Kind::Section | Kind::Tab)),
                ),
                [],
            ) if noun.place.is_none() => {
                let clicked = || {
                    mentions()
                        .next()
                        .filter(|earlier| head == Head::Plain(Kind::Button) && earlier.opened && earlier.head.is_none())
                        .map(|earlier| Noun { head: noun.head, ..earlier })
                };
                clicked().or_else(|| mentions().find(|earlier| earlier.head == Some(head) && earlier.label().is_some()))
            }
            _ => None,
        }
    }

    /// The record that the latest command was about, by its name at that time.
    pub(in crate::english) fn entity_acted_on(&self, sort: Option<&Token>) -> Option<Noun<'t>> {
        let is_of_sort = |noun: &Noun| {
            sort.filter(|sort| sort.is_in("category") && !sort.is_in("head row")).is_none_or(|sort| {
                noun.words.iter().any(|word| word.root() == sort.root())
                    || noun.words.is_empty() && noun.is(Kind::Row) && noun.head_words.len() < 2
                    || noun.head == Some(Head::Card)
            })
        };
        let is_object = |(noun, _, at): &(Noun, bool, Moment)| {
            is_entity(noun)
                && noun.is_record()
                && is_of_sort(noun)
                && self.discourse.steps().any(|(step, own)| own == *at && matches!(step, Step::Act(_)))
        };
        let (noun, ..) = self.mentions(false).find(is_object)?;
        Some(Self::recalled(noun))
    }

    /// The name that was last given to something new.
    fn created(&self, sort: Option<&Token>) -> Option<Name> {
        let is_title = |label: &str| {
            label.split(' ').any(|word| has("title", &word.to_lowercase()) || word.eq_ignore_ascii_case("summary"))
                || sort.is_some_and(|sort| agree(label, &sort.lower))
        };
        let entries = self.discourse.entries();
        let part = |which: &str| {
            entries.clone().find_map(|(label, value, _)| {
                if let (true, Value::Text(text)) = (label.eq_ignore_ascii_case(which), value) {
                    Some(text)
                } else {
                    None
                }
            })
        };
        match (entries.clone().find(|(label, ..)| is_title(label)), part("first name"), part("last name")) {
            (Some((label, ..)), Some(first), Some(last)) if label.to_lowercase().ends_with("st name") => {
                Some(Name::Exact(format!("{first} {last}")))
            }
            (entry, ..) => name_from(entry?.1),
        }
    }

    /// The value that was typed or given for what the noun describes: "her email", "my comment", "the typed text".
    pub(in crate::english) fn entered(&self, noun: &Noun) -> Option<Value> {
        let points = matches!(noun.article, Article::That | Article::My | Article::Its)
            || noun.distinction == Some(Trait::New) && noun.article != Article::A
            || noun.article == Article::The && matches!(noun.words, [word] if word.is("note") || word.is("comment"));
        let is_text = noun.is(Kind::Text) && noun.words.is_empty()
            || noun.head.is_none() && matches!(noun.words, [word] if word.is("value"));
        let is_query = noun.words.first().is_some_and(|word| word.is("search"))
            && noun.words.len() == 2
            && noun.words[1].is_in("property");
        if noun.name.is_some()
            || noun.is_control()
            || noun.plural && noun.words.is_empty()
            || noun.count.is_some()
            || noun.ordinal.is_some()
            || !(points || is_query || is_text && noun.article == Article::The)
        {
            return None;
        }
        let (wording, mut entries) = (noun.wording(), self.discourse.entries());
        let is_address = |value: &Value| {
            noun.sort().is_some_and(|word| word.is("address"))
                && matches!(value, Value::Text(text) if text.contains('@'))
        };
        let exact = entries.clone().find(|(label, ..)| stems(label) == stems(&wording));
        let entry = exact.or_else(|| {
            entries.find(|(label, value, _)| {
                is_text && !matches!(value, Value::Password(_))
                    || agree(label, &wording)
                    || is_address(value)
                    || is_query && agree(label, "search")
            })
        });
        let sentence = entries_with_sentences(self, noun);
        sentence.or(entry.map(|(_, value, _)| value.clone()))
    }

    /// The end of the step that the author numbered so.
    pub(in crate::english) fn moment_of(&self, number: &str) -> Option<Moment> {
        let sentences = &self.scenario.sentences[..self.discourse.now.sentence];
        let first = sentences.iter().rposition(|sentence| {
            sentence.number.as_deref() == Some(number) && sentence.role == sayso_core::scenario::Role::Step
        })?;
        let is_own = |sentence: &&sayso_core::scenario::Sentence| sentence.role != sayso_core::scenario::Role::Step;
        let last = first + sentences[first + 1..].iter().take_while(is_own).count();
        self.discourse
            .steps()
            .map(|(_, moment)| moment)
            .find(|moment| moment.sentence <= last)
            .filter(|moment| moment.actions < self.discourse.now.actions)
    }

    /// What was read off the page before the latest action, latest first.
    fn figures(&self) -> impl Iterator<Item = (&str, &Value, Option<&String>, Moment)> + Clone {
        self.discourse.recent().filter_map(|(fact, moment)| match fact {
            Fact::Figure { label, value, noted } if moment.actions < self.discourse.now.actions || noted.is_some() => {
                Some((label.as_str(), value, noted.as_ref(), moment))
            }
            _ => None,
        })
    }

    /// "the price noted earlier", "the one you noted", "the order number from step 8"
    pub(in crate::english) fn noted(&self, noun: &Noun, like: Option<&str>) -> Option<Value> {
        let wording = noun.wording();
        let is_generic =
            noun.words.iter().all(|word| word.is_form_of("figure") && !word.is("total") || word.is("value"))
                && noun.name.is_none();
        // In "the number from step 2, with the same total" the total is that step's too.
        let words =
            if noun.article == Article::That { sayso_core::words::tokens(&self.sentence.text) } else { Vec::new() };
        let step = noun.step.or_else(|| words.windows(2).find(|pair| pair[0] == "step").map(|pair| pair[1].as_str()));
        let moment = step.map(|number| self.moment_of(number)).map_or(Some(None), |moment| moment.map(Some))?;
        let first = step.and_then(|number| {
            self.scenario.sentences.iter().position(|sentence| sentence.number.as_deref() == Some(number))
        });
        let in_step =
            |at: Moment| moment.is_none_or(|end| at <= end && first.is_some_and(|first| at.sentence >= first));
        let figures = self.figures().filter(|(.., at)| in_step(*at));
        let noted = figures.clone().filter(|(_, _, noted, _)| noted.is_some());
        let wanted = if is_generic { like.unwrap_or(&wording) } else { &wording };
        let by_label = noted.clone().find(|(label, ..)| agree(label, wanted));
        let only = noted.clone().next().filter(|_| is_generic && noted.clone().nth(1).is_none());
        let seen = figures.clone().find(|(label, ..)| agree(label, wanted) || is_generic && moment.is_some());
        let (_, value, name, at) = by_label.or(only).or(seen)?;
        Some(name.map_or_else(|| Value::At(Box::new(value.clone()), at.mark()), |name| Value::Noted(name.clone())))
    }

    /// The values last noted under a label, oldest first: "the two amounts noted".
    pub(in crate::english) fn all_noted(&self, label: &str) -> Vec<Value> {
        let noted = self
            .figures()
            .filter(|(own, ..)| agree(own, label))
            .filter_map(|(_, _, name, _)| Some(Value::Noted(name?.clone())));
        noted.collect::<Vec<_>>().into_iter().rev().collect()
    }

    /// A value as it was "before": as noted; else as last spoken of, if the page has only been left or reloaded since
    /// the change; else as last seen. With `at_first`, as it was when it was first spoken of.
    pub(in crate::english) fn earlier(&self, value: &Value, label: &str, at_first: bool) -> Option<Value> {
        let subject = |value: &Value| {
            Part::Value(value).all().into_iter().find_map(|part| match part {
                Part::Set(Set::Kind(Kind::Row | Kind::Part, Some(Name::Exact(name)))) => Some(name.clone()),
                _ => None,
            })
        };
        let is_same = |(own, other, _, at): &(&str, &Value, Option<&String>, Moment)| {
            at.actions < self.discourse.now.actions
                && (*other == value
                    || agree(own, label)
                        && subject(other) == subject(value)
                        && matches!(other, Value::Each(..)) == matches!(value, Value::Each(..)))
        };
        let mut same = self.figures().filter(is_same);
        let reloaded = matches!(self.discourse.last_action()?, Action::Reload);
        match if at_first { same.last() } else { same.next() } {
            Some((_, _, Some(name), _)) => Some(Value::Noted(name.clone())),
            Some((_, other, _, at)) if at_first || self.discourse.has_just_moved() => {
                Some(Value::At(Box::new(other.clone()), at.mark()))
            }
            _ if reloaded => self.since_last_check(value),
            _ => Some(Value::Before(Box::new(value.clone()))),
        }
    }

    /// A value as it was before all the actions since the latest check, or since the page was opened.
    pub(in crate::english) fn since_last_check(&self, value: &Value) -> Option<Value> {
        let now = self.discourse.now.actions;
        let is_rest = |(fact, at): &(&Fact, Moment)| {
            at.actions < now && matches!(fact, Fact::Moved | Fact::Step(Step::Expect { .. } | Step::Let { .. }))
        };
        let first_action = || {
            self.discourse.steps().filter(|(step, _)| matches!(step, Step::Act(_))).last().map(|(_, at)| Moment {
                step: at.step - 1,
                actions: 0,
                ..at
            })
        };
        let at = self.discourse.recent().find(is_rest).map(|(_, at)| at).or_else(first_action)?;
        Some(if now - at.actions == 1 {
            Value::Before(Box::new(value.clone()))
        } else {
            Value::At(Box::new(value.clone()), at.mark())
        })
    }

    /// The names of rows as they were when a list was last spoken of or, with `at_first`, first.
    pub(in crate::english) fn earlier_rows(&self, rows: &Set, at_first: bool) -> Option<Value> {
        let names = crate::english::build::each(Value::NameOf(Set::It), rows.clone());
        let is_about_them = |fact: &Fact| match fact {
            Fact::Rows(other) => {
                other == rows
                    || agree(&list_label(other), &list_label(rows))
                    || !at_first && (list_label(rows).is_empty() || list_label(other).is_empty())
            }
            Fact::Step(Step::Expect { check: sayso_core::step::Check::Visible(other), .. }) => {
                agree(&list_label(other), &list_label(rows))
            }
            _ => false,
        };
        let mut moments = self
            .discourse
            .recent()
            .filter(|(fact, at)| at.actions < self.discourse.now.actions && is_about_them(fact))
            .map(|(_, at)| at);
        self.discourse.last_action()?;
        Some(match if at_first { moments.last() } else { moments.next() } {
            Some(at) => Value::At(Box::new(names), at.mark()),
            None => Value::Before(Box::new(names)),
        })
    }

    /// The name of a record that was picked by its position, as it was when it was acted on.
    pub(in crate::english) fn name_then(&self, noun: &Noun<'t>) -> Option<Value> {
        if let Some(name) = noun.title() {
            return Some(crate::english::build::value_from(&name));
        }
        let row = self.record(noun).filter(|_| noun.ordinal.is_some_and(|ordinal| ordinal != Ordinal::Any))?;
        let (_, at) = self.discourse.steps().find(|(step, _)| {
            matches!(step, Step::Act(_))
                && step.parts().iter().any(|part| matches!(part, Part::Set(set) if **set == row))
        })?;
        Some(Value::At(Box::new(Value::NameOf(row)), Moment { step: at.step - 1, ..at }.mark()))
    }

    /// The name of the record that a sentence spoke of, if it spoke of only one.
    pub(in crate::english) fn sole_entity(&self, sentence: usize) -> Option<String> {
        let mentions = self.mentions(false).filter(|(noun, _, at)| {
            at.sentence == sentence && is_entity(noun) && (noun.is_record() || !is_a_place(noun))
        });
        let mut names =
            mentions.filter_map(|(noun, ..)| if let Name::Exact(name) = noun.title()? { Some(name) } else { None });
        let first = names.next()?;
        names.all(|other| other == first).then_some(first)
    }

    /// Whether the scenario has opened a record of this name, so that the name is no label.
    pub(in crate::english) fn is_known_record(&self, noun: &Noun) -> bool {
        noun.head.is_none() && noun.name.is_some() && self.discourse.recent().any(|(fact, _)| {
            matches!(fact, Fact::Mention { noun: earlier, .. } if earlier.name == noun.name && earlier.opened && is_entity(earlier) && !is_a_place(earlier))
        })
    }

    /// Whether a record has been opened, by its name or its position.
    pub(in crate::english) fn has_opened(&self) -> bool {
        self.discourse.recent().any(|(fact, _)| matches!(fact, Fact::Mention { noun, .. } if noun.opened && (noun.label().is_some() || noun.is_record())))
    }
}

/// "that sentence" is the latest of several words that was typed.
fn entries_with_sentences(scene: &Scene, noun: &Noun) -> Option<Value> {
    let is_sentence = |value: &&Value| matches!(value, Value::Text(text) if text.split(' ').count() > 3);
    noun.sort().filter(|word| word.is("sentence"))?;
    scene.discourse.entries().map(|(_, value, _)| value).find(is_sentence).cloned()
}

fn list_label(set: &Set) -> String {
    let label = |part| {
        if let Part::Set(Set::Kind(Kind::List, Some(Name::Like(label)))) = part { Some(label.clone()) } else { None }
    };
    Part::Set(set).all().into_iter().find_map(label).unwrap_or_default()
}
