//! The jobs that have not started, and the locks of those that are running.

use std::collections::{HashSet, VecDeque};

use crate::{ALONE, Job};

pub(crate) struct Queue<'a> {
    jobs: &'a [Job],
    waiting: VecDeque<usize>,
    running: Vec<usize>,
}

impl<'a> Queue<'a> {
    pub fn new(jobs: &'a [Job]) -> Self {
        Self { jobs, waiting: (0..jobs.len()).collect(), running: Vec::new() }
    }

    /// Takes the first job that may run now. Jobs that share a lock keep their order, and none overtakes one that must
    /// run alone.
    pub fn start(&mut self) -> Option<usize> {
        let locks = |job: &usize| self.jobs[*job].locks.iter().map(String::as_str);
        let mut taken: HashSet<&str> = self.running.iter().flat_map(locks).collect();
        for (place, job) in self.waiting.iter().enumerate() {
            if taken.contains(ALONE) || locks(job).any(|lock| lock == ALONE) && !self.running.is_empty() {
                return None;
            }
            if locks(job).all(|lock| !taken.contains(lock)) {
                self.running.push(*job);
                return self.waiting.remove(place);
            }
            taken.extend(locks(job));
        }
        None
    }

    pub fn finish(&mut self, job: usize) {
        self.running.retain(|other| *other != job);
    }

    pub fn is_running(&self) -> bool {
        !self.running.is_empty()
    }

    pub fn into_waiting(self) -> VecDeque<usize> {
        self.waiting
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_lock_is_held_by_one_job_at_a_time_and_in_order() {
        let jobs = crate::jobs(&["@lock:a", "@lock:a @lock:b", "@lock:b", "", "@serial", ""]);
        let mut queue = Queue::new(&jobs);
        let mut after = |finished: &[usize]| {
            finished.iter().for_each(|job| queue.finish(*job));
            std::iter::from_fn(|| queue.start()).collect::<Vec<_>>()
        };
        assert_eq!(after(&[]), [0, 3]);
        assert_eq!(after(&[0]), [1]);
        assert_eq!(after(&[1]), [2]);
        assert_eq!(after(&[2]), [0; 0]);
        assert_eq!(after(&[3]), [4]);
        assert_eq!(after(&[4]), [5]);
    }
}
