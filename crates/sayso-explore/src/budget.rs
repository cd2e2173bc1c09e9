//! How much an exploration may still do.

use std::cell::Cell;
use std::time::{Duration, Instant};

use sayso_runner::Interrupt;

pub(crate) struct Budget {
    deadline: Option<Instant>,
    most: usize,
    pub spent: Cell<usize>,
    interrupt: Interrupt,
}

impl Budget {
    pub fn new(time: Option<Duration>, actions: Option<usize>, interrupt: Interrupt) -> Self {
        let deadline = time.and_then(|time| Instant::now().checked_add(time));
        Self { deadline, most: actions.unwrap_or(usize::MAX), spent: Cell::new(0), interrupt }
    }

    pub fn has_time(&self) -> bool {
        self.deadline.is_none_or(|deadline| Instant::now() < deadline) && !self.interrupt.is_raised()
    }

    pub fn is_left(&self) -> bool {
        self.has_time() && self.spent.get() < self.most
    }

    /// Whether one more action may be taken.
    pub fn spend(&self) -> bool {
        self.is_left().then(|| self.spent.update(|spent| spent + 1)).is_some()
    }

    /// Does the work, unless the time runs out first.
    pub async fn within<T>(&self, work: impl Future<Output = T>) -> Option<T> {
        let left = self.deadline.map_or(Duration::MAX, |deadline| deadline.saturating_duration_since(Instant::now()));
        self.interrupt.unless_raised(tokio::time::timeout(left, work)).await.ok()?.ok()
    }
}
