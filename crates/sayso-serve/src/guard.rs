//! The [`Guard`] admits only requests from the page that this server gave out.
//!
//! The token is the first part of every path. A cookie would go to every other port of the host, the app's included.

use std::io;

use axum::http::header::{HOST, ORIGIN};
use axum::http::{HeaderMap, Method};
use ring::rand::{SecureRandom, SystemRandom};

pub struct Guard {
    port: u16,
    token: String,
}

impl Guard {
    pub fn new(port: u16) -> io::Result<Self> {
        let mut bytes = [0; 24];
        SystemRandom::new().fill(&mut bytes).map_err(|_| io::Error::other("the system gives no random numbers"))?;
        Ok(Self { port, token: bytes.iter().map(|byte| format!("{byte:02x}")).collect() })
    }

    pub fn address(&self) -> String {
        format!("http://127.0.0.1:{}/{}/", self.port, self.token)
    }

    /// The rest of the path, or why the request is refused.
    pub fn admit<'a>(&self, method: &Method, path: &'a str, headers: &HeaderMap) -> Result<&'a str, &'static str> {
        let header = |name: &str| headers.get(name).map(|value| value.to_str().unwrap_or_default());
        // Another site can have its own name resolve to this machine.
        let host = header(HOST.as_str()).filter(|host| self.is_own(host));
        let host = host.ok_or("this server answers only as 127.0.0.1 or localhost, at its own port")?;
        let is_reading = method == Method::GET || method == Method::HEAD;
        let is_own_origin = header(ORIGIN.as_str()).map_or(is_reading, |origin| origin == format!("http://{host}"));
        // A link may lead here, but no other page may load a part of this one.
        let is_followed = is_reading && header("sec-fetch-dest") == Some("document");
        let is_foreign = header("sec-fetch-site").is_some_and(|site| site != "same-origin" && site != "none");
        if !is_own_origin || is_foreign && !is_followed {
            return Err("requests from other origins are refused");
        }
        let parts = path.strip_prefix('/').and_then(|path| path.split_once('/'));
        let rest = parts.filter(|(token, _)| self.is_token(token)).map(|(_, rest)| rest);
        rest.ok_or("open the whole address that `sayso report --serve` printed")
    }

    fn is_own(&self, host: &str) -> bool {
        let (name, port) = host.split_once(':').unwrap_or((host, "80"));
        ["127.0.0.1", "localhost"].contains(&name) && port == self.port.to_string()
    }

    /// It takes as long wherever the first difference lies.
    fn is_token(&self, given: &str) -> bool {
        let differences = given.bytes().zip(self.token.bytes()).fold(0, |all, (one, other)| all | (one ^ other));
        given.len() == self.token.len() && std::hint::black_box(differences) == 0
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const OWN: (&str, &str) = ("host", "127.0.0.1:4000");

    fn admit(method: Method, path: &str, headers: &[(&str, &str)]) -> Result<String, &'static str> {
        let headers = headers.iter().map(|(name, value)| (name.parse().unwrap(), value.parse().unwrap())).collect();
        Guard { port: 4000, token: "abcd".into() }.admit(&method, path, &headers).map(String::from)
    }

    #[test]
    fn only_the_whole_token_admits_and_no_two_are_alike() {
        assert_eq!(admit(Method::GET, "/abcd/images/a.png", &[OWN]).unwrap(), "images/a.png");
        for path in ["/", "//", "/abc/", "/abce/", "/abcde/", "/x/abcd/", "/status", ""] {
            assert!(admit(Method::GET, path, &[OWN]).unwrap_err().contains("whole address"), "{path}");
        }
        let [one, other] = [1, 1].map(|port| Guard::new(port).unwrap().token);
        assert!(one != other && one.len() == 48);
    }

    #[test]
    fn another_host_is_refused() {
        assert!(admit(Method::GET, "/abcd/", &[("host", "localhost:4000")]).is_ok());
        for host in ["shop.test:4000", "localhost.shop.test:4000", "127.0.0.1:4001", "127.0.0.1", ""] {
            assert!(admit(Method::GET, "/abcd/", &[("host", host)]).unwrap_err().contains("only as"), "{host}");
        }
        assert!(admit(Method::GET, "/abcd/", &[]).is_err());
    }

    #[test]
    fn another_origin_may_link_to_the_page_and_do_nothing_else() {
        assert!(admit(Method::POST, "/abcd/", &[OWN, ("origin", "http://127.0.0.1:4000")]).is_ok());
        assert!(admit(Method::POST, "/abcd/", &[OWN]).is_err());
        for origin in ["http://127.0.0.1:3000", "http://localhost:4000", "https://127.0.0.1:4000", "null"] {
            for method in [Method::GET, Method::POST, Method::OPTIONS] {
                assert!(admit(method, "/abcd/", &[OWN, ("origin", origin)]).unwrap_err().contains("other origins"));
            }
        }
        let from =
            |site, use_| admit(Method::GET, "/abcd/", &[OWN, ("sec-fetch-site", site), ("sec-fetch-dest", use_)]);
        assert!(from("cross-site", "document").is_ok() && from("same-origin", "image").is_ok());
        assert!(from("same-site", "image").is_err() && from("cross-site", "iframe").is_err());
    }
}
