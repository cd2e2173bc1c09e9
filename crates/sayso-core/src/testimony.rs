//! What people say of a scenario: a [`ManualResult`], and the [`Triage`] of a failure. None of it decides a verdict or
//! the gate.
//!
//! These types are what `--json` prints, so a field may be added but never renamed or removed.

use serde::{Deserialize, Serialize};

use crate::evidence::digest;
use crate::outcome::{ScenarioOutcome, Verdict};

/// One person's word on a scenario that they carried out by hand.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ManualResult {
    pub result: Said,
    pub by: String,
    /// When it was recorded, in milliseconds since 1970.
    pub at_ms: u64,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub note: String,
    pub standing: Bearing,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Said {
    Pass,
    Fail,
    /// The person could not carry it out.
    Blocked,
}

/// How a manual result bears on a run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Bearing {
    Applies,
    /// The scenario's words have changed since.
    Stale,
    /// It was recorded for another build or environment.
    OtherBuild,
    /// A check has failed, which no person's word undoes.
    Overruled,
}

/// The votes on whether a failure is a defect of the app.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Triage {
    /// What most of the votes that count say. A tie decides nothing.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub majority: Option<Opinion>,
    /// One for each reviewer.
    pub votes: Vec<Vote>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Vote {
    pub vote: Opinion,
    pub by: String,
    pub at_ms: u64,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub note: String,
    /// It was cast on another failure of the scenario, and does not count.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub stale: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Opinion {
    Defect,
    NoDefect,
}

impl Triage {
    /// There is none without a vote.
    pub fn of(votes: Vec<Vote>) -> Option<Self> {
        let mut triage = Self { majority: None, votes };
        let [ayes, noes] = [Opinion::Defect, Opinion::NoDefect].map(|opinion| triage.count(opinion));
        triage.majority = (ayes != noes).then_some(if ayes > noes { Opinion::Defect } else { Opinion::NoDefect });
        (!triage.votes.is_empty()).then_some(triage)
    }

    pub fn count(&self, opinion: Opinion) -> usize {
        self.votes.iter().filter(|vote| !vote.stale && vote.vote == opinion).count()
    }
}

impl ScenarioOutcome {
    /// A digest of what the scenario says, wherever it stands and however it is wrapped or numbered.
    pub fn words_digest(&self) -> String {
        let sentences = self.sentences.iter().map(|sentence| {
            let cells = sentence.table.iter().map(|row| row.join("\t"));
            let lead = sentence.lead.trim_start_matches(|letter: char| letter.is_ascii_digit() || letter == '.');
            let words = lead.split_whitespace().chain(sentence.text.split_whitespace()).collect::<Vec<_>>().join(" ");
            [words].into_iter().chain(cells).chain(sentence.block.clone()).collect::<Vec<_>>().join("\n")
        });
        digest([self.name.clone()].into_iter().chain(sentences).collect::<Vec<_>>().join("\0"))
    }

    /// A digest of how the scenario failed, if it did.
    pub fn failure_digest(&self) -> Option<String> {
        let cause = self.cause.as_ref().filter(|_| self.verdict == Verdict::Fail)?;
        let found = [&cause.step, &cause.expected, &cause.observed].map(|text| text.as_deref().unwrap_or_default());
        Some(digest([&[&*self.words_digest(), &cause.sentence, &cause.message][..], &found].concat().join("\0")))
    }

    /// The gravest of the manual results that apply. One person's pass does not hide another's failure.
    pub fn by_hand(&self) -> Option<Said> {
        let stands =
            |said: &Said| self.manual.iter().any(|one| one.standing == Bearing::Applies && one.result == *said);
        [Said::Fail, Said::Blocked, Said::Pass].into_iter().find(stands)
    }

    /// Sets aside the manual results that a failed check contradicts.
    pub fn overrule(&mut self) {
        for one in &mut self.manual {
            if self.verdict == Verdict::Fail && one.standing == Bearing::Applies && one.result != Said::Fail {
                one.standing = Bearing::Overruled;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Opinion::{Defect, NoDefect};
    use super::*;
    use crate::outcome::{Cause, SentenceOutcome};

    #[test]
    fn most_votes_decide_and_neither_a_tie_nor_a_stale_vote_does() {
        let majority = |votes: &[(Opinion, bool)]| {
            let vote = |&(vote, stale)| Vote { vote, by: String::new(), at_ms: 0, note: String::new(), stale };
            Triage::of(votes.iter().map(vote).collect()).map(|triage| triage.majority)
        };
        assert_eq!(majority(&[]), None);
        assert_eq!(majority(&[(Defect, false), (NoDefect, false)]), Some(None));
        assert_eq!(majority(&[(Defect, false), (NoDefect, false), (NoDefect, false)]), Some(Some(NoDefect)));
        assert_eq!(majority(&[(Defect, false), (NoDefect, true), (NoDefect, true)]), Some(Some(Defect)));
        assert_eq!(majority(&[(Defect, true)]), Some(None));
    }

    #[test]
    fn the_digests_follow_the_words_and_the_failure_but_not_their_place() {
        let digests = |change: fn(&mut ScenarioOutcome)| {
            let sentence = SentenceOutcome { lead: "1.".into(), text: "Pay £5".into(), ..Default::default() };
            let (sentences, cause) = (vec![sentence], Some(Cause::default()));
            let mut outcome = ScenarioOutcome { sentences, cause, verdict: Verdict::Fail, ..Default::default() };
            change(&mut outcome);
            (outcome.words_digest(), outcome.failure_digest())
        };
        let first = digests(|_| ());
        assert_eq!(first, digests(|one| (one.sentences[0].line, one.sentences[0].lead) = (9, "12.".into())));
        assert_eq!(first, digests(|one| one.sentences[0].text = "Pay  £5 ".into()));
        assert_ne!(first.0, digests(|one| one.sentences[0].text = "Pay £6".into()).0);
        assert_ne!(first.0, digests(|one| one.sentences[0].table = vec![vec!["Oak".into()]]).0);
        let other = digests(|one| one.cause.as_mut().unwrap().observed = Some("£0".into()));
        assert!(first.0 == other.0 && first.1 != other.1);
        assert_eq!(digests(|one| one.verdict = Verdict::Inconclusive).1, None);
    }
}
