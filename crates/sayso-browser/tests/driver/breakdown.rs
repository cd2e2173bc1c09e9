//! A browser that dies gives a breakdown, never something that could be read as the state of a page.

use rustix::process::Signal;
use sayso_browser::Session;
use sayso_core::driver::{Breakdown, Driver, Input, Selection, Sessions};
use sayso_core::secret::Secret;
use serde_json::json;
use tokio::time::timeout;

use crate::site::Site;
use crate::user::{DEADLINE, User, browser, element, signal_group};

/// `kill` is called while a navigation is pending.
pub async fn assert_every_call_breaks_down(mut session: Session, site: &Site, kill: impl FnOnce()) {
    session.go(site.url("copy.html")).await;
    let snapshot = session.snapshot(&[]).await.unwrap();
    let (mut sibling, field) = (session.sibling().await.unwrap(), element(&snapshot, "code"));
    let calls = async {
        let (never, text) = (Input::Open(site.url("never")), Secret::new("x"));
        let (pending, ()) = tokio::join!(sibling.send(&never), async {
            site.header("never", "host").await;
            kill();
        });
        [
            pending.err(),
            session.send(&Input::Click(field)).await.err(),
            session.send(&Input::Reveal(field)).await.err(),
            session.send(&Input::Write { field, over: Selection::All, text: text.clone() }).await.err(),
            session.send(&Input::Upload { target: field, files: vec![] }).await.err(),
            session.snapshot(&[]).await.err(),
            session.settle(DEADLINE, false).await.err(),
            session.screenshot(&[]).await.err(),
            session.picture(&snapshot, &[], false, &[]).await.err(),
            session.storage().await.err(),
            session.clipboard().await.err(),
            session.set_clipboard(&text).await.err(),
            session.sibling().await.err(),
        ]
    };
    let errors = timeout(DEADLINE, calls).await.expect("no call hangs");
    assert!(errors.iter().all(Option::is_some), "{errors:#?}");
    assert!(matches!(errors.last(), Some(Some(Breakdown::BrowserGone))), "{errors:#?}");
    timeout(DEADLINE, session.close()).await.unwrap();
}

#[tokio::test]
async fn every_call_to_a_dead_browser_breaks_down_and_the_next_session_has_a_new_one() {
    let site = Site::serve().await;
    let mut browser = browser(json!({}), &site);
    let (session, id) = (browser.open().await.unwrap(), browser.process_id().unwrap());
    assert_every_call_breaks_down(session, &site, || signal_group(id, Signal::KILL)).await;
    browser.open().await.unwrap().go(site.url("seen/again")).await;
    assert_ne!(browser.process_id().unwrap(), id);
}

#[tokio::test]
async fn a_death_between_scenarios_costs_none() {
    let site = Site::serve().await;
    let mut browser = browser(json!({}), &site);
    browser.open().await.unwrap().close().await;
    signal_group(browser.process_id().unwrap(), Signal::KILL);
    browser.open().await.unwrap().go(site.url("seen/again")).await;
}
