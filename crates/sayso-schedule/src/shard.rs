//! Splits a run among machines. Each works out the same split on its own, from the same specs and recorded times.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap};

use sayso_core::run::Shard;

use crate::{ALONE, Job};

/// Reads `2/4`.
pub fn parse_shard(text: &str) -> Result<Shard, &'static str> {
    let number = |text: &str| text.trim().parse().ok();
    let shard = text.split_once('/').and_then(|(one, all)| Some(Shard { current: number(one)?, total: number(all)? }));
    shard.filter(|shard| (1..=shard.total).contains(&shard.current)).ok_or("write such as 2/4; the first shard is 1")
}

/// The jobs of one shard, in their order. `times` has milliseconds by key; a case without one is weighed by its steps.
/// Jobs that share a named lock stay together, since a lock holds only within a shard.
pub fn shard(jobs: Vec<Job>, shard: Shard, times: &HashMap<String, u64>) -> Vec<Job> {
    let steps =
        |job: &Job| 1 + job.case.script.readings.iter().map(|reading| reading.steps.len() as u128).sum::<u128>();
    let time = |job: &Job| times.get(&job.case.key).map(|time| u128::from(*time));
    let timed = || jobs.iter().filter(|job| time(job).is_some());
    let pace = (timed().filter_map(time).sum::<u128>() / timed().map(steps).sum::<u128>().max(1)).max(1);

    let leaders = leaders(&jobs);
    let mut weights = BTreeMap::<usize, u128>::new();
    for (job, leader) in jobs.iter().zip(&leaders) {
        *weights.entry(*leader).or_default() += time(job).unwrap_or(pace * steps(job)).max(1);
    }
    let mut groups: Vec<(usize, u128)> = weights.into_iter().collect();
    groups.sort_by_key(|(_, weight)| Reverse(*weight));
    // The heaviest group that is left goes to the shard with the least so far.
    let (mut loads, mut is_ours) = (vec![0; shard.total.min(groups.len())], vec![false; jobs.len()]);
    for (leader, weight) in groups {
        let lightest = (0..loads.len()).min_by_key(|at| loads[*at]).unwrap_or_default();
        loads[lightest] += weight;
        is_ours[leader] = lightest + 1 == shard.current;
    }
    jobs.into_iter().zip(leaders).filter(|(_, leader)| is_ours[*leader]).map(|(job, _)| job).collect()
}

/// For each job, the first of those that locks tie it to.
fn leaders(jobs: &[Job]) -> Vec<usize> {
    let (mut links, mut holders) = ((0..jobs.len()).collect::<Vec<_>>(), HashMap::new());
    let leader = |links: &[usize], mut at: usize| {
        while links[at] != at {
            at = links[at];
        }
        at
    };
    for (at, job) in jobs.iter().enumerate() {
        for lock in job.locks.iter().filter(|lock| *lock != ALONE) {
            let (one, other) = (leader(&links, at), leader(&links, *holders.entry(lock).or_insert(at)));
            links[one.max(other)] = one.min(other);
        }
    }
    (0..jobs.len()).map(|at| leader(&links, at)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn split(tags: &[&str], total: usize, times: &[u64]) -> Vec<Vec<usize>> {
        let times = times.iter().enumerate().map(|(index, time)| (index.to_string(), *time)).collect();
        let part = |current| shard(crate::jobs(tags), Shard { current, total }, &times);
        (1..=total).map(|current| part(current).iter().map(|job| job.case.index).collect()).collect()
    }

    #[test]
    fn every_job_is_in_exactly_one_shard() {
        for (count, total) in [(0, 1), (1, 3), (7, 3), (20, 4)] {
            let mut all = split(&vec![""; count], total, &[0, u64::MAX, 5]).concat();
            all.sort_unstable();
            assert_eq!(all, (0..count).collect::<Vec<_>>());
        }
    }

    #[test]
    fn recorded_times_balance_the_shards() {
        assert_eq!(split(&[""; 4], 2, &[]), [[0, 2], [1, 3]]);
        assert_eq!(split(&[""; 4], 2, &[10, 10, 30, 10]), [&[2][..], &[0, 1, 3]]);
    }

    #[test]
    fn jobs_that_share_a_lock_share_a_shard() {
        let tags = ["@lock:a", "@serial", "@lock:b", "@serial", "@lock:a @lock:b"];
        assert_eq!(split(&tags, 3, &[]), [&[0, 2, 4][..], &[1], &[3]]);
    }

    #[test]
    fn a_shard_is_counted_from_one() {
        assert_eq!(parse_shard("2/4"), Ok(Shard { current: 2, total: 4 }));
        assert!(["0/4", "5/4", "2", "a/b", "1/0"].iter().all(|text| parse_shard(text).is_err()));
    }
}
