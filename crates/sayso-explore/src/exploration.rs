//! What an exploration found, and the files that it is saved in. No text in here holds a secret.
//!
//! An [`Exploration`] is what `--json` prints, so a field may be added but never renamed or removed.

use std::io;
use std::path::Path;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use sayso_core::driver::Sessions;
use sayso_core::outcome::{Authority, ScenarioOutcome};
use sayso_core::step::Step;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::crawl::Crawl;
use crate::manual::Manual;
use crate::probe::Suspicion;
use crate::spec::Spec;

pub(crate) const VERSION: u32 = 1;

#[derive(Debug, Serialize)]
pub struct Exploration {
    pub version: u32,
    pub url: String,
    pub seed: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub user: Option<String>,
    pub allow_writes: bool,
    /// Throw-away accounts were registered.
    pub registered: bool,
    #[serde(flatten)]
    pub ending: Ending,
    pub duration_ms: u64,
    /// The actions of the crawl, without those that confirmed its findings.
    pub actions: usize,
    pub states: usize,
    /// The requests that were stopped because they might write.
    pub stopped_requests: usize,
    /// The breaches that did not come back in a fresh session.
    pub unconfirmed: usize,
    pub findings: Vec<Finding>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub model: Option<Advice>,
    #[serde(skip)]
    pub map: Map,
    #[serde(skip)]
    pub manual: Manual,
}

#[derive(Debug, PartialEq, Eq, Serialize)]
#[serde(tag = "ending", content = "problem", rename_all = "snake_case")]
pub enum Ending {
    /// All that was on offer has been tried.
    Complete,
    Budget,
    Interrupted,
    /// The app or the browser stopped answering.
    Breakdown(String),
}

#[derive(Debug, Serialize)]
pub struct Finding {
    pub title: String,
    /// As `verify` spells it.
    pub law: String,
    pub authority: Authority,
    /// The state in which its last operation began.
    pub state: usize,
    /// The file that it is saved in.
    pub spec: String,
    pub steps: Vec<String>,
    /// What `sayso run` makes of that file.
    pub scenario: ScenarioOutcome,
    #[serde(skip)]
    files: [String; 2],
}

/// What a model was used for.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Advice {
    pub calls: u32,
    pub input_tokens: u64,
    pub output_tokens: u64,
    pub functions: Vec<Function>,
    /// Why the crawl went on without it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub problem: Option<String>,
}

/// A function that a model took to be uncovered.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Function {
    /// In the model's words.
    pub name: String,
    /// Those that were taken.
    pub steps: Vec<String>,
    /// Why the others were not.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stopped: Option<String>,
    pub new_states: usize,
}

/// The app's states, and the operations that led from one to another. It is saved as `map.json`.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Map {
    pub version: u32,
    pub states: Vec<State>,
    pub edges: Vec<Edge>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct State {
    /// Its index. The first page is 0.
    pub id: usize,
    /// `page`, `dialog` or `menu`.
    pub kind: String,
    pub name: String,
    pub address: String,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Edge {
    pub from: usize,
    pub to: usize,
    /// The name of the control.
    pub by: String,
}

impl Finding {
    pub(crate) fn new(suspicion: &Suspicion, state: usize, spec: Spec, scenario: ScenarioOutcome) -> Self {
        Self {
            title: scenario.name.clone(),
            law: suspicion.law.to_string(),
            authority: suspicion.law.authority(),
            state,
            spec: scenario.file.clone(),
            steps: spec.script.steps().map(Step::to_string).collect(),
            scenario,
            files: [spec.text, spec.plan],
        }
    }
}

/// The value with `hidden` applied to each of its texts.
fn veiled<T: Serialize + DeserializeOwned + Default>(value: T, hidden: &dyn Fn(&str) -> String) -> T {
    fn veil(value: &mut serde_json::Value, hidden: &dyn Fn(&str) -> String) {
        match value {
            serde_json::Value::String(text) => *text = hidden(text),
            serde_json::Value::Array(items) => items.iter_mut().for_each(|item| veil(item, hidden)),
            serde_json::Value::Object(fields) => {
                fields.iter_mut().filter(|(name, _)| *name != "kind").for_each(|(_, item)| veil(item, hidden))
            }
            _ => {}
        }
    }
    let mut json = serde_json::to_value(value).unwrap_or_default();
    veil(&mut json, hidden);
    serde_json::from_value(json).unwrap_or_default()
}

impl Exploration {
    pub(crate) fn of(crawl: Crawl<'_, impl Sessions>, ending: Ending, time: Duration) -> Self {
        let (brief, hidden) = (crawl.brief, |text: &str| crawl.hidden(text));
        let mut url = brief.settings.url.clone();
        let _ = url.set_password(None);
        let (user, (map, manual)) = (brief.user.map(String::from), crawl.chart.draw());
        let (map, manual) =
            (veiled(map, &hidden), veiled(Manual { url: url.into(), user: user.clone(), ..manual }, &hidden));
        Self {
            version: VERSION,
            url: manual.url.clone(),
            seed: brief.settings.seed,
            user,
            allow_writes: !brief.guard.is_read_only,
            registered: crawl.has_registered,
            ending,
            duration_ms: u64::try_from(time.as_millis()).unwrap_or(u64::MAX),
            actions: crawl.budget.spent.get(),
            states: map.states.len(),
            stopped_requests: brief.guard.stopped.load(Relaxed),
            unconfirmed: crawl.unconfirmed,
            model: crawl.adviser.as_ref().map(|adviser| veiled(adviser.advice(), &hidden)),
            findings: crawl.findings,
            map,
            manual,
        }
    }

    /// Writes the findings, the map, the manual and the page that shows them.
    pub fn save(&self, folder: &Path) -> io::Result<()> {
        for Finding { spec, files: [text, plan], .. } in &self.findings {
            sayso_disk::replace(spec.as_ref(), text.as_bytes())?;
            sayso_disk::replace(format!("{spec}.plan").as_ref(), plan.as_bytes())?;
        }
        let files = [
            ("exploration.json", serde_json::to_string_pretty(self)?),
            ("map.json", serde_json::to_string_pretty(&self.map)?),
            ("manual.json", serde_json::to_string_pretty(&self.manual)?),
            ("index.html", crate::page::render(self, folder).map_err(io::Error::other)?),
        ];
        files.iter().try_for_each(|(name, text)| sayso_disk::put(&folder.join(name), format!("{text}\n").as_bytes()))
    }
}
