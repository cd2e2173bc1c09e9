//! Clauses that ask for something to be done. The verb chooses a [`Frame`], which says what may follow it.

mod account;
mod choice;
mod command;
mod dialog;
mod entry;
mod flow;
mod idiom;
mod pointer;
mod replay;

use sayso_core::scenario::Role;
use sayso_core::step::{Action, Gesture, Step};

pub use flow::duration;

use super::Scene;
use super::build::{around, cuts, drop_last, past, past_any, trim};
use super::clause::{Focus, Joint, Meaning};
use super::nouns::name::{is_literal, starts_name};
use crate::lexicon::{Table, after, inflected, is, longest, skip};
use crate::token::{Inflection, Shape, Token};

macro_rules! frames {
    ($($frame:ident = $class:literal,)+) => {
        #[derive(Clone, Copy, Debug, PartialEq)]
        pub enum Frame { $($frame,)+ }

        const FRAMES: &Table<Frame> = &Table::new(&[$((concat!("verb ", $class), Frame::$frame),)+]);
    };
}

frames! {
    Open = "open", Click = "click", DoubleClick = "double-click", RightClick = "right-click", Press = "press",
    Use = "use", Hover = "hover", Scroll = "scroll", Type = "type", Append = "append", Enter = "enter", Put = "put",
    Give = "give", Try = "try", Fill = "fill", Set = "set", Increment = "increment", Decrement = "decrement",
    Make = "make", Name = "name", Replace = "replace", Clear = "clear", Leave = "leave", Choose = "choose",
    Tick = "tick", Check = "check", Untick = "untick", Turn = "turn", Drag = "drag", Upload = "upload",
    Reload = "reload", Back = "back", Forward = "forward", Close = "close", Accept = "accept", Answer = "answer",
    Dismiss = "dismiss", Search = "search", Sort = "sort", Filter = "filter", Submit = "submit", Add = "add",
    Start = "start", Post = "post", SignIn = "sign in", SignOut = "sign out", Wait = "wait", Note = "note",
    Look = "look", Find = "find", Repeat = "repeat", Command = "command",
}

/// The verb that `tokens` start with, in any inflection, and what follows it.
pub fn frame(tokens: &[Token]) -> Option<(Frame, &[Token])> {
    inflected(FRAMES, tokens)
}

impl<'t> Scene<'_, 't> {
    pub(super) fn action(&self, tokens: &'t [Token]) -> Option<Meaning<'t>> {
        self.flow(tokens)
            .or_else(|| self.active(tokens))
            .or_else(|| self.idiom(skip("actor", tokens)))
            .or_else(|| self.telegraphic(tokens))
            .or_else(|| self.passive(tokens))
            .or_else(|| self.fronted(tokens))
    }

    /// "click", "I click", "the user has clicked", "I am viewing"
    fn active(&self, tokens: &'t [Token]) -> Option<Meaning<'t>> {
        let Some(rest) = after("actor", tokens).filter(|rest| !rest.is_empty()) else {
            let is_plain = tokens.first()?.inflection == Inflection::Plain
                || !tokens[0].senses.is_empty() && longest(FRAMES, tokens).is_some();
            let is_third_person =
                tokens[0].inflection == Inflection::S && !tokens[0].text.starts_with(char::is_uppercase);
            return (is_plain || is_third_person)
                .then(|| self.verb_phrase(tokens))
                .flatten()
                .or_else(|| self.path(tokens));
        };
        let rest = skip("adverb", rest);
        let (auxiliary, main) = rest.split_first()?;
        let main = skip("adverb", main);
        if auxiliary.root() == "have" {
            return self.being(past("been", main).unwrap_or(&[])).or_else(|| {
                self.verb_phrase(main)
                    .filter(|_| main[0].inflection == Inflection::Past || main[0].is("put") || main[0].is("set"))
            });
        }
        if ["am", "is", "are"].iter().any(|word| auxiliary.is(word)) {
            return self
                .being(main)
                .or_else(|| self.verb_phrase(main).filter(|_| main[0].inflection == Inflection::Ing));
        }
        // "The user logged out" reports something.
        let is_report = auxiliary.inflection == Inflection::Past && tokens.len() - rest.len() > 1;
        (!is_report).then(|| self.verb_phrase(rest))?
    }

    /// Steps as they are jotted down: "signed in as ida", "log ida out", "Quantity: 3".
    fn telegraphic(&self, tokens: &'t [Token]) -> Option<Meaning<'t>> {
        match tokens {
            [verb, _, out] if (verb.is("log") || verb.is("sign")) && out.is("out") => return self.sign_out(&[]),
            [first, ..]
                if self.sentence.role == Role::Context
                    && after("being-signed-in", tokens).is_some()
                    && !first.named =>
            {
                return self.being(tokens);
            }
            // "ida is signed in with the password X"
            [user, be, rest @ ..]
                if be.is("is")
                    && !user.is_in("actor")
                    && self.discourse.now.actions == 0
                    && let Some(rest) = after("being-signed-in", rest)
                    && let Some(password @ Token { shape: Shape::Password(number), .. }) = rest.last()
                    && rest.iter().all(|word| word.span == password.span || word.is_in("account-filler")) =>
            {
                let action = Action::SignIn {
                    user: sayso_core::step::Value::Text(user.text.clone()),
                    password: sayso_core::step::Value::Password(*number),
                };
                return Some(Meaning { moves: true, ..Meaning::act(action) });
            }
            _ => {}
        }
        // A label and a value may as well be a check, unless an action follows straight on.
        let next = self.following.iter().position(|token| {
            frame(std::slice::from_ref(token)).is_some_and(|(frame, _)| {
                matches!(frame, Frame::Command | Frame::Click | Frame::Press | Frame::Set | Frame::Submit)
            })
        });
        // Where results have a place of their own, a step is no check.
        let has_results = || self.scenario.sentences.iter().any(|sentence| sentence.role == Role::Expectation);
        let ends_in_saving = || {
            super::prepare::words(&self.sentence.text)
                .split(|sign| sign.is(".") || sign.is(","))
                .rfind(|part| !part.is_empty())
                .is_some_and(|last| {
                    last.len() <= 2
                        && last.first().is_some_and(|verb| verb.is_in("saving") || verb.is_in("verb submit"))
                })
        };
        let is_jotted = || {
            tokens.iter().any(|sign| sign.is(":") || sign.is("="))
                && (has_results() || ends_in_saving())
                && !self.sentence.text.to_lowercase().contains("check")
        };
        let is_entry = self.sentence.role == Role::Step
            && (next == Some(1) || is_jotted())
            && self
                .labelled_value(tokens)
                .is_some_and(|(label, _)| label.words.last().is_some_and(|word| word.is_in("property")));
        is_entry.then(|| Some(Meaning { focus: Focus::Action(Frame::Enter), ..self.entry(tokens)? }))?
    }

    /// A state that a scenario starts by getting into: "I am on /loans", "I am signed in as ida".
    fn being(&self, tokens: &'t [Token]) -> Option<Meaning<'t>> {
        let has_checked = self.discourse.steps().any(|(step, _)| matches!(step, Step::Expect { .. }));
        let only_signed_in = self
            .discourse
            .steps()
            .all(|(step, _)| matches!(step, Step::Note(_) | Step::Fixture(_) | Step::ActAs(_)) || step.signs_in());
        if let Some(rest) = after("being-signed-in", tokens).filter(|_| !has_checked) {
            return self.sign_in(rest);
        }
        if is("anonymously", tokens)
            && self.discourse.now.actions == 0
            && !self.discourse.steps().any(|(step, _)| step.signs_in())
        {
            return Some(Meaning::note());
        }
        let place = past("on", tokens).or(past("at", tokens)).filter(|_| only_signed_in)?;
        // After signing in, "I am on the dashboard" says where that led.
        let is_landing = self.discourse.now.actions > 0 && place.iter().any(|word| word.is_in("page-noun"));
        (!is_landing).then(|| self.open(place))?
    }

    /// "the Save button is clicked", ""Ida" is entered in the Name field"
    fn passive(&self, tokens: &'t [Token]) -> Option<Meaning<'t>> {
        around(&["is", "are", "gets", "was", "been"], tokens).find_map(|(subject, rest)| {
            let subject =
                subject.split_last().filter(|(last, _)| last.root() == "have").map_or(subject, |(_, subject)| subject);
            let (frame, tail) = frame(rest).filter(|_| rest[0].inflection == Inflection::Past)?;
            let tail = past("by", tail).filter(|actor| is("actor", actor)).map_or(tail, |_| &[]);
            match frame {
                Frame::Click
                | Frame::DoubleClick
                | Frame::RightClick
                | Frame::Press
                | Frame::Hover
                | Frame::Submit
                | Frame::Reload
                    if tail.is_empty() && rest[0].root() != "collapse" && rest[0].root() != "activate" =>
                {
                    self.framed(frame, &rest[..1], subject)
                }
                Frame::Type | Frame::Enter => self.fill_with(self.typed(subject)?, self.field_after(tail)?),
                Frame::Choose if tail.first()?.is("from") => self.choose_in(subject, &tail[1..]),
                _ => None,
            }
        })
    }

    /// "From the dashboard click Books", with no comma.
    fn fronted(&self, tokens: &'t [Token]) -> Option<Meaning<'t>> {
        after("inside", tokens).or(after("below", tokens))?;
        cuts(tokens)
            .filter(|(_, rest)| !rest[0].named && rest[0].inflection == Inflection::Plain && frame(rest).is_some())
            .find_map(|(place, rest)| {
                let (scope, _) = self.scope_phrase(place)?;
                Some(Meaning {
                    scope: Some(scope.clone()),
                    ..Scene { scope: Some(&scope), ..*self }.verb_phrase(rest)?
                })
            })
    }

    pub(super) fn verb_phrase(&self, tokens: &'t [Token]) -> Option<Meaning<'t>> {
        let is_doing =
            |rest: &&[Token]| rest.first().is_some_and(|verb| verb.inflection == Inflection::Ing && !verb.named);
        let tried = tokens
            .split_first()
            .filter(|(verb, _)| verb.root() == "try" || verb.root() == "attempt")
            .map(|(_, rest)| rest);
        let tokens = tried.and_then(|rest| past("to", rest).or(Some(rest).filter(is_doing))).unwrap_or(tokens);
        let (frame, rest) = frame(tokens)?;
        let verb = &tokens[..tokens.len() - rest.len()];
        // "Log in" has a longer verb in it than "Type in the name: X" needs, and "go back to" than "go back to sleep".
        self.repeated(frame, verb, rest).or_else(|| {
            let (shorter, _) = self::frame(&verb[..verb.len() - 1]).filter(|(_, rest)| rest.is_empty())?;
            self.repeated(shorter, &verb[..verb.len() - 1], &tokens[verb.len() - 1..])
        })
    }

    fn repeated(&self, frame: Frame, verb: &'t [Token], rest: &'t [Token]) -> Option<Meaning<'t>> {
        // "click it again"
        if frame == Frame::Click && rest.len() > 1 && rest[0].is("it") && is("repetition", &rest[1..]) {
            return self
                .discourse
                .last_action()
                .filter(|action| matches!(action, Action::Gesture(Gesture::Click, _)))
                .cloned()
                .map(Meaning::act);
        }
        let plain = || {
            let bare = if is("name-start", rest) && rest[0].named { rest } else { drop_last("repetition", rest) };
            self.framed(frame, verb, bare)
                .or_else(|| (bare.len() < trim(rest).len()).then(|| self.framed(frame, verb, rest))?)
        };
        let several = || {
            let (once, times) = flow::times(rest)
                .filter(|_| matches!(frame, Frame::Click | Frame::Press | Frame::Reload | Frame::Back))?;
            let meaning = self.framed(frame, verb, once)?;
            Some(Meaning { steps: std::iter::repeat_n(meaning.steps, times).flatten().collect(), ..meaning })
        };
        // "Open it by clicking its title"
        let by_means = || {
            let (goal, means) = around(&["by"], rest)
                .find(|(_, means)| means[0].inflection == Inflection::Ing)
                .filter(|_| matches!(frame, Frame::Open | Frame::Close | Frame::Sort | Frame::Choose))?;
            let noun = self.noun(goal)?;
            let own_title =
                means.len() > 2 && means[means.len() - 2].is("its") && means[means.len() - 1].is_in("title");
            if own_title { self.framed(frame, verb, goal) } else { Some(self.verb_phrase(means)?.about(noun)) }
        };
        let mut meaning = plain()
            .or_else(several)
            .or_else(by_means)
            .or_else(|| self.with_means(frame, verb, drop_last("repetition", rest)))?;
        // "click Renew again" is the Renew that was singled out before.
        if let [Step::Act(Action::Gesture(Gesture::Click, set @ sayso_core::step::Set::Kind(_, Some(_))))] =
            &mut meaning.steps[..]
            && rest.last().is_some_and(|last| last.is("again"))
        {
            let name = set.head().and_then(|(_, name)| name.cloned());
            let is_a_control = |earlier: &sayso_core::step::Set| {
                matches!(earlier, sayso_core::step::Set::Related(_, sayso_core::step::Relation::Near, _))
            };
            let earlier = self.discourse.steps().find_map(|(step, _)| match step {
                Step::Act(Action::Gesture(Gesture::Click, earlier))
                    if earlier.head().is_some_and(|(_, own)| own == name.as_ref()) =>
                {
                    Some(earlier)
                }
                _ => None,
            });
            *set = earlier.filter(|earlier| is_a_control(earlier)).unwrap_or(set).clone();
        }
        Some(match meaning.focus {
            Focus::None => Meaning { focus: Focus::Action(frame), ..meaning },
            _ => meaning,
        })
    }

    fn framed(&self, frame: Frame, verb: &'t [Token], rest: &'t [Token]) -> Option<Meaning<'t>> {
        let rest = trim(rest);
        let plainly = |action| rest.is_empty().then(|| Meaning::act(action));
        match frame {
            Frame::Open
                if verb.first().is_some_and(|verb| verb.root() == "change")
                    && !rest.last().is_some_and(|last| last.is("tab") || last.is("view")) =>
            {
                self.choose(rest).filter(|_| rest.iter().any(|word| word.shape == Shape::Quoted))
            }
            Frame::Open => self.open(rest),
            Frame::Clear
                if is("filters", rest)
                    && let Some(Action::Fill { field, .. }) = self.discourse.last_action()
                    && super::discourse::label_of(field).contains("filter") =>
            {
                Some(Meaning::act(Action::Gesture(Gesture::Clear, field.clone())))
            }
            Frame::Clear | Frame::Set
                if is("filters", rest)
                    && verb.iter().any(|word| ["clear", "reset", "remove"].contains(&word.root())) =>
            {
                Some(Meaning::act(Action::Do { command: "clear filters".into(), subject: None }))
            }

            Frame::Click => self.click(rest),
            Frame::Use => self.use_control(rest),
            Frame::DoubleClick => self.gesture(Gesture::DoubleClick, rest),
            Frame::RightClick => self.gesture(Gesture::RightClick, rest),
            Frame::Hover => self.gesture(Gesture::Hover, rest),
            Frame::Press => self.key(rest).or_else(|| {
                self.click(rest).filter(|_| {
                    !rest.iter().any(|word| {
                        word.shape == Shape::Word && (word.text.contains('+') || word.text.len() == 1 && !word.named)
                    })
                })
            }),
            Frame::Scroll => self.scroll(rest),
            Frame::Type | Frame::Enter => self.enter(rest, frame == Frame::Type),
            Frame::Append => self.append(rest),
            Frame::Put => self.store(rest).or_else(|| self.put(rest)),
            Frame::Give => self.enter(past("it", rest).unwrap_or(rest), false),
            Frame::Try => self.attempt(rest),
            Frame::Fill => self.fill(rest),
            Frame::Set => self
                .set(rest, verb.first().is_none_or(|verb| verb.root() == "set"))
                .or_else(|| self.turn(rest))
                .or_else(|| {
                    verb.first()
                        .filter(|verb| {
                            verb.root() == "edit" || rest.is_empty() && ["update", "reset"].contains(&verb.root())
                        })
                        .and_then(|_| self.command(verb, rest))
                }),
            Frame::Increment | Frame::Decrement => self.nudge(rest, frame == Frame::Increment),
            Frame::Make => self.make(rest),
            Frame::Name => self.name(rest),
            Frame::Replace => self.replace(rest),
            Frame::Clear => self.clear(rest),
            Frame::Leave => self.leave(rest),
            Frame::Choose => self.choose(rest),
            Frame::Tick | Frame::Untick => self.toggle(rest, frame == Frame::Tick),
            Frame::Check => self.tick_or_look(rest),
            Frame::Turn => self.turn(rest),
            Frame::Drag => self.drag(rest),
            Frame::Upload => self.upload(rest),
            Frame::Reload => (rest.is_empty() || is("whole-page", rest)).then(|| Meaning::act(Action::Reload)),
            Frame::Back if is("upward", rest) => Some(Meaning::act(Action::Scroll { down: false })),
            Frame::Back => (rest.is_empty() || is("previous-page", rest)).then(|| Meaning::act(Action::Back)),
            Frame::Forward => plainly(Action::Forward),
            Frame::Close => self.close(rest),
            Frame::Accept if let Some(meaning) = self.agreeing(rest) => Some(meaning),
            Frame::Accept | Frame::Answer | Frame::Dismiss => self.answer(frame, rest).or_else(|| {
                self.command(verb, rest).filter(|_| {
                    frame != Frame::Answer && rest.iter().any(|word| word.named || word.shape == Shape::Quoted)
                })
            }),
            Frame::Search if rest.is_empty() => {
                Some(Meaning::act(Action::Submit(None))).filter(|_| self.discourse.last_field().is_some())
            }
            Frame::Search => self.search(rest),
            Frame::Sort => self.sort(rest),
            Frame::Filter => self.filter_with(rest).or_else(|| self.filter(rest)),
            Frame::Submit => self.submit(rest),
            Frame::Add => self
                .store(rest)
                .or_else(|| {
                    self.post(verb, rest).filter(|_| {
                        !rest.is_empty() && !is("changes", rest) && rest.len() > 2 && !self.is_coming("saving")
                    })
                })
                .or_else(|| self.add(verb, rest))
                .or_else(|| self.added_too(rest)),
            Frame::Start => self.start(rest),
            Frame::Post => self.post(verb, rest),
            Frame::SignIn => self.sign_in(rest),
            Frame::SignOut => self.sign_out(rest),
            Frame::Wait => self.wait(rest),
            Frame::Note => self.note(rest),
            Frame::Look => self.look(rest),
            Frame::Find => self.find(rest),
            Frame::Repeat => self.repeat(rest).or_else(|| self.repeat_named(rest)),
            Frame::Command => self.command(verb, rest),
        }
    }

    /// What follows an action without a verb of its own: a further object, a purpose, or something done on the way.
    pub(super) fn further_action(&self, frame: Frame, tokens: &'t [Token], joint: Joint) -> Option<Meaning<'t>> {
        let keeping = |meaning: Meaning<'t>| Some(Meaning { focus: Focus::Action(frame), ..meaning });
        // In "proceed to checkout" the words say where to, and not what for.
        let is_goal =
            ["proceed", "continue"].iter().any(|verb| self.text_before(tokens).to_lowercase().ends_with(verb));
        if joint == Joint::Pause && is_purpose(tokens) && !is_goal {
            return keeping(Meaning::note());
        }
        // "save without an owner" only says that none was entered.
        let lacking = past("without", tokens)
            .and_then(|rest| self.unresolved(rest))
            .filter(|noun| noun.name.is_none() && noun.is_simple() && noun.article == super::nouns::Article::A);
        if lacking.is_some_and(|noun| {
            noun.sort().is_some_and(|word| word.is_in("property"))
                && self.discourse.entries().all(|(label, ..)| !super::discourse::agree(label, &noun.wording()))
        }) && matches!(frame, Frame::Command | Frame::Submit)
            || frame == Frame::Search && is("with-quotes", tokens)
        {
            return keeping(Meaning::note());
        }
        if is("anonymously", tokens) && self.discourse.steps().all(|(step, _)| !step.signs_in()) {
            return keeping(Meaning::note());
        }
        if let Some(rest) = past("without", tokens)
            .filter(|rest| rest.first().is_some_and(|verb| verb.inflection == Inflection::Ing) && is_wordy(rest))
        {
            return keeping(Meaning::note()).filter(|_| self::frame(rest).is_some());
        }
        if past("before", tokens).is_some_and(|rest| {
            self.check(rest).is_some_and(|meaning| {
                meaning
                    .steps
                    .iter()
                    .all(|step| matches!(step, Step::Expect { check: sayso_core::step::Check::Absent(_), .. }))
            })
        }) {
            return keeping(Meaning::note());
        }
        if joint == Joint::Pause && tokens[0].inflection == Inflection::Ing && !tokens[0].named {
            return self.answering(tokens).or_else(|| {
                self.verb_phrase(tokens).filter(|meaning| {
                    meaning
                        .steps
                        .iter()
                        .all(|step| matches!(step, Step::Let { .. } | Step::Note(_) | Step::Expect { .. }))
                })
            });
        }
        // "cancel rather than saving"
        if after("instead-of", tokens).is_some_and(|other| {
            !tokens[0].is("not")
                && is_deed(other)
                && other.first().is_some_and(|verb| verb.inflection == Inflection::Ing)
        }) {
            return keeping(Meaning::note());
        }
        // "click Cancel instead of Save"
        if after("instead-of", tokens).is_some_and(|other| self.noun(other).is_some_and(|other| other.name.is_some()))
            && matches!(frame, Frame::Click | Frame::Press | Frame::Open | Frame::Choose)
        {
            return keeping(Meaning::note());
        }
        // The first thing in a new row needs no label.
        if let Some((row, value)) = self
            .scope
            .zip(self.literal(tokens))
            .filter(|_| frame == Frame::Add && matches!(self.discourse.last_action(), Some(Action::Do { .. })))
        {
            let field = super::build::nth(
                sayso_core::step::Ordinal::Nth(1),
                super::build::inside(sayso_core::step::Set::any(sayso_core::step::Kind::Field), row.clone()),
            );
            return keeping(Meaning::act(Action::Fill { field, value }));
        }
        if let Some(rest) = past("which", tokens) {
            return self.predication(&[self.topic()?], rest);
        }
        // "look at the table, still filtered on Ida"
        if frame == Frame::Look && joint == Joint::Pause {
            return self
                .complement(&self.topic()?, skip("adverb", tokens), false)
                .filter(|_| after("filtered", skip("adverb", tokens)).is_some());
        }
        let is_verb_led = !tokens[0].named
            && tokens[0].shape == Shape::Word
            && !tokens[0].is_form_of("property")
            && self::frame(tokens).is_some()
            && joint != Joint::Stop;
        let object = drop_last("repetition", tokens);
        let meaning = match frame {
            _ if is_verb_led || tokens[0].is_in("verify") && !tokens[0].named => None,
            // In "the same team and channel" the article is that of both.
            Frame::Open | Frame::Click
                if !starts_name(&tokens[0]) && tokens.len() == 1 && tokens[0].is_form_of("category") =>
            {
                None
            }
            // "Click Save and Close" may be about one button.
            Frame::Click | Frame::Press
                if joint == Joint::And && tokens[0].shape != Shape::Quoted && !tokens[0].is("the") =>
            {
                None
            }
            Frame::Click | Frame::Press | Frame::Choose if joint == Joint::Pause && self.following.is_empty() => None,
            Frame::Open if joint == Joint::Pause && self.following.is_empty() => None,
            Frame::Open => self.open(past_any(&["to"], past_any(&["on"], object))),
            Frame::Click
            | Frame::Press
            | Frame::Tick
            | Frame::Untick
            | Frame::Set
            | Frame::Replace
            | Frame::Clear
            | Frame::Note => self.framed(frame, &[], object),
            Frame::Choose => self.choose(object),
            Frame::Type
            | Frame::Enter
            | Frame::Put
            | Frame::Give
            | Frame::Fill
            | Frame::Try
            | Frame::Add
            | Frame::Name => {
                self.entry(past_any(&["with"], object)).or_else(|| self.fill(object).filter(|_| frame == Frame::Fill))
            }
            _ => None,
        };
        keeping(meaning?)
    }

    /// "Settings > Profile", perhaps after a verb.
    fn path(&self, tokens: &'t [Token]) -> Option<Meaning<'t>> {
        (self.sentence.role == Role::Step
            && frame(tokens).is_none_or(|(_, rest)| rest.first().is_some_and(|next| next.is(">")))
            && tokens.iter().any(|token| token.is(">")))
        .then(|| self.open(tokens))?
    }
}

/// Whether words give nothing that would have to be typed.
pub fn is_wordy(tokens: &[Token]) -> bool {
    tokens.len() <= 9
        && tokens.iter().all(|token| {
            token.shape == Shape::Word
                && !is_literal(token)
                && !token.is_in("separator")
                && !token.is("if")
                && !token.is("unless")
                && !token.is("only")
                || token.is("'s")
        })
}

/// "to open her record" says what a click is for. It is shown as a note, and the next check says whether it worked.
fn is_purpose(tokens: &[Token]) -> bool {
    let Some(rest) = past("to", tokens).filter(|rest| !rest.is_empty() && !rest[0].named && is_wordy(rest)) else {
        return false;
    };
    let is_only_a_way = matches!(
        frame(rest),
        Some((Frame::Open | Frame::Back | Frame::Close | Frame::Sort | Frame::Look | Frame::Dismiss, _))
    );
    let has_name = rest.iter().any(|word| word.named);
    is_only_a_way && !rest[0].is("switch")
        || !has_name
            && (frame(rest).is_some_and(|(frame, _)| frame != Frame::Check) || after("purpose", rest).is_some())
        || past("get", rest).is_some()
}

/// Whether the words say what can be done, with no name, value or condition: "renew this loan".
pub fn is_deed(tokens: &[Token]) -> bool {
    frame(tokens).is_some() && is_wordy(tokens) && tokens.iter().all(|word| !word.named)
}
