//! Starts the browser, and sees to it that nothing stays behind.
//!
//! [`Process`] owns three things, made in this order:
//!
//! 1. A scratch folder, for all that the browser writes.
//! 2. A janitor: a shell that waits on a pipe from sayso. It has a process group of its own, so it survives whatever
//!    kills sayso's group, and then kills the browser and removes the folder.
//! 3. The browser, in another group, so that one signal ends all its helpers.
//!
//! An orderly drop does the janitor's work itself, and dismisses it last.

use std::ffi::OsString;
use std::io::{self, PipeReader, PipeWriter, Write};
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::Duration;
use std::{env, fs, thread};

use command_fds::{CommandFdExt, FdMapping};
use rustix::process::{Pid, Signal, kill_process_group};
use tokio::net::unix::pipe::{Receiver, Sender};

use crate::flags::flags;
use crate::machine::is_root;
use crate::{LaunchError, stderr};

const LOG: &str = "stderr.log";

/// A socket's path has at most 103 bytes on macOS. The scratch folder's name takes 13 of them, and Chromium adds
/// `/.org.chromium.Chromium.XXXXXX/SingletonSocket`.
const LONGEST_TEMP_DIR: usize = 40;

/// A started browser and its DevTools pipes. Each message is JSON followed by a zero byte.
#[derive(Debug)]
pub struct Launched {
    pub process: Process,
    pub commands: Sender,
    pub replies: Receiver,
}

/// Starts the browser with no tab, and returns without waiting for it to answer. Only if `headed` has it windows.
pub async fn launch(executable: &Path, headed: bool) -> Result<Launched, LaunchError> {
    let (process, commands, replies) = Process::start(executable, headed)?;
    Ok(Launched {
        process,
        commands: Sender::from_owned_fd(commands.into()).map_err(LaunchError::io("open a pipe to", executable))?,
        replies: Receiver::from_owned_fd(replies.into()).map_err(LaunchError::io("open a pipe from", executable))?,
    })
}

/// A running browser. Dropping it kills the browser and removes its scratch folder.
#[derive(Debug)]
pub struct Process {
    /// It is not waited for before the drop, so its id cannot pass to another process.
    browser: Child,
    scratch: Scratch,
}

impl Process {
    pub(crate) fn start(executable: &Path, headed: bool) -> Result<(Self, PipeWriter, PipeReader), LaunchError> {
        let scratch = Scratch::new()?;
        let profile = scratch.path.join("profile");
        prepare(&profile).map_err(LaunchError::io("create", &profile))?;
        Self::spawn(executable, flags(&profile, is_root(), headed), scratch)
            .map_err(LaunchError::io("start the browser", executable))
    }

    fn spawn(executable: &Path, flags: Vec<OsString>, scratch: Scratch) -> io::Result<(Self, PipeWriter, PipeReader)> {
        let (its_commands, commands) = io::pipe()?;
        let (replies, its_replies) = io::pipe()?;
        let pipes = vec![
            FdMapping { parent_fd: its_commands.into(), child_fd: 3 },
            FdMapping { parent_fd: its_replies.into(), child_fd: 4 },
        ];
        let browser = Command::new(executable)
            .args(flags)
            .env("TMPDIR", &scratch.path)
            .env("MAC_CHROMIUM_TMPDIR", &scratch.path)
            .env("BREAKPAD_DUMP_LOCATION", scratch.path.join("crashes"))
            // Without this, GLib keeps its run-time files in the home folder.
            .env("XDG_RUNTIME_DIR", env::var_os("XDG_RUNTIME_DIR").unwrap_or_else(|| scratch.path.clone().into()))
            // On Linux this outranks `--lang`.
            .env("LANGUAGE", "en_US")
            .stdin(Stdio::null())
            .stdout(Stdio::null())
            .stderr(fs::File::create(scratch.path.join(LOG))?)
            .process_group(0)
            .fd_mappings(pipes)
            .map_err(io::Error::other)?
            .spawn()?;
        let mut process = Self { browser, scratch };
        let group = format!("{}\n", process.id());
        if let Some(janitor) = &mut process.scratch.janitor.stdin {
            janitor.write_all(group.as_bytes())?;
        }
        Ok((process, commands, replies))
    }

    /// The id of the browser's first process, and of its process group.
    pub fn id(&self) -> u32 {
        self.browser.id()
    }

    /// A private folder that goes when the browser does. It holds the profile, and has room for downloads.
    pub fn scratch(&self) -> &Path {
        &self.scratch.path
    }

    /// The last lines of the browser's standard error, with advice where the trouble is a known one. May be empty.
    pub fn last_words(&self) -> String {
        stderr::last_words(&self.scratch.path.join(LOG))
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = kill_process_group(Pid::from_child(&self.browser), Signal::KILL);
        // Should it have left its group, the wait must still end.
        let _ = self.browser.kill();
        let _ = self.browser.wait();
    }
}

/// No flag turns off the offers to save passwords and addresses, but the profile's preferences do.
fn prepare(profile: &Path) -> io::Result<()> {
    fs::create_dir_all(profile.join("Default"))?;
    fs::write(profile.join("Default/Preferences"), include_str!("preferences.json"))
}

/// A temporary folder with its janitor.
#[derive(Debug)]
struct Scratch {
    path: PathBuf,
    janitor: Child,
}

impl Scratch {
    fn new() -> Result<Self, LaunchError> {
        let create_in = |parent: &Path| {
            let private = fs::Permissions::from_mode(0o700);
            tempfile::Builder::new().prefix("sayso-").permissions(private).tempdir_in(parent)
        };
        let usual = env::temp_dir();
        let fits = usual.is_absolute() && usual.as_os_str().len() <= LONGEST_TEMP_DIR;
        let folder = if fits { create_in(&usual) } else { create_in(Path::new("/tmp")).or_else(|_| create_in(&usual)) };
        let folder = folder.map_err(LaunchError::io("create a temporary folder in", &usual))?;

        let mut path = OsString::from("/usr/bin:/bin");
        if let Some(more) = env::var_os("PATH") {
            path.extend([":".into(), more]);
        }
        let janitor = Command::new("/bin/sh")
            .args(["-c", include_str!("janitor.sh"), "janitor"])
            .arg(folder.path())
            .env_clear()
            .env("PATH", path)
            .current_dir("/")
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .process_group(0)
            .spawn()
            .map_err(LaunchError::io("start", "/bin/sh"))?;
        Ok(Self { path: folder.keep(), janitor })
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        // A dying process may finish one last write, and leave a folder not quite empty.
        for _ in 0..50 {
            if fs::remove_dir_all(&self.path).is_ok() || !self.path.exists() {
                break;
            }
            thread::sleep(Duration::from_millis(10));
        }
        let _ = self.janitor.kill();
        let _ = self.janitor.wait();
    }
}
