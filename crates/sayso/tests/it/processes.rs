//! What happens when sayso or its browser is ended in mid-run. Processes are read from Linux's `/proc`.

use std::time::{Duration, Instant};

use rustix::process::{Pid, Signal, kill_process};
use tokio::process::Child;

use crate::command::{DEADLINE, Finished, Project};
use crate::site::Site;

const ENDLESS: &str = "# Waiting\n\n1. A \"Ready\" toast appears within 60 seconds\n";

#[derive(Debug)]
struct Process {
    id: i32,
    parent: i32,
    command: String,
}

fn living() -> Vec<Process> {
    let read = |entry: std::fs::DirEntry| {
        let id = entry.file_name().to_str()?.parse().ok()?;
        let stat = std::fs::read_to_string(entry.path().join("stat")).ok()?;
        let mut fields = stat.rsplit_once(") ")?.1.split(' ');
        let (state, parent) = (fields.next()?, fields.next()?.parse().ok()?);
        let command = String::from_utf8_lossy(&std::fs::read(entry.path().join("cmdline")).ok()?).replace('\0', " ");
        (state != "Z").then_some(Process { id, parent, command })
    };
    std::fs::read_dir("/proc").unwrap().flatten().filter_map(read).collect()
}

fn descendants(parent: i32, all: &[Process]) -> Vec<i32> {
    let children = all.iter().filter(|process| process.parent == parent);
    children.flat_map(|child| [vec![child.id], descendants(child.id, all)].concat()).collect()
}

/// The browser that the sayso with this id has started.
pub fn browser_of(id: i32) -> i32 {
    // Debian starts the browser from a script, which stays between the two and has the same arguments.
    let (all, mut browser) = (living(), id);
    let is_main = |process: &&Process| {
        process.command.contains("--remote-debugging-pipe") && !process.command.contains("--type=")
    };
    while let Some(child) = all.iter().filter(is_main).find(|process| process.parent == browser) {
        browser = child.id;
    }
    assert_ne!(browser, id, "sayso has started no browser");
    browser
}

pub fn send(signal: Signal, id: i32) {
    kill_process(Pid::from_raw(id).unwrap(), signal).unwrap();
}

/// Returns sayso and its id once its browser has asked for the page.
async fn start_endless_run(project: &Project) -> (Child, i32) {
    let site = Site::serve().await;
    let sayso = project.start(&["run", "a.md", "--json", "--url", site.url("beacon").as_str()]);
    tokio::time::timeout(DEADLINE, site.beacon.notified()).await.expect("the browser opens the page");
    let id = sayso.id().unwrap().try_into().unwrap();
    (sayso, id)
}

async fn assert_nothing_is_left_after(signal: Signal) -> Finished {
    let project = Project::with(&[("a.md", ENDLESS)]);
    let (sayso, id) = start_endless_run(&project).await;
    let ending = async {
        send(signal, id);
        Finished::wait_for(sayso).await
    };
    assert_nothing_is_left(&project, id, ending).await
}

/// Waits for the `ending` of the sayso with this id, and then for all that it started and wrote to be gone.
pub async fn assert_nothing_is_left<T>(project: &Project, id: i32, ending: impl Future<Output = T>) -> T {
    let (started, scratch) = (descendants(id, &living()), project.scratch.path());
    let leftovers = || {
        let is_ours =
            |process: &Process| started.contains(&process.id) || process.command.contains(scratch.to_str().unwrap());
        (living().into_iter().filter(is_ours).collect::<Vec<_>>(), scratch.read_dir().unwrap().collect::<Vec<_>>())
    };
    let (processes, files) = leftovers();
    assert!(!processes.is_empty() && !files.is_empty(), "there is nothing to clean up");

    let finished = ending.await;
    let deadline = Instant::now() + Duration::from_secs(30);
    loop {
        let (processes, files) = leftovers();
        if processes.is_empty() && files.is_empty() {
            return finished;
        }
        assert!(Instant::now() < deadline, "left behind: {processes:?} {files:?}");
        tokio::time::sleep(Duration::from_millis(50)).await;
    }
}

#[tokio::test]
async fn ctrl_c_leaves_no_process_and_no_folder() {
    assert_nothing_is_left_after(Signal::INT).await.exited_with(130);
}

#[tokio::test]
async fn being_killed_leaves_no_process_and_no_folder() {
    assert_nothing_is_left_after(Signal::KILL).await;
}

#[tokio::test]
async fn a_browser_that_dies_is_inconclusive() {
    let project = Project::with(&[("a.md", ENDLESS)]);
    let (sayso, id) = start_endless_run(&project).await;
    send(Signal::KILL, browser_of(id));
    let report = Finished::wait_for(sayso).await.exited_with(3).json();
    assert!(report["scenarios"][0]["cause"]["message"].as_str().unwrap().contains("browser"), "{report}");
}
