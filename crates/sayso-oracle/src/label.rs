//! Reads the value that stands under a label: one given exactly, or one that the spec only describes.

use sayso_core::step::{Kind, Set, Unit};
use sayso_core::words::{find_phrase, spanned_tokens, tokens};

use crate::amount::{self, Amount};
use crate::datum::Datum;
use crate::find::{Purpose, best};
use crate::lexicon::{hints, rewordings};
use crate::naming::{Fit, Style, Wanted, covers, telling};
use crate::oracle::{Oracle, Trouble, excerpt};
use crate::perceive::{Role, Thing};

const LONGEST_LABEL: usize = 6;

/// What was read, and whether the label was the very one that was asked for.
pub(crate) struct Reading {
    pub datum: Datum,
    pub is_exact: bool,
}

fn texts(answers: Vec<String>) -> Option<Datum> {
    Datum::either(answers.into_iter().map(Datum::Text))
}

fn is_about(words: &[String], kind: &str) -> bool {
    words.last().is_some_and(|word| hints(kind).iter().any(|hint| telling(hint).contains(word)))
}

/// What a label such as "total number of contacts" or "comment count" counts.
fn counted_things(label: &str) -> Option<String> {
    let words = tokens(label);
    let is_figure = |word: &String| hints("figure").contains(&word.as_str()) || word == "of";
    let things: Vec<&str> = words.iter().filter(|word| !is_figure(word)).map(String::as_str).collect();
    let asks_for_a_count = words.windows(2).any(|pair| is_figure(&pair[0]) && pair[1] == "of")
        || words.last().is_some_and(|word| word.starts_with("count"));
    asks_for_a_count.then(|| things.join(" "))
}

impl Oracle<'_> {
    /// The values under this very label. A column or field counts for more than words that stand beside it.
    fn answers(&self, label: &str, scopes: &[Thing], surely: bool) -> Result<Vec<String>, Trouble> {
        let (view, wanted) = (self.view, Wanted::new(label, Style::Exact));
        let mut answers: Vec<(u8, String)> = Vec::new();
        for scope in scopes {
            answers.extend(self.cell_in(*scope, &wanted).map(|(cell, _)| (0, view.content(cell))));
            let fields = self.of_kind(Kind::Field, Some(&wanted), &[*scope], Purpose::Pick, false)?;
            let distance = if fields.iter().any(|(_, rank)| rank.fit == Fit::Exact) { 1 } else { 3 };
            answers.extend(
                best(&fields)
                    .into_iter()
                    .map(|field| (distance + u8::from(view.role(field.node) == Role::Checkbox), view.content(field))),
            );
            answers.extend(
                view.pairs(*scope, &wanted.words)
                    .into_iter()
                    .filter(|pair| !(surely && pair.is_doubtful))
                    .map(|pair| (if pair.is_doubtful { 4 } else { 2 }, pair.value)),
            );
            // A table of one row is a set of labels and values, laid across.
            let single_rows =
                view.lists().iter().filter(|list| matches!(list.records[..], [only] if scope.holds(only)));
            answers.extend(
                single_rows
                    .filter_map(|list| self.cell_in(list.records[0], &wanted))
                    .map(|(cell, _)| (3, view.content(cell))),
            );
        }
        let closest = answers.iter().map(|(distance, _)| *distance).min();
        Ok(answers.into_iter().filter(|(distance, _)| Some(*distance) == closest).map(|(_, text)| text).collect())
    }

    pub(crate) fn labelled(&self, label: &str, set: &Set) -> Result<Datum, Trouble> {
        let (view, wanted) = (self.view, Wanted::new(label, Style::Exact));
        let scopes = self.some_members(set)?;
        texts(self.answers(label, &scopes, false)?).ok_or_else(|| {
            let is_written =
                scopes.iter().any(|scope| find_phrase(&tokens(view.text(*scope)), &wanted.words).is_some());
            let is_row = scopes.iter().any(|scope| !self.columns_of(*scope).is_empty());
            let message = self.no_value(label, set, scopes[0]);
            let is_renamed =
                is_row && scopes.iter().any(|scope| self.cell_in(*scope, &Wanted::new(label, Style::Like)).is_some());
            // The column may well be there, in a list that was not taken for the main one.
            let is_elsewhere = view.column_headings().any(|column| wanted.is(view.text(column)));
            if is_written || is_renamed || is_elsewhere || !self.memory.spec_names(label) {
                Trouble::Unsure(message)
            } else {
                Trouble::Missing(message)
            }
        })
    }

    fn no_value(&self, label: &str, set: &Set, scope: Thing) -> String {
        let place = if *set == Set::It { self.describe(scope) } else { format!("`{set}`") };
        format!("{place} has no value labelled {}", excerpt(label))
    }

    pub fn is_record(&self, thing: Thing) -> bool {
        self.view.record_around(thing).is_some_and(|(list, record)| record == thing && !self.view.is_page_part(list))
            || self.view.is_card(thing) && thing != self.body()
    }

    fn columns_of(&self, record: Thing) -> &[Thing] {
        self.view.record_around(record).filter(|(_, own)| *own == record).map_or(&[], |(list, _)| &list.columns)
    }

    pub(crate) fn described(&self, label: &str, set: &Set) -> Result<Datum, Trouble> {
        let scopes = self.some_members(set)?;
        if matches!(set.head(), Some((Kind::Area | Kind::Header, _)))
            && let Some(names) = self.names_at_the_top(label, &scopes)
        {
            return Ok(names);
        }
        let read =
            self.under_label(label, &scopes)?.map(|reading| reading.datum).or_else(|| self.by_type(label, &scopes));
        read.ok_or_else(|| Trouble::Unsure(self.no_value(label, set, scopes[0])))
    }

    /// Where the top of a page says who is signed in, "the name" there is the user's or the heading's, and no field's.
    fn names_at_the_top(&self, label: &str, scopes: &[Thing]) -> Option<Datum> {
        let view = self.view;
        let says_who = |piece: &usize| {
            view.plain_label(view.thing(*piece)).is_some_and(|own| telling(own) == telling("signed in as"))
        };
        let (scope, piece) = scopes
            .iter()
            .filter(|_| tokens(label) == ["name"])
            .find_map(|scope| Some((*scope, view.pieces(*scope).find(says_who)?)))?;
        let user = view.pairs(scope, &tokens(view.plain_label(view.thing(piece))?)).pop()?.value;
        let headings =
            view.main_headings().into_iter().filter(|heading| scopes.iter().any(|scope| scope.holds(*heading)));
        texts(headings.map(|heading| view.text(heading).to_owned()).chain([user]).collect())
    }

    /// The value under a label that is this one or, failing that, the closest to it.
    pub(crate) fn under_label(&self, label: &str, scopes: &[Thing]) -> Result<Option<Reading>, Trouble> {
        let loosely = |datum| Reading { datum, is_exact: false };
        if let Some(things) = counted_things(label) {
            return Ok(self.number_of(label, &things, scopes)?.map(loosely));
        }
        if let Some(datum) = texts(self.answers(label, scopes, false)?) {
            return Ok(Some(Reading { datum, is_exact: true }));
        }
        let wanted = telling(label);
        let others: Vec<Vec<String>> =
            rewordings(&tokens(label)).iter().map(|words| telling(&words.join(" "))).collect();
        let distance = |own: &[String]| match own.len().abs_diff(wanted.len()) {
            extra if covers(own, &wanted) => Some(extra * 2),
            // The "reporter name" is under "Reporter".
            _ if is_about(&wanted, "title") && own == &wanted[..wanted.len() - 1] => Some(1),
            // The "delivery charge" is under "Delivery".
            _ if is_about(&wanted, "money") && wanted.len() > 1 && own.ends_with(&wanted[..wanted.len() - 1]) => {
                Some(3)
            }
            lacking
                if covers(&wanted, own)
                    && covers(own, &wanted[wanted.len().checked_sub(1)?..])
                    && self.is_implied(&wanted, own, scopes) =>
            {
                Some(lacking * 2 + 1)
            }
            _ => others.iter().any(|other| other == own).then_some(LONGEST_LABEL * 2),
        };
        let answers = self.closest(scopes, distance, |_| true)?;
        let titled = || {
            let parts = best(&self.sections(Some(&Wanted::new(label, Style::Like)), scopes));
            let rest = |part: &Thing| self.view.filled_text(*part).split_once('\n').map(|(_, rest)| rest.to_owned());
            texts(
                parts
                    .iter()
                    .filter(|part| {
                        !self.view.main_headings().iter().any(|heading| part.holds(*heading))
                            && self.view.text(**part).len() <= 400
                    })
                    .filter_map(rest)
                    .collect(),
            )
        };
        Ok(texts(answers).or_else(titled).map(loosely))
    }

    /// Whether the words that a label lacks go without saying: the "Total" of a page headed "Order" is the order total.
    fn is_implied(&self, wanted: &[String], label: &[String], scopes: &[Thing]) -> bool {
        let view = self.view;
        let own = scopes.iter().filter(|scope| self.is_record(**scope)).map(|scope| view.text(*scope));
        let headings = view.main_headings().into_iter().map(|heading| view.text(heading));
        let mut context = telling(
            &own.chain(headings)
                .chain([view.snapshot().title.as_str()])
                .chain(hints("plain").iter().copied())
                .collect::<Vec<_>>()
                .join(" "),
        );
        context.extend_from_slice(label);
        covers(&context, wanted)
    }

    /// The answers under those labels in the scopes that are at the least distance.
    fn closest(
        &self,
        scopes: &[Thing],
        distance: impl Fn(&[String]) -> Option<usize>,
        fits: impl Fn(&str) -> bool,
    ) -> Result<Vec<String>, Trouble> {
        let view = self.view;
        let mut labels: Vec<String> = Vec::new();
        for scope in scopes {
            labels.extend(self.columns_of(*scope).iter().map(|column| view.text(*column).to_owned()));
            labels.extend(view.controls(*scope).filter(|node| view.role(*node).is_field()).map(|node| view.name(node)));
            let pieces = view
                .pieces(*scope)
                .filter(|piece| view.node(*piece).tag.is_empty())
                .map(|piece| view.text(view.thing(piece)));
            labels.extend(
                pieces
                    .filter(|text| text.len() <= 120 && !text.ends_with(['?', '!', '.']))
                    .map(|text| text.split([':', '=']).next().unwrap_or(text).trim().to_owned()),
            );
        }
        labels.sort();
        labels.dedup();
        let mut ranked: Vec<(usize, String)> = labels
            .into_iter()
            .filter_map(|label| {
                Some((distance(&Some(telling(&label)).filter(|own| (1..=LONGEST_LABEL).contains(&own.len()))?)?, label))
            })
            .collect();
        ranked.sort();
        for group in ranked.chunk_by(|a, b| a.0 == b.0) {
            let mut answers = Vec::new();
            for (_, label) in group {
                answers.extend(
                    self.answers(label, scopes, true)?.into_iter().filter(|answer| fits(answer) && answer != label),
                );
            }
            if !answers.is_empty() {
                return Ok(answers);
            }
        }
        Ok(Vec::new())
    }

    /// How many things the page says there are or, where it gives no figure, lists.
    fn number_of(&self, label: &str, things: &str, scopes: &[Thing]) -> Result<Option<Datum>, Trouble> {
        let (view, wanted) = (self.view, telling(things));
        let figure = |text: &str| {
            amount::whole(text.trim_matches(['(', ')']), self.lang()).filter(|amount| amount.unit == Unit::Number)
        };
        let figures =
            |texts: Vec<String>| Datum::either(texts.iter().filter_map(|text| figure(text)).map(Datum::Amount));
        if let Some(datum) = figures(self.answers(label, scopes, false)?) {
            return Ok(Some(datum));
        }
        let plain = |own: &[String]| {
            own.iter().filter(|word| !is_about(std::slice::from_ref(word), "figure")).cloned().collect::<Vec<_>>()
        };
        let is_the_same = |own: &[String]| (covers(&plain(own), &wanted) && covers(&wanted, &plain(own))).then_some(0);
        let labelled = || self.closest(scopes, is_the_same, |answer| figure(answer).is_some()).ok().and_then(figures);
        let around_rows: Vec<Thing> = scopes.iter().flat_map(|scope| self.around_rows(*scope)).collect();
        // "3 Open" gives the number of open issues, but "Issues 11" does not.
        let beside = |words: &[String], before: bool| {
            let within = |things: &[Thing]| {
                figures(
                    things
                        .iter()
                        .flat_map(|thing| self.figures_beside(view.filled_text(*thing), words, before))
                        .collect(),
                )
            };
            within(&around_rows).or_else(|| within(scopes))
        };
        // "Likes" and "3" may be two boxes, or two controls, that share a third.
        let boxed = || {
            let is_its_own = |node: usize| {
                let text = view.text(view.thing(node));
                text.len() <= things.len() + 16 && {
                    let (own, other): (Vec<_>, Vec<_>) =
                        text.split_whitespace().partition(|word| figure(word).is_none());
                    other.len() == 1 && !wanted.is_empty() && telling(&own.join(" ")) == wanted
                }
            };
            let boxes = around_rows.iter().flat_map(|part| view.elements(*part, is_its_own));
            figures(boxes.flat_map(|thing| view.text(thing).split_whitespace().map(str::to_owned)).collect())
        };
        let qualifier = &wanted[..wanted.len().saturating_sub(1)];
        let pictured = || {
            let icon = Wanted::new(tokens(things).last()?.trim_end_matches('s'), Style::Icon);
            let holders = scopes.iter().flat_map(|scope| view.controls(*scope)).map(|node| view.thing(node));
            figures(
                holders
                    .filter(|thing| icon.is_pictured_by(&view.icon_words(*thing)))
                    .map(|thing| view.text(thing).to_owned())
                    .collect(),
            )
        };
        let alone =
            || figures(scopes.iter().map(|scope| view.text(*scope).to_owned()).collect()).filter(|_| wanted.is_empty());
        // A pager says "1-10 of 23", and not of what.
        let paged = || {
            let with_its_bar = |scope: &Thing| {
                view.lineage(scope.node)
                    .map(|outer| view.thing(outer))
                    .take_while(|outer| view.text(*outer).len() <= 120)
                    .last()
                    .unwrap_or(*scope)
            };
            let lines = scopes.iter().flat_map(|scope| view.text(with_its_bar(scope)).lines()).map(tokens);
            let total = |words: Vec<String>| {
                words
                    .windows(3)
                    .find(|three| {
                        three[1] == "of"
                            && three[0].starts_with(|first: char| first.is_ascii_digit())
                            && (three[0].contains('-') || words.len() > 3)
                    })
                    .map(|three| three[2].clone())
            };
            figures(lines.filter_map(total).collect())
                .filter(|_| wanted.len() <= 1 && !scopes.iter().any(|scope| self.is_record(*scope)))
        };
        let listed = || {
            let lists = best(&self.described_lists(&Wanted::new(things, Style::Like), scopes));
            let rows = best(&self.of_kind(Kind::Row, None, &lists, Purpose::Survey, false).ok()?);
            let is_menu = |row: &Thing| view.record_around(*row).is_some_and(|(list, _)| view.is_menu_bar(list));
            (!rows.is_empty()
                && !rows.iter().any(is_menu)
                && !scopes.iter().any(|scope| self.is_record(*scope) && self.view.main_lists(*scope).is_empty()))
            .then(|| Datum::Amount(Amount::new(Unit::Number, rows.len())))
        };
        Ok(beside(&wanted, true)
            .or_else(|| beside(qualifier, true))
            .or_else(labelled)
            .or_else(|| beside(&wanted, false))
            .or_else(boxed)
            .or_else(pictured)
            .or_else(alone)
            .or_else(paged)
            .or_else(listed))
    }

    /// What comes before and after the rows of a scope's list. A figure there is about them all, and one in a row is not.
    pub(crate) fn around_rows(&self, scope: Thing) -> Vec<Thing> {
        let lists =
            if self.is_record(scope) && !scope.holds(self.body()) { Vec::new() } else { self.view.main_lists(scope) };
        let rows = || lists.iter().flat_map(|list| &list.records);
        match rows().map(|row| row.node).min().zip(rows().map(|row| row.end).max()) {
            Some((first, last)) => [Thing { end: first, ..scope }, Thing { node: last, ..scope }]
                .into_iter()
                .filter(|part| part.node < part.end)
                .collect(),
            None => vec![scope],
        }
    }

    /// The numbers that stand just before, or just after, these words on one line. Of "1-10 of 23" that is the last.
    pub(crate) fn figures_beside(&self, text: &str, words: &[String], before: bool) -> Vec<String> {
        let mut found = Vec::new();
        for line in text.lines().filter(|_| !words.is_empty()) {
            let own: Vec<String> = spanned_tokens(line).into_iter().map(|(token, _)| token).collect();
            let says = |words_there: &[String]| covers(&telling(&words_there.join(" ")), words);
            for (at, token) in own
                .iter()
                .enumerate()
                .filter(|(_, token)| token.chars().all(|letter| letter.is_ascii_digit() || letter == ','))
            {
                let neighbours = if before {
                    own.get(at + 1..at + 1 + words.len())
                } else {
                    at.checked_sub(words.len()).map(|start| &own[start..at]).filter(|_| at + 1 == own.len())
                };
                found.extend(neighbours.is_some_and(says).then(|| token.clone()));
            }
        }
        found
    }

    /// With no label to go by, a price is the one sum of money in a record, and a name its title.
    fn by_type(&self, label: &str, scopes: &[Thing]) -> Option<Datum> {
        let (view, words) = (self.view, telling(label));
        if Self::is_title_label(label) {
            let title = |scope: &Thing| {
                if self.is_record(*scope) {
                    Some(view.title_of(*scope))
                } else {
                    view.main_headings().first().map(|heading| view.text(*heading).to_owned())
                }
            };
            return texts(scopes.iter().filter_map(title).collect());
        }
        // The "invoice number" is the one in the heading "Invoice 1042".
        if let [sort, number] = &tokens(label)[..]
            && number == "number"
            && scopes.iter().all(|scope| scope.holds(self.body()))
        {
            let after_sort = |heading: &Thing| {
                let text = view.text(*heading);
                let mut words = text.split_whitespace().skip_while(|word| !word.eq_ignore_ascii_case(sort));
                let word = words.nth(1)?.trim_matches(|letter: char| !letter.is_alphanumeric());
                word.contains(char::is_numeric).then(|| word.to_owned())
            };
            return texts(view.main_headings().iter().filter_map(after_sort).collect());
        }
        let units =
            [("money", Unit::Money), ("date", Unit::Date), ("percent", Unit::Percent), ("duration", Unit::Duration)];
        let (_, unit) = units.into_iter().find(|(kind, _)| is_about(&words, kind))?;
        let lacks_column = |columns: &[Thing]| {
            !columns.is_empty() && !columns.iter().any(|column| telling(view.text(*column)).first() == words.last())
        };
        // Under another column heading, or with a word too many, it is some other amount.
        if !self.is_implied(&words, &words[words.len() - 1..], scopes)
            || scopes.iter().any(|scope| lacks_column(self.columns_of(*scope)))
                && !["price", "cost", "amount"].contains(&label)
        {
            return None;
        }
        // On a page of its own, what is in other records is theirs.
        let own_text = |scope: &Thing| {
            let is_own = |piece: &usize| {
                self.is_record(*scope)
                    || view.furniture_around(view.thing(*piece)).is_none()
                        && view.record_around(view.thing(*piece)).is_none_or(|(list, _)| view.is_page_part(list))
            };
            if self.is_record(*scope) {
                view.filled_text(*scope).to_owned()
            } else {
                view.pieces(*scope)
                    .filter(is_own)
                    .map(|piece| view.text(view.thing(piece)))
                    .collect::<Vec<_>>()
                    .join("\n")
            }
        };
        let found = scopes.iter().flat_map(|scope| amount::of_unit(&own_text(scope), unit, self.lang()));
        Datum::either(found.filter(|found| found.amount.unit == unit).map(|found| Datum::Amount(found.amount)))
    }

    /// Whether a label only asks for what a thing is called.
    pub(crate) fn is_title_label(label: &str) -> bool {
        let words = telling(label);
        is_about(&words, "title")
            && words[..words.len() - 1].iter().all(|word| is_about(std::slice::from_ref(word), "plain"))
    }

    pub(crate) fn typed_by_label(&self, label: &str, scopes: &[Thing]) -> Option<Datum> {
        self.by_type(label, scopes).filter(|_| !Self::is_title_label(label))
    }
}
