//! What a session keeps: cookies, web storage and the clipboard.

use sayso_core::driver::{Delivery, Driver, Input, Sessions};
use sayso_core::secret::Secret;
use sayso_core::step::Keys;
use serde_json::json;

use crate::site::Site;
use crate::user::{User, browser};

const NOBODY: &str = "local=undefined; session=undefined; cookie=;";

#[tokio::test]
async fn a_saved_state_is_in_playwrights_format_and_is_restored_unnoticed() {
    let (site, other) = (Site::serve().await, Site::other().await);
    let mut browser = browser(json!({ "headers": { "X-Key": "fern" } }), &site);
    let mut first = browser.open().await.unwrap();
    for url in [other.url("store.html?as=bo"), site.url("enter"), site.url("store.html?as=ida")] {
        first.go(url).await;
    }
    let saved = json!(first.storage().await.unwrap());
    assert_eq!(first.sees(&["local=ida"]).await.tabs.len(), 1);
    first.close().await;
    let sid = json!({
        "name": "sid", "value": "s3", "domain": "127.0.0.1", "path": "/", "expires": -1.0, "httpOnly": true,
        "secure": false, "sameSite": "Strict",
    });
    assert!(saved["cookies"].as_array().unwrap().contains(&sid), "{saved}");
    let item = |name: &str, value: &str| json!([{ "name": name, "value": value }]);
    let origins = json!([
        { "origin": site.origin, "localStorage": item("user", "ida"), "sessionStorage": item("tab", "ida") },
        { "origin": other.origin, "localStorage": item("user", "bo") },
    ]);
    assert_eq!(saved["origins"], origins);

    let asked = || [site.paths(), other.paths()].concat().into_iter().filter(|path| path != "favicon.ico").count();
    let (mut second, before) = (browser.open().await.unwrap(), asked());
    second.restore(&serde_json::from_value(saved).unwrap()).await.unwrap();
    assert_eq!((asked(), second.take_log()), (before, (vec![], vec![])));
    second.go(site.url("store.html")).await;
    second.sees(&["local=ida; session=ida; cookie=seen=ida;"]).await;
    assert!(site.header("store.html", "cookie").await.unwrap().contains("sid=s3"));
    assert_eq!(site.header("store.html", "x-key").await.as_deref(), Some("fern"));
    assert!(matches!(second.send(&Input::Back).await.unwrap(), Delivery::Impossible(_)));
    second.go(other.url("store.html")).await;
    second.sees(&["local=bo; session=undefined; cookie=seen=bo;"]).await;
}

#[tokio::test]
async fn siblings_share_nothing() {
    let site = Site::serve().await;
    let mut browser = browser(json!({}), &site);
    let mut ida = browser.open().await.unwrap();
    ida.go(site.url("store.html?as=ida")).await;
    let mut bo = ida.sibling().await.unwrap();
    bo.go(site.url("store.html")).await;
    assert_eq!(bo.sees(&[NOBODY]).await.tabs.len(), 1);
    bo.go(site.url("store.html?as=bo")).await;
    bo.close().await;
    ida.go(site.url("store.html")).await;
    ida.sees(&["local=ida; session=ida; cookie=seen=ida;"]).await;
    assert_eq!(ida.take_log().0.len(), 2);
}

#[tokio::test]
async fn the_clipboard_is_copied_to_pasted_from_and_emptied_for_the_next_scenario() {
    let site = Site::serve().await;
    let mut browser = browser(json!({}), &site);
    let mut session = browser.open().await.unwrap();
    session.go(site.url("copy.html")).await;
    session.set_clipboard(&Secret::new("Grüße")).await.unwrap();
    session.click_on("code").await;
    session.act(Input::Press(Keys { modifiers: vec!["Control"], key: "v".into() })).await;
    assert_eq!(session.sees(&["pasted=Grüße;"]).await.tabs.len(), 1);
    session.close().await;

    for is_closed in [true, false] {
        let mut session = browser.open().await.unwrap();
        assert_eq!(session.clipboard().await.unwrap(), "");
        session.go(site.url("copy.html")).await;
        session.click_on("Copy").await;
        session.sees(&["Copied"]).await;
        assert_eq!(session.sibling().await.unwrap().clipboard().await.unwrap(), "FERN-10");
        if is_closed {
            session.close().await;
        }
    }
    assert_eq!(browser.open().await.unwrap().clipboard().await.unwrap(), "");
}
