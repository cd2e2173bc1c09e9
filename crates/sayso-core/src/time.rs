//! A length of time as people write it in a project's file or on the command line.

use std::fmt;
use std::str::FromStr;
use std::time::Duration;

use serde::{Deserialize, Deserializer, de};

const UNITS: [(&str, f64); 5] = [("", 1.0), ("ms", 0.001), ("s", 1.0), ("m", 60.0), ("h", 3600.0)];
const LONGEST: f64 = 86_400.0;
const ADVICE: &str = r#"write a time of at most a day, such as "30s" or "2m""#;

/// More than nothing and at most a day. A bare number is seconds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Time(pub Duration);

impl Time {
    fn of_seconds(seconds: f64) -> Result<Self, &'static str> {
        (seconds > 0.0 && seconds <= LONGEST).then(|| Self(Duration::from_secs_f64(seconds))).ok_or(ADVICE)
    }
}

impl FromStr for Time {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let (number, unit) = text.split_at(text.find(char::is_alphabetic).unwrap_or(text.len()));
        let (_, seconds) = UNITS.into_iter().find(|(name, _)| *name == unit).ok_or(ADVICE)?;
        Self::of_seconds(number.trim().parse::<f64>().map_err(|_| ADVICE)? * seconds)
    }
}

impl fmt::Display for Time {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}s", self.0.as_secs_f64())
    }
}

impl<'de> Deserialize<'de> for Time {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        #[derive(Deserialize)]
        #[serde(untagged)]
        enum Written {
            Seconds(f64),
            Text(String),
        }
        match Written::deserialize(deserializer) {
            Ok(Written::Seconds(seconds)) => Self::of_seconds(seconds),
            Ok(Written::Text(text)) => text.parse(),
            Err(_) => Err(ADVICE),
        }
        .map_err(de::Error::custom)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_time_has_a_unit_or_is_seconds() {
        for (text, milliseconds) in
            [("30", 30_000), ("250ms", 250), ("1.5 s", 1500), ("2m", 120_000), ("1h", 3_600_000)]
        {
            let time: Time = text.parse().unwrap();
            assert_eq!((time.0.as_millis(), time.to_string().parse()), (milliseconds, Ok(time)));
        }
        for text in ["", "0", "-1s", "25h", "NaN", "inf", "1e99", "3 weeks"] {
            assert_eq!(text.parse::<Time>(), Err(ADVICE), "{text}");
        }
    }
}
