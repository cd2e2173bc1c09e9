//! The HTML report in a real browser. sayso works it as it would any app, by the `.cases` files of this folder.

use std::path::{Path, PathBuf};
use std::time::Duration;

use axum::Router;
use axum::http::header::CONTENT_TYPE;
use axum::http::{StatusCode, Uri};
use sayso_core::audit::Audit;
use sayso_core::driver::{Driver, Input, Sessions};
use sayso_core::outcome::{ScenarioOutcome, Verdict};
use sayso_core::run::{About, Run, Shard, Unselected};
use sayso_runner::Settings;
use tempfile::TempDir;
use tokio::net::TcpListener;
use url::Url;

use crate::command::DEADLINE;
use crate::{cases, engine};

/// One pixel. A browser goes by a picture's content, not by its name.
const PICTURE: &[u8] = b"GIF89a\x01\0\x01\0\x80\0\0\0\0\0\xff\xff\xff,\0\0\0\0\x01\0\x01\0\0\x02\x02D\x01\0;";

/// Reports of several kinds of run, each in a folder of that name.
fn samples() -> TempDir {
    let all: Vec<ScenarioOutcome> = serde_json::from_str(include_str!("scenarios.json")).unwrap();
    let only = |keys: &[&str]| all.iter().filter(|one| keys.contains(&one.key.as_str())).cloned().collect::<Vec<_>>();
    let plain = only(&["plain"]);
    let numbered = |at| ScenarioOutcome { key: format!("{at}"), name: format!("Case {at}"), ..plain[0].clone() };
    let mixed = About {
        url: "javascript:alert(1)".into(),
        build: Some("2.14.0".into()),
        commit: Some("9f86d08".into()),
        environment: Some("staging".into()),
        started_ms: 1_900_000_000_000,
        unselected: vec![Unselected { file: "gift.md".into(), line: 1, name: "Gift wrapping".into(), id: None }],
        problems: vec!["the teardown hook failed".into()],
        ..About::default()
    };
    let shard = About { shard: Some(Shard { current: 2, total: 4 }), selected: 4, ..About::default() };
    let audit = Path::new(env!("CARGO_MANIFEST_DIR")).join("../sayso-report/tests/runs/audit.json");
    let audited = sayso_report::load(&audit).unwrap().scenarios;
    let unstarted = |one: &ScenarioOutcome| ScenarioOutcome {
        verdict: Verdict::Inconclusive,
        not_run: true,
        audit: one.audit.clone().map(|audit| Audit { weaknesses: audit.weaknesses, ..Audit::default() }),
        ..one.clone()
    };
    let basis = serde_json::json!({ "id": "R2", "text": "No loan is due in the <b>past", "status": "proposed" });
    let mut rule = serde_json::json!({ "class": "constraint", "quote": "a due date", "scenarios": [] });
    rule.as_object_mut().unwrap().extend(basis.as_object().unwrap().clone());
    let requirements = serde_json::json!([
        { "file": "loans.md", "line": 3, "text": "Each loan has a due date.", "rules": [rule] },
        { "file": "loans.md", "line": 5, "text": "Staff print receipts.", "rules": [] },
    ]);
    let traced = About { requirements: serde_json::from_value(requirements).unwrap(), ..About::default() };
    let rules = vec![serde_json::from_value(basis).unwrap()];
    let proposed =
        ScenarioOutcome { rules, verdict: Verdict::Fail, cause: Some(Default::default()), ..plain[0].clone() };
    let said = serde_json::json!([{ "result": "fail", "by": "<i>Ann", "at_ms": 1, "standing": "applies" }]);
    let denied = ScenarioOutcome { manual: serde_json::from_value(said).unwrap(), ..plain[0].clone() };
    let runs = [
        ("denied", About::default(), vec![denied]),
        ("traced", traced, vec![proposed]),
        ("read", About::default(), audited.iter().map(unstarted).collect()),
        ("audit", About::default(), audited),
        ("mixed", mixed, all.clone()),
        ("waived", About::default(), only(&["plain", "known"])),
        ("shard", shard, plain.clone()),
        ("empty", About::default(), Vec::new()),
        ("many", About::default(), (0..250).map(numbered).collect()),
    ];
    let folder = TempDir::new().unwrap();
    for (name, about, scenarios) in runs {
        sayso_report::html::write(&Run::new(about, scenarios, 1500, None), &folder.path().join(name)).unwrap();
    }
    std::fs::create_dir(folder.path().join("mixed/images")).unwrap();
    for picture in ["mixed/images/here.jpg", "outside.png"] {
        std::fs::write(folder.path().join(picture), PICTURE).unwrap();
    }
    folder
}

/// Serves a folder on a free loopback port until the test's runtime ends.
async fn serve(folder: PathBuf) -> Url {
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let url = format!("http://{}/", listener.local_addr().unwrap()).parse().unwrap();
    let file = move |uri: Uri| async move {
        let kind = if uri.path().ends_with(".html") { "text/html" } else { "image/jpeg" };
        let bytes = std::fs::read(folder.join(&uri.path()[1..])).map_err(|_| StatusCode::NOT_FOUND)?;
        Ok::<_, StatusCode>(([(CONTENT_TYPE, kind)], bytes))
    };
    tokio::spawn(axum::serve(listener, Router::new().fallback(file)).into_future());
    url
}

/// Every case must end as it says, and the report must throw no exception on the way.
pub async fn work_through(file: &str, start: Url) {
    let cases = cases::read(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/it").join(file));
    assert!(!cases.is_empty());
    let (mut browser, settings, mut problems) = (engine::browser(), Settings::new(start), Vec::new());
    for case in cases {
        let outcome = engine::run(&mut browser, &case.script, &settings).await;
        let steps = outcome.sentences.iter().flat_map(|sentence| &sentence.steps);
        problems.extend(steps.flat_map(|step| &step.incidents).map(|incident| format!("{file}: {incident}")));
        if !case.verdicts.contains(&outcome.verdict) {
            problems.push(format!("{file}: {}\n  {}", case.script.name, engine::describe(&outcome)));
        }
    }
    engine::assert_none(&problems);
}

#[tokio::test]
async fn the_report_can_be_read_searched_and_played() {
    let folder = samples();
    work_through("html/sample.cases", serve(folder.path().into()).await.join("empty/index.html").unwrap()).await;
}

#[tokio::test]
async fn the_report_and_its_pictures_open_from_disk() {
    let folder = samples();
    let mut url = Url::from_file_path(folder.path().join("mixed/index.html")).unwrap();
    url.set_fragment(Some("scenario=pay&sentence=1"));
    let mut browser = engine::browser();
    let mut page = browser.open().await.unwrap();
    page.send(&Input::Open(url.into())).await.unwrap();
    let selectors = [".screen.loaded img".to_owned(), ".screen.missing".to_owned()];
    let both_are_shown = async {
        loop {
            let snapshot = page.snapshot(&selectors).await.unwrap();
            let has = |selector: &String| snapshot.nodes.iter().any(|node| node.attribute(":css") == selector);
            if selectors.iter().all(has) {
                return snapshot;
            }
            tokio::time::sleep(Duration::from_millis(100)).await;
        }
    };
    let snapshot = tokio::time::timeout(DEADLINE, both_are_shown).await.expect("one picture loads and one is missed");
    assert_eq!(snapshot.title, "Failed: Paying by card · 2.14.0 · sayso");
    assert_eq!(page.take_incidents(), []);
}
