//! The one task that owns the browser. The runner cannot move between threads, so the protocol's handlers queue their
//! calls for the [`Desk`], which takes them one at a time.

use rmcp::model::CallToolResult;
use sayso_core::driver::Sessions;
use sayso_core::secret::Secret;
use sayso_runner::{Interrupt, Settings};
use sayso_suite::bad_file;
use tokio::sync::mpsc::UnboundedReceiver;

use crate::arguments::{Reset, Run};
use crate::case::Case;
use crate::error::ToolError;
use crate::options::Options;
use crate::server::{Call, Caller, failure, success};
use crate::session::{Opening, Session};
use crate::tools::Request;
use crate::veil::Veil;
use crate::{check, draft, run};

pub(crate) struct Desk<S> {
    options: Options,
    sessions: S,
    calls: UnboundedReceiver<Call>,
    ending: Interrupt,
}

/// A `reset` whose input is good.
type NextSession = (Opening, Settings, Caller);

impl<S: Sessions> Desk<S> {
    pub fn new(mut options: Options, sessions: S, calls: UnboundedReceiver<Call>, ending: Interrupt) -> Self {
        let password = options.url.as_ref().and_then(|url| url.password()).map(Secret::new);
        options.remember(password);
        Self { options, sessions, calls, ending }
    }

    /// Answers calls until there can be no more. A session borrows its settings, so each has its own turn of the loop.
    pub async fn work(mut self) {
        let mut next = self.attend(None).await;
        while let Some((opening, settings, mut caller)) = next {
            let (started, mut session) = match Session::open(&mut self.sessions, opening, &settings).await {
                Ok(mut session) => (caller.unless_gone(session.start()).await.flatten(), Some(session)),
                Err(error) => (Err(error), None),
            };
            let answer = self.answer(started.map(success), &mut session).await;
            caller.reply(answer);
            next = self.attend(session).await;
        }
    }

    /// Answers calls up to the next `reset`, and then closes the session.
    async fn attend(&mut self, mut session: Option<Session<'_, S::Driver>>) -> Option<NextSession> {
        let next = loop {
            let Ok(Some(Call { request, mut caller })) = self.ending.unless_raised(self.calls.recv()).await else {
                break None;
            };
            if caller.is_gone() {
                continue;
            }
            let result = match request {
                Ok(Request::Reset(reset)) => match self.prepare(reset) {
                    Ok((opening, settings)) => break Some((opening, settings, caller)),
                    Err(error) => Err(error),
                },
                Ok(Request::Check(arguments)) => {
                    let specs = self.options.load(&arguments.paths);
                    specs.map(|specs| success(check::check(&specs, &Veil::new(&self.options.secrets))))
                }
                Ok(Request::Run(arguments)) => {
                    // The session is as it was, so a run that is cancelled need not end it.
                    let result = self.run(arguments, &mut caller).await;
                    caller.reply(self.answer(result, &mut None).await);
                    continue;
                }
                Ok(Request::Draft(arguments)) => draft::draft(&arguments, &self.options).map(success),
                Ok(Request::AddRules(arguments)) => draft::add_rules(arguments, &self.options).map(success),
                Ok(Request::AddScenarios(arguments)) => draft::add_scenarios(arguments, &self.options).map(success),
                Ok(Request::Observe(arguments)) => (session.as_ref().ok_or(ToolError::NoSession))
                    .map(|session| success(session.observe(&arguments.focus.unwrap_or_default()))),
                Ok(Request::Propose { proposals, fills }) => match &mut session {
                    Some(session) => {
                        caller.unless_gone(session.propose(&proposals, fills)).await.flatten().map(success)
                    }
                    None => Err(ToolError::NoSession),
                },
                Err(error) => Err(error),
            };
            caller.reply(self.answer(result, &mut session).await);
        };
        if let Some(session) = session {
            session.close().await;
        }
        next
    }

    fn settings(&self, url: Option<&str>) -> Result<Settings, ToolError> {
        Ok(Settings { interrupt: self.ending.clone(), ..self.options.settings(url)? })
    }

    fn prepare(&mut self, reset: Reset) -> Result<(Opening, Settings), ToolError> {
        let case = match reset.spec.filter(|path| !path.as_os_str().is_empty()) {
            Some(path) if path.is_dir() => return Err(bad_file(&path, None, "this is a folder; name one spec").into()),
            Some(path) => {
                let spec = self.options.load(&[path])?.pop();
                spec.map(|spec| Case::choose(spec, reset.scenario.as_deref())).transpose()?
            }
            None if reset.scenario.is_some_and(|scenario| !scenario.is_empty()) => {
                return Err(ToolError::Arguments("`scenario` needs a `spec`".into()));
            }
            None => None,
        };
        let trace = self.options.trace(case.as_ref().map_or(&[], |case| std::slice::from_ref(&case.spec)))?;
        let opening = Opening { case, trace, takes_over: reset.take_over, flags: self.options.flags.clone() };
        Ok((opening, self.settings(reset.url.as_deref())?))
    }

    async fn run(&mut self, arguments: Run, caller: &mut Caller) -> Result<CallToolResult, ToolError> {
        let specs = self.options.load(&arguments.paths)?;
        let settings = self.settings(arguments.url.as_deref())?;
        let trace = self.options.trace(&specs)?;
        run::run(&mut self.sessions, &specs, &trace, &settings, &self.options.flags, caller).await.map(success)
    }

    /// A session that was cut off in mid-step is in no known state, and is ended with what it has kept.
    async fn answer(
        &self,
        result: Result<CallToolResult, ToolError>,
        session: &mut Option<Session<'_, S::Driver>>,
    ) -> CallToolResult {
        let error = match result {
            Ok(result) => return result,
            Err(error) => error,
        };
        if let Some(mut session) = session.take_if(|_| matches!(error, ToolError::Cancelled)) {
            // Nobody is left to be told that the plan cannot be written.
            let _ = session.save();
            session.close().await;
        }
        let message = Veil::new(&self.options.secrets).of_spec(&error.to_string());
        failure(match (&error, session) {
            (ToolError::BadStep { .. } | ToolError::Breakdown(_), Some(session)) => {
                session.veil().of_page(&message.to_string())
            }
            _ => message,
        })
    }
}
