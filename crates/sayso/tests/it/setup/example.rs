//! The manual's worked example, `examples/shop`, against the demo's shop.

use std::path::Path;

use sayso_demo::BUGS;

use super::scenarios;
use crate::command::{Finished, Project};

const FILES: [&str; 5] =
    ["sayso.toml", "sayso.glossary", "features/basket.feature", "features/orders.feature", "features/range.feature"];

/// Runs a copy that starts its shop on a free port, with these defects.
async fn run(bugs: &[&str]) -> Finished {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../examples/shop");
    let port = std::net::TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
    let flags: String = bugs.iter().map(|id| format!(" --bug {id}")).collect();
    let texts = FILES.map(|name| {
        let text = std::fs::read_to_string(folder.join(name)).unwrap().replace("8642", &port.to_string());
        text.replace("sayso demo", &format!("'{}' demo{flags}", env!("CARGO_BIN_EXE_sayso")))
    });
    let files: Vec<(&str, &str)> = FILES.into_iter().zip(texts.iter().map(String::as_str)).collect();
    Project::with(&files).sayso(&["run", "--json", "--workers", "2"]).await
}

#[tokio::test]
async fn its_five_scenarios_pass_on_the_sound_shop() {
    let finished = run(&[]).await.exited_with(0);
    assert_eq!(scenarios(&finished).len(), 5);
    assert!(!finished.all().contains("andromeda") && !finished.all().contains("pw-"));
}

#[tokio::test]
async fn each_defect_fails_the_sentence_that_is_about_it() {
    let caught = [
        ("wrong-total", "my basket should come to \"£124.50\""),
        ("stock-ignored", "I should be told that only 2 are left"),
        ("history-drops-pence", "that order should be listed at \"£9.25\""),
        ("prices-sorted-as-text", "I should be offered"),
    ];
    assert!(caught.iter().all(|(id, _)| BUGS.iter().any(|bug| bug.id == *id)));
    let mut failed = scenarios(&run(&caught.map(|(id, _)| id)).await.exited_with(1));
    failed.retain(|scenario| scenario["verdict"] != "pass");
    assert_eq!(failed.len(), caught.len());
    for (scenario, (_, sentence)) in failed.iter().zip(caught) {
        let cause = &scenario["cause"];
        assert!(scenario["verdict"] == "fail" && cause["sentence"].as_str().unwrap().starts_with(sentence), "{cause}");
    }
}

#[test]
fn the_manual_quotes_it_as_it_is() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../examples/shop");
    let all = FILES.map(|name| std::fs::read_to_string(folder.join(name)).unwrap()).concat();
    let manual = include_str!("../../../../../docs/setup.md");
    let section = manual.split("\n## ").find(|section| section.starts_with("A worked example")).unwrap();
    let quoted: Vec<&str> = section.split("```").skip(1).step_by(2).filter(|block| !block.starts_with("sh")).collect();
    assert!(quoted.len() >= 3);
    for line in quoted.iter().flat_map(|block| block.lines().skip(1)) {
        assert!(all.contains(line), "{line}");
    }
}
