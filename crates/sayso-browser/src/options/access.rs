//! The options that may hold credentials. None of them prints a value, not even in an error.

use std::collections::BTreeMap;
use std::fmt;
use std::str::FromStr;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use percent_encoding::percent_decode_str;
use sayso_core::secret::{Secret, is_secret_name, suspects};
use serde::de::Error;
use serde::{Deserialize, Deserializer};
use serde_json::{Map, Value};
use url::Url;

/// Chromium refuses a request on which one of these has been set.
const RESERVED_HEADERS: &[&str] =
    &["connection", "content-length", "host", "keep-alive", "te", "trailer", "transfer-encoding", "upgrade"];
const SHORTEST_COOKIE_SECRET: usize = 6;

fn names_a_credential(name: &str) -> bool {
    let name = name.to_lowercase();
    is_secret_name(&name) || ["auth", "cookie", "key", "bypass", "sig", "jwt"].iter().any(|word| name.contains(word))
}

/// The value if its name or its looks say that it is a credential.
fn credentials(name: &str, value: &str) -> Vec<Secret> {
    let is_switch = ["true", "false", "0", "1"].contains(&value);
    if names_a_credential(name) && !is_switch { vec![Secret::new(value)] } else { suspects(value) }
}

pub(super) fn header_value<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<String>, D::Error> {
    let value = String::deserialize(deserializer)?;
    if value.contains(char::is_control) { Err(Error::custom("it cannot hold a line break")) } else { Ok(Some(value)) }
}

/// Extra HTTP headers, by name.
#[derive(Clone, Debug, Default)]
pub struct Headers(BTreeMap<String, Secret>);

impl Headers {
    /// Sets a header, in place of any other of that name.
    pub fn insert(&mut self, name: &str, value: &str) -> Result<(), String> {
        let is_token = |letter: char| letter.is_ascii_alphanumeric() || "!#$%&'*+-.^_`|~".contains(letter);
        let lower = name.to_lowercase();
        if name.is_empty() || !name.chars().all(is_token) {
            return Err(format!("`{name}` is not a header's name"));
        } else if RESERVED_HEADERS.contains(&lower.as_str()) || lower.starts_with("proxy-") {
            return Err(format!("the header `{name}` is set by the browser alone"));
        } else if value.contains(char::is_control) {
            return Err(format!("the header `{name}` cannot hold a line break"));
        }
        self.0.retain(|other, _| !other.eq_ignore_ascii_case(name));
        self.0.insert(name.into(), Secret::new(value));
        Ok(())
    }

    pub fn iter(&self) -> impl Iterator<Item = (&str, &str)> {
        self.0.iter().map(|(name, value)| (name.as_str(), value.expose()))
    }

    pub(super) fn secrets(&self) -> Vec<Secret> {
        let mut secrets = Vec::new();
        for (name, value) in self.iter() {
            secrets.extend(credentials(name, value));
            if name.eq_ignore_ascii_case("cookie") {
                let values = value.split(';').filter_map(|cookie| Some(cookie.split_once('=')?.1));
                secrets.extend(values.filter(|value| value.len() >= SHORTEST_COOKIE_SECRET).map(Secret::new));
            } else if names_a_credential(name) {
                // What follows a scheme such as `Bearer`.
                secrets.extend(value.split_once(' ').map(|(_, token)| Secret::new(token)));
            }
        }
        secrets
    }
}

impl<'de> Deserialize<'de> for Headers {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut headers = Self::default();
        for (name, value) in BTreeMap::<String, String>::deserialize(deserializer)? {
            headers.insert(&name, &value).map_err(Error::custom)?;
        }
        Ok(headers)
    }
}

#[derive(Clone, Debug)]
pub struct BasicAuth {
    pub username: String,
    pub password: Secret,
}

impl BasicAuth {
    /// What follows `Basic` in the header.
    fn encoded(&self) -> Secret {
        Secret::new(STANDARD.encode(format!("{}:{}", self.username, self.password.expose())))
    }

    /// The value of the `Authorization` header.
    pub fn header(&self) -> Secret {
        Secret::new(format!("Basic {}", self.encoded().expose()))
    }

    pub(super) fn secrets(&self) -> [Secret; 2] {
        [self.password.clone(), self.encoded()]
    }
}

impl FromStr for BasicAuth {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (username, password) = text.split_once(':').ok_or("write it as USERNAME:PASSWORD")?;
        Ok(Self { username: username.into(), password: Secret::new(password) })
    }
}

impl<'de> Deserialize<'de> for BasicAuth {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        #[derive(Deserialize)]
        #[serde(deny_unknown_fields, expecting = "a table with a username and a password")]
        struct Table {
            username: String,
            password: String,
        }

        let Table { username, password } = Table::deserialize(deserializer)?;
        if username.contains(':') {
            return Err(Error::custom("a username for basic authentication cannot hold a colon"));
        }
        Ok(Self { username, password: Secret::new(password) })
    }
}

/// The address of a remote browser or a Grid. It is shown as its scheme, host and port alone.
#[derive(Clone, PartialEq, Eq)]
pub struct Endpoint(pub(crate) Url);

impl Endpoint {
    pub(crate) fn basic_auth(&self) -> Option<BasicAuth> {
        let decoded = |part: &str| percent_decode_str(part).decode_utf8_lossy().into_owned();
        let (username, password) = (decoded(self.0.username()), decoded(self.0.password().unwrap_or_default()));
        (!username.is_empty() || !password.is_empty()).then(|| BasicAuth { username, password: Secret::new(password) })
    }

    pub(crate) fn secrets(&self) -> Vec<Secret> {
        let mut secrets: Vec<Secret> = self.basic_auth().iter().flat_map(BasicAuth::secrets).collect();
        // A name with no password is a token.
        secrets.push(Secret::new(self.0.password().unwrap_or(self.0.username())));
        secrets.extend(self.0.query_pairs().flat_map(|(name, value)| credentials(&name, &value)));
        secrets.extend(self.0.path().split('/').flat_map(suspects));
        secrets
    }
}

impl FromStr for Endpoint {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let url = Url::parse(text).ok().filter(|url| ["http", "https", "ws", "wss"].contains(&url.scheme()));
        url.map(Self).ok_or_else(|| "it is not an address that starts with http://, https://, ws:// or wss://".into())
    }
}

impl fmt::Display for Endpoint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.origin().ascii_serialization())
    }
}

impl fmt::Debug for Endpoint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// WebDriver capabilities to ask a Grid for. Cloud providers take their keys here.
#[derive(Clone, Default, Deserialize)]
pub struct Capabilities(pub Map<String, Value>);

impl Capabilities {
    pub(super) fn secrets(&self) -> Vec<Secret> {
        fn within(table: &Map<String, Value>) -> Vec<Secret> {
            let of_entry = |(name, value): (&String, &Value)| match value {
                Value::Object(inner) => within(inner),
                Value::String(value) if names_a_credential(name) => vec![Secret::new(value)],
                _ => Vec::new(),
            };
            table.iter().flat_map(of_entry).collect()
        }
        within(&self.0)
    }
}

impl fmt::Debug for Capabilities {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self.0.keys()).finish()
    }
}
