//! Waits for a page to settle, by joining what the network says with what each document says of itself.

use std::time::{Duration, Instant};

use sayso_core::driver::{Breakdown, Settling};
use serde_json::{Value, json};

use crate::cdp::{lock, text};
use crate::session::Session;

/// Timers and animations that go on this long after the last input or request are the page's own business.
const PAGE_PATIENCE: Duration = Duration::from_secs(3);
const TAB_PATIENCE: Duration = Duration::from_secs(1);
/// So much time is skipped after one input, at the most.
const MOST_SKIPPED: Duration = PAGE_PATIENCE;
const TICK: Duration = Duration::from_millis(50);

impl Session {
    pub(crate) async fn wait_until_settled(&self, patience: Duration, is_watched: bool) -> Result<Settling, Breakdown> {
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
                None => match self.awaited_in_page(is_watched).await? {
                    Some((busy, true)) => return Ok(Settling::Busy(busy)),
                    Some((busy, false)) => busy,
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

    /// A request may start or end while the documents are being asked, and then they must be asked again. With what
    /// is awaited comes whether the page should be looked at before more time is skipped.
    async fn awaited_in_page(&self, is_watched: bool) -> Result<Option<(String, bool)>, Breakdown> {
        let observe = || self.tab(|tab| (tab.id.clone(), tab.traffic.last_activity));
        let before = observe()?;
        let Some(main) = self.document_in(&before.0) else {
            self.next_event(TICK).await;
            return Ok(Some(("the page to load".into(), false)));
        };
        let patient = before.1.is_some_and(|time| time.elapsed() < PAGE_PATIENCE);
        // The main document comes last, so that it has heard any message from a frame.
        let framed = self.latest.origins.keys().copied().filter(|number| self.holders.contains_key(number));
        for document in framed.chain([main.number]) {
            let haste = if patient && document == main.number { self.haste(is_watched)? } else { Value::Null };
            let said = self.agent(document, "quiet", json!([TICK.as_millis(), haste])).await?;
            let skipped = Duration::try_from_secs_f64(said["skipped"].as_f64().unwrap_or_default() / 1000.0);
            self.tab(|tab| tab.traffic.skipped += skipped.unwrap_or_default().min(MOST_SKIPPED))?;
            if patient && !text(&said["busy"]).is_empty() {
                return Ok(Some((text(&said["busy"]).into(), said["wantsLook"] == true)));
            }
        }
        let changed = (observe()? != before).then(|| "a request".into());
        Ok(self.awaited_traffic()?.or(changed).map(|busy| (busy, false)))
    }

    /// How the page may skip time, as `page/settle.js` explains. It may not while anything else could be racing with it.
    fn haste(&self, is_watched: bool) -> Result<Value, Breakdown> {
        let is_alone = self.context(|context| context.tabs.len() == 1)? && !lock(&self.link.state).emulation.real_time;
        self.tab(|tab| {
            let (traffic, now) = (&tab.traffic, Instant::now());
            let most = MOST_SKIPPED.saturating_sub(traffic.skipped).as_millis();
            let haste = json!({ "most": most, "followsWrite": traffic.has_written(now), "isWatched": is_watched });
            if is_alone && most > 0 && traffic.is_idle(now) { haste } else { Value::Null }
        })
    }
}
