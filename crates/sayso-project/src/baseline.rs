//! The [`Baseline`]: results that a team knows of and accepts until a date. It never changes a verdict.

use std::collections::HashMap;
use std::path::Path;

use jiff::civil::Date;
use sayso_core::outcome::{ScenarioOutcome, Standing, Verdict, Waiver, WaiverKind};
use sayso_suite::{Loaded, bad_file, write_atomically};
use serde::Deserialize;
use serde::de::IgnoredAny;
use toml::Spanned;

use crate::document::Document;
use crate::values::Parsed;

const KIND: &str = "baseline";
const HEAD: &str = "# Results that do not turn a run red until they expire.\nversion = 1\n";

/// The day in UTC, so that an entry expires at once on all machines.
pub fn today() -> Date {
    jiff::Timestamp::now().to_zoned(jiff::tz::TimeZone::UTC).date()
}

#[derive(Clone, Debug, PartialEq)]
pub struct Entry {
    /// The case's key.
    pub scenario: String,
    /// How it is known to end, and at which sentence. A manual case has neither.
    pub known: Option<(Verdict, String)>,
    pub reason: String,
    /// The last day on which it holds.
    pub expires: Date,
}

#[derive(Debug, Default)]
pub struct Baseline {
    text: Option<String>,
    /// By key, with the line of each.
    entries: HashMap<String, (u32, Entry)>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    #[serde(rename = "version")]
    _version: IgnoredAny,
    #[serde(default)]
    known: Vec<Spanned<Table>>,
    #[serde(default)]
    manual: Vec<Spanned<Table>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Table {
    scenario: String,
    verdict: Option<Verdict>,
    sentence: Option<String>,
    reason: String,
    expires: Parsed<Date>,
}

impl Table {
    fn entry(self, kind: WaiverKind) -> Result<Entry, &'static str> {
        let Self { scenario, verdict, sentence, reason, expires: Parsed(expires) } = self;
        let known = match (kind, verdict, sentence.filter(|sentence| !sentence.trim().is_empty())) {
            _ if reason.trim().is_empty() => return Err("an entry needs a reason"),
            (WaiverKind::Known, Some(Verdict::Pass), _) => return Err("a pass needs no entry"),
            (WaiverKind::Known, verdict, Some(sentence)) => Some((verdict.unwrap_or(Verdict::Fail), sentence)),
            (WaiverKind::Known, _, None) => return Err("a known result needs the `sentence` at which it ends"),
            (WaiverKind::Manual, None, None) => None,
            (WaiverKind::Manual, ..) => return Err("a manual case is not run, so it has no `verdict` or `sentence`"),
        };
        Ok(Entry { scenario, known, reason, expires })
    }
}

impl Baseline {
    /// A file that need not be there, and is not, is an empty baseline.
    pub fn load(path: &Path, is_required: bool) -> Loaded<Self> {
        let document = if is_required { Some(Document::require(path, KIND)?) } else { Document::read(path, KIND)? };
        document.map_or(Ok(Self::default()), Self::parse)
    }

    fn parse(document: Document) -> Loaded<Self> {
        let File { known, manual, .. } = document.decode(document.table()?)?;
        let known = known.into_iter().map(|table| (WaiverKind::Known, table));
        let mut entries = HashMap::new();
        for (kind, table) in known.chain(manual.into_iter().map(|table| (WaiverKind::Manual, table))) {
            let at = table.span();
            let entry = table.into_inner().entry(kind).map_err(|message| document.error(at.clone(), message.into()))?;
            if let Some((line, _)) = entries.insert(entry.scenario.clone(), (document.line_at(at.start), entry)) {
                return Err(document.error(at, format!("this scenario already has an entry, on line {line}")));
            }
        }
        Ok(Self { text: Some(document.text), entries })
    }

    /// Each entry with its line, in no order.
    pub fn entries(&self) -> impl Iterator<Item = &(u32, Entry)> {
        self.entries.values()
    }

    pub fn entry(&self, key: &str) -> Option<&(u32, Entry)> {
        self.entries.get(key)
    }

    pub fn is_manual(&self, key: &str) -> bool {
        self.entry(key).is_some_and(|(_, entry)| entry.known.is_none())
    }

    /// How the scenario's entry, if it has one, bears on its result.
    pub fn waiver(&self, outcome: &ScenarioOutcome, today: Date) -> Option<Waiver> {
        let (_, Entry { known, reason, expires, .. }) = self.entry(&outcome.key)?;
        let is_same = |(verdict, sentence): &(Verdict, String)| {
            let stopped_at = outcome.cause.as_ref().map(|cause| cause.sentence.split_whitespace());
            outcome.verdict == *verdict && stopped_at.is_some_and(|words| words.eq(sentence.split_whitespace()))
        };
        let standing = match known {
            _ if outcome.verdict == Verdict::Pass => Standing::Fixed,
            _ if *expires < today => Standing::Expired,
            Some(known) if !is_same(known) => Standing::Differs,
            _ => Standing::Applies,
        };
        let kind = if known.is_some() { WaiverKind::Known } else { WaiverKind::Manual };
        Some(Waiver { kind, reason: reason.clone(), expires: expires.to_string(), standing })
    }

    /// Writes the file with more entries at its end. What people wrote in it stays as it is.
    pub fn append(&self, path: &Path, entries: &[Entry]) -> Loaded<()> {
        let mut text = self.text.as_deref().unwrap_or(HEAD).trim_end().to_owned() + "\n";
        let quoted = |text: &str| toml::Value::from(text).to_string();
        for Entry { scenario, known, reason, expires } in entries {
            let kind = if known.is_some() { "known" } else { "manual" };
            text += &format!("\n[[{kind}]]\nscenario = {}\n", quoted(scenario));
            if let Some((verdict, sentence)) = known {
                let verdict = if *verdict == Verdict::Fail { "fail" } else { "inconclusive" };
                text += &format!("verdict = \"{verdict}\"\nsentence = {}\n", quoted(sentence));
            }
            text += &format!("reason = {}\nexpires = {expires}\n", quoted(reason));
        }
        Self::parse(Document { path: path.to_owned(), text: text.clone() })
            .map_err(|error| bad_file(path, None, format!("cannot add to the baseline: {}", error.message)))?;
        write_atomically(path, &text)
    }
}

#[cfg(test)]
mod tests {
    use jiff::civil::date;
    use sayso_core::outcome::Cause;

    use super::*;

    const KNOWN: &str = "version = 1\n[[known]]\nscenario = 'a.md::Lend'\nreason = 'late'\nexpires = 2030-01-15\n";

    fn parse(text: &str) -> Loaded<Baseline> {
        Baseline::parse(Document { path: "sayso.baseline".into(), text: text.into() })
    }

    #[test]
    fn an_entry_excuses_only_the_listed_result_until_it_expires() {
        let baseline = parse(&format!("{KNOWN}sentence = 'Dune is  out'")).unwrap();
        let standing = |verdict, sentence: &str, day| {
            let cause = Some(Cause { sentence: sentence.into(), ..Cause::default() });
            let outcome = ScenarioOutcome { key: "a.md::Lend".into(), verdict, cause, ..Default::default() };
            baseline.waiver(&outcome, date(2030, 1, day)).unwrap().standing
        };
        assert_eq!(standing(Verdict::Fail, "Dune is out", 15), Standing::Applies);
        assert_eq!(standing(Verdict::Fail, "Dune is out", 16), Standing::Expired);
        assert_eq!(standing(Verdict::Fail, "Sign in", 15), Standing::Differs);
        assert_eq!(standing(Verdict::Inconclusive, "Dune is out", 15), Standing::Differs);
        assert_eq!(standing(Verdict::Pass, "", 16), Standing::Fixed);
        assert!(baseline.waiver(&ScenarioOutcome::default(), date(2030, 1, 1)).is_none());
    }

    #[test]
    fn an_entry_that_could_excuse_too_much_is_refused() {
        let whole = format!("{KNOWN}sentence = 'Go'\n");
        for (text, line, advice) in [
            (KNOWN.to_owned(), 2, "needs the `sentence`"),
            (whole.replace("expires = 2030-01-15\n", ""), 2, "missing key `expires`"),
            (whole.replace("2030-01-15", "'never'"), 5, "never"),
            (whole.replace("late", " "), 2, "needs a reason"),
            (whole.replace("known", "manual"), 2, "is not run"),
            (whole.replace("reason", "raeson"), 4, "did you mean `reason`?"),
            (whole.clone() + &whole.replace("version = 1", ""), 8, "on line 2"),
        ] {
            let error = parse(&text).unwrap_err();
            assert!(error.line == Some(line) && error.render(false).contains(advice), "{error:?}");
        }
    }

    #[test]
    fn added_entries_are_read_back_whatever_their_text() {
        let folder = tempfile::tempdir().unwrap();
        let (path, odd) = (folder.path().join("b"), "''\u{27}\"\"\"\n[[manual]]\\ \u{7}");
        let entry =
            |scenario: &str, known| Entry { scenario: scenario.into(), known, reason: odd.into(), expires: today() };
        let entries = [entry(odd, Some((Verdict::Inconclusive, odd.into()))), entry("b", None)];
        for one in &entries {
            Baseline::load(&path, false).unwrap().append(&path, std::slice::from_ref(one)).unwrap();
        }
        let baseline = Baseline::load(&path, true).unwrap();
        assert!(entries.iter().all(|one| baseline.entry(&one.scenario).unwrap().1 == *one) && baseline.is_manual("b"));
    }
}
