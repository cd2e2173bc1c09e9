//! Takes snapshots, grafting each frame's document under its element.

use std::time::{Duration, Instant};

use sayso_core::driver::Breakdown;
use sayso_core::snapshot::{Handle, Limit, Snapshot, flag};
use serde_json::json;

use crate::session::Session;
use crate::state::Document;
use crate::wire::Reply;

const MAX_FRAME_DEPTH: usize = 8;
/// How long the tab may be between two documents.
const DOCUMENT_PATIENCE: Duration = Duration::from_secs(15);

impl Session {
    pub(crate) async fn take_snapshot(&mut self, selectors: &[String]) -> Result<Snapshot, Breakdown> {
        let deadline = Instant::now() + DOCUMENT_PATIENCE;
        let mut nodes = Vec::new();
        while let Some(frame) = self.tab(|tab| tab.dialog.is_none().then(|| tab.id.clone()))? {
            if let Some(document) = self.document_in(&frame)
                && let Some(mut snapshot) = self.read(&document, selectors, 0).await?
            {
                self.tab(|tab| tab.title.clone_from(&snapshot.title))?;
                nodes = std::mem::take(&mut snapshot.nodes);
                snapshot.nodes = nodes.iter().filter(|node| node.tag == "input").cloned().collect();
                self.rows.retain(|document, _| snapshot.origins.contains_key(document));
                (self.latest, self.reread) = (snapshot, false);
                break;
            }
            if Instant::now() > deadline {
                return Err(Breakdown::Timeout("snapshot".into()));
            }
            self.next_event(Duration::from_millis(50)).await;
        }
        let mut snapshot = Snapshot { nodes, ..self.latest.clone() };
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
        let earlier = self.rows.remove(&document.number).unwrap_or_default();
        let limits = json!({ "nodes": Limit::Nodes.most(), "depth": Limit::Depth.most(), "text": Limit::Text.most() });
        let reply = self.agent(document.number, "snapshot", json!([earlier.serial, selectors, limits])).await?;
        let Some(reply) = reply.as_str() else { return Ok(None) };
        let unreadable = |message: String| Breakdown::Refused { method: "snapshot".into(), message };
        let page = match serde_json::from_str(reply).map_err(|error| unreadable(error.to_string()))? {
            Reply::Page(page) => page,
            Reply::BadSelector(selector) => return Err(Breakdown::BadSelector(selector)),
            Reply::TooLarge(limit) => return Err(Breakdown::TooLarge(limit)),
        };
        let rows = page.rows(document.number, &earlier).ok_or_else(|| unreadable("its nodes make no sense".into()))?;
        let own = if rows.serial == 0 {
            rows.nodes
        } else {
            self.rows.entry(document.number).insert_entry(rows).get().nodes.clone()
        };
        let mut snapshot = Snapshot {
            url: page.url,
            title: page.title,
            lang: page.lang,
            viewport: page.viewport,
            // There is room for the few nodes that a view adds.
            nodes: Vec::with_capacity(own.len() + 8),
            origins: [(document.number, document.origin.clone())].into(),
            ..Snapshot::default()
        };
        let mut ancestors = Vec::new();
        for mut node in own {
            let index = snapshot.nodes.len();
            ancestors.truncate(node.parent);
            node.parent = ancestors.last().copied().unwrap_or(0);
            ancestors.push(index);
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
            if snapshot.nodes.len() > Limit::Nodes.most() {
                return Err(Breakdown::TooLarge(Limit::Nodes));
            }
        }
        Ok(Some(snapshot))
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
