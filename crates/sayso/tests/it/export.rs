//! `sayso export playwright` on the demo shop. `bench/export.mjs --demo` runs what it writes.

use serde_json::json;

use crate::command::{Finished, Project};

const SIGN_IN: &str = "Signing in\n\n1. Sign in as vera with password andromeda-31\n2. I should see \"Hello, Vera\"\n";
const MIXED: &str = "Feature: Mixed\n\
    Scenario: Calm\n  When I open /\n  Then all is calm\n\
    Scenario: Wrong\n  When I open /\n  Then I should see \"Dune\"\n";
const MIXED_PLAN: &str = "sayso plan 1\nscenario: Calm\n> all is calm\n  expect no error\n";

#[tokio::test]
async fn what_passes_is_written_and_the_rest_fails_visibly() {
    let shop = sayso_demo::serve(0, &[]).await.unwrap();
    let project = Project::with(&[
        ("sayso.toml", &format!("url = \"{}\"\n[run]\nexpect_timeout = \"100ms\"\n", shop.url())),
        ("sign-in.txt", SIGN_IN),
        ("mixed.feature", MIXED),
        ("mixed.feature.plan", MIXED_PLAN),
    ]);
    let done = project.sayso(&["export", "playwright", "sign-in.txt"]).await.exited_with(0);
    assert!(done.stdout.contains("1 of 1 scenarios") && done.stdout.contains("SIGN_IN_PASSWORD_1"), "{}", done.all());
    let test = project.read("playwright-tests/sign-in.spec.ts");
    for part in [
        r#"test.step("sign-in.txt:3 Sign in as vera with password [password 1]""#,
        r#".getByRole("textbox", { name: "Username", exact: true })"#,
        r#".fill(secret("SIGN_IN_PASSWORD_1"))"#,
        r#"await expect(text(page, "Hello, Vera").first()).toBeVisible();"#,
    ] {
        assert!(test.contains(part) && !test.contains("andromeda"), "{part}\n{test}");
    }

    let report = project.sayso(&["export", "playwright", "mixed.feature", "--json"]).await.exited_with(1).json();
    let finding = |index: usize| {
        let (scenario, found) = (&report["scenarios"][index], &report["scenarios"][index]["weaknesses"][0]);
        json!([scenario["verdict"], scenario["exported"], found["kind"], found["line"]])
    };
    assert_eq!(finding(0), json!(["pass", false, "not_exportable", 4]));
    assert_eq!(finding(1), json!(["fail", false, "not_exportable", 7]));
    assert_eq!(project.read("playwright-tests/mixed.spec.ts").matches("throw new Error(").count(), 2);
    // The first export's test still has what it needs.
    assert!(project.read("playwright-tests/sayso.ts").contains("export function secret"));
}

#[tokio::test]
async fn no_file_is_lost_to_an_export() {
    let shop = sayso_demo::serve(0, &[]).await.unwrap();
    let open = "Signing in\n\n1. Frobnicate the shelf\n";
    let (project, url) = (Project::with(&[("sign-in.txt", open), ("own/sign-in.spec.ts", "// Ida's\n")]), shop.url());
    let export = |folder| project.start(&["export", "playwright", "sign-in.txt", "--url", &url, "--output", folder]);
    let refused = Finished::wait_for(export("own")).await.exited_with(2);
    assert!(refused.stderr.contains("sayso did not write this file"), "{}", refused.all());
    assert_eq!(project.read("own/sign-in.spec.ts"), "// Ida's\n");

    let unbound = Finished::wait_for(export("new")).await.exited_with(3);
    assert!(unbound.stdout.contains("nothing was written") && !project.path("new").exists(), "{}", unbound.all());
}
