//! Ctrl-C, and requests to end.

use tokio::signal::unix::{Signal, SignalKind, signal};

use crate::exit_code::ExitCode;

/// From its making on, signals no longer end the process.
pub struct Signals {
    interrupt: Option<Signal>,
    terminate: Option<Signal>,
}

impl Signals {
    pub fn listen() -> Self {
        Self { interrupt: signal(SignalKind::interrupt()).ok(), terminate: signal(SignalKind::terminate()).ok() }
    }

    pub async fn next(&mut self) -> ExitCode {
        let received = async |signal: &mut Option<Signal>| match signal {
            Some(signal) => drop(signal.recv().await),
            None => std::future::pending().await,
        };
        tokio::select! {
            () = received(&mut self.interrupt) => ExitCode::Interrupted,
            () = received(&mut self.terminate) => ExitCode::Terminated,
        }
    }

    /// Does the work, unless a signal comes first. Dropping the work ends its browser.
    pub async fn unless_received<T>(&mut self, work: impl Future<Output = T>) -> Result<T, ExitCode> {
        tokio::select! {
            biased;
            code = self.next() => Err(code),
            done = work => Ok(done),
        }
    }
}
