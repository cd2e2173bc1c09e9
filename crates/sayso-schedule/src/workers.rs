//! Hands jobs to workers. Each [`Worker`] has a thread of its own; the caller's task hears from all of them.

use std::sync::Arc;
use std::thread;

use sayso_core::outcome::{Event, ScenarioOutcome, Verdict};
use sayso_runner::Interrupt;
use tokio::sync::mpsc::{UnboundedReceiver, UnboundedSender, unbounded_channel};

use crate::queue::Queue;
use crate::{Job, attempts};

/// As much as the main thread usually has.
const STACK_BYTES: usize = 8 << 20;

#[derive(Clone, Debug, Default)]
pub struct Policy {
    pub workers: usize,
    pub retries: u32,
    /// No job starts once so many have neither passed nor been excused.
    pub max_failures: Option<usize>,
    pub interrupt: Interrupt,
}

#[expect(async_fn_in_trait, reason = "a worker stays on its thread, so the futures need not be `Send`")]
pub trait Worker {
    /// Runs the job once. `retry` is 0 the first time.
    async fn attempt(&mut self, job: &Job, retry: u32, emit: &mut dyn FnMut(Event)) -> ScenarioOutcome;

    async fn retire(self);
}

enum News {
    Event(Event),
    Finished {
        worker: usize,
        outcome: Box<ScenarioOutcome>,
    },
    /// Its thread has ended, perhaps by a panic.
    Gone {
        worker: usize,
    },
}

struct Farewell(usize, UnboundedSender<News>);

impl Drop for Farewell {
    fn drop(&mut self) {
        let _ = self.1.send(News::Gone { worker: self.0 });
    }
}

/// A worker as the caller's task knows it.
#[derive(Default)]
struct Seat {
    /// None until its first job, and after its thread has ended.
    orders: Option<UnboundedSender<usize>>,
    job: Option<usize>,
}

/// Emits one [`Event::ScenarioFinished`] for each job, and returns when all workers have retired.
///
/// `hire` makes the worker of a number, on that worker's thread. `unstarted` makes the outcome of a job that was not
/// carried out, for a reason.
pub async fn run<W: Worker>(
    jobs: Arc<[Job]>,
    policy: &Policy,
    hire: impl Fn(usize) -> W + Clone + Send + 'static,
    unstarted: impl Fn(&Job, &str) -> ScenarioOutcome,
    emit: &mut dyn FnMut(Event),
) {
    let (post, mut news) = unbounded_channel();
    let mut seats: Vec<Seat> = (0..policy.workers.min(jobs.len()).max(1)).map(|_| Seat::default()).collect();
    let (mut queue, mut failures) = (Queue::new(&jobs), 0);
    loop {
        let may_start = !policy.interrupt.is_raised() && policy.max_failures.is_none_or(|most| failures < most);
        for (worker, seat) in seats.iter_mut().enumerate().filter(|(_, seat)| may_start && seat.job.is_none()) {
            seat.job = queue.start();
            let Some(job) = seat.job else { break };
            let spawn = || spawn(Farewell(worker, post.clone()), Arc::clone(&jobs), policy.clone(), hire.clone());
            // A worker that is gone says so below.
            let _ = seat.orders.get_or_insert_with(spawn).send(job);
        }
        if !queue.is_running() {
            break;
        }
        let (worker, outcome) = match news.recv().await {
            Some(News::Event(event)) => {
                emit(event);
                continue;
            }
            Some(News::Finished { worker, outcome }) => (worker, Some(*outcome)),
            Some(News::Gone { worker }) => {
                seats[worker].orders = None;
                (worker, None)
            }
            None => break,
        };
        if let Some(job) = seats[worker].job.take() {
            let lost = || ScenarioOutcome { not_run: false, ..unstarted(&jobs[job], "its worker broke down") };
            let outcome = outcome.unwrap_or_else(lost);
            failures += usize::from(outcome.verdict != Verdict::Pass && !outcome.is_waived());
            queue.finish(job);
            emit(Event::ScenarioFinished(Box::new(outcome)));
        }
    }
    drop((seats, post));
    let reason = match policy.interrupt.reason() {
        Some(reason) => reason.to_owned(),
        None => format!("the run stopped at its limit of failures, {}", policy.max_failures.unwrap_or_default()),
    };
    for job in queue.into_waiting() {
        emit(Event::ScenarioFinished(Box::new(unstarted(&jobs[job], &reason))));
    }
    while news.recv().await.is_some() {}
}

fn spawn<W: Worker>(
    farewell: Farewell,
    jobs: Arc<[Job]>,
    policy: Policy,
    hire: impl Fn(usize) -> W + Send + 'static,
) -> UnboundedSender<usize> {
    let (orders, inbox) = unbounded_channel();
    // If the thread or its runtime cannot start, the farewell is dropped like after a panic.
    let _ = thread::Builder::new().stack_size(STACK_BYTES).spawn(move || {
        if let Ok(runtime) = tokio::runtime::Builder::new_current_thread().enable_all().build() {
            runtime.block_on(async { work(hire(farewell.0), inbox, &jobs, &policy, &farewell).await });
            // A model's reply may still be awaited on a thread that cannot be cancelled.
            runtime.shutdown_background();
        }
    });
    orders
}

async fn work(
    mut worker: impl Worker,
    mut inbox: UnboundedReceiver<usize>,
    jobs: &[Job],
    policy: &Policy,
    Farewell(number, post): &Farewell,
) {
    let mut emit = |event| drop(post.send(News::Event(event)));
    while let Some(job) = inbox.recv().await {
        emit(Event::starting(&jobs[job].case.script));
        let mut outcome = worker.attempt(&jobs[job], 0, &mut emit).await;
        for retry in 1..=policy.retries {
            if !attempts::may_change(&outcome) || policy.interrupt.is_raised() {
                break;
            }
            outcome = attempts::combine(outcome, worker.attempt(&jobs[job], retry, &mut emit).await);
        }
        let _ = post.send(News::Finished { worker: *number, outcome: Box::new(outcome) });
    }
    worker.retire().await;
}

#[cfg(test)]
mod tests {
    use std::sync::Barrier;

    use sayso_core::outcome::Cause;

    use super::*;

    /// Ends each attempt as the job's tag of that number says.
    struct Scripted(Interrupt, Arc<Barrier>);

    impl Worker for Scripted {
        async fn attempt(&mut self, job: &Job, retry: u32, _: &mut dyn FnMut(Event)) -> ScenarioOutcome {
            let word = job.case.script.tags[retry as usize].as_str();
            match word {
                "panic" => panic!("as scripted"),
                "interrupt" => self.0.raise("stop"),
                "meet" => drop(self.1.wait()),
                _ => {}
            }
            let verdict = match word {
                "pass" | "meet" => Verdict::Pass,
                "fail" => Verdict::Fail,
                _ => Verdict::Inconclusive,
            };
            let sentence = if word == "open" { "Do it".into() } else { String::new() };
            let cause =
                (verdict != Verdict::Pass).then(|| Cause { message: word.into(), sentence, ..Cause::default() });
            ScenarioOutcome { index: job.case.index, verdict, cause, ..Default::default() }
        }

        async fn retire(self) {}
    }

    async fn results(policy: Policy, scripts: &[&str]) -> Vec<String> {
        let (interrupt, meeting, mut results) = (policy.interrupt.clone(), Arc::new(Barrier::new(3)), Vec::new());
        let hire = move |_| Scripted(interrupt.clone(), Arc::clone(&meeting));
        let unstarted = |job: &Job, reason: &str| {
            let cause = Some(Cause { message: reason.into(), ..Cause::default() });
            ScenarioOutcome { index: job.case.index, cause, not_run: true, ..Default::default() }
        };
        let mut emit = |event| {
            let Event::ScenarioFinished(one) = event else { return };
            let message = one.cause.map_or(if one.flaky { "flaky" } else { "pass" }.into(), |cause| cause.message);
            let others = one.attempts.iter().map(|attempt| format!(", {}", attempt.cause.message));
            results.push((one.index, message + &others.collect::<String>()));
        };
        run(crate::jobs(scripts).into(), &policy, hire, unstarted, &mut emit).await;
        results.sort();
        results.into_iter().map(|(_, result)| result).collect()
    }

    #[tokio::test]
    async fn workers_run_at_once() {
        assert_eq!(results(Policy { workers: 3, ..Policy::default() }, &["meet"; 6]).await, ["pass"; 6]);
    }

    #[tokio::test]
    async fn a_pass_on_a_retry_is_flaky_and_a_failure_outranks_a_breakdown() {
        let scripts = ["pass", "fail pass", "fail crash crash", "crash crash fail", "open pass"];
        let expected = ["pass", "flaky, fail", "fail, crash, crash", "fail, crash, crash", "open"];
        assert_eq!(results(Policy { retries: 2, ..Policy::default() }, &scripts).await, expected);
    }

    #[tokio::test]
    async fn every_job_has_a_result_however_the_run_ends() {
        assert_eq!(results(Policy::default(), &["panic", "pass"]).await, ["its worker broke down", "pass"]);
        let retrying = Policy { retries: 1, ..Policy::default() };
        assert_eq!(results(retrying, &["interrupt pass", "pass"]).await, ["interrupt", "stop"]);
        let limited = Policy { max_failures: Some(2), ..Policy::default() };
        let expected = ["fail", "pass", "crash", "the run stopped at its limit of failures, 2"];
        assert_eq!(results(limited, &["fail", "pass", "crash", "pass"]).await, expected);
    }
}
