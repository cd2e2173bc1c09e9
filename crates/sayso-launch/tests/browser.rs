//! Starts real browsers: the preferred one, and full Chromium or Chrome where that is installed too.

use std::io::{BufRead, BufReader as StdBufReader, Read};
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};
use std::{env, fs};

use rustix::process::{Pid, Signal, kill_process, kill_process_group};
use sayso_launch::{Launched, Process, ensure, launch};
use serde_json::{Value, json};
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::net::unix::pipe::{Receiver, Sender};

const DEADLINE: Duration = Duration::from_secs(90);

fn browsers() -> Vec<PathBuf> {
    let full = ["/usr/bin/chromium", "/opt/google/chrome/chrome"].map(PathBuf::from);
    let mut browsers = vec![ensure().unwrap()];
    browsers.extend(full.into_iter().find(|path| path.exists()));
    browsers.dedup();
    browsers
}

struct Browser {
    process: Process,
    commands: Sender,
    replies: BufReader<Receiver>,
}

impl Browser {
    async fn start(executable: &Path) -> Self {
        let Launched { process, commands, replies } = launch(executable, false).await.unwrap();
        Self { process, commands, replies: BufReader::new(replies) }
    }

    async fn call(&mut self, mut command: Value) -> Value {
        command["id"] = 1.into();
        self.commands.write_all(format!("{command}\0").as_bytes()).await.unwrap();
        loop {
            let mut message = Vec::new();
            tokio::time::timeout(DEADLINE, self.replies.read_until(0, &mut message)).await.unwrap().unwrap();
            assert_eq!(message.pop(), Some(0), "{}", self.process.last_words());
            let mut message: Value = serde_json::from_slice(&message).unwrap();
            if message["id"] == 1 {
                return message["result"].take();
            }
        }
    }

    async fn evaluate_in_new_tab(&mut self, expression: &str) -> Value {
        let tab = self.call(json!({"method": "Target.createTarget", "params": {"url": "about:blank"}})).await;
        let params = json!({"targetId": tab["targetId"], "flatten": true});
        let session = self.call(json!({"method": "Target.attachToTarget", "params": params})).await;
        let params = json!({"expression": expression, "returnByValue": true});
        let command = json!({"method": "Runtime.evaluate", "params": params, "sessionId": session["sessionId"]});
        self.call(command).await["result"]["value"].take()
    }
}

/// The live processes of the browser's group, and any others that name its folder: the janitor and crash handlers.
fn processes(group: u32, scratch: &Path) -> Vec<String> {
    let listing = if Path::new("/proc/self/stat").exists() { from_proc() } else { from_ps() };
    let belongs = |line: &&str| {
        let words: Vec<_> = line.split_whitespace().collect();
        !words[1].starts_with('Z') && (words[0] == group.to_string() || line.contains(scratch.to_str().unwrap()))
    };
    listing.lines().filter(belongs).map(String::from).collect()
}

fn from_ps() -> String {
    String::from_utf8_lossy(&Command::new("ps").args(["-Awwo", "pgid=,stat=,args="]).output().unwrap().stdout).into()
}

/// The same columns as [`from_ps`], since a slim container has no `ps`.
fn from_proc() -> String {
    let line = |folder: PathBuf| {
        let stat = fs::read_to_string(folder.join("stat")).ok()?;
        let fields: Vec<_> = stat.rsplit_once(") ")?.1.split(' ').collect();
        let arguments = fs::read_to_string(folder.join("cmdline")).ok()?.replace(['\0', '\n'], " ");
        Some(format!("{} {} {arguments}\n", fields[2], fields[0]))
    };
    fs::read_dir("/proc").unwrap().flatten().filter_map(|entry| line(entry.path())).collect()
}

fn assert_nothing_stays(group: u32, scratch: &Path) {
    let start = Instant::now();
    while !processes(group, scratch).is_empty() {
        assert!(start.elapsed() < DEADLINE, "still running: {:#?}", processes(group, scratch));
        std::thread::sleep(Duration::from_millis(20));
    }
    assert!(!scratch.exists(), "{scratch:?} is still there");
}

#[tokio::test]
async fn it_starts_with_no_tab_as_an_english_desktop_and_goes_when_dropped() {
    for executable in browsers() {
        let mut browser = Browser::start(&executable).await;
        let targets = browser.call(json!({"method": "Target.getTargets"})).await;
        assert!(targets["targetInfos"].as_array().unwrap().iter().all(|target| target["type"] != "page"), "{targets}");
        let expression = "console.error('hunter2'), \
            [navigator.language, matchMedia('(hover: hover) and (pointer: fine)').matches]";
        assert_eq!(browser.evaluate_in_new_tab(expression).await, json!(["en-US", true]));

        let (group, scratch) = (browser.process.id(), browser.process.scratch().to_owned());
        assert!(!fs::read_to_string(scratch.join("stderr.log")).unwrap().contains("hunter2"));
        assert_eq!(scratch.metadata().unwrap().permissions().mode() & 0o777, 0o700);
        assert!(processes(group, &scratch).len() > 2);
        // The pipes stay open, so the browser has no reason of its own to end.
        drop(browser.process);
        assert!(!scratch.exists());
        assert_nothing_stays(group, &scratch);
    }
}

#[tokio::test]
async fn a_drop_during_start_up_leaves_nothing() {
    for executable in browsers() {
        let browser = Browser::start(&executable).await;
        let (group, scratch) = (browser.process.id(), browser.process.scratch().to_owned());
        drop(browser.process);
        assert_nothing_stays(group, &scratch);
    }
}

/// Stands in for sayso in the next test.
#[tokio::test]
#[ignore = "a part of `nothing_stays_when_the_owner_is_killed`"]
async fn owner() {
    let Some(executable) = env::var_os("OWNED_BROWSER") else { return };
    let mut browser = Browser::start(Path::new(&executable)).await;
    assert_eq!(browser.evaluate_in_new_tab("1 + 1").await, 2);
    let group = browser.process.id();
    println!("\nready {group} {}", browser.process.scratch().display());
    std::io::stdin().read_to_end(&mut Vec::new()).unwrap();
}

#[test]
fn nothing_stays_when_the_owner_is_killed() {
    type Kill = fn(Pid, Signal) -> rustix::io::Result<()>;
    let ends: [(Kill, Signal); 3] =
        [(kill_process, Signal::KILL), (kill_process_group, Signal::KILL), (kill_process_group, Signal::TERM)];
    // Too long for the browser's sockets, so that the scratch folder must go elsewhere.
    let temporary = tempfile::TempDir::with_prefix("long ".repeat(20)).unwrap();
    // A real browser also ends when its pipes close, which would hide a janitor that kills nothing.
    let stubborn = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/stubborn.sh");
    for executable in browsers().into_iter().chain([stubborn]) {
        for (kill, signal) in ends {
            let mut owner = Command::new(env::current_exe().unwrap())
                .args(["owner", "--exact", "--ignored", "--nocapture"])
                .env("OWNED_BROWSER", &executable)
                .env("TMPDIR", temporary.path())
                .stdin(Stdio::piped())
                .stdout(Stdio::piped())
                .process_group(0)
                .spawn()
                .unwrap();
            let mut lines = StdBufReader::new(owner.stdout.take().unwrap()).lines().map(Result::unwrap);
            let ready = lines.find_map(|line| line.strip_prefix("ready ").map(String::from)).unwrap();
            let (group, scratch) = ready.split_once(' ').unwrap();
            assert!(Path::new(scratch).exists());

            kill(Pid::from_child(&owner), signal).unwrap();
            owner.wait().unwrap();
            assert_nothing_stays(group.parse().unwrap(), Path::new(scratch));
            assert_eq!(fs::read_dir(temporary.path()).unwrap().count(), 0);
        }
    }
}

#[tokio::test]
async fn a_program_that_is_no_browser_closes_the_pipe_and_leaves_its_last_words() {
    let mut launched = launch(Path::new("/bin/cat"), false).await.unwrap();
    assert_eq!(launched.replies.read(&mut [0]).await.unwrap(), 0);
    assert!(launched.process.last_words().contains("cat"));
}

#[tokio::test]
async fn a_missing_program_is_named() {
    let message = launch(Path::new("/no/such/browser"), false).await.unwrap_err().to_string();
    assert!(message.starts_with("cannot start the browser /no/such/browser: "), "{message}");
}
