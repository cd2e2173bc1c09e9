//! What a page, a frame from another site and a pop-up take the browser for.

use sayso_core::driver::Sessions;
use serde_json::json;

use crate::site::Site;
use crate::user::{User, browser, words};

#[tokio::test]
async fn by_default_it_is_a_light_english_desktop_with_a_running_clock() {
    let site = Site::serve().await;
    let mut browser = browser(json!({}), &site);
    assert_eq!(browser.version(), None);
    let mut session = browser.open().await.unwrap();
    session.go(site.url("facts.html")).await;
    session
        .sees(&["size=1280x720;scale=1;touch=false;coarse=false;dark=false;", "number=1,234.5;", "ticks=true"])
        .await;
    assert!(browser.version().unwrap().ends_with(|last: char| last.is_ascii_digit()));
}

#[tokio::test]
async fn place_time_and_colours_hold_in_frames_and_pop_ups() {
    let (site, other) = (Site::serve().await, Site::other().await);
    let table = json!({
        "viewport": "900x600", "locale": "de-DE", "timezone": "Asia/Tokyo", "clock": "2030-01-15T05:00:00",
        "color_scheme": "dark", "user_agent": "Tester/1",
    });
    let facts = [
        "dark=true;",
        "agent=Tester/1;",
        "language=de-DE;",
        "number=1.234,5;",
        "zone=Asia/Tokyo;",
        "now=2030-01-14T20:00:00.000Z;",
        "day=15.1.2030;",
        "ticks=false;",
    ];
    let mut browser = browser(table, &site);
    let mut session = browser.open().await.unwrap();
    session.go(site.url(&format!("facts.html?frame={}", other.url("facts.html")))).await;
    for fact in facts {
        session.wait_for(|snapshot| words(snapshot).matches(fact).count() == 2).await;
    }
    session.click_on("Open").await;
    session.wait_for(|snapshot| snapshot.tabs.len() == 2).await;
    session.sees(&[&["size=900x600;"], &facts[..]].concat()).await;
    for site in [site, other] {
        assert!(site.header("facts.html", "accept-language").await.unwrap().starts_with("de-DE,de"));
    }
}

#[tokio::test]
async fn a_phone_is_small_sharp_and_touched_and_can_be_clicked() {
    let site = Site::serve().await;
    let mut browser =
        browser(json!({ "device": "Pixel 7", "clock": "2030-01-15T05:00:00Z", "clock_runs": true }), &site);
    let mut session = browser.open().await.unwrap();
    session.go(site.url("facts.html")).await;
    session.sees(&["size=412x839;scale=2.625;touch=true;coarse=true;", "now=2030-01-15T05:0", "ticks=true"]).await;
    assert!(site.header("facts.html", "user-agent").await.unwrap().contains("Android 14; Pixel 7"));
    assert_eq!(site.header("facts.html", "sec-ch-ua-mobile").await.unwrap(), "?1");
    session.click_on("Open").await;
    session.wait_for(|snapshot| snapshot.tabs.len() == 2).await;
}
