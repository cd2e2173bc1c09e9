//! The [`Desk`]: all that the page shows and asks for. The project's files are read afresh for each request.

use std::io;
use std::path::PathBuf;

use sayso_core::outcome::{ScenarioOutcome, Verdict};
use sayso_core::run::About;
use sayso_core::secret::hide;
use sayso_core::testimony::{ManualResult, Opinion, Said, Triage};
use sayso_project::{Reviews, Statement};
use sayso_report::Pictures;
use sayso_report::html::{self, Page, Served};
use sayso_report::journal::Live;
use sayso_suite::Loaded;
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::plans::{self, PlanItem};
use crate::rerun::{Rerun, Scope};
use crate::rules::{self, RuleItem};
use crate::setting::Setting;
use crate::shown::Shown;
use crate::wordings::{self, WordingItem};
use crate::{changed, findings, id_of, refusal};

/// A file may use at once only what comes before it.
const SCRIPTS: &[&str] = &[
    include_str!("../page/server.js"),
    include_str!("../page/decisions.js"),
    include_str!("../page/cards.js"),
    include_str!("../page/review.js"),
    include_str!("../page/live.js"),
    include_str!("../page/joining.js"),
];

pub struct Desk {
    pub(crate) setting: Setting,
    shown: Shown,
    /// Those of the findings that were last listed.
    pictures: Pictures,
    rerun: Option<Rerun>,
    /// Why the latest run or rerun is not shown in full.
    trouble: Option<String>,
}

/// All that can be decided on. `page/types.js` describes it to the scripts.
#[derive(Serialize)]
pub(crate) struct Queue {
    revision: u64,
    cases: Vec<CaseItem>,
    rules: Vec<RuleItem>,
    plans: Vec<PlanItem>,
    wordings: Vec<WordingItem>,
    /// The files that cannot be read, so that a part of the queue is missing.
    problems: Vec<String>,
}

/// A scenario that takes votes or manual results, or has some.
#[derive(Serialize)]
struct CaseItem {
    id: String,
    key: String,
    manual: Vec<ManualResult>,
    triage: Option<Triage>,
    /// The page has the scenarios of the run, but not the findings of an exploration.
    finding: Option<ScenarioOutcome>,
}

#[derive(Serialize)]
pub(crate) struct Status {
    revision: u64,
    live: Option<Live>,
    /// With a rerun under way, whether it has been asked to stop.
    is_stopping: Option<bool>,
    trouble: Option<String>,
}

#[derive(Deserialize)]
pub(crate) struct Decision {
    id: String,
    #[serde(default)]
    reviewer: String,
    #[serde(default)]
    note: String,
    #[serde(flatten)]
    choice: Choice,
}

#[derive(Deserialize)]
#[serde(tag = "kind", content = "choice", rename_all = "snake_case")]
enum Choice {
    Rule(bool),
    Plan(bool),
    /// The part that is approved, or none.
    Wording(Option<String>),
    Vote(Option<Opinion>),
    Result(Option<Said>),
}

fn case_id(scenario: &ScenarioOutcome, about: &About) -> String {
    id_of((&scenario.key, scenario.words_digest(), scenario.failure_digest(), &about.build, &about.environment))
}

impl Desk {
    pub fn open(setting: Setting) -> Loaded<Self> {
        Ok(Self { shown: Shown::open(&setting)?, setting, pictures: Pictures::default(), rerun: None, trouble: None })
    }

    pub(crate) fn page(&mut self) -> io::Result<Page> {
        let (status, queue) = (self.status(), self.queue());
        let mut run = self.shown.run.clone();
        Pictures::rename(&mut run);
        let (address, follows) = (&self.setting.address, self.setting.runs.is_empty());
        let data = json!({ "status": status, "queue": queue, "address": address, "follows": follows });
        html::page(&run, Some(&Served { scripts: SCRIPTS, style: include_str!("../page/serve.css"), data }))
    }

    pub(crate) fn picture(&self, name: &str) -> Option<(&'static str, Vec<u8>)> {
        self.shown.pictures.read(name).or_else(|| self.pictures.read(name))
    }

    /// It also brings what the shown run says of reviews up to date.
    pub(crate) fn queue(&mut self) -> Queue {
        let Self { setting, shown: Shown { run, revision, .. }, pictures, .. } = self;
        let mut problems = Vec::new();
        let mut note = |error: Box<_>| problems.push(setting.told(&error));
        let specs = setting.specs(run).map_err(&mut note).unwrap_or_default();
        let reviews = Reviews::load(&setting.project.root).map_err(&mut note).unwrap_or_default();
        let rules = rules::list(setting, &specs).map_err(&mut note).unwrap_or_default();
        let mut found = findings::load(setting).map_err(&mut note).ok();
        *pictures = Pictures::default();
        if let Some(found) = &mut found {
            pictures.add(found, &setting.exploration);
            Pictures::rename(found);
            reviews.mark_all(found);
        }
        reviews.mark_all(run);

        let item = |one: &ScenarioOutcome, finding| {
            let (key, manual, triage) = (one.key.clone(), one.manual.clone(), one.triage.clone());
            CaseItem { id: case_id(one, &run.about), key, manual, triage, finding }
        };
        let open = run.scenarios.iter().filter(|one| one.verdict != Verdict::Pass || !one.manual.is_empty());
        let has_failed = |key: &str| run.scenarios.iter().any(|one| one.key == key && one.verdict == Verdict::Fail);
        let found = found.iter().flat_map(|found| &found.scenarios).filter(|one| !has_failed(&one.key));
        Queue {
            revision: *revision,
            cases: open.map(|one| item(one, None)).chain(found.map(|one| item(one, Some(one.clone())))).collect(),
            rules,
            plans: specs.iter().flat_map(|spec| plans::list(setting, spec)).collect(),
            wordings: wordings::list(setting, &specs, run, &reviews),
            problems,
        }
    }

    /// Saves a decision, and names the file.
    pub(crate) fn decide(&self, Decision { id, reviewer, mut note, choice }: Decision) -> Loaded<String> {
        let (setting, run) = (&self.setting, &self.shown.run);
        let (specs, reviews) = (setting.specs(run), || Reviews::load(&setting.project.root));
        let mut record = |statement: Statement, spec| -> Loaded<PathBuf> {
            hide(&mut note, &setting.secrets_with(spec));
            reviews()?.record(&reviewer, &statement, &note)
        };
        let case = || {
            let found = findings::load(setting).map(|found| found.scenarios).unwrap_or_default();
            let case = run.scenarios.iter().chain(&found).find(|one| case_id(one, &run.about) == id).cloned();
            let spec = |case: &ScenarioOutcome| setting.spec_of(specs.as_deref().unwrap_or_default(), case);
            case.map(|case| (spec(&case), case)).ok_or_else(changed)
        };
        let path = match choice {
            Choice::Vote(opinion) => case().and_then(|(spec, case)| record(Statement::Vote(&case, opinion), spec)),
            Choice::Result(said) => {
                case().and_then(|(spec, case)| record(Statement::Result(&case, &run.about, said), spec))
            }
            Choice::Rule(approve) => rules::decide(setting, specs.as_deref().unwrap_or_default(), &id, approve),
            Choice::Plan(approve) => plans::decide(setting, setting.specs(run)?, &id, approve),
            Choice::Wording(part) => {
                let items = wordings::list(setting, specs.as_ref().map_err(Clone::clone)?, run, &reviews()?);
                let item = items.into_iter().find(|item| item.id == id).ok_or_else(changed)?;
                match part {
                    Some(part) => item.approve(&part),
                    None => record(Statement::RejectedWording { message: &item.message, wording: &item.wording }, None),
                }
            }
        };
        path.map(|path| setting.name_of(&path))
    }

    pub(crate) fn status(&mut self) -> Status {
        let (is_rerunning, live) = (self.settle(), Live::read(&self.setting.journal));
        if !is_rerunning && !live.as_ref().is_some_and(|live| live.is_running) {
            let revision = self.shown.revision;
            match self.shown.follow(&self.setting, live.as_ref()) {
                Ok(()) => drop(self.trouble.take_if(|_| self.shown.revision != revision)),
                Err(error) => self.trouble = Some(self.setting.told(&error)),
            }
        }
        let is_stopping = self.rerun.as_ref().map(|rerun| rerun.is_stopping);
        Status { revision: self.shown.revision, live, is_stopping, trouble: self.trouble.clone() }
    }

    pub(crate) fn rerun(&mut self, scope: &Scope) -> Loaded<()> {
        if self.settle() || Live::read(&self.setting.journal).is_some_and(|live| live.is_running) {
            return Err(refusal(
                "a run is under way in this project\ntwo runs at once would disturb each other's data",
            ));
        }
        (self.rerun, self.trouble) = (Some(Rerun::start(&self.setting, &self.shown.run, scope)?), None);
        Ok(())
    }

    pub(crate) fn stop(&mut self) {
        self.rerun.iter_mut().for_each(Rerun::stop);
    }

    /// Takes in a rerun that has ended, and says whether one is still under way.
    pub(crate) fn settle(&mut self) -> bool {
        if let Some(rerun) = self.rerun.take_if(Rerun::is_over) {
            let absorbed = rerun.outcome().and_then(|run| {
                let problems = run.about.problems.join("\n");
                self.shown.absorb(&self.setting, run, rerun.folder(), rerun.is_whole)?;
                let warning = format!("the run was not complete, so it has cleared nothing\n{problems}");
                if problems.is_empty() { Ok(()) } else { Err(refusal(warning)) }
            });
            self.trouble = absorbed.err().map(|error| self.setting.told(&error));
        }
        self.rerun.is_some()
    }
}
