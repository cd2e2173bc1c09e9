//! Starts the app under test, waits until it answers, and ends it with all that it started.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::net::TcpStream;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use rustix::process::{Pid, Signal, kill_process_group, test_kill_process_group};
use sayso_core::secret::{Secret, hide};
use sayso_core::time::Time;
use url::Url;

use crate::config::AppTable;

const STARTING: Time = Time(Duration::from_secs(60));
const ANSWERING: Duration = Duration::from_secs(10);
const ENDING: Duration = Duration::from_secs(5);
const POLL: Duration = Duration::from_millis(50);
const LAST_BYTES: u64 = 64 << 10;
const LAST_LINES: usize = 15;
/// Its input closes when sayso ends, even by SIGKILL.
const JANITOR: &str = r#"read -r _; kill -s TERM -- "-$1" && sleep 5 && kill -s KILL -- "-$1""#;

/// Dropping it ends the app.
pub struct App {
    shell: Child,
    janitor: Option<Child>,
    log: File,
}

impl App {
    /// Starts nothing if the table has no command, or if the app is up and may be reused.
    pub async fn start(
        table: &AppTable,
        url: &Url,
        may_reuse: bool,
        variables: &BTreeMap<String, Secret>,
        secrets: &[Secret],
    ) -> Result<Option<Self>, String> {
        if table.command.trim().is_empty() {
            return Ok(None);
        }
        let ready = url.join(&table.ready).map_err(|error| format!("the app's `ready` is no address: {error}"))?;
        let shown = format!("{}{}", ready.origin().ascii_serialization(), ready.path());
        if answers(&ready).await {
            return match table.reuse.unwrap_or(may_reuse) {
                true => Ok(None),
                false => Err(format!("something already answers at {shown}; end it, or set `reuse = true` in [app]")),
            };
        }
        let mut app = Self::spawn(table, variables).map_err(|error| format!("cannot start the app: {error}"))?;
        let timeout = table.timeout.unwrap_or(STARTING);
        let waiting = async {
            while !answers(&ready).await {
                // A command that ends well may have left the app running, as `docker compose up -d` does.
                if let Some(status) = app.shell.try_wait().ok().flatten().filter(|status| !status.success()) {
                    return Err(format!("the app's command ended with {status}"));
                }
                tokio::time::sleep(POLL).await;
            }
            Ok(())
        };
        let late = |_| Err(format!("the app did not answer at {shown} within {timeout}"));
        match tokio::time::timeout(timeout.0, waiting).await.unwrap_or_else(late) {
            Ok(()) => Ok(Some(app)),
            Err(reason) => Err(reason + &app.last_words(secrets)),
        }
    }

    fn spawn(table: &AppTable, variables: &BTreeMap<String, Secret>) -> io::Result<Self> {
        let log = tempfile::tempfile()?;
        let shell = (Command::new("sh").arg("-c").arg(&table.command).current_dir(Path::new(".").join(&table.cwd)))
            .envs(variables.iter().map(|(name, value)| (name, value.expose())))
            .envs(&table.env)
            .stdin(Stdio::null())
            .stdout(log.try_clone()?)
            .stderr(log.try_clone()?)
            .process_group(0)
            .spawn()?;
        let mut janitor = Command::new("sh");
        janitor.args(["-c", JANITOR, "sh", &shell.id().to_string()]).process_group(0);
        let janitor = janitor.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn().ok();
        Ok(Self { shell, janitor, log })
    }

    fn last_words(&mut self, secrets: &[Secret]) -> String {
        let (start, mut bytes) =
            (self.log.metadata().map_or(0, |log| log.len()).saturating_sub(LAST_BYTES), Vec::new());
        let _ =
            self.log.seek(SeekFrom::Start(start)).and_then(|_| (&self.log).take(LAST_BYTES).read_to_end(&mut bytes));
        let mut text = String::from_utf8_lossy(&bytes).into_owned();
        hide(&mut text, secrets);
        // A line that was cut may start inside a secret.
        let lines: Vec<&str> =
            text.lines().skip(usize::from(start > 0)).filter(|line| !line.trim().is_empty()).collect();
        let last = lines[lines.len().saturating_sub(LAST_LINES)..].join("\n");
        if last.is_empty() { last } else { format!("; it last said:\n{last}") }
    }
}

impl Drop for App {
    fn drop(&mut self) {
        let (group, asked) = (Pid::from_child(&self.shell), Instant::now());
        let _ = kill_process_group(group, Signal::TERM);
        while self.shell.try_wait().is_ok() && test_kill_process_group(group).is_ok() {
            if asked.elapsed() > ENDING {
                let _ = kill_process_group(group, Signal::KILL);
                let _ = self.shell.wait();
                break;
            }
            std::thread::sleep(POLL / 5);
        }
        if let Some(janitor) = &mut self.janitor {
            let _ = janitor.kill().and_then(|()| janitor.wait());
        }
    }
}

/// Whether an app is up: the status is below 404, as for Playwright. With HTTPS, whose certificate may be the
/// developer's own, it is enough that the port is open.
pub async fn answers(url: &Url) -> bool {
    let url = url.clone();
    let ask = move || {
        if url.scheme() == "https" {
            let places = url.socket_addrs(|| None).unwrap_or_default();
            return places.iter().any(|place| TcpStream::connect_timeout(place, ANSWERING).is_ok());
        }
        let config = ureq::Agent::config_builder().timeout_global(Some(ANSWERING)).proxy(None).max_redirects(0);
        let agent = config.http_status_as_error(false).build().new_agent();
        agent.get(url.as_str()).call().is_ok_and(|response| response.status().as_u16() < 404)
    };
    tokio::task::spawn_blocking(ask).await.unwrap_or(false)
}
