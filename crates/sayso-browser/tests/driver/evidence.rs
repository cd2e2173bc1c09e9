//! Pictures, and the log of requests and console errors.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use sayso_browser::Session;
use sayso_core::driver::{Driver, Input, Sessions};
use sayso_core::secret::Secret;
use serde_json::json;

use crate::site::Site;
use crate::user::{User, browser, element, words};

/// The image's size and its colour at each point, such as `1280x720 000 111.` for black and white.
async fn pixels(session: &Session, site: &Site, image: &[u8], points: &[(f64, f64)]) -> String {
    let mut viewer = session.sibling().await.unwrap();
    viewer.go(site.url(&format!("pixels.html#{}", json!({ "image": STANDARD.encode(image), "points": points })))).await;
    words(&viewer.sees(&["."]).await).trim().into()
}

#[tokio::test]
async fn pictures_cover_secrets_and_give_the_boxes_of_targets() {
    let site = Site::serve().await;
    let (secrets, fields) = ([Secret::new("oak-bench-7")], [(200.0, 40.0), (200.0, 120.0)]);
    for (table, size) in [(json!({}), "1280x720"), (json!({ "device": "Pixel 7" }), "412x839")] {
        let mut browser = browser(table, &site);
        let mut session = browser.open().await.unwrap();
        session.go(site.url("secret.html")).await;
        let snapshot = session.snapshot(&[]).await.unwrap();
        let picture = session.picture(&snapshot, &[], false, &secrets).await.unwrap().unwrap();
        assert_eq!(format!("{}x{}", picture.width, picture.height), size);
        assert_eq!(pixels(&session, &site, &picture.jpeg, &fields).await, format!("{size} 000 111."));
        let png = session.screenshot(&secrets).await.unwrap().unwrap();
        assert_eq!(pixels(&session, &site, &png, &fields).await, format!("{size} 000 111."));

        let save = element(&snapshot, "Save");
        let picture = session.picture(&snapshot, &[save], true, &secrets).await.unwrap().unwrap();
        let [target] = picture.targets[..] else { panic!("{:?}", picture.targets) };
        let corners = [(target.x + 8.0, target.y + 8.0), (target.x + 8.0, target.y - 8.0), fields[0]];
        assert_eq!(pixels(&session, &site, &picture.jpeg, &corners).await, format!("{size} 001 111 111."));

        session.act(Input::Click(save)).await;
        assert_eq!(session.picture(&snapshot, &[], false, &secrets).await.unwrap(), None);
    }
}

#[tokio::test]
async fn the_log_has_requests_for_pages_and_data_and_console_errors_once() {
    let site = Site::serve().await;
    let mut browser = browser(json!({}), &site);
    let mut session = browser.open().await.unwrap();
    session.go(site.url("noisy.html")).await;
    session.sees(&["Done"]).await;
    let (requests, errors) = session.take_log();
    let requests: Vec<_> =
        requests.iter().map(|one| (one.method.as_str(), &one.url[site.origin.len()..], one.status.unwrap())).collect();
    let expected = [
        ("GET", "/noisy.html", 200),
        ("GET", "/go?to=/missing", 303),
        ("GET", "/missing", 404),
        ("POST", "/seen/order", 200),
    ];
    assert_eq!(requests, expected);
    let errors: Vec<&str> = errors.iter().map(|error| error.message.as_str()).collect();
    assert_eq!(errors, ["no stock 7", "Uncaught Error: no price"]);
    assert_eq!(session.take_log(), (vec![], vec![]));
}
