//! The report for programs: one JSON document, printed when the run ends.

use std::io::{self, BufWriter, Write};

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
        // A path that is not Unicode cannot be serialized, and would cost the whole report.
        if serde_json::to_writer(io::sink(), run).is_ok() {
            return write_document(run, &mut self.out);
        }
        let mut run = run.clone();
        for path in images::screenshots(&mut run).flatten() {
            *path = path.to_string_lossy().into_owned().into();
        }
        write_document(&run, &mut self.out)
    }
}

/// Escapes each line as it is completed, so that a large document is never held whole.
struct Escaping<W> {
    out: W,
    line: Vec<u8>,
}

impl<W: Write> Write for Escaping<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        for part in bytes.split_inclusive(|byte| *byte == b'\n') {
            self.line.extend(part);
            if part.ends_with(b"\n") {
                self.out.write_all(escape_controls(&String::from_utf8_lossy(&self.line)).as_bytes())?;
                self.line.clear();
            }
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }
}

fn write_document(value: &impl Serialize, out: impl Write) -> io::Result<()> {
    let mut out = Escaping { out: BufWriter::new(out), line: Vec::new() };
    serde_json::to_writer_pretty(&mut out, value)?;
    out.write_all(b"\n")?;
    out.flush()
}

/// Indented JSON that is safe to print, with a final line feed.
pub fn document(value: &impl Serialize) -> io::Result<String> {
    let mut bytes = Vec::new();
    write_document(value, &mut bytes)?;
    String::from_utf8(bytes).map_err(io::Error::other)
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
