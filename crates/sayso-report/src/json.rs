//! The report for programs: one JSON document, printed when the run ends.

use std::io::{self, Write};

use sayso_core::outcome::Event;
use serde::Serialize;

use crate::{Reporter, clean, images};

/// Prints the whole run as one JSON document at [`Event::RunFinished`].
pub struct Json {
    out: Box<dyn Write>,
}

impl Json {
    pub fn new(out: impl Write + 'static) -> Self {
        Self { out: Box::new(out) }
    }
}

impl Reporter for Json {
    fn event(&mut self, event: &Event) -> io::Result<()> {
        let Event::RunFinished(run) = event else { return Ok(()) };
        let mut run = run.clone();
        // A path that is not Unicode cannot be serialized, and would cost the whole report.
        for path in images::screenshots(&mut run).flatten() {
            *path = path.to_string_lossy().into_owned().into();
        }
        self.out.write_all(document(&run)?.as_bytes())?;
        self.out.flush()
    }
}

/// Indented JSON that is safe to print, with a final line feed.
pub fn document(value: &impl Serialize) -> io::Result<String> {
    Ok(escape_controls(&serde_json::to_string_pretty(value)?) + "\n")
}

/// Escapes the control characters that JSON allows in strings, and what a CI system would take for a command.
/// Removing them would shift the spans.
pub(crate) fn escape_controls(json: &str) -> String {
    let mut escaped = String::with_capacity(json.len());
    let mut rest = json;
    // JSON has escaped the controls below the space already.
    while let Some(at) = rest.bytes().position(|byte| byte >= 0x7f) {
        let (plain, mut letters) = (&rest[..at], rest[at..].chars());
        escaped.push_str(plain);
        match letters.next() {
            Some(c) if clean::is_control(c) => escaped.push_str(&format!("\\u{:04x}", u32::from(c))),
            other => escaped.extend(other),
        }
        rest = letters.as_str();
    }
    clean::without_hash_commands(&(escaped + rest), "\\u0023")
}
