//! Downloads the headless shell of Google's Chrome for Testing.
//!
//! It is unpacked into a hidden folder of the cache, and takes its final name in one step once it is known to work.

use std::env::consts::{ARCH, OS};
use std::fs::{self, File, OpenOptions};
use std::io;
use std::os::unix::fs::OpenOptionsExt;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use tempfile::TempDir;
use ureq::Agent;
use ureq::tls::TlsConfig;
use zip::ZipArchive;

use crate::LaunchError;

const UNFINISHED: &str = ".unfinished-";

/// Where the builds are published.
pub(crate) struct Source {
    /// Answers with the number of the latest stable version.
    pub latest: String,
    /// Holds `VERSION/PLATFORM/chrome-headless-shell-PLATFORM.zip`.
    pub archives: String,
    pub platform: Option<&'static str>,
    pub proxy: Option<ureq::Proxy>,
}

impl Source {
    pub fn google() -> Self {
        Self {
            latest: "https://googlechromelabs.github.io/chrome-for-testing/LATEST_RELEASE_STABLE".into(),
            archives: "https://storage.googleapis.com/chrome-for-testing-public".into(),
            platform: match (OS, ARCH) {
                ("linux", "x86_64") => Some("linux64"),
                ("linux", "aarch64") => Some("linux-arm64"),
                ("macos", "x86_64") => Some("mac-x64"),
                ("macos", "aarch64") => Some("mac-arm64"),
                _ => None,
            },
            proxy: ureq::Proxy::try_from_env(),
        }
    }

    fn agent(&self) -> Agent {
        #[allow(deprecated, reason = "the other provider is far slower to build, and the download is no secret")]
        let crypto = Arc::new(rustls::crypto::ring::default_provider());
        Agent::config_builder()
            .tls_config(TlsConfig::builder().unversioned_rustls_crypto_provider(crypto).build())
            .proxy(self.proxy.clone())
            .timeout_resolve(Some(Duration::from_secs(20)))
            .timeout_connect(Some(Duration::from_secs(20)))
            .timeout_recv_response(Some(Duration::from_secs(60)))
            .timeout_recv_body(Some(Duration::from_secs(30 * 60)))
            .build()
            .into()
    }
}

/// An unpacked browser, which is removed again unless it is kept.
pub(crate) struct Download {
    folder: TempDir,
    destination: PathBuf,
    /// Relative to either folder.
    executable: PathBuf,
}

impl Download {
    /// The caller holds the cache's lock.
    pub fn fetch(source: &Source, cache: &Path) -> Result<Self, LaunchError> {
        let platform =
            source.platform.ok_or(LaunchError::NoDownload("Google has no build for this kind of machine"))?;
        fs::create_dir_all(cache).map_err(LaunchError::io("create", cache))?;
        remove_unfinished(cache);
        let folder = TempDir::with_prefix_in(UNFINISHED, cache).map_err(LaunchError::io("write to", cache))?;
        let mut archive = tempfile::tempfile_in(cache).map_err(LaunchError::io("write to", cache))?;

        let agent = source.agent();
        let failure = |url: &str, reason: String| LaunchError::Download { url: url.into(), reason };
        let version = latest_version(&agent, &source.latest).map_err(|reason| failure(&source.latest, reason))?;
        let name = format!("chrome-headless-shell-{platform}");
        let url = format!("{}/{version}/{platform}/{name}.zip", source.archives);
        eprintln!("sayso: downloading {url} (about 100 MB) to {}", cache.display());
        let response = agent.get(&url).call().map_err(|cause| failure(&url, cause.to_string()))?;
        io::copy(&mut response.into_body().into_reader(), &mut archive)
            .and_then(|_| unpack(archive, folder.path()))
            .map_err(|cause| failure(&url, cause.to_string()))?;

        let executable = Path::new(&name).join("chrome-headless-shell");
        if !folder.path().join(&executable).is_file() {
            return Err(failure(&url, format!("the archive has no {}", executable.display())));
        }
        Ok(Self { folder, destination: cache.join(version), executable })
    }

    pub fn executable(&self) -> PathBuf {
        self.folder.path().join(&self.executable)
    }

    /// Returns the executable's final path.
    pub fn keep(mut self) -> Result<PathBuf, LaunchError> {
        // Anything already there has lost its executable, or there would have been no download.
        let _ = fs::remove_dir_all(&self.destination);
        fs::rename(&self.folder, &self.destination).map_err(LaunchError::io("create", &self.destination))?;
        self.folder.disable_cleanup(true);
        Ok(self.destination.join(&self.executable))
    }
}

/// Clears away what interrupted downloads have left.
fn remove_unfinished(cache: &Path) {
    for entry in fs::read_dir(cache).into_iter().flatten().flatten() {
        if entry.file_name().to_string_lossy().starts_with(UNFINISHED) {
            let _ = fs::remove_dir_all(entry.path());
        }
    }
}

/// The answer becomes the name of a folder, so it must be nothing but a version.
fn latest_version(agent: &Agent, url: &str) -> Result<String, String> {
    let answer = agent.get(url).call().and_then(|response| response.into_body().read_to_string());
    let version = answer.map_err(|cause| cause.to_string())?.trim().to_owned();
    let is_number = |part: &str| part.parse::<u32>().is_ok();
    if version.split('.').all(is_number) { Ok(version) } else { Err("the answer is not a version number".into()) }
}

/// Writes only files and folders, and only below `folder`.
fn unpack(archive: File, folder: &Path) -> io::Result<()> {
    let mut archive = ZipArchive::new(archive)?;
    for index in 0..archive.len() {
        let mut entry = archive.by_index(index)?;
        let name = PathBuf::from(String::from_utf8_lossy(entry.name_raw()).as_ref());
        if entry.is_symlink() || !name.components().all(|part| matches!(part, Component::Normal(_))) {
            return Err(io::Error::other(format!("the archive's entry {name:?} could lead outside its folder")));
        }
        let path = folder.join(name);
        if entry.is_dir() {
            fs::create_dir_all(path)?;
        } else {
            fs::create_dir_all(path.parent().unwrap_or(folder))?;
            let mode = if entry.unix_mode().is_some_and(|mode| mode & 0o100 != 0) { 0o755 } else { 0o644 };
            io::copy(&mut entry, &mut OpenOptions::new().write(true).create_new(true).mode(mode).open(path)?)?;
        }
    }
    Ok(())
}
