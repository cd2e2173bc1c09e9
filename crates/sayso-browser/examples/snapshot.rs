//! Prints the snapshot of a page as JSON, for the oracle's tests: `cargo run --example snapshot URL`.

use std::time::Duration;

use sayso_browser::Browser;
use sayso_core::driver::{Driver, Input, Sessions};

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<(), Box<dyn std::error::Error>> {
    let url = std::env::args().nth(1).ok_or("give the page's address")?;
    let mut browser = Browser::new(sayso_launch::locate());
    let mut session = browser.open().await?;
    session.send(&Input::Open(url)).await?;
    session.settle(Duration::from_secs(10), false).await?;
    println!("{}", serde_json::to_string(&session.snapshot(&[]).await?)?);
    Ok(())
}
