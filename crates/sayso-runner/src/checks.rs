//! Evaluates the steps that read the page. Those that follow one action are read together, off one settled view.

use std::rc::Rc;
use std::time::{Duration, Instant};

use sayso_core::driver::Driver;
use sayso_core::outcome::{Authority, Incident};
use sayso_core::step::{Check, Comparison, Filter, Kind, Law, Part, Quantifier, Set, Step, Value};
use sayso_oracle::{Finding, Oracle, Trouble, Truth, View};

use crate::freshness::uses_page;
use crate::question::claim_of;
use crate::stage::Stage;
use crate::stop::Stop;

/// How many earlier pages a law may look back on.
const REMEMBERED: usize = 30;

/// What became of one reading step.
#[derive(Clone)]
pub(crate) struct Reading {
    pub finding: Finding,
    pub remarks: Vec<String>,
}

impl Reading {
    fn unknown() -> Self {
        let finding = Finding { truth: Truth::Unknown, expected: String::new(), observed: String::new() };
        Self { finding, remarks: Vec::new() }
    }
}

fn mentions(step: &Step, kinds: &[Kind]) -> bool {
    step.parts().iter().any(|part| matches!(part, Part::Set(Set::Kind(kind, _)) if kinds.contains(kind)))
}

/// Whether the step could hold on a page that shows nothing at all.
pub fn holds_on_blank(step: &Step) -> bool {
    step.parts().iter().any(|part| match part {
        Part::Check(check) => matches!(
            check,
            Check::Absent(_)
                | Check::Not(_)
                | Check::Quantified(Quantifier::No, ..)
                | Check::Compare(_, Comparison::Unequal, _)
        ),
        Part::Value(value) => matches!(value, Value::Count(_)),
        Part::Set(Set::Filtered(_, filter)) => matches!(**filter, Filter::NotContaining(_)),
        _ => false,
    })
}

pub(crate) fn asks_what_appeared(step: &Step) -> bool {
    matches!(step, Step::Verify { law: Law::Effect, .. })
        || step.parts().iter().any(|part| matches!(part, Part::Check(Check::Appears(_))))
}

/// Whether the step is read together with its like, off one view.
pub(crate) fn is_immediate(step: &Step) -> bool {
    matches!(
        step,
        Step::Expect { within: None, .. } | Step::Verify { .. } | Step::Require(_) | Step::Let { .. } | Step::Mark(_)
    )
}

impl<D: Driver> Stage<'_, D> {
    /// How long the page is given to come right for a step that reads it.
    pub fn time_for(&self, step: &Step) -> Duration {
        match step {
            Step::Expect { within: Some(time), .. } | Step::Wait { within: Some(time), .. } => *time,
            Step::Wait { .. } => self.settings.patience,
            _ => self.settings.grace,
        }
    }

    /// Reads the steps until they all hold or the time is up. On a stop, the last reading is the one at fault.
    pub async fn read(&mut self, steps: &[&Step], time: Duration) -> (Vec<Reading>, Option<Stop>) {
        let mut readings = Vec::new();
        let stop = self.read_until_held(steps, time, &mut readings).await.err();
        (readings, stop)
    }

    async fn read_until_held(
        &mut self,
        steps: &[&Step],
        time: Duration,
        readings: &mut Vec<Reading>,
    ) -> Result<(), Stop> {
        let started = Instant::now();
        let mut searched = false;
        for step in steps {
            // What it lacks is told when its turn comes.
            let _ = self.prepare(step);
            self.point_at_scope(step).await?;
        }
        // A message that was seen stays seen, though it may fade while another check is waited for.
        let mut kept: Vec<Option<Reading>> = vec![None; steps.len()];
        // So does one that may be a paraphrase.
        let mut doubted: Option<(usize, Reading)> = None;
        self.doubted = None;
        loop {
            readings.clear();
            self.require_app()?;
            self.read_clipboard(steps).await?;
            let surveys = |step: &&Step| {
                searched || holds_on_blank(step) || mentions(step, &[Kind::Row, Kind::Option, Kind::List])
            };
            let view = if steps.iter().any(surveys) { self.whole_view().await? } else { Rc::clone(&self.view) };
            for (index, (step, kept)) in steps.iter().zip(&mut kept).enumerate() {
                if let Err(stop) = self.prepare(step) {
                    readings.push(Reading::unknown());
                    return Err(stop);
                }
                let mut reading = kept.clone().unwrap_or_else(|| self.read_one(step, &view));
                match (reading.finding.truth, claim_of(step), &doubted) {
                    (Truth::Unknown, Some(_), _) => {
                        (doubted, self.doubted) = (Some((index, reading.clone())), Some(Rc::clone(&view)));
                    }
                    (Truth::False, _, Some((at, earlier))) if *at == index && view.notices().is_empty() => {
                        reading = earlier.clone();
                    }
                    _ => {}
                }
                let holds = reading.finding.truth == Truth::True;
                if holds && !holds_on_blank(step) && mentions(step, &[Kind::Message, Kind::Tooltip]) {
                    *kept = Some(reading.clone());
                }
                readings.push(reading);
                if !holds {
                    break;
                }
                self.distrust_blank(step)?;
            }
            let Some((step, Reading { finding, .. })) =
                steps.iter().zip(&*readings).find(|(_, reading)| reading.finding.truth != Truth::True)
            else {
                return self.distrust_refusal(steps).and_then(|()| self.distrust_old_page(steps));
            };
            if searched && self.is_overdue(started, time) {
                let stop = self.stop_for(step, finding);
                // A step that gives the page time says that it keeps up by itself.
                let waits = matches!(step, Step::Wait { .. } | Step::Expect { within: Some(_), .. });
                return Err(if waits || !uses_page(step) { stop } else { self.excuse(stop) });
            }
            match step {
                Step::Expect { check: check @ Check::Visible(set), .. }
                    if !searched && self.view.panes().iter().all(|pane| !pane.is_virtual) =>
                {
                    self.search(Some(set), &|oracle| oracle.check(check).truth == Truth::True).await?;
                }
                _ => self.pause().await?,
            }
            searched = true;
        }
    }

    /// A row's controls may show only under the mouse, and are not absent for that.
    async fn point_at_scope(&mut self, step: &Step) -> Result<(), Stop> {
        if let Step::Expect { check: check @ Check::Absent(set @ Set::Related(_, _, scope)), .. } = step
            && matches!(
                (set.head(), scope.head()),
                (Some((Kind::Button | Kind::Link | Kind::Control, _)), Some((Kind::Row, _)))
            )
        {
            self.point_around(set, &|oracle| oracle.check(check).truth != Truth::True).await?;
        }
        Ok(())
    }

    fn read_one(&mut self, step: &Step, view: &Rc<View>) -> Reading {
        let oracle = Oracle::new(view, &self.memory);
        let done = |observed: String| Finding { truth: Truth::True, expected: String::new(), observed };
        let mut noted = None;
        let finding = match step {
            Step::Expect { check, .. } | Step::Wait { check, .. } | Step::If { check, .. } | Step::Require(check) => {
                oracle.check(check)
            }
            Step::Verify { law, subject } => self.verify(*law, subject.as_ref()),
            Step::Let { name, value } => match oracle.noting(name).value(value) {
                Ok(datum) => done(noted.insert((name.clone(), datum)).1.to_string()),
                Err(trouble) => {
                    let truth = if matches!(trouble, Trouble::Missing(_)) { Truth::False } else { Truth::Unknown };
                    Finding { truth, expected: format!("{value} can be read"), observed: trouble.message().into() }
                }
            },
            Step::Mark(_) | Step::Note(_) | Step::Act(_) | Step::Judge { .. } | Step::Fixture(_) | Step::ActAs(_) => {
                done(String::new())
            }
        };
        let reading = Reading { finding, remarks: oracle.remarks() };
        if let Some((name, datum)) = noted {
            self.returned.remove(&name);
            self.memory.noted.insert(name, datum);
        }
        if let Step::Mark(name) = step {
            self.memory.marks.insert(name.clone(), Rc::clone(view));
        }
        reading
    }

    pub fn verify(&self, law: Law, subject: Option<&Value>) -> Finding {
        let subject = match subject.map(|subject| self.text(subject)).transpose() {
            Ok(subject) => subject.unwrap_or_default(),
            Err(stop) => return Finding { observed: stop.0.message, ..Reading::unknown().finding },
        };
        let recent = &self.memory.history[self.memory.history.len().saturating_sub(REMEMBERED)..];
        // A click that was left out, as its button is disabled, has the page that it left alone as the one before it.
        let untouched = (law == Law::Refusal && self.has_skipped).then_some(&self.view);
        let case = sayso_law::Case {
            now: self.view.inventory(),
            earlier: recent.iter().chain(untouched).map(|view| view.inventory()).collect(),
            glimpses: self.memory.glimpses.iter().map(|view| view.inventory()).collect(),
            incidents: &self.incidents,
            subject: &subject,
            is_own: &|address| self.settings.allows(address),
        };
        case.weigh(law)
    }

    fn is_blocked(&self, step: &Step) -> bool {
        self.view.snapshot().dialog.is_some() && !mentions(step, &[Kind::Dialog, Kind::BrowserDialog, Kind::Message])
    }

    /// That something is not on a broken, unfinished or unreadable page shows nothing.
    fn distrust_blank(&self, step: &Step) -> Result<(), Stop> {
        if !holds_on_blank(step) || !matches!(step, Step::Expect { .. }) {
            return Ok(());
        }
        let is_server_error =
            |incident: &&Incident| matches!(incident, Incident::ServerError { url, .. } if self.settings.allows(url));
        let is_absence = step.parts().iter().any(|part| matches!(part, Part::Check(Check::Absent(_) | Check::Not(_))));
        if let Some(status) = self.view.snapshot().status.filter(|status| *status >= 500) {
            let mut stop = Stop::fail(format!("the page is a server error (HTTP {status})"));
            stop.0.authority = Authority::Implicit;
            return Err(stop);
        }
        let doubt = if self.is_blocked(step) {
            Some("the browser's dialog is in the way".to_owned())
        } else if self.view.is_blank() {
            Some("the page is blank".to_owned())
        } else if is_absence && self.view.has_unread_frame() {
            Some("one of its frames cannot be read".to_owned())
        } else if is_absence && self.view.is_not_found() {
            Some("the page was not found (HTTP 404)".to_owned())
        } else if self.view.looks_busy() && self.memory.history.last().is_some_and(|before| !before.looks_busy()) {
            Some("it still shows that it is loading".to_owned())
        } else {
            let server_error =
                self.incidents.iter().find(is_server_error).filter(|_| is_absence).map(Incident::to_string);
            self.outage()
                .or(server_error)
                .or(self.unsettled.as_ref().map(|what| format!("it is still waiting for {what}")))
        };
        doubt.map_or(Ok(()), |doubt| Err(Stop::unsure(format!("cannot tell what the page lacks: {doubt}"))))
    }

    /// Whatever a signed-in user must not see, the sign-in form lacks too. A test of a refusal also looks for something.
    fn distrust_refusal(&self, steps: &[&Step]) -> Result<(), Stop> {
        let mut checks = steps.iter().filter(|step| matches!(step, Step::Expect { .. })).peekable();
        if self.is_refused && checks.peek().is_some() && checks.all(|step| holds_on_blank(step)) {
            let help = "if signing in should be refused, also check the message or the form";
            return Err(
                Stop::unsure("cannot tell what the page lacks: the sign-in form is still showing").with_help(help)
            );
        }
        Ok(())
    }

    fn stop_for(&self, step: &Step, finding: &Finding) -> Stop {
        let (expected, observed) = (&finding.expected, &finding.observed);
        let stop = match finding.truth {
            Truth::False if matches!(step, Step::Require(_)) => Stop::unsure("a condition of the test is not met")
                .with_help("put the app's data into the state that the sentence assumes"),
            Truth::False if let Step::Verify { law, subject } = step => {
                let mut stop = Stop::fail(sayso_law::breach(*law));
                let is_specs_own = *law == Law::Refusal && subject.is_some();
                stop.0.authority = if is_specs_own { Authority::Spec } else { law.authority() };
                stop
            }
            Truth::False if !uses_page(step) && step.is_check() => Stop::fail("the app contradicts this sentence"),
            Truth::False => Stop::fail("the page contradicts this sentence"),
            _ => Stop::unsure("cannot tell whether this sentence holds")
                .with_help("say in the plan exactly what is meant, as the outline shows it"),
        };
        let mut stop = stop.comparing(expected.clone(), observed.clone());
        stop.0.truth = Some(finding.truth);
        if self.view.has_unread_frame() {
            return stop.in_doubt("one of its frames cannot be read");
        }
        if self.is_blocked(step) && !mentions(step, &[Kind::Text, Kind::Page]) {
            stop.in_doubt("the browser's dialog is in the way")
        } else {
            stop
        }
    }

    /// Whether the condition of an `if` holds now.
    pub fn decide(&mut self, step: &Step) -> Result<bool, Stop> {
        let Reading { finding, remarks } = self.read_one(step, &Rc::clone(&self.view));
        self.notes.remark(remarks);
        if finding.truth == Truth::Unknown {
            Err(self.stop_for(step, &finding))
        } else {
            Ok(finding.truth == Truth::True)
        }
    }
}
