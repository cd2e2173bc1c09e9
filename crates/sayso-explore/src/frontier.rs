//! The tasks that wait, and which is next. A [`Frontier`] prefers what is at hand, and states that have had little.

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
}

#[derive(Default)]
pub(crate) struct Frontier {
    waiting: Vec<Waiting>,
    done: BTreeSet<String>,
    /// How many tasks each state has had.
    tried: BTreeMap<usize, i32>,
    /// For each family, the state that each member has led to.
    families: BTreeMap<String, Vec<usize>>,
    /// The links that are to be followed again: whether at once, and how often they have been.
    revisits: BTreeMap<String, (bool, usize)>,
}

impl Frontier {
    pub fn note(&mut self, state: usize, tasks: Vec<Task>, way: &Rc<Way>) {
        for task in tasks.into_iter().filter(|task| !self.done.contains(&task.key)) {
            match self.waiting.iter_mut().find(|one| one.task.key == task.key) {
                Some(one) if way.length() < one.way.length() => (one.state, one.way) = (state, Rc::clone(way)),
                Some(_) => {}
                None => self.waiting.push(Waiting { state, task, way: Rc::clone(way) }),
            }
        }
    }

    /// `offered` are the tasks of the page in view. A dialog is done with before it is left.
    pub fn next(&self, offered: &[Task], is_in_dialog: bool, random: &mut fastrand::Rng) -> Option<&Waiting> {
        let mut score = |Waiting { state, task, way }: &Waiting| {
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
                None => task.urgency - 15 * reached.len().min(2) as i32,
            };
            let place = match offered.iter().any(|own| own.key == task.key) {
                true => 20 * i32::from(is_in_dialog),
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

    pub fn begin(&mut self, task: &Task, state: usize) {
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
