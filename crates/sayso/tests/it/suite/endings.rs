//! Runs that are cut short, and what all of their output may hold.

use rustix::process::{Pid, Signal, kill_process};
use tokio::process::Child;

use super::{Desk, passing, results, saved, scenario};
use crate::command::{DEADLINE, Finished};

pub fn signal(child: &Child, signal: Signal) {
    kill_process(Pid::from_raw(child.id().unwrap().try_into().unwrap()).unwrap(), signal).unwrap();
}

#[tokio::test]
async fn an_interrupted_run_leaves_its_reports_and_a_killed_one_leaves_no_stale_ones() {
    let desk = Desk::serve().await;
    let scenarios = [passing("A"), scenario("", "B", "stall", "stall"), passing("C")];
    let project =
        desk.project("run.reporters = ['junit', 'html']\nhooks.after_run.command = ['touch', 'after']", &scenarios);
    let ended_by = async |ending| {
        let sayso = project.start(&["run"]);
        tokio::time::timeout(DEADLINE, desk.stalled.notified()).await.unwrap();
        signal(&sayso, ending);
        Finished::wait_for(sayso).await
    };
    ended_by(Signal::TERM).await.exited_with(143);
    let run = saved(&project, "sayso-report");
    assert_eq!(results(&run), ["A pass", "B inconclusive", "C inconclusive not_run"]);
    assert!(project.read("sayso-report/junit.xml").contains("the run was interrupted"));
    let picture = project.path("sayso-report").join(run["scenarios"][0]["recording"][0]["image"].as_str().unwrap());
    assert!(picture.exists() && project.path("after").exists());

    let own = ["images/logo.png", "summary.md"].map(|name| project.path("sayso-report").join(name));
    own.iter().for_each(|path| std::fs::write(path, "").unwrap());
    ended_by(Signal::KILL).await;
    assert!(!project.path("sayso-report/junit.xml").exists() && own.iter().all(|path| path.exists()));
}

#[tokio::test]
async fn time_outs_are_inconclusive() {
    let project =
        Desk::serve().await.project("", &[scenario("", "A", "stall", "stall"), scenario("", "B", "stall", "stall")]);
    let run = project.sayso(&["run", "--json", "--timeout", "300ms"]).await.exited_with(3).json();
    assert_eq!(results(&run), ["A inconclusive", "B inconclusive"]);
    assert_eq!(run["scenarios"][1]["cause"]["message"], "the scenario did not end within 0.3 s");

    let run = project.sayso(&["run", "--json", "--global-timeout", "500ms"]).await.exited_with(3).json();
    assert_eq!(results(&run)[1], "B inconclusive not_run");
    assert_eq!(run["about"]["problems"][0], "the run did not end within its global time-out");
}

#[tokio::test]
async fn a_token_in_the_apps_address_is_in_no_report() {
    let desk = Desk::serve().await;
    let (project, url) = (desk.project("", &[passing("A")]), format!("{}?preview_token=oak-bench&tab=loans", desk.url));
    project.sayso(&["run", "--url", &url, "--reporter", "html"]).await.exited_with(0);
    let run = project.read("sayso-report/run.json");
    assert!(run.contains("tab=loans") && !run.contains("oak-bench"), "{run}");
}
