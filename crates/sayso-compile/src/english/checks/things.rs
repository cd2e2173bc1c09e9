//! Facts that name several things at once, or a thing by what it does: "the columns Title and Genre", "those three
//! values", "two Dune", "lets me renew it".

use sayso_core::step::{Check, Comparison, Kind, Name, Ordinal, Set, Step, Value};

use super::facts::is_list;
use crate::english::Scene;
use crate::english::actions::is_deed;
use crate::english::build::{
    cuts, drop_last, inside, items, like, name_from, not, nth, page, past, past_any, value_from,
};
use crate::english::clause::Meaning;
use crate::english::discourse::Fact;
use crate::english::nouns::name::{cardinal, proper, written};
use crate::english::nouns::{Article, Head, Noun, Trait};
use crate::lexicon::{Table, after, inflected, is, skip};
use crate::token::Token;

impl<'t> Scene<'_, 't> {
    /// "the columns Title, Author and Genre", "the tabs Loans and Fees"
    pub(super) fn named_things(&self, holder: &Set, tokens: &'t [Token]) -> Option<Vec<Check>> {
        cuts(tokens).take(3).filter(|(sort, _)| sort.last().is_some_and(Token::is_plural)).find_map(|(sort, names)| {
            let sort = self.unresolved(sort).filter(|sort| {
                sort.plural
                    && sort.label().is_none()
                    && sort.count.is_none()
                    && matches!(sort.article, Article::The | Article::Bare)
            })?;
            let kind = match sort.head? {
                Head::Column | Head::Plain(Kind::Section | Kind::Heading) => Kind::Text,
                Head::Plain(
                    kind @ (Kind::Button | Kind::Link | Kind::Tab | Kind::Option | Kind::Field | Kind::Checkbox),
                ) => kind,
                _ => return None,
            };
            let names = past_any(&["for"], crate::english::build::trim(names));
            let holder = if sort.head == Some(Head::Column) && *holder == page() {
                Set::any(Kind::List)
            } else {
                holder.clone()
            };
            let thing =
                |name| Some(Check::Visible(inside(Set::named(kind, proper(name, self.freely)?), holder.clone())));
            items(names)
                .map(thing)
                .collect::<Option<Vec<_>>>()
                .filter(|checks| checks.len() > 1 && !self.list_goes_on())
        })
    }

    /// "those three values", "the details you entered": all that was typed into the latest form.
    pub(super) fn typed_values(&self, holder: &Set, tokens: &'t [Token]) -> Option<Vec<Check>> {
        tokens.iter().find(|word| word.is_in("values"))?;
        let noun = self
            .unresolved(tokens)
            .filter(|noun| is("values", noun.words) && noun.is_unplaced() && noun.owner.is_none())?;
        (noun.article == Article::That || noun.distinction == Some(Trait::New)).then_some(())?;
        let facts = self
            .discourse
            .recent()
            .map(|(fact, _)| fact)
            .skip_while(|fact| !matches!(fact, Fact::Entry { field: Some(_), .. }));
        let mut entries: Vec<(&String, &Value)> = Vec::new();
        for fact in facts
            .take_while(|fact| !matches!(fact, Fact::Moved) && !matches!(fact, Fact::Step(step) if step.signs_in()))
        {
            match fact {
                Fact::Gap => return None,
                Fact::Entry { label, value, field: Some(_) }
                    if !matches!(value, Value::Password(_))
                        && entries.iter().all(|(own, _)| !own.eq_ignore_ascii_case(label)) =>
                {
                    entries.push((label, value))
                }
                _ => {}
            }
        }
        let is_all = !entries.is_empty() && noun.count.is_none_or(|(_, count)| count as usize == entries.len());
        is_all.then(|| {
            entries
                .into_iter()
                .rev()
                .map(|(label, value)| Check::Shows(holder.clone(), value.clone(), Some(label.clone())))
                .collect()
        })
    }

    /// "two Paper Cranes", "Dune x 2": how many of it a line has.
    pub(super) fn quantity(&self, holder: &Set, tokens: &'t [Token]) -> Option<Vec<Check>> {
        let is_times = |word: &Token| word.is("x") || word.is("×");
        let (count, name) = match tokens {
            [name @ .., times, count] if is_times(times) => (count, name),
            [count, times, name @ ..] if is_times(times) => (count, name),
            // In digits, and of one word, it may be a caption: "3 Loans".
            [count, name @ ..] if count.is_in("cardinal") && name.len() > 1 && name.iter().all(|word| word.named) => {
                (count, name)
            }
            _ => return None,
        };
        let row = Set::Kind(Kind::Row, name_from(&self.literal(name)?));
        let row = if is_list(holder) { inside(row, holder.clone()) } else { row };
        Some(vec![Check::Shows(row, Value::Text(cardinal(count)?.to_string()), Some("quantity".into()))])
    }

    /// "an invitation to sign in"
    pub(super) fn invitation(&self, holder: &Set, tokens: &'t [Token]) -> Option<Vec<Check>> {
        let deed = past("to", after("invitation", after("article a", past_any(&["only", "just"], tokens))?)?)
            .filter(|deed| is_deed(deed))?;
        Some(vec![Check::Compare(Value::Content(holder.clone()), Comparison::Says, Value::Text(written(deed)))])
    }

    /// "Dune heads the list", "the page lets me renew it", "the button can be pressed"
    pub(super) fn said_with_a_verb(&self, tokens: &'t [Token]) -> Option<Meaning<'t>> {
        #[derive(Clone, Copy)]
        enum Said {
            Rank(Ordinal),
            Enabling,
            Usable,
            Thanks,
        }
        const PHRASES: &Table<Said> = &Table::new(&[
            ("heads-list", Said::Rank(Ordinal::Nth(1))),
            ("ends-list", Said::Rank(Ordinal::Last)),
            ("enabling", Said::Enabling),
            ("can-be-used", Said::Usable),
            ("thanking", Said::Thanks),
        ]);
        cuts(tokens).find_map(|(subject, rest)| {
            let has_can = past("can", rest).is_some();
            let rest = skip("adverb", skip("modal", skip("adverb", rest)));
            let (negated, rest) = after("negation", rest).map_or((false, rest), |rest| (true, rest));
            let (said, rest) = inflected(PHRASES, rest)?;
            let noun = self.subject(subject)?;
            let (check, holder) = match said {
                Said::Rank(ordinal) if rest.is_empty() => {
                    let row = nth(ordinal, self.current_rows());
                    (Check::Shows(row.clone(), value_from(&noun.title()?), None), Some(row))
                }
                Said::Enabling if is_deed(rest) => {
                    let holder = self.speaker(&noun)?;
                    (
                        Check::Visible(inside(
                            like(Kind::Control, written(drop_last("pronoun it", rest))),
                            holder.clone(),
                        )),
                        Some(holder),
                    )
                }
                Said::Thanks
                    if !negated
                        && past("for", rest).is_some()
                        && rest.len() <= 6
                        && crate::english::actions::is_wordy(rest) =>
                {
                    let speaker = Some(self.speaker(&noun)?)
                        .filter(|speaker| *speaker != page())
                        .unwrap_or(Set::any(Kind::Message));
                    (
                        Check::Compare(
                            Value::Content(speaker),
                            Comparison::Says,
                            Value::Text(format!("thank {}", written(rest))),
                        ),
                        None,
                    )
                }
                Said::Usable if rest.is_empty() && has_can => {
                    let set = if noun.is_field() {
                        self.field(&noun)
                    } else {
                        self.control(&noun).filter(|_| noun.is_control() || noun.name.is_some())
                    };
                    (Check::Is(set?, sayso_core::step::State::Enabled), None)
                }
                _ => return None,
            };
            let meaning =
                Meaning::checks([if negated { not(check) } else { check }]).holding(holder.filter(|_| !negated));
            Some(meaning.with(|claim| claim.subjects = vec![noun.clone()]).about(noun))
        })
    }

    /// "is downloaded", "is replaced by "No loans"", "is made up of …", "is all that is left"
    pub(super) fn fate(&self, subject: &Noun<'t>, tokens: &'t [Token]) -> Option<Meaning<'t>> {
        if matches!(tokens, [word] if word.is("downloaded")) {
            let is_file = subject.name.is_some() || matches!(subject.words, [word] if word.is("file"));
            return is_file.then(|| Meaning::checks([Check::Visible(Set::Kind(Kind::Download, subject.name.clone()))]));
        }
        if let Some(next) = after("replaced-by", tokens).filter(|_| !subject.is_field() && !subject.is_label) {
            return Some(self.complement(subject, &[], true)?.then(self.sight(next, false)?));
        }
        if let Some(parts) = after("made-up-of", tokens) {
            let checks = items(parts).map(|part| self.quantity(&page(), part)).collect::<Option<Vec<_>>>()?;
            return Some(Meaning::checks(checks.concat()).holding(Some(page())));
        }
        let name: Name = subject.title().filter(|_| is("all-that-is-left", tokens))?;
        let (rows, row) = (self.current_rows(), super::lists::row_among(&self.current_rows(), name));
        Some(
            Meaning::checks([Check::Visible(row.clone()), super::lists::counted(rows, (Comparison::Equal, 1))])
                .holding(Some(row)),
        )
    }

    /// "changes from Open to Closed" says what it was, too.
    pub(super) fn changing(&self, subject: &Noun<'t>, tokens: &'t [Token]) -> Option<Meaning<'t>> {
        let (old, new) = crate::english::build::around(&["to"], past("from", tokens)?).next()?;
        let meaning = self.complement(subject, new, false)?;
        let value = match meaning.steps.last()? {
            Step::Expect { check: Check::Shows(holder, _, Some(label)), .. } => {
                Value::Described(label.clone(), holder.clone())
            }
            Step::Expect { check: Check::Compare(value, Comparison::Equal, _), .. } => value.clone(),
            _ => return None,
        };
        self.discourse.last_action()?;
        Some(
            Meaning::checks([crate::english::build::equal(Value::Before(Box::new(value)), self.given(old)?)])
                .then(meaning),
        )
    }
}
