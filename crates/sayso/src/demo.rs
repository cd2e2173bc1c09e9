//! `sayso demo`: runs the built-in specs against the built-in shop.

use std::path::{Path, PathBuf};

use sayso_compile::Plan;
use sayso_demo::{BUGS, Bug, FILES, SHOWCASE, Shop};

use crate::cli::DemoArgs;
use crate::exit_code::ExitCode;
use crate::output::{Output, complain, say};
use crate::run::Round;
use crate::signals::Signals;
use crate::suite::{Loaded, Spec, bad_file, write_atomically};

pub async fn command(args: DemoArgs, output: Output) -> Loaded<ExitCode> {
    if args.list {
        let lines = BUGS.iter().map(|bug| {
            format!("{:<22}{:<20}{} ({}:{})", bug.id, bug.kind.to_string(), bug.description, bug.spec, bug.line)
        });
        return Ok(say(&lines.collect::<Vec<_>>().join("\n")));
    }
    if let Some(folder) = &args.export {
        return export(folder);
    }
    let bugs: Vec<&'static Bug> = BUGS.iter().filter(|bug| args.bugs.iter().any(|id| id == bug.id)).collect();
    if args.serve {
        return Ok(serve(args.port.unwrap_or(0), &bugs).await);
    }
    let specs = specs()?;
    if let Err(error) = sayso_launch::ensure() {
        return Ok(complain(&error.to_string(), ExitCode::Inconclusive));
    }
    Ok(match BUGS.iter().find(|bug| bug.id == SHOWCASE).filter(|_| bugs.is_empty()) {
        Some(bug) => showcase(specs, bug, output).await,
        None => test_shop(&specs, &bugs, output).await,
    })
}

fn specs() -> Loaded<Vec<Spec>> {
    let mut specs = Vec::new();
    for (name, text) in FILES.iter().filter(|(name, _)| !name.ends_with(".plan")) {
        let path = PathBuf::from(name);
        let scenarios =
            sayso_spec::parse(&path, text.as_bytes()).map_err(|error| bad_file(&path, error.line, error.message()))?;
        let plan = FILES
            .iter()
            .find(|(other, _)| other.strip_suffix(".plan") == Some(name))
            .map(|(_, text)| Plan::parse(text));
        let plan =
            plan.transpose().map_err(|error| bad_file(&path, Some(error.line), error.message))?.unwrap_or_default();
        specs.push(Spec { path, scenarios, plan, plan_bytes: None, glossary: Default::default() });
    }
    Ok(specs)
}

fn export(folder: &Path) -> Loaded<ExitCode> {
    std::fs::create_dir_all(folder)
        .map_err(|error| bad_file(folder, None, format!("cannot make the folder: {error}")))?;
    let differs =
        |(name, text): &&(&str, &str)| std::fs::read(folder.join(name)).is_ok_and(|bytes| bytes != text.as_bytes());
    if let Some((name, _)) = FILES.iter().find(differs) {
        return Err(bad_file(&folder.join(name), None, "this file would be overwritten; name another folder"));
    }
    FILES.iter().try_for_each(|(name, text)| write_atomically(&folder.join(name), text))?;
    Ok(say(&format!("wrote {} files to {}", FILES.len(), folder.display())))
}

async fn open_shop(port: u16, bugs: &[&'static Bug]) -> Result<Shop, ExitCode> {
    sayso_demo::serve(port, bugs)
        .await
        .map_err(|error| complain(&format!("cannot serve the shop: {error}"), ExitCode::Inconclusive))
}

async fn serve(port: u16, bugs: &[&'static Bug]) -> ExitCode {
    match open_shop(port, bugs).await {
        Ok(shop) => {
            let mut signals = Signals::listen();
            say(&shop.url());
            signals.next().await
        }
        Err(code) => code,
    }
}

async fn test_shop(specs: &[Spec], bugs: &[&'static Bug], output: Output) -> ExitCode {
    let shop = match open_shop(0, bugs).await {
        Ok(shop) => shop,
        Err(code) => return code,
    };
    match shop.url().parse() {
        Ok(url) => Round::plain(specs, url).play(&mut None, &mut Signals::listen(), output).await,
        Err(error) => complain(&format!("the shop has no address: {error}"), ExitCode::Inconclusive),
    }
}

/// Succeeds only if the sound shop passes and the faulty one fails.
async fn showcase(mut specs: Vec<Spec>, bug: &'static Bug, output: Output) -> ExitCode {
    specs.retain(|spec| spec.path == Path::new(bug.spec));
    say(&format!("This is {}, a test case for a small shop:\n", bug.spec));
    for (number, line) in
        FILES.iter().filter(|(name, _)| *name == bug.spec).flat_map(|(_, text)| text.lines()).enumerate()
    {
        say(format!("{:>4} | {line}", number + 1).trim_end());
    }
    say("\nFirst, on the shop as it should be:\n");
    let sound = test_shop(&specs, &[], output).await;
    if sound != ExitCode::Success {
        return sound;
    }
    say(&format!("\nNow with the defect `{}` switched on. {}\n", bug.id, bug.description));
    match test_shop(&specs, &[bug], output).await {
        ExitCode::Fail => {
            say("\nThat failure is the defect, caught. `sayso demo --list` has more to try with `--bug ID`.")
        }
        code @ (ExitCode::Interrupted | ExitCode::Terminated) => code,
        _ => complain("the defect was not caught", ExitCode::Inconclusive),
    }
}
