//! The frames of actions: what may follow each [`Verb`]. Those that put a value into a field are in [`form`].

use sayso_core::step::{Action, Gesture, Keys, Kind, Name, Relation, Set, Value};

use super::name::{self, Style};
use super::noun::{self, Article, Thing};
use super::verb::Verb;
use super::{Setting, account, form};
use crate::lexicon::{before, has, is, skip, within};
use crate::token::{Shape, Token, tokenize};

/// The action of `verb` with all of `object`. `previous` is the verb of the clause before.
pub fn action(verb: Verb, object: &[Token], previous: Option<Verb>, setting: Setting) -> Option<Action> {
    let alone_or = |class: &str| object.is_empty() || is(class, object);
    match verb {
        Verb::Open => address(object).or_else(|| open(object)),
        Verb::Gesture(gesture @ (Gesture::Tick | Gesture::Untick)) => tick(gesture, object),
        Verb::Gesture(Gesture::Clear) => form::clear(object),
        Verb::Gesture(Gesture::ScrollTo) => Some(Action::Gesture(Gesture::ScrollTo, target(object)?.set(Kind::Text))),
        Verb::Gesture(gesture) => Some(Action::Gesture(gesture, clickable(&target(object)?)?)),
        Verb::Check => tick(Gesture::Tick, object).filter(|_| within("kind checkbox", object)),
        Verb::Press => press(object),
        Verb::Type => form::enter(object).or_else(|| form::type_at_focus(object)),
        Verb::Enter => form::enter(object),
        Verb::Fill => form::fill(object).or_else(|| form::enter(object)),
        Verb::Set => form::set(object),
        Verb::Replace => form::replace(object),
        Verb::Choose => form::choose(object).or_else(|| pick(object)),
        Verb::Upload => form::upload(object),
        Verb::Drag => form::divide(object, &["to", "onto"], |source, destination| {
            Some(Action::Drag {
                source: target(source)?.set(Kind::Text),
                destination: target(destination)?.set(Kind::Text),
            })
        }),
        Verb::Reload => alone_or("whole-page").then_some(Action::Reload),
        Verb::Back => object.is_empty().then_some(Action::Back),
        Verb::Forward => object.is_empty().then_some(Action::Forward),
        Verb::Close => is("this-tab", object).then_some(Action::CloseTab),
        Verb::Answer { accept } => {
            let clicked = matches!(previous, Some(Verb::Gesture(Gesture::Click) | Verb::Press));
            let asked = || setting.earlier.last().is_some_and(|last| within("asking", &tokenize(&last.text)));
            let answers = is("question", object) || object.is_empty() && (clicked || previous.is_none() && asked());
            answers.then_some(Action::Answer { accept, text: None })
        }
        Verb::Search => search(object),
        Verb::Submit if alone_or("this-form") => Some(Action::Submit(None)),
        Verb::Submit => {
            target(object).filter(|form| form.kind() == Some(Kind::Form)).map(|form| Action::Submit(form.region()))
        }
        Verb::Save => alone_or("changes").then(|| click_like("save")),
        Verb::SignIn => account::sign_in(object, setting.earlier),
        Verb::SignOut => object.is_empty().then_some(Action::SignOut),
        Verb::Wait => None,
    }
}

fn click_like(name: &str) -> Action {
    Action::Gesture(Gesture::Click, Set::Kind(Kind::Control, Some(Name::Like(name.to_owned()))))
}

/// A thing that the words single out. "A product" and "the button" leave the choice to the reader.
fn target(tokens: &[Token]) -> Option<Thing> {
    let thing = noun::thing(tokens).filter(|thing| thing.article != Article::Indefinite)?;
    (thing.name.is_some() || thing.ordinal.is_some() || thing.scope.is_some()).then_some(thing)
}

fn clickable(thing: &Thing) -> Option<Set> {
    use Kind::*;
    match thing.kind() {
        None | Some(Menu) => Some(thing.as_kind(Control)),
        Some(
            kind @ (Control | Button | Link | Tab | Option | Field | Checkbox | Radio | Heading | Text | Image | Row),
        ) => Some(thing.as_kind(kind)),
        Some(_) => None,
    }
}

/// A path or a URL, or the app itself.
pub fn address(tokens: &[Token]) -> Option<Action> {
    if is("home", tokens) {
        return Some(Action::Go(Value::Text("/".into())));
    }
    let tokens = skip("address-label", before("address-bar", tokens).unwrap_or(tokens));
    let [Token { shape: Shape::Word | Shape::Quoted | Shape::Sign, text, .. }] = tokens else { return None };
    let is_address = ["/", "http://", "https://"].iter().any(|start| text.starts_with(start)) && !text.contains(' ');
    is_address.then(|| Action::Go(Value::Text(text.clone())))
}

/// Opening a page, tab or record means clicking its name.
fn open(tokens: &[Token]) -> Option<Action> {
    let mut thing = target(tokens)?;
    let name = thing.name.as_mut()?;
    let elsewhere =
        ["browser", "window", "new", "next", "last", "first"].iter().any(|word| tokens.iter().any(|t| t.text == *word));
    if name.style == Style::Loose && elsewhere || name.text.starts_with(['/', '<']) || name.text.starts_with("www.") {
        return None;
    }
    let set = match thing.kind() {
        // A page or list need not be linked under its own name, so missing it is not the app's fault.
        Some(Kind::Page | Kind::Section | Kind::List | Kind::Form) => {
            thing.name.iter_mut().for_each(|name| name.style = Style::Loose);
            thing.as_kind(Kind::Control)
        }
        _ => clickable(&thing)?,
    };
    Some(Action::Gesture(Gesture::Click, set))
}

fn tick(gesture: Gesture, tokens: &[Token]) -> Option<Action> {
    let thing = target(tokens)?;
    let kind = match thing.kind() {
        None | Some(Kind::Checkbox | Kind::Option) => Kind::Checkbox,
        Some(Kind::Field) if tokens.iter().any(|token| token.is("box")) => Kind::Checkbox,
        Some(Kind::Radio) if gesture == Gesture::Tick => Kind::Radio,
        Some(_) => return None,
    };
    Some(Action::Gesture(gesture, thing.as_kind(kind)))
}

/// "Choose Express", with no field to choose in.
fn pick(tokens: &[Token]) -> Option<Action> {
    let thing = target(tokens)?;
    let in_menu =
        matches!(&thing.scope, Some((Relation::In, region)) if matches!(region.head(), Some((Kind::Menu, _))));
    match thing.kind() {
        Some(Kind::Checkbox | Kind::Radio) => tick(Gesture::Tick, tokens),
        // Selecting a row or a text is not clicking it, and a menu may have to be opened first.
        Some(Kind::Row | Kind::Text | Kind::Field) => None,
        None if thing.style() == Some(Style::Loose) => None,
        _ if in_menu => None,
        _ => Some(Action::Gesture(Gesture::Click, clickable(&thing)?)),
    }
}

/// A key, or else a button.
fn press(tokens: &[Token]) -> Option<Action> {
    let (words, called_key) = match noun::article(tokens).1 {
        [words @ .., key] if key.is("key") => (words, true),
        words => (words, false),
    };
    let spelling: Vec<&str> = words.iter().map(|token| token.text.as_str()).collect();
    let Ok(keys) = spelling.join(" ").parse::<Keys>() else {
        return if called_key { None } else { Some(Action::Gesture(Gesture::Click, clickable(&target(tokens)?)?)) };
    };
    let written = spelling.concat().to_lowercase();
    let function = keys.key.len() > 1 && keys.key.starts_with('F');
    let sure = has("sure-key", &written) || written.contains("arrow") || written.starts_with("page");
    match keys.modifiers.is_empty() {
        // A key sent to the page does not reach the browser's own shortcuts.
        true if keys.key == "F5" => Some(Action::Reload),
        false if keys.key == "F5" || keys.key.eq_ignore_ascii_case("r") => None,
        true if !called_key && !function && !sure => Some(click_like(&spelling.join(" "))),
        _ => Some(Action::Press(keys)),
    }
}

fn search(tokens: &[Token]) -> Option<Action> {
    let tokens = before("search-box", tokens).unwrap_or(tokens);
    let query = |tokens: &[Token]| name::typed(tokens).filter(|value| matches!(value, Value::Text(_)));
    query(tokens).map(|query| Action::Search { query, scope: None }).or_else(|| {
        form::divide(tokens, &["in"], |words, region| {
            Some(Action::Search { query: query(words)?, scope: Some(noun::thing(region)?.region()?) })
        })
    })
}
