//! What the browser's events have said so far: which tabs and documents exist, and what each is doing.

use std::collections::{BTreeSet, HashMap};
use std::time::{Duration, Instant};

use sayso_core::outcome::Incident;
use sayso_core::snapshot::{BrowserDialog, Download};
use serde_json::{Value, json};

use crate::cdp::{Connection, Event, text};
use crate::emulation::Emulation;
use crate::gate::Gate;
use crate::log::{Log, thrown};
use crate::traffic::Traffic;

pub(crate) const AGENT: &str = concat!(
    "(() => { 'use strict'; if (window[Symbol.for('sayso')]) return;\n",
    include_str!("../page/activity.js"),
    include_str!("../page/timers.js"),
    include_str!("../page/settle.js"),
    include_str!("../page/hold.js"),
    include_str!("../page/nodes.js"),
    include_str!("../page/changes.js"),
    include_str!("../page/facts.js"),
    include_str!("../page/wire.js"),
    include_str!("../page/snapshot.js"),
    include_str!("../page/input.js"),
    include_str!("../page/storage.js"),
    include_str!("../page/clipboard.js"),
    include_str!("../page/files.js"),
    include_str!("../page/agent.js"),
    "})();"
);
/// What `page/clipboard.js` calls when a page copies.
const COPY_BINDING: &str = "saysoCopied";
const MAX_INCIDENTS: usize = 50;
const OWNERS_LEAD: Duration = Duration::from_millis(750);

#[derive(Default)]
pub(crate) struct State {
    pub gone: bool,
    pub emulation: Emulation,
    pub gate: Gate,
    /// Whether the clipboard may hold something.
    pub copied: bool,
    /// Whether other programs or other workers use the same clipboard.
    pub shares_clipboard: bool,
    pub contexts: HashMap<String, Context>,
    /// The document that each frame holds, by frame id. A tab's id is also that of its main frame.
    pub documents: HashMap<String, Document>,
    /// The context and tab of each protocol session. A frame in another process has a session of its own.
    sessions: HashMap<String, (String, String)>,
    serial: u32,
}

/// One browsing session.
#[derive(Default)]
pub(crate) struct Context {
    /// Oldest first.
    pub tabs: Vec<Tab>,
    /// Tab ids, the current one last.
    pub visited: Vec<String>,
    pub incidents: Vec<Incident>,
    pub downloads: Vec<Transfer>,
    /// When a page asked for a tab that has not yet opened.
    pub tab_requested: Option<Instant>,
    pub log: Log,
    /// The origins that may have stored something.
    pub origins: BTreeSet<String>,
    pub aside: Aside,
}

/// A tab of sayso's own, which is none of the scenario's.
#[derive(Clone, Default, PartialEq)]
pub(crate) enum Aside {
    #[default]
    Absent,
    Requested,
    /// With its protocol session.
    Open(String),
}

#[derive(Default)]
pub(crate) struct Tab {
    pub id: String,
    pub session: String,
    pub title: String,
    pub crashed: bool,
    pub dialog: Option<BrowserDialog>,
    pub traffic: Traffic,
    /// The session and node of the input whose file chooser was opened.
    pub chooser: Option<(String, Value)>,
    /// The data of a native drag that has begun.
    pub drag: Option<Value>,
}

pub(crate) struct Transfer {
    pub file: String,
    pub name: String,
    /// In bytes, once it has finished.
    pub size: Option<u64>,
    /// What a snapshot says of it, once it has been read.
    pub read: Option<Download>,
}

#[derive(Clone)]
pub(crate) struct Document {
    pub number: u32,
    pub session: String,
    pub script_context: String,
    pub origin: String,
}

/// New tabs and frames wait until they have been set up, so that nothing they do is missed.
pub(crate) fn auto_attach() -> Value {
    json!({ "autoAttach": true, "waitForDebuggerOnStart": true, "flatten": true })
}

/// Chromium attaches to every tab or to none, and a remote one has other people's too. Each stays paused unless it is
/// told to run. A pop-up runs as soon as any client says so, and its owner may be a worker that is still setting it up.
async fn let_go(connection: Connection, session: String, is_paused_pop_up: bool) {
    if is_paused_pop_up {
        tokio::time::sleep(OWNERS_LEAD).await;
    }
    connection.post(&session, "Runtime.runIfWaitingForDebugger", json!({}));
    connection.post("", "Target.detachFromTarget", json!({ "sessionId": session }));
}

impl Context {
    pub fn current(&mut self) -> Option<&mut Tab> {
        let id = self.visited.last()?;
        self.tabs.iter_mut().find(|tab| tab.id == *id)
    }

    pub fn visit(&mut self, id: &str) {
        self.visited.retain(|other| other != id);
        self.visited.push(id.to_owned());
    }

    pub fn forget(&mut self, id: &str) {
        self.tabs.retain(|tab| tab.id != id);
        self.visited.retain(|other| other != id);
    }

    fn record(&mut self, incident: Incident) {
        if self.incidents.len() < MAX_INCIDENTS && !self.incidents.contains(&incident) {
            self.incidents.push(incident);
        }
    }
}

impl State {
    pub fn apply(&mut self, connection: &Connection, event: &Event) {
        let params = &event.params;
        match event.method.as_str() {
            "Target.attachedToTarget" => self.attach(connection, event),
            "Target.detachedFromTarget" => {
                self.detach(connection, text(&params["sessionId"]), text(&params["targetId"]))
            }
            "Fetch.requestPaused" | "Fetch.authRequired" => self.gate.apply(connection, event),
            "Runtime.bindingCalled" if params["name"] == COPY_BINDING => self.copied = true,
            "Runtime.executionContextCreated" if params["context"]["auxData"]["isDefault"] == true => {
                self.serial += 1;
                let context = &params["context"];
                let document = Document {
                    number: self.serial,
                    session: event.session.clone(),
                    script_context: text(&context["uniqueId"]).into(),
                    origin: text(&context["origin"]).into(),
                };
                let frame = text(&context["auxData"]["frameId"]);
                if let Some((context, tab)) = self.sessions.get(&event.session)
                    && let Some(context) = self.contexts.get_mut(context)
                    && document.origin.starts_with("http")
                    && (frame == tab || self.gate.allows(&document.origin))
                {
                    context.origins.insert(document.origin.clone());
                }
                self.documents.insert(frame.into(), document);
            }
            "Runtime.executionContextDestroyed" => {
                self.documents.retain(|_, document| params["executionContextUniqueId"] != *document.script_context);
            }
            "Runtime.executionContextsCleared" => {
                self.documents.retain(|_, document| document.session != event.session)
            }
            "Browser.downloadProgress" if params["state"] != "inProgress" => {
                for context in self.contexts.values_mut() {
                    context.downloads.retain_mut(|transfer| {
                        let this = params["guid"] == *transfer.file;
                        if this {
                            transfer.size = Some(params["receivedBytes"].as_f64().unwrap_or_default() as u64);
                        }
                        !this || params["state"] == "completed"
                    });
                }
            }
            _ => self.apply_to_tab(connection, event),
        }
    }

    fn attach(&mut self, connection: &Connection, event: &Event) {
        let (session, target) = (text(&event.params["sessionId"]), &event.params["targetInfo"]);
        let (id, context_id) = (text(&target["targetId"]), text(&target["browserContextId"]));
        let owner = match (text(&target["type"]), self.contexts.get_mut(context_id)) {
            ("page", Some(context)) if context.aside == Aside::Requested && target["openerId"].is_null() => {
                context.aside = Aside::Open(session.into());
                None
            }
            ("page", Some(context)) => {
                let mut tab = Tab { id: id.into(), session: session.into(), ..Tab::default() };
                if !context.tabs.is_empty() && target["url"] != "about:blank" {
                    tab.traffic.expect_navigation(id);
                }
                context.tab_requested = None;
                context.tabs.push(tab);
                context.visit(id);
                self.emulation.apply_to_tab(connection, session);
                Some((context_id.to_owned(), id.to_owned()))
            }
            ("iframe", _) => self.sessions.get(&event.session).cloned(),
            ("service_worker" | "shared_worker", Some(_)) => {
                self.gate.watch(connection, session);
                None
            }
            _ => None,
        };
        if let Some(owner) = owner {
            self.sessions.insert(session.into(), owner);
            connection.post(session, "Page.enable", json!({}));
            connection.post(session, "Runtime.enable", json!({}));
            connection.post(session, "Runtime.addBinding", json!({ "name": COPY_BINDING }));
            connection.post(session, "Network.enable", json!({ "maxTotalBufferSize": 0, "maxPostDataSize": 4096 }));
            self.gate.watch(connection, session);
            self.emulation.apply_to_frames(connection, session);
            connection.post(
                session,
                "Page.addScriptToEvaluateOnNewDocument",
                json!({ "source": AGENT, "runImmediately": true }),
            );
            connection.post(session, "Page.setInterceptFileChooserDialog", json!({ "enabled": true }));
            connection.post(session, "Target.setAutoAttach", auto_attach());
        }
        if event.session.is_empty() && !self.contexts.contains_key(context_id) {
            let is_paused_pop_up = event.params["waitingForDebugger"] == true && target["canAccessOpener"] == true;
            tokio::spawn(let_go(connection.clone(), session.into(), is_paused_pop_up));
        } else {
            connection.post(session, "Runtime.runIfWaitingForDebugger", json!({}));
        }
    }

    fn detach(&mut self, connection: &Connection, session: &str, target: &str) {
        connection.abandon(session);
        self.documents.retain(|_, document| document.session != session);
        if let Some((context, _)) = self.sessions.remove(session)
            && let Some(context) = self.contexts.get_mut(&context)
        {
            context.forget(target);
        }
    }

    fn apply_to_tab(&mut self, connection: &Connection, event: &Event) {
        let params = &event.params;
        let Some((context, tab)) = self.sessions.get(&event.session) else { return };
        let Some(context) = self.contexts.get_mut(context) else { return };
        let Some(tab) = context.tabs.iter_mut().find(|candidate| candidate.id == *tab) else { return };
        context.log.apply(&event.method, params);
        match event.method.as_str() {
            "Inspector.targetCrashed" => {
                tab.crashed = true;
                connection.abandon(&event.session);
            }
            // Whoever asked to leave the page meant it.
            "Page.javascriptDialogOpening" if params["type"] == "beforeunload" => {
                connection.post(&event.session, "Page.handleJavaScriptDialog", json!({ "accept": true }));
            }
            "Page.javascriptDialogOpening" => {
                self.serial += 1;
                let (kind, message) = (text(&params["type"]).into(), text(&params["message"]).into());
                tab.dialog = Some(BrowserDialog { serial: self.serial, kind, message });
            }
            "Page.javascriptDialogClosed" => tab.dialog = None,
            "Page.fileChooserOpened" => tab.chooser = Some((event.session.clone(), params["backendNodeId"].clone())),
            "Input.dragIntercepted" => tab.drag = Some(params["data"].clone()),
            "Page.windowOpen" => context.tab_requested = Some(Instant::now()),
            "Page.downloadWillBegin" => {
                let (file, name) = (text(&params["guid"]).into(), text(&params["suggestedFilename"]).into());
                context.downloads.push(Transfer { file, name, size: None, read: None });
            }
            "Runtime.exceptionThrown" => {
                context.record(Incident::Exception { message: thrown(params).into() });
            }
            method => {
                if let Some(incident) = tab.traffic.apply(method, params, &tab.id, Instant::now()) {
                    context.record(incident);
                }
            }
        }
    }
}
