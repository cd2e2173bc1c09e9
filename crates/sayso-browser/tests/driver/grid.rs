//! Sessions on a Selenium Grid: a mock one, and the real one that `bench/grid.mjs` starts.

use std::net::Shutdown;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Instant;

use rustix::process::Signal;
use sayso_browser::Browser;
use sayso_core::driver::{Breakdown, Driver, Sessions};
use serde_json::{Value, json};

use crate::access::{access, assert_every_way_is_let_in};
use crate::breakdown::assert_every_call_breaks_down;
use crate::files::assert_files_travel;
use crate::hub::{Hub, closed_port};
use crate::remote::Running;
use crate::site::{BASIC, Site};
use crate::user::{User, browser, options, signal_group, until};

fn borrower(hub: &Hub) -> Browser {
    let capabilities = json!({ "platformName": "linux", "goog:chromeOptions": { "args": ["--extra"] } });
    let grid = format!("http://ida:oak@127.0.0.1:{}/qa/wd/hub", hub.port);
    Browser::with(options(json!({ "grid": grid, "capabilities": capabilities })), vec![])
}

async fn refusal(mut browser: Browser) -> String {
    let Err(Breakdown::NoStart(why)) = browser.open().await else { panic!("it started") };
    assert!(!why.contains("oak") && !why.contains(&BASIC[6..]), "{why}");
    why
}

#[tokio::test]
async fn one_session_serves_every_scenario_and_is_released_by_a_close_a_drop_or_a_panic() {
    let running = Running::start("about:blank").await;
    let hub = Hub::start(Some(&running));
    let mut browser = borrower(&hub);
    for _ in 0..2 {
        browser.open().await.unwrap().close().await;
    }
    assert_eq!(hub.books().live, ["s1"]);
    browser.close().await;
    let lines = ["POST /qa/wd/hub/session", "GET /qa/session/s1/se/cdp", "DELETE /qa/wd/hub/session/s1"];
    assert_eq!(hub.books().requests, lines.map(|line| (line.into(), BASIC.into())));
    let asked = hub.books().asked_for[0]["capabilities"]["alwaysMatch"].take();
    let flags = asked["goog:chromeOptions"]["args"].as_array().unwrap();
    assert!(flags.contains(&json!("--headless")) && flags.contains(&json!("--extra")), "{asked}");
    assert_eq!((&asked["browserName"], &asked["platformName"]), (&json!("chrome"), &json!("linux")));

    let mut browser = borrower(&hub);
    let _unclosed = browser.open().await.unwrap();
    hub.books().troubles.push((502, String::new()));
    drop(browser);
    assert!(hub.books().live.is_empty());

    let mut browser = borrower(&hub);
    let session = browser.open().await.unwrap();
    let panicking = AssertUnwindSafe(move || {
        let _held = (session, browser);
        panic!("on purpose");
    });
    assert!(catch_unwind(panicking).is_err() && hub.books().live.is_empty());
}

#[tokio::test]
async fn a_lost_connection_releases_its_session_and_the_next_scenario_gets_another() {
    let (site, running) = (Site::serve().await, Running::start("about:blank").await);
    let hub = Hub::start(Some(&running));
    let mut browser = borrower(&hub);
    let cut = || hub.books().sockets[0].shutdown(Shutdown::Both).unwrap();
    assert_every_call_breaks_down(browser.open().await.unwrap(), &site, cut).await;
    until("the release", || hub.books().live.is_empty()).await;
    // The hub insists on the dead node for longer than any other failure is borne.
    let complaint = json!({ "value": { "message": "Connection error (POST http://node.test/se/grid/node/session)" } });
    hub.books().troubles = vec![(500, complaint.to_string()); 5];
    browser.open().await.unwrap().go(site.url("seen/again")).await;
    assert_eq!(hub.books().live, ["s2"]);
}

#[tokio::test]
async fn a_session_that_cannot_be_used_is_released() {
    let hub = Hub::start(None);
    assert!(
        refusal(borrower(&hub)).await.contains(&format!("cannot connect to ws://127.0.0.1:{}: HTTP 404", hub.port))
    );
    hub.books().omits_cdp = true;
    assert!(refusal(borrower(&hub)).await.contains("se:cdp"));
    let books = hub.books();
    assert_eq!((books.created, books.live.len()), (2, 0));
}

#[tokio::test]
async fn a_session_that_arrives_after_an_interrupt_is_released() {
    let hub = Hub::start(None);
    hub.books().is_full = true;
    let mut browser = borrower(&hub);
    tokio::select! {
        _ = browser.open() => panic!("the hub is full"),
        () = until("the request", || !hub.books().requests.is_empty()) => {}
    }
    hub.books().is_full = false;
    browser.close().await;
    let books = hub.books();
    assert_eq!((books.created, books.live.len()), (1, 0));
}

#[tokio::test]
async fn a_browser_behind_a_proxy_is_reached_at_the_given_host_with_the_same_credentials() {
    let running = Running::start("about:blank").await;
    let hub = Hub::start(Some(&running));
    let cdp = format!("http://ida:oak@127.0.0.1:{}/?token=elm", hub.port);
    Browser::with(options(json!({ "cdp": cdp })), vec![]).open().await.unwrap();
    let lines = ["GET /json/version?token=elm", "GET /devtools?token=elm"];
    assert_eq!(hub.books().requests, lines.map(|line| (line.into(), BASIC.into())));
}

#[tokio::test]
async fn errors_say_what_is_wrong_and_hide_credentials() {
    let (hub, (_held, closed)) = (Hub::start(None), closed_port());
    let quoting = json!({ "value": { "message": format!("no ida:oak, no {BASIC}\nBuild info: 4") } }).to_string();
    for (key, scheme, port, trouble, expected) in [
        ("grid", "http", hub.port, Some((401, quoting.as_str())), "HTTP 401: no ida:***, no Basic ************"),
        ("grid", "http", hub.port, Some((200, "<html>")), "not JSON"),
        ("grid", "http", hub.port, Some((200, "[]")), "names no session"),
        ("grid", "http", hub.port, Some((302, "")), "HTTP 302"),
        ("grid", "ws", hub.port, None, "starts with http"),
        ("grid", "http", closed, None, "refused"),
        ("cdp", "http", hub.port, Some((200, "{}")), "names no DevTools address"),
        ("cdp", "ws", hub.port, Some((403, "")), "HTTP 403"),
        ("cdp", "ws", closed, None, "refused"),
        ("cdp", "wss", hub.port, None, "cannot connect"),
        ("cdp", "https", hub.port, None, ""),
    ] {
        hub.books().troubles = trouble.map(|(status, body)| (status, body.into())).into_iter().collect();
        let table = json!({ key: format!("{scheme}://ida:oak@127.0.0.1:{port}/?token=oak-2") });
        let why = refusal(Browser::with(options(table), vec![])).await;
        assert!(why.contains(&format!("at {scheme}://127.0.0.1:{port}: ")) && why.contains(expected), "{why}");
    }
    let address = format!("http://127.0.0.1:{closed}");
    assert!(refusal(Browser::with(options(json!({ "cdp": address, "grid": address })), vec![])).await.contains("both"));
}

/// The address of the node behind each of the hub's sessions. The hub's account lags by seconds.
fn busy_nodes(hub: &str) -> Vec<Value> {
    let agent: ureq::Agent = ureq::Agent::config_builder().proxy(None).build().into();
    let status = agent.get(format!("{hub}/status")).call().unwrap().body_mut().read_to_vec().unwrap();
    let status: Value = serde_json::from_slice(&status).unwrap();
    let nodes = status["value"]["nodes"].as_array().unwrap().iter();
    let slots = nodes.flat_map(|node| node["slots"].as_array().unwrap().iter().map(move |slot| (node, slot)));
    slots.filter(|(_, slot)| !slot["session"].is_null()).map(|(node, _)| node["uri"].clone()).collect()
}

#[tokio::test]
#[ignore = "needs the Grid that `node bench/grid.mjs` starts"]
async fn a_real_grid_carries_files_outlives_a_node_and_gets_its_sessions_back() {
    let grid: Value = serde_json::from_str(&std::env::var("SAYSO_TEST_GRID").expect("run bench/grid.mjs")).unwrap();
    let (hub, site, mut table) = (grid["url"].as_str().unwrap(), Site::serve().await, access());
    table["grid"] = hub.into();
    let mut first = browser(table.clone(), &site);
    let mut session = first.open().await.unwrap();
    assert_every_way_is_let_in(&mut session, &site).await;
    assert_files_travel(&mut session, &site).await;
    until("the session", || busy_nodes(hub).len() == 1).await;
    drop(first);
    until("the release", || busy_nodes(hub).is_empty()).await;

    let mut second = browser(table, &site);
    let (session, mut busy) = (second.open().await.unwrap(), Vec::new());
    until("the session", || {
        busy = busy_nodes(hub);
        busy.len() == 1
    })
    .await;
    let doomed = busy.remove(0);
    let node = grid["nodes"].as_array().unwrap().iter().find(|node| node["url"] == doomed).unwrap();
    let mut killed = Instant::now();
    let kill = || {
        signal_group(node["pid"].as_u64().unwrap().try_into().unwrap(), Signal::KILL);
        killed = Instant::now();
    };
    assert_every_call_breaks_down(session, &site, kill).await;
    let noticed = killed.elapsed();
    let mut session = second.open().await.unwrap();
    println!("the node's death was noticed after {noticed:.1?}, and it was replaced after {:.1?}", killed.elapsed());
    session.go(site.url("seen/again")).await;
    session.sees(&["Welcome"]).await;
    let survivors = || busy_nodes(hub).into_iter().filter(|node| *node != doomed).count();
    until("the session", || survivors() == 1).await;
    second.close().await;
    until("the release", || survivors() == 0).await;
}
