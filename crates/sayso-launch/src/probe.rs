//! Finds out whether a newly installed browser works, by starting it as a run would and asking it a question.

use std::io::{ErrorKind, PipeReader, PipeWriter, Read, Write};
use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use crate::{LaunchError, Process};

/// macOS scans a new program before it first runs.
const DEADLINE: Duration = Duration::from_secs(60);

pub(crate) fn probe(executable: &Path) -> Result<(), LaunchError> {
    let (process, mut commands, mut replies) = start(executable)?;
    // A browser that has already died cannot be written to, and the read says so as well.
    let _ = commands.write_all(b"{\"id\":1,\"method\":\"Browser.getVersion\"}\0");
    let (sender, answered) = mpsc::channel();
    thread::spawn(move || sender.send(replies.read_exact(&mut [0]).is_ok()));
    let silence = match answered.recv_timeout(DEADLINE) {
        Ok(true) => return Ok(()),
        Ok(false) | Err(RecvTimeoutError::Disconnected) => "it ended without a word".into(),
        Err(RecvTimeoutError::Timeout) => format!("it did not answer within {} seconds", DEADLINE.as_secs()),
    };
    let words = process.last_words();
    // The loader names only the first library that it misses, and `ldd` all of them.
    let libraries = missing_libraries(&format!("{words}\n{}", ldd(executable)));
    let executable = executable.into();
    Err(if libraries.is_empty() {
        LaunchError::DoesNotStart { executable, reason: if words.is_empty() { silence } else { words } }
    } else {
        LaunchError::MissingLibraries { executable, libraries }
    })
}

/// A file just written counts as busy while a child that another thread has forked still holds it open.
fn start(executable: &Path) -> Result<(Process, PipeWriter, PipeReader), LaunchError> {
    for _ in 0..100 {
        match Process::start(executable, false) {
            Err(LaunchError::Io { cause, .. }) if cause.kind() == ErrorKind::ExecutableFileBusy => {
                thread::sleep(Duration::from_millis(20));
            }
            outcome => return outcome,
        }
    }
    Process::start(executable, false)
}

fn ldd(executable: &Path) -> String {
    let output = Command::new("ldd").arg(executable).env("LC_ALL", "C").stdin(Stdio::null()).output();
    output.map(|output| String::from_utf8_lossy(&output.stdout).into_owned()).unwrap_or_default()
}

fn missing_libraries(text: &str) -> Vec<String> {
    let library = |line: &str| {
        let from_loader = || line.split_once("error while loading shared libraries: ")?.1.split(':').next();
        line.trim().strip_suffix(" => not found").or_else(from_loader).map(String::from)
    };
    let mut libraries: Vec<String> = text.lines().filter_map(library).collect();
    libraries.sort();
    libraries.dedup();
    libraries
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_real_browser_passes() {
        probe(&crate::ensure().unwrap()).unwrap();
    }

    #[test]
    fn libraries_are_named_once_whether_the_loader_or_ldd_misses_them() {
        let text = "\
            /x/chrome: error while loading shared libraries: libnss3.so: cannot open shared object file\n\
            \tlibc.so.6 => /lib/libc.so.6 (0x00007f)\n\
            \tlibnss3.so => not found\n\
            \tlibgbm.so.1 => not found\n";
        assert_eq!(missing_libraries(text), ["libgbm.so.1", "libnss3.so"]);
    }
}
