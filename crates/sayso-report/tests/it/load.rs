//! Reading saved runs, which may be old, damaged, or from another machine.

use std::fs;

use sayso_core::outcome::Verdict;
use sayso_core::run::Run;
use sayso_report::{BadInput, load};
use serde_json::{Value, json};

use crate::samples::{mixed, only, path};

fn read(bytes: impl AsRef<[u8]>) -> Result<Run, BadInput> {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("run.json"), bytes).unwrap();
    load(folder.path())
}

fn assert_within(part: &Value, whole: &Value, at: &str) {
    match part {
        Value::Object(members) => {
            members.iter().for_each(|(name, member)| assert_within(member, &whole[name], &format!("{at}/{name}")));
        }
        Value::Array(items) => {
            assert_eq!(Some(items.len()), whole.as_array().map(Vec::len), "{at}");
            (0..).zip(items).for_each(|(index, item)| assert_within(item, &whole[index], &format!("{at}/{index}")));
        }
        _ => assert_eq!(part, whole, "{at}"),
    }
}

#[test]
fn a_run_of_the_first_release_keeps_every_field() {
    let folder = tempfile::tempdir().unwrap();
    let (file, picture) = (folder.path().join("old.json"), folder.path().join("shots/basket-12.png"));
    let text = fs::read_to_string(path("runs/first-release.json")).unwrap();
    sayso_disk::put(&file, text.as_bytes()).unwrap();
    sayso_disk::put(&picture, b"").unwrap();
    let mut old: Value = serde_json::from_str(&text).unwrap();
    old["scenarios"][1]["cause"]["screenshot"] = json!(picture);
    let run = sayso_report::merge(vec![load(&file).unwrap()]);
    assert_within(&old, &json!(run), "");
    assert_eq!((run.gate, run.about.problems.len()), (Verdict::Fail, 0));
}

#[test]
fn a_saved_folder_can_be_moved_with_its_pictures() {
    let folder = tempfile::tempdir().unwrap();
    let (first, second) = (folder.path().join("first"), folder.path().join("second"));
    sayso_report::copy_recordings(&mixed(), &path("runs"), &first).unwrap();
    sayso_report::save(&mixed(), &[], &first).unwrap();
    fs::rename(first, &second).unwrap();
    let (mut moved, run) = (load(&second).unwrap(), mixed());
    let screenshot = &mut moved.scenarios[1].cause.as_mut().unwrap().screenshot;
    assert!(screenshot.replace(path("runs/images/total.png")).unwrap().starts_with(&second));
    assert_eq!(moved.scenarios[0].recording[0].image, "images/0a.jpg");
    assert_eq!(json!(moved), json!(run));
}

#[test]
fn no_picture_is_taken_from_outside_the_folder() {
    let folder = tempfile::tempdir().unwrap();
    let (saved, outside) = (folder.path().join("saved"), folder.path().join("outside.png"));
    fs::create_dir_all(saved.join("images")).unwrap();
    fs::copy(path("runs/images/total.png"), &outside).unwrap();
    std::os::unix::fs::symlink(&outside, saved.join("images/link.jpg")).unwrap();
    for name in ["../outside.png", "images/link.jpg", outside.to_str().unwrap()] {
        let mut run = json!(only(&["plain", "fail"]));
        run["scenarios"][0]["recording"][0]["image"] = json!(name);
        run["scenarios"][1]["cause"]["screenshot"] = json!(name);
        fs::write(saved.join("run.json"), run.to_string()).unwrap();
        let Run { scenarios, .. } = load(&saved).unwrap();
        assert_eq!((&*scenarios[0].recording[0].image, &scenarios[1].cause.as_ref().unwrap().screenshot), ("", &None));
    }
}

#[test]
fn a_file_that_contradicts_itself_does_not_pass() {
    let changes: [fn(&mut Value); 6] = [
        |run| run["scenarios"][0]["verdict"] = json!("fail"),
        |run| run["scenarios"][0]["not_run"] = json!(true),
        |run| run["scenarios"][0]["cause"] = json!(only(&["fail"]).scenarios[0].cause),
        |run| run["scenarios"] = json!([]),
        |run| run["about"]["selected"] = json!(2),
        |run| run["verdict"] = json!("inconclusive"),
    ];
    let passing = json!(only(&["plain"]));
    assert_eq!(read(passing.to_string()).unwrap().gate, Verdict::Pass);
    for change in changes {
        let mut run = passing.clone();
        change(&mut run);
        assert_ne!(read(run.to_string()).unwrap().gate, Verdict::Pass, "{run}");
    }
}

#[test]
fn output_that_powershell_redirected_is_read() {
    let text = format!("\u{feff}{:#}", json!(only(&["fail"]))).replace('\n', "\r\n");
    for bytes in [text.encode_utf16().flat_map(u16::to_le_bytes).collect(), text.into_bytes()] {
        assert_eq!(read(bytes).unwrap().scenarios[0].sentences[0].text, "the total is £40.00");
    }
}

#[test]
fn another_file_is_refused_with_the_reason() {
    let refusal = BadInput { message: "no such spec".into(), ..BadInput::default() }.to_json();
    let files = [
        ("", Some(1), "not a saved run"),
        ("{\n\"version\": 1,\n\"scenarios\": [", Some(3), "not a saved run"),
        ("{\"version\": 1, \"duration_ms\": 0,\n\"verdict\": \"good\"}", Some(2), "unknown variant `good`"),
        (r#"{"reportFormat": "CTRF"}"#, None, "not a saved run"),
        (r#"{"version": 2}"#, None, "version 2 of the format"),
        (&refusal, None, "never started: no such spec"),
    ];
    for (text, line, reason) in files {
        let error = read(text).unwrap_err();
        assert!(error.file.ends_with("run.json") && error.line == line && error.message.contains(reason), "{error:?}");
    }
}

#[test]
fn a_page_is_given_the_runs_own_pictures_and_no_other_file() {
    let (mut run, mut pictures) = (mixed(), sayso_report::Pictures::default());
    pictures.add(&run, &path("runs"));
    sayso_report::Pictures::rename(&mut run);
    let name = run.scenarios.iter().find_map(|scenario| scenario.cause.as_ref()?.screenshot.clone()).unwrap();
    assert_eq!(pictures.read(name.to_str().unwrap()).unwrap().0, "image/png");
    assert_eq!(pictures.read("images/0a.jpg").unwrap().0, "image/jpeg");
    for name in ["images/total.png", "mixed.json", "images/../mixed.json"] {
        assert!(pictures.read(name).is_none(), "{name}");
    }
}
