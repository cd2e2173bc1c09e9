//! The flags that choose a model and limit its use. Without `--model` or its variable, nothing is sent anywhere.

use std::time::Duration;

use clap::Args;
use sayso_model::{Budget, Client, Provider, Settings, SettingsError};

#[derive(Args)]
#[command(next_help_heading = "Models")]
pub struct ModelArgs {
    /// The model that works out open sentences, such as anthropic/NAME, openai/NAME or ollama/NAME
    #[arg(long, env = "SAYSO_MODEL", value_name = "NAME")]
    model: Option<String>,
    /// The base URL of its API
    #[arg(long, env = "SAYSO_MODEL_URL", value_name = "URL", hide_env_values = true)]
    model_url: Option<String>,
    /// The API that the URL speaks: openai or anthropic [default: by the name and the URL]
    #[arg(long, env = "SAYSO_MODEL_PROVIDER", value_name = "API")]
    model_provider: Option<Provider>,
    /// A cheaper model at the same URL, tried first for finding the way
    #[arg(long, env = "SAYSO_SMALL_MODEL", value_name = "NAME")]
    small_model: Option<String>,
    /// The model may be shown screenshots
    #[arg(long)]
    multimodal: bool,
    /// How long one reply may take
    #[arg(long, value_name = "SECONDS", default_value_t = 120, value_parser = clap::value_parser!(u32).range(1..))]
    model_timeout: u32,
    /// The most calls in this run
    #[arg(long, value_name = "N", default_value_t = Budget::default().calls)]
    max_model_calls: u32,
    /// The most tokens in this run
    #[arg(long, value_name = "N", default_value_t = Budget::default().tokens)]
    max_model_tokens: u64,
    /// The most time spent waiting for models in this run
    #[arg(long, value_name = "SECONDS", default_value_t = Budget::default().time.as_secs())]
    max_model_time: u64,
    /// Call no model and write no plan [default: when CI is set]
    #[arg(long, overrides_with = "no_frozen")]
    frozen: bool,
    /// Use the model even though CI is set
    #[arg(long)]
    no_frozen: bool,
}

pub fn variable(name: &str) -> Option<String> {
    std::env::var(name).ok().filter(|value| !value.is_empty())
}

pub fn is_ci() -> bool {
    variable("CI").is_some_and(|value| !["0", "false"].contains(&value.to_lowercase().as_str()))
}

impl ModelArgs {
    fn name(&self) -> Option<&String> {
        self.model.as_ref().filter(|name| !name.is_empty())
    }

    /// A model is named, but this run may not use it.
    pub fn is_frozen(&self) -> bool {
        self.name().is_some() && (self.frozen || is_ci() && !self.no_frozen)
    }

    pub fn client(&self) -> Result<Option<Client>, SettingsError> {
        let Some(name) = self.name().filter(|_| !self.is_frozen()) else { return Ok(None) };
        let time = Duration::from_secs(self.max_model_time.min(u32::MAX.into()));
        let settings = Settings {
            small_model: self.small_model.clone().filter(|name| !name.is_empty()),
            url: self.model_url.clone().filter(|url| !url.is_empty()),
            provider: self.model_provider,
            multimodal: self.multimodal,
            timeout: Duration::from_secs(self.model_timeout.into()),
            budget: Budget { calls: self.max_model_calls, tokens: self.max_model_tokens, time },
            ..Settings::new(name)
        };
        Client::new(settings, variable).map(Some)
    }
}
