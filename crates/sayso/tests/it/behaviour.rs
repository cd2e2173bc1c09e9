//! The step language on small pages: `tests/pages/NAME.cases` is run against `tests/pages/NAME.html`.

use std::collections::BTreeSet;
use std::time::Duration;

use sayso_core::outcome::{Authority, ScenarioOutcome, Verdict};
use sayso_runner::Settings;

use crate::cases::{self, Case, PASSWORDS};
use crate::engine;
use crate::site::{Site, pages};

macro_rules! pages {
    ($($page:ident),+ $(,)?) => {
        const PAGES: &[&str] = &[$(stringify!($page)),+];
        $(
            #[tokio::test]
            async fn $page() {
                run_cases(stringify!($page)).await;
            }
        )+
    };
}

pages![
    account,
    amounts,
    blanks,
    blocks,
    board,
    branded,
    cards,
    choices,
    commands,
    controls,
    described,
    dialogs,
    drag,
    editors,
    files,
    form,
    frames,
    headed,
    history,
    hover,
    incidents,
    keys,
    invisible,
    lists,
    neighbours,
    nested,
    messages,
    overview,
    pairs,
    panels,
    people,
    refusals,
    regions,
    sealed,
    shadow,
    showing,
    slow,
    table,
    tiles,
    timers,
    untitled,
    virtual_list,
];

#[test]
fn every_file_of_cases_is_run() {
    let names = std::fs::read_dir(pages()).unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap());
    let files: BTreeSet<String> = names.filter_map(|name| name.strip_suffix(".cases").map(String::from)).collect();
    assert_eq!(files, PAGES.iter().map(|page| page.to_string()).collect());
}

async fn run_cases(page: &str) {
    let cases = cases::read(&pages().join(format!("{page}.cases")));
    assert!(!cases.is_empty(), "{page} has no cases");
    let (site, mut browser) = (Site::serve().await, engine::browser());
    let mut problems = Vec::new();
    for case in &cases {
        let mut settings = Settings::new(site.url(&format!("{page}.html")));
        if case.verdicts != [Verdict::Pass] {
            settings.grace = Duration::from_millis(400);
        }
        settings.allowed_origins.extend(case.allows_second_origin.then(|| site.second_origin()));
        let outcome = engine::run(&mut browser, &case.script, &settings).await;
        if let Some(mismatch) = mismatch(case, &outcome) {
            let (line, title, got) = (case.script.line, &case.script.name, engine::describe(&outcome));
            problems.push(format!("{page}.cases:{line}: {title}\n  {mismatch}; got {got}"));
        }
    }
    engine::assert_none(&problems);
}

fn mismatch(case: &Case, outcome: &ScenarioOutcome) -> Option<String> {
    // What no app should do, such as serving an error page, may end a case before the check that it would spoil.
    let stopped_early = outcome
        .cause
        .as_ref()
        .is_some_and(|cause| cause.line != case.last_line() && cause.authority == Authority::Spec);
    if !case.verdicts.contains(&outcome.verdict) || stopped_early {
        return Some(format!("wanted {:?} at line {}", case.verdicts, case.last_line()));
    }
    let report = serde_json::to_string(outcome).unwrap();
    if PASSWORDS.iter().any(|password| report.contains(password)) {
        return Some("a password is in the outcome".into());
    }
    let (mut incidents, mut remarks) = (Vec::new(), Vec::new());
    for sentence in &outcome.sentences {
        for step in &sentence.steps {
            incidents.extend(step.incidents.iter().map(|incident| (sentence.line, incident.to_string())));
            remarks.extend(step.remarks.iter().map(|remark| (sentence.line, remark.clone())));
        }
    }
    if incidents.len() != case.incidents.len() || !has_all(&incidents, &case.incidents) {
        return Some(format!("wanted the incidents {:?}, not {incidents:?}", case.incidents));
    }
    (!has_all(&remarks, &case.remarks)).then(|| format!("wanted the remarks {:?}, not {remarks:?}", case.remarks))
}

fn has_all(recorded: &[(u32, String)], wanted: &[(u32, String)]) -> bool {
    wanted.iter().all(|(line, words)| recorded.iter().any(|(at, text)| at == line && text.contains(words)))
}
