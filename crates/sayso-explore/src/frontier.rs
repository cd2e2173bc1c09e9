//! The tasks that wait, and which is next. A [`Frontier`] prefers what is at hand, what is unlike all that was done, and
//! states that have had little.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use crate::risk::destination;
use crate::task::Task;
use crate::trail::Way;

/// How often a link of the furniture is followed again because a write has spoken of it.
const REVISITS: usize = 3;
const FAMILY_MEMBERS: usize = 12;

pub(crate) struct Waiting {
    pub state: usize,
    pub task: Task,
    /// The shortest way on which it has been on offer.
    pub way: Rc<Way>,
    /// It can be reached only by taking a long way again.
    pub is_remote: bool,
}

#[derive(Default)]
pub(crate) struct Frontier {
    waiting: Vec<Waiting>,
    done: BTreeSet<String>,
    /// How many tasks each state has had.
    tried: BTreeMap<usize, i32>,
    /// How often each deed has been done, wherever that was.
    deeds: BTreeMap<String, i32>,
    /// The tasks that came up on a page that was already in view, and so may soon be gone again.
    uncovered: BTreeSet<String>,
    /// For each family, the state that each member has led to.
    families: BTreeMap<String, Vec<usize>>,
    /// The links that are to be followed again: whether at once, and how often they have been.
    revisits: BTreeMap<String, (bool, usize)>,
}

impl Frontier {
    /// If the latest operation `has_stayed` on its page, it has uncovered the tasks that are new.
    pub fn note(&mut self, state: usize, tasks: Vec<Task>, way: &Rc<Way>, has_stayed: bool) {
        for task in tasks.into_iter().filter(|task| !self.done.contains(&task.key)) {
            match self.waiting.iter_mut().find(|one| one.task.key == task.key) {
                Some(one) if way.length() < one.way.length() => {
                    (one.state, one.way, one.is_remote) = (state, Rc::clone(way), false)
                }
                Some(_) => {}
                None => {
                    self.uncovered.extend(has_stayed.then(|| task.key.clone()));
                    self.waiting.push(Waiting { state, task, way: Rc::clone(way), is_remote: false });
                }
            }
        }
    }

    /// `offered` are the tasks of the page in view. A dialog is done with before it is left.
    pub fn next(&self, offered: &[Task], is_in_dialog: bool, random: &mut fastrand::Rng) -> Option<&Waiting> {
        let mut score = |Waiting { state, task, way, is_remote }: &Waiting| {
            let reached = self.families.get(&task.family).map_or(&[][..], Vec::as_slice);
            let repeats = reached.len() - reached.iter().collect::<BTreeSet<_>>().len();
            let urgency = match self.revisits.get(&task.key) {
                Some((true, _)) => 110,
                Some((false, _)) => 30,
                // One more link may always be a broken one.
                None if reached.len() >= FAMILY_MEMBERS || repeats > 0 && destination(&task.control).is_none() => {
                    return None;
                }
                None if repeats > 0 => -20 - repeats as i32,
                None => task.urgency - 15 * reached.len().min(2) as i32 - self.staleness(task),
            };
            let place = match offered.iter().any(|own| own.key == task.key) {
                true => 20 * i32::from(is_in_dialog || self.uncovered.contains(&task.key)),
                false if *is_remote => -200 - way.length().min(200) as i32,
                false => -22 - way.length().min(12) as i32,
            };
            let wear =
                if task.is_everywhere { 0 } else { 2 * self.tried.get(state).map_or(0, |tried| *tried.min(&20)) };
            Some(urgency + place - wear + random.i32(0..6))
        };
        self.waiting
            .iter()
            .filter_map(|one| Some((score(one)?, one)))
            .max_by_key(|(score, _)| *score)
            .map(|(_, one)| one)
    }

    /// What has been done elsewhere is likely to run the same code here.
    fn staleness(&self, task: &Task) -> i32 {
        task.deed().and_then(|deed| self.deeds.get(&deed)).map_or(0, |times| 9 * times.min(&5))
    }

    pub fn begin(&mut self, task: &Task, state: usize) {
        task.deed().into_iter().for_each(|deed| *self.deeds.entry(deed).or_default() += 1);
        self.give_up(&task.key);
        self.revisits.entry(task.key.clone()).and_modify(|(is_due, _)| *is_due = false);
        *self.tried.entry(state).or_default() += i32::from(!task.is_everywhere);
    }

    pub fn has_led(&mut self, task: &Task, state: usize) {
        self.families.entry(task.family.clone()).or_default().push(state);
    }

    pub fn give_up(&mut self, key: &str) {
        self.done.insert(key.into());
        self.waiting.retain(|one| one.task.key != key);
    }

    /// The way no longer leads where it did. Its tasks wait again if they are seen again.
    pub fn forget(&mut self, way: &Rc<Way>) {
        self.waiting.retain(|one| !Rc::ptr_eq(&one.way, way));
    }

    /// The tasks on this way wait until nothing nearer does.
    pub fn put_off(&mut self, way: &Rc<Way>) {
        self.waiting.iter_mut().filter(|one| Rc::ptr_eq(&one.way, way)).for_each(|one| one.is_remote = true);
    }

    /// Takes up the tasks of an earlier frontier in place of its own, but for those that have been done since.
    pub fn resume(&mut self, earlier: Self) {
        self.done.extend(earlier.done);
        self.waiting = earlier.waiting.into_iter().filter(|one| !self.done.contains(&one.task.key)).collect();
    }

    /// After a write, the page that a link leads to may have more to show.
    pub fn revisit(&mut self, key: &str, is_due: bool) {
        let times = self.revisits.get(key).map_or(0, |(_, times)| *times);
        if times < if is_due { REVISITS } else { 1 } && (self.done.remove(key) || is_due) {
            self.revisits.insert(key.into(), (is_due, times + 1));
        }
    }
}

#[cfg(test)]
mod tests {
    use sayso_core::step::Kind;
    use sayso_oracle::inventory::Control;

    use super::*;
    use crate::risk::Risk;
    use crate::task::Job;

    fn task(state: usize, name: &str, urgency: i32) -> Task {
        let (key, control) = (format!("{state} {name}"), Control::new(Kind::Button, name));
        let (job, risk) = (Job::Click, Risk::Looks);
        Task { family: key.clone(), key, job, control, risk, urgency, is_everywhere: false, is_in_rows: false }
    }

    fn way() -> Rc<Way> {
        Rc::new(Way { legs: Vec::new(), address: "/".into() })
    }

    fn next(frontier: &Frontier, offered: &[Task]) -> String {
        frontier.next(offered, false, &mut fastrand::Rng::with_seed(1)).unwrap().task.key.clone()
    }

    #[test]
    fn what_is_new_comes_before_what_was_done_elsewhere() {
        let (mut frontier, tasks) =
            (Frontier::default(), [task(2, "Export", 60), task(2, "Merge", 50), task(2, "Undo", 40)]);
        frontier.note(2, tasks[..2].to_vec(), &way(), false);
        assert_eq!(next(&frontier, &tasks), "2 Export");
        (0..2).for_each(|state| frontier.begin(&task(state, "Export", 60), state));
        assert_eq!(next(&frontier, &tasks), "2 Merge");
        frontier.note(2, tasks.to_vec(), &way(), true);
        assert_eq!(next(&frontier, &tasks), "2 Undo");
    }

    #[test]
    fn a_task_that_is_put_off_comes_last_unless_it_is_at_hand() {
        let (mut frontier, far, pay) = (Frontier::default(), way(), task(1, "Pay", 90));
        frontier.note(1, vec![pay.clone()], &far, false);
        frontier.note(2, vec![task(2, "Help", 10)], &way(), false);
        frontier.put_off(&far);
        assert_eq!([next(&frontier, &[]), next(&frontier, &[pay])], ["2 Help", "1 Pay"]);
        frontier.give_up("2 Help");
        assert_eq!(next(&frontier, &[]), "1 Pay");
    }
}
