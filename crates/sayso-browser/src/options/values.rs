//! The small values that say what a browser emulates.

use std::fmt;
use std::str::FromStr;

use jiff::civil::DateTime;
use jiff::tz::{self, TimeZone};
use jiff::{Timestamp, Zoned};
use sayso_core::words::nearest;
use serde::{Deserialize, Deserializer, de};

const LONGEST_SIDE: u32 = 10_000;

/// The end of a message about an unknown name: the nearest of `known`, or else `advice`.
pub(super) fn suggestion(name: &str, known: impl Iterator<Item = String>, advice: &str) -> String {
    nearest(name, known).map_or(advice.into(), |other| format!("did you mean `{other}`?"))
}

/// In CSS pixels.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Viewport {
    pub width: u32,
    pub height: u32,
}

impl Default for Viewport {
    fn default() -> Self {
        Self { width: 1280, height: 720 }
    }
}

impl FromStr for Viewport {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let side = |side: &str| side.trim().parse().ok().filter(|side| (1..=LONGEST_SIDE).contains(side));
        text.split_once(['x', 'X', '×', ','])
            .and_then(|(width, height)| Some(Self { width: side(width)?, height: side(height)? }))
            .ok_or_else(|| format!("`{text}` is not a width and height of up to {LONGEST_SIDE}, such as 1280x720"))
    }
}

impl fmt::Display for Viewport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}x{}", self.width, self.height)
    }
}

/// A language tag.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Locale(String);

impl FromStr for Locale {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let mut parts = text.split('-');
        let is_language = |part: &str| (2..=3).contains(&part.len()) && part.bytes().all(|b| b.is_ascii_alphabetic());
        let is_subtag = |part: &str| (1..=8).contains(&part.len()) && part.bytes().all(|b| b.is_ascii_alphanumeric());
        if parts.next().is_some_and(is_language) && parts.all(is_subtag) {
            Ok(Self(text.into()))
        } else {
            Err(format!("`{text}` is not a language tag such as de-DE"))
        }
    }
}

impl fmt::Display for Locale {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

/// A zone of the IANA database.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Timezone(TimeZone);

impl Timezone {
    pub(super) fn rules(&self) -> TimeZone {
        self.0.clone()
    }
}

impl FromStr for Timezone {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        TimeZone::get(text).ok().filter(|zone| zone.iana_name().is_some()).map(Self).ok_or_else(|| {
            let known = tz::db().available().map(|name| name.to_string());
            format!("`{text}` is not a time zone; {}", suggestion(text, known, "use a name such as Europe/Berlin"))
        })
    }
}

impl fmt::Display for Timezone {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.0.iana_name().unwrap_or_default())
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Clock {
    Instant(Timestamp),
    /// A time on the wall in the page's zone.
    Local(DateTime),
}

impl Clock {
    pub(super) fn in_zone(self, zone: &TimeZone) -> Option<Zoned> {
        match self {
            Self::Instant(instant) => Some(instant.to_zoned(zone.clone())),
            Self::Local(time) => time.to_zoned(zone.clone()).ok(),
        }
    }
}

impl FromStr for Clock {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        (text.parse().map(Self::Instant).or_else(|_| text.parse().map(Self::Local)).ok())
            .filter(|clock| clock.in_zone(&TimeZone::UTC).is_some())
            .ok_or_else(|| format!("`{text}` is not a time such as 2030-01-15T09:30:00 or 2030-01-15T09:30:00Z"))
    }
}

impl<'de> Deserialize<'de> for Clock {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Visitor;

        impl<'de> de::Visitor<'de> for Visitor {
            type Value = Clock;

            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str("a time such as 2030-01-15T09:30:00")
            }

            fn visit_str<E: de::Error>(self, text: &str) -> Result<Clock, E> {
                text.parse().map_err(E::custom)
            }

            /// A TOML date without quotes arrives as a table with one entry.
            fn visit_map<A: de::MapAccess<'de>>(self, mut map: A) -> Result<Clock, A::Error> {
                self.visit_str(&map.next_entry::<String, String>()?.unwrap_or_default().1)
            }
        }

        deserializer.deserialize_any(Visitor)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ColorScheme {
    Light,
    Dark,
}

impl FromStr for ColorScheme {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        match text {
            "light" => Ok(Self::Light),
            "dark" => Ok(Self::Dark),
            _ => Err(format!("`{text}` is not a colour scheme; use light or dark")),
        }
    }
}

impl fmt::Display for ColorScheme {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Light => "light",
            Self::Dark => "dark",
        })
    }
}
