//! `sayso init`: writes a project's file and an example, and checks the browser and the app. It replaces no file.

use std::path::{Path, PathBuf};

use clap::Args;
use sayso_core::driver::{Driver, Input, Sessions};
use sayso_core::snapshot::{Node, Snapshot};
use sayso_project::{FILE_NAME, web_address};
use url::Url;

use crate::exit_code::ExitCode;
use crate::output::{complain, say};
use crate::signals::Signals;
use crate::stage::{Stage, StageArgs};
use crate::suite::{Loaded, ProjectArgs, refusal, write_atomically};

const TEMPLATE: &str = include_str!("../templates/sayso.toml");
const TEMPLATE_URL: &str = "http://localhost:3000/";
const EXAMPLE: &str = "specs/example.md";
const LOADING: std::time::Duration = std::time::Duration::from_secs(20);

#[derive(Args)]
#[command(after_help = "Exit status: 0 all is ready, 2 bad input, 3 the browser or the app does not answer.")]
pub struct InitArgs {
    /// The app's address
    #[arg(long, value_parser = web_address, default_value = TEMPLATE_URL)]
    url: Url,
}

pub async fn command(args: InitArgs) -> Loaded<ExitCode> {
    if args.url.password().is_some() {
        return Err(refusal(format!("{FILE_NAME} is committed, so its address takes no password\nuse `basic_auth`")));
    }
    let address = toml::Value::from(args.url.as_str()).to_string();
    let is_new = create(FILE_NAME.as_ref(), &TEMPLATE.replacen(&format!("\"{TEMPLATE_URL}\""), &address, 1))?;
    let project = ProjectArgs { config: Some(PathBuf::from(FILE_NAME)), ..ProjectArgs::default() }.load(None)?;
    let stage = StageArgs::default().resolve(&project)?;
    let url = stage.url.clone().unwrap_or(args.url);
    let heading = match Signals::listen().unless_received(visit(&stage, &url)).await {
        Ok(heading) => heading,
        Err(code) => return Ok(code),
    };
    if is_new {
        create(EXAMPLE.as_ref(), &example(heading.as_ref().ok().and_then(Option::as_deref)))?;
    }
    Ok(match heading {
        Ok(_) => say(&format!("app: {} answers\n\nNow try `sayso run`.", url.origin().ascii_serialization())),
        Err(problem) => complain(&problem, ExitCode::Inconclusive),
    })
}

fn create(path: &Path, text: &str) -> Loaded<bool> {
    let is_new = path.symlink_metadata().is_err();
    if is_new {
        write_atomically(path, text)?;
    }
    say(&format!("{} {}", if is_new { "wrote" } else { "kept" }, path.display()));
    Ok(is_new)
}

/// Opens the app, and returns its heading.
async fn visit(stage: &Stage, url: &Url) -> Result<Option<String>, String> {
    let mut browser = stage.browser();
    let visited = async {
        let mut session = browser.open().await.map_err(|error| error.to_string())?;
        say(&format!("browser: {}", browser.version().unwrap_or_default()));
        if !sayso_project::answers(url).await {
            let origin = url.origin().ascii_serialization();
            return Err(format!("nothing answers at {origin}; start the app, or set `url` or [app] in {FILE_NAME}"));
        }
        let page = async {
            session.send(&Input::Open(url.to_string())).await?;
            session.settle(LOADING, false).await?;
            session.snapshot(&[]).await
        };
        page.await.map(|page| heading(&page)).map_err(|error| error.to_string())
    };
    let visited = visited.await;
    browser.close().await;
    visited
}

/// The first heading that is plain words. No other text of a page becomes part of a spec.
fn heading(page: &Snapshot) -> Option<String> {
    let is_plain = |letter: char| letter.is_alphanumeric() || " -–—.,:!?".contains(letter);
    let is_heading =
        |node: &&Node| page.nodes.get(node.parent).is_some_and(|parent| ["h1", "h2"].contains(&&*parent.tag));
    let mut texts =
        page.nodes.iter().filter(is_heading).filter(|node| node.rect.width > 1.0).map(|node| node.text.trim());
    texts.find(|text| (1..100).contains(&text.len()) && text.chars().all(is_plain)).map(String::from)
}

fn example(heading: Option<&str>) -> String {
    format!(
        "# The app opens\n\n1. Open the home page.\n   Expected: the page shows \"{}\".\n",
        heading.unwrap_or("Welcome")
    )
}
