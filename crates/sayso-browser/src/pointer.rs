//! Mouse input. `page/input.js` explains how a click is kept from reaching anything but its target.

use sayso_core::driver::{Breakdown, Delivery};
use sayso_core::snapshot::Handle;
use serde_json::{Value, json};

use crate::cdp::text;
use crate::session::Session;

const DRAG_STEPS: u32 = 8;

type Point = (f64, f64);

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Press {
    Single,
    Double,
    Right,
}

/// Returns from the function with the delivery when there is no point to aim at.
macro_rules! aimed {
    ($aim:expr) => {
        match $aim.await? {
            Ok(point) => point,
            Err(delivery) => return Ok(delivery),
        }
    };
}

fn mouse(kind: &str, (x, y): Point, button: &str, count: u32) -> Value {
    let held = match (kind, button) {
        ("mouseReleased", _) | (_, "none") => 0,
        (_, "left") => 1,
        _ => 2,
    };
    json!({ "type": kind, "x": x, "y": y, "button": button, "buttons": held, "clickCount": count, "force": f64::from(held.min(1)) / 2.0 })
}

fn point_of(aim: &Value) -> Result<Point, Delivery> {
    match (aim["x"].as_f64(), aim["y"].as_f64()) {
        (Some(x), Some(y)) => Ok((x, y)),
        _ if aim["covered"].is_string() => Err(Delivery::Covered(text(&aim["covered"]).into())),
        _ if aim["impossible"].is_string() => Err(Delivery::Impossible(text(&aim["impossible"]).into())),
        _ => Err(Delivery::Stale),
    }
}

impl Session {
    /// A point of the tab's viewport at which the target can be reached.
    pub(crate) async fn aim(&self, target: Handle, guarded: bool) -> Result<Result<Point, Delivery>, Breakdown> {
        let mut aim = point_of(&self.agent(target.document, "aim", json!([target.node, guarded])).await?);
        let mut document = target.document;
        while let (Ok((x, y)), Some(holder)) = (&aim, self.holders.get(&document)) {
            aim = point_of(&self.agent(holder.document, "aimThrough", json!([holder.node, x, y])).await?);
            document = holder.document;
        }
        Ok(aim)
    }

    /// Sends the events together, so that a page which redraws itself has little chance to do so between them.
    async fn send_mouse(&self, events: impl IntoIterator<Item = Value>) -> Result<(), Breakdown> {
        let sent: Result<Vec<_>, _> =
            events.into_iter().map(|event| self.command("Input.dispatchMouseEvent", event)).collect();
        for call in sent? {
            self.answer(call).await?;
        }
        Ok(())
    }

    pub(crate) async fn hover(&self, target: Handle) -> Result<Delivery, Breakdown> {
        let point = aimed!(self.aim(target, false));
        self.send_mouse([mouse("mouseMoved", point, "none", 0)]).await?;
        Ok(Delivery::Done)
    }

    pub(crate) async fn click(&self, target: Handle, press: Press) -> Result<Delivery, Breakdown> {
        let point = aimed!(self.aim(target, true));
        let mut events = vec![mouse("mouseMoved", point, "none", 0)];
        // Chromium routes input to a frame by where it was last drawn, so the mouse must be seen there first.
        if self.holders.contains_key(&target.document) {
            self.send_mouse(events.drain(..)).await?;
            if self.agent(target.document, "hovered", json!([])).await? != true {
                self.agent(target.document, "arrival", json!([])).await?;
                return Ok(Delivery::Stale);
            }
        }
        let button = if press == Press::Right { "right" } else { "left" };
        for count in 1..=if press == Press::Double { 2 } else { 1 } {
            events.extend([mouse("mousePressed", point, button, count), mouse("mouseReleased", point, button, count)]);
        }
        self.send_mouse(events).await?;
        // No answer means that the click opened a dialog or left the page.
        Ok(match text(&self.agent(target.document, "arrival", json!([])).await?) {
            "miss" => Delivery::Stale,
            "none" => Delivery::Impossible("the page did not receive the click".into()),
            _ => Delivery::Done,
        })
    }

    /// Works both for pages that follow the pointer themselves and for the browser's own drag and drop.
    pub(crate) async fn drag(&self, source: Handle, destination: Handle) -> Result<Delivery, Breakdown> {
        aimed!(self.aim(destination, false));
        let start = aimed!(self.aim(source, false));
        self.tab(|tab| tab.drag = None)?;
        self.command("Input.setInterceptDrags", json!({ "enabled": true }))?.await?;
        self.send_mouse([mouse("mouseMoved", start, "none", 0), mouse("mousePressed", start, "left", 1)]).await?;
        let aim = self.aim(destination, false).await?;
        let end = *aim.as_ref().unwrap_or(&start);
        // Sortable lists swap only once the pointer is past the middle of the item under it.
        let past = |from: f64, to: f64| if (to - from).abs() < 8.0 { to } else { to + 4.0_f64.copysign(to - from) };
        let end = (past(start.0, end.0), past(start.1, end.1));
        let mut native = None;
        for step in 1..=DRAG_STEPS + 1 {
            let share = f64::from(step.min(DRAG_STEPS)) / f64::from(DRAG_STEPS);
            let point = (start.0 + (end.0 - start.0) * share, start.1 + (end.1 - start.1) * share);
            match &native {
                Some(data) => self.send_drag("dragOver", point, data).await?,
                None => self.send_mouse([mouse("mouseMoved", point, "left", 0)]).await?,
            }
            self.agent(source.document, "quiet", json!([0])).await?;
            if let Some(data) = self.tab(|tab| tab.drag.take())? {
                self.send_drag("dragEnter", point, &data).await?;
                native = Some(data);
            }
        }
        if let Some(data) = &native {
            self.send_drag("drop", end, data).await?;
        }
        self.send_mouse([mouse("mouseReleased", end, "left", 1)]).await?;
        self.answer(self.command("Input.setInterceptDrags", json!({ "enabled": false }))?).await?;
        Ok(aim.map_or(Delivery::Impossible("the destination went out of reach during the drag".into()), |_| {
            Delivery::Done
        }))
    }

    async fn send_drag(&self, kind: &str, (x, y): Point, data: &Value) -> Result<(), Breakdown> {
        let call = self.command("Input.dispatchDragEvent", json!({ "type": kind, "x": x, "y": y, "data": data }))?;
        self.answer(call).await.map(drop)
    }

    pub(crate) async fn select(&self, field: Handle, option: Handle) -> Result<Delivery, Breakdown> {
        match self.hover(field).await? {
            Delivery::Done => self.on_node(field, "selectOption", json!(option.node)).await,
            undelivered => Ok(undelivered),
        }
    }
}
