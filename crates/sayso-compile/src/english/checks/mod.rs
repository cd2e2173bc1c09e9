//! Clauses that say how things should be. A subject and a predicate make a statement; a [`Claim`] keeps what the next
//! clause may go on with.

mod complement;
mod experience;
mod facts;
mod further;
mod having;
mod lists;
mod measure;
mod pairs;
mod predicate;
mod presence;
mod sequel;
mod speech;
mod things;

use sayso_core::step::{Check, Comparison, Kind, Name, Quantifier, Set, Step};

pub use predicate::{is_verb, starts_verb};

use super::Scene;
use super::actions::duration;
use super::build::{around, cuts, drop_last, expect, past, trim};
use super::clause::{Focus, Meaning};
use super::nouns::name::cardinal;
use super::nouns::{Article, Head, Noun, Trait};
use crate::lexicon::{Table, after, before, longest, skip};
use crate::token::{Shape, Token};

/// How a thing is said to have what follows.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Manner {
    #[default]
    Have,
    /// As words: "reads", "says".
    Say,
    /// As rows.
    List,
}

#[derive(Clone, Default)]
pub struct Claim<'t> {
    pub subjects: Vec<Noun<'t>>,
    /// The verb and what followed it, for "and Emma is not".
    pub predicate: &'t [Token],
    /// What further facts are about.
    pub holder: Option<Set>,
    /// The row that the clause ended by naming.
    pub object: Option<Set>,
    pub manner: Manner,
    pub negated: bool,
    /// The rows that were counted, for "all of them" and for a list of names.
    pub rows: Option<Set>,
    pub count: Option<u32>,
    /// The rows that have been named one after another.
    pub named: Vec<Name>,
    pub is_ordered: bool,
    /// They are only some of the rows.
    pub is_sample: bool,
    pub quantifier: Option<Quantifier>,
    /// Something was said to be refused, so a reason is what the complaint says.
    pub is_refusal: bool,
    /// Its subject was "I" or "there", so further things are seen on the page.
    pub is_personal: bool,
    /// It ended in a colon, so the sentences after it are its items.
    pub is_inventory: bool,
}

impl<'t> Meaning<'t> {
    pub fn checks(checks: impl IntoIterator<Item = Check>) -> Self {
        Self { focus: Focus::Claim(Box::default()), ..Self::of(checks.into_iter().map(expect)) }
    }

    fn with(mut self, change: impl FnOnce(&mut Claim<'t>)) -> Self {
        if let Focus::Claim(claim) = &mut self.focus {
            change(claim);
        }
        self
    }

    /// Further facts are about this.
    fn holding(self, holder: Option<Set>) -> Self {
        self.with(|claim| claim.holder = holder)
    }

    fn into_checks(self) -> Vec<Check> {
        self.steps
            .into_iter()
            .filter_map(|step| if let Step::Expect { check, .. } = step { Some(check) } else { None })
            .collect()
    }
}

const QUANTIFIERS: &Table<Quantifier> = &Table::new(&[
    ("quantifier all", Quantifier::All),
    ("quantifier no", Quantifier::No),
    ("quantifier some", Quantifier::Some),
]);

impl<'t> Scene<'_, 't> {
    pub(super) fn check(&self, tokens: &'t [Token]) -> Option<Meaning<'t>> {
        if let Some(rest) = before("briefly", tokens) {
            let passing = |check| {
                if let Check::Visible(set) = check {
                    Some(Check::Appears(set))
                } else {
                    Some(check).filter(|check| matches!(check, Check::Appears(_)))
                }
            };
            return self
                .check(rest)?
                .into_checks()
                .into_iter()
                .map(passing)
                .collect::<Option<Vec<_>>>()
                .map(Meaning::checks);
        }
        let fronted = || cuts(past("within", tokens)?).find_map(|(time, rest)| Some((rest, duration(time)?)));
        if let Some((rest, time)) = around(&["within", "after"], tokens)
            .find_map(|(rest, time)| Some((rest, duration(time)?)))
            .or_else(fronted)
            .or_else(|| {
                Some((
                    before("eventually", tokens).or(after("eventually", tokens)).filter(|rest| !rest.is_empty())?,
                    std::time::Duration::from_secs(20),
                ))
            })
        {
            let mut meaning = self.check(trim(rest))?;
            meaning.steps.iter_mut().for_each(|step| {
                if let Step::Expect { within, .. } = step {
                    *within = Some(time)
                }
            });
            return Some(meaning);
        }
        match after("verify-that", tokens).or(after("ensure", tokens)).or(after("verify", tokens)).map(trim) {
            Some([]) => None,
            // "Check "Remember me"" may ask for a tick, and "see Dune" for a look.
            Some(rest) if !tokens[0].named => self.statement(rest).or_else(|| {
                (tokens[1].is(":") || !["check", "see", "confirm"].iter().any(|word| tokens[0].is(word)))
                    .then(|| self.fragment(rest, false))?
            }),
            _ => self.statement(tokens).or_else(|| self.scoped_statement(tokens)),
        }
    }

    /// "The library has a book "Dune"", before any page is open, asks for data to be set up.
    pub(super) fn is_set_up(&self, tokens: &'t [Token]) -> bool {
        let is_start = || {
            self.discourse.steps().all(|(step, _)| match step {
                Step::Act(_) => step.signs_in(),
                _ => true,
            })
        };
        let is_data = || match tokens {
            [there, be, rest @ ..] if there.is("there") && (be.is("is") || be.is("are")) => {
                let thing = skip("adverb", rest).split(|word| word.is_in("lead") || word.is("with")).next();
                thing
                    .and_then(|thing| self.unresolved(thing))
                    .is_some_and(|noun| noun.head.is_none() && noun.is_record())
            }
            [the, owner, rest @ ..] if the.is("the") && !owner.named => {
                past("has", skip("adverb", rest)).is_some()
                    && self.unresolved(&tokens[..2]).is_some_and(|noun| noun.head.is_none() || owner.is_in("site"))
            }
            _ => false,
        };
        self.sentence.role == sayso_core::scenario::Role::Step && is_data() && is_start()
    }

    /// "In History Robert is marked Declined", with no comma.
    fn scoped_statement(&self, tokens: &'t [Token]) -> Option<Meaning<'t>> {
        if let Some(rest) = after("in-order", tokens).filter(|_| tokens[0].is("from")) {
            return self.in_order(rest);
        }
        after("inside", tokens).or(past("under", tokens))?;
        cuts(tokens).skip(1).find_map(|(place, rest)| {
            let (scope, _) = self.scope_phrase(place).filter(|_| {
                rest[0].named && place[place.len() - 1].shape == Shape::Quoted
                    || rest[0].is("the")
                    || rest[0].is("there")
                    || rest[0].is("a")
                    || rest[0].is("i")
                    || rest[0].is("you")
            })?;
            Some(Meaning { scope: Some(scope.clone()), ..Scene { scope: Some(&scope), ..*self }.statement(rest)? })
        })
    }

    fn statement(&self, tokens: &'t [Token]) -> Option<Meaning<'t>> {
        // "They are in order" is about rows.
        let is_about_rows =
            |rest: &&[Token]| past("they", tokens).is_some() && rest.iter().any(|word| word.is("order"));
        if let Some(meaning) =
            after("actor", tokens).filter(|rest| !is_about_rows(rest)).and_then(|rest| self.experience(rest))
        {
            return Some(meaning);
        }
        if let Some(meaning) = self.the_order(tokens) {
            return Some(meaning);
        }
        // "That leaves two"
        if let [that, verb, left @ ..] = tokens
            && (that.is("that") || that.is("this"))
            && verb.is("leaves")
        {
            return self.fragment(left, false);
        }
        if crate::lexicon::is("nothing-found", tokens) {
            return Some(
                Meaning::checks([lists::counted(self.current_rows(), (Comparison::Equal, 0))])
                    .holding(Some(self.surroundings())),
            );
        }
        if let Some(meaning) = self.others_in_order(tokens).or_else(|| self.said_with_a_verb(tokens)) {
            return Some(meaning);
        }
        // "It is refused" needs nothing for "it" to stand for.
        if let Some(group) = tokens
            .split_first()
            .filter(|(first, _)| first.is("it") || first.inflection == crate::token::Inflection::Ing && !first.named)
            .and_then(|(_, rest)| predicate::verb_group(rest))
            .filter(|group| group.verb == predicate::Verb::Be && !group.negated)
            && let Some(rest) = after("refused", group.rest)
        {
            return self.refusal(rest);
        }
        // "Adding the user fails", "the app refuses": whatever it is, the app complains.
        if let Some((_, rest)) = cuts(tokens).take(4).find(|(subject, rest)| {
            after("verify", subject).is_none()
                && predicate::verb_group(rest)
                    .is_some_and(|group| group.verb == predicate::Verb::Fail && !group.negated)
                && subject.iter().all(|word| !word.is("no") && !word.is("not") && word.shape == Shape::Word)
        }) {
            let rest = predicate::verb_group(rest)?.rest;
            let is_deed = |deed: &[Token]| crate::lexicon::is("changes", deed) || crate::lexicon::is("deed", deed);
            return self.refusal(if is_deed(rest) { &[] } else { rest });
        }
        if let Some(group) = past("focus", skip("article the", tokens))
            .and_then(predicate::verb_group)
            .filter(|group| matches!(group.verb, predicate::Verb::Be | predicate::Verb::Change))
        {
            let place = self
                .noun(group.rest.get(1..).filter(|_| ["in", "on", "to"].iter().any(|word| group.rest[0].is(word)))?)?;
            let focused = Check::Is(
                if place.is_control() { self.control(&place)? } else { self.field(&place)? },
                sayso_core::step::State::Focused,
            );
            return Some(Meaning::checks([if group.negated { super::build::not(focused) } else { focused }]));
        }
        if let Some(rest) = past("there", tokens) {
            return self.existence(rest);
        }
        // "Both" may be two of many rows.
        let is_a_pair = self.discourse.steps().find_map(|(step, _)| match step {
            Step::Expect { check: Check::Compare(sayso_core::step::Value::Count(_), _, count), .. } => {
                Some(*count == super::build::number(2u32))
            }
            _ => None,
        });
        if let Some(meaning) = longest(QUANTIFIERS, tokens)
            .filter(|_| !tokens[0].is("both") && !tokens[0].is("neither") || is_a_pair == Some(true))
            .and_then(|(quantifier, rest)| self.quantified(quantifier, self.current_rows(), rest))
        {
            return Some(meaning);
        }
        let said = cuts(tokens)
            .filter(|(_, rest)| predicate::starts_verb(rest))
            .find_map(|(subject, rest)| self.with_apposition(subject, rest));
        // "Should show the total" is about whatever is in view.
        said.or_else(|| after("modal", tokens).filter(|_| tokens[0].is("should")).and_then(|_| self.experience(tokens)))
            .or_else(|| {
                let (verb, rest) = tokens.split_first().filter(|_| self.text_before(tokens).is_empty())?;
                (verb.is("shows") || verb.is("displays")).then(|| self.sight(rest, false))?
            })
    }

    /// "Dune, by Frank Herbert, comes first": what stands between the commas is checked too.
    fn with_apposition(&self, subject: &'t [Token], predicate: &'t [Token]) -> Option<Meaning<'t>> {
        if !subject[subject.len() - 1].is(",") {
            return self.sharing(subject, predicate).or_else(|| self.predication(&self.subjects(subject)?, predicate));
        }
        let named = || self.predication(&[self.noun(subject).filter(|noun| noun.name.is_some())?], predicate);
        let (noun, aside) = around(&[","], trim(subject)).next()?;
        let described = || {
            let noun = self.noun(noun)?;
            let more = past("which", aside).map_or_else(
                || self.complement(&noun, skip("adverb", aside), false),
                |rest| self.predication(std::slice::from_ref(&noun), rest),
            )?;
            let main = self.predication(&[noun], predicate).filter(|main| {
                !main.steps.iter().any(|step| matches!(step, Step::Expect { check: Check::Absent(_), .. }))
            })?;
            Some(more.then(main))
        };
        named().or_else(described)
    }

    /// "A, B and C", "only A", "neither A nor B"
    pub(super) fn subjects(&self, tokens: &'t [Token]) -> Option<Vec<Noun<'t>>> {
        let tokens = trim(tokens);
        if let Some(noun) = self.subject(tokens) {
            return Some(vec![noun]);
        }
        let tokens = past("each", tokens)
            .and_then(|rest| past("of", rest))
            .filter(|rest| rest.iter().any(|word| word.is("and")))
            .unwrap_or(tokens);
        let (first, rest) = tokens.split_first()?;
        let is_led = ["only", "just", "both", "neither"].iter().any(|word| first.is(word));
        if first.is("neither") && !rest.iter().any(|word| word.is("nor")) {
            return None;
        }
        let joins = |token: &Token| token.is(",") || token.is(if first.is("neither") { "nor" } else { "and" });
        let items = if is_led { rest } else { tokens }.split(joins).filter(|item| !item.is_empty());
        let mut nouns: Vec<Noun> = items.map(|item| self.subject(item)).collect::<Option<_>>()?;
        let is_list = tokens.iter().rposition(joins).is_some_and(|last| !tokens[last].is(","))
            && tokens.iter().filter(|token| token.is("and")).count() <= 1;
        if nouns.len() > 1
            && (!is_list
                || nouns.iter().any(|noun| noun.count.is_some()) && nouns.iter().any(|noun| noun.count.is_none()))
        {
            return None;
        }
        // In "the Save and Cancel buttons" the head is that of each.
        if let [earlier @ .., last] = &mut nouns[..]
            && last.plural
            && last.head.is_some()
            && last.label().is_some()
            && !earlier.is_empty()
        {
            last.plural = false;
            for noun in earlier.iter_mut().filter(|noun| noun.head.is_none()) {
                (noun.head, noun.head_words, noun.place) = (last.head, last.head_words, last.place.clone());
                noun.owner.clone_from(&last.owner);
            }
        }
        // In "Dune and Emma under Overdue" the place is that of each.
        if let [earlier @ .., last] = &mut nouns[..]
            && last.name.is_some()
            && last.head.is_none()
            && earlier.iter().all(|noun| noun.title().is_some() && noun.head.is_none() && noun.is_simple())
        {
            earlier.iter_mut().for_each(|noun| noun.place.clone_from(&last.place));
        }
        for noun in &mut nouns {
            if first.is("neither") {
                (noun.name, noun.article) = (noun.title(), Article::No);
            } else if first.is("only") || first.is("just") {
                // "Only the first row has …" says something of all the others too.
                noun.title()?;
                (noun.name, noun.distinction) = (noun.title(), Some(Trait::Only));
            }
        }
        Some(nouns).filter(|nouns| !nouns.is_empty())
    }

    fn subject(&self, tokens: &'t [Token]) -> Option<Noun<'t>> {
        // "The two are there" is about two that were spoken of, among any number.
        if matches!(tokens, [the, count] if the.is("the") && count.is_in("cardinal") && !count.is("one")) {
            return None;
        }
        // "Three remain"
        let (bound, figure) = longest(super::nouns::BOUNDS, tokens).unwrap_or((Comparison::Equal, tokens));
        if let [count] = figure
            && let Some(count) =
                cardinal(count).filter(|_| count.is_in("cardinal") || !tokens[0].is("the") && count.text.len() < 3)
        {
            return Some(Noun {
                count: Some((bound, count)),
                head: Some(Head::Plain(Kind::Row)),
                plural: count != 1,
                ..Noun::default()
            });
        }

        // "30 minutes is shown" is about those words.
        if let Some(words) = super::nouns::name::amount(tokens)
            .filter(|_| tokens.len() > 1 && tokens.last().is_some_and(|unit| unit.is_in("unit")))
        {
            return Some(Noun { name: Some(Name::Exact(words)), ..Noun::default() });
        }
        // "the status" is a label even when a status has been spoken of.
        let plain = self.unresolved(tokens)?;
        let is_label = plain.article == Article::The
            && plain.name.is_none()
            && plain.head.is_none()
            && plain.distinction.is_none()
            && plain.words.last().is_some_and(|word| word.is_in("property"));
        if plain.article == Article::No
            && plain.name.is_some()
            && !plain.quoted
            && plain.head.is_none()
            && plain.words.is_empty()
        {
            // "No Results" may be the page's own words.
            None
        } else if is_label || plain.article == Article::That && plain.head.is_none() && self.entered(&plain).is_some() {
            Some(Noun { is_label: true, ..plain })
        } else {
            self.resolved(plain)
        }
    }

    /// An expected result with no verb: "A dialog asking for a name", "4 deals", "Total: £5", ""Saved"".
    /// Among actions, only what can be no instruction is taken.
    pub(super) fn fragment(&self, tokens: &'t [Token], among_actions: bool) -> Option<Meaning<'t>> {
        let is_only = past("just", tokens).and_then(<[Token]>::first).is_some_and(super::nouns::name::starts_name);
        let tokens = drop_last("afterword", if is_only { tokens } else { skip("adverb", tokens) });
        let page = self.surroundings();
        let among_actions = among_actions && !self.follows_arrow(tokens);
        if among_actions && (tokens.first().and_then(cardinal).is_none() && !tokens.first()?.is("no")) {
            return None;
        }
        // "Signed in as Ida", "back on the Loans page"
        let is_situation = after("being-signed-in", tokens).is_some()
            || past("back", tokens).is_some() && after("taken", tokens).is_some();
        if is_situation && (self.sentence.role == sayso_core::scenario::Role::Expectation || self.follows_arrow(tokens))
        {
            return self.situation(tokens, false).map(|meaning| meaning.with(|claim| claim.is_personal = true));
        }
        // "Refused", "Not saved"
        if let Some(meaning) = after("refused", tokens)
            .filter(|_| !among_actions || self.text_before(tokens).is_empty())
            .and_then(|rest| self.refusal(rest))
        {
            return Some(meaning);
        }
        // "Smallest first: A, B" gives an order, and no row called Smallest.
        if (crate::lexicon::is("ascending", tokens) || crate::lexicon::is("descending", tokens)) && tokens.len() > 1 {
            let rows = self.current_rows();
            let meaning = match self.following.first() {
                Some(colon) if colon.is(":") => Meaning::checks([]),
                _ => self.order_of_rows(&rows, tokens)?,
            };
            return Some(meaning.with(|claim| (claim.rows, claim.is_ordered) = (Some(rows), true)));
        }
        if let Some(check) = self.count_change(&page, tokens) {
            return Some(Meaning::checks([check]));
        }
        if let Some(words) =
            super::nouns::name::figure_phrase(tokens).filter(|_| tokens.iter().any(|word| word.is("/")))
        {
            return Some(Meaning::checks([self.wording(&page, sayso_core::step::Value::Text(words), Manner::Say)]));
        }
        if let [only] = tokens
            && only.shape == Shape::Quoted
        {
            return Some(
                Meaning::checks([self.wording(&page, self.literal(tokens)?, Manner::Say)]).holding(Some(page)),
            );
        }
        // "Permission Denied" and "11 Open" are the page's own words.
        let is_capitalised = |word: &Token| {
            word.text.starts_with(|first: char| first.is_uppercase() || first.is_ascii_digit())
                && word.shape == Shape::Word
        };
        if tokens.len() > 1
            && tokens.iter().all(is_capitalised)
            && !among_actions
            && self.sentence.role == sayso_core::scenario::Role::Expectation
            && !self.following.first().is_some_and(|next| next.is("and") || next.is_in("tail"))
            && tokens[1].named
            && !is_only
            && super::actions::frame(tokens).is_none()
        {
            let words = sayso_core::step::Value::Text(super::nouns::name::written(tokens));
            return Some(Meaning::checks([Check::Shows(page, words, None)]));
        }
        let reported = || {
            let (source, words) = around(&[":"], tokens).next()?;
            let source = self
                .unresolved(source)
                .filter(|noun| noun.is(Kind::Message) || noun.is(Kind::Error) || noun.is(Kind::Dialog))?;
            self.saying(&source, words, false)
        };
        let labelled = || {
            let (label, value) = self.labelled_value(tokens).filter(|(label, _)| {
                label.head.is_none()
                    && (tokens.iter().any(|word| word.is(":") || word.is("="))
                        || tokens[tokens.len() - 1].text.starts_with(sayso_core::words::is_currency_sign)
                        || label.words.last().is_some_and(|word| {
                            word.is_in("property") && !word.is_in("head message") && !word.is("text")
                        }) && super::nouns::name::starts_name(&tokens[label.words.len().min(tokens.len() - 1)]))
            })?;
            Some(Meaning::checks([Check::Shows(page.clone(), value, Some(label.wording()))]))
        };
        let present = || {
            if let Some(names) =
                past("only", tokens).or(past("just", tokens)).and_then(|_| self.subjects(tokens)).filter(|nouns| {
                    nouns.iter().all(|noun| noun.name.is_some() && noun.head.is_none()) && !self.list_goes_on()
                })
            {
                return self.predication_with(&names, |noun| self.complement(noun, &[], false));
            }
            let noun = self.subject(drop_last("only", tokens))?;
            // In "the sidebar links to Help" the last word is a verb.
            if noun.plural && noun.is(Kind::Link) && self.following.first().is_some_and(|next| next.is("to")) {
                return None;
            }
            let is_telling = noun.count.is_some()
                || noun.head.is_some() && !noun.is_field()
                || noun.quoted
                || noun.article == Article::No
                || noun.distinction == Some(Trait::Only);
            is_telling.then(|| self.predication_with(&[noun], |noun| self.complement(noun, &[], false)))?
        };
        // "Dune listed first", "Save button disabled"
        let without_verb = || {
            cuts(tokens).filter(|(_, rest)| !rest[0].named && complement::starts(rest)).find_map(|(subject, rest)| {
                self.predication_with(&self.subjects(subject)?, |noun| {
                    self.complement(noun, skip("negation", rest), after("negation", rest).is_some())
                })
            })
        };
        self.quantity(&page, tokens)
            .map(Meaning::checks)
            .or_else(reported)
            .or_else(labelled)
            .or_else(present)
            .or_else(without_verb)
    }

    /// "The dialog has:" says that there is one, and the sentences after it are what it has.
    pub(super) fn inventory(&self, tokens: &'t [Token]) -> Option<Meaning<'t>> {
        matches!(self.following, [colon] if colon.is(":")).then_some(())?;
        let (holder, manner, false) = self.announcement(drop_last("following", tokens))? else { return None };
        let meaning = Meaning::checks([Check::Visible(holder.clone())])
            .with(|claim| (claim.holder, claim.manner) = (Some(holder.clone()), manner));
        Some(if holder == super::build::page() {
            Meaning { steps: vec![Step::Note(None)], ..meaning }
        } else {
            meaning
        })
    }

    /// "The form has:", before a list or a table: what has the things, how, and whether it lacks them instead.
    pub(super) fn announcement(&self, tokens: &'t [Token]) -> Option<(Set, Manner, bool)> {
        let tokens = skip("verify-that", tokens);
        let (subject, group) =
            cuts(tokens).filter(|(_, rest)| predicate::starts_verb(rest)).find_map(|(subject, rest)| {
                Some((subject, predicate::verb_group(rest)?)).filter(|(_, group)| trim(group.rest).is_empty())
            })?;
        let holder =
            if crate::lexicon::is("actor", subject) { self.surroundings() } else { self.holder(&self.noun(subject)?)? };
        Some((holder, group.manner()?, group.negated))
    }

    /// Whether the words are a result that an arrow leads to.
    fn follows_arrow(&self, tokens: &[Token]) -> bool {
        super::prepare::is_arrow(self.text_before(tokens))
    }
}
