//! Lends a browser's cookies to a fixture's request and takes in those that its answer sets, after RFC 6265.

use std::time::SystemTime;

use sayso_core::storage::Cookie;
use serde_json::json;
use url::Url;

use crate::http::is_local;

/// As in Playwright's format, a cookie of the session has this in place of a time.
const SESSION: f64 = -1.0;

#[derive(Clone, Default)]
pub struct Jar {
    cookies: Vec<Cookie>,
    /// What answers have set. A cookie that was removed is here as one that has expired.
    pub received: Vec<Cookie>,
}

fn now() -> f64 {
    SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs_f64()
}

/// A domain with a point before it takes in its subdomains.
fn is_within(host: &str, domain: &str) -> bool {
    domain.strip_prefix('.').map_or(host == domain, |bare| host == bare || host.ends_with(domain))
}

impl Jar {
    pub fn new(cookies: Vec<Cookie>) -> Self {
        Self { cookies, received: Vec::new() }
    }

    /// The value of the `Cookie` header for an address.
    pub(crate) fn header(&self, url: &Url) -> Option<String> {
        let is_due = |cookie: &&Cookie| {
            let below = url.path().strip_prefix(&cookie.path);
            is_within(url.host_str().unwrap_or_default(), &cookie.domain)
                && below.is_some_and(|rest| rest.is_empty() || rest.starts_with('/') || cookie.path.ends_with('/'))
                && (!cookie.secure || url.scheme() == "https" || is_local(url))
                && (cookie.expires < 0.0 || cookie.expires > now())
        };
        let mut due: Vec<&Cookie> = self.cookies.iter().filter(is_due).collect();
        due.sort_by_key(|cookie| std::cmp::Reverse(cookie.path.len()));
        let pairs: Vec<String> = due.iter().map(|cookie| format!("{}={}", cookie.name, cookie.value)).collect();
        (!pairs.is_empty()).then(|| pairs.join("; "))
    }

    pub(crate) fn receive(&mut self, url: &Url, lines: &[String]) {
        for new in lines.iter().filter_map(|line| parse(url, line)) {
            for list in [&mut self.cookies, &mut self.received] {
                list.retain(|old| (&old.name, &old.domain, &old.path) != (&new.name, &new.domain, &new.path));
                list.push(new.clone());
            }
        }
    }
}

fn parse(url: &Url, line: &str) -> Option<Cookie> {
    let (pair, attributes) = line.split_once(';').unwrap_or((line, ""));
    let (name, value) = pair.split_once('=').filter(|(name, _)| !name.trim().is_empty())?;
    let attribute = |wanted: &str| {
        let mut all = attributes.rsplit(';').map(|attribute| attribute.split_once('=').unwrap_or((attribute, "")));
        all.find(|(name, _)| name.trim().eq_ignore_ascii_case(wanted)).map(|(_, value)| value.trim())
    };
    let host = url.host_str()?;
    let given = attribute("domain")
        .filter(|domain| !domain.is_empty())
        .map(|domain| domain.trim_start_matches('.').to_lowercase());
    let domain = match given {
        Some(domain) if domain != host || url.domain().is_some_and(|name| name.contains('.')) => format!(".{domain}"),
        _ => host.to_owned(),
    };
    let folder = url.path().rsplit_once('/').map(|(folder, _)| folder).filter(|folder| !folder.is_empty());
    let by_age = attribute("max-age").and_then(|age| age.parse::<i64>().ok()).map(|age| now() + age as f64 - 1.0);
    // Some servers write `01-Jan-2031`.
    let date = attribute("expires").and_then(|date| {
        httpdate::parse_http_date(date).or_else(|_| httpdate::parse_http_date(&date.replace('-', " "))).ok()
    });
    let by_date = date.and_then(|date| date.duration_since(SystemTime::UNIX_EPOCH).ok()).map(|time| time.as_secs_f64());
    let same_site = ["Strict", "None"]
        .into_iter()
        .find(|mode| attribute("samesite").is_some_and(|given| given.eq_ignore_ascii_case(mode)));
    let cookie = json!({
        "name": name.trim(),
        "value": value.trim(),
        "domain": domain,
        "path": attribute("path").filter(|path| path.starts_with('/')).or(folder).unwrap_or("/"),
        "expires": by_age.or(by_date).map_or(SESSION, |time| time.max(1.0)),
        "httpOnly": attribute("httponly").is_some(),
        "secure": attribute("secure").is_some(),
        "sameSite": same_site.unwrap_or("Lax"),
    });
    serde_json::from_value(cookie).ok().filter(|_| is_within(host, &domain))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cookie_goes_only_where_its_attributes_allow() {
        let mut jar = Jar::default();
        let lines = [
            "here=1",
            "host=2; Path=/",
            "wide=3; path=/; Domain=Shop.test",
            "safe=4; Path=/; Secure",
            "foreign=5; Path=/; Domain=other.test",
            "gone=6; Path=/",
            "gone=; Path=/; Max-Age=0",
            "old=7; Path=/; Expires=Thu, 01-Jan-1970 00:00:00 GMT",
        ];
        jar.receive(&"https://www.shop.test/api/in".parse().unwrap(), &lines.map(String::from));
        for (url, header) in [
            ("https://www.shop.test/api/x", Some("here=1; host=2; wide=3; safe=4")),
            ("http://www.shop.test/apix", Some("host=2; wide=3")),
            ("https://a.www.shop.test/", Some("wide=3")),
            ("https://myshop.test/", None),
            ("https://other.test/", None),
        ] {
            assert_eq!(jar.header(&url.parse().unwrap()).as_deref(), header, "{url}");
        }
    }
}
