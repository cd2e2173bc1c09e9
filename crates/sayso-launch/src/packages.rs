//! [`PackageManager`]: installs the system's own Chromium, or the libraries that a downloaded one needs.
//! It is used only where it needs no password, and it never asks a question.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use crate::LaunchError;
use crate::machine::Machine;

/// What Chrome for Testing's headless shell links to, and a font, by their Debian names. Ubuntu has renamed some,
/// and the old name of the sound library is ambiguous there.
const LIBRARIES: &str = "libasound2t64 | libasound2, libatk-bridge2.0-0, libatk1.0-0, libatspi2.0-0, libdbus-1-3, \
    libdrm2, libexpat1, libgbm1, libglib2.0-0, libnspr4, libnss3, libudev1, libx11-6, libxcb1, libxcomposite1, \
    libxdamage1, libxext6, libxfixes3, libxkbcommon0, libxrandr2, fontconfig, fonts-liberation";

/// Waits for an automatic update to finish, as one often runs on a newly started machine.
const APT_OPTIONS: &[&str] = &["-y", "-q", "--no-install-recommends", "--no-remove", "-o", "DPkg::Lock::Timeout=180"];

const SHOWN_LINES: usize = 4;

#[derive(Clone, Copy)]
enum Kind {
    Apt,
    Dnf,
    Apk,
}

pub(crate) struct PackageManager<'a> {
    machine: &'a Machine,
    kind: Kind,
    program: PathBuf,
    sudo: Option<PathBuf>,
}

impl<'a> PackageManager<'a> {
    /// The system's package manager, if this user may run it without a password.
    pub fn find(machine: &'a Machine) -> Option<Self> {
        let kinds = [(Kind::Apt, "apt-get"), (Kind::Dnf, "dnf"), (Kind::Apk, "apk")];
        let (kind, program) = kinds.into_iter().find_map(|(kind, name)| Some((kind, machine.program(name)?)))?;
        let sudo = if machine.is_root { None } else { Some(machine.program("sudo")?) };
        if let Some(sudo) = &sudo {
            output_of(sudo, &["-n", "true"])?;
        }
        Some(Self { machine, kind, program, sudo })
    }

    pub fn install_browser(&self) -> Result<(), LaunchError> {
        match self.kind {
            Kind::Apt => {
                // One unreachable source fails the update, though the lists that matter may have arrived.
                let update = self.run(&["update", "-q"]);
                match ["chromium-headless-shell", "chromium"].into_iter().find(|name| self.apt_offers(name)) {
                    Some(package) => self.run(&[&["install"], APT_OPTIONS, &[package, "fonts-liberation"]].concat()),
                    None => update.and(Err(LaunchError::NoPackage)),
                }
            }
            Kind::Dnf => self.run(&["install", "-y", "chromium-headless", "liberation-sans-fonts"]),
            Kind::Apk => self.run(&["add", "--no-cache", "chromium", "font-liberation"]),
        }
    }

    /// Returns whether it knows their names on this system.
    pub fn install_libraries(&self) -> Result<bool, LaunchError> {
        match self.kind {
            Kind::Apt => self.run(&[&["satisfy"], APT_OPTIONS, &[LIBRARIES]].concat()).map(|()| true),
            Kind::Dnf | Kind::Apk => Ok(false),
        }
    }

    /// On Ubuntu, `chromium` is only another name for a package that installs a snap.
    fn apt_offers(&self, package: &str) -> bool {
        let record = self.machine.program("apt-cache").and_then(|program| output_of(&program, &["show", package]));
        record.is_some_and(|record| {
            record.lines().any(|line| line.strip_prefix("Package: ") == Some(package))
                && !record.lines().any(|line| line.contains("Depends:") && line.contains("snapd"))
        })
    }

    fn run(&self, arguments: &[&str]) -> Result<(), LaunchError> {
        let name = self.program.file_name().unwrap_or_default().to_string_lossy();
        let shown = format!("{}{name} {}", if self.sudo.is_some() { "sudo " } else { "" }, arguments.join(" "));
        eprintln!("sayso: running `{shown}`");
        let mut command = Command::new(self.sudo.as_ref().unwrap_or(&self.program));
        if self.sudo.is_some() {
            // sudo clears the environment.
            command.args(["-n", "env", "DEBIAN_FRONTEND=noninteractive"]).arg(&self.program);
        }
        command.args(arguments).env("DEBIAN_FRONTEND", "noninteractive").stdin(Stdio::null());
        let reason = match command.output() {
            Ok(output) if output.status.success() => return Ok(()),
            Ok(output) => {
                let complaint = String::from_utf8_lossy(&output.stderr);
                let lines: Vec<&str> = complaint.lines().collect();
                let last = lines[lines.len().saturating_sub(SHOWN_LINES)..].join(" ");
                if last.is_empty() { output.status.to_string() } else { last }
            }
            Err(cause) => cause.to_string(),
        };
        Err(LaunchError::PackageManager { command: shown, reason })
    }
}

/// What a program prints, if it succeeds.
fn output_of(program: &Path, arguments: &[&str]) -> Option<String> {
    let output = Command::new(program).args(arguments).env("LC_ALL", "C").stdin(Stdio::null()).output().ok()?;
    output.status.success().then(|| String::from_utf8_lossy(&output.stdout).into_owned())
}
