//! `sayso mcp`. Standard output belongs to the protocol.

use sayso_browser::Browser;
use sayso_mcp::Options;

use crate::cli::McpArgs;
use crate::exit_code::ExitCode;
use crate::model::secrets_of_environment;
use crate::output::complain;
use crate::run::SCREENSHOTS;

pub async fn command(McpArgs { url, allowed_origins, glossary }: McpArgs) -> ExitCode {
    let (screenshots, secrets) = (Some(SCREENSHOTS.into()), secrets_of_environment());
    let flags =
        sayso_suite::Reproduction::default().flag("glossary", glossary.as_deref().map(std::path::Path::display));
    let options = Options { url, allowed_origins, glossary, screenshots, flags, secrets };
    crate::interruptible(async {
        match sayso_mcp::serve(options, Browser::new(sayso_launch::locate())).await {
            Ok(()) => ExitCode::Success,
            Err(error) => complain(&format!("cannot begin with the client: {error}"), ExitCode::BadInput),
        }
    })
    .await
}
