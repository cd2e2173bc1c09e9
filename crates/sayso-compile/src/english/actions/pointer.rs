//! Actions with the mouse and the keys, and finding one's way: open, click, drag, press.

use sayso_core::step::{Action, Gesture, Keys, Kind, Name, Ordinal, Set, Step, Value};

use crate::english::Scene;
use crate::english::build::{
    around, around_class, click, drop_last, inside, kind_of, page, past, past_any, value_from,
};
use crate::english::clause::Meaning;
use crate::english::nouns::name::{is_address, written};
use crate::english::nouns::{Article, Head, Noun};
use crate::lexicon::{after, before, is, skip};
use crate::token::{Shape, Token};

impl<'t> Scene<'_, 't> {
    pub(in crate::english) fn open(&self, tokens: &'t [Token]) -> Option<Meaning<'t>> {
        let go = |address: &str| Some(Meaning::act(Action::Go(Value::Text(address.to_owned()))));
        let address = before("address-bar", tokens).unwrap_or(tokens);
        match skip("address-label", address) {
            [only] if is_address(only) => return go(&only.text),
            _ if is("home", tokens) => return go("/"),
            _ if is("previous-page", tokens) => return Some(Meaning::act(Action::Back)),
            _ if is("first-tab", tokens) && self.has_seen_tabs() => return Some(Meaning::act(Action::SwitchTab(1))),
            _ => {}
        }
        if tokens.iter().any(|token| token.is(">")) {
            return self.menu_path(tokens);
        }
        // "go back to the list with the Orders breadcrumb", "open Loans using the menu"
        let by_control = |(goal, means): (&'t [Token], &'t [Token])| {
            let goal = self.noun(goal)?;
            let is_menu = |menu: &Noun| {
                menu.label().is_none()
                    && [Kind::Sidebar, Kind::Navigation, Kind::Header].iter().any(|kind| menu.is(*kind))
            };
            let meaning = match self.noun(means).filter(is_menu) {
                Some(menu) if goal.place.is_none() => self.pointed(
                    Gesture::Click,
                    Noun { place: Some((sayso_core::step::Relation::In, Box::new(menu))), ..goal },
                ),
                _ => self.use_control(means),
            };
            Some(Meaning { moves: true, ..meaning? })
        };
        if let Some(meaning) =
            around_class("by-means", tokens).filter(|(goal, _)| !tokens[goal.len()].is("from")).find_map(by_control)
        {
            return Some(meaning);
        }
        // "all loans" is what the link to them is called.
        if let [all, things] = tokens
            && all.is("all")
            && !all.named
            && things.is_plural()
            && !things.named
        {
            return Some(Meaning {
                moves: true,
                ..Meaning::act(click(crate::english::build::like(Kind::Control, written(tokens))))
            });
        }
        let mut noun = self.noun(tokens).filter(|noun| {
            noun.name.is_some() || !noun.sort().is_some_and(|word| word.is("browser") || word.is("window"))
        })?;
        // A button is not opened.
        if is("pronoun it", tokens) && noun.is(Kind::Button) {
            noun = self.entity()?;
        }
        let is_generic =
            |kind| noun.is(kind) && noun.label().is_none() && noun.is_simple() && noun.article == Article::The;
        if is_generic(Kind::Page) {
            noun = self.last_place(|place| place.head.is_none() && place.owner.is_none() && place.name.is_some())?;
        } else if noun.article == Article::The && noun.name.is_none() && noun.head.is_none() && !noun.words.is_empty() {
            // "the old revisions" is what was opened as "Old revisions".
            let wording = noun.wording().to_lowercase();
            noun = self
                .last_place(|place| place.name.is_some() && place.wording().to_lowercase() == wording)
                .filter(|_| noun.is_simple())
                .unwrap_or(noun);
        }
        if noun.is(Kind::Form) || noun.is(Kind::Dialog) {
            noun.label()?;
        }
        Some(Meaning {
            moves: !matches!(noun.head, Some(Head::Dropdown | Head::Plain(Kind::Menu))),
            ..self.pointed(Gesture::Click, noun)?
        })
    }

    fn has_seen_tabs(&self) -> bool {
        let is_about_tabs = |step: &Step| {
            *step == Step::Act(Action::CloseTab)
                || step
                    .parts()
                    .iter()
                    .any(|part| matches!(part, sayso_core::step::Part::Set(Set::Kind(Kind::BrowserTab, _))))
        };
        self.discourse.steps().any(|(step, _)| is_about_tabs(step))
    }

    /// "Library > Past Loans"
    pub(super) fn menu_path(&self, tokens: &'t [Token]) -> Option<Meaning<'t>> {
        let mut stops = tokens.split(|token| token.is(">"));
        let first = self.noun(stops.next()?).filter(|first| first.place.is_none())?;
        // In "Settings > Members in the sidebar" the place is where the path starts.
        let mut stops: Vec<&[Token]> = stops.collect();
        let last = stops.last_mut()?;
        let place = around_class("inside", last).find_map(|(own, place)| {
            Some((own, self.noun(place).filter(|place| place.article == Article::The || place.is_side())?))
        });
        let first = Noun {
            place: place.map(|(own, place)| {
                *last = own;
                (sayso_core::step::Relation::In, Box::new(place))
            }),
            ..first
        };
        let mut meaning = self.pointed(Gesture::Click, first)?;
        let scene = Scene { scope: None, freely: true, ..*self };
        for stop in stops {
            let whole = crate::english::nouns::name::proper(stop, true)
                .filter(|_| stop.iter().skip(1).all(|word| word.shape != Shape::Quoted && !word.is_in("sure-head")));
            let noun = whole
                .map(|name| Noun { name: Some(Name::Exact(name)), ..Noun::default() })
                .or_else(|| scene.noun(stop))?;
            let Some(name) = noun.title().filter(|_| noun.is_simple() && noun.head.is_none()) else {
                meaning = meaning.then(scene.pointed(Gesture::Click, noun)?);
                continue;
            };
            let action = Action::Choose { value: value_from(&name), field: page() };
            meaning = meaning.then(Meaning::act(action).about(Noun { opened: true, ..noun }));
        }
        Some(Meaning { moves: true, ..meaning })
    }

    /// A gesture at a noun. A record that is left to the tester is picked once and remembered.
    pub(super) fn pointed(&self, gesture: Gesture, mut noun: Noun<'t>) -> Option<Meaning<'t>> {
        let mut steps = Vec::new();
        noun = self.by_entered_title(&noun).unwrap_or(noun);
        if noun.ordinal == Some(Ordinal::Any)
            || noun.article == Article::A
                && noun.is_record()
                && noun.words.len() + noun.head_words.len() == 1
                && noun.name.is_none()
                && noun.having.is_empty()
                && noun.distinction.is_none()
        {
            let name = self.discourse.fresh_name(&noun.wording());
            let rows = self.rows(&noun).filter(|_| noun.is_record())?;
            steps.push(Step::Let {
                name: name.clone(),
                value: Value::NameOf(crate::english::build::nth(Ordinal::Any, rows)),
            });
            noun = Noun { name: Some(Name::Noted(name)), ordinal: None, article: Article::The, head: None, ..noun };
        }
        // A drop-down has no rows, and shows no option until it is opened.
        let is_in_dropdown = noun.place.as_ref().is_some_and(|(_, place)| place.head == Some(Head::Dropdown));
        if is_in_dropdown && noun.is_record() && noun.name.is_none() {
            return None;
        }
        steps.push(Step::Act(Action::Gesture(gesture, self.control(&noun)?)));
        let opened = gesture == Gesture::Click && !noun.is_field() || noun.head == Some(Head::Dropdown);
        // "its name" opens the record whose name it is.
        let noun = match noun.owner.clone().or(noun.place.clone().map(|(_, place)| place)) {
            Some(owner)
                if noun.name.is_none()
                    && noun.head.is_none()
                    && noun.words.last().is_some_and(|word| word.is_in("title"))
                    && owner.title().is_some() =>
            {
                Noun { head: None, name: owner.title(), ..*owner }
            }
            // A row that is known by its position is known no better on its own page.
            Some(owner)
                if noun.name.is_none()
                    && noun.head.is_none()
                    && owner.is(Kind::Row)
                    && owner.ordinal.is_some()
                    && noun.words.last().is_some_and(|word| word.is_in("title")) =>
            {
                Noun { set: Some(page()), ..*owner }
            }
            _ => noun,
        };
        Some(Meaning::of(steps).about(Noun { opened, ..noun }))
    }

    pub(super) fn gesture(&self, gesture: Gesture, tokens: &'t [Token]) -> Option<Meaning<'t>> {
        let noun = self.noun(tokens).filter(|noun| gesture == Gesture::Click || !noun.is_unidentified())?;
        // A menu that is known by its picture is closed until that is clicked.
        let menu = noun
            .place
            .as_ref()
            .map(|(_, place)| &**place)
            .filter(|place| place.is(Kind::Menu) && place.picture().is_some());
        if let Some((menu, name)) = menu.zip(noun.title()).filter(|_| gesture == Gesture::Click) {
            let choice = Meaning::act(Action::Choose { value: value_from(&name), field: page() });
            return Some(self.pointed(gesture, menu.clone())?.then(choice));
        }
        self.pointed(gesture, noun)
    }

    pub(super) fn click(&self, tokens: &'t [Token]) -> Option<Meaning<'t>> {
        if is("back-button", tokens) {
            return Some(Meaning::act(Action::Back));
        }
        if tokens.iter().any(|token| token.is(">")) {
            return self.menu_path(tokens);
        }
        let tokens = after("centre", tokens).unwrap_or(tokens);
        // The sign in "+ New loan" is a picture.
        let tokens = past("+", tokens).filter(|name| name.first().is_some_and(|first| first.named)).unwrap_or(tokens);
        self.gesture(Gesture::Click, tokens).or_else(|| self.key(tokens))
    }

    /// "use the Add button", but not "use Explore", which may be a means to anything.
    pub(super) fn use_control(&self, tokens: &'t [Token]) -> Option<Meaning<'t>> {
        if is("back-button", tokens) {
            return self.click(tokens);
        }
        let noun = self.noun(tokens).filter(|noun| noun.is_control() || noun.quoted || noun.is(Kind::Breadcrumb));
        let reached = || {
            around(&["to"], tokens).find_map(|(way, goal)| {
                let goal = after("reaching", goal)?;
                Some(self.open(way).filter(|_| way[0].named)?.then(self.open(goal)?))
            })
        };
        noun.and_then(|noun| self.pointed(Gesture::Click, noun)).or_else(reached).or_else(|| self.entry(tokens))
    }

    pub(super) fn key(&self, tokens: &'t [Token]) -> Option<Meaning<'t>> {
        let tokens = before("on-keyboard", tokens).unwrap_or(tokens);
        let said = tokens.split_last().filter(|(last, _)| last.is("key") || last.is("keys")).map(|(_, rest)| rest);
        let own = past_any(&["the"], said.unwrap_or(tokens));
        let text = written(own);
        // "Ctrl/Cmd+K" gives the key for each platform.
        let text = text
            .replace(" + ", "+")
            .split('+')
            .map(|part| if part.len() > 1 { part.split('/').next().unwrap_or(part) } else { part })
            .collect::<Vec<_>>()
            .join("+");
        let keys: Keys = text.parse().ok().or_else(|| text.strip_prefix("arrow ")?.parse().ok())?;
        let is_sure = said.is_some()
            || !keys.modifiers.is_empty()
            || own
                .iter()
                .any(|word| crate::lexicon::has("sure-key", &word.lower) || word.is("arrow") || word.is("return"))
            || keys.key.starts_with('F') && keys.key.len() > 1;
        is_sure.then(|| Meaning::act(if keys.key == "F5" { Action::Reload } else { Action::Press(keys) }))
    }

    pub(super) fn scroll(&self, tokens: &'t [Token]) -> Option<Meaning<'t>> {
        if is("downward", tokens) || is("upward", tokens) {
            return Some(Meaning::act(Action::Scroll { down: is("downward", tokens) }));
        }
        let place = after("scroll-to", tokens)?;
        if let Some(whole) = after("far-end", place).and_then(|rest| self.holder(&self.noun(rest)?)) {
            let end = crate::english::build::nth(Ordinal::Last, inside(Set::any(Kind::Text), whole));
            return Some(Meaning::act(Action::Gesture(Gesture::ScrollTo, end)));
        }
        let noun = self.noun(place).filter(|noun| noun.plural || noun.is_findable())?;
        let set = match noun.title().or(noun.label()) {
            Some(name) if noun.head.is_none() && noun.is_simple() => Set::Kind(Kind::Text, Some(name)),
            _ => self.presence(&noun).filter(|_| !noun.plural)?,
        };
        Some(
            Meaning::act(Action::Gesture(Gesture::ScrollTo, crate::english::build::nth(Ordinal::Nth(1), set)))
                .about(noun),
        )
    }

    pub(super) fn drag(&self, tokens: &'t [Token]) -> Option<Meaning<'t>> {
        let thing = |noun: &Noun<'t>| match noun.title() {
            Some(name) if noun.head.is_none() => self.narrowed(Set::Kind(Kind::Text, Some(name)), noun),
            _ => self.record(noun).or_else(|| self.holder(noun)),
        };
        around(&["onto", "to", "into", "on", "over"], tokens).find_map(|(source, destination)| {
            let (source, destination) = (self.noun(drop_last("across", source))?, self.noun(destination)?);
            Some(
                Meaning::act(Action::Drag { source: thing(&source)?, destination: thing(&destination)? }).about(source),
            )
        })
    }

    /// Something to look at only says what the next check is about.
    pub(super) fn look(&self, tokens: &'t [Token]) -> Option<Meaning<'t>> {
        let next = self.scenario.sentences.get(self.discourse.now.sentence + 1);
        let has_more = self.sentence.text.len() > tokens.last()?.span.end + 2;
        if !has_more && next.is_none_or(|next| next.role != sayso_core::scenario::Role::Expectation) {
            return None;
        }
        // "your email" is read somewhere else.
        if is("mailbox", tokens) || is("outside", past_any(&["the"], tokens)) {
            return None;
        }
        let sought = around(&["for"], tokens).find_map(|(_, sought)| {
            self.noun(sought).filter(|noun| noun.name.is_some()).map(|noun| Noun {
                head: None,
                head_words: &[],
                owner: None,
                ..noun
            })
        });
        let tokens = drop_last("nearby", tokens);
        let tokens = ["above", "below", "near"].iter().find_map(|class| after(class, tokens)).unwrap_or(tokens);
        let noun = self.noun(tokens).filter(|noun| !noun.is_list()).or(sought).or_else(|| self.noun(tokens));
        let is_pointer = tokens.first()?.is("the")
            && tokens.len() <= 5
            && tokens.iter().all(|word| {
                word.shape == Shape::Word
                    && !word.is_in("verify")
                    && (word.is("other")
                        || word.is("the")
                        || word.is("and")
                        || !word.is_in("structure") && !word.is_in("vague"))
            });
        match noun {
            Some(noun)
                if noun.article != Article::A
                    && noun.count.is_none()
                    && noun.article != Article::No
                    && noun.having.is_empty()
                    && noun.saying.is_empty() =>
            {
                Some(Meaning::note().about(noun))
            }
            _ => is_pointer.then(Meaning::note),
        }
    }

    /// What is to be found must be there, unless the next check says otherwise.
    pub(super) fn find(&self, tokens: &'t [Token]) -> Option<Meaning<'t>> {
        let noun = self.noun(tokens)?;
        let row = self.record(&noun).filter(|_| noun.place.is_some() && !self.is_coming("negation"));
        match row {
            Some(row) if kind_of(&row) == Some(Kind::Row) => {
                Some(Meaning::act(Action::Gesture(Gesture::ScrollTo, row)).about(noun))
            }
            _ => self.look(tokens),
        }
    }
}
