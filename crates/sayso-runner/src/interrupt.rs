//! How a run is asked to end early. Scenarios then stop where they are, and still clean up and report.

use tokio::sync::watch;

/// All clones are raised together, on any thread.
#[derive(Clone, Debug, Default)]
pub struct Interrupt(watch::Sender<Option<&'static str>>);

impl Interrupt {
    /// The first reason stands.
    pub fn raise(&self, reason: &'static str) {
        self.0.send_modify(|raised| *raised = raised.or(Some(reason)));
    }

    pub fn reason(&self) -> Option<&'static str> {
        *self.0.borrow()
    }

    pub fn is_raised(&self) -> bool {
        self.reason().is_some()
    }

    /// Does the work, unless the interrupt comes first. The error is its reason.
    pub async fn unless_raised<T>(&self, work: impl Future<Output = T>) -> Result<T, &'static str> {
        let mut changes = self.0.subscribe();
        tokio::select! {
            biased;
            raised = changes.wait_for(Option::is_some) => Err(raised.ok().and_then(|reason| *reason).unwrap_or_default()),
            done = work => Ok(done),
        }
    }
}
