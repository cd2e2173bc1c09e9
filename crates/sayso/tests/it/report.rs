//! `sayso report` on saved runs. What each report holds is tested in `sayso-report`.

use serde_json::json;

use crate::command::Project;

/// One of two shards with a scenario each.
fn shard(current: usize, verdict: &str) -> String {
    let cause = json!({
        "line": 3, "column": 1, "message": "the total is wrong", "authority": "spec",
        "sentence": "It costs £5", "words": { "start": 0, "end": 2 },
    });
    let scenario = json!({
        "index": current, "key": format!("{current}"), "file": "shop.md", "line": current, "name": format!("Case {current}"),
        "verdict": verdict, "cause": (verdict != "pass").then_some(cause), "duration_ms": 5, "sentences": [],
        "recording": [{ "image": format!("images/{current}.jpg"), "at_ms": 0, "url": "", "width": 1, "height": 1 }],
    });
    let about = json!({ "selected": 2, "selection": "ab", "shard": { "current": current, "total": 2 } });
    json!({ "version": 1, "verdict": verdict, "duration_ms": 9, "about": about, "scenarios": [scenario] }).to_string()
}

fn project() -> Project {
    let mut project = Project::with(&[
        ("good/1/run.json", &shard(1, "pass")),
        ("good/2/run.json", &shard(2, "pass")),
        ("good/2/images/2.jpg", "picture"),
        ("bad/1/run.json", &shard(1, "pass")),
        ("bad/2/run.json", &shard(2, "fail")),
        ("job.md", "An earlier step\n"),
    ]);
    project.variables.push(("GITHUB_STEP_SUMMARY", "job.md".into()));
    project.variables.push(("GITHUB_WORKSPACE", project.path("").canonicalize().unwrap().display().to_string()));
    project
}

#[tokio::test]
async fn shards_are_merged_into_a_folder_that_is_complete_by_itself() {
    let project = project();
    let merged = project.sayso(&["report", "good", "--reporter", "junit,html"]).await.exited_with(0);
    assert!(merged.stdout.contains("verdict: pass (2 passed"), "{}", merged.all());
    assert!(project.read("sayso-report/junit.xml").contains(r#"tests="2""#));
    assert!(project.read("sayso-report/index.html").contains("images/2.jpg"));
    assert_eq!(project.read("sayso-report/images/2.jpg"), "picture");
    assert_eq!(project.sayso(&["report", "--json"]).await.exited_with(0).json()["summary"]["passed"], 2);
}

#[tokio::test]
async fn a_missing_shard_is_inconclusive_and_no_saved_run_is_replaced() {
    let project = project();
    let alone = project.sayso(&["report", "good/1", "--reporter", "ctrf,json"]).await.exited_with(3);
    assert!(alone.stdout.contains("shard 2/2") && project.read("good/1/ctrf.json").contains("shard 2/2"));
    let refused = project.sayso(&["report", "good", "--output", "good/1"]).await.exited_with(2);
    assert!(refused.stderr.contains("would replace one of the runs"), "{}", refused.all());
    assert_eq!(project.read("good/1/run.json"), shard(1, "pass"));
}

#[tokio::test]
async fn github_gets_annotations_and_a_summary_while_json_stays_whole() {
    let project = project();
    let finished = project.sayso(&["report", "bad", "--reporter", "github", "--json"]).await.exited_with(1);
    assert_eq!(finished.json()["verdict"], "fail");
    assert!(finished.stderr.contains("::error file=shop.md,line=3,col=1,title=fail%3A Case 2::"), "{}", finished.all());
    assert_eq!(project.read("job.md"), format!("An earlier step\n{}", project.read("sayso-report/summary.md")));
}

#[tokio::test]
async fn a_comparison_exits_as_the_later_run_does() {
    let project = project();
    let worse = project.sayso(&["report", "bad", "--compare", "good"]).await.exited_with(1);
    assert!(worse.stdout.contains("compared: 1 newly failing, 1 unchanged"), "{}", worse.all());
    let better = project.sayso(&["report", "good", "--compare", "bad", "--json"]).await.exited_with(0).json();
    assert_eq!((&better["changes"][0]["kind"], &better["old"]["gate"]), (&json!("fixed"), &json!("fail")));
}

#[tokio::test]
async fn the_page_is_opened_with_the_users_browser() {
    let mut project = project();
    std::fs::write(project.path("browser.sh"), r#"printf %s "$1" > opened"#).unwrap();
    project.variables.push(("BROWSER", "no-such-browser:sh browser.sh %s".into()));
    project.sayso(&["report", "good", "--open", "--output", "a b"]).await.exited_with(0);
    let opened = url::Url::parse(&project.read("opened")).unwrap().to_file_path().unwrap();
    assert_eq!(opened, project.path("a b/index.html").canonicalize().unwrap());
}

#[tokio::test]
async fn what_cannot_be_read_or_written_is_never_a_success() {
    let project = project();
    assert!(project.sayso(&["report"]).await.exited_with(2).stderr.contains("cannot read the saved run"));
    assert!(project.sayso(&["report", "good", "job.md"]).await.exited_with(2).stderr.contains("job.md:1"));
    let typo = project.sayso(&["report", "good", "--reporter", "junt"]).await.exited_with(2);
    assert!(typo.stderr.contains("did you mean `junit`?"), "{}", typo.all());
    let blocked = project.sayso(&["report", "good", "--output", "job.md"]).await.exited_with(3);
    assert!(blocked.stderr.contains("cannot write the report"), "{}", blocked.all());
}
