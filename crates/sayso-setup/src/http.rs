//! A fixture or hook that is an HTTP request. Each value is encoded for the place where it goes.

use std::collections::{BTreeMap, BTreeSet};
use std::io::Read;
use std::sync::Arc;
use std::time::Duration;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde::Deserialize;
use serde_json::Value;
use ureq::tls::TlsConfig;
use ureq::{Agent, Proxy};
use url::{Host, Url, form_urlencoded};

use crate::call::{Failure, LARGEST_ANSWER};
use crate::template::{Piece, Template, Values, as_text, parameters_of_json};

const METHODS: [&str; 5] = ["GET", "POST", "PUT", "PATCH", "DELETE"];
/// All but RFC 3986's unreserved characters.
const RESERVED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_').remove(b'~');

/// A method and an address, as in `POST /test/products`.
#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "String")]
pub(crate) struct Target {
    method: String,
    address: Template,
}

impl TryFrom<String> for Target {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let (method, address) = text.trim().split_once(' ').unwrap_or_default();
        let method = METHODS.into_iter().find(|known| known.eq_ignore_ascii_case(method)).ok_or_else(|| {
            format!(
                "write a method and an address, such as \"POST /test/products\"; the methods are {}",
                METHODS.join(", ")
            )
        })?;
        let address = Template::from(address.trim().to_owned());
        let start = if let Some(Piece::Text(start)) = address.0.first() { start.as_str() } else { "" };
        let (scheme, rest) = start.split_once("//").filter(|(scheme, _)| !scheme.contains(['/', '?'])).unzip();
        if scheme.is_some_and(|scheme| !["http:", "https:"].contains(&scheme)) {
            return Err("an address is a path on the app, or starts with http:// or https://".into());
        }
        // A variable may hold the server.
        let server = rest.or(Some(start).filter(|start| start.is_empty() || start.starts_with("${")));
        if address.literal().is_none() && server.is_some_and(|server| !server.contains(['/', '?'])) {
            return Err("a parameter may stand in the path or the query, but cannot choose the server".into());
        }
        Ok(Self { method: method.to_owned(), address })
    }
}

impl Target {
    pub fn only_reads(&self) -> bool {
        self.method == "GET"
    }

    pub fn has_body(&self) -> bool {
        !["GET", "DELETE"].contains(&self.method.as_str())
    }
}

#[derive(Clone)]
pub(crate) enum Body {
    /// The arguments that are used nowhere else: as JSON, or in the query if the method has no body.
    Arguments,
    Json(Value),
    Form(BTreeMap<String, Template>),
    None,
}

#[derive(Clone)]
pub(crate) struct Http {
    pub target: Target,
    pub query: BTreeMap<String, Template>,
    pub headers: BTreeMap<String, Template>,
    pub body: Body,
    /// The statuses that mean success; if there are none, all from 200 to 299.
    pub statuses: Vec<u16>,
}

/// The body may hold a secret.
impl std::fmt::Debug for Http {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.target.fmt(f)
    }
}

/// A request with all its values filled in.
pub(crate) struct Request {
    pub url: Url,
    pub headers: Vec<(String, String)>,
    body: Option<String>,
}

pub(crate) struct Response {
    status: u16,
    pub body: String,
    pub set_cookies: Vec<String>,
}

impl Http {
    pub fn parameters(&self) -> BTreeSet<String> {
        let form = if let Body::Form(fields) = &self.body { Some(fields) } else { None };
        let tables = [&self.query, &self.headers].into_iter().chain(form).flat_map(BTreeMap::values);
        let mut names = if let Body::Json(json) = &self.body { parameters_of_json(json) } else { BTreeSet::new() };
        names.extend(tables.chain([&self.target.address]).flat_map(Template::parameters).map(str::to_owned));
        names
    }

    fn address(&self, values: &Values, app: &Url) -> Result<Url, String> {
        let mut address = String::new();
        for piece in &self.target.address.0 {
            match piece {
                Piece::Text(text) => address.push_str(&values.variables.expand(text)?),
                Piece::Parameter(name) => {
                    let value = as_text(&values.get(name)?);
                    // No encoding keeps these from naming another resource.
                    if !address.contains('?') && ["", ".", ".."].contains(&value.as_str()) {
                        return Err(format!("`{{{name}}}` is {value:?}, which cannot be part of a path"));
                    }
                    address.extend(utf8_percent_encode(&value, RESERVED));
                }
            }
        }
        app.join(&address).map_err(|error| format!("its address is not valid: {error}"))
    }

    pub fn request(&self, values: &Values, app: &Url) -> Result<Request, String> {
        let fill = |table: &BTreeMap<String, Template>| -> Result<Vec<(String, String)>, String> {
            table.iter().map(|(name, value)| Ok((name.clone(), value.fill(values)?))).collect()
        };
        let (mut url, mut query) = (self.address(values, app)?, fill(&self.query)?);
        let body = match &self.body {
            Body::Json(json) => Some(("application/json", values.fill_json(json)?.to_string())),
            Body::Form(fields) => {
                let text = form_urlencoded::Serializer::new(String::new()).extend_pairs(fill(fields)?).finish();
                Some(("application/x-www-form-urlencoded", text))
            }
            Body::Arguments => {
                let (mut others, used) = (values.arguments.clone(), self.parameters());
                others.retain(|name, _| !used.contains(name));
                if !self.target.has_body() {
                    query.extend(others.iter().map(|(name, value)| (name.clone(), as_text(value))));
                }
                self.target.has_body().then(|| ("application/json", Value::Object(others).to_string()))
            }
            Body::None => None,
        };
        if !query.is_empty() {
            url.query_pairs_mut().extend_pairs(query);
        }
        let mut request = Request { url, headers: fill(&self.headers)?, body: None };
        request.default_header("accept", "application/json, */*;q=0.5");
        if let Some((kind, text)) = body {
            request.default_header("content-type", kind);
            request.body = Some(text);
        }
        Ok(request)
    }

    /// The blocking call has a thread of its own, so that a run which is interrupted need not wait for it.
    pub async fn send(&self, request: Request, timeout: Duration) -> Result<Response, Failure> {
        let (method, url) = (self.target.method.clone(), request.url.clone());
        let place = format!("{method} {}{}", url.origin().ascii_serialization(), url.path());
        let wants_body = self.target.has_body();
        let (sender, receiver) = tokio::sync::oneshot::channel();
        let exchange = move || drop(sender.send(request.exchange(&method, wants_body, timeout)));
        std::thread::Builder::new().spawn(exchange).map_err(|error| format!("cannot send {place}: {error}"))?;
        let response = match receiver.await {
            Ok(Ok(response)) => response,
            Ok(Err(ureq::Error::Timeout(_))) => return Err(format!("no answer to {place} within {timeout:?}").into()),
            Ok(Err(ureq::Error::BodyExceedsLimit(_))) => return Err(Failure::too_large()),
            Ok(Err(error)) => return Err(format!("{place}: {}", error.to_string().trim_start_matches("io: ")).into()),
            Err(_) => return Err(format!("{place} was abandoned").into()),
        };
        let status = response.status;
        if self.statuses.contains(&status) || self.statuses.is_empty() && (200..300).contains(&status) {
            return Ok(response);
        }
        let hint = if (300..400).contains(&status) { "; if a redirect means success, list it in `status`" } else { "" };
        let (answer, complaint) =
            if status < 400 { (response.body, String::new()) } else { (String::new(), response.body) };
        Err(Failure { reason: format!("HTTP {status} from {place}{hint}"), answer, complaint })
    }
}

impl Request {
    /// Adds a header, unless the fixture has its own of that name.
    pub fn default_header(&mut self, name: &str, value: &str) {
        if !self.headers.iter().any(|(own, _)| own.eq_ignore_ascii_case(name)) {
            self.headers.push((name.to_owned(), value.to_owned()));
        }
    }

    fn exchange(self, method: &str, wants_body: bool, timeout: Duration) -> Result<Response, ureq::Error> {
        let mut request = ureq::http::Request::builder().method(method).uri(self.url.as_str());
        for (name, value) in &self.headers {
            request = request.header(name, value);
        }
        let agent = agent(&self.url, timeout);
        let (head, body) = match self.body {
            None if !wants_body => agent.run(request.body(())?),
            body => agent.run(request.body(body.unwrap_or_default())?),
        }?
        .into_parts();
        let mut bytes = Vec::new();
        if body.into_reader().take(LARGEST_ANSWER + 1).read_to_end(&mut bytes)? as u64 > LARGEST_ANSWER {
            return Err(ureq::Error::BodyExceedsLimit(LARGEST_ANSWER));
        }
        let set_cookies = head.headers.get_all("set-cookie").iter().filter_map(|line| line.to_str().ok());
        Ok(Response {
            status: head.status.as_u16(),
            body: String::from_utf8_lossy(&bytes).into_owned(),
            set_cookies: set_cookies.map(str::to_owned).collect(),
        })
    }
}

pub(crate) fn is_local(url: &Url) -> bool {
    match url.host() {
        Some(Host::Ipv4(address)) => address.is_loopback(),
        Some(Host::Ipv6(address)) => address.is_loopback(),
        _ => url.domain().is_some_and(|name| name == "localhost" || name.ends_with(".localhost")),
    }
}

/// Redirects are not followed: they would carry secrets elsewhere, and one to a sign-in page would look like success.
fn agent(url: &Url, timeout: Duration) -> Agent {
    #[allow(deprecated, reason = "the other provider is far slower to build")]
    let tls =
        TlsConfig::builder().unversioned_rustls_crypto_provider(Arc::new(rustls::crypto::ring::default_provider()));
    let config = Agent::config_builder().timeout_global(Some(timeout)).http_status_as_error(false).max_redirects(0);
    let config = config.proxy(Proxy::try_from_env().filter(|_| !is_local(url))).tls_config(tls.build());
    config.user_agent(concat!("sayso/", env!("CARGO_PKG_VERSION"))).build().into()
}
