//! A named [`User`], and the way in which they come to be signed in.

use sayso_core::secret::Secret;
use sayso_core::step::{self, Check, Step};
use serde::Deserialize;

use super::tables::Locks;
use crate::totp::Totp;

/// Its texts may still name variables.
#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "UserTable")]
pub struct User {
    pub(crate) username: Option<String>,
    pub(crate) password: Option<Secret>,
    /// The key for one-time codes.
    pub(crate) totp: Option<Secret>,
    /// The address of the sign-in form, if the app's first page does not lead to it.
    pub(crate) sign_in: Option<String>,
    /// Where the user's scenarios start.
    pub(crate) home: Option<String>,
    /// What holds at home only while the user is signed in.
    pub signed_in: Option<Check>,
    /// Scenarios share one sign-in.
    pub reuse: bool,
    pub(crate) way: Way,
    pub(crate) storage_state: Option<String>,
    pub(crate) aliases: Vec<String>,
    pub(crate) locks: Vec<String>,
}

/// How a new session is got.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Way {
    Form,
    Fixture(String),
    /// There is only the one in the file.
    File,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct UserTable {
    username: Option<String>,
    password: Option<Password>,
    totp: Option<Key>,
    sign_in: Option<String>,
    home: Option<String>,
    signed_in: Option<Sign>,
    reuse: Option<bool>,
    fixture: Option<String>,
    storage_state: Option<String>,
    aliases: Vec<String>,
    lock: Locks,
}

impl TryFrom<UserTable> for User {
    type Error = &'static str;

    fn try_from(table: UserTable) -> Result<Self, Self::Error> {
        let UserTable { username, password, sign_in, home, storage_state, aliases, .. } = table;
        let way = match (table.fixture, &username, &password) {
            (Some(fixture), ..) => Way::Fixture(fixture),
            (None, Some(_), Some(_)) => Way::Form,
            (None, _, None) if storage_state.is_some() => Way::File,
            _ => return Err("a user needs `username` and `password`, or `storage_state`, or `fixture`"),
        };
        let reuse = table.reuse.unwrap_or(true);
        if !reuse && storage_state.is_some() {
            return Err("a `storage_state` is always reused, so it cannot go with `reuse = false`");
        }
        let (password, totp) = (password.map(|password| password.0), table.totp.map(|key| key.0));
        let (signed_in, locks) = (table.signed_in.map(|sign| sign.0), table.lock.0);
        Ok(Self { username, password, totp, sign_in, home, signed_in, reuse, way, storage_state, aliases, locks })
    }
}

/// Serde's own error for a number would repeat it.
#[derive(Deserialize)]
#[serde(try_from = "serde_json::Value")]
struct Password(Secret);

impl TryFrom<serde_json::Value> for Password {
    type Error = &'static str;

    fn try_from(value: serde_json::Value) -> Result<Self, Self::Error> {
        let text = value.as_str().filter(|text| !text.is_empty());
        text.map(Secret::new).map(Self).ok_or(r#"a password is a text that is not empty, such as "${ADMIN_PASSWORD}""#)
    }
}

#[derive(Deserialize)]
#[serde(try_from = "String")]
struct Key(Secret);

impl TryFrom<String> for Key {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        if !text.contains("${") {
            Totp::parse(&text)?;
        }
        Ok(Self(Secret::new(text)))
    }
}

#[derive(Deserialize)]
#[serde(try_from = "String")]
struct Sign(Check);

impl TryFrom<String> for Sign {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        match step::parse(&format!("require {text}")) {
            Ok(Step::Require(check)) => Ok(Self(check)),
            Ok(_) => Err("write a check".into()),
            Err(error) => Err(format!("{error}; write a check such as 'link \"Account\" is visible'")),
        }
    }
}
