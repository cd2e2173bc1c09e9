//! The crawl. It looks at a page, notes what there is to try, and takes the most promising task, here or elsewhere.

use std::collections::BTreeSet;
use std::path::Path;
use std::rc::Rc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use sayso_core::driver::{Guard, Sessions};
use sayso_core::secret::{Secret, deduplicate, hide};
use sayso_core::step::{Kind, Law, Step};
use sayso_law::{PHRASES, words};
use sayso_model::Client;
use sayso_oracle::View;
use sayso_oracle::inventory::Inventory;
use sayso_runner::Settings;

use crate::adviser::Adviser;
use crate::budget::Budget;
use crate::chart::{Chart, Upshot};
use crate::confirmation::Scene;
use crate::exploration::{Ending, Exploration, Finding};
use crate::frontier::Frontier;
use crate::probe::{Lessons, Probe, Suspicion};
use crate::risk::{Caution, Risk, Standing};
use crate::task::{Job, Task, tasks};
use crate::trail::{self, Leg, Spot, Way};
use crate::travel::SHORT_WAY;
use crate::walk::Walk;

/// How long a control or a law is waited for before anything is confirmed.
const HASTY_GRACE: Duration = Duration::from_millis(300);
const HASTY_PATIENCE: Duration = Duration::from_secs(8);
const RELOADS: usize = 6;

/// What an exploration is told.
pub struct Brief<'a> {
    pub settings: &'a Settings,
    /// The browser's. Unless it is read-only, forms are sent and data is changed.
    pub guard: &'a Guard,
    /// One of the project's users.
    pub user: Option<&'a str>,
    /// Is asked for uncovered functions when the crawl stalls.
    pub model: Option<&'a Client>,
    pub time: Option<Duration>,
    pub actions: Option<usize>,
    /// Where the findings will be saved.
    pub folder: &'a Path,
    /// Is told of each operation and each suspicion, without secrets.
    pub tell: &'a dyn Fn(&str),
}

pub(crate) struct Crawl<'a, S: Sessions> {
    pub sessions: &'a mut S,
    pub brief: &'a Brief<'a>,
    pub hasty: &'a Settings,
    pub budget: Budget,
    random: fastrand::Rng,
    lessons: Lessons,
    pub caution: Caution<'a>,
    pub adviser: Option<Adviser<'a>>,
    /// The steps with which each session registers an account.
    pub entrance: Vec<Step>,
    pub has_registered: bool,
    /// What a visitor had left to try at the registration.
    pub postponed: Option<Frontier>,
    pub secrets: Vec<Secret>,
    pub walk: Option<Walk<'a, S::Driver>>,
    pub sessions_opened: usize,
    /// The address of a session's first page.
    pub home: String,
    pub legs: Vec<Leg>,
    pub spot: Spot,
    pub chart: Chart,
    pub frontier: Frontier,
    /// The states that have been reloaded to see that something was saved; nothing once that has failed.
    reloaded: Option<BTreeSet<usize>>,
    pub suspected: BTreeSet<String>,
    pub findings: Vec<Finding>,
    pub unconfirmed: usize,
}

/// Explores until all has been tried or the budget is spent. It is an error if not even the first page opens.
pub async fn explore(sessions: &mut impl Sessions, brief: &Brief<'_>) -> Result<Exploration, String> {
    let (settings, started) = (brief.settings, Instant::now());
    let (grace, patience) = (settings.grace.min(HASTY_GRACE), settings.patience.min(HASTY_PATIENCE));
    let hasty = Settings { grace, patience, screenshots: None, timeout: None, ..settings.clone() };
    let account = brief.user.map(|user| settings.setup.account(user)).transpose()?.flatten();
    let username = account.and_then(|account| account.username().ok().flatten());
    let standing = match account {
        Some(account) => Standing::User([account.name.to_owned()].into_iter().chain(username.clone()).collect()),
        None if brief.guard.is_read_only => Standing::Visitor,
        None => Standing::Applicant,
    };
    let mut crawl = Crawl {
        sessions,
        brief,
        hasty: &hasty,
        budget: Budget::new(brief.time, brief.actions, settings.interrupt.clone()),
        random: fastrand::Rng::with_seed(settings.seed),
        lessons: Lessons::default(),
        caution: Caution { standing, ..Caution::new(&hasty) },
        adviser: brief.model.map(Adviser::new),
        entrance: Vec::new(),
        has_registered: false,
        postponed: None,
        secrets: settings.secrets.clone(),
        walk: None,
        sessions_opened: 0,
        home: String::new(),
        legs: Vec::new(),
        spot: Spot::default(),
        chart: Chart::default(),
        frontier: Frontier::default(),
        reloaded: Some(BTreeSet::new()),
        suspected: BTreeSet::new(),
        findings: Vec::new(),
        unconfirmed: 0,
    };
    if let Some(username) =
        username.filter(|_| !brief.guard.is_read_only && account.is_some_and(|one| one.has_password()))
    {
        crawl.mistype(&username).await;
    }
    crawl.restart().await.map_err(|trouble| crawl.hidden(&trouble))?;
    let first = crawl.probe(async |probe| {
        probe.look_over();
        Some(())
    });
    let first = first.await;
    crawl.conclude(first, false).await;
    let ending = crawl.go_on().await;
    crawl.leave().await;
    Ok(Exploration::of(crawl, ending, started.elapsed()))
}

/// What came of a probe.
#[derive(Default)]
pub(crate) struct Probed {
    pub is_done: bool,
    /// It began outside any dialog, and brought no message that something was done.
    is_quiet: bool,
    pub steps: Vec<Step>,
    suspicions: Vec<Suspicion>,
    options: Vec<String>,
}

impl<'a, S: Sessions> Crawl<'a, S> {
    async fn go_on(&mut self) -> Ending {
        while self.budget.is_left() {
            if self.walk.is_none()
                && let Err(trouble) = self.restart().await
                && self.budget.is_left()
            {
                return Ending::Breakdown(self.hidden(&trouble));
            }
            let offered = self.offered();
            let is_in_dialog = self.view().is_some_and(|view| view.inventory().overlay == Some(Kind::Dialog));
            let next = self.frontier.next(&offered, is_in_dialog, &mut self.random);
            let next = next.map(|next| (next.state, next.task.key.clone(), Rc::clone(&next.way), next.is_remote));
            if self.adviser.as_ref().is_some_and(|adviser| adviser.is_due(next.is_some(), self.budget.spent.get())) {
                self.consult(next.is_some()).await;
                continue;
            }
            let Some((state, key, way, is_remote)) = next else {
                if self.resign().await {
                    continue;
                }
                return Ending::Complete;
            };
            let is_offered = |crawl: &Self| crawl.offered().iter().any(|task| task.key == key);
            if offered.iter().any(|task| task.key == key) || !is_remote && self.travel(state, &way, &is_offered).await {
                self.work(&key).await;
            } else if !is_remote && way.length() > SHORT_WAY {
                self.frontier.put_off(&way);
            } else if self.start_over(&way, &is_offered).await {
                self.work(&key).await;
            } else {
                self.frontier.give_up(&key);
                self.frontier.forget(&way);
                self.take_stock(false);
            }
        }
        if self.hasty.interrupt.is_raised() { Ending::Interrupted } else { Ending::Budget }
    }

    pub fn hidden(&self, text: &str) -> String {
        let mut text = text.to_owned();
        hide(&mut text, &self.secrets);
        text
    }

    pub async fn leave(&mut self) {
        if let Some(walk) = self.walk.take() {
            self.secrets.extend_from_slice(walk.trial.secrets());
            deduplicate(&mut self.secrets);
            walk.close().await;
        }
    }

    async fn open(&mut self, user: Option<&str>) -> Result<(), String> {
        self.leave().await;
        self.sessions_opened += 1;
        self.walk = Some(Walk::open(self.sessions, self.hasty, self.brief.guard, user, self.sessions_opened).await?);
        self.legs.clear();
        Ok(())
    }

    pub async fn restart(&mut self) -> Result<(), String> {
        self.open(self.brief.user).await?;
        if !self.entrance.is_empty() && !self.enter().await {
            self.resign().await;
            self.open(None).await?;
        }
        self.arrive();
        self.home.clone_from(&self.spot.address);
        self.take_stock(false);
        Ok(())
    }

    async fn mistype(&mut self, username: &str) {
        if self.open(None).await.is_ok() {
            let probed = self.probe(async |probe| probe.mistype(username).await).await;
            let scene =
                Scene { legs: Vec::new(), spot: Spot { state: 0, address: self.home.clone() }, entrance: Vec::new() };
            for suspicion in probed.suspicions {
                self.confirm(suspicion, &scene).await;
            }
        }
        self.leave().await;
    }

    fn tasks_of(&self, page: &Inventory) -> Vec<Task> {
        tasks(page, self.spot.state, &self.caution)
    }

    pub fn view(&self) -> Option<Rc<View>> {
        self.walk.as_ref().map(Walk::view)
    }

    fn offered(&self) -> Vec<Task> {
        self.view().map(|view| self.tasks_of(view.inventory())).unwrap_or_default()
    }

    /// An address as `go to` takes it.
    pub fn address(&self, url: &str) -> String {
        let own = url::Url::parse(url).ok().filter(|url| url.origin() == self.hasty.url.origin());
        own.map_or(url.into(), |url| url[url::Position::BeforePath..].trim_end_matches('#').into())
    }

    fn arrive(&mut self) {
        let Some(view) = self.view() else { return };
        self.spot = Spot { state: self.chart.state_of(view.inventory()), address: self.address(&view.inventory().url) };
        if let Some(adviser) = &mut self.adviser {
            adviser.watch(&view, self.chart.len(), self.budget.spent.get());
        }
    }

    /// Notes what the page offers, and how it was reached.
    fn take_stock(&mut self, has_stayed: bool) {
        let way = Rc::new(Way { legs: trail::direct(&self.legs), address: self.spot.address.clone() });
        let (mut tasks, most) =
            (self.offered(), if self.brief.guard.is_read_only { Risk::Looks } else { Risk::Writes });
        let steps = || [self.entrance.clone(), trail::steps(&self.home, &way.legs, &way.address)].concat();
        self.chart.note(self.spot.state, &tasks, &way, steps);
        tasks.retain(|task| task.risk <= most);
        self.frontier.note(self.spot.state, tasks, &way, has_stayed);
    }

    pub async fn probe(&mut self, work: impl AsyncFnOnce(&mut Probe<'_, 'a, S::Driver>) -> Option<()>) -> Probed {
        let (guard, Some(walk)) = (self.brief.guard, &mut self.walk) else { return Probed::default() };
        let (stopped, before) = (guard.stopped.load(Relaxed), walk.view());
        let mut probe = Probe {
            walk,
            budget: &self.budget,
            lessons: &mut self.lessons,
            random: &mut self.random,
            today: self.hasty.now.clone().unwrap_or_else(jiff::Zoned::now).date(),
            may_write: !guard.is_read_only,
            steps: Vec::new(),
            suspicions: Vec::new(),
            options: Vec::new(),
            has_changed_rows: false,
            has_narrowed: false,
        };
        let is_done = work(&mut probe).await.is_some();
        probe.answer(false).await;
        let Probe { steps, mut suspicions, options, .. } = probe;
        let after = walk.view();
        self.secrets.extend_from_slice(walk.trial.secrets());
        deduplicate(&mut self.secrets);
        let told = steps.iter().map(Step::to_string).chain(walk.refused.take()).collect::<Vec<_>>().join("; ");
        if !told.is_empty() {
            (self.brief.tell)(&self.hidden(&format!("#{} {told}", self.spot.state)));
        }
        // An app whose request was stopped is not at fault for what follows.
        suspicions.retain(|_| guard.stopped.load(Relaxed) == stopped);
        let before = before.inventory();
        let mut news = after.inventory().notices.iter().filter(|notice| !before.notices.contains(notice));
        let is_quiet = before.overlay.is_none() && !news.any(|notice| PHRASES.has("success", &notice.text));
        Probed { is_done, is_quiet, steps, suspicions, options }
    }

    /// Adds a probe to the trail, and confirms what it suspects. That ends the session.
    pub async fn conclude(&mut self, probed: Probed, may_write: bool) {
        let entrance = self.brief.user.map_or_else(|| self.entrance.clone(), |user| vec![Step::ActAs(user.into())]);
        let scene = Scene { legs: self.legs.clone(), spot: self.spot.clone(), entrance };
        let Some(view) = self.view() else { return };
        let page = view.inventory();
        if !self.hasty.allows(&page.url) || page.overlay == Some(Kind::BrowserDialog) || view.snapshot().tabs.len() > 3
        {
            self.leave().await;
        } else {
            self.arrive();
            let has_only_moved = probed.steps.len() == 1 && self.spot != scene.spot && probed.is_quiet;
            let leg = Leg {
                from: scene.spot.clone(),
                to: self.spot.clone(),
                steps: probed.steps,
                writes: may_write && !has_only_moved,
            };
            self.legs.extend((!leg.steps.is_empty()).then_some(leg));
            self.take_stock(self.spot.address == scene.spot.address);
        }
        for suspicion in probed.suspicions {
            self.confirm(suspicion, &scene).await;
        }
    }

    async fn work(&mut self, key: &str) {
        let (Some(task), Some(before)) = (self.offered().into_iter().find(|task| task.key == key), self.view()) else {
            return;
        };
        let from = self.spot.state;
        self.frontier.begin(&task, from);
        let mut probed = self.probe(async |probe| probe.carry_out(&task).await).await;
        let Some(after) = self.view() else { return };
        let (before, after) = (before.inventory(), after.inventory());
        let news = after.notices.iter().find(|notice| !before.notices.contains(notice));
        let message = news.filter(|_| task.risk == Risk::Writes).map(|notice| notice.text.clone());
        let (steps, options) = (probed.steps.clone(), std::mem::take(&mut probed.options));
        if task.risk == Risk::Writes {
            self.revisit(&task, before, after);
        }
        let entrance = (matches!(task.job, Job::Register(_)) && probed.is_done).then(|| {
            [trail::steps(&self.home, &trail::direct(&self.legs), &self.spot.address), steps.clone()].concat()
        });
        self.conclude(probed, task.risk == Risk::Writes).await;
        self.frontier.has_led(&task, self.spot.state);
        self.chart.record(&task, Upshot { from, to: self.spot.state, steps: &steps, options, message });
        match entrance {
            Some(entrance) => self.join(entrance).await,
            None => self.check_saving().await,
        }
    }

    /// A link whose count has changed, or that the write speaks of ("Add to shelf"), is followed at once.
    fn revisit(&mut self, write: &Task, before: &Inventory, after: &Inventory) {
        let said = words(&write.control.name);
        for link in self.tasks_of(after).into_iter().filter(Task::is_navigation) {
            let has_changed =
                before.url == after.url && before.controls.iter().all(|old| old.name != link.control.name);
            let is_named = words(&link.control.name)
                .iter()
                .skip_while(|word| said.first() == Some(word))
                .any(|word| word.len() > 3 && said.contains(word));
            self.frontier.revisit(&link.key, (has_changed || is_named) && link.key != write.key);
        }
    }

    /// Reloads when a state first lists something that was made up. An app that has lost it is not asked again.
    pub async fn check_saving(&mut self) {
        let (Some(walk), Some(reloaded)) = (&self.walk, &mut self.reloaded) else { return };
        let view = walk.view();
        let page = view.inventory();
        let is_listed = |text: &&String| {
            page.lines.iter().any(|line| line.row.is_some() && !line.is_passing && line.text == **text)
        };
        let saved = walk.made.iter().map(|(_, text)| text).find(is_listed).filter(|_| page.overlay.is_none()).cloned();
        let Some(saved) = saved.filter(|_| reloaded.len() < RELOADS && reloaded.insert(self.spot.state)) else {
            return;
        };
        let probed = self.probe(async |probe| probe.reload(&saved).await).await;
        if probed.suspicions.iter().any(|suspicion| suspicion.law == Law::Saving) {
            self.reloaded = None;
        }
        self.conclude(probed, false).await;
    }
}
