//! Reads numbers, money, percentages, durations and dates out of text, in the page's locale.

use std::fmt;

use jiff::civil::Date;
use rust_decimal::Decimal;
use rust_decimal::prelude::ToPrimitive;
use sayso_core::scenario::Span;
use sayso_core::step::Unit;
use sayso_core::words::{is_currency_sign, tokens};

use crate::lexicon::seconds_in;

pub const DAY: i64 = 86_400;
const EPOCH: Date = Date::constant(1970, 1, 1);
const MONTHS: [&str; 12] = [
    "january",
    "february",
    "march",
    "april",
    "may",
    "june",
    "july",
    "august",
    "september",
    "october",
    "november",
    "december",
];
const CURRENCY_CODES: &[(&str, &str)] = &[
    ("USD", "$"),
    ("EUR", "€"),
    ("GBP", "£"),
    ("JPY", "¥"),
    ("INR", "₹"),
    ("CAD", "$"),
    ("AUD", "$"),
    ("CHF", "CHF"),
    ("SEK", "kr"),
    ("NOK", "kr"),
    ("DKK", "kr"),
    ("kr", "kr"),
    ("PLN", "zł"),
    ("zł", "zł"),
    ("CZK", "Kč"),
    ("Kč", "Kč"),
];
const DECIMAL_COMMA: &[&str] = &[
    "de", "fr", "es", "it", "pt", "nl", "sv", "da", "nb", "no", "fi", "pl", "cs", "ru", "uk", "tr", "el", "hu", "ro",
    "id", "vi",
];

#[derive(Clone, Debug, PartialEq)]
pub struct Amount {
    pub unit: Unit,
    /// Seconds for a duration, and seconds since 1970 for a date.
    pub size: Decimal,
    pub currency: String,
}

impl Amount {
    pub fn new(unit: Unit, size: impl Into<Decimal>) -> Self {
        Self { unit, size: size.into(), currency: String::new() }
    }
}

impl fmt::Display for Amount {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let seconds = self.size.to_i64().unwrap_or_default();
        match self.unit {
            Unit::Number => write!(f, "{}", self.size),
            Unit::Money if self.size.scale() > 2 => write!(f, "{}{:.2}", self.currency, self.size.round_dp(2)),
            Unit::Money => write!(f, "{}{}", self.currency, self.size),
            Unit::Percent => write!(f, "{}%", self.size),
            Unit::Duration => write!(f, "{:#}", jiff::SignedDuration::from_secs(seconds)),
            Unit::Date => match EPOCH.at(0, 0, 0, 0).checked_add(jiff::SignedDuration::from_secs(seconds)) {
                Ok(time) if seconds % DAY == 0 => write!(f, "{}", time.date()),
                Ok(time) => write!(f, "{} {}", time.date(), time.time()),
                Err(_) => f.write_str("a date out of range"),
            },
        }
    }
}

/// An amount and its place in a text.
#[derive(Clone, Debug)]
pub struct Found {
    pub amount: Amount,
    pub span: Span,
    /// It is part of a word, as in "250g" or "INV-17".
    pub in_word: bool,
}

/// The amount that is all of `text`, if there is one. "007" and "A4" are not amounts.
pub fn whole(text: &str, lang: &str) -> Option<Amount> {
    let text = text.trim();
    let leading_zero = text.starts_with('0') && text.as_bytes().get(1).is_some_and(u8::is_ascii_digit);
    let all = |unit| of_unit(text, unit, lang).into_iter().find(|found| found.span == Span::all_of(text));
    let found = [Unit::Date, Unit::Duration, Unit::Number].into_iter().find_map(all)?;
    (!leading_zero || found.amount.unit != Unit::Number).then_some(found.amount)
}

/// Every amount in `text` that could be read as `unit`. Any figure could be a number; money needs a currency.
pub fn of_unit(text: &str, unit: Unit, lang: &str) -> Vec<Found> {
    match unit {
        Unit::Date => dates(text, lang),
        Unit::Duration => durations(text, lang),
        Unit::Number => figures(text, lang),
        Unit::Money | Unit::Percent => {
            figures(text, lang).into_iter().filter(|found| found.amount.unit == unit).collect()
        }
    }
}

fn digits(text: &str) -> usize {
    text.bytes().take_while(u8::is_ascii_digit).count()
}

fn currency_at(text: &str, at_end: bool) -> Option<(usize, String)> {
    let sign = if at_end { text.chars().next_back() } else { text.chars().next() }?;
    let word = if at_end {
        text.rsplit(|c: char| !c.is_alphabetic()).next()
    } else {
        text.split(|c: char| !c.is_alphabetic()).next()
    }?;
    let code =
        CURRENCY_CODES.iter().find(|(code, _)| *code == word).map(|(code, sign)| (code.len(), (*sign).to_owned()));
    if is_currency_sign(sign) { Some((sign.len_utf8(), sign.to_string())) } else { code }
}

/// The length of the figure at the start of `text`. A space groups digits only where it cannot be parting two figures.
fn figure_length(text: &str, comma_locale: bool) -> usize {
    let mut end = digits(text);
    let mut spaced = end;
    while end <= 3 && text[spaced..].starts_with(' ') && digits(&text[spaced + 1..]) == 3 {
        spaced += 4;
    }
    let rest = &text[spaced..];
    if comma_locale
        || rest.starts_with(',') && digits(&rest[1..]) == 2
        || currency_at(rest.trim_start_matches(' '), false).is_some()
    {
        end = spaced;
    }
    while text[end..].starts_with(['.', ',', '\'']) && digits(&text[end + 1..]) > 0 {
        end += 1 + digits(&text[end + 1..]);
    }
    end
}

fn size_of(figure: &str, comma_locale: bool) -> Option<Decimal> {
    let groups: Vec<&str> = figure.split(['.', ',', '\'', ' ']).collect();
    let marks: Vec<char> = figure.chars().filter(|letter| !letter.is_ascii_digit()).collect();
    let has_fraction = match (marks.as_slice(), groups.last()?.len()) {
        ([] | [.., ' ' | '\''], _) => false,
        ([mark], 3) => (*mark == ',') == comma_locale || groups[0] == "0" || groups[0].len() > 3,
        ([.., before, last], _) => before != last,
        _ => true,
    };
    let (integer, fraction) = groups.split_at(groups.len() - usize::from(has_fraction));
    // Indian grouping has twos before the last three.
    let grouped = integer.len() == 1
        || integer.last()?.len() == 3 && integer[1..].iter().all(|group| (2..=3).contains(&group.len()));
    grouped
        .then(|| {
            [integer.concat()]
                .into_iter()
                .chain(fraction.iter().map(|part| (*part).to_owned()))
                .collect::<Vec<_>>()
                .join(".")
        })?
        .parse()
        .ok()
}

pub fn has_decimal_comma(lang: &str) -> bool {
    DECIMAL_COMMA.contains(&lang.split('-').next().unwrap_or(lang))
}

/// What the letter at the start of `text` multiplies a sum of money by, as in "$50k".
fn scale_at(text: &str) -> Option<u32> {
    let scale = match text.chars().next()? {
        'k' | 'K' => 1_000,
        'M' => 1_000_000,
        _ => return None,
    };
    (!text[1..].starts_with(char::is_alphanumeric)).then_some(scale)
}

fn figures(text: &str, lang: &str) -> Vec<Found> {
    let comma_locale = has_decimal_comma(lang);
    let mut found: Vec<Found> = Vec::new();
    let mut at = 0;
    while let Some(skipped) = text[at..].find(|letter: char| letter.is_ascii_digit()) {
        let (taken, mut start) = (at, at + skipped);
        at = start + figure_length(&text[start..], comma_locale);
        let Some(size) = size_of(&text[start..at], comma_locale) else { continue };
        let mut amount = Amount::new(Unit::Number, size);
        let mut take_minus = |start: &mut usize| {
            if let Some(before) = text[taken..*start].strip_suffix(['-', '−'])
                && !text[..taken + before.len()].ends_with(char::is_alphanumeric)
            {
                *start = taken + before.len();
                amount.size.set_sign_negative(true);
            }
        };
        take_minus(&mut start);
        let (before, after) = (text[taken..start].trim_end_matches(' '), text[at..].trim_start_matches(' '));
        if let Some((length, currency)) = currency_at(before, true) {
            start = taken + before.len() - length;
            take_minus(&mut start);
            (amount.unit, amount.currency) = (Unit::Money, currency);
            if let Some(size) = scale_at(&text[at..]).and_then(|scale| amount.size.checked_mul(scale.into())) {
                (amount.size, at) = (size.normalize(), at + 1);
            }
        } else if let Some((length, currency)) =
            currency_at(after, false).filter(|(length, _)| digits(&after[*length..]) == 0)
        {
            at = text.len() - after.len() + length;
            (amount.unit, amount.currency) = (Unit::Money, currency);
        } else if after.starts_with('%') {
            at = text.len() - after.len() + 1;
            amount.unit = Unit::Percent;
        }
        let touches = text[..start].trim_end_matches(['-', '_']).ends_with(char::is_alphabetic)
            || text[at..].starts_with(char::is_alphabetic);
        found.push(Found { in_word: touches && amount.unit == Unit::Number, amount, span: (start..at).into() });
    }
    found
}

/// `h:mm` or `h:mm:ss` at the start of `text`: its length, and its seconds.
fn clock(text: &str) -> Option<(usize, i64)> {
    let mut end = digits(text);
    let mut seconds = text[..end].parse::<i64>().ok().filter(|_| end <= 4)? * 3600;
    let hours_end = end;
    for weight in [60, 1] {
        if text[end..].starts_with(':') && digits(&text[end + 1..]) == 2 {
            seconds += text[end + 1..end + 3].parse::<i64>().ok()? * weight;
            end += 3;
        }
    }
    (end > hours_end).then_some((end, seconds))
}

fn durations(text: &str, lang: &str) -> Vec<Found> {
    let mut found: Vec<Found> = Vec::new();
    let mut last_unit = 0;
    for Found { amount, span, .. } in figures(text, lang) {
        if amount.unit != Unit::Number || found.last().is_some_and(|last| span.start < last.span.end) {
            continue;
        }
        let after = text[span.end..].trim_start_matches(' ');
        let word = after.split(|letter: char| !letter.is_alphabetic()).next().unwrap_or_default();
        let (end, size, unit) = match (clock(&text[span.start..]), seconds_in(word)) {
            (Some((length, seconds)), _) => (span.start + length, seconds.into(), u32::MAX),
            (_, Some(unit)) => (text.len() - after.len() + word.len(), amount.size.saturating_mul(unit.into()), unit),
            _ => continue,
        };
        match found.last_mut() {
            Some(last)
                if unit < last_unit
                    && ["", "and"].contains(&text[last.span.end..span.start].trim_matches([' ', ','])) =>
            {
                last.amount.size = last.amount.size.saturating_add(size);
                last.span.end = end;
            }
            _ => found.push(Found {
                amount: Amount::new(Unit::Duration, size),
                span: (span.start..end).into(),
                in_word: false,
            }),
        }
        last_unit = unit;
    }
    found
}

/// Runs of letters and runs of digits, without the endings of ordinals.
fn date_parts(text: &str) -> Vec<(&str, Span)> {
    let mut parts = Vec::new();
    let mut start = 0;
    for run in text
        .as_bytes()
        .chunk_by(|a, b| (a.is_ascii_digit(), a.is_ascii_alphabetic()) == (b.is_ascii_digit(), b.is_ascii_alphabetic()))
    {
        let span = Span::from(start..start + run.len());
        if run[0].is_ascii_alphanumeric() && !["st", "nd", "rd", "th", "of"].contains(&span.slice(text)) {
            parts.push((span.slice(text), span));
        }
        start = span.end;
    }
    parts
}

/// Whether `text` has the date's day and month, as in "Dec 31", with no year after them.
pub fn has_day_of(text: &str, date: &Amount) -> bool {
    let seconds = date.size.to_i64().filter(|_| date.unit == Unit::Date).map(jiff::SignedDuration::from_secs);
    let Some(date) = seconds.and_then(|seconds| EPOCH.checked_add(seconds).ok()) else { return false };
    let is_month = |word: &str| word.len() >= 3 && MONTHS[date.month() as usize - 1].starts_with(word);
    let is_day = |word: &str| word.parse() == Ok(date.day());
    let is_year = |word: &String| word.len() == 4 && digits(word) == 4;
    let words = tokens(text);
    words.windows(2).enumerate().any(|(at, pair)| {
        (is_month(&pair[0]) && is_day(&pair[1]) || is_day(&pair[0]) && is_month(&pair[1]))
            && !words.get(at + 2).is_some_and(is_year)
    })
}

fn dates(text: &str, lang: &str) -> Vec<Found> {
    let month_first = ["", "en", "en-us"].contains(&lang.to_lowercase().as_str());
    let month = |word: &str| {
        let word = word.to_lowercase();
        MONTHS.iter().position(|name| word.len() >= 3 && name.starts_with(&word)).map(|index| index as i8 + 1)
    };
    let read = |parts: &[(&str, Span)]| {
        let [(a, first), (b, second), (c, third)] = parts else { return None };
        let (mark, next_mark) = (&text[first.end..second.start], &text[second.end..third.start]);
        let numeric = mark == next_mark && ["-", "/", "."].contains(&mark);
        let (year, month, day) = match (month(a), month(b)) {
            (Some(month), _) => (c, month, b),
            (_, Some(month)) => (c, month, a),
            _ if !numeric => return None,
            _ if a.len() == 4 => (a, b.parse().ok()?, c),
            _ if month_first && mark != "." && a.parse::<u8>().ok()? <= 12 => (c, a.parse().ok()?, b),
            _ => (c, b.parse().ok()?, a),
        };
        let date = Date::new(year.parse().ok().filter(|_| year.len() == 4)?, month, day.parse().ok()?).ok()?;
        let (end, time) = time_after(text, third.end);
        let seconds = date.duration_since(EPOCH).as_secs() + time;
        Some(Found { amount: Amount::new(Unit::Date, seconds), span: (first.start..end).into(), in_word: false })
    };
    date_parts(text).windows(3).filter_map(read).collect()
}

/// Where a date ends, with the time of day that follows it, and that time in seconds.
fn time_after(text: &str, end: usize) -> (usize, i64) {
    let rest = text[end..].trim_start_matches([' ', ',', 'T']).trim_start_matches("at ");
    let Some((length, seconds)) = clock(rest) else { return (end, 0) };
    let after = rest[length..].trim_start_matches(' ');
    match after.get(..2).map(str::to_lowercase).as_deref() {
        Some(half @ ("am" | "pm")) => {
            (text.len() - after.len() + 2, seconds % (DAY / 2) + i64::from(half == "pm") * DAY / 2)
        }
        _ => (text.len() - rest.len() + length, seconds),
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn read(text: &str, unit: Unit, lang: &str) -> String {
        of_unit(text, unit, lang).iter().map(|found| found.amount.to_string()).collect::<Vec<_>>().join(" | ")
    }

    #[test]
    fn figures_are_read_in_the_page_locale() {
        for (text, lang, expected) in [
            ("$4,350.00", "en", "$4350.00"),
            ("2 780,25 €", "en", "€2780.25"),
            ("1.234", "de", "1234"),
            ("1.234", "en", "1.234"),
            ("1,234", "fr", "1.234"),
            ("CHF 1'200.50", "de-CH", "CHF1200.50"),
            ("₹1,20,000", "en-IN", "₹120000"),
            ("-£3.60 and £-2", "en", "£-3.60 | £-2"),
            ("rows 1-10 of 23.", "en", "1 | 10 | 23"),
            ("2 450.00", "en", "2 | 450.00"),
            ("$50k - £1.2M, or $5kg", "en", "$50000 | £1200000 | $5"),
            ("3 $5", "en", "3 | $5"),
            ("5 € 6 €", "en", "€5 | €6"),
            ("40 % of 1.2.3", "en", "40%"),
        ] {
            assert_eq!(read(text, Unit::Number, lang), expected, "{text}");
        }
    }

    #[test]
    fn durations_add_up_their_parts() {
        assert_eq!(read("ann 3 hours, 5 minutes\nbo 45min, then 1:30", Unit::Duration, "en"), "3h 5m | 45m | 1h 30m");
        assert_eq!(read("2h 3h", Unit::Duration, "en"), "2h | 3h");
    }

    #[test]
    fn dates_are_read_in_the_page_locale() {
        for (text, lang, expected) in [
            ("01/02/2031", "en-US", "2031-01-02"),
            ("01/02/2031", "en-GB", "2031-02-01"),
            ("due 3rd of March 2031, 4:05 pm", "en", "2031-03-03 16:05:00"),
            ("Sep 9, 2031 or 2031-02-30", "en", "2031-09-09"),
        ] {
            assert_eq!(read(text, Unit::Date, lang), expected, "{text}");
        }
    }

    #[test]
    fn a_day_may_lack_its_year() {
        let date = whole("2031-12-30", "en").unwrap();
        let texts = ["Due Dec 30 • Poetry", "30 December", "Dec 30, 2029", "Dec 3"];
        assert_eq!(texts.map(|text| has_day_of(text, &date)), [true, true, false, false]);
    }

    #[test]
    fn codes_are_not_amounts() {
        assert_eq!(["007", "A4", "12 apples"].map(|text| whole(text, "en")), [None, None, None]);
        assert_eq!(whole(" 0.5 ", "en").map(|amount| amount.to_string()).as_deref(), Some("0.5"));
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]
        #[test]
        fn every_amount_lies_within_its_text(text in "([0-9]{1,31}|[-−.,:/' €$%é]|h|min|May|pm|kr){0,12}") {
            for (unit, _) in Unit::ALL {
                for found in of_unit(&text, *unit, "de") {
                    prop_assert!(!found.span.slice(&text).is_empty() && !found.amount.to_string().is_empty());
                }
            }
        }
    }
}
