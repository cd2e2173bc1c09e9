//! Waits for a page to settle, by joining what the network says with what each document says of itself.

use std::time::{Duration, Instant};

use sayso_core::driver::{Breakdown, Settling};
use serde_json::json;

use crate::cdp::text;
use crate::session::Session;

/// Timers and animations that go on this long after the last input or request are the page's own business.
const PAGE_PATIENCE: Duration = Duration::from_secs(3);
const TAB_PATIENCE: Duration = Duration::from_secs(1);
const TICK: Duration = Duration::from_millis(50);

impl Session {
    pub(crate) async fn wait_until_settled(&self, patience: Duration) -> Result<Settling, Breakdown> {
        let deadline = Instant::now() + patience;
        loop {
            if self.tab(|tab| tab.dialog.is_some())? {
                return Ok(Settling::Settled);
            }
            let busy = match self.awaited_traffic()? {
                Some(busy) => {
                    self.next_event(TICK).await;
                    busy
                }
                None => match self.awaited_in_page().await? {
                    Some(busy) => busy,
                    None => return Ok(Settling::Settled),
                },
            };
            if Instant::now() >= deadline {
                return Ok(Settling::Busy(busy));
            }
        }
    }

    fn awaited_traffic(&self) -> Result<Option<String>, Breakdown> {
        let elsewhere = self.context(|context| {
            let download = context.downloads.iter().find(|transfer| transfer.size.is_none());
            let new_tab = context.tab_requested.filter(|time| time.elapsed() < TAB_PATIENCE);
            download
                .map(|transfer| format!("the download of {}", transfer.name))
                .or(new_tab.map(|_| "a new tab".into()))
        })?;
        Ok(self.tab(|tab| tab.traffic.busy(Instant::now()))?.or(elsewhere))
    }

    /// A request may start or end while the documents are being asked, and then they must be asked again.
    async fn awaited_in_page(&self) -> Result<Option<String>, Breakdown> {
        let observe = || self.tab(|tab| (tab.id.clone(), tab.traffic.last_activity));
        let before = observe()?;
        let Some(main) = self.document_in(&before.0) else {
            self.next_event(TICK).await;
            return Ok(Some("the page to load".into()));
        };
        let patient = before.1.is_some_and(|time| time.elapsed() < PAGE_PATIENCE);
        // The main document comes last, so that it has heard any message from a frame.
        let framed = self.latest.origins.keys().copied().filter(|number| self.holders.contains_key(number));
        for document in framed.chain([main.number]) {
            let busy = self.agent(document, "quiet", json!([TICK.as_millis()])).await?;
            if patient && !text(&busy).is_empty() {
                return Ok(Some(text(&busy).into()));
            }
        }
        let changed = (observe()? != before).then(|| "a request".into());
        Ok(self.awaited_traffic()?.or(changed))
    }
}
