//! Selection, workers, retries and shards.

use tokio::io::{AsyncBufReadExt, BufReader};

use super::{Desk, failing, feature, passing, results, saved, scenario};
use crate::command::{DEADLINE, Finished};

#[tokio::test]
async fn filters_narrow_the_run_and_an_empty_selection_is_an_error() {
    let tagged = |tags, name| scenario(tags, name, "open", "open");
    let scenarios = [tagged("@smoke", "Lend"), tagged("@smoke @slow", "Lend twice"), tagged("", "Return")];
    // With no app, the selection shows without a browser.
    let project = Desk::serve().await.project("app = { command = 'false', reuse = false }", &scenarios);
    for (arguments, expected) in [
        (&["specs/a.feature:7"][..], &["Lend twice"][..]),
        (&["specs/a.feature:13:3"], &["Lend", "Return"]),
        (&["specs/a.feature:3", "specs"], &["Lend", "Lend twice", "Return"]),
        (&["--grep", "^lend$|turn"], &["Lend", "Return"]),
        (&["--grep", "Loans Lend", "--grep-invert", "slow"], &["Lend"]),
        (&["--tags", "@smoke and not @slow"], &["Lend"]),
        (&["--tags", "@smoke", "--tags", "@slow"], &["Lend twice"]),
    ] {
        let run = project.sayso(&[&["run", "--json"], arguments].concat()).await.exited_with(3).json();
        let names: Vec<_> = run["scenarios"].as_array().unwrap().iter().map(|one| one["name"].clone()).collect();
        assert_eq!(names, expected, "{arguments:?}");
        assert_eq!(run["about"]["unselected"].as_array().map_or(0, Vec::len), 3 - expected.len());
    }
    for (arguments, advice) in [
        (&["--grep", "Renew"][..], "no scenario is selected"),
        (&["specs/a.feature:99"], "start on: 3, 7, 11"),
        (&["specs:3"], "is a folder"),
        (&["--tags", "@a and"], "a tag is missing"),
        (&["--grep", "("], "--grep"),
    ] {
        let said = project.sayso(&[&["run"], arguments].concat()).await.exited_with(2).stderr;
        assert!(said.contains(advice), "{said}");
    }
}

#[tokio::test]
async fn workers_run_at_once_and_results_keep_their_order() {
    // Neither page answers until both are asked for.
    let scenarios = [scenario("", "A", "meet", "meet"), scenario("", "B", "meet", "meet"), failing("C")];
    let project = Desk::serve().await.project("run.workers = 2", &scenarios);
    let run = project.sayso(&["run", "--json"]).await.exited_with(1).json();
    assert_eq!(results(&run), ["A pass", "B pass", "C fail"]);

    let again = project.sayso(&["run", "--json", "--last-failed"]).await.exited_with(1).json();
    assert_eq!(results(&again), ["C fail"]);
    let command = again["scenarios"][0]["command"].as_str().unwrap();
    assert_eq!(command, "sayso run specs/a.feature:11 --frozen");
    project.sayso(&command.split(' ').skip(1).collect::<Vec<_>>()).await.exited_with(1);
}

#[tokio::test]
async fn a_pass_on_a_retry_is_flaky_and_says_so() {
    for (flags, code) in [(&[][..], 0), (&["--fail-on-flaky"], 1)] {
        let project = Desk::serve().await.project("run.retries = 1", &[scenario("", "A", "moody", "moody")]);
        let said = project.sayso(&[&["run", "--output", "out"], flags].concat()).await.exited_with(code).stdout;
        let run = saved(&project, "out");
        assert_eq!(results(&run), ["A pass flaky"]);
        assert!(said.contains("flaky") && run["scenarios"][0]["attempts"][0]["verdict"] == "fail", "{said}");
    }
}

#[tokio::test]
async fn max_failures_stops_the_run_and_accounts_for_the_rest() {
    let project = Desk::serve().await.project("", &[failing("A"), passing("B")]);
    let run = project.sayso(&["run", "--json", "--max-failures", "1"]).await.exited_with(1).json();
    assert_eq!(results(&run), ["A fail", "B inconclusive not_run"]);
}

#[tokio::test]
async fn shards_merge_into_the_whole_and_only_all_of_them_pass() {
    let project = Desk::serve().await.project("", &[passing("A"), passing("B")]);
    for shard in ["1", "2", "3"] {
        let (part, folder) = (format!("{shard}/3"), format!("parts/{shard}"));
        project.sayso(&["run", "--shard", &part, "--output", &folder, "--reporter", "github"]).await.exited_with(0);
    }
    let merged = project.sayso(&["report", "parts", "--json"]).await.exited_with(0).json();
    assert_eq!(results(&merged), ["A pass", "B pass"]);
    project.sayso(&["report", "parts/1", "parts/3"]).await.exited_with(3);

    // No report is taken for a spec.
    assert_eq!(
        project.sayso(&["check", ".", "--json"]).await.exited_with(0).json()["scenarios"].as_array().unwrap().len(),
        2
    );
}

#[tokio::test]
async fn watching_runs_what_has_changed_and_survives_a_broken_file() {
    let project = Desk::serve().await.project("run.output = 'out'", &[passing("A")]);
    let mut sayso = project.start(&["run", "--watch"]);
    let mut lines = BufReader::new(sayso.stderr.take().unwrap()).lines();
    let mut round = async || {
        let mut said = String::new();
        while !said.contains("waiting for changes") {
            said += &tokio::time::timeout(DEADLINE, lines.next_line()).await.unwrap().unwrap().expect("it goes on");
        }
        said
    };
    round().await;
    std::fs::write(project.path("specs/b.feature"), "Feature: B\nScenario: B\n  When I go\n  \"\"\"").unwrap();
    assert!(round().await.contains("specs/b.feature:"));
    std::fs::write(project.path("specs/b.feature"), feature(&[failing("B")])).unwrap();
    round().await;
    assert_eq!(results(&saved(&project, "out")), ["B fail"]);
    super::endings::signal(&sayso, rustix::process::Signal::INT);
    Finished::wait_for(sayso).await.exited_with(130);
}

#[tokio::test]
async fn going_to_the_first_page_opens_it_once() {
    // The page says "Closed" only the first time.
    let desk = Desk::serve().await;
    let project = desk
        .project("", &[scenario("", "A", "moody", "Closed") + "  When I go to \"/moody\"\n  Then I see \"moody\"\n"]);
    project.sayso(&["run", "--url", &format!("{}moody", desk.url)]).await.exited_with(0);
}

#[tokio::test]
async fn a_page_skips_its_waiting_unless_the_project_wants_real_time() {
    let site = crate::site::Site::serve().await;
    let spec = |words| format!("# A\n1. Click \"Peek\"\n2. I should see \"{words}\"");
    for (settings, words) in [("", "Skipped"), ("browser.real_time = true", "Waited")] {
        let project = crate::command::Project::with(&[("sayso.toml", settings), ("a.md", &spec(words))]);
        project.sayso(&["run", "a.md", "--url", site.url("timers.html").as_str()]).await.exited_with(0);
    }
}
