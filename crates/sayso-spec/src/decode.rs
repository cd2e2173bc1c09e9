//! Turns a file's bytes into text whose lines end in `\n`, and refuses what is empty, binary or too large.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};

use crate::error::{Cause, Fault};

pub(crate) const MAX_BYTES: usize = 4 << 20;

pub(crate) fn text(bytes: &[u8]) -> Result<String, Fault> {
    if bytes.len() > MAX_BYTES {
        return Err(Cause::TooLarge.at(1));
    }
    let (text, encoding, malformed) = guess(bytes).decode(bytes);
    // DOS editors end a file with Ctrl-Z, and joined files have byte-order marks in the middle.
    let text = text.trim_end_matches('\x1a').replace("\r\r\n", "\n").replace("\r\n", "\n").replace('\r', "\n");
    let text = text.replace(['\u{feff}', '\u{200b}'], "");
    let line_of = |offset: usize| text[..offset].matches('\n').count() as u32 + 1;
    if let Some((offset, c)) = text.char_indices().find(|(_, c)| c.is_ascii_control() && !c.is_whitespace()) {
        return Err(Cause::Binary(c.into()).at(line_of(offset)));
    }
    if malformed {
        return Err(Cause::Encoding(encoding.name()).at(line_of(text.find('\u{fffd}').unwrap_or(0))));
    }
    if text.trim().is_empty() {
        return Err(Cause::Empty.at(1));
    }
    Ok(text)
}

/// The encoding to use unless a byte-order mark names one.
fn guess(bytes: &[u8]) -> &'static Encoding {
    match bytes {
        [1..=127, 0, 1..=127, 0, ..] => UTF_16LE,
        [0, 1..=127, 0, 1..=127, ..] => UTF_16BE,
        _ if str::from_utf8(bytes).is_ok() => UTF_8,
        _ => {
            let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
            detector.feed(bytes, true);
            detector.guess(None, Utf8Detection::Deny)
        }
    }
}
