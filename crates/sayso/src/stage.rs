//! The [`Stage`]: which app is tested, and in what browser. Flags override variables, which override the project's file.

use std::sync::Arc;

use clap::Args;
use sayso_browser::{Browser, Device, Endpoint, Options, Viewport};
use sayso_core::secret::{Secret, of_environment};
use sayso_project::{Project, web_address};
use sayso_runner::{Judges, Settings};
use sayso_setup::Setup;
use sayso_suite::Reproduction;
use url::Url;

use crate::audit::judge::judges;
use crate::model::variable;
use crate::suite::{Loaded, ProjectArgs, STATE, refusal};

#[derive(Args, Default)]
pub struct StageArgs {
    /// Where every scenario starts
    #[arg(long, env = "SAYSO_URL", value_parser = web_address, hide_env_values = true)]
    pub url: Option<Url>,
    /// Another origin that the browser may be worked at and given passwords
    #[arg(long = "allow-origin", value_name = "ORIGIN", value_parser = web_address)]
    allowed_origins: Vec<Url>,
    /// Show the browser's window
    #[arg(long, help_heading = "Browser")]
    headed: bool,
    /// Emulate a phone or tablet, such as "Pixel 7"
    #[arg(long, env = "SAYSO_DEVICE", value_name = "NAME", help_heading = "Browser")]
    device: Option<Device>,
    /// The size of the page, such as 1280x720
    #[arg(long, env = "SAYSO_VIEWPORT", value_name = "WxH", help_heading = "Browser")]
    viewport: Option<Viewport>,
    /// Use a running browser, by its DevTools address [env: SAYSO_CDP]
    #[arg(long, value_name = "URL", help_heading = "Browser", conflicts_with = "grid")]
    cdp: Option<String>,
    /// Use the browsers of a Selenium Grid 4 [env: SAYSO_GRID]
    #[arg(long, value_name = "URL", help_heading = "Browser")]
    grid: Option<String>,
}

#[derive(Clone, Default)]
pub struct Stage {
    pub url: Option<Url>,
    pub allowed_origins: Vec<Url>,
    pub options: Options,
    judges: Judges,
}

impl StageArgs {
    pub fn resolve(&self, project: &Project) -> Loaded<Stage> {
        let (config, mut options) = (&project.config, project.config.browser.clone());
        let sources = [(self.cdp.clone(), self.grid.clone()), (variable("SAYSO_CDP"), variable("SAYSO_GRID"))];
        let remote = sources.into_iter().find(|(cdp, grid)| cdp.is_some() || grid.is_some());
        project.require(|key| match key {
            "url" => self.url.is_none(),
            "browser.cdp" | "browser.grid" => remote.is_none(),
            key => key == "allowed_origins" || key.starts_with("browser."),
        })?;
        if let Some((cdp, grid)) = remote {
            // The argument parser would repeat a bad address, with its password.
            let endpoint =
                |text: Option<String>| text.map(|text| text.parse::<Endpoint>().map_err(refusal)).transpose();
            (options.cdp, options.grid) = (endpoint(cdp)?, endpoint(grid)?);
        }
        if options.cdp.is_some() && options.grid.is_some() {
            return Err(refusal("both `cdp` and `grid` are set; choose one"));
        }
        options.headed |= self.headed;
        options.viewport = self.viewport.or(options.viewport.filter(|_| self.device.is_none()));
        options.device = self.device.clone().or(options.device);
        let allowed_origins = [&config.allowed_origins[..], &self.allowed_origins].concat();
        Ok(Stage { url: self.url.clone().or(config.url.clone()), allowed_origins, options, judges: judges(project)? })
    }

    /// The flags that give the same project and the same looks again.
    pub fn flags(&self, project: &ProjectArgs) -> Reproduction {
        (Reproduction::default().flag("config", project.config.as_ref().map(|path| path.display())))
            .flag("env", project.environment.as_ref())
            .flag("glossary", project.glossary.as_ref().map(|path| path.display()))
            .flag("device", self.device.as_ref())
            .flag("viewport", self.viewport)
    }

    /// The same with the addresses that were given.
    pub fn all_flags(&self, project: &ProjectArgs) -> Reproduction {
        self.flags(project).url(self.url.as_ref()).origins(&self.allowed_origins)
    }
}

impl Stage {
    pub fn browser(&self) -> Browser {
        Browser::with(self.options.clone(), self.url.iter().chain(&self.allowed_origins).cloned().collect())
    }

    /// What a page takes for the present, if that is not this machine's.
    pub fn now(&self) -> Option<jiff::Zoned> {
        (self.options.clock.is_some() || self.options.timezone.is_some()).then(|| self.options.now())
    }

    pub fn secrets(&self, project: &Project) -> Vec<Secret> {
        let password = self.url.as_ref().and_then(Url::password).map(Secret::new);
        let tokens = of_environment(self.url.iter().flat_map(|url| url.query_pairs().into_owned()));
        [project.secrets(), self.options.secrets(), password.into_iter().collect(), tokens].concat()
    }

    pub fn settings(&self, url: Url, project: &Project) -> Settings {
        let setup = || Setup::new(project.config.setup(), project.root.clone(), url.clone(), project.variables.clone());
        let setup = project.file.is_some().then(setup).unwrap_or_default();
        let (run, defaults) = (&project.config.run, Settings::new(url));
        Settings {
            allowed_origins: self.allowed_origins.clone(),
            screenshots: Some(project.root.join(STATE).join("screenshots")),
            now: self.now(),
            secrets: [self.secrets(project), setup.secrets()].concat(),
            judges: self.judges.clone(),
            setup: Arc::new(setup),
            timeout: run.timeout.map(|time| time.0),
            grace: run.expect_timeout.map_or(defaults.grace, |time| time.0),
            patience: run.settle_timeout.map_or(defaults.patience, |time| time.0),
            ..defaults
        }
    }
}
