//! Finding and installing, on a [`Fake`] machine in a temporary folder whose programs are small scripts.

mod download;
mod locate;
mod packages;

use std::fs;
use std::io::{BufRead, BufReader, Cursor, Write};
use std::net::TcpListener;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::{Arc, Mutex};

use tempfile::TempDir;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::download::Source;
use crate::machine::Machine;

/// A browser that answers one question.
const BROWSER: &str = "#!/bin/sh\nprintf '{\"id\":1}\\0' >&4\n";
const SHELL_IN_ARCHIVE: &str = "chrome-headless-shell-linux64/chrome-headless-shell";
const ARCHIVE_URL: &str = "/builds/140.0.1.2/linux64/chrome-headless-shell-linux64.zip";

struct Fake {
    top: TempDir,
    machine: Machine,
}

impl Fake {
    fn new() -> Self {
        let top = TempDir::new().unwrap();
        let machine = Machine {
            path: vec![top.path().join("bin")],
            top: top.path().into(),
            home: Some(top.path().join("home")),
            cache: Some(top.path().join("home/.cache")),
            ..Machine::default()
        };
        Self { top, machine }
    }

    fn path(&self, path: &str) -> PathBuf {
        self.top.path().join(path)
    }

    /// Another process writes it: a file that this one has open cannot be run while another test forks.
    fn program(&self, path: &str, script: &str) -> PathBuf {
        let path = self.path(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        let script = script.replace("TOP", self.top.path().to_str().unwrap());
        let write = r#"printf %s "$1" >"$0" && chmod +x "$0""#;
        assert!(Command::new("sh").args(["-c", write]).arg(&path).arg(script).status().unwrap().success());
        path
    }

    fn cached(&self) -> Vec<String> {
        names_in(&self.machine.own_cache().unwrap())
    }
}

fn names_in(folder: &Path) -> Vec<String> {
    let mut names: Vec<_> =
        fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}

/// A download site on a loopback port.
struct Site {
    source: Source,
    requests: Arc<Mutex<Vec<String>>>,
}

impl Site {
    fn new(version: &'static str, archive: Vec<u8>) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let origin = format!("http://{}", listener.local_addr().unwrap());
        let requests = Arc::new(Mutex::new(Vec::new()));
        let log = Arc::clone(&requests);
        std::thread::spawn(move || {
            for mut stream in listener.incoming().flatten() {
                let head: Vec<_> =
                    BufReader::new(&stream).lines().map_while(Result::ok).take_while(|line| !line.is_empty()).collect();
                let path = head[0].split(' ').nth(1).unwrap();
                log.lock().unwrap().push(path.to_owned());
                let (status, body) = match path {
                    "/latest" => (200, version.as_bytes()),
                    ARCHIVE_URL => (200, &archive[..]),
                    _ => (404, &[][..]),
                };
                let head =
                    format!("HTTP/1.1 {status} X\r\nconnection: close\r\ncontent-length: {}\r\n\r\n", body.len());
                let _ = stream.write_all(&[head.as_bytes(), body].concat());
            }
        });
        let (latest, archives) = (format!("{origin}/latest"), format!("{origin}/builds"));
        Self { source: Source { latest, archives, platform: Some("linux64"), proxy: None }, requests }
    }

    fn with_shell(script: &str) -> Self {
        Self::new("140.0.1.2\n", archive(&[(SHELL_IN_ARCHIVE, script)]))
    }

    fn requests(&self) -> Vec<String> {
        self.requests.lock().unwrap().clone()
    }
}

fn archive(files: &[(&str, &str)]) -> Vec<u8> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in files {
        zip.start_file(*name, SimpleFileOptions::default().unix_permissions(0o755)).unwrap();
        zip.write_all(content.as_bytes()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}
