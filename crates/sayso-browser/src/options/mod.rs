//! [`Options`]: which browser to use, and what it pretends to be. It is the `[browser]` table of `sayso.toml`.
//!
//! Each value has a type that refuses bad text when it is read, from a file or a flag alike.

mod access;
mod device;
mod values;

use jiff::Zoned;
use jiff::tz::TimeZone;
use sayso_core::secret::Secret;
use serde::Deserialize;

use access::Capabilities;
pub use access::{BasicAuth, Endpoint, Headers};
pub use device::Device;
pub use values::{Clock, ColorScheme, Locale, Timezone, Viewport};

/// Reads a type from a string, by its `FromStr`.
macro_rules! deserialize_from_text {
    ($($name:ty),*) => {$(
        impl<'de> Deserialize<'de> for $name {
            fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                String::deserialize(deserializer)?.parse().map_err(serde::de::Error::custom)
            }
        }
    )*};
}

deserialize_from_text!(ColorScheme, Device, Endpoint, Locale, Timezone, Viewport);

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Options {
    /// It outranks the device's.
    pub viewport: Option<Viewport>,
    pub device: Option<Device>,
    pub locale: Option<Locale>,
    pub timezone: Option<Timezone>,
    pub clock: Option<Clock>,
    /// Whether time goes on from `clock` in each scenario, instead of standing still.
    pub clock_runs: bool,
    /// Whether timers and animations are waited for, instead of being brought forward.
    pub real_time: bool,
    pub color_scheme: Option<ColorScheme>,
    /// It outranks the device's.
    #[serde(deserialize_with = "access::header_value")]
    pub user_agent: Option<String>,
    /// Sent to the allowed origins only, like `basic_auth`.
    pub headers: Headers,
    pub basic_auth: Option<BasicAuth>,
    pub ignore_https_errors: bool,
    pub headed: bool,
    /// A running browser to use. It excludes `grid`.
    pub cdp: Option<Endpoint>,
    /// A Selenium Grid to ask for a browser.
    pub grid: Option<Endpoint>,
    pub capabilities: Capabilities,
}

impl Options {
    /// The credentials among the options, in each form in which they are sent.
    pub fn secrets(&self) -> Vec<Secret> {
        let mut secrets = self.headers.secrets();
        secrets.extend(self.basic_auth.iter().flat_map(BasicAuth::secrets));
        secrets.extend(self.cdp.iter().chain(&self.grid).flat_map(Endpoint::secrets));
        secrets.extend(self.capabilities.secrets());
        secrets.retain(|secret| !secret.expose().is_empty());
        secrets
    }

    /// What is emulated, in a few words for a report.
    pub fn emulation(&self) -> Option<String> {
        let parts = [
            self.device.as_ref().map(ToString::to_string),
            self.viewport.map(|viewport| viewport.to_string()),
            self.locale.as_ref().map(ToString::to_string),
            self.timezone.as_ref().map(ToString::to_string),
            self.color_scheme.map(|scheme| scheme.to_string()),
            self.clock.map(|_| format!("clock at {}", self.now().strftime("%Y-%m-%d %H:%M"))),
        ];
        let parts: Vec<String> = parts.into_iter().flatten().collect();
        (!parts.is_empty()).then(|| parts.join(", "))
    }

    /// What the page takes for the present when a scenario starts.
    pub fn now(&self) -> Zoned {
        let zone = self.timezone.as_ref().map_or_else(TimeZone::system, Timezone::rules);
        self.clock.and_then(|clock| clock.in_zone(&zone)).unwrap_or_else(|| Zoned::now().with_time_zone(zone))
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;

    fn read(table: Value) -> Options {
        serde_json::from_value(table).unwrap()
    }

    #[test]
    fn a_bad_value_is_refused_with_advice() {
        for (table, advice) in [
            (json!({ "viewport": "wide" }), "such as 1280x720"),
            (json!({ "viewport": "0x720" }), "such as 1280x720"),
            (json!({ "device": "Pixle 7" }), "did you mean `Pixel 7`?"),
            (json!({ "locale": "de_DE" }), "such as de-DE"),
            (json!({ "locale": "german" }), "such as de-DE"),
            (json!({ "timezone": "Europe/Berln" }), "did you mean `Europe/Berlin`?"),
            (json!({ "clock": "tomorrow" }), "such as 2030-01-15"),
            (json!({ "color_scheme": "black" }), "light or dark"),
            (json!({ "user_agent": "a\nb" }), "line break"),
            (json!({ "headers": { "X Y": "1" } }), "not a header's name"),
            (json!({ "headers": { "Host": "a.test" } }), "set by the browser"),
            (json!({ "headers": { "X-Key": "oak\r\nbench" } }), "line break"),
            (json!({ "basic_auth": { "username": "a:b", "password": "oak" } }), "colon"),
            (json!({ "cdp": "localhost:9222" }), "starts with http"),
            (json!({ "grid": "ftp://ida:oak@a.test" }), "starts with http"),
            (json!({ "viewprot": "1x1" }), "unknown field"),
        ] {
            let error = serde_json::from_value::<Options>(table).unwrap_err().to_string();
            assert!(error.contains(advice) && !error.contains("oak"), "{error}");
        }
    }

    #[test]
    fn the_clock_is_read_in_the_emulated_zone_unless_it_has_an_offset() {
        let now = |clock: Value| read(json!({ "clock": clock, "timezone": "Asia/Tokyo" })).now().datetime().to_string();
        assert_eq!(now(json!("2030-01-15T20:00:00Z")), "2030-01-16T05:00:00");
        assert_eq!(now(json!("2030-01-15 20:00")), "2030-01-15T20:00:00");
        assert_eq!(now(json!("2030-01-15")), "2030-01-15T00:00:00");
        assert_eq!(now(json!({ "$__toml_private_datetime": "2030-01-15T20:00:00+09:00" })), "2030-01-15T20:00:00");
    }

    #[test]
    fn credentials_are_listed_and_never_printed() {
        let options = read(json!({
            "headers": { "Authorization": "Bearer oak-1", "X-Api-Key": "oak-2", "Cookie": "sid=oak-123", "X-Team": "qa" },
            "basic_auth": { "username": "ida", "password": "oak-3" },
            "cdp": "wss://cloud.test/chrome?token=oak%2F4&stealth=true",
            "grid": "https://ida:oak%405@grid.test/wd/hub",
            "capabilities": { "cloud:options": { "accessKey": "oak-6", "build": "nightly" } },
        }));
        let secrets = options.secrets();
        let secrets: Vec<&str> = secrets.iter().map(Secret::expose).collect();
        for secret in ["oak-1", "oak-2", "oak-123", "oak-3", "aWRhOm9hay0z", "oak/4", "oak@5", "oak-6"] {
            assert!(secrets.contains(&secret), "{secret} is not in {secrets:?}");
        }
        assert!(!["qa", "true", "nightly", "ida"].iter().any(|plain| secrets.contains(plain)), "{secrets:?}");
        assert!(!format!("{options:?}").contains("oak"), "{options:?}");
    }

    #[test]
    fn emulation_is_summed_up() {
        assert_eq!(Options::default().emulation(), None);
        let options = read(json!({ "device": "pixel 7", "locale": "de-DE" }));
        assert_eq!(options.emulation().as_deref(), Some("Pixel 7, de-DE"));
    }
}
