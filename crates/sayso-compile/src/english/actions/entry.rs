//! Filling in forms: "enter X in the Name field", "first name Ida", "change the city to Oslo", "clear the notes".

use sayso_core::step::{Action, Gesture, Kind, Operator, Set, Step, Value};

use crate::english::Scene;
use crate::english::build::{
    arithmetic, around, around_class, cuts, drop_last, inside, like, number, past, past_any, trim,
};
use crate::english::clause::Meaning;
use crate::english::discourse::{Fact, agree, label_of};
use crate::english::nouns::name::{amount, cardinal, is_address, is_description, is_verbal, starts_name};
use crate::english::nouns::value::generated;
use crate::english::nouns::{Article, Head, Noun, Trait};
use crate::lexicon::{after, before, is, skip};
use crate::token::{Inflection, Shape, Token};

impl<'t> Scene<'_, 't> {
    /// A generated value is noted first, so that later sentences can point at it.
    pub(super) fn with_value(&self, value: Value, label: &str, action: impl FnOnce(Value) -> Action) -> Meaning<'t> {
        let Value::Unique(sort) = &value else { return Meaning::act(action(value)) };
        let name = self.discourse.fresh_name(if label.is_empty() { sort } else { label });
        Meaning::of([Step::Let { name: name.clone(), value }, Step::Act(action(Value::Noted(name)))])
    }

    pub(super) fn fill_with(&self, value: Value, noun: Noun<'t>) -> Option<Meaning<'t>> {
        if noun.head == Some(Head::Address) && noun.sort()?.is("bar") {
            return Some(Meaning::act(Action::Go(value)));
        }
        let is_passwords = noun.plural
            && noun.words.last().is_some_and(|word| word.is_in("password-word"))
            && noun.article == Article::Every;
        if is_passwords {
            let is_new = noun.distinction == Some(Trait::New) || noun.words.iter().any(|word| word.is("new"));
            return Some(self.both_passwords(if is_new { "new password" } else { "password" }, value));
        }
        let field = self.field(&noun).filter(|_| !noun.plural || noun.head.is_none())?;
        let is_choice = noun.head == Some(Head::Dropdown) && !noun.sort()?.is("filter");
        let label = label_of(&field).to_owned();
        let noun = Noun { set: Some(field.clone()), is_label: true, plural: false, ..noun };
        Some(
            self.with_value(value, &label, |value| {
                if is_choice { Action::Choose { value, field } } else { Action::Fill { field, value } }
            })
            .about(noun),
        )
    }

    fn both_passwords(&self, first: &str, value: Value) -> Meaning<'t> {
        let fill = |label: &str| {
            Step::Act(Action::Fill {
                field: inside(like(Kind::Field, label), self.surroundings()),
                value: value.clone(),
            })
        };
        Meaning::of([fill(first), fill("confirm password")])
    }

    /// "in the Name field", "as the title", "under Guests"
    pub(in crate::english) fn field_after(&self, tokens: &'t [Token]) -> Option<Noun<'t>> {
        let (lead, rest) = tokens.split_first()?;
        if !["in", "into", "as", "for", "under", "on", "to"].iter().any(|word| lead.is(word)) || lead.named {
            return None;
        }
        let noun = self.field_noun(rest).filter(|noun| !noun.sort().is_some_and(|word| word.is_in("store")))?;
        (noun.is_field() || noun.head == Some(Head::Box) || !lead.is("on") && !lead.is("to")).then_some(noun)
    }

    /// "the company" is the field of that name here, and not a company that was spoken of.
    fn field_noun(&self, tokens: &'t [Token]) -> Option<Noun<'t>> {
        if is("all-text", tokens) {
            return Some(Noun { set: Some(self.editor()), is_label: true, ..Noun::default() });
        }
        let plain = self.unresolved(drop_last("only", tokens))?;
        // "that price" is the one that has just been checked.
        let checked = self.discourse.recent().take(6).find_map(|(fact, _)| match fact {
            Fact::Figure { value: Value::Described(label, holder), .. }
                if plain.article == Article::That && agree(label, &plain.wording()) =>
            {
                Some(inside(like(Kind::Field, label), holder.clone()))
            }
            _ => None,
        });
        if checked.is_some() {
            return Some(Noun { set: checked, is_label: true, ..plain });
        }
        // "set it back to 2" is about a field, whatever has been checked since.
        if is("pronoun it", tokens)
            && !plain.is_label
            && !plain.is_field()
            && (plain.head.is_some() || !plain.opened || !self.text_before(tokens).contains(&plain.wording()))
        {
            return Some(Noun { set: Some(self.discourse.last_field()?.clone()), is_label: true, ..Noun::default() });
        }
        // "the groups" is a field, though a group may be a part of a page.
        let plain = match plain.head_words {
            [word] if plain.plural && plain.label().is_none() && word.is_in("property") => {
                Noun { head: None, words: plain.head_words, head_words: &[], ..plain }
            }
            _ => plain,
        };
        let is_label = plain.head.is_none() && !plain.words.is_empty() && plain.article != Article::That;
        let noun = match is_label {
            true if plain.article == Article::Its => self
                .resolved(plain.clone())
                .filter(|noun| noun.owner.as_ref().is_some_and(|owner| !owner.opened))
                .unwrap_or(Noun { article: Article::The, ..plain }),
            true => plain,
            false if plain.is(Kind::Row) && plain.distinction.is_some() => plain,
            false => self.resolved(plain)?,
        };
        // "the new address" as a field is the one labelled so.
        let words = if matches!(noun.distinction, Some(Trait::New | Trait::Former))
            && noun.name.is_none()
            && noun.is_simple()
            && noun.head.is_none()
        {
            past_any(&["the"], trim(tokens))
        } else {
            noun.words
        };
        Some(Noun { words, ..noun })
    }

    /// "the title "Dune"", "first name Ida", "quantity: 3", "priority high"
    pub(in crate::english) fn labelled_value(&self, tokens: &'t [Token]) -> Option<(Noun<'t>, Value)> {
        if after("a-single", trim(tokens)).is_some() {
            return None;
        }
        let tokens = past_any(&["the", "a", "an", "his", "her", "its", "your", "my"], trim(tokens));
        cuts(tokens).take(5).find_map(|(label, value)| {
            let linked = [":", "=", ",", "of", "is"].iter().find_map(|word| past(word, value));
            let is_known = label[label.len() - 1].is_form_of("property")
                || label[label.len() - 1].is_in("sorting")
                || label[label.len() - 1].is_in("password-word");
            let is_marked = linked.is_some() && !value[0].is("of") && !value[0].is("is") && !value[0].is(",");
            if is_verbal(&label[label.len() - 1])
                || label[label.len() - 1].is_in("no-value") && !is_known
                || !is_known && !is_marked && label[label.len() - 1].inflection != Inflection::Plain && !label[0].named
                || value[0].is(",") && !is_known
            {
                return None;
            }
            let value = linked.unwrap_or(value);
            if value.is_empty()
                || !(starts_name(&value[0])
                    || matches!(value[0].shape, Shape::Password(_))
                    || is_known && label.len() <= 2
                    || is_marked)
            {
                return None;
            }
            let words = if label[0].is("wrong") || label[0].is("right") || label[0].is("correct") {
                &label[1..]
            } else {
                label
            };
            let noun =
                match is_description(words) || words.len() > 1 && words[0].is("first") && is_description(&words[1..]) {
                    true if is_known || is_marked || !words[0].is_in("structure") => Noun { words, ..Noun::default() },
                    _ if is_marked
                        || label[0].named
                            && (is_known
                                || value[0].shape == Shape::Quoted
                                || amount(value).is_some()
                                    && (linked.is_some()
                                        || label.len() > 1
                                            && !label[label.len() - 1].named
                                            && value[0].text.starts_with(sayso_core::words::is_currency_sign))) =>
                    {
                        self.unresolved(label).filter(Noun::is_simple)?
                    }
                    _ => return None,
                };
            Some((
                noun,
                if is_marked {
                    self.typed(value)?
                } else {
                    self.given(value).or_else(|| crate::english::nouns::value::day(value))?
                },
            ))
        })
    }

    /// A value and its field, in either order.
    pub(super) fn entry(&self, tokens: &'t [Token]) -> Option<Meaning<'t>> {
        let tokens = past_any(&["only", "just"], tokens);
        // "four stars"
        if let [count, stars] = tokens
            && stars.root() == "star"
            && let Some(count) = cardinal(count).filter(|count| *count <= 10)
        {
            let field = inside(like(Kind::Field, "rating"), self.surroundings());
            return Some(Meaning::act(Action::Choose { value: Value::Text(count.to_string()), field }));
        }
        if let Some(value) = before("both-passwords", tokens).and_then(|value| self.typed(value)) {
            return Some(self.both_passwords("password", value));
        }
        let placed = || {
            cuts(tokens).find_map(|(value, place)| {
                let noun = self.field_after(place)?;
                let value = drop_last("back", value);
                let is_a_sort = value.last().is_some_and(|last| !last.named && last.is_in("no-value"));
                let value = self
                    .typed(value)
                    .or_else(|| self.labelled_value(value).filter(|_| !is_a_sort).map(|(_, value)| value))?;
                self.fill_with(value, noun)
            })
        };
        let labelled = || {
            let (noun, value) = self.labelled_value(tokens).filter(|(noun, _)| {
                !noun.words.iter().any(|word| {
                    word.is_in("head text")
                        || word.is("value")
                        || word.is("path")
                        || word.is_in("sure-head") && !word.is("message")
                })
            })?;
            self.fill_with(value, noun)
        };
        // "a unique email" and "the same name" say what the field is too.
        let implied = || {
            let words = generated(tokens).map(|(_, words)| words).filter(|words| {
                words[words.len() - 1].is_in("property") && !words[0].is("text") && !words[0].is("value")
            });
            let words = words.or_else(|| {
                self.unresolved(tokens)
                    .filter(|noun| noun.name.is_none() && noun.is_simple() && noun.head.is_none())
                    .map(|noun| noun.words)
            })?;
            // "a new value" and "a status text" are for whatever field has the focus.
            words.last().filter(|last| !last.is("value") && !last.is("text"))?;
            self.fill_with(
                self.typed(tokens).filter(|_| self.given(tokens).is_none())?,
                Noun { words, ..Noun::default() },
            )
        };
        // "type in the message box "hello""
        let fronted = || {
            let (_, field) = tokens.split_last().filter(|(value, _)| value.shape == Shape::Quoted)?;
            self.fill_with(
                self.literal(&tokens[field.len()..])?,
                self.field_noun(field).filter(|noun| noun.is_field() && noun.name.is_none())?,
            )
        };
        placed().or_else(labelled).or_else(implied).or_else(fronted)
    }

    pub(super) fn enter(&self, tokens: &'t [Token], is_typing: bool) -> Option<Meaning<'t>> {
        if let Some([.., address]) =
            before("address-bar", tokens).filter(|words| words.len() <= 4 && words.last().is_some_and(is_address))
        {
            return Some(Meaning::act(Action::Go(Value::Text(address.text.clone()))));
        }
        self.entry(tokens).or_else(|| self.fill_in_data(tokens, self.surroundings())).or_else(|| {
            let value = self.typed(past_any(&["only", "just"], tokens))?;
            let label = |label: &str| Some(inside(like(Kind::Field, label), self.surroundings()));
            let just_filled = self.discourse.last_field().filter(|_| !is_typing || matches!(&value, Value::Text(text) if text.parse::<f64>().is_ok()));
            let field = match &value {
                _ if let Some(scope) = self.scope.filter(|scope| matches!(scope.head(), Some((Kind::Field, _)))) => Some(scope.clone()),
                Value::Password(_) => label("password"),
                Value::Text(text) if text.contains('@') && text.contains('.') && !text.contains(' ') && !text.starts_with('@') => label("email"),
                _ if matches!(self.discourse.last_action(), Some(Action::Gesture(Gesture::Click, set)) if matches!(set.head(), Some((Kind::Field, _)))) => None,
                _ => just_filled.filter(|_| !self.discourse.has_just_moved()).cloned(),
            };
            Some(self.with_value(value, "", |value| match field {
                Some(field) => Action::Fill { field, value },
                None => Action::Type { value, field: None },
            }))
        })
    }

    pub(super) fn append(&self, tokens: &'t [Token]) -> Option<Meaning<'t>> {
        around(&["to"], tokens).find_map(|(value, field)| {
            Some(Meaning::act(Action::Type {
                value: self.given(value)?,
                field: Some(self.field(&self.field_noun(field)?)?),
            }))
        })
    }

    pub(super) fn put(&self, tokens: &'t [Token]) -> Option<Meaning<'t>> {
        self.entry(tokens).or_else(|| self.set(tokens, false))
    }

    /// "fill in the Name field with X", "fill in the form with name X", "fill in the new line: item X"
    pub(super) fn fill(&self, tokens: &'t [Token]) -> Option<Meaning<'t>> {
        let with = around(&["with", ":"], tokens).find_map(|(place, rest)| {
            let noun = self.field_noun(place)?;
            let is_whole = noun.is(Kind::Form)
                || noun.is(Kind::Dialog)
                || noun.is(Kind::Section)
                || noun.is(Kind::Row) && noun.distinction.is_some();
            if !is_whole {
                return self.fill_with(self.typed(rest)?, noun);
            }
            let scope = match noun.label() {
                None if noun.is(Kind::Row) => {
                    crate::english::build::nth(sayso_core::step::Ordinal::Last, Set::any(Kind::Row))
                }
                None if noun.is(Kind::Form) => {
                    self.discourse.last_field().and_then(scope_of).unwrap_or(self.surroundings())
                }
                _ => self.holder(&noun)?,
            };
            let meaning = self
                .fill_in_data(rest, scope.clone())
                .or_else(|| Scene { scope: Some(&scope), ..*self }.entry(rest))?;
            Some(Meaning { scope: Some(scope), ..meaning })
        });
        with.or_else(|| self.entry(tokens))
    }

    /// "the test data"
    fn fill_in_data(&self, tokens: &'t [Token], scope: Set) -> Option<Meaning<'t>> {
        let data =
            self.discourse.facts.iter().filter(|_| is("test-data", tokens)).filter_map(|(fact, moment)| match fact {
                Fact::Entry { label, value, field: None } if moment.actions == 0 && !label.is_empty() => {
                    Some(Step::Act(Action::Fill {
                        field: inside(like(Kind::Field, label), scope.clone()),
                        value: value.clone(),
                    }))
                }
                _ => None,
            });
        Some(Meaning::of(data)).filter(|meaning| !meaning.steps.is_empty())
    }

    /// "change the city to Oslo", "change ida's role from Guest to Member", "change the word Friday to Monday"
    pub(super) fn set(&self, tokens: &'t [Token], needs_no_to: bool) -> Option<Meaning<'t>> {
        let changed = around(&["to", "as", "="], tokens).find_map(|(left, value)| {
            let is_switch = matches!(value, [word] if word.is("true") || word.is("false"));
            let (left, value) = (drop_last("back", left), self.typed(value)?);
            let (field, old) = around(&["from"], left).find_map(|(field, old)| Some((field, Some(self.given(old)?)))).unwrap_or((left, None));
            let Some(noun) = self.field_noun(field).filter(|noun| !(noun.name.is_some() && noun.is(Kind::Text))) else {
                // Words are changed, but only a field is set.
                if self.text_before(tokens).to_lowercase().rsplit(' ').next() == Some("set") {
                    return None;
                }
                return Some(Meaning::act(Action::Replace { old: self.given(field)?, new: value, field: self.editor() }));
            };
            // What is true or false may be a check box, a pair of radio buttons or a drop-down.
            if is_switch && !noun.is(Kind::Field) && noun.head != Some(Head::Dropdown) {
                return None;
            }
            // Two amounts are the old and the new, and no field is called by one.
            if let Some(old) = amount(field).filter(|_| self.scope.is_none()) {
                return Some(Meaning::act(Action::Replace { old: Value::Text(old), new: value, field: self.editor() }));
            }
            // In a page's editor a name that is no label is words to replace.
            let is_editing = self.discourse.last_action().is_some_and(|action| {
                crate::literal::literals(&Step::Act(action.clone())).iter().any(|name| agree(name, "edit page") && name.contains(' '))
            });
            if let Some(old) = self.literal(field).filter(|_| is_editing && self.scope.is_none() && !field.iter().any(|word| word.is_in("property") || crate::lexicon::has("property", &word.lower))) {
                return Some(Meaning::act(Action::Replace { old, new: value, field: self.editor() }));
            }
            // "Change "red" to "blue"" may be about a field or about words in one.
            if noun.quoted && noun.head.is_none() && noun.is_simple() && matches!(&noun.name, Some(sayso_core::step::Name::Exact(name)) if !name.starts_with(char::is_uppercase)) {
                return None;
            }
            let was = old.map(|old| Some(crate::english::build::expect(sayso_core::step::Check::Shows(self.scope_around(&noun)?, old, noun.label().map(|_| if noun.head.is_some() { noun.description() } else { noun.wording() }).filter(|label| noun.owner.is_none() && !label.is_empty())))));
            let meaning = self.fill_with(value, self.same_field(noun))?;
            Some(Meaning::of(was.map_or(Some(None), |step| step.map(Some))?).then(meaning))
        });
        changed.or_else(|| self.entry(tokens).filter(|_| needs_no_to && !tokens.iter().any(|word| word.is("to"))))
    }

    /// "the name", after "the repository name" was filled in, is that field again.
    fn same_field(&self, noun: Noun<'t>) -> Noun<'t> {
        let is_alike = |(label, _, field): &(&str, &Value, Option<&Set>)| {
            let own = noun.wording();
            field.is_some()
                && agree(label, &own)
                && label.len() >= own.len()
                && label.to_lowercase().ends_with(&own.to_lowercase())
                && !label.to_lowercase().ends_with("st name")
        };
        let recent = self
            .discourse
            .entries()
            .take(3)
            .find(is_alike)
            .filter(|_| noun.is_simple() && noun.head.is_none() && self.scope.is_none());
        Noun { set: recent.and_then(|(.., field)| field.cloned()).or(noun.set.clone()), ..noun }
    }

    /// The field that was last spoken of, or else the page's editor.
    pub(super) fn editor(&self) -> Set {
        let spoken_of = self.topic().filter(Noun::is_field).and_then(|noun| self.field(&noun));
        spoken_of.unwrap_or_else(|| like(Kind::Field, "editor"))
    }

    /// "make that quantity 50"
    pub(super) fn make(&self, tokens: &'t [Token]) -> Option<Meaning<'t>> {
        cuts(tokens).find_map(|(field, value)| {
            let noun = self.field_noun(field).filter(|noun| {
                noun.article != Article::A && noun.article != Article::Bare && (noun.name.is_none() || noun.is_field())
            })?;
            self.fill_with(self.literal(value)?, self.same_field(noun))
        })
    }

    /// "name it Closing down", "call the deal "Lobby""
    pub(super) fn name(&self, tokens: &'t [Token]) -> Option<Meaning<'t>> {
        cuts(tokens).take(3).find_map(|(thing, value)| {
            let is_thing = thing.len() == 1 && thing[0].is("it")
                || thing.len() > 1 && thing[0].is("the") && is_description(&thing[1..]);
            let value = past_any(&["to", "as"], value);
            let value =
                self.literal(value).or_else(|| self.given(value).filter(|_| thing.len() == 1)).filter(|_| is_thing)?;
            Some(Meaning::act(Action::Fill { field: inside(like(Kind::Field, "name"), self.surroundings()), value }))
        })
    }

    pub(super) fn replace(&self, tokens: &'t [Token]) -> Option<Meaning<'t>> {
        around(&["with", "by"], tokens).find_map(|(old, new)| {
            let in_field = || {
                around(&["in"], new)
                    .find_map(|(new, field)| Some((self.typed(new)?, self.field(&self.field_noun(field)?)?)))
            };
            let field = self.field_noun(old).filter(|noun| {
                noun.name.is_none()
                    || noun.head.is_some() && !noun.is(Kind::Text)
                    || noun.article == Article::The && noun.head.is_none()
            });
            match field {
                Some(noun) => self.fill_with(self.typed(new)?, self.same_field(noun)),
                None => {
                    let (new, field) = in_field()
                        .or_else(|| Some((self.typed(new)?, self.editor())).filter(|_| self.scope.is_none()))?;
                    Some(Meaning::act(Action::Replace { old: self.given(old)?, new, field }))
                }
            }
        })
    }

    /// "increment the quantity of Dune by one"
    pub(super) fn nudge(&self, tokens: &'t [Token], up: bool) -> Option<Meaning<'t>> {
        let (field, amount) = around(&["by"], tokens)
            .find_map(|(field, by)| Some((field, cardinal(by.first().filter(|_| by.len() == 1)?)?)))
            .unwrap_or((tokens, 1));
        let noun = self.field_noun(field)?;
        let field = self.field(&noun)?;
        let value = arithmetic(
            Value::Content(field.clone()),
            if up { Operator::Add } else { Operator::Subtract },
            number(amount),
        );
        Some(Meaning::act(Action::Fill { field, value }).about(noun))
    }

    /// "Clear the basket" is a command of the app's, so only what is plainly a field is cleared.
    pub(super) fn clear(&self, tokens: &'t [Token]) -> Option<Meaning<'t>> {
        if is("all-text", past_any(&["of"], tokens)) {
            return Some(Meaning::act(Action::Gesture(Gesture::Clear, self.editor())));
        }
        let noun = self.field_noun(tokens)?;
        // A filter that was typed into is a field, and any other has a control that clears it.
        if noun.sort().is_some_and(|word| word.is("filter"))
            && noun.label().is_some()
            && noun.is_simple()
            && !matches!(self.discourse.last_action(), Some(Action::Fill { .. }))
        {
            return Some(Meaning::act(Action::Do { command: format!("clear {}", noun.wording()), subject: None }));
        }
        let is_field = noun.is_field() && !noun.plural && !noun.sort()?.is("filter")
            || noun.head == Some(Head::Box)
            || noun.head.is_none() && noun.words.last().is_some_and(|word| word.is_in("property") || word.is("search"));
        let field = self.field(&self.same_field(noun.clone())).filter(|_| is_field)?;
        Some(Meaning::act(Action::Gesture(Gesture::Clear, field)).about(noun))
    }

    /// "leave the price empty", "keep that email", "leave the rest alone"
    pub(super) fn leave(&self, tokens: &'t [Token]) -> Option<Meaning<'t>> {
        if let Some(field) = before("state empty", tokens).or(before("left-out", tokens)) {
            if is("the-rest", field) {
                return Some(Meaning::note());
            }
            let noun = self.field_noun(field)?;
            return Some(Meaning::act(Action::Gesture(Gesture::Clear, self.field(&noun).filter(|_| !noun.plural)?)));
        }
        if let Some(field) = before("off", tokens).filter(|field| !tokens[field.len()].is("off")) {
            return self.toggle(field, false);
        }
        let as_it_is = around_class("untouched", tokens).any(|(what, rest)| rest.is_empty() && super::is_wordy(what));
        let kept = self
            .unresolved(tokens)
            .filter(|noun| noun.name.is_none() && noun.is_simple())
            .is_some_and(|noun| self.discourse.entries().any(|(label, ..)| agree(label, &noun.wording())));
        let preset = || {
            around(&["as", "at", "on"], tokens).find_map(|(field, value)| {
                Some(Meaning::of([crate::english::build::expect(sayso_core::step::Check::Shows(
                    self.surroundings(),
                    self.literal(value)?,
                    Some(self.field_noun(field)?.wording()),
                ))]))
            })
        };
        (as_it_is || kept).then(Meaning::note).or_else(preset)
    }

    pub(super) fn upload(&self, tokens: &'t [Token]) -> Option<Meaning<'t>> {
        let file = |tokens: &'t [Token]| {
            let name = self.unresolved(tokens).filter(Noun::is_simple)?.name?;
            Some(crate::english::build::value_from(&name))
                .filter(|file| matches!(file, Value::Text(name) if name.contains('.')))
        };
        let placed = around(&["to", "as", "in", "into", "for", "under"], tokens)
            .find_map(|(name, field)| Some((file(name)?, self.field(&self.field_noun(field)?)?)));
        let (file, field) = placed.or_else(|| Some((file(tokens)?, Set::any(Kind::Field))))?;
        Some(Meaning::act(Action::Upload { file, field }))
    }

    /// The accounts and values in "Test data: user `ida`, city Oslo".
    pub(in crate::english) fn test_data(&self, tokens: &'t [Token]) -> Vec<Fact<'t>> {
        let data = trim(skip("data-label", tokens));
        if let Some(account) = self.account_named(data) {
            return vec![account];
        }
        let values = data
            .split(|token| token.is(",") || token.is(".") || token.is(";"))
            .filter_map(|item| self.labelled_value(item));
        let entries = values
            .filter(|(_, value)| !matches!(value, Value::Password(_)))
            .map(|(noun, value)| Fact::Entry { label: noun.wording(), value, field: None });
        let accounts = data
            .split_inclusive(|token| matches!(token.shape, Shape::Password(_)))
            // What stands in brackets after one account is no part of the next.
            .map(|part| {
                &part[part
                    .iter()
                    .rposition(|token| token.is(")") || token.is(".") || token.is(";"))
                    .map_or(0, |at| at + 1)..]
            })
            .filter_map(|part| super::account::given(after("verb use", part).unwrap_or(part)));
        let accounts: Vec<Fact> = accounts.map(|(user, password)| Fact::Account { user, password }).collect();
        if accounts.is_empty() { entries.collect() } else { accounts }
    }
}

fn scope_of(field: &Set) -> Option<Set> {
    match field {
        Set::Related(_, _, scope) if matches!(scope.head(), Some((Kind::Form, _))) => Some((**scope).clone()),
        _ => None,
    }
}
