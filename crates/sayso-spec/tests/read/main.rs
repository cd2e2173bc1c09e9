//! Reads small specs through the public interface and compares a digest of each with what its author meant.

mod csv;
mod exports;
mod files;
mod gherkin;
mod laws;
mod lead;
mod limits;
mod markdown;
mod public;
mod text;
mod workbook;
mod xml;
mod yaml;

use std::path::Path;

use sayso_core::scenario::{Role, Scenario};

fn scenarios(file: &str, content: impl AsRef<[u8]>) -> Vec<Scenario> {
    sayso_spec::parse(Path::new(file), content.as_ref()).unwrap()
}

/// `# [id] name` for each scenario, then the line, role and text of each of its sentences.
fn digest(file: &str, content: impl AsRef<[u8]>) -> Vec<String> {
    let mut lines = Vec::new();
    for Scenario { id, name, sentences, .. } in scenarios(file, content) {
        lines.push(format!("# {}{name}", id.map(|id| format!("[{id}] ")).unwrap_or_default()));
        for sentence in sentences {
            let role = match sentence.role {
                Role::Step => "step",
                Role::Expectation => "expect",
                Role::Context => "context",
            };
            lines.push(format!("{} {role} {}", sentence.line, sentence.text));
        }
    }
    lines
}

#[track_caller]
fn assert_refused(file: &str, content: impl AsRef<[u8]>, line: u32, cause: &str) {
    let error = sayso_spec::parse(Path::new(file), content.as_ref()).unwrap_err();
    assert!(error.message().contains(cause) && error.line == Some(line), "{error}");
    assert_eq!(error.to_string(), format!("{file}:{line}: {}", error.message()));
}
