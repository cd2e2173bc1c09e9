//! Takes snapshots, grafting each frame's document under its element.

use std::time::{Duration, Instant};

use sayso_core::driver::Breakdown;
use sayso_core::snapshot::{Handle, Snapshot, flag};
use serde::Deserialize;
use serde_json::json;

use crate::session::Session;
use crate::state::Document;

const MAX_NODES: usize = 200_000;
const MAX_FRAME_DEPTH: usize = 8;
/// How long the tab may be between two documents.
const DOCUMENT_PATIENCE: Duration = Duration::from_secs(15);

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
enum Reply {
    Snapshot(Box<Snapshot>),
    BadSelector(String),
}

impl Session {
    pub(crate) async fn take_snapshot(&mut self, selectors: &[String]) -> Result<Snapshot, Breakdown> {
        let deadline = Instant::now() + DOCUMENT_PATIENCE;
        while let Some(frame) = self.tab(|tab| tab.dialog.is_none().then(|| tab.id.clone()))? {
            if let Some(document) = self.document_in(&frame)
                && let Some(snapshot) = self.read(&document, selectors, 0).await?
            {
                self.tab(|tab| tab.title.clone_from(&snapshot.title))?;
                (self.latest, self.reread) = (snapshot, false);
                break;
            }
            if Instant::now() > deadline {
                return Err(Breakdown::Timeout("snapshot".into()));
            }
            self.next_event(Duration::from_millis(50)).await;
        }
        let mut snapshot = self.latest.clone();
        (snapshot.dialog, snapshot.status) = self.tab(|tab| (tab.dialog.clone(), tab.traffic.status))?;
        snapshot.tabs = self.context(|context| context.tabs.iter().map(|tab| tab.title.clone()).collect())?;
        snapshot.downloads = self.downloads().await?;
        Ok(snapshot)
    }

    /// One document with the frames inside it; nothing if it has gone.
    pub(crate) async fn read(
        &mut self,
        document: &Document,
        selectors: &[String],
        depth: usize,
    ) -> Result<Option<Snapshot>, Breakdown> {
        let reply = self.agent(document.number, "snapshot", json!([document.number, selectors, MAX_NODES])).await?;
        let Some(reply) = reply.as_str() else { return Ok(None) };
        let unreadable =
            |error: serde_json::Error| Breakdown::Refused { method: "snapshot".into(), message: error.to_string() };
        let mut snapshot = match serde_json::from_str(reply).map_err(unreadable)? {
            Reply::Snapshot(snapshot) => *snapshot,
            Reply::BadSelector(selector) => return Err(Breakdown::BadSelector(selector)),
        };
        snapshot.origins.insert(document.number, document.origin.clone());
        let own = std::mem::take(&mut snapshot.nodes);
        let mut moved = Vec::with_capacity(own.len());
        for mut node in own {
            let index = snapshot.nodes.len();
            moved.push(index);
            node.parent = moved.get(node.parent).copied().unwrap_or(0);
            let shows_frame =
                ["iframe", "frame"].contains(&node.tag.as_str()) && !node.is(flag::UNSEEN) && node.rect.area() > 4.0;
            let (handle, at) = (node.handle, node.rect);
            node.flags |= if shows_frame { flag::BROKEN } else { 0 };
            snapshot.nodes.push(node);
            if shows_frame
                && depth < MAX_FRAME_DEPTH
                && let Some(inner) = self.document_behind(handle).await?
                && let Some(framed) = Box::pin(self.read(&inner, selectors, depth + 1)).await?
            {
                snapshot.nodes[index].flags &= !flag::BROKEN;
                self.holders.insert(inner.number, handle);
                snapshot.origins.extend(framed.origins);
                snapshot.nodes.extend(framed.nodes.into_iter().enumerate().map(|(position, mut node)| {
                    node.parent = if position == 0 { index } else { node.parent + index + 1 };
                    (node.rect.x, node.rect.y) = (node.rect.x + at.x, node.rect.y + at.y);
                    node
                }));
            }
        }
        if snapshot.nodes.len() > MAX_NODES { Err(Breakdown::TooLarge(MAX_NODES)) } else { Ok(Some(snapshot)) }
    }

    async fn document_behind(&mut self, element: Handle) -> Result<Option<Document>, Breakdown> {
        if !self.frames.contains_key(&element) {
            let Some((session, object)) = self.object(element).await? else { return Ok(None) };
            let described = self
                .answer(self.link.connection.call(&session, "DOM.describeNode", json!({ "objectId": object })))
                .await?;
            let Some(frame) = described.as_ref().and_then(|described| described["node"]["frameId"].as_str()) else {
                return Ok(None);
            };
            self.frames.insert(element, frame.into());
        }
        Ok(self.frames.get(&element).and_then(|frame| self.document_in(frame)))
    }
}
