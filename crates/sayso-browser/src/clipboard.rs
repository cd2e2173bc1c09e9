//! The clipboard. A browser has only one for all its sessions, so it is emptied between scenarios that have used it.

use sayso_core::driver::Breakdown;
use serde_json::json;

use crate::aside::OWN_ORIGIN;
use crate::cdp::{lock, text};
use crate::session::Session;

impl Session {
    /// The clipboard may hold a secret, so where origins are named, only they may read it unasked.
    pub(crate) fn permit_clipboard(&self) {
        let permit = |name: &str, origin: Option<&str>| {
            let mut params =
                json!({ "permission": { "name": name }, "setting": "granted", "browserContextId": self.context });
            if let Some(origin) = origin {
                params["origin"] = origin.into();
            }
            self.link.connection.post("", "Browser.setPermission", params);
        };
        permit("clipboard-write", None);
        let origins = lock(&self.link.state).gate.origins.clone();
        if origins.is_empty() {
            permit("clipboard-read", None);
        } else {
            for origin in origins.iter().map(String::as_str).chain([OWN_ORIGIN]) {
                permit("clipboard-read", Some(origin));
            }
        }
    }

    pub(crate) async fn read_clipboard(&self) -> Result<String, Breakdown> {
        let is_foreign = {
            let state = lock(&self.link.state);
            state.shares_clipboard && !state.copied
        };
        // What somebody else has copied must neither pass a check nor reach a report.
        if is_foreign {
            return self.context(|_| String::new());
        }
        let aside = self.aside(OWN_ORIGIN).await?;
        Ok(text(&self.call_in(&aside, "readClipboard", json!([])).await?).into())
    }

    pub(crate) async fn write_clipboard(&self, text: &str) -> Result<(), Breakdown> {
        lock(&self.link.state).copied = true;
        let aside = self.aside(OWN_ORIGIN).await?;
        self.call_in(&aside, "writeClipboard", json!([text])).await.map(drop)
    }

    /// Empties the clipboard, unless another session of the scenario may still need it.
    pub(crate) async fn forget_clipboard(&self) -> Result<(), Breakdown> {
        let is_due = {
            let state = lock(&self.link.state);
            state.copied && state.contexts.len() == 1
        };
        if is_due {
            self.write_clipboard("").await?;
            lock(&self.link.state).copied = false;
        }
        Ok(())
    }
}
