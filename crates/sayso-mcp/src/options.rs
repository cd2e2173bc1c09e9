//! What the person who started the server decided. No call can widen these [`Options`].

use std::path::PathBuf;
use std::sync::Arc;

use sayso_core::catalogue::Catalogue;
use sayso_core::secret::{Secret, deduplicate};
use sayso_draft::Trace;
use sayso_runner::Settings;
use sayso_suite::{Reproduction, Spec, bad_file};
use url::Url;

use crate::error::ToolError;

pub struct Options {
    /// Where scenarios start. With one, a call may name only its origin or an allowed one.
    pub url: Option<Url>,
    /// The project's settings for scenarios that start at an address.
    pub settings: Box<dyn Fn(Url) -> Settings>,
    pub glossary: Option<PathBuf>,
    pub catalogue: Arc<Catalogue>,
    /// What a command needs to run a case as the server does, but for the addresses.
    pub flags: Reproduction,
    /// What no result may show. The passwords of specs join these as the specs are read.
    pub secrets: Vec<Secret>,
    pub drafting: Drafting,
}

/// Where the project keeps what is drafted from requirements.
#[derive(Default)]
pub struct Drafting {
    pub root: PathBuf,
    /// For the scenarios of a new document.
    pub folder: PathBuf,
    /// It need not be there.
    pub manual: PathBuf,
}

impl Options {
    pub(crate) fn load(&mut self, paths: &[PathBuf]) -> Result<Vec<Spec>, ToolError> {
        if paths.is_empty() {
            return Err(ToolError::Arguments("`paths` needs a spec, or a folder of them".into()));
        }
        // Reading a pipe would block the server, and the pipe may be the protocol's own.
        let is_special = |path: &&PathBuf| path.metadata().is_ok_and(|found| !found.is_file() && !found.is_dir());
        if let Some(path) = paths.iter().find(is_special) {
            return Err(bad_file(path, None, "this is neither a file nor a folder").into());
        }
        let specs = sayso_suite::load(paths, self.glossary.as_deref(), &self.catalogue)?;
        // One case's page may show another's password.
        let passwords = specs.iter().flat_map(Spec::scripts).flat_map(|script| script.secrets);
        self.remember(passwords.filter(|secret| sayso_compile::looks_like_password(secret.expose())));
        Ok(specs)
    }

    pub(crate) fn trace(&self, specs: &[Spec]) -> Result<Trace, ToolError> {
        Ok(Trace::of(specs, &self.drafting.root, &self.secrets)?)
    }

    pub(crate) fn remember(&mut self, secrets: impl IntoIterator<Item = Secret>) {
        self.secrets.extend(secrets);
        deduplicate(&mut self.secrets);
    }

    /// The settings for a call that may give its own address, or a path on the server's.
    pub(crate) fn settings(&self, given: Option<&str>) -> Result<Settings, ToolError> {
        let url = match given.filter(|given| !given.is_empty()) {
            Some(given) => match Url::options().base_url(self.url.as_ref()).parse(given) {
                Ok(url) if ["http", "https"].contains(&url.scheme()) => url,
                Err(error) if given.contains("://") => return Err(ToolError::BadUrl(error.to_string())),
                _ => return Err(ToolError::BadUrl("an address starts with http:// or https://".into())),
            },
            None => self.url.clone().ok_or(ToolError::NoUrl)?,
        };
        let mut settings = (self.settings)(self.url.as_ref().unwrap_or(&url).clone());
        settings.secrets.extend_from_slice(&self.secrets);
        if !settings.allows(url.as_str()) {
            return Err(ToolError::ForeignUrl(url.origin().ascii_serialization()));
        }
        let own = std::mem::replace(&mut settings.url, url);
        if own.origin() != settings.url.origin() {
            settings.allowed_origins.push(own);
        }
        Ok(settings)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn options(url: &str) -> Options {
        let settings =
            |url| Settings { allowed_origins: vec!["https://pay.test".parse().unwrap()], ..Settings::new(url) };
        let (glossary, catalogue, flags, secrets, drafting) = Default::default();
        Options { url: url.parse().ok(), settings: Box::new(settings), glossary, catalogue, flags, secrets, drafting }
    }

    #[test]
    fn a_call_may_name_only_the_servers_origins() {
        let options = options("http://shop.test/start");
        let start = |given| options.settings(given).map(|settings| settings.url.to_string());
        assert_eq!(start(None).unwrap(), "http://shop.test/start");
        assert_eq!(start(Some("/basket")).unwrap(), "http://shop.test/basket");
        assert_eq!(start(Some("https://pay.test/card")).unwrap(), "https://pay.test/card");
        for given in ["http://shop.test:81/", "//other.test/", "http://shop.test@other.test/", "http://pay.test/"] {
            assert!(matches!(start(Some(given)), Err(ToolError::ForeignUrl(_))), "{given}");
        }
        for given in ["file:///notes", "blob:http://shop.test/1", "http://"] {
            assert!(matches!(start(Some(given)), Err(ToolError::BadUrl(_))), "{given}");
        }
    }

    #[test]
    fn a_server_without_an_address_needs_one_in_the_call() {
        let options = options("");
        assert!(matches!(options.settings(None), Err(ToolError::NoUrl)));
        assert!(matches!(options.settings(Some("/basket")), Err(ToolError::BadUrl(_))));
        assert!(options.settings(Some("http://shop.test/")).is_ok());
    }
}
