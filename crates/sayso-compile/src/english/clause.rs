//! Cuts a sentence into clauses. The shortest clause after which the rest still reads is taken. The rest may be a clause
//! of its own, or go on with the verb, subject or list of the one before.

use sayso_core::scenario::{Role, Sentence, Span};
use sayso_core::script::{Author, CitedStep};
use sayso_core::step::{Action, Gesture, Set, Step};

use super::actions::Frame;
use super::build::{past, trim};
use super::checks::{Claim, starts_verb};
use super::discourse::Fact;
use super::nouns::{self, Noun};
use super::prepare::Version;
use super::{Reader, Scene};
use crate::lexicon::{after, has};
use crate::token::{Token, span_of};

/// Bounds the search. A longer run of words without a full stop is prose that the grammar would not read anyway.
const MAX_TOKENS: usize = 90;

/// What a clause comes to.
#[derive(Default)]
pub struct Meaning<'t> {
    pub steps: Vec<Step>,
    /// What it is about, the main thing last.
    pub about: Vec<Noun<'t>>,
    pub focus: Focus<'t>,
    /// It leads to another page.
    pub moves: bool,
    /// It sets the scope of the clauses after it.
    pub scope: Option<Set>,
    /// It says which form the entries after it go in, until the page is left.
    pub workplace: Option<Set>,
    pub by_glossary: bool,
}

/// What the next clause may leave unsaid.
#[derive(Clone, Default)]
pub enum Focus<'t> {
    #[default]
    None,
    Action(Frame),
    Claim(Box<Claim<'t>>),
    /// A sentence that was not understood has announced a list, so its items mean nothing by themselves.
    Lost,
}

impl Focus<'_> {
    pub fn after_gap(sentence: &Sentence, earlier: &Self) -> Self {
        let is_lost = matches!(earlier, Self::Lost) && sentence.role != Role::Step;
        if sentence.text.ends_with(':') || is_lost { Self::Lost } else { Self::None }
    }
}

impl<'t> Meaning<'t> {
    pub fn of(steps: impl IntoIterator<Item = Step>) -> Self {
        Self { steps: steps.into_iter().collect(), ..Self::default() }
    }

    pub fn act(action: Action) -> Self {
        Self::of([Step::Act(action)])
    }

    pub fn note() -> Self {
        Self::of([Step::Note(None)])
    }

    pub fn about(mut self, noun: Noun<'t>) -> Self {
        self.about.push(noun);
        self
    }

    pub fn then(mut self, next: Self) -> Self {
        self.steps.extend(next.steps);
        self.about.extend(next.about);
        Self { focus: next.focus, moves: next.moves, ..self }
    }
}

/// How a clause is joined to the one before.
#[derive(Clone, Copy, PartialEq)]
pub enum Joint {
    /// It starts a sentence.
    Stop,
    And,
    /// A comma, a colon or nothing.
    Pause,
    /// "then", "but" and the like.
    Turn,
}

/// Which clauses to try: those with a verb of their own, the others, or both.
#[derive(Clone, Copy, PartialEq)]
enum Sort {
    Whole,
    Partial,
    Either,
}

pub fn is_pause(token: &Token) -> bool {
    [",", ":", "-", "–", "—"].iter().any(|sign| token.is(sign))
}

fn is_separator(token: &Token) -> bool {
    is_pause(token) || token.is_in("separator") && !token.named
}

/// Whether a clause may end before this word with no separator.
fn starts_tail(tokens: &[Token]) -> bool {
    let first = &tokens[0];
    !first.named && (first.is_in("tail") || after("anonymously", tokens).is_some())
}

/// The place that "Dune" shares in "Dune and Emma under Overdue", given the words up to that name and those after it.
pub fn shared_place<'t>(words: &[Token], following: &'t [Token]) -> Option<&'t [Token]> {
    let is_name = nouns::name::starts_name;
    let is_joint = |word: &Token| word.is("and") || word.is(",");
    (is_joint(following.first()?) && is_name(words.last()?)).then_some(())?;
    let (names, rest) = following.split_at(following.iter().position(|word| !is_name(word) && !is_joint(word))?);
    let place = rest.split(is_separator).next()?;
    let name = past("under", place).filter(|name| !name.is_empty() && nouns::name::amount(name).is_none())?;
    let has_own = words.iter().any(|word| !word.named && (word.is_in("lead") || word.is_in("below")));
    (name.iter().all(is_name) && !has_own && is_name(names.last()?) && names.iter().any(|word| word.is("and")))
        .then_some(place)
}

struct Cut<'t> {
    tokens: &'t [Token],
    freely: bool,
    steps: Vec<CitedStep>,
    /// The places from which nothing could be read, and how each was reached.
    dead_ends: Vec<(usize, usize)>,
    furthest: usize,
}

impl<'t> Reader<'t> {
    /// The steps of a sentence, or the words that cannot be read.
    pub(super) fn clauses(&mut self, version: &'t Version, freely: bool) -> Result<Vec<CitedStep>, Span> {
        let sentence = self.sentence();
        let mut steps = Vec::new();
        if !self.announces_a_list() {
            self.focus = match std::mem::take(&mut self.focus) {
                Focus::Claim(claim) if claim.is_inventory && sentence.role != Role::Context => Focus::Claim(claim),
                Focus::Lost => Focus::Lost,
                _ => Focus::None,
            };
        }
        if let Some(argument) = &sentence.argument {
            let meaning = self
                .scene(None, freely, &[])
                .attachment(&version.tokens, argument)
                .ok_or(Span::all_of(&sentence.text))?;
            self.take(meaning, Span::all_of(&sentence.text), &mut steps);
        }
        let parts = version
            .tokens
            .split(|token| token.is(".") || token.is(";"))
            .filter(|part| !part.is_empty() && sentence.argument.is_none());
        for tokens in parts {
            let mut cut = Cut { tokens, freely, steps: Vec::new(), dead_ends: Vec::new(), furthest: 0 };
            if tokens.len() > MAX_TOKENS {
                return Err(span_of(tokens));
            }
            if !self.cut(&mut cut, 0, None) {
                return Err(self.unread(&mut cut, freely));
            }
            steps.extend(cut.steps);
        }
        if let Focus::Claim(claim) = &mut self.focus {
            claim.is_inventory |= sentence.text.ends_with(':');
        }
        for amount in &version.amounts {
            steps.push(self.priced(amount, &steps).ok_or(amount.span)?);
        }
        for aside in &version.asides {
            let at = steps.iter().rposition(|cited| cited.words.start < aside.words.start);
            if aside.is_hint && !at.is_some_and(|at| !matches!(steps[at].step, Step::Expect { .. })) {
                return Err(aside.words);
            }
            steps.push(CitedStep {
                step: Step::Note(Some(aside.words.slice(&sentence.text).to_owned())),
                words: aside.words,
                author: Author::Grammar,
            });
        }
        if let Some(words) = super::accounting::placeholder(&version.tokens, &steps) {
            return Err(words);
        }
        // What an action's last colon announces is not in the sentence.
        let is_unfinished = sentence.argument.is_none()
            && sentence.text.ends_with(':')
            && steps.last().is_some_and(|cited| matches!(cited.step, Step::Act(_)));
        if steps.is_empty() || is_unfinished { Err(Span::all_of(&sentence.text)) } else { Ok(steps) }
    }

    /// An amount in brackets is checked in the record that a check has just named, and only helps to find an action's.
    fn priced(&self, amount: &Token, steps: &[CitedStep]) -> Option<CitedStep> {
        let before = self.sentence().text.get(..amount.span.start)?.trim_end_matches(['(', ' ', '"', '”', '\'']);
        let own = steps.iter().rfind(|cited| cited.words.start < amount.span.start)?;
        let names = steps.iter().flat_map(|cited| crate::literal::literals(&cited.step));
        let name = names.filter(|name| !name.is_empty() && before.ends_with(name)).max_by_key(String::len)?;
        let step = match own.step {
            Step::Expect { .. } => {
                let record = Set::named(sayso_core::step::Kind::Part, name);
                super::build::expect(sayso_core::step::Check::Shows(
                    record,
                    sayso_core::step::Value::Text(amount.text.clone()),
                    None,
                ))
            }
            _ => Step::Note(Some(amount.text.clone())),
        };
        Some(CitedStep { step, words: amount.span, author: Author::Grammar })
    }

    fn announces_a_list(&self) -> bool {
        self.start.1.sentence.checked_sub(1).is_some_and(|at| self.scenario.sentences[at].text.ends_with(':'))
    }

    /// The words from where reading stopped up to where it could go on. What could be read stays in the discourse.
    fn unread(&mut self, cut: &mut Cut<'t>, is_last_try: bool) -> Span {
        let (tokens, stop) = (cut.tokens, cut.furthest);
        let mut reads = |tokens: &'t [Token]| {
            is_last_try
                && self.cut(
                    &mut Cut { tokens, freely: true, steps: Vec::new(), dead_ends: Vec::new(), furthest: 0 },
                    0,
                    None,
                )
        };
        if stop > 0 {
            reads(&tokens[..stop]);
        }
        let start = stop + tokens[stop..].iter().take_while(|token| is_separator(token)).count();
        let mut reads_alone = |end: &usize| {
            self.focus = Focus::None;
            is_last_try
                && is_separator(&tokens[*end])
                && self.cut(
                    &mut Cut {
                        tokens: &tokens[*end..],
                        freely: false,
                        steps: Vec::new(),
                        dead_ends: Vec::new(),
                        furthest: 0,
                    },
                    0,
                    None,
                )
        };
        let end = (start + 1..tokens.len().saturating_sub(1)).find(&mut reads_alone).unwrap_or(tokens.len());
        span_of(if start < end { &tokens[start..end] } else { tokens })
    }

    /// Reads the tokens from `start` to their end. On failure all is as it was.
    fn cut(&mut self, cut: &mut Cut<'t>, start: usize, scope: Option<&Set>) -> bool {
        let tokens = cut.tokens;
        let first = start + tokens[start..].iter().take_while(|token| is_separator(token)).count();
        if first == tokens.len() {
            return start > 0 && tokens[start..].iter().all(is_pause);
        }
        let joint = match &tokens[start..first] {
            _ if start == 0 => Joint::Stop,
            // What an action's colon announces is no further object.
            [colon]
                if colon.is(":")
                    && matches!(
                        self.focus,
                        Focus::Action(Frame::Tick | Frame::Untick | Frame::Click | Frame::Open | Frame::Choose)
                    ) =>
            {
                self.focus = Focus::None;
                Joint::Turn
            }
            signs if signs.iter().all(is_pause) => Joint::Pause,
            signs if signs.iter().all(|sign| is_pause(sign) || sign.is("and")) => Joint::And,
            _ => Joint::Turn,
        };
        cut.furthest = cut.furthest.max(start);
        let may_end = |end: &usize| {
            // A dash between two capitals is part of a name.
            let is_in_name =
                matches!(&tokens[end - 1..], [before, dash, next, ..] if before.named && dash.is("-") && next.named);
            !is_in_name
                && !is_separator(&tokens[end - 1])
                && (*end == tokens.len() || is_separator(&tokens[*end]) || starts_tail(&tokens[*end..]))
        };
        // "with …" belongs to the noun before it if it can, so a tail is cut off last.
        let mut ends: Vec<usize> = (first + 1..=tokens.len()).filter(may_end).collect();
        ends.split_inclusive_mut(|end| tokens.get(*end).is_none_or(is_separator)).for_each(<[usize]>::reverse);
        // After a clear break, "A and B are gone" is one statement, though A alone might go on from the clause before.
        let is_clear_break = matches!(joint, Joint::Stop | Joint::Turn) || first > start + 1;
        let rounds: &[Sort] = if is_clear_break { &[Sort::Whole, Sort::Partial] } else { &[Sort::Either] };
        for (sort, &end) in rounds.iter().flat_map(|sort| ends.iter().map(move |end| (*sort, end))) {
            if cut.dead_ends.contains(&(first, end)) {
                continue;
            }
            let words = &tokens[first..end];
            let scene = self.scene(scope, cut.freely, &tokens[end..]);
            let meaning = scene.clause(words, joint, sort, &self.focus).and_then(|meaning| {
                match (shared_place(words, scene.following), &meaning.focus) {
                    (Some(_), Focus::Claim(_)) => None,
                    (Some(place), Focus::Action(Frame::Tick | Frame::Untick | Frame::Check | Frame::Choose)) => {
                        let (place, _) = scene.scope_phrase(place)?;
                        Scene { scope: Some(&place), ..scene }.clause(words, joint, sort, &self.focus)
                    }
                    _ => Some(meaning),
                }
            });
            let Some(mut meaning) = meaning else { continue };
            let saved =
                ((self.discourse.facts.len(), self.discourse.now), cut.steps.len(), std::mem::take(&mut self.focus));
            // A click may leave the place that the sentence started in.
            let leaves = meaning.steps.iter().any(|step| {
                matches!(
                    step,
                    Step::Act(
                        Action::Gesture(Gesture::Click, _)
                            | Action::Do { .. }
                            | Action::Submit(_)
                            | Action::Press(_)
                            | Action::SignIn { .. }
                    )
                ) || step.user().is_some()
            });
            let (own, is_new_row) = (meaning.scope.take(), matches!(meaning.focus, Focus::Action(Frame::Add)));
            // The words that only join clauses, or set their scope, are cited with the next step.
            let from = cut.steps.last().map_or(0, |cited| {
                tokens.iter().position(|token| token.span.start >= cited.words.end).unwrap_or(first).min(first)
            });
            let from = from
                + tokens[from..first]
                    .iter()
                    .take_while(|token| {
                        is_separator(token) && !token.is("while") && !token.is("whereas") && !token.is("yet")
                    })
                    .count();
            let is_whole = meaning.steps.is_empty() && end == tokens.len();
            self.take(meaning, span_of(&tokens[from..end]), &mut cut.steps);
            if !is_whole
                && (end == tokens.len()
                    || self.cut(cut, end, own.as_ref().filter(|_| !leaves || is_new_row).or(scope.filter(|_| !leaves))))
            {
                return true;
            }
            cut.dead_ends.push((first, end));
            self.rewind(saved.0);
            cut.steps.truncate(saved.1);
            self.focus = saved.2;
        }
        false
    }

    fn take(&mut self, meaning: Meaning<'t>, words: Span, steps: &mut Vec<CitedStep>) {
        let author = if meaning.by_glossary { Author::Glossary } else { Author::Grammar };
        if let Some(form) = meaning.workplace {
            self.discourse.add(Fact::Workplace(form));
        }
        for mut step in meaning.steps {
            if let Step::Act(
                Action::Fill { field, .. }
                | Action::Choose { field, .. }
                | Action::Gesture(Gesture::Clear | Gesture::Tick | Gesture::Untick, field),
            ) = &mut step
                && matches!(field, Set::Kind(_, Some(_)))
                && let Some(form) = self.discourse.workplace()
            {
                *field = super::build::inside(field.clone(), form.clone());
            }
            self.discourse.learn(&step);
            steps.push(CitedStep { step, words, author });
        }
        if meaning.moves {
            self.discourse.add(Fact::Moved);
        }
        let last = meaning.about.len().saturating_sub(1);
        meaning.about.iter().enumerate().for_each(|(at, noun)| self.discourse.mention(noun, at == last));
        self.focus = meaning.focus;
    }
}

impl<'t> Scene<'_, 't> {
    fn clause(&self, tokens: &'t [Token], joint: Joint, sort: Sort, focus: &Focus<'t>) -> Option<Meaning<'t>> {
        let mut rest = tokens;
        loop {
            if let Some(steps) = self.glossary.phrase(rest) {
                return Some(Meaning { by_glossary: true, ..Meaning::of(steps.ok()?) });
            }
            if let Some(meaning) = self.about_user(rest, false).or_else(|| self.transfer(rest)) {
                return Some(meaning);
            }
            if let Some(meaning) = self
                .plain_clause(rest, joint, sort, focus)
                .filter(|meaning| super::accounting::is_complete(rest, &meaning.steps) || self.uses_glossary(rest))
                .or_else(|| self.about_user(rest, true))
            {
                return Some(meaning);
            }
            // In "just Dune" the word means "only".
            let is_only =
                |later: &[Token]| past("just", rest).is_some() && later.first().is_some_and(nouns::name::starts_name);
            rest = trim(after("sequence", rest).filter(|later| !rest[0].named && !is_only(later))?);
            if rest.is_empty() {
                // "Finally, …"
                return Some(Meaning { focus: focus.clone(), ..Meaning::default() });
            }
        }
    }

    fn uses_glossary(&self, tokens: &[Token]) -> bool {
        (0..tokens.len())
            .any(|start| (start + 1..=tokens.len()).any(|end| self.glossary.noun(&tokens[start..end]).is_some()))
    }

    fn plain_clause(&self, tokens: &'t [Token], joint: Joint, sort: Sort, focus: &Focus<'t>) -> Option<Meaning<'t>> {
        let acts = self.sentence.role != Role::Expectation;
        let goes_on = || match focus {
            Focus::Action(frame) if acts => self.further_action(*frame, tokens, joint),
            Focus::Claim(claim) => self.further_check(claim, tokens, joint),
            _ => None,
        };
        if self.is_set_up(tokens) || self.is_doubtful(tokens) {
            return None;
        }
        // A bare "by", "at" or "for" starts nothing new.
        if joint == Joint::Pause
            && ["by", "at", "for"].iter().any(|word| tokens[0].is(word))
            && self.text_before(tokens).ends_with(|last: char| !",:-–—(".contains(last))
        {
            return match focus {
                Focus::Claim(claim) => self.value_after(claim, tokens),
                _ => None,
            };
        }
        let is_new = joint == Joint::Stop && !matches!(focus, Focus::Claim(claim) if claim.is_inventory);
        // In "click Loans, then Edit" the capital makes a name of the verb.
        let named = || (tokens[0].named && !is_new && matches!(focus, Focus::Action(_))).then(goes_on)?;
        // In "the menu has Help and Logout" it does so too.
        let is_listed =
            tokens[0].named && matches!(joint, Joint::And | Joint::Pause) && matches!(focus, Focus::Claim(_));
        let whole = || {
            named()
                .or_else(|| (acts && !is_listed).then(|| self.action(tokens))?)
                .or_else(|| self.inventory(tokens))
                .or_else(|| self.check(tokens))
                .or_else(|| self.setting(tokens))
        };
        let fragment = || {
            // After "enter A," or "enter A and" comes more to enter.
            let is_object =
                matches!(focus, Focus::Action(_)) && (joint == Joint::And || self.text_before(tokens).ends_with(','));
            (!matches!(focus, Focus::Lost) && !is_object)
                .then(|| self.fragment(tokens, acts && !matches!(focus, Focus::Claim(_))))?
        };
        let partial = || match focus {
            Focus::Claim(_) if is_new => fragment().or_else(goes_on),
            _ if is_new => fragment(),
            _ => goes_on().or_else(|| {
                fragment().filter(|_| !matches!(focus, Focus::Claim(claim) if claim.negated) && !tokens[0].is("with"))
            }),
        };
        match sort {
            Sort::Whole => whole(),
            Sort::Partial => partial(),
            Sort::Either => whole().or_else(partial),
        }
    }

    /// Whether the words around a clause leave a doubt of what it is about.
    fn is_doubtful(&self, tokens: &'t [Token]) -> bool {
        let is_doubtful_pronoun = |at: usize| {
            let word = &tokens[at];
            if word.named || !(word.is_in("article its") || word.is("he") || word.is("she") || word.is("it")) {
                return false;
            }
            let before = self.text_before(&tokens[at..]);
            // In "Ida is listed along with Bo, and her role is Clerk" it may be either of them.
            let has_companion = ["along with ", "together with "].iter().any(|words| {
                before.rsplit_once(words).is_some_and(|(_, names)| !names.contains(['.', ';']) && !word.is("their"))
            });
            // "Dune and, under it, Emma" places the next thing, and says nothing more of the first.
            let is_interposed = tokens.get(at + 1).or(self.following.first()).is_some_and(|next| next.is(","))
                && before.rsplit_once(' ').is_some_and(|(before, place)| {
                    before.ends_with(" and,") && ["below", "above", "near"].iter().any(|class| has(class, place))
                });
            has_companion || is_interposed
        };
        // In "my title and text appear" the text is mine too, and is no part of the page.
        let shares_owner = |at: usize| {
            let mut rest = tokens[at..].iter().chain(self.following).skip(2);
            tokens[at].is_in("article my")
                && rest.next().is_some_and(|and| and.is("and"))
                && rest.next().is_some_and(|other| !other.named && other.is_in("head text"))
                && rest.next().is_some_and(|verb| starts_verb(std::slice::from_ref(verb)))
        };
        (0..tokens.len()).any(|at| is_doubtful_pronoun(at) || shares_owner(at))
    }

    /// The sentence up to these words.
    pub(super) fn text_before(&self, tokens: &[Token]) -> &str {
        self.sentence.text.get(..span_of(tokens).start).unwrap_or_default().trim_end()
    }

    /// Whether a list that ends here goes on with another name.
    pub(super) fn list_goes_on(&self) -> bool {
        let rest =
            &self.following[self.following.iter().take_while(|token| token.is(",") || token.is("and")).count()..];
        let item = rest.split(is_separator).next().unwrap_or_default();
        rest.len() < self.following.len()
            && self.noun(item).is_some_and(|noun| noun.title().is_some() && noun.is_simple() && noun.head.is_none())
    }

    /// Whether a word of the class comes in the rest of the sentence or in the next two.
    pub(super) fn is_coming(&self, class: &str) -> bool {
        let later = self.later.iter().take(2).flat_map(|versions| &versions[0].tokens);
        self.following.iter().chain(later).any(|token| token.is_form_of(class))
    }
}
