//! Installing by download.

use super::*;
use crate::install::ensure_on;
use crate::locate::locate_on;

/// The error's message, once it is certain that the attempt has left nothing behind.
fn refusal(site: &Site) -> String {
    let fake = Fake::new();
    let message = ensure_on(&fake.machine, &site.source).unwrap_err().to_string();
    assert_eq!(fake.cached(), [".lock"]);
    message
}

#[test]
fn an_installed_browser_is_used_without_touching_anything() {
    let (fake, site) = (Fake::new(), Site::with_shell(BROWSER));
    let browser = fake.program("bin/chromium", BROWSER);
    assert_eq!(ensure_on(&fake.machine, &site.source).unwrap(), browser);
    assert!(site.requests().is_empty());
    assert!(!fake.path("home").exists());
}

#[test]
fn many_callers_share_one_download_which_is_then_found() {
    let (fake, site) = (Fake::new(), Site::with_shell(BROWSER));
    fake.program("home/.cache/sayso/browsers/.unfinished-earlier/part", "");
    let expected = fake.path("home/.cache/sayso/browsers/140.0.1.2").join(SHELL_IN_ARCHIVE);
    std::thread::scope(|scope| {
        for _ in 0..4 {
            scope.spawn(|| assert_eq!(ensure_on(&fake.machine, &site.source).unwrap(), expected));
        }
    });
    assert_eq!(site.requests(), ["/latest", ARCHIVE_URL]);
    assert_eq!(fake.cached(), [".lock", "140.0.1.2"]);
    assert_eq!(locate_on(&fake.machine).unwrap(), expected);
}

#[test]
fn an_archive_cannot_write_outside_its_folder() {
    let outside = TempDir::new().unwrap();
    let absolute = outside.path().join("escaped");
    for name in ["../escaped", "a/../../escaped", absolute.to_str().unwrap()] {
        let site = Site::new("140.0.1.2", archive(&[(SHELL_IN_ARCHIVE, BROWSER), (name, "x")]));
        assert!(refusal(&site).contains("could lead outside"), "{name}");
    }
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    zip.add_symlink("link", outside.path().to_str().unwrap(), SimpleFileOptions::default()).unwrap();
    zip.start_file("link/escaped", SimpleFileOptions::default()).unwrap();
    assert!(refusal(&Site::new("140.0.1.2", zip.finish().unwrap().into_inner())).contains("could lead outside"));
    assert!(names_in(outside.path()).is_empty());
}

#[test]
fn a_bad_answer_is_reported_and_nothing_is_kept() {
    let whole = archive(&[(SHELL_IN_ARCHIVE, BROWSER)]);
    for (site, expected) in [
        (Site::new("../../elsewhere", whole.clone()), "not a version number"),
        (Site::new("<html>Sign in to the network</html>", whole.clone()), "not a version number"),
        (Site::new("141.0.0.0", whole.clone()), "404"),
        (Site::new("140.0.1.2", whole[..whole.len() / 2].into()), "linux64.zip: "),
        (Site::new("140.0.1.2", archive(&[("README", "")])), "the archive has no"),
        (Site::with_shell("#!/bin/sh\necho 'out of luck' >&2\n"), "does not start: out of luck"),
    ] {
        let message = refusal(&site);
        assert!(message.contains(expected), "{message}");
    }
}

#[test]
fn missing_libraries_are_named() {
    let script = "#!/bin/sh\necho 'x: error while loading shared libraries: libnss3.so: cannot open' >&2\n";
    assert!(refusal(&Site::with_shell(script)).contains("install the packages that hold libnss3.so"));
}

#[test]
fn an_https_address_is_asked_over_tls() {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let mut site = Site::with_shell(BROWSER);
    site.source.latest = format!("https://{}/latest", listener.local_addr().unwrap());
    let first_byte = std::thread::spawn(move || BufReader::new(listener.accept().unwrap().0).fill_buf().unwrap()[0]);
    assert!(refusal(&site).contains("cannot download https://"));
    const HANDSHAKE: u8 = 22;
    assert_eq!(first_byte.join().unwrap(), HANDSHAKE);
}
