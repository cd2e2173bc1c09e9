//! `shows`: whether a value stands whole in a thing, and under its label if it has one.
//!
//! Words that are only part of a longer name, a figure among others of its kind, and a value under some other label all
//! leave the answer unknown.

use sayso_core::snapshot::flag;
use sayso_core::step::{Comparison, Kind, Name, Set, Unit, Value};
use sayso_core::words::{find_phrase, spanned_tokens, tokens};

use crate::amount::{self, Amount};
use crate::check::{Finding, Truth};
use crate::datum::Datum;
use crate::find::best;
use crate::kinds::is_only_a_shape;
use crate::lexicon::hints;
use crate::naming::{Style, Wanted};
use crate::oracle::{Oracle, Trouble, excerpt};
use crate::paraphrase::mentions;
use crate::perceive::{Role, Thing};

/// In a longer text a bare number may be anything.
const SHORT: usize = 240;

/// Whether `phrase` stands in `text` as a value of its own, and not as part of a longer name or of a sentence.
pub(crate) fn stands_whole(text: &str, phrase: &str) -> bool {
    let wanted = tokens(phrase);
    let (words, spans): (Vec<String>, Vec<_>) = spanned_tokens(text).into_iter().unzip();
    let is_name = |word: &str| word.starts_with(|first: char| first.is_uppercase() || first.is_numeric());
    let is_distinct = phrase.contains(' ') || is_name(phrase) || !phrase.chars().all(char::is_alphabetic);
    let goes_on = |own: usize, other: usize| {
        let (first, second) = (own.min(other), own.max(other));
        let neighbour = spans[other].slice(text);
        // What stands before "INV-1042" says what it is the number of.
        let starts_line = other < own
            && (other == 0 && sayso_core::words::is_function_word(&words[other])
                || words[own].contains(char::is_numeric));
        text[spans[first].end..spans[second].start] == *" "
            && !starts_line
            && if is_distinct {
                // "Gold plus" is another name than "Gold", but "Ida is in" and "Ida added" go on as a sentence does.
                let is_sentence = sayso_core::words::is_function_word(&words[other]) || words[other].ends_with("ed");
                is_name(neighbour) && (other > own || is_name(spans[own].slice(text)))
                    || other > own && !is_sentence && !words[own].contains(char::is_numeric)
            } else {
                !(other < own && ["by", "as", "to"].contains(&words[other].as_str())
                    || other > own && first > 0 && words[first - 1] == "by")
            }
    };
    let mut places = words.windows(wanted.len().max(1)).enumerate().filter(|(_, window)| *window == wanted);
    places.any(|(first, _)| {
        let last = first + wanted.len() - 1;
        !(first > 0 && goes_on(first, first - 1) || last + 1 < words.len() && goes_on(last, last + 1))
    }) && mentions(text, &wanted) == Truth::True
}

impl Oracle<'_> {
    pub(crate) fn showing(&self, set: &Set, value: &Value, label: Option<&str>) -> Result<Finding, Trouble> {
        let wanted = self.value(value)?;
        if wanted.is_blank() && !matches!(value, Value::Text(_)) {
            return Err(Trouble::Unsure(format!("`{value}` is blank, so there is nothing to look for")));
        }
        let scopes =
            self.some_members(set).map_err(|trouble| self.blame_if_nowhere(trouble, Comparison::Contains, &wanted))?;
        let is_one_place = matches!(set.head(), Some((kind, name)) if name.is_none() && crate::missing::is_elusive(kind) || kind == Kind::Area || kind == Kind::Part && matches!(name, Some(Name::Like(_))) && !scopes.iter().any(|scope| self.is_record(*scope)));
        let groups: Vec<&[Thing]> =
            if is_one_place || is_only_a_shape(set) { vec![&scopes] } else { scopes.chunks(1).collect() };
        let findings =
            groups.into_iter().map(|scopes| self.shown_in(scopes, &wanted, label)).collect::<Result<Vec<_>, _>>()?;
        let truth = Truth::agreed(findings.iter().map(|(truth, _)| *truth));
        let lacks_year =
            |scope: &Thing| matches!(&wanted, Datum::Amount(date) if amount::has_day_of(self.view.text(*scope), date));
        let truth = if truth == Truth::False && scopes.iter().any(lacks_year) { Truth::Unknown } else { truth };
        let observed = crate::oracle::listing(findings.into_iter().map(|(_, observed)| observed));
        let expected =
            format!("{set} shows {wanted}{}", label.map(|label| format!(" as {}", excerpt(label))).unwrap_or_default());
        Ok(Finding { truth, expected, observed })
    }

    fn shown_in(&self, scopes: &[Thing], wanted: &Datum, label: Option<&str>) -> Result<(Truth, String), Trouble> {
        let view = self.view;
        let anywhere = |is_labelled| Truth::any(scopes.iter().map(|scope| self.stands_in(*scope, wanted, is_labelled)));
        let content = || excerpt(&scopes.iter().map(|scope| view.filled_text(*scope)).collect::<Vec<_>>().join(" "));
        let Some(label) = label else { return Ok((anywhere(false), content())) };
        let is_title = Self::is_title_label(label);
        if is_title && let Some(title) = self.title_with(scopes, wanted) {
            return Ok((Truth::True, excerpt(&title)));
        }
        let reading = self.under_label(label, scopes)?;
        let is_exact = reading.as_ref().is_some_and(|reading| reading.is_exact);
        match reading.map(|reading| reading.datum).or_else(|| self.typed_by_label(label, scopes)) {
            Some(datum) => {
                // Of labels that are only like the wanted one, that of a figure is not that of a name.
                let mut found = datum.clone().alternatives();
                let is_of_its_type = |found: &Datum| self.amount(found).is_some() == self.amount(wanted).is_some();
                if !is_exact && self.amount(wanted).is_none() && found.iter().any(is_of_its_type) {
                    found.retain(is_of_its_type);
                }
                let truth = Truth::agreed(found.iter().map(|found| self.is_value(found, wanted)));
                // A heading may have a link beside it, and the value below.
                let mut titled = best(&self.sections(Some(&Wanted::new(label, Style::Like)), scopes)).into_iter();
                if truth == Truth::False
                    && self.is_beside_link(&datum)
                    && titled.any(|part| self.stands_in(part, wanted, false) == Truth::True)
                {
                    return Ok((Truth::True, content()));
                }
                // A discount is written with or without its minus sign.
                let is_deduction = tokens(label).last().is_some_and(|word| hints("deduction").contains(&word.as_str()));
                if is_deduction
                    && self
                        .amounts(&datum, None)
                        .iter()
                        .all(|found| self.amount(wanted).is_some_and(|wanted| found.size == -wanted.size))
                    && !self.amounts(&datum, None).is_empty()
                {
                    return Ok((Truth::True, datum.to_string()));
                }
                // A label that was only like the wanted one may be another.
                let is_in_doubt = truth == Truth::False
                    && (!is_exact || self.is_beside_link(&datum))
                    && anywhere(false) != Truth::False;
                Ok((if is_in_doubt { Truth::Unknown } else { truth }, datum.to_string()))
            }
            None if tokens(label) == ["title"] && !scopes.iter().any(|scope| self.is_record(*scope)) => {
                let headings = view.main_headings().into_iter().map(|heading| self.describe(heading));
                Ok((anywhere(true).min(Truth::Unknown), format!("the heading is {}", crate::oracle::listing(headings))))
            }
            None if anywhere(true) == Truth::False && self.is_the_pages_own(label, wanted, scopes) => {
                Ok((Truth::Unknown, format!("{} is labelled so, but not in {}", wanted, content())))
            }
            None => Ok((anywhere(true), format!("nothing is labelled {} in {}", excerpt(label), content()))),
        }
    }

    /// Whether the page has the value under this very label: outside all its records or, as a section may have been
    /// taken to end too soon, anywhere if the `scopes` are sections or blocks of a sidebar.
    fn is_the_pages_own(&self, label: &str, wanted: &Datum, scopes: &[Thing]) -> bool {
        let page = self.view.page();
        let is_data = |scope: &Thing| self.is_record(*scope) && self.view.furniture_around(*scope).is_none();
        if !scopes.iter().any(is_data)
            && let Ok(Some(reading)) = self.under_label(label, &[page])
            && reading.is_exact
            && self.is_value(&reading.datum, wanted) == Truth::True
        {
            return true;
        }
        let pairs = self.around_rows(page).into_iter().flat_map(|part| self.view.pairs(part, &tokens(label)));
        pairs
            .filter(|pair| !pair.is_doubtful)
            .any(|pair| self.is_value(&Datum::Text(pair.value), wanted) == Truth::True)
    }

    /// Whether what was read as a value is only a control that edits it, such as "Change".
    fn is_beside_link(&self, found: &Datum) -> bool {
        found.as_text().is_some_and(|text| hints("editing").contains(&text.to_lowercase().as_str()))
    }

    /// The heading, or the page's title, that has the value.
    fn title_with(&self, scopes: &[Thing], wanted: &Datum) -> Option<String> {
        let (view, wanted) = (self.view, wanted.as_text()?);
        let is_inside = |heading: &Thing| scopes.iter().any(|scope| scope.holds(*heading));
        let is_record = scopes.iter().any(|scope| self.is_record(*scope));
        let is_whole_page = scopes.iter().any(|scope| scope.holds(self.body()));
        let headings: Vec<_> = view.headings().into_iter().filter(|(heading, _)| is_inside(heading)).collect();
        let own = if is_whole_page { view.main_headings() } else { view.foremost(headings.clone()) };
        let of_dialog = view
            .modal()
            .map(|modal| view.foremost(headings.iter().copied().filter(|(heading, _)| modal.holds(*heading)).collect()))
            .unwrap_or_default();
        let mut titles: Vec<String> =
            own.iter().chain(&of_dialog).map(|heading| view.text(*heading).to_owned()).collect();
        titles.extend(scopes.iter().filter(|_| is_record).map(|scope| view.title_of(*scope)));
        titles.extend((is_whole_page && own.is_empty()).then(|| view.snapshot().title.clone()));
        let words = tokens(&wanted);
        // What the browser tab is called after, and has a line of its own in the scope, is what the page is about.
        let has_own_line = |scope: &Thing| {
            view.pieces(*scope).any(|piece| {
                let piece = view.thing(piece);
                tokens(view.text(piece)) == words
                    && view.record_around(piece).is_none_or(|(list, _)| view.is_page_part(list))
                    && view.lineage(piece.node).all(|outer| view.role(outer) == Role::Plain)
                    && view.furniture_around(piece).is_none_or(|(kind, _)| kind == Kind::Sidebar)
            })
        };
        if !own.iter().any(|heading| view.node(heading.node).tag == "h1") {
            let first = Some(self.tab_name()).filter(|name| tokens(name) == words);
            titles.extend(first.filter(|_| !is_record && scopes.iter().any(has_own_line)).map(str::to_owned));
        }
        titles.into_iter().find(|title| tokens(title) == words || stands_whole(title, &wanted))
    }

    fn amount(&self, wanted: &Datum) -> Option<Amount> {
        match wanted {
            Datum::Amount(amount) => Some(amount.clone()),
            _ => amount::whole(&wanted.as_text()?, self.lang()),
        }
    }

    /// Whether what stands under a label is the value, or has it as one of several.
    fn is_value(&self, found: &Datum, wanted: &Datum) -> Truth {
        if let Some(amount) = self.amount(wanted) {
            let as_written =
                found.as_text().zip(wanted.as_text()).is_some_and(|(found, wanted)| tokens(&found) == tokens(&wanted));
            return if as_written { Truth::True } else { self.equal(found, &Datum::Amount(amount)) };
        }
        match (self.equal(found, wanted), found.as_text(), wanted.as_text()) {
            (Truth::False, Some(found), Some(wanted)) if stands_whole(&found, &wanted) => Truth::True,
            (Truth::False, Some(found), Some(wanted)) => self.in_part(&found, &wanted),
            (truth, ..) => truth,
        }
    }

    /// Words that are there, though not as a value of their own, or nearly there, contradict nothing.
    fn in_part(&self, text: &str, wanted: &str) -> Truth {
        let is_there =
            self.compare(&Datum::Text(text.to_owned()), Comparison::Contains, &Datum::Text(wanted.to_owned()))
                != Truth::False;
        // A name that ends in small letters may have been taken with more words than it has.
        let capitals: Vec<&str> = wanted.split(' ').take_while(|word| !word.starts_with(char::is_lowercase)).collect();
        let is_overlong = !self.memory.spec_has_in_quotes(wanted)
            && find_phrase(&tokens(text), &tokens(&capitals.join(" "))).is_some()
            && !self.was_seen(&tokens(wanted));
        if is_there || is_overlong || self.is_put_together(text, wanted) { Truth::Unknown } else { Truth::False }
    }

    /// Whether a phrase of a name and a figure, such as "2 Oak bench", may sum up a row of `text` that has them apart.
    pub(crate) fn is_put_together(&self, text: &str, phrase: &str) -> bool {
        let of_kind = |starts: fn(char) -> bool| {
            tokens(&phrase.split(' ').filter(|word| word.starts_with(starts)).collect::<Vec<_>>().join(" "))
        };
        let (name, figures) = (of_kind(char::is_uppercase), of_kind(char::is_numeric));
        let has_both = |row: &Thing| {
            let own = self.view.filled_text(*row);
            let words = tokens(own);
            find_phrase(&words, &name).is_some()
                && figures.iter().all(|figure| words.contains(figure))
                && find_phrase(&words, &tokens(phrase)).is_none()
                && text.contains(own)
        };
        !figures.is_empty()
            && !self.was_seen(&tokens(phrase))
            && self
                .view
                .lists()
                .iter()
                .filter(|list| !list.columns.is_empty())
                .flat_map(|list| &list.records)
                .any(has_both)
    }

    /// Whether the value is anywhere in the scope. `is_labelled` says that it should have been under a label that is
    /// not there, so that it counts only where it cannot be some other value.
    fn stands_in(&self, scope: Thing, wanted: &Datum, is_labelled: bool) -> Truth {
        let (view, text) = (self.view, self.view.filled_text(scope));
        let is_record = self.is_record(scope);
        let Some(phrase) = wanted.as_text() else { return Truth::Unknown };
        if let Some(amount) = self.amount(wanted) {
            let found: Vec<_> = amount::of_unit(text, amount.unit, self.lang())
                .into_iter()
                .filter(|found| !found.in_word)
                .map(|found| found.amount)
                .collect();
            let is_it = |found: &Amount| {
                self.equal(&Datum::Amount(found.clone()), &Datum::Amount(amount.clone())) == Truth::True
            };
            let is_plain = is_record || amount.unit != Unit::Number || text.len() <= SHORT || phrase.len() > 3;
            let has_columns =
                view.record_around(scope).is_some_and(|(list, record)| record == scope && !list.columns.is_empty());
            let is_alone =
                is_record && !has_columns && found.iter().all(|found| is_it(found) || found.unit != amount.unit)
                    || !is_record && text.len() <= SHORT && found.len() == 1 && !text.contains(':');
            return match found.iter().any(is_it) {
                true if is_plain && (!is_labelled || is_alone) => Truth::True,
                true => Truth::Unknown,
                false if found.iter().any(|found| found.size.abs() == amount.size.abs()) => Truth::Unknown,
                false => self.in_part(text, &phrase),
            };
        }
        let words = tokens(&phrase);
        let is_whole = |place: &Thing| {
            let holder = if view.node(place.node).tag.is_empty() { view.node(place.node).parent } else { place.node };
            let is_offer = !is_record
                && view.lineage(place.node).any(|outer| {
                    scope.has(outer)
                        && scope.node != outer
                        && matches!(view.role(outer), Role::Option | Role::Tab)
                        && scope.holds(self.body())
                });
            let is_anothers = || {
                // A cell of several lines, such as an address, has several values.
                let is_compound = view.text(view.block_around(place.node)).contains('\n')
                    || view.lineage(place.node).any(|outer| view.node(outer).tag == "address");
                view.column_of(*place).is_some() && !is_compound
                    || view
                        .furniture_around(*place)
                        .is_some_and(|(_, region)| !region.holds(scope) && scope.holds(self.body()))
                    || view.record_around(*place).is_some_and(|(list, record)| {
                        record != scope && scope.holds(record) && !view.is_page_part(list) && list.records.len() > 1
                    })
                    || self.follows_label(*place)
            };
            let is_telling = is_record
                || words.len() > 1
                || phrase.contains('@')
                || view.node(holder).is(flag::FILLED) && view.role(holder) != Role::Button;
            stands_whole(view.filled_text(*place), &phrase)
                && mentions(view.filled_text(view.block_around(place.node)), &words) == Truth::True
                && !is_offer
                && (!is_labelled
                    || is_telling
                        && (is_record
                            || view.text(view.block_around(place.node)).lines().any(|line| tokens(line) == words))
                        && (words.len() > 4
                            || phrase.contains('@') && text.matches('@').count() == 1
                            || !is_anothers()))
        };
        let in_fields = view.controls(scope).filter(|node| view.role(*node).is_field()).map(|node| view.thing(node));
        let mut places = view.wherever(scope, words.len(), |found| found == words).into_iter().chain(in_fields);
        if places.any(|place| is_whole(&place)) { Truth::True } else { self.in_part(text, &phrase) }
    }

    /// Whether something comes straight after words that are plainly a label.
    fn follows_label(&self, place: Thing) -> bool {
        let view = self.view;
        let before = view.pieces(Thing { node: place.node.saturating_sub(12), end: place.node }).last();
        before.is_some_and(|piece| {
            view.plain_label(view.thing(piece))
                .is_some_and(|label| view.text(view.thing(piece)).len() <= label.len() + 1)
        })
    }
}
