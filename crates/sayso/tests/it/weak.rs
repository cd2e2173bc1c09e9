//! A check that is weakened after its approval, from `sayso plan` to a saved report. The rules are tested in `sayso-compile`.

use crate::command::Project;

const SPEC: &str = "# Fees\n\n1. Open /fees\n   Expected: The total is 5\n";
const PLAN: &str = "sayso plan 1\nscenario: Fees\n> The total is 5\n  expect \"Total\" of section \"Fees\" = 5\n";

#[tokio::test]
async fn a_check_that_is_weakened_after_its_approval_is_flagged_until_it_is_approved_again() {
    let project = Project::with(&[("a.md", SPEC), ("a.md.plan", PLAN)]);
    let audit = async || project.sayso(&["audit", "a.md", "--no-browser", "--fail-on-weak", "--output", "out"]).await;
    let approval = project.sayso(&["plan", "a.md", "--approve"]).await.exited_with(0);
    assert!(approval.stdout.contains("1 entry has its checks recorded"), "{}", approval.all());
    audit().await.exited_with(0);

    let weakened = project.read("a.md.plan").replacen("section \"Fees\"", "page", 1);
    std::fs::write(project.path("a.md.plan"), &weakened).unwrap();
    let message = "weak: the checks demand less than `expect \"Total\" of section \"Fees\" = 5`, which was approved";
    for shown in [audit().await.exited_with(1), project.sayso(&["report", "out"]).await] {
        assert!(shown.stdout.starts_with("WEAK Fees (a.md:1)") && shown.stdout.contains(message), "{}", shown.all());
    }

    project.sayso(&["plan", "a.md", "--diff"]).await.exited_with(3);
    project.sayso(&["plan", "a.md", "--reject"]).await.exited_with(0);
    assert_eq!(project.read("a.md.plan"), weakened);
    project.sayso(&["plan", "a.md", "--approve"]).await.exited_with(0);
    audit().await.exited_with(0);
}
