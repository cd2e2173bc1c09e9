//! Carries out one task, and verifies the laws that bear on it. A [`Probe`] notes each breach with the steps that show it.

use std::collections::BTreeSet;
use std::rc::Rc;

use sayso_core::driver::Driver;
use sayso_core::step::{Action, Gesture, Keys, Kind, Law, Set, Step, Value, quote};
use sayso_law::main_list;
use sayso_oracle::inventory::Control;
use sayso_oracle::{Finding, Truth, View};

use crate::WORDS;
use crate::budget::Budget;
use crate::risk::{Risk, destination};
use crate::signature::{is_furniture, plain, template};
use crate::task::{Job, Task};
use crate::walk::Walk;

/// A breach that has been seen once.
pub(crate) struct Suspicion {
    pub law: Law,
    /// What it is about, in the page's words. Breaches of one law about the same thing are one defect.
    pub about: String,
    /// From where the task began. The last is the law's.
    pub steps: Vec<Step>,
}

/// What probes pass on to one another.
#[derive(Default)]
pub(crate) struct Lessons {
    /// The lists whose count or total has once agreed with them, and so is known to be theirs.
    agreed: BTreeSet<String>,
    /// How many values have been made up.
    pub made: usize,
    /// The texts that a model has had typed.
    pub dictated: Vec<String>,
}

impl Lessons {
    /// A page that repeats "undefined", "Not found" or the address of no picture as it was typed is not at fault.
    fn is_echo(&self, law: Law, observed: &str) -> bool {
        let observed = observed.to_lowercase();
        let is_in_it = |text: &String| {
            text.to_lowercase()
                .split(|letter: char| !letter.is_ascii_alphanumeric())
                .all(|word| observed.contains(word))
        };
        matches!(law, Law::NoRawValue | Law::NoBrokenLink | Law::NoBrokenImage | Law::Count | Law::Total)
            && self
                .dictated
                .iter()
                .filter(|text| law == Law::NoBrokenImage || text.contains(char::is_alphabetic))
                .any(is_in_it)
    }
}

pub(crate) struct Probe<'p, 'a, D> {
    pub walk: &'p mut Walk<'a, D>,
    pub budget: &'p Budget,
    pub lessons: &'p mut Lessons,
    pub random: &'p mut fastrand::Rng,
    pub today: jiff::civil::Date,
    pub may_write: bool,
    /// All that has been done.
    pub steps: Vec<Step>,
    pub suspicions: Vec<Suspicion>,
    /// The options of a drop-down that had to be opened.
    pub options: Vec<String>,
    /// The latest action has changed which rows the main list has, or their order.
    pub has_changed_rows: bool,
    /// It has left the list with fewer rows.
    pub has_narrowed: bool,
}

pub(crate) fn gesture(gesture: Gesture, set: Set) -> Step {
    Step::Act(Action::Gesture(gesture, set))
}

pub(crate) fn press(key: &str) -> Step {
    Step::Act(Action::Press(Keys { modifiers: Vec::new(), key: key.into() }))
}

/// A name without the count at its end.
pub(crate) fn uncounted(name: &str) -> &str {
    Some(name.trim_end_matches(|letter: char| letter.is_numeric() || " ()".contains(letter)))
        .filter(|rest| !rest.is_empty())
        .unwrap_or(name)
}

/// Each method gives nothing where the task cannot go on.
impl<D: Driver> Probe<'_, '_, D> {
    pub async fn carry_out(&mut self, task: &Task) -> Option<()> {
        let control = &task.control;
        match &task.job {
            Job::Click => self.try_control(task).await,
            Job::Open(title) => {
                let about = format!("the rows of {}", quote(&self.view().inventory().heading));
                self.try_control(task).await?;
                self.verify(Law::Detail, title, &about, self.steps.clone());
                Some(())
            }
            Job::Remove(title) => self.remove(control, title).await,
            Job::Search => self.search(control).await,
            Job::Dropdown => self.dropdown(task).await,
            Job::Column(column) => self.click_twice(control, Law::Sorting, column).await,
            Job::Chips(chips) => self.chips(control, chips).await,
            Job::Facet => self.facet(control).await,
            Job::Page => self.click_twice(control, Law::Paging, &control.name).await,
            Job::Send(form) => self.send(form).await,
            Job::Cancel(form) => self.cancel(form).await,
            Job::Mislead(form) => self.mislead(form).await,
            Job::Register(form) => self.register(form).await,
        }
    }

    pub fn view(&self) -> Rc<View> {
        self.walk.view()
    }

    pub async fn take(&mut self, step: Step) -> Option<Step> {
        let is_action = matches!(step, Step::Act(_));
        (!is_action || self.budget.spend()).then_some(())?;
        let rows = self.rows();
        self.walk.take(&step).await.then_some(())?;
        let (before, after) = (rows.unwrap_or_default(), self.rows().unwrap_or_default());
        self.has_changed_rows = before != after;
        self.has_narrowed =
            after.len() < before.len() || self.has_changed_rows && after.iter().all(|row| !before.contains(row));
        self.steps.push(step.clone());
        if is_action {
            self.look_over();
        }
        Some(step)
    }

    pub async fn take_all(&mut self, steps: Vec<Step>) -> Option<()> {
        for step in steps {
            self.take(step).await?;
        }
        Some(())
    }

    /// What the law comes to, and what was observed.
    fn weigh(&self, law: Law, subject: Option<&Value>) -> (Truth, String) {
        let Finding { truth, observed, .. } = self.walk.trial.verify(law, subject);
        // A made-up word is no picture's address, and that is not the app's fault.
        let is_made_up = law == Law::NoBrokenImage && self.walk.made.iter().any(|(_, made)| observed.contains(made));
        let is_own_doing = truth == Truth::False && (is_made_up || self.lessons.is_echo(law, &observed));
        (if is_own_doing { Truth::Unknown } else { truth }, observed)
    }

    /// Verifies what holds after any action.
    pub fn look_over(&mut self) {
        let view = self.view();
        for law in [Law::NoException, Law::NoServerError, Law::NoBrokenImage, Law::NoRawValue] {
            if let (Truth::False, observed) = self.weigh(law, None) {
                self.suspect(law, "", &observed, self.steps.clone());
            }
        }
        let page = view.inventory();
        for law in [Law::Count, Law::Total] {
            let list = format!("{law} {} {:?}", template(&page.url), main_list(page).map(|list| &list.shape));
            match self.weigh(law, None).0 {
                Truth::True => drop(self.lessons.agreed.insert(list)),
                Truth::False if self.lessons.agreed.contains(&list) => {
                    self.suspect(law, "", &quote(&page.heading), self.steps.clone())
                }
                _ => {}
            }
        }
    }

    fn suspect(&mut self, law: Law, subject: &str, about: &str, mut steps: Vec<Step>) {
        steps.push(Step::Verify { law, subject: law.has_subject().then(|| self.walk.value(subject)) });
        self.suspicions.push(Suspicion { law, about: about.into(), steps });
    }

    /// `steps` are those that it takes to show a breach.
    pub fn verify(&mut self, law: Law, subject: &str, about: &str, steps: Vec<Step>) -> Truth {
        let (truth, _) = self.weigh(law, Some(&Value::Text(subject.into())));
        if truth == Truth::False {
            self.suspect(law, subject, about, steps);
        }
        truth
    }

    /// The control as it is now, though the page may have been drawn or loaded anew.
    pub fn relocate(&self, control: &Control) -> Option<Control> {
        let view = self.view();
        let all = || view.inventory().controls.iter().filter(|other| other.kind == control.kind);
        let is_twin = |other: &&Control| {
            (plain(&other.name), &other.identifier, other.row, other.region)
                == (plain(&control.name), &control.identifier, control.row, control.region)
        };
        all().find(|other| other.handle == control.handle).or_else(|| all().find(is_twin)).cloned()
    }

    pub fn naming(&self, control: &Control) -> Option<Set> {
        self.walk.naming(self.relocate(control).filter(|now| !now.is_barred)?.handle)
    }

    pub async fn click(&mut self, control: &Control) -> Option<Step> {
        self.take(gesture(Gesture::Click, self.naming(control)?)).await
    }

    /// The browser's own dialog keeps the page from being read, so it is answered at once.
    pub async fn answer(&mut self, accept: bool) -> Option<()> {
        if self.view().inventory().overlay == Some(Kind::BrowserDialog) {
            self.take(Step::Act(Action::Answer { accept, text: None })).await?;
        }
        Some(())
    }

    async fn try_control(&mut self, task: &Task) -> Option<()> {
        let control = &task.control;
        // With a listener, a click may rightly find nothing to do.
        let may_be_dead = matches!(control.kind, Kind::Button | Kind::Link)
            && control.is_worded
            && destination(control).is_none()
            && !(control.listens || control.submits || control.opens || WORDS.has("quiet", &control.name));
        if may_be_dead {
            self.take(gesture(Gesture::Hover, self.naming(control)?)).await?;
        }
        self.click(control).await?;
        let name = quote(&control.name);
        if may_be_dead && self.view().inventory().overlay != Some(Kind::BrowserDialog) {
            let about = if is_furniture(control) && control.kind == Kind::Link {
                format!("links in the {}", control.region)
            } else {
                name.clone()
            };
            self.verify(Law::Effect, "", &about, self.steps.clone());
        }
        self.answer(task.risk == Risk::Writes).await?;
        if task.risk == Risk::Looks {
            let address = template(&self.view().inventory().url);
            let is_found = self.verify(Law::NoBrokenLink, "", &address, self.steps.clone()) == Truth::True;
            if is_found && task.is_everywhere {
                self.verify(Law::Destination, uncounted(&control.name), &name, self.steps.clone());
            }
        }
        Some(())
    }

    async fn remove(&mut self, control: &Control, title: &str) -> Option<()> {
        let had_dialog = self.view().has_dialog();
        let is_asked = |view: &View| view.has_dialog() && (!had_dialog || view.snapshot().dialog.is_some());
        self.click(control).await?;
        let (name, mut start) = (quote(control.name.split_whitespace().next().unwrap_or("Delete")), 0);
        if is_asked(&self.view()) && self.take(Step::Act(Action::Answer { accept: false, text: None })).await.is_some()
        {
            self.verify(Law::Cancellation, "", &name, self.steps.clone());
            start = self.steps.len();
            self.click(control).await?;
        }
        if is_asked(&self.view()) {
            self.take(Step::Act(Action::Answer { accept: true, text: None })).await?;
        }
        self.verify(Law::Removal, title, &name, self.steps[start..].to_vec());
        Some(())
    }
}
