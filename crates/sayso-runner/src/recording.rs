//! Pictures of a scenario as it runs. A verdict stands without them, so failing to take or save one is no error.
//!
//! The picture after an action is put off until the checks that follow have been read, or the next input is about to be
//! sent. So it never delays a check, and one picture often serves as both "after" and "before".

use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::time::Instant;

use sayso_core::driver::Driver;
use sayso_core::evidence::{Frame, digest};
use sayso_core::outcome::{ScenarioOutcome, StepOutcome, Verdict};
use sayso_core::snapshot::{Handle, Rect};
use sayso_core::step::Step;

use crate::stage::Stage;

/// Where a run's pictures go, and which are kept.
#[derive(Clone, Debug)]
pub struct Recording {
    /// The run's folder. The pictures go into `images` in it.
    pub folder: PathBuf,
    pub keeps_passes: bool,
}

pub(crate) struct Recorder {
    pub started: Instant,
    frames: Vec<(Frame, Rc<[u8]>)>,
    /// Input has been sent since the latest frame.
    is_behind: bool,
    /// The frame before the first input of the step in hand.
    before: Option<usize>,
    /// What the latest frame points at, if it is a check's.
    subjects: Vec<Handle>,
}

impl Recorder {
    pub fn new() -> Self {
        Self { started: Instant::now(), frames: Vec::new(), is_behind: false, before: None, subjects: Vec::new() }
    }

    pub fn elapsed_ms(&self) -> u64 {
        crate::milliseconds_since(self.started)
    }

    /// Adds the latest frame again, with other boxes.
    fn repeat(&mut self, targets: Vec<Rect>) -> Option<usize> {
        let (frame, jpeg) = self.frames.last()?.clone();
        if frame.targets != targets {
            self.frames.push((Frame { targets, ..frame }, jpeg));
        }
        Some(self.frames.len() - 1)
    }
}

impl<D: Driver> Stage<'_, D> {
    fn is_recording(&self) -> bool {
        self.settings.recording.is_some()
    }

    /// Takes a frame with no boxes, and gives the boxes of the targets.
    async fn capture(&mut self, targets: &[Handle], reveal: bool) -> Option<Vec<Rect>> {
        let snapshot = self.view.snapshot();
        if snapshot.url.is_empty() {
            return None;
        }
        let picture = self.driver.picture(snapshot, targets, reveal, &self.secrets).await.ok()??;
        let frame = Frame {
            image: format!("images/{}.jpg", digest(&picture.jpeg)),
            at_ms: self.recorder.elapsed_ms(),
            url: snapshot.url.clone(),
            width: picture.width,
            height: picture.height,
            targets: Vec::new(),
        };
        self.recorder.frames.push((frame, picture.jpeg.into()));
        self.recorder.is_behind = false;
        Some(picture.targets)
    }

    /// Takes a frame that points at the targets. If one is owed to the latest action, a plain copy comes first.
    async fn point_at(&mut self, targets: &[Handle], reveal: bool) -> Option<usize> {
        let is_owed = self.recorder.is_behind;
        let boxes = self.capture(targets, reveal).await?;
        if !is_owed {
            self.recorder.frames.last_mut()?.0.targets.clone_from(&boxes);
        }
        self.recorder.repeat(boxes)
    }

    fn is_in_sight(&self, target: Handle) -> bool {
        let snapshot = self.view.snapshot();
        let rect = snapshot.nodes.iter().find(|node| node.handle == target).map(|node| node.rect);
        rect.is_none_or(|rect| rect.y >= 0.0 && rect.y + rect.height.min(40.0) <= snapshot.viewport.height)
    }

    /// Records the page as it is just before an input.
    pub async fn record_input(&mut self, target: Option<Handle>) {
        if !self.is_recording() {
            return;
        }
        if self.recorder.is_behind && !target.is_some_and(|target| self.is_in_sight(target)) {
            self.capture(&[], false).await;
        }
        let frame = match target {
            Some(target) => self.point_at(&[target], true).await,
            None => self.recorder.repeat(Vec::new()),
        };
        self.recorder.before = self.recorder.before.or(frame);
        self.recorder.subjects.clear();
        self.recorder.is_behind = true;
    }

    /// Takes the frame that is owed to the latest action, before its session leaves the stage.
    pub async fn record_farewell(&mut self) {
        if self.is_recording() && self.recorder.is_behind {
            self.capture(&[], false).await;
        }
        self.recorder.subjects.clear();
    }

    /// Completes the outcome of an action that began at `at_ms`.
    pub fn record_action(&mut self, at_ms: u64, outcome: &mut StepOutcome) {
        if self.is_recording() {
            self.recorder.is_behind = true;
            // No picture can be taken while the browser's own dialog is open, and the next shows what its answer did.
            let after = self.view.snapshot().dialog.is_none().then_some(self.recorder.frames.len());
            (outcome.before, outcome.after) = (self.recorder.before.take(), after);
            (outcome.at_ms, outcome.duration_ms) = (Some(at_ms), Some(self.recorder.elapsed_ms() - at_ms));
            self.record_log(outcome);
        }
    }

    /// Forgets the opening of the app, which belongs to no step.
    pub fn begin_step(&mut self) -> u64 {
        self.recorder.before = None;
        self.recorder.elapsed_ms()
    }

    pub fn record_log(&mut self, outcome: &mut StepOutcome) {
        if self.is_recording() {
            let (requests, console) = self.driver.take_log();
            outcome.requests.extend(requests);
            outcome.console.extend(console);
        }
    }

    /// Records the page that checks have just read, and gives the frame of each.
    pub async fn record_checks(&mut self, steps: &[&Step]) -> Vec<Option<usize>> {
        if !self.is_recording() {
            return Vec::new();
        }
        let subjects: Vec<Vec<Handle>> = steps.iter().map(|step| self.oracle().highlights(step)).collect();
        let all = subjects.concat();
        let Some(boxes) = self.capture(&all, false).await else { return Vec::new() };
        // If a subject has gone meanwhile, there is no telling whose the other boxes are.
        let mut boxes = if boxes.len() == all.len() { boxes } else { Vec::new() }.into_iter();
        let mut frames = Vec::new();
        for subjects in subjects {
            frames.push(self.recorder.repeat(boxes.by_ref().take(subjects.len()).collect()));
            self.recorder.subjects = subjects;
        }
        frames
    }

    /// Takes the last frame, saves them all, and puts them in the outcome. The verdict must be final.
    pub async fn finish_recording(&mut self, outcome: &mut ScenarioOutcome, has_page: bool) {
        let is_kept = |recording: &&Recording| recording.keeps_passes || outcome.verdict != Verdict::Pass;
        if let Some(recording) = self.settings.recording.as_ref().filter(is_kept) {
            let (subjects, last) = (std::mem::take(&mut self.recorder.subjects), self.recorder.frames.len());
            if has_page && self.recorder.is_behind {
                self.capture(&[], false).await;
            } else if has_page
                && subjects.first().is_some_and(|first| !self.is_in_sight(*first))
                && self.point_at(&subjects, true).await.is_some()
            {
                // Only now can the page be scrolled to what the last check read, with no effect on a verdict.
                self.recorder.frames.swap_remove(last - 1);
            }
            if self.recorder.frames.iter().all(|(frame, jpeg)| save(&recording.folder, frame, jpeg)) {
                outcome.recording = self.recorder.frames.iter().map(|(frame, _)| frame.clone()).collect();
            }
        }
        let count = outcome.recording.len();
        for step in outcome.sentences.iter_mut().flat_map(|sentence| &mut sentence.steps) {
            (step.before, step.after) = (step.before.filter(|at| *at < count), step.after.filter(|at| *at < count));
        }
    }
}

fn save(folder: &Path, frame: &Frame, jpeg: &[u8]) -> bool {
    let path = folder.join(&frame.image);
    path.exists() || sayso_disk::put(&path, jpeg).is_ok()
}
