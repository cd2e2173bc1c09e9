//! Uploads and downloads, which must be the same wherever the browser runs.

use sayso_browser::Session;
use sayso_core::driver::{Input, Sessions};
use serde_json::json;

use crate::site::Site;
use crate::user::{User, browser};

pub async fn assert_files_travel(session: &mut Session, site: &Site) {
    let folder = tempfile::tempdir().unwrap();
    let file = |name: &str, kind: &str, size: usize| {
        let bytes: Vec<u8> = (0..size).map(|at| (at % 251) as u8).collect();
        let sum = bytes.iter().fold(0, |sum, byte| (sum * 31 + u32::from(*byte)) % 65521);
        std::fs::write(folder.path().join(name), bytes).unwrap();
        (folder.path().join(name), format!("{name} {kind} {size} {sum};"))
    };
    let many = vec![file("föto 1.png", "image/png", 1_000_000), file("empty.txt", "text/plain", 0)];
    session.go(site.url("files.html")).await;
    for (name, files) in [("many", many), ("Choose", vec![file("bill.pdf", "application/pdf", 9)])] {
        let (files, listed): (Vec<_>, String) = files.into_iter().unzip();
        let target = session.find(name).await;
        session.act(Input::Upload { target, files }).await;
        session.sees(&[&listed]).await;
    }

    let expected = [
        ("Export", "orders.csv", Some("order\n1042\n")),
        ("Note", "note.txt", Some("Grüße")),
        ("Logo", "logo.png", None),
    ];
    for (index, (control, name, text)) in expected.into_iter().enumerate() {
        session.click_on(control).await;
        let snapshot = session.wait_for(|snapshot| snapshot.downloads.len() > index).await;
        let download = &snapshot.downloads[index];
        assert_eq!((download.name.as_str(), download.text.as_deref(), snapshot.tabs.len()), (name, text, 1));
    }
}

#[tokio::test]
async fn files_travel_to_and_from_a_local_browser() {
    let site = Site::serve().await;
    let mut browser = browser(json!({}), &site);
    assert_files_travel(&mut browser.open().await.unwrap(), &site).await;
}
