//! Work that the app must not see. It is done on an empty page that can pose as any origin and sends no request,
//! mostly in a tab of sayso's own that is opened when first needed.

use sayso_core::driver::Breakdown;
use serde_json::{Value, json};

use crate::cdp::{lock, text};
use crate::session::{Session, agent_call, result_of};
use crate::state::{AGENT, Aside};

/// An origin that counts as secure and belongs to nobody.
pub(crate) const OWN_ORIGIN: &str = "https://sayso.invalid";

impl Session {
    /// The protocol session of sayso's own tab, which then shows an empty page of `origin`.
    pub(crate) async fn aside(&self, origin: &str) -> Result<String, Breakdown> {
        let open = |aside: &Aside| if let Aside::Open(session) = aside { Some(session.clone()) } else { None };
        let session = match self.context(|context| open(&context.aside))? {
            Some(session) => session,
            None => {
                self.context(|context| context.aside = Aside::Requested)?;
                let session = self.open_tab(true, |context| open(&context.aside)).await?;
                let connection = &self.link.connection;
                lock(&self.link.state).gate.seal(connection, &session);
                connection.post(&session, "Page.enable", json!({}));
                connection.post(&session, "Network.enable", json!({}));
                connection.post(&session, "Network.setBypassServiceWorker", json!({ "bypass": true }));
                connection.post(&session, "Emulation.setFocusEmulationEnabled", json!({ "enabled": true }));
                connection.call(&session, "Page.addScriptToEvaluateOnNewDocument", json!({ "source": AGENT })).await?;
                session
            }
        };
        self.visit(&session, origin).await?;
        Ok(session)
    }

    /// Takes a sealed tab to an address.
    pub(crate) async fn visit(&self, session: &str, url: &str) -> Result<(), Breakdown> {
        let answer = self.link.connection.call(session, "Page.navigate", json!({ "url": url })).await?;
        match text(&answer["errorText"]) {
            "" => Ok(()),
            error => Err(Breakdown::Refused { method: "Page.navigate".into(), message: format!("{url}: {error}") }),
        }
    }

    /// Calls a function of `page/agent.js` in a sealed tab.
    pub(crate) async fn call_in(&self, session: &str, function: &str, arguments: Value) -> Result<Value, Breakdown> {
        let mut params = agent_call(function, &arguments);
        params["userGesture"] = true.into();
        let answer = self.link.connection.call(session, "Runtime.evaluate", params).await?;
        match result_of(function, answer)?["value"].take() {
            Value::Null => Err(Breakdown::Refused { method: function.into(), message: "it gave no result".into() }),
            value => Ok(value),
        }
    }
}
