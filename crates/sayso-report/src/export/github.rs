//! GitHub Actions: annotations on the lines of specs, and the job's summary.
//!
//! The runner reads commands from both streams. They go to standard error, so that `--json` stays whole.

use std::env;
use std::fs::{self, OpenOptions};
use std::io::{self, Write};
use std::path::{Component, Path, PathBuf};

use sayso_core::outcome::{Cause, ScenarioOutcome};
use sayso_core::run::Run;

use super::summary;
use crate::causes::new_causes;
use crate::{clean, grounds, wording};

/// GitHub drops a step's summary that is any larger.
const SUMMARY_BYTES: usize = 1 << 20;
const MESSAGE_LENGTH: usize = 4000;

/// Prints the annotations, saves the summary at `path`, and adds it to the job's if there is one.
pub(crate) fn publish(run: &Run, path: &Path) -> io::Result<()> {
    let here = env::current_dir().unwrap_or_default();
    let repository = here.ancestors().find(|folder| folder.join(".git").exists()).map(Path::to_owned);
    let root = repository.or_else(|| env::var_os("GITHUB_WORKSPACE").map(PathBuf::from)).unwrap_or(here.clone());
    // A log that has gone is no reason to lose the summary.
    let _ = io::stderr().write_all(annotations(run, &|file| within(&root, &here.join(file))).as_bytes());
    let saved = sayso_disk::put(path, summary::job_summary(run, SUMMARY_BYTES).as_bytes());
    if let Some(job) = env::var_os("GITHUB_STEP_SUMMARY").filter(|path| !path.is_empty()) {
        let used = fs::metadata(&job).map_or(0, |file| usize::try_from(file.len()).unwrap_or(usize::MAX));
        let text = summary::job_summary(run, SUMMARY_BYTES.saturating_sub(used));
        let appended = OpenOptions::new().append(true).create(true).open(&job);
        appended
            .and_then(|mut file| file.write_all(text.as_bytes()))
            .map_err(|error| io::Error::other(format!("cannot add it to GITHUB_STEP_SUMMARY: {error}")))?;
    }
    saved
}

/// The path from `root`, unless it lies outside. The file need not be on this machine.
fn within(root: &Path, path: &Path) -> Option<String> {
    let mut plain = PathBuf::new();
    for part in path.components() {
        if part == Component::ParentDir {
            plain.pop();
        } else {
            plain.push(part);
        }
    }
    Some(plain.strip_prefix(root).ok()?.to_string_lossy().into_owned())
}

/// One annotation for each cause, not for each scenario: GitHub shows only ten errors and ten warnings of a step.
/// `locate` gives a spec's path in the repository.
pub fn annotations(run: &Run, locate: &dyn Fn(&str) -> Option<String>) -> String {
    let place = |scenario: &ScenarioOutcome, cause: Option<&Cause>| {
        let Some(file) = locate(&scenario.file) else { return String::new() };
        let position = match cause.filter(|cause| !cause.sentence.is_empty()) {
            _ if scenario.sentences.iter().any(|sentence| sentence.cell.is_some()) => String::new(),
            Some(cause) => format!("line={},col={},", cause.line, cause.column.max(1)),
            None => format!("line={},", scenario.line),
        };
        format!("file={},{position}", property(&file))
    };
    let mut commands = String::new();
    let mut add = |level: &str, place: String, title: &str, message: &str| {
        let message = data(&clean::lines(&clean::shortened(message, MESSAGE_LENGTH)));
        commands.push_str(&format!("::{level} {place}title={}::{message}\n", property(&clean::shortened(title, 200))));
    };
    wording::problems(run).iter().for_each(|problem| add("error", String::new(), "sayso: problem", problem));
    wording::not_run(run).iter().for_each(|reason| add("error", String::new(), "sayso: not run", reason));
    for group in new_causes(run) {
        let first = &run.scenarios[group.members[0]];
        let mut title = format!("{}: {}", wording::verdict(group.verdict), wording::title(first));
        let mut message = grounds::text(first).unwrap_or_else(|| group.title.clone());
        if group.members.len() > 1 {
            title.push_str(&format!(" and {} more", group.members.len() - 1));
            message = format!("{} scenarios have one cause: {}\n\n{message}", group.members.len(), group.title);
        }
        add("error", place(first, first.cause.as_ref()), &title, &message);
    }
    for scenario in run.scenarios.iter().filter(|scenario| scenario.flaky) {
        let earlier = scenario.attempts.first();
        let found = earlier.map(|attempt| grounds::diagnostic(scenario, attempt.verdict, &attempt.cause).render(false));
        add(
            if run.about.fail_on_flaky { "error" } else { "warning" },
            place(scenario, earlier.map(|attempt| &attempt.cause)),
            &format!("flaky: {}", wording::title(scenario)),
            &format!("It passed only on a retry.\n\n{}", found.unwrap_or_default()),
        );
    }
    for (scenario, entry) in wording::stale_waivers(run) {
        add("warning", place(scenario, None), &format!("baseline: {}", wording::title(scenario)), &entry);
    }
    add("notice", String::new(), &format!("sayso: {}", wording::verdict(run.gate)), &summary::totals(run));
    commands
}

fn data(text: &str) -> String {
    clean::for_log(text).replace('%', "%25").replace('\n', "%0A")
}

fn property(text: &str) -> String {
    data(&clean::line(text)).replace(':', "%3A").replace(',', "%2C")
}

#[cfg(test)]
mod tests {
    use sayso_core::outcome::Verdict;
    use sayso_core::run::About;

    use super::*;

    #[test]
    fn a_path_is_given_from_the_repository() {
        let from_root = |path: &str| within(Path::new("/repo"), &Path::new("/repo/e2e").join(path));
        assert_eq!(from_root("./specs/a.md").unwrap(), "e2e/specs/a.md");
        assert_eq!(from_root("../a.md").unwrap(), "a.md");
        assert_eq!(from_root("/repo/b/a.md").unwrap(), "b/a.md");
        assert_eq!((from_root("../../a.md"), from_root("/repository/a.md")), (None, None));
    }

    #[test]
    fn one_cause_is_one_annotation_whose_text_cannot_end_it() {
        let message = "no \"50%0A\"\r\n::add-mask::x".to_owned();
        let cause = Cause { line: 7, column: 3, message, sentence: "Pay".into(), ..Cause::default() };
        let failed = ScenarioOutcome {
            file: "a,b.md".into(),
            line: 1,
            name: "x::y,line=1\n".into(),
            verdict: Verdict::Fail,
            cause: Some(cause),
            ..ScenarioOutcome::default()
        };
        let run = Run::new(About::default(), vec![failed.clone(), failed], 0, None);
        let commands = annotations(&run, &|file| Some(format!("e2e/{file}")));
        let [error, notice] = commands.lines().collect::<Vec<_>>()[..] else { panic!("{commands}") };
        let start = "::error file=e2e/a%2Cb.md,line=7,col=3,title=fail%3A x%3A%3Ay%2Cline=1  and 1 more::";
        assert!(error.starts_with(&format!("{start}2 scenarios have one cause: no \"50%250A\"%0A∶:")), "{error}");
        assert!(notice.starts_with("::notice title=sayso%3A fail::"), "{notice}");
    }
}
