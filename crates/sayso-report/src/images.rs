//! The pictures of a run. A saved run keeps them in `images/`, named by their content, and refers to nothing else.

use std::collections::HashMap;
use std::path::{Component, Path, PathBuf};
use std::{fs, io};

use sayso_core::evidence::digest;
use sayso_core::run::Run;

const FOLDER: &str = "images";
const PNG: &[u8] = b"\x89PNG";
const JPEG: &[u8] = b"\xff\xd8";

/// The screenshot of every cause, those of other attempts included.
pub(crate) fn screenshots(run: &mut Run) -> impl Iterator<Item = &mut Option<PathBuf>> {
    run.scenarios.iter_mut().flat_map(|scenario| {
        let attempts = scenario.attempts.iter_mut().map(|attempt| &mut attempt.cause);
        scenario.cause.iter_mut().chain(attempts).map(|cause| &mut cause.screenshot)
    })
}

/// Copies the screenshots into the folder, and refers to them from there. One that cannot be copied is left out.
pub(crate) fn gather(run: &mut Run, folder: &Path) {
    for screenshot in screenshots(run) {
        *screenshot = screenshot.take().and_then(|path| {
            let picture = fs::read(path).ok().filter(|picture| picture.starts_with(PNG))?;
            let name = Path::new(FOLDER).join(digest(&picture) + ".png");
            sayso_disk::put(&folder.join(&name), &picture).ok().map(|()| name)
        });
    }
}

/// Makes the pictures of a run that was read from `folder` safe to open: each is a file in that folder, or is
/// forgotten. Screenshots become relative to the current folder, as in a run that has just finished.
pub(crate) fn confine(run: &mut Run, folder: &Path) {
    for screenshot in screenshots(run) {
        *screenshot = screenshot.take().and_then(|path| inside(folder, &path));
    }
    let is_astray = |image: &str| !is_frame_name(image) || inside(folder, image.as_ref()).is_none();
    for scenario in &mut run.scenarios {
        scenario.recording.iter_mut().filter(|frame| is_astray(&frame.image)).for_each(|frame| frame.image.clear());
        for fault in scenario.audit.iter_mut().flat_map(|audit| &mut audit.faults) {
            fault.screenshot.take_if(|image| is_astray(image));
        }
    }
}

/// Copies the pictures of a loaded run's recordings and surviving faults from its folder to another.
pub fn copy_recordings(run: &Run, from: &Path, to: &Path) -> io::Result<()> {
    let frames = run.scenarios.iter().flat_map(|scenario| &scenario.recording);
    let faults = run.scenarios.iter().flat_map(|scenario| &scenario.audit).flat_map(|audit| &audit.faults);
    let images = frames.map(|frame| &frame.image).chain(faults.flat_map(|fault| &fault.screenshot));
    // A picture is named by its content, so one that is there already is the same.
    for image in images.filter(|image| is_frame_name(image) && !to.join(image).exists()) {
        sayso_disk::put(&to.join(image), &fs::read(from.join(image))?)?;
    }
    Ok(())
}

/// The files of the pictures that a page may ask for, by the names that it knows them by.
#[derive(Default)]
pub struct Pictures(HashMap<String, PathBuf>);

impl Pictures {
    /// Takes in the pictures of a run that was read from `folder`. Those that lie outside it are forgotten.
    pub fn add(&mut self, run: &Run, folder: &Path) {
        let mut run = run.clone();
        self.0.extend(screenshots(&mut run).flatten().map(|path| (screenshot_name(path), path.clone())));
        let frames = run.scenarios.iter().flat_map(|scenario| &scenario.recording).map(|frame| &frame.image);
        let faults = run.scenarios.iter().flat_map(|scenario| &scenario.audit).flat_map(|audit| &audit.faults);
        let images = frames.chain(faults.flat_map(|fault| &fault.screenshot)).filter(|image| is_frame_name(image));
        self.0.extend(images.filter_map(|image| Some((image.clone(), inside(folder, image.as_ref())?))));
    }

    /// Makes a run refer to its screenshots by the page's names.
    pub fn rename(run: &mut Run) {
        screenshots(run).flatten().for_each(|path| *path = screenshot_name(path).into());
    }

    /// A picture's media type and content. A file that is no PNG or JPEG is not given out.
    pub fn read(&self, name: &str) -> Option<(&'static str, Vec<u8>)> {
        let bytes = fs::read(self.0.get(name)?).ok()?;
        let kinds = [(PNG, "image/png"), (JPEG, "image/jpeg")];
        kinds.into_iter().find(|(start, _)| bytes.starts_with(start)).map(|(_, kind)| (kind, bytes))
    }
}

fn screenshot_name(path: &Path) -> String {
    format!("{FOLDER}/{}.png", digest(path.as_os_str().as_encoded_bytes()))
}

pub(crate) fn clear(folder: &Path) {
    for path in fs::read_dir(folder.join(FOLDER)).into_iter().flatten().flatten().map(|entry| entry.path()) {
        let (stem, ending) = path.file_name().and_then(|name| name.to_str()?.split_once('.')).unwrap_or_default();
        if stem.len() == 16 && stem.bytes().all(|byte| byte.is_ascii_hexdigit()) && ["jpg", "png"].contains(&ending) {
            let _ = fs::remove_file(&path);
        }
    }
}

fn is_frame_name(image: &str) -> bool {
    let stem = image.strip_prefix(FOLDER).and_then(|rest| rest.strip_prefix('/')?.strip_suffix(".jpg"));
    stem.is_some_and(|stem| stem.bytes().all(|byte| byte.is_ascii_alphanumeric()))
}

/// The path of a file, unless it leads out of the folder, by `..` or through a link.
fn inside(folder: &Path, relative: &Path) -> Option<PathBuf> {
    let is_plain = relative.components().all(|part| matches!(part, Component::Normal(_) | Component::CurDir));
    let path = is_plain.then(|| folder.join(relative))?;
    let (real, root) = (path.canonicalize().ok()?, Path::new(".").join(folder).canonicalize().ok()?);
    (real.starts_with(root) && real.is_file()).then_some(path)
}
