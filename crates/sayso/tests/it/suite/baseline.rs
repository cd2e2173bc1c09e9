//! Known failures and manual cases.

use super::{Desk, failing, feature, passing, results, scenario};

#[tokio::test]
async fn a_run_turns_red_only_on_news() {
    let project = Desk::serve().await.project("", &[failing("Known"), scenario("", "Manual", "stall", "stall")]);
    let add = ["baseline", "--reason", "LOAN-12", "--expires", "2999-01-31"];
    project.sayso(&[&add[..], &["--manual", "specs/a.feature:7"]].concat()).await.exited_with(0);
    let run = async |code| results(&project.sayso(&["run", "--json"]).await.exited_with(code).json());
    assert_eq!(run(1).await, ["Known fail", "Manual inconclusive applies not_run"]);

    project.sayso(&[&add[..], &["specs"]].concat()).await.exited_with(0);
    assert_eq!(run(0).await[0], "Known fail applies");

    let rewrite = |name: &str, text: &str| std::fs::write(project.path(name), text).unwrap();
    let baseline = project.read("sayso.baseline");
    rewrite("sayso.baseline", &baseline.replace("2999", "2001"));
    assert_eq!(run(1).await, ["Known fail expired", "Manual inconclusive expired not_run"]);

    rewrite("sayso.baseline", &baseline);
    rewrite("specs/a.feature", &feature(&[scenario("", "Known", "open", "Ajar")]));
    assert_eq!(run(1).await, ["Known fail differs"]);

    rewrite("specs/a.feature", &feature(&[passing("Known")]));
    let finished = project.sayso(&["run", "--json"]).await.exited_with(0);
    assert_eq!(results(&finished.json()), ["Known pass fixed"]);
    assert!(finished.stderr.contains("sayso.baseline:4: there is no scenario"), "{}", finished.stderr);
}
