//! Turns the browser's standard error into a few lines that are fit to show.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;

const TAIL_BYTES: u64 = 32 * 1024;
const TAIL_LINES: usize = 8;
const LINE_CHARACTERS: usize = 400;

const SANDBOX_TROUBLE: &[&str] = &["No usable sandbox", "SUID sandbox helper", "Failed to move to new namespace"];
const SANDBOX_ADVICE: &str = "\
This system does not let the browser start its sandbox, and sayso does not turn the sandbox off. Install Google \
Chrome from its package and set SAYSO_BROWSER=google-chrome, or allow unprivileged user namespaces (on Ubuntu: \
`sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0`). In a container, run sayso as root.";

pub(crate) fn last_words(log: &Path) -> String {
    summary(&tail(log).unwrap_or_default())
}

fn tail(log: &Path) -> io::Result<String> {
    let mut file = File::open(log)?;
    file.seek(SeekFrom::Start(file.metadata()?.len().saturating_sub(TAIL_BYTES)))?;
    let mut bytes = Vec::new();
    file.take(TAIL_BYTES).read_to_end(&mut bytes)?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

fn summary(text: &str) -> String {
    let mut lines: Vec<&str> = text.lines().map(str::trim).filter(|line| !is_noise(line)).collect();
    // Only a dump of the stack and the registers follows a fatal error.
    if let Some(fatal) = lines.iter().rposition(|line| line.contains(":FATAL:")) {
        lines.truncate(fatal + 1);
    }
    let printable = |line: &&str| line.chars().filter(|c| !c.is_control()).take(LINE_CHARACTERS).collect();
    let mut shown: Vec<String> = lines[lines.len().saturating_sub(TAIL_LINES)..].iter().map(printable).collect();
    if SANDBOX_TROUBLE.iter().any(|words| text.contains(words)) {
        shown.push(SANDBOX_ADVICE.into());
    }
    shown.join("\n")
}

/// A healthy browser complains about D-Bus wherever there is no desktop.
fn is_noise(line: &str) -> bool {
    line.is_empty() || line.contains(":dbus/") || line.contains(":CONSOLE")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_end_of_a_long_log_is_kept() {
        let log = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&log, (1..=20_000).map(|number| format!("line {number}\n")).collect::<String>()).unwrap();
        let words = last_words(log.path());
        assert!(words.starts_with("line 19993\n") && words.ends_with("\nline 20000"), "{words}");
    }

    #[test]
    fn noise_and_control_characters_are_left_out() {
        let log = "[1:ERROR:dbus/bus.cc:408] no bus\n\n[1:INFO:CONSOLE:1] \"a secret\"\nout of \x1b[1mmemory\n";
        assert_eq!(summary(log), "out of [1mmemory");
    }

    #[test]
    fn a_sandbox_failure_comes_with_advice_and_without_its_stack() {
        let fatal = "[1:FATAL:zygote_host_impl_linux.cc:128] No usable sandbox!";
        let log = format!("{fatal}\n{}", "#0 0x55d0 <unknown>\n".repeat(30));
        assert_eq!(summary(&log), format!("{fatal}\n{SANDBOX_ADVICE}"));
    }
}
