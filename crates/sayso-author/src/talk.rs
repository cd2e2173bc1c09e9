//! The one place where a model is asked. Secrets are taken out here, and a broken reply is sent back.

use sayso_model::{Client, Error, Request, Size, Turn};
use serde::de::DeserializeOwned;

/// How often one thing is asked for, counting the first time.
pub(crate) const ATTEMPTS: usize = 3;
/// Reasoning counts towards it.
const MAX_REPLY_TOKENS: u32 = 8000;

/// Why a model's work on a scenario ends. It is never the app's fault.
#[derive(Debug)]
pub(crate) struct GiveUp(pub String);

/// Why there is no reply.
#[derive(Debug)]
pub enum Failure {
    /// The model declined, or gave nothing of the right shape.
    Unusable(String),
    /// The server, the connection or the budget gave out.
    Breakdown(String),
}

impl From<Failure> for GiveUp {
    fn from((Failure::Unusable(reason) | Failure::Breakdown(reason)): Failure) -> Self {
        Self(reason)
    }
}

/// One of the jobs that a model is given.
pub struct Job {
    pub system: &'static str,
    /// The JSON Schema of the reply.
    pub schema: &'static str,
}

pub struct Talk<'a> {
    pub client: &'a Client,
}

/// The text on one line and of a readable length.
pub(crate) fn brief(text: &str) -> String {
    const LONGEST: usize = 60;
    let words: Vec<&str> = text.split_whitespace().filter(|word| word.len() < 200).collect();
    words[..words.len().min(LONGEST)].join(" ") + if words.len() > LONGEST { "…" } else { "" }
}

impl Talk<'_> {
    pub(crate) async fn ask<T: DeserializeOwned>(
        &self,
        job: &Job,
        size: Size,
        text: &str,
        picture: Option<&[u8]>,
        conceal: impl Fn(&str) -> String,
    ) -> Result<T, GiveUp> {
        Ok(self.try_asking(job, size, text, picture, conceal).await?)
    }

    /// Asks until a reply has the right shape. `conceal` is applied to all of the text.
    pub async fn try_asking<T: DeserializeOwned>(
        &self,
        job: &Job,
        mut size: Size,
        text: &str,
        picture: Option<&[u8]>,
        conceal: impl Fn(&str) -> String,
    ) -> Result<T, Failure> {
        let schema = serde_json::from_str(job.schema)
            .map_err(|error| Failure::Breakdown(format!("a schema is broken: {error}")))?;
        let mut request =
            Request { size, system: job.system.into(), turns: Vec::new(), schema, max_tokens: MAX_REPLY_TOKENS };
        let mut flaw = String::new();
        for _ in 0..ATTEMPTS {
            let complaint =
                if flaw.is_empty() { String::new() } else { format!("\n\nYour last reply was unusable: {flaw}") };
            let turns = picture.map(|png| Turn::Image(png.to_vec())).into_iter();
            request.turns = turns.chain([Turn::User(conceal(&format!("{text}{complaint}")))]).collect();
            request.size = size;
            flaw = match self.client.ask(&request).await {
                Ok(object) => match serde_json::from_value(object) {
                    Ok(reply) => return Ok(reply),
                    Err(error) => format!("it does not have the shape asked for: {}", brief(&error.to_string())),
                },
                Err(error) if error.is_bad_reply() || size == Size::Small && self.client.has_small() => {
                    error.to_string()
                }
                Err(error @ (Error::Refused(_) | Error::Filtered)) => return Err(Failure::Unusable(error.to_string())),
                Err(error) => return Err(Failure::Breakdown(error.to_string())),
            };
            size = Size::Large;
        }
        Err(Failure::Unusable(format!("the model gave no usable reply: {flaw}")))
    }
}
