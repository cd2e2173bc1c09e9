//! One browsing session: the [`Driver`] that the runner works with, and the calls that its parts share.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use sayso_core::driver::{Breakdown, Delivery, Driver, Input, Picture, Settling};
use sayso_core::evidence::{ConsoleError, Request};
use sayso_core::outcome::Incident;
use sayso_core::secret::Secret;
use sayso_core::snapshot::{Handle, Snapshot};
use sayso_core::storage::StorageState;
use serde_json::{Value, json};

use crate::browser::Link;
use crate::cdp::{ANSWER_TIMEOUT, lock, text};
use crate::pointer::Press;
use crate::state::{Context, Document, Tab};
use crate::trap::Snare;
use crate::wire::Rows;

/// Dropping it closes its tabs and forgets its cookies and storage.
pub struct Session {
    pub(crate) link: Link,
    pub(crate) context: String,
    /// The latest snapshot, which stands in for the page while a dialog blocks its scripts. Of its nodes, only the
    /// inputs are kept.
    pub(crate) latest: Snapshot,
    /// Whether the page has been read for a picture since `latest` was taken.
    pub(crate) reread: bool,
    /// The nodes of each large document, of which the page sends only the differences.
    pub(crate) rows: HashMap<u32, Rows>,
    /// The frame id behind each frame element that has been seen.
    pub(crate) frames: HashMap<Handle, String>,
    /// The element that holds each framed document.
    pub(crate) holders: HashMap<u32, Handle>,
    pub(crate) snare: Option<Snare>,
}

/// The parameters of `Runtime.evaluate` that call a function of `page/agent.js`.
pub(crate) fn agent_call(function: &str, arguments: &Value) -> Value {
    let expression = format!("window[Symbol.for('sayso')]?.{function}(...{arguments})");
    json!({ "expression": expression, "awaitPromise": true, "returnByValue": true })
}

/// The protocol object that a script returned, unless it threw.
pub(crate) fn result_of(function: &str, mut answer: Value) -> Result<Value, Breakdown> {
    if answer["exceptionDetails"].is_object() {
        let message = text(&answer["result"]["description"]).into();
        return Err(Breakdown::Refused { method: function.into(), message });
    }
    Ok(answer["result"].take())
}

impl Session {
    pub(crate) async fn open(link: Link) -> Result<Self, Breakdown> {
        let created = link.connection.call("", "Target.createBrowserContext", json!({ "disposeOnDetach": true }));
        let context = text(&created.await?["browserContextId"]).to_owned();
        lock(&link.state).contexts.entry(context.clone()).or_default();
        let (latest, rows, frames, holders, snare) = Default::default();
        let session = Self { link, context, latest, reread: false, rows, frames, holders, snare };
        let saving = json!({
            "behavior": "allowAndName", "browserContextId": session.context, "downloadPath": session.link.downloads,
            "eventsEnabled": true,
        });
        session.link.connection.post("", "Browser.setDownloadBehavior", saving);
        session.permit_clipboard();
        session.open_tab(false, |context| context.tabs.first().map(drop)).await?;
        session.get_ready().await?;
        Ok(session)
    }

    pub(crate) async fn get_ready(&self) -> Result<(), Breakdown> {
        // The browser would start a navigation before the tab has taken in its set-up. This answer comes after that.
        self.command("Runtime.getIsolateId", json!({}))?.await?;
        self.forget_clipboard().await
    }

    /// Opens a blank tab, and waits until `find` sees it.
    pub(crate) async fn open_tab<T>(
        &self,
        background: bool,
        find: impl Fn(&mut Context) -> Option<T>,
    ) -> Result<T, Breakdown> {
        let params = json!({ "url": "about:blank", "browserContextId": self.context, "background": background });
        self.link.connection.call("", "Target.createTarget", params).await?;
        let deadline = Instant::now() + ANSWER_TIMEOUT;
        loop {
            match self.context(&find)? {
                Some(found) => return Ok(found),
                None if Instant::now() > deadline => return Err(Breakdown::Timeout("Target.createTarget".into())),
                None => self.next_event(Duration::from_secs(1)).await,
            }
        }
    }

    pub(crate) fn context<T>(&self, read: impl FnOnce(&mut Context) -> T) -> Result<T, Breakdown> {
        let mut state = lock(&self.link.state);
        if state.gone {
            return Err(Breakdown::BrowserGone);
        }
        state.contexts.get_mut(&self.context).map(read).ok_or(Breakdown::NoTab)
    }

    pub(crate) fn tab<T>(&self, read: impl FnOnce(&mut Tab) -> T) -> Result<T, Breakdown> {
        self.context(|context| match context.current() {
            Some(tab) if tab.crashed => Err(Breakdown::PageCrashed),
            Some(tab) => Ok(read(tab)),
            None => Err(Breakdown::NoTab),
        })?
    }

    pub(crate) fn document_in(&self, frame: &str) -> Option<Document> {
        lock(&self.link.state).documents.get(frame).cloned()
    }

    pub(crate) fn document(&self, number: u32) -> Option<Document> {
        lock(&self.link.state).documents.values().find(|document| document.number == number).cloned()
    }

    /// Waits until an event arrives, but no longer than `limit`.
    pub(crate) async fn next_event(&self, limit: Duration) {
        let mut changes = self.link.changes.clone();
        changes.mark_unchanged();
        let _ = tokio::time::timeout(limit, changes.changed()).await;
    }

    /// Awaits an answer from the page. There is none if the page goes away, or if a dialog opens and blocks it.
    pub(crate) async fn answer(
        &self,
        call: impl Future<Output = Result<Value, Breakdown>>,
    ) -> Result<Option<Value>, Breakdown> {
        let blocked = async {
            while self.tab(|tab| tab.dialog.is_none()).unwrap_or(true) {
                self.next_event(Duration::from_secs(1)).await;
                self.context(|_| ())?;
            }
            Ok(None)
        };
        tokio::select! {
            biased;
            answer = call => match answer {
                Err(Breakdown::Refused { .. }) => Ok(None),
                other => other.map(Some),
            },
            blocked = blocked => blocked,
        }
    }

    /// Sends a command to the current tab at once.
    pub(crate) fn command(
        &self,
        method: &'static str,
        params: Value,
    ) -> Result<impl Future<Output = Result<Value, Breakdown>> + use<>, Breakdown> {
        Ok(self.link.connection.call(&self.tab(|tab| tab.session.clone())?, method, params))
    }

    /// Calls a function of `page/agent.js`. The result is null if the document has gone or is blocked.
    pub(crate) async fn agent(&self, document: u32, function: &str, arguments: Value) -> Result<Value, Breakdown> {
        Ok(self.evaluate(document, function, arguments, true).await?["value"].take())
    }

    /// The session and protocol object of a node.
    pub(crate) async fn object(&self, handle: Handle) -> Result<Option<(String, Value)>, Breakdown> {
        let object =
            self.evaluate(handle.document, "nodeNumbered", json!([handle.node]), false).await?["objectId"].take();
        Ok(self.document(handle.document).filter(|_| !object.is_null()).map(|document| (document.session, object)))
    }

    async fn evaluate(
        &self,
        document: u32,
        function: &str,
        arguments: Value,
        by_value: bool,
    ) -> Result<Value, Breakdown> {
        let Some(document) = self.document(document) else { return Ok(json!({})) };
        let mut params = agent_call(function, &arguments);
        (params["uniqueContextId"], params["returnByValue"]) = (document.script_context.into(), by_value.into());
        match self.answer(self.link.connection.call(&document.session, "Runtime.evaluate", params)).await? {
            Some(answer) => result_of(function, answer),
            None => Ok(json!({})),
        }
    }

    /// Calls a function that returns whether its node was still there.
    pub(crate) async fn on_node(&self, handle: Handle, function: &str, argument: Value) -> Result<Delivery, Breakdown> {
        let found = self.agent(handle.document, function, json!([handle.node, argument])).await?;
        Ok(if found == false { Delivery::Stale } else { Delivery::Done })
    }

    async fn navigate(&self, method: &'static str, params: Value) -> Result<Delivery, Breakdown> {
        self.tab(|tab| tab.traffic.expect_navigation(&tab.id))?;
        let call = self.command(method, params)?;
        let answer = self.answer(call).await?.unwrap_or_default();
        // An address that starts a download is "aborted", and an error page from the app is still the app's answer.
        Ok(match text(&answer["errorText"]) {
            "" | "net::ERR_ABORTED" | "net::ERR_HTTP_RESPONSE_CODE_FAILURE" => Delivery::Done,
            "net::ERR_INVALID_AUTH_CREDENTIALS" => {
                Delivery::Impossible("the page asks for a password; set `basic_auth` and allow its origin".into())
            }
            error => Delivery::Impossible(format!("the app does not answer ({error})")),
        })
    }

    async fn step_through_history(&self, offset: i64) -> Result<Delivery, Breakdown> {
        let history = self.command("Page.getNavigationHistory", json!({}))?.await?;
        let index = history["currentIndex"].as_i64().and_then(|index| usize::try_from(index + offset).ok());
        match index.and_then(|index| history["entries"].get(index)).filter(|entry| entry["url"] != "about:blank") {
            Some(entry) => self.navigate("Page.navigateToHistoryEntry", json!({ "entryId": entry["id"] })).await,
            None => Ok(Delivery::Impossible("the tab's history has no page in that direction".into())),
        }
    }

    async fn switch_tab(&self, index: usize) -> Result<Delivery, Breakdown> {
        let Some(id) = self.context(|context| context.tabs.get(index).map(|tab| tab.id.clone()))? else {
            return Ok(Delivery::Impossible(format!("there is no tab {}", index + 1)));
        };
        self.context(|context| context.visit(&id))?;
        self.command("Page.bringToFront", json!({}))?.await?;
        Ok(Delivery::Done)
    }

    async fn close_tab(&self) -> Result<Delivery, Breakdown> {
        if self.context(|context| context.tabs.len())? < 2 {
            return Ok(Delivery::Impossible("it is the only tab".into()));
        }
        let id = self.tab(|tab| tab.id.clone())?;
        self.link.connection.call("", "Target.closeTarget", json!({ "targetId": id })).await?;
        self.context(|context| context.forget(&id))?;
        self.command("Page.bringToFront", json!({}))?.await?;
        Ok(Delivery::Done)
    }

    async fn answer_dialog(&self, accept: bool, reply: Option<&Secret>) -> Result<Delivery, Breakdown> {
        if self.tab(|tab| tab.dialog.take())?.is_none() {
            return Ok(Delivery::Stale);
        }
        let mut params = json!({ "accept": accept });
        if let Some(reply) = reply {
            params["promptText"] = reply.expose().into();
        }
        self.command("Page.handleJavaScriptDialog", params)?.await?;
        Ok(Delivery::Done)
    }

    fn note_input(&self) {
        // The input may have closed the tab; the next look at it reports that.
        let _ = self.tab(|tab| tab.traffic.note_input(Instant::now()));
    }
}

impl Driver for Session {
    async fn sibling(&self) -> Result<Self, Breakdown> {
        Self::open(self.link.clone()).await
    }

    async fn snapshot(&mut self, selectors: &[String]) -> Result<Snapshot, Breakdown> {
        self.take_snapshot(selectors).await
    }

    async fn send(&mut self, input: &Input) -> Result<Delivery, Breakdown> {
        self.note_input();
        let counted = self.snare.as_ref().map(Snare::inputs);
        let delivery = match input {
            _ if self.snare.as_ref().is_some_and(|snare| snare.withholds(input)) => Ok(Delivery::Done),
            Input::Click(target) => self.click(*target, Press::Single).await,
            Input::DoubleClick(target) => self.click(*target, Press::Double).await,
            Input::RightClick(target) => self.click(*target, Press::Right).await,
            Input::Hover(target) => self.hover(*target).await,
            Input::Drag { source, destination } => self.drag(*source, *destination).await,
            Input::Reveal(target) => self.on_node(*target, "reveal", Value::Null).await,
            Input::Scroll { scroller, top } => self.on_node(*scroller, "scrollPane", json!(top)).await,
            Input::Write { field, over, text } => self.write(*field, over, text).await,
            Input::Type(text) => self.type_text(text.expose()).await,
            Input::Press(keys) => self.press(keys).await,
            Input::Select { field, option } => self.select(*field, *option).await,
            Input::Upload { target, files } => self.upload(*target, files).await,
            Input::Answer { accept, text } => self.answer_dialog(*accept, text.as_ref()).await,
            Input::Open(url) => self.navigate("Page.navigate", json!({ "url": url })).await,
            Input::Back => self.step_through_history(-1).await,
            Input::Forward => self.step_through_history(1).await,
            Input::Reload => self.navigate("Page.reload", json!({})).await,
            Input::SwitchTab(index) => self.switch_tab(*index).await,
            Input::CloseTab => self.close_tab().await,
        };
        self.note_input();
        let delivery = delivery?;
        if let Some((snare, inputs)) = self.snare.as_ref().zip(counted).filter(|_| delivery != Delivery::Done) {
            snare.discount(inputs);
        }
        // A dying browser refuses calls just as a changing page does, and that must not be put down to the app.
        self.link.about().await?;
        self.tab(|_| delivery)
    }

    async fn settle(&mut self, patience: Duration, is_watched: bool) -> Result<Settling, Breakdown> {
        self.wait_until_settled(patience, is_watched).await
    }

    fn skipped(&self) -> Duration {
        self.tab(|tab| tab.traffic.skipped).unwrap_or_default()
    }

    async fn hold(&mut self, held: bool) -> Result<(), Breakdown> {
        for document in self.latest.origins.keys() {
            self.agent(*document, "hold", json!([held])).await?;
        }
        Ok(())
    }

    fn take_incidents(&mut self) -> Vec<Incident> {
        self.context(|context| std::mem::take(&mut context.incidents)).unwrap_or_default()
    }

    async fn screenshot(&mut self, secrets: &[Secret]) -> Result<Option<Vec<u8>>, Breakdown> {
        self.take_screenshot(secrets).await
    }

    async fn picture(
        &mut self,
        snapshot: &Snapshot,
        targets: &[Handle],
        reveal: bool,
        secrets: &[Secret],
    ) -> Result<Option<Picture>, Breakdown> {
        self.take_picture(snapshot, targets, reveal, secrets).await
    }

    fn take_log(&mut self) -> (Vec<Request>, Vec<ConsoleError>) {
        lock(&self.link.state).contexts.get_mut(&self.context).map(|context| context.log.take()).unwrap_or_default()
    }

    async fn storage(&mut self) -> Result<StorageState, Breakdown> {
        self.read_storage().await
    }

    async fn restore(&mut self, state: &StorageState) -> Result<(), Breakdown> {
        self.write_storage(state).await
    }

    async fn clipboard(&mut self) -> Result<String, Breakdown> {
        self.read_clipboard().await
    }

    async fn set_clipboard(&mut self, text: &Secret) -> Result<(), Breakdown> {
        self.write_clipboard(text.expose()).await
    }

    async fn close(self) {
        // Should this fail, the next session tries again.
        let _ = self.forget_clipboard().await;
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        lock(&self.link.state).contexts.remove(&self.context);
        self.link.connection.post("", "Target.disposeBrowserContext", json!({ "browserContextId": self.context }));
    }
}
