//! Installing from the system's packages.

use super::*;
use crate::install::ensure_on;

/// Like the real one, it knows no package until its lists are updated.
const APT_GET: &str = r#"#!/bin/sh
echo "$DEBIAN_FRONTEND apt-get $*" >>TOP/log
case $1 in
    update) touch TOP/updated; [ ! -e TOP/bad-source ] ;;
    install) ln -s TOP/package TOP/bin/chromium-headless-shell ;;
    satisfy) touch TOP/libraries ;;
esac
"#;
const DEBIAN: &str = "#!/bin/sh\n[ -e TOP/updated ] && echo \"Package: $2\"\n";

fn with_apt(apt_cache: &str) -> Fake {
    let mut fake = Fake::new();
    fake.machine.is_root = true;
    fake.program("package", BROWSER);
    fake.program("bin/apt-get", APT_GET);
    fake.program("bin/apt-cache", apt_cache);
    fake
}

fn log(fake: &Fake) -> Vec<String> {
    fs::read_to_string(fake.path("log")).unwrap_or_default().lines().map(String::from).collect()
}

#[test]
fn root_on_debian_updates_the_lists_and_installs_the_shell() {
    let (fake, site) = (with_apt(DEBIAN), Site::with_shell(BROWSER));
    fs::write(fake.path("bad-source"), "").unwrap();
    assert_eq!(ensure_on(&fake.machine, &site.source).unwrap(), fake.path("bin/chromium-headless-shell"));
    let [update, install] = &log(&fake)[..] else { panic!("{:?}", log(&fake)) };
    assert!(update.starts_with("noninteractive apt-get update"));
    assert!(install.starts_with("noninteractive apt-get install -y"));
    assert!(install.ends_with(" chromium-headless-shell fonts-liberation"));
    assert!(site.requests().is_empty());
}

#[test]
fn sudo_is_used_when_it_needs_no_password() {
    let (mut fake, site) = (with_apt(DEBIAN), Site::with_shell(BROWSER));
    fake.machine.is_root = false;
    let sudo = "#!/bin/sh\n[ \"$1\" = -n ] || exit 1\necho sudo >>TOP/log\nshift\nunset DEBIAN_FRONTEND\nexec \"$@\"\n";
    fake.program("bin/sudo", sudo);
    assert_eq!(ensure_on(&fake.machine, &site.source).unwrap(), fake.path("bin/chromium-headless-shell"));
    let log = log(&fake);
    assert!(log[3] == "sudo" && log[4].starts_with("noninteractive apt-get install"), "{log:?}");
}

#[test]
fn a_user_who_would_need_a_password_gets_the_download() {
    let (mut fake, site) = (with_apt(DEBIAN), Site::with_shell(BROWSER));
    fake.machine.is_root = false;
    fake.program("bin/sudo", "#!/bin/sh\nexit 1\n");
    assert!(ensure_on(&fake.machine, &site.source).unwrap().ends_with(SHELL_IN_ARCHIVE));
    assert!(log(&fake).is_empty());
}

#[test]
fn ubuntu_gets_the_download_and_its_libraries_instead_of_a_snap() {
    let virtual_package = "#!/bin/sh\n";
    let snap_stub = "#!/bin/sh\necho \"Package: $2\"\necho 'Pre-Depends: debconf, snapd'\n";
    for apt_cache in [virtual_package, snap_stub] {
        let fake = with_apt(apt_cache);
        let complaint = "echo 'x: error while loading shared libraries: libnss3.so: cannot open' >&2";
        let (libraries, package) = (fake.path("libraries"), fake.path("package"));
        let site = Site::with_shell(&format!("#!/bin/sh\n[ -e {libraries:?} ] && exec {package:?}\n{complaint}\n"));
        assert!(ensure_on(&fake.machine, &site.source).unwrap().ends_with(SHELL_IN_ARCHIVE));
        let verbs: Vec<_> = log(&fake).iter().map(|line| line.split(' ').nth(2).unwrap().to_owned()).collect();
        assert_eq!(verbs, ["update", "satisfy"]);
    }
}

#[test]
fn other_package_managers_install_their_own_names() {
    for (name, expected) in [("dnf", "install -y chromium-headless "), ("apk", "add --no-cache chromium ")] {
        let (mut fake, site) = (Fake::new(), Site::with_shell(BROWSER));
        fake.machine.is_root = true;
        fake.program("package", BROWSER);
        fake.program(&format!("bin/{name}"), "#!/bin/sh\necho \"$*\" >>TOP/log\nln -s TOP/package TOP/bin/chromium\n");
        assert_eq!(ensure_on(&fake.machine, &site.source).unwrap(), fake.path("bin/chromium"));
        assert!(log(&fake)[0].starts_with(expected));
    }
}

#[test]
fn when_every_way_fails_each_is_explained() {
    let (fake, site) = (with_apt(DEBIAN), Site::new("141.0.0.0", Vec::new()));
    fake.program("bin/apt-get", "#!/bin/sh\necho 'E: Failed to fetch' >&2\nexit 100\n");
    let message = ensure_on(&fake.machine, &site.source).unwrap_err().to_string();
    for part in ["`apt-get update -q` failed: E: Failed to fetch", "404", "SAYSO_BROWSER"] {
        assert!(message.contains(part), "{message}");
    }
}
