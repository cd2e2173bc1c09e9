//! Shares the cases of a run among shards and workers, keeps apart those that share state, and retries them.
//! Whatever happens, each case gets exactly one outcome.
//!
//! This crate is internal to sayso and has no stable interface.

mod attempts;
mod queue;
mod shard;
mod workers;

use sayso_suite::Case;
pub use shard::{parse_shard, shard};
pub use workers::{Policy, Worker, run};

/// The lock that keeps every other job from running.
pub const ALONE: &str = "*";

#[derive(Clone, Debug, Default)]
pub struct Job {
    pub case: Case,
    /// No two jobs with the same one run at once.
    pub locks: Vec<String>,
}

impl Job {
    /// Adds the locks of the case's tags, `@serial` and `@lock:NAME`, to those of its set-up.
    pub fn new(case: Case, mut locks: Vec<String>) -> Self {
        locks.extend(case.script.tags.iter().filter_map(|tag| match tag.trim_start_matches('@') {
            "serial" => Some(ALONE.to_owned()),
            tag => tag.strip_prefix("lock:").map(str::to_owned),
        }));
        Self { case, locks }
    }
}

#[cfg(test)]
fn jobs(tags: &[&str]) -> Vec<Job> {
    let job = |(index, tags): (usize, &&str)| {
        let script =
            sayso_core::script::Script { tags: tags.split(' ').map(Into::into).collect(), ..Default::default() };
        Job::new(Case { index, key: index.to_string(), script, ..Case::default() }, Vec::new())
    };
    tags.iter().enumerate().map(job).collect()
}
