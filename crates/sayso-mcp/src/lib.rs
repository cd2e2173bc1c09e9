//! The server that lets a coding agent fill open sentences and run specs, over the Model Context Protocol.
//! `docs/agents.md` describes its tools, whose names and fields are a promise to users.
//!
//! This crate is internal to sayso and has no stable interface.

mod arguments;
mod attempt;
mod case;
mod check;
mod desk;
mod detour;
mod draft;
mod error;
mod finding;
mod options;
mod results;
mod run;
mod server;
mod session;
mod text;
mod tools;
mod veil;

pub use options::{Drafting, Options};
use rmcp::ServiceExt;
use rmcp::service::ServerInitializeError;
use sayso_core::driver::Sessions;
use sayso_runner::Interrupt;

/// Serves one client on standard input and output, until it closes the input or `ending` is raised. The scenario in hand
/// is then still torn down. Dropping the future drops `sessions`.
pub async fn serve(
    options: Options,
    sessions: impl Sessions,
    ending: &Interrupt,
) -> Result<(), Box<ServerInitializeError>> {
    let (calls, queue) = tokio::sync::mpsc::unbounded_channel();
    let protocol = async {
        match (server::Server { calls }).serve(rmcp::transport::stdio()).await {
            Ok(service) => drop(service.waiting().await),
            Err(ServerInitializeError::ConnectionClosed(_)) => {}
            Err(error) => return Err(Box::new(error)),
        }
        Ok(())
    };
    let protocol = async {
        let ended = ending.unless_raised(protocol).await.unwrap_or(Ok(()));
        ending.raise("the client has left");
        ended
    };
    tokio::join!(protocol, desk::Desk::new(options, sessions, queue, ending.clone()).work()).0
}
