//! `sayso init`, `sayso.toml`, and starting the app.

use std::net::{TcpListener, TcpStream};

use super::{Desk, passing, results, saved, scenario};
use crate::command::{Finished, Project};

fn free_port() -> u16 {
    TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port()
}

#[tokio::test]
async fn init_writes_a_project_that_runs_and_replaces_nothing() {
    let (desk, project) = (Desk::serve().await, Project::with(&[]));
    let said = project.sayso(&["init", "--url", &desk.url]).await.exited_with(0).stdout;
    assert!(said.contains("browser: Chrome ") && project.read("specs/example.md").contains("\"Loans\""), "{said}");
    project.sayso(&["run"]).await.exited_with(0);
    assert!(project.read("sayso.toml").contains("\njudge.min_kappa = 0.7"));

    // Every line that the file offers is a valid one.
    let offered = project.read("sayso.toml").replace("\n# ", "\n").replace("Where every", "# ");
    std::fs::write(project.path("sayso.toml"), offered).unwrap();
    project.sayso(&["check", "--env", "staging"]).await.exited_with(0);

    let own = format!("url = 'http://127.0.0.1:{}'", free_port());
    std::fs::write(project.path("sayso.toml"), &own).unwrap();
    assert!(project.sayso(&["init"]).await.exited_with(3).stderr.contains("nothing answers at"));
    assert_eq!(project.read("sayso.toml"), own);
}

#[tokio::test]
async fn flags_override_variables_which_override_the_file() {
    let desk = Desk::serve().await;
    let settings =
        "build = 'file'\nbrowser.headers.X-Desk = 'east'\n[environments.west]\nbrowser.headers.X-Desk = '${SIDE}'";
    let mut project = desk.project(settings, &[scenario("", "West", "desk", "west")]);
    std::fs::write(project.path(".env"), "SIDE=west").unwrap();
    let run = project.sayso(&["run", "--json"]).await.exited_with(1).json();
    assert_eq!(run["about"]["build"], "file");

    project.variables = vec![("SAYSO_BUILD", "variable".into()), ("SAYSO_ENV", "west".into())];
    let from_below = project.command(&["run", "--json"]).current_dir(project.path("specs")).spawn().unwrap();
    let run = Finished::wait_for(from_below).await.exited_with(0).json();
    assert_eq!([&run["about"]["build"], &run["about"]["environment"]], ["variable", "west"]);
    assert_eq!(run["scenarios"][0]["key"], "specs/a.feature::West");

    project.variables.push(("SAYSO_URL", "http://127.0.0.1:1".into()));
    let run = project.sayso(&["run", "--json", "--build", "flag", "--url", &desk.url]).await.exited_with(0).json();
    assert_eq!(run["about"]["build"], "flag");
}

#[tokio::test]
async fn a_mistake_in_the_project_stops_every_command_before_it_starts() {
    let project = Desk::serve().await.project("run.retires = 1", &[passing("A")]);
    for command in ["run", "check", "plan", "mcp"] {
        let said = project.sayso(&[command]).await.exited_with(2).stderr;
        assert!(said.contains("sayso.toml:4") && said.contains("did you mean `retries`?"), "{said}");
    }
    let bare = Project::with(&[("a.md", "1. Click Go")]);
    assert!(bare.sayso(&["run", "a.md"]).await.exited_with(2).stderr.contains("give `--url`"));
    assert!(bare.sayso(&["check"]).await.exited_with(2).stderr.contains("no spec is named"));
}

#[tokio::test]
async fn the_app_is_started_waited_for_and_ended() {
    let port = free_port();
    let settings = format!(
        "url = 'http://127.0.0.1:{port}'\n[app]\ncommand = 'sleep 0.2; \"$SAYSO\" demo --serve --port $PORT; true'\n\
        env.PORT = '{port}'"
    );
    let mut project = Project::with(&[("sayso.toml", &settings), ("a.md", "# A\n1. The \"Basket\" link is visible")]);
    project.variables = vec![("SAYSO", env!("CARGO_BIN_EXE_sayso").into())];
    project.sayso(&["run", "a.md"]).await.exited_with(0);
    assert!(TcpStream::connect(("127.0.0.1", port)).is_err(), "the app is still up");
}

#[tokio::test]
async fn an_app_that_does_not_start_is_inconclusive_with_its_last_words() {
    let desk = Desk::serve().await;
    let mut project = desk.project("app.command = 'echo no database at $DB_PASSWORD; exit 7'", &[passing("A")]);
    project.variables = vec![("DB_PASSWORD", "oak-bench".into())];
    let url = format!("http://127.0.0.1:{}", free_port());
    let said = project.sayso(&["run", "--url", &url, "--output", "out"]).await.exited_with(3).all();
    assert!(said.contains("no database at *****") && !said.contains("oak-bench"), "{said}");
    assert_eq!(results(&saved(&project, "out")), ["A inconclusive not_run"]);

    // One that is up is used, except in CI, where it can only be a stale one.
    project.sayso(&["run"]).await.exited_with(0);
    project.variables.push(("CI", "true".into()));
    assert!(project.sayso(&["run"]).await.exited_with(3).stdout.contains("already answers"));
}

#[tokio::test]
async fn completions_name_the_flags() {
    for shell in ["bash", "zsh", "fish"] {
        assert!(Project::with(&[]).sayso(&["completions", shell]).await.exited_with(0).stdout.contains("last-failed"));
    }
}

#[tokio::test]
async fn a_variable_is_only_text_without_a_project() {
    let site = crate::site::Site::serve().await;
    let plan = "sayso plan 1\nscenario: A\n> Type a note\n  fill field \"Note\" with \"${SIGN}\"\n\
        > It has SIGN\n  expect field \"Note\" contains \"SIGN\"";
    let mut project = Project::with(&[("a.md", "# A\n1. Type a note\n2. It has SIGN"), ("a.md.plan", plan)]);
    project.variables = vec![("SIGN", "oak-bench".into())];
    let url = site.url("keys.html");
    let run = ["run", "a.md", "--expect-timeout", "100ms", "--url", url.as_str()];
    project.sayso(&run).await.exited_with(0);
    std::fs::write(project.path("sayso.toml"), "").unwrap();
    project.sayso(&run).await.exited_with(1);
}
