//! The run that is [`Shown`]: the one that was named or the project's latest, with any reruns laid over it.

use std::io;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use sayso_core::outcome::{ScenarioOutcome, Verdict};
use sayso_core::run::{About, Run};
use sayso_report::journal::Live;
use sayso_report::{Format, Pictures};
use sayso_suite::{Loaded, bad_file};

use crate::setting::Setting;

pub struct Shown {
    pub run: Run,
    pub pictures: Pictures,
    /// Counts the runs that have been shown, so that a page can tell when its own is out of date.
    pub revision: u64,
    /// What it was merged from, each with the folder of its pictures.
    sources: Vec<(PathBuf, Run)>,
    /// The project's latest run, when that was last looked for.
    latest: Option<(PathBuf, SystemTime)>,
}

/// A run is recorded before it is saved with its pictures, so of two files of one moment the saved one is taken.
fn latest(setting: &Setting, live: Option<&Live>) -> Option<(PathBuf, SystemTime)> {
    let folders =
        [Some(&setting.usual_folder), live.and_then(|live| live.folder.as_ref()), Some(&setting.rerun_folder)];
    let saved = folders.into_iter().flatten().map(|folder| folder.join(Format::Json.file_name()));
    let dated = |path: PathBuf| path.metadata().and_then(|about| about.modified()).ok().map(|time| (path, time));
    [setting.last_run.clone()].into_iter().chain(saved).filter_map(dated).max_by_key(|(_, time)| *time)
}

impl Shown {
    pub fn open(setting: &Setting) -> Loaded<Self> {
        let (run, latest) = (sayso_report::merge(Vec::new()), latest(setting, Live::read(&setting.journal).as_ref()));
        let mut paths: Vec<PathBuf> = setting.runs.iter().flat_map(|path| sayso_report::find(path)).collect();
        paths.extend(latest.clone().filter(|_| setting.runs.is_empty()).map(|(path, _)| path));
        let mut shown = Self { run, pictures: Pictures::default(), revision: 0, sources: Vec::new(), latest };
        shown.show(setting, &paths).map(|()| shown)
    }

    fn show(&mut self, setting: &Setting, paths: &[PathBuf]) -> Loaded<()> {
        let load = |path: &PathBuf| {
            let folder = if *path == setting.last_run { &setting.project.root } else { sayso_report::folder_of(path) };
            sayso_report::load_with_pictures_in(path, folder).map(|run| (folder.to_owned(), run))
        };
        self.sources = paths.iter().map(load).collect::<Result<_, _>>()?;
        self.run = sayso_report::merge(self.sources.iter().map(|(_, run)| run.clone()).collect());
        self.pictures = Pictures::default();
        self.sources.iter().for_each(|(folder, run)| self.pictures.add(run, folder));
        self.revision += 1;
        Ok(())
    }

    /// Moves on to a later run of the project, unless runs were named. No run may be under way.
    pub fn follow(&mut self, setting: &Setting, live: Option<&Live>) -> Loaded<()> {
        let time = |latest: &Option<(PathBuf, SystemTime)>| latest.as_ref().map(|(_, time)| *time);
        let now = latest(setting, live);
        if !setting.runs.is_empty() || time(&now) <= time(&self.latest) {
            return Ok(());
        }
        self.latest.clone_from(&now);
        self.show(setting, &Vec::from_iter(now.map(|(path, _)| path)))
    }

    /// Takes in a rerun that was saved in `from`, and saves the outcome as a run that is complete by itself.
    pub fn absorb(&mut self, setting: &Setting, rerun: Run, from: &Path, is_whole: bool) -> Loaded<()> {
        let folder = &setting.rerun_folder;
        let stands_alone = self.sources.is_empty() || is_whole && rerun.about.problems.is_empty();
        let earlier = if stands_alone { &[] } else { &self.sources[..] };
        if earlier.iter().all(|(source, _)| source.canonicalize().ok() != folder.canonicalize().ok()) {
            sayso_report::clear(&[], folder);
        }
        // A later run may have cleared the earlier one's folder, which costs only its pictures.
        earlier.iter().for_each(|(source, run)| drop(sayso_report::copy_recordings(run, source, folder)));
        let unsaved = |error: io::Error| bad_file(folder, None, format!("cannot save the rerun: {error}"));
        sayso_report::copy_recordings(&rerun, from, folder).map_err(unsaved)?;
        let run = if stands_alone { rerun } else { overlaid(self.run.clone(), rerun) };
        sayso_report::save(&run, &[], folder).map_err(unsaved)?;
        self.latest = latest(setting, None);
        self.show(setting, std::slice::from_ref(folder))
    }
}

/// A rerun counts as one more attempt, as when runs are merged, except at a scenario whose words or steps have changed.
fn overlaid(earlier: Run, Run { mut about, mut scenarios, duration_ms, model, .. }: Run) -> Run {
    // A rerun that was stopped or had a problem clears nothing, but what it found stands.
    if !std::mem::take(&mut about.problems).is_empty() {
        scenarios.retain(|scenario| scenario.verdict == Verdict::Fail);
    }
    if scenarios.is_empty() {
        return earlier;
    }
    let is_changed = |later: &&ScenarioOutcome| {
        let known = earlier.scenarios.iter().find(|known| known.key == later.key);
        known.is_some_and(|known| known.words_digest() != later.words_digest() || steps(known).ne(steps(later)))
    };
    let changed: Vec<ScenarioOutcome> = scenarios.iter().filter(is_changed).cloned().collect();
    // Only a run that is saved in a folder knows its commit, and another machine's clock may be ahead.
    let commit = about.commit.take().filter(|_| earlier.about.commit.is_some());
    let started_ms = about.started_ms.max(earlier.about.started_ms.saturating_add(1));
    let later =
        Run::new(About { selected: scenarios.len(), commit, started_ms, ..about }, scenarios, duration_ms, model);
    let mut run = sayso_report::merge(vec![earlier, later]);
    for later in changed {
        if let Some(known) = run.scenarios.iter_mut().find(|known| known.key == later.key) {
            *known = ScenarioOutcome { index: known.index, ..later };
        }
    }
    Run::new(run.about, run.scenarios, run.duration_ms, run.model)
}

fn steps(scenario: &ScenarioOutcome) -> impl Iterator<Item = &String> {
    scenario.sentences.iter().flat_map(|sentence| &sentence.steps).map(|step| &step.step)
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use sayso_core::outcome::Verdict::{Fail, Inconclusive, Pass};
    use sayso_core::outcome::{Cause, SentenceOutcome, StepOutcome};

    use super::*;
    use crate::setting::tests::{project, run_of};

    fn scenario(key: &str, verdict: Verdict, step: &str) -> ScenarioOutcome {
        let steps = vec![StepOutcome { step: step.into(), ..StepOutcome::default() }];
        let (sentences, cause) = (vec![SentenceOutcome { steps, ..Default::default() }], Some(Cause::default()));
        ScenarioOutcome {
            key: key.into(),
            verdict,
            cause: cause.filter(|_| verdict != Pass),
            sentences,
            ..Default::default()
        }
    }

    #[test]
    fn a_rerun_is_one_more_attempt_unless_the_steps_have_changed() {
        let after = |verdict, step| {
            let earlier = run_of(vec![scenario("a", Fail, "reload"), scenario("b", Pass, "reload")]);
            let run = overlaid(earlier, run_of(vec![scenario("a", verdict, step)]));
            assert_eq!(run.scenarios.len(), 2);
            (run.gate, run.summary.flaky)
        };
        assert_eq!(after(Pass, "reload"), (Pass, 1));
        assert_eq!(after(Inconclusive, "reload"), (Fail, 0));
        assert_eq!(after(Pass, "submit"), (Pass, 0));
    }

    #[test]
    fn a_rerun_that_was_stopped_or_is_of_another_build_clears_nothing() {
        let after = |about: About| {
            let earlier = run_of(vec![scenario("a", Fail, ""), scenario("b", Pass, "")]);
            let run =
                overlaid(earlier, Run::new(about, vec![scenario("a", Pass, ""), scenario("b", Fail, "")], 0, None));
            (run.summary.failed, run.about.problems.len())
        };
        assert_eq!(after(About::default()), (1, 0));
        assert_eq!(after(About { problems: vec!["the run was interrupted".into()], ..About::default() }), (2, 0));
        assert_eq!(after(About { build: Some("2".into()), ..About::default() }), (2, 1));
    }

    #[test]
    fn the_latest_run_is_followed_unless_one_is_named_and_a_named_one_is_not_replaced() {
        let (_folder, mut setting) = project(&[]);
        let mut followed = Shown::open(&setting).unwrap();
        assert_eq!((followed.run.gate, followed.run.scenarios.len()), (Inconclusive, 0));
        sayso_report::save(&run_of(vec![scenario("a", Fail, "")]), &[], &setting.usual_folder).unwrap();
        let saved = std::fs::File::open(setting.usual_folder.join("run.json")).unwrap();
        saved.set_modified(SystemTime::now() - Duration::from_secs(60)).unwrap();
        followed.follow(&setting, None).unwrap();
        assert_eq!(followed.run.gate, Fail);

        setting.runs = vec![setting.usual_folder.clone()];
        let mut named = Shown::open(&setting).unwrap();
        std::fs::write(&setting.last_run, serde_json::to_vec(&run_of(vec![scenario("a", Pass, "")])).unwrap()).unwrap();
        named.follow(&setting, None).unwrap();
        assert_eq!(named.run.gate, Fail);
        named.absorb(&setting, run_of(vec![scenario("c", Pass, "")]), &setting.project.root, true).unwrap();
        let gates = [&setting.usual_folder, &setting.rerun_folder].map(|path| sayso_report::load(path).unwrap().gate);
        assert_eq!((named.run.gate, gates), (Pass, [Fail, Pass]));
    }
}
