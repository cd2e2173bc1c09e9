//! Saves and restores cookies and web storage, without the app noticing.

use std::collections::btree_map::{BTreeMap, Entry};

use sayso_core::driver::Breakdown;
use sayso_core::storage::{Cookie, OriginStorage, StorageState};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use url::Url;

use crate::cdp::lock;
use crate::session::Session;

/// The error does not quote the value, which is a credential.
fn decoded<T: DeserializeOwned>(value: Value) -> Result<T, Breakdown> {
    serde_json::from_value(value)
        .map_err(|_| Breakdown::Refused { method: "storage".into(), message: "its answer is unreadable".into() })
}

/// The protocol spells a cookie as Playwright does, but for its partition.
fn from_protocol(mut cookie: Value) -> Result<Cookie, Breakdown> {
    if let Some(partition) = cookie.get("partitionKey").filter(|partition| partition.is_object()).cloned() {
        cookie["partitionKey"] = partition["topLevelSite"].clone();
        cookie["_crHasCrossSiteAncestor"] = partition["hasCrossSiteAncestor"].clone();
    }
    decoded(cookie)
}

fn to_protocol(cookie: &Cookie) -> Value {
    let mut spelled = json!(cookie);
    if let Some(site) = &cookie.partition_key {
        let is_cross_site = cookie.has_cross_site_ancestor.unwrap_or(true);
        spelled["partitionKey"] = json!({ "topLevelSite": site, "hasCrossSiteAncestor": is_cross_site });
    }
    spelled
}

impl Session {
    pub(crate) async fn read_storage(&self) -> Result<StorageState, Breakdown> {
        let params = json!({ "browserContextId": self.context });
        let cookies: Vec<Value> =
            decoded(self.link.connection.call("", "Storage.getCookies", params).await?["cookies"].take())?;
        let cookies = cookies.into_iter().map(from_protocol).collect::<Result<_, _>>()?;

        let visited = self.context(|context| context.origins.clone())?;
        let mut origins = BTreeMap::new();
        // Session storage belongs to the tab, so only the documents in it can tell.
        let main = self.document_in(&self.tab(|tab| tab.id.clone())?);
        for document in main.into_iter().chain(self.latest.origins.keys().filter_map(|number| self.document(*number))) {
            if visited.contains(&document.origin) && !origins.contains_key(&document.origin) {
                let stored = self.agent(document.number, "readStorage", json!([])).await?;
                if !stored.is_null() {
                    origins.insert(document.origin, decoded::<OriginStorage>(stored)?);
                }
            }
        }
        for origin in visited {
            if let Entry::Vacant(entry) = origins.entry(origin) {
                let aside = self.aside(entry.key()).await?;
                entry.insert(decoded(self.call_in(&aside, "readStorage", json!([])).await?)?);
            }
        }
        Ok(StorageState { cookies, origins: origins.into_values().filter(|stored| !stored.is_empty()).collect() })
    }

    pub(crate) async fn write_storage(&self, state: &StorageState) -> Result<(), Breakdown> {
        let connection = &self.link.connection;
        if !state.cookies.is_empty() {
            let cookies: Value = state.cookies.iter().map(to_protocol).collect();
            let params = json!({ "cookies": cookies, "browserContextId": self.context });
            connection.call("", "Storage.setCookies", params).await?;
        }
        if state.origins.iter().all(OriginStorage::is_empty) {
            return Ok(());
        }
        // The scenario's own tab does it, because session storage stays with the tab.
        let session = self.tab(|tab| tab.session.clone())?;
        lock(&self.link.state).gate.seal(connection, &session);
        let written = self.write_origins(&session, &state.origins).await;
        lock(&self.link.state).gate.reopen(connection, &session);
        written?;
        self.command("Runtime.getIsolateId", json!({}))?.await?;
        self.command("Page.resetNavigationHistory", json!({}))?.await?;
        self.context(|context| drop(context.log.take()))
    }

    async fn write_origins(&self, session: &str, origins: &[OriginStorage]) -> Result<(), Breakdown> {
        for stored in origins.iter().filter(|stored| !stored.is_empty()) {
            let url = Url::parse(&stored.origin).ok().filter(|url| ["http", "https"].contains(&url.scheme()));
            let url = url.ok_or_else(|| Breakdown::Refused {
                method: "restore".into(),
                message: format!("`{}` is not the origin of a web page", stored.origin),
            })?;
            self.visit(session, &url.origin().ascii_serialization()).await?;
            self.call_in(session, "writeStorage", json!([stored])).await?;
        }
        self.visit(session, "about:blank").await
    }
}
