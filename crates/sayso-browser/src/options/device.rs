//! Phones and tablets, from `data/devices.txt`. Each has a touch screen and lays pages out as a mobile browser does.

use std::fmt;
use std::str::FromStr;

use sayso_core::words::data_lines;
use serde_json::{Value, json};

use super::values::{Viewport, suggestion};

#[derive(Clone, Debug, PartialEq)]
pub struct Device {
    name: String,
    pub(crate) viewport: Viewport,
    pub(crate) screen: Viewport,
    pub(crate) scale: f64,
    is_phone: bool,
    system: &'static str,
}

/// One line of the data file, upright and on its side.
fn both_ways(line: &'static str) -> Option<[Device; 2]> {
    let fields: Vec<&str> = line.split(" | ").collect();
    let [name, viewport, landscape, screen, scale, kind, system] = fields[..] else { return None };
    let upright = Device {
        name: name.into(),
        viewport: viewport.parse().ok()?,
        screen: screen.parse().ok()?,
        scale: scale.parse().ok()?,
        is_phone: kind == "phone",
        system,
    };
    let screen = Viewport { width: upright.screen.height, height: upright.screen.width };
    let turned = Device { name: format!("{name} landscape"), viewport: landscape.parse().ok()?, screen, ..upright };
    Some([upright, turned])
}

fn lines() -> impl Iterator<Item = &'static str> {
    data_lines(include_str!("../../data/devices.txt"))
}

fn devices() -> impl Iterator<Item = Device> {
    lines().filter_map(both_ways).flatten()
}

impl Device {
    /// An Android device claims the version that the browser really has.
    pub(crate) fn user_agent(&self, version: &str) -> String {
        let browser = if self.android().is_some() {
            let mobile = if self.is_phone { "Mobile " } else { "" };
            format!("AppleWebKit/537.36 (KHTML, like Gecko) Chrome/{version} {mobile}Safari/537.36")
        } else {
            "AppleWebKit/605.1.15 (KHTML, like Gecko) Version/26.0 Mobile/15E148 Safari/604.1".into()
        };
        format!("Mozilla/5.0 ({}) {browser}", self.system)
    }

    /// What `navigator.userAgentData` and the client hints say. Safari has neither.
    pub(crate) fn client_hints(&self) -> Option<Value> {
        let (release, model) = self.android()?;
        Some(json!({
            "platform": "Android", "platformVersion": release, "architecture": "", "model": model, "mobile": self.is_phone,
        }))
    }

    fn android(&self) -> Option<(&str, &str)> {
        self.system.strip_prefix("Linux; Android ")?.split_once("; ")
    }
}

impl FromStr for Device {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        devices().find(|device| device.name.eq_ignore_ascii_case(text)).ok_or_else(|| {
            let names = devices().map(|device| device.name);
            let advice = suggestion(text, names, "use a name such as Pixel 7, iPhone 15 or iPad Mini");
            format!("`{text}` is not a known device; {advice}")
        })
    }
}

impl fmt::Display for Device {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.name)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_line_of_the_list_is_a_device_that_can_be_turned() {
        assert_eq!(devices().count(), 2 * lines().count());
        let turned: Device = "iPhone 15 landscape".parse().unwrap();
        assert_eq!((turned.viewport.to_string(), turned.screen.to_string()), ("734x343".into(), "852x393".into()));
    }
}
