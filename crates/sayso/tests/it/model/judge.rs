//! A judge settles only what no check can, and its word counts only for the evidence that it saw.

use super::*;

pub const TOLD: &str = "# Told\n\n1. Lend one\n2. It is confirmed that the loan was saved\n";
pub const PLAN: &str = r#"sayso plan 1
scenario: Told
> Lend one
  sign in as "ida" with "Oak-Bench-77"
  click button "Lend"
> It is confirmed that the loan was saved
  expect message says "the loan was saved"
"#;
pub const PARAPHRASE: &str = "message=Your loan is on the books";

/// Each answer with its quotation, in turn.
type Answers = &'static [(&'static str, &'static str)];

fn judge(answers: Answers) -> Server {
    let mut answers = answers.iter().cycle();
    Server::start(move |_| {
        let (answer, quotation) = answers.next().unwrap();
        Reply::content(json!({ "answer": answer, "quotation": quotation }))
    })
}

fn project(plan: &str) -> Project {
    Project::with(&[("a.md", TOLD), ("a.md.plan", plan)])
}

#[tokio::test]
async fn a_ruling_is_labelled_and_reused_only_for_the_same_evidence() {
    let (project, site, model) = (project(PLAN), Site::serve().await, judge(&[("supported", "on the books")]));
    run(&project, &site, &model, PARAPHRASE, &["--frozen"]).await.exited_with(3);
    let report = run(&project, &site, &model, PARAPHRASE, &[]).await.exited_with(0).stdout;
    assert!(report.contains("judged, line 4") && report.contains("1 passed, 1 of them judged"), "{report}");
    let orders: Vec<bool> = model.seen().iter().map(|seen| seen.last_user().starts_with("Claim")).collect();
    assert_eq!(orders, [true, false]);

    let report = run(&project, &site, &model, PARAPHRASE, &["--frozen", "--json"]).await.exited_with(0).json();
    assert_eq!(
        (&report["summary"]["judged"], &report["scenarios"][0]["sentences"][1]["steps"][0]["judged"]),
        (&json!(1), &json!(true))
    );
    run(&project, &site, &model, "message=Your loan is in the queue", &["--frozen"]).await.exited_with(3);
    run(&project, &site, &model, "message=The loan was not saved", &[]).await.exited_with(1);
    assert_eq!(model.seen().len(), 2, "a false check goes to no judge");
}

#[tokio::test]
async fn disagreement_and_invented_evidence_are_inconclusive() {
    let site = Site::serve().await;
    let cases: [(Answers, i32, &str); 3] = [
        (&[("supported", "on the books"), ("contradicted", "on the books")], 3, "disagree"),
        (&[("supported", "The loan was saved")], 3, "not in the evidence"),
        (&[("contradicted", "on the books")], 1, "authority: judged"),
    ];
    for (answers, code, words) in cases {
        let report = run(&project(PLAN), &site, &judge(answers), PARAPHRASE, &[]).await.exited_with(code).stdout;
        assert!(report.contains(words), "{report}");
    }
}

#[tokio::test]
async fn a_picture_goes_only_to_a_multimodal_model() {
    let plan = PLAN
        .replace("expect message says", "judge image \"Tool of the week\":")
        .replace("  click button \"Lend\"\n", "");
    let (project, site, model) = (project(&plan), Site::serve().await, judge(&[("supported", "a teal disc")]));
    assert!(run(&project, &site, &model, "", &[]).await.exited_with(3).stdout.contains("--multimodal"));
    assert!(model.seen().is_empty());
    run(&project, &site, &model, "", &["--multimodal"]).await.exited_with(0);
    assert!(model.seen().iter().all(|seen| seen.body.contains("data:image/png;base64,")));
    run(&project, &site, &model, "", &["--frozen"]).await.exited_with(0);
    run(&project, &site, &model, "text=Closed today", &["--frozen"]).await.exited_with(3);
}

#[tokio::test]
async fn a_false_check_outranks_an_undecided_one_of_its_sentence() {
    let (site, model) = (Site::serve().await, judge(&[("supported", "on the books")]));
    let project = project(&format!("{PLAN}  expect count of rows = 1\n"));
    assert!(
        run(&project, &site, &model, PARAPHRASE, &[])
            .await
            .exited_with(1)
            .stdout
            .contains("step: expect count of rows = 1")
    );
    assert!(model.seen().is_empty());
}

#[tokio::test]
async fn a_paraphrase_that_fades_is_still_judged() {
    let (project, site, model) = (project(PLAN), Site::serve().await, judge(&[("supported", "on the books")]));
    let query = format!("{PARAPHRASE}&fades=1900");
    run(&project, &site, &model, &query, &["--frozen"]).await.exited_with(3);
    run(&project, &site, &model, &query, &[]).await.exited_with(0);
}
