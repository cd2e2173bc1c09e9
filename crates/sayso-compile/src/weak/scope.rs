//! Finds checks that look all over the page for what their sentence puts in one place, or under one label.

use std::ops::Range;

use sayso_core::step::{Action, Check, Comparison, Gesture, Kind, Part, Set, Step, Value};

use super::claim::{Claim, FIELDS, NOTICES, ROWS};
use super::fact::{Fact, Phrase, is_of};
use super::segments::is_verb;
use super::{Finding, WORDS};
use crate::lexicon::{after, inflected, within};
use crate::token::{Shape, Token};

/// The parts of a page that hold other things.
#[rustfmt::skip]
const HOLDERS: &[Kind] = &[
    Kind::Row, Kind::List, Kind::Cell, Kind::Section, Kind::Part, Kind::Area, Kind::Dialog, Kind::BrowserDialog, Kind::Menu,
    Kind::Header, Kind::Footer, Kind::Sidebar, Kind::Breadcrumb, Kind::Navigation, Kind::Frame, Kind::Css,
];

/// How widely a fact looks.
#[derive(Clone, Copy, PartialEq)]
enum Reach {
    /// For words, anywhere.
    Words,
    /// For a control, a label or a figure, anywhere.
    Things,
    /// For a complaint, about whatever field.
    Errors,
    /// For words, anywhere in one part of the page.
    Part,
}

fn is_page(set: &Set) -> bool {
    matches!(set, Set::Kind(Kind::Page | Kind::Main, None))
}

fn reach_of_set(set: &Set) -> Option<Reach> {
    match set {
        Set::Related(inner, _, anchor) if is_page(anchor) => reach_of_set(inner),
        Set::Filtered(inner, _) => reach_of_set(inner),
        Set::Kind(Kind::Text, _) => Some(Reach::Words),
        Set::Kind(Kind::Link | Kind::Button | Kind::Control | Kind::Image, _) => Some(Reach::Things),
        Set::Kind(Kind::Error | Kind::Message, _) => Some(Reach::Errors),
        _ => None,
    }
}

/// A denial has none: the wider it looks, the more it demands.
fn reach(fact: &Fact) -> Option<Reach> {
    match &fact.check {
        Check::Visible(Set::Kind(Kind::Field, _)) => Some(Reach::Things),
        Check::Visible(set) | Check::Appears(set) | Check::Is(set, _) => reach_of_set(set),
        Check::Shows(set, _, label) if is_page(set) => Some(if label.is_some() { Reach::Things } else { Reach::Words }),
        Check::Compare(_, Comparison::Unequal, _) | Check::Compare(Value::AddressOf(_) | Value::NameOf(_), ..) => None,
        Check::Compare(Value::Content(set), ..) if is_page(set) => Some(Reach::Words),
        Check::Compare(Value::Content(set), Comparison::Contains | Comparison::Says, _)
            if set.head().is_some_and(|(kind, _)| HOLDERS.contains(&kind)) =>
        {
            Some(Reach::Part)
        }
        Check::Compare(Value::Content(set), ..) => reach_of_set(set),
        Check::Compare(subject, ..) => {
            let parts = Part::Value(subject).all();
            let mut sets =
                parts.iter().filter_map(|part| if let Part::Set(set) = part { Some(*set) } else { None }).peekable();
            (sets.peek().is_some() && sets.all(is_page)).then_some(Reach::Things)
        }
        _ => None,
    }
}

/// A fact that looks widely, and its clause.
struct Search<'a> {
    claim: &'a Claim<'a>,
    fact: &'a Fact,
    reach: Reach,
    clause: Range<usize>,
}

pub fn find(claim: &Claim) -> Vec<Finding> {
    let finding = |fact| {
        let search = Search { claim, fact, reach: reach(fact)?, clause: claim.home(fact)? };
        let (words, flaw, help) = match search.place() {
            Some(words) => (words, "the check looks anywhere on the page", "look only there, with `in` or `of`"),
            None => (
                search.label()?,
                "the check takes the value wherever it stands",
                "read it by its label, as in `\"Status\" of row \"Dune\"`",
            ),
        };
        Some(claim.loose(words, Some(fact), flaw, help))
    };
    claim.facts.iter().filter_map(finding).collect()
}

/// Whether the word stands for the whole page, for whoever looks at it, or for a part that no step can name.
fn is_nowhere(token: &Token) -> bool {
    WORDS.has("everywhere", &token.lower)
        || ["site", "actor", "head part", "page-noun"].iter().any(|class| token.is_form_of(class))
}

impl Search<'_> {
    /// The words of the clause that say where the fact should look.
    fn place(&self) -> Option<Range<usize>> {
        let named = self.clause.clone().find_map(|at| self.place_at(at));
        let implied = || self.record().or_else(|| self.pronoun());
        match self.reach {
            Reach::Words => {
                named.or_else(implied).or_else(|| self.section()).or_else(|| self.speaker()).or_else(|| self.page())
            }
            Reach::Things => named.or_else(implied),
            Reach::Errors => named,
            Reach::Part => None,
        }
    }

    /// A noun such as "header" or "row" at the token, unless the fact has such a thing.
    fn place_at(&self, at: usize) -> Option<Range<usize>> {
        let Self { claim, fact, clause, .. } = self;
        let (tokens, segment) = (&claim.tokens, claim.segment_at(at)?);
        let is_own = |at: usize| claim.stems[at].iter().all(|stem| fact.has_word(stem));
        let (kinds, words) =
            claim.noun(at).filter(|(kinds, words)| !fact.has_kind(kinds) && !words.clone().all(is_own))?;
        let is_preposition = |token: &&Token| token.is_in("structure") && !token.is("the") && !token.is("a");
        let lead = tokens[clause.start..at].iter().rev().take(3).find(is_preposition);
        // "The text under the table" is not in it, though an error under a field belongs to that field.
        let is_beside = lead.is_some_and(|lead| WORDS.has("beside", &lead.lower)) && claim.cue("in-list", at).is_none();
        // It may be another thing of an enumeration, or one that is said to be gone.
        let is_other = |other: &Fact| {
            other.has_kind(kinds)
                && claim.answers(other, segment)
                && (other.only_denies() || !claim.answers(fact, segment))
        };
        let is_holder = kinds.iter().any(|kind| HOLDERS.contains(kind));
        let is_subject = is_holder
            && claim.stated(fact).is_none_or(|value| at < value.start)
            && !claim.facts.iter().any(|other| {
                other.only_denies() && matches!(&other.check, Check::Absent(Set::Kind(kind, _)) if kinds.contains(kind))
            });
        let is_elsewhere = claim.denies(segment) && !claim.answers(fact, segment)
            || !lead.is_some_and(|lead| lead.is_in("inside")) && !is_subject && claim.facts.iter().any(is_other);
        // In `I see the message "Saved"` the word only introduces a wording.
        let is_wording = tokens[at].is("message")
            && tokens.get(at + 1).is_some_and(|next| next.shape == Shape::Quoted)
            && !tokens[at..clause.end].iter().any(|token| token.is_form_of("says appear"));
        let is_place = match self.reach {
            Reach::Words => !is_beside && !is_wording,
            Reach::Things => {
                // A figure about the rows stands outside them, and a record may have the page to itself.
                let is_figure = matches!(fact.check, Check::Compare(Value::Amount { .. } | Value::Described(..), ..));
                is_holder
                    && kinds != NOTICES
                    && !is_beside
                    && !(kinds == ROWS && (is_figure || tokens[at].is("record")))
            }
            Reach::Errors => kinds == FIELDS && !tokens[at].is("form"),
            Reach::Part => false,
        };
        (is_place && !is_elsewhere && !(tokens[at].named && claim.is_used(at))).then_some(words)
    }

    /// The name of a record that the scenario knows, unless the clause only says that the record is there or gone.
    fn record(&self) -> Option<Range<usize>> {
        let Self { claim, fact, clause, .. } = self;
        let is_sighting = |other: &&Fact| other.only_denies() || matches!(other.check, Check::Visible(_));
        let is_sighted = |name: &&Phrase| {
            claim
                .facts
                .iter()
                .filter(is_sighting)
                .any(|other| other.expected().contains(name) || other.only_denies() && other.phrases.contains(name))
        };
        let names =
            claim.known.records.iter().filter(|name| !name.iter().all(|stem| fact.has_word(stem)) && !is_sighted(name));
        let is_subject = |words: &Range<usize>| (clause.start..words.end).all(|at| !is_verb(&claim.tokens, at));
        names.flat_map(|name| claim.places(name)).find(|words| clause.contains(&words.start) && is_subject(words))
    }

    /// An "it" that starts the clause, just after a look at one part of the page.
    fn pronoun(&self) -> Option<Range<usize>> {
        let Self { claim, fact, clause, .. } = self;
        let own = claim.reading.steps.iter().map(|cited| &cited.step).take_while(|step| **step != fact.step);
        let latest = claim.earlier.iter().copied().chain(own).filter(|step| !matches!(step, Step::Note(_))).last()?;
        // A click may open the thing's own page.
        let stays = !matches!(latest, Step::Act(Action::Gesture(Gesture::Click, _) | Action::Do { .. }));
        let is_labelled = self.reach == Reach::Things && matches!(fact.check, Check::Compare(..) | Check::Shows(..));
        let is_about = |kinds| stays && latest.parts().iter().any(|part| is_of(part, kinds));
        let first = &claim.tokens[clause.start];
        let is_inside =
            first.is("it") && !is_labelled && is_about(HOLDERS) || first.is("its") && is_about(&[Kind::Row]);
        is_inside.then(|| clause.start..clause.start + 1)
    }

    /// The title of a section that the scenario's other steps look in.
    fn section(&self) -> Option<Range<usize>> {
        let titles =
            self.claim.known.sections.iter().filter(|title| !title.iter().all(|stem| self.fact.has_word(stem)));
        titles.flat_map(|title| self.claim.places(title)).find(|words| self.clause.contains(&words.start))
    }

    /// The subject of "the preview shows".
    fn speaker(&self) -> Option<Range<usize>> {
        const SPEAKING: [(&str, ()); 3] = [("says show", ()), ("says say", ()), ("says read", ())];
        let (claim, tokens) = (self.claim, &self.claim.tokens);
        let article = self.clause.clone().find(|at| tokens[*at].is("the") || tokens[*at].is("a"))?;
        let verb = (article + 2..self.clause.end)
            .find(|at| is_verb(tokens, *at) && inflected(&SPEAKING, &tokens[*at..]).is_some())?;
        let end = (article + 1..verb).find(|at| !claim.is_content(*at) || tokens[*at].is_in("structure"));
        let subject = article + 1..end.unwrap_or(verb);
        let is_part = !subject.clone().any(|at| is_nowhere(&tokens[at]) || claim.is_used(at));
        (!subject.is_empty() && is_part && after("actor", &tokens[article..]).is_none()).then_some(subject)
    }

    /// "The Loans page": a link to it has those words too.
    fn page(&self) -> Option<Range<usize>> {
        let (claim, name) = (self.claim, self.claim.stated(self.fact)?);
        let is_before = claim.tokens.get(name.end).is_some_and(|next| next.is("page"));
        let is_after = claim.follows(name.start, "of") && claim.follows(name.start - 1, "page");
        if is_before { Some(name.start..name.end + 1) } else { is_after.then(|| name.start - 2..name.end) }
    }

    /// The words that say what the value is, as "status" does in "the status is Open" and in "with status Open".
    fn label(&self) -> Option<Range<usize>> {
        let Self { claim, clause, reach, .. } = self;
        let typed_into =
            claim.known.entries.iter().filter(|(_, text)| self.fact.expected().contains(text)).map(|(label, _)| label);
        let labels = claim.known.labels.iter().chain(typed_into.filter(|_| *reach == Reach::Words));
        let is_unused =
            |words: &Range<usize>| clause.contains(&words.start) && !words.clone().all(|at| claim.is_used(at));
        let known = || labels.flat_map(|label| claim.places(label)).find(is_unused);
        matches!(reach, Reach::Words | Reach::Part).then(|| known().or_else(|| self.label_before_value()))?
    }

    fn label_before_value(&self) -> Option<Range<usize>> {
        let (claim, tokens, value) = (self.claim, &self.claim.tokens, self.claim.stated(self.fact)?);
        let is_link = |at: &usize| {
            !claim.is_content(*at) || ["says be", "shown", "shown-there"].iter().any(|class| tokens[*at].is_in(class))
        };
        let at = (self.clause.start..value.start).rev().find(|at| !is_link(at))?;
        let (token, lead) = (&tokens[at], &tokens[self.clause.start..at]);
        let is_subject =
            tokens[at + 1..value.start].iter().any(|token| token.is_in("says be") || token.is(":") || token.is("has"))
                && !token.is_in("structure")
                && !is_verb(tokens, at);
        let is_label = token.is_form_of("says cost")
            || token.is_in("marked")
            || (is_subject || token.is_form_of("property")) && !is_nowhere(token) && claim.noun(at).is_none();
        let is_reported = lead.iter().any(|token| token.is("that")) && !within("verify-that", lead);
        // In one record, words tell themselves apart. A bare figure does not.
        let is_figure = value.len() == 1 && claim.is_amount(value.start);
        let is_loose = self.reach == Reach::Words || is_figure;
        (is_label && is_loose && !is_reported && !claim.is_used(at) && token.shape == Shape::Word)
            .then_some(at..value.end)
    }
}
