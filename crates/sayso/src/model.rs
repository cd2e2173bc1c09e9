//! The flags that choose a model and limit its use. Without `--model` or its variable, nothing is sent anywhere.

use std::time::Duration;

use clap::Args;
use sayso_model::{Budget, Client, Provider, Settings, SettingsError};

#[derive(Args, Default)]
#[command(next_help_heading = "Models")]
pub struct ModelArgs {
    #[command(flatten)]
    client: ClientArgs,
    /// A cheaper model at the same URL, tried first for finding the way
    #[arg(long, env = "SAYSO_SMALL_MODEL", value_name = "NAME")]
    small_model: Option<String>,
    /// Call no model and write no plan [default: when CI is set]
    #[arg(long, overrides_with = "no_frozen")]
    frozen: bool,
    /// Use the model even though CI is set
    #[arg(long)]
    no_frozen: bool,
}

#[derive(Args, Default)]
#[command(next_help_heading = "Models")]
pub struct ClientArgs {
    /// The model that proposes steps and judges, such as anthropic/NAME, openai/NAME or ollama/NAME
    #[arg(long, env = "SAYSO_MODEL", value_name = "NAME")]
    model: Option<String>,
    /// The base URL of its API
    #[arg(long, env = "SAYSO_MODEL_URL", value_name = "URL", hide_env_values = true)]
    model_url: Option<String>,
    /// The API that the URL speaks: openai or anthropic [default: by the name and the URL]
    #[arg(long, env = "SAYSO_MODEL_PROVIDER", value_name = "API")]
    model_provider: Option<Provider>,
    /// The model may be shown screenshots
    #[arg(long)]
    multimodal: bool,
    /// How long one reply may take
    #[arg(long, value_name = "SECONDS", default_value_t = 120, value_parser = clap::value_parser!(u32).range(1..))]
    model_timeout: u32,
    /// The most calls [default: 200 in a run]
    #[arg(long, value_name = "N")]
    max_model_calls: Option<u32>,
    /// The most tokens [default: 1000000 in a run]
    #[arg(long, value_name = "N")]
    max_model_tokens: Option<u64>,
    /// The most time spent waiting for models [default: 1800 in a run]
    #[arg(long, value_name = "SECONDS")]
    max_model_time: Option<u64>,
}

pub fn variable(name: &str) -> Option<String> {
    std::env::var(name).ok().filter(|value| !value.is_empty())
}

pub fn is_ci() -> bool {
    variable("CI").is_some_and(|value| !["0", "false"].contains(&value.to_lowercase().as_str()))
}

impl ClientArgs {
    fn name(&self) -> Option<&String> {
        self.model.as_ref().filter(|name| !name.is_empty())
    }

    /// The limits that no flag sets are those of `usual`.
    fn settings(&self, usual: Budget) -> Option<Settings> {
        let budget = Budget {
            calls: self.max_model_calls.unwrap_or(usual.calls),
            tokens: self.max_model_tokens.unwrap_or(usual.tokens),
            time: self.max_model_time.map_or(usual.time, |seconds| Duration::from_secs(seconds.min(u32::MAX.into()))),
        };
        Some(Settings {
            url: self.model_url.clone().filter(|url| !url.is_empty()),
            provider: self.model_provider,
            multimodal: self.multimodal,
            timeout: Duration::from_secs(self.model_timeout.into()),
            budget,
            ..Settings::new(self.name()?)
        })
    }

    /// A client for this many requests. Its budget is a run's, as often as it takes to make each of them twice.
    pub fn client(&self, requests: usize) -> Result<Option<Client>, SettingsError> {
        let Budget { calls, tokens, time } = Budget::default();
        let times = u16::try_from(requests.saturating_mul(2).div_ceil(calls as usize)).unwrap_or(u16::MAX);
        let usual =
            Budget { calls: calls * u32::from(times), tokens: tokens * u64::from(times), time: time * times.into() };
        self.settings(usual).map(|settings| Client::new(settings, variable)).transpose()
    }
}

impl ModelArgs {
    /// A model is named, but this run may not use it.
    pub fn is_frozen(&self) -> bool {
        self.client.name().is_some() && (self.frozen || is_ci() && !self.no_frozen)
    }

    pub fn client(&self) -> Result<Option<Client>, SettingsError> {
        self.client_with(Budget::default())
    }

    /// The limits that no flag sets are those of `usual`.
    pub fn client_with(&self, usual: Budget) -> Result<Option<Client>, SettingsError> {
        let small_model = self.small_model.clone().filter(|name| !name.is_empty());
        let settings = self.client.settings(usual).filter(|_| !self.is_frozen());
        settings.map(|settings| Client::new(Settings { small_model, ..settings }, variable)).transpose()
    }
}
