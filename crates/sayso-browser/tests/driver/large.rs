//! A large page is read by its changes, with the same result as reading it all. One that is too large is not read.

use sayso_browser::Session;
use sayso_core::driver::{Breakdown, Driver, Input, Sessions};
use sayso_core::snapshot::{Limit, Node, Snapshot};
use serde_json::json;

use crate::site::Site;
use crate::user::{DEADLINE, User, browser, element};

/// The page has 57 kinds of change. It makes each by itself, and then three at a time.
const KINDS: usize = 57;
const TURNS: usize = 80;
const SEED: u32 = 20_260_101;

fn assert_same(by_changes: &Snapshot, whole: &Snapshot) {
    let comparable = |node: &Node| {
        let mut node = node.clone();
        node.handle.document = 0;
        node
    };
    for (one, other) in by_changes.nodes.iter().zip(&whole.nodes) {
        assert_eq!(comparable(one), comparable(other), "in turn {}", whole.title);
    }
    assert_eq!(by_changes.nodes.len(), whole.nodes.len(), "in turn {}", whole.title);
}

/// Has the page make its next changes. Also gives the number of styles that were read in the turn before.
async fn take_turn(session: &mut Session, turn: usize) -> (Snapshot, usize) {
    session.act(Input::Press("n".parse().unwrap())).await;
    let snapshot = session.wait_for(|snapshot| snapshot.title.starts_with(&format!("{turn} "))).await;
    let reads = snapshot.title.split(' ').nth(1).unwrap().parse().unwrap();
    (snapshot, reads)
}

#[tokio::test]
async fn reading_the_changes_gives_the_same_snapshot_as_reading_the_whole_page() {
    let site = Site::serve().await;
    let mut browser = browser(json!({}), &site);
    let (mut one, mut other) = (browser.open().await.unwrap(), browser.open().await.unwrap());
    one.go(site.url(&format!("framed.html?seed={SEED}"))).await;
    other.go(site.url(&format!("framed.html?seed={SEED}&whole"))).await;
    let mut before = [one.sees(&["Item 49"]).await, other.sees(&["Item 49"]).await];
    for link in ["link0", "link1", "caption"] {
        for (session, snapshot) in [&mut one, &mut other].into_iter().zip(&mut before) {
            session.act(Input::Hover(element(snapshot, link))).await;
            *snapshot = session.snapshot(&[]).await.unwrap();
        }
        assert_same(&before[0], &before[1]);
    }
    // What is under the mouse after a change of layout is worked out a moment later, so the mouse leaves the frame.
    for (session, snapshot) in [&mut one, &mut other].into_iter().zip(&before) {
        session.act(Input::Hover(element(snapshot, "Aside"))).await;
    }
    let mut thrifty_turns = 0;
    for turn in 1..=TURNS {
        let ((by_changes, reads), (whole, all_reads)) =
            tokio::join!(take_turn(&mut one, turn), take_turn(&mut other, turn));
        assert_same(&by_changes, &whole);
        assert_eq!(whole.title.contains(','), turn > KINDS, "{}", whole.title);
        thrifty_turns += usize::from(reads * 2 < all_reads);
    }
    assert!(thrifty_turns > TURNS / 2, "only {thrifty_turns} snapshots were taken by their changes");
}

#[tokio::test]
async fn a_page_past_a_limit_is_refused_and_the_limit_is_stated() {
    let site = Site::serve().await;
    let mut browser = browser(json!({}), &site);
    let mut session = browser.open().await.unwrap();
    for (page, limit) in [("nodes", Limit::Nodes), ("depth", Limit::Depth), ("text", Limit::Text)] {
        session.send(&Input::Open(site.url(&format!("huge.html?{page}")))).await.unwrap();
        session.settle(DEADLINE, false).await.unwrap();
        let refusal = session.snapshot(&[]).await.map(|snapshot| snapshot.nodes.len()).unwrap_err();
        assert!(matches!(refusal, Breakdown::TooLarge(passed) if passed == limit), "{page}: {refusal}");
        assert!(refusal.to_string().replace(',', "").contains(&format!(" {} ", limit.most())), "{refusal}");
    }
    session.go(site.url("huge.html?deep")).await;
    session.sees(&["Bottom"]).await;
}
