//! Screenshots, and the pictures of a recording. Secrets are painted over after the capture, in a script world of its
//! own, so the page is not touched. Only boxes go to the browser, never what the secrets are.

use std::time::Duration;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use sayso_core::driver::{Breakdown, Picture};
use sayso_core::secret::{Secret, hide};
use sayso_core::snapshot::{Handle, Node, Rect, Snapshot};
use serde_json::{Value, json};

use crate::cdp::{lock, text};
use crate::session::{Session, result_of};

const JPEG_QUALITY: u32 = 60;
/// A page that is being replaced draws nothing until the next one arrives.
const PICTURE_PATIENCE: Duration = Duration::from_secs(15);

/// The part of the page that is on the screen. A phone shrinks a wide page, or shows only some of it.
#[derive(Clone, Copy)]
struct Lens {
    left: f64,
    top: f64,
    zoom: f64,
}

impl Lens {
    fn project(self, rect: Rect) -> Rect {
        [rect.x - self.left, rect.y - self.top, rect.width, rect.height].map(|length| length * self.zoom).into()
    }
}

/// The nodes that show a secret or part of one, plain or encoded.
fn showing_secrets<'a>(snapshot: &'a Snapshot, secrets: &[Secret]) -> Vec<&'a Node> {
    let shown = |node: &'a Node| [&node.text, node.attribute(":value"), node.attribute("placeholder")];
    let plain: String = snapshot.nodes.iter().flat_map(shown).collect();
    let mut hidden = plain.clone();
    hide(&mut hidden, secrets);
    let holds = |part: &&str| secrets.iter().map(Secret::expose).any(|one| !one.is_empty() && part.contains(one));
    let mut end = 0;
    let shows_secret = |node: &&'a Node| {
        let start = end;
        end += shown(node).iter().map(|part| part.len()).sum::<usize>();
        plain.as_bytes().get(start..end) != hidden.as_bytes().get(start..end) || shown(node).iter().any(holds)
    };
    snapshot.nodes.iter().filter(shows_secret).collect()
}

/// Where secrets can have been at any time between two snapshots.
fn secret_boxes(before: &Snapshot, after: &Snapshot, secrets: &[Secret]) -> Vec<Rect> {
    let mut boxes: Vec<(Handle, Rect)> = Vec::new();
    for node in [before, after].into_iter().flat_map(|snapshot| showing_secrets(snapshot, secrets)) {
        match boxes.iter_mut().find(|(handle, _)| *handle == node.handle) {
            Some((_, rect)) => *rect = rect.union(node.rect),
            None => boxes.push((node.handle, node.rect)),
        }
    }
    boxes.into_iter().map(|(_, rect)| rect).filter(|rect| rect.area() > 0.0).collect()
}

impl Session {
    pub(crate) async fn take_screenshot(&mut self, secrets: &[Secret]) -> Result<Option<Vec<u8>>, Breakdown> {
        let snapshot = self.take_snapshot(&[]).await?;
        Ok(self.capture("png", &snapshot, secrets).await?.map(|(png, _)| png))
    }

    pub(crate) async fn take_picture(
        &mut self,
        snapshot: &Snapshot,
        targets: &[Handle],
        reveal: bool,
        secrets: &[Secret],
    ) -> Result<Option<Picture>, Breakdown> {
        let taking = async {
            if self.tab(|tab| tab.dialog.is_some())? {
                return Ok(None);
            }
            if let Some(first) = targets.first().filter(|_| reveal) {
                // Whether it can be reached is for the input to find out.
                let _ = self.aim(*first, false).await?;
            }
            let needs_boxes = !(targets.is_empty() && secrets.is_empty());
            let fresh;
            let snapshot = if needs_boxes && !self.still_looks_like(snapshot).await? {
                let Some(again) = self.read_again().await? else { return Ok(None) };
                fresh = again;
                &fresh
            } else {
                snapshot
            };
            let Some((jpeg, lens)) = self.capture("jpeg", snapshot, secrets).await? else { return Ok(None) };
            let nodes = targets.iter().filter_map(|target| snapshot.nodes.iter().find(|node| node.handle == *target));
            let targets = nodes.map(|node| lens.project(node.rect)).collect();
            let viewport = lock(&self.link.state).emulation.viewport;
            Ok(Some(Picture { jpeg, width: viewport.width, height: viewport.height, targets }))
        };
        tokio::time::timeout(PICTURE_PATIENCE, taking).await.unwrap_or(Ok(None))
    }

    async fn still_looks_like(&self, snapshot: &Snapshot) -> Result<bool, Breakdown> {
        let main = self.document_in(&self.tab(|tab| tab.id.clone())?);
        if self.reread || !main.is_some_and(|main| snapshot.origins.contains_key(&main.number)) {
            return Ok(false);
        }
        for document in snapshot.origins.keys() {
            if self.agent(*document, "isAsRead", json!([])).await? != true {
                return Ok(false);
            }
        }
        Ok(true)
    }

    async fn read_again(&mut self) -> Result<Option<Snapshot>, Breakdown> {
        self.reread = true;
        match self.document_in(&self.tab(|tab| tab.id.clone())?) {
            Some(main) => self.read(&main, &[], 0).await,
            None => Ok(None),
        }
    }

    /// `before` shows the page as it is just before the capture.
    async fn capture(
        &mut self,
        format: &str,
        before: &Snapshot,
        secrets: &[Secret],
    ) -> Result<Option<(Vec<u8>, Lens)>, Breakdown> {
        if self.tab(|tab| tab.dialog.is_some())? {
            return Ok(None);
        }
        let Some((lens, mut params)) = self.framing().await? else { return Ok(None) };
        (params["format"], params["quality"]) = (format.into(), JPEG_QUALITY.into());
        let Some(mut captured) = self.answer(self.command("Page.captureScreenshot", params)?).await? else {
            return Ok(None);
        };
        let mut image = captured["data"].take();
        if !secrets.is_empty() {
            let root = |snapshot: &Snapshot| snapshot.nodes.first().map(|node| node.handle.document);
            let Some(after) = self.read_again().await?.filter(|after| root(after) == root(before)) else {
                return Ok(None);
            };
            let boxes: Vec<Rect> =
                secret_boxes(before, &after, secrets).into_iter().map(|rect| lens.project(rect)).collect();
            if !boxes.is_empty() {
                image = self.paint_over(image, format, &boxes).await?;
            }
        }
        Ok(STANDARD.decode(text(&image)).ok().filter(|bytes| !bytes.is_empty()).map(|bytes| (bytes, lens)))
    }

    /// The lens, and the parameters for a capture with one pixel to each of the viewport's CSS pixels.
    async fn framing(&self) -> Result<Option<(Lens, Value)>, Breakdown> {
        let mut params = json!({ "optimizeForSpeed": true });
        let (viewport, device_scale) = {
            let emulation = &lock(&self.link.state).emulation;
            (emulation.viewport, emulation.device_scale)
        };
        let Some(device_scale) = device_scale else {
            return Ok(Some((Lens { left: 0.0, top: 0.0, zoom: 1.0 }, params)));
        };
        let Some(metrics) = self.answer(self.command("Page.getLayoutMetrics", json!({}))?).await? else {
            return Ok(None);
        };
        let seen = |name: &str| metrics["cssVisualViewport"][name].as_f64().unwrap_or_default();
        let zoom = seen("scale");
        params["clip"] = json!({
            "x": seen("pageX"), "y": seen("pageY"), "scale": zoom / device_scale,
            "width": (f64::from(viewport.width) / zoom).ceil(), "height": (f64::from(viewport.height) / zoom).ceil(),
        });
        Ok(Some((Lens { left: seen("offsetX"), top: seen("offsetY"), zoom }, params)))
    }

    /// Images are in base 64. The result is null if the page has gone.
    async fn paint_over(&self, image: Value, format: &str, boxes: &[Rect]) -> Result<Value, Breakdown> {
        let world = json!({ "frameId": self.tab(|tab| tab.id.clone())?, "worldName": "sayso" });
        let Some(world) = self.answer(self.command("Page.createIsolatedWorld", world)?).await? else {
            return Ok(Value::Null);
        };
        let arguments = json!([image, format!("image/{format}"), f64::from(JPEG_QUALITY) / 100.0, boxes]);
        let params = json!({
            "expression": format!("{}\npaintOver(...{arguments})", include_str!("../page/paint.js")),
            "contextId": world["executionContextId"], "awaitPromise": true, "returnByValue": true,
        });
        let Some(answer) = self.answer(self.command("Runtime.evaluate", params)?).await? else {
            return Ok(Value::Null);
        };
        Ok(result_of("paintOver", answer)?["value"].take())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn page(texts: &[&str], top: f64) -> Snapshot {
        let node = |(number, text): (u32, &&str)| Node {
            handle: Handle { document: 1, node: number },
            text: (*text).into(),
            rect: [f64::from(number) * 100.0, top, 50.0, 10.0].into(),
            ..Node::default()
        };
        Snapshot { nodes: (0..).zip(texts).map(node).collect(), ..Snapshot::default() }
    }

    #[test]
    fn a_secret_is_covered_when_encoded_split_or_moving() {
        let texts = ["Hello", "/in?pw=p%26ss+word", "é", "p&ss", " word", "Bye"];
        let boxes = secret_boxes(&page(&texts, 0.0), &page(&texts, 30.0), &[Secret::new("p&ss word")]);
        assert_eq!(boxes, [100.0, 300.0, 400.0].map(|x| Rect::from([x, 0.0, 50.0, 40.0])));
    }
}
