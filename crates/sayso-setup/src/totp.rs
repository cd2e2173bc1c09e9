//! Time-based one-time codes (RFC 6238), as an authenticator app makes them.

use std::collections::HashMap;
use std::sync::Mutex;
use std::time::{Duration, SystemTime};

use ring::hmac;
use sayso_core::secret::Secret;
use url::Url;

/// A code with less than this left could expire between being typed and being sent.
const MARGIN: Duration = Duration::from_secs(5);

pub(crate) struct Totp {
    key: Vec<u8>,
    algorithm: hmac::Algorithm,
    digits: u32,
    period: u64,
}

impl Totp {
    /// Reads a key in Base32, or the `otpauth://` address that a QR code holds.
    pub fn parse(text: &str) -> Result<Self, String> {
        let address = Url::parse(text.trim()).ok().filter(|url| url.scheme() == "otpauth");
        let option = |name: &str| Some(address.as_ref()?.query_pairs().find(|pair| pair.0 == name)?.1.into_owned());
        let number = |name: &str, usual: u32, range: std::ops::RangeInclusive<u32>| {
            let number = option(name).map_or(Some(usual), |text| text.parse().ok().filter(|n| range.contains(n)));
            number.ok_or_else(|| {
                format!("`{name}` of the one-time key must be from {} to {}", range.start(), range.end())
            })
        };
        if address.as_ref().is_some_and(|url| url.host_str() != Some("totp")) {
            return Err("only codes that depend on the time (otpauth://totp/…) can be made".into());
        }
        let algorithm = match option("algorithm").map(|name| name.to_uppercase()).as_deref() {
            None | Some("SHA1") => hmac::HMAC_SHA1_FOR_LEGACY_USE_ONLY,
            Some("SHA256") => hmac::HMAC_SHA256,
            Some("SHA512") => hmac::HMAC_SHA512,
            Some(_) => return Err("`algorithm` of the one-time key must be SHA1, SHA256 or SHA512".into()),
        };
        let key = base32(&option("secret").unwrap_or(text.to_owned()))
            .ok_or("the key for one-time codes is neither Base32 (A to Z, 2 to 7) nor an otpauth:// address")?;
        Ok(Self { key, algorithm, digits: number("digits", 6, 6..=9)?, period: number("period", 30, 1..=300)?.into() })
    }

    fn code(&self, counter: u64) -> String {
        let tag = hmac::sign(&hmac::Key::new(self.algorithm, &self.key), &counter.to_be_bytes());
        let digest = tag.as_ref();
        let offset = usize::from(digest[digest.len() - 1] & 0xf);
        let number =
            digest[offset..offset + 4].iter().fold(0, |number, byte| number << 8 | u32::from(*byte)) & 0x7fff_ffff;
        format!("{:01$}", number % 10u32.pow(self.digits), self.digits as usize)
    }

    /// The first period after `used` that has time enough left, and how long it is until that starts.
    fn next(&self, now: Duration, used: Option<u64>) -> (u64, Duration) {
        let margin = MARGIN.min(Duration::from_secs(self.period) / 3);
        let counter = ((now + margin).as_secs() / self.period).max(used.map_or(0, |used| used + 1));
        (counter, Duration::from_secs(counter * self.period).saturating_sub(now))
    }
}

fn base32(text: &str) -> Option<Vec<u8>> {
    let (mut bytes, mut bits, mut count) = (Vec::new(), 0u32, 0);
    for letter in text.trim().trim_end_matches('=').bytes().filter(|letter| !b" -".contains(letter)) {
        let value =
            b"ABCDEFGHIJKLMNOPQRSTUVWXYZ234567".iter().position(|known| *known == letter.to_ascii_uppercase())?;
        (bits, count) = (bits << 5 | value as u32, count + 5);
        if count >= 8 {
            count -= 8;
            bytes.push((bits >> count) as u8);
        }
    }
    Some(bytes).filter(|bytes| !bytes.is_empty())
}

/// Hands out codes. A server accepts each only once, so the latest period that was used is kept for each key.
#[derive(Default)]
pub(crate) struct Codes(Mutex<HashMap<Vec<u8>, u64>>);

impl Codes {
    pub async fn fresh(&self, key: &Secret) -> Result<Secret, String> {
        let totp = Totp::parse(key.expose())?;
        let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
        let (counter, wait) = {
            let mut used = self.0.lock().unwrap_or_else(std::sync::PoisonError::into_inner);
            let next = totp.next(now, used.get(&totp.key).copied());
            used.insert(totp.key.clone(), next.0);
            next
        };
        tokio::time::sleep(wait).await;
        Ok(Secret::new(totp.code(counter)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// "1234567890" in Base32. The keys of the RFC repeat it.
    const TEN: &str = "GEZDGNBVGY3TQOJQ";

    #[test]
    fn the_codes_are_those_of_rfc_6238() {
        let keys =
            [("SHA1", TEN.repeat(2)), ("sha256", TEN.repeat(3) + "GEZA"), ("SHA512", TEN.repeat(6) + "GEZDGNA=")];
        let totps = keys.map(|(algorithm, key)| {
            Totp::parse(&format!("otpauth://totp/ida?secret={key}&algorithm={algorithm}&digits=8")).unwrap()
        });
        for (time, codes) in [
            (59, ["94287082", "46119246", "90693936"]),
            (1_111_111_109, ["07081804", "68084774", "25091201"]),
            (1_111_111_111, ["14050471", "67062674", "99943326"]),
            (1_234_567_890, ["89005924", "91819424", "93441116"]),
            (2_000_000_000, ["69279037", "90698825", "38618901"]),
            (20_000_000_000, ["65353130", "77737706", "47863826"]),
        ] {
            assert_eq!(totps.each_ref().map(|totp| totp.code(time / 30)), codes);
        }
        assert_eq!(Totp::parse("gezd gnbv gy3t qojq gezd gnbv gy3t qojq").unwrap().code(1), "287082");
    }

    #[test]
    fn a_code_that_is_used_or_about_to_expire_is_waited_out() {
        let next = |now, used| Totp::parse(TEN).unwrap().next(Duration::from_secs(now), used);
        assert_eq!(next(70, None), (2, Duration::ZERO));
        assert_eq!(next(70, Some(1)), (2, Duration::ZERO));
        assert_eq!(next(70, Some(2)), (3, Duration::from_secs(20)));
        assert_eq!(next(88, None), (3, Duration::from_secs(2)));
    }

    #[test]
    fn a_bad_key_is_refused_without_being_repeated() {
        for key in ["", "hunter1!", "otpauth://hotp/a?secret=GEZA", "otpauth://totp/a?secret=GEZA&period=0"] {
            assert!(Totp::parse(key).is_err_and(|message| !message.contains("GEZA") && !message.contains("hunter")));
        }
    }
}
