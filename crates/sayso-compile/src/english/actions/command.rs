//! Actions that are named by what they achieve: search, sort, filter, submit, "delete Dune", "add it to the basket".

use sayso_core::step::{Action, Kind, Set, Step, Value};

use super::{Frame, frame};
use crate::english::Scene;
use crate::english::build::{around, around_class, click, inside, items, like, page, past, past_any, value_from};
use crate::english::clause::{Focus, Meaning};
use crate::english::nouns::name::{is_description, written};
use crate::english::nouns::{Article, Noun, Trait};
use crate::lexicon::{after, before, is};
use crate::token::{Inflection, Token};

fn plain_form(verb: &[Token]) -> String {
    verb.iter()
        .enumerate()
        .map(|(at, word)| {
            if at == 0 && frame(&verb[..1]).is_some() && word.inflection != Inflection::Plain {
                word.root()
            } else {
                &word.lower
            }
        })
        .collect::<Vec<_>>()
        .join(" ")
}

impl<'t> Scene<'_, 't> {
    /// "search for fern", "search the products for "fern"", "search for fern with the box at the top"
    pub(super) fn search(&self, tokens: &'t [Token]) -> Option<Meaning<'t>> {
        let among = || {
            around(&["for"], tokens)
                .find(|(what, _)| {
                    self.unresolved(what).is_some_and(|noun| {
                        noun.name.is_none() && noun.is_simple() && (noun.plural || noun.is_list())
                            || is("home", what)
                            || is("whole-page", what)
                    })
                })
                .map(|(_, query)| query)
        };
        let query = past("for", tokens).or_else(among).unwrap_or(tokens);
        let searched = |query: &'t [Token], scope: Option<Set>| {
            // "for the title Mug" names the field to search by.
            if let Some((noun, value)) = self.labelled_value(query).filter(|(noun, _)| {
                noun.words.last().is_some_and(|word| {
                    word.is_in("property") && !word.is("term") && !word.is("keyword") && !word.is("text")
                })
            }) {
                return Some(self.fill_with(value, noun)?.then(Meaning::act(Action::Press("Enter".parse().ok()?))));
            }
            let value = self.verbatim(query).or_else(|| self.typed(query)).or_else(|| {
                self.unresolved(query)
                    .filter(|noun| noun.is_record() && noun.is_simple())?
                    .name
                    .as_ref()
                    .map(value_from)
            })?;
            let is_phrase = after(
                "with-quotes",
                crate::english::build::past_any(&["again"], crate::english::build::trim(self.following)),
            )
            .is_some();
            let value = match value {
                Value::Text(text) if is_phrase => Value::Text(format!("\"{text}\"")),
                _ if is_phrase => return None,
                value => value,
            };
            // What is searched for by name is what "it" then stands for.
            let sought = self.unresolved(query).filter(|noun| {
                noun.name.is_some() && noun.is_simple() && noun.wording().starts_with(char::is_uppercase)
            });
            Some(Meaning {
                about: sought.into_iter().collect(),
                ..self.with_value(value, "query", |query| Action::Search { query, scope })
            })
        };
        searched(query, self.scope.cloned()).or_else(|| {
            around(&["in", "with", "using", "from", "under"], query).find_map(|(query, place)| {
                let place = self.noun(place)?;
                let is_the_box = place.words.iter().any(|word| word.is("search")) || place.is_field();
                let scope = if is_the_box {
                    self.scope_around(&place)?
                } else {
                    self.holder(&place)
                        .filter(|_| place.head.is_some() || place.name.is_some() && place.words.is_empty())?
                };
                searched(query, Some(scope).filter(|scope| *scope != page()))
            })
        })
    }

    pub(super) fn sort(&self, tokens: &'t [Token]) -> Option<Meaning<'t>> {
        let is_list = |what: &'t [Token]| {
            is("pronoun them", what)
                || is("pronoun it", what)
                || self.unresolved(what).is_some_and(|noun| noun.is_list() && noun.is_simple())
        };
        let key = past("by", tokens)
            .or_else(|| around(&["by", "on"], tokens).find(|(what, _)| is_list(what)).map(|(_, key)| key))?;
        let column = || self.unresolved(key).filter(|noun| noun.is_simple())?.label().as_ref().map(value_from);
        let with_order = || {
            let has_order = ["ascending", "descending"]
                .iter()
                .any(|class| around_class(class, key).any(|(_, rest)| rest.is_empty()));
            (has_order && key.len() <= 6).then(|| Value::Text(written(key)))
        };
        Some(Meaning::act(Action::Sort(column().or_else(|| self.literal(key)).or_else(with_order)?)))
    }

    /// "filter by the label bug", "filter the list by status "Open""
    pub(super) fn filter(&self, tokens: &'t [Token]) -> Option<Meaning<'t>> {
        let is_list = |what: &'t [Token]| self.unresolved(what).is_some_and(|noun| noun.is_list() && noun.is_simple());
        let by = ["by", "on", "to", "for"];
        let key = by
            .iter()
            .find_map(|word| past(word, tokens))
            .or_else(|| around(&by, tokens).find(|(what, _)| is_list(what)).map(|(_, key)| key))
            .or(Some(tokens).filter(|_| tokens.iter().any(|sign| sign.is("=") || sign.is(":"))))?;
        let (field, value) = match self.labelled_value(key) {
            Some((noun, value)) => (self.field(&noun)?, value),
            // "the Overdue status"
            None if let [value @ .., label] = past_any(&["the"], key)
                && !label.named
                && label.is_in("property")
                && let Some(value) = self.literal(value) =>
            {
                (like(Kind::Field, &label.lower), value)
            }
            None => {
                let noun = self.unresolved(key).filter(Noun::is_simple)?;
                let label = Some(noun.description() + &written(noun.head_words))
                    .filter(|label| !label.is_empty() && noun.name.is_some());
                (label.map_or(self.surroundings(), |label| like(Kind::Field, label)), value_from(&noun.title()?))
            }
        };
        Some(Meaning::act(Action::Choose { value, field }))
    }

    /// "submit", "submit the Register form", "submit the code SPRING"
    pub(super) fn submit(&self, tokens: &'t [Token]) -> Option<Meaning<'t>> {
        let submit = Meaning::act(Action::Submit(None));
        if tokens.is_empty() || is("this-form", tokens) {
            return Some(submit);
        }
        if let Some(noun) = self
            .unresolved(tokens)
            .filter(|noun| noun.name.is_none() && noun.article != Article::A || noun.is(Kind::Form))
        {
            let command = Action::Do { command: format!("submit {}", noun.wording()), subject: None };
            return Some(Meaning::act(if noun.is(Kind::Form) {
                Action::Submit(Some(self.holder(&noun)?))
            } else {
                noun.is_simple().then_some(command)?
            }));
        }
        let again = || {
            Some(Meaning::act(Action::Fill {
                field: self.discourse.last_field()?.clone(),
                value: self.literal(tokens)?,
            }))
        };
        Some(self.entry(tokens).or_else(again)?.then(submit))
    }

    /// "add Dune to the basket", "put one in the basket"
    pub(super) fn store(&self, tokens: &'t [Token]) -> Option<Meaning<'t>> {
        around(&["to", "in", "into"], tokens).find_map(|(thing, place)| {
            let store = self.unresolved(place).filter(|store| {
                store.name.is_none() && store.head.is_none() && store.owner.is_none() && store.having.is_empty()
            })?;
            let [word] = store.words else { return None };
            // "put 3 in the basket"
            if let [count] = before("of-them", thing).unwrap_or(thing)
                && let Some(count) =
                    crate::english::nouns::name::cardinal(count).filter(|count| (2..1000).contains(count))
            {
                let fill = Action::Fill { field: like(Kind::Field, "quantity"), value: Value::Text(count.to_string()) };
                let add = Action::Do { command: format!("add to {}", word.lower), subject: None };
                return (word.is_in("store") && self.entity()?.opened).then(|| Meaning::of([fill, add].map(Step::Act)));
            }
            let noun = if matches!(thing, [one] if one.is("one")) || is("pronoun it", thing) {
                self.entity()?
            } else {
                self.noun(thing)?
            };
            let noun = Noun { place: noun.place.or(store.place.clone()), ..noun };
            let subject = self.subject_of_command(&noun).filter(|_| word.is_in("store"))?;
            Some(Meaning::act(Action::Do { command: format!("add to {}", word.lower), subject }).about(noun))
        })
    }

    /// The record that a command is for; none when its own page is open.
    fn subject_of_command(&self, noun: &Noun<'t>) -> Option<Option<Set>> {
        // "Dune and Emma" may be two, and so may "2 Dune".
        let wording = noun.wording();
        let is_counted =
            wording.split_once(' ').is_some_and(|(count, _)| count.len() == 1 && count.parse::<u8>().is_ok());
        if !noun.quoted && noun.name.is_some() && (wording.contains(" and ") || is_counted) {
            return None;
        }
        let is_one = noun.count.is_none()
            && !noun.is_label
            && !noun.plural
            && (noun.is_record() && noun.owner.as_ref().is_some_and(|owner| owner.name.is_some())
                || noun.title().is_some()
                || noun.ordinal.is_some()
                || noun.is_record() && !noun.having.is_empty());
        Some(Some(self.holder(noun).filter(|_| is_one)?).filter(|subject| *subject != page()))
    }

    /// "add the email X", "add a task named X with priority High"
    pub(super) fn add(&self, verb: &'t [Token], tokens: &'t [Token]) -> Option<Meaning<'t>> {
        if let Some((noun, value)) = self.labelled_value(tokens).filter(|(noun, _)| noun.words.len() == 1) {
            // "the line "Thanks""
            if is("passage", noun.words) && tokens[0].is("the") {
                let is_at_end = self.scope.is_none() || self.text_before(verb).contains("end of");
                return is_at_end.then(|| Meaning::act(Action::Type { value, field: Some(self.editor()) }));
            }
            if is("head badge", noun.words) {
                return Some(Meaning::act(Action::Choose { value, field: self.field(&noun)? }));
            }
        }
        let is_property = self.labelled_value(tokens).is_some_and(|(noun, _)| {
            noun.words.last().is_some_and(|word| word.is_in("property") && !word.is_in("category"))
        });
        if is_property {
            self.entry(tokens)
        } else {
            self.added_filter(tokens)
                .or_else(|| self.added_as(tokens))
                .or_else(|| self.added_row(tokens))
                .or_else(|| self.creation(verb, tokens))
        }
    }

    /// "add the user ida as a reviewer", "add Bo as a member"
    fn added_as(&self, tokens: &'t [Token]) -> Option<Meaning<'t>> {
        let (who, role) = around(&["as"], tokens).next()?;
        let role = self
            .unresolved(role)
            .filter(|role| role.article == Article::A && role.is_simple() && role.name.is_none() && role.is_record())?;
        let who = self.unresolved(who).filter(|who| who.is_simple() && who.head.is_none())?;
        let label = if who.name.is_some() && !who.words.is_empty() { who.description() } else { role.wording() };
        let fill = Action::Fill {
            field: inside(like(Kind::Field, label), self.surroundings()),
            value: value_from(&who.title()?),
        };
        let add = Action::Do { command: format!("add {}", role.wording()), subject: None };
        Some(Meaning::of([fill, add].map(Step::Act)).about(who))
    }

    /// "add a filter on Company", "add a Status filter"
    fn added_filter(&self, tokens: &'t [Token]) -> Option<Meaning<'t>> {
        let name = match past("a", tokens)? {
            [filter, on, name @ ..] if filter.is("filter") && ["on", "for", "by"].iter().any(|word| on.is(word)) => {
                name
            }
            [name @ .., filter] if filter.is("filter") => name,
            _ => return None,
        };
        let name = crate::english::nouns::name::proper(name, false)?;
        let steps = [
            Action::Do { command: "add filter".into(), subject: None },
            Action::Choose { value: Value::Text(name.clone()), field: page() },
        ];
        Some(Meaning::of(steps.map(Step::Act)).about(Noun {
            set: Some(like(Kind::Field, name)),
            is_label: true,
            ..Noun::default()
        }))
    }

    /// "add a line item: name Screen, quantity 3" makes a new row, and what follows goes into it.
    fn added_row(&self, tokens: &'t [Token]) -> Option<Meaning<'t>> {
        let noun = self.unresolved(tokens).filter(|noun| {
            noun.article == Article::A
                && noun.is(Kind::Row)
                && (!noun.wording().is_empty() || noun.ordinal.is_some())
                && noun.name.is_none()
                && noun.is_unplaced()
        })?;
        // The words of "a line reading …" would never be typed.
        if after("saying", self.following).is_some() {
            return None;
        }
        let scope = crate::english::build::nth(sayso_core::step::Ordinal::Last, Set::any(Kind::Row));
        Some(Meaning {
            scope: Some(scope),
            ..Meaning::act(Action::Do {
                command: format!("add {}", noun.wording()).trim_end().to_owned(),
                subject: None,
            })
        })
    }

    /// Opens the form for something new, fills it in and sends it.
    fn creation(&self, verb: &'t [Token], tokens: &'t [Token]) -> Option<Meaning<'t>> {
        let noun = self.unresolved(tokens).filter(|noun| {
            noun.article == Article::A
                && noun.is_record()
                && noun.owner.is_none()
                && noun.place.is_none()
                && noun.saying.is_empty()
        })?;
        let sort = written(if noun.words.is_empty() { noun.head_words } else { noun.words });
        let mut meaning = Meaning::act(Action::Do { command: format!("{} {sort}", plain_form(verb)), subject: None });
        if let Some(name) = &noun.name {
            meaning.steps.push(Step::Act(Action::Fill { field: like(Kind::Field, "name"), value: value_from(name) }));
        }
        for item in items(noun.having) {
            meaning = meaning.then(self.entry(item)?);
        }
        // What comes after may be more to fill in.
        let is_complete = meaning.steps.len() > 1
            && self.following.is_empty()
            && !self.is_coming("verb submit")
            && !self.is_coming("saving");
        is_complete.then(|| Meaning {
            focus: Focus::Action(Frame::Command),
            ..meaning.then(Meaning::act(Action::Submit(None))).about(noun)
        })
    }

    /// "start adding a new address", "start a new order"
    pub(super) fn start(&self, tokens: &'t [Token]) -> Option<Meaning<'t>> {
        let verb = tokens
            .first()
            .filter(|verb| verb.inflection == Inflection::Ing && ["add", "create"].contains(&verb.root()));
        let noun = self
            .unresolved(&tokens[usize::from(verb.is_some())..])
            .filter(|noun| noun.is_simple() && noun.name.is_none() && noun.article == Article::A)?;
        let verb = verb.map(Token::root).or((noun.distinction == Some(Trait::New)).then_some("create"))?;
        Some(Meaning::act(Action::Do {
            command: format!("{verb} {}", noun.wording()).trim_end().to_owned(),
            subject: None,
        }))
    }

    /// "post "hello"", "send a message": type it in the message box and send it.
    pub(super) fn post(&self, verb: &'t [Token], tokens: &'t [Token]) -> Option<Meaning<'t>> {
        if tokens.is_empty() || is("changes", tokens) {
            return Some(Meaning::act(Action::Do { command: plain_form(verb), subject: None }));
        }
        let is_message = |word: &Token| ["message", "comment", "reply"].iter().any(|sort| word.is(sort));
        // "in the thread" is where the scenario is.
        let is_here = |(_, place): &(&[Token], &[Token])| matches!(after("this-one", place), Some([sort]) if sort.is_in("category") || sort.is("thread"));
        let tokens = around(&["in", "to", "on"], tokens).find(is_here).map_or(tokens, |(what, _)| what);
        let said = around_class("saying", tokens).find_map(|(sort, words)| match past_any(&["a"], sort) {
            [sort] if is_message(sort) => Some((sort.lower.clone(), self.literal(words)?)),
            _ => None,
        });
        let (sort, value) =
            match self.labelled_value(tokens).filter(|(noun, _)| matches!(noun.words, [word] if is_message(word))) {
                _ if let Some(said) = said => said,
                Some((noun, value)) => (noun.description(), value),
                None => match crate::english::nouns::value::generated(tokens) {
                    Some((value, [word])) if is_message(word) => (word.lower.clone(), value),
                    _ => (
                        "message".to_owned(),
                        self.literal(tokens)
                            .filter(|_| tokens.len() == 1 && tokens[0].shape == crate::token::Shape::Quoted)?,
                    ),
                },
            };
        let field = inside(like(Kind::Field, &sort), self.surroundings());
        Some(
            self.with_value(value, &sort, |value| Action::Fill { field, value })
                .then(Meaning::act(Action::Submit(None))),
        )
    }

    /// "save", "place the order", "delete Dune", "mark it as done"
    pub(super) fn command(&self, verb: &'t [Token], tokens: &'t [Token]) -> Option<Meaning<'t>> {
        let mut command = plain_form(verb);
        // "Save Changes"
        if verb[0].text.starts_with(char::is_uppercase) && matches!(tokens, [word] if word.named && word.is("changes"))
        {
            return Some(Meaning::act(click(inside(
                like(Kind::Control, format!("{command} changes")),
                self.surroundings(),
            ))));
        }
        if tokens.is_empty()
            || is("changes", tokens)
                && (command == "save"
                    || !is("pronoun it", tokens)
                        && !is("pronoun them", tokens)
                        && command != "delete"
                        && command != "edit")
        {
            // In "edit and save" something is to be changed, and it is not said how.
            let is_complete = !(["mark", "assign", "move", "place"].contains(&command.as_str())
                || command == "edit" && self.following.iter().take(2).any(|word| word.is("save")));
            // The button that saves a row or a section is seldom in it.
            let scope = Some(self.surroundings())
                .filter(|scope| matches!(scope.head(), Some((Kind::Form | Kind::Dialog, _))))
                .unwrap_or_else(page);
            return is_complete.then(|| Meaning::act(click(inside(like(Kind::Control, command), scope))));
        }
        if let Some(meaning) = self.creation(verb, tokens).filter(|_| command == "create") {
            return Some(meaning);
        }
        if command == "assign" {
            let (_, person) = around(&["to"], tokens).find(|(what, _)| {
                self.noun(what).is_some_and(|noun| noun.name.is_none() && noun.is_simple() || noun.opened)
            })?;
            return Some(Meaning::act(Action::Choose {
                value: self.given(person)?,
                field: inside(like(Kind::Field, "assignee"), self.surroundings()),
            }));
        }
        let mut object = tokens;
        if let Some((what, state)) = around(&["as"], tokens).find(|(_, state)| {
            command == "mark" && (is_description(past_any(&["a", "an"], state)) || self.literal(state).is_some())
        }) {
            (command, object) = (format!("mark as {}", written(past_any(&["a", "an"], state))), what);
        } else if let Some((what, place)) = around(&["to"], tokens).next().filter(|_| command == "move") {
            let place = self.unresolved(place).filter(|place| {
                place.is_simple()
                    && place.head.is_none()
                    && (place.name.is_some()
                        || place.sort().is_some_and(|word| word.is_in("store") || word.is_in("page-noun")))
            })?;
            (command, object) =
                (format!("move to {}", place.wording()), crate::english::build::drop_last("back", what));
        } else if ["mark", "move"].contains(&command.as_str()) {
            return None;
        } else if let Some(place) = past("to", tokens).filter(|_| ["continue", "proceed"].contains(&command.as_str())) {
            let place = self
                .unresolved(place)
                .filter(Noun::is_simple)
                .map(|place| place.wording())
                .or_else(|| is_description(place).then(|| written(place)))?;
            return Some(Meaning::act(Action::Do { command: format!("{command} to {place}"), subject: None }));
        }
        // "delete it from the Actions menu"
        let menu = around_class("by-means", object).find_map(|(what, menu)| {
            let menu = self.unresolved(menu).filter(|menu| {
                (menu.is(Kind::Menu) || menu.head == Some(crate::english::nouns::Head::Dropdown))
                    && menu.name.is_some()
                    && menu.is_simple()
            })?;
            self.noun(what).filter(|what| what.opened || what.is_unidentified()).and(menu.name)
        });
        if let Some(menu) = menu {
            let choice = Action::Choose { value: Value::Text(command), field: Set::Kind(Kind::Menu, Some(menu)) };
            return Some(Meaning::of(
                [Step::Act(choice)].into_iter().chain(self.confirmation().filter(|_| verb[0].is_form_of("drastic"))),
            ));
        }
        // "create it" is about what the form holds, whatever was last spoken of.
        if is("pronoun it", object)
            && ["create", "apply", "publish", "register", "commit"].contains(&command.as_str())
            && self.discourse.last_field().is_some()
        {
            return Some(Meaning::act(Action::Do { command, subject: None }));
        }
        let plain = self.unresolved(object)?;
        let is_the_form = !plain.is(Kind::Message)
            && plain.name.is_none()
            && plain.is_simple()
            && matches!(plain.article, Article::The | Article::My | Article::That)
            && !plain.recalled
            && plain.distinction.is_none();
        let noun = self.by_entered_title(&plain).or_else(|| self.resolved(plain.clone()))?;
        let is_final = ["create", "place", "save", "apply", "pay"].contains(&command.as_str());
        let mut meaning = match self.subject_of_command(&noun).filter(|_| !is_final || !is_the_form) {
            Some(subject) => Meaning::act(Action::Do { command: command.clone(), subject }).about(noun),
            None if is_the_form
                && (is_final
                    || !plain.is_record()
                    || plain.sort()?.is("order")
                    || plain.words.len() == 1
                        && plain.head.is_none()
                        && !plain.plural
                        && plain.article == Article::The) =>
            {
                Meaning::act(Action::Do { command: format!("{command} {}", plain.wording()), subject: None })
            }
            None => return None,
        };
        if verb[0].is_form_of("drastic") {
            meaning.steps.extend(self.confirmation());
        }
        Some(meaning)
    }
}
