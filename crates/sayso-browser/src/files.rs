//! Uploads and downloads. A local browser is given paths. A remote one may have another disk, so an upload is sent to
//! the page as bytes, and a download is read back through a file input in sayso's own tab.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant, UNIX_EPOCH};

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use sayso_core::driver::{Breakdown, Delivery};
use sayso_core::snapshot::{Download, Handle};
use serde_json::{Value, json};

use crate::aside::OWN_ORIGIN;
use crate::pointer::Press;
use crate::session::{Session, agent_call, result_of};

const CHOOSER_PATIENCE: Duration = Duration::from_secs(2);
const MAX_DOWNLOAD_TEXT: u64 = 4 << 20;
/// Small enough for the proxies on the way, and for a slow line not to seem dead.
const PIECE: usize = 384 << 10;

/// Where a remote browser is to put downloads: in its scratch folder, or else among its machine's temporary files.
pub(crate) fn downloads_in(scratch: Option<String>, user_agent: &str) -> String {
    let temporary = if user_agent.contains("Windows") { r"C:\Windows\Temp" } else { "/tmp" };
    let name: String = std::iter::repeat_with(fastrand::alphanumeric).take(12).collect();
    joined(scratch.as_deref().unwrap_or(temporary), &format!("sayso-downloads-{name}"))
}

/// The folder may be another system's.
fn joined(folder: &str, name: &str) -> String {
    format!("{folder}{}{name}", if folder.starts_with('/') { '/' } else { '\\' })
}

/// The parameters of `Runtime.callFunctionOn` that call a function of `page/agent.js` with an object.
fn call_on(object: &Value, function: &str, arguments: &Value) -> Value {
    let declaration = format!("function (...rest) {{ return window[Symbol.for('sayso')].{function}(...rest); }}");
    let values = arguments.as_array().into_iter().flatten().map(|value| json!({ "value": value }));
    json!({
        "objectId": object, "functionDeclaration": declaration, "arguments": values.collect::<Value>(),
        "awaitPromise": true, "returnByValue": true,
    })
}

/// The same, with the object as the first argument.
fn call_with(object: &Value, function: &str, argument: Value) -> Value {
    let mut params = call_on(object, function, &json!([null, argument]));
    params["arguments"][0] = json!({ "objectId": object });
    params
}

/// A file's bytes, and what a page is told about it.
fn read_upload(path: &Path) -> Result<(Vec<u8>, Value), Breakdown> {
    let bytes = std::fs::read(path).map_err(|error| Breakdown::Refused {
        method: "upload".into(),
        message: format!("cannot read {}: {error}", path.display()),
    })?;
    let changed = path.metadata().and_then(|file| file.modified()).unwrap_or(UNIX_EPOCH);
    let facts = json!({
        "name": path.file_name().unwrap_or_default().to_string_lossy(),
        "type": mime_guess::from_path(path).first_raw().unwrap_or_default(),
        "lastModified": changed.duration_since(UNIX_EPOCH).unwrap_or_default().as_millis(),
    });
    Ok((bytes, facts))
}

impl Session {
    pub(crate) async fn upload(&self, target: Handle, files: &[PathBuf]) -> Result<Delivery, Breakdown> {
        let (session, input) = match self.file_input(target).await? {
            Ok(found) => found,
            Err(undelivered) => return Ok(undelivered),
        };
        let call = |method, params| self.answer(self.link.connection.call(&session, method, params));
        if !self.link.is_remote {
            let files: Value = files.iter().map(|file| file.to_string_lossy()).collect();
            call("DOM.setFileInputFiles", json!({ "objectId": input, "files": files })).await?;
            return Ok(Delivery::Done);
        }
        let mut described = Vec::new();
        for (index, path) in files.iter().enumerate() {
            let (bytes, facts) = read_upload(path)?;
            described.push(facts);
            for (place, piece) in bytes.chunks(PIECE).chain(bytes.is_empty().then_some(&[][..])).enumerate() {
                let params = call_on(&input, "stageFile", &json!([index, place, STANDARD.encode(piece)]));
                let Some(answer) = call("Runtime.callFunctionOn", params).await? else { return Ok(Delivery::Stale) };
                result_of("stageFile", answer)?;
            }
        }
        // There is no answer if the page reacts with a dialog.
        if let Some(answer) = call("Runtime.callFunctionOn", call_with(&input, "giveFiles", described.into())).await? {
            result_of("giveFiles", answer)?;
        }
        Ok(Delivery::Done)
    }

    /// The session and protocol object of the target if it is a file input, or else of the input that a click opens.
    async fn file_input(&self, target: Handle) -> Result<Result<(String, Value), Delivery>, Breakdown> {
        if self.agent(target.document, "isFileInput", json!([target.node])).await? == true {
            return Ok(self.object(target).await?.ok_or(Delivery::Stale));
        }
        self.tab(|tab| tab.chooser = None)?;
        let delivery = self.click(target, Press::Single).await?;
        if delivery != Delivery::Done {
            return Ok(Err(delivery));
        }
        let deadline = Instant::now() + CHOOSER_PATIENCE;
        let (session, node) = loop {
            match self.tab(|tab| tab.chooser.take())? {
                Some(chooser) => break chooser,
                None if Instant::now() > deadline => {
                    return Ok(Err(Delivery::Impossible("it opens no file chooser".into())));
                }
                None => self.next_event(CHOOSER_PATIENCE / 10).await,
            }
        };
        let resolving = self.link.connection.call(&session, "DOM.resolveNode", json!({ "backendNodeId": node }));
        Ok(match self.answer(resolving).await? {
            Some(mut resolved) => Ok((session, resolved["object"]["objectId"].take())),
            None => Err(Delivery::Impossible("the page changed while its file chooser was open".into())),
        })
    }

    /// The downloads that have finished. Each is read once.
    pub(crate) async fn downloads(&self) -> Result<Vec<Download>, Breakdown> {
        while let Some((file, size)) = self.context(|context| {
            let mut unread = context.downloads.iter().filter(|transfer| transfer.read.is_none());
            unread.find_map(|transfer| Some((transfer.file.clone(), transfer.size?)))
        })? {
            let path = joined(&self.link.downloads, &file);
            let text = match (size <= MAX_DOWNLOAD_TEXT, self.link.is_remote) {
                (false, _) => None,
                (true, false) => std::fs::read_to_string(path).ok(),
                (true, true) => self.read_remote(&path, size).await?,
            };
            self.context(|context| {
                for transfer in context.downloads.iter_mut().filter(|transfer| transfer.file == file) {
                    transfer.read = Some(Download { name: transfer.name.clone(), text: text.clone() });
                }
            })?;
        }
        self.context(|context| context.downloads.iter().filter_map(|transfer| transfer.read.clone()).collect())
    }

    async fn read_remote(&self, path: &str, size: u64) -> Result<Option<String>, Breakdown> {
        let aside = self.aside(OWN_ORIGIN).await?;
        let call = |method, params| self.link.connection.call(&aside, method, params);
        let mut creating = agent_call("newFileInput", &json!([]));
        creating["returnByValue"] = false.into();
        let input = result_of("newFileInput", call("Runtime.evaluate", creating).await?)?["objectId"].take();
        call("DOM.setFileInputFiles", json!({ "objectId": input, "files": [path] })).await?;
        let answer = call("Runtime.callFunctionOn", call_with(&input, "readFile", size.into())).await?;
        Ok(result_of("readFile", answer)?["value"].as_str().map(Into::into))
    }
}
