//! Headers and credentials reach the allowed origins, and no other.

use sayso_browser::Session;
use sayso_core::driver::{Driver, Input, Sessions};
use serde_json::{Value, json};

use crate::site::{BASIC, Site};
use crate::user::{User, browser};

const WAYS: [&str; 6] = ["fetch", "image", "frame", "worker", "popup", "link"];

pub fn access() -> Value {
    json!({ "headers": { "X-Key": "fern" }, "basic_auth": { "username": "ida", "password": "oak" } })
}

/// Has a page of `site` ask for `to` in each of the [`WAYS`].
async fn reach(session: &mut Session, site: &Site, to: &str) {
    session.go(site.url(&format!("reach.html?to={to}"))).await;
    for opener in ["Open", "Link"] {
        session.click_on(opener).await;
        session.wait_for(|snapshot| snapshot.tabs.len() == 2).await;
        session.act(Input::CloseTab).await;
    }
}

pub async fn assert_every_way_is_let_in(session: &mut Session, site: &Site) {
    reach(session, site, &site.url("locked/")).await;
    for way in WAYS {
        assert_eq!(site.header(&format!("locked/{way}"), "x-key").await.as_deref(), Some("fern"), "{way}");
    }
    assert_eq!(site.header("locked/popup", "authorization").await.as_deref(), Some(BASIC));
}

#[tokio::test]
async fn they_reach_an_allowed_origin_in_every_way() {
    let (site, other) = (Site::serve().await, Site::other().await);
    let mut browser = browser(access(), &site);
    let mut session = browser.open().await.unwrap();
    assert_every_way_is_let_in(&mut session, &site).await;
    session.go(other.url(&format!("go?to={}", site.url("locked/back")))).await;
    session.sees(&["Welcome"]).await;
    assert_eq!(site.header("locked/back", "x-key").await.as_deref(), Some("fern"));
}

#[tokio::test]
async fn they_reach_no_other_host_or_port_even_by_a_redirect() {
    let site = Site::serve().await;
    let mut browser = browser(access(), &site);
    let mut session = browser.open().await.unwrap();
    session.go(site.url("locked/first")).await;
    let redirect = site.url("go?to=");
    // A full browser would ask for a password, and block the page, if a frame from the same host were locked.
    let others = [
        (Site::other().await, "", "locked"),
        (Site::other().await, &redirect, "locked"),
        (Site::serve().await, &redirect, "seen"),
    ];
    for (other, detour, folder) in others {
        reach(&mut session, &site, &format!("{detour}{}/", other.url(folder))).await;
        for way in WAYS {
            other.header(&format!("{folder}/{way}"), "host").await.unwrap();
        }
        session.send(&Input::Open(format!("{detour}{}", other.url("locked/page")))).await.unwrap();
        other.header("locked/page", "host").await.unwrap();
        assert_eq!((other.all("x-key"), other.all("authorization")), (vec![], vec![]));
    }
}

#[tokio::test]
async fn a_wrong_password_is_tried_once_and_leaves_the_refusal_on_the_page() {
    let site = Site::serve().await;
    let mut browser = browser(json!({ "basic_auth": { "username": "ida", "password": "elm" } }), &site);
    let mut session = browser.open().await.unwrap();
    session.go(site.url("locked/page")).await;
    assert_eq!(session.snapshot(&[]).await.unwrap().status, Some(401));
    assert_eq!(site.paths().iter().filter(|path| *path == "locked/page").count(), 2);
}
