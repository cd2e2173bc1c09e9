//! `sayso audit judge`: measures a model as a judge, and keeps the measurement for the runs of the project.

use std::cell::Cell;
use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};

use clap::Args;
use sayso_author::conceal;
use sayso_author::judge::{identity, opinion};
use sayso_core::secret::Secret;
use sayso_measure::judge::{Cases, Measurement, STARTER, Trial};
use sayso_model::Client;
use sayso_project::{FILE_NAME, Measurements, Project, Record, Threshold, today};
use sayso_runner::{Judge, Judges, Merit, Question};
use serde::Serialize;

use crate::exit_code::ExitCode;
use crate::model::ClientArgs;
use crate::output::{complain, say, show};
use crate::signals::Signals;
use crate::suite::{Loaded, ProjectArgs, bad_file, refusal, write_atomically};

#[derive(Args)]
#[command(after_help = "Exit status: 0 the judge meets the project's threshold, or there is none; 1 it does not; \
    2 bad input; 3 the measurement could not be finished or saved.")]
pub struct JudgeArgs {
    /// Labelled cases, as CSV or a workbook [default: the project's `judge.cases`, else a model-labelled starter set]
    #[arg(value_name = "CASES")]
    cases: Option<PathBuf>,
    /// Only write the model-labelled starter set to a new CSV file, as the start of your own
    #[arg(long, value_name = "FILE", conflicts_with_all = ["cases", "json"])]
    export: Option<PathBuf>,
    /// How often each case is asked again as it is
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u8).range(1..=20))]
    repeats: u8,
    /// How many requests are under way at once
    #[arg(long, value_name = "N", default_value_t = 4, value_parser = clap::value_parser!(u8).range(1..=64))]
    workers: u8,
    /// The project's file [default: the nearest sayso.toml in or above CASES, or the current folder]
    #[arg(long, short, env = "SAYSO_CONFIG", value_name = "FILE")]
    config: Option<PathBuf>,
    /// One of the project's environments
    #[arg(long = "env", env = "SAYSO_ENV", value_name = "NAME")]
    environment: Option<String>,
    /// Print one JSON document instead of the report
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    model: ClientArgs,
}

/// What `--json` prints.
#[derive(Serialize)]
struct Report<'a> {
    version: u32,
    model: &'a str,
    prompt: &'a str,
    calls: u32,
    tokens: u64,
    #[serde(flatten)]
    measurement: &'a Measurement,
    threshold: Option<Threshold>,
    met: Option<bool>,
    shortfalls: &'a [String],
    saved: Option<String>,
}

/// The cases that the project names, by their kind and their digest.
struct OwnCases(Option<(bool, String)>);

impl OwnCases {
    fn load(project: &Project) -> Loaded<Self> {
        let cases = project.config.judge.cases.as_deref().map(|path| Cases::load(Some(path))).transpose()?;
        Ok(Self(cases.map(|cases| (cases.are_pictures(), cases.digest()))))
    }

    /// The digest that the measurement must have, if any.
    fn binding(&self, record: &Record) -> Option<&str> {
        self.0.as_ref().filter(|(pictures, _)| *pictures == record.pictures).map(|(_, digest)| digest.as_str())
    }
}

/// Whose rulings count in the project's runs.
pub fn judges(project: &Project) -> Loaded<Judges> {
    project.require(|key| key.starts_with("judge."))?;
    if project.file.is_none() {
        return Ok(Judges::default());
    }
    let (records, threshold) = (Measurements::load(&project.root)?.records, project.config.judge.threshold());
    let own = if records.is_empty() || threshold.is_none() { OwnCases(None) } else { OwnCases::load(project)? };
    let merit = |record: Record| {
        let shortfalls = threshold.map(|threshold| threshold.shortfalls(&record, own.binding(&record)));
        let merit = Merit { figures: record.figures(), shortfalls: shortfalls.unwrap_or_default() };
        (Judge { model: record.model, prompt: record.prompt }, merit)
    };
    Ok(Judges { has_threshold: threshold.is_some(), measured: records.into_iter().map(merit).collect() })
}

pub async fn command(args: &JudgeArgs) -> Loaded<ExitCode> {
    if let Some(path) = &args.export {
        return export(path);
    }
    let (config, environment) = (args.config.clone(), args.environment.clone());
    let project = ProjectArgs { config, environment, glossary: None }.load(args.cases.as_deref())?;
    // Whatever would keep the measurement from being saved is found before it is paid for.
    judges(&project)?;
    let own = OwnCases::load(&project)?;
    let cases = Cases::load(args.cases.as_deref().or(project.config.judge.cases.as_deref()))?;
    let trial = Trial::new(&cases, args.repeats.into());
    let client = args.model.client(trial.length()).map_err(|error| bad_file("--model".as_ref(), None, error))?;
    let client = client.ok_or_else(|| refusal("no judge is named\ngive `--model`, or set SAYSO_MODEL"))?;
    if cases.are_pictures() && !client.is_multimodal() {
        return Err(refusal("these cases are pictures\nmark the model with `--multimodal`"));
    }
    let secrets = project.secrets();
    let mut measurement = match Signals::listen().unless_received(measure(&trial, &client, &secrets, args)).await {
        Ok(Ok(measurement)) => measurement,
        Ok(Err(reason)) => return Ok(unfinished(&format!("the judge was not measured: {reason}"), args.json)),
        Err(code) => return Ok(code),
    };
    measurement.mistakes.iter_mut().for_each(|mistake| mistake.claim = conceal(&mistake.claim, &secrets));

    let record = record(identity(&client, cases.are_pictures()), &cases, &measurement);
    let threshold = project.config.judge.threshold();
    let shortfalls = threshold.unwrap_or_default().shortfalls(&record, own.binding(&record));
    let (saved, fate, mut code) = keep(&project, &record, own.binding(&record));
    let (usage, met) = (client.usage(), threshold.map(|_| shortfalls.is_empty()));
    if met == Some(false) {
        code = ExitCode::Fail;
    }
    let report = Report {
        version: 1,
        model: &record.model,
        prompt: &record.prompt,
        calls: usage.calls,
        tokens: usage.input_tokens.saturating_add(usage.output_tokens),
        measurement: &measurement,
        threshold,
        met,
        shortfalls: if met.is_some() { &shortfalls } else { &[] },
        saved,
    };
    let Report { model, prompt, calls, tokens, .. } = report;
    let head = format!("judge: {model}, with prompt {prompt}; {calls} calls, {tokens} tokens");
    let lines = [vec![head], measurement.lines(), conclusion(&record, met, &shortfalls), vec![fate]].concat();
    Ok(match show(args.json, &report, &lines) {
        ExitCode::Success => code,
        unwritten => unwritten,
    })
}

fn export(path: &Path) -> Loaded<ExitCode> {
    if path.symlink_metadata().is_ok() {
        return Err(bad_file(path, None, "the file is there already\nchoose another name"));
    }
    if path.extension().is_none_or(|extension| !extension.eq_ignore_ascii_case("csv")) {
        return Err(bad_file(path, None, "the starter set is written as CSV\nchoose a name that ends in .csv"));
    }
    // Excel takes a file for UTF-8 only if it has a byte-order mark.
    write_atomically(path, &format!("\u{feff}{STARTER}"))?;
    Ok(say(&format!(
        "wrote {}; its cases are model-labelled, so add a column `label NAME` for each person",
        path.display()
    )))
}

async fn measure(
    trial: &Trial<'_>,
    client: &Client,
    secrets: &[Secret],
    args: &JudgeArgs,
) -> Result<Measurement, String> {
    let (length, done, is_watched) = (trial.length(), Cell::new(0), io::stderr().is_terminal());
    let _ = writeln!(io::stderr(), "asking the judge {length} times");
    let ask = async |question: &Question, order| {
        let opinion = opinion(client, question, order, |text| conceal(text, secrets)).await;
        done.set(done.get() + 1);
        if is_watched {
            let _ = write!(io::stderr(), "{}/{length}\r", done.get());
        }
        opinion
    };
    trial.run(ask, args.workers.into()).await
}

fn unfinished(message: &str, json: bool) -> ExitCode {
    if json {
        show(true, &serde_json::json!({ "version": 1, "error": { "message": message } }), &[]);
    }
    complain(&sayso_report::printable(&[message.to_owned()]), ExitCode::Inconclusive)
}

fn record(Judge { model, prompt }: Judge, cases: &Cases, measurement: &Measurement) -> Record {
    let Measurement { cases: census, rulings, worst_false_passes, .. } = measurement;
    Record {
        model,
        prompt,
        date: today().to_string(),
        cases: cases.digest(),
        pictures: cases.are_pictures(),
        true_cases: census.r#true,
        false_cases: census.r#false,
        unclear_cases: census.unclear,
        model_labelled: census.model_labelled,
        kappa: rulings.all.kappa,
        kappa_low: rulings.all.kappa_low,
        false_passes: *worst_false_passes,
    }
}

/// Where the measurement was saved, what to say of that, and how to end.
fn keep(project: &Project, record: &Record, binding: Option<&str>) -> (Option<String>, String, ExitCode) {
    let unsaved = |why: &str, code| (None, format!("The measurement is not saved: {why}."), code);
    if project.file.is_none() {
        return unsaved(&format!("there is no {FILE_NAME}"), ExitCode::Success);
    }
    if binding.is_some_and(|digest| digest != record.cases) {
        return unsaved("`judge.cases` names other cases", ExitCode::Success);
    }
    match Measurements::save(&project.root, record.clone()).map(|path| path.display().to_string()) {
        Ok(path) => (Some(path.clone()), format!("The measurement is saved in {path}; commit it."), ExitCode::Success),
        Err(error) => {
            let code = complain(&format!("{}: {}", error.file, error.message), ExitCode::Inconclusive);
            unsaved("its file cannot be written", code)
        }
    }
}

fn conclusion(record: &Record, met: Option<bool>, shortfalls: &[String]) -> Vec<String> {
    let standing = match (met, shortfalls.is_empty()) {
        (Some(true), _) => "It meets the project's threshold, so its rulings count.",
        (Some(false), _) => "It misses the project's threshold:",
        (None, true) => {
            "There is no threshold, so its rulings count. It would meet the usual one, `judge.min_kappa = 0.7`."
        }
        (None, false) => {
            "There is no threshold, so its rulings count. It would miss the usual one, `judge.min_kappa = 0.7`:"
        }
    };
    let head = [String::new(), format!("The judge has {}.", record.figures()), standing.into()];
    head.into_iter().chain(shortfalls.iter().map(|shortfall| format!("  {shortfall}"))).collect()
}
