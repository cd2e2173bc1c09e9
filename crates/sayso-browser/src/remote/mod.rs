//! Browsers that sayso did not start: one that is already running, or one that a Selenium Grid lends.
//!
//! Either way the result is a [`Remote`], whose messages are framed like those of a local browser's pipe.

mod grid;
mod http;
mod socket;
mod trust;

use std::future::ready;
use std::time::Duration;

use sayso_core::driver::Breakdown;
use sayso_core::secret::hide;
use tokio::io::DuplexStream;
use url::Url;

use crate::cdp::text;
use crate::options::{Endpoint, Options};
pub(crate) use grid::Keepers;
use http::Request;
pub(crate) use socket::Line;
use socket::Socket;

const LOOKUP_PATIENCE: Duration = Duration::from_secs(30);

pub(crate) struct Remote {
    pub line: Line,
    pub messages: DuplexStream,
    /// A folder on the browser's machine that is removed together with the browser.
    pub scratch: Option<String>,
}

/// Connects to the remote browser that the options name, if they name one.
pub(crate) async fn connect(options: &Options, keepers: &Keepers) -> Result<Option<Remote>, Breakdown> {
    let remote = match (&options.cdp, &options.grid) {
        (None, None) => return Ok(None),
        (Some(_), Some(_)) => Err("`cdp` and `grid` are both set; keep one".into()),
        (Some(browser), None) => attach(browser).await.map_err(|why| format!("the browser at {browser}: {why}")),
        (None, Some(hub)) => borrow(hub, options, keepers).await.map_err(|why| format!("the Grid at {hub}: {why}")),
    };
    remote.map(Some).map_err(|mut why| {
        // A server may quote the request in its complaint.
        hide(&mut why, &options.secrets());
        Breakdown::NoStart(why)
    })
}

async fn attach(browser: &Endpoint) -> Result<Remote, String> {
    let socket = if browser.0.scheme().starts_with("ws") {
        socket::open(&browser.0, browser).await?
    } else {
        let answer = Request::new("GET", browser, &["json", "version"], LOOKUP_PATIENCE).send().await?.success()?;
        let advertised = Url::parse(text(&answer["webSocketDebuggerUrl"]))
            .map_err(|_| "it names no DevTools address; give its ws:// address instead")?;
        let mut beside = browser.0.clone();
        beside.set_path(advertised.path());
        beside.set_query(advertised.query().or(browser.0.query()));
        reach(advertised, beside, browser).await?
    };
    let (line, messages) = socket::relay(socket, || ready(false), || {});
    Ok(Remote { line, messages, scratch: None })
}

async fn borrow(hub: &Endpoint, options: &Options, keepers: &Keepers) -> Result<Remote, String> {
    let lease = grid::lease(hub, options, keepers).await?;
    let advertised = Url::parse(text(&lease.capabilities["se:cdp"]))
        .map_err(|_| "its session has no DevTools address (`se:cdp`); sayso needs Grid 4 with Chrome or Edge")?;
    let socket = reach(advertised, lease.socket_at(hub), hub).await?;
    let scratch = lease.profile();
    let (line, messages) = socket::relay(socket, lease.inquiry(hub), lease.releaser());
    Ok(Remote { line: line.holding(lease), messages, scratch })
}

/// A server in a container often advertises a host that only its own network knows. The same socket is then `beside`
/// the address that was given.
async fn reach(advertised: Url, mut beside: Url, given: &Endpoint) -> Result<Socket, String> {
    let is_secure = given.0.scheme() == "https";
    let _ = beside.set_scheme(if is_secure { "wss" } else { "ws" });
    // Secrets are typed over this socket, so it is never less safe than the address that was given.
    let is_safe = advertised.scheme() == "wss" || !is_secure;
    let first = if is_safe { socket::open(&advertised, given).await.map(Some) } else { Ok(None) };
    match first {
        Ok(Some(socket)) => Ok(socket),
        Ok(None) => socket::open(&beside, given).await,
        Err(first) => socket::open(&beside, given)
            .await
            .map_err(|second| if first == second { first } else { format!("{first}; {second}") }),
    }
}
