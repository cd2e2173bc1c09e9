//! Prints the scenarios of specs as sayso reads them: `cargo run -p sayso-spec --example dump -- [--no-lines] PATH…`

use std::path::PathBuf;
use std::process::ExitCode;

use sayso_core::scenario::Scenario;

fn main() -> ExitCode {
    let (flags, paths): (Vec<_>, Vec<_>) = std::env::args_os().skip(1).partition(|argument| argument == "--no-lines");
    let paths: Vec<PathBuf> = paths.into_iter().map(PathBuf::from).collect();
    let results = match sayso_spec::discover(&paths) {
        Ok(files) => files.iter().map(|file| sayso_spec::read(file)).collect(),
        Err(error) => vec![Err(error)],
    };
    let mut status = ExitCode::SUCCESS;
    for result in results {
        match result {
            Ok(scenarios) => scenarios.iter().for_each(|scenario| print(scenario, flags.is_empty())),
            Err(error) => {
                eprintln!("{error}");
                status = ExitCode::from(2);
            }
        }
    }
    status
}

fn print(scenario: &Scenario, with_lines: bool) {
    println!("# {} {:?} {:?} {:?}", scenario.name, scenario.id, scenario.tags, scenario.example);
    for sentence in &scenario.sentences {
        let place = if with_lines { format!("{}:{} ", sentence.line, sentence.column) } else { String::new() };
        let number = sentence.number.as_ref().map(|number| format!(" {number}")).unwrap_or_default();
        println!("{place}{:?}{number}: {}", sentence.role, sentence.text);
        if let Some(argument) = &sentence.argument {
            println!("    {argument:?}");
        }
    }
}
