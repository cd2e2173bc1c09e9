//! `sayso mcp`. Standard output belongs to the protocol.

use std::sync::Arc;

use clap::Args;
use sayso_mcp::{Drafting, Options};
use sayso_runner::Interrupt;

use crate::exit_code::ExitCode;
use crate::output::complain;
use crate::signals::Signals;
use crate::stage::StageArgs;
use crate::suite::{Loaded, ProjectArgs};

#[derive(Args)]
#[command(
    after_help = "With an address, the agent is kept to its origin and the allowed ones. Without one, it chooses."
)]
pub struct McpArgs {
    #[command(flatten)]
    project: ProjectArgs,
    #[command(flatten)]
    stage: StageArgs,
}

pub async fn command(args: McpArgs) -> Loaded<ExitCode> {
    let project = args.project.load(None)?;
    let stage = args.stage.resolve(&project)?;
    let browser = stage.browser();
    let options = Options {
        url: stage.url.clone(),
        glossary: project.config.glossary.clone(),
        catalogue: Arc::new(project.config.setup().catalogue()),
        flags: args.stage.flags(&args.project),
        secrets: stage.secrets(&project),
        drafting: Drafting {
            root: project.root.clone(),
            folder: crate::draft::folder(&project),
            manual: crate::explore::manual_path(&project),
        },
        settings: Box::new(move |url| stage.settings(url, &project)),
    };
    let (ending, mut signals) = (Interrupt::default(), Signals::listen());
    let mut serving = std::pin::pin!(sayso_mcp::serve(options, browser, &ending));
    Ok(match signals.unless_received(&mut serving).await {
        Ok(Ok(())) => ExitCode::Success,
        Ok(Err(error)) => complain(&format!("cannot begin with the client: {error}"), ExitCode::BadInput),
        Err(code) => {
            ending.raise("the server was asked to end");
            // A second signal does not wait for teardowns.
            let _ = signals.unless_received(serving).await;
            code
        }
    })
}
