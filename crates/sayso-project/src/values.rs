//! Values that are written alike in `sayso.toml` and on the command line.

use std::fmt::Display;
use std::str::FromStr;

use serde::{Deserialize, Deserializer, de};
use url::Url;

const MOST_WORKERS: usize = 256;

pub fn web_address(text: &str) -> Result<Url, String> {
    match Url::parse(text) {
        Ok(url) if ["http", "https"].contains(&url.scheme()) => Ok(url),
        Err(error) if text.contains("://") => Err(error.to_string()),
        _ => Err("an address starts with http:// or https://".into()),
    }
}

pub(crate) struct Address(pub Url);

impl FromStr for Address {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        web_address(text).map(Self)
    }
}

/// How many scenarios run at once: a number, or a share of the cores such as `50%`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Workers(pub usize);

impl FromStr for Workers {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        let count = match text.strip_suffix('%') {
            Some(share) => share.parse::<u16>().ok().map(|share| (cores * usize::from(share) / 100).max(1)),
            None => text.parse().ok(),
        };
        let count = count.filter(|count| (1..=MOST_WORKERS).contains(count));
        count.map(Self).ok_or(format!("write a number from 1 to {MOST_WORKERS}, or a share of the cores such as 50%"))
    }
}

/// A number from 0 to 1.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Share(pub f64);

impl FromStr for Share {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let share = text.parse().ok().filter(|share| (0.0..=1.0).contains(share));
        share.map(Self).ok_or("write a number from 0 to 1, such as 0.7")
    }
}

/// Whose recordings are kept.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Keep {
    All,
    Failures,
    None,
}

impl FromStr for Keep {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match text {
            "all" => Ok(Self::All),
            "failures" => Ok(Self::Failures),
            "none" => Ok(Self::None),
            _ => Err("write all, failures or none"),
        }
    }
}

/// A value that is read by its `FromStr`, from a text, a number, a date or a truth value. So a variable can give it.
pub(crate) struct Parsed<T>(pub T);

impl<'de, T: FromStr<Err: Display>> Deserialize<'de> for Parsed<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let text = match toml::Value::deserialize(deserializer)? {
            toml::Value::String(text) => text,
            toml::Value::Array(_) | toml::Value::Table(_) => return Err(de::Error::custom("write a single value")),
            toml::Value::Datetime(date) => date.to_string(),
            other => other.to_string(),
        };
        text.parse().map(Self).map_err(de::Error::custom)
    }
}

pub(crate) fn parsed<'de, D: Deserializer<'de>, T: FromStr<Err: Display>>(from: D) -> Result<Option<T>, D::Error> {
    Parsed::deserialize(from).map(|Parsed(value)| Some(value))
}

pub(crate) fn address<'de, D: Deserializer<'de>>(from: D) -> Result<Option<Url>, D::Error> {
    Parsed::deserialize(from).map(|Parsed(Address(url))| Some(url))
}

pub(crate) fn addresses<'de, D: Deserializer<'de>>(from: D) -> Result<Vec<Url>, D::Error> {
    Ok(Vec::deserialize(from)?.into_iter().map(|Parsed(Address(url))| url).collect())
}
