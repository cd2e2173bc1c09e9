//! How the reports show manual results and votes.

use sayso_core::outcome::{ScenarioOutcome, Verdict};
use sayso_core::testimony::{Bearing, ManualResult, Opinion, Said, Triage, Vote};
use sayso_report::Format;

use crate::samples::{mixed, run_of};

#[test]
fn no_persons_word_undoes_a_failure_even_where_a_saved_run_says_so() {
    let is_news = |one: &ScenarioOutcome| one.verdict == Verdict::Fail && !one.is_waived();
    let failed = mixed().scenarios.into_iter().find(is_news).unwrap();
    let (by, note) = (String::from("Ann"), String::new());
    let said =
        ManualResult { result: Said::Pass, by: by.clone(), at_ms: 1, note: note.clone(), standing: Bearing::Applies };
    let triage = Triage::of(vec![Vote { vote: Opinion::NoDefect, by, at_ms: 1, note, stale: false }]);
    let folder = tempfile::tempdir().unwrap();
    sayso_report::save(&run_of(vec![ScenarioOutcome { manual: vec![said], triage, ..failed }]), &[], folder.path())
        .unwrap();

    let run = sayso_report::load(folder.path()).unwrap();
    assert_eq!((run.gate, run.scenarios[0].by_hand()), (Verdict::Fail, None));
    let paths =
        sayso_report::save_beside(&run, &[Format::Junit, Format::Ctrf, Format::Cucumber], folder.path()).unwrap();
    let texts = paths.iter().map(|path| std::fs::read_to_string(path).unwrap());
    for text in texts.chain([sayso_report::job_summary(&run, 1 << 20)]) {
        assert!(
            text.contains("by hand: passed, said Ann on 1970-01-01 (does not count: a check has failed)"),
            "{text}"
        );
        assert!(text.contains("triage: no defect, by 1 vote to 0; the verdict stands"), "{text}");
    }
}
